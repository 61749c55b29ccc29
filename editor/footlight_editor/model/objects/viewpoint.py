"""Where the Scene view looks."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QPointF, Signal

from footlight.maths import Vec2
from footlight.render import Bounds, Camera, ScreenSize
from footlight.world.bulk import descendants, with_descendants, world_matrices
from footlight_editor.model.context import Context
from footlight_editor.model.editing import ui_rects

DEFAULT_HALF_HEIGHT = 6.0
_NEAREST, _FARTHEST, _REACH = 1e-3, 1e6, 1e9
_MARGIN = 1.25
_FAR = 25.0
_MOST_SEARCHED = 5000


class Viewpoint(QObject):
    """Maps between the world and the view's logical pixels, which count from the top left."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._document = context.document
        self.center = Vec2(0, 0)
        self.half_height = DEFAULT_HALF_HEIGHT
        self.width, self.height = 800, 450
        #: The size of the game's screen when it was last followed.
        self.screen: list[int] = []
        context.screen_resized.connect(self.follow_screen)

    @property
    def zoom(self) -> float:
        """Pixels to a unit."""
        return self.height / 2 / self.half_height

    @property
    def is_far(self) -> bool:
        """Whether it is at the scale of a screen canvas, and not of sprites."""
        return self.half_height >= _FAR

    def follow_screen(self, since: list[int] | None = None) -> None:
        """A screen canvas has the game's size in pixels. Keep it the same size in the view."""
        world, before = self._document.world, self.screen if since is None else since
        size = world.service(ScreenSize)
        self.screen = [size.width, size.height]
        if len(before) != 2 or min(before) < 1 or before == self.screen:
            return
        (x, y), (width, height) = self.center, before
        on_it = 0 <= x <= width and 0 <= y <= height and self.half_height >= height / 8
        if on_it and ui_rects.has_screen_canvas(world):
            across, up = size.width / width, size.height / height
            self.look(Vec2(x * across, y * up), self.half_height * up)

    def look(self, center: Vec2, half_height: float) -> None:
        """Show another part of the world, within the range that floats can draw."""
        if math.isfinite(center.x + center.y + half_height):
            self.center = Vec2(*(min(max(float(each), -_REACH), _REACH) for each in center))
            self.half_height = min(max(float(half_height), _NEAREST), _FARTHEST)
            self.changed.emit()

    def zoom_at(self, point: QPointF, factor: float) -> None:
        """Magnify, keeping what is under a pixel where it is."""
        half_height = min(max(self.half_height / factor, _NEAREST), _FARTHEST)
        held = self.to_world(point)
        self.look(held + (self.center - held) * (half_height / self.half_height), half_height)

    def to_world(self, point: QPointF) -> Vec2:
        offset = Vec2(point.x() - self.width / 2, self.height / 2 - point.y())
        return self.center + offset / self.zoom

    def to_screen(self, point: Vec2) -> QPointF:
        x, y = (point - self.center) * self.zoom
        return QPointF(self.width / 2 + x, self.height / 2 - y)

    def to_pixels(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """As `to_screen`, for an array whose last axis is x and y."""
        with np.errstate(all="ignore"):
            offsets = (points - tuple(self.center)) * (self.zoom, -self.zoom)
        return offsets + np.array([self.width / 2, self.height / 2])

    def rounded(self, amount: Vec2) -> Vec2:
        """A point or an offset with no more decimals than one pixel calls for."""
        decimals = max(0, math.ceil(math.log10(self.zoom)))
        return Vec2(round(amount.x, decimals), round(amount.y, decimals))

    def place_for_new(self) -> Vec2:
        """The origin if it is in sight, and otherwise the middle of the view."""
        origin = self.to_screen(Vec2(0, 0))
        in_sight = 0 <= origin.x() <= self.width and 0 <= origin.y() <= self.height
        return Vec2(0, 0) if in_sight else self.rounded(self.center)

    def frame_selection(self) -> None:
        """Fill the view with the selected objects, or with all if none is selected."""
        world, rows = self._document.world, self._document.selection.rows
        if len(rows):
            rows = np.flatnonzero(with_descendants(world.entities, rows)).astype(np.int32)
        else:
            rows = descendants(world.entities)
        drawn = ui_rects.outlines(world, self._without_backdrops(rows)).reshape(-1, 2)
        parts = [drawn, world_matrices(world, rows)[:, 4:]]
        cameras = world.table(Camera).arrays.entity
        for entity in cameras[np.isin(cameras, rows)].tolist():
            if camera := world.object(entity).get_component(Camera):
                parts.append(np.array([tuple(corner) for corner in camera.bounds]))
        self.frame(parts)

    def _without_backdrops(self, rows: NDArray[np.int32]) -> NDArray[np.int32]:
        """An endless backdrop would dwarf its level, so it counts only if it is itself selected."""
        selection, objects = self._document.selection, self._document.world.entities.objects
        endless = [
            row
            for row in (rows.tolist() if len(rows) <= _MOST_SEARCHED else ())
            if (owner := objects[row])
            and (parallax := owner.get_component("fl.Parallax"))
            and any(parallax.repeat)
            and owner not in selection
        ]
        return rows[~np.isin(rows, endless)]

    def frame(self, parts: Iterable[NDArray[np.float64]]) -> None:
        """Fill the view with some arrays of world points."""
        points = np.concatenate(list(parts))
        points = points[np.isfinite(points).all(axis=1)]
        if not len(points):
            self.look(Vec2(0, 0), DEFAULT_HALF_HEIGHT)
            return
        bounds = Bounds.around((points.min(axis=0).tolist(), points.max(axis=0).tolist()))
        across, up = bounds.extents
        needed = _MARGIN * max(up, across * self.height / self.width)
        self.look(bounds.center, needed or self.half_height)
