"""The functions that compiled code has its own form of: Python's, `math`'s and the engine's."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from footlight import maths
from footlight.compiler import calls
from footlight.compiler.translate import memory, operators, outside, poses, sequences, values
from footlight.compiler.translate.deferring import defer
from footlight.compiler.translate.operators import binary, compare, number, truth, widened
from footlight.compiler.translate.unit import Call, Unit
from footlight.compiler.translate.values import (
    NONE,
    Choice,
    Const,
    Number,
    Outside,
    Ref,
    Steps,
    Struct,
    Unsupported,
    Value,
    as_kind,
    refuse,
)
from footlight.input import Input
from footlight.maths import Color, Vec2
from footlight.world import Component, GameObject, Transform, World, destroy, randomness

_ZERO, _ONE, _OPAQUE = Const(0.0), Const(1), Const(1.0)


# Python's


def _abs(unit: Unit, value: Value) -> Value:
    found = number(unit, value)
    if found.kind is float:
        return replace(unit.let(float, f"abs({found.code})"), doubts=found.doubts)
    negative = compare(unit, ast.Lt, found, Const(0))
    return unit.branch(negative, lambda: operators.unary(unit, ast.USub, found), lambda: found)


def _needs_loop(unit: Unit, items: Value) -> bool:
    found = sequences.sequence(unit, items)
    return isinstance(found, values.Array) or (isinstance(found, Steps) and not found.straight)


def _extreme_of(items: Any, least: bool) -> Any:
    best, found = 0, False
    for item in items:
        if not found or (item < best if least else item > best):
            best, found = item, True
    assert found
    return best


def _extreme(symbol: str, unit: Unit, *given: Value) -> Value:
    if len(given) == 1 and _needs_loop(unit, given[0]):
        return unit.inline(_extreme_of, given[0], Const(symbol == "<"))
    first, *rest = given if len(given) > 1 else sequences.unpack(unit, given[0]) or unit.fault()
    best = number(unit, first)
    for other in map(partial(number, unit), rest):
        kind = max(best.kind, other.kind, key=values.KINDS.index)
        a, b = as_kind(best, kind), as_kind(other, kind)
        better, single = f"{b} {symbol} {a}", best.single
        if other.single != single:
            single = unit.let(bool, f"{other.single} if {better} else {single}").code
        doubts = values.doubts_of_either(best, other)
        best = replace(unit.let(kind, f"{b} if {better} else {a}"), single=single, doubts=doubts)
    return best


def _to_whole(rounding: str, unit: Unit, value: Value) -> Value:
    found = number(unit, widened(value), "make a whole number of {}")
    if found.kind is not float:
        return Number(int, as_kind(found, int))
    unit.fault_if(f"not abs({found.code}) < 9e18")
    return unit.let(int, f"{rounding}({found.code})")


def _float(unit: Unit, value: Value) -> Value:
    if isinstance(value, Const):
        return operators.tabulate(unit, float, value)
    return Number(float, as_kind(number(unit, widened(value), "make a float of {}"), float))


def _divmod(unit: Unit, a: Value, b: Value) -> Value:
    return Struct(tuple, (binary(unit, ast.FloorDiv, a, b), binary(unit, ast.Mod, a, b)))


def _sum_of(items: Any, total: Any) -> Any:
    for item in items:
        total = total + item
    return total


def _sum(unit: Unit, items: Value, start: Value | None = None) -> Value:
    total = start or Const(0)
    if _needs_loop(unit, items):
        return unit.inline(_sum_of, items, total)
    for item in sequences.unpack(unit, items):
        total = binary(unit, ast.Add, total, item)
    return total


def _has_item(items: Any, wanted: bool) -> bool:
    for item in items:  # noqa: SIM110 (This is what `any` is made of.)
        if bool(item) == wanted:
            return True
    return False


def _quantify(kind: type, unit: Unit, items: Value) -> Value:
    if not isinstance(items, Struct):  # A generator stops at the first item that settles it.
        found = unit.inline(_has_item, items, Const(kind is ast.BitOr))
        return found if kind is ast.BitOr else operators.negation(unit, found)
    return operators.combined(unit, kind, [truth(unit, x) for x in sequences.unpack(unit, items)])


def _range(unit: Unit, first: Value, second: Value | None = None, step: Value = _ONE) -> Value:
    bounds = (Const(0), first, step) if second is None else (first, second, step)
    start, stop, stride = (sequences.whole(unit, each) for each in bounds)
    if not (isinstance(step, Const) and step.value):
        unit.fault_if(f"{stride} == 0")
    return Steps(partial(sequences.count_through, unit, start, stop, stride), bounds=bounds)


def _items_backwards(items: Any) -> Any:
    for position in range(len(items) - 1, -1, -1):
        yield items[position]


def _range_backwards(start: int, stop: int, step: int) -> Any:
    for position in range(-((start - stop) // step) - 1, -1, -1):
        yield start + position * step


def _reversed(unit: Unit, items: Value) -> Value:
    if isinstance(items, Steps) and items.bounds:
        return unit.inline(_range_backwards, *items.bounds)
    return unit.inline(_items_backwards, items)


def _enumerate(unit: Unit, items: Value, start: Value | None = None) -> Value:
    def walk(turn: sequences.Turn) -> None:
        counter = unit.let(int, sequences.whole(unit, start or Const(0))).code

        def numbered(item: Value) -> None:
            position = unit.let(int, counter)
            unit.emit(f"{counter} += 1")
            turn(Struct(tuple, (position, item)))

        sequences.walk(unit, items, numbered)

    return Steps(walk)


def _zip(unit: Unit, *given: Value, strict: Value = NONE) -> Value:
    found = [sequences.sequence(unit, each) for each in given]
    sizes = [sequences.length(unit, each) for each in found]
    for size in sizes[1:] if getattr(strict, "value", True) else ():
        unit.branch(compare(unit, ast.Eq, size, sizes[0]), lambda: None, unit.fault)

    def row(position: Value) -> Value:
        return Struct(tuple, tuple(sequences.get_item(unit, each, position) for each in found))

    if all(isinstance(size, Const) for size in sizes):
        count = min(len(sequences.unpack(unit, each)) for each in found)
        return Struct(tuple, tuple(row(Const(position)) for position in range(count)))
    positions = _range(unit, _extreme("<", unit, *sizes, sizes[0]))
    return Steps(lambda turn: sequences.walk(unit, positions, lambda at: turn(row(at))))


def _type(unit: Unit, value: Value) -> Const | Choice:
    match value:
        case Number(cls) | Struct(cls) | Ref(cls, "handle"):
            return Const(cls)
        case Outside(_, shared):
            return Const(type(shared))
        case values.Array():
            return Const(np.ndarray)
        case Const() | Choice():
            found = operators.tabulate(unit, type, value)
            assert isinstance(found, Const | Choice)
            return found
    raise refuse(value, "tell the type of {}")


def _isinstance(unit: Unit, value: Value, kinds: Value) -> Value:
    answer = _is_subclass(unit, _type(unit, value), kinds)
    if isinstance(value, Number) and not values.same(answer, _is_subclass(unit, Const(int), kinds)):
        operators.settle(unit, value)
    return answer


def _is_subclass(unit: Unit, cls: Const | Choice, kinds: Value) -> Value:
    if isinstance(kinds, Struct):
        tests = [_is_subclass(unit, cls, each) for each in kinds.items]
        return operators.combined(unit, ast.BitOr, tests)
    return operators.tabulate(unit, issubclass, cls, _known(kinds))


def _known(value: Value) -> Const | Choice:
    if not isinstance(value, Const | Choice):
        raise refuse(value, "use {} here, where it needs a constant")
    return value


# `math`'s


def _math(name: str, fails: str, unit: Unit, *given: Value) -> Value:
    """`fails` tells from the first argument, {0}, or the result, {1}, that Python may raise."""
    codes = [as_kind(number(unit, widened(each)), float) for each in given]
    if len(codes) != (2 if name in ("atan2", "copysign", "hypot", "pow", "fmod") else 1):
        raise Unsupported(f"Compiled math.{name} takes another number of arguments. Check them.")
    function = "np.fmod" if name == "fmod" else f"math.{name}"
    result = unit.let(bool if name.startswith("is") else float, f"{function}({', '.join(codes)})")
    if fails:
        unit.fault_if(fails.format(codes[0], result.code))
    return result


def _log(unit: Unit, value: Value, base: Value | None = None) -> Value:
    logarithm = partial(_math, "log", "{0} <= 0", unit)
    found = logarithm(value)
    return found if base is None else binary(unit, ast.Div, found, logarithm(base))


def _is_close(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    gap = abs(a - b)
    return a == b or (gap < math.inf and gap <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def _distance(p: Vec2, q: Vec2) -> float:
    (px, py), (qx, qy) = p, q
    return math.hypot(px - qx, py - qy)


_MATH_FAULTS = {
    "sqrt": "{0} < 0",
    **dict.fromkeys(("sin", "cos", "tan"), "math.isinf({0})"),
    **dict.fromkeys(("atan", "atan2", "tanh", "asinh", "erf", "fabs", "copysign"), ""),
    **dict.fromkeys(("isnan", "isinf", "isfinite"), ""),
    **dict.fromkeys(
        ("asin", "acos", "sinh", "cosh", "acosh", "atanh", "exp", "expm1", "log2", "log10"),
        "not math.isfinite({1})",
    ),
    **dict.fromkeys(("log1p", "hypot", "pow", "fmod"), "not math.isfinite({1})"),
}


# The engine's


def _vector(unit: Unit, x: Value = _ZERO, y: Value = _ZERO) -> Value:
    return Struct(Vec2, (x, y))


def _color(unit: Unit, r: Value, g: Value, b: Value, a: Value = _OPAQUE) -> Value:
    return sequences.make_color(unit, (r, g, b, a))


def _draw(unit: Unit) -> Value:
    state = memory.array_of(unit, unit.world.service(randomness.RandomStream), "state")
    memory.will_write(unit, memory.Cell(state, "0", np.int64, True, "random"))
    return unit.let(float, f"native.draw({state})")


def _ask_input(name: str, unit: Unit, facade: Outside, *given: Value, **named: Value) -> Value:
    asked = [*given, *named.values()]
    if len(asked) != 1:
        unit.fault()
    return operators.for_each_option(unit, _known(asked[0]), f"{facade.path}.{name}({{}})".format)


def _service(unit: Unit, world: Outside, cls: Const) -> Value:
    return outside.read(unit, f"{world.path}.service({unit.capture(cls.value)})")


def _get_component(unit: Unit, owner: Ref, kind: Value) -> Value:
    entity, cls = memory.entity_of(unit, owner), getattr(kind, "value", None)
    if cls is Transform:
        return Ref(cls, "handle" if owner.own else owner.code, owner.own)
    if not isinstance(cls, type):
        raise Unsupported("Compiled code gets a component by its class. Import that and name it.")
    if memory.table_of(unit, cls) is None:
        raise Unsupported(memory.out_of_reach(cls))
    if owner.own and cls in unit.certain:
        return Ref(cls, "handle", True)
    row = (
        memory.own_row(unit, cls) if owner.own else f"{memory.rows_by_entity(unit, cls)}[{entity}]"
    )
    if cls.__subclasses__():
        unit.fault_if(f"{row} == 0")
    handle = "handle" if owner.own else owner.code
    return Ref(cls, unit.let(int, f"{handle} if {row} != 0 else 0").code, owner.own)


def _destroy(unit: Unit, target: Value, delay: Value | None = None) -> Value:
    if isinstance(target, Ref) and target.cls is Transform:
        unit.fault_if(f"{target.code} != 0")  # Python explains why not.
    return defer(unit, Call(Const(destroy), [target] if delay is None else [target, delay]))


def _set_active(unit: Unit, owner: Ref, active: Value) -> Value:
    memory.entity_of(unit, owner)
    return defer(unit, Call(Const(GameObject.set_active), [owner, active]))


def _defer(unit: Unit, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    return defer(unit, Call(function, arguments, keywords))


def _object_at(unit: Unit, entity: Value) -> Value:
    row = sequences.whole(unit, entity)
    count = outside.read(unit, f"{unit.capture(unit.world.entities)}.count")
    unit.fault_if(f"not 0 <= {row} < {sequences.whole(unit, count)}")
    alive = f"{memory.entity_cell(unit, 'flags', row)} != 0"
    return memory.reference_to(unit, GameObject, unit.let(int, f"{row} if {alive} else 0").code)


def _inlined(function: Any, unit: Unit, *arguments: Value, **keywords: Value) -> Value:
    return unit.inline(function, *arguments, **keywords)


#: Each takes the unit, and then the call's arguments.
FORMS: dict[Any, Callable[..., Value]] = {
    abs: _abs,
    min: partial(_extreme, "<"),
    max: partial(_extreme, ">"),
    int: partial(_to_whole, "int64"),
    round: partial(_to_whole, "round"),
    float: _float,
    bool: truth,
    divmod: _divmod,
    pow: lambda unit, base, exp: binary(unit, ast.Pow, base, exp),
    len: sequences.length,
    sum: _sum,
    all: partial(_quantify, ast.BitAnd),
    any: partial(_quantify, ast.BitOr),
    tuple: lambda unit, items: Struct(tuple, sequences.unpack(unit, items)),
    range: _range,
    reversed: _reversed,
    enumerate: _enumerate,
    zip: _zip,
    type: _type,
    isinstance: _isinstance,
    hasattr: lambda unit, value, name: operators.tabulate(
        unit, hasattr, _type(unit, value), _known(name)
    ),
    **{getattr(math, name): partial(_math, name, fails) for name, fails in _MATH_FAULTS.items()},
    math.log: _log,
    math.floor: partial(_to_whole, "math.floor"),
    math.ceil: partial(_to_whole, "math.ceil"),
    math.trunc: partial(_to_whole, "int64"),
    math.radians: lambda unit, x: binary(unit, ast.Mult, x, Const(math.pi / 180)),
    math.degrees: lambda unit, x: binary(unit, ast.Mult, x, Const(180 / math.pi)),
    math.isclose: partial(_inlined, _is_close),
    math.dist: partial(_inlined, _distance),
    Vec2: _vector,
    Color: _color,
    Color.from_hex: sequences.to_color,
    maths.to_vec2: sequences.to_vec2,
    maths.to_color: sequences.to_color,
    randomness.draw: _draw,
    **{
        method: partial(_ask_input, name)
        for name, method in vars(type(Input)).items()
        if name.startswith("get_")
    },
    Transform._find_basis: poses.own_basis,
    Transform._parent_basis: poses.parent_basis,
    World.service: _service,
    Component.get_component: _get_component,
    GameObject.get_component: _get_component,
    GameObject.set_active: _set_active,
    destroy: _destroy,
    calls.defer: _defer,
    calls.object_at: _object_at,
}
