"""From a file's instances to their objects, and back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from footlight.scenes.copies import inner_id, member_id
from footlight.scenes.format import LINK, OBJECT_KEYS, UNDER, Record, SceneData, root_among
from footlight.scenes.prefabs.overrides import (
    CHILDREN,
    COMPONENTS,
    UNUSED,
    Address,
    Row,
    in_order,
    listed_in,
    note_order,
    overridden,
    overrides_of,
    unmarked,
)
from footlight.scenes.prefabs.plan import Plan
from footlight.scenes.prefabs.values import TRANSFORM, Values, keyed, properties
from footlight.scenes.steps import Steps, at_once

_INSTANCE_KEYS = frozenset((*OBJECT_KEYS, "prefab", "overrides"))


def expand(scene: SceneData, plans: Mapping[str, Plan], values: Values) -> list[Record]:
    """A file's records with each instance expanded. `plans` has each one's plan by its id."""
    return at_once(expanding(scene, plans, values))


def expanding(scene: SceneData, plans: Mapping[str, Plan], values: Values) -> Steps[list[Record]]:
    """`expand`, an object or an instance at a step."""
    own: set[str] = set()
    for record in scene.records:
        own.add(record["id"])
        yield
    orders: dict[str, list[Any]] = {}
    members: list[Record] = []
    records, known = [], own.copy()
    for record in scene.records:
        if (plan := plans.get(record["id"])) is not None:
            record, *below = _expand_one(record, plan, values, orders)
            members += [each for each in below if each["id"] not in own]
            known.update(each["id"] for each in below)
        records.append(record)
        yield
    children: dict[str | None, list[Record]] = {}
    for record in members + records:
        parent = record.get("parent")
        if parent is not None and parent not in known:
            # Below the instance is the next best place for a child whose parent has gone from it.
            lost, parent = parent, root_among(parent, plans)
            if parent is not None:
                record = record | {"parent": parent, UNDER: inner_id(parent, lost)}
        children.setdefault(parent, []).append(record)
        yield
    for parent in orders.keys() & children.keys():
        by_id = {each["id"]: each for each in children[parent]}
        children[parent] = [by_id[each] for each in in_order(by_id, orders[parent])]
        yield
    ordered = []
    for record in scene.in_hierarchy_order(children):
        ordered.append(record)
        yield
    return ordered


def _expand_one(
    head: Record, plan: Plan, values: Values, orders: dict[str, list[Any]]
) -> list[Record]:
    root_id, rows = head["id"], [*_rows_in_head(head), *map(unmarked, head.get("overrides", ()))]
    places: dict[str, list[int]] = {}
    for place, row in enumerate(rows):
        places.setdefault(row.get("object", ""), []).append(place)
    understood = [row | {UNUSED: True} for row in rows]
    made: dict[str, Record] = {}
    for inner, source in plan.records.items():
        if inner and source["parent"] not in made:
            continue
        record, mine = plan.member(root_id, inner), places.get(inner)
        if mine and inner and (gone := [p for p in mine if _removes_object(rows[p])]):
            understood[gone[0]] = rows[gone[0]]
            continue
        if mine:
            record, applied = overridden(record, [rows[place] for place in mine], values)
            for place, row in zip(mine, applied, strict=True):
                is_order = "component" not in row and row.get("field") in (CHILDREN, COMPONENTS)
                if UNUSED not in row and not (is_order and plan.problem):
                    understood[place] = row
                    if is_order and row["field"] == CHILDREN:
                        orders[record["id"]] = listed_in(row)
        made[inner] = record
    own = {key: head[key] for key in head if key in ("name", "parent") or key not in _INSTANCE_KEYS}
    link = {"prefab": head["prefab"], "version": plan.version, "overrides": understood}
    made[""] |= own | {LINK: link}
    return list(made.values())


def _rows_in_head(head: Record) -> list[Row]:
    """A file written by hand may give an instance a tag, or components, like any other object."""
    rows = [
        Address("", "", key).row(head[key]) for key in ("active", "tag", "layer") if key in head
    ]
    for key, component in keyed(head).items() if head.get("components") else ():
        if key == TRANSFORM:
            named = (name for name in component if name[:1] != "$")
            rows += [Address("", key, name).row(component[name]) for name in named]
        else:
            rows.append(Address("", key).adding(component))
    return rows


def _removes_object(row: Row) -> bool:
    return row.get("removed") is True and not any(Address.of(row)[1:])


class Instance:
    """An expanded instance, beside the plan that it came from."""

    def __init__(self, root_id: str, link: dict[str, Any], plan: Plan, values: Values) -> None:
        self.root_id = root_id
        self.link = link
        self.plan = plan
        self._values = values
        self._rows: dict[str, list[Row]] = {}
        for row in link["overrides"]:
            self._rows.setdefault(row.get("object", ""), []).append(row)

    def inner_of(self, object_id: str, parent_inner: str) -> str | None:
        """The inner id of a child of one of its objects, or None for an added child."""
        inner = inner_id(self.root_id, object_id)
        source = self.plan.records.get(inner) if inner else None
        return inner if source and source["parent"] == parent_inner else None

    def overrides_of(self, inner: str, record: Record) -> dict[Address, Row]:
        """The overrides of one object's values and components."""
        rows = [row for row in self._rows.get(inner, ()) if not _removes_object(row)]
        source = self.plan.member(self.root_id, inner)
        return overrides_of(inner, source, rows, record, self._values)

    def overrides(self, members: dict[str, Record], children: dict[str, list[str]]) -> list[Row]:
        """All its overrides, given its objects by inner id and the ids of each one's children."""
        found: dict[Address, Row] = {}
        for inner, record in members.items():
            found |= self.overrides_of(inner, record)
            natural = []
            for child in self.plan.children[inner]:
                if child in members:
                    natural.append(members[child]["id"])
                else:
                    found[Address(child)] = Address(child).row()
            current = children.get(record["id"], [])
            natural = list(dict.fromkeys(natural + current))
            note_order(found, Address(inner, "", CHILDREN), natural, current)
        earlier = []
        for row in self.link["overrides"]:
            address = Address.of(row)
            if UNUSED in row and (address.object not in members or not any(address[1:])):
                earlier.append(row)
                if UNUSED in found.get(address, ()):
                    del found[address]
            elif address in found:
                earlier.append(found.pop(address))
        # The placement comes last, so that a new override adds a line and changes no other.
        cut = len(earlier)
        while cut and self.plan.is_default(Address.of(earlier[cut - 1])):
            cut -= 1
        return [*earlier[:cut], *found.values(), *earlier[cut:]]


