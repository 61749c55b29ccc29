"""Tuples, vectors, colours and arrays: making them, indexing them and walking them."""

from __future__ import annotations

import enum
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from footlight.compiler.translate import memory, operators, outside, values
from footlight.compiler.translate.operators import number
from footlight.compiler.translate.unit import Junction, Unit
from footlight.compiler.translate.values import (
    Array,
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
from footlight.maths import Color, Vec2

Turn = Callable[[Value], None]


def sequence(unit: Unit, value: Value) -> Value:
    return outside.as_sequence(unit, value) if isinstance(value, Outside) else value


def unpack(unit: Unit, value: Value, count: int | None = None) -> tuple[Value, ...]:
    """The items of something whose length is known, or has to be `count`."""
    value = sequence(unit, value)
    if isinstance(value, Struct) and count in (None, len(value.items)):
        return value.items
    if isinstance(value, Array) and count is not None:
        unit.fault_if(f"{value.shape[0]} != {count}")
        return tuple(_row(unit, value, str(position)) for position in range(count))
    if isinstance(value, Steps) and value.straight:
        items: list[Value] = []
        value.walk(items.append)
        return unpack(unit, Struct(tuple, tuple(items)), count)
    if isinstance(value, Array | Steps):
        raise Unsupported("Its length is not known when compiling. Write it as a for loop.")
    raise refuse(value, f"take {count or 'the'} items from {{}}")


def _floats(unit: Unit, items: tuple[Value, ...]) -> tuple[Value, ...]:
    numbers = (number(unit, operators.widened(item)) for item in items)
    return tuple(Number(float, as_kind(each, float)) for each in numbers)


def to_vec2(unit: Unit, value: Value) -> Struct:
    if isinstance(value, Struct) and value.cls is Vec2:
        return value
    return Struct(Vec2, _floats(unit, unpack(unit, value, 2)))


def make_color(unit: Unit, items: tuple[Value, ...]) -> Struct:
    color = Struct(Color, items)
    unit.inline(Color.__post_init__, color)
    return color


def to_color(unit: Unit, value: Value) -> Value:
    if isinstance(value, Struct) and value.cls is Color:
        return value
    if isinstance(value, Const | Choice):
        return operators.tabulate(unit, Color.from_hex, value)
    opaque = isinstance(value, Struct) and len(value.items) == 3
    items = (*unpack(unit, value), Const(1.0)) if opaque else unpack(unit, value, 4)
    return make_color(unit, _floats(unit, items))


def length(unit: Unit, value: Value) -> Value:
    match value:
        case Struct(_, items):
            return Const(len(items))
        case Array(_, _, shape):
            return Number(int, shape[0])
        case Outside(path):
            return outside.read(unit, f"len({path})")
        case Const() | Choice():
            return operators.tabulate(unit, len, value)
    raise refuse(value, "take the length of {}")


def whole(unit: Unit, value: Value) -> str:
    """The code of a value that Python takes as an index."""
    found = number(unit, operators.widened(value), "use {} as a whole number")
    if found.kind is float:
        raise Unsupported("This has to be a whole number, and may be a float. Put int() around it.")
    return as_kind(found, int)


def _checked_index(unit: Unit, key: Value, count: str) -> str:
    given = whole(unit, key)
    position = unit.let(int, f"{given} + {count} if {given} < 0 else {given}").code
    unit.fault_if(f"not 0 <= {position} < {count}")
    return position


def get_item(unit: Unit, container: Value, key: Value) -> Value:
    if isinstance(container, Outside) and isinstance(key, Const | Choice):
        path = container.path
        return operators.for_each_option(unit, key, lambda option: f"{path}[{option}]")
    container = sequence(unit, container)
    if isinstance(container, Struct):
        items = container.items
        if isinstance(key, Const):
            try:
                found = items[key.value]
            except (IndexError, TypeError):
                unit.fault()
            return Struct(tuple, found) if isinstance(found, tuple) else found
        if not items:
            unit.fault()
        position = _checked_index(unit, key, str(len(items)))
        readers: list[Any] = [lambda item=item: item for item in items]
        return unit.select(position, readers)
    if not isinstance(container, Array):
        raise refuse(container, "index {}")
    for each in key.items if isinstance(key, Struct) else (key,):
        if not isinstance(container, Array):
            unit.fault()
        container = _row(unit, container, _checked_index(unit, each, container.shape[0]))
    return container


def set_item(unit: Unit, container: Value, key: Value, value: Value) -> None:
    *leading, last = key.items if isinstance(key, Struct) else (key,)
    if leading:
        container = get_item(unit, container, Struct(tuple, tuple(leading)))
    if not isinstance(container, Array) or "(" in container.path:
        raise Unsupported(
            "Compiled code can set the items only of a numpy array. Use one, or set this in a "
            "method that you call with fl.defer."
        )
    if len(container.shape) > 1:
        raise Unsupported("Compiled code sets one item at a time. Give an index for each axis.")
    unit.guards[f"{container.path}.flags.writeable"] = None
    if not eval(f"{container.path}.flags.writeable", unit.captured.copy()):
        del unit.guards[f"{container.path}.flags.writeable"]
        unit.fault()
    cell = _cell(container, _checked_index(unit, last, container.shape[0]))
    memory.store(unit, cell, number(unit, operators.widened(value), "put {} in an array"))


def _cell(array: Array, position: str) -> memory.Cell:
    # Arrays may be views of one another, so they all count as one resource.
    return memory.Cell(
        array.pointer, f"{array.offset} + {position}", array.dtype, resource="arrays"
    )


def _row(unit: Unit, array: Array, position: str) -> Value:
    if len(array.shape) == 1:
        found = replace(memory.load(unit, _cell(array, position)), doubts=array.doubts)
        is_handle = array.item not in (None, Vec2, Color)
        return Ref(array.item, found.code) if is_handle else outside.exact(found, array.dtype)
    offset = unit.let(int, f"({array.offset} + {position}) * {array.shape[1]}").code
    row = replace(array, shape=array.shape[1:], offset=offset)
    if array.item is None:
        return row
    parts = range(len(array.item.__struct_fields__))
    return Struct(array.item, tuple(_row(unit, row, str(part)) for part in parts))


def count_through(unit: Unit, start: str, stop: str, step: str, turn: Turn) -> None:
    """A loop over a range."""
    counter = unit.let(int, start).code
    ended = f"{counter} >= {stop}"
    if not step.isdigit():
        ended = f"{ended} if {step} > 0 else {counter} <= {stop}"

    def once(end: Junction) -> None:
        unit.branch(Number(bool, ended), end.leave, lambda: None)
        position = unit.let(int, counter)
        unit.emit(f"{counter} += {step}")
        turn(position)

    unit.repeat(once)


def walk(unit: Unit, value: Value, turn: Turn) -> None:
    """Translate a loop over anything that has items."""
    found = sequence(unit, value)
    if isinstance(found, Const) and isinstance(found.value, enum.EnumType):
        found = values.lift(tuple(found.value))
    if isinstance(found, Steps):
        found.walk(turn)
    elif isinstance(found, Array):
        array = found
        count_through(
            unit, "0", array.shape[0], "1", lambda i: turn(_row(unit, array, whole(unit, i)))
        )
    else:
        for item in unpack(unit, found):
            turn(item)
