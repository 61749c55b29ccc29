"""What the built-in tools share: handles that light up, and drags that change poses."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from footlight.maths import Vec2
from footlight_editor.model.context import Context
from footlight_editor.model.editing.poses import PoseChange
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.panels.scene.options import MOVE_STEP, snapping
from footlight_editor.panels.scene.shape import Frame, SelectionShape
from footlight_editor.panels.scene.tool import Gesture, Pointer
from footlight_editor.widgets import theme

#: How near to a handle, in pixels, a press takes it.
REACH = 7
AXIS_COLOURS = (theme.AXIS_X, theme.AXIS_Y)
LIT = "#ffe066"

_SHADOW = QColor(0, 0, 0, 110)


def stroke(painter: QPainter, points: list[QPointF], colour: str, width: float = 2) -> None:
    """A line with a dark edge, so that it shows on any background."""
    for ink, breadth in ((_SHADOW, width + 2), (QColor(colour), width)):
        painter.setPen(QPen(ink, breadth, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline(points)


def fill(painter: QPainter, points: list[QPointF], colour: str, alpha: int = 255) -> None:
    ink = QColor(colour)
    painter.setPen(QPen(_SHADOW if alpha == 255 else ink, 1))
    ink.setAlpha(alpha)
    painter.setBrush(ink)
    painter.drawPolygon(QPolygonF(points))


def square(middle: tuple[float, float], half: float) -> list[Vec2]:
    return [Vec2(x, y) * half + middle for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


class PoseDrag(Gesture):
    """A drag that changes the selection's poses, as one undo step."""

    def __init__(self, context: Context, label: str, frame: Frame, pointer: Pointer) -> None:
        self.context, self.frame, self.start = context, frame, pointer
        self.viewpoint = context.service(Viewpoint)
        self.change = PoseChange(context.document, label)

    def cancel(self) -> None:
        self.change.cancel()


class MoveDrag(PoseDrag):
    """Along one axis of the frame, or freely. Shift keeps a free drag to the nearer axis."""

    def __init__(self, context: Context, pointer: Pointer, axis: int | None = None) -> None:
        frame = context.service(SelectionShape).frame() or Frame(pointer.world, 0.0)
        super().__init__(context, "Move", frame, pointer)
        self._axis = axis

    def move(self, pointer: Pointer) -> None:
        context, frame, axis = self.context, self.frame, self._axis
        offset = (pointer.world - self.start.world).rotated(-frame.rotation)
        if axis is None and pointer.shift:
            axis = int(abs(offset.y) > abs(offset.x))
        if not snapping(context, pointer.ctrl):
            offset = self.viewpoint.rounded(offset)
        elif frame.rotation % 90:
            offset = MOVE_STEP.snap_point(context, offset)
        else:
            offset = frame.to_local(MOVE_STEP.snap_point(context, frame.to_world(offset)))
        if axis is not None:
            offset = Vec2(0, offset.y) if axis else Vec2(offset.x, 0)
        self.change.move(offset.rotated(frame.rotation))
        self.readout = ", ".join(f"{round(each, 6) + 0.0:g}" for each in frame.to_world(offset))
