"""The component that holds a grid of tiles."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from footlight import fields
from footlight.errors import FootlightError
from footlight.fields import field
from footlight.maths import Color, Vec2, Vec2Like
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER
from footlight.scenes.format import spread_fields
from footlight.tilemap import paths
from footlight.tilemap.codes import FLIP_X, FLIP_Y, NUMBER, QUARTER_TURN
from footlight.tilemap.layer import TileLayer, TileLayers, checked_cell
from footlight.tilemap.paths import Cell
from footlight.tilemap.tile_set import TileSet
from footlight.world import Component, GameObject, Transform
from footlight.world.component import Tombstone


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
        super().__setattr__(name, known.checked(value, Tilemap) if known else value)
        if known:
            self._layer.changed()

    enabled = True

    @property
    def transform(self) -> Transform:  # type: ignore[override]
        """The Transform of its object."""
        return self.game_object.transform

    # Tiles

    def get_tile(self, cell: Sequence[int]) -> str | None:
        """The name of the tile in a cell, or None."""
        return self._layer.cells.names[self._code_at(cell) & NUMBER]

    def get_flips(self, cell: Sequence[int]) -> tuple[bool, bool]:
        """Whether a cell's tile is mirrored left to right, and top to bottom."""
        code = self._code_at(cell)
        return bool(code & FLIP_X), bool(code & FLIP_Y)

    def get_rotation(self, cell: Sequence[int]) -> int:
        """The degrees by which a cell's tile is turned anticlockwise, after its flips."""
        return self._code_at(cell) // QUARTER_TURN * 90

    def get_properties(self, cell: Sequence[int]) -> dict[str, Any]:
        """The `properties` of a cell's tile. An empty cell has none."""
        tile = self._layer.tile_of(self.get_tile(cell))
        return tile.properties if tile else {}

    def is_solid(self, cell: Sequence[int]) -> bool:
        """Whether a cell's tile has a collider that is not one-way."""
        return self._layer.is_solid(self.get_tile(cell))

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
        layer = layer_of(self)
        layer.put_chunks(layer.boxed(corner, other, layer.code_of(tile, flip_x, flip_y, rotation)))

    def flood_fill(self, cell: Sequence[int], tile: str | None) -> None:
        """Set a cell and all of its kind that join it, within `cell_bounds`."""
        layer = layer_of(self)
        layer.put_chunks(layer.flooded(cell, layer.code_of(tile)))

    def clear(self) -> None:
        """Empty every cell."""
        self.chunks = {}

    @property
    def cell_bounds(self) -> tuple[int, int, int, int] | None:
        """The left, bottom, width and height of the cells that hold tiles, or None."""
        return layer_of(self).cells.bounds()

    def world_to_cell(self, point: Vec2Like) -> Cell:
        """The cell that holds a point of the world."""
        x, y = self.transform.inverse_transform_point(point)
        width, height = self.cell_size
        return math.floor(x / width) if width else 0, math.floor(y / height) if height else 0

    def cell_to_world(self, cell: Vec2Like) -> Vec2:
        """The cell's lower left corner."""
        return self.transform.transform_point(self.cell_size * tuple(cell))

    def get_cell_center_world(self, cell: Sequence[int]) -> Vec2:
        """The middle of a cell, in the world."""
        return self.cell_to_world((cell[0] + 0.5, cell[1] + 0.5))

    def find_path(
        self, start: Sequence[int], goal: Sequence[int], diagonal: bool = False
    ) -> list[Cell] | None:
        """A shortest way round the solid cells, with both ends; or None. It cuts no corner."""
        grid = layer_of(self).path_grid()
        return paths.shortest(grid, checked_cell(start), checked_cell(goal), diagonal)

    def refresh_tiles(self) -> None:
        """Take up what code has changed in the tile set."""
        self._layer.changed()

    def _code_at(self, cell: Sequence[int]) -> int:
        return layer_of(self).cells.at(*checked_cell(cell))

    # How the world drives it

    _tombstone: Any = None
    _fl_stored = None
    _layer: TileLayer

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        made = object.__new__(cls)
        made.game_object = game_object
        made._layer = TileLayer(made)
        for name, value in values.items():
            setattr(made, name, value)
        game_object._world.service(TileLayers)[made._layer] = None
        return made

    def _fl_clone(self, game_object: GameObject) -> Self:
        names = ("enabled", *fields.schema(Tilemap).saved)
        return self._fl_create(game_object, {name: getattr(self, name) for name in names})

    def _fl_release(self, tombstone: Tombstone) -> None:
        self._tombstone = tombstone
        self.game_object._world.service(TileLayers).pop(self._layer, None)


def layer_of(tilemap: Tilemap) -> TileLayer:
    """The engine's side of a tilemap. It raises for one that has been destroyed."""
    if tilemap._tombstone is not None:
        tilemap._tombstone.__index__()
    return tilemap._layer


_declared = fields.declare(Tilemap)
for _name, (_, _options) in list(_declared.items()):
    if _name[0] == "_":
        del _declared[_name]
    elif _name != "chunks":
        setattr(Tilemap, _name, _options.default)
Tilemap.chunks = property(  # type: ignore[assignment]
    lambda tilemap: layer_of(tilemap).cells.texts(),
    lambda tilemap, texts: layer_of(tilemap).cells.take_texts(texts),
)
spread_fields[Tilemap.type_name] = "chunks"
