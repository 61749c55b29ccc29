"""An instance as a Footlight file holds it: its prefab, and how it differs from that."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import footlight as fl
from footlight.sdk import member_id, relinked, schema
from footlight_unity.converting import Record
from footlight_unity.fields import Reference
from footlight_unity.objects import UnityObject

_OBJECT_DEFAULTS = {"active": True, "tag": "Untagged", "layer": 0}
#: The fields of the top object that are the instance's own, even where they equal the prefab's.
_PLACEMENT = {
    "fl.Transform": ("local_position", "local_rotation"),
    "fl.ui.RectTransform": ("anchored_position", "size_delta", "anchor_min", "anchor_max", "pivot"),
}
_NO_DEFAULT = object()


class Original(NamedTuple):
    """An object of a prefab. `links` gives the id within the prefab of each that it refers to."""

    record: Record
    children: list[str]
    links: dict[str, str]


def without_defaults(record: Record) -> Record:
    """An object's record, less what a file need not say."""
    short = {k: v for k, v in record.items() if _OBJECT_DEFAULTS.get(k, _NO_DEFAULT) != v}
    short["components"] = list(map(_short_component, record["components"]))
    return short


def instance_record(
    members: list[UnityObject],
    records: dict[UnityObject, Record],
    prefab: Reference | None,
    originals: dict[str, Original],
) -> Record:
    """The one record of an instance, given the objects that it has of its prefab, the top first."""
    top = records[members[0]]
    rows: list[Record] = []
    for member in members:
        inner = member.id.partition("/")[2]
        original, about = originals[inner], {"object": inner} if inner else {}
        differences = _object_rows(_as_member(original, top["id"]), records[member], not inner)
        rows += [about | row for row in differences]
        current = [child.id for child in member.children]
        if natural := [member_id(top["id"], child) for child in original.children]:
            present = set(current)
            gone = (child for child in natural if child not in present)
            rows += [{"object": child.partition("/")[2], "removed": True} for child in gone]
            natural = [child for child in natural if child in present]
            if current[: len(natural)] != natural:
                order = [{"object": child} for child in current]
                rows.append(about | {"field": "children", "value": order})
    head = {key: top[key] for key in ("id", "name", "parent") if key in top}
    return head | {"prefab": prefab, "overrides": rows}


def _as_member(original: Original, top_id: str) -> Record:
    if not original.links:
        return original.record
    return relinked(original.record, lambda old: member_id(top_id, original.links[old]))


def _object_rows(old: Record, new: Record, is_top: bool) -> Iterator[Record]:
    for name in _OBJECT_DEFAULTS if is_top else ("name", *_OBJECT_DEFAULTS):
        if old[name] != new[name]:
            yield {"field": name, "value": new[name]}
    before, after = _keyed(old), _keyed(new)
    kept = [key for key in before if key in after and before[key]["$type"] == after[key]["$type"]]
    yield from ({"component": key, "removed": True} for key in before if key not in kept)
    is_ui = any(each["$type"] == "fl.ui.RectTransform" for each in after.values())
    for key, component in after.items():
        if key not in kept:
            yield {"added": _short_component(component)}
            continue
        own = _PLACEMENT.get(component["$type"], ()) if is_top else ()
        if own or component != before[key]:
            for field, value in _field_rows(before[key], component, own):
                if not (is_ui and field == "local_position"):
                    yield {"component": key, "field": field, "value": value}
    if list(after)[: len(kept)] != kept:
        yield {"field": "components", "value": list(after)[1:]}


def _field_rows(old: Record, new: Record, own: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    defaults = _defaults(new["$type"])
    for name in new | old:
        was = old.get(name, defaults.get(name, _NO_DEFAULT))
        now = new.get(name, defaults.get(name, _NO_DEFAULT))
        if name in own:
            yield name, now
        elif now is not _NO_DEFAULT:
            yield from _leaves(name, was, now)


def _leaves(path: str, was: Any, now: Any) -> Iterator[tuple[str, Any]]:
    """Vectors, colours and a script's nested classes are overridden by part, as in Unity."""
    if was == now:
        return
    if type(was) is type(now) is tuple and len(was) == len(now) and _parts_of(path, now):
        triples = zip(_parts_of(path, now), was, now, strict=True)
        yield from ((f"{path}.{part}", new) for part, old, new in triples if old != new)
    elif _is_nested_class(path, now) and type(was) is dict and was.keys() == now.keys():
        for name in now:
            yield from _leaves(f"{path}.{name}", was[name], now[name])
    else:
        yield path, now


def _parts_of(path: str, value: tuple[Any, ...]) -> str:
    if not all(type(part) is float for part in value):
        return ""
    return "xy" if len(value) == 2 else "rgba" if len(value) == 4 and "col" in path else ""


def _is_nested_class(path: str, value: Any) -> bool:
    return type(value) is dict and path != "chunks" and not value.keys() & {"object", "asset"}


def _keyed(record: Record) -> dict[str, Record]:
    return {each.get("$id", each["$type"]): each for each in record["components"]}


def _short_component(component: Record) -> Record:
    defaults = _defaults(component["$type"])
    return {k: v for k, v in component.items() if defaults.get(k, _NO_DEFAULT) != v}


@cache
def _defaults(type_name: str) -> dict[str, Any]:
    """The defaults of a built-in component's simple fields. A script's file says them all."""
    defaults: dict[str, Any] = {"enabled": True}
    if type_name.startswith("fl."):
        cls: Any = fl
        for name in type_name.split(".")[1:]:
            cls = getattr(cls, name)
        for field in schema(cls):
            value = field.default()
            if isinstance(value, fl.Vec2 | fl.Color):
                defaults[field.name] = tuple(map(float, value))
            elif value is None or type(value) in (bool, int, float, str):
                defaults[field.name] = "inf" if value == math.inf else value
            elif value in ((), []):
                defaults[field.name] = []
    return defaults
