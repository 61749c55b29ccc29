"""Textures on the GPU. They are packed onto a few pages, so that changing one costs no call."""

import weakref
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Texture
from footlight.render.draw_list import TextureSlots
from footlight.render.gl import BeyondDriver
from footlight.render.gl.instances import TABLE_WIDTH, WANTED, WIDTH

PAGE_SIZE = 4096


@dataclass
class _Place:
    pixels: weakref.ref[NDArray[np.uint32]]
    page: int
    box: tuple[int, int, int, int]
    edits: int = -1

    @property
    def area(self) -> int:
        return self.box[2] * self.box[3]


@dataclass
class _Shelf:
    page: int
    top: int
    height: int
    used: int = 0


@dataclass
class _Table:
    """Where one world's numbered textures are."""

    version: int
    rows: NDArray[np.int32] = field(default_factory=lambda: np.zeros((0, TABLE_WIDTH), np.int32))
    loaded: list[tuple[Texture, _Place]] = field(default_factory=list)


class Pages:
    """All worlds share them, so Play uploads nothing again. `textures` are moderngl's."""

    def __init__(self, context: Any) -> None:
        self.textures: list[Any] = []
        self._context = context
        self._largest = context.info["GL_MAX_TEXTURE_SIZE"]
        self._size = min(PAGE_SIZE, self._largest)
        self._start_afresh()

    def _start_afresh(self) -> None:
        for texture in self.textures:
            texture.release()
        self.textures.clear()
        #: The size of the images that have been put on the pages.
        self.bytes = 0
        self._grew = False
        self._shelves: list[_Shelf] = []
        self._places: dict[int, _Place] = {}
        self._tables: weakref.WeakKeyDictionary[TextureSlots, _Table] = weakref.WeakKeyDictionary()

    def tidy(self) -> None:
        """Between pictures: if a page was added while most images have died, drop them all."""
        if self._grew:
            self._grew = False
            alive = sum(4 * p.area for p in self._places.values() if p.pixels() is not None)
            if 2 * alive < self.bytes:
                self._start_afresh()

    def table(self, slots: TextureSlots) -> NDArray[np.int32]:
        """A row for each slot, as `instances` describes. Images painted on are sent again."""
        table = self._tables.get(slots)
        if table is None or table.version != slots.version:
            table = self._tables[slots] = _Table(slots.version)
        if added := len(slots.textures) - len(table.rows):
            table.rows = np.concatenate((table.rows, np.zeros((added, TABLE_WIDTH), np.int32)))
        for texture, place in table.loaded:
            if texture.edits != place.edits:
                self._send(texture, place)
        return table.rows

    def load_wanted(self, slots: TextureSlots) -> bool:
        """Upload the textures that the table marks as wanted. Returns whether there were any."""
        table = self._tables[slots]
        wanted = np.flatnonzero(table.rows[:, WIDTH] == WANTED).tolist()
        table.rows[wanted, WIDTH] = 0
        for slot in wanted:
            texture = slots.textures[slot]
            pixels = texture.pixels
            place = self._places.get(id(pixels))
            if place is None or place.pixels() is not pixels:
                height, width = pixels.shape
                page, left, top = self._find_room(width, height)
                place = _Place(weakref.ref(pixels), page, (left, top, width, height))
                self._places[id(pixels)] = place
                self.bytes += 4 * place.area
            if texture.edits != place.edits:
                self._send(texture, place)
            left, top, width, height = place.box
            table.rows[slot] = place.page, width, height, texture.filter == "linear", left, top
            table.loaded.append((texture, place))
        return bool(wanted)

    def _send(self, texture: Texture, place: _Place) -> None:
        place.edits = texture.edits
        if (pixels := place.pixels()) is not None:
            self.textures[place.page].write(np.ascontiguousarray(pixels, np.uint32), place.box)

    def _find_room(self, width: int, height: int) -> tuple[int, int, int]:
        if max(width, height) > self._largest:
            raise BeyondDriver(f"an image is larger than {self._largest} pixels")
        if max(width, height) > self._size // 2:
            return self._add_page(width, height), 0, 0
        for shelf in self._shelves:
            if height <= shelf.height < 2 * height and shelf.used + width <= self._size:
                break
        else:
            last = self._shelves[-1] if self._shelves else None
            if last and last.top + last.height + height <= self._size:
                shelf = _Shelf(last.page, last.top + last.height, height)
            else:
                shelf = _Shelf(self._add_page(self._size, self._size), 0, height)
            self._shelves.append(shelf)
        shelf.used += width
        return shelf.page, shelf.used - width, shelf.top

    def _add_page(self, width: int, height: int) -> int:
        self.textures.append(self._context.texture((width, height), 4))
        self._grew = True
        return len(self.textures) - 1
