"""What an object owes to a prefab, and in what it differs from it. In Play, nothing does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from footlight.scenes import Record, object_record, tree_records
from footlight.scenes.copies import member_id
from footlight.scenes.format import LINK
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.instances import Instance
from footlight.scenes.prefabs.overrides import CHILDREN, COMPONENTS, UNUSED, Address, Row
from footlight.scenes.prefabs.values import keyed
from footlight.world import Component, GameObject, Transform
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.instances import place_of, raw_link


@dataclass(frozen=True)
class Link:
    """An object's prefab: its own if it is the top of an instance, and else the outermost."""

    #: The top object of the outermost instance.
    root: GameObject
    path: str
    name: str
    is_root: bool
    is_variant: bool
    #: Why the prefab cannot be used, or "".
    problem: str


@dataclass(frozen=True)
class Override:
    """One difference between an instance and its prefab."""

    root_id: str
    #: The object that it is about, which may have been removed.
    object_id: str
    label: str
    #: As the file has it. An added child has none.
    row: Row | None

    @property
    def unused(self) -> bool:
        """Whether what it was about has gone from the prefab or the script."""
        return self.row is not None and UNUSED in self.row


def link_of(owner: GameObject) -> Link | None:
    """The prefab that an object comes from, or None."""
    if (place := place_of(owner)) is None:
        return None
    world, own = owner._world, raw_link(owner)
    prefabs = world.service(Prefabs)
    file = prefabs.file((own or place.instance.link)["prefab"])
    plan, root = prefabs.plan(file), world.by_id[place.instance.root_id]
    variant = LINK in plan.records[""]
    return Link(root, file.path or "", file.name, own is not None, variant, plan.problem)


def is_added(target: GameObject | Component) -> bool:
    """Whether a child or a component was added to an instance, and is not in its prefab."""
    if not target:
        return False
    place = place_of(target.game_object)
    if isinstance(target, GameObject):
        return not (place and place.inner) and bool(target.parent and place_of(target.parent))
    return bool(place and key_of(target) not in keyed(place.instance.plan.records[place.inner]))


def overridden(target: GameObject | Component) -> set[str]:
    """The overridden fields of a component, or properties of an object, and their leaves."""
    names: set[str] = set()
    for address in addresses_of(target):
        if address.field:
            names.update(accumulate(address.field.split("."), "{}.{}".format))
    return names


def overrides(owner: GameObject) -> list[Override]:
    """The overrides of the instance that an object is in, but for its name and placement."""
    if (place := place_of(owner)) is None:
        return []
    world, instance = owner._world, place.instance
    records = tree_records(world, [world.by_id[instance.root_id]])
    head = world.service(Prefabs).collapse(records, keep_marks=True)[0]
    names = {record["id"]: record["name"] for record in records}
    listed = []
    for row in head["overrides"]:
        if not instance.plan.is_default(address := Address.of(row)):
            object_id = member_id(instance.root_id, address.object)
            label = _describe(instance, address, row, names.get(object_id))
            listed.append(Override(instance.root_id, object_id, label, row))
    for record in added_children(instance, records):
        label = f"{names[record['parent']]}: added child {record['name']}"
        listed.append(Override(instance.root_id, record["id"], label, None))
    return listed


def key_of(component: Component) -> str:
    """The key under which overrides name a component."""
    keys = list(keyed(object_record(component.game_object)))
    return keys[0 if isinstance(component, Transform) else ops.place_of(component) + 1]


def addresses_of(target: GameObject | Component) -> dict[Address, Row]:
    """The overrides in use of one component, or of one object's own properties."""
    if not target or (place := place_of(target.game_object)) is None:
        return {}
    key = "" if isinstance(target, GameObject) else key_of(target)
    found = place.instance.overrides_of(place.inner, object_record(target.game_object))
    return {at: row for at, row in found.items() if at.component == key and UNUSED not in row}


def added_children(instance: Instance, records: list[Record]) -> Iterator[Record]:
    """The top object of each tree that was added to an instance, among all of its records."""
    inners = {instance.root_id: ""}
    for record in records[1:]:
        if record["parent"] in inners:
            inner = instance.inner_of(record["id"], inners[record["parent"]])
            if inner is None:
                yield record
            else:
                inners[record["id"]] = inner


def _describe(instance: Instance, address: Address, row: Row, name: str | None) -> str:
    source = instance.plan.records.get(address.object, {})
    name = name or source.get("name", address.object)
    component = row.get("added") or keyed(source).get(address.component, {})
    kind = component.get("$type", address.component).removeprefix("fl.")
    field = ".".join(filter(None, (kind, address.field)))
    if "added" in row:
        what = f"added {kind}"
    elif "value" not in row:
        what = f"removed {field}".rstrip()
    elif field in (CHILDREN, COMPONENTS):
        what = f"order of {field}"
    else:
        what = f"{field} = {ops.in_words(row['value'])}"
    return f"{name}: {what}{' (unused)' if UNUSED in row else ''}"