def collapse(records: Iterable[Record], open_one: Callable[[Record], Instance]) -> list[Record]:
    """Expanded records, each after its parent, as a file holds them."""
    collapsed: list[Record] = []
    instances: list[tuple[int, Instance, dict[str, Record]]] = []
    within: dict[str | None, tuple[Instance, dict[str, Record], str]] = {}
    children: dict[str, list[str]] = {}
    seen: set[str | None] = {None}
    for record in records:
        object_id, parent = record["id"], record.get("parent")
        seen.add(object_id)
        above = None
        if parent in within:
            instance, members, above = within[parent]
            children.setdefault(record["parent"], []).append(object_id)
            if (inner := instance.inner_of(object_id, above)) is not None:
                members[inner] = record
                within[object_id] = instance, members, inner
                continue
        if UNDER in record and parent in seen:
            lost, record = record[UNDER], {key: record[key] for key in record if key != UNDER}
            if above == "":
                record["parent"] = member_id(record["parent"], lost)
        if LINK in record:
            instance, members = open_one(record), {"": record}
            within[object_id] = instance, members, ""
            instances.append((len(collapsed), instance, members))
        collapsed.append(record)
    for place, instance, members in instances:
        collapsed[place] = _head(members[""], instance, instance.overrides(members, children))
    return collapsed


def _head(root: Record, instance: Instance, rows: list[Row]) -> Record:
    """An instance's one record. Its name, and keys that the world only keeps, need no override."""
    head = {key: root[key] for key in ("id", "name", "parent", UNDER) if key in root}
    own = properties(root)
    listed = []
    for row in rows:
        address = Address.of(row)
        name = "" if address.object or address.component or UNUSED in row else address.field
        if name in own and (name == "name" or name not in OBJECT_KEYS):
            head[name] = own[name]
        else:
            listed.append(row)
    return head | {"prefab": instance.link["prefab"], "overrides": listed}
