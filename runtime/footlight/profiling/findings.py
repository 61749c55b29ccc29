"""Reads a capture for the classic faults, and says what to do about each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from footlight.profiling.analysis import Spans, spike_threshold
from footlight.profiling.frames import PROCESS_BYTES, ROW_LENGTH, SPAN, History
from footlight.profiling.markers import Marker
from footlight.profiling.units import format_bytes, format_count, format_ms

FEWEST_FRAMES = 30
FEWEST_FRAMES_FOR_GROWTH = 120
MOST_FRAMES = 3600
WARM_UP_FRAMES = 5

_NEARLY_ALWAYS = 0.9
_ALLOCATED_BYTES = 10_000
_MS_PER_ALLOCATION, _MS_PER_BYTE = 3e-5, 1e-7  # Rough, and only used for ranking.
_CYCLIC_OBJECTS = 500
_CHURN_PER_FRAME = 0.5
_FIXED_STEP_LOAD = 0.8
_FIXED_PHASES = ("Fixed update", "Physics", "After fixed update")
# Python keeps up to 2,000 freed tuples of each length for reuse, which looks like growth at first.
_GROWTH_BLOCKS = 2500
_GROWTH_OBJECTS, _GROWTH_BYTES = 60, 3_000_000
_WORTH_COMPILING_MS = 1.0
_SPIKES, _MISSED_FRAME_MS = 3, 1000 / 60

Values = NDArray[np.float64]
Chosen = NDArray[np.bool_]


@dataclass(frozen=True)
class Finding:
    """One fault. `weight` ranks it: about the milliseconds that it costs, or will, in a frame."""

    kind: str
    title: str
    evidence: str
    remedy: str
    marker: Marker | None = None
    """The code to blame, with its source."""
    frame: int = -1
    """A frame in which to see it. A plugin may leave it out, for the latest."""
    weight: float = 0.0


class Evidence:
    """The latest frames of a capture, in the forms that rules need."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.frames = history.held(
            range(
                max(WARM_UP_FRAMES, history.first_detailed, history.end - MOST_FRAMES), history.end
            )
        )
        self.spans = Spans(history, self.frames)

    @cached_property
    def scripts(self) -> Chosen:
        """Which spans are the game's own code."""
        located = np.array([marker.path is not None for marker in self.history.markers])
        return self.spans.in_category("Scripts") & located[self.spans.marker]

    @cached_property
    def caller(self) -> NDArray[np.int64]:
        """For each span, the marker of the script that it is or that it ran in, or -1."""
        around = self.spans.enclosing(self.scripts)
        inherited = np.where(around >= 0, self.spans.marker[around], -1)
        return np.where(self.scripts, self.spans.marker, inherited)

    def figure(self, name: str) -> Values:
        """One of the frames' figures."""
        return self.history.figure(name, self.frames)

    def counter(self, name: str) -> Values:
        """One of the frames' counters."""
        return self.history.counter(name, self.frames)

    def generations(self, name: str) -> Values:
        """A figure of the collector, summed over the generations."""
        return self.history.generations(name, self.frames)

    def by_script(
        self, chosen: Chosen, values: Values, least: float = 0
    ) -> Iterator[tuple[Marker, Values]]:
        """Each script whose share of some spans' values is over `least`, the greatest first."""
        chosen = chosen & (self.caller >= 0)
        totals = np.bincount(self.caller[chosen], values[chosen])
        for index in np.argsort(-totals)[: np.count_nonzero(totals > least)].tolist():
            share = self.spans.by_frame(chosen & (self.caller == index), values)
            yield self.history.markers[index], share

    def culprit(self, chosen: Chosen, values: Values) -> tuple[Marker | None, Values]:
        """The script with the greatest share of some spans' values, and that share by frame."""
        return next(self.by_script(chosen, values), (None, np.zeros(len(self.frames))))

    def time_in(self, chosen: Chosen) -> Values:
        """Milliseconds in some spans, by frame."""
        return self.spans.by_frame(chosen, self.spans.table["time"]) / 1e6

    def frame_of(self, values: Values) -> int:
        """The number of the frame with the greatest value."""
        return self.frames[int(values.argmax())]

    @cached_property
    def keeper(self) -> tuple[Marker | None, Values]:
        """The script that left the most memory blocks behind it."""
        return self.culprit(~self.spans.in_category("Garbage collection"), self.spans.own("kept"))


Rule = Callable[[Evidence], Iterable[Finding]]
rules: list[Rule] = []


def rule(function: Rule) -> Rule:
    """Add a rule to those that `find_faults` applies."""
    rules.append(function)
    return function


