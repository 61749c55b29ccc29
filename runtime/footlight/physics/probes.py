"""The shapes that queries move through the world or lay on it, and what they find."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from footlight.maths import Vec2, Vec2Like
from footlight.maths.mathf import cos_sin
from footlight.physics import geometry
from footlight.physics import layout as at
from footlight.physics.checks import number, vector
from footlight.physics.collider import Collider
from footlight.physics.geometry import Piece
from footlight.physics.results import RaycastHit
from footlight.physics.simulation import Simulation
from footlight.world import current_world

T = TypeVar("T")
#: A search that is ready to be made. It is told whether only the first find is wanted.
Query = Callable[[bool], list[T]]

_DOT = Piece([(0.0, 0.0)])
_RAY_GAPS = 0.0, 0.0, -1e-9


def raycast(
    origin: Vec2Like,
    direction: Vec2Like,
    distance: float = math.inf,
    layer_mask: int = -1,
    *,
    triggers: bool | None = None,
) -> Query[RaycastHit]:
    """The first collider along a ray."""
    return partial(_cast, _DOT, origin, direction, distance, layer_mask, triggers)


def circle_cast(
    origin: Vec2Like,
    radius: float,
    direction: Vec2Like,
    distance: float = math.inf,
    layer_mask: int = -1,
    *,
    triggers: bool | None = None,
) -> Query[RaycastHit]:
    """The first collider in a circle's way."""
    return partial(_cast, _circle(radius), origin, direction, distance, layer_mask, triggers)


def box_cast(
    origin: Vec2Like,
    size: Vec2Like,
    angle: float,
    direction: Vec2Like,
    distance: float = math.inf,
    layer_mask: int = -1,
    *,
    triggers: bool | None = None,
) -> Query[RaycastHit]:
    """The first collider in a box's way."""
    return partial(_cast, _box(size, angle), origin, direction, distance, layer_mask, triggers)


def capsule_cast(
    origin: Vec2Like,
    size: Vec2Like,
    angle: float,
    direction: Vec2Like,
    distance: float = math.inf,
    layer_mask: int = -1,
    *,
    triggers: bool | None = None,
) -> Query[RaycastHit]:
    """As `box_cast`, with the two shorter sides rounded."""
    return partial(_cast, _capsule(size, angle), origin, direction, distance, layer_mask, triggers)


def overlap_point(
    point: Vec2Like, layer_mask: int = -1, *, triggers: bool | None = None
) -> Query[Collider]:
    """A collider that holds a point."""
    return partial(_overlap, _DOT, point, layer_mask, triggers)


def overlap_circle(
    point: Vec2Like, radius: float, layer_mask: int = -1, *, triggers: bool | None = None
) -> Query[Collider]:
    """A collider that reaches into a circle."""
    return partial(_overlap, _circle(radius), point, layer_mask, triggers)


def overlap_box(
    point: Vec2Like,
    size: Vec2Like,
    angle: float = 0.0,
    layer_mask: int = -1,
    *,
    triggers: bool | None = None,
) -> Query[Collider]:
    """A collider that reaches into a box."""
    return partial(_overlap, _box(size, angle), point, layer_mask, triggers)


def overlap_capsule(
    point: Vec2Like,
    size: Vec2Like,
    angle: float = 0.0,
    layer_mask: int = -1,
    *,
    triggers: bool | None = None,
) -> Query[Collider]:
    """As `overlap_box`, with the two shorter sides rounded."""
    return partial(_overlap, _capsule(size, angle), point, layer_mask, triggers)


def _circle(radius: float) -> Piece:
    return Piece(_DOT.points, number("The radius", radius, 0))


def _turned(angle: float) -> tuple[float, float, float, float, float, float]:
    cos, sin = cos_sin(number("The angle", angle))
    return cos, sin, -sin, cos, 0.0, 0.0


def _box(size: Vec2Like, angle: float) -> Piece:
    width, height = (max(side, geometry.THINNEST) for side in vector("The size", size, 0))
    return Piece(geometry.transformed(_turned(angle), geometry.rectangle(0, 0, width, height)))


def _capsule(size: Vec2Like, angle: float) -> Piece:
    width, height = vector("The size", size, 0)
    pieces = geometry.capsule(_turned(angle), (0, 0), (width, height), height >= width)
    return pieces[0] if pieces else _box(size, angle)


def _search(
    probe: Piece, origin: Vec2, mode: int, mask: int, triggers: bool | None, *path: Any
) -> dict[Collider, list[float]]:
    """The nearest hit on each collider."""
    if not hasattr(mask, "__index__"):
        raise TypeError(f"A layer mask is an int from fl.LayerMask.get_mask, not {mask!r:.80}.")
    simulation = current_world().service(Simulation)
    if simulation.closing or not (simulation.stale or simulation.started):
        return {}
    space = simulation.prepare()
    found: dict[Collider, list[float]] = {}
    if simulation.settings.queries_hit_triggers if triggers is None else triggers:
        mode |= at.TRIGGERS
    points = [(x + origin.x, y + origin.y) for x, y in probe.points]
    for hit in space.search(points, probe.radius, mode | at.SOLIDS, int(mask), *path):
        found.setdefault(space.colliders.users[int(hit[at.HIT_COLLIDER])], hit)
    return found


def _overlap(
    probe: Piece, point: Vec2Like, layer_mask: int, triggers: bool | None, only_first: bool
) -> list[Collider]:
    return list(_search(probe, vector("The point", point), at.OVERLAPS, layer_mask, triggers))


def _cast(
    probe: Piece,
    origin: Vec2Like,
    direction: Vec2Like,
    distance: float,
    mask: int,
    triggers: bool | None,
    only_first: bool,
) -> list[RaycastHit]:
    start, way = vector("The origin", origin), vector("The direction", direction).normalized
    limit = number("The distance", distance, 0, math.inf)
    # A collider is skipped whole when the cast starts in any of its pieces, so all are asked for.
    from_inside = current_world().service(Simulation).settings.queries_start_in_colliders
    mode = (at.NEAREST if only_first and from_inside else 0) | at.OVERLAPS
    path = (way.x, way.y), limit, _RAY_GAPS
    hits = []
    for collider, hit in _search(probe, start, mode, mask, triggers, *path).items():
        travelled, _, nx, ny, x, y, gap, _ = hit
        if gap >= _RAY_GAPS[2]:
            travelled = max(travelled, 0.0)
            normal, centroid = Vec2(nx + 0.0, ny + 0.0), start + way * travelled
            hits.append(RaycastHit(collider, Vec2(x, y), normal, travelled, centroid))
        elif from_inside:
            hits.append(
                RaycastHit(collider, start if probe is _DOT else Vec2(x, y), -way, 0, start)
            )
    return hits
