"""Arithmetic, comparison and truth, with Python's meaning."""

from __future__ import annotations

import ast
import itertools
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from footlight.compiler.translate import memory, outside, values
from footlight.compiler.translate.unit import Unit
from footlight.compiler.translate.values import (
    NONE,
    Choice,
    Const,
    Narrow,
    Number,
    Outside,
    Ref,
    Struct,
    Unsupported,
    Value,
    as_kind,
    describe,
    refuse,
)
from footlight.maths import Color, Vec2

_MOST_CASES = 900  # numba takes no longer tuple.

#: Each operator's symbol, and its name in the `operator` module.
_BINARY: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "add"),
    ast.Sub: ("-", "sub"),
    ast.Mult: ("*", "mul"),
    ast.Div: ("/", "truediv"),
    ast.FloorDiv: ("//", "floordiv"),
    ast.Mod: ("%", "mod"),
    ast.Pow: ("**", "pow"),
    ast.LShift: ("<<", "lshift"),
    ast.RShift: (">>", "rshift"),
    ast.BitAnd: ("&", "and"),
    ast.BitOr: ("|", "or"),
    ast.BitXor: ("^", "xor"),
    ast.MatMult: ("@", "matmul"),
}
_COMPARISONS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Eq: ("==", operator.eq),
    ast.Is: ("==", operator.is_),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
}
_OPPOSITES: dict[type, type] = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}
_UNARY: dict[type, tuple[str, Callable[[Any], Any]]] = {
    ast.USub: ("-", operator.neg),
    ast.UAdd: ("+", operator.pos),
    ast.Invert: ("~", operator.invert),
}


def number(unit: Unit, value: Value, use: str = "calculate with {}") -> Number:
    """A value that has to be a number, as an IntEnum's member is too."""
    if isinstance(value, Number):
        return value
    if isinstance(value, Const) and isinstance(value.value, int | float):
        return values.literal(value.value)
    if isinstance(value, Choice) and all(isinstance(each, int | float) for each in value.options):
        return number(unit, tabulate(unit, lambda each: each + 0, value))
    raise refuse(value, use)


def settle(unit: Unit, found: Number) -> None:
    """Go on natively only where Python has a float too, for uses that tell 1 from 1.0."""
    unit.guards |= dict.fromkeys(sorted(found.doubts - {values.MIXED}))
    if values.MIXED in found.doubts:
        unit.fault_if(f"{found.code} % 1.0 == 0")


def widened(value: Value) -> Value:
    """For uses where the width of an array's item makes no difference."""
    return value.number if isinstance(value, Narrow) else value


def tabulate(unit: Unit, function: Callable[..., Any], *operands: Const | Choice) -> Value:
    """A Python function of values that have few options: it is worked out for each, now."""
    cases = list(itertools.product(*map(values.options, operands)))
    if len(cases) > _MOST_CASES:
        raise Unsupported("These have too many combinations to compile. Use their .value.")
    code = ""
    for operand in operands:
        if isinstance(operand, Choice):
            code = f"({code} * {len(operand.options)} + {operand.code})" if code else operand.code
    results: dict[int, Any] = {}
    for position, case in enumerate(cases):
        try:
            results[position] = function(*case)
        except Exception:
            if not code:
                unit.fault()
            unit.fault_if(f"{code} == {position}")
    if not results:
        unit.fault()
    filler = next(iter(results.values()))
    found = [values.lift(results.get(position, filler)) for position in range(len(cases))]
    return _look_up(unit, Choice(tuple(cases), code), found)


def _look_up(unit: Unit, case: Choice, found: list[Any]) -> Value:
    model = found[0]
    for each in found:
        model = values.common(model, each)
    if isinstance(model, Struct):
        columns = zip(*(each.items for each in found), strict=True)
        return Struct(model.cls, tuple(_look_up(unit, case, list(each)) for each in columns))
    if isinstance(model, Choice):
        indices = [values.index(model.options, each.value) for each in found]
        return Choice(model.options, unit.let(int, values.recoded(case, indices)).code)
    if isinstance(model, Number):
        table = [model.kind(each.value) for each in found]
        if model.kind is bool and sum(table) == 1:
            return unit.let(bool, f"{case.code} == {table.index(True)}")
        return replace(unit.let(model.kind, values.recoded(case, table)), doubts=model.doubts)
    return model


