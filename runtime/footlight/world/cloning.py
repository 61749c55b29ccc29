"""Copying objects: `instantiate` and `instantiate_many`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from footlight.errors import FootlightError
from footlight.maths import Vec2Like, to_vec2
from footlight.profiling import marker
from footlight.world import activity
from footlight.world.columns import as_items, index_of
from footlight.world.component import Component
from footlight.world.crowd import Crowd
from footlight.world.current import current_world
from footlight.world.entities import POSE_WIDTH, ROOT
from footlight.world.game_object import GameObject
from footlight.world.transform import Transform

if TYPE_CHECKING:
    from footlight.world.world import World

C = TypeVar("C", bound=Component)

#: An instance, its components to wake, and each copied thing by the `id` of its original.
_Made = tuple[GameObject, list[Component], dict[int, Any]]

_CLONE = "(Clone)"
_INSTANTIATE = marker("Instantiate", "Engine")


class Template:
    """Something other than an object that can be instantiated, such as a prefab."""

    def _fl_original(self, world: World) -> GameObject:
        """The dormant object on the world's shelf that instances are copied from."""
        raise NotImplementedError

    def _fl_one_off(self, world: World) -> GameObject | None:
        """A new object on the shelf that is to be the next instance itself, if it has one."""
        return None


@overload
def instantiate(
    original: C,
    position: Vec2Like | None = None,
    rotation: float | None = None,
    parent: GameObject | Transform | None = None,
) -> C: ...
@overload
def instantiate(
    original: GameObject | Template | None,
    position: Vec2Like | None = None,
    rotation: float | None = None,
    parent: GameObject | Transform | None = None,
) -> GameObject: ...
def instantiate(
    original: Any, position: Any = None, rotation: float | None = None, parent: Any = None
) -> Any:
    """Copy a prefab or an object with all below it. Its scripts are awake when this returns.

    Given a component, it copies that one's object and returns the matching component.
    References inside the copied tree point to the copies. `position` and `rotation` are in world
    space; without them the copy has the original's local pose under `parent`, or else its place
    in the world.
    """
    point = None if position is None else to_vec2(position)
    above = ROOT if parent is None else parent.game_object._entity.__index__()
    if type(original) is GameObject:
        source, make = original, _copy_tree
    elif isinstance(original, Template) and (one_off := original._fl_one_off(current_world())):
        source, make = one_off, _take_tree
    else:
        source, make = _source(original), _copy_tree
    world = source._world
    entities = world.entities
    if world.profiler.recorder is None:
        top, lively, copies = make(source, above)
    else:
        top, lively, copies = _recorded(make, source, above)
    if not above and entities.parent[source._entity] not in (ROOT, world.shelf):
        top.transform._take_pose(source.transform.position, source.transform._find_basis())
    if point is not None:
        if above:
            top.transform.position = point
        else:
            entities.pose_cells[top._entity * POSE_WIDTH] = point.x
            entities.pose_cells[top._entity * POSE_WIDTH + 1] = point.y
    if rotation is not None:
        top.transform.rotation = rotation
    made = top if original is source else copies.get(id(original), top)
    if lively:
        activity.sync(lively)
    return made


