"""The Rectangle tool on a UI element: it resizes the rectangle, and moves the anchors and pivot."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from footlight.maths import Vec2
from footlight.ui import RectTransform
from footlight.ui.rect_transform import rect_of
from footlight_editor.model.context import Context
from footlight_editor.model.editing.ui_rects import Placement, each_axis
from footlight_editor.panels.scene.handles import LIT, REACH, fill, stroke
from footlight_editor.panels.scene.rect_tool import Box, RectTool, Side
from footlight_editor.panels.scene.selecting import Selecting
from footlight_editor.panels.scene.shape import Frame
from footlight_editor.panels.scene.tool import Gesture, Pointer
from footlight_editor.widgets import theme

#: Each anchor's triangle lies this far out from its point, in pixels.
ANCHOR_OFFSET = 10
_CORNERS = ((-1, -1), (-1, 1), (1, 1), (1, -1))
_PIVOT_RADIUS = 5


class UIRectTool(RectTool):
    """On anything but one UI element it is the plain Rectangle tool."""

    def element(self) -> RectTransform | None:
        selection = self.context.document.selection
        return selection.tops[0].get_component(RectTransform) if len(selection.rows) == 1 else None

    def box(self) -> Box | None:
        if (rect := self.element()) is None:
            return super().box()
        low, _, high, _ = rect.get_world_corners()
        if not math.isfinite(low.x + low.y + high.x + high.y):
            return None
        frame = Frame((low + high) / 2, rect.transform.rotation)
        return Box(frame, Vec2(*map(abs, frame.to_local(high))))

    def sides(self) -> list[Side]:
        """A layout or a canvas takes away the handles of the sizes that it drives."""
        rect = self.element()
        free = [not (rect and rect.driven_by("size_delta", axis)) for axis in (0, 1)]
        return [side for side in super().sides() if all(free[i] for i in (0, 1) if side[i])]

    def anchors(self) -> dict[Side, QPointF]:
        """Where the point of each corner's anchor shows, if the anchors can be moved."""
        rect = self.element()
        parent = rect.game_object.parent if rect else None
        if not (rect and parent and parent.get_component(RectTransform)):
            return {}
        area, ends = rect_of(parent), {-1: rect.anchor_min, 1: rect.anchor_max}

        def shown(side: Side) -> QPointF:
            point = each_axis(lambda i: area.min[i] + area.size[i] * ends[side[i]][i])
            return self.viewpoint.to_screen(parent.transform.transform_point(point))

        return {} if rect.driven_by("anchor_min") else {side: shown(side) for side in _CORNERS}

    def press(self, pointer: Pointer) -> Gesture | None:
        rect, context = self.element(), self.context
        if rect is None:
            return super().press(pointer)
        if side := self.hover(pointer):
            return Selecting(context, pointer, _Resize(context, "Resize", rect, pointer, side))
        for corner, point in self.anchors().items():
            if _is_near(pointer, point + QPointF(corner[0], -corner[1]) * ANCHOR_OFFSET):
                drag = _MoveAnchor(context, "Move Anchors", rect, pointer, corner)
                return Selecting(context, pointer, drag)
        if (pivot := self._pivot()) is not None and _is_near(pointer, pivot):
            return Selecting(context, pointer, _MovePivot(context, "Move Pivot", rect, pointer))
        return None

    def paint(self, painter: QPainter) -> None:
        anchors = self.anchors()
        if anchors:
            painter.setPen(QPen(QColor(theme.DIM), 1, Qt.PenStyle.DashLine))
            painter.drawPolyline([*anchors.values(), anchors[_CORNERS[0]]])
        super().paint(painter)
        for (x, y), point in anchors.items():
            tips = [point + QPointF(x * a, -y * b) for a, b in ((15, 7), (7, 15))]
            fill(painter, [point, *tips], theme.TEXT)
        if (pivot := self._pivot()) is not None:
            ring = (Vec2.from_angle(degrees) * _PIVOT_RADIUS for degrees in range(0, 361, 30))
            stroke(painter, [pivot + QPointF(*point) for point in ring], LIT, 1.5)

    def _pivot(self) -> QPointF | None:
        rect = self.element()
        if rect is None or rect.driven_by("pivot"):
            return None
        return self.viewpoint.to_screen(rect.transform.position)


