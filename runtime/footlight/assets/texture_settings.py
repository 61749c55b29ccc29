"""An image's import settings, as its .meta file holds them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from footlight.assets.images import MAX_IMAGE_SIDE
from footlight.assets.schema import Count, Extent, Finite, Name, Positive, repeated

Filter = Literal["nearest", "linear"]
Rect = tuple[int, int, int, int]
Pivot = tuple[float, float]
Border = tuple[int, int, int, int]


class Slice(Struct, frozen=True, omit_defaults=True):
    """One sprite of a sliced image.

    `rect` is x, y, width and height in pixels from the top left. `pivot` runs from (0, 0) at the
    bottom left to (1, 1). `border` is the nine-slice border: left, bottom, right and top.
    """

    id: Name
    name: Name
    rect: tuple[Count, Count, Extent, Extent]
    pivot: tuple[Finite, Finite] = (0.5, 0.5)
    border: tuple[Count, Count, Count, Count] = (0, 0, 0, 0)


class TextureSettings(Struct, frozen=True):
    """`pivot` and `border` are those of the sprite that shows the whole image."""

    filter: Filter = "linear"
    pixels_per_unit: Positive = 100.0
    max_size: Annotated[int, Meta(ge=1, le=MAX_IMAGE_SIDE)] = MAX_IMAGE_SIDE
    pivot: tuple[Finite, Finite] = (0.5, 0.5)
    border: tuple[Count, Count, Count, Count] = (0, 0, 0, 0)
    sprites: tuple[Slice, ...] = ()

    def __post_init__(self) -> None:
        for key in ("id", "name"):
            if value := repeated(getattr(piece, key) for piece in self.sprites):
                raise ValueError(f"Two sprites have the {key} {value!r}")