def instantiate_many(
    original: GameObject | Template | None,
    count: int,
    position: ArrayLike | None = None,
    parent: GameObject | Transform | None = None,
) -> Crowd:
    """Make `count` copies. `position` is an array of `count` world positions, or one for all.

    An object with no children is copied by whole columns, with no Python object for each copy,
    if its scripts are all `fl.Data`, or compiled and without callbacks that stay Python.
    """
    source = _source(original)
    world, entity = source._world, source._entity
    entities, name = world.entities, source.name + _CLONE
    if count < 0:
        raise ValueError(f"The count must be 0 or more, not {count}.")
    points = None if position is None else np.asarray(position, np.float64)
    if points is not None:
        if points.shape not in ((2,), (count, 2)):
            raise ValueError(f"Expected {count} positions of 2 numbers, not shape {points.shape}.")
        points = points if points.ndim == 2 else np.broadcast_to(points, (count, 2))
    plain = all(each._fl_copies_by_columns() for each in source._components)
    if not plain or entities.first_child[entity] or count < 2:
        places = [None] * count if points is None else points.tolist()
        copies = (instantiate(source, place, parent=parent) for place in places)
        made = [copy.handle if copy else 0 for copy in copies]
        return Crowd(world, name, np.array(made, np.int64))
    entities.check_room(len(entities) + count + 1)
    first = instantiate(source, parent=parent)._entity
    above = entities.parent[first]
    rest = entities.create_many(count - 1, first, name, above, world.active_scene)
    for table in world.tables.values():
        if first in table:
            table.add_many(rest, first)
    world.profiler.count("Instantiated", len(rest))
    index = index_of(rest)
    if points is not None:
        if parent is not None:
            frame = parent.transform
            axes = [frame.inverse_transform_vector(axis) for axis in ((1, 0), (0, 1))]
            points = (points - np.array(frame.position)) @ np.array(axes)
        places, given = as_items(entities.poses[:, :2]), as_items(np.ascontiguousarray(points))
        places[first], places[index] = given[0], given[1:]
    handles = np.empty(count, np.int64)
    handles[0] = entities.handle(first)
    entities.handles(rest, index, out=handles[1:])
    return Crowd(world, name, handles)


def _source(original: object) -> GameObject:
    if isinstance(original, GameObject | Component):
        return original.game_object
    if isinstance(original, Template):
        return original._fl_original(current_world())
    if original is None:
        raise FootlightError(
            "There is nothing to instantiate: the original is None. If it is a field, "
            "drag a prefab onto it in the inspector."
        )
    raise TypeError(f"Only a prefab or an object can be instantiated, not {original!r:.80}.")


def _recorded(make: Callable[[GameObject, int], _Made], source: GameObject, above: int) -> _Made:
    profiler = source._world.profiler
    profiler.count("Instantiated")
    profiler.begin(_INSTANTIATE)
    try:
        return make(source, above)
    finally:
        profiler.end()


def _take_tree(source: GameObject, above: int) -> _Made:
    """Move an object from the shelf to where its copy would be."""
    world, top = source._world, source._entity
    entities, transform = world.entities, source.transform
    entities.names[top] += _CLONE
    entities.scene[top] = world.active_scene
    entities.unlink(top)
    entities.link(top, above)
    transform._attach(world.object(above).transform if above else None, False)
    return source, activity.spread(entities, top), {}


def _copy_tree(source: GameObject, above: int) -> _Made:
    world, top = source._world, source._entity
    entities = world.entities
    below = entities.subtree(top)[1:] if entities.first_child[top] else ()
    copies: dict[int, Any] = {}
    pairs: list[tuple[Component, Component]] = []
    try:
        made = _copy_object(source, entities.names[top] + _CLONE, above, copies, pairs)
        for row in below:
            parent = copies[id(entities.objects[entities.parent[row]])]._entity
            _copy_object(world.object(row), entities.names[row], parent, copies, pairs)
        lively = []
        for twin, component in pairs:
            twin._fl_copy_links(component, copies)
            if twin._fl_lively:
                lively.append(twin)
    except Exception:
        if half_made := copies.get(id(source)):
            world.reaper.remove_now(half_made)
        raise
    return made, lively, copies


def _copy_object(
    original: GameObject,
    name: str,
    parent: int,
    copies: dict[int, Any],
    pairs: list[tuple[Component, Component]],
) -> GameObject:
    """One object without its children. `pairs` gets each new component and its original."""
    world = original._world
    entity = world.entities.create_like(original._entity, name, parent, world.active_scene)
    copy = copies[id(original)] = object.__new__(GameObject)._adopt(world, entity)
    if original._transform is not None:
        copies[id(original._transform)] = copy.transform
    for component in original._components:
        twin = copies[id(component)] = component._fl_clone(copy)
        copy._attach(twin)
        pairs.append((twin, component))
    return copy
