"""What the translator knows of each Python value. Native code holds only plain numbers."""

from __future__ import annotations

import enum
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from footlight.errors import FootlightError
from footlight.maths import Color, Vec2

KINDS: list[type] = [bool, int, float]
LARGEST_INT = (1 << 63) - 1
#: Tuples up to this length are taken apart, and loops over them unrolled.
LONGEST_STRUCT = 16
#: The doubt about a number that is an int on one path and a float on another.
MIXED = "mixed"


class Unsupported(FootlightError):
    """The code cannot be compiled. The reason ends with an alternative."""


class Value:
    """Values never change, and the variables that they name are assigned once a turn."""


@dataclass(eq=False)
class Const(Value):
    """Known while translating."""

    value: Any


@dataclass(eq=False)
class Number(Value):
    kind: type
    code: str
    #: The code of whether Python would hold a `Single` here. Mostly it is known.
    single: str = "False"
    #: Why Python might hold an int where this is a float: `MIXED`, or guards that rule it out.
    doubts: frozenset[str] = frozenset()

    @property
    def varies(self) -> bool:
        return self.single not in ("False", "True")


@dataclass(eq=False)
class Narrow(Value):
    """An item of an array whose type, such as float32, Python would calculate in."""

    number: Number
    dtype: Any


@dataclass(eq=False)
class Struct(Value):
    """A Vec2, a Color or a tuple."""

    cls: Any
    items: tuple[Value, ...]
    #: Whether the tuple was written as a list, which matters once Python is handed it.
    listed: bool = False


@dataclass(eq=False)
class Choice(Value):
    """One of some known objects, such as an enum's members. `code` is its index."""

    options: tuple[Any, ...]
    code: str


@dataclass(eq=False)
class Ref(Value):
    """An object or a component, or None. `code` is the object's handle, or 0."""

    cls: Any
    code: str
    #: Whether it belongs to the object that the loop has come to.
    own: bool = False
    #: Where Python finds it, if it is the same for the whole loop.
    path: str | None = None


@dataclass(eq=False)
class Array(Value):
    """A numpy array or a list that the whole loop shares, or a row of one."""

    pointer: str
    dtype: Any
    shape: tuple[str, ...]
    path: str
    offset: str = "0"
    #: What its innermost rows stand for: Vec2, Color, or a class that handles refer to.
    item: Any = None
    #: Those of its items, as a Number has them.
    doubts: frozenset[str] = frozenset()


@dataclass(eq=False)
class Outside(Value):
    """Any other object that the whole loop shares. `path` is the expression that finds it."""

    path: str
    value: Any


@dataclass(eq=False)
class Method(Value):
    owner: Value
    name: str
    function: Any


@dataclass(eq=False)
class Opaque(Value):
    """An attribute that stays in Python. It can only be handed to `fl.defer`."""

    owner: Value
    name: str
    why: str


@dataclass(eq=False)
class Steps(Value):
    """Something that only a `for` can use. `walk` translates a loop, given one turn."""

    walk: Callable[[Callable[[Value], None]], object]
    #: Whether it is unrolled, with each of its turns taken exactly once.
    straight: bool = False
    #: The generator function and its arguments, from which Python can make it again.
    recipe: Struct | None = None
    #: A range's start, stop and step. Only a range can be walked twice.
    bounds: tuple[Value, ...] = ()


@dataclass(eq=False)
class Muddle(Value):
    """What a variable holds where paths with different types meet."""

    why: str


NONE = Const(None)


def lift(value: Any) -> Value:
    """A Python value that never changes."""
    if isinstance(value, Vec2 | Color | tuple):
        return Struct(type(value), tuple(map(lift, value)))
    return Const(value.item() if isinstance(value, np.generic) else value)


def literal(number: Any) -> Number:
    kind = next(kind for kind in KINDS if isinstance(number, kind))
    if kind is int and abs(number) > LARGEST_INT:
        raise Unsupported("Compiled whole numbers have 64 bits. Use a smaller one, or a float.")
    text = "nan" if kind is float and math.isnan(number) else repr(kind(number))
    return Number(kind, f"({text})" if text[0] == "-" else text)


def as_kind(number: Number, kind: type) -> str:
    """The code of a number, widened."""
    return number.code if number.kind is kind else f"{kind.__name__}64({number.code})"


def describe(value: Value) -> str:
    """A value's type, in words."""
    match value:
        case Const(None):
            return "None"
        case Const(inner) | Outside(_, inner):
            name = type(inner).__name__
        case Number(cls) | Struct(cls) | Ref(cls):
            name = cls.__name__
        case Choice(options):
            name = type(options[0]).__name__
        case _:
            name = {Array: "array", Method: "method", Steps: "iterator"}.get(type(value), "value")
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"


def refuse(value: Value, use: str) -> Unsupported:
    """The error for a value that is of no use here. `use` ends "Compiled code cannot"."""
    if isinstance(value, Opaque | Muddle):
        return Unsupported(value.why)
    if isinstance(value, Narrow):
        return Unsupported(
            f"Python would calculate with this item in {value.dtype}. Put float() or int() "
            "around it, or give the array the type float64 or int64."
        )
    return Unsupported(
        f"Compiled code cannot {use.format(describe(value))}. If the line is right, move it to a "
        "method and call that with fl.defer."
    )


