"""The component that holds a grid of tiles."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np

from footlight import fields
from footlight.assets import revision
from footlight.errors import FootlightError, suggestion
from footlight.fields import field
from footlight.maths import Color, Vec2, Vec2Like
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER
from footlight.scenes.format import spread_fields
from footlight.tilemap import paths
from footlight.tilemap.cells import Cells
from footlight.tilemap.codes import FLIP_X, FLIP_Y, NUMBER, QUARTER_TURN, Codes, Key, pose_bits
from footlight.tilemap.tile_set import Shape, Tile, TileSet
from footlight.world import Component, GameObject, Transform, World
from footlight.world.component import Tombstone

Cell = tuple[int, int]
#: The most cells that one box or flood fill covers.
LARGEST_FILL = 1 << 24
_FARTHEST = 10**9


class Tilemaps(dict[int, "Tilemap"]):
    """One world's tilemaps, oldest first."""

    def __init__(self, world: World) -> None:
        super().__init__()

    def close(self) -> None:
        self.clear()


class Tilemap(Component, type_name="fl.Tilemap"):
    """One layer of tiles, of any size. Cell (0, 0) has its lower left corner at the object."""

    allow_multiple = False
    _fl_previewed = True

    tile_set: TileSet | None = None
    cell_size: Vec2 = Vec2.one
    sizing: Literal["stretch", "pivot", "corner"] = field(
        "stretch",
        tooltip="A sprite fills its cell, or keeps its size and has its pivot on the tile anchor, "
        "or keeps its size and stands in the cell's lower left corner",
    )
    tile_anchor: Vec2 = field(
        Vec2(0.5, 0.5), tooltip="From (0, 0) at a cell's lower left to (1, 1)"
    )
    all_solid: bool = field(False, tooltip="Tiles that have no collider count as solid")
    color: Color = Color.white
    sorting_layer: str = SORTING_LAYER
    sorting_order: int = SORTING_ORDER
    sort_order: Literal["top_left", "top_right", "bottom_left", "bottom_right"] = field(
        "top_left", tooltip="Where tiles overlap, those towards this corner are behind"
    )
    chunks: dict[str, str] = field(default_factory=dict, hidden=True)

    def __new__(cls, *_: object, **__: object) -> Self:
        raise FootlightError("Make a Tilemap with obj.add_component(fl.Tilemap).")

    def __bool__(self) -> bool:
        return self._tombstone is None

    def __setattr__(self, name: str, value: Any) -> None:
        known = fields.schema(Tilemap).all.get(name)
        if (
            known is None
            and name[0] != "_"
            and not hasattr(Tilemap, name)
            and name != "game_object"
        ):
            fields.refuse_field(type(self), name)
        super().__setattr__(name, known.kind.coerce(value) if known else value)
        if known:
            self._changed()

    enabled = True

    @property
    def transform(self) -> Transform:  # type: ignore[override]
        return self.game_object.transform

    @property
    def cells(self) -> Cells:
        if self._tombstone is not None:
            self._tombstone.__index__()
        return self._cells

    # Tiles

    def get_tile(self, cell: Sequence[int]) -> str | None:
        """The name of the tile in a cell, or None."""
        return self.cells.names[self.cells.at(*_cell(cell)) & NUMBER]

    def get_flips(self, cell: Sequence[int]) -> tuple[bool, bool]:
        """Whether a cell's tile is mirrored left to right, and top to bottom."""
        code = self.cells.at(*_cell(cell))
        return bool(code & FLIP_X), bool(code & FLIP_Y)

    def get_rotation(self, cell: Sequence[int]) -> int:
        """The degrees by which a cell's tile is turned anticlockwise, after its flips."""
        return self.cells.at(*_cell(cell)) // QUARTER_TURN * 90

    def get_properties(self, cell: Sequence[int]) -> dict[str, Any]:
        """The `properties` of a cell's tile. An empty cell has none."""
        tile = self.tile_of(self.get_tile(cell))
        return tile.properties if tile else {}

    def is_solid(self, cell: Sequence[int]) -> bool:
        """Whether a cell's tile has a collider that is not one-way."""
        return self._is_solid(self.get_tile(cell))

    def set_tile(
        self,
        cell: Sequence[int],
        tile: str | None,
        flip_x: bool = False,
        flip_y: bool = False,
        rotation: int = 0,
    ) -> None:
        """Put a tile of the tile set in a cell, or with None empty it."""
        self.box_fill(cell, cell, tile, flip_x, flip_y, rotation)

    def box_fill(
        self,
        corner: Sequence[int],
        other: Sequence[int],
        tile: str | None,
        flip_x: bool = False,
        flip_y: bool = False,
        rotation: int = 0,
    ) -> None:
        """Set every cell between two corners, which are included."""
        self.put_chunks(self.boxed(corner, other, self.code_of(tile, flip_x, flip_y, rotation)))

    def flood_fill(self, cell: Sequence[int], tile: str | None) -> None:
        """Set a cell and all of its kind that join it, within `cell_bounds`."""
        self.put_chunks(self.flooded(cell, self.code_of(tile)))

    def clear(self) -> None:
        self.chunks = {}

    @property
    def cell_bounds(self) -> tuple[int, int, int, int] | None:
        """The left, bottom, width and height of the cells that hold tiles, or None."""
        return self.cells.bounds()

    def world_to_cell(self, point: Vec2Like) -> Cell:
        x, y = self.transform.inverse_transform_point(point)
        width, height = self.cell_size
        return math.floor(x / width) if width else 0, math.floor(y / height) if height else 0

    def cell_to_world(self, cell: Vec2Like) -> Vec2:
        """The cell's lower left corner."""
        return self.transform.transform_point(self.cell_size * tuple(cell))

    def get_cell_center_world(self, cell: Sequence[int]) -> Vec2:
        return self.cell_to_world((cell[0] + 0.5, cell[1] + 0.5))

    def find_path(
        self, start: Sequence[int], goal: Sequence[int], diagonal: bool = False
    ) -> list[Cell] | None:
        """A shortest way round the solid cells, with both ends; or None. It cuts no corner."""
        if self._path_grid is None or self._path_grid.look != self.look:
            self._path_grid = paths.Grid(self.cells, self._is_solid, self.look)
        return paths.shortest(self._path_grid, _cell(start), _cell(goal), diagonal)

    # For drawing, colliders and the editor's tools

    @property
    def look(self) -> tuple[int, ...]:
        """Changes when what a cell's code means may have."""
        return self._edits, revision()

    def refresh_tiles(self) -> None:
        """Take up what code has changed in the tile set."""
        self._edits += 1
        self._changed()

    def tiles(self) -> list[Tile | None]:
        """The tile for each number of `cells`, or None where the tile set has none."""
        known = self.tile_set.tiles if self.tile_set else {}
        return [known.get(name or "") for name in self._cells.names]

    def tile_of(self, name: str | None) -> Tile | None:
        return self.tile_set.tiles.get(name or "") if self.tile_set else None

    def collider_of(self, name: str | None) -> Shape:
        shape = tile.collider if (tile := self.tile_of(name)) else "none"
        return "solid" if tile and shape == "none" and self.all_solid else shape

    def code_of(
        self, tile: str | None, flip_x: bool = False, flip_y: bool = False, rotation: int = 0
    ) -> int:
        known = self.tile_set.tiles if self.tile_set else {}
        if tile is not None and tile not in known:
            hint = suggestion(str(tile), known) if known else " Give it a tile set."
            raise FootlightError(f"The Tilemap of {self.name} has no tile {tile!r}.{hint}")
        return (
            0 if tile is None else self.cells.number_of(tile) | pose_bits(flip_x, flip_y, rotation)
        )

    def boxed(self, corner: Sequence[int], other: Sequence[int], code: int) -> dict[Key, Codes]:
        """The chunks that filling a box would change, as they would be."""
        (left, right), (bottom, top) = map(sorted, zip(_cell(corner), _cell(other), strict=True))
        shape = _limited(top - bottom + 1, right - left + 1)
        return self.cells.painted(left, bottom, np.broadcast_to(True, shape), code)

    def flooded(self, cell: Sequence[int], code: int) -> dict[Key, Codes]:
        """The chunks that a flood fill would change, as they would be."""
        x, y = _cell(cell)
        left, bottom, width, height = self.cell_bounds or (x, y, 1, 1)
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
            self._changed(meaning=False)

    def _is_solid(self, name: str | None) -> bool:
        return self.collider_of(name) not in ("none", "one_way")

    def _changed(self, meaning: bool = True) -> None:
        self._edits += meaning
        self._path_grid = None
        for listener in self._listeners:
            listener()

    def _report(self, text: str) -> None:
        self.game_object._world.log.error(f"The Tilemap of {self.name}: {text}")

    # How the world drives it

    _tombstone: Any = None
    _fl_stored = None
    _edits: int
    _cells: Cells
    _listeners: list[Callable[[], None]]
    _path_grid: paths.Grid | None

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        made = object.__new__(cls)
        made.game_object = game_object
        made._edits = 0
        made._listeners = []
        made._path_grid = None
        made._cells = Cells(made._report)
        for name, value in values.items():
            setattr(made, name, value)
        game_object._world.service(Tilemaps)[id(made)] = made
        return made

    def _fl_clone(self, game_object: GameObject) -> Self:
        names = ("enabled", *fields.schema(Tilemap).saved)
        return self._fl_create(game_object, {name: getattr(self, name) for name in names})

    def _fl_release(self, tombstone: Tombstone) -> None:
        self._tombstone = tombstone
        self.game_object._world.service(Tilemaps).pop(id(self), None)


def _cell(cell: Sequence[int]) -> Cell:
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


_declared = fields.declare(Tilemap)
for _name, (_, _options) in list(_declared.items()):
    if _name[0] == "_":
        del _declared[_name]
    elif _name != "chunks":
        setattr(Tilemap, _name, _options.default)
Tilemap.chunks = property(  # type: ignore[assignment]
    lambda tilemap: tilemap.cells.texts(), lambda tilemap, texts: tilemap.cells.take_texts(texts)
)
spread_fields[Tilemap.type_name] = "chunks"
