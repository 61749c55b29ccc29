"""Laying a prefab instance's modifications over the fields of its objects."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

from footlight_unity.fields import Fields, Link, Scope, file_id
from footlight_unity.objects import TRANSFORMS, Component, UnityObject

_SIZE = -1
_DEEPEST = 40
#: How much longer a list may grow than there are modifications to fill it.
_MOST_UNFILLED = 256
_STEP = re.compile(r"Array\.data\[(\d{1,9})\]|(Array\.size)|([^.]+)")
_PACKED_NUMBERS = re.compile(r"(?:[0-9a-f]{8})+")


class Idle(NamedTuple):
    """The paths of the modifications that changed nothing."""

    #: Their object or field is not in the prefab.
    unmatched: list[str]
    #: They give the value that the prefab has.
    equal: list[str]


def modify(inner: Scope, outer: Scope, modifications: list[Any]) -> Idle:
    """Apply them to the objects of `inner`."""
    rows = [row for row in modifications if type(row) is dict]
    steps = [(_steps(str(row.get("propertyPath", ""))), row) for row in rows]
    # A list is resized before its items are set, and an outer list before those within it.
    steps.sort(key=lambda pair: len(pair[0]) if pair[0][-1:] == (_SIZE,) else _DEEPEST + 1)
    idle, patch = Idle([], []), _Patch(len(rows))
    for path, row in steps:
        node = inner.nodes.get(file_id(row.get("target")))
        try:
            if node is None or not path:
                raise LookupError
            fields: Fields = node.fields if type(node) is UnityObject else node
            value = _value_of(row, outer)
            if not _is_always_saved(node, path) and _holds(fields, path, value):
                idle.equal.append(str(row["propertyPath"]))
            fields.data = patch.set(fields.data, path, value)
        except IndexError:
            pass  # Unity keeps the items that a list had before it was made shorter.
        except (LookupError, TypeError, ValueError):
            idle.unmatched.append(str(row.get("propertyPath")))
    return idle


def unpack_numbers(text: str, size: int = 4) -> list[str] | None:
    """A list of whole numbers, which Unity saves as one run of hexadecimal bytes."""
    try:
        packed = bytes.fromhex(text)
    except ValueError:
        return None
    pieces = (packed[start : start + size] for start in range(0, len(packed), size))
    numbers = [str(int.from_bytes(piece, "little", signed=size > 1)) for piece in pieces]
    return None if len(packed) % size else numbers


@lru_cache(4096)
def _steps(path: str) -> tuple[str | int, ...]:
    if path.startswith("managedReferences[") or path.count(".") > _DEEPEST:
        return ()
    found = _STEP.findall(path)
    steps = tuple(int(index) if index else _SIZE if size else name for index, size, name in found)
    return steps if steps and type(steps[0]) is str and _SIZE not in steps[:-1] else ()


def _value_of(row: dict[str, Any], scope: Scope) -> Any:
    if file_id(reference := row.get("objectReference")) == "0":
        return str(row.get("value", ""))
    link = Link(reference or {})
    link.scope = scope
    return link


def _is_always_saved(node: UnityObject | Component, path: tuple[str | int, ...]) -> bool:
    """Unity lists an instance's name and placement, and what layouts drive, whatever they are."""
    return node.class_id in TRANSFORMS if isinstance(node, Component) else path == ("m_Name",)


def _holds(fields: Fields, path: tuple[str | int, ...], value: Any) -> bool:
    """Whether a field, which is no item of a list, has this value or refers to this asset."""
    old = fields.peek(".".join(map(str, path)))
    return bool(old == value) and (type(value) is str or "guid" in value)


class _Patch:
    """Values are shared with the prefab, so each is copied before it is first changed."""

    def __init__(self, count: int) -> None:
        self._most_added = count + _MOST_UNFILLED
        self._copies: dict[int, Any] = {}

    def set(self, old: Any, path: tuple[str | int, ...], value: Any) -> Any:
        """`old` with one part replaced."""
        if not path:
            is_reference = isinstance(old, dict) and "fileID" in old
            return {"fileID": "0"} if is_reference and type(value) is str else value
        step = path[0]
        if isinstance(step, str):
            fields = self._own(old, dict)
            fields[step] = self.set(fields.get(step), path[1:], value)
            return fields
        if type(old) is str and _PACKED_NUMBERS.fullmatch(old):
            old = unpack_numbers(old)
        items = self._own(old, list)
        if step != _SIZE:
            items[step] = self.set(items[step], path[1:], value)
            return items
        added = int(value) - len(items)
        if not -len(items) <= added <= self._most_added:
            raise ValueError
        self._most_added -= max(added - _MOST_UNFILLED, 0)
        items[int(value) :] = (items[-1:] or [""]) * added
        return items

    def _own(self, value: Any, kind: type) -> Any:
        if type(value) is kind and id(value) in self._copies:
            return value
        copy = kind(value) if type(value) is kind else kind()
        self._copies[id(copy)] = copy
        return copy
