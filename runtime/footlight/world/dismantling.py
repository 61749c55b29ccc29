"""Destroying a large tree a piece at a step, so that frames can go on meanwhile."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from footlight.world import activity
from footlight.world.bulk import descendants
from footlight.world.entities import DOOMED, DOOMED_SELF
from footlight.world.game_object import GameObject
from footlight.world.lifetime import Handles

#: A step goes over this many objects, in a third of a millisecond if their scripts are quick.
PIECE = 128


def dismantle(top: GameObject) -> Iterator[None]:
    """`destroy_immediate` in steps. A tree of one piece takes none.

    No script runs after an ancestor's `on_disable`, and each `on_destroy` finds the tree whole.
    """
    world, entity = top._world, top._entity
    entities, reaper = world.entities, world.reaper
    if not entities.first_child[entity] or not any(islice(entities.walk(entity), PIECE, None)):
        reaper.remove_now(top)
        return

    def pieces(handles: Handles) -> Iterator[list[int]]:
        # Between steps, scripts may destroy any of them, or move it to safety.
        for start in range(0, len(handles), PIECE):
            piece = handles[start : start + PIECE]
            rows = piece[entities.alive(piece)] & 0xFFFFFFFF
            yield rows[entities.arrays.flags[rows] & DOOMED != 0].tolist()

    tree = np.insert(descendants(entities, entity), 0, entity)
    entities.arrays.flags[tree] |= DOOMED
    entities.flags[entity] |= DOOMED_SELF
    entities.version += 1
    downwards = entities.handles(tree)
    reaper.disabling_in_steps = True
    for rows in pieces(downwards[::-1]):
        if entities.stirred is not None:
            entities.stirred += rows
        activity.sync(activity.lively_components(entities, rows))
        yield
    reaper.disabling_in_steps = False
    for rows in pieces(downwards):
        reaper.finish(rows)
        yield
    for rows in pieces(downwards[::-1]):
        for owner in list(map(world.object, rows)):
            reaper.remove(owner)
        yield
