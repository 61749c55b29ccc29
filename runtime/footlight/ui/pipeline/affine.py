"""The arithmetic of `world.matrices`, for the interpreter."""

import math

from footlight.jobs import interpreted
from footlight.ui.pipeline import placing
from footlight.world import matrices
from footlight.world.matrices import Matrix

apply = interpreted(matrices.apply)


def multiply(outer: Matrix, inner: Matrix) -> Matrix:
    """The matrix that applies `inner` and then `outer`."""
    linear = (*outer[:4], 0.0, 0.0)
    return (*apply(linear, *inner[:2]), *apply(linear, *inner[2:4]), *apply(outer, *inner[4:]))


def invert(matrix: Matrix) -> Matrix:
    """The matrix that undoes one. If none does, it is all NaN."""
    a, b, c, d, x, y = matrix
    area = a * d - b * c or math.nan
    return d / area, -b / area, -c / area, a / area, (c * y - d * x) / area, (b * x - a * y) / area


def box_around(matrix: Matrix, left: float, bottom: float, right: float, top: float) -> placing.Box:
    """The upright box around a transformed one."""
    corners = (apply(matrix, x, y) for x in (left, right) for y in (bottom, top))
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def local_matrix(x: float, y: float, degrees: float, across: float, up: float) -> Matrix:
    """The matrix of a pose."""
    angle = math.radians(degrees) if math.isfinite(degrees) else math.nan
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * across, sin * across, -sin * up, cos * up, x, y
