"""Drawing a draw list: the target is cut into bands of rows, which the threads share."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.jobs import helper, kernel, prefetch, share, take_piece, thread_count
from footlight.jobs.arrays import I32, I64, F64Rows, I32Rows, I64Rows, U32Rows
from footlight.profiling import Profiler, marker
from footlight.render import draw_list as columns
from footlight.render import states as state_columns
from footlight.render.draw_list import DrawList, TextureSlots
from footlight.render.software import blits, quads, spans, staging
from footlight.render.software.quads import LINE_COUNT, Band, Corners, Paint, first_pixel, snap
from footlight.render.software.simd import LANES
from footlight.render.software.staging import Pixels, shape_at
from footlight.world.matrices import Row

BAND_ROWS = 64  # A band stays in the processor's cache, and few small sprites straddle two.
_FEWEST_ROWS = 24
_KEEP = -1  # In place of a background: draw over what is there.
FAR = 1e15  # In pixels. Past this a float cannot tell one pixel from the next.
_PIXELS_A_THREAD = 300_000  # Less work than this is done before another thread would wake.
_QUAD_COST = 100  # What setting a quad up costs, in pixels.
_CHUNK = 2048
_AHEAD = 16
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


@helper
def _paint(looks: I32Rows, quad: Row, textures: I64Rows, tint: int) -> Paint:
    slot = np.uint32(looks[quad, columns.TEXTURE])
    return Paint(
        textures[slot, _ADDRESS],
        textures[slot, _WIDTH],
        textures[slot, _HEIGHT],
        textures[slot, _LINEAR],
        looks[quad, columns.SOURCE_X],
        looks[quad, columns.SOURCE_Y],
        looks[quad, columns.SOURCE_WIDTH],
        looks[quad, columns.SOURCE_HEIGHT],
        tint,
    )


@helper
def _fetch(shapes: F64Rows, looks: I32Rows, quad: Row) -> None:
    """Sorting scatters the rows, so the processor cannot guess the next."""
    prefetch(shapes.ctypes.data + quad * shapes.strides[0])
    prefetch(shapes.ctypes.data + (quad + 1) * shapes.strides[0] - 1)
    prefetch(looks.ctypes.data + quad * looks.strides[0])


@kernel
def _measure(
    count: int,
    order: I32,
    shapes: F64Rows,
    looks: I32Rows,
    textures: I64Rows,
    width: int,
    height: int,
    rows: I32Rows,
    notes: I32Rows,
) -> float:
    """Note the rows that each quad may touch and which are blits, and estimate the work in pixels.

    Quads that would take the raw addresses out of bounds get no rows. If a texture has no address
    yet, it is marked as wanted, and the result is negative.
    """
    work = 0.0
    for place in range(np.uint64(count)):
        quad = np.uint32(order[place])
        ahead: Any = np.int64(place) + _AHEAD
        _fetch(shapes, looks, order[min(ahead, count - 1)])
        x, y, across_x, across_y, down_x, down_y = shape_at(shapes, quad, 0)
        reach = (abs(across_y) + abs(down_y)) / 2 + 0.01
        size = abs(x) + abs(y) + abs(across_x) + abs(down_x) + reach
        rows[place, 0] = rows[place, 1] = 0
        slot, tint = looks[quad, columns.TEXTURE], looks[quad, columns.TINT]
        if not (size < FAR and 0 <= slot < len(textures) and tint != 0):
            continue
        if textures[slot, _WIDTH] <= 0:
            textures[slot, _WIDTH], work = _WANTED, -math.inf
        elif is_inside_texture(looks, quad, textures):
            work += abs(across_x * down_y - across_y * down_x) + _QUAD_COST
            notes[place, blits.SLOT], notes[place, blits.TINT] = slot, tint
            notes[place, blits.STATE] = looks[quad, columns.STATE]
            paint, corners = _paint(looks, quad, textures, tint), snapped_corners(shapes, quad)
            if blits.is_blit(paint, corners):
                x, y = corners[0]
                top, bottom = blits.note(notes, place, paint, x, y, width, height)
            else:
                notes[place, blits.TEXEL] = blits.NONE
                middle = y + (across_y + down_y) / 2
                top = first_pixel(middle - reach, 0, height)
                bottom = first_pixel(middle + reach, 0, height)
            rows[place, 0], rows[place, 1] = top, bottom
    return work


@helper
def _draw_quad(band: Band, paint: Paint, corners: Corners, lines: I32Rows) -> None:
    if quads.is_upright(corners):
        a, _, c, _ = corners
        quads.draw_upright(band, paint, lines, a[0], a[1], c[0], c[1])
    else:
        quads.draw_slanted(band, paint, lines, corners)


@kernel
def _draw_bands(
    lane: int,
    tickets: I64,
    target: Pixels,
    edges: I64,
    background: int,
    count: int,
    order: I32,
    rows: I32Rows,
    notes: I32Rows,
    shapes: F64Rows,
    looks: I32Rows,
    textures: I64Rows,
    states: F64Rows,
    cuts: F64Rows,
    scratch: I32Rows,
    stages: U32Rows,
    stencils: bool,
) -> None:
    width = target.shape[1]
    pixels: Any = np.int64(target.ctypes.data)
    stride = target.strides[0]
    first_line = lane * (LINE_COUNT + 1)
    lines, found = scratch[first_line : first_line + LINE_COUNT], scratch[first_line + LINE_COUNT]
    stage, stencil = stages[2 * lane * BAND_ROWS :], stages[(2 * lane + 1) * BAND_ROWS :]
    while True:
        piece = take_piece(tickets)
        if piece + 1 >= len(edges):
            return
        top, bottom = edges[piece], edges[piece + 1]
        if background != _KEEP:
            for row in range(top, bottom):
                spans.fill(pixels + row * stride, width, background)
        band = Band(pixels, stride, 0, width, top, bottom)
        if stencils:
            staging.clear(band, stencil, top)
        for start in range(0, count, _CHUNK):
            # Gathering a chunk's quads without a branch spares a misprediction for each.
            hits = 0
            for each in range(np.uint64(start), np.uint64(min(start + _CHUNK, count))):
                found[np.uint64(hits)] = each
                hits += (rows[each, 0] < bottom) & (rows[each, 1] > top)
            for hit in range(hits):
                place, following = np.uint32(found[hit]), np.uint32(found[min(hit + 1, hits - 1)])
                prefetch(notes.ctypes.data + found[min(hit + 3, hits - 1)] * notes.strides[0])
                quad, state = order[place], notes[place, blits.STATE]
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
                tint = notes[place, blits.TINT] & (columns.COLOR_ONLY if adds else columns.WHITE)
                if notes[place, blits.TEXEL] != blits.NONE:
                    slot = np.uint32(notes[place, blits.SLOT])
                    texels, pitch = textures[slot, _ADDRESS], 4 * textures[slot, _WIDTH]
                    upcoming = pixels + max(rows[following, 0], top) * stride
                    upcoming += 4 * notes[following, blits.LEFT]
                    blits.draw(onto, notes, place, rows[place, 1], texels, pitch, tint, upcoming)
                else:
                    _fetch(shapes, looks, order[following])
                    paint = _paint(looks, quad, textures, tint)
                    _draw_quad(onto, paint, snapped_corners(shapes, quad), lines)
                if staged:
                    shape, cut = shape_at(shapes, quad, 0), shape_at(cuts, quad, 0)
                    staging.present(target, area, top, stage, stencil, shape, states, state, cut)


@lru_cache(maxsize=16)
def _band_edges(height: int, threads: int) -> I64:
    """The last bands are thinner, so that the threads finish together."""
    edges = [0]
    while left := height - edges[-1]:
        fair = max(left // (2 * threads), _FEWEST_ROWS) if threads > 1 else left
        edges.append(edges[-1] + min(fair, left, BAND_ROWS))
    return np.array(edges, np.int64)


class Rasteriser:
    """Draws draw lists into arrays of premultiplied 0xAARRGGBB pixels."""

    def __init__(self, threads: int | None = None, profiler: Profiler | None = None) -> None:
        self.threads = threads or thread_count()
        self._profiler, self._marker = profiler, marker("Rasterise bands", "Rendering")
        self._rows = np.empty((0, 2), np.int32)
        self._notes = np.empty((0, blits.WIDTH), np.int32)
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
            self._notes = np.empty((len(order), blits.WIDTH), np.int32)
        arrays = draw_list.shapes, draw_list.looks, self._textures
        notes = self._rows, self._notes
        while (work := _measure(count, order, *arrays, width, height, *notes)) < 0:
            self._load_wanted(draw_list.slots)
        work += target.size / 2
        threads = int(min(self.threads, 1 + work / _PIXELS_A_THREAD, 1 + height / _FEWEST_ROWS))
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
        edges = _band_edges(height, threads)
        share(self._work, threads, target, edges, fill, count, order, *notes, *arrays, *extras)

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
