"""The numpy columns behind components' fields, by the fields' names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from footlight import fields
from footlight.errors import FootlightError, suggestion
from footlight.world.column_component import is_only_a_column
from footlight.world.table import number_column
from footlight.world.transform import Transform, forget_bases

if TYPE_CHECKING:
    from footlight.world.world import World

Rows = NDArray[np.integer[Any]]

_POSE_COLUMNS: dict[str, Any] = {
    "local_x": 0,
    "local_y": 1,
    "local_position": slice(0, 2),
    "local_rotation": 2,
    "local_scale": slice(3, 5),
}


def column(world: World, kind: type, name: str) -> NDArray[Any]:
    """The whole column of a field that is made of numbers. `rows_of` says whose each row is."""
    if kind is Transform:
        if name not in _POSE_COLUMNS:
            raise AttributeError(f"A Transform's columns are {', '.join(_POSE_COLUMNS)}.")
        return world.entities.poses[:, _POSE_COLUMNS[name]]
    declared = fields.schema(kind).all
    if name not in declared:
        raise AttributeError(f"{kind.__name__} has no field {name!r}.{suggestion(name, declared)}")
    if not is_only_a_column(kind, name, "fset"):
        raise AttributeError(f"{kind.__name__}.{name} has to be set object by object.")
    if number_column(declared[name]) is None:
        raise AttributeError(
            f"{kind.__name__}.{name} is not made of numbers, so it has no numpy column. "
            "Use it in a system, or on one object."
        )
    return getattr(world.tables[kind].arrays, name)


def rows_of(world: World, kind: type, entities: Rows) -> Rows:
    """Each entity's row in the columns of a component, or 0 if it has none."""
    if kind is Transform:
        return entities
    table = world.tables.get(kind)
    if table is None:
        return np.zeros(len(entities), np.int32)
    return table.rows_for(world.entities.capacity).take(entities)


def write_rows(world: World, kind: type, name: str, rows: Rows, values: Any) -> None:
    """Set one field in some rows."""
    column(world, kind, name)[rows] = values
    if kind is Transform and name in ("local_rotation", "local_scale"):
        forget_bases(world.entities)


def write_fields(
    world: World, kind: type, entities: Rows, chosen: NDArray[np.bool_], values: dict[str, Any]
) -> None:
    """Set fields on the chosen entities: each to one value, or to an array with a row for all."""
    rows = rows_of(world, kind, entities[chosen])
    if not len(rows):
        return
    if not rows.all():
        raise FootlightError(
            f"Not every object has a {kind.__name__} in columns. Those are Transform, built-in "
            "components, fl.Data and classes with @fl.compiled."
        )
    for name, value in values.items():
        table = world.tables.get(kind)
        field = fields.schema(kind).all.get(name)
        listed = field and not number_column(field) and is_only_a_column(kind, name, "fset")
        if table is not None and field and listed and name in table.layout:
            cell = table.cell_for(name, field.kind.coerce(value))
            getattr(table.arrays, name)[rows] = cell
            continue
        shape = column(world, kind, name).shape[1:]
        given = np.asarray(value)
        if given.shape == (len(chosen), *shape):
            given = given[chosen]
        elif given.ndim > len(shape):
            wanted = (len(chosen), *shape)
            raise ValueError(f"{name} takes one value or the shape {wanted}, not {given.shape}.")
        elif field is not None:
            given = np.asarray(field.kind.coerce(value))
        write_rows(world, kind, name, rows, given)
