"""Finding components by their class."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from footlight.world import ColumnComponent, Component, GameObject, Transform, World, current_world
from footlight.world.game_object import SEARCH

T = TypeVar("T")


def find_object_of_type(kind: type[T], include_inactive: bool = False) -> T | None:
    """A component of this class on an active object, or None. It searches: keep the result."""
    found = _search(kind, include_inactive, 1)
    return found[0] if found else None


def find_objects_of_type(kind: type[T], include_inactive: bool = False) -> list[T]:
    """Every component of this class on an active object, enabled or not."""
    return _search(kind, include_inactive, None)


def _search(kind: type[T], include_inactive: bool, most: int | None) -> list[T]:
    if not isinstance(kind, type):
        raise TypeError(f"Expected a component class such as a Behaviour, not {kind!r:.80}.")
    world = current_world()
    world.profiler.begin(SEARCH)
    try:
        return list(islice(_matches(world, kind, include_inactive), most))
    finally:
        world.profiler.end()


def _matches(world: World, kind: type[Any], include_inactive: bool) -> Iterator[Any]:
    active = world.entities.active
    if include_inactive or not world.playing or kind in (GameObject, Component, Transform):
        owners = [each for each in world.objects() if include_inactive or active[each._entity]]
        if kind is GameObject:
            return iter(owners)
        return (each for owner in owners for each in owner.get_components(kind))
    tables = [table for cls, table in world.tables.items() if issubclass(cls, kind)]
    in_columns = (
        each
        for table in tables
        for row in table.arrays.entity[: table.count].data
        if active[row]
        for each in world.object(row)._components
        if type(each) is table.cls
    )
    if issubclass(kind, ColumnComponent):
        return in_columns
    in_objects = (
        each
        for owner in world.entities.objects
        if owner is not None
        for each in owner._components
        if isinstance(each, kind) and active[owner._entity] and type(each) not in world.tables
    )
    return chain(in_objects, in_columns)
