"""Checking a file's values, and filling in what Tiled leaves out."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pytiled_parser.util import parse_color

Data = dict[str, Any]

DEEPEST = 64
FARTHEST, LARGEST_INT = 1e9, (1 << 32) - 1
_COLOR = re.compile(r"#?(?:[0-9a-fA-F]{2}){3,4}")
_FLAGS = {"0": False, "1": True, "false": False, "true": True}
_LABELS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_LABELS |= {list: "a list", dict: "a group of values"}


class Fault(Exception):
    """What is wrong, without the file's name and with no full stop."""


class ObjectId(NamedTuple):
    """The value of a property that points to an object."""

    number: int


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where in the file the block's faults are."""
    try:
        yield
    except Fault as fault:
        raise Fault(f"{place}: {fault}") from None


def refuse_depth(depth: int) -> None:
    if depth > DEEPEST:
        raise Fault(f"It nests over {DEEPEST} deep, the limit")


def tidy(data: Any, defaults: Mapping[str, Any]) -> Data:
    """The keys of `defaults`, each with a value of its default's type."""
    if type(data) is not dict:
        raise Fault(f"Expected a group of values, not {data!r:.40}")
    made = dict(defaults)
    for key, value in data.items():
        if key in made and value is not None:
            made[key] = converted(value, type(made[key]), key)
    return made


def converted(value: Any, kind: type, name: str) -> Any:
    try:
        if kind is float:
            if abs(number := float(value)) <= FARTHEST:
                return number
        elif kind is int:
            if (number := float(value)).is_integer() and abs(number) <= LARGEST_INT:
                return int(number)
        elif type(value) is kind:
            return value
        elif kind is bool:
            return _FLAGS[str(value).lower()]
        elif kind is str and type(value) in (int, float):
            return str(value)
    except (KeyError, OverflowError, TypeError, ValueError):
        pass
    limit = f" within {FARTHEST:,.0f} of 0" if kind in (int, float) else ""
    raise Fault(f"{name} must be {_LABELS[kind]}{limit}, not {value!r:.40}")


def color_text(text: str, name: str) -> str | None:
    """A colour as pytiled-parser takes it, or None for none."""
    if text and not _COLOR.fullmatch(text):
        raise Fault(f"{name} must be a colour such as #ff8000, not {text!r:.40}")
    return text or None


def properties(data: Data, locate: Callable[[str], Path]) -> Data:
    """The custom properties by name. A file is a Path, and a class is a dictionary."""
    listed = data.get("properties") or []
    if type(listed) is dict:  # Before Tiled 1.2.
        types = converted(data.get("propertytypes", {}), dict, "propertytypes")
        listed = [{"name": k, "type": types.get(k), "value": v} for k, v in listed.items()]
    return _named(listed, locate)


def _named(listed: Any, locate: Callable[[str], Path]) -> Data:
    found = {}
    for each in converted(listed, list, "properties"):
        name = tidy(each, {"name": ""})["name"]
        found[name] = _value(each, f"The property {name!r:.40}", locate)
    return found


def _value(data: Any, name: str, locate: Callable[[str], Path]) -> Any:
    kind, value = tidy(data, {"type": ""})["type"], data.get("value", "")
    if kind in ("int", "float", "bool"):
        return _scalar(value or 0, kind, name)
    if kind == "object":
        return ObjectId(converted(value or 0, int, name))
    if kind == "file":
        return locate(converted(value, str, name)) if value else None
    if kind == "color":
        text = color_text(converted(value, str, name), name)
        return parse_color(text) if text else None
    if kind == "class" and type(value) is list:
        return _named(value, locate)
    if kind == "list":
        return [_value(item, name, locate) for item in converted(value, list, name)]
    return value


def _scalar(value: Any, kind: str, name: str) -> Any:
    """Unlike a place in the map, a property may be as large as it likes."""
    if kind == "bool":
        return converted(value, bool, name)
    try:
        return float(value) if kind == "float" else round(float(value))
    except (OverflowError, TypeError, ValueError):
        raise Fault(f"{name} must be a number, not {value!r:.40}") from None
