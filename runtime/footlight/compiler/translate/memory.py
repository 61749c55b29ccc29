"""Reading and writing cells, and finding the rows of objects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from footlight.compiler.translate import outside
from footlight.compiler.translate.unit import Unit
from footlight.compiler.translate.values import Const, Number, Ref, Value, as_kind
from footlight.scripting import Behaviour, Dispatcher
from footlight.world import ColumnComponent, Table


@dataclass
class Cell:
    """One number in memory."""

    pointer: str
    index: str
    dtype: Any
    #: Whether the index is known before the present object's call begins.
    own: bool = False
    #: What systems that run side by side must not share, if one of them writes it.
    resource: Any = None

    def __str__(self) -> str:
        return f"{self.pointer}[{self.index}]"


def load(unit: Unit, cell: Cell) -> Number:
    if cell.resource is not None:
        unit.reads.add(cell.resource)
        if not cell.own:
            unit.foreign_reads.add(cell.resource)
    kind = outside.kind_of(cell.dtype)
    if kind is bool:
        return unit.let(bool, f"{cell} != 0")
    narrow = cell.dtype not in (np.float64, np.int64)
    return unit.let(kind, f"{kind.__name__}64({cell})" if narrow else str(cell))


def store(unit: Unit, cell: Cell, number: Number) -> None:
    """Write a number, or fault if the cell cannot hold it."""
    kind, code = outside.kind_of(cell.dtype), number.code
    if kind is float:
        code = as_kind(number, float)
    elif number.kind is not bool and kind is bool:
        unit.fault_if(f"{code} != 0 and {code} != 1")
        code = f"{code} == 1"
    elif number.kind is float:
        unit.fault_if(f"not abs({code}) < 9e18 or {code} != int64({code})")
        code = unit.let(int, f"int64({code})").code
    if kind is int and cell.dtype != np.int64:
        limits = np.iinfo(cell.dtype)
        unit.fault_if(f"not {limits.min} <= {code} <= {limits.max}")
    will_write(unit, cell)
    unit.emit(f"{cell} = {code}")


def will_write(unit: Unit, cell: Cell) -> None:
    """See to it that a fault restores a cell."""
    if cell.resource is not None:
        unit.writes.add(cell.resource)
    if cell.own:
        unit.own_cells[str(cell)] = None
    else:
        unit.journals = True
        place = f"native.address_of({cell.pointer}, {cell.index}), {np.dtype(cell.dtype).itemsize}"
        unit.fault_if(f"not native.remember({scratch(unit, 'journal')}, {place})")


def array_of(unit: Unit, holder: object, path: str) -> str:
    """The pointer to one of the engine's arrays, which may be replaced between passes."""
    path = f"{unit.capture(holder)}.{path}"
    return outside.pointer_to(unit, path, eval(path, unit.captured.copy()))


def scratch(unit: Unit, name: str) -> str:
    """The pointer to one of the loop's own arrays."""
    return array_of(unit, unit.captured["scratch"], name)


def entity_cell(unit: Unit, column: str, entity: str) -> Cell:
    arrays = unit.world.entities.arrays
    return Cell(array_of(unit, arrays, column), entity, getattr(arrays, column).dtype)


# Objects and their rows


def table_of(unit: Unit, cls: type) -> Table | None:
    """The table with the columns of a class, if it has one."""
    world = unit.world
    if cls not in unit.tables:
        if issubclass(cls, ColumnComponent):
            world.table(cls)
        elif issubclass(cls, Behaviour) and cls.__fl_group__ is not Behaviour.__fl_group__:
            world.service(Dispatcher).group(cls)
        if cls in world.tables:
            unit.tables[cls] = world.tables[cls]
    return unit.tables.get(cls)


def out_of_reach(cls: type) -> str:
    """Why compiled code cannot use a component that has no table, and what to do."""
    name = cls.__name__
    way = f"Put @fl.compiled on {name}, or use" if issubclass(cls, Behaviour) else "Use"
    return f"{name} has no columns. {way} it in a method that you call with fl.defer."


def rows_by_entity(unit: Unit, cls: type) -> str:
    capacity = f"{unit.capture(unit.world.entities)}.capacity"
    return array_of(unit, table_of(unit, cls), f"rows_for({capacity})")


def own_row(unit: Unit, cls: type) -> str:
    """The present object's row in a table, which is 0 if it has none."""
    return unit.own_rows.setdefault(cls, f"row{len(unit.own_rows)}")


def reference_to(unit: Unit, cls: type, entity: str) -> Ref:
    """An entity, which may be the root, as a reference that is then None."""
    generation = entity_cell(unit, "generation", entity)
    return Ref(cls, unit.let(int, f"int64({generation}) << 32 | {entity}").code)


def _is_alive(unit: Unit, ref: Ref) -> str:
    generation = entity_cell(unit, "generation", f"{ref.code} & 0xFFFFFFFF")
    return f"({ref.code} != 0 and {generation} == {ref.code} >> 32)"


def exists(unit: Unit, ref: Ref) -> Value:
    """Whether a reference is neither None nor destroyed."""
    if ref.own:
        return Const(True) if ref.code == "handle" else unit.let(bool, f"{ref.code} != 0")
    return unit.let(bool, _is_alive(unit, ref))


def entity_of(unit: Unit, ref: Ref) -> str:
    """The entity of a reference, or a fault."""
    if ref.own:
        if ref.code != "handle":
            unit.fault_if(f"{own_row(unit, ref.cls)} == 0")
        return "entity"
    unit.fault_if(f"not {_is_alive(unit, ref)}")
    return unit.let(int, f"{ref.code} & 0xFFFFFFFF").code


def row_of(unit: Unit, ref: Ref) -> str:
    """The row of a component in its class's table, or a fault: it may be of a subclass."""
    entity = entity_of(unit, ref)
    if ref.own:
        return own_row(unit, ref.cls)
    row = unit.let(int, f"int64({rows_by_entity(unit, ref.cls)}[{entity}])").code
    unit.fault_if(f"{row} == 0")
    return row


def column_cells(unit: Unit, ref: Ref, name: str) -> list[Cell]:
    """The cells of one field of a component."""
    table, row = unit.tables[ref.cls], row_of(unit, ref)
    pointer, (dtype, _, width) = array_of(unit, table.arrays, name), table.layout[name]
    indices = [row] if width == 1 else [f"{row} * {width} + {part}" for part in range(width)]
    return [Cell(pointer, index, dtype, ref.own, (ref.cls, name)) for index in indices]
