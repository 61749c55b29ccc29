"""Grids and tilemaps. Each map gets a tile set of the tiles that it shows."""

from __future__ import annotations

import math
from typing import Any

from footlight.sdk import chunk_texts, data_text, tile_flips
from footlight_unity.assets import Assets
from footlight_unity.components.physics import COLLIDER_IGNORED, COLLIDER_USUAL, collider_fields
from footlight_unity.components.rendering import RENDERER_FIELDS, first_material, sorting
from footlight_unity.converting import Component, Fields, Record, converter
from footlight_unity.fields import Reference
from footlight_unity.output import plain_name

_GRID, _TILEMAP, _RENDERER = 156049354, 1839735485, 483693784
_LAYOUTS = ("rectangular", "hexagonal", "isometric", "isometric")
_CORNERS = ("bottom_left", "bottom_right", "top_left", "top_right")
_SPRITE_SHAPE, _WHOLE_CELL = 1, 2
_FARTHEST_CELL = 1_000_000_000
_LISTS = ("Asset", "Sprite", "Matrix", "Color")
_INDICES = ("m_TileIndex", "m_TileSpriteIndex", "m_TileMatrixIndex", "m_TileColorIndex")
_KIND_OF_TILE = (*_INDICES, "m_AllTileFlags", "m_ColliderType", "m_ObjectToInstantiate")
_RENDERER_CACHES = ("m_ChunkSize", "m_ChunkCullingBounds", "m_MaxChunkCount", "m_MaxFrameAge")


@converter(_GRID, ignore=("m_CellSize", "m_CellGap", "m_CellLayout"))
def grid(c: Component) -> None:
    """Each of its maps takes its cell size."""


@converter(
    _RENDERER, ignore=(*RENDERER_FIELDS, *_RENDERER_CACHES, "m_DetectChunkCullingBounds", "m_Mode")
)
def tilemap_renderer(c: Component) -> None:
    if material := first_material(c):
        c.lost(f"A tilemap has no material, so {material['path']} is not used.")


@converter(
    19719996,
    usual=COLLIDER_USUAL,
    ignore=(*COLLIDER_IGNORED, "m_MaximumTileChangeCount", "m_ExtrusionFactor"),
)
def tilemap_collider(c: Component) -> Record | None:
    values = collider_fields(c)
    return None if _layout(_grid_of(c)) else {"$type": "fl.TilemapCollider", **values}


@converter(_TILEMAP, ignore=("m_Origin", "m_Size", "m_TileOrientationMatrix"))
def tilemap(c: Component) -> Record | None:
    grid, renderer = _grid_of(c), c.owner.get(_RENDERER)
    if layout := _layout(grid):
        c.ignore(*c.data)
        c.lost(f"It is left out: its grid is {_LAYOUTS[layout % 4]}, and Footlight's are not.")
        return None
    (width, height), gap = grid.vector("m_CellSize", (1, 1)), grid.vector("m_CellGap")
    tiles = _Tiles(c)
    chunks, color = chunk_texts(tiles.cells()), c.color("m_Color")
    if renderer is None or not renderer.enabled:
        c.assumed("It has no renderer that is on, so its colour is made transparent.")
        color = (*color[:3], 0.0)
    return {
        "$type": "fl.Tilemap",
        "tile_set": c.assets.service(_TileSets).add(c, tiles.by_name),
        "cell_size": (max(width + gap[0], 1e-4), max(height + gap[1], 1e-4)),
        "color": color,
        **sorting(renderer or c),
        "sizing": "pivot",
        "tile_anchor": c.vector("m_TileAnchor", (0.5, 0.5)),
        "sort_order": (renderer or c).choice("m_SortOrder", _CORNERS),
        "chunks": chunks,
    }


