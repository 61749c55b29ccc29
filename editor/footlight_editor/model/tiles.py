"""Painting tilemaps and filling their tile sets, as edits."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from footlight.tilemap import Tilemap, layer_of
from footlight.tilemap.codes import Codes, Key
from footlight.world import World
from footlight_editor.model.context import Context
from footlight_editor.model.operations import ComponentKey, Operation, find_keyed, key_of
from footlight_editor.model.selection import IdSet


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
    """The tile in hand, and the tilemap that it paints: the selected object's."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.tile: str | None = None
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
        self, tile: str | None, flip_x: bool = False, flip_y: bool = False, rotation: int = 0
    ) -> None:
        self.tile, self.flip_x, self.flip_y, self.rotation = tile, flip_x, flip_y, rotation % 360
        self.changed.emit()

    def code(self, tilemap: Tilemap) -> int | None:
        """What a stroke would put in a cell, or None if the tile set is empty."""
        names = self.names
        tile = self.tile if self.tile in names else next(iter(names), None)
        pose = self.flip_x, self.flip_y, self.rotation
        return layer_of(tilemap).code_of(tile, *pose) if tile else None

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
