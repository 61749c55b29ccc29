"""Changing a prefab's file as a part of an undo step."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from footlight.assets import Project
from footlight.errors import FootlightError
from footlight.scenes import Record, SceneData, dump_scene, parse_scene
from footlight.scenes.asset import PrefabFile
from footlight.scenes.copies import inner_id, member_id, renamed
from footlight.scenes.format import root_among
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.overrides import Address
from footlight.scenes.prefabs.prefab import refuse_unless_one_top
from footlight.scenes.prefabs.values import NOTHING
from footlight_editor.model.assets.asset_edits import path_of
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.scene_file import SceneFile


def refuse_imported(path: str) -> None:
    """Raise for a prefab that an importer makes of another program's file."""
    if not path.lower().endswith(".prefab"):
        reason = "This file is imported. Change it in the program that made it, or make a variant."
        raise FootlightError(reason, path)


def rewrite(edit: Edit, prefab: PrefabFile, records: list[Record]) -> None:
    """Save expanded records, under inner ids, as a prefab's new content."""
    refuse_imported(str(prefab.path))
    prefabs, data = edit.world.service(Prefabs), prefab.data
    top = next(record for record in data.records if "parent" not in record)
    known = prefabs.plan(prefab).records
    own = {each["id"] for each in data.records if inner_id(top["id"], each["id"]) is None}
    own |= {each["id"] for each in records if each["id"] not in known}

    def file_id(inner: str) -> str:
        of_base = "prefab" in top and inner not in own and root_among(inner, own) is None
        return member_id(top["id"], inner) if of_base or not inner else inner

    collapsed = prefabs.collapse([renamed(record, file_id) for record in records])
    text = dump_scene(replace(data, records=collapsed))
    if text != data.text:
        edit.run(_Rewrite(edit.world.project, str(prefab.id), data.text, text))
    if problem := prefabs.plan(prefab).problem:
        raise FootlightError(f"{prefab.name} cannot take that. {problem}")


@dataclass
class _Rewrite:
    """Whatever else has been changed in the file meanwhile stays, through undo and redo."""

    project: Project
    asset_id: str
    before: str
    after: str
    label = "Change Prefab"

    def apply(self) -> None:
        self._turn(self.before, self.after)

    def revert(self) -> None:
        self._turn(self.after, self.before)

    def _turn(self, expected: str, text: str) -> None:
        assets = self.project.assets
        path = path_of(assets, self.asset_id)
        file = SceneFile.read(self.project, assets.file_of(path))
        if file.data.text != expected:
            versions = (parse_scene(expected, path), parse_scene(text, path), file.data)
            records = _merged(*(version.records for version in versions))
            text = dump_scene(SceneData(records, file.data.extra))
            refuse_unless_one_top(parse_scene(text, path))
        file.write(self.project, assets.file_of(path), text)


def _merged(base: Any, ours: Any, theirs: Any) -> Any:
    """`theirs`, with the changes from `base` to `ours` wherever it has made none of its own."""
    if theirs == base:
        return ours
    versions = [base, ours, theirs]
    if ours == base:
        return theirs
    if all(type(each) is dict for each in versions):
        keys = theirs | ours
        pairs = ((key, _merged(*(each.get(key, NOTHING) for each in versions))) for key in keys)
        return {key: value for key, value in pairs if value is not NOTHING}
    if all(type(each) is list for each in versions):
        named = [{_identity(item): item for item in each} for each in versions]
        if all(None not in n and len(n) == len(v) for n, v in zip(named, versions, strict=True)):
            return list(_merged(*named).values())
    return theirs


def _identity(item: Any) -> object:
    """What tells an object, a component or an override from the others of its list."""
    if type(item) is not dict:
        return None
    if item.keys() & {"value", "removed", "added"} and not item.keys() & {"id", "$type"}:
        return repr(Address.of(item)) if type(item.get("added", {})) is dict else None
    name = item.get("$id") or item.get("$type") or item.get("id")
    return name if type(name) is str else None
