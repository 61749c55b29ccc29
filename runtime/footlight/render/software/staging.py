"""Quads that need more than a blend: cuts, turned clips, stencils and colour effects.

Such a quad is drawn as usual, but onto a clear stage the size of a band. Each row of the stage is
then worked on, and blended onto the target. One thread draws all of a band, so it has the band's
stencil to itself.
"""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from footlight.jobs import helper
from footlight.jobs.arrays import F64Rows, U32Rows
from footlight.render import states as columns
from footlight.render.draw_list import COLOR_ONLY, WHITE
from footlight.render.software import spans
from footlight.render.software.quads import Band, first_pixel, snap
from footlight.world.matrices import Row

Pixels = Annotated[NDArray[np.uint32], "u4[:, :]"]
Shape = tuple[float, float, float, float, float, float]

# Pixels are tested a little right of and below their centres, which gives the top-left rule.
_CENTRE_X, _CENTRE_Y = 0.5 + 2.0**-12, 0.5 + 2.0**-13


@helper
def shape_at(rows: F64Rows, row: Row, first: int) -> Shape:
    """Six neighbouring columns of a row."""
    x, y, across_x = rows[row, first], rows[row, first + 1], rows[row, first + 2]
    return x, y, across_x, rows[row, first + 3], rows[row, first + 4], rows[row, first + 5]


@helper
def within(band: Band, shape: Shape) -> Band:
    """The part of a band whose pixels' centres are in the upright box around a shape."""
    x, y, across_x, across_y, down_x, down_y = shape
    x0, x1 = x + min(across_x, 0.0) + min(down_x, 0.0), x + max(across_x, 0.0) + max(down_x, 0.0)
    y0, y1 = y + min(across_y, 0.0) + min(down_y, 0.0), y + max(across_y, 0.0) + max(down_y, 0.0)
    if not abs(x0) + abs(x1) + abs(y0) + abs(y1) < 1e15:
        x0 = x1 = y0 = y1 = 0.0
    left = first_pixel(snap(x0), band.left, band.right)
    top = first_pixel(snap(y0), band.top, band.bottom)
    right, bottom = first_pixel(snap(x1), left, band.right), first_pixel(snap(y1), top, band.bottom)
    return Band(band.pixels, band.stride, left, right, top, bottom)


@helper
def _is_turned(states: F64Rows, state: int) -> bool:
    return abs(states[state, columns.CLIP + 3]) + abs(states[state, columns.CLIP + 4]) > 0.0


@helper
def is_needed(states: F64Rows, state: int, cuts: F64Rows, quad: int) -> bool:
    """Whether a quad must go by way of the stage."""
    total = states[state, columns.GREYSCALE] + states[state, columns.FLASH]
    for column in range(columns.STENCIL_TEST, columns.CUT):
        total += states[state, column]
    for column in range(6 if states[state, columns.CUT] else 0):
        total += abs(cuts[quad, column])
    turned = states[state, columns.CLIPPED] != 0.0 and _is_turned(states, state)
    return total != 0.0 or turned or states[state, columns.BLEND] == columns.MULTIPLY


@helper
def clear(area: Band, stage: U32Rows, band_top: int) -> Band:
    """Clear an area of the stage, and give it as a band to draw on."""
    stride = stage.strides[0]
    pixels: Any = np.int64(stage.ctypes.data) - band_top * stride
    for row in range(area.top, area.bottom):
        spans.fill(pixels + row * stride + 4 * area.left, area.right - area.left, 0)
    return Band(pixels, stride, area.left, area.right, area.top, area.bottom)


@helper
def _trim(
    left: int, right: int, row: int, shape: Shape, a: float, b: float, c: float
) -> tuple[int, int]:
    """The part of a row where `a * u + b * v + c`, in a shape's own space, is 0 or more."""
    x, y, across_x, across_y, down_x, down_y = shape
    area = across_x * down_y - across_y * down_x
    per_x, per_y = (a * down_y - b * across_y) / area, (b * across_x - a * down_x) / area
    at_zero = per_x * (_CENTRE_X - x) + per_y * (row + _CENTRE_Y - y) + c
    crossing = -at_zero / per_x
    if not math.isfinite(crossing):
        return left, right if at_zero >= 0.0 else left
    edge = math.ceil(min(max(crossing, float(left)), float(right)))
    return (edge, right) if per_x > 0.0 else (left, edge)


