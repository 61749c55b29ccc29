"""Coroutines, timers, pools and background scene loads."""

import asyncio
import json
import random
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

from harness import Row, interleave, timed

import footlight as fl

SHOOTER = Path(__file__).parents[2] / "projects" / "shooter"
SLEEPERS = 100_000
TASKS = 10_000
ROUNDS_OF_TASKS = 20
BURST = 1000


class Host(fl.Behaviour):
    def nap(self):
        yield fl.WaitForSeconds(1e6)

    def spin(self):
        while True:
            yield

    def ring(self):
        raise AssertionError("A sleeper woke.")


class Bullet(fl.Behaviour):
    speed: float = 10.0
    damage: int = 1

    def update(self):
        self.transform.y += self.speed * fl.Time.delta_time


def run(options):
    for case in (sleepers, resuming, pooling, streaming):
        if options.wants(case.__name__):
            yield from case(options.rounds)


def sleepers(rounds):
    """Two shooters are stepped frame about, so that whatever disturbs one disturbs both."""
    crowds = {
        "sleeping coroutines": lambda host: host.start_coroutine(host.nap()),
        "timers": lambda host: host.invoke(host.ring, 1e6),
    }
    for what, add in crowds.items():
        with fl.Game(SHOOTER) as plain, fl.Game(SHOOTER) as crowded:
            host = fl.GameObject().add_component(Host)
            handles = [add(host) for _ in range(SLEEPERS)]
            times = {plain: [], crowded: []}

            def frame(game, seed):
                game.world.activate()
                random.seed(seed)  # Both play the same game.
                return timed(game.step)

            for game in times:
                game.input.press("space")
            for number in range(rounds + 1):
                frames = {game: [] for game in times}
                for seed in range(number * 200, number * 200 + 200):
                    for game in reversed(frames) if seed % 2 else frames:
                        frames[game].append(frame(game, seed))
                for game in times if number else ():
                    times[game].append(median(frames[game]))
            assert not (plain.errors or crowded.errors or any(each.done for each in handles))
            name = f"A frame of the shooter, not drawn, with {SLEEPERS:,} {what}"
            yield Row(name, times[crowded], "with none", times[plain], 1.05)


def resuming(rounds):
    async def spin():
        while True:
            await asyncio.sleep(0)

    async def time_tasks():
        tasks = [asyncio.create_task(spin()) for _ in range(TASKS)]
        times = []
        for _ in range(ROUNDS_OF_TASKS):
            began = perf_counter()
            await asyncio.sleep(0)  # Every task is resumed once before this one is again.
            times.append(1000 * (perf_counter() - began))
        for task in tasks:
            task.cancel()
        return median(times)

    def time_coroutines():
        with fl.Game() as game:
            hosts = [fl.GameObject().add_component(Host) for _ in range(TASKS)]
            handles = [host.start_coroutine(host.spin()) for host in hosts]
            taken = timed(game.step, ROUNDS_OF_TASKS)
            assert not (game.errors or any(each.done for each in handles))
            return taken

    times = interleave(
        {"ours": time_coroutines, "asyncio": lambda: asyncio.run(time_tasks())}, rounds
    )
    yield Row(f"Resume {TASKS:,} coroutines", times["ours"], "asyncio", times["asyncio"], 0.5)


def pooling(rounds):
    for what, scripted in (("a sprite", False), ("a sprite with a script", True)):
        with fl.Game() as game:
            original = fl.GameObject("Bullet")
            original.add_component(fl.SpriteRenderer, sprite=fl.Sprite.circle())
            if scripted:
                original.add_component(Bullet)
            pool = fl.GameObject().add_component(
                fl.GameObjectPool, template=original, prewarm=BURST
            )
            place = fl.Vec2(1, 2)

            # Each side has the frames in which its copies start and are done away with.
            def pooled(game=game, pool=pool, place=place):
                copies = [pool.get(place) for _ in range(BURST)]
                game.step(1, 0)
                for copy in copies:
                    pool.release(copy)
                game.step(1, 0)

            def fresh(game=game, original=original, place=place):
                copies = [fl.instantiate(original, place) for _ in range(BURST)]
                game.step(1, 0)
                for copy in copies:
                    fl.destroy(copy)
                game.step(1, 0)

            work = {"pool": lambda w=pooled: timed(w, 9), "fresh": lambda w=fresh: timed(w, 9)}
            times = interleave(work, rounds)
            assert not game.errors and not pool.misses and game.world.object_count == BURST + 2
            name = f"Pooled get and release of {what}"
            yield Row(name, times["pool"], "instantiate and destroy", times["fresh"], 1 / 3, "µs")


def streaming(rounds):
    """The longest frame while a piece of a world is added, against adding it in one frame."""
    for count, deferred in ((2000, False), (20_000, False), (20_000, True)):
        with tempfile.TemporaryDirectory() as folder:
            _write_project(Path(folder), count, deferred)
            ways = {way: partial(_longest_frame, folder, way) for way in (True, False)}
            times = interleave(ways, rounds)
        name = f"The longest frame while {count:,} objects load in the background"
        yield Row(
            name + ", full collections put off" * deferred, times[True], "load_scene", times[False]
        )


def _write_project(root, count, deferred):
    (root / "assets").mkdir()
    collector = "[collector]\nthresholds = [700, 10, 1000000]\n" * deferred
    (root / "footlight.toml").write_text(f"format = 1\n{collector}")
    (root / "assets/crab.py").write_text(
        "import footlight as fl\nclass Crab(fl.Behaviour):\n    speed: float = 1\n"
        "    def awake(self): self.home = self.transform.position\n"
    )
    objects = [
        {
            "id": str(n),
            "components": [
                {"$type": "fl.Transform", "local_position": [n / 10, 0.0]},
                {"$type": "fl.SpriteRenderer", "sprite": {"path": "builtin/square"}},
                *([] if n % 10 else [{"$type": "Crab", "speed": 2.0}]),
            ],
        }
        for n in range(count)
    ]
    (root / "assets/piece.scene").write_text(json.dumps({"format": 1, "objects": objects}))


def _longest_frame(folder, background):
    with fl.Game(folder) as game:
        began = perf_counter()
        if background:
            scene = fl.SceneManager.load_scene_async("piece", "additive").scene
        else:
            scene = fl.SceneManager.load_scene("piece", "additive")
        longest = 0.0
        while not scene.is_loaded:
            game.step()
            # A wait for the interpreter's lock, after the pause, is part of a frame too.
            longest, began = max(longest, perf_counter() - began), perf_counter() + 0.002
            sleep(0.002)
            assert not game.errors
        return 1000 * longest
