"""Getting and setting attributes: fields, poses, properties and whatever the loop shares."""

from __future__ import annotations

import inspect
import math
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

from footlight import fields
from footlight.compiler.translate import (
    hiding,
    memory,
    operators,
    outside,
    poses,
    sequences,
    values,
)
from footlight.compiler.translate.deferring import defer
from footlight.compiler.translate.unit import Call, Unit
from footlight.compiler.translate.values import (
    NONE,
    Array,
    Choice,
    Const,
    Method,
    Number,
    Opaque,
    Outside,
    Ref,
    Struct,
    Unsupported,
    Value,
    refuse,
)
from footlight.maths import Color, Vec2
from footlight.places import is_engine_file
from footlight.scripting import Behaviour
from footlight.world import Component, GameObject, Table, Transform
from footlight.world.column_component import is_only_a_column
from footlight.world.entities import ACTIVE_SELF
from footlight.world.randomness import RandomNumbers
from footlight.world.table import options_of

_MISSING: Any = object()
_COLUMN_TYPES = "a number, a bool, an enum, a Vec2, a Color, or a reference to an object"
_DECLARATIONS = {
    bool: "bool = False",
    Vec2: "fl.Vec2 = fl.Vec2(0, 0)",
    Color: "fl.Color = fl.Color(1, 1, 1)",
}


def get(unit: Unit, owner: Value, name: str) -> Value:
    match owner:
        case Ref():
            return _of_reference(unit, owner, name)
        case Struct(cls, items):
            parts = getattr(cls, "__struct_fields__", None) or getattr(cls, "_fields", ())
            found = items[parts.index(name)] if name in parts else _bound(unit, owner, cls, name)
            if found is not None:
                return found
        case Const(holder) if isinstance(holder, ModuleType | type):
            return _of_definition(unit, holder, name)
        case Const() | Choice():
            if inspect.isfunction(method := _static(type(values.options(owner)[0]), name)):
                return Method(owner, name, method)
            return operators.tabulate(unit, lambda option: getattr(option, name), owner)
        case Outside(path, shared):
            return _of_shared(unit, owner, path, shared, name)
        case Array(_, _, shape) if name == "shape":
            return Struct(tuple, tuple(Number(int, size) for size in shape))
        case Opaque():
            return Opaque(owner, name, owner.why)
    raise refuse(owner, f"use .{name} of {{}}")


def _static(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _MISSING)


def bind(unit: Unit, owner: Value, cls: type, name: str, member: Any) -> Value | None:
    """What a class's method or property gives on an instance."""
    if isinstance(member, property):
        return unit.inline(member.fget, owner)
    if isinstance(member, staticmethod):
        return Const(member.__func__)
    if isinstance(member, classmethod):
        return Method(Const(cls), name, member.__func__)
    return Method(owner, name, member) if isinstance(member, FunctionType) else None


def _bound(unit: Unit, owner: Value, cls: type, name: str) -> Value | None:
    return bind(unit, owner, cls, name, _static(cls, name))


def _of_definition(unit: Unit, holder: Any, name: str) -> Value:
    if isinstance(holder, type) and isinstance(member := _static(holder, name), classmethod):
        return Method(Const(holder), name, member.__func__)
    fixed = holder in (math, Vec2, Color) or name in getattr(holder, "__members__", ())
    if fixed and hasattr(holder, name):
        return values.lift(getattr(holder, name))
    return outside.read(unit, f"{unit.capture(holder)}.{name}", name)


def _of_shared(unit: Unit, owner: Value, path: str, shared: Any, name: str) -> Value:
    member = _MISSING if name in getattr(shared, "__dict__", ()) else _static(type(shared), name)
    getter = getattr(getattr(member, "fget", None), "__code__", None)
    # The engine's properties only report, so Python reads them once for the whole loop.
    reports = getter and is_engine_file(getter.co_filename) and type(shared) is not RandomNumbers
    found = None if reports else bind(unit, owner, type(shared), name, member)
    if found is not None:
        return found
    if inspect.ismethoddescriptor(member) and callable(member):
        return Opaque(owner, name, needs_python(f"{type(shared).__name__}.{name}"))
    return outside.read(unit, f"{path}.{name}")


