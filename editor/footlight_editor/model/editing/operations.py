"""The few changes from which every edit is made. Applying one returns the one that undoes it.

They name their targets by id and hold values as files do, so they outlive the objects themselves
and can be carried from Play to the scene.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, ClassVar, Protocol

from footlight.scenes import (
    Builder,
    Record,
    ScriptData,
    component_record,
    field_data,
    tree_records,
)
from footlight.scenes.links import component_id, find_component, stored_of
from footlight.scenes.records import class_of
from footlight.world import Component, GameObject, Transform, World
from footlight.world.entities import ROOT
from footlight_editor.model.editing.lost_links import keep_links, restore_links

#: As a value: the key is not there at all.
ABSENT: Any = object()

#: A component's `$id`, or its place after the Transform if it has none. None is the Transform.
ComponentKey = str | int | None
_LONGEST_VALUE = 40
#: What reads each property of an object.
PROPERTIES = {
    "active": attrgetter("active_self"),
    **{name: attrgetter(name) for name in ("name", "tag", "layer")},
}


class TargetGone(LookupError):
    """What an operation names does not exist, as when a running game has destroyed it."""


class FileCommand(Protocol):
    """A change to the project's files. Either method may raise FootlightError."""

    @property
    def label(self) -> str: ...

    def apply(self) -> None: ...

    def revert(self) -> None: ...


class AlreadyDone:
    """A FileCommand for a change that was made just before it is pushed."""

    label: str
    _pushed = False

    def apply(self) -> None:
        if self._pushed:
            self.redo()
        self._pushed = True

    def redo(self) -> None:
        raise NotImplementedError


def find_object(world: World, object_id: str) -> GameObject:
    found = world.by_id.get(object_id)
    if found is None:
        raise TargetGone(object_id)
    return found


def next_sibling(owner: GameObject) -> GameObject | None:
    """The object after this one among its parent's children."""
    world = owner._world
    following = world.entities.next[owner._entity]
    return world.object(following) if following else None


def key_of(component: Component) -> ComponentKey:
    if isinstance(component, Transform):
        return None
    if class_of(component) is not None or (component._fl_stored and component._fl_stored.id):
        owner, wanted = component.game_object, component_id(component)
        if find_component(owner, wanted) is component:
            return wanted
    return place_of(component)


def place_of(component: Component) -> int:
    """A component's place after the Transform."""
    return [each is component for each in component.game_object._components].index(True)


def data_of(component: Component, name: str) -> Any:
    """A field in its file form, or ABSENT if it has none."""
    try:
        return field_data(component, name)
    except (KeyError, TypeError, ValueError):
        return ABSENT


def in_words(data: Any) -> str:
    """A value in its file form, short enough for a line of a list."""
    if isinstance(data, dict) and data.keys() & {"path", "object"}:
        return str(data.get("path", "an object"))
    if isinstance(data, list) and all(type(number) is float for number in data):
        text = f"({', '.join(map(in_words, data))})"
    elif data is None or data is ABSENT:
        text = "nothing"
    else:
        text = f"{data:g}" if type(data) is float else str(data)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def find_keyed(world: World, object_id: str, key: ComponentKey) -> Component:
    owner = find_object(world, object_id)
    if key is None:
        return owner.transform
    if isinstance(key, str):
        found = find_component(owner, key)
    else:
        found = owner._components[key] if key < len(owner._components) else None
    if found is None:
        raise TargetGone(key)
    return found


@dataclass(frozen=True)
class Operation:
    object_id: str
    #: Whether the hierarchy or an object's list of components changes.
    structural: ClassVar[bool] = True

    @property
    def slot(self) -> Hashable | None:
        """What it overwrites whole, so that of several in a row only one need be kept."""
        return None

    def parts(self) -> list[Operation]:
        """The same change, as operations that each concern one object."""
        return [self]

    def apply(self, world: World) -> Operation:
        raise NotImplementedError


@dataclass(frozen=True)
class SetFields(Operation):
    component: ComponentKey
    data: dict[str, Any]
    structural = False

    @property
    def slot(self) -> Hashable:
        return self.object_id, self.component, next(iter(self.data), None)

    def apply(self, world: World) -> Operation:
        component = find_keyed(world, self.object_id, self.component)
        if type(component) is ScriptData:
            old = _exchange(component._fl_data, self.data)
        else:
            old = {name: data_of(component, name) for name in self.data}
            given = {name: value for name, value in self.data.items() if value is not ABSENT}
            for name in self.data.keys() - given.keys():
                stored_of(component).kept.pop(name, None)
            Builder(world).fill(component, given)
        return SetFields(self.object_id, self.component, old)


