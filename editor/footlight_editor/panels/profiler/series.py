"""What each chart plots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from footlight.profiling import CATEGORIES, History
from footlight.profiling.analysis import Spans
from footlight.profiling.frames import GENERATIONS, PROCESS_BYTES
from footlight.profiling.units import format_bytes, format_count, format_ms
from footlight.ui.changes import CAUSE_COUNTER

Values = NDArray[np.float64]
Format = Callable[[float], str]

# Okabe and Ito's colours, which people with any colour blindness can tell apart, then two greys.
SKY, ORANGE, GREEN, YELLOW = "#56b4e9", "#e69f00", "#009e73", "#f0e442"
PINK, BLUE, VERMILION, WHITE = "#cc79a7", "#2f7fd0", "#e8590c", "#e6e9ee"
GREY, DARK_GREY = "#8d96a3", "#454b56"

CATEGORY_COLOURS = dict(
    zip(
        CATEGORIES,
        (GREY, SKY, GREEN, ORANGE, PINK, BLUE, YELLOW, WHITE, VERMILION, DARK_GREY),
        strict=True,
    )
)
_COLOURS = (SKY, GREEN, ORANGE, PINK, BLUE, YELLOW, VERMILION, WHITE)
_GENERATION_COLOURS = (SKY, YELLOW, VERMILION)
_PHASE_COLOURS = {
    "Fixed update": PINK,
    "Physics": ORANGE,
    "Update": SKY,
    "Coroutines": BLUE,
    "Late update": YELLOW,
    "Render": GREEN,
}
_MOST_PHASE_FRAMES = 2000

_MEMORY = {
    PROCESS_BYTES: "Process",
    "Texture bytes": "Textures",
    "Column bytes": "Columns",
    "Arena bytes": "Arena",
}
_RENDERING = ("Sprites", "Draw calls", "Batches")
_OBJECTS = ("Objects", "Coroutines", "Pooled objects", "Instantiated", "Destroyed")
_UI = ("UI rebuilds", "UI rebatches", "UI layouts", "UI batches", "UI elements batched")
_MOST_CAUSES = 3
_ENGINE_COUNTERS = {*_UI, *_MEMORY, *_RENDERING, *_OBJECTS, "Fixed steps", "Dropped ms"}


@dataclass(frozen=True)
class Series:
    """One figure, frame by frame. With no colour it is only read out in the legend."""

    name: str
    values: Values
    show: Format
    colour: str | None = None


@dataclass(frozen=True)
class Plot:
    """Stacked bars on the left axis, and lines on the right one."""

    bars: Sequence[Series] = ()
    lines: Sequence[Series] = ()
    readings: Sequence[Series] = ()
    guides: dict[str, float] = field(default_factory=dict)
    """Labelled levels of the left axis."""
    empty: str = ""


Plotter = Callable[[History, range], Plot]


def category_colour(category: str) -> str:
    """The colour of a marker's category."""
    return CATEGORY_COLOURS.get(category, CATEGORY_COLOURS["Other"])


def _frame_rates(*rates: int) -> dict[str, float]:
    return {f"{rate:,} FPS": 1000 / rate for rate in rates}


def _by_category(history: History, frames: range) -> Plot:
    bars = [
        Series("GC" if name == "Garbage collection" else name, values, format_ms, colour)
        for name, colour in CATEGORY_COLOURS.items()
        if (values := history.figure(name, frames)).any()
    ]
    return Plot(bars, guides=_frame_rates(30, 60, 250, 1000))


def _by_phase(history: History, frames: range) -> Plot:
    if len(frames) > _MOST_PHASE_FRAMES:
        return Plot(empty=f"Zoom in to {_MOST_PHASE_FRAMES:,} frames or fewer to see phases.")
    phases = Spans(history, frames).phases()
    bars = [Series(n, phases[n], format_ms, c) for n, c in _PHASE_COLOURS.items() if n in phases]
    if others := phases.keys() - _PHASE_COLOURS.keys():
        costliest = max(sorted(others), key=lambda name: phases[name].sum())
        bars.append(Series(costliest, phases[costliest], format_ms, WHITE))
    rest = history.figure("time_ms", frames) - sum(series.values for series in bars)
    bars.append(Series("Other", rest.clip(min=0), format_ms, GREY))
    bars.append(Series("Editor", history.figure("Editor", frames), format_ms, DARK_GREY))
    return Plot(bars, guides=_frame_rates(30, 60, 250, 1000))