def truth(unit: Unit, value: Value) -> Value:
    """`bool(value)`."""
    match widened(value):
        case Number(kind, code) as known:
            return known if kind is bool else unit.let(bool, f"{code} != 0")
        case Const() | Choice() as known:
            return tabulate(unit, bool, known)
        case Struct(cls, items):
            return unit.inline(Vec2.__bool__, value) if cls is Vec2 else Const(bool(items))
        case Ref() as ref:
            return memory.exists(unit, ref)
        case Outside(path):
            return outside.read(unit, f"bool({path})")
    raise refuse(value, "test {}")


def negation(unit: Unit, test: Value) -> Value:
    if isinstance(test, Const):
        return Const(not test.value)
    return unit.let(bool, f"not {number(unit, test).code}")


def unary(unit: Unit, kind: type, value: Value) -> Value:
    symbol, function = _UNARY[kind]
    if isinstance(value, Const | Choice):
        return tabulate(unit, function, value)
    if isinstance(value, Struct) and value.cls is Vec2 and kind is ast.USub:
        return unit.inline(Vec2.__neg__, value)
    operand = number(unit, value)
    if operand.kind is float:
        if symbol == "~":
            unit.fault()
        return replace(unit.let(float, f"{symbol}{operand.code}"), doubts=operand.doubts)
    if symbol == "-":
        return binary(unit, ast.Sub, Const(0), operand)
    return unit.let(int, f"{symbol}{as_kind(operand, int)}")


def binary(unit: Unit, kind: type, left: Value, right: Value) -> Value:
    symbol, name = _BINARY[kind]
    if isinstance(left, Const | Choice) and isinstance(right, Const | Choice):
        huge = kind in (ast.Pow, ast.LShift) and any(
            type(each) is int and each > 1024 for each in values.options(right)
        )
        if not huge:
            return tabulate(unit, getattr(operator, f"__{name}__"), left, right)
    for own, other, method in ((left, right, f"__{name}__"), (right, left, f"__r{name}__")):
        if isinstance(own, Struct) and own.cls in (Vec2, Color):
            if method not in vars(own.cls):
                raise refuse(own, f"use {symbol} on {describe(left)} and {describe(right)}")
            return unit.inline(vars(own.cls)[method], own, other)
    if isinstance(left, Struct):
        if kind is ast.Add and isinstance(right, Struct):
            return Struct(tuple, left.items + right.items)
        if kind is ast.Mult and isinstance(right, Const) and right.value in range(17):
            return Struct(tuple, left.items * right.value)
    a, b = number(unit, left), number(unit, right)
    if isinstance(right, Const) and kind is ast.Pow and right.value < 0:
        a = Number(float, as_kind(a, float))
    if symbol in ("/", "//", "%") and not (isinstance(right, Const) and right.value):
        unit.fault_if(f"{b.code} == 0")
    if symbol in ("+", "-", "*", "/") and (a.single, b.single) != ("False", "False"):
        return _of_singles(unit, symbol, a, b)
    if float in (a.kind, b.kind) or symbol == "/":
        result = _of_floats(unit, symbol, as_kind(a, float), as_kind(b, float), b.code)
        may_be_int = symbol != "/" and all(n.doubts or n.kind is not float for n in (a, b))
        return replace(result, doubts=a.doubts | b.doubts) if may_be_int else result
    if symbol in "&|^" and a.kind is b.kind is bool:
        return unit.let(bool, f"{a.code} {symbol} {b.code}")
    return _of_ints(unit, symbol, name, as_kind(a, int), as_kind(b, int))


def _of_singles(unit: Unit, symbol: str, a: Number, b: Number) -> Value:
    """LLVM takes out the conversions between one such sum and the next."""
    left, right = as_kind(a, float), as_kind(b, float)
    if symbol == "/":
        unit.fault_if(f"float32({right}) == 0")
    code = f"float64(float32({left}) {symbol} float32({right}))"
    if "True" in (a.single, b.single):
        return replace(unit.let(float, code), single="True")
    single = unit.let(bool, f"{a.single} or {b.single}").code
    return replace(
        unit.let(float, f"{code} if {single} else {left} {symbol} {right}"), single=single
    )


