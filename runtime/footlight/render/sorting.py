"""Sorting by height, and groups that sort as one. Neither costs anything until it is used."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from footlight.fields import field
from footlight.jobs import FrameArena, helper, kernel
from footlight.jobs.arrays import I32, I64, Bools, F64Rows, I32Rows, I64Rows
from footlight.render.draw_list import ENTITY, DrawList, sort_again, sort_key
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER, layer_ranks
from footlight.render.sprite_renderer import SpriteRenderer
from footlight.render.view import Sight
from footlight.world import ColumnComponent, World
from footlight.world.matrices import apply, kept_matrix

#: Poses, parents and the parents' matrices.
_Placing = tuple[F64Rows, I32, F64Rows]
#: Each entity's row; by row enabled, entity, sort_at_root, layer and order; the layers' ranks.
_Groups = tuple[I32, Bools, I32, Bools, I32, I32, I32]


class SortingGroup(ColumnComponent, type_name="fl.SortingGroup"):
    """All that is drawn on and below its object sorts as one thing, and among itself as usual."""

    sorting_layer: str = SORTING_LAYER
    sorting_order: int = SORTING_ORDER
    sort_at_root: bool = field(False, tooltip="Ignore any group above this one")


@helper
def _row(rows: I32, entity: int) -> int:
    return rows[entity] if entity < len(rows) else 0


@helper
def _group_at(entity: int, parents: I32, groups: _Groups) -> int:
    """The row of the enabled group on or above an entity, or 0."""
    rows, enabled = groups[0], groups[1]
    while entity and len(rows):
        row = _row(rows, entity)
        if row and enabled[row]:
            return row
        entity = parents[entity]
    return 0


@helper
def _group_above(row: int, parents: I32, groups: _Groups) -> int:
    entities, at_root = groups[2], groups[3]
    return 0 if at_root[row] else _group_at(parents[entities[row]], parents, groups)


@helper
def _lowness(key: int, entity: int, by_y: Bools, placing: _Placing) -> int:
    """In a layer that sorts by y, it rises as the pivot sinks. Entity 0 is behind all."""
    poses, parents, matrices = placing
    if not (0 <= key >> 32 < len(by_y) and by_y[key >> 32]):
        return 0
    y = poses[entity, 1] if entity else math.inf
    if entity and parents[entity]:
        _, y = apply(kept_matrix(matrices, parents[entity]), poses[entity, 0], y)
    bits: Any = np.float64(0.0 - y).view(np.int64)
    return bits ^ (bits >> 63 & 0x7FFFFFFFFFFFFFFF)  # Negative floats count the other way.


@kernel
def _rank(
    keys: I64,
    looks: I32Rows,
    sprite_rows: I32,
    by_y: Bools,
    placing: _Placing,
    groups: _Groups,
    table: I64Rows,
    orders: I32Rows,
    buckets: I64,
) -> int:
    """Replace the keys by ranks, if `table` is long enough. Returns the rows that it needs.

    It has three for each level of grouping, the outermost first: key, lowness and tie.
    """
    count, parents, needed = len(keys), placing[1], 3
    _, _, owners, _, layers, sorting_orders, ranks = groups
    table[:] = 0
    for quad in range(count):
        entity, at = looks[quad, ENTITY], 0
        row = nearest = _group_at(entity, parents, groups)
        while row:
            row, at = _group_above(row, parents, groups), at + 3
        needed = max(needed, at + 3)
        if needed > len(table):
            continue
        pivot = entity if _row(sprite_rows, entity) else 0
        table[at, quad], table[at + 2, quad] = keys[quad], quad
        table[at + 1, quad] = _lowness(keys[quad], pivot, by_y, placing)
        row = nearest
        while row:
            key, at = sort_key(ranks[layers[row]], sorting_orders[row]), at - 3
            table[at, quad], table[at + 2, quad] = key, count + row
            table[at + 1, quad] = _lowness(key, owners[row], by_y, placing)
            row = _group_above(row, parents, groups)
    if needed <= len(table):
        order, spare = orders[0], orders[1]
        for quad in range(count):
            order[quad] = quad
        # The last row holds only the quads' own places, in which they are already.
        for criterion in range(needed - 2, -1, -1):
            sort_again(count, table[criterion], order, spare, buckets)
        for rank in range(count):
            keys[order[rank]] = rank
    return needed


class _Ranker:
    """One world's service, which remembers how deep its groups nest."""

    def __init__(self, world: World) -> None:
        self._world, self._rows = world, 3

    def rank(self, draw_list: DrawList, sight: Sight) -> None:
        world, count = self._world, draw_list.count
        settings, table = world.project.settings, world.table(SortingGroup)
        own = table.arrays
        groups = (
            *(table.rows[: None if len(table) else 0], own.enabled, own.entity, own.sort_at_root),
            *(own.sorting_layer, own.sorting_order),
            layer_ranks(world, table.palettes["sorting_layer"].values),
        )
        arguments = (
            *(draw_list.keys[:count], draw_list.looks, world.table(SpriteRenderer).rows),
            np.array([name in settings.sort_by_y for name in settings.sorting_layers], np.bool_),
            (world.entities.poses, world.entities.arrays.parent, sight.parent_matrices),
            groups,
        )
        rows = 0
        while rows < self._rows:
            rows = self._rows
            with FrameArena.scope() as arena:
                scratch = arena.empty((rows, count), np.int64), arena.empty((2, count), np.int32)
                self._rows = _rank(*arguments, *scratch, np.empty(256, np.int64))
                del scratch


def refine_order(world: World, draw_list: DrawList, sight: Sight) -> None:
    """Replace the quads' keys by ranks that heed groups and the layers that sort by y."""
    if draw_list.count and (world.tables.get(SortingGroup) or world.project.settings.sort_by_y):
        world.service(_Ranker).rank(draw_list, sight)
