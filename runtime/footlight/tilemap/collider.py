"""The outline of a tilemap's solid tiles, with no edge between two of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Changes
from footlight.physics import Chain, ChunkedCollider
from footlight.tilemap.cells import FLIP_X, FLIP_Y, NUMBER, SIDE, Key
from footlight.tilemap.tilemap import Tilemap, Tilemaps
from footlight.world import World

_SHAPES = ("none", "solid", "one_way", "slope_up", "slope_down")
_SOLID, _ONE_WAY, _SLOPE_UP, _SLOPE_DOWN = range(1, 5)


class TilemapCollider(ChunkedCollider, type_name="fl.TilemapCollider", requires=Tilemap):
    """Stops bodies at the tiles that have a collider. Painting rebuilds only the chunks near it."""

    __slots__ = ("_look", "_stale", "_tilemap")
    allow_multiple = False

    def _begin(self) -> None:
        super()._begin()
        self._tilemap: Tilemap | None = None
        self._look: Any = None

    def update_chunks(self) -> None:
        tilemap = self.get_component(Tilemap)
        if tilemap is not self._tilemap:
            self.clear_chunks()
            self._tilemap, self._look = tilemap, None
            if tilemap is not None:
                self._stale = tilemap.cells.watch()
                tilemap._listeners.append(self.request_update)
                self.game_object._world.service(_FollowTileSets)
        if tilemap is None:
            return
        # Far more changes to assets leave the tiles' shapes alone than alter them.
        tiles = tilemap.tile_set.tiles if tilemap.tile_set else {}
        filled = self.is_trigger
        if self._look is None or self._look[0] != (tilemap.look, filled):
            shapes = tilemap.cell_size, filled, {name: t.collider for name, t in tiles.items()}
            if self._look is None or self._look[1] != shapes:
                self._stale.update(tilemap.cells)
            self._look = (tilemap.look, filled), shapes
        for key in sorted(self._stale):
            self.set_chunk(key, _chains(tilemap, key, filled) if key in tilemap.cells else ())
        self._stale.clear()


class _FollowTileSets:
    """Has the colliders look again when a file changes, since it may be their tile set."""

    def __init__(self, world: World) -> None:
        self._world = world
        world.assets.listeners.append(self._follow)

    def close(self) -> None:
        self._world.assets.listeners.remove(self._follow)

    def _follow(self, changes: Changes) -> None:
        for tilemap in self._world.service(Tilemaps).values():
            tilemap.refresh_tiles()


def _chains(tilemap: Tilemap, key: Key, filled: bool) -> Iterator[Chain]:
    """The outline; or, so that a trigger holds what is deep inside it, the area."""
    codes = tilemap.cells.with_margin(key)
    by_number = [_SHAPES.index(tile.collider) if tile else 0 for tile in tilemap.tiles()]
    shapes = np.array(by_number)[codes & NUMBER]
    solid, slope = shapes == _SOLID, shapes >= _SLOPE_UP
    # A slope fills the two sides that meet at its square corner.
    at_right, at_top = (shapes == _SLOPE_UP) ^ (codes & FLIP_X != 0), codes & FLIP_Y != 0
    right, left = solid | slope & at_right, solid | slope & ~at_right
    top, bottom = solid | slope & at_top, solid | slope & ~at_top

    def chain(*points: tuple[int, int], one_way: bool = False) -> Chain:
        size = tilemap.cell_size
        placed = [size * (key[0] * SIDE + x, key[1] * SIDE + y) for x, y in points]
        return Chain(placed, False, one_way, len(points) > 2)

    own, before, after = slice(1, -1), slice(0, -2), slice(2, None)
    if filled:
        for y, start, end in _runs(solid[own, own]):
            yield chain((start, y), (end, y), (end, y + 1), (start, y + 1))
        for y, x in np.argwhere(slope[own, own]).tolist():
            i, j = int(at_right[y + 1, x + 1]), int(at_top[y + 1, x + 1])
            yield chain((x + i, y + j), (x + 1 - i, y + j), (x + i, y + 1 - j))
        for y, start, end in _runs((shapes == _ONE_WAY)[own, own]):
            yield chain((start, y + 1), (end, y + 1), one_way=True)
        return
    for side, edges, one_way in (
        (1, top[own, own] & ~bottom[after, own], False),
        (0, bottom[own, own] & ~top[before, own], False),
        (1, (shapes == _ONE_WAY)[own, own] & ~bottom[after, own], True),
    ):
        for y, start, end in _runs(edges):
            yield chain((start, y + side), (end, y + side), one_way=one_way)
    for side, edges in (
        (1, right[own, own] & ~left[own, after]),
        (0, left[own, own] & ~right[own, before]),
    ):
        for x, start, end in _runs(edges.T):
            yield chain((x + side, start), (x + side, end))
    for y, x in np.argwhere(slope[own, own]).tolist():
        rising = bool(at_right[y + 1, x + 1] != at_top[y + 1, x + 1])
        yield chain((x, y + (not rising)), (x + 1, y + rising))


def _runs(edges: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """Each row's unbroken stretches: the row, where one starts and where it ends."""
    if edges.any():
        turns = np.argwhere(np.diff(edges, axis=1, prepend=False, append=False)).tolist()
        for (row, start), (_, end) in zip(turns[::2], turns[1::2], strict=True):
            yield row, start, end
