"""Convex pieces, from which every collider is made: cutting, weighing and outlining them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from footlight.maths import Vec2Like
from footlight.physics.layout import MOST_CORNERS
from footlight.world.matrices import Matrix

Point = tuple[float, float]

#: Pieces that are thinner than this are left out; the solver cannot tell their sides apart.
THINNEST = 1e-5
MOST_POLYGON_POINTS = 500


class Piece(NamedTuple):
    """A point, a segment or an anticlockwise convex polygon, grown by `radius`."""

    points: Sequence[Point]
    radius: float = 0.0
    one_way: bool = False


def transformed(matrix: Matrix, points: Iterable[Iterable[float]]) -> list[Point]:
    a, b, c, d, left, bottom = matrix
    return [(a * x + c * y + left, b * x + d * y + bottom) for x, y in points]


def rectangle(x: float, y: float, width: float, height: float) -> list[Point]:
    """The corners about a centre, anticlockwise from the lower left."""
    across, up = width / 2, height / 2
    return [(x - across, y - up), (x + across, y - up), (x + across, y + up), (x - across, y + up)]


def edges(points: Sequence[Point]) -> Iterable[tuple[Point, Point]]:
    """Each corner of a closed outline with the next."""
    return pairwise([*points, *points[:1]])


def signed_area(points: Sequence[Point]) -> float:
    """Positive for an anticlockwise outline."""
    return sum(_turn(points[0], p, q) for p, q in pairwise(points[1:])) / 2


def polygon(points: list[Point]) -> list[Piece]:
    """A convex outline of either direction as a piece, or nothing if it is flat."""
    area = signed_area(points)
    if abs(area) <= THINNEST * max(math.dist(points[0], each) for each in points):
        return []
    return [Piece(points if area > 0 else points[::-1])]


def box(matrix: Matrix, centre: Vec2Like, size: Vec2Like) -> list[Piece]:
    """A rectangle, transformed."""
    return polygon(transformed(matrix, rectangle(*centre, *size)))


def capsule(matrix: Matrix, centre: Vec2Like, size: Vec2Like, upright: bool) -> list[Piece]:
    """A capsule that fills a scaled box, and keeps round ends however it is scaled."""
    a, b, c, d, _, _ = matrix
    width, height = size[0] * math.hypot(a, b), size[1] * math.hypot(c, d)
    length, radius, axis = (height, width / 2, (c, d)) if upright else (width, height / 2, (a, b))
    ((x, y),) = transformed(matrix, [centre])
    if min(length, radius) < THINNEST:
        return []
    if length - 2 * radius < THINNEST:
        return [Piece([(x, y)], radius)]
    reach = (length / 2 - radius) / math.hypot(*axis)
    dx, dy = axis[0] * reach, axis[1] * reach
    return [Piece([(x - dx, y - dy), (x + dx, y + dy)], radius)]


def chain(points: Sequence[Point], closed: bool, radius: float, one_way: bool) -> list[Piece]:
    """A piece for each edge that has some length."""
    pairs = edges(points) if closed and len(points) > 2 else pairwise(points)
    return [Piece(pair, radius, one_way) for pair in pairs if math.dist(*pair) > THINNEST]


def half_thickness(piece: Piece) -> float:
    """Half a piece's width where it is narrowest, or a little less."""
    points = piece.points
    if len(points) < 3:
        return piece.radius
    return piece.radius + signed_area(points) / sum(math.dist(*edge) for edge in edges(points))


