"""The Rectangle tool: resizing by the edges and corners of what is drawn."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from footlight.maths import Vec2
from footlight_editor.model.context import Context
from footlight_editor.panels.scene.handles import LIT, REACH, PoseDrag, fill, square, stroke
from footlight_editor.panels.scene.options import MOVE_STEP, snapping
from footlight_editor.panels.scene.selecting import Selecting
from footlight_editor.panels.scene.shape import Frame, SelectionShape, bounds_of
from footlight_editor.panels.scene.tool import Gesture, Pointer, Tool
from footlight_editor.widgets import theme

#: For x and y: -1 or 1 for the low or high edge, and 0 for neither.
Side = tuple[int, int]

_SIDES = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_CURSORS = (
    Qt.CursorShape.SizeHorCursor,
    Qt.CursorShape.SizeBDiagCursor,
    Qt.CursorShape.SizeVerCursor,
    Qt.CursorShape.SizeFDiagCursor,
)
_LEAST_FACTOR = 0.001


class Box(NamedTuple):
    """A rectangle about the origin of a frame."""

    frame: Frame
    half: Vec2

    def point(self, side: Side) -> Vec2:
        return self.frame.to_world(Vec2(side[0] * self.half.x, side[1] * self.half.y))


class RectTool(Tool):
    """The rectangle turns with a single object, and is upright around several."""

    drags_objects = True

    def box(self) -> Box | None:
        selection = self.context.document.selection
        corners = self.context.service(SelectionShape).corners
        if not len(corners):
            return None
        rotation = selection.tops[0].transform.rotation if len(selection.top_rows) == 1 else 0.0
        axes = np.array([tuple(Frame(Vec2(0, 0), rotation).axis(index)) for index in (0, 1)])
        bounds = bounds_of(corners @ axes.T)
        return Box(Frame(bounds.center.rotated(rotation), rotation), bounds.extents)

    def sides(self) -> list[Side]:
        """The edges and corners that can be dragged."""
        return _SIDES

    def hover(self, pointer: Pointer) -> Side | None:
        if (box := self.box()) is None:
            return None
        reach, side = REACH / self.viewpoint.zoom, []
        for along, half in zip(box.frame.to_local(pointer.world), box.half, strict=True):
            if abs(along) > half + reach:
                return None
            # The middle of even a small rectangle is left for moving it.
            on_edge = half > 0 and abs(along) >= max(half - reach, half * 2 / 3)
            side.append((1 if along > 0 else -1) * on_edge)
        return (side[0], side[1]) if tuple(side) in self.sides() else None

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        box, side = self.box(), self.hover(pointer)
        if box is None or side is None:
            return Qt.CursorShape.ArrowCursor
        return _CURSORS[round((Vec2(*side).heading + box.frame.rotation) / 45) % 4]

    def press(self, pointer: Pointer) -> Gesture | None:
        box, side = self.box(), self.hover(pointer)
        if box is None or side is None:
            return None
        return Selecting(self.context, pointer, _Resize(self.context, box, side, pointer))

    def paint(self, painter: QPainter) -> None:
        if (box := self.box()) is None:
            return
        to_screen, lit = self.viewpoint.to_screen, self.pointer and self.hover(self.pointer)
        edge = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        stroke(painter, [to_screen(box.point(side)) for side in edge], theme.ACCENT, 1)
        for side in self.sides():
            middle = to_screen(box.point(side))
            knob = square((middle.x(), middle.y()), 4 if all(side) else 3)
            points = [QPointF(*corner) for corner in knob]
            fill(painter, points, LIT if side == lit else theme.ACCENT)


class _Resize(PoseDrag):
    """The far side stays. Alt keeps the middle instead, and Shift keeps the proportions."""

    def __init__(self, context: Context, box: Box, side: Side, pointer: Pointer) -> None:
        super().__init__(context, "Resize", box.frame, pointer)
        self._box, self._side = box, side

    def move(self, pointer: Pointer) -> None:
        box, side = self._box, self._side
        fixed = box.point((0, 0) if pointer.alt else (-side[0], -side[1]))
        frame, held = Frame(fixed, self.frame.rotation), box.point(side)
        offset = pointer.world - self.start.world
        if not snapping(self.context, pointer.ctrl):
            reached = frame.to_local(held + self.viewpoint.rounded(offset))
        elif frame.rotation % 90:
            reached = MOVE_STEP.snap_point(self.context, frame.to_local(held + offset))
        else:
            reached = frame.to_local(MOVE_STEP.snap_point(self.context, held + offset))
        arm = frame.to_local(held)
        pulled = {i: reached[i] / arm[i] or _LEAST_FACTOR for i in (0, 1) if side[i] and arm[i]}
        factors = Vec2(pulled.get(0, 1.0), pulled.get(1, 1.0))
        if pointer.shift:
            even = max(pulled.values(), key=abs, default=1.0)
            factors = Vec2(even, even)
        self.change.stretch(factors, frame.rotation, fixed)
        size = (abs(2 * half * factor) for half, factor in zip(box.half, factors, strict=True))
        self.readout = " x ".join(f"{each:.4g}" for each in size)
