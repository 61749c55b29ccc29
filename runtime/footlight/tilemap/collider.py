"""A tilemap's tiles as few filled shapes. Bodies slide over the joints between them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Changes
from footlight.physics import Chain, ChunkedCollider, geometry
from footlight.physics.fitting import traced
from footlight.physics.geometry import Point
from footlight.tilemap.codes import NUMBER, POSE, POSES, SIDE, Key
from footlight.tilemap.layer import TileLayer, TileLayers
from footlight.tilemap.looks import placements
from footlight.tilemap.tile_set import Tile, sprites_of
from footlight.tilemap.tilemap import Tilemap, layer_of
from footlight.world import World

_SLOPES = {"slope_up": ((0, 0), (1, 0), (1, 1)), "slope_down": ((0, 0), (1, 0), (0, 1))}

#: Left, bottom, right and top, and whether it is one-way. It may have no height, or no width.
Box = tuple[float, float, float, float, bool]
_WHOLE_CELL: Box = 0, 0, 1, 1, False


class _Form(NamedTuple):
    """What a tile in some pose stops, in cells from its cell's lower left."""

    boxes: tuple[Box, ...] = ()
    others: tuple[Chain, ...] = ()


class TilemapCollider(ChunkedCollider, type_name="fl.TilemapCollider", requires=Tilemap):
    """Stops bodies at the tiles that have a collider. Painting rebuilds only the chunks near it."""

    __slots__ = ("_forms", "_look", "_stale", "_tiles")
    allow_multiple = False

    def _begin(self) -> None:
        super()._begin()
        self._tiles: TileLayer | None = None
        self._look: Any = None

    def update_chunks(self) -> None:
        tilemap = self.get_component(Tilemap)
        layer = None if tilemap is None else layer_of(tilemap)
        if layer is not self._tiles:
            self.clear_chunks()
            self._tiles, self._look = layer, None
            if layer is not None:
                self._stale = layer.cells.watch()
                self._forms = _Forms(layer)
                layer.listeners.append(self.request_update)
                self.game_object._world.service(_FollowTileSets)
        if layer is None:
            return
        if self._look is None or self._look[0] != layer.look:
            # Far more changes to assets leave the tiles' shapes alone than alter them.
            old, self._forms, size = self._forms, _Forms(layer), layer.tilemap.cell_size
            resized = self._look is None or self._look[1] != size
            if resized or any(self._forms[code] != form for code, form in old.items()):
                self._stale.update(layer.cells)
            self._look = layer.look, size
        for key in sorted(self._stale):
            self.set_chunk(key, _chains(layer, key, self._forms) if key in layer.cells else ())
        self._stale.clear()


class _FollowTileSets:
    """Has the colliders look again when a file changes, since it may be their tile set."""

    def __init__(self, world: World) -> None:
        self._world = world
        world.follow_assets(self._follow)

    def _follow(self, changes: Changes) -> None:
        for layer in self._world.service(TileLayers):
            layer.changed()


class _Forms(dict[int, _Form]):
    """The form of each code that has been met."""

    def __init__(self, layer: TileLayer) -> None:
        self._layer = layer

    def __missing__(self, code: int) -> _Form:
        name = self._layer.cells.names[code & NUMBER]
        boxes, others = [], []
        for chain in self._chains(name, code >> POSE) if name else ():
            points = [(round(x, 9), round(y, 9)) for x, y in np.asarray(chain.points).tolist()]
            xs, ys = map(set, zip(*points, strict=True))
            upright = len(xs) <= 2 >= len(ys) and len(points) == len(xs) * len(ys)
            if upright and chain.filled == (len(points) == 4):
                boxes.append((min(xs), min(ys), max(xs), max(ys), chain.one_way))
            else:
                others.append(chain._replace(points=points))
        self[code] = _Form(tuple(boxes), tuple(others))
        return self[code]

    def _chains(self, name: str, pose: int) -> Iterator[Chain]:
        tile, shape = self._layer.tile_of(name), self._layer.collider_of(name)
        if shape == "solid":
            yield Chain(geometry.rectangle(0.5, 0.5, 1, 1), filled=True)
        elif shape in _SLOPES:
            yield Chain((np.array(_SLOPES[shape]) - 0.5) @ POSES[pose] + 0.5, filled=True)
        elif tile and shape != "none" and (shape == "custom" or tile.outlines or tile.lines):
            box = placements(self._layer.tilemap, [(tile, sprites_of(tile)[0])])[0, pose]
            for points, filled in self._parts(name, tile):
                yield Chain(np.array(points) @ box[1:] + box[0], False, shape == "one_way", filled)
        elif shape == "one_way":
            yield Chain(((0, 1), (1, 1)), one_way=True)

    def _parts(self, name: str, tile: Tile) -> Iterator[tuple[list[Point], bool]]:
        outlines = tile.outlines if tile.outlines or tile.lines else [_sprite_outline(tile)]
        for outline in outlines:
            try:
                parts = geometry.convex_parts(tuple((x, y) for x, y in outline))
            except ValueError as error:
                self._layer.report(f"An outline of the tile {name!r} {error}.")
            else:
                yield from ((part, True) for part in parts)
        yield from (([(x, y) for x, y in line], False) for line in tile.lines if len(line) > 1)


