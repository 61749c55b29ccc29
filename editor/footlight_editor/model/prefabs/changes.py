"""Applying and reverting an instance's overrides."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from footlight.errors import FootlightError
from footlight.scenes import Record, SceneData, tree_records
from footlight.scenes.asset import PrefabFile
from footlight.scenes.copies import (
    fresh_ids,
    inner_id,
    member_id,
    relinked,
    targets_in,
    with_ids,
)
from footlight.scenes.format import LINK, UNDER
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.instances import Instance, expand
from footlight.scenes.prefabs.overrides import CHILDREN, COMPONENTS, UNUSED, Address, Row
from footlight.scenes.prefabs.plan import Plan
from footlight.scenes.prefabs.values import keyed
from footlight.world import World
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.instances import refuse_circle
from footlight_editor.model.editing.reconcile import match_object, reconcile
from footlight_editor.model.prefabs.files import rewrite


@dataclass
class Chosen:
    """Some overrides of one instance."""

    instance: Instance
    rows: list[Row] = field(default_factory=list)
    #: The ids of added children.
    children: list[str] = field(default_factory=list)


class Level(NamedTuple):
    """A prefab that overrides can be applied to, and the id of its top object in the scene."""

    prefab: PrefabFile
    plan: Plan
    root_id: str


def levels_for(world: World, chosen: Chosen) -> list[Level]:
    """The prefabs that can take all of some overrides, the outermost first."""
    prefabs, instance = world.service(Prefabs), chosen.instance
    needs = [(Address.of(row), row) for row in chosen.rows]
    needs = [(a._replace(object=member_id(instance.root_id, a.object)), row) for a, row in needs]
    parents = (world.by_id[child].parent for child in chosen.children)
    needs += [(Address(parent.id), {"added": {}}) for parent in parents if parent]
    levels: list[Level] = []
    level: Level | None = Level(
        prefabs.file(instance.link["prefab"]), instance.plan, instance.root_id
    )
    while needs and level and all(_can_take(level, *need, bool(levels)) for need in needs):
        levels.append(level)
        level = _next_level(prefabs, level, needs[0][0].object)
    return levels


def revert(edit: Edit, chosen: Chosen) -> None:
    """Delete overrides, so that the prefab's values show."""
    old, (head, *rest), _ = _take_apart(edit.world, chosen)
    if any(Address.of(row) == ("", "", "name") for row in chosen.rows):
        head["name"] = chosen.instance.plan.records[""].get("name", "GameObject")
    put_back(edit, old, [_without(head, chosen.rows), *rest])


def apply(edit: Edit, chosen: Chosen, levels: list[Level]) -> dict[str, str]:
    """Move overrides into the last of some levels. Returns the new ids of the added children.

    A reference to an object that is not in that prefab stays an override.
    """
    world, level, root_id = edit.world, levels[-1], chosen.instance.root_id
    old, (head, *rest), added = _take_apart(world, chosen)
    refuse_circle(world, added, str(level.prefab.path))
    fresh = fresh_ids(added)
    inside = {member_id(level.root_id, inner): inner for inner in level.plan.records} | fresh
    new_ids = {each: member_id(level.root_id, inner) for each, inner in fresh.items()}
    rows = [row for row in chosen.rows if "added" in row or _stays_within(row, inside)]
    if not rows and not added:
        raise FootlightError(
            f"That refers to an object outside {level.prefab.name}, and a prefab can refer only "
            "to its own objects and to assets. It stays an override."
        )
    leftovers = []
    for row in rows:
        if "added" in row:
            address = Address.of(row)
            leftovers += outside_references(address.object, {"components": [row["added"]]}, inside)
    for record in added:
        inner = str(inner_id(root_id, new_ids[record["id"]]))
        leftovers += outside_references(inner, record, inside)
    moved = [kept_within(record, inside) for record in added]
    _lay_over(edit, level, _translated(rows, root_id, level, inside), moved)
    for outer in levels[-2::-1]:
        _withdraw(edit, outer, [row for row in rows if "value" in row], root_id)
    head = _without(head, rows)
    head["overrides"][:0] = leftovers
    put_back(edit, old, [head, *rest], new_ids)
    return new_ids


def put_back(
    edit: Edit, old: list[Record], collapsed: list[Record], new_ids: Mapping[str, str] | None = None
) -> None:
    """Replace a tree by the instance in some records. References follow the `new_ids`."""
    world, new_ids = edit.world, new_ids or {}
    prefabs = world.service(Prefabs)
    head, *rest = with_ids(collapsed, new_ids)
    new = prefabs.expand(SceneData([with_placement(prefabs, head), *rest]))
    within = {record["id"] for record in old}
    others = (each for each in (tree_records(world) if new_ids else ()) if each["id"] not in within)
    referring = [each for each in others if not new_ids.keys().isdisjoint(targets_in(each))]
    edit.keeps_overrides = False
    reconcile(edit, old, new)
    for was, now in zip(referring, with_ids(referring, new_ids), strict=True):
        match_object(edit, was, now)


