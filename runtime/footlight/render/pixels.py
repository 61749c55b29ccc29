"""Converting to and from the pixels of a render target."""

import numpy as np
from numpy.typing import NDArray

from footlight.maths import ColorLike, to_color

BLACK = 0xFF000000


def pack_color(color: ColorLike, opaque: bool = False) -> int:
    """A colour as premultiplied 0xAARRGGBB."""
    red, green, blue, alpha = (min(max(0.0, channel), 1.0) for channel in to_color(color))
    scale = 255 if opaque else 255 * alpha
    return (
        round(scale) << 24
        | round(red * scale) << 16
        | round(green * scale) << 8
        | round(blue * scale)
    )


def to_rgba(target: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """A copy of a drawn target as uint8 [row, column, RGBA]. A drawn target is opaque."""
    swapped = target & np.uint32(0xFF00FF00) | (target >> 16) & 0xFF | (target & 0xFF) << 16
    return np.ascontiguousarray(swapped).view(np.uint8).reshape(*target.shape, 4)
