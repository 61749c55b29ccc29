"""One world: its objects, its tables, its clock and the work that features do in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from footlight.assets import Changes, Project
from footlight.log import Log
from footlight.profiling import Profiler, marker
from footlight.world.bulk import descendants
from footlight.world.column_component import ColumnComponent
from footlight.world.current import running_world, worlds
from footlight.world.entities import ROOT, Entities
from footlight.world.game_object import GameObject
from footlight.world.lifetime import Reaper
from footlight.world.phases import Phase
from footlight.world.table import Table
from footlight.world.time import Clock

S = TypeVar("S")

_CATEGORIES = {
    Phase.START: "Scripts",
    Phase.FIXED_UPDATE: "Scripts",
    Phase.UPDATE: "Scripts",
    Phase.COROUTINES: "Scripts",
    Phase.LATE_UPDATE: "Scripts",
    Phase.PHYSICS: "Physics",
    Phase.INTERPOLATE: "Physics",
    Phase.ANIMATION: "Animation",
    Phase.UI: "UI",
}


class World:
    """A world that is `playing` runs scripts. One that is not holds them as data."""

    def __init__(
        self, project: Project | None = None, log: Log | None = None, *, playing: bool = True
    ) -> None:
        self.project = project or Project()
        self.assets = self.project.assets
        self.log = log or Log()
        self.log.root = self.project.root
        self.playing = playing
        self.closed = self.quit_requested = False
        self.profiler = Profiler()
        self.clock = Clock()
        self.entities = Entities()
        self.reaper = Reaper(self)
        self.tables: dict[type, Table] = {}
        self.by_id: dict[Any, GameObject] = {}
        #: The scene that new top-level objects join.
        self.active_scene = 0
        #: An inactive entity outside the hierarchy. Prefabs' originals are kept below it.
        self.shelf = self.entities.create("Prefabs", ROOT, False, 0)
        self.entities.unlink(self.shelf)
        #: While the editor runs a script's method: gives the temporary instance of a script that
        #: is held as data, and any other component as it is.
        self.stand_in: Callable[[Any], Any] | None = None
        #: While a compiled class's loop runs: the calls that wait for its end. A number stands
        #: for destroying the object with that handle.
        self.deferred: list[Callable[[], object] | int] | None = None
        #: Whether someone is watching, so that a frame must not wait for the compiler.
        self.interactive = False
        #: While the editor runs a script's method: where built-in components that keep their
        #: fields outside the tables note (component, name, former value) before each change.
        self.journal: list[tuple[Any, str, Any]] | None = None
        #: Those that `service` has made so far, by their class.
        self.services: dict[Any, Any] = {}
        self._asset_listeners: list[Callable[[Changes], None]] = []
        self._work: dict[Phase, list[Callable[[], None]]] = {phase: [] for phase in Phase}
        self._markers = {phase: marker(phase, _CATEGORIES.get(phase, "Engine")) for phase in Phase}
        self._sorted_version = -1
        self.add_work(Phase.DESTROY, self.reaper.drain)

    # Being current

    def activate(self) -> None:
        """Become the current world, until another does or this one closes."""
        previous = running_world()
        if previous is not self:
            if previous is not None:
                previous._tell_services("leave")
            if self in worlds:
                worlds.remove(self)
            worlds.append(self)
            self._enter()

    def close(self) -> None:
        """Destroy every object, and hand over to the world that was current before."""
        if self.closed:
            return
        self.activate()
        try:
            try:
                self.run(Phase.QUIT)
            finally:
                self.reaper.remove_all()
        finally:
            self.closed = True
            while self._asset_listeners:
                self.assets.listeners.remove(self._asset_listeners.pop())
            self._tell_services("close")
            self._tell_services("leave")
            self.profiler.close()
            for holder in (self.services, self._work, self.tables):
                holder.clear()
            worlds.remove(self)
            if worlds:
                worlds[-1]._enter()
            else:
                Clock().publish()

    def _enter(self) -> None:
        self.clock.publish()
        self.profiler.activate()
        self._tell_services("enter")

    # Features

    def service(self, kind: Callable[[World], S]) -> S:
        """This world's one `kind(world)`, made on first use.

        If it has `enter` and `leave` methods they are called when the world becomes and stops
        being current, and `close` when the world ends.
        """
        found = self.services.get(kind)
        if found is None:
            found = self.services[kind] = kind(self)
        return found

    def _tell_services(self, event: str) -> None:
        for service in list(self.services.values()):
            if method := getattr(service, event, None):
                method()

    def add_work(self, phase: Phase, work: Callable[[], None], *, first: bool = False) -> None:
        """Have `work` called in this phase of every frame: `first`, or after what is there."""
        if first:
            self._work[phase] = [work, *self._work[phase]]  # The phase may be running.
        else:
            self._work[phase].append(work)

    def follow_assets(self, listener: Callable[[Changes], None]) -> None:
        """Have `listener` told of each change to the project's files, until this world closes."""
        self._asset_listeners.append(listener)
        self.assets.listeners.append(listener)

    def run(self, *phases: Phase) -> None:
        """Do the work of these phases, in order."""
        profiler = self.profiler
        for phase in phases:
            work = self._work[phase]
            if profiler.recorder is None:
                for job in work:
                    job()
            elif work:
                profiler.begin(self._markers[phase])
                for job in work:
                    job()
                profiler.end()

    # Objects and tables

    def table(self, kind: type[ColumnComponent]) -> Table:
        """The columns of one component type."""
        found = self.tables.get(kind)
        if found is None:
            found = self.tables[kind] = Table(kind)
        return found

    def settle(self) -> None:
        """Put the tables in order before kernels read them. Their rows may move."""
        entities = self.entities
        if not self.playing and self._sorted_version != entities.version:
            # Play adds rows in hierarchy order. The same order here gives the same picture.
            self._sorted_version = entities.version
            order = np.concatenate([descendants(entities), descendants(entities, self.shelf)])
            for table in self.tables.values():
                table.sort(order)
        for table in self.tables.values():
            table.tidy()

    def object(self, entity: int) -> GameObject:
        """The GameObject of a live entity."""
        found = self.entities.objects[entity]
        if found is None:
            found = object.__new__(GameObject)._adopt(self, int(entity))
            self.reaper.sorted_crowds = False
            for table in self.tables.values():
                if entity in table:
                    found._components.append(table.view(found))
        return found

    def from_handle(self, handle: int) -> GameObject | None:
        """The object of a handle, or None if it has been destroyed."""
        entity = None if self.closed else self.entities.from_handle(handle)
        return self.object(entity) if entity else None

    def roots(self) -> list[GameObject]:
        """The top-level objects, in order."""
        return list(map(self.object, self.entities.children(ROOT)))

    def objects(self) -> list[GameObject]:
        """Every object, active or not, in hierarchy order."""
        return list(map(self.object, self.entities.subtree(ROOT)[1:]))

    def components(self, kind: type[S]) -> list[S]:
        """Those of a class that have a Python object: active or not, prefabs' originals too."""
        owners = (owner for owner in self.entities.objects if owner is not None)
        return [each for owner in owners for each in owner._components if isinstance(each, kind)]

    @property
    def object_count(self) -> int:
        """How many objects it has, without prefabs' originals."""
        return len(self.entities) - len(self.entities.subtree(self.shelf))
