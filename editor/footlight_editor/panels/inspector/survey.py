"""Reading what the selected objects have in common, in slices that leave the editor responsive."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from footlight import fields
from footlight.scenes import ScriptData, class_of, field_data
from footlight.ui import RectTransform
from footlight.world import Component, GameObject, Transform
from footlight_editor.widgets.fields.values import MIXED, Unreadable, brief, common

#: A type's name, and which of an object's components of that type it is.
Key = tuple[str, int]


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

    def read(self, objects: list[GameObject]) -> Iterator[None]:
        """Take the objects in, pausing after each."""
        for owner in filter(None, objects):
            components = _keyed(owner)
            if self.objects:
                self._add(owner, components)
            else:
                self.properties = properties_of(owner)
                self.groups = [_begin(key, each) for key, each in components.items()]
            self.objects.append(owner)
            yield

    def _add(self, owner: GameObject, components: dict[Key, Component]) -> None:
        self.properties = common(self.properties, properties_of(owner))
        shared = [group for group in self.groups if group.key in components]
        self.partial |= len(shared) < max(len(self.groups), len(components))
        self.groups = shared
        for group in shared:
            component = components[group.key]
            group.components.append(component)
            for name, data in list(group.data.items()):
                if data is not MIXED:
                    group.data[name] = common(data, _shown(component, name))


def properties_of(owner: GameObject) -> dict[str, Any]:
    return {"active": owner.active_self, "name": owner.name, "tag": owner.tag, "layer": owner.layer}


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
