"""Keeping the rows of objects with the same Data side by side, in the same order in every table.

Adding a component appends a row, and removing one leaves a hole, as in any table. `arrange` then
moves only the rows that have to move.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from footlight.compiler.table import ScriptTable
from footlight.profiling import marker
from footlight.world import World
from footlight.world.column_access import rows_of
from footlight.world.columns import as_items

Rows = NDArray[np.int32]

_ARRANGE = marker("Arrange entities", "Engine")
_ABSENT, _DORMANT, _PRESENT = range(3)
_MOST_DIGITS = 24
_LONGEST_BACKLOG, _MOST_ARRAYS = 10_000, 100


class Reader(Protocol):
    """Holds views of some rows while a query's loop is at them."""

    def detach(self) -> None: ...

    def close(self) -> object: ...


class DataTable(ScriptTable):
    """It tells the archetypes of each change, and leaves the order of its rows to them."""

    single_precision = True
    #: Raised by each arranging, since the room that it leaves for newcomers counts as holes.
    tolerated_holes = 1024

    def _archetypes(self) -> Archetypes:
        return self.world.service(Archetypes)

    def reserve(self, capacity: int) -> None:
        if capacity > self.capacity:
            for reader in self._archetypes().readers:
                reader.detach()
        super().reserve(capacity)

    def add(self, entity: int, like: int = 0) -> int:
        self._archetypes().stirred.append(entity)
        return super().add(entity, like)

    def remove(self, entity: int) -> None:
        self._archetypes().stirred.append(entity)
        super().remove(entity)

    def add_many(self, entities: Rows, like: int) -> None:
        self._archetypes().stir(entities)
        super().add_many(entities, like)

    def remove_many(self, entities: Rows) -> None:
        holes = self.holes
        super().remove_many(entities)
        if self.holes > holes:
            self._archetypes().stir(entities)

    def tidy(self) -> None:
        if self.holes > self.tolerated_holes:
            self._archetypes().arrange()

    def _make_room(self, rows: int) -> None:
        self.reserve(self.count + rows)

    def move(self, entities: Rows, rows: Rows, end: int) -> None:
        """Put these entities in these rows. No row from `end` on is in use afterwards."""
        self.reserve(end)
        old = self.rows.take(entities)
        moved = np.flatnonzero(old != rows)
        entities, old, rows = entities[moved], old[moved], rows[moved]
        living = len(self)
        for name, array in vars(self.arrays).items():
            if name == "entity":
                array[old] = 0
                array[rows] = entities
            else:
                as_items(array)[rows] = as_items(array).take(old)
            array[end : self.count] = array[0]
        self.rows[entities] = rows
        self.count, self.holes = end, end - 1 - living
        self.tolerated_holes = self.holes + max(1024, living)


