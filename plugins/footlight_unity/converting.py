"""The list of converters, each of which makes Footlight components of one of Unity's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from footlight_unity.fields import Fields, file_id
from footlight_unity.objects import SCRIPT, Component, UnityObject
from footlight_unity.reader import parse_yaml

__all__ = ["ON", "Component", "Fields", "Record", "UnityObject", "converter"]

Record = dict[str, Any]
Convert = Callable[[Component], Record | list[Record] | None]
C = TypeVar("C", bound=Convert)

#: A key with which a record names another object of the hierarchy to be put on.
ON = "$on"

#: Fields that only tie a file's objects together, or that only Unity's editor reads.
BOOKKEEPING = frozenset(
    """serializedVersion m_ObjectHideFlags m_CorrespondingSourceObject m_PrefabInstance
    m_PrefabAsset m_PrefabParentObject m_PrefabInternal m_GameObject m_Enabled m_EditorHideFlags
    m_Script m_Name m_EditorClassIdentifier""".split()  # noqa: SIM905
)

_UGUI_LIBRARIES = ("f70555f144d8491a825f0804e09c671c", "f5f67c52d1564df4a8936ccd202a3bd8")
_SOURCE_FILE = "11500000"


@dataclass(frozen=True)
class Converter:
    """See `converter`."""

    convert: Convert
    name: str
    usual: Mapping[str, Any]
    ignored: frozenset[str]


_converters: dict[int | tuple[str, str], Converter] = {}


def converter(
    class_id: int | None = None,
    *,
    guid: str | Iterable[str] = (),
    legacy: int | None = None,
    name: str = "",
    usual: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
) -> Callable[[C], C]:
    """Register a function for a class, or for a script by its GUID and its id in UGUI's old DLL.

    It returns records with all their fields, and vectors and colours as tuples. A field that it
    does not read is reported, unless it is in `ignore`, or has the value that `usual` gives in
    Unity's spelling, or is not in `usual` and is zero or empty.
    """
    keys: list[int | tuple[str, str]] = [] if class_id is None else [class_id]
    keys += [(each, _SOURCE_FILE) for each in ([guid] if isinstance(guid, str) else guid)]
    keys += [(each, str(legacy)) for each in _UGUI_LIBRARIES if legacy is not None]
    values = {key: parse_yaml(text) for key, text in (usual or {}).items()}

    def register(convert: C) -> C:
        entry = Converter(convert, name, values, BOOKKEEPING | frozenset(ignore))
        _converters.update(dict.fromkeys(keys, entry))
        return convert

    return register


def converter_of(component: Component) -> Converter | None:
    """The converter for a component, if there is one."""
    if component.class_id != SCRIPT:
        return _converters.get(component.class_id)
    return _converters.get(script_of(component))


def registered_name(script: tuple[str, str]) -> str | None:
    """The name of a script that has a converter."""
    found = _converters.get(script)
    return None if found is None else found.name or found.convert.__name__


def script_of(fields: Fields) -> tuple[str, str]:
    """The GUID and the file id of an object's script."""
    script = fields.data.get("m_Script")
    guid = script.get("guid") if isinstance(script, dict) else None
    return guid if type(guid) is str else "", file_id(script)
