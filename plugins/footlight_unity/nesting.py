"""Which prefabs can be filled in: those that are readable, in no circle, and within the limits."""

from __future__ import annotations

from footlight.sdk import (
    DEEPEST_NESTING,
    MOST_OBJECTS_IN_PREFAB,
    FootlightError,
)
from footlight_unity.fields import file_id
from footlight_unity.objects import GAME_OBJECT, PREFAB_INSTANCE
from footlight_unity.reader import Document
from footlight_unity.source import SourceAsset, UnityProject

MOST_OBJECTS_IN_SCENE = 250_000
#: With its components, an object is a few documents. This bounds what instances can multiply.
_MOST_PARTS_PER_OBJECT = 6


def instances_in(documents: list[Document]) -> list[Document]:
    """The prefab instances whose objects are not in the file itself."""
    found = [d for d in documents if d.class_id == PREFAB_INSTANCE and not d.stripped]
    if not found:
        return found
    # An old prefab has a document for itself, and a very old scene holds each instance in full.
    whole = {file_id(d.fields.get("m_PrefabInternal")) for d in documents if not d.stripped}
    return [d for d in found if d.file_id not in whole and d.fields.get("m_IsPrefabParent") != "1"]


def source_guid(instance: Document) -> str:
    """The GUID of an instance's prefab."""
    source = instance.fields.get("m_SourcePrefab") or instance.fields.get("m_ParentPrefab")
    return str(source.get("guid", "unknown")) if type(source) is dict else "unknown"


class _TooDeep(Exception):
    pass


class Nesting:
    """Measures each file once, before any of its instances is filled in."""

    def __init__(self, source: UnityProject) -> None:
        self._source = source
        self._problems: dict[SourceAsset, FootlightError] = {}
        #: How many objects and documents a file has with its instances, and how deep they nest.
        self._sizes: dict[SourceAsset, tuple[int, int, int]] = {}

    def problem(self, asset: SourceAsset) -> FootlightError | None:
        """Why a scene or prefab cannot be imported, if it cannot."""
        try:
            self._measure(asset, [])
        except _TooDeep:
            self.refuse(asset, _too_deep(asset))
        return self._problems.get(asset)

    def refuse(self, asset: SourceAsset, error: FootlightError) -> None:
        """Note a fault that was found later."""
        self._problems.setdefault(asset, error)

    def _measure(self, asset: SourceAsset, trail: list[SourceAsset]) -> None:
        if asset in self._sizes or asset in self._problems:
            return
        if asset in trail:
            circle = trail[trail.index(asset) :]
            names = " > ".join(each.path for each in (*circle, asset))
            for each in circle:
                error = FootlightError(f"A prefab cannot contain itself: {names}.", each.path)
                self.refuse(each, error)
            return
        if len(trail) > 4 * DEEPEST_NESTING:
            raise _TooDeep
        try:
            self._sizes[asset] = self._size(asset, trail)
        except FootlightError as error:
            self.refuse(asset, error)

    def _size(self, asset: SourceAsset, trail: list[SourceAsset]) -> tuple[int, int, int]:
        documents = asset.documents
        objects = sum(each.class_id == GAME_OBJECT and not each.stripped for each in documents)
        parts, depth = len(documents), 0
        for instance in instances_in(documents):
            nested = self._source.find(source_guid(instance))
            if nested is not None and nested.ending == ".prefab":
                self._measure(nested, [*trail, asset])
                inner = (1, 0, 0) if nested in self._problems else self._sizes[nested]
                objects, parts, depth = objects + inner[0], parts + inner[1], max(depth, inner[2])
        is_prefab = asset.ending == ".prefab"
        most = MOST_OBJECTS_IN_PREFAB if is_prefab else MOST_OBJECTS_IN_SCENE
        if is_prefab and depth >= DEEPEST_NESTING:
            raise _too_deep(asset)
        for count, limit, what in (
            (objects, most, "objects"),
            (parts, most * _MOST_PARTS_PER_OBJECT, "components"),
        ):
            if count > limit:
                reason = f"With its prefabs it has {count:,} {what}, over the limit of {limit:,}."
                raise FootlightError(reason, asset.path)
        return objects, parts, depth + 1


def _too_deep(asset: SourceAsset) -> FootlightError:
    return FootlightError(f"Prefabs nest over {DEEPEST_NESTING} deep here, the limit.", asset.path)
