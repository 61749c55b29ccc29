"""The actions on prefabs, and the entries that context menus offer for an override."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from footlight.assets.paths import asset_path
from footlight.errors import FootlightError
from footlight.maths import Vec2Like
from footlight.scenes import Prefab, object_record
from footlight.scenes.asset import may_be_prefabs
from footlight.scenes.prefabs.overrides import UNUSED, Address
from footlight.world import Component, GameObject
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.editing.instances import place_of
from footlight_editor.model.editing.selection import topmost
from footlight_editor.model.prefabs import changes, making
from footlight_editor.model.prefabs.changes import Chosen
from footlight_editor.model.prefabs.marks import (
    Link,
    Override,
    addresses_of,
    is_added,
    link_of,
    overrides,
)
from footlight_editor.model.prefabs.stage import PrefabStage
from footlight_editor.model.registry import Action, Registry, Service

MENU = "GameObject/Prefab"
Target = GameObject | Component | Override


def register(registry: Registry) -> None:
    def item(
        action_id: str, title: str, run: Callable[..., Any], group: int, **more: Any
    ) -> Action:
        more.setdefault("when", _linked)
        return Action(action_id, title, run, menu=MENU, group=group, **more)

    registry.add(
        item("prefab.create", "Create Prefab", _create, 10, icon="cube", when=None),
        item("prefab.create_variant", "Create Variant", _create_variant, 10, when=None),
        item("prefab.open", "Open Prefab", _open, 20, when=None),
        item("prefab.select_asset", "Select Prefab Asset", _select_asset, 20),
        item(
            "prefab.back",
            "Back from Prefab",
            lambda context: context.service(PrefabStage).back(),
            20,
            icon="chevron-left",
            when=lambda context: context.document.parked,
        ),
        item("prefab.apply_all", "Apply All Overrides", _apply_all, 30),
        item("prefab.revert_all", "Revert All Overrides", _revert_all, 30),
        item("prefab.remove_unused", "Remove Unused Overrides", _remove_unused, 30),
        item("prefab.unpack", "Unpack", _unpack, 40),
        item(
            "prefab.unpack_completely",
            "Unpack Completely",
            partial(_unpack, completely=True),
            40,
        ),
        Action(
            "assets.create_variant",
            "Prefab Variant",
            lambda context: _create_variant(context, _selected_prefab(context)),
            menu="Assets/Create",
            group=10,
            icon="cube",
            when=_selected_prefab,
        ),
        Action("prefab.instantiate", "Place Prefab", _instantiate, listed=False),
        Action("prefab.apply", "Apply Override", _apply, listed=False),
        Action("prefab.revert", "Revert Override", _revert, listed=False),
        Action(
            "prefab.leave", "Leave Prefab", lambda c: c.service(PrefabStage).leave(), listed=False
        ),
        Action("open.prefab", "Open Prefab", _open, listed=False),
        Service(PrefabStage),
    )


def choices(
    context: Context, target: Target, field: str | None = None
) -> list[tuple[str, Callable[[], object]]]:
    """The menu entries that apply or revert a field, a component, an object or an Override."""
    chosen = _chosen(context, target, field)
    if chosen is None or chosen.instance.plan.problem:
        return []
    revert = partial(context.run, "prefab.revert", target, field)
    if any(UNUSED in row for row in chosen.rows):
        return [("Remove Unused Override", revert)]
    entries: list[tuple[str, Callable[[], object]]] = []
    for level in changes.levels_for(context.document.world, chosen):
        apply = partial(context.run, "prefab.apply", target, field, level.prefab.path)
        entries.append((f"Apply to Prefab '{level.prefab.name}'", apply))
    return [*entries, ("Revert", revert)]


def _chosen(context: Context, target: Target, field: str | None) -> Chosen | None:
    """The overrides that a target has. Only naming its field picks a default override."""
    if isinstance(target, Override):
        root = context.document.world.by_id.get(target.root_id)
        return _gathered(root, [target]) if root and target in overrides(root) else None
    if isinstance(target, GameObject) and field is None and is_added(target):
        above = place_of(target.parent or target)
        return above and Chosen(above.instance, children=[target.id])
    if not target or (place := place_of(target.game_object)) is None:
        return None
    if field is not None:
        found = addresses_of(target).items()
        rows = [row for at, row in found if at.field and _overlap(at, at._replace(field=field))]
    else:
        if isinstance(target, GameObject):
            found = place.instance.overrides_of(place.inner, object_record(target)).items()
        else:
            found = addresses_of(target).items()
        plan = place.instance.plan
        rows = [row for at, row in found if not plan.is_default(at) and UNUSED not in row]
    return Chosen(place.instance, rows) if rows else None


def _overlap(one: Address, other: Address) -> bool:
    return one.covers(other) or other.covers(one)


def _gathered(root: GameObject, listed: Iterable[Override]) -> Chosen | None:
    place, listed = place_of(root), list(listed)
    rows = [each.row for each in listed if each.row is not None]
    children = [each.object_id for each in listed if each.row is None]
    return Chosen(place.instance, rows, children) if place and listed else None


def _usable(chosen: Chosen) -> Chosen:
    if chosen.instance.plan.problem:
        raise FootlightError("The prefab is missing or broken. Its overrides are kept until then.")
    return chosen


def _apply(
    context: Context, target: Target, field: str | None = None, to: str | None = None
) -> None:
    """`to` is the path of a nested prefab, or of a variant's base, in place of the outermost."""
    if chosen := _chosen(context, target, field):
        with context.document.edit("Apply to Prefab"):
            _apply_chosen(context, chosen, to)


