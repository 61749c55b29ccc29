"""Scripts, coroutines, timers, events and the other patterns."""

import json

import numpy as np

import footlight as fl
from footlight.input import Recording
from footlight.log import Log
from wide import inputs
from wide.trial import Baseline, case


@case(5)
def script_classes(trial, size):
    files = inputs.script_files(size)
    root = inputs.project(trial, inputs.scripted(size), files)
    bare = Baseline("compile()", lambda: [compile(text, "", "exec") for text in files.values()])
    with trial.step("start the game", bare):
        game = trial.game(root)
    trial.repeat("a frame", game.step)
    path, source = next(iter(files.items()))
    with trial.step("reload one script", flat=True):
        game.world.assets.write(f"assets/{path}", source.replace("+= self.speed", "= 77"))
        game.step()
    assert game.world.by_id["k0"].transform.local_rotation == 77
    assert game.world.by_id[f"k{size - 1}"].transform.local_rotation == 4


@case(100)
def hot_reload(trial, size):
    game = trial.game(inputs.project(trial, inputs.units(size)))
    game.step()
    source = inputs.UNIT.replace("    speed:", "    lives: int = 3\n    speed:")
    with trial.step("add a field to a class in use"):
        game.world.assets.write("assets/unit.py", source)
        game.step()
    assert game.world.by_id["u3"].get_component("Unit").lives == 3


class Counter(fl.Behaviour):
    count: int = 0

    def update(self):
        pass

    def add(self, *_):
        self.count += 1

    def wait(self, instruction):
        while True:
            yield instruction
            self.count += 1

    def nest(self, depth):
        yield self.nest(depth - 1) if depth else self.wait(None)


def _counters(trial, size):
    return trial.game(), [fl.GameObject().add_component(Counter) for _ in range(size)]


@case(100)
def switching_scripts(trial, size):
    game, counters = _counters(trial, size)
    game.step()
    with trial.step("disable and enable each"):
        for enabled in (False, True):
            for each in counters:
                each.enabled = enabled
        game.step()

    def switch_one():
        counters[0].enabled = not counters[0].enabled
        game.step()

    trial.repeat("a frame in which one is switched", switch_one)
    assert [each.enabled for each in counters[:2]] == [False, True]