class Archetype:
    """The objects that have the same Data. Row `starts[cls] + i` belongs to `members[i]`."""

    def __init__(self, stored: tuple[type, ...], present: frozenset[type]) -> None:
        self.stored = stored
        #: What queries see: nothing of an inactive object, and no disabled component.
        self.present = present
        self.starts: dict[type, int] = {}
        #: As long as the room that it has in the tables.
        self.members = np.zeros(0, np.int32)
        self.count = 0

    def leave(self, slots: Rows, slot_of: Rows) -> Rows:
        """Fill some slots from the end. Returns the entities that were moved."""
        end, self.count = self.count, self.count - len(slots)
        staying = np.ones(len(slots), np.bool_)
        staying[slots[slots >= self.count] - self.count] = False
        movers, gaps = self.members[self.count : end][staying], slots[slots < self.count]
        self.members[gaps], slot_of[movers] = movers, gaps
        return movers

    def join(self, entities: Rows, slot_of: Rows) -> None:
        start, self.count = self.count, self.count + len(entities)
        if self.count > len(self.members):
            self._resize()
        self.members[start : self.count] = entities
        slot_of[entities] = np.arange(start, self.count, dtype=np.int32)

    def shrink(self) -> None:
        if len(self.members) > 4 * self.count + 1024:
            self._resize()

    def _resize(self) -> None:
        old, self.members = self.members, np.zeros(self.count + self.count // 4 + 16, np.int32)
        kept = min(len(old), len(self.members))
        self.members[:kept] = old[:kept]
        self.starts = {}


class Archetypes:
    """A world's service."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.all = [Archetype((), frozenset())]
        self.readers: list[Reader] = []
        self.reading_frame = -1
        #: The entities that may belong elsewhere now.
        self.stirred: list[int] = []
        self._stirred_arrays: list[Rows] = []
        self._numbers: dict[Any, int] = {((), frozenset()): 0}
        self._number_of, self._slot_of = np.zeros(0, np.int32), np.zeros(0, np.int32)
        world.entities.stirred = self.stirred

    def stir(self, entities: Rows) -> None:
        self._stirred_arrays.append(entities)

    def matching(self, wanted: set[type], unwanted: set[type]) -> Iterator[Archetype]:
        for each in self.all:
            if each.count and wanted <= each.present and unwanted.isdisjoint(each.present):
                yield each

    def arrange(self, now: bool = False) -> None:
        """Catch up with all changes. Unless it is to be `now`, it waits for queries' loops."""
        if self.readers:
            if not now and self.reading_frame == self._world.clock.now.frame_count:
                return
            for reader in list(self.readers):
                reader.close()
        if self.stirred or self._stirred_arrays:
            self._world.profiler.begin(_ARRANGE)
            try:
                self._arrange(self._take_stirred())
            finally:
                self._world.profiler.end()

    def limit_backlog(self) -> None:
        """A game that never asks for its entities in order must not pile up their changes."""
        if len(self.stirred) > _LONGEST_BACKLOG or len(self._stirred_arrays) > _MOST_ARRAYS:
            self.arrange()

    def _take_stirred(self) -> Rows:
        found = np.sort(np.concatenate([np.array(self.stirred, np.int32), *self._stirred_arrays]))
        self.stirred.clear()
        self._stirred_arrays.clear()
        if (lacking := self._world.entities.capacity - len(self._number_of)) > 0:
            self._number_of = np.pad(self._number_of, (0, lacking))
            self._slot_of = np.pad(self._slot_of, (0, lacking))
        return found[np.append(True, found[1:] != found[:-1])]

    def _arrange(self, entities: Rows) -> None:
        tables = [each for each in self._world.tables.values() if isinstance(each, DataTable)]
        moving: dict[Archetype, list[Rows]] = {}
        for leavers in _alike(entities, self._number_of.take(entities)):
            if number := self._number_of[leavers[0]]:
                old = self.all[number]
                moving[old] = [old.leave(self._slot_of.take(leavers), self._slot_of)]
        for joiners in _alike(entities, self._signatures(tables, entities)):
            self._number_of[joiners] = number = self._number_for(tables, joiners[:1])
            if number:
                self.all[number].join(joiners, self._slot_of)
                moving.setdefault(self.all[number], []).append(joiners)
        for each in moving:
            each.shrink()
        for table in tables:
            self._place(table, moving)

    def _place(self, table: DataTable, moving: dict[Archetype, list[Rows]]) -> None:
        parts, rows, end = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)], 1
        for each in self.all:
            if table.cls in each.stored:
                settled = each.starts.get(table.cls) == end
                movers = moving.get(each, []) if settled else [each.members[: each.count]]
                parts += movers
                rows += [self._slot_of.take(part) + np.int32(end) for part in movers]
                each.starts[table.cls] = end
                end += len(each.members)
        if len(parts) > 1 or table.count != end:
            table.move(np.concatenate(parts), np.concatenate(rows), end)

    def _states(self, table: DataTable, entities: Rows) -> NDArray[np.uint8]:
        rows = rows_of(self._world, table.cls, entities)
        active = self._world.entities.arrays.active.take(entities)
        return (rows != 0) * (_DORMANT + (table.arrays.enabled.take(rows) & active))

    def _signatures(self, tables: list[DataTable], entities: Rows) -> NDArray[np.int64]:
        """A number for each entity, which is the same for those of one archetype."""
        found = np.zeros(len(entities), np.int64)
        for digit, table in enumerate(tables, 1):
            found = found * 3 + self._states(table, entities)
            if digit % _MOST_DIGITS == 0:
                found = np.unique(found, return_inverse=True)[1]
        return found

    def _number_for(self, tables: list[DataTable], sample: Rows) -> int:
        states = {table.cls: self._states(table, sample)[0] for table in tables}
        stored = tuple(cls for cls, state in states.items() if state != _ABSENT)
        key = stored, frozenset(cls for cls in stored if states[cls] == _PRESENT)
        if key not in self._numbers:
            self._numbers[key] = len(self.all)
            self.all.append(Archetype(*key))
        return self._numbers[key]


def _alike(entities: Rows, labels: NDArray[Any]) -> list[Rows]:
    """The entities in groups of equal label."""
    if labels.min() == labels.max():
        return [entities]
    order = np.argsort(labels, kind="stable")
    return np.split(entities[order], np.flatnonzero(np.diff(labels[order])) + 1)
