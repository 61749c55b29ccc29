"""C# components and ScriptableObjects, which are kept as data for Python classes of their names."""

from __future__ import annotations

import keyword
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from footlight.sdk import FootlightError, read_text
from footlight_unity.converting import BOOKKEEPING, registered_name, script_of
from footlight_unity.fields import Fields, is_group
from footlight_unity.modifications import unpack_numbers
from footlight_unity.notes import Note
from footlight_unity.source import SourceAsset, UnityProject

_RESERVED = ("enabled", "game_object", "transform", "origin")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")
_INTEGER = re.compile(r"-?(0|[1-9]\d{0,18})")
#: Old versions of Unity leave out the zero of 0.5.
_FRACTION = re.compile(r"-?(\.\d+|(0|[1-9]\d*)(\.\d+|(\.\d+)?[eE][+-]\d+))")
_SMALL_NUMBERS = re.compile(r"(?:[0-9a-f]{4}(?:0000|ffff))+")
_NOT_FINITE = {"Infinity": "inf", "-Infinity": "-inf", "NaN": "nan"}
_DECLARATION = re.compile(
    r"\b(?:List<\s*(?P<item>\w+)\s*>|(?P<type>string|bool|float|double|u?int|u?long|byte)\b"
    r"(?P<array>\s?\[\])?)\s+(?P<name>\w+)\s*(?=[;={,])"
)
_PACKED_SIZES = {"bool": 1, "byte": 1, "int": 4, "uint": 4, "long": 8, "ulong": 8}


@lru_cache(4096)
def python_name(name: str) -> str:
    """A C# field's or method's name in snake_case, without `m_` or `_` before it."""
    name = name.removeprefix("<").removesuffix(">k__BackingField").removeprefix("m_")
    name = re.sub(r"\W", "_", _WORD_START.sub("_", name.lstrip("_"))).lower()
    name = name if name[:1].isalpha() else f"field_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


@dataclass
class Script:
    """A class that the imported files name, and the values that they give its fields."""

    name: str
    source: SourceAsset | None
    base: str = ""
    #: The C# type of each field that has a simple one, such as "int[]".
    declared: dict[str, str] = field(default_factory=dict)
    #: For each field, the value that says most about its type.
    examples: dict[str, Any] = field(default_factory=dict)


class Scripts:
    """Names the scripts, and converts their fields."""

    def __init__(self, source: UnityProject) -> None:
        self._source = source
        self._names: dict[tuple[str, str], str] = {}
        self.by_name: dict[str, Script] = {}

    def name_of(self, fields: Fields) -> str:
        """The class name of an object's script."""
        key = script_of(fields)
        if key not in self._names:
            self._names[key] = registered_name(key) or self._add(key, fields)
        return self._names[key]

    def values(self, fields: Fields, name: str, base: str) -> dict[str, Any]:
        """An object's fields as a Footlight file holds them."""
        script = self.by_name[name]
        script.base = base
        names = [key for key in fields.data if key not in BOOKKEEPING]
        values = _group(fields, names, script.declared)
        for reserved in values.keys() & _RESERVED:
            values[f"{reserved}_"] = values.pop(reserved)
        for key, value in values.items():
            if _telling(value) > _telling(script.examples.setdefault(key, value)):
                script.examples[key] = value
        return values

    def _add(self, key: tuple[str, str], fields: Fields) -> str:
        file = self._source.find(key[0])
        if file is not None and file.ending == ".cs":
            name = file.name
        else:  # Newer files give the class as "Assembly::Namespace.Class".
            name = re.split(r"[:.]", str(fields.peek("m_EditorClassIdentifier") or ""))[-1]
        if not name and file is not None:
            name = f"{file.name}_{key[1].lstrip('-')}"
            text = "Its classes' names are not read. Each is called after it, with Unity's number."
            self._source.notes.append(Note("assumed", text, file.path))
        name = _identifier(name or f"Script_{key[0][:8]}")
        if name in self.by_name:
            first = name
            name = _identifier(f"{name}_{file.file.parent.name if file else key[0][:8]}")
            while name in self.by_name:
                name += "_"
            text = f"Another script is called {first}, so this one is called {name}."
            self._source.notes.append(Note("assumed", text, file.path if file else ""))
        self.by_name[name] = Script(name, file, declared=_declared_in(file))
        return name


def code_of(script: SourceAsset | None) -> str:
    """A script's C#, or nothing where that cannot be had."""
    if script is not None and script.ending == ".cs":
        with suppress(FootlightError):
            return read_text(script.file)
    return ""


def _identifier(text: str) -> str:
    name = re.sub(r"\W", "_", text)
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"Script_{name}"


def _declared_in(file: SourceAsset | None) -> dict[str, str]:
    """A file alone cannot tell the text "1" from the number or from true. Its script can."""
    declared: dict[str, str] = {}
    for found in _DECLARATION.finditer(code_of(file)):
        kind = found["item"] or found["type"]
        kind += "[]" if found["item"] or found["array"] else ""
        name = python_name(found["name"])
        declared[name] = kind if declared.get(name, kind) == kind else ""
    return declared


def _group(fields: Fields, names: list[str], declared: dict[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key in names:
        name = python_name(key)
        kind = declared.get(name, "")
        while name in values:
            name += "_"
        values[name] = _value(fields, key, kind, declared)
    return values


def _value(fields: Fields, key: str, kind: str, declared: dict[str, str]) -> Any:
    value = fields.raw(key)
    if type(value) is str:
        return _scalar(value, kind)
    if type(value) is list:
        items = (fields.alone(key, item) for item in value)
        return [_value(item, key, kind.removesuffix("[]"), declared) for item in items]
    if not is_group(value):
        return fields.reference(key)
    names = [name for name in value if name != "serializedVersion"]
    if names in (["x", "y"], ["x", "y", "z"]):
        if (z := fields.numbers(key, "z")[0]) != 0:
            fields.lost(f"The z of {key}, {z:g}, is not carried over.")
        return fields.vector(key)
    if names in (["r", "g", "b", "a"], ["rgba"]):
        return fields.color(key)
    if names == ["m_Bits"]:
        return fields.mask(key)
    return _group(fields.group(key), names, declared)


def _scalar(text: str, kind: str) -> Any:
    if kind == "string":
        return text
    if kind.endswith("[]"):
        numbers = unpack_numbers(text, _PACKED_SIZES.get(kind[:-2], 4))
        if numbers is not None:
            return [_scalar(number, kind[:-2]) for number in numbers]
    if _INTEGER.fullmatch(text):
        number = int(text)
        return bool(number) if kind == "bool" else float(number) if kind == "float" else number
    if _FRACTION.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    if _SMALL_NUMBERS.fullmatch(text):
        return _scalar(text, "int[]")
    return _NOT_FINITE.get(text, text)


def _telling(value: Any) -> int:
    """A fraction says more than a whole number, and anything more than an empty value."""
    return 0 if value is None or value == [] else 2 if type(value) in (float, str) else 1
