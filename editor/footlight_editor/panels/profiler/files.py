"""The actions that read and write captures. Each asks for a file unless it is given a `path`."""

from collections.abc import Callable
from pathlib import Path

from footlight.profiling import History, exports
from footlight.profiling.captures import SUFFIX, open_capture, save_capture
from footlight_editor.model.context import Context
from footlight_editor.panels.profiler.session import Session

_CAPTURES = f"Profiler captures (*{SUFFIX})"
_TABLES = "Tables (*.csv)"

Where = Path | str | None


def open_file(context: Context, path: Where = None) -> None:
    if file := _to_open(context, path, "Open Capture"):
        context.service(Session).show(open_capture(file), file.name)
        context.show_panel("profiler")


def compare(context: Context, path: Where = None) -> None:
    if file := _to_open(context, path, "Compare with a Capture"):
        context.service(Session).set_baseline(open_capture(file), file.name)
        context.show_panel("profiler").show_tab("Compare")


def save(context: Context, path: Where = None) -> None:
    _write(context, path, save_capture, f"capture{SUFFIX}", _CAPTURES)


def trace(context: Context, path: Where = None) -> None:
    _write(context, path, exports.export_trace, "trace.json", "Chrome traces (*.json)")


def frames(context: Context, path: Where = None) -> None:
    _write(context, path, exports.export_frames, "frames.csv", _TABLES)


def markers(context: Context, path: Where = None) -> None:
    _write(context, path, exports.export_markers, "markers.csv", _TABLES)


def _to_open(context: Context, path: Where, title: str) -> Path | None:
    path = path or context.ask.file_to_open("open_capture", title, context.root, _CAPTURES)
    return context.root / path if path else None


def _write(
    context: Context,
    path: Where,
    write: Callable[[History, Path, Path], None],
    name: str,
    kind: str,
) -> None:
    history = context.service(Session).history
    path = path or context.ask.file_to_save("save_capture", "Save", context.root / name, kind)
    if path:
        with context.progress(f"Writing {Path(path).name}"):
            write(history, context.root / path, context.root)
        context.say(f"Wrote {len(history):,} frames to {Path(path).name}.")
