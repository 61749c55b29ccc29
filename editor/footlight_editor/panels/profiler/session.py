"""What the Profiler panel shows. It follows Play whether or not the panel is open."""

import copy
import time
from contextlib import ExitStack

from PySide6.QtCore import QObject, Signal

from footlight.profiling import History, Profiler
from footlight.profiling.analysis import spike_threshold, spikes
from footlight.profiling.deep import DeepProfile, SpikeWatch
from footlight.profiling.snapshots import GarbageWatch, Snapshot, take_snapshot, tracing_sites
from footlight.profiling.units import format_ms
from footlight_editor.model.context import Context

PAUSE_ON_SPIKE = "profiler.pause_on_spike"
LIVE_FRAMES = 120
DEFAULT_VIEW, NARROWEST_VIEW = 300, 10
_FRAMES_TO_LEARN_THE_USUAL = 30


class Session(QObject):
    """The capture, the frames in view and selected, and the closer looks that were asked for."""

    changed = Signal()
    """Anything but the arrival of a frame, which widgets look for at their own pace."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.history = History()
        self.title = ""
        """The file that `history` came from, or nothing for Play."""
        self.baseline: History | None = None
        self.baseline_title = ""
        self.selection: range | None = None
        self.deep: DeepProfile | None = None
        self.deep_name: str | None = None
        """The marker to trace, now and in each later Play."""
        self.awaited_ms: float | None = None
        """If the trace is to end at a spike, how long the marker took in the one seen."""
        self.first_snapshot: Snapshot | None = None
        self.growth: Snapshot | None = None
        self.garbage: GarbageWatch | None = None
        self.is_tracing_sites = False
        self._tracing = ExitStack()
        self._view_length = DEFAULT_VIEW
        self._view_end: int | None = None
        self._cpu_at_frame_end: float | None = None
        self._spike: int | None = None
        context.play.started.connect(self._attach)
        context.play.stopping.connect(self._detach)
        context.play.state_changed.connect(self._forget_the_gap)
        context.play.frame_finished.connect(self._end_trace_at_spike)
        context.play.frame_finished.connect(self._pause_if_spiked)

    @property
    def profiler(self) -> Profiler | None:
        """The running game's, or None."""
        game = self._context.play.game
        return None if game is None else game.profiler

    # The capture

    def show(self, history: History, title: str = "") -> None:
        """Look at another capture."""
        self.history, self.title = history, title
        self.follow()

    def set_recording(self, recording: bool) -> None:
        """Switch recording on or off, for this Play and the next ones."""
        self._context.play.recording = recording
        self._forget_the_gap()
        if (profiler := self.profiler) is not None:
            profiler.enabled = recording
            if recording:
                self.show(profiler.frames)
        self.changed.emit()

    def clear(self) -> None:
        """Forget the frames on show."""
        profiler = self.profiler
        if profiler is not None and self.history is profiler.frames:
            self.history.clear()
        self.show(History() if profiler is None else profiler.frames)

    def set_baseline(self, history: History, title: str) -> None:
        """Choose what the capture is compared with."""
        self.baseline, self.baseline_title = history, title
        self.changed.emit()

    def keep_as_baseline(self) -> None:
        """Compare later frames, or a later Play, with those held now."""
        self.set_baseline(copy.copy(self.history), self.title or "Baseline")

    # The frames in view

    @property
    def following(self) -> bool:
        """Whether the view keeps up with the latest frame."""
        return self._view_end is None

    @property
    def view(self) -> range:
        """The frames across the charts. It may run past the last one recorded."""
        end = self.history.end if self._view_end is None else min(self._view_end, self.history.end)
        start = max(end - self._view_length, self.history.first)
        return range(start, start + self._view_length)

    @property
    def examined(self) -> range:
        """The frames that the tables are about: those selected, or else the latest."""
        history = self.history
        return history.held(self.selection or range(history.end - LIVE_FRAMES, history.end))

    def follow(self) -> None:
        """Select nothing, and keep up with the latest frame."""
        self.selection = self._view_end = None
        self.changed.emit()

    def select(self, first: int, last: int | None = None) -> None:
        """Select a frame or a range, and hold the view still with `first` in it."""
        if not self.history:
            return
        ends = (first, first if last is None else last)
        first, last = (min(max(n, self.history.first), self.history.end - 1) for n in ends)
        self.selection = range(min(first, last), max(first, last) + 1)
        view = self.view
        self._view_end = view.stop if first in view else first + len(view) // 2
        self.changed.emit()

    def zoom(self, factor: float, about: float) -> None:
        """Show `factor` times as many frames, with the frame `about` staying where it is."""
        view = self.view
        longest = max(len(self.history), DEFAULT_VIEW)
        self._view_length = min(max(round(len(view) * factor), NARROWEST_VIEW), longest)
        if not self.following or self.profiler is None or self._context.play.paused:
            self._view_end = round(about + (view.stop - about) * self._view_length / len(view))
        self.changed.emit()

    def pan_to(self, start: int) -> None:
        """Move the view to begin at a frame."""
        self._view_end = start + self._view_length
        self.changed.emit()

    @property
    def spike_selected(self) -> bool:
        """Whether the selection is one frame, and that is a spike."""
        chosen = self.selection
        return chosen is not None and len(chosen) == 1 and chosen.start in spikes(self.history)

    def go_to_spike(self, direction: int) -> None:
        """Select the next spike after the selection (1), or the one before it (-1)."""
        found = spikes(self.history)[::direction]
        if self.selection is not None:
            found = [n for n in found if (n - self.selection.start) * direction > 0]
        if found:
            self.select(found[0])
        else:
            self._context.say(f"There is no {'later' if direction > 0 else 'earlier'} spike.")

    # Closer looks

    def set_deep(self, name: str | None, awaited_ms: float | None = None) -> None:
        """Trace a marker line by line, or stop tracing. What was traced stays in `deep`."""
        self.deep_name, self.awaited_ms = name, awaited_ms
        if self.deep is not None:
            self.deep.close()
        if name is not None:
            profiler, root = self.profiler, self._context.root
            if profiler is None:
                self.deep = None
            elif awaited_ms is None:
                self.deep = DeepProfile(profiler, name, root)
            else:
                self.deep = SpikeWatch(profiler, name, awaited_ms, root)
        self.changed.emit()

    def find_line(self, name: str, took_ms: float) -> None:
        """Trace a marker: if a spike is selected, until its next one. A paused game goes on."""
        self.set_deep(name, took_ms if self.spike_selected else None)
        if (profiler := self.profiler) is not None:
            if not profiler.enabled:
                self.set_recording(True)
            self._context.play.set_paused(False)

    def take_snapshot(self) -> None:
        """Take the first of two snapshots, or the second and compare them."""
        game = self._context.play.game
        if game is None:
            return
        first = self.first_snapshot if self.is_tracing_sites else None
        with self._context.progress("Counting objects"):
            snapshot = take_snapshot(game.world, self._stop_tracing)
        if first is not None:
            self.growth = snapshot.since(first)
        else:
            self.first_snapshot, self.growth, self.is_tracing_sites = snapshot, None, True
            self._tracing.enter_context(tracing_sites())
        self._forget_the_gap()
        self.changed.emit()

    def find_garbage(self) -> None:
        """List the cyclic garbage of the next frame, running it if the game is paused."""
        if (profiler := self.profiler) is not None and profiler.enabled:
            self.garbage = GarbageWatch(profiler)
            if self._context.play.paused:
                self._context.play.step()
            self.changed.emit()

    # Play

    def _attach(self) -> None:
        profiler = self.profiler
        assert profiler is not None
        profiler.starters.append(self._charge_the_editor)
        profiler.listeners.append(self._note_frame)
        self._spike = None
        if self.deep_name is not None:
            self.set_deep(self.deep_name, self.awaited_ms)
        if profiler.enabled:  # Otherwise the last capture stays.
            self.show(profiler.frames)

    def _detach(self) -> None:
        if self.deep is not None:
            self.deep.close()
        self._stop_tracing()

    def _stop_tracing(self) -> None:
        self._tracing.close()
        self.is_tracing_sites = False

    def _forget_the_gap(self) -> None:
        self._cpu_at_frame_end = None

    def _charge_the_editor(self) -> None:
        """Between frames the main thread is either asleep or working for the editor."""
        if self._cpu_at_frame_end is not None and (profiler := self.profiler) is not None:
            profiler.add_editor_time((time.thread_time() - self._cpu_at_frame_end) * 1e3)

    def _note_frame(self) -> None:
        profiler = self.profiler
        pausing = self._context.preferences.get(PAUSE_ON_SPIKE, False)
        # Traced frames are slow, and would all pass for the spike that is awaited.
        if profiler is not None and pausing and (self.awaited_ms is None or self._caught()):
            history = profiler.frames
            times = history.figure("time_ms", range(history.end - DEFAULT_VIEW, history.end))
            if len(times) > _FRAMES_TO_LEARN_THE_USUAL and times[-1] > spike_threshold(times):
                self._spike = history.end - 1
        self._cpu_at_frame_end = time.thread_time()

    def _caught(self) -> bool:
        return (
            self.awaited_ms is not None and isinstance(self.deep, SpikeWatch) and self.deep.caught
        )

    def _end_trace_at_spike(self) -> None:
        if self._caught():
            self.set_deep(None)

    def _pause_if_spiked(self) -> None:
        if self._spike is not None and (profiler := self.profiler) is not None:
            spike, self._spike = self._spike, None
            self._context.play.set_paused(True)
            self.show(profiler.frames)
            self.select(spike)
            took = format_ms(self.history.frame(spike).time_ms)
            self._context.say(f"Paused on a spike: frame {spike:,} took {took}.")
