"""Drawing a draw list: the target is cut into bands of rows, which the threads share."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.jobs import helper, kernel, share, take_piece, thread_count
from footlight.jobs.arrays import I32, I64, F64Rows, I32Rows, I64Rows, U32Rows
from footlight.profiling import Profiler, marker
from footlight.render import draw_list as columns
from footlight.render import states as state_columns
from footlight.render.draw_list import DrawList, TextureSlots
from footlight.render.software import quads, spans, staging
from footlight.render.software.quads import LINE_COUNT, Band, Corners, Paint, first_pixel, snap
from footlight.render.software.simd import LANES
from footlight.render.software.staging import Pixels, shape_at
from footlight.world.matrices import Row

BAND_ROWS = 48  # A band stays in the processor's cache, and few small sprites straddle two.
_KEEP = -1  # In place of a background: draw over what is there.
FAR = 1e15  # In pixels. Past this a float cannot tell one pixel from the next.
_PIXELS_A_THREAD = 300_000  # Less work than this is done before another thread would wake.
_QUAD_COST = 100  # What setting a quad up costs, in pixels.
_CHUNK = 256
_ADDRESS, _WIDTH, _HEIGHT, _LINEAR = range(4)
_WANTED = -1


@helper
def snapped_corners(shapes: F64Rows, quad: Row) -> Corners:
    """A quad's corners on the grid of subpixels."""
    x, y = shapes[quad, columns.X], shapes[quad, columns.Y]
    right_x, right_y = x + shapes[quad, columns.ACROSS_X], y + shapes[quad, columns.ACROSS_Y]
    down_x, down_y = shapes[quad, columns.DOWN_X], shapes[quad, columns.DOWN_Y]
    return (
        (snap(x), snap(y)),
        (snap(right_x), snap(right_y)),
        (snap(right_x + down_x), snap(right_y + down_y)),
        (snap(x + down_x), snap(y + down_y)),
    )


@helper
def is_inside_texture(looks: I32Rows, quad: Row, textures: NDArray[Any]) -> bool:
    """Whether a quad's source is within the width and height in columns 1 and 2 of its slot."""
    slot = looks[quad, columns.TEXTURE]
    x, y = looks[quad, columns.SOURCE_X], looks[quad, columns.SOURCE_Y]
    return (
        0 <= x < x + looks[quad, columns.SOURCE_WIDTH] <= textures[slot, _WIDTH]
        and 0 <= y < y + looks[quad, columns.SOURCE_HEIGHT] <= textures[slot, _HEIGHT]
    )


@kernel
def _measure(
    count: int,
    order: I32,
    shapes: F64Rows,
    looks: I32Rows,
    textures: I64Rows,
    height: int,
    rows: I32Rows,
) -> float:
    """Note the rows that each quad may touch, and estimate the work in pixels.

    Quads that would take the raw addresses out of bounds get no rows. If a texture has no address
    yet, it is marked as wanted, and the result is negative.
    """
    work = 0.0
    for place in range(count):
        quad = order[place]
        x, y = shapes[quad, columns.X], shapes[quad, columns.Y]
        across_x, across_y = shapes[quad, columns.ACROSS_X], shapes[quad, columns.ACROSS_Y]
        down_x, down_y = shapes[quad, columns.DOWN_X], shapes[quad, columns.DOWN_Y]
        reach = (abs(across_y) + abs(down_y)) / 2 + 0.01
        size = abs(x) + abs(y) + abs(across_x) + abs(down_x) + reach
        rows[place, 0] = rows[place, 1] = 0
        slot = looks[quad, columns.TEXTURE]
        if not (size < FAR and 0 <= slot < len(textures) and looks[quad, columns.TINT] != 0):
            continue
        if textures[slot, _WIDTH] <= 0:
            textures[slot, _WIDTH], work = _WANTED, -math.inf
        elif is_inside_texture(looks, quad, textures):
            middle = y + (across_y + down_y) / 2
            rows[place, 0] = first_pixel(middle - reach, 0, height)
            rows[place, 1] = first_pixel(middle + reach, 0, height)
            work += abs(across_x * down_y - across_y * down_x) + _QUAD_COST
    return work


