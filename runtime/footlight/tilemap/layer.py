"""The engine's side of a Tilemap: what its drawing, its collider and the editor's tools use."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from footlight.assets import revision
from footlight.errors import FootlightError, suggestion
from footlight.tilemap import paths
from footlight.tilemap.cells import Cells
from footlight.tilemap.codes import NUMBER, Codes, Key, pose_bits
from footlight.tilemap.paths import Cell
from footlight.tilemap.tile_set import Shape, Tile
from footlight.world import Store

if TYPE_CHECKING:
    from footlight.tilemap.tilemap import Tilemap

#: The most cells that one box or flood fill covers.
LARGEST_FILL = 1 << 24
_FARTHEST = 10**9


class TileLayers(Store["TileLayer", None]):
    """The layers of one world's tilemaps, oldest first."""


class TileLayer:
    """One tilemap's cells as codes, and what its tile set makes of them."""

    def __init__(self, tilemap: Tilemap) -> None:
        self.tilemap = tilemap
        self.cells = Cells(self.report)
        #: Called after any change to the cells or to what they mean.
        self.listeners: list[Callable[[], None]] = []
        #: What `TileSource` keeps of it between frames.
        self.drawing: Any = None
        self._edits = 0
        self._path_grid: paths.Grid | None = None

    @property
    def known(self) -> dict[str, Tile]:
        """The tiles of its tile set."""
        tile_set = self.tilemap.tile_set
        return tile_set.tiles if tile_set else {}

    @property
    def look(self) -> tuple[int, ...]:
        """Changes when what a cell's code means may have."""
        return self._edits, revision()

    def tiles(self) -> list[Tile | None]:
        """The tile for each number of `cells`, or None where the tile set has none."""
        known = self.known
        return [known.get(name or "") for name in self.cells.names]

    def tile_of(self, name: str | None) -> Tile | None:
        return self.known.get(name or "")

    def collider_of(self, name: str | None) -> Shape:
        shape = tile.collider if (tile := self.tile_of(name)) else "none"
        return "solid" if tile and shape == "none" and self.tilemap.all_solid else shape

    def code_of(
        self, tile: str | None, flip_x: bool = False, flip_y: bool = False, rotation: int = 0
    ) -> int:
        known = self.known
        if tile is not None and tile not in known:
            hint = suggestion(str(tile), known) if known else " Give it a tile set."
            raise FootlightError(f"The Tilemap of {self.tilemap.name} has no tile {tile!r}.{hint}")
        return (
            0 if tile is None else self.cells.number_of(tile) | pose_bits(flip_x, flip_y, rotation)
        )

    def boxed(
        self, corner: Sequence[int], other: Sequence[int], code: int | Codes
    ) -> dict[Key, Codes]:
        """The chunks that filling a box would change, as they would be."""
        (left, right), (bottom, top) = map(
            sorted, zip(checked_cell(corner), checked_cell(other), strict=True)
        )
        shape = _limited(top - bottom + 1, right - left + 1)
        return self.cells.painted(left, bottom, np.broadcast_to(True, shape), code)

    def flooded(self, cell: Sequence[int], code: int | Codes) -> dict[Key, Codes]:
        """The chunks that a flood fill would change, as they would be."""
        x, y = checked_cell(cell)
        left, bottom, width, height = self.cells.bounds() or (x, y, 1, 1)
        if not (0 <= x - left < width and 0 <= y - bottom < height):
            return self.boxed(cell, cell, code)
        _limited(height, width)
        numbers = self.cells.region(left, bottom, width, height) & NUMBER
        joined = paths.flood(numbers == numbers[y - bottom, x - left], x - left, y - bottom)
        return self.cells.painted(left, bottom, joined, code)

    def put_chunks(self, chunks: Mapping[Key, Codes | str | None]) -> None:
        for key, content in chunks.items():
            self.cells.put(key, content)
        if chunks:
            self.changed(meaning=False)

    def is_solid(self, name: str | None) -> bool:
        return self.collider_of(name) not in ("none", "one_way")

    def changed(self, meaning: bool = True) -> None:
        self._edits += meaning
        self._path_grid = None
        for listener in self.listeners:
            listener()

    def report(self, text: str) -> None:
        self.tilemap.game_object._world.log.error(f"The Tilemap of {self.tilemap.name}: {text}")

    def path_grid(self) -> paths.Grid:
        if self._path_grid is None or self._path_grid.look != self.look:
            self._path_grid = paths.Grid(self.cells, self.is_solid, self.look)
        return self._path_grid


def checked_cell(cell: Sequence[int]) -> Cell:
    try:
        x, y = map(operator.index, cell)
    except (TypeError, ValueError):
        hint = "For a point of the world, use world_to_cell."
        raise TypeError(f"A cell is two whole numbers, not {cell!r:.80}. {hint}") from None
    if max(abs(x), abs(y)) > _FARTHEST:
        raise ValueError(f"Cells lie within {_FARTHEST:,} of the origin, and {cell} does not.")
    return x, y


def _limited(height: int, width: int) -> tuple[int, int]:
    if height * width > LARGEST_FILL:
        raise FootlightError(f"One fill covers at most {LARGEST_FILL:,} cells.")
    return height, width
