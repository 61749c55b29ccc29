"""The prefab that a map becomes, while it is being made."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pytiled_parser as tiled

from footlight import Vec2
from footlight.sdk import Record
from footlight_tiled.files import ProjectFiles
from footlight_tiled.properties import properties_component
from footlight_tiled.reading import Map
from footlight_tiled.shapes import pair
from footlight_tiled.tiles import Parts
from footlight_tiled.values import Data, Fault, ObjectId, converted

#: The properties that mean something to the importer, and that pass down from layers.
SETTINGS = {
    **dict.fromkeys(("is_trigger", "one_way", "solid", "collides"), bool),
    **dict.fromkeys(("sorting_layer", "tag"), str),
    **dict.fromkeys(("sorting_order", "physics_layer"), int),
}
_RANGES = {"physics_layer": range(32), "sorting_order": range(-(1 << 31), 1 << 31)}
WHITE = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Style:
    """What a layer or an object has from the layers above it."""

    visible: bool = True
    color: tuple[float, ...] = WHITE
    parallax: Vec2 = Vec2.one
    settings: Data = field(default_factory=dict)

    def with_own(self, visible: bool, opacity: float, properties: Data | None) -> Style:
        if visible and opacity == 1 and not properties:
            return self
        # Maps use these names for their own ends too, so a value that does not fit is only data.
        own = {
            name: value
            for name, value in (properties or {}).items()
            if type(value) is SETTINGS.get(name) and value in _RANGES.get(name, [value])
        }
        color = *self.color[:3], self.color[3] * min(max(opacity, 0), 1)
        return Style(self.visible and visible, color, self.parallax, self.settings | own)

    def within(self, layer: tiled.Layer) -> Style:
        style = self.with_own(layer.visible, layer.opacity, layer.properties)
        tint = layer.tint_color or (255,) * 4
        color = tuple(ours * theirs / 255 for ours, theirs in zip(style.color, tint, strict=True))
        return replace(style, color=color, parallax=self.parallax * layer.parallax_factor)

    @cached_property
    def labels(self) -> Record:
        """The tag and the physics layer of an object."""
        names = {"tag": "tag", "physics_layer": "layer"}
        return {names[name]: value for name, value in self.settings.items() if name in names}

    @cached_property
    def sorting(self) -> Record:
        return {name: value for name, value in self.settings.items() if name.startswith("sorting_")}

    def colliding(self, collider: Record, **usual: bool) -> Record:
        """A collider with the flags that the properties give it, or else the `usual` ones."""
        flags = usual | self.settings
        return collider | {name: True for name in ("is_trigger", "one_way") if flags.get(name)}


class Scene:
    """The map's top left corner is at the origin, and by default a tile is one unit wide."""

    def __init__(self, level: Map, files: ProjectFiles) -> None:
        self.level, self.files = level, files
        given = level.properties.get("pixels_per_unit", level.facts["tilewidth"])
        self.unit = converted(given, float, "The property pixels_per_unit")
        if self.unit < 0.001:
            raise Fault("The property pixels_per_unit must be above 0")
        self.parts = Parts(level, files, self.unit)
        self.records: list[Record] = []
        self.notes: dict[str, None] = {}
        #: The classes of objects for which the project has no prefab.
        self.without_prefab: dict[str, None] = {}
        self._ids: dict[str, int] = {}
        self._drawn: list[Record] = []
        self._behind_prefabs: int | None = None

    def in_units(self, pixels: Any) -> Vec2:
        return Vec2(pixels[0] / self.unit, -pixels[1] / self.unit)

    def add(self, wanted_id: str, name: str, parent: Record | None, **rest: Any) -> Record:
        """Tiled's ids are kept, so that overrides outlive edits. Old files have none."""
        self._ids[wanted_id] = count = self._ids.get(wanted_id, 0) + 1
        record = {"id": wanted_id if count == 1 else f"{wanted_id}-{count}", "name": name}
        if parent:
            record["parent"] = parent["id"]
        record |= rest
        self.records.append(record)
        return record

    def link(self, target: ObjectId) -> Record | None:
        known = target.number and target.number in self.level.object_ids
        return {"object": f"object{target.number}"} if known else None

    def described(self, class_name: str | None, values: Data | None, **shape: Any) -> list[Record]:
        """A Properties component, if there is anything to put in it."""
        if not (class_name or values or shape):
            return []
        return [properties_component(class_name, values or {}, self.files, self.link) | shape]

    def drawn(self, component: Record, style: Style, colored: bool = True) -> Record:
        """A component that draws in front of all that came before it."""
        if not style.visible:
            component["enabled"] = False
        if colored and style.color != WHITE:
            component["color"] = list(style.color)
        component |= style.sorting
        if "sorting_order" not in style.sorting:
            self._drawn.append(component)
        return component

    def again(self, drawn: Record) -> Record:
        """A copy of what `drawn` gave, in front of all that came before it."""
        copy = drawn.copy()
        if "sorting_order" not in copy:
            self._drawn.append(copy)
        return copy

    def note_prefab(self) -> None:
        self._behind_prefabs = len(self._drawn)

    def set_orders(self) -> None:
        """Order 0, which prefabs and other sprites mostly have, is where the last prefab is."""
        behind = len(self._drawn) if self._behind_prefabs is None else self._behind_prefabs
        for place, component in enumerate(self._drawn):
            component["sorting_order"] = place - behind + (place >= behind)


def transform(position: Vec2, rotation: float = 0.0, scale: Vec2 = Vec2.one) -> Record:
    record: Record = {"$type": "fl.Transform", "local_position": pair(position)}
    if rotation:
        record["local_rotation"] = float(rotation)
    if scale != Vec2.one:
        record["local_scale"] = pair(scale)
    return record


def turned(flips: int) -> tuple[bool, bool, int]:
    """A gid's three bits as two mirrorings and then a turn anticlockwise."""
    across, down, diagonal = bool(flips & 4), bool(flips & 2), flips & 1
    if not diagonal:
        return across, down, 0
    return (False, False, 270) if across and not down else (not down, across, 90)
