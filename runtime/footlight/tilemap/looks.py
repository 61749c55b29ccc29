"""Where each tile's sprites lie in a cell, and the tables from which tiles are drawn."""

from __future__ import annotations

import itertools
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Sprite
from footlight.maths import to_color
from footlight.render.draw_list import TextureSlots
from footlight.render.pixels import pack_color
from footlight.tilemap.codes import POSES
from footlight.tilemap.layer import TileLayer
from footlight.tilemap.tile_set import AUTO_SPRITES, Tile, sprites_of
from footlight.tilemap.tilemap import Tilemap

Floats = NDArray[np.float64]

_PLAIN = Tile()
_SHORTEST_FRAME = 0.001
_MIDDLE_CASE = 5


def placements(tilemap: Tilemap, shown: Sequence[tuple[Tile, Sprite]]) -> Floats:
    """Each sprite's box in each pose, in cells from its cell's lower left: [sprite, pose, 3, 2].

    The three rows are the box's lower left corner, and its bottom and left edges.
    """
    rows = [(*tile.offset, *tile.scale, *sprite.size, *sprite.pivot) for tile, sprite in shown]
    offset, scale, size, pivot = np.array(rows, float).reshape(-1, 4, 1, 2).swapaxes(0, 1)
    cell = np.array([side or 1.0 for side in tilemap.cell_size])
    stretched = tilemap.sizing == "stretch"
    edges = (scale if stretched else scale * size)[..., None] * POSES
    if not stretched:
        edges /= cell
    anchor: Any = 0.5
    if tilemap.sizing == "pivot":
        anchor = tuple(tilemap.tile_anchor)
    else:
        pivot = np.full_like(pivot, 0.5)
        anchor = anchor if stretched else abs(edges).sum(axis=2) / 2
    corner = offset / cell + anchor - (pivot[..., None] * edges).sum(axis=2)
    return np.concatenate([corner[:, :, None], edges], axis=2)


def overhang(boxes: Floats) -> Floats:
    """How many cells each sprite may reach beyond its own, from its `placements`."""
    low = boxes[:, :, 0] + np.minimum(boxes[:, :, 1:], 0).sum(axis=2)
    high = boxes[:, :, 0] + np.maximum(boxes[:, :, 1:], 0).sum(axis=2)
    return np.nan_to_num(np.maximum(-low, high - 1).max(axis=(1, 2), initial=0.0), posinf=0.0)


def reach_of(layer: TileLayer) -> float:
    """The greatest overhang in the tile set. Chunks out of sight have not said which they use."""
    tilemap, tiles = layer.tilemap, list(layer.known.values())
    if tilemap.sizing == "stretch":
        tiles = [t for t in tiles if (t.offset, t.scale) != (_PLAIN.offset, _PLAIN.scale)]
    shown = [(tile, sprite) for tile in tiles for sprite in sprites_of(tile)]
    return float(overhang(placements(tilemap, shown)).max()) if shown else 0.0


