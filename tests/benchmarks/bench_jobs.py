"""Jobs on one thread and on two, the frame arena, and the spatial grid."""

import math
from functools import partial
from itertools import pairwise

import numpy as np
from harness import Row, interleave, timed

import footlight as fl

POINTS, SYSTEM_ROWS, CROWD = 200_000, 100_000, 100_000
TWO_CORES = 1 / 1.7
GRID = fl.SpatialGrid(1.0)


@fl.job
def escape(start, stop, points, turns):
    """Mandelbrot's count. Neighbouring pieces differ in cost by up to a hundred times."""
    for i in range(start, stop):
        x, y, turn = 0.0, 0.0, 0
        while turn < 200 and x * x + y * y < 4:
            x, y, turn = x * x - y * y + points[i, 0], 2 * x * y + points[i, 1], turn + 1
        turns[i] = turn


def waves(start, stop, points, turns):
    turns[start:stop] = 1000 * np.sin(np.outer(points[start:stop, 0], np.arange(16))).sum(axis=1)


def as_a_graph(points, turns):
    edges = np.linspace(0, len(points), 33).astype(int).tolist()
    parts = [fl.Jobs.schedule(escape, *piece, points, turns) for piece in pairwise(edges)]
    fl.Jobs.schedule(turns.sum, after=parts).complete()


def on_threads(count, work, repeats=5):
    with fl.Jobs.use_threads(count):
        return timed(work, repeats)


def one_and_two(title, work, rounds, target=TWO_CORES):
    times = interleave({count: partial(on_threads, count, work) for count in (2, 1)}, rounds)
    return Row(f"{title}, two threads", times[2], "one thread", times[1], round(target, 3))


def scaling(rounds):
    x, y = np.meshgrid(np.linspace(-2, 0.6, POINTS // 100), np.linspace(-1.2, 1.2, 100))
    points, turns = np.stack([x.T.ravel(), y.T.ravel()], axis=1), np.zeros(POINTS, np.int64)
    loop = partial(fl.Jobs.parallel_for, escape, POINTS, points, turns)
    plain = partial(fl.Jobs.parallel_for, waves, POINTS, points, turns)
    cases = {
        "parallel_for of an uneven @fl.job": (escape, loop),
        "32 jobs and one after them": (escape, partial(as_a_graph, points, turns)),
        "parallel_for of a numpy function": (waves, plain),
    }
    with fl.Game():
        for title, (function, work) in cases.items():
            expected = np.zeros_like(turns)
            function(0, POINTS, points, expected)
            for count in (1, 2):
                turns[:] = 0
                on_threads(count, work, 1)
                assert np.array_equal(turns, expected), "the result depends on the threads"
            yield one_and_two(title, work, rounds)
        small = partial(fl.Jobs.parallel_for, escape, 64, points, turns)
        yield one_and_two("parallel_for of 64 cheap items", small, rounds, 1.5)


class Orbit(fl.Data):
    phase: float = 1.0


@fl.system
def wander(orbit: Orbit):
    for _ in range(10):
        orbit.phase = math.sin(orbit.phase) + 1


def systems(rounds):
    with fl.Game() as game:
        original = fl.GameObject()
        original.add_component(Orbit)
        crowd = fl.instantiate_many(original, SYSTEM_ROWS)
        game.step(2)
        row = one_and_two(f"A compute-heavy system over {SYSTEM_ROWS:,}", game.step, rounds)
        assert abs(crowd[-1].get_component(Orbit).phase - 1.93456) < 1e-4 and not game.errors
    yield row


def arena(rounds):
    def frame(make, length):
        scratch = [make(length) for _ in range(3)]
        for array in scratch:
            array.fill(1)
        assert scratch[0][-1] == 1
        del scratch, array
        fl.FrameArena.reset()

    for length in (100, 1_000_000, 5_000_000):
        makers = {"ours": fl.FrameArena.empty, "numpy": np.empty}
        times = interleave(
            {
                name: partial(timed, partial(frame, make, length), 9)
                for name, make in makers.items()
            },
            rounds,
        )
        title = f"Three scratch arrays of {length:,} floats, filled"
        yield Row(title, times["ours"], "numpy.empty", times["numpy"])


@fl.compiled
class Counter(fl.Behaviour):
    neighbours: int = 0

    def update(self):
        self.neighbours = -1
        for _ in GRID.near(self.transform.position, 1.0):
            self.neighbours += 1


def grid_times(count):
    """About six neighbours each, at any count."""
    places = np.random.default_rng(0).uniform(0, math.sqrt(count / 2), (count, 2))
    with fl.Game() as game:
        original = fl.GameObject()
        original.add_component(Counter)
        crowd = fl.instantiate_many(original, count, position=places)
        fl.destroy_immediate(original)
        GRID.rebuild(places)
        game.step(2)
        times = {
            "Grid rebuild from an array": timed(partial(GRID.rebuild, places), 5),
            "Grid rebuild from a crowd": timed(partial(GRID.rebuild, crowd), 5),
            "Grid pairs": timed(partial(GRID.pairs, 1.0), 5),
            "Grid query for each, compiled": timed(game.step, 5),
        }
        counted = np.bincount(GRID.pairs(1.0).ravel(), minlength=count)
        for index in range(0, count, max(1, count // 20)):
            expected = (np.hypot(*(places - places[index]).T) <= 1).sum() - 1
            assert crowd[index].get_component(Counter).neighbours == counted[index] == expected
        assert fl.Compiler.status(Counter) == "compiled"
    return times


def grid(rounds):
    runs = interleave({count: partial(grid_times, count) for count in (CROWD, CROWD // 10)}, rounds)
    for name in runs[CROWD][0]:
        large, small = ([times[name] for times in each] for each in runs.values())
        yield Row(f"{name}, {CROWD:,}", large, "a tenth as many", small)


def run(options):
    for case in (scaling, systems, arena, grid):
        if options.wants(case.__name__):
            yield from case(options.rounds)
