"""The shape of a sprite, for colliders to take."""

import math

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Region
from footlight.maths import Vec2
from footlight.physics import geometry
from footlight.physics.geometry import Point
from footlight.render import Bounds, SpriteRenderer

#: Larger sprites are traced at about this many cells a side.
_FINEST = 128
#: How far a traced outline may stray from the pixels, as a share of the sprite's longer side.
_TOLERANCE = 0.02


def sprite_box(renderer: SpriteRenderer) -> Bounds:
    """The rectangle that a renderer's sprite is drawn in, in its object's own space."""
    return Bounds.around(_placed(renderer, [(0, 0), (1, 1)]))


def sprite_outline(renderer: SpriteRenderer) -> list[Vec2]:
    """A polygon around the sprite's largest patch of pixels that are at least half opaque."""
    assert renderer.sprite is not None
    return _placed(renderer, traced(renderer.sprite.region))


def traced(region: Region) -> list[Point]:
    """`sprite_outline` as shares of the region's width and height, from its lower left."""
    texels = region.texture.pixels[region.y :, region.x :][: region.height, : region.width]
    solid = (np.rot90(texels) if region.rotated else texels)[::-1] >> 24 >= 128
    stride = math.ceil(max(solid.shape) / _FINEST)
    solid = solid[
        min(stride // 2, len(solid) - 1) :: stride, min(stride // 2, solid.shape[1] - 1) :: stride
    ]
    height, width = solid.shape
    ring = max(_rings(solid), key=geometry.signed_area, default=[])
    for tolerance in (max(_TOLERANCE * max(solid.shape), 0.75), 0.0):
        points = _simplified(ring, tolerance) if ring else []
        try:
            geometry.convex_parts(tuple(points))
        except ValueError:
            continue
        return [(x / width, y / height) for x, y in points]
    return geometry.rectangle(0.5, 0.5, 1, 1)


def _placed(renderer: SpriteRenderer, shares: list[Point]) -> list[Vec2]:
    """Points given as shares of the sprite's width and height, from its lower left."""
    assert renderer.sprite is not None
    left, bottom, right, top = renderer.sprite.region[-4:]
    across, up = -1 if renderer.flip_x else 1, -1 if renderer.flip_y else 1
    points = (
        ((left + x * (right - left)) * across, (bottom + y * (top - bottom)) * up)
        for x, y in shares
    )
    return [Vec2(round(x, 6) + 0.0, round(y, 6) + 0.0) for x, y in points]


def _rings(solid: NDArray[np.bool_]) -> list[list[Point]]:
    """Follow the cells' edges with the solid on the left, so that holes run clockwise."""
    padded = np.pad(solid, 1)
    steps: set[tuple[int, int, int, int]] = set()
    for dx, dy, corner_x, corner_y in ((1, 0, 0, 0), (0, 1, 1, 0), (-1, 0, 1, 1), (0, -1, 0, 1)):
        bare = solid & ~np.roll(padded, (dx, -dy), (0, 1))[1:-1, 1:-1]
        steps |= {(x + corner_x, y + corner_y, dx, dy) for y, x in np.argwhere(bare).tolist()}
    rings = []
    for step in sorted(steps):
        ring: list[Point] = []
        while step in steps:
            steps.remove(step)
            x, y, dx, dy = step
            ring.append((x, y))
            turns = ((x + dx, y + dy, *way) for way in ((-dy, dx), (dx, dy), (dy, -dx)))
            step = next((turn for turn in turns if turn in steps), step)
        if ring:
            rings.append(ring)
    return rings


def _simplified(ring: list[Point], tolerance: float) -> list[Point]:
    """Douglas and Peucker's method, on a closed outline."""
    points = np.array([*ring, ring[0]], float)
    farthest = int(np.hypot(*(points - points[0]).T).argmax())
    kept, spans = {0, farthest}, [(0, farthest), (farthest, len(ring))]
    for first, last in spans:
        (dx, dy), offsets = points[last] - points[first], points[first:last] - points[first]
        away = np.abs(offsets[:, 0] * dy - offsets[:, 1] * dx) / (math.hypot(dx, dy) or 1)
        if away.max() > tolerance:
            middle = first + int(away.argmax())
            kept.add(middle)
            spans += [(first, middle), (middle, last)]
    return [ring[place] for place in sorted(kept)]
