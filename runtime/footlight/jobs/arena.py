"""Scratch arrays that are cut from one block of memory, which every frame uses again."""

from __future__ import annotations

import math
import operator
import threading
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

ALIGNMENT = 64  # A cache line, so that two threads' arrays never share one.
_SMALLEST_BLOCK = 1 << 20
_MOST_HELD = 64  # Each held array slows every allocation. Past this the block is left to them.
_RESETS_BEFORE_SHRINKING = 600

Shape = int | tuple[int, ...]
_Loan = tuple[int, int, "weakref.ref[Any]"]


class Arena:
    """Aligned bump allocation, with markers to release to.

    An array never dangles: memory that is released while an array, or any view of it, is still
    held is stepped over until that is dropped.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._top = self._peak = self._recent_peak = self._resets = 0
        self._block = memoryview(b"")
        self._lent: list[_Loan] = []
        self._held: list[_Loan] = []

    @property
    def capacity(self) -> int:
        """The size of the block, in bytes."""
        return len(self._block)

    @property
    def used(self) -> int:
        """The bytes taken since the last reset, less those released."""
        return self._top

    def empty(self, shape: Shape, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        """As `numpy.empty`. The array starts on a multiple of 64 bytes."""
        kind = np.dtype(dtype)
        sides = list(map(operator.index, shape if isinstance(shape, (tuple, list)) else (shape,)))
        if kind.hasobject:
            raise TypeError("The arena holds numbers, not Python objects.")
        if sides and min(sides) < 0:
            raise ValueError(f"An array cannot have the shape {shape}.")
        count = math.prod(sides)
        if not (size := count * kind.itemsize + ALIGNMENT - 1 & -ALIGNMENT):
            return np.empty(sides, kind)
        with self._lock:
            start = self._top
            for low, high, loan in self._held:
                if start < high and low < start + size and loan() is not None:
                    start = high
            if start + size > len(self._block):
                self._replace_block(2 * (start + size))
            # Over a memoryview, every view of this array keeps this array alive, not its base.
            array = np.frombuffer(self._block, kind, count, start)
            self._top = start + size
            self._peak = max(self._peak, self._top)
            self._lent.append((start, self._top, weakref.ref(array)))
        return array if len(sides) == 1 else array.reshape(sides)

    def zeros(self, shape: Shape, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        """As `numpy.zeros`."""
        array = self.empty(shape, dtype)
        array.fill(0)
        return array

    def mark(self) -> int:
        """A marker for `release`."""
        return self._top

    def release(self, marker: int) -> None:
        """Give back all that was taken since `mark` returned this marker."""
        if marker < 0 or marker % ALIGNMENT:
            raise ValueError(f"{marker} is not a marker. Pass what mark() returned.")
        with self._lock:
            lent, held = self._lent, self._held
            while lent and lent[-1][1] > marker:
                held.append(lent.pop())
            if held:
                held[:] = [loan for loan in held if loan[2]() is not None]
                held.sort(key=_START)
                if len(held) > _MOST_HELD:
                    self._replace_block(0)
            self._top = min(self._top, marker)

    def scope(self) -> _Scope:
        """In a `with` statement: release at its end all that was taken inside."""
        return _Scope(self)

    def reset(self) -> int:
        """Release everything, as each frame does. Returns the most bytes that were in use."""
        if not self._block:
            return 0
        with self._lock:
            self.release(0)
            peak, self._peak = self._peak, 0
            self._recent_peak = max(self._recent_peak, peak)
            self._resets += 1
            if self._resets == _RESETS_BEFORE_SHRINKING:
                if len(self._block) > max(4 * self._recent_peak, _SMALLEST_BLOCK):
                    self._replace_block(2 * self._recent_peak)
                self._resets = self._recent_peak = 0
        return peak

    def _replace_block(self, size: int) -> None:
        """The old block lives on for as long as its arrays do. Offsets, and so markers, stay."""
        block = np.empty(max(size, _SMALLEST_BLOCK) + ALIGNMENT, np.uint8)
        start = -block.ctypes.data % ALIGNMENT
        self._block = block.data[start : start - ALIGNMENT]
        self._lent, self._held = [], []


_START = operator.itemgetter(0)


class _Scope:
    __slots__ = ("_arena", "_marker")

    def __init__(self, arena: Arena) -> None:
        self._arena, self._marker = arena, arena.mark()

    def __enter__(self) -> Arena:
        return self._arena

    def __exit__(self, *_: object) -> None:
        self._arena.release(self._marker)


#: The arena that the engine and scripts share. A game resets it at the end of each frame.
FrameArena = Arena()
