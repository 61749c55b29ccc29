"""What makes a canvas work: the changes to its elements, and the record of them."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from footlight.ui.canvas import Canvas
    from footlight.world import GameObject

#: Begins the name of the profiler's counter for one cause of rebatches.
CAUSE_COUNTER = "UI cause: "


class Dirty(enum.Flag):
    """What a change makes out of date. Any but LAYOUT alone rebatches the element's canvas."""

    NOTHING = 0
    BATCH = 1
    VERTICES = 2
    MATERIAL = 4
    LAYOUT = 8
    ALL = VERTICES | MATERIAL | LAYOUT


class Change(NamedTuple):
    """One cause of work. The element may have been destroyed since, so its name is kept.

    `property` is a field, such as "Image.color"; or "added" or "removed" in place of the field;
    or "Transform", "active", "parent", "order", "created", "destroyed", "size", "assets", "glyphs"
    or "parent canvas".
    """

    element: GameObject | None
    name: str
    property: str
    dirty: Dirty


class Rebatch(NamedTuple):
    """A canvas that was sorted again: its first few causes, and how many meshes were rebuilt."""

    frame: int
    canvas: Canvas
    changes: list[Change]
    rebuilt: int
    elements: int
