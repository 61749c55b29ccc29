"""Turning the tiles in sight into quads. The cost goes by the view, not by the map."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Sprite
from footlight.maths import Vec2
from footlight.profiling import marker
from footlight.render import draw_list as columns
from footlight.render.draw_list import DrawList, TextureSlots
from footlight.render.pixels import pack_color
from footlight.render.sorting import layer_ranks, sorting_key
from footlight.render.view import Sight
from footlight.tilemap.cells import FLIP_X, FLIP_Y, NUMBER, SIDE, Key
from footlight.tilemap.tile_set import AUTO_SPRITES
from footlight.tilemap.tilemap import Tilemap, Tilemaps
from footlight.world import World

_MARKER = marker("Tiles", "Rendering")
# An auto tile's column or row, by [has a neighbour before, has one after].
_CASES = np.array([[3, 0], [2, 1]])
_MOST_CHUNKS_KEPT = 4096


class _Drawing:
    """One tilemap's quads in its own cells, kept until the view or the map changes."""

    def __init__(self, tilemap: Tilemap) -> None:
        self._tilemap = tilemap
        self._changed = tilemap.cells.watch()
        #: For each tile of a chunk: x, y, its code, and its case as an auto tile.
        self._listed: dict[Key, NDArray[np.int64]] = {}
        self._keys: list[Key] | None = None
        self._listed_for: Any = None
        self._look: Any = None
        self._frames: Any = None

    def quads(
        self, keys: list[Key], slots: TextureSlots, time: float
    ) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """For each tile its corner and two edges, as [tile, 3, 2], and its source rectangle."""
        if self._listed_for != self._tilemap.look:
            self._listed_for, self._listed, self._keys = self._tilemap.look, {}, None
        if self._changed or keys != self._keys:
            self._gather(keys)
        look = self._tilemap.look, slots.version, len(self._tilemap.cells.names)
        if look != self._look:
            self._look, self._frames = look, None
            self._describe(slots)
        frames = (time // self._seconds).astype(np.int64) % self._lengths
        if self._frames is None or (frames != self._frames).any():
            self._frames = frames
            self._place()
        return self._shapes, self._sources

    def _gather(self, keys: list[Key]) -> None:
        if len(self._listed) > _MOST_CHUNKS_KEPT + len(keys):
            self._listed = {key: self._listed[key] for key in keys if key in self._listed}
        for key in self._changed:
            self._listed.pop(key, None)
        self._changed.clear()
        for key in keys:
            if key not in self._listed:
                self._listed[key] = self._list(key)
        self._keys, self._frames = keys, None
        self._tiles = np.concatenate([self._listed[key] for key in keys], axis=1)

    def _list(self, key: Key) -> NDArray[np.int64]:
        codes = self._tilemap.cells.with_margin(key)
        y, x = np.nonzero(codes[1:-1, 1:-1])
        numbers, tiles = codes & NUMBER, self._tilemap.tiles()
        slopes = np.array(
            [tile is not None and tile.collider.startswith("slope") for tile in tiles]
        )

        def alike(dx: int, dy: int) -> NDArray[np.intp]:
            near = numbers[y + 1 + dy, x + 1 + dx]
            return ((near == numbers[y + 1, x + 1]) | slopes[near]).astype(np.intp)

        case = 4 * _CASES[alike(0, 1), alike(0, -1)] + _CASES[alike(-1, 0), alike(1, 0)]
        return np.stack([x + key[0] * SIDE, y + key[1] * SIDE, codes[y + 1, x + 1], case])

    def _describe(self, slots: TextureSlots) -> None:
        """Lay all the tiles' sprites end to end. A tile that has none shows as missing."""
        regions: list[Any] = []
        facts = []
        for tile in self._tilemap.tiles():
            sprites = [s for s in (tile.sprites if tile else ()) if s] or [Sprite.placeholder()]
            auto = bool(tile and tile.mode == "auto")
            cases = auto and len(sprites) == AUTO_SPRITES
            seconds = tile.seconds if tile and tile.seconds > 0.001 else 0.001
            facts.append((len(regions), cases, 1 if auto else len(sprites), seconds))
            regions += [sprite.region for sprite in sprites]
        self._first, self._auto, self._lengths, self._seconds = map(
            np.array, zip(*facts, strict=True)
        )
        self._rotated = np.array([region.rotated for region in regions])
        rows = [(*region[1:5], slots.slot(region.texture)) for region in regions]
        self._regions = np.array(rows, np.int32)

    def _place(self) -> None:
        x, y, codes, case = self._tiles
        numbers = codes & NUMBER
        sprites = (self._first + self._frames)[numbers] + case * self._auto[numbers]
        upright, turned = ((-0.5, 0.5), (1, 0), (0, -1)), ((-0.5, -0.5), (0, 1), (1, 0))
        shapes = np.array([upright, turned])[self._rotated[sprites].astype(np.intp)]
        shapes[codes & FLIP_X != 0, :, 0] *= -1
        shapes[codes & FLIP_Y != 0, :, 1] *= -1
        shapes[:, 0, 0] += x + 0.5
        shapes[:, 0, 1] += y + 0.5
        self._shapes, self._sources = shapes, self._regions[sprites]


class TileSource:
    """Adds one world's tilemaps to draw lists."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._tilemaps = world.service(Tilemaps)

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        """Add the tiles in sight. For an outline, a map gives the one rectangle that holds it."""
        for tilemap in self._tilemaps.values():
            owner = tilemap.game_object
            if (
                tilemap.enabled
                and sight.shown[owner._entity]
                and sight.culling_mask >> owner.layer & 1
            ):
                self._world.profiler.begin(_MARKER)
                self._emit(tilemap, draw_list, sight)
                self._world.profiler.end()

    def _emit(self, tilemap: Tilemap, draw_list: DrawList, sight: Sight) -> None:
        transform, (width, height) = tilemap.transform, tilemap.cell_size
        axes = np.array([tuple(transform.transform_vector(v)) for v in ((width, 0), (0, height))])
        origin = np.array(tuple(transform.position))
        if sight.box[2] == math.inf:
            if not (bounds := tilemap.cell_bounds):
                return
            shapes = np.array([[bounds[:2], (bounds[2], 0), (0, bounds[3])]], np.float64)
            sources = np.array([[0, 0, 1, 1, draw_list.slots.slot(Sprite.square().texture)]])
        elif keys := _keys_in_sight(tilemap, axes, origin, sight):
            if "_drawing" not in vars(tilemap):
                vars(tilemap)["_drawing"] = _Drawing(tilemap)
            time = self._world.clock.now.time
            shapes, sources = vars(tilemap)["_drawing"].quads(keys, draw_list.slots, time)
        else:
            return
        view = np.reshape(sight.matrix, (3, 2))
        draw_list.reserve(len(shapes))
        rows = slice(draw_list.count, draw_list.count + len(shapes))
        draw_list.shapes[rows] = (shapes.reshape(-1, 2) @ (axes @ view[:2])).reshape(-1, 6)
        draw_list.shapes[rows, :2] += origin @ view[:2] + view[2]
        looks = draw_list.looks[rows]
        looks[:, : columns.TEXTURE + 1] = sources
        tint = np.uint32(pack_color(tilemap.color)).view(np.int32)
        looks[:, columns.TINT :] = tint, columns.ALPHA, tilemap.game_object._entity
        draw_list.keys[rows] = self._key(tilemap)
        draw_list.count = rows.stop

    def _key(self, tilemap: Tilemap) -> int:
        rank = layer_ranks(self._world, [tilemap.sorting_layer])[0]
        return sorting_key(int(rank), max(-32768, min(32767, tilemap.sorting_order)))


def _keys_in_sight(tilemap: Tilemap, axes: Any, origin: Any, sight: Sight) -> list[Key]:
    """The chunks that may show, from the back: the top row first."""
    (a, b), (c, d) = axes.tolist()
    determinant, cells = a * d - b * c, tilemap.cells
    if not determinant:
        return []
    x, y = Vec2(*sight.box[:2]) - origin.tolist()
    across, up = sight.box[2:]
    middle = Vec2(d * x - c * y, a * y - b * x) / (determinant * SIDE)
    reach = Vec2(abs(d) * across + abs(c) * up, abs(b) * across + abs(a) * up)
    low, high = (middle + reach * (side / abs(determinant) / SIDE) for side in (-1, 1))
    if not math.isfinite(low.x + low.y + high.x + high.y):
        return []
    xs, ys = (range(math.floor(s), math.floor(e) + 1) for s, e in zip(low, high, strict=True))
    if (xs.stop - xs.start) * (ys.stop - ys.start) > len(cells):
        return sorted(
            ((x, y) for x, y in cells if x in xs and y in ys), key=lambda k: (-k[1], k[0])
        )
    return [(x, y) for y, x in itertools.product(reversed(ys), xs) if (x, y) in cells]
