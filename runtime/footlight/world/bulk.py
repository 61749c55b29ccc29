"""Questions about many entities at once, answered as arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from footlight.jobs import interpreted, kernel
from footlight.jobs.arrays import I32, U8, F64Rows
from footlight.world.entities import FEWEST_WORTH_A_KERNEL, ROOT, Entities
from footlight.world.matrices import ParentMatrices, world_matrix

if TYPE_CHECKING:
    from footlight.world.world import World


@kernel
def _walk(top: int, first_child: I32, following: I32, parent: I32, enter: U8, found: I32) -> int:
    count, entity = 0, first_child[top]
    while entity:
        found[count] = entity
        count += 1
        step = first_child[entity] if enter[entity] else 0
        while step == 0 and entity != top:
            step, entity = following[entity], parent[entity]
        entity = step
    return count


def descendants(entities: Entities, top: int = ROOT, enter: U8 | None = None) -> I32:
    """All below `top`, in hierarchy order. With `enter`, only inside the entities it marks."""
    arrays, found = entities.arrays, np.empty(entities.count, np.int32)
    walk = _walk if entities.count >= FEWEST_WORTH_A_KERNEL else interpreted(_walk)
    enter = arrays.flags if enter is None else enter
    return found[: walk(top, arrays.first_child, arrays.next, arrays.parent, enter, found)]


def with_descendants(entities: Entities, rows: I32) -> U8:
    """By entity: whether it is one of `rows` or lies below one."""
    marked = np.zeros(entities.count, np.uint8)
    marked[rows] = 1
    if entities.arrays.first_child[rows].any():
        _mark_below(descendants(entities), entities.arrays.parent, marked)
    return marked


@kernel
def _mark_below(order: I32, parent: I32, marked: U8) -> None:
    for entity in order:
        marked[entity] |= marked[parent[entity]]


def topmost_rows(entities: Entities, rows: I32) -> I32:
    """Those of `rows` that lie below none of the others, in hierarchy order."""
    if len(rows) < 2:
        return rows
    outside = np.ones(entities.count, np.uint8)
    outside[rows] = 0
    reached = descendants(entities, ROOT, outside)
    return reached[outside[reached] == 0]


@kernel
def _gather(rows: I32, poses: F64Rows, parents: I32, matrices: F64Rows, found: F64Rows) -> None:
    for index in range(len(rows)):
        matrix = world_matrix(poses, parents, matrices, rows[index])
        for column in range(6):
            found[index, column] = matrix[column]


def world_matrices(world: World, rows: I32) -> F64Rows:
    """A row (a, b, c, d, x, y) for each entity: its axes and its origin in the world."""
    entities, found = world.entities, np.empty((len(rows), 6))
    parents = world.service(ParentMatrices).refresh()
    _gather(np.ascontiguousarray(rows), entities.poses, entities.arrays.parent, parents, found)
    return found
