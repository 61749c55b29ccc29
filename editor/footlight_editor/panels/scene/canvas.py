"""The picture under the handles: the world, the grid, gizmos and the selection's outlines."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from footlight.maths import Color
from footlight.player.picture import Picture
from footlight.render import Backend, Renderer, View
from footlight.render.pixels import pack_color
from footlight.render.software.lines import draw_lines
from footlight_editor.model.context import Context
from footlight_editor.model.editing import ui_rects
from footlight_editor.model.objects.scene_state import SceneState
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.panels.scene.gizmos import GizmoLayer
from footlight_editor.panels.scene.options import GRID
from footlight_editor.panels.scene.shape import Floats, SelectionShape
from footlight_editor.widgets import theme

BACKGROUND, PREFAB_BACKGROUND = Color.from_hex("#202329"), Color.from_hex("#1d2b42")
OUTLINE, CHILD_OUTLINE = Color.from_hex("#ff9433"), Color.from_hex("#6f9fe0")
CANVAS_OUTLINE = Color(1, 1, 1, 0.45)

_CLOSEST_LINES = 8  # Pixels.
_FAINT, _STRONG = 0.07, 0.13


def grid_step(zoom: float) -> float:
    """The finest power of ten whose lines are not too close together."""
    return 10.0 ** math.ceil(math.log10(_CLOSEST_LINES / zoom))


class Canvas:
    """The world is drawn again only when it is `stale`, so selecting costs no rendering."""

    def __init__(self, context: Context) -> None:
        self.stale = True
        self._context = context
        self._viewpoint = context.service(Viewpoint)
        self._world, self._shown = Picture(), Picture()
        self._density = 1.0

    def draw(self, density: float) -> QImage:
        context, viewpoint = self._context, self._viewpoint
        size = math.ceil(viewpoint.width * density), math.ceil(viewpoint.height * density)
        if self.stale or self._world.pixels.shape != size[::-1]:
            self._density = density
            self._draw_world(self._world.resize(*size, density))
            self.stale = False
        pixels = self._shown.resize(*size, density)
        pixels[:] = self._world.pixels
        self._draw_lines(pixels, *context.service(GizmoLayer).lines(), thickness=1.0)
        shape = context.service(SelectionShape)
        world = context.document.world
        for quads, color in (
            (ui_rects.rect_corners(world, ui_rects.canvas_rows(world)), CANVAS_OUTLINE),
            (shape.child_quads if shape.shows_children else shape.own_quads[:0], CHILD_OUTLINE),
            (shape.own_quads, OUTLINE),
        ):
            edges = np.stack([quads, quads[:, (1, 2, 3, 0)]], axis=2)
            self._draw_lines(pixels, edges, np.array([pack_color(color)]), thickness=1.5)
        return self._shown.image

    def _draw_world(self, pixels: NDArray[np.uint32]) -> None:
        context, viewpoint = self._context, self._viewpoint
        hidden = context.service(SceneState).hidden.covered_rows
        background = PREFAB_BACKGROUND if context.document.prefab_path else BACKGROUND
        view = View(viewpoint.center, viewpoint.half_height, background=background, hidden=hidden)
        renderer = context.document.world.service(Renderer)
        games_stats = renderer.stats
        context.document.world.service(Backend).draw(pixels, view)
        renderer.stats = games_stats  # The Game view shows them.
        if context.preferences.get(GRID, True):
            self._draw_grid(pixels)

    def _draw_grid(self, pixels: NDArray[np.uint32]) -> None:
        """Lines fade in as they move apart, so that zooming shows no jump."""
        viewpoint, density = self._viewpoint, self._density
        step = grid_step(viewpoint.zoom)
        apart = math.log10(step * viewpoint.zoom / _CLOSEST_LINES)
        alphas = (_FAINT * apart, _FAINT + (_STRONG - _FAINT) * apart, _STRONG)
        inks = [pack_color((1, 1, 1, alpha)) for alpha in alphas]
        low = viewpoint.to_world(QPointF(0, viewpoint.height))
        high = viewpoint.to_world(QPointF(viewpoint.width, 0))
        thickness = max(1, round(density))
        for axis, tint in enumerate((theme.AXIS_Y, theme.AXIS_X)):
            numbers = np.arange(math.ceil(low[axis] / step), math.floor(high[axis] / step) + 1)
            levels = (numbers % 10 == 0).astype(int) + (numbers % 100 == 0) + (numbers == 0)
            colors = np.array([*inks, pack_color(Color.from_hex(tint).with_alpha(0.3))])[levels]
            places = viewpoint.to_pixels(np.outer(numbers, (step, step)))[:, axis] * density
            lines = np.tile([0.0, 0.0, *pixels.shape[::-1]], (len(numbers), 1))
            lines[:, axis] = lines[:, axis + 2] = np.floor(places) + thickness % 2 / 2
            draw_lines(pixels, lines, colors.astype(np.int64), thickness)

    def _draw_lines(
        self, pixels: NDArray[np.uint32], ends: Floats, colors: NDArray[np.int64], thickness: float
    ) -> None:
        if len(ends):
            lines = self._viewpoint.to_pixels(ends.reshape(-1, 2)).reshape(-1, 4) * self._density
            draw_lines(pixels, lines, colors, thickness * self._density)