@dataclass(frozen=True)
class SetProperty(Operation):
    """The name, tag or layer of an object, or whether it is "active"."""

    name: str
    value: Any
    structural = False

    @property
    def slot(self) -> Hashable:
        return self.object_id, self.name

    def apply(self, world: World) -> Operation:
        owner = find_object(world, self.object_id)
        old = PROPERTIES[self.name](owner)
        if self.name == "active":
            owner.set_active(self.value)
        else:
            setattr(owner, self.name, self.value)
        return replace(self, value=old)


@dataclass(frozen=True)
class SetKept(Operation):
    """Keys of an object's record that the world only keeps, such as the link to its prefab."""

    data: dict[str, Any]

    def apply(self, world: World) -> Operation:
        stored = find_object(world, self.object_id)._stored
        assert stored is not None
        world.entities.version += 1
        return replace(self, data=_exchange(stored.kept, self.data))


@dataclass(frozen=True)
class Insert(Operation):
    """An object and all below it. `before` is a sibling's id, or None to come last."""

    records: list[Record]
    before: str | None
    #: The objects for which the file listed no Transform, so that it lists none again.
    bare: tuple[str, ...] = ()

    def apply(self, world: World) -> Operation:
        parent = self.records[0].get("parent")
        if parent is not None and world.playing:
            find_object(world, parent)
        builder = Builder(world)
        top = builder.build(self.records)[0]
        restore_links(world, builder.objects)
        for object_id in self.bare:
            if stored := builder.objects[object_id]._stored:
                stored.bare = True
        if top:
            _put_before(top, self.before)
        return Remove(self.object_id)


@dataclass(frozen=True)
class Remove(Operation):
    def apply(self, world: World) -> Operation:
        top = find_object(world, self.object_id)
        records = tree_records(world, [top])
        every = (world.by_id[record["id"]] for record in records)
        bare = tuple(each.id for each in every if each._stored and each._stored.bare)
        inverse = Insert(self.object_id, records, _id_of(next_sibling(top)), bare)
        keep_links(world, {record["id"] for record in records})
        world.reaper.remove_now(top)
        return inverse


@dataclass(frozen=True)
class Move(Operation):
    """A new parent or a new place among siblings. The local pose stays."""

    parent: str | None
    before: str | None

    def apply(self, world: World) -> Operation:
        owner = find_object(world, self.object_id)
        inverse = Move(self.object_id, _id_of(owner.parent), _id_of(next_sibling(owner)))
        owner.set_parent(None if self.parent is None else find_object(world, self.parent), False)
        if owner:
            _put_before(owner, self.before)
        return inverse


@dataclass(frozen=True)
class InsertComponent(Operation):
    record: Record
    place: int

    def apply(self, world: World) -> Operation:
        owner, builder = find_object(world, self.object_id), Builder(world)
        component = builder.add_component(owner, self.record)
        owner._components.insert(self.place, owner._components.pop())
        inverse = RemoveComponent(self.object_id, key_of(component))
        builder.link()
        restore_links(world, {self.object_id})
        builder.wake()
        return inverse


@dataclass(frozen=True)
class RemoveComponent(Operation):
    component: ComponentKey

    def apply(self, world: World) -> Operation:
        component = find_keyed(world, self.object_id, self.component)
        inverse = InsertComponent(self.object_id, component_record(component), place_of(component))
        keep_links(world, {self.object_id})
        world.reaper.remove_now(component)
        restore_links(world, {self.object_id})
        return inverse


@dataclass(frozen=True)
class MoveComponent(Operation):
    component: ComponentKey
    place: int

    def apply(self, world: World) -> Operation:
        component = find_keyed(world, self.object_id, self.component)
        components, old = component.game_object._components, place_of(component)
        components.insert(self.place, components.pop(old))
        world.entities.version += 1
        return MoveComponent(self.object_id, key_of(component), old)


@dataclass(frozen=True)
class FileOperation(Operation):
    """It names no object, and does not make the scene unsaved."""

    object_id: str = field(default="", kw_only=True)
    structural = False


@dataclass(frozen=True)
class ChangeFiles(FileOperation):
    command: FileCommand
    forward: bool = True

    def apply(self, world: World) -> Operation:
        if self.forward:
            self.command.apply()
        else:
            self.command.revert()
        return replace(self, forward=not self.forward)


def _exchange(target: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    old = {key: target.get(key, ABSENT) for key in values}
    for key, value in values.items():
        if value is ABSENT:
            target.pop(key, None)
        else:
            target[key] = value
    return old


def _id_of(owner: GameObject | None) -> str | None:
    return owner.id if owner else None


def _put_before(owner: GameObject, sibling_id: str | None) -> None:
    sibling = owner._world.by_id.get(sibling_id)
    beside = sibling is not None and sibling is not owner and sibling.parent is owner.parent
    owner._move_before(sibling._entity if sibling is not None and beside else ROOT)
