"""The columns of a compiled class, and the attributes through which Python sees them."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from footlight import fields
from footlight.compiler.single import Single
from footlight.maths import Vec2
from footlight.scripting.dispatcher import AWAKE, ENABLED, NO_SLOT, STARTED, Group
from footlight.scripting.dispatcher import RUNNING as IS_RUNNING
from footlight.world import Component, GameObject, Table, World
from footlight.world.column_component import accessors
from footlight.world.columns import Column
from footlight.world.component import Tombstone
from footlight.world.table import Palette, number_column, options_of

#: Values of the `_fl_running` column. A row that is WAITING joins at the next start of scripts.
IDLE, WAITING, RUNNING = range(3)
#: The handle of something that is gone: the root never has this generation.
GONE = 1 << 32

_SEED = fields.Field("_fl_seed", fields.AnyKind(), fields.field(None))


def handle_of(target: Any, world: World) -> int:
    """What a column holds for a reference."""
    if target is None:
        return 0
    return target.game_object.handle if target and target.game_object._world is world else GONE


def referent(world: World, cls: type, handle: int) -> Any:
    """The object or component that a handle stands for."""
    if not handle:
        return None
    owner = world.from_handle(handle)
    found = owner if owner is None or cls is GameObject else owner.get_component(cls)
    return found or GameObject._destroyed(world, Tombstone(f"A {cls.__name__}"))


def is_link(field: fields.Field) -> bool:
    kind = field.kind
    return isinstance(kind, fields.ReferenceKind) and issubclass(kind.cls, GameObject | Component)


class Seed:
    """The fields that stay in Python, for a crowd whose instances are not made yet."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = copy.deepcopy(values)


class ScriptTable(Table):
    """A row needs no instance. `scripts` has those that exist, by entity."""

    #: Whether calculations with its float32 fields are made in float32.
    single_precision = False

    def __init__(self, group: Group) -> None:
        self.group = group
        self.world = group.dispatcher.world
        self.scripts: dict[int, Any] = {}
        self.fields = {
            name: each
            for name, each in group.plan.schema.all.items()
            if name != "entity" and (number_column(each) or options_of(each) or is_link(each))
        }
        self.singles = {
            name
            for name, each in self.fields.items()
            if self.single_precision
            and each.options.dtype is np.float32
            and isinstance(each.kind, fields.FloatKind | fields.Vec2Kind)
        }
        self.has_waiting = False
        self._others = [f for name, f in group.plan.schema.all.items() if name not in self.fields]
        super().__init__(group.cls)

    def _lay_out(self) -> dict[str, Column]:
        layout = {"_fl_running": Column(np.uint8), _SEED.name: Column(np.int32)}
        self.palettes[_SEED.name] = Palette(_SEED)
        for name, field in self.fields.items():
            layout[name] = number_column(field) or Column(np.int64 if is_link(field) else np.int32)
            if options_of(field):
                self.palettes[name] = Palette(field)
        return layout

    def adopt(self, script: Any, entity: int) -> None:
        """Make an instance the view of an entity's row."""
        script._fl_table, script._fl_entity = self, entity
        self.scripts[entity] = script

    def set_cell(self, name: str, entity: int, value: int) -> None:
        self.cells[name][self.row_of[entity]] = value

    def cell_for(self, name: str, value: Any) -> int:
        return self.intern(name, value) if name in self.palettes else handle_of(value, self.world)

    def add_many(self, entities: Any, like: int) -> None:
        first = self.scripts[like]
        kept = [each.name for each in self._others if each.name[0] != "_"]
        seed = Seed({name: getattr(first, name) for name in kept}) if kept else None
        running = self.cells["_fl_running"][self.row_of[like]]
        self.set_cell(_SEED.name, like, self.intern(_SEED.name, seed))
        self.set_cell("_fl_running", like, WAITING if first._fl_state & ENABLED else IDLE)
        super().add_many(entities, like)
        self.set_cell("_fl_running", like, running)
        self.has_waiting = True
        if not self.group.listed:
            self.group.dispatcher.list_group(self.group)

    def start_waiting(self) -> None:
        if self.has_waiting:
            self.has_waiting = False
            running = self.arrays._fl_running[: self.count]
            running[running == WAITING] = RUNNING

    def view(self, owner: GameObject) -> Component:
        script, row = object.__new__(self.cls), self.row_of[owner._entity]
        script.game_object, script.transform = owner, owner.transform
        script._fl_group, script._fl_slot = self.group, NO_SLOT
        script._fl_state = AWAKE | STARTED | (ENABLED if self.cells["enabled"][row] else 0)
        self.adopt(script, owner._entity)
        if owner._live and script._fl_state & ENABLED:
            script._fl_state |= IS_RUNNING
            script._fl_slot = 0 if self.group.per_frame else NO_SLOT
        else:
            self.cells["_fl_running"][row] = IDLE
        seed = self.palettes[_SEED.name].values[self.cells[_SEED.name][row]]
        given = copy.deepcopy(seed.values) if seed else {}
        for field in self._others:
            setattr(
                script, field.name, given[field.name] if field.name in given else field.default()
            )
        owner._lively = True
        return script

    def forget(self, component: Component) -> None:
        handle = component.game_object.handle
        for name, field in self.fields.items():
            if isinstance(component, getattr(field.kind, "cls", ())):
                column = getattr(self.arrays, name)[: self.count]
                for row in np.flatnonzero(column == handle).tolist():
                    script = self.scripts.get(self.cells["entity"][row])
                    if script is None or getattr(script, name) is component:
                        column[row] = GONE

    def take_rows(self, old: ScriptTable) -> set[str]:
        """Take over the rows of the class as it was before a reload. Returns the fields kept."""
        self.reserve(old.count)
        self.count, self.holes, self.has_waiting = old.count, old.holes, old.has_waiting
        self.rows, self.row_of = old.rows, old.row_of
        self.palettes[_SEED.name] = old.palettes[_SEED.name]
        for name in ("entity", "enabled", "_fl_running", _SEED.name):
            getattr(self.arrays, name)[: old.count] = getattr(old.arrays, name)[: old.count]
        for entity, script in old.scripts.items():
            self.adopt(script, entity)
        pairs = ((field, field.key_in(old.fields)) for field in self.fields.values())
        return {field.name for field, key in pairs if key and self._take_column(field, old, key)}

    def _take_column(self, field: fields.Field, old: ScriptTable, key: str) -> bool:
        source = getattr(old.arrays, key)[1 : old.count]
        target, before = getattr(self.arrays, field.name)[1 : old.count], old.fields[key]
        if field.name in self.palettes and key in old.palettes:
            indices = {_label(v): i for i, v in enumerate(self.palettes[field.name].values)}
            target[:] = np.take(
                [indices.get(_label(v), 0) for v in old.palettes[key].values], source
            )
            return True
        numbers = number_column(field) and number_column(before) and source.shape == target.shape
        if not (numbers or (is_link(field) and field.kind.label == before.kind.label)):
            return False
        with np.errstate(invalid="ignore"):
            cast = source.astype(target.dtype)
        np.copyto(target, cast, where=target.dtype.kind == "f" or cast == source)
        return True


