"""Telling the profiler which plain scripts would compile."""

from __future__ import annotations

from types import FunctionType

from footlight.compiler.table import ScriptTable
from footlight.profiling import markers
from footlight.scripting import Dispatcher
from footlight.scripting.callbacks import PER_FRAME
from footlight.scripting.dispatcher import Group
from footlight.world import World


def mark_compilable(world: World) -> None:
    """Note on their markers whether the classes that have run would compile as they stand."""
    from footlight.compiler.translate.program import Subject, translate

    for group in list(world.service(Dispatcher).groups.values()):
        callbacks = [group.callbacks[name] for name in PER_FRAME if name in group.callbacks]
        plain = all(isinstance(function, FunctionType) for function, _ in callbacks)
        fits = plain and type(group) is Group and group.listed
        if fits:
            tables = [ScriptTable(group)]
            subjects = (Subject(function, [group.cls], tables) for function, _ in callbacks)
            fits = all(translate(world, subject).problem is None for subject in subjects)
        for _, marker_id in callbacks:
            markers.note_compilable(marker_id, fits)
