"""Limits that a game sets itself in footlight.toml, checked against a capture."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray

from footlight.errors import suggestion
from footlight.profiling.analysis import Spans
from footlight.profiling.frames import History
from footlight.profiling.units import format_bytes, format_count, format_ms

Limit = Annotated[float, msgspec.Meta(ge=0, le=1e18)]


# A misspelt budget is refused: ignoring it would pass every build.
class MarkerBudget(msgspec.Struct, forbid_unknown_fields=True):
    """Limits for one marker in each frame."""

    time_ms: Limit | None = None
    allocated_bytes: Limit | None = None
    allocations: Limit | None = None
    calls: Limit | None = None


class Budgets(msgspec.Struct, forbid_unknown_fields=True):
    """The `[budgets]` table. A limit per frame holds at `percentile`, after the warm-up."""

    percentile: Annotated[float, msgspec.Meta(ge=0, le=100)] = 95
    warm_up_frames: Annotated[int, msgspec.Meta(ge=0)] = 10
    frame_ms: Limit | None = None
    allocated_bytes: Limit | None = None
    allocations: Limit | None = None
    worst_frame_ms: Limit | None = None
    worst_pause_ms: Limit | None = None
    collections: Limit | None = None
    markers: dict[str, MarkerBudget] = {}
    counters: dict[str, Limit] = {}

    def frames_of(self, history: History) -> range:
        """The frames that count. A run that is too short to warm up counts whole."""
        return history.held(range(self.warm_up_frames, history.end)) or history.numbers


@dataclass(frozen=True)
class Verdict:
    """One budget and what was measured. `measured` is None if the thing never ran."""

    name: str
    limit: float
    measured: float | None
    text: str

    @property
    def broken(self) -> bool:
        """Whether the budget failed."""
        return self.measured is None or self.measured > self.limit


def check_budgets(history: History, budgets: Budgets) -> list[Verdict]:
    """A verdict on each budget that is set."""
    return list(_verdicts(history, budgets)) if history else []


def _verdicts(history: History, budgets: Budgets) -> Iterator[Verdict]:
    frames = budgets.frames_of(history)

    def usual(values: NDArray[np.float64]) -> float:
        return float(np.percentile(values, budgets.percentile))

    measures = {
        "frame_ms": usual(history.figure("time_ms", frames)),
        "allocated_bytes": usual(history.figure("allocated_bytes", frames)),
        "allocations": usual(history.figure("allocations", frames)),
        "worst_frame_ms": history.figure("time_ms", frames).max(),
        "worst_pause_ms": history.generations("pause_ms", frames).max(),
        "collections": history.generations("collections", frames).sum(),
    }
    for name, measured in measures.items():
        if (limit := getattr(budgets, name)) is not None:
            yield _verdict(name, limit, float(measured))

    spans = Spans(history, frames)
    detailed = np.bincount(spans.frame, minlength=len(frames)) > 0
    ever = [history.markers[index].name for index in np.unique(Spans(history).marker)]
    columns = {
        "time_ms": "time",
        "allocated_bytes": "bytes",
        "allocations": "allocations",
        "calls": "calls",
    }
    for marker, budget in budgets.markers.items():
        for key, column in columns.items():
            if (limit := getattr(budget, key)) is None:
                continue
            name = f"{marker} {key}"
            if marker not in ever:
                yield _never_ran(name, limit, marker, ever)
                continue
            chosen = spans.named(marker)
            if key != "calls":
                chosen &= spans.enclosing(chosen) < 0  # Count recursion once.
            values = spans.by_frame(chosen, spans.table[column])[detailed]
            yield _verdict(name, limit, usual(values) / (1e6 if key == "time_ms" else 1))

    for counter, limit in budgets.counters.items():
        if counter in history.counters:
            yield _verdict(counter, limit, usual(history.counter(counter, frames)))
        else:
            yield _never_ran(counter, limit, counter, list(history.counters))


def _verdict(name: str, limit: float, measured: float) -> Verdict:
    show: Callable[[float], str] = format_count
    if name.endswith(("_ms", "bytes")):
        show = format_ms if name.endswith("_ms") else format_bytes
    return Verdict(name, limit, measured, f"{show(measured)}, against a limit of {show(limit)}")


def _never_ran(name: str, limit: float, wanted: str, known: list[str]) -> Verdict:
    return Verdict(name, limit, None, f"{wanted!r} was never recorded.{suggestion(wanted, known)}")
