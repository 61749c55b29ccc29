"""Sorting by height, and groups that sort as one. Neither costs anything until it is used."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.fields import field
from footlight.render.draw_list import ENTITY, DrawList
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER, layer_ranks, sorting_key
from footlight.render.sprite_renderer import SpriteRenderer
from footlight.render.view import Sight
from footlight.world import ColumnComponent, Table, World

Numbers = NDArray[Any]


class SortingGroup(ColumnComponent, type_name="fl.SortingGroup"):
    """All that is drawn on and below its object sorts as one thing, and among itself as usual."""

    sorting_layer: str = SORTING_LAYER
    sorting_order: int = SORTING_ORDER
    sort_at_root: bool = field(False, tooltip="Ignore any group above this one")


def refine_order(world: World, draw_list: DrawList, sight: Sight) -> None:
    """Replace the quads' keys by ranks that heed groups and the layers that sort by y."""
    groups, settings, count = (
        world.tables.get(SortingGroup),
        world.project.settings,
        draw_list.count,
    )
    if not count or not (groups or settings.sort_by_y):
        return
    by_y = [rank for rank, name in enumerate(settings.sorting_layers) if name in settings.sort_by_y]
    entities, keys = draw_list.looks[:count, ENTITY], draw_list.keys[:count]

    def level(keys: Numbers, entities: Numbers, placed: Any, ties: Numbers) -> Numbers:
        lowness = np.where(placed, -_heights(world, sight, entities), -np.inf)
        return np.stack([keys, np.where(np.isin(keys >> 32, by_y), lowness, 0), ties])

    # Three rows for each level of grouping, the outermost first.
    sprites = _rows(world.table(SpriteRenderer), entities) != 0
    table = level(keys, entities, sprites, np.arange(count))
    rows = _nearest_groups(world, groups, entities) if groups else np.zeros(0)
    while groups and len(inside := np.flatnonzero(rows)):
        own, row = groups.arrays, rows[inside]
        layers = layer_ranks(world, groups.palettes["sorting_layer"].values).astype(np.int64)
        key = sorting_key(layers[own.sorting_layer[row]], own.sorting_order[row])
        table = np.vstack([table, np.zeros((3, count))])
        table[3:, inside] = table[:-3, inside]
        table[:3, inside] = level(key, own.entity[row], True, count + row)
        above = world.entities.arrays.parent[own.entity[row]] * ~own.sort_at_root[row]
        rows[inside] = _nearest_groups(world, groups, above)
    keys[np.lexsort(table[::-1])] = np.arange(count)


def _rows(table: Table, entities: Numbers) -> Numbers:
    return np.where(entities < len(table.rows), table.rows.take(entities, mode="clip"), 0)


def _nearest_groups(world: World, groups: Table, entities: Numbers) -> Numbers:
    """The row of the enabled group on or above each entity, or 0."""
    found, climbing = np.zeros(len(entities), np.intp), np.flatnonzero(entities)
    entities = entities[climbing]
    while len(climbing):
        rows = _rows(groups, entities)
        found[climbing] = rows = rows * groups.arrays.enabled[rows]
        entities = world.entities.arrays.parent[entities] * (rows == 0)
        climbing, entities = climbing[entities != 0], entities[entities != 0]
    return found


def _heights(world: World, sight: Sight, entities: Numbers) -> Numbers:
    """The world y of each entity's pivot."""
    parents, (x, y) = world.entities.arrays.parent[entities], world.entities.poses[entities, :2].T
    _, b, _, d, _, above = sight.parent_matrices.take(parents, axis=0, mode="clip").T
    return np.where(parents != 0, b * x + d * y + above, y)