def with_placement(prefabs: Prefabs, head: Record) -> Record:
    """An instance's record with the overrides that keep it where it is when its prefab moves."""
    rows = list(head.get("overrides", ()))
    plan = prefabs.plan(prefabs.file(head["prefab"]))
    components = keyed(plan.records[""])
    for whole in plan.placement:
        value = prefabs.values.of(components[whole.component])[whole.field]
        is_pair = type(value) is list and len(value) == 2
        for leaf, part in zip((".x", ".y"), value, strict=True) if is_pair else [("", value)]:
            address = whole._replace(field=whole.field + leaf)
            if not any(Address.of(row).covers(address) for row in rows):
                rows.append(address.row(part))
    rows.sort(key=lambda row: at if plan.is_default(at := Address.of(row)) else ())
    return head | {"overrides": rows}


def outside_references(inner: str, record: Record, inside: Mapping[str, str]) -> list[Row]:
    """An object's fields that refer to other objects than those `inside`, as overrides."""
    return [
        Address(inner, key, name).row(value)
        for key, component in keyed(record).items()
        for name, value in component.items()
        if not _stays_within(value, inside)
    ]


def kept_within(record: Record, inside: Mapping[str, str]) -> Record:
    """A record under the ids that it has in a prefab, with no reference that leads out of it."""
    copy = relinked({key: record[key] for key in record if key != UNDER}, inside.get)
    copy["id"] = inside[record["id"]]
    if (parent := inside.get(copy.pop("parent", None))) is None:
        return copy
    return {"id": copy["id"], "name": copy["name"], "parent": parent} | copy


def _stays_within(data: object, inside: Mapping[str, str]) -> bool:
    return all(target in inside for target in targets_in(data))


def _take_apart(world: World, chosen: Chosen) -> tuple[list[Record], list[Record], list[Record]]:
    """An instance's records; the same collapsed, less the chosen children; and those children."""
    old = tree_records(world, [world.by_id[chosen.instance.root_id]])
    taken, added, staying = set(chosen.children), [], []
    for record in old:
        if record["id"] in taken or record.get("parent") in taken:
            taken.add(record["id"])
            added.append(record)
        else:
            staying.append(record)
    return old, world.service(Prefabs).collapse(staying, keep_marks=True), added


def _without(head: Record, rows: Iterable[Row]) -> Record:
    gone = {(Address.of(row), UNUSED in row) for row in rows}
    kept = [row for row in head["overrides"] if (Address.of(row), UNUSED in row) not in gone]
    return head | {"overrides": kept}


def _translated(
    rows: list[Row], root_id: str, level: Level, inside: Mapping[str, str]
) -> list[Row]:
    """An instance's overrides as they read within one of its prefabs."""
    return [
        relinked(row, inside.get)
        | {"object": inner_id(level.root_id, member_id(root_id, row.get("object", "")))}
        for row in rows
    ]


def _lay_over(
    edit: Edit,
    level: Level,
    rows: list[Row],
    added: list[Record],
    plan: Plan | None = None,
) -> None:
    prefabs = edit.world.service(Prefabs)
    plan = plan or level.plan
    head = {"id": "", "prefab": {}, "overrides": rows}
    root, *rest = expand(SceneData([head, *added]), {"": plan}, prefabs.values)
    del root[LINK]
    root |= {key: value for key, value in plan.records[""].items() if key == LINK}
    rewrite(edit, level.prefab, [root, *rest])


def _withdraw(edit: Edit, outer: Level, rows: list[Row], root_id: str) -> None:
    """Take away an outer prefab's overrides of what has been applied further in."""
    prefabs = edit.world.service(Prefabs)
    plan = prefabs.plan(outer.prefab)
    inside = {member_id(outer.root_id, inner): inner for inner in plan.records}
    rows = _translated(rows, root_id, outer, inside)
    if not rows:
        return
    first = member_id(outer.root_id, rows[0]["object"])
    nested = _next_level(prefabs, outer._replace(plan=plan), first)
    assert nested is not None
    holder = inside[nested.root_id]
    applied = [Address.of(row | {"object": inner_id(holder, row["object"])}) for row in rows]
    link = plan.records[holder][LINK]
    kept = [r for r in link["overrides"] if not any(a.covers(Address.of(r)) for a in applied)]
    records = plan.records | {holder: plan.records[holder] | {LINK: link | {"overrides": kept}}}
    _lay_over(edit, outer, rows, [], Plan(records.values()))


def _can_take(level: Level, address: Address, row: Row, nested: bool) -> bool:
    inner = inner_id(level.root_id, address.object)
    if inner is None or inner not in level.plan.records or level.plan.problem:
        return False
    if not address.component and address.field in (CHILDREN, COMPONENTS):
        return not nested
    if address.component and "added" not in row:
        return address.component in keyed(level.plan.records[inner])
    return bool(inner or address.field or "added" in row)


def _next_level(prefabs: Prefabs, level: Level, object_id: str) -> Level | None:
    """The instance within a prefab, or the base of a variant, that an object comes from."""
    chain = [str(inner_id(level.root_id, object_id))]
    while chain[-1]:
        chain.append(level.plan.records[chain[-1]]["parent"])
    for inner in reversed(chain):
        if link := level.plan.records[inner].get(LINK):
            nested = prefabs.instance(member_id(level.root_id, inner), link)
            if inner_id(nested.root_id, object_id) in nested.plan.records:
                return Level(prefabs.file(link["prefab"]), nested.plan, nested.root_id)
    return None