def find_faults(history: History, more: Iterable[Rule] = ()) -> list[Finding]:
    """What is wrong in the latest frames of a capture, the worst first, by `more` rules too."""
    evidence = Evidence(history)
    if len(evidence.frames) < FEWEST_FRAMES:
        return []
    history.describe_markers()
    found = (finding for each in (*rules, *more) for finding in each(evidence))
    return sorted(found, key=lambda finding: -finding.weight)


@rule
def _allocation(seen: Evidence) -> Iterator[Finding]:
    least = _ALLOCATED_BYTES * len(seen.frames) * _NEARLY_ALWAYS
    for marker, sizes in seen.by_script(seen.scripts, seen.spans.own("bytes"), least):
        if (sizes >= _ALLOCATED_BYTES).mean() >= _NEARLY_ALWAYS:
            mine = seen.spans.named(marker.name)
            spent = seen.time_in(mine).mean()
            counts = seen.spans.by_frame(mine, seen.spans.own("allocations"))
            yield Finding(
                "allocation",
                f"{marker.name} allocates on every frame",
                f"It allocates {format_bytes(float(np.median(sizes)))} a frame, and takes "
                f"{format_ms(spent)}.",
                "Keep lists and arrays between frames and fill them in place (numpy has out=), "
                "or work the result out only when it changes. A deep profile names the line.",
                marker,
                seen.frame_of(sizes),
                counts.mean() * _MS_PER_ALLOCATION + sizes.mean() * _MS_PER_BYTE,
            )


@rule
def _cycles(seen: Evidence) -> Iterator[Finding]:
    freed, pauses = seen.generations("freed"), seen.generations("pause_ms")
    if freed.sum() >= _CYCLIC_OBJECTS and np.count_nonzero(freed) >= 2:
        marker, _ = seen.keeper
        yield Finding(
            "cycles",
            f"{_name(marker)} makes reference cycles that force collections",
            f"{format_count(seen.generations('collections').sum())} collections freed "
            f"{format_count(freed.sum())} objects in {len(seen.frames):,} frames. The longest "
            f"pause in a frame was {format_ms(pauses.max())}.",
            "Objects that point at each other wait for the collector. Clear the link back when "
            "you are done with them, or make it a weakref. The Memory tab lists their types.",
            marker,
            seen.frame_of(pauses),
            pauses.mean() + pauses.max() / 10,
        )


@rule
def _churn(seen: Evidence) -> Iterator[Finding]:
    destroyed = seen.counter("Destroyed")
    # Objects made with GameObject() are not instantiated, but they show in the number alive.
    alive = seen.counter("Objects")
    made = np.maximum(seen.counter("Instantiated"), destroyed + np.diff(alive, prepend=alive[0]))
    if min(made.mean(), destroyed.mean()) >= _CHURN_PER_FRAME and np.count_nonzero(made) >= 5:
        spans = seen.spans
        marker = seen.culprit(spans.named("Instantiate"), spans.table["calls"])[0] or seen.keeper[0]
        spent = seen.time_in(spans.named("Instantiate") | spans.named("Destroy")).mean()
        yield Finding(
            "pool",
            f"{_name(marker)} instantiates and destroys objects all the time",
            f"{format_count(made.mean())} objects are made and {format_count(destroyed.mean())} "
            f"destroyed a frame, which takes {format_ms(spent)}.",
            "Reuse them: get copies from an fl.GameObjectPool and release them to it. "
            "fl.ObjectPool does the same for any other object.",
            marker,
            seen.frame_of(made),
            spent,
        )


@rule
def _searches(seen: Evidence) -> Iterator[Finding]:
    searches = seen.spans.named("Search")
    times = dict(seen.by_script(searches, seen.spans.table["time"] / 1e6))
    for marker, calls in seen.by_script(searches, seen.spans.table["calls"]):
        if (calls > 0).mean() >= _NEARLY_ALWAYS * (0.8 if "fixed_update" in marker.name else 1):
            spent = times[marker].mean() if marker in times else 0.0
            yield Finding(
                "search",
                f"{marker.name} searches the scene on every frame",
                f"It makes {format_count(calls.mean())} searches a frame, in {format_ms(spent)}.",
                "Search once in start and keep the result, or set a field in the inspector.",
                marker,
                seen.frame_of(calls),
                spent,
            )


