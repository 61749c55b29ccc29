"""References from built-in components to what an edit removes.

Scripts are edited as data, so theirs outlive their targets. A built-in component holds the target
itself; its reference is kept as data too, until an undo brings the target back.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from footlight import fields
from footlight.assets import Asset
from footlight.scenes import WorldLinks, field_data
from footlight.scenes.copies import targets_in
from footlight.scenes.links import Waiting, stored_of
from footlight.world import Component, Table, World


def keep_links(world: World, object_ids: Collection[str]) -> None:
    """Before some objects, or components of them, are removed: keep what refers to them."""
    for component, field in () if world.playing else world.service(_Links).to(object_ids):
        data = field_data(component, field.name)
        if targets := [target for target in targets_in(data) if target in object_ids]:
            stored_of(component).kept[field.name] = data
            world.service(Waiting).add(component, targets)


def restore_links(world: World, object_ids: Collection[str]) -> None:
    """Some objects, or components of them, have come: make the kept references to them live."""
    waiting = world.service(Waiting)
    owners = {owner for target in object_ids for owner in waiting.pop(target, ())}
    for owner in filter(None, map(world.by_id.get, owners)):
        for component in owner._components:
            cls: type = type(component)
            for field in _linking(cls) if cls in world.tables else ():
                _restore(world, component, field)


def _restore(world: World, component: Component, field: fields.Field) -> None:
    kept = component._fl_stored.kept if component._fl_stored else {}
    if field.name in kept:
        links = WorldLinks(world)
        with suppress(TypeError, ValueError):
            value = field.kind.decode(kept[field.name], links)
            if not links.missing:
                setattr(component, field.name, value)
                del kept[field.name]
                return
        world.service(Waiting).add(component, targets_in(kept[field.name]))


class _Links:
    """One world's service: by an object's id, the values of each palette that refer to it."""

    def __init__(self, world: World) -> None:
        self._world = world
        #: By table and field: the palette's values, how many have been read, and their places.
        self._read: dict[Any, tuple[list[Any], int, dict[str, list[int]]]] = {}

    def to(self, object_ids: Collection[str]) -> Iterator[tuple[Component, fields.Field]]:
        """The fields that may refer to these objects or their components."""
        for cls, table in list(self._world.tables.items()):
            for field in _linking(cls):
                places = self._places(table, field)
                if found := [place for key in places.keys() & object_ids for place in places[key]]:
                    rows = np.isin(getattr(table.arrays, field.name)[: table.count], found)
                    for entity in filter(None, table.arrays.entity[: table.count][rows].tolist()):
                        own = self._world.object(entity)._components
                        yield from ((each, field) for each in own if type(each) is cls)

    def _places(self, table: Table, field: fields.Field) -> dict[str, list[int]]:
        values = table.palettes[field.name].values
        known, count, places = self._read.get((table, field.name), (None, 0, {}))
        if known is not values:  # The palette has been numbered anew.
            count, places = 0, defaultdict(list)
        for place in range(count, len(values)):
            with suppress(TypeError, ValueError):
                for target in targets_in(field.kind.encode(values[place], WorldLinks(self._world))):
                    places[target].append(place)
        self._read[table, field.name] = values, len(values), places
        return places


@lru_cache(256)
def _linking(cls: type) -> list[fields.Field]:
    return [field for field in fields.schema(cls) if _can_refer(field.kind)]


def _can_refer(kind: fields.Kind) -> bool:
    """Whether a field can hold an object or a component: by itself, or in a list of records."""
    if isinstance(kind, fields.ListKind):
        return _can_refer(kind.item)
    if isinstance(kind, fields.DataclassKind):
        return any(_can_refer(field.kind) for field in fields.schema(kind.cls))
    return isinstance(kind, fields.ReferenceKind) and not issubclass(kind.cls, Asset)
