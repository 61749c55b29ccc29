"""Comparing the field values of records, which may spell one value in several ways."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from footlight import fields
from footlight.scenes.format import LINK, UNDER, Record
from footlight.scenes.records import default_data
from footlight.scripting import ScriptLibrary
from footlight.world import Component, Transform, World, built_in_types
from footlight.world.entities import UNTAGGED

TRANSFORM = Transform.type_name
#: As a value: the key is not there at all.
NOTHING: Any = object()
PROPERTY_DEFAULTS = {"name": "GameObject", "active": True, "tag": UNTAGGED, "layer": 0}

_STRUCTURE = frozenset(("id", "parent", "components", LINK, UNDER))
_PLACES = {"x": 0, "y": 1, "r": 0, "g": 1, "b": 2, "a": 3}


def properties(record: Record) -> dict[str, Any]:
    """An object's name, tag and the like, with any keys that the world only keeps."""
    return PROPERTY_DEFAULTS | {key: record[key] for key in record if key not in _STRUCTURE}


def keyed(record: Record) -> dict[str, Record]:
    """An object's components by `$id`, or by type if they have none. The Transform is first."""
    found = {TRANSFORM: {"$type": TRANSFORM}}
    placed = False
    for component in record.get("components", ()):
        if not placed and component["$type"] == TRANSFORM:
            found[TRANSFORM], placed = component, True
            continue
        key = stem = component.get("$id") or component["$type"]
        while key in found:
            key = f"{stem}#{len(found)}" if key == stem else f"{key}#"
        found[key] = component
    return found


def with_component_ids(record: Record) -> Record:
    """An object whose components all have the `$id` by which instances know them."""
    components = []
    for key, each in keyed(record).items():
        if key != TRANSFORM:
            each = {"$type": None, "$id": None, **each}  # These two come first.
            each["$id"] = key
        components.append(each)
    return record | {"components": components}


def placement_of(component: Record) -> tuple[str, ...]:
    """The fields that belong to each instance, when the component is on a prefab's top object."""
    if component["$type"] == TRANSFORM:
        return "local_position", "local_rotation"
    return built_in_types.get(component["$type"], Component)._fl_placement


def leaf_at(value: Any, path: Sequence[str]) -> Any:
    """A part of a value, such as the "x" of a vector; or NOTHING."""
    for step in path:
        if type(value) is dict:
            value = value.get(step, NOTHING)
        elif type(value) is list and _PLACES.get(step, len(value)) < len(value):
            value = value[_PLACES[step]]
        else:
            return NOTHING
    return value


def with_leaf(value: Any, path: Sequence[str], leaf: Any) -> Any:
    """A copy of a value with one of its existing parts replaced."""
    if not path:
        return leaf
    copy, key = value.copy(), path[0] if type(value) is dict else _PLACES[path[0]]
    copy[key] = with_leaf(value[key], path[1:], leaf)
    return copy


@dataclass
class _Token(fields.Referable):
    """Stands for whatever a reference names, so that nothing is loaded to compare values."""

    data: Any

    def _fl_counts_as(self, cls: type) -> bool:
        return True


class _TokenLinks:
    def encode(self, target: _Token) -> Any:
        return target.data

    def decode(self, data: Any, cls: type) -> _Token:
        return _Token(data)


class Values:
    """What component records mean, by one world's classes. It works without them too."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._library = world.service(ScriptLibrary)

    def class_of(self, component: Record) -> type[Component] | None:
        """The class that a record names, if it is loaded."""
        cls = self._library.find(component["$type"])
        return cls if cls is not None and issubclass(cls, Component) else None

    def type_of(self, component: Record) -> str:
        """The present name of a record's class."""
        cls = self.class_of(component)
        return cls.type_name if cls else component["$type"]

    def field_of(self, component: Record, name: str) -> fields.Field | None:
        """The field that has, or once had, this name."""
        cls = self.class_of(component)
        saved = fields.schema(cls).saved if cls else {}
        former = (field for field in saved.values() if name in field.options.formerly)
        return saved.get(name) or next(former, None)

    def of(self, component: Record) -> dict[str, Any]:
        """Every value of a component, defaults included, under its field's present name."""
        data = {"enabled": True, **component}
        del data["$type"]
        data.pop("$id", None)
        if (cls := self.class_of(component)) is None:
            return data
        for field in fields.schema(cls):
            if field.options.formerly and (key := field.key_in(data)):
                data[field.name] = data.pop(key)
        return default_data(self._world, cls) | data

    def differences(self, old: Record, new: Record) -> Iterator[tuple[tuple[str, ...], Any]]:
        """The path and new value of each leaf in which two records of a component differ."""
        if old == new:
            return
        before, after = self.of(old), self.of(new)
        for name in after | before:
            was, now = before.get(name, NOTHING), after.get(name, NOTHING)
            if not self.same(was, now):
                field = self.field_of(new, name)
                if field is not None:
                    was, now = self.normal(field, was), self.normal(field, now)
                yield from self._leaves(field.kind if field else None, (name,), was, now)

    def normal(self, field: fields.Field, data: Any) -> Any:
        """A value as the editor would write it. One that does not fit is left as it is."""
        try:
            return field.kind.encode(field.kind.decode(data, _TokenLinks()), _TokenLinks())
        except Exception:
            return data

    def same(self, first: Any, second: Any) -> bool:
        """Whether two values are equal, however they name an asset."""
        if first is second or first == second:
            return isinstance(first, bool) == isinstance(second, bool)
        if type(first) is list and type(second) is list:
            return len(first) == len(second) and all(map(self.same, first, second))
        if type(first) is not dict or type(second) is not dict:
            return False
        if is_asset_reference(first) and is_asset_reference(second):
            return self._same_asset(first, second)
        return first.keys() == second.keys() and all(self.same(first[k], second[k]) for k in first)

    def _same_asset(self, first: dict[str, str], second: dict[str, str]) -> bool:
        one, other = map(self._world.assets.locate, (first, second))
        if one is None or other is None:
            return one is other and not set(first.values()).isdisjoint(second.values())
        same_part = one.key == other.key if one.key and other.key else one.name == other.name
        return one.file is other.file and same_part

    def _leaves(
        self, kind: fields.Kind | None, path: tuple[str, ...], was: Any, now: Any
    ) -> Iterator[tuple[tuple[str, ...], Any]]:
        if self.same(was, now):
            return
        parts = _parts(kind)
        pairs = {name: (leaf_at(was, [name]), leaf_at(now, [name])) for name in parts}
        whole = not parts or any(NOTHING in pair for pair in pairs.values())
        if whole or not len(was) == len(now) == len(parts):
            yield path, now
            return
        for name, pair in pairs.items():
            yield from self._leaves(parts[name], (*path, name), *pair)


def is_asset_reference(data: Any) -> bool:
    """Whether some data is `{"asset": …, "path": …}`, or either half."""
    if type(data) is not dict or not data or not data.keys() <= {"asset", "path"}:
        return False
    return all(type(value) is str for value in data.values())


def _parts(kind: fields.Kind | None) -> dict[str, fields.Kind | None]:
    if isinstance(kind, fields.OptionalKind):
        return _parts(kind.inner)
    if isinstance(kind, fields.DataclassKind):
        return {field.name: field.kind for field in fields.schema(kind.cls)}
    if isinstance(kind, fields.Vec2Kind):
        return dict.fromkeys("xy")
    return dict.fromkeys("rgba" if isinstance(kind, fields.ColorKind) else "")
