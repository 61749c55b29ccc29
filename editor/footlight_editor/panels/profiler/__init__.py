"""The Profiler panel: what each frame cost, and which code is to blame."""

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Panel, Registry, Service, switch
from footlight_editor.panels.profiler import files
from footlight_editor.panels.profiler.session import PAUSE_ON_SPIKE, Session


def register(registry: Registry) -> None:
    here = ("profiler",)
    registry.add(
        Panel("profiler", "Profiler", _build, icon="chart-timeline-variant", key="Ctrl+7"),
        Service(Session),
        Action(
            "profiler.record",
            "Record While Playing",
            lambda context: _session(context).set_recording(not context.play.recording),
            icon="record-circle-outline",
            checked=lambda context: context.play.recording,
        ),
        Action(
            "profiler.clear",
            "Clear the Capture",
            lambda c: _session(c).clear(),
            icon="delete-outline",
        ),
        switch(PAUSE_ON_SPIKE, "Pause on a Spike", icon="motion-pause-outline"),
        Action(
            "profiler.previous_spike",
            "Previous Spike",
            lambda context: _session(context).go_to_spike(-1),
            icon="chevron-double-left",
            key="Shift+Left",
            panels=here,
        ),
        Action(
            "profiler.next_spike",
            "Next Spike",
            lambda context: _session(context).go_to_spike(1),
            icon="chevron-double-right",
            key="Shift+Right",
            panels=here,
        ),
        Action("profiler.open", "Open Capture…", files.open_file),
        Action("profiler.save", "Save Capture…", files.save, when=_has_frames),
        Action("profiler.compare", "Compare with a Capture…", files.compare),
        Action(
            "profiler.keep_baseline",
            "Keep Capture as the Baseline",
            lambda context: _session(context).keep_as_baseline(),
            when=_has_frames,
        ),
        Action("profiler.export_trace", "Export Chrome Trace…", files.trace, when=_has_frames),
        Action("profiler.export_frames", "Export Frames as CSV…", files.frames, when=_has_frames),
        Action(
            "profiler.export_markers", "Export Markers as CSV…", files.markers, when=_has_frames
        ),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.profiler.panel import ProfilerPanel

    return ProfilerPanel(context)


def _session(context: Context) -> Session:
    return context.service(Session)


def _has_frames(context: Context) -> bool:
    return bool(_session(context).history)
