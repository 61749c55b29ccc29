"""Sprites: rectangles of a texture, with a pivot and a size in units."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from footlight.assets.asset import Asset, Origin, revision
from footlight.assets.texture import Texture, missing_texture
from footlight.assets.texture_settings import Border, Filter, Pivot, Rect
from footlight.errors import FootlightError

_CIRCLE_PIXELS = 256


class Region(NamedTuple):
    """What a renderer needs of a sprite.

    `x`, `y`, `width` and `height` are the texels as they are stored, from the top left. If
    `rotated`, they are stored turned 90 degrees clockwise, so `width` is the picture's height.
    `left` to `top` are the quad in units about the pivot, with trimming applied.
    """

    texture: Texture
    x: int
    y: int
    width: int
    height: int
    rotated: bool
    left: float
    bottom: float
    right: float
    top: float


class Frame(NamedTuple):
    """Where a sprite lies in its image, in that image's pixels.

    `rect` is as stored, or None for the whole image. `trim` is the picture's x and y within the
    untrimmed frame, from the top left, and that frame's width and height.
    """

    rect: Rect | None
    pivot: Pivot = (0.5, 0.5)
    border: Border = (0, 0, 0, 0)
    rotated: bool = False
    trim: Rect | None = None


class Sprite(Asset):
    """A picture to draw.

    `rect` is x, y, width and height in pixels from the texture's top left. `pivot` runs from
    (0, 0) at the bottom left to (1, 1). `border` is for nine-slicing: left, bottom, right, top.
    """

    _region: Region
    _region_revision = -1

    def __init__(
        self,
        texture: Texture,
        pixels_per_unit: float = 100,
        rect: Iterable[int] | None = None,
        pivot: Iterable[float] = (0.5, 0.5),
        border: Iterable[int] = (0, 0, 0, 0),
    ) -> None:
        if not isinstance(texture, Texture):
            hint = "Make one with Texture.from_array, or fl.load(path, fl.Texture)."
            raise FootlightError(f"A Sprite needs a Texture, not {type(texture).__name__}. {hint}")
        if not (isinstance(pixels_per_unit, int | float | np.number) and pixels_per_unit > 0):
            raise FootlightError(f"pixels_per_unit must be above 0, not {pixels_per_unit!r}.")
        self.texture = texture
        self._pixels_per_unit: float | None = float(pixels_per_unit)
        self.frame = Frame(
            None if rect is None else _numbers(rect, 4, int, "rect"),
            _numbers(pivot, 2, float, "pivot"),
            _numbers(border, 4, int, "border"),
        )
        self._refuse_misfit()

    @classmethod
    def placeholder(cls) -> Self:
        texture = missing_texture()
        return cls(texture, pixels_per_unit=texture.width)

    @staticmethod
    @cache
    def square() -> Sprite:
        """A white square, one unit wide."""
        return _built_in("square", np.full((4, 4), 255), "nearest")

    @staticmethod
    @cache
    def circle() -> Sprite:
        """A white disc, one unit wide."""
        radius = _CIRCLE_PIXELS / 2
        offsets = np.arange(_CIRCLE_PIXELS) + 0.5 - radius
        coverage = np.clip(radius + 0.5 - np.hypot(offsets[:, None], offsets), 0, 1)
        return _built_in("circle", np.rint(coverage * 255), "linear")

    @property
    def missing(self) -> bool:
        return super().missing or self.texture.missing or not self.fits

    @property
    def pixels_per_unit(self) -> float:
        """How many of the image's pixels make one unit of the world."""
        return self._pixels_per_unit or self.texture.settings.pixels_per_unit

    @property
    def rect(self) -> Rect:
        """x, y, width and height in the image, in pixels from its top left."""
        return self.frame.rect or (0, 0, *self.texture.source_size)

    @property
    def pivot(self) -> Pivot:
        """The point that sits at the object's position, from (0, 0) bottom left to (1, 1)."""
        return self.frame.pivot

    @property
    def border(self) -> Border:
        """The nine-slice border in pixels: left, bottom, right, top."""
        return self.frame.border

    @property
    def pixel_size(self) -> tuple[int, int]:
        """Width and height in pixels, upright and untrimmed."""
        return self.frame.trim[2:] if self.frame.trim else self._upright_size()

    @property
    def size(self) -> tuple[float, float]:
        """Width and height in units, untrimmed."""
        width, height = self.pixel_size
        return width / self.pixels_per_unit, height / self.pixels_per_unit

    @property
    def fits(self) -> bool:
        """Whether the rectangle lies within the image, which may have shrunk since it was cut."""
        x, y, width, height = self.rect
        across, down = self.texture.source_size
        return 0 <= x < x + width <= across and 0 <= y < y + height <= down

    @property
    def region(self) -> Region:
        """The texels and the quad to draw. It follows atlases and reloads."""
        if self._region_revision != (now := revision()):
            region = self.own_region
            if self.origin and self.origin.database and not self.missing:
                region = self.origin.database.atlases.redirect(self, region)
            self._region, self._region_revision = region, now
        return self._region

    @property
    def own_region(self) -> Region:
        """`region` as it is with no atlas."""
        if not self.fits:
            return Sprite.placeholder().own_region
        texture, unit = self.texture, self.pixels_per_unit
        x, y, width, height = self.rect
        x, width = _scaled_span(x, width, texture.source_size[0], texture.width)
        y, height = _scaled_span(y, height, texture.source_size[1], texture.height)
        across, down = self._upright_size()
        inset_x, inset_y, full_width, full_height = self.frame.trim or (0, 0, across, down)
        left = inset_x - self.pivot[0] * full_width
        top = (1 - self.pivot[1]) * full_height - inset_y
        quad = left / unit, (top - down) / unit, (left + across) / unit, top / unit
        return Region(texture, x, y, width, height, self.frame.rotated, *quad)

    def prepare(self) -> None:
        super().prepare()
        if self.texture.missing:
            self.texture.prepare()
        self._refuse_misfit()
        self.region.texture.prepare()

    def _refuse_misfit(self) -> None:
        if not self.fits:
            width, height = self.texture.source_size
            reason = f"The rect {self.rect} is outside the {width} x {height} texture."
            raise FootlightError(reason, self.path)

    def _upright_size(self) -> tuple[int, int]:
        _, _, width, height = self.rect
        return (height, width) if self.frame.rotated else (width, height)


