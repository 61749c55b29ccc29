"""Captures in the forms that other tools read: Chrome trace JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from footlight.errors import FootlightError
from footlight.files import write_atomic
from footlight.places import shown_path
from footlight.profiling.analysis import Spans, flatten
from footlight.profiling.captures import SUFFIX, save_capture
from footlight.profiling.frames import COLUMN, FIGURES, History
from footlight.profiling.markers import CATEGORIES, FRAME
from footlight.profiling.units import format_place

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def export_trace(history: History, path: Path, root: Path | None = None) -> None:
    """Write Chrome's Trace Event Format, which Perfetto and chrome://tracing open."""
    events = ",\n".join(json.dumps(event) for event in _trace_events(history, root))
    write_atomic(path, f'{{"displayTimeUnit": "ms", "traceEvents": [\n{events}\n]}}\n')


def export_frames(history: History, path: Path, root: Path | None = None) -> None:
    """Write a CSV row for each frame, with its figures and counters."""
    names = [f"{name} ms" if name in CATEGORIES else name for name in FIGURES]
    rows = history.rows()[:, [*range(len(FIGURES)), *history.counters.values()]].tolist()
    body = ([number, *row] for number, row in zip(history.numbers, rows, strict=True))
    _write_csv(path, ["frame", *names, *history.counters], body)


def export_markers(history: History, path: Path, root: Path | None = None) -> None:
    """Write a CSV row for each marker, with its mean cost per frame."""
    figures = ["time_ms", "self_ms", "calls", "allocated_bytes", "self_bytes", "allocations"]
    body = (
        [
            *node.marker[:2],
            format_place(shown_path(node.marker.path, root), node.marker.line),
            *(getattr(node, figure) for figure in figures),
        ]
        for node in flatten(Spans(history).tree())
    )
    _write_csv(path, ["marker", "category", "source", *figures], body)


WRITERS = {SUFFIX: save_capture, ".json": export_trace, ".csv": export_frames}


def writer_for(path: Path) -> Any:
    """The function that writes a capture in the form that a file's ending asks for."""
    if path.suffix.lower() not in WRITERS:
        reason = f"The name must end in {SUFFIX} (a capture), .json (a Chrome trace) or .csv."
        raise FootlightError(reason, path)
    return WRITERS[path.suffix.lower()]


def _write_csv(path: Path, header: list[str], body: Iterable[list[Any]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in body)
    write_atomic(path, text.getvalue().encode("utf-8", "replace"))


def _cell(value: Any) -> Any:
    if isinstance(value, str):  # A spreadsheet would run a name such as "=x" as a formula.
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    return int(value) if value == int(value) else f"{value:.6f}".rstrip("0").rstrip(".")


def _trace_events(history: History, root: Path | None) -> Iterator[dict[str, Any]]:
    spans = Spans(history)
    table = spans.table
    yield {"ph": "M", "pid": 1, "tid": 1, "name": "process_name", "args": {"name": "Footlight"}}
    for thread in np.unique(table["thread"]).tolist():
        arguments = {"name": history.threads[thread]}
        yield {"ph": "M", "pid": 1, "tid": thread + 1, "name": "thread_name", "args": arguments}

    origin = int(table["start"].min()) if len(table) else 0
    rows = history.rows()
    counters = {"Allocated bytes": COLUMN["allocated_bytes"], **history.counters}
    places = [format_place(shown_path(m.path, root), m.line) for m in history.markers]
    order = np.lexsort((table["depth"], table["start"]))  # Viewers want parents first.
    for span, frame in zip(table[order].tolist(), spans.frame[order].tolist(), strict=True):
        index, thread, _, start, end, _, calls, size, allocations, _ = span
        marker = history.markers[index]
        at = {"pid": 1, "tid": thread + 1, "ts": (start - origin) / 1000}
        details = {"calls": calls, "bytes": size, "allocations": allocations}
        if places[index]:
            details["source"] = places[index]
        if index == FRAME:
            details["frame"] = spans.frames[frame]
        kind = {"ph": "X", "name": marker.name, "cat": marker.category}
        yield {**kind, **at, "dur": (end - start) / 1000, "args": details}
        if index == FRAME:
            for name, column in counters.items():
                yield {"ph": "C", "name": name, **at, "args": {"value": rows[frame, column].item()}}
