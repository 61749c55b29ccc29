"""Recorded frames, and the bounded history that holds them."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray

from footlight.profiling import markers
from footlight.profiling.markers import CATEGORIES, Marker

HISTORY_FRAMES = 18_000
HISTORY_SPAN_BYTES = 96 << 20
MAX_COUNTERS = 64
PROCESS_BYTES = "Process bytes"
GENERATIONS = range(3)

_SPAN_FIELDS = "marker thread depth start end time calls bytes allocations kept"
SPAN = np.dtype([(name, "<i8") for name in _SPAN_FIELDS.split()])
"""One closed marker. Times are in nanoseconds; `time` leaves out the editor's work inside it.
`kept` is the number of memory blocks that it allocated, less the number that it freed.

A frame's spans are in the order in which they closed, so children come before their parent.
"""

FIGURES = (
    *CATEGORIES,
    "time_ms",
    "start_ms",
    "allocated_bytes",
    "allocations",
    "kept",
    "spans",
    "dropped",
    *(
        f"{name} {g}"
        for name in ("collections", "pause_ms", "freed", "progress")
        for g in GENERATIONS
    ),
)
"""The numbers that every frame has. A category's is its share of the frame, in milliseconds."""

COLUMN = {name: column for column, name in enumerate(FIGURES)}
ROW_LENGTH = len(FIGURES) + MAX_COUNTERS


@dataclass(frozen=True, slots=True)
class MarkerTotals:
    """What a marker cost, with everything inside it."""

    time_ms: float = 0.0
    calls: int = 0
    allocated_bytes: int = 0
    allocations: int = 0


class Frame:
    """The figures of one frame. They are the game's alone: the editor's work is left out."""

    def __init__(self, history: "History", number: int, row: list[float], spans: bytes) -> None:
        self._history = history
        self._row = row
        self.number = number
        """Counts recorded frames from 0."""
        self.spans = np.frombuffer(spans, SPAN)
        self.time_ms = row[COLUMN["time_ms"]]
        self.editor_ms = row[COLUMN["Editor"]]
        """What the editor spent in this frame and since the one before."""
        self.allocated_bytes = int(row[COLUMN["allocated_bytes"]])
        """Bytes allocated on the game's thread, whether or not they were freed again."""
        self.allocations = int(row[COLUMN["allocations"]])
        self.collections = tuple(int(row[COLUMN[f"collections {g}"]]) for g in GENERATIONS)
        """How many garbage collections ran, by generation."""
        self.pause_ms = sum(row[COLUMN[f"pause_ms {g}"]] for g in GENERATIONS)
        self.freed_objects = int(sum(row[COLUMN[f"freed {g}"]] for g in GENERATIONS))
        self.dropped = int(row[COLUMN["dropped"]] + row[COLUMN["spans"]]) - len(self.spans)
        """Markers and counters that found no room. Their cost is still in the frame's figures."""

    @property
    def categories(self) -> dict[str, float]:
        """Milliseconds by category."""
        return dict(zip(CATEGORIES, self._row, strict=False))

    @property
    def counters(self) -> dict[str, float]:
        """The value of each counter."""
        return {name: self._row[column] for name, column in self._history.counters.items()}

    @cached_property
    def markers(self) -> dict[str, MarkerTotals]:
        """The totals of each marker that ran, over all threads."""
        sums: dict[str, list[int]] = {}
        covered: dict[tuple[str, int], int] = {}
        for index, thread, _, start, end, time, calls, size, count, _ in self.spans[::-1].tolist():
            name = self._history.markers[index].name
            total = sums.setdefault(name, [0, 0, 0, 0])
            total[1] += calls
            # A recursive call is already inside its caller's figures.
            if end <= covered.get((name, thread), end):
                covered[name, thread] = start
                total[0] += time
                total[2] += size
                total[3] += count
        return {name: MarkerTotals(ns / 1e6, *rest) for name, (ns, *rest) in sums.items()}

    def marker(self, name: str) -> MarkerTotals:
        """The totals of a marker such as "Ship.update". They are zero if it did not run."""
        return self.markers.get(name, MarkerTotals())

    def __repr__(self) -> str:
        return f"<Frame {self.number}: {self.time_ms:.2f} ms, {self.allocated_bytes} bytes>"


