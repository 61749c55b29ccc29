"""When garbage is collected: in a frame's spare time, and never among loaded objects."""

import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from footlight.profiling import native
from footlight.profiling.allocations import Lane, immortal, new_counters
from footlight.profiling.markers import marker
from footlight.profiling.profiler import Profiler

FRAME_SECONDS = 1 / 60
# Freezing resets the collector's counts, so a run of short games would otherwise never collect.
# Windows counts a world's untouched rows, half a gigabyte, against the page file until then.
_FREEZES_PER_SWEEP = 2 if sys.platform == "win32" else 8
_EDITOR_OBJECTS_PER_FREEZE = 20_000
_FEWEST_ALLOCATIONS_PER_CHECK = 100
# A background load lets no more gather than a full collection gets through in a few milliseconds.
_LOADED_OBJECTS_PER_FREEZE, _LOADED_OBJECTS_PER_SWEEP = 10_000, 500_000


@dataclass(frozen=True)
class CollectorSettings:
    """The `[collector]` table of footlight.toml."""

    thresholds: tuple[int, ...] = ()
    """As `gc.set_threshold`. Those left out stay as Python has them."""
    freeze_after_load: bool = True
    spare_time: bool = True

    def __post_init__(self) -> None:
        if len(self.thresholds) > 3 or not all(0 < n <= 1_000_000 for n in self.thresholds):
            raise ValueError("thresholds takes up to three numbers from 1 to 1000000")


class _Heap:
    """What is known of the one heap that the process's games share."""

    def __init__(self) -> None:
        self.confiners = 0
        self.was_enabled = True
        self.freezers = 0
        self.freezes = 0
        self.survivors = 0  # Objects left by the last full collection.
        self.promoted = 0  # Objects that have outlived a young collection since.
        self.editors_young = 0  # What the editor has added since the last collection.
        self.pause = [0.0, 0.0, 0.0]
        self.alarm_lane: Lane | None = None
        self.counters = new_counters()

    def due(self, fraction: float = 1.0) -> int | None:
        """The generation to collect, if the youngest has come that far towards its threshold."""
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if not thresholds[0] or counts[0] <= thresholds[0] * fraction:
            return None
        # As in CPython, a full collection waits for a quarter more objects, or it would make
        # building a large world take quadratic time.
        if counts[2] > thresholds[2] and self.promoted > self.survivors // 4:
            return 2
        return 1 if counts[1] > thresholds[1] else 0

    def collect(self, generation: int) -> None:
        young, began = gc.get_count()[0], time.perf_counter()
        freed = gc.collect(generation)
        self.editors_young = 0
        self.pause[generation] = time.perf_counter() - began
        self.promoted = max(0, self.promoted + young - freed)
        if generation == 2:
            self.survivors, self.promoted = len(gc.get_objects()), 0

    def freeze(self) -> None:
        gc.freeze()
        self.survivors = self.promoted = self.editors_young = 0
        self.pause = [0.0, 0.0, 0.0]

    def sweep(self) -> None:
        """Collect everything, frozen or not."""
        gc.unfreeze()
        gc.collect()


_heap = _Heap()


def confine_to_main_thread() -> None:
    """Stop Python from collecting on whichever thread happens to allocate.

    A collection can destroy Qt objects, which only the main thread may do. From now on the main
    thread has to call `collect_if_due` now and then. Pair this with `release_main_thread`.
    """
    if not _heap.confiners:
        _heap.was_enabled = gc.isenabled()
    _heap.confiners += 1
    gc.disable()


def release_main_thread() -> None:
    """Undo `confine_to_main_thread`."""
    _heap.confiners -= 1
    if not _heap.confiners and _heap.was_enabled:
        gc.enable()


