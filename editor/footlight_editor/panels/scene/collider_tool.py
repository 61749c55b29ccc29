"""The tool that shapes the selected object's colliders and places its joints' anchors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from footlight.maths import Vec2
from footlight.physics import CircleCollider, Joint, PolygonCollider
from footlight.physics.shapes import SMALLEST, FittedCollider
from footlight_editor.model.context import Context
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.panels.scene.handles import LIT, REACH, fill, square
from footlight_editor.panels.scene.options import MOVE_STEP, snapping
from footlight_editor.panels.scene.physics_gizmos import colour_of
from footlight_editor.panels.scene.tool import Gesture, Pointer, Tool

Values = dict[str, Any]

_SIDES = Vec2(1, 0), Vec2(0, 1), Vec2(-1, 0), Vec2(0, -1)


class Handle(NamedTuple):
    part: Any
    at: Vec2
    #: The fields' values when it is dragged to a point of the world.
    dragged: Callable[[Vec2], Values]
    #: The fields' values when it is clicked with Ctrl.
    removed: Values | None = None
    #: Whether it adds a point.
    minor: bool = False


def editable_parts(context: Context) -> list[Any]:
    active = context.document.selection.active
    parts = active._components if active else []
    return [each for each in parts if isinstance(each, FittedCollider | Joint)]


def _local(part: Any, point: Vec2) -> Vec2:
    x, y = part.transform.inverse_transform_point(point)
    return Vec2(round(x, 6) + 0.0, round(y, 6) + 0.0)


def _side_handles(part: Any) -> Iterator[Handle]:
    """Dragging a side leaves the opposite one where it is."""
    offset, size = part.offset, part.size

    def dragged(side: Vec2, point: Vec2) -> Values:
        old = abs(size.dot(side))
        growth = max((_local(part, point) - offset).dot(side) + old / 2, 10 * SMALLEST) - old
        return {"size": size + side * side * growth, "offset": offset + side * growth / 2}

    for side in _SIDES:
        at = part.transform.transform_point(offset + side * size / 2)
        yield Handle(part, at, partial(dragged, side))


def _radius_handles(part: Any) -> Iterator[Handle]:
    centre = part.transform.transform_point(part.offset)
    scale = max(*map(abs, part.transform.lossy_scale), SMALLEST)

    def dragged(point: Vec2) -> Values:
        return {"radius": max(round(point.distance(centre) / scale, 6), SMALLEST)}

    for side in _SIDES:
        yield Handle(part, centre + side * part.radius * scale, dragged)


def _point_handles(part: Any) -> Iterator[Handle]:
    points, offset, closed = part.points, part.offset, isinstance(part, PolygonCollider)

    def dragged(start: int, stop: int, point: Vec2) -> Values:
        return {"points": (*points[:start], _local(part, point) - offset, *points[stop:])}

    places = [part.transform.transform_point(point + offset) for point in points]
    for index, at in enumerate(places):
        rest = {"points": points[:index] + points[index + 1 :]}
        spare = len(points) > 2 + closed
        yield Handle(part, at, partial(dragged, index, index + 1), rest if spare else None)
    for index, (start, end) in enumerate(pairwise(places + places[:closed]), 1):
        yield Handle(part, (start + end) / 2, partial(dragged, index, index), minor=True)


def handles_of(part: Any) -> Iterator[Handle]:
    if isinstance(part, Joint):
        (own, other), body = part.world_anchors, part.connected_body
        yield Handle(part, own, lambda to: {"anchor": _local(part, to)})
        if not getattr(part, "auto_configure_connected_anchor", False):
            yield Handle(
                part, other, lambda to: {"connected_anchor": _local(body, to) if body else to}
            )
    elif hasattr(part, "points"):
        yield from _point_handles(part)
    else:
        yield from (_radius_handles if isinstance(part, CircleCollider) else _side_handles)(part)
        centre = part.transform.transform_point(part.offset)
        yield Handle(part, centre, lambda to: {"offset": _local(part, to)})


class HandleDrag(Gesture):
    """One undo step."""

    def __init__(self, context: Context, handle: Handle, pointer: Pointer) -> None:
        self._context, self._handle, self._start = context, handle, pointer.world

    def move(self, pointer: Pointer) -> None:
        context = self._context
        point = self._handle.at + context.service(Viewpoint).rounded(pointer.world - self._start)
        if snapping(context, pointer.ctrl):
            point = MOVE_STEP.snap_point(context, point)
        self._write(self._handle.dragged(point))

    def click(self, pointer: Pointer) -> None:
        if pointer.ctrl and self._handle.removed:
            self._write(self._handle.removed)

    def cancel(self) -> None:
        self._context.document.cancel(self)

    def _write(self, values: Values) -> None:
        context, part = self._context, self._handle.part
        if part:
            label = f"Edit {type(part).__name__}"
            with context.reporting(), context.document.edit(label, merge=self) as edit:
                for name, value in values.items():
                    edit.set(part, name, value)
            problem = getattr(part, "problem", "")
            self.readout = problem and f"The outline {problem}"


class ColliderTool(Tool):
    def press(self, pointer: Pointer) -> Gesture | None:
        place = self.hover(pointer)
        return None if place is None else HandleDrag(self.context, self._handles()[place], pointer)

    def hover(self, pointer: Pointer) -> int | None:
        # Of handles in one place, the later component's is taken: a joint's before its collider's.
        away = [(h.at.distance(pointer.world), -place) for place, h in enumerate(self._handles())]
        distance, place = min(away, default=(float("inf"), 0))
        return -place if distance * self.viewpoint.zoom <= REACH else None

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        over = self.hover(pointer) is not None
        return Qt.CursorShape.SizeAllCursor if over else Qt.CursorShape.ArrowCursor

    def paint(self, painter: QPainter) -> None:
        lit = self.hover(self.pointer) if self.pointer else None
        colours = {part: colour_of(part) for part in editable_parts(self.context)}
        for place, handle in enumerate(self._handles()):
            at = self.viewpoint.to_screen(handle.at)
            corners = [QPointF(*p) for p in square((at.x(), at.y()), 2.5 if handle.minor else 4)]
            ink = LIT if place == lit else colours[handle.part]
            fill(painter, corners, ink, 70 if handle.minor else 255)

    def _handles(self) -> list[Handle]:
        return [handle for part in editable_parts(self.context) for handle in handles_of(part)]
