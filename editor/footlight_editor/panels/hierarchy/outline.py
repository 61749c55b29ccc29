"""Which rows the Hierarchy lists. It is one array, so no row costs anything until it is seen."""

import weakref
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from footlight.jobs.arrays import I32
from footlight.world import GameObject
from footlight.world.bulk import descendants
from footlight_editor.model.context import Context
from footlight_editor.model.objects.scene_state import SceneState
from footlight_editor.panels.hierarchy.crowds import Crowd, Crowds, key_of
from footlight_editor.panels.hierarchy.search import Search


class Row(NamedTuple):
    """A row in sight. Its object may have been destroyed since it was listed."""

    number: int
    owner: GameObject
    depth: int
    has_children: bool
    unfolded: bool
    #: The crowd that it is the first of.
    crowd: Crowd | None = None


class Outline:
    """The unfolded tree or, while `search` has words, the flat list of matches."""

    def __init__(self, context: Context) -> None:
        self.search = ""
        self._document = context.document
        self._unfolded = context.service(SceneState).unfolded
        self._rows = self._listed_unfolded = np.empty(0, np.int32)
        self._crowds = Crowds()
        self._listed_for: tuple[object, ...] | None = None

    @property
    def searching(self) -> bool:
        return bool(self.search.strip())

    @property
    def stale(self) -> bool:
        """Whether `rows` would be listed afresh."""
        changed = self._state() != self._listed_for
        return changed or self._unfolded.rows is not self._listed_unfolded

    @property
    def rows(self) -> I32:
        """The entity of each row."""
        if self.stale:
            world = self._document.world
            self._listed_for, self._listed_unfolded = self._state(), self._unfolded.rows
            if self.searching:
                self._rows = world.service(Search).find(self.search)
            else:
                enter = np.zeros(world.entities.count, np.uint8)
                enter[self._listed_unfolded] = 1
                self._rows = descendants(world.entities, enter=enter)
                self._rows = self._crowds.fold(world, self._rows, self._listed_unfolded)
        return self._rows

    def number_of(self, owner: GameObject | None) -> int | None:
        """An object's row, or None if it is not listed."""
        found = np.flatnonzero(self.rows == owner._entity).tolist() if owner else ()
        return found[0] if found else None

    def describe(self, first: int, count: int) -> list[Row]:
        """Some rows in a run."""
        world, tree = self._document.world, not self.searching
        entities, depths, described = world.entities, {0: -1}, []
        for number, entity in enumerate(self.rows[first : first + count].tolist(), first):
            parent = entities.parent[entity] if tree else 0
            if parent not in depths:
                depths[parent] = sum(1 for _ in entities.ancestry(parent)) - 1
            depths[entity] = depths[parent] + 1
            owner, forks = world.object(entity), tree and bool(entities.first_child[entity])
            unfolded = forks and owner in self._unfolded
            crowd = self._crowds.led_by.get(entity) if tree else None
            described.append(Row(number, owner, depths[entity], forks, unfolded, crowd))
        return described

    def unfold(self, owner: GameObject, on: bool, all_below: bool = False) -> None:
        world = self._document.world
        rows = world.entities.subtree(owner._entity) if all_below else [owner._entity]
        forks = (row for row in rows if world.entities.first_child[row])
        self._unfolded.switch(map(world.object, forks), on)

    def switch_crowd(self, crowd: Crowd) -> None:
        self._crowds.unfolded ^= {crowd.key}

    def reveal(self, objects: Iterable[GameObject]) -> None:
        """Unfold all that lies above these objects, and the crowds that hide them."""
        world, above = self._document.world, {0: None}
        for owner in (objects := list(objects)):
            entity = world.entities.parent[owner._entity]
            while entity not in above:
                above[entity], entity = None, world.entities.parent[entity]
        parents = (world.object(entity) for entity in above if entity)
        if folded := [parent for parent in parents if parent not in self._unfolded]:
            self._unfolded.switch(folded, True)
        if world.playing:
            hidden = (owner for owner in objects if self.number_of(owner) is None)
            self._crowds.unfolded |= {key_of(world, owner._entity) for owner in hidden}

    def _state(self) -> tuple[object, ...]:
        world = self._document.world
        return weakref.ref(world), world.entities.version, self.search, self._crowds.unfolded
