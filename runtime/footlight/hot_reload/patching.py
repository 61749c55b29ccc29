"""Giving existing functions and classes new content, so that whatever holds them follows."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property, partial
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from footlight import fields

_UNSET: Any = object()
# What Python or the engine keeps about one class object, and never comes from its source.
_OWN = ("__dict__", "__weakref__", "__classcell__", "_abc_impl", "_fl_schema")
_DERIVED = ("execution_order", "requires")
_ENUM_TABLES = ("_member_map_", "_member_names_", "_value2member_map_", "_new_member_")


class Patcher:
    """Patches in place, and can take everything back."""

    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []
        self.classes: list[type] = []
        #: Each new function or class, by `id`, with the old one that stands for it.
        self.twins: dict[int, tuple[Any, Any]] = {}
        #: What the user is to be told did not follow, each with its line if that is known.
        self.warnings: dict[str, int | None] = {}
        #: The classes that could not be patched, whose instances keep the old code.
        self.replaced: list[type] = []
        #: The code that gave way to code that does something else.
        self.outdated: list[CodeType] = []

    def roll_back(self) -> None:
        while self._undo:
            self._undo.pop()()
        for cls in self.classes:
            fields.forget_schema(cls)

    def merge(self, old: Any, new: Any) -> Any:
        """What a name should hold now: `old`, made to act as `new`, or else `new`."""
        if old is new or type(old) is not type(new):
            return new
        if isinstance(old, FunctionType) and old.__qualname__ == new.__qualname__:
            return self._merge_function(old, new)
        if isinstance(old, staticmethod | classmethod):
            return type(old)(self.merge(old.__func__, new.__func__))
        if isinstance(old, cached_property):
            new.func = self.merge(old.func, new.func)
        elif hasattr(type(old), "cache_clear") and hasattr(old, "__wrapped__"):
            self.merge(old.__wrapped__, new.__wrapped__)
            old.cache_clear()
        return new

    def replace_code(self, function: FunctionType, code: CodeType) -> None:
        """Have a function run `code`, which needs no variable that it does not hold."""
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        closure = tuple(cells[name] for name in code.co_freevars)
        new = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
        new.__kwdefaults__, new.__doc__ = function.__kwdefaults__, function.__doc__
        vars(new).update(vars(function))
        self._merge_function(function, new)

    def patch_class(
        self, old: type, new: type, kept: Collection[str], removed: Collection[str]
    ) -> type:
        """Make `old` act as `new`, but for its variables `kept`. Returns the one to use."""
        if type(old) is not type(new) or not self._rebase(old, new):
            self.replaced.append(old)
            text = f"The bases or slots of {old.__name__} changed. Its objects follow on next Play."
            self.warnings[text] = None
            return new
        self.classes.append(old)
        self.twins[id(new)] = new, old
        if dataclasses.is_dataclass(old):
            kept = set(kept) - {field.name for field in dataclasses.fields(old)}
        skipped = {*_OWN, *kept}
        if isinstance(old, enum.EnumType):
            skipped |= {*_ENUM_TABLES, *self._patch_members(old, new)}
        for name, value in list(vars(old).items()):
            derived = name in _DERIVED or name.startswith("__") or isinstance(value, FunctionType)
            if name not in skipped and name not in vars(new) and (derived or name in removed):
                self._set_on_class(old, name, _UNSET)
        for name, value in vars(new).items():
            if name not in skipped and not isinstance(value, _STORAGE):
                _point_super_at(value, new, old)
                self._set_on_class(old, name, self.merge(vars(old).get(name), value))
        if old.__name__ != new.__name__:
            self._set(old, "__name__", new.__name__)
            self._set(old, "__qualname__", new.__qualname__)
        fields.adopt_declarations(old)
        return old

    def _rebase(self, old: type, new: type) -> bool:
        if vars(old).get("__slots__") != vars(new).get("__slots__"):
            return False
        if old.__bases__ != new.__bases__:
            try:
                self._set(old, "__bases__", new.__bases__)
            except TypeError:
                return False
        return True

    def _patch_members(self, old: Any, new: Any) -> set[str]:
        """Keep each member that keeps its name, so that `state is State.IDLE` stays true."""
        members: dict[str, Any] = {}
        values = {name: member.value for name, member in old.__members__.items()}
        for name, fresh in new.__members__.items():
            known = old.__members__.get(name)
            if fresh.name != name:
                members[name] = members[fresh.name]
            elif known is not None and known.name == name and _can_take_value(known, fresh):
                for key, value in vars(fresh).items():
                    if key != "__objclass__":
                        self._set(known, key, value)
                members[name] = known
            else:
                if known is not None and known.name == name:
                    text = f"The values of {old.__name__} changed. Objects keep the old members"
                    self.warnings[f"{text} until the next Play."] = None
                fresh.__class__ = fresh.__objclass__ = old
                members[name] = fresh
        by_value = {}
        if issubclass(old, enum.Flag) and all(
            name in members and members[name].value == value for name, value in values.items()
        ):
            # Flags compare by identity, so the combinations that objects hold must stay.
            by_value = {key: each for key, each in old._value2member_map_.items() if key >= 0}
            for each in by_value.values():
                vars(each).pop("_inverted_", None)
        for member in reversed(members.values()):
            with suppress(TypeError):
                by_value[member.value] = member
        names = old.__members__.keys() | members.keys()
        for name in names:
            self._set_on_class(old, name, members.get(name, _UNSET))
        self._set_on_class(old, "_member_map_", members)
        self._set_on_class(old, "_member_names_", new._member_names_)
        self._set_on_class(old, "_value2member_map_", by_value)
        return names

    def _merge_function(self, old: FunctionType, new: FunctionType) -> FunctionType:
        before, after = old.__code__, new.__code__
        self.twins[id(new)] = new, old
        if essence(before) != essence(after):
            self.outdated += [before, *vars(old).get("_fl_moved_code", ())]
        else:
            # A coroutine may be running this code, and must be named when a later edit changes it.
            vars(new)["_fl_moved_code"] = (before, *vars(old).get("_fl_moved_code", ()))
        if before.co_freevars != after.co_freevars or old.__globals__ is not new.__globals__:
            self._set(old, "__code__", _forwarding_code(before))
            self._set(old, "__defaults__", None)
            self._set(old, "__kwdefaults__", {"_fl_successor": new})
            del self.twins[id(new)]
            return new
        for name in ("__code__", "__defaults__", "__kwdefaults__", "__doc__", "__annotations__"):
            self._set(old, name, getattr(new, name))
        # A decorator's wrapper holds the user's function in a cell.
        merged: dict[int, Any] = {}
        for mine, theirs in zip(old.__closure__ or (), new.__closure__ or (), strict=True):
            with suppress(ValueError):
                value = theirs.cell_contents
                merged[id(value)] = old if value is new else self.merge(mine.cell_contents, value)
                self._set(mine, "cell_contents", merged[id(value)])
        self._set(old, "__dict__", {k: merged.get(id(v), v) for k, v in vars(new).items()})
        return old

    def _set(self, target: Any, name: str, value: Any) -> None:
        before = getattr(target, name, None)
        setattr(target, name, value)
        self._undo.append(partial(setattr, target, name, before))

    def _set_on_class(self, cls: type, name: str, value: Any) -> None:
        before = vars(cls).get(name, _UNSET)
        if before is not value:
            with suppress(TypeError, AttributeError):
                _put(cls, name, value)
                self._undo.append(partial(_put, cls, name, before))


_STORAGE = (MemberDescriptorType, GetSetDescriptorType)


class LateDefault:
    """Gives a field's default to the instances that were made before the field was added."""

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        self._name = name
        self._make = make

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            raise AttributeError(self._name)
        return vars(instance).setdefault(self._name, self._make())