@rule
def _fixed_step(seen: Evidence) -> Iterator[Finding]:
    spans, step_ms, steps = seen.spans, seen.history.fixed_step_ms, seen.counter("Fixed steps")
    if not step_ms or not steps.any():
        return
    phases = np.any([spans.named(name) for name in _FIXED_PHASES], axis=0)
    phases &= spans.table["depth"] == 1
    spent = seen.time_in(phases)
    cost = float(np.median(spent[steps > 0] / steps[steps > 0]))
    if cost >= step_ms * _FIXED_STEP_LOAD:
        marker, _ = seen.culprit(spans.enclosing(phases) >= 0, spans.own("time"))
        lost = seen.counter("Dropped ms").sum()
        yield Finding(
            "fixed_step",
            "The fixed step cannot keep up" + (f", mostly in {marker.name}" if marker else ""),
            f"A step of {format_ms(step_ms)} takes {format_ms(cost)} to run, with up to "
            f"{steps.max():.0f} in a frame."
            + (f" The game has fallen {lost / 1000:.1f} s behind." if lost else ""),
            "Each slow frame makes more steps due in the next. Move work out of fixed_update, "
            "spread it over several steps, or raise Time.fixed_delta_time.",
            marker,
            seen.frame_of(spent),
            spent.mean(),
        )


@rule
def _growth(seen: Evidence) -> Iterator[Finding]:
    if len(seen.frames) < FEWEST_FRAMES_FOR_GROWTH:
        return
    marker, kept = seen.keeper
    spans = seen.spans
    drawing = spans.by_frame(spans.in_category("Rendering"), spans.own("kept"))
    blocks = _steady_rise((seen.figure("kept") - drawing).cumsum())
    objects = _steady_rise(seen.counter("Objects"))
    recording = (seen.figure("spans") * SPAN.itemsize + ROW_LENGTH * 8).cumsum()
    size = _steady_rise(seen.counter(PROCESS_BYTES) - recording)
    grown = []
    if objects >= _GROWTH_OBJECTS:
        grown.append(f"{format_count(objects)} game objects")
    # Blocks that the editor frees between frames are not seen, so a script has to own the rise.
    if blocks >= _GROWTH_BLOCKS and kept.sum() >= blocks / 2:
        grown.append(f"{format_count(blocks)} blocks of memory")
    if size >= _GROWTH_BYTES:
        grown.append(f"{format_bytes(size)} of process memory")
    if grown:
        yield Finding(
            "growth",
            "Memory grows steadily" + (f", mostly in {marker.name}" if marker else ""),
            f"Over {len(seen.frames):,} frames it rose without a break, by {' and '.join(grown)}.",
            "Something is added to and never trimmed. Compare two snapshots in the Memory tab to "
            "see what holds it, then bound it or destroy what is no longer needed.",
            marker,
            seen.frames[-1],
            5.0,
        )


@rule
def _spikes(seen: Evidence) -> Iterator[Finding]:
    times = seen.figure("time_ms")
    spiked = times > max(spike_threshold(times), _MISSED_FRAME_MS)
    own_ms = seen.spans.own("time") / 1e6
    excess = times - np.median(times)
    in_scripts = ~seen.spans.in_category("Editor")
    for marker, spent in seen.by_script(in_scripts, own_ms, excess[spiked].min(initial=np.inf)):
        caused = spiked & (spent - np.median(spent) > excess / 2)
        if np.count_nonzero(caused) >= _SPIKES:
            yield Finding(
                "spikes",
                f"{marker.name} causes spikes",
                f"In {np.count_nonzero(caused)} frames it took up to {format_ms(spent.max())}. "
                f"A usual frame takes {format_ms(float(np.median(times)))} in all.",
                "Spread the work over several frames with a coroutine, or do it while loading.",
                marker,
                seen.frame_of(spent),
                spent.max() / 4,
            )


@rule
def _compilable(seen: Evidence) -> Iterator[Finding]:
    times = seen.spans.own("time") / 1e6
    for marker, spent in seen.by_script(
        seen.scripts, times, _WORTH_COMPILING_MS * len(seen.frames)
    ):
        if marker.would_compile:
            name, calls = marker.name.partition(".")[0], seen.spans.table["calls"]
            count = seen.spans.by_frame(seen.spans.named(marker.name), calls).mean()
            yield Finding(
                "compile",
                f"{name} would compile",
                f"{marker.name} takes {format_ms(spent.mean())} a frame in {format_count(count)} "
                "calls, and uses nothing that the compiler lacks.",
                f"Put @fl.compiled on the line above `class {name}`.",
                marker,
                seen.frame_of(spent),
                spent.mean(),
            )


def _steady_rise(values: Values) -> float:
    """How far a series' floor rose, if it rose throughout. A sawtooth's floor stays level."""
    floors = np.array([part.min() for part in np.array_split(values, 5)])
    rise = float(floors[-1] - floors[0])
    return rise if (np.diff(floors) > rise / 10).all() else 0.0


def _name(marker: Marker | None) -> str:
    return marker.name if marker else "The game"
