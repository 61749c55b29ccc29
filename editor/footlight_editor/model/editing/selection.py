"""Which objects are selected."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from footlight.jobs.arrays import I32
from footlight.world import GameObject, World
from footlight.world.bulk import topmost_rows

T = TypeVar("T")


class IdSet(QObject):
    """Some objects, by id, so that they carry over between editing and Play, and through undo."""

    changed = Signal()

    def __init__(self, world: Callable[[], World], parent: QObject) -> None:
        super().__init__(parent)
        self._world = world
        self._ids: dict[str, None] = {}
        self._known: dict[str, Any] = {}
        self._known_for: tuple[weakref.ref[World], int] | None = None

    @property
    def ids(self) -> list[str]:
        """In the order they were added. Some may name objects that are gone."""
        return list(self._ids)

    @property
    def objects(self) -> list[GameObject]:
        """Those that are in the world that the editor shows."""
        return [found for found in map(self._world().by_id.get, self._ids) if found is not None]

    @property
    def rows(self) -> I32:
        """The entities of `objects`. The array is shared: do not change it."""
        return self._derived("rows", lambda _: _rows_of(self.objects))

    @property
    def active(self) -> GameObject | None:
        """The one added last."""
        return next(filter(None, map(self._world().by_id.get, reversed(self._ids))), None)

    def __contains__(self, target: GameObject) -> bool:
        return target._stored is not None and target._stored.id in self._ids

    def __bool__(self) -> bool:
        return self.active is not None

    def set(self, objects: Iterable[GameObject]) -> None:
        """Hold these and nothing else."""
        self.set_ids(each.id for each in objects)

    def set_rows(self, entities: Iterable[int]) -> None:
        """As `set`, by entity."""
        self.set(map(self._world().object, entities))

    def set_ids(self, ids: Iterable[str]) -> None:
        """As `set`, by id."""
        chosen = dict.fromkeys(ids)
        if list(chosen) != list(self._ids):
            self._ids = chosen
            self._known.clear()
            self.changed.emit()

    def toggle(self, target: GameObject) -> None:
        """Add one object, or take it out."""
        others = [each for each in self._ids if each != target.id]
        self.set_ids(others if target in self else [*others, target.id])

    def clear(self) -> None:
        """Hold nothing."""
        self.set_ids(())

    def _derived(self, name: str, work_out: Callable[[World], T]) -> T:
        """Something that holds until the ids or the hierarchy change."""
        world = self._world()
        state = weakref.ref(world), world.entities.version
        if state != self._known_for:
            self._known_for = state
            self._known.clear()
        if name not in self._known:
            self._known[name] = work_out(world)
        return self._known[name]


class Selection(IdSet):
    """The selected objects. `active` is the one selected last."""

    @property
    def top_rows(self) -> I32:
        """The entities of `tops`."""
        return self._derived("tops", lambda world: topmost_rows(world.entities, self.rows))

    @property
    def tops(self) -> list[GameObject]:
        """The selected objects that have no selected ancestor, in hierarchy order."""
        return list(map(self._world().object, self.top_rows.tolist()))


def topmost(objects: Iterable[GameObject]) -> list[GameObject]:
    """Those of the objects that lie below none of the others, in hierarchy order."""
    alive = list(dict.fromkeys(filter(None, objects)))
    if len(alive) < 2:
        return alive
    world = alive[0]._world
    return list(map(world.object, topmost_rows(world.entities, _rows_of(alive)).tolist()))


def _rows_of(objects: list[GameObject]) -> I32:
    return np.array([each._entity for each in objects], np.int32)