# Where paths meet


def same(a: Value, b: Value) -> bool:
    if isinstance(a, Const) and isinstance(b, Const):
        plain = type(a.value) is type(b.value) and type(a.value) in (*KINDS, str)
        return repr(a.value) == repr(b.value) if plain else a.value is b.value
    return a is b


def common(a: Value, b: Value) -> Value:
    """A value with the form that can hold either. Only its form means anything."""
    if same(a, b) or isinstance(a, Muddle):
        return a
    if isinstance(b, Muddle):
        return b
    first, second = _plain_number(a), _plain_number(b)
    if first and second:
        kind = max(first.kind, second.kind, key=KINDS.index)
        single = first.single if first.single == second.single else "varies"
        return Number(kind, "", single, doubts_of_either(first, second))
    if isinstance(a, Narrow) and isinstance(b, Narrow) and a.dtype == b.dtype:
        return a
    if isinstance(a, Struct) and isinstance(b, Struct):
        if len(a.items) == len(b.items) and (a.cls is b.cls or tuple in (a.cls, b.cls)):
            items = tuple(map(common, a.items, b.items))
            return Struct(a.cls if b.cls is tuple else b.cls, items, a.listed and b.listed)
    elif isinstance(a, Ref) or isinstance(b, Ref):
        classes = {getattr(each, "cls", each) for each in (a, b) if not same(each, NONE)}
        if len(classes) == 1:
            return Ref(classes.pop(), "")
    elif isinstance(a, Const | Choice) and isinstance(b, Const | Choice) and not (first or second):
        known = options(a)
        return Choice(known + tuple(each for each in options(b) if index(known, each) < 0), "")
    return Muddle(
        f"This value is {describe(a)} on one path and {describe(b)} on another. Give it one type."
    )


def doubts_of_either(a: Number, b: Number) -> frozenset[str]:
    """The doubts about a number that is one of these two."""
    mixed = (a.kind is float) != (b.kind is float)
    return a.doubts | b.doubts | ({MIXED} if mixed else set())


def options(value: Const | Choice) -> tuple[Any, ...]:
    return value.options if isinstance(value, Choice) else (value.value,)


def index(among: tuple[Any, ...], wanted: Any) -> int:
    return next((i for i, each in enumerate(among) if same(Const(each), Const(wanted))), -1)


def form(value: Value) -> Any:
    """Equal for values that the same variables can hold."""
    match value:
        case Number(kind, _, single):
            return kind, value.varies or single, value.doubts
        case Ref(cls):
            return cls
        case Struct(cls, items):
            return cls, *map(form, items)
        case Choice(known):
            return len(known)
        case Narrow() | Muddle():
            return type(value)
    return id(value)


def leaves(value: Value) -> Iterator[Number]:
    """The native numbers that make up a value."""
    match value:
        case Number():
            yield value
            if value.varies:
                yield Number(bool, value.single)
        case Narrow(number):
            yield number
        case Choice(_, code) | Ref(_, code):
            yield Number(int, code)
        case Struct(_, items):
            for item in items:
                yield from leaves(item)


def with_variables(model: Value, name: Callable[[], str]) -> Value:
    """A value of the same form in new variables."""
    match model:
        case Number() if model.varies:
            return replace(model, code=name(), single=name())
        case Number() | Choice():
            return replace(model, code=name())
        case Narrow(number, dtype):
            return Narrow(Number(number.kind, name()), dtype)
        case Ref(cls):
            return Ref(cls, name())
        case Struct(_, items):
            return replace(model, items=tuple(with_variables(item, name) for item in items))
    return model


def codes_as(value: Any, model: Value) -> Iterator[str]:
    """The code for each of the leaves of `model`, from a value that it can hold."""
    match model:
        case Number(kind):
            number = value if isinstance(value, Number) else literal(value.value)
            yield as_kind(number, kind)
            if model.varies:
                yield number.single
        case Narrow():
            yield value.number.code
        case Ref():
            yield value.code if isinstance(value, Ref) else "0"
        case Choice(known):
            yield recoded(value, [index(known, each) for each in options(value)])
        case Struct(_, items):
            for item, wanted in zip(value.items, items, strict=True):
                yield from codes_as(item, wanted)


def recoded(value: Const | Choice, table: list[Any]) -> str:
    """The code of the number that `table` has for a choice's option."""
    codes = [literal(number).code for number in table]
    if isinstance(value, Const):
        return codes[0]
    if codes == list(map(str, range(len(table)))):
        return value.code
    return f"({', '.join(codes)},)[{value.code}]"


def _plain_number(value: Value) -> Number | None:
    if isinstance(value, Const) and not isinstance(value.value, enum.Enum):
        return literal(value.value) if isinstance(value.value, int | float) else None
    return value if isinstance(value, Number) else None
