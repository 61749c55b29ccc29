"""Saving and opening captures.

A capture is a zip file of plain data: `capture.json`, then the frames' figures and their spans as
little-endian tables whose columns the JSON names.
"""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from footlight.errors import FootlightError
from footlight.files import parse_json, refuse_newer_format, write_atomic
from footlight.places import shown_path
from footlight.profiling import native
from footlight.profiling.analysis import Spans
from footlight.profiling.frames import (
    COLUMN,
    FIGURES,
    HISTORY_FRAMES,
    HISTORY_SPAN_BYTES,
    MAX_COUNTERS,
    ROW_LENGTH,
    SPAN,
    History,
)
from footlight.profiling.markers import FRAME, MAX_MARKERS, Marker

SUFFIX = ".flprofile"
FORMAT = 1
MAX_FRAMES = 10 * HISTORY_FRAMES
_MAX_THREADS = 1 << 16
_MAX_HEADER_BYTES = 16 << 20
_LARGEST = 1 << 62

_Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 40)]


class _Header(msgspec.Struct):
    format: int
    first_frame: _Count
    fixed_step_ms: Annotated[float, msgspec.Meta(ge=0, le=1e9)]
    figures: Annotated[list[str], msgspec.Meta(max_length=len(FIGURES))]
    counters: Annotated[list[str], msgspec.Meta(max_length=MAX_COUNTERS)]
    span_columns: list[str]
    threads: Annotated[list[str], msgspec.Meta(max_length=_MAX_THREADS)]
    markers: Annotated[list[Marker], msgspec.Meta(min_length=1, max_length=MAX_MARKERS)]
    spans_per_frame: Annotated[list[_Count], msgspec.Meta(max_length=MAX_FRAMES)]


def save_capture(history: History, path: Path, root: Path | None = None) -> None:
    """Write a history. Sources below `root` are saved relative to it, so the file can travel."""
    spans = Spans(history)
    table = spans.table.copy()
    # Only this capture's markers and threads are saved. The frame's marker stays the first.
    used, table["marker"] = _renumbered(spans.marker, FRAME)
    threads, table["thread"] = _renumbered(table["thread"])
    history.describe_markers()
    known = [history.markers[index] for index in used]
    header = _Header(
        format=FORMAT,
        first_frame=history.first,
        fixed_step_ms=history.fixed_step_ms,
        figures=list(FIGURES),
        counters=list(history.counters),
        span_columns=list(SPAN.names or ()),
        threads=[history.threads[number] for number in threads],
        markers=[marker._replace(path=shown_path(marker.path, root)) for marker in known],
        spans_per_frame=np.bincount(spans.frame, minlength=len(history)).tolist(),
    )
    rows = history.rows()[:, : len(FIGURES) + len(history.counters)]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("capture.json", json.dumps(msgspec.to_builtins(header)))
        archive.writestr("figures.f64", rows.astype("<f8").tobytes())
        archive.writestr("spans.i64", table.tobytes())
    write_atomic(path, packed.getvalue())


def open_capture(path: Path) -> History:
    """Read what `save_capture` wrote. Anything else raises a FootlightError that says why."""
    try:
        with zipfile.ZipFile(path) as archive:
            text = _member(archive, "capture.json", _MAX_HEADER_BYTES).decode("utf-8-sig")
            data = parse_json(text, str(path))
            refuse_newer_format(isinstance(data, dict) and data.get("format"), FORMAT, str(path))
            header = msgspec.convert(data, _Header)
            figures = _member(archive, "figures.f64", MAX_FRAMES * ROW_LENGTH * 8)
            return _history(header, figures, _member(archive, "spans.i64", HISTORY_SPAN_BYTES))
    except zipfile.BadZipFile as error:
        reason = f"This is not a profiler capture ({SUFFIX}), or it is damaged: {error}."
    except OSError as error:
        reason = f"The file cannot be read: {error.strerror or error}."
    except (ValueError, EOFError, RuntimeError, zlib.error, msgspec.ValidationError) as error:
        reason = f"The capture is damaged: {error}."
    raise FootlightError(reason, path)


def _renumbered(numbers: np.ndarray, *always: int) -> tuple[list[int], np.ndarray]:
    used = np.union1d(numbers, np.array(always, np.int64))
    return used.tolist(), np.searchsorted(used, numbers)


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if name not in archive.namelist():
        raise zipfile.BadZipFile(f"it has no {name}")
    member = archive.getinfo(name)
    if member.file_size > limit:
        raise ValueError(f"{name} is over the limit of {limit >> 20} MB")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is not compressed with deflate")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _history(header: _Header, figures: bytes, packed: bytes) -> History:
    frames, width = len(header.spans_per_frame), len(FIGURES) + len(header.counters)
    if tuple(header.figures) != FIGURES or tuple(header.span_columns) != SPAN.names:
        raise ValueError(f"its columns are not those of format {FORMAT}")
    if (len(figures), len(packed)) != (
        frames * width * 8,
        sum(header.spans_per_frame) * SPAN.itemsize,
    ):
        raise ValueError("its tables are not as long as capture.json says")
    rows = np.zeros((frames, ROW_LENGTH))
    rows[:, :width] = np.frombuffer(figures, "<f8").reshape(frames, width)
    if not (np.abs(rows) < _LARGEST).all() or (rows[:, : COLUMN["kept"]] < 0).any():
        raise ValueError("a frame's figure is out of range")
    spans = np.frombuffer(packed, SPAN)
    for column, limit in (
        ("marker", len(header.markers)),
        ("thread", len(header.threads)),
        ("depth", native.MAX_DEPTH),
        ("start", _LARGEST),
        ("end", _LARGEST),
        ("time", _LARGEST),
    ):
        if ((spans[column] < 0) | (spans[column] >= limit)).any():
            raise ValueError(f"a span's {column} is out of range")

    history = History(capacity=max(frames, 1))
    history.markers = header.markers
    history.threads = dict(enumerate(header.threads))
    history.counters = {name: len(FIGURES) + i for i, name in enumerate(header.counters)}
    history.fixed_step_ms = header.fixed_step_ms
    history.clear(header.first_frame)
    start = 0
    for row, count in zip(rows, header.spans_per_frame, strict=True):
        history.append(row, packed[start : (start := start + count * SPAN.itemsize)])
    return history
