"""Where the selection lies in the world."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject

from footlight.maths import Vec2
from footlight.render import Bounds
from footlight.world.bulk import with_descendants, world_matrices
from footlight_editor.model.context import Context
from footlight_editor.model.editing import ui_rects
from footlight_editor.panels.scene.options import CENTRE, LOCAL

Floats = NDArray[np.float64]


class Frame(NamedTuple):
    """A point and a pair of axes in the world."""

    origin: Vec2
    rotation: float

    def axis(self, index: int) -> Vec2:
        """The x axis for 0, and the y axis for 1."""
        return Vec2.from_angle(self.rotation + 90 * index)

    def to_local(self, point: Vec2) -> Vec2:
        return (point - self.origin).rotated(-self.rotation)

    def to_world(self, point: Vec2) -> Vec2:
        return self.origin + point.rotated(self.rotation)


class SelectionShape(QObject):
    """Each answer is worked out once, and kept until something changes."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._document = context, context.document
        document = context.document
        for signal in (document.changed, document.selection.changed, context.play.frame_finished):
            signal.connect(self._forget)
        context.screen_resized.connect(self._forget)

    @cached_property
    def own_quads(self) -> Floats:
        """What the selected objects draw, as [quad, corner, xy]."""
        return self._quads(self._document.selection.rows)

    @cached_property
    def child_quads(self) -> Floats:
        """What the active objects below them draw."""
        entities, rows = self._document.world.entities, self._document.selection.rows
        if not entities.arrays.first_child[rows].any():
            return self._quads(rows[:0])
        below = with_descendants(entities, rows) & entities.arrays.active[: entities.count]
        below[rows] = 0
        return self._quads(np.flatnonzero(below))

    @property
    def shows_children(self) -> bool:
        """The outlines of all that a UI element holds would bury it."""
        return not ui_rects.is_ui(self._document.world, self._document.selection.rows).all()

    @cached_property
    def corners(self) -> Floats:
        """The corners of all those quads, as [corner, xy]."""
        return np.concatenate([self.own_quads, self.child_quads]).reshape(-1, 2)

    @cached_property
    def centre(self) -> Vec2:
        """The middle of what is drawn or, if nothing is, of the objects' positions."""
        points, rows = self.corners, self._document.selection.rows
        if not len(points):
            points = world_matrices(self._document.world, rows)[:, 4:]
        return bounds_of(points).center

    def frame(self) -> Frame | None:
        """Where the handles go, by the user's choices of pivot or centre and local or world."""
        active, preferences = self._document.selection.active, self._context.preferences
        if active is None:
            return None
        origin = self.centre if preferences.get(CENTRE, False) else active.transform.position
        rotation = active.transform.rotation if preferences.get(LOCAL, False) else 0.0
        return Frame(origin, rotation) if math.isfinite(origin.x + origin.y + rotation) else None

    def _quads(self, rows: NDArray[np.integer]) -> Floats:
        return ui_rects.outlines(self._document.world, rows)

    def _forget(self) -> None:
        for name in ("own_quads", "child_quads", "corners", "centre"):
            vars(self).pop(name, None)


def bounds_of(points: Floats) -> Bounds:
    x, y = points.T
    return Bounds(Vec2(float(x.min()), float(y.min())), Vec2(float(x.max()), float(y.max())))
