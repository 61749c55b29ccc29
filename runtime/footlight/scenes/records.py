"""From a world's objects to the records of a file."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from footlight import fields
from footlight.scenes.format import Record
from footlight.scenes.links import WorldLinks, component_id, stored_of
from footlight.scenes.script_data import ScriptData
from footlight.world import ColumnComponent, Component, GameObject, Transform, World
from footlight.world.entities import ACTIVE_SELF, IDENTITY_POSE, POSE_WIDTH, ROOT, UNTAGGED

_NUMBER = fields.FloatKind()


def class_of(component: Component) -> type[Component] | None:
    """The class whose fields a component has, or None if its script is missing."""
    return component._fl_class()


def field_data(component: Component, name: str) -> Any:
    """One field, or "enabled", in the form that files hold.

    Raises KeyError if there is no such field, and TypeError or ValueError if a running script has
    given it a value that files cannot hold.
    """
    if name == "enabled":
        return getattr(component, "enabled", True)
    cls, world = class_of(component), component.game_object._world
    field = fields.schema(cls).saved.get(name) if cls else None
    if type(component) is ScriptData:
        key = field.key_in(component._fl_data) if field else name
        return default_data(world, cls)[name] if key is None else component._fl_data[key]
    kept = component._fl_stored.kept if component._fl_stored else {}
    if field is None or name in kept:
        return kept[name]
    return field.kind.encode(component._fl_saved(name), WorldLinks(world))


def default_data(world: World, cls: Any) -> dict[str, Any]:
    """The file form of each default of a class. The result is shared: do not change it."""
    schema = fields.schema(cls)
    if schema.default_data is None:
        schema.default_data = {}
        for field in schema:
            with suppress(Exception):  # A default that fails is reported on Play.
                schema.default_data[field.name] = field.kind.encode(
                    field.default(), WorldLinks(world)
                )
    return schema.default_data


def component_record(component: Component) -> Record:
    """A component as a file holds it: all of a script's fields, and a built-in's changed ones."""
    if type(component) is ScriptData:
        return _script_record(component)
    if isinstance(component, Transform):
        return _transform_record(component.game_object)
    cls, world = type(component), component.game_object._world
    record: Record = {"$type": cls.type_name, "$id": component_id(component)}
    if not getattr(component, "enabled", True):
        record["enabled"] = False
    links = WorldLinks(world)
    built_in = isinstance(component, ColumnComponent) or component._fl_previewed
    for field in fields.schema(cls):
        if field.name in stored_of(component).kept:
            record[field.name] = None  # Holds its place in the line.
            continue
        value = component._fl_saved(field.name)
        if not (built_in and value == field.default()):
            try:
                record[field.name] = field.kind.encode(value, links)
            except (TypeError, ValueError):
                if not world.playing:
                    raise
    return record | stored_of(component).kept


def object_record(owner: GameObject) -> Record:
    """One object, without its children."""
    world, entity = owner._world, owner._entity
    entities = world.entities
    record: Record = {"id": owner.id, "name": entities.names[entity]}
    stored = owner._stored
    assert stored is not None
    if parent := entities.parent[entity]:
        record["parent"] = world.object(parent).id
    if not entities.flags[entity] & ACTIVE_SELF:
        record["active"] = False
    if entities.tags[entity] != UNTAGGED:
        record["tag"] = entities.tags[entity]
    if entities.layer[entity]:
        record["layer"] = entities.layer[entity]
    for key, value in stored.kept.items():
        record.setdefault(key, value)
    transform = _transform_record(owner)
    components = [] if stored.bare and len(transform) == 1 else [transform]
    record["components"] = components + [component_record(each) for each in owner._components]
    return record


def tree_records(world: World, tops: Iterable[GameObject] | None = None) -> list[Record]:
    """Some objects and all below them, or the whole world, each parent before its children."""
    entities = world.entities
    if tops is None:
        rows = entities.subtree(ROOT)[1:]
    else:
        rows = [row for top in tops for row in entities.subtree(top._entity)]
    return [object_record(world.object(row)) for row in rows]


def _transform_record(owner: GameObject) -> Record:
    start = owner._entity * POSE_WIDTH
    pose = owner._world.entities.pose_cells[start : start + POSE_WIDTH]
    record: Record = {"$type": Transform.type_name}
    stored = owner._transform._fl_stored if owner._transform is not None else None
    if stored and stored.id:
        record["$id"] = stored.id
    if pose != IDENTITY_POSE:
        links: Any = None
        x, y, rotation, scale_x, scale_y = [_NUMBER.encode(number, links) for number in pose]
        if x or y:
            record["local_position"] = [x, y]
        if rotation:
            record["local_rotation"] = rotation
        if scale_x != 1 or scale_y != 1:
            record["local_scale"] = [scale_x, scale_y]
        for component in owner._components:
            for name in component._fl_driven_pose():
                record.pop(name, None)
    return record | stored.kept if stored else record


def _script_record(script: ScriptData) -> Record:
    cls, data = script._fl_class(), script._fl_data
    if cls is None:
        known = script._fl_stored and script._fl_stored.id
        return {"$type": script._fl_type, **({"$id": known} if known else {}), **data}
    record: Record = {"$type": cls.type_name, "$id": component_id(script)}
    unknown = dict(data)
    if "enabled" in unknown:
        record["enabled"] = unknown.pop("enabled")
    defaults = default_data(script.game_object._world, cls)
    for field in fields.schema(cls):
        key = field.key_in(unknown)
        if key is not None:
            record[field.name] = unknown.pop(key)
        elif field.name in defaults:
            record[field.name] = defaults[field.name]
    return record | unknown
