"""Making a world's objects match some records, by changing only what differs."""

from __future__ import annotations

from typing import Any

from footlight.scenes import Record, ScriptData
from footlight.scenes.copies import split_trees
from footlight.scenes.format import OBJECT_KEYS
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.values import PROPERTY_DEFAULTS, keyed
from footlight.world import Component, GameObject
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.operations import ABSENT


def reconcile(edit: Edit, old: list[Record], new: list[Record]) -> None:
    """Turn whole trees, whose records are `old`, into `new`. Their top objects stay in place."""
    by_id, before = edit.world.by_id, {record["id"]: record for record in old}
    after: dict[str, Record] = {}
    children: dict[str, list[str]] = {}
    for record in new:
        object_id, parent = record["id"], record.get("parent")
        # An object that has been taken out of these trees keeps its id.
        if object_id in before or (parent in after and object_id not in by_id):
            after[object_id] = record
            if parent in after:
                children.setdefault(record["parent"], []).append(object_id)
    for tree in split_trees([each for each in after.values() if each["id"] not in before]):
        edit.apply(ops.Insert(tree[0]["id"], tree, None))
    staying = [(before[each], record) for each, record in after.items() if each in before]
    for was, now in staying:
        if was.get("parent") != now.get("parent"):
            edit.apply(ops.Move(now["id"], now.get("parent"), None))
        match_object(edit, was, now)
    for object_id in before:
        if object_id not in after and object_id in by_id:
            edit.apply(ops.Remove(object_id))
    for parent, wanted in children.items():
        if len(wanted) > 1 and [child.id for child in by_id[parent].children] != wanted:
            for child in wanted:
                edit.apply(ops.Move(child, parent, None))


def match_object(edit: Edit, old: Record, new: Record) -> None:
    """Give one object the properties and components of another record."""
    if old == new:
        return
    for name, default in PROPERTY_DEFAULTS.items():
        if old.get(name, default) != new.get(name, default):
            edit.apply(ops.SetProperty(new["id"], name, new.get(name, default)))
    others = [key for key in old | new if key not in OBJECT_KEYS]
    if kept := {key: new.get(key, ABSENT) for key in others if old.get(key) != new.get(key)}:
        edit.apply(ops.SetKept(new["id"], kept))
    if old.get("components") != new.get("components"):
        _match_components(edit, edit.world.by_id[new["id"]], keyed(old), keyed(new))


def _match_components(
    edit: Edit, owner: GameObject, old: dict[str, Record], new: dict[str, Record]
) -> None:
    values = edit.world.service(Prefabs).values
    live: dict[str, Component] = dict(zip(old, [owner.transform, *owner._components], strict=True))
    for key, record in old.items():
        if key not in new or values.type_of(record) != values.type_of(new[key]):
            edit.apply(ops.RemoveComponent(owner.id, ops.key_of(live.pop(key))))
    for place, (key, record) in enumerate(new.items(), -1):
        if key not in live:
            edit.apply(ops.InsertComponent(owner.id, record, place))
            continue
        if place >= 0:
            edit.move_component(live[key], place)
        names = dict.fromkeys(path[0] for path, _ in values.differences(old[key], record))
        wanted = values.of(record) if names else {}
        for name in names:
            _set(edit, live[key], name, wanted.get(name, ABSENT))


def _set(edit: Edit, component: Component, name: str, data: Any) -> None:
    if type(component) is ScriptData:
        edit.set_data(component, name, data)
    else:  # As when a file is opened, a value that does not fit is kept and not refused.
        edit.apply(ops.SetFields(component.game_object.id, ops.key_of(component), {name: data}))