class History(Sequence[Frame]):
    """The latest frames, oldest first.

    A frame is held as a row of numbers and a bytes object, neither of which the garbage collector
    tracks, so recording brings no collection nearer. When spans outgrow their room, the oldest
    frames lose theirs and keep their figures.
    """

    def __init__(self, capacity: int = HISTORY_FRAMES, span_room: int = HISTORY_SPAN_BYTES) -> None:
        self.capacity = capacity
        self.fixed_step_ms = 0.0
        """The length of the game's fixed step, if it is known."""
        self.markers: Sequence[Marker] = markers.table
        self.threads: dict[int, str] = {}
        """Names, by the `thread` of a span."""
        self.counters: dict[str, int] = {}
        """Columns, by the counter's name."""
        self.describers: list[Callable[[], None]] = []
        """Each adds what the running game knows of the markers. Too slow for every frame."""
        self.end = 0
        """The number that the next frame will get."""
        self.first = 0
        """The number of the oldest frame held."""
        self._span_room = span_room
        self._span_bytes = 0
        self.first_detailed = 0
        """The number of the oldest frame that still has its spans."""
        self._rows = np.zeros((0, ROW_LENGTH))
        self._spans: dict[int, bytes] = {}

    def append(self, row: NDArray[np.float64], spans: bytes) -> None:
        """Add a frame, forgetting the oldest if there is no room."""
        if not len(self._rows):
            self._rows = np.zeros((self.capacity, ROW_LENGTH))
        self._rows[self.end % self.capacity] = row
        self._spans[self.end] = spans
        self._span_bytes += len(spans)
        self.end += 1
        self.first = max(self.first, self.end - self.capacity)
        while self.first_detailed < self.first or self._span_bytes > self._span_room:
            self._span_bytes -= len(self._spans.pop(self.first_detailed, b""))
            self.first_detailed += 1

    def clear(self, next_number: int | None = None) -> None:
        """Forget every frame. Numbering goes on, unless `next_number` says where from."""
        self.end = self.end if next_number is None else next_number
        self.first = self.first_detailed = self.end
        self._spans.clear()
        self._span_bytes = 0

    @property
    def numbers(self) -> range:
        """The numbers of the frames held."""
        return range(self.first, self.end)

    def held(self, frames: range | None) -> range:
        """Those of some frame numbers that are held. None stands for all."""
        if frames is None:
            return self.numbers
        start = max(frames.start, self.first)
        return range(start, max(start, min(frames.stop, self.end)))

    def rows(self, frames: range | None = None) -> NDArray[np.float64]:
        """The figures and then the counters of some frames, a row each."""
        return self._rows[self._slots(frames)]

    def figure(self, name: str, frames: range | None = None) -> NDArray[np.float64]:
        """One of `FIGURES`, frame by frame."""
        return self._rows[self._slots(frames), COLUMN[name]]

    def generations(self, name: str, frames: range | None = None) -> NDArray[np.float64]:
        """A figure of the collector, such as "pause_ms", summed over the generations."""
        return np.sum([self.figure(f"{name} {g}", frames) for g in GENERATIONS], axis=0)

    def counter(self, name: str, frames: range | None = None) -> NDArray[np.float64]:
        """A counter, frame by frame. It is zero where nothing was counted."""
        if name not in self.counters:
            return np.zeros(len(self.held(frames)))
        return self._rows[self._slots(frames), self.counters[name]]

    def describe_markers(self) -> None:
        for describe in self.describers:
            describe()

    def span_bytes(self, number: int) -> bytes:
        """A frame's spans, packed as `SPAN`."""
        return self._spans.get(number, b"")

    def frame(self, number: int) -> Frame:
        """The frame with that number."""
        if number not in self.numbers:
            raise IndexError(f"Frame {number} is not in the history.")
        row = self._rows[number % self.capacity].tolist()
        return Frame(self, number, row, self.span_bytes(number))

    def _slots(self, frames: range | None) -> NDArray[np.intp]:
        held = self.held(frames)
        return np.arange(held.start, held.stop) % self.capacity

    def __copy__(self) -> "History":
        """A copy that later frames leave as it is."""
        twin = History()
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def __len__(self) -> int:
        return self.end - self.first

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self.frame(number) for number in self.numbers[index]]
        if not self:
            raise IndexError("No frame is recorded. Set profiler.enabled = True, then step.")
        return self.frame(self.numbers[index])
