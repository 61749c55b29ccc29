"""Walks the objects that a game keeps alive, noting what holds each one.

It follows references from the game's roots, and does not list the collector's objects. So it
sees frozen objects, strings and arrays, and does not see the editor.
"""

import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import (
    BuiltinFunctionType,
    CodeType,
    FrameType,
    FunctionType,
    GeneratorType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any, NamedTuple

import numpy as np

from footlight.places import is_game_file

_FOREIGN_PACKAGES = (
    "footlight.profiling",
    "footlight_editor",
    "PySide6",
    "shiboken6",
    "pyqtgraph",
    "numba",
    "llvmlite",
)
_LEAVES = {str, bytes, int, float, bool, complex, bytearray, type(None)}


class Link(NamedTuple):
    """A named reference, such as "Spawner.history", and the one that leads to its owner."""

    name: str
    above: "Link | None"

    def chain(self) -> list[str]:
        """The names from a root down to this link. A linked list's repeats are folded."""
        names: list[str] = []
        link: Link | None = self
        while link is not None:
            if not names or names[-1] != link.name:
                names.append(link.name)
            link = link.above
        return names[::-1]


def type_name(kind: type) -> str:
    """The name under which objects of a type are listed."""
    return kind.__qualname__


def size_of(value: object) -> int:
    """An object's own bytes, with an array's buffer and a word for each attribute."""
    try:
        size = sys.getsizeof(value)
    except Exception:  # A script's own __sizeof__ may raise anything.
        size = type(value).__basicsize__
    return size + 8 * len(_own_attributes(value) or ())


def _own_attributes(value: object) -> dict[str, Any] | None:
    if type(value).__dictoffset__ and not issubclass(type(value), type):
        with suppress(AttributeError):
            return object.__getattribute__(value, "__dict__")
    return None


class HeapWalk:
    """Iterates over each object and the named reference that holds it, from the roots out."""

    def __init__(self, roots: Iterable[object], project_root: Path | None = None) -> None:
        self._roots = list(roots)
        self._project_root = project_root
        self._slots: dict[type, list[tuple[str, Any]] | None] = {}

    def __iter__(self) -> Iterator[tuple[Any, Link]]:
        scripts = [module for module in list(sys.modules.values()) if self._is_script(module)]
        starts = [*self._roots, *scripts]
        queue = deque((root, Link(type_name(type(root)), None)) for root in starts)
        # Holding each object keeps its id from being reused during the walk.
        seen = {id(root): root for root in (*starts, self, self._roots)}
        while queue:
            value, link = queue.popleft()
            yield value, link
            if type(value) in _LEAVES:
                continue
            for name, child in self._references(value):
                if id(child) not in seen:
                    seen[id(child)] = child
                    if self._belongs(child):
                        queue.append((child, link if name is None else Link(name, link)))

    def _is_script(self, module: object) -> bool:
        root = self._project_root
        path = vars(module).get("__file__") if type(module) is ModuleType else None
        return bool(root and path and path.startswith(str(root)) and is_game_file(path, root))

    def _is_game_code(self, namespace: dict[str, Any]) -> bool:
        path = namespace.get("__file__")
        return isinstance(path, str) and is_game_file(path, self._project_root)

    def _belongs(self, value: Any) -> bool:
        kind = type(value)
        if kind in _LEAVES:
            return True
        if kind is FunctionType:
            return bool(value.__closure__) or self._is_game_code(value.__globals__)
        if issubclass(kind, ModuleType):
            return self._is_game_code(object.__getattribute__(value, "__dict__"))
        if issubclass(kind, type):
            methods = (item for item in vars(value).values() if type(item) is FunctionType)
            module = getattr(sys.modules.get(value.__module__), "__dict__", {})
            return self._is_game_code(module) or any(
                self._is_game_code(method.__globals__) for method in methods
            )
        return (
            kind not in (BuiltinFunctionType, CodeType, FrameType)
            and self._slots_of(kind) is not None
        )

    def _slots_of(self, kind: type) -> list[tuple[str, Any]] | None:
        """A type's slots, or None if its objects are not the game's."""
        if kind not in self._slots:
            foreign = any(
                str(base.__module__).startswith(_FOREIGN_PACKAGES) for base in kind.__mro__
            )
            self._slots[kind] = (
                None
                if foreign
                else [
                    (name, slot)
                    for base in kind.__mro__
                    if "__slots__" in vars(base)
                    for name, slot in vars(base).items()
                    if type(slot) is MemberDescriptorType
                ]
            )
        return self._slots[kind]

    def _references(self, value: Any) -> Iterator[tuple[str | None, Any]]:
        kind = type(value)
        if kind is FunctionType:
            for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
                yield f"{value.__qualname__}: {name}", cell
            yield f"{value.__qualname__}: default arguments", value.__defaults__
            if self._is_game_code(value.__globals__):
                yield from _attributes(value.__globals__.get("__name__"), value.__globals__)
        elif kind is GeneratorType:
            # Reading its frame's locals would copy them into a dict, and so keep them alive.
            for child in gc.get_referents(value):
                yield f"{value.__qualname__}: local variables", child
        elif issubclass(kind, ModuleType | type):
            yield from _attributes(value.__name__, vars(value))
        elif issubclass(kind, np.ndarray):
            yield None, value.base
            if value.dtype == object:
                yield from ((None, item) for item in value.flat)
        else:
            attributes = _own_attributes(value)
            if attributes is not None:
                yield from _attributes(type_name(kind), attributes)
            for name, slot in self._slots_of(kind) or ():
                with suppress(AttributeError):
                    yield f"{type_name(kind)}.{name}", slot.__get__(value)
            if kind is dict:  # The collector skips keys that are strings.
                yield from ((None, key) for key in list(value))
            yield from ((None, c) for c in gc.get_referents(value) if c is not attributes)


def _attributes(owner: object, attributes: Any) -> Iterator[tuple[str, Any]]:
    for name, value in list(attributes.items()):
        if not (type(name) is str and name.startswith("__") and name.endswith("__")):
            yield f"{owner}.{name}", value