@helper
def _weight(value: float, whole: int) -> int:
    return int(min(value, 1.0) * whole + 0.5) if value > 0.0 else 0


@helper
def _recolor(line: Any, states: F64Rows, state: int) -> None:
    drain = _weight(states[state, columns.GREYSCALE], 256)
    flash = _weight(states[state, columns.FLASH], 256)
    goal = _weight(states[state, columns.FLASH_RED], 255) << 16
    goal |= _weight(states[state, columns.FLASH_GREEN], 255) << 8
    goal |= _weight(states[state, columns.FLASH_BLUE], 255)
    for i in range(len(line) if drain or flash else 0):
        pixel = np.int64(line[i])
        grey = (54 * (pixel >> 16 & 255) + 183 * (pixel >> 8 & 255) + 19 * (pixel & 255)) >> 8
        made = pixel & 0xFF000000
        for shift in (0, 8, 16):
            value = ((pixel >> shift & 255) * (256 - drain) + grey * drain) >> 8
            lit = ((goal >> shift & 255) * (pixel >> 24) + 127) // 255
            made |= (value * (256 - flash) + lit * flash) >> 8 << shift
        line[i] = made


@helper
def _multiply(target: Any, line: Any) -> None:
    for i in range(len(line)):
        source, behind = np.int64(line[i]), np.int64(target[i])
        made = behind & 0xFF000000
        for shift in (0, 8, 16):
            factor: Any = min((source >> shift & 255) + 255 - (source >> 24), 255)
            made |= ((behind >> shift & 255) * factor + 127) // 255 << shift
        target[i] = made


@helper
def _apply_stencil(line: Any, bits: Any, test: int, write: int) -> None:
    wanted = np.uint32(test)
    for i in range(len(line) if test else 0):
        line[i] = line[i] if bits[i] & wanted == wanted else np.uint32(0)
    bit = np.uint32(test + 1)
    value = bit if write == columns.SET else np.uint32(0)
    for i in range(len(line) if write else 0):
        bits[i] = bits[i] & ~bit | value if line[i] > np.uint32(COLOR_ONLY) else bits[i]


@helper
def present(
    target: Pixels,
    area: Band,
    band_top: int,
    stage: U32Rows,
    stencil: U32Rows,
    shape: Shape,
    states: F64Rows,
    state: int,
    cut: Shape,
) -> None:
    """Put onto an area of the target what a quad has left on the stage."""
    test, write = (
        int(states[state, columns.STENCIL_TEST]),
        int(states[state, columns.STENCIL_WRITE]),
    )
    clip, blend = shape_at(states, state, columns.CLIP), states[state, columns.BLEND]
    edges = 4 if states[state, columns.CLIPPED] and _is_turned(states, state) else 0
    for row in range(area.top, area.bottom):
        left, right = area.left, area.right
        for first in range(0, 6 if states[state, columns.CUT] else 0, 3):
            left, right = _trim(left, right, row, shape, cut[first], cut[first + 1], cut[first + 2])
        for edge in range(edges):
            sign, upright = 1.0 - 2.0 * (edge & 1), float(edge >> 1)
            a, b = sign * (1.0 - upright), sign * upright
            left, right = _trim(left, right, row, clip, a, b, float(edge & 1))
        line = stage[row - band_top][left:right]
        _apply_stencil(line, stencil[row - band_top][left:right], test, write)
        if states[state, columns.HIDDEN]:
            continue
        _recolor(line, states, state)
        if blend == columns.MULTIPLY:
            _multiply(target[row][left:right], line)
            continue
        for i in range(len(line) if blend == columns.ADD else 0):
            line[i] &= COLOR_ONLY
        source: Any = np.int64(line.ctypes.data)
        spans.blend(area.pixels + row * area.stride + 4 * left, source, len(line), WHITE)