def _of_floats(unit: Unit, symbol: str, a: str, b: str, exponent: str) -> Number:
    if symbol not in ("+", "-", "*", "/", "//", "%", "**"):
        unit.fault()
    squared = symbol == "**" and exponent in ("2", "2.0")
    result = unit.let(float, f"{a} * {a}" if squared else f"{a} {symbol} {b}")
    if symbol == "**":
        unit.fault_if(f"not math.isfinite({result.code})")
    return result


def _of_ints(unit: Unit, symbol: str, name: str, a: str, b: str) -> Value:
    """Python's ints have no limit, so a result beyond 64 bits is left to Python."""
    if symbol in ("+", "-", "*"):
        unit.fault_if(f"native.{name}_overflows({a}, {b})")
    elif symbol == "**":
        unit.fault_if(f"{b} < 0 or abs(float64({a})) ** float64({b}) > 9e18")
    elif symbol in ("<<", ">>"):
        unit.fault_if(f"not 0 <= {b} < 64")
        if symbol == "<<":
            unit.fault_if(f"{a} << {b} >> {b} != {a}")
    elif symbol == "@":
        unit.fault()
    return unit.let(int, f"{a} {symbol} {b}")


def compare(unit: Unit, kind: type, left: Value, right: Value) -> Value:
    if kind in _OPPOSITES:
        return negation(unit, compare(unit, _OPPOSITES[kind], left, right))
    if kind is ast.In:
        return _contains(unit, right, left)
    symbol, function = _COMPARISONS[kind]
    if isinstance(left, Const | Choice) and isinstance(right, Const | Choice):
        return tabulate(unit, function, left, right)
    left, right = (widened(v) if _is_whole(v) else v for v in (left, right))
    if symbol == "==":
        equal = _equality(unit, left, right) or _equality(unit, right, left)
        if equal is not None:
            return equal
    a, b = number(unit, left, "compare {}"), number(unit, right, "compare {}")
    if kind is ast.Is and bool in (a.kind, b.kind) and a.kind is not b.kind:
        return Const(False)
    return unit.let(bool, f"{a.code} {symbol} {b.code}")


def _is_whole(value: Value) -> bool:
    return isinstance(value, Narrow) and value.number.kind is int


def _equality(unit: Unit, a: Value, b: Value) -> Value | None:
    if isinstance(a, Ref) and values.same(b, NONE):
        return Const(False) if a.code == "handle" else unit.let(bool, f"{a.code} == 0")
    if isinstance(a, Ref) and isinstance(b, Ref):
        related = issubclass(a.cls, b.cls) or issubclass(b.cls, a.cls)
        return unit.let(bool, f"{a.code} == {b.code}" + ("" if related else " == 0"))
    if isinstance(a, Struct) and isinstance(b, Struct):
        if len(a.items) != len(b.items):
            return Const(False)
        pairs = zip(a.items, b.items, strict=True)
        return combined(unit, ast.BitAnd, [compare(unit, ast.Eq, *pair) for pair in pairs])
    if isinstance(a, Number | Struct | Outside | values.Array) and values.same(b, NONE):
        return Const(False)
    return None


def combined(unit: Unit, kind: type, tests: list[Value]) -> Value:
    """All of some bools, or any."""
    result: Value = Const(kind is ast.BitAnd)
    for test in tests:
        result = binary(unit, kind, result, test)
    return result


def _contains(unit: Unit, container: Value, item: Value) -> Value:
    if isinstance(container, Struct):
        return combined(unit, ast.BitOr, [compare(unit, ast.Eq, item, x) for x in container.items])
    if isinstance(item, Const | Choice):
        if isinstance(container, Const | Choice):
            return tabulate(unit, operator.contains, container, item)
        if isinstance(container, Outside):
            return for_each_option(unit, item, lambda key: f"({key} in {container.path})")
    listed = isinstance(container, Outside) and isinstance(container.value, list | tuple)
    if listed or isinstance(container, values.Steps):
        return unit.inline(_is_among, item, container)
    raise refuse(container, f"look for {describe(item)} in {{}}")


def _is_among(item: Any, items: Any) -> bool:
    return any(each == item for each in items)


def for_each_option(unit: Unit, key: Const | Choice, path: Callable[[str], str]) -> Value:
    """What Python finds for the option that `key` has. `path` makes the expression for one."""
    paths = [path(unit.capture(option)) for option in values.options(key)]
    readers: list[Any] = [lambda each=each: outside.read(unit, each) for each in paths]
    return unit.select(getattr(key, "code", ""), readers)
