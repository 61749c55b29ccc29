"""What has kept changing in a running game's UI."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from footlight.ui.changes import Dirty, Rebatch
from footlight.ui.queries import rebatches
from footlight.world import GameObject, World

#: How far back it looks.
FRAMES = 600
_REBUILDING = Dirty.VERTICES | Dirty.MATERIAL


class Cause(NamedTuple):
    """A property that made a canvas work. `id` is the object's, or None if that is gone."""

    id: str | None
    name: str
    property: str
    canvas: str


@dataclass
class Activity:
    """It holds ids and no objects, so after a game has ended it still speaks of the scene."""

    frames: int = 0
    #: In how many rebatches each cause had a part, and its share of the meshes rebuilt.
    causes: Counter[Cause] = field(default_factory=Counter)
    rebuilt: Counter[Cause] = field(default_factory=Counter)
    #: In how many of the frames each object, by id, changed while it was active.
    changing: Counter[str] = field(default_factory=Counter)
    rebatches: int = 0
    rebuilds: int = 0

    @classmethod
    def of(cls, world: World) -> Activity:
        """The latest frames of a game. The first frame, which builds everything, is left out."""
        now, history = world.clock.now.frame_count, rebatches(world)
        start = max(now - FRAMES, history[0].frame if history else now, 1)
        activity, changed = cls(max(now - start, 0)), set()
        for rebatch in (each for each in history if each.frame > start):
            activity.rebatches += 1
            activity.rebuilds += rebatch.rebuilt
            canvas = rebatch.canvas.name if rebatch.canvas else ""
            shares = zip(rebatch.changes, _meshes_by_change(rebatch), strict=True)
            for (element, name, what, _), meshes in shares:
                cause = Cause(element.id if element else None, name, what, canvas)
                activity.causes[cause] += 1
                activity.rebuilt[cause] += meshes
                if cause.id and what not in ("active", "created"):
                    changed.add((cause.id, rebatch.frame))
        activity.changing.update(object_id for object_id, _ in changed)
        return activity


def _meshes_by_change(rebatch: Rebatch) -> list[int]:
    """Each that dirties a mesh has one. The rest go to the one that reaches furthest."""
    shares, left, changes = [], rebatch.rebuilt, rebatch.changes
    served: set[GameObject | None] = set()
    for change in changes:
        own = left and change.dirty & _REBUILDING and change.element not in served
        shares.append(1 if own else 0)
        if own:
            served.add(change.element)
            left -= 1
    if changes:
        # A change to a whole tree names no field. Failing that a layout did it, or else a move.
        reach = [(bool(each.dirty & Dirty.LAYOUT), "." not in each.property) for each in changes]
        shares[reach.index(max(reach))] += left
    return shares
