"""Where an object stands in a prefab's instance, and the edits that this rules out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from footlight.errors import FootlightError
from footlight.scenes import Record
from footlight.scenes.format import LINK, root_among
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.instances import Instance
from footlight.world import GameObject, World


class Place(NamedTuple):
    """Where an object is in its outermost instance. The top object's `inner` id is ""."""

    instance: Instance
    inner: str


def raw_link(owner: GameObject) -> dict[str, Any] | None:
    """The link of an instance's top object, nested or not."""
    return owner._stored.kept.get(LINK) if owner._stored else None


def place_of(owner: GameObject) -> Place | None:
    """None for an object that comes from no prefab, and for all of a running game's."""
    if not owner or owner._world.playing:
        return None
    chain = [owner]
    while "/" in chain[-1].id and (above := chain[-1].parent):
        chain.append(above)
    place = None
    for each in reversed(chain):
        if place and (inner := place.instance.inner_of(each.id, place.inner)) is not None:
            place = Place(place.instance, inner)
        elif link := raw_link(each):
            place = Place(owner._world.service(Prefabs).instance(each.id, link), "")
        else:
            place = None
    return place


def refuse_if_in_prefab(owner: GameObject, what: str) -> None:
    """Raise for an object that is below the top of an instance."""
    if (place := place_of(owner)) and place.inner:
        root = owner._world.by_id[place.instance.root_id]
        raise FootlightError(
            f"{owner.name} comes from the prefab of {root.name}, so it cannot be {what}. "
            f"Open the prefab to change it there, or unpack {root.name}."
        )


def refuse_circle(world: World, records: Iterable[Record], path: str) -> None:
    """Raise if some expanded records cannot go into the prefab at `path`."""
    prefabs = world.service(Prefabs)
    for record in records:
        if LINK in record and prefabs.contains(file := prefabs.file(record[LINK]["prefab"]), path):
            through = "" if file.path == path else f", and {file.path} has it inside"
            raise FootlightError(f"A prefab cannot contain itself{through}.", path)


def ids_are_free(world: World, records: list[Record]) -> bool:
    """Whether records can keep their ids: none is in use, or belongs to an instance."""
    for record in records:
        root = root_among(record["id"], world.by_id)
        if record["id"] in world.by_id or (root is not None and raw_link(world.by_id[root])):
            return False
    return True
