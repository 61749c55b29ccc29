"""Destroying objects and components, at once or at the next safe point."""

from __future__ import annotations

import heapq
import itertools
from functools import partial
from operator import indexOf, is_
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from footlight.errors import FootlightError
from footlight.world import activity
from footlight.world.component import Component, ComponentTombstone, Tombstone
from footlight.world.crowd import Crowd
from footlight.world.current import current_world
from footlight.world.entities import DOOMED, DOOMED_SELF, ROOT
from footlight.world.game_object import GameObject
from footlight.world.time import TIME_SLACK
from footlight.world.transform import Transform

if TYPE_CHECKING:
    from footlight.world.world import World

Handles = NDArray[np.int64]


def destroy(target: GameObject | Component | Crowd | Handles | None, delay: float = 0.0) -> None:
    """Destroy an object with all below it, or one component, after `delay` scaled seconds.

    Its scripts are disabled at once. It can still be used until the running phase ends.
    Destroying None or something already destroyed does nothing. A crowd, or an array of handles,
    is destroyed by whole columns.
    """
    if type(target) is not GameObject:
        if isinstance(target, Crowd | np.ndarray):
            _destroy_many(target, delay)
            return
        if target is None or not _destroyable(target):
            return
    elif type(target._entity) is not int:
        return
    world = target._world if type(target) is GameObject else target.game_object._world
    if world.deferred is not None:
        plain = target.handle if type(target) is GameObject and not delay else None
        world.deferred.append(plain or partial(destroy, target, delay))
    elif delay > 0:
        world.reaper.doom_later(target, delay)
    else:
        world.reaper.doom(target)


def _destroy_many(target: Crowd | Handles, delay: float) -> None:
    world = target._world if isinstance(target, Crowd) else current_world()
    handles = target.handles if isinstance(target, Crowd) else target
    if handles.size and handles.dtype != np.int64:
        raise TypeError(f"Handles are int64, as in crowd.handles, not {handles.dtype}.")
    handles = handles.astype(np.int64).ravel()
    if world.deferred is not None:
        world.deferred.append(partial(destroy, handles, delay))
    elif delay > 0:
        world.reaper.doom_later(handles, delay)
    elif not world.closed:
        world.reaper.doom_many(handles)


def destroy_immediate(target: GameObject | Component | None) -> None:
    """Destroy before returning. Prefer `destroy`, which is safe in any callback."""
    if target is not None and _destroyable(target):
        target.game_object._world.reaper.remove_now(target)


def refuse_if_needed(component: Component) -> None:
    """Raise if an object cannot do without this component."""
    owner = component.game_object
    if isinstance(component, Transform):
        raise FootlightError("A Transform cannot be removed alone. Destroy its game_object.")
    doomed = owner._world.reaper.doomed_components
    cls, every = component._fl_class(), owner._components
    # One of its own class serves as well. Many are mostly destroyed from one end, so try both.
    for other in itertools.chain.from_iterable(zip(every, reversed(every), strict=True)):
        if other is not component and id(other) not in doomed and other._fl_class() is cls:
            return
    others = [c for c in every if c is not component and id(c) not in doomed]
    for other in others:
        for required in (other._fl_class() or Component).requires:
            providers = [each for each in (component, *others) if each._fl_counts_as(required)]
            if len(providers) == 1 and providers[0] is component:
                raise FootlightError(
                    f"{other.type_name} requires the {required.__name__} of {owner.name}. "
                    f"Remove the {other.type_name} first."
                )


def _destroyable(target: object) -> bool:
    if not isinstance(target, GameObject | Component):
        raise TypeError(f"Only an object or a component can be destroyed, not {target!r:.80}.")
    if target and isinstance(target, Component):
        refuse_if_needed(target)
    return bool(target)


