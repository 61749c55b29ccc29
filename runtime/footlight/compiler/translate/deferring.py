"""Calls that wait for the end of the loop: writing their numbers down, and reading them back."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from footlight.compiler.scratch import QUEUE_LENGTH, QUEUED
from footlight.compiler.single import Single
from footlight.compiler.table import referent
from footlight.compiler.translate import memory, operators, values
from footlight.compiler.translate.unit import Call, Unit
from footlight.compiler.translate.values import (
    NONE,
    Array,
    Choice,
    Const,
    Method,
    Narrow,
    Number,
    Opaque,
    Outside,
    Ref,
    Steps,
    Struct,
    Value,
    refuse,
)
from footlight.world import GameObject, World, destroy

#: The queue's cells from some place on, each as a whole number and as a float.
Cells = Iterator[tuple[int, float]]


def defer(unit: Unit, call: Call) -> Value:
    """Write a call into the queue. With a full queue, Python takes this object's turn."""
    parts = (call.function, *call.arguments, *call.keywords.values())
    numbers = [values.literal(len(unit.calls)), *(leaf for part in parts for leaf in _leaves(part))]
    for part in parts:
        if isinstance(part, Number):
            operators.settle(unit, part)
    unit.calls.append(call)
    counter = memory.Cell(memory.scratch(unit, "counters"), str(QUEUED), np.int64, own=True)
    start = memory.load(unit, counter).code
    unit.fault_if(f"{start} > {QUEUE_LENGTH - len(numbers)}")
    for offset, number in enumerate(numbers):
        queue = memory.scratch(unit, "float_queue" if number.kind is float else "queue")
        unit.emit(f"{queue}[{start} + {offset}] = {number.code}")
    memory.store(unit, counter, Number(int, f"{start} + {len(numbers)}"))
    return NONE


def _leaves(value: Value) -> Iterator[Number]:
    match value:
        case Method(owner) | Opaque(owner):
            yield from _leaves(owner)
        case Struct(_, items):
            for item in items:
                yield from _leaves(item)
        case Steps(recipe=Struct() as recipe):
            yield from _leaves(recipe)
        case Array(offset="0", item=None) | Outside() | Const():
            pass
        case Number() | Narrow() | Choice() | Ref():
            yield from values.leaves(value)
        case _:
            raise refuse(value, "hand {} to a deferred call")


class QueueReader:
    """Turns what a loop has written down into entries for `world.deferred`."""

    def __init__(self, world: World, sites: list[Call], captured: dict[str, Any]) -> None:
        self._world, self._calls, self._captured = world, sites, captured
        self._destroys = [_destroys_object(call) for call in sites]

    def read(self, cells: Cells) -> Iterator[Callable[[], object] | int]:
        for site, _ in cells:
            if self._destroys[site]:
                yield next(cells)[0]
                continue
            call = self._calls[site]
            function, *arguments = (self._value(v, cells) for v in (call.function, *call.arguments))
            keywords = {name: self._value(each, cells) for name, each in call.keywords.items()}
            parts = function, *arguments, *keywords.values()
            failed = (each for each in parts if type(each) is _Failure)
            yield next(failed, None) or partial(operator.call, function, *arguments, **keywords)

    def _value(self, value: Value, cells: Cells) -> Any:
        match value:
            case Const(known):
                return known
            case Number(kind, _, single):
                number = kind(next(cells)[kind is float])
                is_single = next(cells)[0] if value.varies else single == "True"
                return Single(number) if is_single else number
            case Narrow(number, dtype):
                return dtype.type(self._value(number, cells))
            case Choice(options):
                return options[next(cells)[0]]
            case Ref(cls, _, _, None):
                return referent(self._world, cls, next(cells)[0])
            case Struct(cls, items, listed):
                parts = [self._value(item, cells) for item in items]
                if cls is tuple:
                    return parts if listed else tuple(parts)
                return cls(*parts)
            case Steps(recipe=Struct() as recipe):
                function, *arguments = self._value(recipe, cells)
                return function(*arguments)
            case Method(owner, name) | Opaque(owner, name):
                try:
                    return getattr(self._value(owner, cells), name)
                except Exception as error:
                    return _Failure(error)
        assert isinstance(value, Ref | Array | Outside) and value.path is not None
        if isinstance(value, Ref):
            next(cells)
        return eval(value.path, self._captured)


class _Failure:
    """Stands for a call whose parts could not be found, and raises in its turn."""

    def __init__(self, error: Exception) -> None:
        self._error = error

    def __call__(self) -> None:
        raise self._error


def _destroys_object(call: Call) -> bool:
    if not values.same(call.function, Const(destroy)) or call.keywords or len(call.arguments) != 1:
        return False
    return isinstance(call.arguments[0], Ref) and call.arguments[0].cls is GameObject