def needs_python(called: str) -> str:
    """Why a call cannot be compiled, and what to do."""
    if called.lower().startswith(("random.", "generator.", "randomstate.")):
        return f"{called} cannot be compiled. Use fl.Random.value or fl.Random.range."
    return (
        f"{called.lstrip('_')} needs Python. Have it called after the loop, as in "
        "fl.defer(function, argument). If you need its result, have Python keep that in a field "
        "or a module variable."
    )


def _of_reference(unit: Unit, ref: Ref, name: str) -> Value:
    if name in ("transform", "game_object"):
        memory.entity_of(unit, ref)
        cls = Transform if name == "transform" else GameObject
        return Ref(cls, "handle" if ref.own else ref.code, ref.own)
    if name == "__class__" and ref.code == "handle":
        return Const(ref.cls)
    if name == "parent" and ref.cls in (GameObject, Transform):
        parent = memory.entity_cell(unit, "parent", memory.entity_of(unit, ref))
        return memory.reference_to(unit, ref.cls, memory.load(unit, parent).code)
    found = None
    if ref.cls is GameObject:
        found = _of_object(unit, ref, name)
    elif ref.cls is Transform:
        found = poses.get(unit, ref, name)
    elif (table := memory.table_of(unit, ref.cls)) is not None:
        found = _of_columns(unit, ref, table, name)
    elif name == "get_component":
        found = _bound(unit, ref, ref.cls, name)
    elif ref.path is not None:
        return _of_shared(unit, ref, ref.path, eval(ref.path, unit.captured.copy()), name)
    else:
        memory.entity_of(unit, ref)
        return Opaque(ref, name, memory.out_of_reach(ref.cls))
    if found is not None:
        return found
    member = _static(ref.cls, name)
    declared = ref.cls in unit.tables and name in fields.schema(ref.cls).all
    if isinstance(member, FunctionType) and hiding.is_hidden(unit, ref.cls, name):
        return Opaque(ref, name, _no_column(unit, ref.cls, name))
    if not (declared or name in ("name", "tag")) and (
        found := bind(unit, ref, ref.cls, name, member)
    ):
        if not ref.own and ref.cls in unit.tables:
            memory.row_of(unit, ref)  # A subclass may have another method of this name.
        return found
    shared = member is not _MISSING and ref.cls in unit.tables and not declared
    if shared and name not in ("name", "tag") and hiding.stays_shared(unit, ref.cls, name):
        if not ref.own:
            memory.row_of(unit, ref)  # A subclass may have another value.
        return outside.read(unit, f"{unit.capture(ref.cls)}.{name}")
    memory.entity_of(unit, ref)
    return Opaque(ref, name, _no_column(unit, ref.cls, name))


def _no_column(unit: Unit, cls: type, name: str) -> str:
    where = f"{cls.__name__}.{name}"
    if name in ("name", "tag"):
        return f"{where} is text, which stays in Python. Use a layer, a Tag or an enum field."
    if cls in (GameObject, Transform):
        return needs_python(where)
    if isinstance(_static(cls, name), FunctionType):
        return f"An instance replaces {where}. Choose the method by an enum field instead."
    if field := fields.schema(cls).all.get(name):
        if isinstance(field.default(), str):
            return (
                f'{where} is text, which stays in Python. Make it a Literal["a", "b"] or an Enum.'
            )
        return (
            f"{where} is not {_COLUMN_TYPES}, so it stays in Python. Use it in a method that you "
            "call with fl.defer, or make it a ClassVar that all instances share."
        )
    example = _declaration([*hiding.own_value(unit, cls, name), _static(cls, name)][0])
    return f"{where} is not a field. Declare it in the class with a type: `{name}: {example}`."


def _declaration(value: Any) -> str:
    """The type and default of a field that could hold a value."""
    if isinstance(value, GameObject | Component):
        kind = outside.class_of(value)
        prefix = "fl." if kind.__module__.startswith("footlight.") else ""
        return f"{prefix}{kind.__name__} | None = None"
    return _DECLARATIONS.get(type(value), "float = 0.0")


def _of_object(unit: Unit, ref: Ref, name: str) -> Value | None:
    if name == "_world":
        return Outside(unit.capture(unit.world), unit.world)
    column = {"active_self": "flags", "active_in_hierarchy": "active", "layer": "layer"}.get(name)
    if column is None:
        return None
    found = memory.load(unit, memory.entity_cell(unit, column, memory.entity_of(unit, ref)))
    bit = ACTIVE_SELF if column == "flags" else 1
    return found if name == "layer" else unit.let(bool, f"{found.code} & {bit} != 0")