class _TileSets:
    """Instances of one map share its tile set, unless their tiles differ."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._made: dict[str, dict[str, Reference]] = {}

    def add(self, c: Component, tiles: dict[str, Record]) -> Reference:
        file, text = c.scope.asset, data_text("fl.TileSet", {"tiles": tiles})
        made = self._made.setdefault(key := f"{file.guid}/{c.file_id}", {})
        if text not in made:
            stem = file.path.removeprefix("Assets/").rpartition(".")[0]
            path = f"{stem} {plain_name(c.owner.name)} tiles.asset"
            made[text] = self._assets.generate(f"{key}/{len(made)}", path, text)
        return made[text]


class _Tiles:
    """Unity gives each cell a sprite, a colour and a matrix. Each mix of those is a tile here."""

    def __init__(self, c: Component) -> None:
        self._map = c
        self._lists = [c.items(f"m_Tile{name}Array") for name in _LISTS]
        self._rate = c.number("m_AnimationFrameRate", 1)
        self._names: dict[str, str] = {}
        self.by_name: dict[str, Record] = {}

    def cells(self) -> dict[tuple[int, int], tuple[str, str]]:
        """Each cell's tile and flips."""
        c, cells = self._map, {}
        animated = {
            str(row.raw("first")): row.group("second") for row in c.items("m_AnimatedTiles")
        }
        known: dict[tuple[str, ...], tuple[str, str] | None] = {}
        for row in c.items("m_Tiles"):
            x, y, z = row.numbers("first", "xyz")
            cell = row.group("second")
            animation = animated.get(str(row.peek("first"))) if animated else None
            key = (*map(str, map(cell.data.get, _KIND_OF_TILE)), str(animation and animation.data))
            if key not in known:
                known[key] = self._placed(cell, animation)
            if z:
                c.lost("Cells have no z. Of those in one place, the last is kept.")
            if max(abs(x), abs(y)) > _FARTHEST_CELL:
                c.lost(f"Tiles over {_FARTHEST_CELL:,} cells from the origin are left out.")
            elif placed := known[key]:
                cells[int(x), int(y)] = placed
        return cells

    def _placed(self, cell: Fields, animation: Fields | None) -> tuple[str, str] | None:
        asset, look, matrix, color = (
            listed[index] if 0 <= (index := cell.integer(name)) < len(listed) else cell.group("")
            for name, listed in zip(_INDICES, self._lists, strict=True)
        )
        if cell.address("m_ObjectToInstantiate"):
            cell.lost("The objects that its tiles would make are not carried over.")
        if animation and animation.number("m_AnimationTimeOffset"):
            cell.lost("Its animated tiles all begin at their first frame.")
        frames = animation.items("m_AnimatedSprites") if animation else []
        shown = [each.sprite("value") for each in frames] or [look.sprite("m_Data")]
        sprites = list(filter(None, shown))
        shape = cell.integer("m_ColliderType", cell.integer("m_AllTileFlags") >> 30 & 3)
        if not sprites and shape != _WHOLE_CELL:
            return None
        flips, tile = _pose(matrix.group("m_Data"))
        tile |= {"sprites": sprites, "color": color.color("m_Data")}
        if not sprites:  # An unseen wall.
            tile |= {"sprites": [{"path": "builtin/square"}], "color": (1.0, 1.0, 1.0, 0.0)}
        if animation and (speed := abs(self._rate * animation.number("m_AnimationSpeed", 1))):
            tile["seconds"] = round(min(max(1 / speed, 0.001), 1e6), 6)
        piece = self._map.assets.images.find(sprites[0])[1] if sprites else None
        if shape == _WHOLE_CELL:
            tile["collider"] = "solid"
        elif shape == _SPRITE_SHAPE and piece is not None:
            _, _, width, height = piece.rect
            tile["collider"] = "custom"
            tile["outlines"] = [
                [(round(x / width + 0.5, 5), round(y / height + 0.5, 5)) for x, y in outline]
                for outline in piece.outlines
            ]
        if source := asset.asset("m_Data"):
            self._map.assets.absorbed.add(source)
            if "m_TilingRules" in source.main:
                self._map.assets.note(
                    "lost", "Its rules are not carried over, only what they chose.", source
                )
        return self._name(tile, source.name if source else piece.name if piece else "tile"), flips

    def _name(self, tile: Record, wanted: str) -> str:
        if (key := f"{wanted} {tile}") not in self._names:
            name = wanted = wanted or "tile"
            while name in self.by_name:
                name = f"{wanted} {len(self.by_name) + 1}" if name == wanted else f"{name}+"
            self._names[key], self.by_name[name] = name, tile
        return self._names[key]


def _pose(matrix: Fields) -> tuple[str, dict[str, Any]]:
    """A tile's matrix as flips, and what is left of it as an offset and a scale."""
    a, b, c, d = (matrix.number(f"e{key}", key[0] == key[1]) for key in ("00", "10", "01", "11"))
    angle = math.degrees(math.atan2(b, a))
    quarter = round(angle / 90) * 90
    if abs(angle - quarter) > 0.1:
        matrix.lost("Tiles turn by quarters only, so some are turned to the nearest.")
    rest = {
        "offset": (matrix.number("e03"), matrix.number("e13")),
        "scale": (round(math.hypot(a, b), 5), round(math.hypot(c, d), 5)),
    }
    usual = {"offset": (0, 0), "scale": (1, 1)}
    flips = tile_flips(False, a * d - b * c < 0, quarter % 360)
    return flips, {key: value for key, value in rest.items() if value != usual[key]}


def _grid_of(c: Component) -> Fields:
    above = c.owner
    while above.get(_GRID) is None and above.parent is not None:
        above = above.parent
    return above.get(_GRID) or c.group("")


def _layout(grid: Fields) -> int:
    return grid.integer("m_CellLayout")
