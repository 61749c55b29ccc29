"""The overrides of one object of an instance: laying them over its record, and finding them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from footlight.assets.settings import LAYER_COUNT
from footlight.fields import TextKind
from footlight.scenes.format import OBJECT_KEYS, Record
from footlight.scenes.prefabs.values import (
    NOTHING,
    PROPERTY_DEFAULTS,
    TRANSFORM,
    Values,
    is_asset_reference,
    keyed,
    leaf_at,
    properties,
    with_leaf,
)

#: One override, as a file has it.
Row = dict[str, Any]

#: Marks an override that found nothing to apply to. It is kept, and the mark is never saved.
UNUSED = "$unused"
#: The "field" of the overrides that list an object's children or components in another order.
CHILDREN, COMPONENTS = "children", "components"
#: As a "component": whichever has such a field. Importers use it, since they cannot see scripts.
ANY = "*"


class Address(NamedTuple):
    """What an override is about. Each part is "" where it is about the whole."""

    object: str
    component: str = ""
    field: str = ""

    @classmethod
    def of(cls, row: Row) -> Address:
        added = row.get("added")
        component = added.get("$id") or added["$type"] if added else row.get("component", "")
        return cls(row.get("object", ""), component, row.get("field", ""))

    def covers(self, other: Address) -> bool:
        """Whether `other` is this field or one of its leaves."""
        return self[:2] == other[:2] and f"{other.field}.".startswith(f"{self.field}.")

    def row(self, value: Any = NOTHING) -> Row:
        """The override that sets this, or without a value removes it."""
        row: Row = {key: part for key, part in zip(self._fields, self, strict=True) if part}
        return row | ({"removed": True} if value is NOTHING else {"value": value})

    def adding(self, component: Record) -> Row:
        """The override that adds this component."""
        added = {"$type": component["$type"], "$id": self.component} | component
        return ({"object": self.object} if self.object else {}) | {"added": added}


def unmarked(row: Row) -> Row:
    """An override as files hold it."""
    return {key: row[key] for key in row if key != UNUSED} if UNUSED in row else row


def in_order(natural: Iterable[str], listed: list[Any]) -> list[str]:
    """Some ids, with the listed ones first and in the list's order."""
    rank = {each: place for place, each in enumerate(listed) if type(each) is str}
    return sorted(natural, key=lambda each: rank.get(each, len(listed)))


def overridden(record: Record, rows: list[Row], values: Values) -> tuple[Record, list[Row]]:
    """A prefab's object with overrides laid over it, and each override as it was understood."""
    patch = _Patch(record, values)
    understood = [
        row if UNUSED in row else patch.apply(row) or row | {UNUSED: True} for row in rows
    ]
    return patch.finish(), understood


def overrides_of(
    inner: str, source: Record, rows: list[Row], current: Record, values: Values
) -> dict[Address, Row]:
    """The overrides that turn a prefab's object into `current`.

    `rows` are those that it had. Each stays as it is unless its value has been changed since, so
    one that has come to equal the prefab's value is not lost.
    """
    expected = overridden(source, rows, values)[0] if rows else source
    found = {Address.of(row): row for row in rows}
    was, now = properties(expected), properties(current)
    for name in (now | was) if was != now else ():
        if not values.same(was.get(name, NOTHING), now.get(name, NOTHING)):
            address = Address(inner, "", name)
            found[address] = address.row(now.get(name, NOTHING))
    if expected.get("components") != current.get("components"):
        _compare_components(inner, keyed(source), keyed(expected), keyed(current), found, values)
    return found


def note_order(
    found: dict[Address, Row], address: Address, natural: list[str], current: list[str]
) -> None:
    """Have `found` say in what order an object's children or components are, if it must."""
    row = found.get(address)
    if current == natural:
        if row and UNUSED not in row:
            del found[address]
    elif not row or UNUSED in row or in_order(natural, listed_in(row)) != current:
        children = address.field == CHILDREN  # As references, they follow a change of ids.
        found[address] = address.row([{"object": each} if children else each for each in current])


def listed_in(row: Row) -> list[Any]:
    """The ids in an override of order."""
    return [each.get("object") if type(each) is dict else each for each in row["value"]]