def _field(table: Table, name: str) -> fields.Field | None:
    """The field of this name, if compiled code can use its column."""
    field = fields.schema(table.cls).all.get(name)
    if field is None or name not in table.layout or name == "entity":
        return None
    return None if name in table.palettes and not options_of(field) else field


def _of_columns(unit: Unit, ref: Ref, table: Table, name: str) -> Value | None:
    field = _field(table, name)
    if name != "enabled" and not (field and is_only_a_column(ref.cls, name, "fget")):
        return None
    parts = tuple(memory.load(unit, cell) for cell in memory.column_cells(unit, ref, name))
    if name in getattr(table, "singles", ()):
        parts = tuple(replace(part, single="True") for part in parts)
    match field and field.kind:
        case fields.Vec2Kind():
            return Struct(Vec2, parts)
        case fields.ColorKind():
            return Struct(Color, parts)
        case fields.ChoiceKind():
            return Choice(tuple(table.palettes[name].values), parts[0].code)
        case fields.ReferenceKind(cls=cls):
            return Ref(cls, parts[0].code)
    return parts[0]


def put(unit: Unit, owner: Value, name: str, value: Value) -> None:
    if isinstance(owner, Struct) and owner.cls in (Vec2, Color):
        unit.fault()  # Python explains that they cannot be changed.
    if not isinstance(owner, Ref):
        if isinstance(owner, Const | Outside):
            raise Unsupported(
                f"Compiled code cannot set .{name} of something that all objects share. Set it in "
                "a method that you call with fl.defer, or keep it in a numpy array."
            )
        raise refuse(owner, f"set .{name} of {{}}")
    if name == "enabled" and issubclass(owner.cls, Behaviour):
        memory.entity_of(unit, owner)
        defer(unit, Call(Const(setattr), [owner, Const(name), value]))
        return
    if owner.cls is Transform and poses.put(unit, owner, name, value):
        return
    table = memory.table_of(unit, owner.cls)
    if table is not None and (name == "enabled" or _field(table, name)):
        if not is_only_a_column(owner.cls, name, "fset"):
            raise Unsupported(
                f"Setting {owner.cls.__name__}.{name} needs Python. Have it done after the loop: "
                f"fl.defer(setattr, component, {name!r}, value)."
            )
        numbers = _for_column(unit, _field(table, name), value)
        for cell, number in zip(memory.column_cells(unit, owner, name), numbers, strict=True):
            memory.store(unit, cell, number)
        return
    member = _static(owner.cls, name)
    settable = (
        isinstance(member, property) and member.fset and name not in ("name", "tag", "parent")
    )
    reachable = owner.cls is Transform or (table is not None and name not in table.layout)
    if settable and reachable:
        unit.inline(member.fset, owner, value)
        return
    if hasattr(table, "scripts") and not isinstance(member, property):
        raise Unsupported(_no_column(unit, owner.cls, name))
    raise refuse(get(unit, replace(owner, path=None), name), f"set .{name}, which is {{}}")


def _for_column(unit: Unit, field: fields.Field | None, value: Value) -> list[Number]:
    if field is None:
        return [operators.number(unit, operators.truth(unit, value))]
    kind, use = field.kind, f"set {field.name}, which is {field.kind.label}, to {{}}"
    match kind:
        case fields.Vec2Kind():
            value = sequences.to_vec2(unit, value)
        case fields.ColorKind():
            value = sequences.to_color(unit, value)
        case fields.ChoiceKind():
            if not isinstance(value, Const | Choice):
                raise refuse(value, use)
            options = options_of(field)
            value = operators.tabulate(unit, lambda one: options.index(kind.coerce(one)), value)
        case fields.ReferenceKind(cls=cls):
            if not (isinstance(value, Ref) and issubclass(value.cls, cls)):
                if not values.same(value, NONE):
                    raise refuse(value, use)
                return [values.literal(0)]
            return [Number(int, value.code)]
    wide = isinstance(kind, fields.Vec2Kind | fields.ColorKind)
    items = sequences.unpack(unit, value) if wide else (value,)
    return [operators.number(unit, operators.widened(item), use) for item in items]
