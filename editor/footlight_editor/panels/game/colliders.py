"""Colliders outlined over the game's picture."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from footlight.physics import ChunkedCollider, Collider
from footlight.physics.simulation import Simulation
from footlight.render.camera import main_camera
from footlight.world import World
from footlight.world.bulk import world_matrices
from footlight_editor.panels.scene.gizmos import MOST_GIZMOS
from footlight_editor.panels.scene.physics_gizmos import collider_lines


def paint_colliders(painter: QPainter, area: QRectF, world: World) -> None:
    """Those nearest the middle of the main camera's picture, which fills `area`."""
    simulation, camera = world.services.get(Simulation), main_camera(world)
    if simulation is None or camera is None:
        return
    parts = [part for part in simulation.shown if isinstance(part, Collider)]
    rows = np.array([part.game_object._entity for part in parts], np.int32)
    far = np.hypot(*(world_matrices(world, rows)[:, 4:] - tuple(camera.view.center)).T)
    far[[isinstance(part, ChunkedCollider) for part in parts]] = 0  # They reach far.
    origin, right, up = map(camera.world_to_screen_point, ((0, 0), (1, 0), (0, 1)))
    zoom, seen = area.width() / camera.pixel_width, camera.bounds
    painter.save()
    painter.setClipRect(area)
    painter.translate(area.bottomLeft())
    painter.scale(zoom, -zoom)
    painter.setTransform(QTransform(*(right - origin), *(up - origin), *origin), True)
    for index in np.argsort(far)[:MOST_GIZMOS].tolist():
        for line, colour in collider_lines(parts[index], seen):
            pen = QPen(QColor(colour), 2)
            pen.setCosmetic(True)
            painter.setPen(pen)
            painter.drawPolyline([QPointF(*point) for point in line])
    painter.restore()
