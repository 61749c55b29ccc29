"""Layers as objects: tilemaps, images, groups and the holders of objects."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pytiled_parser as tiled
from numpy.typing import NDArray

from footlight import Vec2
from footlight.sdk import Record, grid_texts, tile_flips
from footlight_tiled.cells import Gids
from footlight_tiled.objects import Objects
from footlight_tiled.reading import FLIPS, NUMBER, Layer
from footlight_tiled.scene import Scene, Style, transform, turned
from footlight_tiled.shapes import pair
from footlight_tiled.tiles import fills_tiles
from footlight_tiled.values import Fault, within

_SORT_ORDERS = {
    "right-down": "top_left",
    "right-up": "bottom_left",
    "left-down": "top_right",
    "left-up": "bottom_right",
}
_LARGEST_TABLE = 1 << 22
#: How many pixels beyond the map an image repeats in the editor, and at most how many times.
_REPEATED_PIXELS, _MOST_REPEATS = 4096, 256


class Layers:
    def __init__(self, scene: Scene, root: Record) -> None:
        self._scene, self._root, self._objects = scene, root, Objects(scene)
        self._facts = facts = scene.level.facts
        self._origin = Vec2(facts["parallaxoriginx"], facts["parallaxoriginy"])
        self._has_parallax = False

    def add_all(self, style: Style) -> None:
        for layer in self._scene.level.layers:
            self._add(layer, self._root, style)
        if self._has_parallax:
            place = transform(self._scene.in_units(self._origin))
            self._scene.add("origin", "Parallax Origin", self._root, components=[place])

    def _add(self, layer: Layer, parent: Record, above: Style) -> None:
        scene, model = self._scene, layer.model
        with within(place := f"Layer {model.name!r:.40}"):
            style, offset, repeat = above.within(model), scene.in_units(model.offset), Vec2.zero
            record = scene.add(f"layer{model.id}", model.name or "Layer", parent, **style.labels)
            components: list[Record] = []
            if layer.blend != "normal":
                scene.notes[f"{place}: its blend mode, {layer.blend:.40}, is left out."] = None
            if isinstance(model, tiled.TileLayer):
                components = self._tilemap(layer, style)
            elif isinstance(model, tiled.ImageLayer) and model.image != Path():
                components, shift, repeat = self._image(model, record["id"], style)
                offset += shift
            elif isinstance(model, tiled.ObjectLayer):
                self._objects.add_all(layer, record, style)
            if not layer.children and (style.parallax != Vec2.one or any(repeat)):
                self._has_parallax = True
                values = {"follow": pair(Vec2.one - style.parallax), "repeat": pair(repeat)}
                components.append({"$type": "fl.Parallax", "origin": {"object": "origin"}} | values)
            described = scene.described(model.class_, model.properties)
            record["components"] = [transform(offset), *components, *described]
        for child in layer.children:
            self._add(child, record, style)

    def _tilemap(self, layer: Layer, style: Style) -> list[Record]:
        scene, facts = self._scene, self._facts
        grids = [grid.gids() for grid in layer.grids]
        flat = np.concatenate([each.ravel() for each in grids] or [np.zeros(0, np.uint32)])
        kinds, numbers = _numbered(flat)
        tiles, start, placed = [], 0, []
        for kind in kinds:
            try:
                name = scene.parts.name_of(scene.level.tile_of(kind >> 3))
            except Fault as fault:
                raise Fault(f"{_first_cell(layer, grids, kind >> 3)}: {fault}") from None
            tiles.append((name, _FLIPS[kind & 7]))
        for grid, gids in zip(layer.grids, grids, strict=True):
            own, start = numbers[start : start + gids.size], start + gids.size
            placed.append((grid.x, -grid.y - grid.height, own.reshape(gids.shape)[::-1]))
        cell = Vec2(facts["tilewidth"], facts["tileheight"])
        tilemap = self._grid(cell, grid_texts(placed, tiles), style)
        tilemap["sort_order"] = _SORT_ORDERS.get(facts["renderorder"], "top_left")
        if fills_tiles(style.settings):
            tilemap["all_solid"] = True
        stops = any("collider" in scene.parts.tiles[name] for name, _ in tiles)
        if style.settings.get("solid") is False or not (stops or "all_solid" in tilemap):
            return [tilemap]
        return [tilemap, style.colliding({"$type": "fl.TilemapCollider"})]

    def _grid(self, cell: Vec2, chunks: dict[str, str], style: Style) -> Record:
        tilemap = {"$type": "fl.Tilemap", "tile_set": self._scene.parts.tile_set}
        values = {"cell_size": pair(cell / self._scene.unit), "sizing": "corner", "chunks": chunks}
        return self._scene.drawn(tilemap | values, style)

    def _image(
        self, model: tiled.ImageLayer, key: str, style: Style
    ) -> tuple[list[Record], Vec2, Vec2]:
        """Its components, their place in the layer, and the size after which it repeats."""
        scene, facts = self._scene, self._facts
        sprite, size = scene.parts.whole_image(f"{key} image", model.image, model.transparent_color)
        if not (model.repeat_x or model.repeat_y):
            renderer = scene.drawn({"$type": "fl.SpriteRenderer", "sprite": sprite}, style)
            return [renderer], scene.in_units(size / 2), Vec2.zero
        # While playing, what lies at the parallax origin is kept in front of the camera.
        extent = Vec2(facts["width"] * facts["tilewidth"], facts["height"] * facts["tileheight"])
        repeats = model.repeat_x, model.repeat_y
        xs, ys = map(_repeats, repeats, size, self._origin - model.offset, extent)
        scene.parts.tiles[f"{key} image"] = {"sprites": [sprite]}
        field = xs.start, -ys.stop, np.ones((len(ys), len(xs)), np.uint32)
        tilemap = self._grid(size, grid_texts([field], [(f"{key} image", "")]), style)
        return [tilemap], Vec2.zero, size * repeats / scene.unit


_FLIPS = [tile_flips(*turned(flips)) for flips in range(8)]


def _repeats(repeating: bool, size: float, middle: float, extent: float) -> range:
    if not repeating:
        return range(1)
    count, at = min(math.ceil((extent + _REPEATED_PIXELS) / size), _MOST_REPEATS), middle // size
    return range(int(at) - count, int(at) + count + 1)


def _numbered(gids: Gids) -> tuple[list[int], NDArray[Any]]:
    """The kinds of cell, as 8 times the tile and its flips; and each cell's kind, from 1."""
    tiles = gids & NUMBER
    kinds = (tiles << 3 | gids >> FLIPS) * (tiles != 0)
    if (highest := int(kinds.max(initial=0))) > _LARGEST_TABLE:
        present = np.union1d(kinds, np.zeros(1, np.uint32))
        return present[1:].tolist(), present.searchsorted(kinds)
    table = np.zeros(highest + 1, np.uint32)
    table[kinds], table[0] = 1, 0
    present = np.flatnonzero(table)
    table[present] = np.arange(1, len(present) + 1)
    return present.tolist(), table.take(kinds)


def _first_cell(layer: Layer, grids: list[Gids], tile: int) -> str:
    for grid, gids in zip(layer.grids, grids, strict=True):
        if (matches := gids & NUMBER == tile).any():
            y, x = divmod(int(matches.argmax()), grid.width)
            break
    return f"Cell {grid.x + x}, {grid.y + y} has the gid {tile}"
