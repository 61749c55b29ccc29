"""References from built-in components to what an edit removes.

Scripts are edited as data, so theirs outlive their targets. A built-in component holds the target
itself; its reference is kept as data too, until an undo brings the target back.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress

from footlight import fields
from footlight.assets import Asset
from footlight.scenes import WorldLinks, field_data
from footlight.scenes.copies import targets_in
from footlight.scenes.links import stored_of
from footlight.world import Component, World


def keep_links(world: World, object_ids: Collection[str]) -> None:
    """Before some objects, or components of them, are removed: keep what refers to them."""
    for component, field in _links(world):
        if getattr(component, field.name):
            data = field_data(component, field.name)
            if any(target in object_ids for target in targets_in(data)):
                stored_of(component).kept[field.name] = data


def restore_links(world: World) -> None:
    """Turn each kept reference whose target exists into a live one."""
    for component, field in _links(world):
        kept = component._fl_stored.kept if component._fl_stored else {}
        if field.name in kept:
            links = WorldLinks(world)
            with suppress(TypeError, ValueError):
                value = field.kind.decode(kept[field.name], links)
                if not links.missing:
                    setattr(component, field.name, value)
                    del kept[field.name]


def _links(world: World) -> Iterator[tuple[Component, fields.Field]]:
    for cls, table in [] if world.playing else list(world.tables.items()):
        linking = [field for field in fields.schema(cls) if _can_refer(field.kind)]
        for entity in table.arrays.entity[: table.count].tolist() if linking else ():
            for component in world.object(entity)._components if entity else ():
                yield from ((component, field) for field in linking if type(component) is cls)


def _can_refer(kind: fields.Kind) -> bool:
    """Whether a field can hold an object or a component: by itself, or in a list of records."""
    if isinstance(kind, fields.ListKind):
        return _can_refer(kind.item)
    if isinstance(kind, fields.DataclassKind):
        return any(_can_refer(field.kind) for field in fields.schema(kind.cls))
    return isinstance(kind, fields.ReferenceKind) and not issubclass(kind.cls, Asset)
