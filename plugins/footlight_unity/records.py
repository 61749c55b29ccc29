"""From a tree of Unity's objects to the records of a Footlight scene or prefab."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from footlight.sdk import SceneData, dump_scene, targets_in
from footlight_unity.assets import Assets
from footlight_unity.converting import BOOKKEEPING, ON, Record, converter_of, script_of
from footlight_unity.hierarchy import Tree
from footlight_unity.notes import Kind, Note
from footlight_unity.objects import SCRIPT, TRANSFORMS, Component, UnityObject
from footlight_unity.overrides import Original, instance_record, without_defaults
from footlight_unity.poses import TRANSFORM_FIELDS, order_by_depth, set_pose
from footlight_unity.settings import LAYER_COUNT
from footlight_unity.source import SourceAsset

#: Says whether a component is wanted.
Only = Callable[[Component], bool]

_OBJECT_FIELDS = BOOKKEEPING | {"m_Component", "m_Icon", "m_StaticEditorFlags", "m_NavMeshLayer"}
_OBJECTS_BETWEEN_TICKS = 1024


class _Prefab(NamedTuple):
    """What an instance is compared with. Both are by the objects' ids within it."""

    originals: dict[str, Original]
    notes: dict[str, set[tuple[Kind, str]]]


class Records:
    """Converts scenes and prefabs. An instance is converted in full, and its differences kept."""

    def __init__(self, assets: Assets, only: Only | None, tick: Callable[[], None]) -> None:
        self._assets = assets
        self._only = only
        self._tick = tick
        self._prefabs: dict[SourceAsset, _Prefab] = {}

    def convert(self, asset: SourceAsset) -> None:
        """Convert a file that has its place, unless that has been done."""
        if asset in self._prefabs:
            return
        tree = Tree(self._assets, asset)
        for prefab in dict.fromkeys(each.prefab for each in tree.objects):
            if prefab is not None:
                self._assets.bring(prefab)
                self.convert(prefab)
        records = self._records(tree)
        self._report(tree)
        self._assets.output.add(asset.guid, dump_scene(SceneData(self._collapsed(tree, records))))
        if asset.ending == ".prefab":
            self._prefabs[asset] = _as_prefab(tree, records)
        else:
            asset.forget()

    def _records(self, tree: Tree) -> dict[UnityObject, Record]:
        for each in tree.objects:
            set_pose(each)
        records, drawn = {each: self._object(each) for each in tree.objects}, []
        for number, owner in enumerate(tree.objects):
            if not number % _OBJECTS_BETWEEN_TICKS:
                self._tick()
            for component in owner.components:
                for record in self._component(component):
                    holder = record.pop(ON, owner)
                    records[holder]["components"].append(record)
                    component.made |= holder is owner
                    if _is_sorted(record):
                        drawn.append((record, component))
        order_by_depth(drawn)
        for owner in tree.objects:
            for component in owner.components:
                for link in () if component.made else component.links:
                    del link["component"]
        return records

    def _object(self, owner: UnityObject) -> Record:
        fields, settings = owner.fields, self._assets.settings
        tag, layer = fields.text("m_TagString") or "Untagged", fields.integer("m_Layer")
        layer = layer if 0 <= layer < LAYER_COUNT else 0
        settings.tags[tag] = None
        settings.layers.add(layer)
        record: Record = {"id": owner.id, "name": owner.name}
        if owner.parent is not None:
            record["parent"] = owner.parent.id
        record |= {"active": fields.flag("m_IsActive", True), "tag": tag, "layer": layer}
        fields.report_unread({}, _OBJECT_FIELDS)
        return record | {"components": [owner.pose]}

    def _component(self, component: Component) -> list[Record]:
        if self._only is not None and not self._only(component):
            component.notes.clear()
            return []
        entry, is_transform = converter_of(component), component.class_id in TRANSFORMS
        result: Record | list[Record] | None = None
        if entry is not None:
            result = entry.convert(component)
            ignored = entry.ignored | TRANSFORM_FIELDS if is_transform else entry.ignored
            component.unread = entry.usual, ignored
        elif is_transform:
            component.unread = {}, TRANSFORM_FIELDS
        elif component.class_id != SCRIPT:
            component.lost("Footlight has no such component.")
        elif script_of(component)[1] == "0":
            component.lost("Its script is missing in Unity too, so it is left out.")
        elif self._only is not None:
            result = {"$type": component.name}
        else:
            values = self._assets.scripts.values(component, component.name, "fl.Behaviour")
            result = {"$type": component.name} | values
        made = result if isinstance(result, list) else [] if result is None else [result]
        key, enabled = component.file_id, component.enabled
        return [
            {"$type": each["$type"], "$id": f"{key}-{n + 1}" if n else key, "enabled": enabled}
            | each
            for n, each in enumerate(made)
        ]

    def _report(self, tree: Tree) -> None:
        """What an instance only has from its prefab is reported there."""
        notes, path = self._assets.notes, tree.asset.path
        notes += tree.notes
        for owner in tree.objects:
            for component in owner.components:
                # Only now, since a converter may read the fields of another component.
                if component.unread is not None:
                    component.report_unread(*component.unread)
            found = _notes_of(owner)
            if found and owner.prefab is not None:
                inherited = self._prefabs[owner.prefab].notes.get(owner.id.partition("/")[2], ())
                found = [each for each in found if each not in inherited]
            notes += [Note(kind, text, path, owner.line, owner.place) for kind, text in found]

    def _collapsed(self, tree: Tree, records: dict[UnityObject, Record]) -> list[Record]:
        members: dict[UnityObject | None, list[UnityObject]] = {}
        for each in tree.objects:
            members.setdefault(each.within, []).append(each)
        collapsed = []
        for each in tree.objects:
            if each.prefab is None:
                collapsed.append(without_defaults(records[each]))
            elif each.within is each:
                prefab = self._assets.bring(each.prefab)
                originals = self._prefabs[each.prefab].originals
                collapsed.append(instance_record(members[each], records, prefab, originals))
        return collapsed


def _as_prefab(tree: Tree, records: dict[UnityObject, Record]) -> _Prefab:
    prefab = _Prefab({}, {})
    for owner, record in records.items():
        inner = tree.inner_id(owner.id)
        links = {each: tree.inner_id(each) for each in targets_in(record["components"])}
        children = [tree.inner_id(child.id) for child in owner.children]
        prefab.originals[inner] = Original(record, children, links)
        prefab.notes[inner] = set(_notes_of(owner))
    return prefab


def _notes_of(owner: UnityObject) -> list[tuple[Kind, str]]:
    found = owner.fields.notes + [note for each in owner.components for note in each.notes]
    return list(dict.fromkeys(found))


def _is_sorted(record: Record) -> bool:
    """Whether it is one of the world's renderers."""
    kind = record["$type"]
    return "sorting_order" in record and kind.startswith("fl.") and not kind.startswith("fl.ui.")