def imported_sprite(texture: Texture, frame: Frame, pixels_per_unit: float | None = None) -> Sprite:
    """A sprite of an imported image. Unless it has its own, it follows its pixels per unit."""
    sprite = Sprite.__new__(Sprite)
    sprite.texture, sprite.frame, sprite._pixels_per_unit = texture, frame, pixels_per_unit
    return sprite


def sprites_of(owner: Asset, keys: Iterable[str]) -> list[Sprite]:
    """The database's sprites for some parts of a loaded asset."""
    origin = owner.origin
    if origin is None or origin.database is None or owner.missing:
        return []
    ids = (f"{origin.id}/{key}" if key else origin.id for key in keys)
    return [origin.database.resolve({"asset": part_id}, Sprite) for part_id in ids]


#: What makes each sprite that needs no file, by its reference. Features add theirs.
BUILT_IN_SPRITES: dict[str, Callable[[], Sprite]] = {
    "builtin/square": Sprite.square,
    "builtin/circle": Sprite.circle,
}


def built_in_sprite(name: str | None) -> Sprite | None:
    """The sprite that a reference such as "builtin/square" stands for, if any."""
    make = BUILT_IN_SPRITES.get(name or "")
    return make() if make else None


def _built_in(name: str, alpha: np.ndarray, filter: Filter) -> Sprite:
    texture = Texture.from_pixels(alpha.astype(np.uint32) * np.uint32(0x01010101), filter)
    sprite = Sprite(texture, pixels_per_unit=texture.width)
    sprite.origin = Origin(f"builtin/{name}", f"builtin/{name}")
    texture.origin = Origin(None, None, part_name=name)
    return sprite


def _scaled_span(start: int, length: int, source: int, stored: int) -> tuple[int, int]:
    first = min(round(start * stored / source), stored - 1)
    return first, max(1, round((start + length) * stored / source) - first)


def _numbers(values: Iterable[float], count: int, kind: type, name: str) -> tuple:
    try:
        given = tuple(values)
        if len(given) == count and all(math.isfinite(v) and kind(v) == v for v in given):
            return tuple(map(kind, given))
    except TypeError:
        pass
    whole = "whole " if kind is int else ""
    raise FootlightError(f"{name} must be {count} {whole}numbers, not {values!r}.")
