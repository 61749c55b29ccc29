"""Reading what the selected objects have in common, in slices that leave the editor responsive."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from operator import ne
from typing import Any

import numpy as np

from footlight import fields
from footlight.scenes import ScriptData, class_of, field_data
from footlight.ui import RectTransform
from footlight.world import Component, GameObject, Transform
from footlight.world.column_access import column, rows_of
from footlight.world.column_component import is_only_a_column
from footlight_editor.model.editing.operations import PROPERTIES
from footlight_editor.widgets.fields.values import MIXED, Unreadable, brief, common

#: A type's name, and which of an object's components of that type it is.
Key = tuple[str, int]

_OBJECTS_A_STEP, _FEWEST_WORTH_ARRAYS = 250, 16


@dataclass
class Group:
    """One component of each object. `cls` is None if their script is missing."""

    key: Key
    cls: type[Component] | None
    components: list[Component]
    data: dict[str, Any]
    """Each field, "enabled", and the keys that are only kept."""


@dataclass
class Survey:
    objects: list[GameObject] = field(default_factory=list)
    properties: dict[str, Any] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    partial: bool = False
    """Whether some components are left out, since not every object has them."""

    def read(self, objects: Iterator[GameObject]) -> Iterator[None]:
        """Take the objects in, pausing after every few."""
        while some := list(islice(filter(None, objects), _OBJECTS_A_STEP)):
            if not self.objects:
                self.properties = properties_of(some[0])
                self.groups = [_begin(key, each) for key, each in _keyed(some[0]).items()]
                self.objects.append(some.pop(0))
            if some:
                yield from self._add(some)
            yield

    def _add(self, owners: list[GameObject]) -> Iterator[None]:
        self.objects += owners
        for name, data in self.properties.items():
            if data is not MIXED and any(map(partial(ne, data), map(PROPERTIES[name], owners))):
                self.properties[name] = MIXED
        found = list(map(_keyed, owners))
        keys = set(found[0]).intersection(*found)
        shared = [group for group in self.groups if group.key in keys]
        self.partial |= len(shared) < max(len(self.groups), *map(len, found))
        self.groups, unread = shared, []
        for group in shared:
            components = [each[group.key] for each in found]
            group.components += components
            unread.append((group, _worth_reading(components, group.data)))
        for group, by_name in unread:
            for name, components in by_name.items():
                for component in components:
                    if component and group.data[name] is not MIXED:
                        group.data[name] = common(group.data[name], _shown(component, name))
                        yield


def _worth_reading(components: list[Any], data: dict[str, Any]) -> dict[str, list[Component]]:
    """For each field that is not mixed yet, components that stand for all of these."""
    found = {name: components for name in data if data[name] is not MIXED}
    world, cls = components[0].game_object._world, class_of(components[0])
    in_columns = cls is Transform or (cls in world.tables and cls is not RectTransform)
    plain = (
        type(each) is not ScriptData and not (each._fl_stored and each._fl_stored.kept)
        for each in components
    )
    if cls is None or not in_columns or len(components) < _FEWEST_WORTH_ARRAYS or not all(plain):
        return found
    rows = rows_of(world, cls, np.array([each.game_object._entity for each in components]))
    for name in found:
        if cls is Transform:
            cells = rows * 0 if name == "enabled" else column(world, cls, name)[rows]
        elif name in world.tables[cls].layout and is_only_a_column(cls, name, "fget"):
            cells = getattr(world.tables[cls].arrays, name)[rows]
        else:
            continue
        if cls is not Transform and name in world.tables[cls].palettes:
            places = np.unique(cells, return_index=True)[1].tolist()
        else:  # Each number is either the same in all, or differs first in one of these.
            places = [0, *(cells != cells[0]).reshape(len(rows), -1).argmax(axis=0).tolist()]
        found[name] = [components[place] for place in dict.fromkeys(places)]
    return found


def properties_of(owner: GameObject) -> dict[str, Any]:
    return {name: read(owner) for name, read in PROPERTIES.items()}


def read_field(component: Component, name: str) -> Any:
    """As `field_data`, but it never raises, whatever a running script has done to the field."""
    try:
        return field_data(component, name)
    except Exception:
        with suppress(Exception):
            return Unreadable(brief(getattr(component, name)))
        return Unreadable("Its value")


def _shown(component: Component, name: str) -> Any:
    """What a layout has worked out is shown, though the file keeps its own value."""
    if isinstance(component, RectTransform) and component.driven_by(name):
        return list(getattr(component, name))
    return read_field(component, name)


def _keyed(owner: GameObject) -> dict[Key, Component]:
    found: dict[Key, Component] = {}
    for component in (owner.transform, *owner._components):
        name, number = component.type_name, 0
        while (name, number) in found:
            number += 1
        found[name, number] = component
    return found


def _begin(key: Key, component: Component) -> Group:
    cls = Transform if isinstance(component, Transform) else class_of(component)
    known = list(fields.schema(cls)) if cls else []
    if type(component) is ScriptData:
        kept = component._fl_data
    else:
        kept = component._fl_stored.kept if component._fl_stored else {}
    used = {each.key_in(kept) for each in known}
    names = ["enabled", *(each.name for each in known if not each.options.hidden)]
    names += (name for name in kept if name not in used and not name.startswith("$"))
    return Group(key, cls, [component], {name: _shown(component, name) for name in names})
