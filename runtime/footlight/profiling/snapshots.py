"""Memory snapshots: what a game holds, what grew between two moments, and what keeps it alive."""

import gc
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from footlight.fields import Referable
from footlight.places import is_game_file, shown_path
from footlight.profiling.heap import HeapWalk, Link, size_of, type_name
from footlight.profiling.profiler import Profiler

# Enough to get from inside `instantiate` out to the script that called it.
_TRACED_FRAMES = 8
_PROFILER_FOLDER = str(Path(__file__).parent)


class Amount(NamedTuple):
    """A number of objects or memory blocks, and their bytes."""

    objects: int = 0
    size: int = 0


class Holding(NamedTuple):
    """Objects of one type below one named reference, such as "Spawner.history"."""

    kind: str
    holder: str


class Site(NamedTuple):
    """The line of the game's code on which memory was allocated."""

    path: str
    line: int


@dataclass
class Snapshot:
    """Counts of what a game held at one moment. It keeps none of those objects alive."""

    by_type: dict[str, Amount] = field(default_factory=dict)
    by_holder: dict[Holding, Amount] = field(default_factory=dict)
    by_site: dict[Site, Amount] = field(default_factory=dict)
    """What was allocated under `tracing_sites` and is still alive."""
    destroyed: dict[Holding, Amount] = field(default_factory=dict)
    """Destroyed objects and components that something still holds."""
    chains: dict[str, list[str]] = field(default_factory=dict)
    """For each holder, the references that lead to it from the world or from a script."""

    def since(self, before: "Snapshot") -> "Snapshot":
        """What changed after an earlier snapshot, with the greatest growth first."""
        return Snapshot(
            _difference(self.by_type, before.by_type),
            _difference(self.by_holder, before.by_holder),
            _difference(self.by_site, before.by_site),
            self.destroyed,
            before.chains | self.chains,
        )


@contextmanager
def tracing_sites() -> Iterator[None]:
    """Note where memory is allocated, for `Snapshot.by_site`. The game runs slower meanwhile."""
    ours = not tracemalloc.is_tracing()
    if ours:
        tracemalloc.start(_TRACED_FRAMES)
    try:
        yield
    finally:
        if ours:
            tracemalloc.stop()


def take_snapshot(world: Any, end_tracing: Callable[[], object] | None = None) -> Snapshot:
    """Count everything that a world and its project's scripts keep alive.

    `end_tracing` is called once the sites are read, since counting is far slower while tracing.
    """
    root = world.project.root
    traces = tracemalloc.take_snapshot() if tracemalloc.is_tracing() else None
    if end_tracing is not None:
        end_tracing()
    sites = _sites(traces, root) if traces else {}
    held: dict[tuple[type, str], list[int]] = defaultdict(lambda: [0, 0])
    destroyed: dict[tuple[type, str], list[int]] = defaultdict(lambda: [0, 0])
    links: dict[str, Link] = {}
    for value, link in HeapWalk([world], root):
        kind, size = type(value), size_of(value)
        if value is world.entities.poses:  # Reserved whole, but untouched pages cost nothing.
            size = value[: world.entities.count].nbytes
        links.setdefault(link.name, link)
        is_destroyed = issubclass(kind, Referable) and hasattr(kind, "get_component") and not value
        for tally in (held, destroyed) if is_destroyed else (held,):
            amount = tally[kind, link.name]
            amount[0] += 1
            amount[1] += size
    return Snapshot(
        _summed((type_name(kind), amount) for (kind, _), amount in held.items()),
        _by_holding(held),
        sites,
        _by_holding(destroyed),
        {name: link.chain() for name, link in links.items()},
    )


def why_alive(world: Any, target: object) -> list[str] | None:
    """The shortest chain of references by which a game holds an object, or None if it does not."""
    for value, link in HeapWalk([world], world.project.root):
        if value is target:
            return link.chain()
    return None


class GarbageWatch:
    """Finds the cyclic garbage that the next recorded frame makes."""

    def __init__(self, profiler: Profiler) -> None:
        self.by_type: dict[str, Amount] | None = None
        """The garbage, once the frame has run."""
        self._profiler = profiler
        self._saved: tuple[int, int] | None = None
        profiler.starters.append(self._start)
        profiler.listeners.append(self._finish)

    def _start(self) -> None:
        self._profiler.starters.remove(self._start)
        gc.collect()
        self._saved = gc.get_debug(), len(gc.garbage)
        gc.set_debug(gc.get_debug() | gc.DEBUG_SAVEALL)

    def _finish(self) -> None:
        if self._saved is None:
            return
        self._profiler.listeners.remove(self._finish)
        debug, known = self._saved
        gc.collect()
        gc.set_debug(debug)
        self.by_type = _summed((type_name(type(g)), (1, size_of(g))) for g in gc.garbage[known:])
        del gc.garbage[known:]
        gc.collect()


def _sites(traces: tracemalloc.Snapshot, root: Path | None) -> dict[Site, Amount]:
    found = []
    for statistic in traces.statistics("traceback"):
        for frame in reversed(statistic.traceback):
            if frame.filename.startswith(_PROFILER_FOLDER):
                break
            if frame.filename.startswith(str(root or "")) and is_game_file(frame.filename, root):
                site = Site(shown_path(frame.filename, root) or "", frame.lineno)
                found.append((site, (statistic.count, statistic.size)))
                break
    return _summed(found)


def _by_holding(tally: dict[tuple[type, str], list[int]]) -> dict[Holding, Amount]:
    return _summed((Holding(type_name(kind), holder), n) for (kind, holder), n in tally.items())


def _summed(amounts: Any) -> dict[Any, Amount]:
    objects: Counter[Any] = Counter()
    sizes: Counter[Any] = Counter()
    for key, (count, size) in amounts:
        objects[key] += count
        sizes[key] += size
    return {key: Amount(objects[key], size) for key, size in sizes.most_common()}


def _difference(after: Mapping[Any, Amount], before: Mapping[Any, Amount]) -> dict[Any, Amount]:
    taken_away = ((key, (-count, -size)) for key, (count, size) in before.items())
    changes = _summed([*after.items(), *taken_away])
    return {key: amount for key, amount in changes.items() if any(amount)}