def _sprite_outline(tile: Tile) -> list[Any]:
    """From the texels, which may be trimmed, to the sprite's whole box."""
    sprite = sprites_of(tile)[0]
    low, high = np.reshape(sprite.region[-4:], (2, 2)) / sprite.size + sprite.pivot
    return (low + (high - low) * traced(sprite.region)).tolist()


def _chains(layer: TileLayer, key: Key, forms: _Forms) -> Iterator[Chain]:
    codes, (width, height) = layer.cells.chunk(key), layer.tilemap.cell_size
    present, places = np.unique(codes, return_inverse=True)
    met = [forms[code] for code in present.tolist()]
    if not any(map(any, met)):
        return
    places = places.reshape(codes.shape)
    whole = np.array([form == ((_WHOLE_CELL,), ()) for form in met])[places]
    boxes: list[Box] = [(start, y, end, y + 1, False) for y, start, end in _runs(whole)]
    chains: list[Any] = []
    for y, x in np.argwhere(np.array(list(map(any, met)))[places] & ~whole).tolist():
        form = met[places[y, x]]
        for left, bottom, right, top, one_way in form.boxes:
            # A platform's top would stick out of the solid tile above it as a ledge.
            if not (one_way and bottom == 1 and _is_under_solid(layer, forms, key, x, y)):
                boxes.append((x + left, y + bottom, x + right, y + top, one_way))
        chains += [([(x + u, y + v) for u, v in points], *rest) for points, *rest in form.others]
    for left, bottom, right, top, one_way in _joined(_joined(boxes, 0), 1):
        corners = dict.fromkeys(((left, bottom), (right, bottom), (right, top), (left, top)))
        chains.append((list(corners), False, one_way, len(corners) == 4))
    x, y = key[0] * SIDE, key[1] * SIDE
    for points, *rest in chains:
        yield Chain([((x + u) * width, (y + v) * height) for u, v in points], *rest)


def _is_under_solid(layer: TileLayer, forms: _Forms, key: Key, x: int, y: int) -> bool:
    return _WHOLE_CELL in forms[layer.cells.at(key[0] * SIDE + x, key[1] * SIDE + y + 1)].boxes


def _joined(boxes: Iterable[Box], axis: int) -> list[Box]:
    """Boxes made one wherever they continue each other along an axis."""
    joined: list[list[Any]] = []
    ends: dict[tuple[float, float, bool], list[Any]] = {}
    for box in sorted(boxes, key=lambda box: box[axis]):
        lane = box[1 - axis], box[3 - axis], box[4]
        last = ends.get(lane)
        # One-way boxes are not stacked, since each has a top to stand on.
        if last and box[axis] <= last[axis + 2] + 1e-9 and not (axis and box[4]):
            last[axis + 2] = max(last[axis + 2], box[axis + 2])
        else:
            ends[lane] = list(box)
            joined.append(ends[lane])
    return list(map(tuple, joined))  # type: ignore[arg-type]


def _runs(cells: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """Each row's unbroken stretches: the row, where one starts and where it ends."""
    turns = np.argwhere(np.diff(cells, axis=1, prepend=False, append=False)).tolist()
    for (row, start), (_, end) in zip(turns[::2], turns[1::2], strict=True):
        yield row, start, end
