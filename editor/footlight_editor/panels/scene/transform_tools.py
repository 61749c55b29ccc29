"""The Move, Rotate and Scale tools."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from footlight.maths import Vec2
from footlight_editor.model.context import Context
from footlight_editor.panels.scene.handles import (
    AXIS_COLOURS,
    LIT,
    REACH,
    MoveDrag,
    PoseDrag,
    fill,
    square,
    stroke,
)
from footlight_editor.panels.scene.options import CENTRE, SCALE_STEP, TURN_STEP, snapping
from footlight_editor.panels.scene.selecting import Selecting
from footlight_editor.panels.scene.shape import Frame, SelectionShape
from footlight_editor.panels.scene.tool import Gesture, Pointer, Tool
from footlight_editor.widgets import theme

#: The length of an axis and the radius of the ring, in pixels.
ARM, RING = 80, 66

_MIDDLE, _HUB = 2, 8


class _FrameTool(Tool):
    """Its handles keep their size in pixels, and lie along the axes of the selection's frame."""

    def frame(self) -> Frame | None:
        return self.context.service(SelectionShape).frame()

    def hover(self, pointer: Pointer) -> int | None:
        frame = self.frame()
        return frame and self.handle_at(frame.to_local(pointer.world) * self.viewpoint.zoom)

    def handle_at(self, point: Vec2) -> int | None:
        """0 or 1 for an axis, or the middle. `point` is in pixels along the frame's axes."""
        if max(abs(point.x), abs(point.y)) <= _HUB + 1:
            return _MIDDLE
        for axis, (along, across) in enumerate(((point.x, point.y), (point.y, point.x))):
            if 0 < along <= ARM + REACH and abs(across) <= REACH:
                return axis
        return None

    def pixels(self, frame: Frame, points: Iterable[Vec2]) -> list[QPointF]:
        zoom = self.viewpoint.zoom
        return [self.viewpoint.to_screen(frame.to_world(point / zoom)) for point in points]

    def paint_axes(self, painter: QPainter, tip: list[Vec2], hub_alpha: int) -> None:
        if (frame := self.frame()) is None:
            return
        lit = self.pointer and self.hover(self.pointer)
        for axis, colour in enumerate(AXIS_COLOURS):
            turned = frame._replace(rotation=frame.rotation + 90 * axis)
            ink = LIT if lit == axis else colour
            stroke(painter, self.pixels(turned, [Vec2(_HUB + 1, 0), Vec2(ARM - 8, 0)]), ink)
            fill(painter, self.pixels(turned, tip), ink)
        hub = self.pixels(frame, square((0, 0), _HUB))
        fill(painter, hub, LIT if lit == _MIDDLE else theme.ACCENT, hub_alpha)


class MoveTool(_FrameTool):
    drags_objects = True

    def press(self, pointer: Pointer) -> Gesture | None:
        handle = self.hover(pointer)
        if handle is None:
            return None
        # The handles cover much of a small object, so a click goes through them.
        axis = None if handle == _MIDDLE else handle
        return Selecting(self.context, pointer, MoveDrag(self.context, pointer, axis))

    def paint(self, painter: QPainter) -> None:
        self.paint_axes(painter, [Vec2(ARM + 4, 0), Vec2(ARM - 12, 6), Vec2(ARM - 12, -6)], 90)


class ScaleTool(_FrameTool):
    def frame(self) -> Frame | None:
        """A scale is always along the object's own axes."""
        frame, active = super().frame(), self.context.document.selection.active
        return frame._replace(rotation=active.transform.rotation) if frame and active else None

    def press(self, pointer: Pointer) -> Gesture | None:
        frame, handle = self.frame(), self.hover(pointer)
        if frame is None or handle is None:
            return None
        return Selecting(self.context, pointer, _ScaleDrag(self.context, frame, pointer, handle))

    def paint(self, painter: QPainter) -> None:
        self.paint_axes(painter, square((ARM - 3, 0), 5), 255)


class RotateTool(_FrameTool):
    def handle_at(self, point: Vec2) -> int | None:
        return 0 if abs(point.magnitude - RING) <= REACH else None

    def press(self, pointer: Pointer) -> Gesture | None:
        frame = self.frame()
        if frame is None or self.hover(pointer) is None:
            return None
        return Selecting(self.context, pointer, _TurnDrag(self.context, frame, pointer))

    def paint(self, painter: QPainter) -> None:
        if (frame := self.frame()) is None:
            return
        lit = self.pointer and self.hover(self.pointer) is not None
        ring = [Vec2.from_angle(degrees) * RING for degrees in range(0, 361, 6)]
        stroke(painter, self.pixels(frame, ring), LIT if lit else theme.ACCENT)
        for axis, colour in enumerate(AXIS_COLOURS):
            spoke = [Vec2(0, 0), Vec2.from_angle(90 * axis) * 20]
            stroke(painter, self.pixels(frame, spoke), colour, 1.5)


def _about(context: Context, frame: Frame) -> Vec2 | None:
    return frame.origin if context.preferences.get(CENTRE, False) else None


class _TurnDrag(PoseDrag):
    def __init__(self, context: Context, frame: Frame, pointer: Pointer) -> None:
        super().__init__(context, "Rotate", frame, pointer)
        self._arm = pointer.world - frame.origin
        self._swept = self._degrees = 0.0

    def move(self, pointer: Pointer) -> None:
        # Adding up small turns lets a drag go round more than once.
        if arm := pointer.world - self.frame.origin:
            self._swept, self._arm = self._swept + self._arm.signed_angle(arm), arm
        snap = snapping(self.context, pointer.ctrl)
        self._degrees = TURN_STEP.snap(self.context, self._swept) if snap else round(self._swept, 1)
        self.change.turn(self._degrees, _about(self.context, self.frame))
        self.readout = f"{self._degrees + 0.0:g}°"

    def paint(self, painter: QPainter) -> None:
        middle, ink = self.viewpoint.to_screen(self.frame.origin), QColor(LIT)
        ink.setAlpha(50)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        disc = QRectF(middle.x() - RING, middle.y() - RING, 2 * RING, 2 * RING)
        begun = (self.start.world - self.frame.origin).heading
        painter.drawPie(disc, round(16 * begun), round(16 * math.fmod(self._degrees, 360)))


class _ScaleDrag(PoseDrag):
    """Dragging by the length of an axis doubles the size. The middle scales evenly."""

    def __init__(self, context: Context, frame: Frame, pointer: Pointer, handle: int) -> None:
        super().__init__(context, "Scale", frame, pointer)
        self._handle = handle

    def move(self, pointer: Pointer) -> None:
        context, handle = self.context, self._handle
        x, y = offset = (pointer.world - self.start.world) * self.viewpoint.zoom
        factor = 1 + (x + y if handle == _MIDDLE else offset.dot(self.frame.axis(handle))) / ARM
        # A scale of nothing could never be multiplied back.
        if snapping(context, pointer.ctrl):
            factor = SCALE_STEP.snap(context, factor) or SCALE_STEP.of(context)
        else:
            factor = round(factor, 2) or 0.01
        factors = Vec2(1 if handle == 1 else factor, 1 if handle == 0 else factor)
        self.change.stretch(factors, self.frame.rotation, _about(context, self.frame))
        self.readout = f"{factor:.0%}"
