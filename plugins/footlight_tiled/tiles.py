"""The sprites, clips and tile set that a map's prefab holds as its parts."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import pytiled_parser as tiled

from footlight import FootlightError, Texture, Vec2
from footlight.sdk import IMAGE_ENDINGS, Record
from footlight_tiled import shapes
from footlight_tiled.files import ProjectFiles
from footlight_tiled.properties import plain
from footlight_tiled.reading import Map, TileRef, Tileset
from footlight_tiled.values import Data, Fault

Reference = dict[str, str]

_TILE_SET = "tiles"
_SOLID = "solid", "collides"
_PLAIN = tiled.Tile(id=0)


class Picture(NamedTuple):
    """A sprite, and its size in pixels."""

    reference: Reference
    size: Vec2


class Parts:
    """Makes each part when it is first asked for."""

    def __init__(self, level: Map, files: ProjectFiles, unit: float) -> None:
        self.made: dict[str, Record] = {}
        #: The tile set's tiles, by name.
        self.tiles: dict[str, Record] = {}
        self._files, self._unit, self._database = files, unit, files.source.database
        self._cell = Vec2(level.facts["tilewidth"], level.facts["tileheight"])
        self._id = self._database.reference_to(files.source.path)["asset"]
        self._images: dict[tuple[Path, Any], tuple[Reference, tuple[int, int]]] = {}
        self._pictures: dict[TileRef, Picture] = {}
        self._names: dict[TileRef, str] = {}
        self._stems: dict[Tileset, str] = {}
        self.tile_set = self._add(_TILE_SET, _data("fl.TileSet", tiles=self.tiles))
        for tileset in level.tilesets:
            self._stem(tileset)
        for tileset in level.tilesets:
            for number, tile in (tileset.model.tiles or {}).items():
                if _own_name(tile):
                    self.name_of(TileRef(tileset, number))

    def whole_image(self, key: str, file: Path, clear: tiled.Color | None) -> Picture:
        image, size = self._image(file, clear)
        return self._sprite(key, image, (0, 0, *size))

    def picture(self, tile: TileRef) -> Picture:
        if tile not in self._pictures:
            self._pictures[tile] = self._sprite(self._key(tile), *self._cut(tile))
        return self._pictures[tile]

    def frames(self, tile: TileRef) -> list[tuple[Picture, float]]:
        """What a tile shows in turn, with the seconds of each."""
        still, listed = self.picture(tile), facts_of(tile).animation or ()
        frames = [(self.picture(tile._replace(id=n)), ms / 1000) for n, ms in listed]
        # In Tiled a frame that lasts no time stays for ever.
        return [(picture, seconds or 1e9) for picture, seconds in frames] or [(still, 0.0)]

    def clip(self, tile: TileRef) -> Reference:
        frames = [{"sprite": each.reference, "seconds": s} for each, s in self.frames(tile)]
        return self._add(f"{self._key(tile)} clip", _data("fl.AnimationClip", frames=frames))

    def name_of(self, tile: TileRef) -> str:
        """The tile's name in the tile set, to which it is added."""
        if tile not in self._names:
            name = _free(_own_name(facts_of(tile)) or self._key(tile), self.tiles)
            self.tiles[name], self._names[tile] = self._tile(tile), name
        return self._names[tile]

    def outlines(self, tile: TileRef) -> list[tuple[list[Vec2], bool]]:
        """Its collision shapes, as `shapes.in_tile` gives them."""
        size = self.picture(tile).size
        found = [shapes.in_tile(each, *size) for each in tile.tileset.shapes.get(tile.id, ())]
        return [(points, filled) for points, filled in found if len(set(points)) > 1]

    def _tile(self, tile: TileRef) -> Record:
        model, facts, frames = tile.tileset.model, facts_of(tile), self.frames(tile)
        record: Record = {"sprites": [picture.reference for picture, _ in frames]}
        if len(frames) > 1:
            record["durations"] = [seconds for _, seconds in frames]
        offset, size = Vec2(*model.tile_offset or (0, 0)) * (1, -1), frames[0][0].size
        if model.tile_render_size == "grid":
            scale = fitted(model, self._cell / size)
            offset = offset * scale + (self._cell - size * scale) / 2
            record["scale"] = shapes.pair(scale)
        if any(offset):
            record["offset"] = shapes.pair(offset / self._unit)
        for points, filled in self.outlines(tile):
            key = "outlines" if filled else "lines"
            record.setdefault(key, []).append(list(map(shapes.pair, points)))
            record["collider"] = "custom"
        if is_one_way(tile):
            record["collider"] = "one_way"
        elif is_solid(facts.properties or {}):
            record.setdefault("collider", "solid")
        classed = {"class": facts.class_} if facts.class_ else {}
        if values := classed | plain(facts.properties or {}, self._files):
            record["properties"] = values
        return record

    def _cut(self, tile: TileRef) -> tuple[Reference, tuple[int, int, int, int]]:
        """Where a tile is. As in Tiled, the image's real size counts, and not the one noted."""
        model, own = tile.tileset.model, facts_of(tile)
        absent = f"The tileset {model.name!r:.40} has no tile {tile.id}"
        if own.image:
            image, (across, down) = self._image(own.image, model.transparent_color)
            width, height = own.width or across - own.x, own.height or down - own.y
            if not (0 <= own.x < own.x + width <= across and 0 <= own.y < own.y + height <= down):
                raise Fault(f"{absent}: its rectangle is outside {own.image.name}")
            return image, (own.x, own.y, width, height)
        if not model.image:
            raise Fault(f"{absent} with an image file")
        image, size = self._image(model.image, model.transparent_color)
        across, down = model.tile_width + model.spacing, model.tile_height + model.spacing
        columns, rows = (
            max(0, side - model.margin + model.spacing) // step
            for side, step in zip(size, (across, down), strict=True)
        )
        if not 0 <= tile.id < columns * rows:
            raise Fault(f"{absent}: {model.image.name} holds {columns * rows:,}")
        x, y = model.margin + tile.id % columns * across, model.margin + tile.id // columns * down
        return image, (x, y, model.tile_width, model.tile_height)

    def _image(self, file: Path, clear: tiled.Color | None) -> tuple[Reference, tuple[int, int]]:
        if (file, clear) not in self._images:
            self._files.require(file, "image")
            path = self._files.shown(file)
            if file.suffix.lower() not in IMAGE_ENDINGS:
                raise Fault(f"The image {path} must be one of {', '.join(IMAGE_ENDINGS)}")
            reference = self._database.reference_to(path)
            try:
                size = self._texture(reference).source_size
            except FootlightError as error:
                raise Fault(f"The image {path} is unusable. {error.reason.rstrip('.')}") from None
            if clear is not None:
                rgb = clear.red << 16 | clear.green << 8 | clear.blue
                part = {"type": "keyed image", "image": reference, "clear": rgb}
                reference = self._add(f"{reference.get('asset')} less {rgb:06x}", part)
            self._images[file, clear] = reference, size
        return self._images[file, clear]

    def _texture(self, reference: Reference) -> Texture:
        """It is not decoded until it is drawn, unless it is too new to have an id."""
        if "asset" not in reference:
            return self._database.load(reference["path"], Texture)
        texture = self._database.resolve(reference, Texture)
        if texture.missing:
            texture.prepare()
        return texture

    def _sprite(self, key: str, image: Reference, rect: tuple[int, int, int, int]) -> Picture:
        part = {"type": "sprite", "image": image, "rect": list(rect), "pixels_per_unit": self._unit}
        return Picture(self._add(key, part), Vec2(*rect[2:]))

    def _add(self, key: str, part: Record) -> Reference:
        self.made[key] = part
        return {"asset": f"{self._id}/{key}"}

    def _key(self, tile: TileRef) -> str:
        return f"{self._stem(tile.tileset)}_{tile.id}"

    def _stem(self, tileset: Tileset) -> str:
        if tileset not in self._stems:
            stem = re.sub(r"\W+", "_", tileset.model.name[:60]) or "tile"
            self._stems[tileset] = _free(stem, self._stems.values())
        return self._stems[tileset]


