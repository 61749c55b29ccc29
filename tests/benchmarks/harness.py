"""What the benchmarks share: interleaved timing, and a table of ratios.

A benchmark is a file `bench_NAME.py` beside this one, with a function `run(options)` that yields
`Row`s. It checks its own results, and raises if they are wrong. One that yields rows of another
kind has a `table` of its own.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    """The command line. Skip a case unless `wants` its name."""

    rounds: int
    only: Sequence[str]
    peers: Path | None
    peers_python: str

    def wants(self, case: str) -> bool:
        return not self.only or case in self.only


@dataclass(frozen=True)
class Row:
    """Our figure from each round, and a baseline's from the same rounds if there is one.

    `target` is the highest acceptable ratio to the baseline or, with no baseline, figure.
    """

    what: str
    ours: Sequence[float]
    baseline: str = ""
    theirs: Sequence[float] = ()
    target: float | None = None
    unit: str = "ms"

    @property
    def scores(self) -> list[float]:
        if not self.baseline:
            return list(self.ours)
        return [ours / theirs for ours, theirs in zip(self.ours, self.theirs, strict=False)]

    @property
    def missed(self) -> bool:
        return self.target is not None and bool(self.scores) and median(self.scores) > self.target


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median time of some calls, in milliseconds."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(1000 * (perf_counter() - start))
    return median(times)


def interleave(contenders: Mapping[str, Callable[[], T]], rounds: int) -> dict[str, list[T]]:
    """Collect what each contender returns, once a round.

    They take turns, in alternating order, so that a drift in the machine's speed hits all alike.
    """
    results: dict[str, list[T]] = {name: [] for name in contenders}
    for number in range(rounds):
        for name in reversed(results) if number % 2 else results:
            results[name].append(contenders[name]())
    return results


def figure(value: float) -> str:
    """Three digits, or all those before the point."""
    return f"{value:.3g}" if value < 999.5 else f"{value:.0f}"


def _spread(values: Sequence[float], unit: str = "") -> str:
    if not values:
        return ""
    ends = f" ({min(values):.3g} to {max(values):.3g})" if len(values) > 1 else ""
    return f"{figure(median(values))} {unit}".strip() + ends


def _cells(row: Row) -> list[str]:
    verdict = "MISSED" if row.missed else "met" if row.scores else "not measured"
    return [
        row.what,
        _spread(row.ours, row.unit),
        row.baseline,
        _spread(row.theirs, row.unit),
        _spread(row.scores) if row.baseline else "",
        "" if row.target is None else f"{row.target:g}: {verdict}",
    ]


def table(rows: Iterable[Row]) -> str:
    """A Markdown table of medians, each with the lowest and highest of its rounds."""
    header = ["Case", "Footlight", "Baseline", "Its figure", "Ratio", "Target"]
    return markdown(header, map(_cells, rows))


def markdown(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    lines = [header, *body]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
