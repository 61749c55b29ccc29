"""Playing one scene compiled and interpreted, and comparing all that it leaves behind."""

from dataclasses import dataclass

import numpy as np
import pytest

import footlight as fl


@dataclass
class Outcome:
    state: dict
    errors: list
    #: How many objects Python has had to make a GameObject for.
    wrappers: int
    result: object


def play(scene, compiled, frames):
    with fl.Game() as game:
        fl.Compiler.enabled = compiled
        fl.Random.init_state(7)
        finish = scene(game)
        game.step(frames)
        world, entities = game.world, game.world.entities
        scripts = [cls for cls in world.tables if hasattr(cls, "update")]
        statuses = {fl.Compiler.status(cls) for cls in scripts}
        assert ("compiled" in statuses) == compiled, game.errors
        assert not any("cannot be compiled" in error for error in game.errors), game.errors
        alive = np.flatnonzero(entities.arrays.flags[: entities.count])
        state = {
            "poses": entities.poses[alive],
            "active": entities.arrays.active[alive],
            "random": np.array(fl.Random.value),
        }
        for cls, table in world.tables.items():
            rows = table.rows_for(entities.count)[alive]
            for name, array in vars(table.arrays).items():
                if not name.startswith("_fl"):
                    state[f"{cls.__name__}.{name}"] = array[rows]
        wrappers = sum(each is not None for each in entities.objects)
        return Outcome(state, list(game.errors), wrappers, finish() if finish else None)


@pytest.fixture
def both_ways():
    """Plays `scene(game)` twice, checks that the outcomes agree, and gives the compiled one.

    `scene` may return a function that gives something more to compare.
    """

    def compare(scene, frames=30, tolerance=0.0):
        native, interpreted = play(scene, True, frames), play(scene, False, frames)
        assert native.errors == interpreted.errors
        assert native.result == interpreted.result
        for name, array in interpreted.state.items():
            np.testing.assert_allclose(native.state[name], array, 0, tolerance, err_msg=name)
        return native

    return compare
