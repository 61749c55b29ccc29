"""From a file's documents to a tree of objects, with every prefab instance filled in."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from footlight.sdk import FootlightError, member_id
from footlight_unity.fields import Fields, Scope, file_id
from footlight_unity.modifications import modify
from footlight_unity.nesting import instances_in, source_guid
from footlight_unity.notes import Note
from footlight_unity.objects import (
    GAME_OBJECT,
    PREFAB_INSTANCE,
    RECT_TRANSFORM,
    TRANSFORM,
    TRANSFORMS,
    Component,
    UnityObject,
    below,
)
from footlight_unity.reader import Document
from footlight_unity.source import SourceAsset

if TYPE_CHECKING:
    from footlight_unity.assets import Assets

EQUAL_OVERRIDES = "Overrides that equal the prefab's values"

_SCENE_ROOTS = 1660057539
#: Lighting, occlusion and navigation settings, which every scene has and no 2D game uses.
_SCENE_SETTINGS = (29, 104, 127, 157, 196, 850595691)
_LAST = 1 << 62


class Tree(Scope):
    """One use of a scene or prefab. Each instance gets a tree of its own."""

    __slots__ = ("_fathers", "_inserted", "_stand_ins", "notes", "objects", "roots")

    def __init__(self, assets: Assets, asset: SourceAsset) -> None:
        super().__init__(assets, asset)
        self.notes: list[Note] = []
        #: Each of the file's own objects and instances, with the id of its parent's transform.
        self._fathers: dict[UnityObject, str] = {}
        self._inserted: dict[str, tuple[int, int]] = {}
        self._stand_ins: set[str] = set()
        documents = asset.documents
        self._add_own(documents)
        inner = {each.file_id: self._add_instance(each) for each in instances_in(documents)}
        for document in documents:
            if document.stripped:
                self._add_alias(document, inner)
        self._attach_components(documents)
        self.roots = self._link(documents)
        self.objects = below(self.roots)
        if stranded := self._fathers.keys() - set(self.objects):
            first = min(stranded, key=lambda each: each.line)
            reason = f"The parents of {first.name!r} form a circle."
            raise FootlightError(reason, asset.path, first.line)
        if asset.ending == ".prefab" and self.roots[0].within is not None:
            self._keep_ids_apart()

    def inner_id(self, object_id: str) -> str:
        """What an object of this prefab is called within any instance of it."""
        top = self.roots[0].id
        return "" if object_id == top else object_id.removeprefix(f"{top}/")

    def _keep_ids_apart(self) -> None:
        """What a variant adds shares one set of ids with what it has from its base."""
        top = self.roots[0]
        taken = {self.inner_id(o.id).partition("/")[0] for o in self.objects if o.within is top}
        for each in self.objects:
            while each.within is not top and each.id.partition("/")[0] in taken:
                each.id = f"+{each.id}"

    def _add_own(self, documents: list[Document]) -> None:
        for document in documents:
            if document.stripped or document.class_id in (PREFAB_INSTANCE, _SCENE_ROOTS):
                continue
            if document.class_id == GAME_OBJECT:
                self.nodes[document.file_id] = made = UnityObject(document, self)
                self._fathers[made] = "0"
            elif file_id(document.fields.get("m_GameObject")) != "0":
                self.nodes[document.file_id] = Component(document, self)
            elif document.class_id not in _SCENE_SETTINGS:
                kind = Component(document, self).name
                name = f"{kind} {document.fields.get('m_Name', '')}".strip()
                self._note(document, f"The {name} that is saved within it is not carried over.")

    def _add_instance(self, document: Document) -> dict[str, Any]:
        """Returns the instance's objects and components by their ids in the prefab."""
        change = Fields(document.fields.get("m_Modification"), self)
        guid = source_guid(document)
        prefab = self.assets.source.find(guid)
        tree = self._tree_of(prefab) if prefab else f"No file has its GUID, {guid}."
        if not isinstance(tree, Tree):
            top, nodes = self._stand_in(document, change, str(tree)), {}
        else:
            top, nodes = tree.roots[0], tree.nodes
            idle = modify(tree, self, _listed(change, "m_Modifications"))
            for paths, text in (
                (idle.unmatched, f"Overrides of what {tree.asset.name} does not have are left out"),
                (idle.equal, f"{EQUAL_OVERRIDES} now follow it"),
            ):
                if paths:
                    self._note(document, f"{text}: {', '.join(sorted(set(paths)))}.", top.name)
            tree._remove(change)
            ids = [member_id(document.file_id, tree.inner_id(each.id)) for each in tree.objects]
            for member, new_id in zip(tree.objects, ids, strict=True):
                member.id, member.line = new_id, document.line
                member.within, member.prefab = top, prefab
            if self.asset.ending == ".prefab":
                own = int(document.file_id)
                for key, node in nodes.items():
                    self.nodes.setdefault(str((own ^ int(key)) & (1 << 63) - 1), node)
        self.nodes[document.file_id] = top
        self._fathers[top] = file_id(change.raw("m_TransformParent"))
        for added in (*change.items("m_AddedGameObjects"), *change.items("m_AddedComponents")):
            place = added.integer("insertIndex", -1), len(self._inserted)
            self._inserted[file_id(added.raw("addedObject"))] = place
        return nodes

    def _tree_of(self, prefab: SourceAsset) -> Tree | FootlightError:
        try:
            if prefab.ending != ".prefab":
                raise FootlightError("Only Unity itself makes a prefab of this file.", prefab.path)
            return self.assets.nesting.problem(prefab) or Tree(self.assets, prefab)
        except FootlightError as error:
            self.assets.nesting.refuse(prefab, error)
            return error

    def _stand_in(self, document: Document, change: Fields, problem: str) -> UnityObject:
        """An empty object in the place of an instance whose prefab cannot be had."""
        rows = [row for row in _listed(change, "m_Modifications") if type(row) is dict]
        targets = {str(row.get("propertyPath")): file_id(row.get("target")) for row in rows[::-1]}
        kind = RECT_TRANSFORM if "m_AnchorMin.x" in targets else TRANSFORM
        top = UnityObject(document._replace(fields={"m_Name": "Missing Prefab"}), self)
        transform = Component(document._replace(class_id=kind, fields={}), self)
        transform.owner, top.components = top, [transform]
        scope = Scope(self.assets, self.asset)
        placed = targets.get("m_RootOrder") or targets.get("m_LocalRotation.w", "")
        scope.nodes = {targets.get("m_Name", ""): top, placed: transform}
        modify(scope, self, rows)
        self._stand_ins.add(document.file_id)
        text = f"Its prefab cannot be had, so it is an empty object. {problem}"
        self._note(document, text, top.name)
        return top

    def _remove(self, change: Fields) -> None:
        for reference in _listed(change, "m_RemovedComponents"):
            node = self.nodes.get(file_id(reference))
            if type(node) is Component and not node.removed and node.class_id not in TRANSFORMS:
                node.removed = True
                node.owner.components.remove(node)
        for reference in _listed(change, "m_RemovedGameObjects"):
            node = self.nodes.get(file_id(reference))
            if type(node) is UnityObject and not node.removed and node.parent is not None:
                node.parent.children.remove(node)
                for each in below([node]):
                    each.removed = True
                    for component in each.components:
                        component.removed = True

    def _add_alias(self, document: Document, inner: dict[str, dict[str, Any]]) -> None:
        get = document.fields.get
        instance = file_id(get("m_PrefabInstance") or get("m_PrefabInternal"))
        source = file_id(get("m_CorrespondingSourceObject") or get("m_PrefabParentObject"))
        node = inner.get(instance, {}).get(source)
        if node is None and instance in inner:
            # What was put on or below an object that has gone stays with the instance.
            top = self.nodes[instance]
            if document.class_id in TRANSFORMS:
                node = top.transform
            elif document.class_id == GAME_OBJECT and instance in self._stand_ins:
                node = top
        if node is not None:
            self.nodes[document.file_id] = node

    def _attach_components(self, documents: list[Document]) -> None:
        added = []
        for document in documents:
            component = self.nodes.get(document.file_id)
            if document.stripped or type(component) is not Component:
                continue
            owner = self.nodes.get(file_id(document.fields.get("m_GameObject")))
            if type(owner) is not UnityObject or owner.removed:
                component.removed = True
                self._note(document, f"This {component.name} is on no object, and is left out.")
                continue
            component.owner = owner
            if owner.within is not None:
                added.append(component)
                continue
            owner.components.append(component)
            if document.class_id in TRANSFORMS:
                self._fathers[owner] = file_id(document.fields.get("m_Father"))
        for owner in self._fathers:
            if owner.within is None and owner.id not in self._stand_ins:
                self._order_components(owner)
        for component in sorted(added, key=lambda c: self._inserted.get(c.file_id, (0, _LAST))[1]):
            others, place = component.owner.components, self._inserted.get(component.file_id)
            while any(each.file_id == component.file_id for each in others):
                component.file_id = f"+{component.file_id}"
            _insert(others, component, place)

    def _order_components(self, owner: UnityObject) -> None:
        # The key of each item is "component", or before Unity 5.5 the class id.
        items = _listed(owner.fields, "m_Component")
        ids = [file_id(each) for item in items if type(item) is dict for each in item.values()]
        if ids != [each.file_id for each in owner.components]:
            ranks = {key: rank for rank, key in enumerate(ids)}
            owner.components.sort(key=lambda each: ranks.get(each.file_id, _LAST))
            if absent := ranks.keys() - self.nodes.keys() - {"0"}:
                owner.fields.lost(f"{len(absent)} of its components are not in the file.")

    def _link(self, documents: list[Document]) -> list[UnityObject]:
        families: dict[UnityObject | None, list[UnityObject]] = {None: []}
        for child, father in self._fathers.items():
            above = self.nodes.get(father)
            if above is not None and not above.removed:
                child.parent = above.owner
            elif father != "0":
                child.fields.lost("Its parent is not in the file, so it is at the top.")
            families.setdefault(child.parent, []).append(child)
        listed = next((d.fields for d in documents if d.class_id == _SCENE_ROOTS), {})
        roots = self._sorted(families.pop(None), _listed(Fields(listed, self), "m_Roots"))
        places = {self._owner_of(key): place for key, place in self._inserted.items()}
        for parent, children in families.items():
            assert parent is not None
            if parent.within is None:
                transform = parent.transform
                order = _listed(transform, "m_Children") if transform else []
                parent.children = self._sorted(children, order)
                continue
            children = self._sorted(children, [])
            for child in sorted(children, key=lambda each: places.get(each, (0, _LAST))[1]):
                _insert(parent.children, child, places.get(child))
        if self.asset.ending == ".prefab":
            if not self._fathers:
                raise FootlightError("The prefab has no objects.", self.asset.path)
            for extra in roots[1:]:
                extra.fields.assumed("A prefab has one top object, so this is put below the first.")
                extra.parent = roots[0]
                roots[0].children.append(extra)
            del roots[1:]
        return roots

    def _sorted(self, siblings: list[UnityObject], listed: list[Any]) -> list[UnityObject]:
        if len(siblings) < 2:
            return siblings
        ranks = {self._owner_of(file_id(each)): rank for rank, each in enumerate(listed)}

        def rank_of(sibling: UnityObject) -> float:
            if sibling in ranks:
                return ranks[sibling]
            transform = sibling.transform
            return len(listed) + (transform.number("m_RootOrder", 1e9) if transform else 1e9)

        return sorted(siblings, key=rank_of)

    def _owner_of(self, key: str) -> UnityObject | None:
        node = self.nodes.get(key)
        return None if node is None or node.removed else node.owner

    def _note(self, document: Document, text: str, place: str = "") -> None:
        self.notes.append(Note("lost", text, self.asset.path, document.line, place))


def _listed(fields: Fields, name: str) -> list[Any]:
    value = fields.raw(name)
    return value if type(value) is list else []


def _insert(items: list[Any], item: Any, place: tuple[int, int] | None) -> None:
    items.insert(place[0] if place and 0 <= place[0] < len(items) else len(items), item)
