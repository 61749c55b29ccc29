"""The columns of one component type in one world."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from footlight import fields
from footlight.world.columns import Column, Columns, as_items, index_of

if TYPE_CHECKING:
    from footlight.world.component import Component
    from footlight.world.game_object import GameObject

_FEWEST_WORTH_TIDYING = 64
_MOST_FLAGS = 8


class Palette:
    """The distinct values of a field that is not a number. Its column holds their indices."""

    def __init__(self, field: fields.Field) -> None:
        self.values = list(options_of(field) or [field.default()])
        self.indices = {value: index for index, value in enumerate(self.values)}
        self.version = 0
        self.limit = max(_FEWEST_WORTH_TIDYING, 2 * len(self.values))

    def drop_unused(self, column: NDArray[np.int32]) -> None:
        """Forget the values that no row has, and renumber the rest."""
        used = np.flatnonzero(np.bincount(column))
        column[:] = np.searchsorted(used, column)
        self.values = [self.values[index] for index in used]
        self.indices = {value: index for index, value in enumerate(self.values)}
        self.limit = max(_FEWEST_WORTH_TIDYING, 2 * len(used), len(column) // 16)
        self.version += 1


def number_column(field: fields.Field) -> Column | None:
    """The column of a field that is made of numbers, or None."""
    default, dtype = field.default(), field.options.dtype
    match field.kind:
        case fields.BoolKind():
            return Column(np.bool_, default)
        case fields.IntKind():
            return Column(dtype or np.int64, default)
        case fields.FloatKind():
            return Column(dtype or np.float64, default)
        case fields.Vec2Kind() | fields.ColorKind():
            return Column(dtype or np.float64, tuple(default), len(default))
    return None


def options_of(field: fields.Field) -> tuple[Any, ...]:
    """Every value of an enum or a Literal, its default first. Their indices never change."""
    kind = field.kind
    if not isinstance(kind, fields.ChoiceKind):
        return ()
    options = list(kind.options.values())
    if kind.flags:
        if len(kind.flags) > _MOST_FLAGS:
            return ()
        options = [kind.flags(0)]
        for flag in kind.flags:
            options += [option | flag for option in options]
    return tuple(dict.fromkeys([field.default(), *options]))


class Table(Columns):
    """Rows stay in the order they were added. A row whose `entity` is 0 is a hole.

    Row 0 is always a hole, and it and every unused row hold the defaults. `row_of[entity]` is 0
    for an entity that has no row.
    """

    def __init__(self, cls: Any) -> None:
        self.cls = cls
        self.palettes: dict[str, Palette] = {}
        layout = {"entity": Column(np.int32), "enabled": Column(np.bool_, True)} | self._lay_out()
        self.holes = 0
        self.rows = np.zeros(0, np.int32)
        self._cover(64)
        super().__init__(layout)

    def _lay_out(self) -> dict[str, Column]:
        """The columns of the fields. It makes their palettes too."""
        layout = {}
        for field in fields.schema(self.cls).all.values():
            column = number_column(field)
            layout[field.name] = column or Column(np.int32)
            if column is None:
                self.palettes[field.name] = Palette(field)
        return layout

    def view(self, owner: GameObject) -> Component:
        """The component of an object that has a row, but had no Python object until now."""
        return self.cls._fl_view(owner, self)

    def rows_for(self, entity_count: int) -> NDArray[np.int32]:
        """The row of each entity, for at least this many."""
        if len(self.rows) < entity_count:
            self._cover(entity_count)
        return self.rows

    def reserve(self, capacity: int) -> None:
        super().reserve(capacity)
        self._entity = self.cells["entity"]
        values = [(self.cells[name], column.width) for name, column in self.layout.items()][1:]
        self._narrow = [cells for cells, width in values if width == 1]
        self._wide = [(cells, width) for cells, width in values if width > 1]

    def __len__(self) -> int:
        return self.count - 1 - self.holes

    def __contains__(self, entity: int) -> bool:
        return entity < len(self.row_of) and self.row_of[entity] != 0

    def add(self, entity: int, like: int = 0) -> int:
        """Give an entity a row: of defaults, or a copy of the entity `like`'s."""
        if self.count == self.capacity:
            self._make_room(1)
        if entity >= len(self.row_of):
            self._cover(entity)
        row = self.count
        self.count = row + 1
        self._entity[row] = entity
        self.row_of[entity] = row
        if like:
            source = self.row_of[like]
            for cells in self._narrow:
                cells[row] = cells[source]
            for cells, width in self._wide:
                start, origin = row * width, source * width
                cells[start : start + width] = cells[origin : origin + width]
        return row

    def add_many(self, entities: NDArray[np.int32], like: int) -> None:
        """Give each of these entities, in rising order, a copy of the entity `like`'s row."""
        self._make_room(len(entities))
        self._cover(int(entities[-1]))
        rows = slice(self.count, self.count + len(entities))
        source = self.row_of[like]
        for name, (_, _, width) in self.layout.items():
            cells, start = self.cells[name], source * width
            if name != "entity" and cells[start : start + width] != cells[:width]:
                array = as_items(getattr(self.arrays, name))
                array[rows] = array[source]
        self.arrays.entity[rows] = entities
        self.rows[index_of(entities)] = np.arange(rows.start, rows.stop, dtype=np.int32)
        self.count = rows.stop

    def remove(self, entity: int) -> None:
        self._entity[self.row_of[entity]] = 0
        self.row_of[entity] = 0
        self.holes += 1

    def remove_many(self, entities: NDArray[np.int32]) -> None:
        """Take away the rows of those of these entities, in rising order, that have one."""
        rows = self.rows_for(int(entities[-1]) + 1).take(entities)
        if count := int(np.count_nonzero(rows)):
            self.arrays.entity.put(rows, 0)
            self.rows.put(entities, 0)
            self.holes += count

    def forget(self, component: Component) -> None:
        """A component is about to be destroyed, while its object lives on."""

    def cell_for(self, name: str, value: Any) -> int:
        """What the column of a field that is not a number holds for a value."""
        return self.intern(name, value)

    def intern(self, name: str, value: Any) -> int:
        """The index of `value` in a field's palette, added if it is new."""
        palette = self.palettes[name]
        index = palette.indices.get(value)
        if index is None:
            if len(palette.values) >= palette.limit:
                column = getattr(self.arrays, name)[: self.count]
                column[self.arrays.entity[: self.count] == 0] = 0
                palette.drop_unused(column)
            index = palette.indices[value] = len(palette.values)
            palette.values.append(value)
            palette.version += 1
        return index

    def tidy(self) -> None:
        """Close the holes once they are a good part of the table."""
        if self.holes > max(_FEWEST_WORTH_TIDYING, self.count // 3):
            self._keep(np.flatnonzero(self.arrays.entity[: self.count]))

    def sort(self, entities: NDArray[np.int32]) -> None:
        """Put the rows in the order of `entities`, which names every entity that has one."""
        rows = self.rows[entities[entities < len(self.rows)]]
        rows = rows[rows != 0]
        if self.holes or (rows[1:] < rows[:-1]).any():
            self._keep(rows)

    def _keep(self, rows: NDArray[np.integer[Any]]) -> None:
        count = 1 + len(rows)
        for array in vars(self.arrays).values():
            array[1:count] = array.take(rows, axis=0)
            array[count : self.count] = array[0]
        self.rows[self.arrays.entity[1:count]] = np.arange(1, count, dtype=np.int32)
        self.count, self.holes = count, 0

    def _make_room(self, rows: int) -> None:
        self.tidy()
        if self.count + rows > self.capacity:
            self.reserve(self.count + rows)

    def _cover(self, entity: int) -> None:
        if entity >= len(self.rows):
            grown = np.zeros(max(entity + 1, len(self.rows) * 3 // 2), np.int32)
            grown[: len(self.rows)] = self.rows
            self.rows = grown
            self.row_of: Any = grown.data
