"""Drawing draw lists on the GPU, into the same arrays as the software rasteriser fills.

The context belongs to no window, so nothing that happens to a window can take it away.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.jobs import share, thread_count
from footlight.render import states
from footlight.render.draw_list import PLAIN_STATES, DrawList
from footlight.render.gl import BeyondDriver, instances, shaders
from footlight.render.gl.native import STENCIL_BITS, Native
from footlight.render.gl.pages import Pages
from footlight.render.gl.probe import Driver
from footlight.render.software.rasteriser import Pixels

CHUNK = 1 << 18  # Quads sent at a time. The GPU draws one lot while the next is packed.
_QUADS_A_THREAD = 20_000
_ROW_BYTES, _CUT_BYTES = 4 * instances.WORDS, 4 * 6
# name, class, format, offset in a row
_ATTRIBUTES = (
    ("in_ab", "f", "4f", 0),
    ("in_cd", "f", "4f", 16),
    ("in_look", "i", "4u", 4 * instances.ORIGIN),
)
# A state's code holds what cannot change within a call: its stencil test, its write, and this.
_WRITE_SHIFT, _MULTIPLIES = 8, 1 << 10
_PLAIN_CODES = np.zeros(PLAIN_STATES, np.int32)


class GlRasteriser:
    """`calls` counts the last picture's draw calls."""

    def __init__(self, driver: Driver) -> None:
        self.name = driver.name
        self.calls = 0
        self._context = context = driver.open()
        with context:
            self._native, self.pages = Native(context), Pages(context)
            self._rows, self._cuts = (
                context.buffer(reserve=_ROW_BYTES, dynamic=True) for _ in "ab"
            )
            self._arrays = [self._vertex_array(effects) for effects in (False, True)]
            context.enable_only(context.BLEND)
            self._largest = context.info["GL_MAX_RENDERBUFFER_SIZE"]
        self._codes = np.empty(CHUNK, np.int32)
        self._frame: Any = None
        self._states: Any = None
        self._states_sent = b""
        self._state_codes = _PLAIN_CODES
        self._has_stencil = False

    def close(self) -> None:
        self._context.release()

    def draw(self, draw_lists: Sequence[DrawList], target: Pixels, background: int) -> None:
        """Fill `target` with `background`, and draw finished lists over it in turn."""
        height, width = target.shape
        if max(width, height) > self._largest:
            raise BeyondDriver(f"the picture is larger than {self._largest} pixels")
        if not target.size:
            return
        self.calls = 0
        with self._context as context:
            self.pages.tidy()
            self._use_frame(width, height)
            self._frame.clear(*(byte / 255 for byte in background.to_bytes(4, "little")))
            for draw_list in draw_lists:
                if draw_list.count:
                    self._draw_list(draw_list, width, height)
            whole = target if target.flags.c_contiguous else np.empty(target.shape, np.uint32)
            self._frame.read_into(whole, (0, 0, width, height), components=4)
            if (error := context.error) != "GL_NO_ERROR":
                raise RuntimeError(f"the driver reported {error}")
        if whole is not target:
            target[:] = whole

    def _vertex_array(self, effects: bool) -> Any:
        program = self._context.program(*shaders.sources(effects))
        if effects:
            program["states"] = 1
        return self._context.vertex_array(program, [], mode=self._context.TRIANGLE_STRIP)

    def _use_frame(self, width: int, height: int) -> None:
        """Views of several sizes share one framebuffer, which only grows."""
        old = self._frame
        had = old.size if old else (0, 0)
        if (size := (max(width, had[0]), max(height, had[1]))) != had:
            self._frame = self._context.framebuffer(self._context.renderbuffer(size))
            self._has_stencil = False
        self._frame.viewport = self._frame.scissor = 0, 0, width, height
        self._frame.use()
        if old and old is not self._frame:  # Only now: moderngl rebinds the one that is in use.
            old.color_attachments[0].release()
            old.release()

    def _draw_list(self, draw_list: DrawList, width: int, height: int) -> None:
        rows = draw_list.states[: draw_list.state_count]
        effects = len(rows) > PLAIN_STATES
        state_codes = self._use_states(rows) if effects else _PLAIN_CODES
        array = self._arrays[effects]
        array.program["size"] = width, height
        for start in range(0, draw_list.count, CHUNK):
            order = draw_list.order[start : min(start + CHUNK, draw_list.count)]
            codes = self._pack(draw_list, order, state_codes)
            if cut := effects and bool(rows[:, states.CUT].any()):
                self._cuts.orphan(len(order) * _CUT_BYTES)
                with np.errstate(all="ignore"):  # The rows of quads with no cut hold anything.
                    self._cuts.write(draw_list.cuts[order].astype(np.float32))
            firsts = [0, *(np.flatnonzero(codes[1:] != codes[:-1]) + 1).tolist()]
            for first, end in zip(firsts, [*firsts[1:], len(order)], strict=True):
                if codes[first] != instances.NO_CALL:
                    self._set_up_call(int(codes[first]))
                    self._point_at(array, first, effects, cut)
                    array.render(vertices=4, instances=end - first)
                    self.calls += 1
            self._native.flush()

    def _use_states(self, rows: NDArray[np.float64]) -> NDArray[np.int32]:
        """Send a list's states, clear the stencil if they use it, and return their codes."""
        test, write = rows[:, [states.STENCIL_TEST, states.STENCIL_WRITE]].astype(np.int64).T
        if (highest := (test + (write != states.KEEP)).max()) > STENCIL_BITS:
            raise BeyondDriver("masks are nested more than 8 deep")
        if highest:
            if not self._has_stencil:
                self._native.attach_stencil(*self._frame.size)
                self._has_stencil = True
            self._native.clear_stencil()
        if self._states_sent != (content := rows.tobytes()):
            if self._states:
                self._states.release()
            texels = shaders.state_texels(rows)
            self._states = self._context.texture(texels.shape[1::-1], 4, texels, dtype="f4")
            multiplies = rows[:, states.BLEND] == states.MULTIPLY
            codes = test | write << _WRITE_SHIFT | multiplies * _MULTIPLIES
            self._states_sent, self._state_codes = content, codes.astype(np.int32)
        self._states.use(1)
        return self._state_codes

    def _pack(
        self, draw_list: DrawList, order: NDArray[np.int32], state_codes: NDArray[np.int32]
    ) -> NDArray[np.int32]:
        """Write quads straight into the driver's memory, and return their call codes."""
        size, codes = len(order) * _ROW_BYTES, self._codes[: len(order)]
        if self._rows.size < size:
            self._rows.orphan(min(2 * size, CHUNK * _ROW_BYTES))
        threads = min(thread_count(), 1 + len(order) // _QUADS_A_THREAD)
        inputs = order, draw_list.shapes, draw_list.looks, self.pages.table(draw_list.slots)
        while True:
            memory = self._native.map(self._rows, size)
            try:
                words = np.frombuffer(memory, np.int32).reshape(-1, instances.WORDS)
                outputs = words.view(np.float32), words, codes
                share(instances.pack, threads, *inputs, state_codes, *outputs)
            finally:
                self._native.unmap()
            if not self.pages.load_wanted(draw_list.slots):
                return codes

    def _set_up_call(self, code: int) -> None:
        context, (page, state) = self._context, divmod(code, instances.PAGE_CODE)
        self.pages.textures[page].use(0)
        kept = context.ONE_MINUS_SRC_ALPHA
        if state & _MULTIPLIES:
            context.blend_func = context.DST_COLOR, kept, context.ZERO, context.ONE
        else:
            context.blend_func = context.ONE, kept
        test, write = state & STENCIL_BITS, state >> _WRITE_SHIFT & 3
        bit = test + 1 if write else 0
        self._native.set_stencil(test, bit, bit if write == states.SET else 0)

    def _point_at(self, array: Any, first: int, effects: bool, cut: bool) -> None:
        """OpenGL 3.3 cannot begin at a later instance, so the attributes are moved there."""
        program = array.program
        for name, kind, form, offset in _ATTRIBUTES:
            place = first * _ROW_BYTES + offset
            array.bind(program[name].location, kind, self._rows, form, place, _ROW_BYTES, 1)
        for half, name in enumerate(("in_cut_1", "in_cut_2") if effects else ()):
            place = first * _CUT_BYTES + half * _CUT_BYTES // 2
            buffer = self._cuts if cut else self._rows  # Unused, but it must be long enough.
            array.bind(program[name].location, "f", buffer, "3f", place, _CUT_BYTES, 1)