@case(100)
def coroutines(trial, size):
    game, (one,) = _counters(trial, 1)
    with trial.step("start on one script"):
        handles = [one.start_coroutine(one.wait(fl.WaitForSeconds(9))) for _ in range(size)]
    trial.repeat("a frame while they sleep", game.step, flat=True)
    with trial.step("stop each"):
        for each in handles:
            one.stop_coroutine(each)
    routines = [one.wait(None) for _ in range(size)]
    for each in routines:
        one.start_coroutine(each)
    game.step()
    one.count = 0
    trial.repeat("a frame that resumes all", game.step)
    assert one.count == 3 * size
    with trial.step("stop each by its generator"):
        for each in reversed(routines):
            one.stop_coroutine(each)
    with trial.step("nest"):
        one.start_coroutine(one.nest(size // 2))
    trial.repeat("a frame of the nested one", game.step, flat=True)
    assert 3 * size < one.count <= 3 * size + 3


@case(100)
def timers(trial, size):
    game, counters = _counters(trial, size)
    for each in counters:
        each.enabled = False
    with trial.step("set"):
        for n, each in enumerate(counters):
            each.invoke_repeating(each.add, 1 + n / size / 10, 5)
    trial.repeat("a frame while they wait", game.step, flat=True)
    with trial.step("fire"):
        game.step(5, 0.25)
    assert all(each.count == 1 for each in counters)
    with trial.step("cancel each"):
        for each in counters:
            each.cancel_invoke()
        game.step()
    assert not counters[-1].is_invoking()


@case(100)
def listeners(trial, size):
    game, counters = _counters(trial, size)
    with trial.step("subscribe"):
        for each in counters:
            fl.Events.subscribe(int, each.add)
    calls = [each.add for each in [type("Plain", (), {"add": lambda *_: None})()] * size]
    bare = Baseline("calling a list", lambda: [call(1) for call in calls])
    trial.repeat("publish", lambda: fl.Events.publish(1), bare)
    assert counters[-1].count == 3
    with trial.step("destroy their scripts"):
        for each in counters:
            fl.destroy(each.game_object)
        game.step()


@case(100)
def pools(trial, size):
    game, (template,) = _counters(trial, 1)
    pool = fl.GameObject().add_component(
        fl.GameObjectPool, template=template.game_object, max_size=size
    )
    for name in ("lend new copies", "lend again"):
        with trial.step(name):
            lent = [pool.get() for _ in range(size)]
        with trial.step("release each after a delay"):
            for each in lent:
                pool.release(each, delay=0.01)
            game.step(2)
        assert pool.count_inactive == size


@case(15)
def collections(trial, size):
    trial.game()
    queue, cache, bag = fl.PriorityQueue(), fl.LruCache(size // 2), fl.Inventory(size)
    with trial.step("priority queue"):
        tickets = [queue.push(n, n * 7919 % size) for n in range(size)]
        for ticket in tickets[::2]:
            queue.remove(ticket)
        assert len([queue.pop() for _ in range(len(queue))]) == size // 2
    with trial.step("LRU cache"):
        for n in range(size):
            cache[n] = n
    with trial.step("fill an inventory"):
        for n in range(size):
            bag.add(f"item {n}", 5)
    with trial.step("count and remove each item"):
        for n in range(size):
            assert bag.remove(f"item {n}", bag.count(f"item {n}")) == 5
    machine = fl.StateMachine()
    with trial.step("build and walk a state machine"):
        for n in range(size + 1):
            machine.add_state(n)
        for n in range(size):
            machine.add_transition(n, "next", n + 1)
        machine.start(0)
        for _ in range(size):
            machine.fire("next")
    assert (machine.state, len(cache)) == (size, size // 2)


@case(1000)
def spatial_grid(trial, size):
    trial.game()
    grid, points = fl.SpatialGrid(), np.random.default_rng(1).random((size, 2)) * size**0.5
    points[0] = 1e5  # One that has fallen out of the level.
    trial.repeat("rebuild with a stray", lambda: grid.rebuild(points, 0.3))
    assert len(trial.repeat("pairs", grid.pairs))
    assert 1 in trial.repeat("near", lambda: list(grid.near(tuple(points[1]), 2)), flat=True)


@case(200)
def saves(trial, size):
    trial.game(saves=trial.folder)
    data = {"things": [{"name": f"Thing {n}", "at": [n, 0.5]} for n in range(size)]}
    text = json.dumps(data)
    with trial.step("save a game", Baseline("json.dumps", lambda: json.dumps(data))):
        fl.SaveGame.save("slot", data)
    with trial.step("load it", Baseline("json.loads", lambda: json.loads(text))):
        loaded = fl.SaveGame.load("slot")
    with trial.step("set and save preferences"):
        for n in range(size):
            fl.PlayerPrefs.set_int(f"key {n}", n)
        fl.PlayerPrefs.save()
    assert loaded == data and fl.PlayerPrefs.get_int("key 1") == 1


class Failing(fl.Behaviour):
    def update(self):
        raise ValueError("No.")


@case(20)
def script_errors(trial, size):
    game = trial.enter(fl.Game(log=Log()))
    for _ in range(size):
        fl.GameObject().add_component(Failing)
    trial.repeat("a frame in which every script raises", game.step)
    assert len(game.errors) == 3 * size


@case(20)
def jobs(trial, size):
    trial.game()
    done, last = [], ()
    with trial.step("a chain of Python jobs"):
        for n in range(size):
            last = fl.Jobs.schedule(done.append, n, after=last)
        last.complete()
    assert done == list(range(size))


@case(100)
def input_recording(trial, size):
    recording, file = Recording(), trial.folder / "run.input"
    with fl.Game(record=recording) as game, trial.step("record frames"):
        for n in range(size):
            (game.input.release if n % 2 else game.input.press)("space")
            game.input.move_mouse(n % 99, 5)
            game.step()
    with trial.step("save and load"):
        recording.save(file)
        loaded = Recording.load(file)
    game = trial.game(replay=loaded)
    with trial.step("replay"):
        game.step(size - 1)
    assert fl.Input.get_key("space")
