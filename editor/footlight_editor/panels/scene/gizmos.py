"""What the Scene view shows besides sprites: cameras, components' gizmos and debug lines."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from footlight.maths import Color, Vec2
from footlight.render import Bounds
from footlight.render.camera import enabled_cameras
from footlight.render.gizmos import WHITE, DebugLines, Gizmos, Sketch, sketching
from footlight.world.bulk import world_matrices
from footlight_editor.model.context import Context
from footlight_editor.model.scene_state import SceneState
from footlight_editor.model.viewpoint import Viewpoint
from footlight_editor.panels.scene.options import GIZMOS
from footlight_editor.panels.scene.shape import Floats
from footlight_editor.widgets import icons, theme

ICON_SIZE = 24

_LINE_REACH = 3  # Pixels.
_CAMERA_EDGE = Color(0.85, 0.87, 0.9, 0.55)


class _Drawing(NamedTuple):
    sketch: Sketch
    #: [line, end, xy]
    lines: Floats
    #: The entity that drew each line.
    owners: NDArray[np.int32]
    cameras: list[int]


class GizmoLayer(QObject):
    """The callbacks run once after each change, not on each paint, so panning runs no script."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._viewpoint = context.service(Viewpoint)
        self._hidden = context.service(SceneState).hidden
        document = context.document
        for signal in (document.changed, document.selection.changed, self._hidden.changed):
            signal.connect(self._forget)
        for signal in (context.play.frame_finished, context.action_ran, context.settings_changed):
            signal.connect(self._forget)

    # Drawing

    def lines(self) -> tuple[Floats, NDArray[np.int64]]:
        """Every line, as [line, end, xy], and each one's packed colour."""
        drawing = self._drawing
        debug = self._context.document.world.service(DebugLines).lines if self._shown else ()
        timed = np.fromiter(chain.from_iterable(debug), np.float64, 6 * len(debug)).reshape(-1, 6)
        colors = np.concatenate([drawing.sketch.colors, timed[:, 4]]).astype(np.int64)
        return np.concatenate([drawing.lines, timed[:, :4].reshape(-1, 2, 2)]), colors

    def paint(self, painter: QPainter) -> None:
        """Fills, labels and icons."""
        drawing, to_screen = self._drawing, self._viewpoint.to_screen
        painter.setPen(Qt.PenStyle.NoPen)
        for points, color in drawing.sketch.fills:
            if math.isfinite(sum(chain.from_iterable(points))):
                painter.setBrush(_ink(color))
                painter.drawPolygon(QPolygonF([to_screen(Vec2(*point)) for point in points]))
        for position, text, color in drawing.sketch.labels:
            if self._in_sight(at := to_screen(position)):
                at -= QPointF(painter.fontMetrics().horizontalAdvance(text) / 2, 5)
                for ink, shift in ((QColor(0, 0, 0, 200), 1), (_ink(color), 0)):
                    painter.setPen(ink)
                    painter.drawText(at + QPointF(shift, shift), text)
        picture = icons.icon("video", theme.TEXT, ICON_SIZE)
        painter.setOpacity(0.55)
        for at in filter(self._in_sight, (to_screen(point) for _, point in self._icons())):
            left, top = round(at.x() - ICON_SIZE / 2), round(at.y() - ICON_SIZE / 2)
            picture.paint(painter, left, top, ICON_SIZE, ICON_SIZE)
        painter.setOpacity(1)

    # Picking

    def lines_at(self, point: Vec2) -> list[int]:
        """The entities that drew a line through a world point."""
        drawing = self._drawing
        start, end = (drawing.lines - tuple(point)).swapaxes(0, 1)
        with np.errstate(all="ignore"):
            along = end - start
            share = np.clip(-(start * along).sum(axis=1) / (along * along).sum(axis=1), 0, 1)
            distance = np.hypot(*(start + share[:, None] * along).T)
        return drawing.owners[distance <= _LINE_REACH / self._viewpoint.zoom][::-1].tolist()

    def icons_at(self, point: Vec2) -> list[int]:
        reach = ICON_SIZE / 2 / self._viewpoint.zoom
        return [entity for entity, at in self._icons() if at.distance(point) <= reach]

    def owners_in(self, bounds: Bounds) -> list[int]:
        """The entities that drew a line and whose own position is inside a box."""
        rows = np.unique(self._drawing.owners)
        points = world_matrices(self._context.document.world, rows)[:, 4:]
        inside = (points >= tuple(bounds.min)) & (points <= tuple(bounds.max))
        return rows[inside.all(axis=1)].tolist()

    # Gathering

    @property
    def _shown(self) -> bool:
        return self._context.preferences.get(GIZMOS, True)

    @cached_property
    def _drawing(self) -> _Drawing:
        cameras: list[int] = []
        owners: list[int] = []
        with sketching() as sketch:
            if self._shown:
                for entity in self._draw_cameras():
                    cameras.append(entity)
                    owners += [entity] * (len(sketch.colors) - len(owners))
        lines = np.array(sketch.lines, np.float64).reshape(-1, 2, 2)
        return _Drawing(sketch, lines, np.array(owners, np.int32), cameras)

    def _draw_cameras(self) -> Iterator[int]:
        document = self._context.document
        for camera in enabled_cameras(document.world):
            owner = camera.game_object
            if not self._hidden.covers(owner._entity):
                height = 2 * camera.orthographic_size
                Gizmos.color = WHITE if owner in document.selection else _CAMERA_EDGE
                size, pose = (height * camera.aspect, height), owner.transform
                Gizmos.draw_wire_cube(pose.position, size, pose.rotation)
                yield owner._entity

    def _icons(self) -> list[tuple[int, Vec2]]:
        world = self._context.document.world
        return [(row, world.object(row).transform.position) for row in self._drawing.cameras]

    def _in_sight(self, at: QPointF) -> bool:
        viewpoint, margin = self._viewpoint, 200
        across = -margin < at.x() < viewpoint.width + margin
        return across and -margin < at.y() < viewpoint.height + margin

    def _forget(self, *_: object) -> None:
        vars(self).pop("_drawing", None)


def _ink(color: Color) -> QColor:
    return QColor.fromRgbF(*(min(max(channel, 0.0), 1.0) for channel in color))
