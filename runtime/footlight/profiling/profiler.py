"""Records frames: markers, allocations, collections and counters."""

import gc
import time
from collections.abc import Callable
from functools import cache
from typing import Any, Protocol

import numpy as np

from footlight.profiling import native
from footlight.profiling.allocations import Lane
from footlight.profiling.frames import (
    COLUMN,
    FIGURES,
    GENERATIONS,
    PROCESS_BYTES,
    ROW_LENGTH,
    SPAN,
    History,
)
from footlight.profiling.markers import CATEGORIES, EDITOR, FRAME, SCOPED, marker
from footlight.profiling.recorder import Recorder, recorder

COLLECTION_MARKERS = tuple(f"Collect generation {g}" for g in GENERATIONS)

_COLLECTIONS, _PAUSE, _FREED, _PROGRESS = (
    COLUMN[f"{name} 0"] for name in ("collections", "pause_ms", "freed", "progress")
)


_FRAMES_PER_MEMORY_READING = 10


@cache
def _process() -> Any:
    import psutil

    return psutil.Process()


class Probe(Protocol):
    """Looks closely at what runs inside one marker."""

    def entered(self, marker_id: int) -> None:
        """A marker has opened."""

    def leaving(self, marker_id: int | None) -> None:
        """A marker is about to close: that one, or the innermost that `Profiler.begin` opened."""


class _Active:
    """The recorder has one sink, so one profiler records at a time."""

    __slots__ = ("profiler", "scopes")

    def __init__(self) -> None:
        self.profiler: Profiler | None = None
        self.scopes: dict[str, Any] = {}
        """What `profile` has made so far, by name."""


active = _Active()


