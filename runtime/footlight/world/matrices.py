"""World matrices for kernels, worked out from the local poses.

Only parents' matrices are kept. A kernel gets any entity's own with `world_matrix`, at the cost of
one product, so a flat scene stores nothing and a wide one stores little.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import I32, U8, F64Rows

if TYPE_CHECKING:
    from footlight.world.transform import Transform
    from footlight.world.world import World

#: (a, b, c, d, x, y): the x axis is (a, b), the y axis (c, d), and the origin (x, y).
Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
Row = int | np.integer


def matrix_of(transform: Transform) -> Matrix:
    """One Transform's space in the world, for the interpreter."""
    a, b, c, d, *_ = transform._find_basis()
    position = transform.position
    return a, b, c, d, position.x, position.y


@helper
def local_matrix(poses: F64Rows, entity: Row) -> Matrix:
    """An entity's space within its parent's."""
    cos, sin = 1.0, 0.0
    if poses[entity, 2] != 0.0:
        angle = math.radians(poses[entity, 2])
        cos, sin = math.cos(angle), math.sin(angle)
    across, up = poses[entity, 3], poses[entity, 4]
    return cos * across, sin * across, -sin * up, cos * up, poses[entity, 0], poses[entity, 1]


@helper
def kept_matrix(matrices: F64Rows, parent: Row) -> Matrix:
    """The world matrix of an entity that has children."""
    m, row = matrices, parent
    return m[row, 0], m[row, 1], m[row, 2], m[row, 3], m[row, 4], m[row, 5]


@helper
def apply(m: Matrix, x: float, y: float) -> tuple[float, float]:
    """A point, transformed."""
    return m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]


@helper
def multiply(outer: Matrix, inner: Matrix) -> Matrix:
    """The matrix that applies `inner` and then `outer`."""
    a, b, c, d, _, _ = outer
    x, y = apply(outer, inner[4], inner[5])
    return (
        a * inner[0] + c * inner[1],
        b * inner[0] + d * inner[1],
        a * inner[2] + c * inner[3],
        b * inner[2] + d * inner[3],
        x,
        y,
    )


@helper
def world_matrix(poses: F64Rows, parents: I32, matrices: F64Rows, entity: Row) -> Matrix:
    """An entity's space in the world. `matrices` comes from `ParentMatrices.refresh`."""
    local = local_matrix(poses, entity)
    parent = parents[entity]
    return multiply(kept_matrix(matrices, parent), local) if parent else local


@kernel
def _list_parents(count: int, parents: I32, first_child: I32, listed: U8, order: I32) -> int:
    """Put the entities that have children in `order`, each after its own parent."""
    total = 0
    for entity in range(1, count):
        if first_child[entity] == 0:
            continue
        low, above = total, entity
        while above != 0 and listed[above] == 0:
            listed[above], order[total] = 1, above
            above = parents[above]
            total += 1
        for i in range((total - low) // 2):
            order[low + i], order[total - 1 - i] = order[total - 1 - i], order[low + i]
    for i in range(total):
        listed[order[i]] = 0
    return total


@kernel
def _compose(count: int, order: I32, poses: F64Rows, parents: I32, matrices: F64Rows) -> None:
    for i in range(count):
        entity = order[i]
        matrix = world_matrix(poses, parents, matrices, entity)
        for column in range(6):
            matrices[entity, column] = matrix[column]


class ParentMatrices:
    """One world's service: the world matrix of every entity that has children."""

    def __init__(self, world: World) -> None:
        self._entities = world.entities
        self._version = -1
        self._count = 0
        self._allocate()

    def _allocate(self) -> None:
        # Zeroed pages cost no memory until a parent's row is written.
        capacity = self._entities.capacity
        self._matrices = np.zeros((capacity, 6))
        self._listed, self._order = np.zeros(capacity, np.uint8), np.zeros(capacity, np.int32)

    def refresh(self) -> F64Rows:
        """The matrices by entity, for the poses as they are now. Other rows mean nothing."""
        entities = self._entities
        parents = entities.arrays.parent
        if self._version != entities.version:
            if len(self._order) < entities.count:
                self._allocate()
            links = parents, entities.arrays.first_child
            self._count = _list_parents(entities.count, *links, self._listed, self._order)
            self._version = entities.version
        if self._count:
            _compose(self._count, self._order, entities.poses, parents, self._matrices)
        return self._matrices
