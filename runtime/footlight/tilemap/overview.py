"""A tilemap from far away: pictures with one texel for each cell."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from footlight.assets import Texture
from footlight.tilemap.cells import Cells
from footlight.tilemap.codes import NUMBER, SIDE, Codes, Key
from footlight.tilemap.looks import Looks

#: The chunks along a side of one picture.
BLOCK = 16


class Block(NamedTuple):
    """A picture, its top left corner in cells, and the tiles that are too large for a texel."""

    texture: Texture
    left: int
    top: int
    large: dict[Key, Codes]


class Overview:
    """Makes each block when it is first seen, and again after it is painted."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._changed = cells.watch()
        self._chunks: dict[Key, set[Key]] = {}
        self._blocks: dict[Key, Block] = {}
        self._looks: Looks | None = None

    def blocks(self, xs: range, ys: range, looks: Looks) -> list[Block]:
        """The blocks that have chunks in these columns and rows of chunks."""
        self._catch_up(looks)
        across, up = (range(r.start // BLOCK, (r.stop - 1) // BLOCK + 1) for r in (xs, ys))
        seen = [place for place in self._chunks if place[0] in across and place[1] in up]
        for place in seen:
            if place not in self._blocks:
                self._blocks[place] = self._make(list(self._chunks[place]), looks)
        return [self._blocks[place] for place in seen]

    def _catch_up(self, looks: Looks) -> None:
        if looks is not self._looks:
            self._looks, self._blocks = looks, {}
        for key in self._changed:
            place = key[0] // BLOCK, key[1] // BLOCK
            self._blocks.pop(place, None)
            keys = self._chunks.setdefault(place, set())
            (keys.add if key in self._cells else keys.discard)(key)
            if not keys:
                del self._chunks[place]
        self._changed.clear()

    def _make(self, keys: list[Key], looks: Looks) -> Block:
        codes = np.array([self._cells.chunk(key) for key in keys])
        looks.catch_up()
        numbers, (x, y) = codes & NUMBER, np.array(keys).T
        pixels = np.zeros((np.ptp(y) + 1, SIDE, np.ptp(x) + 1, SIDE), np.uint32)
        pixels[y.max() - y, :, x - x.min()] = looks.mean_colors().take(numbers[:, ::-1])
        texture = Texture.from_pixels(pixels.reshape(len(pixels) * SIDE, -1), "nearest")
        large = {}
        if looks.large.any():
            codes *= looks.large[numbers]
            large = {keys[n]: codes[n].copy() for n in np.flatnonzero(codes.any(axis=(1, 2)))}
        return Block(texture, int(x.min()) * SIDE, (int(y.max()) + 1) * SIDE, large)
