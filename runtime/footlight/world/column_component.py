"""Components whose fields live in a table's columns."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from footlight import fields
from footlight.assets import Asset
from footlight.errors import FootlightError
from footlight.maths import Color, Vec2
from footlight.world.component import Component, Tombstone
from footlight.world.table import Table, number_column

if TYPE_CHECKING:
    from footlight.world.game_object import GameObject
    from footlight.world.transform import Transform

Setter = Callable[[Any, Any], None]


class _Slotted(type):
    """Gives subclasses no attribute dictionary, so that a misspelt field raises."""

    def __new__(
        cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any
    ) -> _Slotted:
        return super().__new__(cls, name, bases, {"__slots__": ()} | namespace, **options)


class ColumnComponent(Component, metaclass=_Slotted):
    """Each annotated field becomes a column; the instance is only a view of its row."""

    __slots__ = ("_entity", "_fl_stored", "_table", "game_object")

    allow_multiple = False
    _entity: Any
    _table: Table
    _fl_declared: ClassVar[dict[str, Any]] = {}
    _fl_setters: ClassVar[dict[str, Setter]]
    #: The fields that may point to an object or a component.
    _fl_link_fields: ClassVar[list[str]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        fields.declare(cls)
        cls._fl_setters = {"enabled": vars(ColumnComponent)["enabled"].fset}
        cls._fl_link_fields = []
        for name, field in fields.schema(cls).all.items():
            if _may_link(field):
                cls._fl_link_fields.append(name)
            getter, cls._fl_setters[name] = accessors(field)
            setattr(cls, name, property(getter, cls._fl_setters[name], doc=field.options.tooltip))

    def __new__(cls, *_: object, **__: object) -> Self:
        raise FootlightError(f"Make a {cls.__name__} with obj.add_component({cls.__name__}).")

    def __bool__(self) -> bool:
        return type(self._entity) is int

    @property
    def transform(self) -> Transform:  # type: ignore[override]
        """The Transform of its object."""
        return self.game_object.transform

    @property
    def enabled(self) -> bool:
        """Whether it does its work."""
        table = self._table
        return table.cells["enabled"][table.row_of[self._entity]]

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        table = self._table
        table.cells["enabled"][table.row_of[self._entity]] = bool(enabled)

    @classmethod
    def _fl_view(cls, game_object: GameObject, table: Table) -> Self:
        view = object.__new__(cls)
        view.game_object = game_object
        view._entity = game_object._entity
        view._table = table
        view._fl_stored = None
        return view

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        table = game_object._world.table(cls)
        view = cls._fl_view(game_object, table)
        table.add(view._entity)
        try:
            for name, value in values.items():
                (cls._fl_setters.get(name) or fields.refuse_field(cls, name))(view, value)
        except BaseException:
            table.remove(view._entity)
            raise
        return view

    def _fl_clone(self, game_object: GameObject) -> Self:
        self._table.add(game_object._entity, self._entity)
        return self._fl_view(game_object, self._table)

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        for name in self._fl_link_fields:
            if (copy := copies.get(id(getattr(self, name)))) is not None:
                setattr(self, name, copy)

    def _fl_copies_by_columns(self) -> bool:
        linked = (getattr(self, name) for name in self._fl_link_fields)
        return not self._fl_lively and not any(map(self._fl_is_own, linked))

    def _fl_release(self, tombstone: Tombstone) -> None:
        self._table.remove(self._entity)
        self._entity = tombstone


# Compiled scripts share the accessors, and must leave the plain names to their authors.
for _name in ("_table", "_entity"):
    setattr(ColumnComponent, f"_fl{_name}", vars(ColumnComponent)[_name])


def is_only_a_column(cls: type, name: str, accessor: str) -> bool:
    """Whether a field's "fget" or "fset" does no more than use the column, as the UI's do not."""
    member = inspect.getattr_static(cls, name, None)
    return not isinstance(member, property) or getattr(member, accessor).__module__ == __name__


def _may_link(field: fields.Field) -> bool:
    kind = field.kind
    if isinstance(kind, fields.ReferenceKind):
        return not issubclass(kind.cls, Asset)
    return not (number_column(field) or isinstance(kind, fields.TextKind | fields.ChoiceKind))


def accessors(field: fields.Field) -> tuple[Callable[[Any], Any], Setter]:
    """The getter and setter of a field, for anything with a `_fl_table` and a `_fl_entity`."""
    name, column, checked = field.name, number_column(field), field.checked

    def get_number(view: Any) -> Any:
        table = view._fl_table
        return table.cells[name][table.row_of[view._fl_entity]]

    def set_number(view: Any, value: Any) -> None:
        table = view._fl_table
        number = value if type(value) is exact else checked(value, type(view))
        cells = table.cells[name]
        try:
            cells[table.row_of[view._fl_entity]] = number
        except ValueError:
            limits = np.iinfo(cells.obj.dtype)
            reason = f"must be from {limits.min} to {limits.max}, not {number}"
            raise ValueError(f"{type(view).__name__}.{name} {reason}.") from None

    def get_vector(view: Any) -> Any:
        table = view._fl_table
        start = table.row_of[view._fl_entity] * width
        cells = table.cells[name]
        if width == 2:
            return Vec2(cells[start], cells[start + 1])
        return Color(cells[start], cells[start + 1], cells[start + 2], cells[start + 3])

    def set_vector(view: Any, value: Any) -> None:
        table = view._fl_table
        cells, at = table.cells[name], table.row_of[view._fl_entity] * width
        value = value if type(value) is exact else checked(value, type(view))
        if width == 2:
            cells[at], cells[at + 1] = value.x, value.y
        else:
            cells[at], cells[at + 1] = value.r, value.g
            cells[at + 2], cells[at + 3] = value.b, value.a

    def get_listed(view: Any) -> Any:
        table = view._fl_table
        return table.palettes[name].values[table.cells[name][table.row_of[view._fl_entity]]]

    def set_listed(view: Any, value: Any) -> None:
        table = view._fl_table
        try:
            index = table.palettes[name].indices[value]
        except (KeyError, TypeError):
            index = table.intern(name, checked(value, type(view)))
        table.cells[name][table.row_of[view._fl_entity]] = index

    if column is None:
        return get_listed, set_listed
    width = column.width
    exact = type(field.kind.empty())  # A value of this type needs no check.
    return (get_number, set_number) if width == 1 else (get_vector, set_vector)
