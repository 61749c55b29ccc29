"""Colliders and joints in the Scene view, while editing and while playing."""

from __future__ import annotations

from importlib import import_module

from PySide6.QtCore import QObject, QPointF

from footlight.maths import Color, Vec2
from footlight.physics import ChunkedCollider, Collider, Joint, SliderJoint
from footlight.physics.geometry import Point
from footlight.physics.simulation import Simulation
from footlight.render import Bounds, Gizmos
from footlight.world.bulk import with_descendants
from footlight_editor.model.context import Context
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.model.timers import later

ALL_COLLIDERS = "scene.all_colliders"
SOLID, TRIGGER, ONE_WAY, JOINT = "#7fe08a", "#ffd24d", "#5fd0ff", "#e58cff"
ASLEEP, BROKEN = "#8a93a3", "#ff5c5c"

_ANCHOR_PIXELS = 5
_UNSELECTED = 0.6


def _simulation(context: Context) -> Simulation | None:
    return context.document.world.services.get(Simulation)


def shown_parts(context: Context) -> list[Collider | Joint]:
    """Those of the selection and below it, or every one."""
    simulation, document = _simulation(context), context.document
    if simulation is None:
        return []
    if context.preferences.get(ALL_COLLIDERS, False):
        return list(simulation.shown)
    if not document.selection:
        return []
    chosen = with_descendants(document.world.entities, document.selection.rows).data
    return [part for part in simulation.shown if chosen[part.game_object._entity]]


def draw_part(context: Context, part: Collider | Joint) -> None:
    viewpoint = context.service(Viewpoint)
    alpha = 1.0 if part.game_object in context.document.selection else _UNSELECTED
    Gizmos.color = Color.from_hex(colour_of(part)).with_alpha(alpha)
    if isinstance(part, Collider):
        corners = QPointF(0, 0), QPointF(viewpoint.width, viewpoint.height)
        for line, colour in collider_lines(part, Bounds.around(map(viewpoint.to_world, corners))):
            Gizmos.color = Color.from_hex(colour).with_alpha(alpha)
            Gizmos.draw_line_strip(line)
        return
    own, other = part.world_anchors
    size, body = _ANCHOR_PIXELS / viewpoint.zoom, part.connected_body
    ends = [body.transform.position] if body else []
    Gizmos.draw_line_strip([part.transform.position, own, other, *ends])
    Gizmos.draw_wire_sphere(own, size)
    Gizmos.draw_wire_cube(other, Vec2.one * size)
    if isinstance(part, SliderJoint):
        limits = (part.lower_translation, part.upper_translation) if part.use_limits else (-2, 2)
        Gizmos.draw_line_strip([other + part.world_axis * far for far in limits])


def collider_lines(part: Collider, within: Bounds) -> list[tuple[list[Point], str]]:
    """Its outlines in the world, each with its colour."""
    colour = colour_of(part)
    if isinstance(part, ChunkedCollider) and colour == SOLID:
        return [(line, ONE_WAY if one_way else SOLID) for line, one_way in part.chains(within)]
    return [(line, colour) for line in part.outlines(within)]


def colour_of(part: Collider | Joint) -> str:
    if isinstance(part, Joint):
        return JOINT
    if getattr(part, "problem", ""):
        return BROKEN
    if part.is_sleeping():
        return ASLEEP
    return TRIGGER if part.is_trigger else ONE_WAY if part.one_way else SOLID


class PhysicsKernels(QObject):
    """Compiles physics in the background once a scene has some, so that Play need not wait."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._begun = context, False
        self._soon = later(self, 500, self._begin)  # The scene is shown first.
        context.document.changed.connect(self._look)
        context.kernels.became_ready.connect(self._look)
        self._look()

    def close(self) -> None:
        self._soon.stop()

    def _look(self) -> None:
        if not self._begun and self._context.kernels.ready and _simulation(self._context):
            self._begun = True
            self._soon.start()

    def _begin(self) -> None:
        import_module("footlight.physics.native.space")
        self._context.kernels.catch_up("Compiling physics for this computer (first use only)")
