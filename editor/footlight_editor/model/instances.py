"""What every edit of a scene owes to the prefab instances in it, and to a prefab that is open."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from footlight.errors import FootlightError
from footlight.scenes import Record, SceneData, object_record, tree_records
from footlight.scenes.format import LINK, root_among
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.instances import Instance
from footlight.scenes.prefabs.values import TRANSFORM, keyed
from footlight.world import GameObject, World
from footlight_editor.model import operations as ops
from footlight_editor.model.reconcile import reconcile
from footlight_editor.model.selection import topmost

if TYPE_CHECKING:
    from footlight_editor.model.edits import Edit


class Place(NamedTuple):
    """Where an object is in its outermost instance. The top object's `inner` id is ""."""

    instance: Instance
    inner: str


def raw_link(owner: GameObject) -> dict[str, Any] | None:
    """The link of an instance's top object, nested or not."""
    return owner._stored.kept.get(LINK) if owner._stored else None


def place_of(owner: GameObject) -> Place | None:
    """None for an object that comes from no prefab, and for all of a running game's."""
    if not owner or owner._world.playing:
        return None
    chain = [owner]
    while "/" in chain[-1].id and (above := chain[-1].parent):
        chain.append(above)
    place = None
    for each in reversed(chain):
        if place and (inner := place.instance.inner_of(each.id, place.inner)) is not None:
            place = Place(place.instance, inner)
        elif link := raw_link(each):
            place = Place(owner._world.service(Prefabs).instance(each.id, link), "")
        else:
            place = None
    return place


def refuse_if_in_prefab(owner: GameObject, what: str) -> None:
    """Raise for an object that is below the top of an instance."""
    if (place := place_of(owner)) and place.inner:
        root = owner._world.by_id[place.instance.root_id]
        raise FootlightError(
            f"{owner.name} comes from the prefab of {root.name}, so it cannot be {what}. "
            f"Open the prefab to change it there, or unpack {root.name}."
        )


def refuse_circle(world: World, records: Iterable[Record], path: str) -> None:
    """Raise if some expanded records cannot go into the prefab at `path`."""
    prefabs = world.service(Prefabs)
    for record in records:
        if LINK in record and prefabs.contains(file := prefabs.file(record[LINK]["prefab"]), path):
            through = "" if file.path == path else f", and {file.path} has it inside"
            raise FootlightError(f"A prefab cannot contain itself{through}.", path)


def ids_are_free(world: World, records: list[Record]) -> bool:
    """Whether records can keep their ids: none is in use, or belongs to an instance."""
    for record in records:
        root = root_among(record["id"], world.by_id)
        if record["id"] in world.by_id or (root is not None and raw_link(world.by_id[root])):
            return False
    return True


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
