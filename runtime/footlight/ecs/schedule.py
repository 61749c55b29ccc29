"""Finding a world's systems, and running them: side by side where they share nothing."""

from __future__ import annotations

import inspect
import typing
from collections import ChainMap
from dataclasses import dataclass
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from footlight import jobs
from footlight.compiler import sources
from footlight.compiler.calls import Entries, make_calls
from footlight.ecs.archetypes import Archetypes
from footlight.ecs.filters import Filter
from footlight.places import PROJECT_CLASSES, source_of
from footlight.plugins.host import is_withdrawn
from footlight.profiling import marker
from footlight.scripting import Dispatcher, ScriptLibrary
from footlight.scripting.callbacks import PER_FRAME
from footlight.world import World, running_world

if TYPE_CHECKING:
    from footlight.compiler.loop import Loop
    from footlight.compiler.splitting import Span

_MARK = "_fl_system"
#: Waking a thread costs about as much as this many of the simplest rows.
FEWEST_ROWS_FOR_A_THREAD = 30_000

#: The systems of plain programs, for every game. A project's are found in its modules.
_declared: WeakKeyDictionary[FunctionType, None] = WeakKeyDictionary()


@dataclass(frozen=True)
class Options:
    phase: str
    order: int
    having: tuple[type, ...]
    without: tuple[type, ...]
    local_classes: dict[str, type]


def declare(function: FunctionType, options: Options) -> None:
    """Make a function a system. One defined inside a function during a game is that game's."""
    vars(function)[_MARK] = options
    world, local = running_world(), "<locals>" in function.__qualname__
    if PROJECT_CLASSES not in function.__globals__ and not (world and local):
        _declared[function] = None
    if world is not None and world.playing:
        world.service(Schedule).note(function if local else None)


class _System:
    def __init__(self, world: World, function: FunctionType) -> None:
        self._world, self.function = world, function
        self.options: Options = vars(function)[_MARK]
        self._parameters = _parameter_classes(function, self.options)
        self._filter = Filter([*self._parameters, *self.options.having], self.options.without)
        if not self._filter.data:
            raise TypeError("It needs an fl.Data or an fl.Tag, as a parameter or in having=.")
        self._loop: Loop | None = None
        self.spans: list[Span] = []

    def find_rows(self) -> bool:
        data, found = self._filter.data, self._filter.archetypes(self._world)
        self.spans = [(each.count, *map(each.starts.__getitem__, data)) for each in found]
        return bool(self.spans)

    @property
    def loop(self) -> Loop:
        if self._loop is None:
            from footlight.compiler.loop import Loop
            from footlight.compiler.translate.program import Subject

            chosen, function = self._filter, self.function
            tables = [self._world.tables[kind] for kind in chosen.data]
            subject = Subject(function, self._parameters, tables, chosen.having, chosen.lacking)
            marker_id = marker(function.__name__, "Scripts", source_of(function))
            self._loop = Loop(self._world, subject, function.__name__, marker_id)
        return self._loop

    def fits_beside(self, other: _System) -> bool:
        mine, theirs = self.loop.translation, other.loop.translation
        if mine is None or theirs is None:
            return False
        return not (mine.writes & (theirs.reads | theirs.writes) or theirs.writes & mine.reads)


def _parameter_classes(function: FunctionType, options: Options) -> list[type]:
    scope = function.__globals__
    names = ChainMap(options.local_classes, scope, scope.get(PROJECT_CLASSES, {}))
    hints = typing.get_type_hints(function, {}, names)
    for name in (parameters := inspect.signature(function).parameters):
        if name not in hints:
            raise TypeError(
                f"Give {name} the type of a component. The frame's length is fl.Time.delta_time."
            )
    return [hints[name] for name in parameters]


class Schedule:
    """A world's service."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._library, self._archetypes = world.service(ScriptLibrary), world.service(Archetypes)
        self._own: list[FunctionType] = []
        self._systems: dict[str, list[_System]] = {}
        self._revision: int | None = None
        world.service(Dispatcher)  # So that its work comes first in each phase.
        for name, phase in PER_FRAME.items():
            world.add_work(phase, partial(self._run, name))

    def note(self, own: FunctionType | None) -> None:
        """A system has been defined."""
        self._revision = None
        if own is not None:
            self._own.append(own)

    def loops(self) -> list[Loop]:
        """The loop of every system, whether or not any object fits it yet."""
        self._find()
        found = [system for systems in self._systems.values() for system in systems]
        for system in found:
            system.find_rows()
        return [system.loop for system in found]

    def _find(self) -> None:
        self._revision, self._systems = self._library.revision, {}
        project = self._world.project
        declared = [each for each in _declared if not is_withdrawn(each.__globals__, project)]
        for function in [*declared, *self._in_project(), *self._own]:
            try:
                system = _System(self._world, function)
            except (TypeError, NameError, AttributeError) as error:
                code = function.__code__
                text = f"The system {function.__name__} cannot run. {error}"
                self._world.log.error(text, code.co_filename, code.co_firstlineno)
            else:
                self._systems.setdefault(system.options.phase, []).append(system)
        for systems in self._systems.values():
            systems.sort(key=lambda system: system.options.order)

    def _in_project(self) -> list[FunctionType]:
        found: list[Any] = []
        for name in filter(self._library.modules.__contains__, self._library.files):
            scope = vars(self._library.modules[name])
            functions = {each for each in scope.values() if isinstance(each, FunctionType)}
            marked = (f for f in functions if f.__globals__ is scope and _MARK in vars(f))
            # A reload leaves a deleted function in its module.
            found += sorted(filter(sources.is_written, marked), key=_line)
        return found

    def _run(self, phase: str) -> None:
        if self._revision != self._library.revision:
            self._find()
        if phase not in self._systems:
            self._archetypes.limit_backlog()
            return
        stage: list[_System] = []
        deferred: list[tuple[str, Entries]] = []
        for system in self._systems[phase]:
            if stage and stage[0].loop.translation is None:
                deferred += self._run_stage(stage)  # Interpreted code may change anything.
            self._archetypes.arrange(now=True)
            if system.find_rows():
                system.loop.prepare()
                if not all(map(system.fits_beside, stage)):
                    deferred += self._run_stage(stage)
                stage.append(system)
        for title, entries in deferred + self._run_stage(stage):
            make_calls(self._world, entries, title)

    def _run_stage(self, stage: list[_System]) -> list[tuple[str, Entries]]:
        """Run systems that share nothing, and empty the list."""
        profiler = self._world.profiler
        reached: dict[_System, list[int]] = {}

        def run_ahead(lane: int, tickets: object) -> None:
            for system in waiting:
                profiler.begin(system.loop.marker)
                reached[system] = system.loop.run_ahead(system.spans)
                profiler.end(0)

        if len(stage) > 1:
            whole = [system for system in stage if not system.loop.splits]
            waiting, sizes = iter(whole), (sum(span[0] for span in each.spans) for each in whole)
            large = sum(size >= FEWEST_ROWS_FOR_A_THREAD for size in sizes)
            if (threads := min(large, jobs.thread_count())) > 1:
                jobs.share(run_ahead, threads)
        deferred = []
        for system in stage:
            loop = system.loop
            profiler.begin(loop.marker)
            try:
                deferred.append((loop.title, loop.run(system.spans, reached.get(system))))
            finally:
                profiler.end(loop.calls)
        stage.clear()
        return deferred


def _line(function: FunctionType) -> int:
    return function.__code__.co_firstlineno