@helper
def _draw_quad(
    band: Band,
    quad: int,
    shapes: F64Rows,
    looks: I32Rows,
    textures: I64Rows,
    lines: I32Rows,
    kept: int,
) -> None:
    slot = looks[quad, columns.TEXTURE]
    paint = Paint(
        textures[slot, _ADDRESS],
        textures[slot, _WIDTH],
        textures[slot, _HEIGHT],
        textures[slot, _LINEAR],
        looks[quad, columns.SOURCE_X],
        looks[quad, columns.SOURCE_Y],
        looks[quad, columns.SOURCE_WIDTH],
        looks[quad, columns.SOURCE_HEIGHT],
        looks[quad, columns.TINT] & kept,
    )
    a, b, c, d = corners = snapped_corners(shapes, quad)
    if a[1] == b[1] and c[1] == d[1] and a[0] == d[0] and b[0] == c[0]:
        quads.draw_upright(band, paint, lines, a[0], a[1], c[0], c[1])
    else:
        quads.draw_slanted(band, paint, lines, corners)


@kernel
def _draw_bands(
    lane: int,
    tickets: I64,
    target: Pixels,
    background: int,
    count: int,
    order: I32,
    rows: I32Rows,
    shapes: F64Rows,
    looks: I32Rows,
    textures: I64Rows,
    states: F64Rows,
    cuts: F64Rows,
    scratch: I32Rows,
    stages: U32Rows,
    stencils: bool,
) -> None:
    height, width = target.shape
    pixels: Any = np.int64(target.ctypes.data)
    stride = target.strides[0]
    first_line = lane * (LINE_COUNT + 1)
    lines, found = scratch[first_line : first_line + LINE_COUNT], scratch[first_line + LINE_COUNT]
    stage, stencil = stages[2 * lane * BAND_ROWS :], stages[(2 * lane + 1) * BAND_ROWS :]
    while True:
        top = take_piece(tickets) * BAND_ROWS
        if top >= height:
            return
        bottom = min(top + BAND_ROWS, height)
        if background != _KEEP:
            for row in range(top, bottom):
                spans.fill(pixels + row * stride, width, background)
        band = Band(pixels, stride, 0, width, top, bottom)
        if stencils:
            staging.clear(band, stencil, top)
        for start in range(0, count, _CHUNK):
            # Gathering a chunk's quads without a branch spares a misprediction for each.
            hits = 0
            for place in range(start, min(start + _CHUNK, count)):
                found[hits] = place
                hits += (rows[place, 0] < bottom) & (rows[place, 1] > top)
            for hit in range(hits):
                quad = order[found[hit]]
                state = looks[quad, columns.STATE]
                area, onto, staged, adds = band, band, False, state == columns.ADDITIVE
                if columns.PLAIN_STATES <= state < len(states):
                    if states[state, state_columns.CLIPPED]:
                        area = staging.within(band, shape_at(states, state, state_columns.CLIP))
                    staged = staging.is_needed(states, state, cuts, quad)
                    adds = states[state, state_columns.BLEND] == state_columns.ADD and not staged
                    onto = area
                    if staged:
                        area = staging.within(area, shape_at(shapes, quad, 0))
                        onto = staging.clear(area, stage, top)
                kept = columns.COLOR_ONLY if adds else columns.WHITE
                _draw_quad(onto, quad, shapes, looks, textures, lines, kept)
                if staged:
                    shape, cut = shape_at(shapes, quad, 0), shape_at(cuts, quad, 0)
                    staging.present(target, area, top, stage, stencil, shape, states, state, cut)


