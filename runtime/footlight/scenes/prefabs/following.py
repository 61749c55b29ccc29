"""Carrying what changes in a saved scene or prefab over to a running game's objects."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from footlight.assets import Changes
from footlight.errors import FootlightError
from footlight.scenes.asset import PrefabFile, SceneAsset, may_be_prefabs
from footlight.scenes.copies import targets_in
from footlight.scenes.format import LINK, Record, SceneData, root_among
from footlight.scenes.links import WorldLinks
from footlight.scenes.prefabs.plan import Plan
from footlight.scenes.prefabs.restructuring import LoadedCopy
from footlight.scenes.prefabs.sources import Prefabs
from footlight.scenes.prefabs.values import (
    NOTHING,
    PROPERTY_DEFAULTS,
    keyed,
    leaf_at,
    placement_of,
    with_leaf,
)
from footlight.scenes.records import field_data
from footlight.world import Component, GameObject, World


def follow_scene(
    world: World, scene: SceneData, expanded: SceneData, objects: dict[str, GameObject], handle: int
) -> None:
    """Have the objects that were built from a scene follow its file and its prefabs."""
    if world.project.root is not None:
        world.service(Follower).add_scene(scene, expanded.records, objects, handle)


def mark_scene(world: World, scene: SceneData, objects: dict[str, GameObject]) -> Iterator[None]:
    """Note which of a scene's objects each one is, as `follow_scene` needs. One at a step."""
    if world.project.root is not None:
        yield from world.service(Follower).mark_scene(scene, objects)


def forget_scene(world: World, handle: int) -> Iterator[None]:
    """Stop following for a scene that has been unloaded, and let go of an object at a step."""
    if world.project.root is not None:
        for copy in world.service(Follower).remove_scene(handle):
            while copy.objects:
                copy.objects.popitem()
                yield


@dataclass
class _File:
    """A scene or prefab, as the game's objects last heard of it."""

    records: list[Record] = field(default_factory=list)
    #: What the entities' `origin` column holds for each id. Copies of an object inherit it.
    origins: dict[str, int] = field(default_factory=dict)


@dataclass
class _Scene(_File):
    loaded: SceneData = field(default_factory=SceneData)
    asset: SceneAsset | None = None
    #: What the file held. It differs from `loaded` when the editor plays unsaved edits.
    saved: SceneData | None = None
    #: Each load of it, by its handle.
    copies: dict[int, LoadedCopy] = field(default_factory=dict)


class _Change(NamedTuple):
    """New leaves for a field of the object's `place`-th component of a class."""

    cls: type[Component]
    place: int
    name: str
    #: Each one's path within the field, old value and new value.
    leaves: list[tuple[tuple[str, ...], Any, Any]]


