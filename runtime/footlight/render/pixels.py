"""Converting to and from the pixels of a render target."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from footlight.jobs import kernel
from footlight.jobs.arrays import U32Rows
from footlight.maths import ColorLike, to_color
from footlight.render.software import spans

BLACK = 0xFF000000


def pack_color(color: ColorLike, opaque: bool = False) -> int:
    """A colour as premultiplied 0xAARRGGBB."""
    color = to_color(color)
    return _pack(opaque, color.r, color.g, color.b, color.a)


@lru_cache(maxsize=64)  # Each camera's background is packed every frame.
def _pack(opaque: bool, *channels: float) -> int:
    red, green, blue, alpha = (min(max(0.0, channel), 1.0) for channel in channels)
    scale = 255 if opaque else 255 * alpha
    return (
        round(scale) << 24
        | round(red * scale) << 16
        | round(green * scale) << 8
        | round(blue * scale)
    )


@kernel
def _swap_red_and_blue(pixels: U32Rows) -> None:
    spans.swap_red_and_blue(pixels.ctypes.data, pixels.size)


def to_rgba(target: NDArray[np.uint32], *, in_place: bool = False) -> NDArray[np.uint8]:
    """A drawn target, which is opaque, as uint8 [row, column, RGBA]."""
    pixels = target if in_place else target.copy()
    _swap_red_and_blue(pixels)
    return pixels.view(np.uint8).reshape(*pixels.shape, 4)