def _allocations(history: History, frames: range) -> Plot:
    return Plot(
        [Series("Bytes", history.figure("allocated_bytes", frames), format_bytes, BLUE)],
        [Series("Count", history.figure("allocations", frames), format_count, ORANGE)],
    )


def _collections(history: History, frames: range) -> Plot:
    def each(figure: str) -> list[Values]:
        return [history.figure(f"{figure} {g}", frames) for g in GENERATIONS]

    pauses, progress, counts = each("pause_ms"), each("progress"), each("collections")
    return Plot(
        [Series(f"Gen {g}", pauses[g], format_ms, _GENERATION_COLOURS[g]) for g in GENERATIONS],
        [
            Series("", progress[g].clip(max=1), "{:.0%}".format, _GENERATION_COLOURS[g])
            for g in GENERATIONS
        ],
        [
            Series("Runs", np.sum(counts, axis=0), format_count),
            Series("Freed", np.sum(each("freed"), axis=0), format_count),
        ],
    )


def _counters(history: History, frames: range, names: Sequence[str], show: Format) -> list[Series]:
    return [
        Series(
            _MEMORY.get(name, name),
            history.counter(name, frames),
            show,
            _COLOURS[i % len(_COLOURS)],
        )
        for i, name in enumerate(names)
    ]


def _memory(history: History, frames: range) -> Plot:
    process, *parts = _counters(history, frames, list(_MEMORY), format_bytes)
    return Plot(parts, [process])


def _rendering(history: History, frames: range) -> Plot:
    sprites, *calls = _counters(history, frames, _RENDERING, format_count)
    return Plot([sprites], calls)


def _objects(history: History, frames: range) -> Plot:
    objects, *others = _counters(history, frames, _OBJECTS, format_count)
    return Plot([objects], [series for series in others if series.name in history.counters])


def _ui_work(history: History, frames: range) -> Plot:
    if not history.counters.keys() & _UI:
        return Plot(empty="No canvas has been drawn.")
    every = _counters(history, frames, _UI, format_count)
    rebuilds, rebatches, layouts, batches, elements = (
        replace(each, name=each.name.removeprefix("UI ").capitalize()) for each in every
    )
    return Plot([rebuilds], [rebatches, layouts, batches], [replace(elements, colour=None)])


def _ui_causes(history: History, frames: range) -> Plot:
    names = [name for name in history.counters if name.startswith(CAUSE_COUNTER)]
    causes = sorted(_counters(history, frames, names, format_count), key=lambda s: -s.values.sum())
    bars = [
        replace(series, name=series.name.removeprefix(CAUSE_COUNTER), colour=colour)
        for series, colour in zip(causes, _COLOURS[:_MOST_CAUSES], strict=False)
        if series.values.any()
    ]
    rest = history.counter("UI rebatches", frames) - sum(series.values for series in bars)
    bars += [Series("Other", rest, format_count, GREY)] if rest.any() else []
    return Plot(bars, empty="No canvas was rebatched in these frames.")


def _own_counters(history: History, frames: range) -> Plot:
    own = (name for name in history.counters if name not in _ENGINE_COUNTERS)
    names = [name for name in own if not name.startswith(CAUSE_COUNTER)]
    lines = _counters(history, frames, names, format_count)
    return Plot(lines=lines, empty='Chart your own with fl.profile_count("Enemies", 3).')


CHARTS: dict[str, Plotter] = {
    "Frame time": _by_category,
    "Phases": _by_phase,
    "Allocations": _allocations,
    "Collections": _collections,
    "Memory": _memory,
    "Rendering": _rendering,
    "Objects": _objects,
    "UI": _ui_work,
    "UI causes": _ui_causes,
    "Counters": _own_counters,
}
SHOWN_AT_FIRST = ["Frame time", "Allocations", "Collections"]
EXPLANATIONS = {
    "Frame time": "Milliseconds by category. The editor's share sits on top of the game's.",
    "Phases": "Milliseconds by phase of the frame.",
    "Allocations": "What the game's thread allocated, whether or not it was freed again.",
    "Collections": "Bars: pauses by generation. Lines: progress towards each one's threshold.",
    "Memory": "Bars: textures and columns. Line: the whole process, with the editor in it.",
    "Rendering": "Bars: sprites drawn. Lines: draw calls and batches.",
    "Objects": "Bars: game objects. Lines: coroutines, and objects pooled, made and destroyed.",
    "UI": "Bars: meshes rebuilt. Lines: canvases rebatched, layouts run, and batches.",
    "UI causes": "Canvases rebatched, by the element and property that changed first.",
    "Counters": "What scripts count with fl.profile_count.",
}