def _put(cls: type, name: str, value: Any) -> None:
    if value is _UNSET:
        type.__delattr__(cls, name)
    else:
        type.__setattr__(cls, name, value)


def _can_take_value(known: enum.Enum, fresh: enum.Enum) -> bool:
    """The member of an IntEnum or a StrEnum is its value, which cannot change in place."""
    return not isinstance(known, int | str | float) or known.value == fresh.value


def _point_super_at(value: Any, new: type, old: type) -> None:
    """The methods of a class share one cell that holds the class, for `super()`."""
    for name in ("__func__", "__wrapped__", "fget", "fset", "func"):
        if isinstance(value, _WRAPPERS) and (inner := getattr(value, name, None)):
            _point_super_at(inner, new, old)
    for cell in (value.__closure__ or ()) if isinstance(value, FunctionType) else ():
        with suppress(ValueError):
            if cell.cell_contents is new:
                cell.cell_contents = old


_WRAPPERS = (FunctionType, staticmethod, classmethod, property, cached_property)


def _forwarding_code(code: CodeType) -> CodeType:
    """Code that calls `_fl_successor`, for a function that cannot take its successor's code."""
    names = ", ".join(code.co_freevars)
    source = f"""
def outer({names}):
    def forward(*arguments, _fl_successor, **options):
        if False: ({names})
        return _fl_successor(*arguments, **options)
    return forward
"""
    scope: dict[str, Any] = {}
    exec(compile(source, __file__, "exec"), scope)
    return scope["outer"](*code.co_freevars).__code__


def essence(code: CodeType) -> CodeType:
    """Code without its place in the file."""
    constants = [essence(each) if isinstance(each, CodeType) else each for each in code.co_consts]
    return code.replace(co_firstlineno=1, co_linetable=b"", co_consts=tuple(constants))
