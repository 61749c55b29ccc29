"""One rebatch of a canvas, as the profiler and the history see it."""

from footlight.profiling import marker
from footlight.profiling.frames import MAX_COUNTERS
from footlight.ui.changes import CAUSE_COUNTER, Rebatch
from footlight.ui.pipeline.canvas_state import CanvasState

_REBUILD, _REBATCH = marker("UI rebuild", "UI"), marker("UI rebatch", "UI")


def rebatch(state: CanvasState) -> Rebatch:
    """Make a canvas's stale meshes and batch it again."""
    world = state.ui.world
    profiler = world.profiler
    profiler.begin(_REBUILD)
    try:
        rebuilt = state.rebuild()
    finally:
        profiler.end(max(1, len(state.unbuilt)))
    profiler.begin(_REBATCH)
    try:
        state.rebatch()
    finally:
        profiler.end()
    elements = len(state.elements.bounds)
    profiler.count("UI rebuilds", rebuilt)
    profiler.count("UI rebatches")
    profiler.count("UI elements batched", elements)
    if profiler.enabled and state.changes and state.changes[0].property != "created":
        name = f"{CAUSE_COUNTER}{state.changes[0].name} {state.changes[0].property}"
        known = profiler.frames.counters
        # The profiler has few counters, and a quarter of them stay free for the game's own.
        if name in known or len(known) < MAX_COUNTERS * 3 // 4:
            profiler.count(name)
    return Rebatch(world.clock.now.frame_count, state.canvas, state.changes, rebuilt, elements)
