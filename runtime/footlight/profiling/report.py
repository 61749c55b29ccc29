"""A capture summed up, as data for JSON and as text for a terminal."""

import linecache
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from footlight.places import shown_path
from footlight.profiling.analysis import Node, Spans, Statistics, flatten
from footlight.profiling.budgets import Budgets, check_budgets
from footlight.profiling.deep import Cost, DeepProfile
from footlight.profiling.findings import Rule, find_faults
from footlight.profiling.frames import GENERATIONS, History
from footlight.profiling.markers import CATEGORIES, Marker
from footlight.profiling.units import format_bytes, format_count, format_ms, format_place

FORMAT = 1
_TEXT_ROWS = 15
_WIDTH = 100


def summarise(
    history: History,
    budgets: Budgets,
    root: Path | None = None,
    deep: DeepProfile | None = None,
    rules: Iterable[Rule] = (),
) -> dict[str, Any]:
    """Everything that `footlight profile` reports. Figures are for the frames after the warm-up."""
    frames = budgets.frames_of(history)

    def total(name: str) -> float:
        return float(history.figure(name, frames).sum())

    def source(marker: Marker | None) -> str | None:
        if marker is None or marker.path is None:
            return None
        return format_place(shown_path(marker.path, root), marker.line)

    def row(node: Node) -> dict[str, Any]:
        figures = {key: value for key, value in vars(node).items() if isinstance(value, float)}
        name, category, *_ = node.marker
        return {"name": name, "category": category, "source": source(node.marker), **figures}

    pauses = history.generations("pause_ms", frames)
    summary = {
        "format": FORMAT,
        "frames": len(history),
        "warm_up_frames": len(history) - len(frames),
        **{
            name: asdict(Statistics.of(history.figure(name, frames)))
            for name in ("time_ms", "allocated_bytes", "allocations")
        },
        "collections": [int(total(f"collections {g}")) for g in GENERATIONS],
        "freed_objects": int(history.generations("freed", frames).sum()),
        "worst_pause_ms": float(pauses.max(initial=0)),
        "dropped_markers": int(total("dropped")),
        "categories": {name: total(name) / len(frames) for name in CATEGORIES if total(name)},
        "counters": {
            name: float(history.counter(name, frames).mean()) for name in history.counters
        },
        "markers": [row(node) for node in flatten(Spans(history, frames).tree())],
        "findings": [
            {
                **{
                    key: getattr(found, key)
                    for key in ("kind", "title", "evidence", "remedy", "frame")
                },
                "source": source(found.marker),
            }
            for found in find_faults(history, rules)
        ],
        "budgets": [
            {**asdict(verdict), "broken": verdict.broken}
            for verdict in check_budgets(history, budgets)
        ],
    }
    if deep is not None:
        lines = [line for function in deep.functions for line in function.lines.values()]
        lines.sort(key=lambda cost: -cost.self_ms)
        summary["deep"] = {
            "marker": deep.name,
            "functions": [_cost(cost, deep.frames, root) for cost in deep.functions],
            "lines": [_cost(cost, deep.frames, root) for cost in lines],
        }
    return summary


def source_line(cost: Cost) -> str:
    """The text of the line that a cost belongs to."""
    return linecache.getline(cost.path, cost.line).strip()


def as_text(summary: dict[str, Any]) -> str:
    """What `summarise` made, for people."""
    return "\n".join(_sections(summary))


def _cost(cost: Cost, frames: int, root: Path | None) -> dict[str, Any]:
    figures = ("hits", "time_ms", "self_ms", "allocated_bytes", "self_bytes", "allocations")
    return {
        "function": cost.function,
        "source": format_place(shown_path(cost.path, root), cost.line),
        "code": source_line(cost),
        **{name: getattr(cost, name) / max(frames, 1) for name in figures},
    }


def _sections(summary: dict[str, Any]) -> Iterator[str]:
    left_out = summary["warm_up_frames"]
    yield f"Frames: {summary['frames']:,}" + (
        f", the first {left_out} left out" if left_out else ""
    )
    yield ""
    spread = (
        ("Time", "time_ms", format_ms),
        ("Allocated", "allocated_bytes", format_bytes),
        ("Allocations", "allocations", format_count),
    )
    yield from _table(
        ("Per frame", "Mean", "Median", "95th", "99th", "Worst"),
        [(title, *map(show, summary[key].values())) for title, key, show in spread],
    )
    yield ""
    yield (
        f"Collections of generations 0, 1 and 2: {', '.join(map(str, summary['collections']))}. "
        f"Freed {summary['freed_objects']:,} objects. Longest pause "
        f"{format_ms(summary['worst_pause_ms'])}."
    )
    if dropped := summary["dropped_markers"]:
        yield f"{dropped:,} markers found no room. Their cost is in the markers around them."
    yield ""
    yield from _costs("Marker", summary["markers"], "name", "calls", "source")
    if "deep" in summary:
        yield ""
        yield from _costs("Function", summary["deep"]["functions"], "function", "hits", "source")
        yield ""
        yield from _costs("Line", summary["deep"]["lines"], "source", "hits", "code")
    if summary["findings"]:
        yield "\nFindings"
    for rank, found in enumerate(summary["findings"], 1):
        place = f" ({found['source']})" if found["source"] else ""
        yield _printable(f"{rank}. {found['title']}{place}")
        for text in (found["evidence"], found["remedy"]):
            yield textwrap.fill(text, _WIDTH, initial_indent="   ", subsequent_indent="   ")
    if summary["budgets"]:
        yield "\nBudgets"
    for budget in summary["budgets"]:
        verdict = "BROKEN" if budget["broken"] else "met   "
        yield _printable(f"{verdict}  {budget['name']}: {budget['text']}")


def _costs(
    title: str, rows: list[dict[str, Any]], first: str, calls: str, last: str
) -> Iterator[str]:
    cells = [
        (
            row[first],
            format_ms(row["time_ms"]),
            format_ms(row["self_ms"]),
            format_count(row[calls]),
            format_bytes(row["allocated_bytes"]),
            format_count(row["allocations"]),
        )
        for row in rows[:_TEXT_ROWS]
    ]
    lines = _table((title, "Total", "Self", calls.title(), "Allocated", "Allocations"), cells)
    ends = [last.title(), *(row[last] or "" for row in rows)]
    yield from (
        _printable(f"{line}  {end}".rstrip()) for line, end in zip(lines, ends, strict=False)
    )
    if len(rows) > _TEXT_ROWS:
        yield f"... and {len(rows) - _TEXT_ROWS:,} more, which --json lists."


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for first, *rest in (header, *rows):
        figures = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        yield "  ".join((first.ljust(widths[0]), *figures))


def _printable(text: str) -> str:
    """A name from a script or a capture must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