@contextmanager
def no_collections() -> Iterator[None]:
    """For a block that makes many objects and no garbage, which Python would look through often."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled and not _heap.confiners:
            gc.enable()


def collect_if_due() -> None:
    """Do the collection that Python would have done by now, if there is one."""
    generation = _heap.due()
    if generation is not None:
        _heap.collect(generation)


def _on_alarm() -> None:
    """Runs between two instructions of the game, once it may have reached the threshold.

    So a confined collection still happens inside the code that caused it, as it does in a player.
    """
    lane = _heap.alarm_lane
    if lane is not None:
        _heap.counters[:] = lane.counters
        generation = _heap.due()
        lane.counters[:] = _heap.counters  # The game is not to pay for looking.
        if generation is not None:
            _heap.collect(generation)
        _heap.counters[:] = lane.counters
        _wind_alarm(lane)
        lane.counters[:] = _heap.counters


def _wind_alarm(lane: Lane) -> None:
    room = gc.get_threshold()[0] - gc.get_count()[0]
    lane.words[native.COUNTDOWN] = max(room, _FEWEST_ALLOCATIONS_PER_CHECK)


class Collector:
    """One game's collection policy. It changes nothing that `close` does not put back."""

    def __init__(self, profiler: Profiler, settings: CollectorSettings | None = None) -> None:
        self.settings = settings or CollectorSettings()
        self._profiler = profiler
        self._thresholds = gc.get_threshold()
        self._frozen = self._loaded = False
        self._frame_began = 0.0
        self._young_at_frame_end: int | None = None
        self._editor_total = self._frozen_by_loads = 0
        self._loading = False
        if self.settings.thresholds:
            gc.set_threshold(*self.settings.thresholds)
        if _heap.confiners:
            self._freeze()  # The editor's own heap.

    def scene_loaded(self) -> None:
        """Take what has been loaded out of the collector's sight."""
        if self.settings.freeze_after_load:
            _heap.freezes += not _heap.confiners
            if self._loaded or _heap.freezes == _FREEZES_PER_SWEEP:
                _heap.freezes = 0
                self._sweep()
            self._freeze()
        self._loaded = True
        self._young_at_frame_end = gc.get_count()[0]

    def begin_loading(self) -> None:
        """Before a background load: free the cycles of earlier ones, if they may be many."""
        if self._frozen_by_loads > _LOADED_OBJECTS_PER_SWEEP:
            self._sweep()
            self._freeze()

    def go_on_loading(self) -> None:
        """After a frame's share of a background load: freeze what has gathered."""
        self._loading = True
        held = len(gc.get_objects()) if self.settings.freeze_after_load else 0
        if held > _LOADED_OBJECTS_PER_FREEZE:
            self._profiler.begin(marker("Collect while loading", "Garbage collection"))
            _heap.collect(1)
            self._profiler.end()
            self._freeze()
            self._frozen_by_loads += held

    def begin_frame(self) -> None:
        """Call it just before `Profiler.begin_frame`."""
        if _heap.confiners and threading.current_thread() is threading.main_thread():
            if not self._loading:  # What was made since the last frame is then the load's.
                self._clear_editors_objects()
            sink = self._profiler.recorder
            if sink is not None:
                lane = _heap.alarm_lane = sink.counting.lane()
                if not lane.words[native.ALARM]:
                    lane.words[native.ALARM] = immortal(native.call_alarm).address
                    lane.words[native.ALARM_ARGUMENT] = id(immortal(_on_alarm))
                _wind_alarm(lane)
        self._frame_began, self._loading = time.perf_counter(), False

    def end_frame(self) -> None:
        """Call it just before `Profiler.end_frame`."""
        self._silence_alarm()
        if _heap.confiners:
            if threading.current_thread() is not threading.main_thread():
                return
            collect_if_due()
        elif not gc.isenabled():
            return
        generation = _heap.due(0.5) if self.settings.spare_time else None
        if generation is not None:
            spare = FRAME_SECONDS - (time.perf_counter() - self._frame_began)
            if _heap.pause[generation] < spare:
                self._profiler.begin(marker("Collect in spare time", "Garbage collection"))
                _heap.collect(generation)
                self._profiler.end()
            elif generation < 2:
                # A young one that was slow was held up by the machine, and must not be the last.
                _heap.pause[generation] /= 2
        self._young_at_frame_end = gc.get_count()[0]

    def close(self) -> None:
        """Thaw what was frozen, and put the thresholds back."""
        self._silence_alarm()
        if self.settings.thresholds:
            gc.set_threshold(*self._thresholds)
        if self._frozen:
            self._frozen = False
            _heap.freezers -= 1
            if not _heap.freezers:
                gc.unfreeze()

    def _freeze(self) -> None:
        _heap.freezers += not self._frozen
        self._frozen = True
        _heap.freeze()

    def _sweep(self) -> None:
        category = "Editor" if _heap.confiners else "Garbage collection"
        self._profiler.begin(marker("Collect after loading", category))
        _heap.sweep()
        self._frozen_by_loads = 0
        self._profiler.end()

    def _silence_alarm(self) -> None:
        if _heap.alarm_lane is not None:
            _heap.alarm_lane.words[native.COUNTDOWN] = 0
            _heap.alarm_lane = None

    def _clear_editors_objects(self) -> None:
        """What the editor made between frames must not bring on or lengthen a collection."""
        if self._young_at_frame_end is None:
            return
        _heap.editors_young += max(0, gc.get_count()[0] - self._young_at_frame_end)
        made, promoted = _heap.editors_young, _heap.promoted
        if made > gc.get_threshold()[0] // 4:
            _heap.collect(_heap.due(0.0) or 0)
            self._editor_total += max(0, min(made, _heap.promoted - promoted))
            if self._editor_total > _EDITOR_OBJECTS_PER_FREEZE:
                self._editor_total = 0
                _heap.sweep()
                self._freeze()


def referrers(target: object) -> list[Any]:
    """What refers to an object. `gc.get_referrers` alone overlooks whatever is frozen."""
    frozen = gc.get_freeze_count() > 0
    gc.unfreeze()
    try:
        return gc.get_referrers(target)
    finally:
        if frozen:
            gc.freeze()
