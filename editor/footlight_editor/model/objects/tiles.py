"""Painting tilemaps and filling their tile sets, as edits."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from footlight.tilemap import Tilemap, layer_of
from footlight.tilemap.codes import Codes, Key, pose_bits, posed_again
from footlight.world import World
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import ComponentKey, Operation, find_keyed, key_of
from footlight_editor.model.editing.selection import IdSet


@dataclass(frozen=True)
class SetChunk(Operation):
    """One chunk of a tilemap, so that a stroke costs by what it touches."""

    component: ComponentKey
    chunk: Key
    text: str | None

    @property
    def slot(self) -> Hashable:
        return self.object_id, self.component, self.chunk

    def apply(self, world: World) -> Operation:
        tilemap: Any = find_keyed(world, self.object_id, self.component)
        layer = layer_of(tilemap)
        old = layer.cells.text(self.chunk)
        layer.put_chunks({self.chunk: self.text})
        return replace(self, text=old)


@dataclass(frozen=True)
class PaintChunk(Operation):
    """Only the painted cells, so that keeping a stroke after Play keeps nothing of the game's."""

    component: ComponentKey
    chunk: Key
    before: str | None
    after: str | None

    def apply(self, world: World) -> Operation:
        tilemap: Any = find_keyed(world, self.object_id, self.component)
        text = layer_of(tilemap).cells.merged(self.chunk, self.before, self.after)
        return SetChunk(self.object_id, self.component, self.chunk, text).apply(world)


class Brush(QObject):
    """The tiles in hand, and the tilemap that they paint: the selected object's."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._held: dict[tuple[int, int], str] = {}
        self._poses: dict[tuple[int, int], int] = {}
        self.flip_x = self.flip_y = False
        self.rotation = 0
        self._last = IdSet(lambda: context.document.world, self)
        context.document.selection.changed.connect(self._remember)
        self._remember()

    def _remember(self) -> None:
        if owner := self._context.document.selection.active:
            self._last.set([owner] if owner.get_component(Tilemap) else [])

    @property
    def tilemap(self) -> Tilemap | None:
        """With no object selected it stays, since picking sprites to add deselects objects."""
        owner = self._context.document.selection.active or self._last.active
        return owner.get_component(Tilemap) if owner else None

    @property
    def names(self) -> list[str]:
        """The tiles that the tilemap can be painted with."""
        tilemap = self.tilemap
        return list(tilemap.tile_set.tiles) if tilemap and tilemap.tile_set else []

    def take(
        self, tile: str, flip_x: bool = False, flip_y: bool = False, rotation: int = 0
    ) -> None:
        self._held, self._poses = {(0, 0): tile}, {}
        self.pose(flip_x, flip_y, rotation)

    def take_block(self, tiles: Mapping[tuple[int, int], str]) -> None:
        """Tiles by row and column, to be painted together."""
        self._held, self._poses = dict(tiles), {}
        self.changed.emit()

    def take_cells(self, tilemap: Tilemap, cells: Iterable[tuple[int, int]]) -> bool:
        """The tiles in some cells, each as it lies there. False if there are none."""
        found = {
            (-y, x): (tile, *tilemap.get_flips((x, y)), tilemap.get_rotation((x, y)))
            for x, y in cells
            if (tile := tilemap.get_tile((x, y)))
        }
        if len(found) == 1:
            self.take(*found.popitem()[1])
            return True
        if found:
            self._held = {place: tile[0] for place, tile in found.items()}
            self._poses = {place: pose_bits(*tile[1:]) for place, tile in found.items()}
            self.pose(False, False, 0)
        return bool(found)

    def pose(self, flip_x: bool, flip_y: bool, rotation: int) -> None:
        self.flip_x, self.flip_y, self.rotation = flip_x, flip_y, rotation % 360
        self.changed.emit()

    @property
    def block(self) -> NDArray[np.object_]:
        """The names in hand by [y, x], mirrored and turned as a whole, with None for gaps.

        With none that the tile set has, it holds the set's first.
        """
        return self._laid_out(self._usable() or {(0, 0): next(iter(self.names), None)}, None)

    @property
    def poses(self) -> Codes:
        """The pose bits that go with `block`."""
        whole = pose_bits(self.flip_x, self.flip_y, self.rotation)
        poses = {place: posed_again(self._poses.get(place, 0), whole) for place in self._usable()}
        return self._laid_out(poses or {(0, 0): whole}, np.uint32(0))

    def _usable(self) -> dict[tuple[int, int], str]:
        names = set(self.names)
        return {place: name for place, name in self._held.items() if name in names}

    def _laid_out(self, values: Mapping[tuple[int, int], Any], gap: Any) -> NDArray[Any]:
        places = np.array(list(values))
        places -= places.min(axis=0)
        block = np.full(places.max(axis=0) + 1, gap)
        block[tuple(places.T)] = list(values.values())
        mirrored = block[:: 1 if self.flip_y else -1, :: -1 if self.flip_x else 1]
        return np.rot90(mirrored, -self.rotation // 90)

    def codes(self, tilemap: Tilemap) -> Codes:
        """What a stroke would put in cells, by [y, x]. It is all 0 if the tile set is empty."""
        code_of = layer_of(tilemap).code_of
        codes = np.array([[code_of(name) for name in row] for row in self.block], np.uint32)
        return codes | self.poses * (codes > 0)

    def paint(
        self, tilemap: Tilemap, changes: Iterable[Mapping[Key, Codes]], stroke: Hashable
    ) -> None:
        """Apply changed chunks in turn. All those of one stroke are one undo step."""
        owner, key, cells = tilemap.game_object.id, key_of(tilemap), layer_of(tilemap).cells
        with self._context.document.edit("Paint Tiles", merge=stroke) as edit:
            for chunks in changes:
                for chunk, codes in chunks.items():
                    texts = cells.text(chunk), cells.text_of(codes)
                    edit.apply(PaintChunk(owner, key, chunk, *texts))
