"""The objects and components of a Unity scene or prefab."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from footlight_unity.fields import Fields, Reference, Scope
from footlight_unity.reader import Document

if TYPE_CHECKING:
    from footlight_unity.source import SourceAsset

GAME_OBJECT, TRANSFORM, SCRIPT, RECT_TRANSFORM, PREFAB_INSTANCE = 1, 4, 114, 224, 1001
TRANSFORMS = (TRANSFORM, RECT_TRANSFORM)

_LONGEST_PLACE = 8


class Component(Fields):
    """`name` is its type's, or its script's class name."""

    __slots__ = (
        "class_id",
        "file_id",
        "line",
        "links",
        "made",
        "name",
        "owner",
        "removed",
        "unread",
    )

    owner: UnityObject

    def __init__(self, document: Document, scope: Scope) -> None:
        super().__init__(document.fields, scope)
        self.class_id, self.file_id, self.line = document.class_id, document.file_id, document.line
        self.name = document.type_name
        if document.class_id == SCRIPT:
            self.name = scope.assets.scripts.name_of(self)
        self.label = self.name
        self.removed = False
        #: Whether it gave a Footlight component, and how to judge the fields that were not read.
        self.made = False
        self.unread: tuple[Mapping[str, Any], frozenset[str]] | None = None
        #: The references that were made to it.
        self.links: tuple[Reference, ...] | list[Reference] = ()

    @property
    def enabled(self) -> bool:
        """Whether its box is ticked."""
        return self.data.get("m_Enabled") != "0"

    def link(self) -> Reference:
        """A reference to it."""
        if self.class_id in TRANSFORMS:
            return self.owner.link()
        link = {"object": self.owner.id, "component": self.file_id}
        if not isinstance(self.links, list):
            self.links = []
        self.links.append(link)
        return link


class UnityObject:
    """A GameObject. `id` is the one that it has in the Footlight file."""

    __slots__ = (
        "children",
        "components",
        "depth",
        "facing",
        "fields",
        "id",
        "line",
        "parent",
        "pose",
        "prefab",
        "removed",
        "within",
    )

    def __init__(self, document: Document, scope: Scope) -> None:
        self.fields = Fields(document.fields, scope, "GameObject")
        self.id, self.line = document.file_id, document.line
        self.parent: UnityObject | None = None
        self.children: list[UnityObject] = []
        self.components: list[Component] = []
        self.removed = False
        #: The top object of the outermost instance that it is in, and that one's prefab.
        self.within: UnityObject | None = None
        self.prefab: SourceAsset | None = None
        #: Its fl.Transform record.
        self.pose: dict[str, Any] = {}
        #: Its z in the world, and what a unit of its own z is there.
        self.depth, self.facing = 0.0, 1.0

    @property
    def owner(self) -> UnityObject:
        """Itself, so that an object and a component can be asked alike."""
        return self

    @property
    def name(self) -> str:
        """Its name."""
        return self.fields.text("m_Name")

    @property
    def place(self) -> str:
        """The names that lead to it."""
        names, above = [self.name], self.parent
        while above is not None and len(names) < _LONGEST_PLACE:
            names.append(above.name)
            above = above.parent
        return "/".join(["…"] * (above is not None) + names[::-1])

    @property
    def transform(self) -> Component | None:
        """Its Transform or RectTransform."""
        return next((each for each in self.components if each.class_id in TRANSFORMS), None)

    def get(self, kind: int | str) -> Component | None:
        """Its first component of a class id, or of a name such as "Image"."""
        return next((each for each in self.components if kind in (each.class_id, each.name)), None)

    def link(self) -> Reference:
        """A reference to it."""
        return {"object": self.id}


def below(tops: list[UnityObject]) -> list[UnityObject]:
    """Some objects and all below them, in the order of the hierarchy."""
    found, waiting = [], tops[::-1]
    while waiting:
        found.append(each := waiting.pop())
        waiting += each.children[::-1]
    return found
