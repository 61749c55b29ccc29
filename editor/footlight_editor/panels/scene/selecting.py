"""Selecting in the Scene view: by pixel, through overlaps, and by box."""

from itertools import chain

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from footlight.maths import Vec2
from footlight.render import Bounds, Renderer
from footlight_editor.model import prefabs
from footlight_editor.model.context import Context
from footlight_editor.model.editing import ui_rects
from footlight_editor.model.objects.scene_state import SceneState
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.panels.scene.gizmos import GizmoLayer
from footlight_editor.panels.scene.handles import MoveDrag
from footlight_editor.panels.scene.tool import Gesture, Pointer
from footlight_editor.widgets import theme

_TEXT_REACH = 3  # Pixels.
_BACKDROP_SHARE = 1 / 3


def objects_at(context: Context, point: Vec2) -> list[int]:
    """The entities that a click here could mean, the likeliest first."""
    gizmos = context.service(GizmoLayer)
    reach = _TEXT_REACH / context.service(Viewpoint).zoom
    drawn = ui_rects.pick(context.document.world, point, reach)
    return _pickable(context, [*gizmos.lines_at(point), *drawn, *gizmos.icons_at(point)])


def whole_of(context: Context, entity: int) -> int:
    """The top of the prefab instance that an entity is a part of, or else the entity."""
    world = context.document.world
    link = prefabs.link_of(world.object(entity)) if world.entities.parent[entity] else None
    return link.root._entity if link else entity


def objects_in(context: Context, corner: Vec2, other: Vec2) -> list[int]:
    """The entities that a box touches, but for a backdrop that it is drawn on."""
    renderer = context.document.world.service(Renderer)
    backdrops = set(renderer.pick(corner)) & set(renderer.pick(other))
    drawn = [row for row in renderer.pick_rect(corner, other) if row not in backdrops]
    marked = context.service(GizmoLayer).owners_in(Bounds.around((corner, other)))
    found = _pickable(context, marked + drawn[::-1])
    return list(dict.fromkeys(whole_of(context, row) for row in found))


def _pickable(context: Context, rows: list[int]) -> list[int]:
    state = context.service(SceneState)
    for marks in (state.hidden, state.locked):
        if len(marks.rows):
            mask = marks.mask.data
            rows = [row for row in rows if not mask[row]]
    return list(dict.fromkeys(rows))


def _is_backdrop(context: Context, entity: int) -> bool:
    """Whether it fills so much of the view that a drag on it more likely means a box."""
    view = context.service(Viewpoint)
    bounds = context.document.world.service(Renderer).bounds([entity])
    width, height = bounds.size * view.zoom if bounds else (0.0, 0.0)
    return min(width / view.width, 1) * min(height / view.height, 1) > _BACKDROP_SHARE


class Selecting(Gesture):
    """A click selects. A drag is left to `drag` if there is one, and otherwise draws a box.

    With `grabs`, a drag that begins on an object moves it instead.
    """

    def __init__(
        self, context: Context, pointer: Pointer, drag: Gesture | None = None, grabs: bool = False
    ) -> None:
        self._context, self._start = context, pointer
        self._drag, self._grabs = drag, grabs
        self._selection = context.document.selection

    def click(self, pointer: Pointer) -> None:
        selection, world = self._selection, self._context.document.world
        parts = objects_at(self._context, self._start.world)
        pairs = ((whole_of(self._context, part), part) for part in parts)
        found = list(dict.fromkeys(chain.from_iterable(pairs)))
        if pointer.shift or pointer.ctrl:
            if found:
                selection.toggle(world.object(found[0]))
        elif found:
            only = selection.rows[0] if len(selection.rows) == 1 else None
            following = found.index(only) + 1 if only in found else 0
            selection.set_rows([found[following % len(found)]])
        elif self._drag is None:
            selection.clear()

    def move(self, pointer: Pointer) -> None:
        self._drag = self._drag or self._choose_drag()
        self._drag.move(pointer)
        self.readout = self._drag.readout

    def release(self, pointer: Pointer) -> None:
        if self._drag:
            self._drag.release(pointer)

    def cancel(self) -> None:
        if self._drag:
            self._drag.cancel()

    def paint(self, painter: QPainter) -> None:
        if self._drag:
            self._drag.paint(painter)

    def _choose_drag(self) -> Gesture:
        context, start, world = self._context, self._start, self._context.document.world
        found = objects_at(context, start.world) if self._grabs else []
        selected = set(self._selection.rows.tolist())
        # Only the front one counts, or a selected backdrop would take every drag.
        if found and not selected.isdisjoint(world.entities.ancestry(found[0])):
            return MoveDrag(context, start)
        if not found or start.shift or _is_backdrop(context, found[0]):
            return _BoxSelect(context, start)
        self._selection.set_rows([whole_of(context, found[0])])
        return MoveDrag(context, start)


class _BoxSelect(Gesture):
    """With Shift it adds to the selection, and with Ctrl it takes away."""

    def __init__(self, context: Context, pointer: Pointer) -> None:
        self._context = context
        self._start = self._end = pointer.world

    def move(self, pointer: Pointer) -> None:
        self._end = pointer.world

    def release(self, pointer: Pointer) -> None:
        selection = self._context.document.selection
        found, before = objects_in(self._context, self._start, pointer.world), selection.rows
        if pointer.shift:
            found = before.tolist() + found
        elif pointer.ctrl:
            boxed = set(found)
            found = [row for row in before.tolist() if row not in boxed]
        selection.set_rows(found)

    def paint(self, painter: QPainter) -> None:
        to_screen, ink = self._context.service(Viewpoint).to_screen, QColor(theme.ACCENT)
        painter.setPen(ink)
        ink.setAlpha(40)
        painter.setBrush(ink)
        painter.drawRect(QRectF(to_screen(self._start), to_screen(self._end)).normalized())