def facts_of(tile: TileRef) -> tiled.Tile:
    return (tile.tileset.model.tiles or {}).get(tile.id, _PLAIN)


def fitted(tileset: tiled.Tileset, scale: Vec2) -> Vec2:
    """The scale of a tile that is given a box of another size."""
    return Vec2.one * min(scale) if tileset.fill_mode == "preserve-aspect-fit" else scale


def is_solid(properties: Data) -> bool:
    return any(properties.get(name) is True for name in _SOLID)


def fills_tiles(settings: Data) -> bool:
    """Whether tiles that have no shapes of their own collide all over."""
    return bool(settings) and any(map(settings.get, (*_SOLID, "is_trigger", "one_way")))


def is_one_way(tile: TileRef) -> bool:
    holders: list[Any] = [facts_of(tile), *tile.tileset.shapes.get(tile.id, ())]
    return any((each.properties or {}).get("one_way") is True for each in holders)


def _own_name(tile: tiled.Tile) -> str:
    name = (tile.properties or {}).get("name")
    return name if isinstance(name, str) else ""


def _free(name: str, taken: Any) -> str:
    free, number = name, 1
    while free in taken:
        free = f"{name}-{(number := number + 1)}"
    return free


def _data(of: str, **fields: Any) -> Record:
    return {"type": "data", "of": of, "fields": fields}
