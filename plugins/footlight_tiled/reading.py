"""A map with its tilesets and templates, as pytiled-parser's model.

The library is given checked JSON data with the properties read, and the cells and objects left
out. That avoids what it gets wrong: XML tiles, templates in the other format, what an
instance overrides, and class properties.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pytiled_parser as tiled
from pytiled_parser.parsers.json import layer as layer_parser
from pytiled_parser.parsers.json import tileset as tileset_parser
from pytiled_parser.util import parse_color

from footlight_tiled import cells, defaults
from footlight_tiled.files import Files
from footlight_tiled.map_object import ObjectModel, read_object
from footlight_tiled.values import (
    Data,
    Fault,
    color_text,
    converted,
    properties,
    refuse_depth,
    tidy,
    within,
)

#: A gid is a tile's number below these bits, and its flips from FLIPS up.
NUMBER, FLIPS = (1 << 28) - 1, 29
MOST_OBJECTS, MOST_POINTS = 50_000, 1_000_000


@dataclass(eq=False)
class Tileset:
    model: tiled.Tileset
    #: The collision shapes of each tile that has any.
    shapes: dict[int, list[MapObject]]


class TileRef(NamedTuple):
    tileset: Tileset
    id: int


@dataclass(slots=True)
class MapObject:
    """An object with its template laid in."""

    model: ObjectModel
    tile: TileRef | None
    properties: Data


@dataclass
class Layer:
    model: tiled.Layer
    blend: str
    grids: list[cells.Grid] = field(default_factory=list)
    objects: list[MapObject] = field(default_factory=list)
    children: list[Layer] = field(default_factory=list)


class Map:
    """Reading one raises FootlightError. Its cells are not decoded yet."""

    def __init__(self, file: Path, files: Files) -> None:
        self.files = files
        self.object_ids: set[int] = set()
        self._tilesets: dict[Path, Tileset] = {}
        self._templates: dict[Path, tuple[Data, TileRef | None]] = {}
        self._cell_count = self._object_count = self._point_count = 0
        with files.opened(file, "map") as data:
            self.facts = facts = tidy(data, defaults.MAP)
            if (name := facts["orientation"]) != "orthogonal":
                raise Fault(f"This map is {name:.40}, and Footlight draws only orthogonal ones")
            if min(facts["tilewidth"], facts["tileheight"]) < 1:
                raise Fault("A Tiled map has a tilewidth and a tileheight of 1 or more")
            color = color_text(facts["backgroundcolor"], "backgroundcolor")
            self.background = parse_color(color) if color else None
            self.properties = self._properties(data, file)
            listed = [self._listed_tileset(each, file) for each in facts["tilesets"]]
            self._by_gid = sorted(listed, key=lambda each: -each[0])
            self.layers = [self._layer(each, file, 0) for each in facts["layers"]]

    @property
    def tilesets(self) -> list[Tileset]:
        return [tileset for _, tileset in reversed(self._by_gid)]

    def tile_of(self, gid: int) -> TileRef:
        for first, tileset in self._by_gid:
            if gid & NUMBER >= first:
                return TileRef(tileset, (gid & NUMBER) - first)
        raise Fault(f"No tileset has the gid {gid & NUMBER}")

    def _properties(self, data: Data, file: Path) -> Data:
        if "properties" not in data:
            return {}
        return properties(data, partial(self.files.locate, holder=file))

    def _image(self, data: Data, file: Path) -> Data:
        known = tidy(data, {"image": "", "transparentcolor": ""})
        image = self.files.locate(known["image"], file) if known["image"] else None
        clear = color_text(known["transparentcolor"], "The transparent colour")
        return {"image": image, "transparentcolor": clear}

    # Tilesets

    def _listed_tileset(self, data: Any, file: Path) -> tuple[int, Tileset]:
        entry = tidy(data, {"firstgid": 1, "source": "", "name": ""})
        # Tiled's own tiles for automapping are inside the program.
        if not entry["source"] or entry["source"].startswith((":/", "qrc:")):
            with within(f"Tileset {entry['name']!r:.40}"):
                return entry["firstgid"], self._tileset(data, file)
        if (source := self.files.locate(entry["source"], file)) not in self._tilesets:
            self.files.require(source, "tileset")
            with self.files.opened(source, "tileset") as own:
                self._tilesets[source] = self._tileset(own, source)
        return entry["firstgid"], self._tilesets[source]

    def _tileset(self, data: Data, file: Path) -> Tileset:
        known = tidy(data, defaults.TILESET) | self._image(data, file)
        if known["image"] and min(known["tilewidth"], known["tileheight"]) < 1:
            raise Fault("Its tilewidth and tileheight must be 1 or more")
        if min(known["margin"], known["spacing"]) < 0:
            raise Fault("Its margin and spacing must be 0 or more")
        known["tileoffset"] = tidy(known["tileoffset"], defaults.POINT)
        known["tiles"], shapes = [], {}
        for each in _tiles_of(data):
            tile = tidy(each, defaults.TILE)
            with within(f"Tile {tile['id']}"):
                tile |= self._image(each, file)
                tile["animation"] = [tidy(frame, defaults.FRAME) for frame in tile["animation"]]
                tile["properties"] = self._properties(each, file)
                tile["class"] = tile["class"] or tile["type"]
                listed = tidy(tile.pop("objectgroup"), {"objects": []})["objects"]
                shapes[tile["id"]] = [self._object(shape, file, False) for shape in listed]
            known["tiles"].append(tile)
        return Tileset(tileset_parser.parse(known, 1, "utf-8"), shapes)  # type: ignore[arg-type]

    # Layers

    def _layer(self, data: Any, file: Path, depth: int) -> Layer:
        refuse_depth(depth)
        known = tidy(data, defaults.LAYER)
        with within(f"Layer {known['name']!r:.40}"):
            if known["type"] not in ("tilelayer", "objectgroup", "imagelayer", "group"):
                raise Fault(f"Its type, {known['type']!r:.40}, is not one of Tiled's")
            self._count_object()
            known["tintcolor"] = color_text(known["tintcolor"], "tintcolor")
            known |= {"properties": self._properties(data, file)} | self._image(data, file)
            if known["type"] == "imagelayer" and "offsetx" not in data:  # Before Tiled 0.15.
                place = tidy(data, defaults.POINT)
                known |= {"offsetx": place["x"], "offsety": known["offsety"] or place["y"]}
            bare: Any = known | {"layers": [], "objects": [], "image": known["image"] or ""}
            layer = Layer(layer_parser.parse(bare, "utf-8"), known["mode"])
            if known["type"] == "tilelayer":
                size = self.facts["width"], self.facts["height"], self.facts["infinite"]
                layer.grids = cells.grids_of(data, *size)
                self._cell_count += cells.cell_count(layer.grids)
                if self._cell_count > cells.MOST_IN_MAP:
                    raise Fault(f"The map has over {cells.MOST_IN_MAP:,} cells, the limit")
            layer.objects = [self._object(each, file, True) for each in known["objects"]]
            self.object_ids.update(each.model.id for each in layer.objects)
        layer.children = [self._layer(each, file, depth + 1) for each in known["layers"]]
        return layer

    # Objects

    def _count_object(self) -> None:
        self._object_count += 1
        if self._object_count >= MOST_OBJECTS:
            raise Fault(f"The map has {MOST_OBJECTS:,} objects and layers or more, the limit")

    def _object(self, data: Any, file: Path, in_map: bool) -> MapObject:
        try:
            model, values = read_object(data), self._properties(data, file)
            tile = self.tile_of(model.gid) if in_map and model.gid & NUMBER else None
            if model.template:
                base, inherited = self._template(self.files.locate(model.template, file), in_map)
                model, values = read_object(base | data), base["properties"] | values
                tile = tile or inherited
            if in_map:
                self._count_object()
            self._point_count += len(model.polygon) + len(model.polyline)
            if self._point_count > MOST_POINTS:
                raise Fault(f"The map's shapes have over {MOST_POINTS:,} points, the limit")
        except Fault as fault:
            raise Fault(f"Object {tidy(data, {'id': 0})['id']}: {fault}") from None
        return MapObject(model, tile, values)

    def _template(self, file: Path, with_tile: bool) -> tuple[Data, TileRef | None]:
        if file in self._templates:
            return self._templates[file]
        self.files.require(file, "template")
        with self.files.opened(file, "template") as data:
            base = tidy(data, {"object": {}})["object"]
            if not base:
                raise Fault("The template has no object")
            model = read_object(base)
            base = {key: base[key] for key in base if key not in ("id", "class")}
            base["type"] = model.type
            base["properties"], tile = self._properties(base, file), None
            # A tile's collision shape needs no tile, which could lead back to its own tileset.
            if not with_tile:
                return base, None
            if gid := model.gid & NUMBER:
                first, tileset = self._listed_tileset(data.get("tileset"), file)
                tile = TileRef(tileset, gid - first)
        self._templates[file] = base, tile
        return base, tile


def _tiles_of(tileset: Data) -> list[Any]:
    listed = tileset.get("tiles") or []
    old = converted(tileset.get("tileproperties") or {}, dict, "tileproperties")
    if type(listed) is not dict and not old:
        return converted(listed, list, "tiles")
    # Before Tiled 1.2 they were listed by id, apart from their properties.
    tiles = converted(listed or {}, dict, "tiles")
    return [
        converted(tiles.get(key, {}), dict, "A tile") | {"id": key, "properties": old.get(key)}
        for key in tiles | old
    ]