def mass_shape(pieces: Iterable[Piece]) -> tuple[Point, float]:
    """The centre of mass of evenly dense pieces, and their inertia about it for a mass of 1."""
    parts = []  # Each has an area, a centre, and the mean squared distance from that.
    for points, radius, _ in pieces:
        if len(points) > 2:
            for p, q in pairwise(points[1:]):
                corners = points[0], p, q
                spread = sum(math.dist(*edge) ** 2 for edge in edges(corners)) / 36
                centre = (points[0][0] + p[0] + q[0]) / 3, (points[0][1] + p[1] + q[1]) / 3
                parts.append((_turn(*corners) / 2, centre, spread))
        else:
            (x0, y0), (x1, y1), radius = points[0], points[-1], max(radius, THINNEST)
            centre, length = ((x0 + x1) / 2, (y0 + y1) / 2), math.hypot(x1 - x0, y1 - y0)
            ends = radius**2 / 2 + length**2 / 4 + length * 4 * radius / (3 * math.pi)
            parts.append((math.pi * radius**2, centre, ends))
            parts.append((2 * radius * length, centre, (length**2 + 4 * radius**2) / 12))
    total = sum(area for area, _, _ in parts)
    if not total:
        return (0.0, 0.0), 1.0
    x, y = (round(sum(area * at[axis] for area, at, _ in parts) / total, 12) for axis in (0, 1))
    inertia = sum(area * (spread + math.dist(at, (x, y)) ** 2) for area, at, spread in parts)
    return (x, y), inertia / total


def outline(piece: Piece) -> list[Point]:
    """Points along a piece's edge, ending where they begin."""
    points, radius, _ = piece
    if not radius:
        return [*points, points[0]] if len(points) > 2 else list(points)
    (x0, y0), (x1, y1) = points[0], points[-1]
    heading, ring = math.atan2(y1 - y0, x1 - x0), []
    for x, y, start in ((x0, y0, heading + math.pi / 2), (x1, y1, heading - math.pi / 2)):
        angles = (start + math.pi * step / 16 for step in range(17))
        ring += [(x + radius * math.cos(each), y + radius * math.sin(each)) for each in angles]
    return [*ring, ring[0]]


@lru_cache(maxsize=256)
def convex_parts(outline: tuple[Point, ...]) -> list[list[Point]]:
    """Cut a polygon into convex ones. Raises ValueError if it is flat or crosses itself."""
    if len(outline) > MOST_POLYGON_POINTS:
        raise ValueError(f"has {len(outline):,} points, and the limit is {MOST_POLYGON_POINTS}")
    points = [p for p, q in edges(outline) if math.dist(p, q) > THINNEST]
    sides = list(edges(points))
    for place, (a, b) in enumerate(sides):
        for c, d in sides[place + 2 :]:
            if _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0:
                raise ValueError(f"crosses itself, at the edge from ({a[0]:g}, {a[1]:g})")
    if len(points) < 3 or not polygon(points):
        raise ValueError("needs at least 3 points that are not in a line")
    return _merged(_triangles(points if signed_area(points) > 0 else points[::-1]))


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _triangles(ring: list[Point]) -> list[list[Point]]:
    """Clip ears off an anticlockwise polygon."""
    found, place, misses = [], 0, 0
    while len(ring) > 2:
        place %= len(ring)
        a, b, c = ring[place - 2], ring[place - 1], ring[place]
        turn = _turn(a, b, c)
        inside = (
            _turn(a, b, p) >= 0 and _turn(b, c, p) >= 0 and _turn(c, a, p) >= -1e-12
            for p in ring
            if p not in (a, b, c)
        )
        if abs(turn) < 1e-12 or (turn > 0 and not any(inside)):
            if turn >= 1e-12:
                found.append([a, b, c])
            del ring[place - 1]
            misses = 0
        elif (misses := misses + 1) > len(ring):
            raise ValueError("touches or crosses itself")
        place += 1
    return found


def _merged(triangles: list[list[Point]]) -> list[list[Point]]:
    """Join neighbours across their shared edge wherever the result is convex."""
    parts: dict[int, list[Point]] = {}
    owners: dict[tuple[Point, Point], int] = {}
    for index, part in enumerate(triangles):
        for a, b in list(edges(part)):
            other = parts.get(owners.get((b, a), -1))
            if other is None or len(part) + len(other) - 2 > MOST_CORNERS:
                continue
            ours, theirs = part.index(b), other.index(a)
            joined = (part[ours:] + part[:ours])[:-1] + (other[theirs:] + other[:theirs])[:-1]
            turns = (_turn(joined[i - 2], joined[i - 1], joined[i]) for i in range(len(joined)))
            if min(turns) > 1e-12:
                del parts[owners[b, a]]
                part = joined
        parts[index] = part
        owners |= dict.fromkeys(edges(part), index)
    return list(parts.values())
