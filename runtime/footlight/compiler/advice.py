"""Telling the profiler which plain scripts would compile."""

from __future__ import annotations

import heapq
from types import FunctionType

import numpy as np

from footlight.compiler.table import ScriptTable
from footlight.profiling import History, markers
from footlight.profiling.frames import SPAN
from footlight.scripting import Dispatcher
from footlight.scripting.callbacks import PER_FRAME
from footlight.scripting.dispatcher import Group
from footlight.world import World

# Trying a class takes a millisecond or more, and only a costly one is worth compiling.
_MOST_CLASSES, _FRAMES_SAMPLED = 20, 300


def mark_compilable(world: World) -> None:
    """Note on their markers whether the costliest classes would compile as they stand."""
    from footlight.compiler.translate.program import Subject, translate

    groups = list(world.service(Dispatcher).groups.values())
    if len(groups) > _MOST_CLASSES:
        groups = _costliest(world.profiler.frames, groups)
    for group in groups:
        callbacks = [group.callbacks[name] for name in PER_FRAME if name in group.callbacks]
        plain = all(isinstance(function, FunctionType) for function, _ in callbacks)
        fits = plain and type(group) is Group and group.listed
        if fits:
            tables = [ScriptTable(group)]
            subjects = (Subject(function, [group.cls], tables) for function, _ in callbacks)
            fits = all(translate(world, subject).problem is None for subject in subjects)
        for _, marker_id in callbacks:
            markers.note_compilable(marker_id, fits)


def _costliest(history: History, groups: list[Group]) -> list[Group]:
    frames = history.held(None)
    sampled = frames[:: 1 + len(frames) // _FRAMES_SAMPLED]
    spans = np.frombuffer(b"".join(map(history.span_bytes, sampled)), SPAN)
    times = np.bincount(spans["marker"], spans["time"], len(markers.table))

    def cost(group: Group) -> float:
        ids = (group.callbacks[name][1] for name in PER_FRAME if name in group.callbacks)
        return sum(times[each >> markers.INDEX_SHIFT] for each in ids)

    return heapq.nlargest(_MOST_CLASSES, groups, cost)
