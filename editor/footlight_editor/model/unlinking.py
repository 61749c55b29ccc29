"""Built-in components hold live references, which undoing a removal would not bring back."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

from footlight.scenes import WorldLinks, field_data
from footlight.world import Component, GameObject, World
from footlight_editor.model.operations import SetFields, key_of

Referent = GameObject | Component


def unlinkings(world: World, loses: Callable[[Component, Referent], bool]) -> list[SetFields]:
    """What clears each reference for which `loses(holder, target)`. Apply them before removing."""
    links, found = WorldLinks(world), []
    for holder, name, targets in _references(world):
        if lost := [links.encode(target) for target in targets if loses(holder, target)]:
            data = {name: _without(field_data(holder, name), lost)}
            found.append(SetFields(holder.game_object.id, key_of(holder), data))
    return found


def _references(world: World) -> Iterator[tuple[Component, str, list[Referent]]]:
    for kind, table in list(world.tables.items()):
        for name in getattr(kind, "_fl_link_fields", ()):
            values = table.palettes[name].values if name in table.palettes else ()
            column, owners = getattr(table.arrays, name), table.arrays.entity
            for index, value in enumerate(values):
                if targets := list(_referents(value)):
                    rows = owners[: table.count][column[: table.count] == index].tolist()
                    holders = (world.object(row).get_component(kind) for row in rows if row)
                    yield from ((holder, name, targets) for holder in holders if holder)


def _referents(value: Any) -> Iterator[Referent]:
    if isinstance(value, Referent):
        yield from [value] if value else []
    elif isinstance(value, tuple):
        for item in value:
            yield from _referents(item)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _referents(getattr(value, field.name))


def _without(data: Any, lost: list[Any]) -> Any:
    if data in lost:
        return None
    if isinstance(data, list):
        return [_without(item, lost) for item in data]
    if isinstance(data, dict):
        return {key: _without(item, lost) for key, item in data.items()}
    return data
