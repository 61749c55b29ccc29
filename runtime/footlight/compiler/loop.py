"""Running one callback or system over its rows: natively where it can, else interpreted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from footlight import jobs
from footlight.compiler.cache import Build
from footlight.compiler.calls import Entries
from footlight.compiler.control import Status, Workshop
from footlight.compiler.scratch import CALLS, QUEUED, new_counters
from footlight.compiler.sources import NoSource
from footlight.compiler.splitting import FEWEST_SECONDS_FOR_THREADS, Span, Splitter, pieces
from footlight.compiler.table import RUNNING
from footlight.compiler.translate.program import Subject, Translation, translate
from footlight.compiler.turns import EndlessLoop, Turns
from footlight.log import Entry
from footlight.scripting import ScriptLibrary
from footlight.world import GameObject, World
from footlight.world.column_access import rows_of
from footlight.world.entities import DOOMED
from footlight.world.transform import forget_bases

#: A mistake that every one of 100,000 objects makes must not freeze the game.
MOST_ERRORS = 100
_MOST_VERSIONS = 16
_LONGEST_DETAILS = 2000


class _Abandoned(Exception):
    """The rest of a pass is left out."""


class _Version:
    """A loop for one set of types of the variables that it shares."""

    def __init__(self, translation: Translation) -> None:
        self.translation = translation
        self.build: Build | None = None
        self.native: Callable[..., int] | None = None
        self.failed = translation.problem is not None
        self.turns: Turns | None = None


class Loop:
    def __init__(self, world: World, subject: Subject, title: str, marker: int) -> None:
        self.title, self.marker = title, marker
        #: How many objects the latest pass was for.
        self.calls = 0
        self._world, self._subject = world, subject
        self._workshop, self._library = world.service(Workshop), world.service(ScriptLibrary)
        self._key = subject.parameters[0] if subject.sifted else subject.function, title
        self._revision = -1
        self._versions: list[_Version] = []
        self._version: _Version | None = None
        #: The arguments of the native loop, if the next pass is to use it.
        self._arguments: tuple[Any, ...] | None = None
        self._splitter = Splitter(world, subject)
        #: How long the native part of the latest pass took, summed over threads.
        self._seconds = 0.0
        self._halted = False
        self._errors = 0

    @property
    def translation(self) -> Translation | None:
        """What the next pass will run, if that is native code."""
        return self._version.translation if self._version and self._arguments is not None else None

    def prepare(self) -> None:
        """Choose how the next pass runs. Nothing may happen between this and `run`."""
        if self._revision != self._library.revision:
            self._revision, self._versions, self._halted = self._library.revision, [], False
        for version in self._versions:
            if (arguments := version.translation.gather()) is not None:
                break
        else:
            version, arguments = self._add_version()
        status: Status = "interpreted"
        if self._workshop.enabled and not version.failed and arguments is not None:
            status = "compiled" if version.native else self._make_native(version)
        self._version = version
        self._arguments = arguments if status == "compiled" and not self._halted else None
        self._workshop.statuses[self._key] = status

    def _add_version(self) -> tuple[_Version, Any]:
        if len(self._versions) == _MOST_VERSIONS:
            return self._versions[-1], None
        translation = translate(self._world, self._subject)
        self._versions.append(version := _Version(translation))
        if problem := translation.problem:
            log = self._world.log
            report = log.warning if isinstance(problem, NoSource) else log.error
            text = f"{self.title} cannot be compiled, so it runs interpreted. {problem.reason}"
            report(text, problem.path, problem.line)
        elif len(self._versions) == _MOST_VERSIONS:
            self._tell(
                "uses a shared variable whose text or type keeps changing, and is not compiled "
                "again for it. Keep a number or an enum there."
            )
        return version, translation.gather()

    def _make_native(self, version: _Version) -> Status:
        world = self._world
        if version.build is None:
            version.build = Build(self.title, version.translation.text, world.project.root)
        if world.interactive:
            waiting = version.build.needs_compiling and not self._workshop.start(version.build)
            if waiting or version.build.busy:
                return "compiling"
        try:
            version.native = version.build.load()
        except Exception as error:
            version.failed = True
            text = "runs interpreted, because numba failed on it. The fault is Footlight's."
            self._tell(text, f"{type(error).__name__}: {error}"[:_LONGEST_DETAILS])
            return "interpreted"
        return "compiled"

    def _tell(self, text: str, details: str = "") -> None:
        code, log = self._subject.function.__code__, self._world.log
        place = log.shown(code.co_filename), code.co_firstlineno
        log.add(Entry("error", f"{self.title} {text}", *place, details))

    @property
    def splits(self) -> bool:
        """Whether the next pass will be shared among threads."""
        if self._seconds < FEWEST_SECONDS_FOR_THREADS or jobs.thread_count() < 2:
            return False
        return self.translation is not None and self._splitter.allows(self.translation)

    def run(self, spans: Sequence[Span], reached: list[int] | None = None) -> Entries:
        """One pass. Returns the calls that it has deferred.

        `reached` is what `run_ahead` returned, if the pass was begun with that.
        """
        entries: Entries = []
        self._errors = 0
        try:
            if self._arguments is not None:
                if reached is None and self.splits:
                    spans = pieces(spans, self._seconds, jobs.thread_count())
                    reached = self._run_shared(spans)
                self._finish(spans, reached or self.run_ahead(spans), entries)
            else:
                self.calls = 0
                for span in () if self._halted else spans:
                    self._interpret(span, np.arange(span[0]), entries)
        except _Abandoned:
            pass
        return entries

    def run_ahead(self, spans: Sequence[Span]) -> list[int]:
        """Run native code until it ends or needs Python. Any thread may do this.

        Returns for each span the index to go on from, or the complement of one that faulted.
        """
        self.calls, reached, began = 0, [0] * len(spans), perf_counter()
        for place, span in enumerate(spans):
            reached[place] = index = self._advance(span, 0)
            if index < 0:
                break
        self._seconds = perf_counter() - began
        return reached

    def _advance(self, span: Span, index: int) -> int:
        version, arguments = self._version, self._arguments
        assert version and version.native and arguments is not None
        cells = version.translation.scratch.cells
        while 0 <= index < span[0]:
            index = version.native(index, *span, *arguments)
            self.calls += cells[CALLS]
        return index

    def _run_shared(self, spans: Sequence[Span]) -> list[int]:
        assert self._version and self._arguments is not None
        native: Any = self._version.native
        shared, waiting = self._arguments[1:], iter(enumerate(spans))
        reached, calls, seconds = [0] * len(spans), [], []

        def work(lane: int, tickets: object) -> None:
            counters = new_counters()
            for place, span in waiting:
                began = perf_counter()
                reached[place] = native(0, *span, counters, *shared)
                seconds.append(perf_counter() - began)
                calls.append(counters.item(CALLS))

        jobs.share(work, min(len(spans), jobs.thread_count()))
        self.calls, self._seconds = sum(calls), sum(seconds)
        return reached

    def _finish(self, spans: Sequence[Span], reached: list[int], entries: Entries) -> None:
        """Take each span to its end, in order. Python makes the calls that faulted."""
        assert self._version is not None
        translation = self._version.translation
        for place, span in enumerate(spans):
            index = reached[place]
            while (index := self._advance(span, index)) < 0:
                self._catch_up(translation, entries)
                self._interpret(span, np.array([~index]), entries)
                index = ~index + 1
        if translation.queue or translation.turns_things:
            self._catch_up(translation, entries)

    def _catch_up(self, translation: Translation, entries: Entries) -> None:
        """Bring Python's side up to date with what native code has done."""
        scratch = translation.scratch
        if translation.turns_things:
            forget_bases(self._world.entities)
        if translation.queue and (queued := scratch.cells[QUEUED]):
            scratch.cells[QUEUED] = 0
            views = scratch.queue[:queued].tolist(), scratch.float_queue[:queued].tolist()
            entries += translation.queue.read(zip(*views, strict=True))

    def _interpret(self, span: Span, indices: Any, entries: Entries) -> None:
        world, subject, version = self._world, self._subject, self._version
        assert version is not None
        turns = version.turns = version.turns or Turns(version.translation.looping)
        function, finders = subject.function, [self._finder(cls) for cls in subject.parameters]
        entities, objects = self._entities(indices + span[1]), world.entities.objects
        remaining = iter(entities)
        outer, world.deferred = world.deferred, entries
        try:
            with turns.counted():
                while True:
                    try:
                        for entity in remaining:
                            owner, turns.taken = objects[entity], 0
                            if owner is None:
                                if not world.entities.flags[entity]:
                                    continue  # Code that cannot be compiled has destroyed it.
                                owner = world.object(entity)
                            self.calls += 1
                            if len(finders) == 1:
                                function(finders[0](owner))
                            else:
                                function(*[find(owner) for find in finders])
                        break
                    except Exception as error:
                        self._report(error)
        finally:
            world.deferred = outer

    def _finder(self, cls: type) -> Callable[[GameObject], Any]:
        scripts = getattr(self._world.tables.get(cls), "scripts", None)
        if scripts is not None:
            return lambda owner: scripts[owner._entity]
        return lambda owner: owner if cls is GameObject else owner.get_component(cls)

    def _entities(self, rows: Any) -> list[int]:
        """The entities of those rows that the native loop would not pass over."""
        world, subject = self._world, self._subject
        columns, arrays = subject.tables[0].arrays, world.entities.arrays
        entities = columns.entity[rows]
        if subject.sifted:
            live = (arrays.active[entities] != 0) & (arrays.flags[entities] & DOOMED == 0)
            entities = entities[live & (columns._fl_running[rows] == RUNNING)]
        for cls in (*subject.having, *subject.lacking):
            entities = entities[(rows_of(world, cls, entities) != 0) == (cls in subject.having)]
        return entities.tolist()

    def _report(self, error: Exception) -> None:
        self._errors += 1
        if isinstance(error, EndlessLoop):
            self._halted = True
            error.reason += " It is not called again until a script is saved."
        self._world.log.exception(error, self.title)
        if self._errors == MOST_ERRORS:
            self._tell(f"failed for {MOST_ERRORS} objects. The rest are left out of this pass.")
        if self._halted or self._errors == MOST_ERRORS:
            raise _Abandoned
