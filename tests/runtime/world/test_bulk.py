import random

import numpy as np
import pytest

import footlight as fl
from footlight.world.bulk import descendants, topmost_rows, with_descendants, world_matrices


@pytest.fixture(params=[40, 400], ids=["interpreted", "compiled"])
def world(request):
    chance = random.Random(request.param)
    with fl.Game() as game:
        made = []
        for _ in range(request.param):
            parent = chance.choice([None, *made[-5:]])
            made.append(fl.GameObject(parent=parent, rotation=chance.uniform(0, 90)))
            made[-1].transform.local_position = chance.random(), 1
            made[-1].transform.local_scale = 1.1, -0.9
        for each in chance.sample(made, 10):
            each.transform.set_as_first_sibling()
        yield game.world


def test_bulk_answers_agree_with_those_for_one_object(world):
    entities = world.entities
    order = entities.subtree(0)[1:]
    assert descendants(entities).tolist() == order
    assert descendants(entities, order[1]).tolist() == entities.subtree(order[1])[1:]
    chosen = np.array(order[::-7], np.int32)
    above = {row: set(entities.ancestry(row)) & set(chosen) for row in order}
    assert topmost_rows(entities, chosen).tolist() == [r for r in order if above[r] == {r}]
    marked = np.flatnonzero(with_descendants(entities, chosen))
    assert set(marked) == {row for row in order if above[row]}
    for row, (a, b, _, _, x, y) in zip(chosen, world_matrices(world, chosen), strict=True):
        expected = world.object(row).transform.transform_point((1, 0))
        assert (a + x, b + y) == pytest.approx(tuple(expected))