class Reaper:
    """One world's pending destruction."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._entities = world.entities
        self._due: list[GameObject | Component] = []
        #: Doomed handles, and for each whether it had neither children nor a Python object.
        self._crowds: list[tuple[Handles, NDArray[np.bool_]]] = []
        #: False if an entity has been given its Python object since.
        self.sorted_crowds = True
        self._delayed: list[tuple[float, int, GameObject | Component | Handles]] = []
        self._serial = itertools.count()
        self.doomed_components: set[int] = set()
        #: Whether a tree that is doomed as a whole is still being disabled, a piece at a step.
        self.disabling_in_steps = False

    def doom(self, target: GameObject | Component) -> None:
        self._due.append(target)
        self.disable(target)

    def doom_many(self, handles: Handles) -> None:
        entities, flags = self._entities, self._entities.arrays.flags
        handles = handles[entities.alive(handles) & (handles != self._world.shelf)]
        rows = handles & 0xFFFFFFFF
        plain = self._plain(rows)
        self.sorted_crowds |= not self._crowds
        self._crowds.append((handles, plain))
        flags[rows[plain]] |= DOOMED_SELF | DOOMED
        for handle in handles[~plain].tolist():
            if owner := self._world.from_handle(handle):
                self.disable(owner)

    def doom_later(self, target: GameObject | Component | Handles, delay: float) -> None:
        due = self._world.clock.now.time + delay
        heapq.heappush(self._delayed, (due, next(self._serial), target))

    def disable(self, target: GameObject | Component) -> None:
        """Stop the scripts that will go with `target`."""
        if not isinstance(target, GameObject):
            self.doomed_components.add(id(target))
            target._fl_doom()
            return
        entities, entity = self._entities, target._entity
        if target._lively or entities.first_child[entity]:
            entities.flags[entity] |= DOOMED_SELF
            lively = activity.spread(entities, entity)
            if self.disabling_in_steps:
                lively = activity.lively_components(entities, entities.subtree(entity))
            activity.sync(lively)
        else:
            entities.flags[entity] |= DOOMED_SELF | DOOMED

    def drain(self) -> None:
        """Remove all that is due, and whatever its `on_destroy` destroys."""
        delayed = self._delayed
        while delayed and delayed[0][0] <= self._world.clock.now.time + TIME_SLACK:
            later = heapq.heappop(delayed)[2]
            if isinstance(later, np.ndarray):
                self.doom_many(later)
            elif later:
                self.doom(later)
        while self._due or self._crowds:
            self._remove_due()
            self._world.profiler.count("Destroyed", len(self._due))
            self._due.clear()
            if self._crowds:
                self._remove_crowds()

    def remove(self, target: GameObject | Component) -> None:
        """Remove something that has been disabled, unless it is gone already."""
        if not isinstance(target, GameObject):
            self._remove_component(target)
            return
        entities, entity = self._entities, target._entity
        if type(entity) is not int:
            return
        if not (target._lively or entities.first_child[entity]):
            entities.unlink(entity)
            self._free(entity)
            return
        self.finish(entities.subtree(entity))
        if target:
            entities.unlink(entity)
            for row in reversed(entities.subtree(entity)):
                self._free(row)

    def finish(self, rows: list[int]) -> None:
        """Make the last calls to the components of doomed entities."""
        entities = self._entities
        for component in activity.lively_components(entities, rows):
            # An earlier on_destroy may have moved this one out to safety.
            if component and entities.flags[component.game_object._entity] & DOOMED:
                component._fl_finish()

    def remove_now(self, target: GameObject | Component) -> None:
        self.disable(target)
        self.remove(target)

    def remove_all(self) -> None:
        """End the world: tell each script, then make every object a destroyed one."""
        entities = self._entities
        tops = [owner for row in entities.children(ROOT) if (owner := entities.objects[row])]
        try:
            for owner in tops:
                if owner and (owner._lively or entities.first_child[owner._entity]):
                    self.remove_now(owner)
        finally:
            for owner in entities.objects:
                if owner is not None:
                    self._bury(owner)
            entities.objects.clear()
            self._due.clear()
            self._crowds.clear()
            self._delayed.clear()

    def _remove_due(self) -> None:
        """In order, but the rows of a run of objects with no child or script go together."""
        entities, leaves = self._entities, list[int]()
        for target in self._due:
            if type(target) is GameObject and not target._lively:
                entity = target._entity
                if type(entity) is int and not entities.first_child[entity]:
                    self._bury(target)
                    leaves.append(entity)
                    continue
            if leaves:
                entities.free_leaves(leaves)
                leaves = []
            self.remove(target)
        entities.free_leaves(leaves)

    def _plain(self, rows: Handles) -> NDArray[np.bool_]:
        """Which of these entities have neither children nor a Python object."""
        entities = self._entities
        plain = entities.arrays.first_child.take(rows) == 0
        objects = entities.objects
        owners = [objects[row] for row in rows.tolist()]
        if owners.count(None) == len(owners):
            return plain
        return plain & np.frombuffer(bytes(map(is_, owners, itertools.repeat(None))), np.bool_)

    def _remove_crowds(self) -> None:
        world, entities = self._world, self._entities
        crowds, self._crowds = self._crowds, []
        joined = map(np.concatenate, zip(*crowds, strict=True))
        handles, plain = crowds[0] if len(crowds) == 1 else joined
        rows = handles.astype(np.int32)
        alive = entities.arrays.generation.take(rows) == handles >> 32
        world.profiler.count("Destroyed", int(np.count_nonzero(alive)))
        if not self.sorted_crowds:
            plain = self._plain(handles & 0xFFFFFFFF)
        rows = rows[plain & alive]
        with entities.freeing_in_order():
            if len(rows):
                rows.sort()
                if np.count_nonzero(repeated := rows[1:] == rows[:-1]):
                    rows = rows[np.append(True, ~repeated)]
                for table in world.tables.values():
                    table.remove_many(rows)
                entities.free_leaves(rows.tolist())
            for handle in handles[~plain].tolist():
                if owner := world.from_handle(handle):
                    self.remove(owner)

    def _remove_component(self, component: Component) -> None:
        if component:
            component._fl_finish()
        self.doomed_components.discard(id(component))
        if component:
            for table in self._world.tables.values():
                table.forget(component)
            owner = component.game_object
            others = owner._components.copy()  # A caller may be going through the list.
            del others[indexOf(map(id, others), id(component))]
            owner._components = others
            self._entities.version += 1
            label = f"The {type(component).__name__} of {owner.name}"
            component._fl_release(ComponentTombstone(label))

    def _free(self, entity: int) -> None:
        owner = self._entities.objects[entity]
        if owner is None:
            for table in self._world.tables.values():
                if entity in table:
                    table.remove(entity)
        else:
            self._bury(owner)
        self._entities.free(entity)

    def _bury(self, owner: GameObject) -> None:
        tombstone = Tombstone(self._entities.names[owner._entity] or "An unnamed object")
        for component in owner._components:
            component._fl_release(tombstone)
        if owner._transform is not None:
            owner._transform._fl_release(tombstone)
        stored = owner._stored
        if stored is not None and self._world.by_id.get(stored.id) is owner:
            del self._world.by_id[stored.id]
        # With these links cut, reference counts free it all and the collector has no work.
        owner._components = []
        owner._transform = None
        owner._entity = tombstone
