"""What a loop shares: module variables, class attributes, the clock and the input.

None of it is frozen into the code. Python reads it before each pass, and checks that it still has
the type that the code was made for.
"""

from __future__ import annotations

import enum
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from footlight.compiler.single import Single
from footlight.compiler.table import handle_of
from footlight.compiler.translate.unit import Unit
from footlight.compiler.translate.values import (
    LARGEST_INT,
    LONGEST_STRUCT,
    MIXED,
    Array,
    Choice,
    Const,
    Narrow,
    Number,
    Outside,
    Ref,
    Struct,
    Unsupported,
    Value,
)
from footlight.maths import Color, Vec2
from footlight.world import Component, GameObject, Time, Transform

_SIGNATURES = {bool: "b1", int: "i8", float: "f8"}
_DEFINITIONS = FunctionType | BuiltinFunctionType | ModuleType | type


def kind_of(dtype: Any) -> type:
    return {"b": bool, "f": float}.get(np.dtype(dtype).kind, int)


def exact(number: Number, dtype: Any) -> Value:
    """A number as numpy would hand it to Python."""
    return number if dtype in (np.float64, np.int64, np.bool_) else Narrow(number, dtype)


def read(unit: Unit, path: str, name: str = "") -> Value:
    """The value of a Python expression. `name` is the one that it goes by, if any."""
    if path not in unit.known:
        try:
            value = eval(path, unit.captured.copy())
        except Exception:
            unit.guards[f"{unit.capture(_fails)}(lambda: {path})"] = None
            unit.fault()
        unit.known[path] = _shared(unit, path, value, name)
    return unit.known[path]


def _shared(unit: Unit, path: str, value: Any, name: str) -> Value:
    if isinstance(value, _DEFINITIONS) and value.__name__.rpartition(".")[2] == name:
        return Const(value)
    if isinstance(value, ModuleType):
        return Const(value)
    if value is Time:
        return Outside(unit.capture(unit.world.clock.now), value)
    if isinstance(value, enum.Enum) and not isinstance(value, enum.Flag):
        members = tuple(type(value))
        indices = unit.capture({member: index for index, member in enumerate(members)})
        return Choice(members, unit.argument("i8", f"{indices}[{path}]"))
    if value is None or isinstance(value, _DEFINITIONS | enum.Flag | str):
        unit.guards[f"{path} == {unit.capture(value)}"] = None
        return Const(value)
    if isinstance(value, int | float | np.integer | np.floating | np.bool_):
        return _number(unit, path, value)
    if isinstance(value, np.ndarray):
        return _array(unit, path, value)
    if isinstance(value, GameObject | Component):
        cls, world = class_of(value), unit.capture(unit.world)
        unit.guards[f"{unit.capture(class_of)}({path}) is {unit.capture(cls)}"] = None
        handle = unit.argument("i8", f"{unit.capture(handle_of)}({path}, {world})")
        return Ref(cls, handle, path=path)
    unit.guards[f"type({path}) is {unit.capture(type(value))}"] = None
    if isinstance(value, Vec2 | Color):
        return Struct(
            type(value), tuple(read(unit, f"{path}.{n}") for n in value.__struct_fields__)
        )
    if isinstance(value, tuple) and len(value) <= LONGEST_STRUCT:
        unit.guards[f"len({path}) == {len(value)}"] = None
        return Struct(type(value), tuple(read(unit, f"{path}[{i}]") for i in range(len(value))))
    return Outside(path, value)


def _number(unit: Unit, path: str, value: Any) -> Value:
    if type(value) is float:
        # A variable that is now a float and now an int needs only the one loop.
        check = "type({0}) is float or type({0}) is int"
        doubts = frozenset({f"type({path}) is float"})
        return Number(float, unit.argument("f8", path, check), doubts=doubts)
    check = f"type({{0}}) is {unit.capture(type(value))}"
    if isinstance(value, np.generic):
        kind = kind_of(value.dtype)
        return exact(Number(kind, unit.argument(_SIGNATURES[kind], path, check)), value.dtype)
    if type(value) is int:
        fits = f"-{LARGEST_INT} <= {{0}} <= {LARGEST_INT}"
        if abs(value) > LARGEST_INT:
            unit.guards[f"not {fits.format(path)}"] = None
            unit.fault()
        check += f" and {fits}"
    kind = next(kind for kind in _SIGNATURES if isinstance(value, kind))
    return Number(kind, unit.argument(_SIGNATURES[kind], path, check), str(type(value) is Single))


def pointer_to(unit: Unit, path: str, array: Any, check: str = "") -> str:
    """The variable that points to the first item of an array."""
    item = f"{array.dtype.kind}{array.dtype.itemsize}"
    signature = f"Array({item}, {array.ndim}, 'C', readonly={bool(check)})"
    return unit.argument(signature, path, check).replace("a", "p")


def _array(unit: Unit, path: str, array: Any, item: Any = None) -> Array:
    plain = array.dtype.kind in "biuf" and array.dtype not in (np.float16, np.uint64)
    if not (plain and array.ndim and array.flags.c_contiguous and array.flags.aligned):
        raise Unsupported(
            "Compiled code needs an array of plain numbers, in one piece. "
            "Make it with np.ascontiguousarray(array, np.float64)."
        )
    check = (
        f"type({{0}}) is {unit.capture(type(array))} and {{0}}.ndim == {array.ndim} and "
        f"{{0}}.dtype == {unit.capture(array.dtype)} and {{0}}.flags.c_contiguous"
    )
    pointer = pointer_to(unit, path, array, check)
    shape = tuple(
        unit.argument("i8", f"{unit.arguments[path].name}.shape[{axis}]")
        for axis in range(array.ndim)
    )
    return Array(pointer, array.dtype, shape, path, item=item)


def as_sequence(unit: Unit, shared: Outside) -> Value:
    """A list or a long tuple, as an array that Python copies before each pass."""
    if not isinstance(shared.value, list | tuple):
        return shared
    if not shared.value:
        unit.guards[f"not {shared.path}"] = None
        return Struct(tuple, ())
    first = shared.value[0]
    item = class_of(first) if isinstance(first, Vec2 | Color | GameObject | Component) else None
    path = (
        f"{unit.capture(_packed)}({shared.path}, {unit.capture(item)}, {unit.capture(unit.world)})"
    )
    unit.guards[shared.path] = None
    try:
        packed = _packed(shared.value, item, unit.world)
    except (TypeError, ValueError):
        raise Unsupported(
            "Compiled code can use a list of numbers, of Vec2, of Color, of equally long rows, or "
            f"of objects of one class. A tuple of up to {LONGEST_STRUCT} items may mix them."
        ) from None
    array = _array(unit, path, packed, item)
    if item is None and packed.dtype == np.float64:
        guard = f"not {unit.capture(_has_ints)}({shared.path})"
        array.doubts = frozenset({MIXED if _has_ints(shared.value) else guard})
    return array


def _has_ints(items: Any) -> bool:
    return any(type(each) is int for each in np.array(items, object).flat)


def _packed(items: Any, item: Any, world: Any) -> Any:
    if item is None:
        array = np.array(items)
        if array.dtype not in (np.float64, np.int64, np.bool_):
            raise TypeError(array.dtype)
        return array
    if any(class_of(each) is not item for each in items):
        raise TypeError(item)
    if item in (Vec2, Color):
        return np.array(list(map(tuple, items)), np.float64)
    return np.array([handle_of(each, world) for each in items], np.int64)


def class_of(value: object) -> type:
    """A Transform changes its class as it is parented."""
    return Transform if isinstance(value, Transform) else type(value)


def _fails(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except Exception:
        return True
    return False