class Follower:
    """A value is carried over only where the game still has the one that the file had."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._prefabs = world.service(Prefabs)
        self._values = self._prefabs.values
        self._prefab_files: dict[PrefabFile, _File] = {}
        self._scenes: dict[str | None, _Scene] = {}
        self._last_origin = 0
        self._left_out = False
        world.follow_assets(self._follow)

    def add_prefab(self, prefab: PrefabFile, plan: Plan, built: Mapping[str, GameObject]) -> None:
        file = self._prefab_files.setdefault(prefab, _File(list(plan.records.values())))
        self._mark(file, built)

    def add_scene(
        self, scene: SceneData, records: list[Record], built: dict[str, GameObject], handle: int
    ) -> None:
        file = self._scenes.setdefault(scene.path, _Scene())
        file.records, file.loaded = records, scene
        file.copies[handle] = LoadedCopy(self._world, handle, built)
        if scene.path in self._world.assets.index.files:
            file.asset = self._world.assets.resolve({"path": scene.path}, SceneAsset)
            file.saved = file.asset.data

    def mark_scene(self, scene: SceneData, built: dict[str, GameObject]) -> Iterator[None]:
        return self._marking(self._scenes.setdefault(scene.path, _Scene()), built)

    def remove_scene(self, handle: int) -> list[LoadedCopy]:
        return [file.copies.pop(handle) for file in self._scenes.values() if handle in file.copies]

    def _mark(self, file: _File, built: Mapping[str, GameObject]) -> None:
        deque(self._marking(file, built), 0)

    def _marking(self, file: _File, built: Mapping[str, GameObject]) -> Iterator[None]:
        entities, origins = self._world.entities, file.origins
        for object_id, owner in built.items():
            if object_id not in origins:
                origins[object_id] = self._last_origin = self._last_origin + 1
            if owner:
                entities.origin[owner._entity] = origins[object_id]
            yield

    def _follow(self, changes: Changes) -> None:
        endings = {path.lower().rpartition(".")[2] for path in changes.paths}
        if may_be_prefabs(self._world.assets, changes.paths):
            endings.add("prefab")
        for prefab, file in list(self._prefab_files.items()) if "prefab" in endings else ():
            if not (plan := self._prefabs.plan(prefab)).problem:
                self._update(file, list(plan.records.values()), prefab.path)
            elif not prefab.missing:
                self._world.log.error(f"The game keeps {prefab.name} as it was. {plan.problem}")
        for scene in list(self._scenes.values()) if endings & {"prefab", "scene"} else ():
            try:
                self._follow_scene(scene, "prefab" in endings)
            except FootlightError as error:
                self._world.log.exception(error)

    def _follow_scene(self, scene: _Scene, prefabs_changed: bool) -> None:
        def quietly(data: SceneData) -> list[Record]:
            return self._prefabs.expand(replace(data, path=None))

        if prefabs_changed:
            self._update(scene, quietly(scene.loaded), scene.loaded.path)
        asset = scene.asset
        if asset and scene.saved and not asset.missing and asset.data is not scene.saved:
            before, after = quietly(scene.saved), self._prefabs.expand(asset.data)
            scene.records, scene.saved, scene.loaded = before, asset.data, asset.data
            self._update(scene, after, asset.path)

    def _update(self, file: _File, records: list[Record], path: str | None) -> None:
        before = {record["id"]: record for record in file.records}
        # While a prefab is broken, its instances are remembered as they were.
        if broken := {record["id"] for record in records if _is_placeholder(record)}:
            held = {k: old for k, old in before.items() if k in broken or root_among(k, broken)}
            records = list(({record["id"]: record for record in records} | held).values())
        file.records = records
        self._left_out = len(before) != len(records)
        changed = {}
        for record in records:
            old = before.get(record["id"])
            if old is None or old.get("parent") != record.get("parent") or _mended(old, record):
                self._left_out = True
            if old is None or old == record or _is_placeholder(old):
                continue
            if origin := file.origins.get(record["id"]):
                changed[origin] = old, record, self._changes(old, record)
        if changed:
            world = self._world
            world.activate()
            origins = world.entities.arrays.origin
            rows = np.flatnonzero(np.isin(origins, list(changed)))
            owners = list(map(world.object, rows.tolist()))
            for owner, origin in zip(owners, origins[rows].tolist(), strict=True):
                if owner:  # Switching an earlier one on or off may have destroyed it.
                    self._carry_over(owner, *changed[origin])
        if self._left_out and isinstance(file, _Scene):
            self._world.activate()
            for copy in list(file.copies.values()):
                copy.follow(before, replace(file.loaded, records=records))
                self._mark(file, copy.objects)
        elif self._left_out:
            text = (
                "Values follow in the copies that scripts have made. Changes to its objects, "
                "components and references between them show in later copies."
            )
            self._world.log.info(text, path)

    def _changes(self, old: Record, new: Record) -> list[_Change]:
        values, before, after = self._values, keyed(old), keyed(new)
        self._left_out |= len(before) != len(after)
        changes, classes = [], []
        for key, was in before.items():
            cls = values.class_of(was)
            classes.append(cls)
            # A component that had no `$id` is given one when the editor saves its file.
            alike = [each for each in after.values() if values.class_of(each) is cls]
            now = after.get(key) or (alike[0] if key == was["$type"] and alike else None)
            if now is None or values.class_of(now) is not cls:
                self._left_out = True
            elif cls is not None:
                placed = () if old["id"] else placement_of(was)
                for name, leaves in self._leaves(was, now, placed).items():
                    changes.append(_Change(cls, classes.count(cls) - 1, name, leaves))
        return changes

    def _leaves(self, was: Record, now: Record, skipped: Iterable[str]) -> dict[str, list[Any]]:
        values, leaves = self._values, dict[str, list[Any]]()
        for (name, *path), value in values.differences(was, now):
            field, whole = values.field_of(was, name), values.of(was).get(name)
            if targets_in([whole, value]):
                self._left_out = True
            elif name not in skipped and (field or name == "enabled"):
                whole = values.normal(field, whole) if field else whole
                leaves.setdefault(name, []).append((path, leaf_at(whole, path), value))
        return leaves

    def _carry_over(
        self, owner: GameObject, old: Record, new: Record, changes: list[_Change]
    ) -> None:
        for change in changes:
            alike = owner.get_components(change.cls)
            alike = [each for each in alike if each.type_name == change.cls.type_name]
            if change.place < len(alike):
                self._set(alike[change.place], change)
            if not owner:
                return
        for name, default in PROPERTY_DEFAULTS.items():
            was, now = old.get(name, default), new.get(name, default)
            if was == now or not owner:
                continue
            if name == "active":
                owner.set_active(now)
            elif getattr(owner, name) == was:
                setattr(owner, name, now)

    def _set(self, component: Component, change: _Change) -> None:
        try:
            value = running = field_data(component, change.name)
        except (AttributeError, KeyError, TypeError, ValueError):
            return  # The game has given it a value of its own, which no file could hold.
        for path, was, now in change.leaves:
            leaf = leaf_at(running, path)
            if leaf is not NOTHING and self._values.same(leaf, was):
                value = with_leaf(value, path, now)
        if value is not running:
            field = self._values.field_of({"$type": change.cls.type_name}, change.name)
            try:
                decoded = field.kind.decode(value, WorldLinks(self._world)) if field else value
                setattr(component, change.name, decoded)
            except Exception as error:
                self._world.log.exception(error, f"reloading {component.type_name}.{change.name}")


def _is_placeholder(record: Record) -> bool:
    return LINK in record and not record[LINK]["version"]


def _mended(old: Record, new: Record) -> bool:
    return _is_placeholder(old) and not _is_placeholder(new)