class Profiler:
    """Records what each frame costs into `frames`, while `enabled` is true."""

    def __init__(self) -> None:
        self.frames = History()
        self.starters: list[Callable[[], None]] = []
        """Called just before each recorded frame."""
        self.samplers: list[Callable[[], None]] = []
        """Called after each recorded frame, at no cost to it, to `count` the state of things."""
        self.listeners: list[Callable[[], None]] = []
        """Called once a recorded frame is in `frames`."""
        self.probe: Probe | None = None
        self.recorder: Recorder | None = None
        """Set only while recording: from the first enabled frame until it is switched off."""
        self._enabled = False
        self._lane: Lane | None = None  # The frame's thread, while a frame is open.
        self._row = np.zeros(ROW_LENGTH)
        self._cells: Any = self._row.data
        self._collection_ids = [
            marker(name, "Garbage collection") | SCOPED for name in COLLECTION_MARKERS
        ]
        self._collection_began = 0.0
        self._origin: int | None = None
        self._lanes_named = 0
        self._process_bytes = 0

    @property
    def enabled(self) -> bool:
        """Whether frames are recorded. A change takes effect between frames."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._enabled = bool(enabled)
        if enabled:
            recorder()  # Load native code now, not in the middle of a game.
            _process()
        elif self._lane is None:
            self._stop()

    def activate(self) -> None:
        """Become the profiler that `profile` records to. `begin_frame` does this too."""
        other = active.profiler
        if other is not None and other is not self:
            other.end_frame()
            other._stop()
        active.profiler = self

    def close(self) -> None:
        """Stop recording, and let go of the game. `frames` stays readable."""
        self.starters.clear()
        self.samplers.clear()
        self.end_frame()
        self.listeners.clear()
        self.enabled = False
        self.probe = None
        if active.profiler is self:
            active.profiler = None

    def begin_frame(self) -> None:
        """Open a frame, first closing one that an exception left open."""
        if self._lane is not None:
            self.end_frame()
        if not self._enabled:
            return
        sink = self.recorder or self._start()
        for starter in tuple(self.starters):
            starter()
        self._tally_collections(-1)
        lane = sink.counting.lane()
        before = lane.words[native.ALLOCATIONS]
        object()
        if lane.words[native.ALLOCATIONS] == before:
            sink.counting.repair()
        self._lane = lane
        sink.words[native.FRAME_LANE] = lane.address
        sink.words[native.IN_FRAME] = 1
        sink.open(FRAME)

    def end_frame(self) -> None:
        """Close the frame, with any marker left open in it, and add it to `frames`."""
        sink, lane = self.recorder, self._lane
        if sink is None or lane is None:
            return
        if self.probe is not None:
            self.probe.leaving(FRAME)
        sink.close(1, FRAME)
        sink.words[native.IN_FRAME] = 0
        try:
            if self.frames.end % _FRAMES_PER_MEMORY_READING == 0 or not self._process_bytes:
                self._process_bytes = _process().memory_info().rss
            self.count(PROCESS_BYTES, self._process_bytes)
            for sampler in self.samplers:
                sampler()
        finally:
            self._commit(sink, lane)
            if not self._enabled:
                self._stop()
        for listener in tuple(self.listeners):
            listener()

    def begin(self, marker_id: int) -> None:
        """Open a span, on any thread. `marker` makes the id."""
        sink = self.recorder
        if sink is not None:
            if not sink.open(marker_id):
                sink.open_on_new_thread(marker_id)
            if self.probe is not None:
                self.probe.entered(marker_id)

    def end(self, calls: int = 1) -> None:
        """Close this thread's innermost span that `begin` opened. It stood for `calls` calls."""
        sink = self.recorder
        if sink is not None:
            if self.probe is not None:
                self.probe.leaving(None)
            sink.close(calls)

    def count(self, name: str, value: float = 1) -> None:
        """Add to a counter of this frame. Counters start each frame at zero."""
        if self._lane is None:
            return
        counters = self.frames.counters
        column = counters.get(name)
        if column is None:
            column = len(FIGURES) + len(counters)
            if column == ROW_LENGTH:
                self._cells[COLUMN["dropped"]] += 1
                return
            counters[name] = column
        self._cells[column] += float(value)

    def add_editor_time(self, milliseconds: float) -> None:
        """Report what the editor did between frames. It goes with the next frame."""
        if self.recorder is not None:
            self._cells[EDITOR] += milliseconds

    def _start(self) -> Recorder:
        self.activate()
        sink = recorder()
        sink.counting.acquire()
        sink.restart()
        active.scopes.clear()  # Scripts may have been edited, so find their lines again.
        gc.callbacks.append(self._on_collection)
        self.recorder = sink
        return sink

    def _stop(self) -> None:
        if self.recorder is not None:
            sink, self.recorder = self.recorder, None
            gc.callbacks.remove(self._on_collection)
            sink.counting.release()
            self._row[:] = 0

    def _on_collection(self, phase: str, details: dict[str, int]) -> None:
        sink = self.recorder
        if sink is None or self._lane is None:
            self._collection_began = 0.0
            return
        generation = details["generation"]
        marker_id = self._collection_ids[generation]
        if phase == "start":
            if not sink.open(marker_id):
                sink.open_on_new_thread(marker_id)
            self._collection_began = time.perf_counter()
            return
        sink.close(1, marker_id)
        if self._collection_began:
            self._cells[_PAUSE + generation] += (time.perf_counter() - self._collection_began) * 1e3

    def _tally_collections(self, sign: int) -> None:
        """Callbacks would not do: an incremental collector also calls them for partial passes."""
        for generation, totals in zip(GENERATIONS, gc.get_stats(), strict=False):
            self._cells[_COLLECTIONS + generation] += sign * totals["collections"]
            self._cells[_FREED + generation] += sign * totals["collected"]

    def _commit(self, sink: Recorder, lane: Lane) -> None:
        row, cells = self._row, self._cells
        spans, dropped = sink.take()
        row[: len(CATEGORIES)] += sink.totals / 1e6
        cells[COLUMN["time_ms"]] = row[:EDITOR].sum()
        sink.totals[:] = 0
        # The frame's entry is still at the foot of the stack, even if its span found no room.
        began = lane.words[native.STACK + native.OPEN_AT]
        self._origin = began if self._origin is None else self._origin
        cells[COLUMN["start_ms"]] = (began - self._origin) / 1e6
        for counter in range(native.COUNTERS):
            cells[COLUMN["allocated_bytes"] + counter] = sink.words[native.FRAME_COUNTERS + counter]
        cells[COLUMN["spans"]] = len(spans) // SPAN.itemsize
        cells[COLUMN["dropped"]] += dropped
        self._tally_collections(1)
        counts, thresholds = gc.get_count(), gc.get_threshold()
        for g in GENERATIONS:
            cells[_PROGRESS + g] = counts[g] / thresholds[g] if thresholds[g] else 0.0
        if self._lanes_named != sink.counting.tenancies:
            self._lanes_named = sink.counting.tenancies
            self.frames.threads.update(enumerate(lane.name for lane in sink.counting.lanes))
        self._lane = None
        self.frames.append(row, spans)
        row[:] = 0
