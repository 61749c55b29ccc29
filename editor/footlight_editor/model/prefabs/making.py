"""Making prefabs and variants, placing instances, and unpacking them."""

from __future__ import annotations

from pathlib import PurePosixPath

from footlight.errors import FootlightError
from footlight.files import new_id
from footlight.maths import Vec2Like
from footlight.scenes import Prefab, Record, SceneData, dump_scene, tree_records
from footlight.scenes.copies import fresh_ids, inner_id, member_id
from footlight.scenes.format import LINK, UNDER
from footlight.scenes.prefabs import Prefabs
from footlight.world import GameObject, World
from footlight_editor.model.assets import file_steps
from footlight_editor.model.assets.asset_files import free_path, stem_for
from footlight_editor.model.context import Context
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.instances import place_of, raw_link, refuse_if_in_prefab
from footlight_editor.model.prefabs.changes import (
    kept_within,
    outside_references,
    put_back,
    with_placement,
)

ENDING = ".prefab"


def create(
    context: Context, edit: Edit, top: GameObject, folder: str
) -> tuple[str, dict[str, str]]:
    """Save an object as a prefab, or an instance as a variant, and make it an instance of that.

    Returns the prefab's path, and the new ids of the objects below the top.
    """
    refuse_if_in_prefab(top, "made a prefab by itself")
    old = tree_records(edit.world, [top])
    fresh, is_variant = fresh_ids(old), LINK in old[0]
    inners = {}
    for each, new in fresh.items():
        inner = inner_id(fresh[top.id], new)
        inners[each] = new if inner is None or (inner and not is_variant) else inner
    records = edit.world.service(Prefabs).collapse([kept_within(each, fresh) for each in old])
    path = _write(context, folder, top.name + " Variant" * is_variant, records)
    rows = [row for each in old for row in outside_references(inners[each["id"]], each, fresh)]
    head = {key: old[0][key] for key in ("id", "name", "parent", UNDER) if key in old[0]}
    head |= {"prefab": edit.world.assets.reference_to(path), "overrides": rows}
    new_ids = {each: member_id(top.id, inner) for each, inner in inners.items() if inner}
    put_back(edit, old, [head], new_ids)
    return path, new_ids


def create_variant(context: Context, path: str) -> str:
    """Make a variant beside a prefab, and return its path."""
    head, base = _instance_record(context.document.world, path), PurePosixPath(path)
    head["name"] = stem = f"{base.stem} Variant"
    return _write(context, base.parent.as_posix(), stem, [head])


def instantiate(
    edit: Edit,
    path: str,
    parent: GameObject | None = None,
    position: Vec2Like | None = None,
    before: GameObject | None = None,
) -> GameObject:
    """Add an instance. Without a `position` in the world it has the prefab's local pose."""
    head = _instance_record(edit.world, path)
    head["name"] = edit.free_name(head["name"])
    (made,) = edit.insert([head], parent, before)
    if position is not None and made:
        edit.set(made.transform, "position", position)
    return made


def unpack(edit: Edit, top: GameObject, completely: bool = False) -> None:
    """Bake in an instance's overrides and take away one level of its link, or all of them."""
    refuse_if_in_prefab(top, "unpacked by itself")
    if (place := place_of(top)) is None:
        return
    if place.instance.plan.problem:
        raise FootlightError(
            f"{top.name} cannot be unpacked while its prefab is missing or broken, "
            "since its overrides would be lost."
        )
    if not completely:
        base = place.instance.plan.member(top.id, "").get(LINK, ops.ABSENT)
        edit.apply(ops.SetKept(top.id, {LINK: base}))
        return
    for row in edit.world.entities.subtree(top._entity):
        if raw_link(each := edit.world.object(row)):
            edit.apply(ops.SetKept(each.id, {LINK: ops.ABSENT}))


def _instance_record(world: World, path: str) -> Record:
    prefabs, prefab = world.service(Prefabs), world.assets.load(path, Prefab)
    if problem := prefabs.plan(prefab).problem:
        raise FootlightError(f"{prefab.name} cannot be used. {problem}")
    head = {"id": new_id(), "name": prefab.name, "prefab": prefab.reference()}
    return with_placement(prefabs, head)


def _write(context: Context, folder: str, name: str, records: list[Record]) -> str:
    assets, prefabs = context.project.assets, context.document.world.service(Prefabs)
    path = free_path(assets, folder, stem_for(name, "New Prefab"), ENDING)
    file_steps.create(context, "Create Prefab", path, dump_scene(SceneData(records)))
    if problem := prefabs.plan(assets.load(path, Prefab)).problem:
        raise FootlightError(f"{name} cannot be made a prefab. {problem}")
    return path
