"""Drawing one quad into a band of rows, on the pixels that OpenGL would choose.

Corners snap to 1/256 of a pixel. A pixel is drawn when its centre is inside the quad or on a top
or left edge, so quads that share an edge neither overlap nor leave a gap. Sampling never leaves
the quad's source rectangle.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from footlight.jobs import helper
from footlight.jobs.arrays import I32Rows
from footlight.render.software import simd, spans
from footlight.render.software.simd import EACH_BYTE, LANES, WEIGHT_BITS, WHOLE

# A thread's scratch lines.
LINE, UPPER, LOWER, COLUMNS, WEIGHTS, LINE_COUNT = range(6)
# Round numbers often fall exactly between two answers. Tipping them one way keeps the noise of
# floating point from deciding differently for neighbours.
_TIP = 2.0**-17


class Band(NamedTuple):
    """The part of the target that may be drawn on. `pixels` is the address of row 0."""

    pixels: int
    stride: int
    left: int
    right: int
    top: int
    bottom: int


class Paint(NamedTuple):
    """A rectangle of a texture, and how to apply it."""

    texels: int
    texture_width: int
    texture_height: int
    linear: int
    x: int
    y: int
    width: int
    height: int
    tint: int


@helper
def snap(coordinate: float) -> float:
    """A coordinate on the grid of subpixels."""
    return np.floor(coordinate * 256.0 + (0.5 + _TIP)) * (1 / 256)


@helper
def first_pixel(edge: float, lowest: int, highest: int) -> int:
    """The first pixel whose centre is at or past an edge, kept within limits."""
    return min(max(math.ceil(edge - 0.5), lowest), highest)


@helper
def _line(lines: I32Rows, which: int) -> Any:
    return np.int64(lines.ctypes.data) + which * lines.strides[0]


@helper
def _nearest(place: float, size: int) -> int:
    return min(max(int(place + _TIP), 0), size - 1)


@helper
def _linear(place: float, origin: int, size: int, limit: int) -> tuple[int, int]:
    """The first of the two texels around a place, and the weight of the second in each byte."""
    fixed = min(max(int((place - 0.5) * WHOLE + 0.5), 0), (size - 1) * WHOLE) + origin * WHOLE
    texel = min(fixed >> WEIGHT_BITS, limit - 2)
    return texel, (fixed - texel * WHOLE) * EACH_BYTE


@helper
def _mix_columns(line: int, row: int, lines: I32Rows, count: int) -> None:
    columns, weights = _line(lines, COLUMNS), _line(lines, WEIGHTS)
    for at in range(0, 4 * count, 4 * LANES):
        simd.mix_columns(line + at, row, columns + at, weights + at)


@helper
def draw_upright(
    band: Band, paint: Paint, lines: I32Rows, x0: float, y0: float, x1: float, y1: float
) -> None:
    """Draw a quad whose source's top left lands on (x0, y0) and bottom right on (x1, y1)."""
    left = first_pixel(min(x0, x1), band.left, band.right)
    count = first_pixel(max(x0, x1), band.left, band.right) - left
    top = first_pixel(min(y0, y1), band.top, band.bottom)
    bottom = first_pixel(max(y0, y1), band.top, band.bottom)
    if count <= 0 or bottom <= top:
        return
    du, dv = paint.width / (x1 - x0), paint.height / (y1 - y0)
    u = (left + 0.5 - x0) * du
    target, pitch = band.pixels + top * band.stride + 4 * left, 4 * paint.texture_width
    corner = paint.texels + paint.y * pitch + 4 * paint.x
    on_texels = abs(du) == 1.0 and abs(dv) == 1.0 and x0 == np.floor(x0) and y0 == np.floor(y0)
    line, room = _line(lines, LINE), band.right - left
    # Tables run to a whole number of vectors; the spare entries are clamped like the rest.
    entries = (count + LANES - 1) & -LANES

    if paint.linear and not on_texels:
        for i in range(entries):
            pair = _linear(u + i * du, paint.x, paint.width, paint.texture_width)
            lines[COLUMNS, i], lines[WEIGHTS, i] = pair
        # Each source row is filtered sideways once, and kept while the next target rows need it.
        upper, lower, held = _line(lines, UPPER), _line(lines, LOWER), -2
        for y in range(top, bottom):
            row, weight = _linear((y + 0.5 - y0) * dv, paint.y, paint.height, paint.texture_height)
            if abs(row - held) == 1:
                upper, lower = lower, upper
            if row != held and row != held + 1:
                _mix_columns(upper, paint.texels + row * pitch, lines, count)
            if row != held and row != held - 1:
                _mix_columns(lower, paint.texels + (row + 1) * pitch, lines, count)
            held = row
            for at in range(0, 4 * count, 4 * LANES):
                simd.mix_lines(line + at, upper + at, lower + at, weight)
            spans.blend(target, line, spans.pad(line, count, room), paint.tint)
            target += band.stride
    else:
        for i in range(entries):
            lines[COLUMNS, i] = _nearest(u + i * du, paint.width)
        columns, held, padded = _line(lines, COLUMNS), -1, count
        for y in range(top, bottom):
            row = _nearest((y + 0.5 - y0) * dv, paint.height)
            if row != held:
                for at in range(0, 4 * count, 4 * LANES):
                    simd.pick_columns(line + at, corner + row * pitch, columns + at)
                held, padded = row, spans.pad(line, count, room)
            spans.blend(target, line, padded, paint.tint)
            target += band.stride