class Looks:
    """The sprites of the tiles that a tilemap has met, laid end to end.

    `quads` has a row for each sprite and pose, in cells and in the form of a draw list's shapes.
    """

    def __init__(self, layer: TileLayer) -> None:
        self._layer, self._tilemap = layer, layer.tilemap
        self.quads = np.empty((0, 6))
        #: By tile number: whether it stands far out of its cell.
        self.large = np.empty(0, bool)
        self._first = np.empty(0, np.int32)
        self._shown: list[tuple[Tile, Sprite]] = []
        self._usual: list[int] = []
        self._animated: list[tuple[int, list[float]]] = []
        self._means: list[int] = []
        self._sources = np.empty((0, 6), np.int32)
        self._slots_version = -1

    def catch_up(self) -> None:
        """Add the tiles that have been met since the last call."""
        known, start = len(self._first), len(self._shown)
        if known == len(self._layer.cells.names):
            return
        first = []
        for number, tile in enumerate(self._layer.tiles()[known:], known):
            sprites, tile = sprites_of(tile), tile or _PLAIN
            first.append(len(self._shown))
            self._usual.append(len(self._shown) + _MIDDLE_CASE * has_cases(tile))
            self._shown += [(tile, sprite) for sprite in sprites]
            if len(sprites) > 1 and tile.mode == "animated":
                seconds = [*tile.durations, *[tile.seconds] * len(sprites)][: len(sprites)]
                lengths = (s if s > _SHORTEST_FRAME else _SHORTEST_FRAME for s in seconds)
                self._animated.append((number, list(itertools.accumulate(lengths))))
        boxes = placements(self._tilemap, self._shown[start:])
        texels = np.array([_texels_in_box(sprite) for _, sprite in self._shown[start:]])
        quads = texels[:, None] @ boxes[:, :, 1:]
        quads[:, :, 0] += boxes[:, :, 0]
        self.quads = np.concatenate([self.quads, quads.reshape(-1, 6)])
        large = overhang(boxes)[np.array(first) - start] > 1
        self.large = np.concatenate([self.large, large & (np.arange(len(first)) + known > 0)])
        self._first = np.concatenate([self._first, np.array(first, np.int32)])

    def sprites_at(self, time: float) -> NDArray[np.int32]:
        """The sprite that each tile number shows now. An auto tile's case is added to it."""
        now = self._first.copy()
        for number, ends in self._animated:
            now[number] += min(bisect_right(ends, time % ends[-1]), len(ends) - 1)
        return now

    def sources(self, slots: TextureSlots) -> NDArray[np.int32]:
        """Each sprite's first columns of a draw list's looks, up to the tint."""
        if self._slots_version != slots.version:
            self._slots_version, self._sources = slots.version, self._sources[:0]
        if missing := self._shown[len(self._sources) :]:
            color = self._tilemap.color
            tints = {c: pack_color(color * c) for c in {tuple(t.color) for t, _ in missing}}
            regions = ((sprite.region, tints[tuple(tile.color)]) for tile, sprite in missing)
            rows = [(*region[1:5], slots.slot(region.texture), tint) for region, tint in regions]
            self._sources = np.concatenate([self._sources, np.array(rows).astype(np.int32)])
        return self._sources

    def mean_colors(self) -> NDArray[np.uint32]:
        """Each tile number as one premultiplied pixel. The large ones are clear."""
        for place in self._usual[len(self._means) :]:
            tile, sprite = self._shown[place]
            texture, x, y, width, height = sprite.region[:5]
            texels = np.ascontiguousarray(texture.pixels[y : y + height, x : x + width])
            tint = np.array([pack_color(to_color(tile.color))], np.uint32).view(np.uint8) / 255
            a, b, c, d = self.quads[place * len(POSES), 2:]
            covered = min(abs(a * d - b * c), 1.0)
            mean = texels.view(np.uint8).reshape(-1, 4).mean(axis=0) * tint * covered
            self._means.append(
                int(np.rint(np.nan_to_num(mean)).astype(np.uint8).view(np.uint32)[0])
            )
        return np.array([0, *self._means[1:]], np.uint32) * ~self.large


def has_cases(tile: Tile | None) -> bool:
    """Whether it is an auto tile with all its sprites."""
    return tile is not None and tile.mode == "auto" and len(sprites_of(tile)) == AUTO_SPRITES


def _texels_in_box(sprite: Sprite) -> tuple[tuple[float, float], ...]:
    """The first texel's corner and the two edges from it, where the sprite's box is 1 by 1."""
    region, (width, height), (x, y) = sprite.region, sprite.size, sprite.pivot
    if sprite.missing:
        left, bottom, right, top = 0.0, 0.0, 1.0, 1.0
    else:
        # Rounded, since neighbours must share their edges exactly.
        left, right = (round(side / width + x, 12) for side in (region.left, region.right))
        bottom, top = (round(side / height + y, 12) for side in (region.bottom, region.top))
    if region.rotated:
        return (left, bottom), (0, top - bottom), (right - left, 0)
    return (left, top), (right - left, 0), (0, bottom - top)
