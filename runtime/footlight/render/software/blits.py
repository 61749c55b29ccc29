"""Quads that put one texel on each pixel, as most sprites and glyphs do.

Setting such a quad up costs as much as blending it, so that is done once, in whole numbers, and
not again by each band that it touches.
"""

import math
from typing import Any

import numpy as np

from footlight.jobs import helper, prefetch
from footlight.jobs.arrays import I32Rows
from footlight.render.software import spans
from footlight.render.software.quads import Band, Corners, Paint, is_upright

# Columns of a blit, cut to the target. TEXEL counts from the texture's first to the one drawn at
# (LEFT, TOP); it is NONE for any other kind of quad.
LEFT, RIGHT, TOP, TEXEL, SLOT, TINT, STATE, WIDTH = range(8)
NONE = -1


@helper
def is_blit(paint: Paint, corners: Corners) -> bool:
    """Whether a quad is upright and unscaled, and its filter would change nothing."""
    (x0, y0), _, (x1, y1), _ = corners
    unscaled = (x1 - x0 == paint.width) & (y1 - y0 == paint.height) & is_upright(corners)
    return unscaled and (not paint.linear or (x0 == np.floor(x0) and y0 == np.floor(y0)))


@helper
def note(
    blits: I32Rows, place: Any, paint: Paint, x: float, y: float, width: int, height: int
) -> tuple[int, int]:
    """Note a blit whose top left is at (x, y). Returns the rows of the target that it covers."""
    first_column, first_row = math.ceil(x - 0.5), math.ceil(y - 0.5)
    left, right = max(first_column, 0), min(first_column + paint.width, width)
    top, bottom = max(first_row, 0), min(first_row + paint.height, height)
    if left >= right or top >= bottom:
        return 0, 0
    blits[place, LEFT], blits[place, RIGHT], blits[place, TOP] = left, right, top
    row, column = paint.y + top - first_row, paint.x + left - first_column
    blits[place, TEXEL] = row * paint.texture_width + column
    return top, bottom


@helper
def draw(
    band: Band,
    blits: I32Rows,
    place: Any,
    end: int,
    texels: int,
    pitch: int,
    tint: int,
    upcoming: int,
) -> None:
    """Draw a blit's rows before `end`, and fetch as many from the address `upcoming` on."""
    left, top = max(blits[place, LEFT], band.left), max(blits[place, TOP], band.top)
    count = min(blits[place, RIGHT], band.right) - left
    target = band.pixels + top * band.stride + 4 * left
    source = texels + 4 * (blits[place, TEXEL] + left - blits[place, LEFT])
    source += (top - blits[place, TOP]) * pitch
    for _ in range(top, min(end, band.bottom)):
        prefetch(upcoming)
        prefetch(upcoming + 60)
        spans.blend(target, source, count, tint)
        target, source, upcoming = target + band.stride, source + pitch, upcoming + band.stride
