"""Giving a clone's copy of a pool, a cooldown or a state machine the clone's own callbacks."""

from __future__ import annotations

from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any


def rebound(callback: Any, copies: dict[int, Any]) -> Any:
    """The callback, on the copy of its `self` if that has one in a `copy.deepcopy` memo."""
    if isinstance(callback, MethodType) and id(callback.__self__) in copies:
        return MethodType(callback.__func__, copies[id(callback.__self__)])
    if isinstance(callback, partial):
        arguments = [copies.get(id(each), each) for each in callback.args]
        return partial(rebound(callback.func, copies), *arguments, **callback.keywords)
    if isinstance(callback, FunctionType) and "self" in callback.__code__.co_freevars:
        code, cells = callback.__code__, list(callback.__closure__ or ())
        index = code.co_freevars.index("self")
        original = cells[index].cell_contents
        cells[index] = CellType(copies.get(id(original), original))
        twin = FunctionType(code, callback.__globals__, None, callback.__defaults__, tuple(cells))
        twin.__kwdefaults__ = callback.__kwdefaults__
        return twin
    return callback
