"""Textures: pixels, decoded when they are first needed."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from footlight.assets.asset import Asset, note_change
from footlight.assets.images import (
    Pixels,
    Size,
    decode_image,
    fit_within,
    measure_image,
    refuse_oversize,
)
from footlight.assets.importers import Source
from footlight.assets.schema import checked
from footlight.assets.texture_settings import Filter, TextureSettings
from footlight.errors import FootlightError

if TYPE_CHECKING:
    from footlight.assets.sprite import Sprite

_MAGENTA, _DARK = 0xFFFF00FF, 0xFF200020


class Texture(Asset):
    """An image. Make one with `Texture.from_array`, or load a file.

    `source_size` is the size that sprites' rectangles are measured in. It is larger than `width`
    and `height` when the import settings shrink the image.
    """

    #: Rises when `pixels` is painted on in place, as a font's page is. A GPU must upload it again.
    edits = 0

    def __init__(
        self, size: Size, produce: Callable[[], Pixels], settings: TextureSettings
    ) -> None:
        self.source_size = size
        self.width, self.height = fit_within(size, settings.max_size)
        self.settings = settings
        self.produce = produce
        self._slices = {piece.id: piece for piece in settings.sprites}
        self._names = {piece.id: piece.name for piece in settings.sprites}
        self._pixels: Pixels | None = None
        self._shown = False

    @classmethod
    def from_array(cls, rgba: ArrayLike, filter: Filter = "linear") -> Self:
        """Copy an array of [row, column, RGBA or RGB], top row first, with straight alpha.

        Integers run from 0 to 255, and floats from 0 to 1.
        """
        return cls.from_pixels(_premultiplied(np.asarray(rgba)), filter)

    @classmethod
    def from_pixels(cls, pixels: Pixels, filter: Filter = "linear") -> Self:
        """Wrap pixels that are in the form of `Texture.pixels` already, without copying them."""
        if filter not in get_args(Filter):
            raise FootlightError(f'filter must be "nearest" or "linear", not {filter!r}.')
        height, width = pixels.shape
        refuse_oversize((width, height), None)
        texture = cls((width, height), lambda: pixels, TextureSettings(filter=filter))
        texture._pixels = pixels
        return texture

    @classmethod
    def placeholder(cls) -> Self:
        return cls.from_pixels(_chequers((8, 8)), "nearest")

    @property
    def filter(self) -> Filter:
        """How the texture is sampled: "nearest" or "linear"."""
        return self.settings.filter

    @property
    def pixels(self) -> Pixels:
        """uint32[height, width] of premultiplied 0xAARRGGBB, top row first.

        If the file turns out to be damaged, the texture becomes a placeholder.
        """
        if self._pixels is None:
            self._pixels = self.peek()
            self._note_growth()
        return self._pixels

    @property
    def decoded(self) -> bool:
        """Whether the pixels are in memory."""
        return self._pixels is not None

    @property
    def memory_bytes(self) -> int:
        return super().memory_bytes if self._pixels is None else self._pixels.nbytes

    @property
    def sprites(self) -> list[Sprite]:
        """The slices of a loaded image, in order, or its one sprite if it is not sliced."""
        from footlight.assets.sprite import Sprite, sprites_of

        return sprites_of(self, list(self._slices) or [""]) or [Sprite(self)]

    def peek(self) -> Pixels:
        """The same as `pixels`, but what it has to decode is not kept."""
        if self._pixels is not None:
            return self._pixels
        self._shown = True
        try:
            return self.produce()
        except FootlightError as error:
            if self.origin and self.origin.database:
                self.origin.error = error
                self.origin.database.report(error)
                note_change()
            return _chequers((self.width, self.height))

    def prepare(self) -> None:
        super().prepare()
        if self._pixels is None:
            produce = self.produce
            pixels = produce()
            if self.produce is produce:  # A reload may have overtaken a worker thread.
                self._pixels = pixels
                self._note_growth()

    def adopt(self, fresh: Self) -> None:
        if self.decoded or self._shown:
            fresh.prepare()  # A half-written file must fail before the old pixels are given up.
        super().adopt(fresh)

    def part_names(self) -> dict[str, str]:
        return self._names

    def make_part(self, key: str) -> Sprite | None:
        from footlight.assets.sprite import Frame, imported_sprite

        if not key:
            return imported_sprite(self, Frame(None, self.settings.pivot, self.settings.border))
        if (piece := self._slices.get(key)) is None:
            return None
        return imported_sprite(self, Frame(piece.rect, piece.pivot, piece.border))

    def _note_growth(self) -> None:
        if self.origin and self.origin.database:
            self.origin.database.cache.touch(self)


def texture_settings(source: Source) -> TextureSettings:
    """An image's import settings: its own, over the project's."""
    project = source.database.settings
    data = {"filter": project.filter, "pixels_per_unit": project.pixels_per_unit, **source.settings}
    return checked(data, TextureSettings, f"{source.path}.meta")


def read_texture(source: Source) -> Texture:
    """Import an image file. Only its header is read until the pixels are needed."""
    settings = texture_settings(source)
    size = measure_image(source.file, source.path)
    stored = fit_within(size, settings.max_size)
    return Texture(size, partial(decode_image, source.file, source.path, stored), settings)


@cache
def missing_texture() -> Texture:
    """The magenta chequers that missing sprites show."""
    return Texture.placeholder()


def _chequers(size: Size) -> Pixels:
    width, height = size
    odd = (np.arange(height)[:, None] * 4 // height + np.arange(width) * 4 // width) % 2
    return np.where(odd, _DARK, _MAGENTA).astype(np.uint32)


def _premultiplied(rgba: np.ndarray) -> Pixels:
    if rgba.ndim != 3 or rgba.shape[2] not in (3, 4) or not rgba.size:
        raise FootlightError(f"A texture needs an array of [rows, columns, 4], not {rgba.shape}.")
    if rgba.dtype != np.uint8:
        top = 1 if rgba.dtype.kind == "f" else 255
        if rgba.dtype.kind not in "fiu" or not (rgba.min() >= 0 and rgba.max() <= top):
            raise FootlightError("A texture needs integers from 0 to 255, or floats from 0 to 1.")
        rgba = np.rint(rgba * (255 / top)).astype(np.uint8)
    opaque = rgba.shape[2] == 3
    alpha = np.full(rgba.shape[:2], 255, np.uint32) if opaque else rgba[..., 3].astype(np.uint32)
    pixels = alpha << 24
    for channel, shift in enumerate((16, 8, 0)):
        pixels |= (rgba[..., channel] * alpha + 127) // 255 << shift
    return np.ascontiguousarray(pixels)