Point = tuple[float, float]
Edge = tuple[float, float, float]
Corners = tuple[Point, Point, Point, Point]


@helper
def is_upright(corners: Corners) -> bool:
    """Whether the source's rows lie along the target's."""
    a, b, c, d = corners
    return (a[1] == b[1]) & (c[1] == d[1]) & (a[0] == d[0]) & (b[0] == c[0])


@helper
def _edge(a: Point, b: Point) -> Edge:
    """x, y and slope, from the upper end, so that both quads at an edge get the same numbers."""
    if b[1] < a[1]:
        a, b = b, a
    return a[0], a[1], (b[0] - a[0]) / (b[1] - a[1])


@helper
def _sides(a: Point, b: Point, c: Point, d: Point, area: float) -> tuple[Edge, Edge]:
    """The opposite edges ab and cd as (left, right). A level one limits only the rows."""
    if (b[1] - a[1] + c[1] - d[1]) * area > 0.0:
        a, b, c, d = c, d, a, b
    left = _edge(a, b) if a[1] != b[1] else (-math.inf, 0.0, 0.0)
    return left, _edge(c, d) if c[1] != d[1] else (math.inf, 0.0, 0.0)


@helper
def _crossing(edge: Edge, y: float) -> float:
    return edge[0] + (y - edge[1]) * edge[2]


@helper
def draw_slanted(band: Band, paint: Paint, lines: I32Rows, corners: Corners) -> None:
    """Draw any quad. The corners go clockwise round the source, from its top left."""
    a, b, c, d = corners
    across_x, across_y, down_x, down_y = b[0] - a[0], b[1] - a[1], d[0] - a[0], d[1] - a[1]
    area = across_x * down_y - across_y * down_x
    if area == 0.0:
        return
    left_1, right_1 = _sides(a, b, c, d, area)
    left_2, right_2 = _sides(b, c, d, a, area)
    unit = WHOLE if paint.linear else 1
    shift = 0.5 - WHOLE / 2 if paint.linear else _TIP
    u_scale, v_scale = unit * paint.width / area, unit * paint.height / area
    du_dx, du_dy = down_y * u_scale, -down_x * u_scale
    dv_dx, dv_dy = -across_y * v_scale, across_x * v_scale
    u_last, v_last = float((paint.width - 1) * unit), float((paint.height - 1) * unit)
    texels, width, height = paint.texels, paint.texture_width, paint.texture_height
    line = _line(lines, LINE)

    top = first_pixel(min(a[1], b[1], c[1], d[1]), band.top, band.bottom)
    for row in range(top, first_pixel(max(a[1], b[1], c[1], d[1]), band.top, band.bottom)):
        y = row + 0.5
        start = max(_crossing(left_1, y), _crossing(left_2, y), float(band.left))
        end = min(_crossing(right_1, y), _crossing(right_2, y), float(band.right))
        if not start < end:
            continue
        left = math.ceil(start - 0.5)
        count = math.ceil(end - 0.5) - left
        x, y = left + 0.5 - a[0], y - a[1]
        across = x * du_dx + y * du_dy + shift, du_dx, u_last, paint.x * unit
        down = x * dv_dx + y * dv_dy + shift, dv_dx, v_last, paint.y * unit
        if paint.linear:
            for done in range(0, count, LANES):
                simd.sample_linear(line + 4 * done, done, texels, width, height, across, down)
        else:
            for done in range(0, count, LANES):
                simd.sample_nearest(line + 4 * done, done, texels, width, across, down)
        target = band.pixels + row * band.stride + 4 * left
        spans.blend(target, line, spans.pad(line, count, band.right - left), paint.tint)