def _label(option: Any) -> Any:
    return getattr(option, "name", option)


class ColumnField:
    """A field of a compiled class, as Python reads and writes it."""

    _fl_holds_field = True

    def __init__(self, field: fields.Field, single: bool = False) -> None:
        #: What the class's own attribute gives.
        self.on_class: Callable[[], Any] = field.default
        pair: tuple[Any, Any] = _link_accessors(field) if is_link(field) else accessors(field)
        self.read, self.write = pair
        if single:
            self.read = lambda script: _as_single(pair[0](script))

    def __get__(self, script: Any, cls: type | None = None) -> Any:
        return self.on_class() if script is None else self.read(script)

    def __set__(self, script: Any, value: Any) -> None:
        self.write(script, value)


def _as_single(value: Any) -> Any:
    return Vec2(Single(value.x), Single(value.y)) if type(value) is Vec2 else Single(value)


def _link_accessors(field: fields.Field) -> tuple[Any, Any]:
    """The column has the handle. The instance remembers which very thing was meant by it."""
    name, key, kind = field.name, f"_fl_link_{field.name}", field.kind
    assert isinstance(kind, fields.ReferenceKind)

    def read(script: Any) -> Any:
        table = script._fl_table
        handle = table.cells[name][table.row_of[script._fl_entity]]
        meant, target = getattr(script, key, (0, None))
        known = meant == handle or (handle == GONE and target is not None and not target)
        return target if known else referent(table.world, kind.cls, handle)

    def write(script: Any, target: Any) -> None:
        try:
            if not (isinstance(target, GameObject) and not target):
                kind.coerce(target)
        except TypeError as error:
            raise TypeError(f"{type(script).__name__}.{name}: {error}") from None
        handle = handle_of(target, script._fl_table.world)
        script._fl_table.set_cell(name, script._fl_entity, handle)
        setattr(script, key, (handle, target))

    return read, write
