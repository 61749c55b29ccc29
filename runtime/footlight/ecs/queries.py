"""Queries: the fields of many objects as numpy arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.ecs.archetypes import Archetypes, Rows
from footlight.ecs.filters import Filter, Kinds, kinds_of
from footlight.errors import FootlightError
from footlight.world import Crowd, Transform, World, current_world
from footlight.world.column_access import column, rows_of, write_rows
from footlight.world.columns import as_items

_AXES = {"local_x": 0, "local_y": 1}


class Columns:
    """One component's fields for a run of objects. Each attribute is an array with a row each.

    Those of Data are views of the world's own memory. The rest are copies, and what you change in
    them is written back when the loop moves on.
    """

    __slots__ = ("_entities", "_kind", "_lent", "_open", "_start", "_world")
    _world: World
    _kind: type
    _entities: Rows
    #: The first row, if the rows lie side by side.
    _start: int | None
    #: Each array that was handed out and, unless it is a view, what it held then.
    _lent: dict[str, tuple[NDArray[Any], NDArray[Any] | None]]
    _open: bool

    def __init__(self, world: World, kind: type, entities: Rows, start: int | None) -> None:
        state = {"_world": world, "_kind": kind, "_entities": entities, "_start": start}
        for name, value in (state | {"_lent": {}, "_open": True}).items():
            object.__setattr__(self, name, value)

    def __len__(self) -> int:
        return len(self._entities)

    def __repr__(self) -> str:
        return f"Columns({self._kind.__name__}, {len(self):,} rows)"

    @property
    def handles(self) -> NDArray[np.int64]:
        """The objects' handles, as `fl.destroy` takes them."""
        self._check_open()
        return self._world.entities.handles(self._entities)

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("__"):
            raise AttributeError(name)
        self._check_open()
        if self._kind is Transform and name in _AXES:
            return self.local_position[:, _AXES[name]]  # One copy, so each sees the other's writes.
        if name not in self._lent:
            whole = column(self._world, self._kind, name)
            if self._start is None:
                copy = _picked(whole, rows_of(self._world, self._kind, self._entities))
                self._lent[name] = copy, copy.copy()
            else:
                self._lent[name] = whole[self._start : self._start + len(self)], None
        return self._lent[name][0]

    def __setattr__(self, name: str, value: Any) -> None:
        array = self.__getattr__(name)
        if value is not array:
            array[...] = value

    def _check_open(self) -> None:
        if not self._open:
            raise FootlightError(
                f"These columns of {self._kind.__name__} belong to a turn of a query's loop that "
                "has ended. Use them inside `for ... in fl.query(...)`, with no yield."
            )

    def _detach(self) -> None:
        for name, (array, before) in self._lent.items():
            self._lent[name] = array, array.copy() if before is None else before

    def _close(self) -> None:
        object.__setattr__(self, "_open", False)
        for name, (array, before) in self._lent.items():
            array.flags.writeable = False
            if not (before is None or self._world.closed or np.array_equal(array, before)):
                rows = rows_of(self._world, self._kind, self._entities)
                # Only what was changed, so that a change made through an object is kept.
                changed = (array != before) & (rows != 0).reshape(-1, *[1] * (array.ndim - 1))
                now = _picked(column(self._world, self._kind, name), rows)
                write_rows(self._world, self._kind, name, rows, np.where(changed, array, now))


def _picked(whole: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    return as_items(whole)[rows].view(whole.dtype).reshape(len(rows), *whole.shape[1:])


class _Turn:
    """The columns of one turn of a query's loop."""

    def __init__(self, archetypes: Archetypes, columns: list[Columns]) -> None:
        self._archetypes, self._columns = archetypes, columns
        archetypes.readers.append(self)

    def detach(self) -> None:
        """The tables are about to grow into other memory."""
        for each in self._columns:
            each._detach()

    def close(self) -> bool:
        """Returns whether it was still open."""
        if self not in self._archetypes.readers:
            return False
        self._archetypes.readers.remove(self)
        for each in self._columns:
            each._close()
        return True


class Query:
    """The active objects that have some components. It can be kept, and used on every frame."""

    def __init__(self, kinds: tuple[type, ...], having: Kinds, without: Kinds) -> None:
        self._kinds = kinds
        self._filter = Filter([*kinds, *kinds_of(having)], kinds_of(without))
        if not (self._filter.data or self._filter.having):
            raise TypeError("A query needs a component other than Transform, such as an fl.Data.")

    def __iter__(self) -> Iterator[Any]:
        """A turn for each run of objects: one `Columns` for each class, in a tuple if several."""
        world = current_world()
        archetypes = world.service(Archetypes)
        for entities, starts in self._runs(world):
            columns = [Columns(world, kind, entities, starts.get(kind)) for kind in self._kinds]
            turn = _Turn(archetypes, columns)
            archetypes.reading_frame = world.clock.now.frame_count
            try:
                yield columns[0] if len(columns) == 1 else tuple(columns)
            finally:
                in_time = turn.close()
            if not in_time:
                raise FootlightError("A query's loop has to end in the callback that began it.")

    def count(self) -> int:
        """How many objects match."""
        return sum(len(entities) for entities, _ in self._runs(current_world()))

    def crowd(self) -> Crowd:
        """The objects that match now, in the order of the loop's rows."""
        world = current_world()
        parts = [np.zeros(0, np.int32), *(entities for entities, _ in self._runs(world))]
        return Crowd(world, "An object", world.entities.handles(np.concatenate(parts)))

    def _runs(self, world: World) -> list[tuple[Rows, dict[type, int]]]:
        chosen, runs = self._filter, []
        world.service(Archetypes).arrange()
        if chosen.data:
            runs = [(a.members[: a.count], a.starts) for a in chosen.archetypes(world)]
        elif (table := world.tables.get(chosen.having[0])) is not None:
            entities = table.arrays.entity[: table.count]
            runs = [(entities[world.entities.arrays.active.take(entities) != 0], {})]
        for kind in (*chosen.having, *chosen.lacking):
            for place, (entities, _) in enumerate(runs):
                fits = (rows_of(world, kind, entities) != 0) == (kind in chosen.having)
                if not fits.all():
                    runs[place] = entities[fits], {}
        return [run for run in runs if len(run[0])]


def query(*kinds: type, having: Kinds = (), without: Kinds = ()) -> Query:
    """The objects with all of `kinds` and `having`, and none of `without`.

    for position, velocity in fl.query(Position, Velocity, without=Frozen):
        position.value += velocity.value * fl.Time.delta_time
    """
    return Query(kinds, having, without)
