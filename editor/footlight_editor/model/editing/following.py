"""Keeping instances in step with their prefabs, and their overrides through edits."""

from __future__ import annotations

from footlight.scenes import Record, SceneData, object_record, tree_records
from footlight.scenes.format import LINK
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.values import TRANSFORM, keyed
from footlight.world import GameObject
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.instances import place_of, raw_link
from footlight_editor.model.editing.reconcile import reconcile
from footlight_editor.model.editing.selection import topmost


def may_outdate(operation: ops.Operation) -> bool:
    """Whether undoing or redoing this can bring back an instance of a prefab as it once was."""
    if isinstance(operation, ops.Insert):
        return any(LINK in record for record in operation.records)
    return isinstance(operation, ops.SetKept)


def follow_prefabs(edit: Edit) -> None:
    """Bring each instance whose prefab has changed up to date, keeping its overrides."""
    world = edit.world
    prefabs = world.service(Prefabs)
    linked = ((owner, raw_link(owner)) for owner in world.by_id.values())
    stale = [owner for owner, link in linked if link and prefabs.is_stale(link)]
    old = tree_records(world, [top for top in topmost(stale) if _is_outermost(top)])
    edit.keeps_overrides = edit.keeps_overrides and not old
    reconcile(edit, old, prefabs.expand(SceneData(prefabs.collapse(old))))


def keep_overrides(edit: Edit) -> None:
    """Have an override that an edit set back to the prefab's value stay an override."""
    undoing: dict[str, list[ops.Operation]] = {}
    for inverse in reversed(edit.inverses):
        if isinstance(inverse, ops.SetFields | ops.SetProperty):
            undoing.setdefault(inverse.object_id, []).append(inverse)
    for object_id, inverses in undoing.items():
        owner = edit.world.by_id.get(object_id)
        if owner is None or (place := place_of(owner)) is None:
            continue
        instance, record = place.instance, object_record(owner)
        now = instance.overrides_of(place.inner, record)
        before = instance.overrides_of(place.inner, _as_it_was(record, inverses))
        lost = [row for at, row in before.items() if at not in now and "value" in row]
        if lost and (link := raw_link(edit.world.by_id[instance.root_id])):
            link = link | {"overrides": [*lost, *link["overrides"]]}
            edit.apply(ops.SetKept(instance.root_id, {LINK: link}))


def _is_outermost(owner: GameObject) -> bool:
    return bool((place := place_of(owner)) and not place.inner)


def _as_it_was(record: Record, inverses: list[ops.Operation]) -> Record:
    record, components = dict(record), keyed(record)
    for inverse in inverses:
        if isinstance(inverse, ops.SetProperty):
            record[inverse.name] = inverse.value
        elif isinstance(inverse, ops.SetFields):
            key = TRANSFORM if inverse.component is None else str(inverse.component)
            if key in components:
                data = components[key] | inverse.data
                components[key] = {name: v for name, v in data.items() if v is not ops.ABSENT}
    return record | {"components": list(components.values())}