def _is_near(pointer: Pointer, point: QPointF) -> bool:
    offset = pointer.screen - point
    return math.hypot(offset.x(), offset.y()) <= REACH - 1


class _RectDrag(Gesture):
    """One undo step. Each move is worked out from where the element began."""

    def __init__(
        self,
        context: Context,
        label: str,
        rect: RectTransform,
        pointer: Pointer,
        side: Side = (0, 0),
    ) -> None:
        self._document, self._label, self._from = context.document, label, pointer.world
        self.start, self.side = Placement.of(rect), side

    def placed(self, pointer: Pointer) -> Placement:
        raise NotImplementedError

    def dragged(self, pointer: Pointer, in_parent: bool = False) -> Vec2:
        """How far the mouse has gone, in the element's space or in its parent's."""
        pose = self.start.rect.transform
        space = pose.parent if in_parent and pose.parent else pose
        offset = space.inverse_transform_point(pointer.world)
        offset -= space.inverse_transform_point(self._from)
        return offset if math.isfinite(offset.x + offset.y) else Vec2.zero

    def move(self, pointer: Pointer) -> None:
        if self.start.rect:
            with self._document.edit(self._label, merge=self) as edit:
                edit.place(self.placed(pointer))

    def cancel(self) -> None:
        self._document.cancel(self)


class _Resize(_RectDrag):
    """By whole units. The far side stays; Alt keeps the middle, and Shift the proportions."""

    def placed(self, pointer: Pointer) -> Placement:
        start, offset, scale = (
            self.start,
            self.dragged(pointer),
            self.start.rect.transform.lossy_scale,
        )
        side = each_axis(lambda i: self.side[i] * math.copysign(1, scale[i]))
        reach = 2 if pointer.alt else 1
        size = each_axis(lambda i: max(0, start.size[i] + reach * side[i] * round(offset[i])))
        if pointer.shift and min(start.size) > 0:
            size = start.size * max(size[i] / start.size[i] for i in (0, 1) if side[i])
        kept = each_axis(lambda i: 0.5 if pointer.alt else (1 - side[i]) / 2)
        shift = each_axis(lambda i: (size[i] - start.size[i]) * (start.pivot[i] - kept[i]))
        self.readout = f"{size.x:g} x {size.y:g}"
        return replace(start, size=size, position=start.position + start.in_parent(shift))


class _MoveAnchor(_RectDrag):
    """The rectangle stays. With Ctrl all four anchors move together."""

    def placed(self, pointer: Pointer) -> Placement:
        start, offset = self.start, self.dragged(pointer, in_parent=True)
        area = rect_of(start.rect.game_object.parent).size
        low, high = list(start.anchor_min), list(start.anchor_max)
        for axis in (i for i in (0, 1) if area[i]):
            held, other = (high, low) if self.side[axis] > 0 else (low, high)
            share = round(min(max(held[axis] + offset[axis] / area[axis], 0.0), 1.0), 2)
            if pointer.ctrl:
                other[axis] += share - held[axis]
            elif (share - other[axis]) * self.side[axis] < 0:
                other[axis] = share
            held[axis] = share
        self.readout = f"{low[0]:.0%}, {low[1]:.0%} to {high[0]:.0%}, {high[1]:.0%}"
        return replace(start, anchor_min=Vec2(*low), anchor_max=Vec2(*high))


class _MovePivot(_RectDrag):
    """The rectangle stays."""

    def placed(self, pointer: Pointer) -> Placement:
        start, offset = self.start, self.dragged(pointer)
        pivot = each_axis(
            lambda i: round(start.pivot[i] + offset[i] / (start.size[i] or math.inf), 2)
        )
        self.readout = f"Pivot {pivot.x:g}, {pivot.y:g}"
        return start.with_pivot(pivot)
