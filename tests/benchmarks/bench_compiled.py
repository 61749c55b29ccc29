"""Compiled scripts, systems and the bulk calls.

Cases: scripts, churn (both beside other engines), ecs, spawn.
"""

import gc
import json
import sys
from functools import partial
from time import perf_counter

import numpy as np
import psutil
from bench_peers import NAMES, best, ours, results_of, theirs
from harness import Row, interleave, timed

import footlight as fl
from footlight import jobs

MILLION, STEP, FRAMES = 1_000_000, 1 / 60, 30
#: The system's scheduler takes a moment to give a new thread a core of its own.
WARM_UP = 1500


class Position(fl.Data):
    value: fl.Vec2 = fl.field(fl.Vec2(0, 0), dtype=np.float32)


class Velocity(fl.Data):
    value: fl.Vec2 = fl.field(fl.Vec2(0, 0), dtype=np.float32)


@fl.system
def move(position: Position, velocity: Velocity):
    position.value += velocity.value * fl.Time.delta_time


def scripts(options):
    for count in (10_000, 50_000):
        contenders = {"ours": partial(ours, "scripts-compiled", count)}
        contenders |= {peer: partial(theirs, options, peer, "scripts", count) for peer in NAMES}
        if count > 10_000:
            del contenders["arcade"], contenders["godot"]  # Several times slower than pygame-ce.
        found = interleave(contenders, options.rounds)
        mine = found.pop("ours")
        peer = min(found, key=lambda name: sum(best(found[name], "update")))
        what = f"scripts compiled, {count:,}"
        yield Row(
            f"{what}: update", best(mine, "update"), NAMES[peer], best(found[peer], "update"), 0.02
        )
        yield Row(
            f"{what}: frame",
            best(mine, "frame"),
            NAMES["pygame"],
            best(found["pygame"], "frame"),
            0.3,
        )


def churn(options):
    contenders = {
        "ours": partial(ours, "churn-bulk", 5000),
        "pygame": partial(theirs, options, "pygame", "churn", 5000),
    }
    found = interleave(contenders, options.rounds)
    for figure in ("update", "frame"):
        mine, peer = best(found["ours"], figure), best(found["pygame"], figure)
        target = 0.5 if figure == "update" else None
        yield Row(f"churn in bulk, 5,000: {figure}", mine, NAMES["pygame"], peer, target)


def spawn_movers(original, count, rng):
    crowd = fl.instantiate_many(original, count)
    crowd.set(Position, value=rng.uniform(0, 720, (count, 2)))
    crowd.set(Velocity, value=rng.uniform(-200, 200, (count, 2)))
    return crowd


def time_system(game, rounds):
    """A whole frame of ours beside numpy's two forms of the same sum, with the result checked."""
    game.step(WARM_UP)
    ((start, speed),) = [(p.value.copy(), v.value.copy()) for p, v in fl.query(Position, Velocity)]
    assert len(start) == MILLION, f"There are {len(start)} entities."
    places, scratch, steps = start.ravel().copy(), np.empty(2 * MILLION, np.float32), speed * STEP

    def plain():
        np.add(places, np.multiply(speed.ravel(), STEP, out=scratch), out=places)

    def on_one_thread():
        with jobs.use_threads(1):
            return timed(game.step, FRAMES)

    works = {"ours": game.step, "plain": plain}
    works["limit"] = partial(np.add, places, steps.ravel(), out=places)
    contenders = {name: partial(timed, work, FRAMES) for name, work in works.items()}
    found = interleave(contenders | {"alone": on_one_thread}, rounds)
    for position in fl.query(Position):
        wanted = start + speed.astype(np.float64) * STEP * FRAMES * rounds * 2
        assert abs(position.value - wanted).max() < 0.25, "The entities are in the wrong places."
    assert fl.Compiler.status(move) == "compiled" and not game.errors
    return found


def ecs(options):
    rng = np.random.default_rng(1)
    with fl.Game() as game:
        original = fl.GameObject("Mover", active=False)
        original.add_component(Position)
        original.add_component(Velocity)
        original.set_active(True)
        crowd = spawn_movers(original, MILLION, rng)
        original.set_active(False)
        results = {"fresh": time_system(game, options.rounds)}
        fl.destroy(crowd[rng.permutation(MILLION)[: MILLION // 2]])
        game.step()
        original.set_active(True)
        spawn_movers(original, MILLION // 2, rng)
        original.set_active(False)
        results["half replaced"] = time_system(game, options.rounds)
    for state, found in results.items():
        what = f"ecs, 1,000,000, {state}"
        yield Row(what, found["ours"], "numpy, plain", found["plain"], 0.5)
        yield Row(what, found["ours"], "one-pass limit", found["limit"], 1.25)
        yield Row(f"{what}, one thread", found["alone"], "one-pass limit", found["limit"])


def spawn_once():
    """In a new process, so that the memory is the system's and not left over from earlier work."""
    process = psutil.Process()
    places = np.random.default_rng(1).uniform(-100, 100, (MILLION, 2))
    with fl.Game() as game:
        original = fl.GameObject("Dot")
        original.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square())
        # A virtual machine backs a page when it is first used, which would slow whoever is first.
        np.ones(600 * MILLION, np.uint8)
        gc.collect()
        before, start = process.memory_info().rss, perf_counter()
        crowd = fl.instantiate_many(original, MILLION, position=places)
        spawn_ms, size = 1000 * (perf_counter() - start), process.memory_info().rss - before
        fill_ms = timed(partial(np.full, size, 1, np.uint8), 3)
        assert len(game.world.table(fl.SpriteRenderer)) == MILLION + 1
        for index in (0, MILLION // 2, -1):
            assert crowd[index].transform.position == tuple(places[index])
            assert crowd[index].get_component(fl.SpriteRenderer).sprite is fl.Sprite.square()
    return {"bytes": size / MILLION, "spawn_ms": spawn_ms, "fill_ms": fill_ms}


def spawn(options):
    found = [results_of([sys.executable, __file__])[0] for _ in range(options.rounds)]
    sizes, times, fills = ([each[key] for each in found] for key in found[0])
    yield Row("spawning 1,000,000 sprites: memory each", sizes, target=200, unit="bytes")
    yield Row("spawning 1,000,000 sprites", times, "filling as many bytes", fills, 5)


def run(options):
    for case in (scripts, churn, ecs, spawn):
        if options.wants(case.__name__):
            yield from case(options)


if __name__ == "__main__":
    print(json.dumps(spawn_once()))