def _compare_components(
    inner: str,
    source: dict[str, Record],
    expected: dict[str, Record],
    current: dict[str, Record],
    found: dict[Address, Row],
    values: Values,
) -> None:
    for key in expected:
        if key not in current:
            for address in [a for a in found if a.component == key and UNUSED not in found[a]]:
                del found[address]
            if key in source:
                found[Address(inner, key)] = Address(inner, key).row()
    for key, component in current.items():
        whole = Address(inner, key)
        if key not in source:
            if key not in expected or any(values.differences(expected[key], component)):
                found[whole] = whole.adding(component)
            continue
        if key not in expected:
            found.pop(whole, None)
        for path, value in values.differences(expected.get(key, source[key]), component):
            address = Address(inner, key, ".".join(path))
            wider = (a for a in found if a.field and a.covers(address) and UNUSED not in found[a])
            if (outer := next(wider, address)) != address:
                address, value = outer, leaf_at(values.of(component), outer.field.split("."))
            for leaf in [a for a in found if a != address and address.covers(a)]:
                del found[leaf]
            found[address] = address.row(value)
    added = [address.component for address in found if "added" in found[address]]
    natural = [key for key in dict.fromkeys([*source, *added]) if key in current]
    note_order(found, Address(inner, "", COMPONENTS), natural[1:], list(current)[1:])


class _Patch:
    """One record while overrides are laid over it. What they leave alone stays shared."""

    def __init__(self, record: Record, values: Values) -> None:
        self._record = dict(record)
        self._components = keyed(record)
        self._values = values
        self._order: list[Any] = []

    def apply(self, row: Row) -> Row | None:
        """Returns the override under present names, or None if it cannot be applied."""
        address = Address.of(row)
        value = NOTHING if row.get("removed") is True else row.get("value", NOTHING)
        if "added" in row:
            if address.component in self._components:
                return None
            self._components[address.component] = (row := address.adding(row["added"]))["added"]
            return row
        if value is NOTHING and row.get("removed") is not True:
            return None
        if not address.component:
            return row if self._set_property(address.field, value) else None
        if address.component == ANY:
            return self._apply_to_any(row, address.field.split("."), value)
        key = self._find(address.component)
        if key is None:
            return None
        if not address.field:
            if value is not NOTHING or key == TRANSFORM:
                return None
            del self._components[key]
            return row | {"component": key}
        field = self._set_field(key, address.field, value)
        return None if field is None else row | {"component": key, "field": field}

    def finish(self) -> Record:
        first, *rest = self._components
        order = [first, *(in_order(rest, self._order) if self._order else rest)]
        return self._record | {"components": [self._components[key] for key in order]}

    def _apply_to_any(self, row: Row, path: list[str], value: Any) -> Row | None:
        """Scripts go first. The path may begin with a class, and need not be in snake case."""
        values = self._values
        listed = sorted(self._components.items(), key=lambda each: each[1]["$type"][:3] == "fl.")
        for key, component in listed:
            named = len(path) > 1 and _loose(path[0]) == _loose(component["$type"].split(".")[-1])
            wanted, *leaf = path[1:] if named else path
            for name in (n for n in values.of(component) if _loose(n) == _loose(wanted)):
                field = values.field_of(component, name)
                if field and isinstance(field.kind, TextKind) and is_asset_reference(value):
                    row = row | {"value": value.get("path", "")}
                return self.apply(row | {"component": key, "field": ".".join([name, *leaf])})
        return None

    def _find(self, wanted: str) -> str | None:
        """A component by its `$id`, or by its type as in a file written by hand."""
        if wanted in self._components:
            return wanted
        return next((k for k, each in self._components.items() if each["$type"] == wanted), None)

    def _set_property(self, name: str, value: Any) -> bool:
        if name in (CHILDREN, COMPONENTS):
            if name == COMPONENTS and type(value) is list:
                self._order = value
            return type(value) is list
        if name in PROPERTY_DEFAULTS:
            fits = type(value) is OBJECT_KEYS[name][0]
            if not fits or (name == "layer" and value not in range(LAYER_COUNT)):
                return False
        elif name not in properties(self._record):
            return False
        _put(self._record, name, value)
        return True

    def _set_field(self, key: str, path: str, value: Any) -> str | None:
        component = dict(self._components[key])
        name, *leaf = [path] if path in component else path.split(".")
        field = self._values.field_of(component, name)
        if field is not None:
            name, held = field.name, field.key_in(component)
            if held not in (None, name):
                component[name] = component.pop(str(held))
        elif name in ("$type", "$id") or (name != "enabled" and name not in component):
            return None
        elif name != "enabled" and value is not NOTHING and self._values.class_of(component):
            return None  # The prefab still has a value for it, but the field has gone.
        if leaf:
            whole = component[name] if name in component else self._values.of(component).get(name)
            if field is not None and leaf_at(whole, leaf) is NOTHING:
                whole = self._values.normal(field, whole)
            if value is NOTHING or leaf_at(whole, leaf) is NOTHING:
                return None
            value = with_leaf(whole, leaf, value)
        _put(component, name, value)
        self._components[key] = component
        return ".".join([name, *leaf])


def _loose(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold()


def _put(record: Record, key: str, value: Any) -> None:
    if value is NOTHING:
        record.pop(key, None)
    else:
        record[key] = value
