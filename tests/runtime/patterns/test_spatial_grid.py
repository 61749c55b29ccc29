"""The grid gives what looking at everything would give."""

import math

import numpy as np
import pytest

import footlight as fl


def crowds():
    random = np.random.default_rng(4)
    even = random.uniform(-20, 20, (300, 2))
    return {
        "even": even,
        "sparse": even * 1000,
        "outliers": np.vstack([even, [[1e12, -1e12], [-1e9, 3], [math.nan, 0], [math.inf, 1]]]),
        "line": even * (5, 0),
        "heap": np.zeros((40, 2)),
        "lattice": np.floor(even),
    }


@pytest.mark.parametrize("name", crowds())
@pytest.mark.parametrize("cell_size", [0.3, 2.0, 100.0])
@pytest.mark.parametrize("discs", [False, True])
def test_queries_match_brute_force(name, cell_size, discs):
    points, random = crowds()[name], np.random.default_rng(1)
    radii = random.uniform(0, 1.5, len(points)) * discs
    grid = fl.SpatialGrid(cell_size)
    grid.rebuild(random.uniform(-5, 5, (700, 2)))
    grid.rebuild(points, radii)
    finite = np.isfinite(points).all(axis=1)
    for centre in [*points[:6].tolist(), (500.0, -3.0)]:
        distance = np.hypot(*(points - centre).T)
        for radius in (0, 1, 7.5, 5000, math.inf):
            inside = np.flatnonzero(finite & (distance <= radius + radii))
            assert sorted(grid.near(centre, radius)) == inside.tolist()
            others = inside[inside != 0]
            nearest = grid.nearest(centre, radius, ignore=0)
            assert distance[nearest] == distance[others].min() if len(others) else nearest == -1
        low, high = np.subtract(centre, (3, 1)), np.add(centre, (4, 6))
        gap = np.hypot(*(points - points.clip(low, high)).T)
        assert sorted(grid.in_box(low, high)) == np.flatnonzero(gap <= radii).tolist()
    with np.errstate(invalid="ignore"):
        apart = np.hypot(*(points[:, None] - points).T)
    expected = np.argwhere(np.triu(apart <= radii[:, None] + radii + 1, 1))
    assert sorted(grid.pairs(1).tolist()) == expected.tolist()


def test_an_empty_grid_and_a_senseless_query_find_nothing():
    grid = fl.SpatialGrid()
    assert not list(grid.near((0, 0), 5)) and not len(grid.pairs(1))
    grid.rebuild([(0, 0), fl.Vec2(1, 0)], 1)
    assert not list(grid.near((math.nan, 0), 5)) and not list(grid.near((0, 0), -0.5))
    grid.rebuild([])
    assert grid.nearest((0, 0), 5) == -1 and len(grid) == 0


def test_it_holds_objects_by_their_world_positions(running_game):
    parent = fl.GameObject("Parent", position=(10, 0))
    child, gone, later = (fl.GameObject(name, parent=parent) for name in "abc")
    child.transform.local_position = (1, 0)
    fl.destroy_immediate(gone)
    grid = fl.SpatialGrid()
    grid.rebuild([child.transform, gone, later])
    assert list(grid.near((11, 0), 0.5)) == [0] and grid.position(0) == (11, 0)
    assert grid.object(0) is child and grid.object(-1) is None
    assert sorted(grid.near((0, 0), 99)) == [0, 2]
    fl.destroy_immediate(later)
    fl.GameObject("Takes its row")
    assert grid.object(2) is None


def test_it_holds_a_crowd(running_game):
    places = np.arange(20.0).reshape(10, 2)
    crowd = fl.instantiate_many(fl.GameObject("Bird"), 10, position=places)
    grid = fl.SpatialGrid(2)
    grid.rebuild(crowd)
    assert grid.object(grid.nearest((6.2, 7), 3)) is crowd[3]


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda grid: fl.SpatialGrid(0), "cell size"),
        (lambda grid: grid.rebuild(np.zeros((3, 3))), "shape"),
        (lambda grid: grid.rebuild(np.zeros((3, 2)), [1, 2]), "one radius or 3"),
        (lambda grid: grid.rebuild(np.zeros((3, 2)), math.nan), "finite"),
        (lambda grid: grid.pairs(-1), "0 or more"),
        (lambda grid: grid.object(0), "no objects"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(work, message):
    grid = fl.SpatialGrid()
    grid.rebuild([(1, 1)])
    with pytest.raises(ValueError, match=message):
        work(grid)
    assert list(grid.near((1, 1), 0)) == [0]


GRID = fl.SpatialGrid(1.5)


@fl.compiled
class Neighbourly(fl.Behaviour):
    index: int = 0
    pull: fl.Vec2 = fl.Vec2(0, 0)
    boxed: int = 0
    friend_x: float = 0.0

    def update(self):
        here = self.transform.position
        for other in GRID.near(here, 2.0):
            self.pull += GRID.position(other) - here
        for _ in GRID.in_box(here, here + fl.Vec2(3, 1)):
            self.boxed += 1
        friend = GRID.object(GRID.nearest(here, 2.0, self.index))
        if friend:
            self.friend_x = friend.transform.x


def test_compiled_code_gets_the_same_answers():
    def play(compiled):
        with fl.Game() as game:
            fl.Compiler.enabled = compiled
            birds = [
                fl.GameObject(position=tuple(place)).add_component(Neighbourly, index=index)
                for index, place in enumerate(crowds()["even"])
            ]
            GRID.rebuild(fl.query(Neighbourly))
            fl.destroy_immediate(birds.pop().game_object)
            fl.GameObject("Takes its row", position=(99, 0))
            game.step()
            assert not game.errors
            assert fl.Compiler.status(Neighbourly) == ("compiled" if compiled else "interpreted")
            return [(each.pull, each.boxed, each.friend_x) for each in birds]

    answers = play(True)
    assert answers == play(False) and sum(boxed > 1 for _, boxed, _ in answers) > 50
    assert 100 < sum(0 < abs(x) < 20 for _, _, x in answers) == sum(x != 0 for _, _, x in answers)
