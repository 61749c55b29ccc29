"""Turning the tiles in sight into quads. The cost goes by the view, not by the map."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from footlight.assets import Region, Sprite
from footlight.jobs import kernel
from footlight.jobs.arrays import F64, I32, I64, F64Rows, I32Rows, I64Rows, U32Rows
from footlight.maths import Vec2
from footlight.profiling import marker
from footlight.render import draw_list as columns
from footlight.render.draw_list import DrawList
from footlight.render.layers import layer_rank, sorting_key
from footlight.render.pixels import pack_color
from footlight.render.view import Sight
from footlight.tilemap.codes import NUMBER, POSE, SIDE, Codes, Key
from footlight.tilemap.layer import TileLayer, TileLayers
from footlight.tilemap.looks import Looks, has_cases, reach_of
from footlight.tilemap.overview import Overview
from footlight.world import World

_MARKER = marker("Tiles", "Rendering")
# An auto tile's column or row, by [has a neighbour before, has one after].
_CASES = np.array([[3, 0], [2, 1]], np.uint32)
#: While it is drawn, a code has its case as an auto tile in the four bits from here up.
_CASE = 24
_MOST_CHUNKS_KEPT = 4096
#: Cells of fewer pixels than this are drawn as one colour each, if so many chunks are in sight.
_FINEST_CELL, _FEWEST_CHUNKS = 9.0, 64


@kernel
def _add_quads(
    codes: U32Rows,
    keys: I64Rows,
    window: I64,
    leftwards: int,
    downwards: int,
    sprites: I32,
    quads: F64Rows,
    sources: I32Rows,
    matrix: F64,
    shapes: F64Rows,
    looks: I32Rows,
    count: int,
) -> int:
    """Go along whole rows of cells, so that tiles overlap alike within and between chunks."""
    a, b, c, d = matrix[0], matrix[1], matrix[2], matrix[3]
    start = end = 0
    while start < len(keys):
        while end < len(keys) and keys[end, 1] == keys[start, 1]:
            end += 1
        for step in range(SIDE):
            row = SIDE - 1 - step if downwards else step
            y = keys[start, 1] * SIDE + row
            for chunk in range(start, end if window[1] <= y <= window[3] else start):
                for place in range(SIDE):
                    column = SIDE - 1 - place if leftwards else place
                    code = np.int64(codes[chunk, row * SIDE + column])
                    x = keys[chunk, 0] * SIDE + column
                    if code == 0 or not window[0] <= x <= window[2]:
                        continue
                    sprite = sprites[code & NUMBER] + (code >> _CASE & 15)
                    quad = sprite * 16 + (code >> POSE)
                    u, v = quads[quad, 0] + x, quads[quad, 1] + y
                    shapes[count, 0] = u * a + v * c + matrix[4]
                    shapes[count, 1] = u * b + v * d + matrix[5]
                    for edge in (2, 4):
                        u, v = quads[quad, edge], quads[quad, edge + 1]
                        shapes[count, edge], shapes[count, edge + 1] = u * a + v * c, u * b + v * d
                    for each in range(columns.TINT + 1):
                        looks[count, each] = sources[sprite, each]
                    count += 1
        start = end
    return count


class _Drawing:
    """What is kept of one tilemap until the view or the map changes."""

    def __init__(self, layer: TileLayer) -> None:
        self._layer, self._tilemap = layer, layer.tilemap
        self._changed = layer.cells.watch()
        self._overview: Overview | None = None
        self._look: Any = None
        self._span: tuple[range, range] | None = None

    def add(self, draw_list: DrawList, sight: Sight, axes: Any, matrix: Any, time: float) -> None:
        """Add the shapes and sources. `matrix` leads from cells to the list's coordinates."""
        tilemap, cells = self._tilemap, self._layer.cells
        if self._look != self._layer.look:
            self._begin()
        window = _cells_in_sight(axes, tilemap.transform.position, sight, self._reach)
        if window is None:
            return
        xs, ys = (range(window[n] // SIDE, window[n + 2] // SIDE + 1) for n in (0, 1))
        places = len(xs) * len(ys)
        tiny = abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) < _FINEST_CELL
        if tiny and min(places, len(cells)) > _FEWEST_CHUNKS:
            large = self._add_overview(draw_list, xs, ys, matrix)
            self._span = None
            self._gather(large, large.__getitem__)
        elif self._changed or self._span != (xs, ys):
            self._span = xs, ys
            if len(self._cased) > _MOST_CHUNKS_KEPT:
                self._cased.clear()
            while self._changed:
                self._cased.pop(self._changed.pop(), None)
            if places > len(cells):
                keys = (key for key in cells if key[0] in xs and key[1] in ys)
            else:
                keys = (key for key in itertools.product(xs, ys) if key in cells)
            self._gather(keys, self._with_cases if self._has_cases else cells.chunk)
        if self._filled:
            looks = self._looks
            looks.catch_up()
            draw_list.reserve(self._filled)
            draw_list.count = _add_quads(
                *(self._codes, self._keys, np.array(window), self._leftwards, self._downwards),
                *(looks.sprites_at(time), looks.quads, looks.sources(draw_list.slots), matrix),
                *(draw_list.shapes, draw_list.looks, draw_list.count),
            )

    def _begin(self) -> None:
        layer, tilemap = self._layer, self._tilemap
        self._look, self._looks, self._reach = layer.look, Looks(layer), reach_of(layer)
        self._has_cases = any(map(has_cases, layer.known.values()))
        self._leftwards = int(tilemap.sort_order.endswith("right"))
        self._downwards = int(tilemap.sort_order.startswith("top"))
        self._cased: dict[Key, Codes] = {}
        self._span = None

    def _gather(self, keys: Iterable[Key], codes_of: Callable[[Key], Codes]) -> None:
        across, up = 1 - 2 * self._leftwards, 1 - 2 * self._downwards
        ordered = sorted(keys, key=lambda key: (up * key[1], across * key[0]))
        self._keys = np.array(ordered, np.int64).reshape(-1, 2)
        self._codes = np.array(list(map(codes_of, ordered)), np.uint32).reshape(-1, SIDE * SIDE)
        self._filled = int(np.count_nonzero(self._codes))

    def _with_cases(self, key: Key) -> Codes:
        if key not in self._cased:
            codes = self._layer.cells.with_margin(key)
            numbers, tiles = codes & NUMBER, self._layer.tiles()
            present, places = np.unique(numbers, return_inverse=True)
            met = [tiles[number] for number in present.tolist()]
            facts = [(has_cases(t), t is not None and t.collider.startswith("slope")) for t in met]
            auto, slopes = np.array(facts).T[:, places.reshape(numbers.shape)]
            own, before, after = slice(1, -1), slice(0, -2), slice(2, None)
            above, below, left, right = (
                ((numbers[near] == numbers[own, own]) | slopes[near]).astype(np.intp)
                for near in ((after, own), (before, own), (own, before), (own, after))
            )
            case = 4 * _CASES[above, below] + _CASES[left, right]
            self._cased[key] = codes[own, own] | case * auto[own, own] << _CASE
        return self._cased[key]

    def _add_overview(
        self, draw_list: DrawList, xs: range, ys: range, matrix: Any
    ) -> dict[Key, Codes]:
        """Returns the tiles that it leaves out."""
        self._overview = self._overview or Overview(self._layer.cells)
        large: dict[Key, Codes] = {}
        tint, rows = pack_color(self._tilemap.color), matrix.tolist()
        for texture, left, top, left_out in self._overview.blocks(xs, ys, self._looks):
            region = Region(texture, 0, 0, texture.width, texture.height, False, 0, 0, 0, 0)
            draw_list.add(_box(rows, left, top, texture.width, -texture.height), region, tint, 0)
            large |= left_out
        return large


class TileSource:
    """Adds one world's tilemaps to draw lists."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._layers = world.service(TileLayers)

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        """Add the tiles in sight. For an outline, a map gives the one rectangle that holds it."""
        for layer in self._layers:
            tilemap, owner = layer.tilemap, layer.tilemap.game_object
            if (
                tilemap.enabled
                and sight.shown[owner._entity]
                and sight.culling_mask >> owner.layer & 1
            ):
                self._world.profiler.begin(_MARKER)
                self._emit(layer, draw_list, sight)
                self._world.profiler.end()

    def _emit(self, layer: TileLayer, draw_list: DrawList, sight: Sight) -> None:
        tilemap = layer.tilemap
        transform, (width, height) = tilemap.transform, tilemap.cell_size
        axes = [tuple(transform.transform_vector(v)) for v in ((width, 0), (0, height))]
        view = np.reshape(sight.matrix, (3, 2))
        matrix = np.array([*axes, tuple(transform.position)]) @ view[:2]
        matrix[2] += view[2]
        first = draw_list.count
        if not sight.is_outline:
            layer.drawing = layer.drawing or _Drawing(layer)
            time = self._world.clock.now.time
            layer.drawing.add(draw_list, sight, axes, matrix.ravel(), time)
        elif bounds := tilemap.cell_bounds:
            shape = _box(matrix.ravel().tolist(), *bounds)
            draw_list.add(shape, Sprite.square().region, columns.WHITE, 0)
        if draw_list.count > first:
            rows = slice(first, draw_list.count)
            draw_list.looks[rows, columns.STATE :] = columns.ALPHA, tilemap.game_object._entity
            rank = layer_rank(self._world, tilemap.sorting_layer)
            order = max(-(1 << 31), min((1 << 31) - 1, tilemap.sorting_order))
            draw_list.keys[rows] = sorting_key(rank, order)


def _box(matrix: list[float], x: int, y: int, width: int, height: int) -> tuple[float, ...]:
    """A rectangle of cells as a draw list's shape."""
    a, b, c, d, left, top = matrix
    return x * a + y * c + left, x * b + y * d + top, width * a, width * b, height * c, height * d


def _cells_in_sight(axes: Any, origin: Vec2, sight: Sight, more: float) -> list[int] | None:
    """The left, bottom, right and top cell that may show, if tiles reach `more` cells out."""
    (a, b), (c, d) = axes
    if not (determinant := a * d - b * c):
        return None
    x, y = Vec2(*sight.box[:2]) - origin
    across, up = sight.box[2:]
    middle = Vec2(d * x - c * y, a * y - b * x) / determinant
    reach = Vec2(abs(d) * across + abs(c) * up, abs(b) * across + abs(a) * up) / abs(determinant)
    sides = *(middle - reach - (more, more)), *(middle + reach + (more, more))
    if not math.isfinite(sum(sides)):
        return None
    return [math.floor(max(-(2.0**40), min(side, 2.0**40))) for side in sides]
