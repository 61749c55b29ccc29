"""What the Scene view shows besides sprites: cameras, components' gizmos and debug lines."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from footlight.maths import Color, Vec2
from footlight.particles import ParticleSystem
from footlight.render import Bounds, Camera
from footlight.render.camera import enabled_cameras
from footlight.render.gizmos import WHITE, DebugLines, Gizmos, Lines, Sketch, sketching
from footlight.scenes import class_of
from footlight.world import Component, GameObject
from footlight.world.bulk import with_descendants, world_matrices
from footlight_editor.model.context import Context
from footlight_editor.model.editing.operations import Operation
from footlight_editor.model.editing.poses import SetPoses
from footlight_editor.model.objects.scene_state import SceneState
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.model.registry import Gizmo
from footlight_editor.model.scripting.previews import Previews, defines
from footlight_editor.panels.scene.options import GIZMOS
from footlight_editor.panels.scene.physics_gizmos import draw_part, shown_parts
from footlight_editor.panels.scene.shape import Floats
from footlight_editor.widgets import icons, theme

ALWAYS, SELECTED = "on_draw_gizmos", "on_draw_gizmos_selected"
#: For each of the two callbacks.
MOST_GIZMOS = 500
ICON_SIZE = 24

C = TypeVar("C", bound=Component)

_LINE_REACH = 3  # Pixels.
_SECONDS_A_LISTING = 0.5
_CAMERA_EDGE = Color(0.85, 0.87, 0.9, 0.55)


class _Drawing(NamedTuple):
    sketch: Sketch
    lines: Lines
    #: The name of the icon that marks each of some entities.
    icons: dict[int, str]


class GizmoLayer(QObject):
    """The callbacks run once after each change, not on each paint, so panning runs no script."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._viewpoint = context.service(Viewpoint)
        self._hidden = context.service(SceneState).hidden
        #: How many components drew nothing because there were too many.
        self.left_out = 0
        #: Whether what was drawn depends on the zoom, or on what is in sight.
        self._by_view = False
        self._failed: dict[str, dict[int, Component]] = {}
        self._listed: list[Component] = []
        self._listed_at = -math.inf
        #: The selection's rows, which are new when it or the hierarchy changes, and their finds.
        self._in_selection: tuple[object, list[Component]] = None, []
        #: For each registered gizmo: the world's version, the time, and its components then.
        self._holders: dict[Gizmo, tuple[int | None, float, list[Component]]] = {}
        document = context.document
        document.edited.connect(self._follow_edit)
        self._viewpoint.changed.connect(self._follow_view)
        for signal in (document.world_changed, context.assets_changed, document.scripts_changed):
            signal.connect(self._start_afresh)
        for signal in (document.changed, document.selection.changed, self._hidden.changed):
            signal.connect(self._forget)
        for signal in (context.play.frame_finished, context.action_ran, context.settings_changed):
            signal.connect(self._forget)

    # Drawing

    def lines(self) -> tuple[Floats, NDArray[np.int64]]:
        """Every line, as [line, end, xy], and each one's packed colour."""
        lines = self._drawing.lines
        debug = self._context.document.world.service(DebugLines).lines if self._shown else ()
        timed = np.fromiter(chain.from_iterable(debug), np.float64, 6 * len(debug)).reshape(-1, 6)
        colors = np.concatenate([lines.colors, timed[:, 4]]).astype(np.int64)
        return np.concatenate([lines.ends, timed[:, :4].reshape(-1, 2, 2)]), colors

    def paint(self, painter: QPainter) -> None:
        """Fills, labels and icons."""
        drawing, to_screen = self._drawing, self._viewpoint.to_screen
        painter.setPen(Qt.PenStyle.NoPen)
        for points, color in drawing.sketch.polygons:
            if math.isfinite(sum(chain.from_iterable(points))):
                painter.setBrush(_ink(color))
                painter.drawPolygon(QPolygonF(list(map(to_screen, points))))
        for center, radius, color in drawing.sketch.discs:
            if math.isfinite(center.x + center.y + radius):
                painter.setBrush(_ink(color))
                painter.drawEllipse(to_screen(center), *[radius * self._viewpoint.zoom] * 2)
        for position, text, color in drawing.sketch.labels:
            if self._in_sight(at := to_screen(position)):
                at -= QPointF(painter.fontMetrics().horizontalAdvance(text) / 2, 5)
                for ink, shift in ((QColor(0, 0, 0, 200), 1), (_ink(color), 0)):
                    painter.setPen(ink)
                    painter.drawText(at + QPointF(shift, shift), text)
        painter.setOpacity(0.55)
        for entity, point in self._icons():
            if self._in_sight(at := to_screen(point)):
                picture = icons.icon(drawing.icons[entity], theme.TEXT, ICON_SIZE)
                left, top = round(at.x() - ICON_SIZE / 2), round(at.y() - ICON_SIZE / 2)
                picture.paint(painter, left, top, ICON_SIZE, ICON_SIZE)
        painter.setOpacity(1)

    # Picking

    def lines_at(self, point: Vec2) -> list[int]:
        """The entities that drew a line through a world point."""
        lines = self._drawing.lines
        start, end = (lines.ends - tuple(point)).swapaxes(0, 1)
        with np.errstate(all="ignore"):
            along = end - start
            share = np.clip(-(start * along).sum(axis=1) / (along * along).sum(axis=1), 0, 1)
            distance = np.hypot(*(start + share[:, None] * along).T)
        return lines.owners[distance <= _LINE_REACH / self._viewpoint.zoom][::-1].tolist()

    def icons_at(self, point: Vec2) -> list[int]:
        reach = ICON_SIZE / 2 / self._viewpoint.zoom
        return [entity for entity, at in self._icons() if at.distance(point) <= reach]

    def owners_in(self, bounds: Bounds) -> list[int]:
        """The entities that drew a line and whose own position is inside a box."""
        rows = np.unique(self._drawing.lines.owners)
        points = world_matrices(self._context.document.world, rows)[:, 4:]
        inside = (points >= tuple(bounds.min)) & (points <= tuple(bounds.max))
        return rows[inside.all(axis=1)].tolist()

    # Gathering

    @property
    def _shown(self) -> bool:
        return self._context.preferences.get(GIZMOS, True)

    @cached_property
    def _drawing(self) -> _Drawing:
        marked: dict[int, str] = {}

        def begin(component: Component) -> None:
            sketch.owner, Gizmos.color = component.game_object._entity, WHITE

        self.left_out = 0
        with sketching() as sketch:
            if self._shown:
                for camera in self._nearest(enabled_cameras(self._context.document.world)):
                    begin(camera)
                    marked[sketch.owner] = "video"
                    self._draw_camera(camera)
                for system in self._nearest(self._particle_systems()):
                    marked.setdefault(system.game_object._entity, "creation")
                parts = self._nearest(shown_parts(self._context))
                self._by_view = bool(parts)
                for part in parts:
                    begin(part)
                    draw_part(self._context, part)
                self._call(ALWAYS, self._defining_anywhere(), begin)
                self._call(SELECTED, self._defining_in_selection(), begin)
                for gizmo in self._context.registry.gizmos:
                    self._draw_registered(gizmo, begin)
        return _Drawing(sketch, sketch.lines(), marked)

    def _defining_anywhere(self) -> list[Component]:
        if self._listed_lately(self._listed_at):
            return list(filter(None, self._listed))
        self._listed_at = time.monotonic()
        self._listed = self._context.service(Previews).defining(ALWAYS)
        return self._listed

    def _listed_lately(self, at: float) -> bool:
        """Looking through all objects is too slow for every frame of a game that spawns."""
        play = self._context.play
        return play.playing and not play.paused and time.monotonic() < at + _SECONDS_A_LISTING

    def _particle_systems(self) -> list[Any]:
        """While editing they show nothing until selected, so they need something to click."""
        world = self._context.document.world
        if world.playing or not (table := world.tables.get(ParticleSystem)):
            return []
        owners = map(world.object, filter(None, table.arrays.entity[: table.count].tolist()))
        return [owner.get_component(ParticleSystem) for owner in owners]

    def _draw_camera(self, camera: Camera) -> None:
        height, pose = 2 * camera.orthographic_size, camera.transform
        if camera.game_object not in self._context.document.selection:
            Gizmos.color = _CAMERA_EDGE
        Gizmos.draw_wire_cube(pose.position, (height * camera.aspect, height), pose.rotation)

    def _defining_in_selection(self) -> list[Component]:
        document = self._context.document
        if not document.selection:
            return []
        if (rows := document.selection.rows) is not self._in_selection[0]:
            known = document.scripts.components().values()
            classes = {cls for cls in known if defines(cls, SELECTED)}
            every = (each for owner in self._selected_objects() for each in owner._components)
            self._in_selection = rows, [each for each in every if class_of(each) in classes]
        return list(filter(None, self._in_selection[1]))

    def _selected_objects(self) -> list[GameObject]:
        document = self._context.document
        rows = np.flatnonzero(with_descendants(document.world.entities, document.selection.rows))
        return list(map(document.world.object, rows.tolist()))

    def _draw_registered(self, gizmo: Gizmo, begin: Callable[[Any], None]) -> None:
        def draw(component: Component) -> None:
            begin(component)
            gizmo.draw(component)

        if gizmo.selected:
            found = _of_kind(gizmo.kind, self._selected_objects())
        else:
            world, now = self._context.document.world, time.monotonic()
            version, listed_at, found = self._holders.get(gizmo, (None, -math.inf, []))
            if version != world.entities.version and not self._listed_lately(listed_at):
                found = _of_kind(gizmo.kind, world.objects())
                self._holders[gizmo] = world.entities.version, now, found
        if chosen := self._nearest(list(filter(None, found))):
            self._context.service(Previews).look_at(chosen, draw)

    def _call(self, method: str, every: list[Component], begin: Callable[[Any], None]) -> None:
        """One that raises rests until it is edited or reloaded, or it would flood the console."""
        failed = self._failed.setdefault(method, {})
        chosen = self._nearest(
            [each for each in every if id(each) not in failed] if failed else every
        )
        passed = set(map(id, self._context.service(Previews).look(chosen, method, begin)))
        failed |= {id(each): each for each in chosen if id(each) not in passed}

    def _nearest(self, components: list[C]) -> list[C]:
        """Those that are active and not hidden. Of too many, those nearest the view's middle."""
        if not components:
            return []
        world = self._context.document.world
        rows = np.array([each.game_object._entity for each in components], np.int32)
        shown = world.entities.arrays.active[rows]
        if self._hidden:
            shown &= 1 - self._hidden.mask[rows]
        places = np.flatnonzero(shown)
        if len(places) > MOST_GIZMOS:
            self.left_out += len(places) - MOST_GIZMOS
            offsets = world_matrices(world, rows[places])[:, 4:] - tuple(self._viewpoint.center)
            places = np.sort(places[np.hypot(*offsets.T).argpartition(MOST_GIZMOS)[:MOST_GIZMOS]])
        return [components[place] for place in places.tolist()]

    def _icons(self) -> list[tuple[int, Vec2]]:
        world = self._context.document.world
        return [(row, world.object(row).transform.position) for row in self._drawing.icons]

    def _in_sight(self, at: QPointF) -> bool:
        viewpoint, margin = self._viewpoint, 200
        across = -margin < at.x() < viewpoint.width + margin
        return across and -margin < at.y() < viewpoint.height + margin

    def _forget(self, *_: object) -> None:
        vars(self).pop("_drawing", None)

    def _follow_view(self) -> None:
        if self.left_out or self._by_view:
            self._forget()

    def _follow_edit(self, operations: list[Operation]) -> None:
        edited = {each.object_id for each in operations if not isinstance(each, SetPoses)}
        for failed in self._failed.values():
            for key, component in list(failed.items()):
                if not component or component.game_object.id in edited:
                    del failed[key]

    def _start_afresh(self, *_: object) -> None:
        self._failed.clear()
        self._holders.clear()
        self._in_selection = None, []
        self._listed, self._listed_at = [], -math.inf


def _of_kind(kind: type | str, owners: list[GameObject]) -> list[Component]:
    every = (each for owner in owners for each in (owner.transform, *owner._components))
    if isinstance(kind, str):
        return [each for each in every if each._fl_is(kind)]
    return [each for each in every if issubclass(class_of(each) or object, kind)]


def _ink(color: Color) -> QColor:
    return QColor.fromRgbF(*(min(max(channel, 0.0), 1.0) for channel in color))
