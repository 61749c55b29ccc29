"""Class attributes that compiled code reads through `self`, and that an instance could hide."""

from __future__ import annotations

import dis
import itertools
from types import FunctionType
from typing import Any

from footlight.compiler.translate.unit import Unit


def own_value(unit: Unit, cls: type, name: str) -> list[Any]:
    """What the first instance that has an attribute of this name holds: one value, or none."""
    scripts = getattr(unit.tables.get(cls), "scripts", {}).values()
    return list(itertools.islice((vars(s)[name] for s in scripts if name in vars(s)), 1))


def is_hidden(unit: Unit, cls: type, name: str) -> bool:
    """Whether an instance has its own attribute of this name, or a method gives it one."""
    if not hasattr(unit.tables.get(cls), "scripts"):
        return False
    members = (member for base in cls.__mro__ for member in vars(base).values())
    setting = any(_sets(each, name) for each in members if isinstance(each, FunctionType))
    return setting or bool(own_value(unit, cls, name))


def _sets(method: FunctionType, name: str) -> bool:
    if name not in method.__code__.co_names:
        return False
    for owner, store in itertools.pairwise(dis.get_instructions(method)):
        if store.opname == "STORE_ATTR" and store.argval == name:
            # Python 3.13 joins two loads into one instruction.
            loaded = owner.argval[-1] if isinstance(owner.argval, tuple) else owner.argval
            if loaded == "self" or owner.opname == "SWAP":
                return True
    return False


def stays_shared(unit: Unit, cls: type, name: str) -> bool:
    """Whether no instance hides a class attribute. The loop is good only while none does."""
    if is_hidden(unit, cls, name):
        return False
    # The profiler tries undecorated classes too, and they must not be slowed for it.
    if hasattr(unit.world.tables.get(cls), "scripts"):
        names = _names_set(cls)
        names.discard(name)
        unit.guards[f"{name!r} not in {unit.capture(names)}"] = None
    return True


def _names_set(cls: Any) -> set[str]:
    """The attributes that are set on instances from now on. Only such classes pay for it."""
    if not hasattr(vars(cls).get("__setattr__"), "names"):
        inherited, names = cls.__setattr__, set()

        def set_and_note(script: object, name: str, value: object) -> None:
            if type(script) is cls:
                names.add(name)
            inherited(script, name, value)

        vars(set_and_note)["names"] = names
        cls.__setattr__ = set_and_note
    return cls.__setattr__.names
