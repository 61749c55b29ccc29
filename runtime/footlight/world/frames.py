"""One entity's place in the world, by a native walk up its ancestors."""

import math
from typing import Annotated, Any

import numpy as np

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import F64, I32
from footlight.world.entities import POSE_WIDTH

#: The axes (a, b) and (c, d), the rotation, the handedness and the origin, as in a Basis.
Frame = tuple[float, float, float, float, float, float, float, float]
Point = Annotated[tuple[float, float], "UniTuple(f8, 2)"]


@helper
def frame_of(poses: Any, parents: Any, entity: Any) -> Frame:
    """An entity's space in the world."""
    a, b, c, d, rotation, handedness, x, y = 1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0
    while entity:
        start = entity * POSE_WIDTH
        turn, across, up = poses[start + 2], poses[start + 3], poses[start + 4]
        cos, sin = 1.0, 0.0
        if turn != 0.0:
            angle = turn % 360.0 * (math.pi / 180)
            cos, sin = math.cos(angle), math.sin(angle)
            if turn % 90.0 == 0.0:
                cos, sin = np.rint(cos), np.rint(sin)
        p, q, r, s = cos * across, sin * across, -sin * up, cos * up
        a, b, c, d = p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d
        x, y = poses[start] + (p * x + r * y), poses[start + 1] + (q * x + s * y)
        mirror = -1.0 if across * up < 0 else 1.0
        rotation, handedness = turn + mirror * rotation, mirror * handedness
        entity = parents[entity]
    return a, b, c, d, rotation, handedness, x, y


@kernel
def origin_of(poses: F64, parents: I32, entity: int) -> Point:
    """An entity's position in the world."""
    frame = frame_of(poses, parents, entity)
    return frame[6], frame[7]
