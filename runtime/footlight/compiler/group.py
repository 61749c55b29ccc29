"""The group of a compiled class: its instances live in a table, and its passes are loops."""

from __future__ import annotations

import dataclasses
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from footlight.compiler.calls import make_calls
from footlight.compiler.control import Workshop
from footlight.compiler.table import IDLE, RUNNING, ColumnField, ScriptTable
from footlight.errors import FootlightError
from footlight.scripting import Behaviour, Dispatcher
from footlight.scripting.callbacks import PER_FRAME
from footlight.scripting.dispatcher import ENABLED, NO_SLOT, Group
from footlight.world import Phase
from footlight.world.component import Tombstone

if TYPE_CHECKING:
    from footlight.compiler.loop import Loop


class CompiledGroup(Group):
    table_type = ScriptTable
    table: ScriptTable

    def __init__(self, dispatcher: Dispatcher, cls: type[Behaviour]) -> None:
        self.loops: dict[str, Loop] = {}
        super().__init__(dispatcher, cls)
        dispatcher.world.add_work(Phase.START, lambda: self.table.start_waiting())

    def read_class(self) -> None:
        super().read_class()
        tables = self.dispatcher.world.tables
        old, self.table = tables.get(self.cls), self.table_type(self)
        tables[self.cls] = self.table
        self.carried = self.table.take_rows(old) if isinstance(old, ScriptTable) else set()
        self.loops.clear()
        self.dispatcher.world.service(Workshop).forget(self.cls)
        self._remove_attributes()
        self._members, self._restored = vars(self.cls), set[str]()
        for name, field in self.table.fields.items():
            setattr(self.cls, name, ColumnField(field, name in self.table.singles))
        self._fresh = [
            each
            for name, each in self.plan.schema.all.items()
            if name not in self.table.fields or each.options.default_factory
        ]
        if self._needs_instances:
            self._make_instances()  # A reload has given it a callback that stays Python.

    @property
    def _needs_instances(self) -> bool:
        stays_python = self.callbacks.keys() - PER_FRAME.keys()
        return bool(stays_python) or self.cls.__init__ is not object.__init__

    def _make_instances(self) -> None:
        for entity in filter(None, self.table.arrays.entity[: self.table.count].tolist()):
            self.dispatcher.world.object(entity)

    def _remove_attributes(self) -> None:
        for name, value in list(vars(self.cls).items()):
            if isinstance(value, ColumnField):
                delattr(self.cls, name)
                inherited = (vars(base).get(name) for base in self.cls.__mro__)
                if any(isinstance(each, property) for each in inherited):
                    setattr(self.cls, name, None)  # Hides such as `name`, as it did before.

    def _restore_attribute(self, name: str) -> None:
        """`Enemy.count += 1` has replaced a field's attribute, and cut Python off its column."""
        table, shared = self.table, self._members.get(name)
        attribute = ColumnField(table.fields[name], name in table.singles)
        attribute.on_class = lambda: shared
        setattr(self.cls, name, attribute)
        for script in table.scripts.values():
            if name in vars(script):
                with suppress(TypeError, ValueError):
                    attribute.write(script, vars(script).pop(name))
        if name not in self._restored:
            self._restored.add(name)
            self.dispatcher.world.log.error(
                f"{self.cls.__name__}.{name} was set on the class, but each instance has its own. "
                f"For one that they share, declare it as `{name}: ClassVar[...]`."
            )

    # Instances

    def furnish(self, behaviour: Behaviour) -> None:
        self._give_row(behaviour)
        for field in self._fresh:
            setattr(behaviour, field.name, field.default())

    def _give_row(self, behaviour: Behaviour) -> None:
        owner = behaviour.game_object
        if owner._entity in self.table:
            raise FootlightError(
                f"{owner.name} has a {self.cls.__name__} already. A class whose fields are "
                "columns goes on an object once; use a child object for another."
            )
        self.table.add(owner._entity)
        self.table.adopt(behaviour, owner._entity)

    def note_state(self, behaviour: Behaviour) -> None:
        if behaviour:
            enabled = behaviour._fl_state & ENABLED
            self.table.set_cell("enabled", behaviour.game_object._entity, enabled)

    def add(self, behaviour: Behaviour) -> None:
        behaviour._fl_slot = 0
        self.table.set_cell("_fl_running", behaviour.game_object._entity, RUNNING)

    def remove(self, behaviour: Behaviour) -> None:
        behaviour._fl_slot = NO_SLOT
        self.table.set_cell("_fl_running", behaviour.game_object._entity, IDLE)

    def release(self, behaviour: Any, tombstone: Tombstone) -> None:
        super().release(behaviour, tombstone)
        self.table.remove(behaviour._fl_entity)
        del self.table.scripts[behaviour._fl_entity]
        behaviour._fl_entity = tombstone

    def copies_by_columns(self, behaviour: Behaviour) -> bool:
        if self._needs_instances:
            return False
        if any(each.name[0] == "_" and each.name in self.table.fields for each in self._fresh):
            return False  # Each copy calls the field's factory.
        return not any(_points_home(behaviour, getattr(behaviour, n)) for n in self.plan.copied)

    def hand_over(self) -> None:
        world, table = self.dispatcher.world, self.table
        self._make_instances()
        for name, field in table.fields.items():
            read = ColumnField(field).read
            for script in table.scripts.values():
                vars(script)[name] = read(script)
        self._remove_attributes()
        del world.tables[self.cls]
        world.service(Workshop).forget(self.cls)

    def take(self, behaviour: Behaviour) -> None:
        super().take(behaviour)
        self._give_row(behaviour)
        self.note_state(behaviour)
        for name in self.table.fields.keys() & vars(behaviour).keys():
            with suppress(TypeError, ValueError):
                setattr(behaviour, name, vars(behaviour)[name])

    # Passes

    def loop(self, name: str) -> Loop:
        """The loop of one per-frame callback."""
        if name not in self.loops:
            from footlight.compiler.loop import Loop
            from footlight.compiler.translate.program import Subject

            function, marker_id = self.callbacks[name]
            subject = Subject(function, [self.cls], [self.table], sifted=True)
            title = f"{self.cls.__name__}.{name}"
            self.loops[name] = Loop(self.dispatcher.world, subject, title, marker_id)
        return self.loops[name]

    def call(self, behaviour: Behaviour, name: str, *arguments: Any) -> bool:
        if name not in PER_FRAME or name not in self.callbacks:
            return super().call(behaviour, name, *arguments)
        self._pass(name, self.table.row_of[behaviour.game_object._entity], 1)
        return True

    def call_all(self, name: str) -> None:
        table = self.table
        if table.holes:
            table.tidy()
        if table.count - 1 > table.holes:
            self._pass(name, 1, table.count - 1)

    def _pass(self, name: str, start: int, count: int) -> None:
        loop, world = self.loops.get(name) or self.loop(name), self.dispatcher.world
        for field in self.table.fields:
            if type(self._members.get(field)) is not ColumnField:
                self._restore_attribute(field)
        loop.prepare()
        world.profiler.begin(loop.marker)
        try:
            if entries := loop.run([(count, start)]):
                make_calls(world, entries, loop.title)
        finally:
            world.profiler.end(loop.calls)


def _points_home(behaviour: Behaviour, value: Any) -> bool:
    """Whether a field's value refers to the script's own object, as each copy's then must."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    elif dataclasses.is_dataclass(value):
        value = [getattr(value, each.name, None) for each in dataclasses.fields(value)]
    if isinstance(value, list | tuple | set):
        return any(_points_home(behaviour, each) for each in value)
    return behaviour._fl_is_own(value)