class Rasteriser:
    """Draws draw lists into arrays of premultiplied 0xAARRGGBB pixels."""

    def __init__(self, threads: int | None = None, profiler: Profiler | None = None) -> None:
        self.threads = threads or thread_count()
        self._profiler, self._marker = profiler, marker("Rasterise bands", "Rendering")
        self._rows = np.empty((0, 2), np.int32)
        self._scratch = np.empty((0, 0), np.int32)
        self._stages = np.empty((0, 0), np.uint32)
        self._textures = np.empty((0, 4), np.int64)
        self._texels: list[NDArray[np.uint32]] = []  # Keeps the addresses in `_textures` valid.
        #: The size of the textures that it has drawn from and still holds.
        self.texture_bytes = 0
        self._slots: tuple[TextureSlots | None, int] = None, 0

    def draw(self, draw_list: DrawList, target: Pixels, background: int | None = None) -> None:
        """Draw a finished list, after filling the target with `background` if there is one."""
        if target.ndim != 2 or target.dtype != np.uint32:
            raise ValueError("The target must be a uint32 array of [height, width].")
        height, width = target.shape
        if target.size == 0:
            return
        if not target.flags.writeable or (width > 1 and target.strides[1] != 4):
            raise ValueError("The target must be writable, with each row in one piece.")
        self._follow(draw_list.slots)
        count, order = draw_list.count, draw_list.order
        if len(self._rows) < count:
            self._rows = np.empty((len(order), 2), np.int32)
        arrays = draw_list.shapes, draw_list.looks, self._textures
        while (work := _measure(count, order, *arrays, height, self._rows)) < 0:
            self._load_wanted(draw_list.slots)
        work += target.size / 2
        threads = int(min(self.threads, 1 + work / _PIXELS_A_THREAD, 1 + height / BAND_ROWS))
        lines, length = self.threads * (LINE_COUNT + 1), max(width + LANES, _CHUNK)
        if self._scratch.shape[0] < lines or self._scratch.shape[1] < length:
            self._scratch = np.empty((lines, (length + 15) & -16), np.int32)
        fill = _KEEP if background is None else background
        states, stencils = draw_list.states[: draw_list.state_count], False
        if len(states) > columns.PLAIN_STATES:
            stencils = bool(states[:, state_columns.STENCIL_TEST : state_columns.HIDDEN].any())
            if len(self._stages) < 2 * threads * BAND_ROWS or self._stages.shape[1] < length:
                self._stages = np.empty((2 * self.threads * BAND_ROWS, length), np.uint32)
        extras = states, draw_list.cuts, self._scratch, self._stages, stencils
        share(self._work, threads, target, fill, count, order, self._rows, *arrays, *extras)

    def _work(self, lane: int, *arguments: Any) -> None:
        profiler = self._profiler if lane else None  # The caller's own share is in its marker.
        if profiler is not None:
            profiler.begin(self._marker)
        _draw_bands(lane, *arguments)
        if profiler is not None:
            profiler.end()

    def _follow(self, slots: TextureSlots) -> None:
        if self._slots != (slots, slots.version):
            self._slots, self._texels = (slots, slots.version), []
            self._textures, self.texture_bytes = self._textures[:0], 0
        if added := len(slots.textures) - len(self._textures):
            self._textures = np.concatenate((self._textures, np.zeros((added, 4), np.int64)))

    def _load_wanted(self, slots: TextureSlots) -> None:
        """Reading a texture's pixels decodes it, so only those in view are read."""
        for slot in np.flatnonzero(self._textures[:, _WIDTH] == _WANTED):
            texture = slots.textures[slot]
            texels = np.ascontiguousarray(texture.pixels, np.uint32)
            if min(texels.shape) < 2:  # The linear filter reads two rows and two columns.
                texels = np.pad(texels, (0, 1), "edge")
            self._texels.append(texels)
            self.texture_bytes += texels.nbytes
            height, width = texels.shape
            self._textures[slot] = texels.ctypes.data, width, height, texture.filter == "linear"
