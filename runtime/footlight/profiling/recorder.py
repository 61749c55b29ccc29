"""The process's one span recorder, as builtin functions made of native code."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_void_p, py_object
from functools import cache

import numpy as np

from footlight.jobs.kernels import Callback
from footlight.profiling import native
from footlight.profiling.allocations import counting, immortal, python_api

_METH_O, _METH_FASTCALL = 0x08, 0x80


class _MethodDef(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("code", c_void_p), ("flags", c_int), ("doc", c_char_p))


def _builtin(name: bytes, code: Callback, flags: int, owner: int) -> Callable[..., bool]:
    """A builtin is several times cheaper to call than a ctypes or a numba function."""
    definition = immortal(_MethodDef(name, immortal(code).address, flags, None))
    new = python_api("PyCFunction_NewEx", py_object, c_void_p, py_object, c_void_p)
    return new(ctypes.addressof(definition), owner, None)


class Recorder:
    """Holds the spans of the frame in progress. `recorder()` gives the one instance."""

    def __init__(self) -> None:
        self.counting = counting()
        self.array = immortal(np.zeros(native.SINK_WORDS, np.int64))
        self.words = self.array.data
        self.totals = self.array[native.TOTALS : native.SPANS]
        fills = sys.version_info >= (3, 13)
        clock = ctypes.pythonapi["PyTime_PerfCounterRaw" if fills else "_PyTime_GetPerfCounter"]
        self.array[native.SINK_KEY] = self.counting.key
        self.array[native.CLOCK] = ctypes.cast(clock, c_void_p).value or 0
        self.array[native.CLOCK_FILLS] = fills
        self.array[native.TRUE], self.array[native.FALSE] = id(True), id(False)
        address = self.array.ctypes.data
        self.open = _builtin(b"open_span", native.open_span, _METH_O, address)
        self.close = _builtin(b"close_span", native.close_span, _METH_FASTCALL, address)

    def open_on_new_thread(self, marker_id: int) -> None:
        """What to call when `open` answers False."""
        self.counting.lane()
        self.open(marker_id)

    def restart(self) -> None:
        """Forget every span, those still open on any thread too."""
        self.words[native.SINK_EPOCH] += 1
        self.words[native.IN_FRAME] = 0
        self.array[native.USED : native.SPANS] = 0

    def take(self) -> tuple[bytes, int]:
        """The spans closed since the last call, and how many found no room."""
        words = self.words
        used = -1
        while used != words[native.USED]:  # Another thread may close a span meanwhile.
            used = words[native.USED]
            copy = self.array[native.SPANS : native.SPANS + used * native.SPAN_WORDS].tobytes()
        dropped = words[native.DROPPED]
        words[native.USED] = words[native.DROPPED] = 0
        return copy, dropped


@cache
def recorder() -> Recorder:
    """The span recorder. The first call loads its native code."""
    return Recorder()