def _apply_chosen(context: Context, chosen: Chosen, to: str | None = None) -> None:
    levels = changes.levels_for(context.document.world, _usable(chosen))
    paths = [level.prefab.path for level in levels]
    wanted = paths[0] if paths and to is None else asset_path(to or "")
    if wanted not in paths or any(UNUSED in row for row in chosen.rows):
        raise FootlightError("What this override is about is not in that prefab.", to)
    with context.document.edit("Apply to Prefab") as edit:
        _reselect(context, changes.apply(edit, chosen, levels[: paths.index(wanted) + 1]))


def _revert(context: Context, target: Target, field: str | None = None) -> None:
    if chosen := _chosen(context, target, field):
        with context.document.edit("Revert Override") as edit:
            changes.revert(edit, _usable(chosen))


def _apply_all(context: Context) -> None:
    with context.document.edit("Apply All Overrides"):
        for root_id in _selected_roots(context):
            if chosen := _all_of(context, root_id, unused=False):
                _apply_chosen(context, chosen)


def _revert_all(context: Context, unused: bool = False) -> None:
    label = "Remove Unused Overrides" if unused else "Revert All Overrides"
    with context.document.edit(label) as edit:
        for root_id in _selected_roots(context):
            if chosen := _all_of(context, root_id, unused):
                changes.revert(edit, _usable(chosen))


def _remove_unused(context: Context) -> None:
    _revert_all(context, unused=True)


def _all_of(context: Context, root_id: str, unused: bool) -> Chosen | None:
    context.document.follow_prefabs()  # Applying an earlier instance may have changed this one.
    root = context.document.world.by_id.get(root_id)
    return _gathered(root, (o for o in overrides(root) if o.unused == unused)) if root else None


def _unpack(context: Context, completely: bool = False) -> None:
    with context.document.edit("Unpack Prefab") as edit:
        for root_id in _selected_roots(context):
            making.unpack(edit, edit.world.by_id[root_id], completely)


def _create(
    context: Context, ids: Iterable[str] | None = None, folder: str | None = None
) -> list[str]:
    document = context.document
    if document.playing:
        raise FootlightError("Prefabs are made from the scene. Stop Play first.")
    chosen = map(document.world.by_id.get, document.selection.ids if ids is None else ids)
    if not (tops := topmost(filter(None, chosen))):
        raise FootlightError("Select the object that is to become a prefab.")
    paths = []
    with document.edit("Create Prefab") as edit:
        for top in tops:
            path, new_ids = making.create(
                context, edit, top, folder or context.service(AssetSelection).folder
            )
            _reselect(context, new_ids)
            paths.append(path)
    context.say(f"Created {', '.join(paths)}.")
    return paths


def _create_variant(context: Context, path: str | None = None) -> str:
    with context.document.edit("Create Variant"):
        made = making.create_variant(context, _meant_prefab(context, path))
    context.say(f"Created {made}.")
    return made


def _instantiate(
    context: Context,
    path: str,
    parent: GameObject | None = None,
    position: Vec2Like | None = None,
    before: GameObject | None = None,
) -> GameObject:
    with context.document.edit("Place Prefab") as edit:
        made = making.instantiate(edit, path, parent, position, before)
    context.document.selection.set(filter(None, [made]))
    return made


def _open(context: Context, path: str | None = None) -> bool:
    """One that is imported opens in the program that makes it, if a plugin knows that."""
    path = _meant_prefab(context, path)
    opener = f"open{PurePosixPath(path).suffix.lower()}"
    if opener != "open.prefab" and opener in context.registry.actions:
        context.call(opener, path=path)
        return False
    return context.service(PrefabStage).open(path)


def _select_asset(context: Context) -> None:
    context.call("assets.reveal", path=_meant_prefab(context, None))


def _meant_prefab(context: Context, path: str | None) -> str:
    """The one that is named, or else the selected instance's, or else the selected asset."""
    link = _linked(context)
    meant = asset_path(path) if path else link.path if link else _selected_prefab(context)
    if not meant or not may_be_prefabs(context.project.assets, [meant]):
        raise FootlightError("Select a prefab, or an instance of one.", path)
    return meant


def _selected_prefab(context: Context) -> str | None:
    paths = context.service(AssetSelection).paths
    return next((path for path in paths if context.project.assets.kind_of(path) is Prefab), None)


def _linked(context: Context) -> Link | None:
    active = context.document.selection.active
    return link_of(active) if active else None


def _selected_roots(context: Context) -> list[str]:
    places = filter(None, map(place_of, context.document.selection.objects))
    return list(dict.fromkeys(place.instance.root_id for place in places))


def _reselect(context: Context, new_ids: Mapping[str, str]) -> None:
    selection = context.document.selection
    selection.set_ids([new_ids.get(each, each) for each in selection.ids])
