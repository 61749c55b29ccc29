"""Tiled's shapes as points and as colliders."""

import math

from footlight import Vec2
from footlight.sdk import Record, convex_parts
from footlight_tiled.reading import MapObject

_ROUND_CORNERS = 16


def is_drawn_by_points(shape: MapObject) -> bool:
    return shape.model.kind in ("Polygon", "Polyline")


def outline(shape: MapObject) -> list[Vec2]:
    """In pixels from the object's own origin, with y down and before its rotation."""
    model, size = shape.model, shape.model.size
    if is_drawn_by_points(shape):
        return model.polygon or model.polyline
    if model.kind not in ("Rectangle", "Ellipse") or min(size) <= 0:
        return []
    if model.kind == "Rectangle" and not model.capsule:
        return [size * corner for corner in ((0, 0), (1, 0), (1, 1), (0, 1))]
    radii = Vec2.one * min(size) / 2 if model.capsule else size / 2
    points = []
    for quarter, signs in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        middle, steps = size / 2 + (size / 2 - radii) * signs, _ROUND_CORNERS // 4
        for step in range(steps + 1):
            angle = (quarter + step / steps) * math.pi / 2
            points.append(middle + radii * (round(math.cos(angle), 9), round(math.sin(angle), 9)))
    return list(dict.fromkeys(points))


def in_tile(shape: MapObject, width: float, height: float) -> tuple[list[Vec2], bool]:
    """A tile's shape from (0, 0) at its lower left to (1, 1), and whether it has an inside."""
    model = shape.model
    pixels = (point.rotated(model.rotation) + model.position for point in outline(shape))
    return closed_or_open(shape, [Vec2(x / width, 1 - y / height) for x, y in pixels])


def closed_or_open(shape: MapObject, points: list[Vec2]) -> tuple[list[Vec2], bool]:
    """The points, and whether they have an inside. A polygon that cannot is a line all round."""
    if shape.model.kind == "Polyline":
        return points, False
    try:
        convex_parts(tuple(map(tuple, points)))  # type: ignore[arg-type]
    except ValueError:
        return [*points, *points[:1]], False
    return points, True


def collider_through(points: list[Vec2], filled: bool) -> list[Record]:
    if len(set(points)) < 2:
        return []
    kind = "fl.PolygonCollider" if filled else "fl.EdgeCollider"
    return [{"$type": kind, "points": list(map(pair, points))}]


def collider_of(shape: MapObject, points: list[Vec2], size: Vec2) -> list[Record]:
    """For a shape whose `points` are in its object's space. One with a size is about its middle."""
    if not points or is_drawn_by_points(shape):
        return collider_through(*closed_or_open(shape, points))
    if shape.model.capsule:
        direction = "horizontal" if size.x > size.y else "vertical"
        return [{"$type": "fl.CapsuleCollider", "size": pair(size), "direction": direction}]
    if shape.model.kind == "Rectangle":
        return [{"$type": "fl.BoxCollider", "size": pair(size)}]
    if size.x == size.y:
        return [{"$type": "fl.CircleCollider", "radius": size.x / 2}]
    return collider_through(*closed_or_open(shape, points))


def pair(vector: Vec2 | tuple[float, float]) -> list[float]:
    """As files hold it."""
    return [round(vector[0], 9) + 0.0, round(vector[1], 9) + 0.0]
