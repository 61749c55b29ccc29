"""What particles and trails keep between frames, and how their kernels are given columns."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import Annotated, Any

import numpy as np

from footlight.jobs.arrays import I32, I64, F64Rows
from footlight.world import Table, World
from footlight.world.table import Palette

# The first columns of `Runs.states`: where a run lies in `items`, and how long it must be next.
OWNER, START, COUNT, ROOM, WANTED, RUN_WIDTH = range(6)

#: The first three arguments of `world_matrix`.
Placing = Annotated[tuple[F64Rows, I32, F64Rows], "Tuple((f8[:, ::1], i4[::1], f8[:, ::1]))"]


class Runs:
    """For each entity that is running: a row of `states`, and a run of rows of `items`.

    One array holds every run, so one kernel call serves them all. Slot 0 belongs to nobody.
    """

    def __init__(self, state_width: int, item_width: int) -> None:
        self.states: F64Rows = np.zeros((8, state_width))
        self.items: F64Rows = np.empty((0, item_width))
        #: By entity. It may be shorter than the entities are many.
        self.slots: I32 = np.zeros(64, np.int32)
        self.count = 1
        self._free: list[int] = []
        self._used = 0

    def __len__(self) -> int:
        return self.count - 1 - len(self._free)

    def slot(self, entity: int) -> int:
        """An entity's row of `states`, or 0 if it has none."""
        return int(self.slots[entity]) if entity < len(self.slots) else 0

    def open(self, entity: int) -> int:
        """Give an entity a state of zeros and an empty run."""
        if not self._free:
            self._free.append(self.count)
            self.count += 1
            self.states = _with_room(self.states, self.count)
        self.slots = _with_room(self.slots, entity + 1)
        slot = self.slots[entity] = self._free.pop()
        self.states[slot, OWNER] = entity
        return slot

    def close(self, entity: int) -> None:
        """Take an entity's slot away. Its run is left for the slot's next owner."""
        if slot := self.slot(entity):
            state = self.states[slot]
            state[OWNER] = state[COUNT] = state[WANTED:] = self.slots[entity] = 0
            self._free.append(slot)

    def run(self, slot: int) -> F64Rows:
        """The rows in use of one run."""
        start = int(self.states[slot, START])
        return self.items[start : start + int(self.states[slot, COUNT])]

    def make_room(self) -> None:
        """Lengthen each run to what is WANTED of it. This may replace `items`."""
        states = self.states[: self.count]
        short = (states[:, WANTED] > states[:, ROOM]).nonzero()[0]
        if not len(short):
            return
        rooms = 8 + states[short, WANTED] * 3 // 2
        if self._used + rooms.sum() > len(self.items):
            short = np.arange(1, self.count)
            rooms = np.maximum(states[short, COUNT], states[short, WANTED]) * 3 // 2
            items, self._used = np.empty((2 * int(rooms.sum()), self.items.shape[1])), 0
        else:
            items = self.items
        for slot, room in zip(short.tolist(), rooms.tolist(), strict=True):
            rows = self.run(slot)
            items[self._used : self._used + len(rows)] = rows
            states[slot, START], states[slot, ROOM] = self._used, room
            self._used += int(room)
        self.items = items


class Baked:
    """Each value of a palette as some rows of numbers: `rows[starts[i] : starts[i + 1]]`."""

    def __init__(self, palette: Palette, bake: Callable[[Any], Any], width: int) -> None:
        self._palette, self._bake = palette, bake
        self._values: list[Any] = []
        self._known = 0
        self.rows: F64Rows = np.empty((0, width))
        self.starts: I64 = np.zeros(1, np.int64)

    def follow(self) -> Baked:
        """Catch up with the palette."""
        values = self._palette.values
        if values is not self._values:
            self._values, self._known = values, 0
        for index in range(self._known, len(values)):
            rows = np.reshape(self._bake(values[index]), (-1, self.rows.shape[1]))
            start = self.starts[index]
            self.rows = _with_room(self.rows, start + len(rows))
            self.rows[start : start + len(rows)] = rows
            self.starts = _with_room(self.starts, index + 2)
            self.starts[index + 1] = start + len(rows)
        self._known = len(values)
        return self


def _with_room(array: Any, length: int) -> Any:
    if length <= len(array):
        return array
    longer = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@cache
def _arguments_of(function: Callable[..., Any]) -> Callable[[dict[str, Any]], tuple[Any, ...]]:
    return itemgetter(*inspect.signature(function).parameters)


def call(function: Callable[..., Any], table: Table, named: dict[str, Any], /, **more: Any) -> Any:
    """Call a kernel. Each parameter is one of those named, or else the table's column."""
    return function(*_arguments_of(function)(vars(table.arrays) | named | more))


def placing_of(world: World, matrices: F64Rows) -> Placing:
    """What places a world's entities, given its parents' matrices."""
    return world.entities.poses, world.entities.arrays.parent, matrices
