"""Turns recorded spans into trees, tables and statistics."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from footlight.profiling.frames import SPAN, History
from footlight.profiling.markers import FRAME, Marker

SPIKE_RATIO = 2.0
SPIKE_MARGIN_MS = 4.0

Integers = NDArray[np.int64]


@dataclass
class Node:
    """What a marker cost, as a mean per frame. `self_` figures leave out the markers inside it."""

    marker: Marker
    time_ms: float = 0.0
    self_ms: float = 0.0
    calls: float = 0.0
    allocated_bytes: float = 0.0
    self_bytes: float = 0.0
    allocations: float = 0.0
    children: list["Node"] = field(default_factory=list)

    def add(self, other: "Node", *, nested: bool = False) -> None:
        """Add another's figures. Totals of a `nested` one are already in this one's."""
        self.self_ms += other.self_ms
        self.self_bytes += other.self_bytes
        self.calls += other.calls
        if not nested:
            self.time_ms += other.time_ms
            self.allocated_bytes += other.allocated_bytes
            self.allocations += other.allocations


@dataclass(frozen=True)
class Statistics:
    """The spread of one figure over some frames."""

    mean: float
    median: float
    p95: float
    p99: float
    worst: float

    @classmethod
    def of(cls, values: NDArray[np.float64]) -> "Statistics":
        """The statistics of some values; all zero if there are none."""
        if not len(values):
            return cls(0.0, 0.0, 0.0, 0.0, 0.0)
        return cls(float(values.mean()), *np.percentile(values, (50, 95, 99, 100)).tolist())


class Spans:
    """The spans of a run of frames, as columns."""

    def __init__(self, history: History, frames: range | None = None) -> None:
        self.history = history
        self.frames = history.held(frames)
        packed = [history.span_bytes(number) for number in self.frames]
        lengths = np.fromiter(map(len, packed), np.int64, len(packed)) // SPAN.itemsize
        self.table = np.frombuffer(b"".join(packed), SPAN)
        self.frame = np.repeat(np.arange(len(packed)), lengths)
        """Each span's frame, counted from the first of `frames`."""
        self.detailed_frames = int(np.count_nonzero(lengths))
        """How many of the frames still have their spans."""
        self.marker: Integers = self.table["marker"]

    @cached_property
    def parent(self) -> Integers:
        """The index of the span around each span, or -1."""
        table = self.table
        parent = np.full(len(table), -1)
        # A parent is the next span of the same thread to close one level further out.
        order = table["thread"] * len(table) + np.arange(len(table))
        for outer, inner in zip(self._levels, self._levels[1:], strict=False):
            if len(outer) and len(inner):
                outer = outer[np.argsort(order[outer], kind="stable")]
                found = outer[np.searchsorted(order[outer], order[inner]).clip(max=len(outer) - 1)]
                holds = (
                    (table["thread"][found] == table["thread"][inner])
                    & (table["start"][found] <= table["start"][inner])
                    & (found > inner)
                )
                parent[inner[holds]] = found[holds]
        return parent

    def in_category(self, category: str) -> NDArray[np.bool_]:
        """Which spans are of a category."""
        return np.array([m.category == category for m in self.history.markers])[self.marker]

    def named(self, name: str) -> NDArray[np.bool_]:
        """Which spans have a name."""
        return np.array([m.name == name for m in self.history.markers])[self.marker]

    def own(self, column: str) -> NDArray[np.float64]:
        """A column of `SPAN`, less what the spans inside each span account for."""
        inner = (self.parent >= 0) & ~self.in_category("Editor")
        values = self.table[column]
        return values - np.bincount(self.parent[inner], values[inner], len(values))

    def enclosing(self, chosen: NDArray[np.bool_]) -> Integers:
        """For each span, the nearest of the chosen spans that holds it, or -1."""
        nearest = np.full(len(self.table), -1)
        for level in self._levels[1:]:
            inner = level[self.parent[level] >= 0]
            outer = self.parent[inner]
            nearest[inner] = np.where(chosen[outer], outer, nearest[outer])
        return nearest

    def by_frame(
        self, chosen: NDArray[np.bool_], values: NDArray[np.generic]
    ) -> NDArray[np.float64]:
        """The sum of some spans' values in each frame."""
        weights = values[chosen].astype(np.float64)
        return np.bincount(self.frame[chosen], weights, len(self.frames)).astype(np.float64)

    def phases(self) -> dict[str, NDArray[np.float64]]:
        """Milliseconds in each frame, for each of the game's markers directly inside the frame."""
        outermost = (self.table["depth"] == 1) & (self.parent >= 0) & ~self.in_category("Editor")
        outermost &= self.marker[self.parent] == FRAME
        names = dict.fromkeys(
            self.history.markers[i].name for i in np.unique(self.marker[outermost])
        )
        return {
            n: self.by_frame(outermost & self.named(n), self.table["time"]) / 1e6 for n in names
        }

    def tree(self) -> list[Node]:
        """The call tree: the frame first, then a node for each other thread. Costliest first."""
        table, known = self.table, self.history.markers
        threads = list(dict.fromkeys(self.history.threads.values()))
        thread_of = np.zeros(max(self.history.threads, default=0) + 1, np.int64)
        for number, name in self.history.threads.items():
            thread_of[number] = threads.index(name)
        nodes = [Node(Marker(name, "Thread")) for name in threads]
        roots = nodes.copy()
        node_of = np.zeros(len(table), np.int64)
        for level in self._levels:
            parents = self.parent[level]
            above = np.where(parents >= 0, node_of[parents], thread_of[table["thread"][level]])
            keys, which = np.unique(above * len(known) + self.marker[level], return_inverse=True)
            node_of[level] = which + len(nodes)
            for key in keys.tolist():
                nodes.append(Node(known[key % len(known)]))
                nodes[key // len(known)].children.append(nodes[-1])

        columns = {
            "time_ms": table["time"] / 1e6,
            "self_ms": self.own("time") / 1e6,
            "calls": table["calls"],
            "allocated_bytes": table["bytes"],
            "self_bytes": self.own("bytes"),
            "allocations": table["allocations"],
        }
        for name, values in columns.items():
            means = np.bincount(node_of, values, len(nodes)) / max(self.detailed_frames, 1)
            for node, mean in zip(nodes, means.tolist(), strict=True):
                setattr(node, name, mean)
        for node in nodes:
            node.children.sort(key=lambda child: -child.time_ms)
        return _frames_then_threads(roots, known[FRAME])

    @cached_property
    def _levels(self) -> list[Integers]:
        depth = self.table["depth"]
        return [np.flatnonzero(depth == level) for level in range(depth.max(initial=-1) + 1)]


def _frames_then_threads(threads: list[Node], frame: Marker) -> list[Node]:
    frames = [child for thread in threads for child in thread.children if child.marker == frame]
    for thread in threads:
        thread.children = [child for child in thread.children if child.marker != frame]
        for child in thread.children:
            thread.time_ms += child.time_ms
            thread.allocated_bytes += child.allocated_bytes
            thread.allocations += child.allocations
    return frames + [thread for thread in threads if thread.children]


def walk(
    nodes: list[Node], above: tuple[Marker, ...] = ()
) -> Iterator[tuple[Node, tuple[Marker, ...]]]:
    """Each node of a tree, parents first, with the markers that it is inside."""
    for node in nodes:
        yield node, above
        yield from walk(node.children, (*above, node.marker))


def flatten(tree: list[Node]) -> list[Node]:
    """One node for each marker, wherever it ran, in order of self time."""
    flat: dict[Marker, Node] = {}
    for node, above in walk(tree):
        if node.marker.category != "Thread":
            flat.setdefault(node.marker, Node(node.marker)).add(node, nested=node.marker in above)
    return sorted(flat.values(), key=lambda node: -node.self_ms)


def compare(before: Spans, after: Spans) -> list[tuple[Node, Node]]:
    """Each marker's mean cost in two runs of frames, the greatest change in self time first."""
    sides = [{node.marker[:2]: node for node in flatten(side.tree())} for side in (before, after)]
    pairs = [
        (sides[0].get(key) or Node(node.marker), sides[1].get(key) or Node(node.marker))
        for key, node in (sides[0] | sides[1]).items()
    ]
    return sorted(pairs, key=lambda pair: -abs(pair[0].self_ms - pair[1].self_ms))


def spike_threshold(times_ms: NDArray[np.float64]) -> float:
    """The frame time above which a frame stands out among these."""
    usual = float(np.median(times_ms)) if len(times_ms) else 0.0
    return max(usual * SPIKE_RATIO, usual + SPIKE_MARGIN_MS)


def spikes(history: History) -> list[int]:
    """The numbers of the frames that took much longer than is usual."""
    times = history.figure("time_ms")
    return (np.flatnonzero(times > spike_threshold(times)) + history.first).tolist()
