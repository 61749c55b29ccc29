"""Smooth lines over a drawn picture, for gizmos and outlines by the ten thousand."""

import math

import numpy as np

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import I64, F64Rows, U32Rows


@helper
def _blend(below: int, color: int, cover: int) -> int:
    """A premultiplied colour, `cover` 256ths of it, over an opaque pixel."""
    keep = 256 - (((color >> 24) * cover + 255) >> 8)
    red_blue = ((color & 0xFF00FF) * cover >> 8 & 0xFF00FF) + (
        (below & 0xFF00FF) * keep >> 8 & 0xFF00FF
    )
    green = ((color & 0xFF00) * cover >> 8 & 0xFF00) + ((below & 0xFF00) * keep >> 8 & 0xFF00)
    return 0xFF000000 | red_blue | green


@kernel
def draw_lines(target: U32Rows, lines: F64Rows, colors: I64, thickness: float) -> None:
    """Draw rows of (x0, y0, x1, y1), in pixels from the top left. Those not finite are skipped.

    `colors` holds a premultiplied 0xAARRGGBB for each line, or one for all.
    """
    for index in range(len(lines)):
        x0, y0, x1, y1 = lines[index, 0], lines[index, 1], lines[index, 2], lines[index, 3]
        color = colors[min(index, len(colors) - 1)]
        breadth, length = target.shape
        steep = abs(y1 - y0) > abs(x1 - x0)
        if steep:
            x0, y0, x1, y1, length, breadth = y0, x0, y1, x1, breadth, length
        if x0 > x1:
            x0, y0, x1, y1 = x1, y1, x0, y0
        slope = (y1 - y0) / (x1 - x0)
        if not (math.isfinite(slope + x0 + x1) and x1 > 0 and x0 < length):
            continue
        half = thickness / 2 * math.sqrt(1 + slope * slope)
        if max(y0, y1) < -half or min(y0, y1) > breadth + half:
            continue
        for along in range(int(max(x0 + 0.5, 0.0)), int(min(x1 + 0.5, float(length)))):
            middle = y0 + (along + 0.5 - x0) * slope
            low, high = max(middle - half, 0.0), min(middle + half, float(breadth))
            if low >= high:
                continue
            for across in range(int(low), math.ceil(high)):
                cover = int(256 * (min(high, across + 1.0) - max(low, float(across))))
                row, column = (along, across) if steep else (across, along)
                target[row, column] = _blend(int(np.int64(target[row, column])), color, cover)
