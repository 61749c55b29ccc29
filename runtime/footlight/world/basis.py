"""The rotation and scale of a transform, taken together with its ancestors'."""

from __future__ import annotations

from typing import NamedTuple

from footlight.maths.mathf import cos_sin


class Basis(NamedTuple):
    """Where a transform's x axis (a, b) and y axis (c, d) point in the world."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    rotation: float = 0.0
    #: -1 under a mirroring scale, where a child's anticlockwise turn is seen as clockwise.
    handedness: float = 1.0
    depth: int = 0

    def then(self, rotation: float, scale_x: float, scale_y: float) -> Basis:
        """The basis of a child with this local rotation and scale."""
        cos, sin = cos_sin(rotation)
        return Basis(
            *self.apply(cos * scale_x, sin * scale_x),
            *self.apply(-sin * scale_y, cos * scale_y),
            self.rotation + self.handedness * rotation,
            -self.handedness if scale_x * scale_y < 0 else self.handedness,
            self.depth + 1,
        )

    def apply(self, x: float, y: float) -> tuple[float, float]:
        """A local vector in world space."""
        a, b, c, d, _, _, _ = self
        return a * x + c * y, b * x + d * y

    def invert(self, x: float, y: float) -> tuple[float, float]:
        """A world vector in local space. An axis that is scaled to nothing gives 0."""
        a, b, c, d, _, _, _ = self
        if determinant := a * d - b * c:
            return (d * x - c * y) / determinant, (a * y - b * x) / determinant
        size = a * a + b * b + c * c + d * d
        return ((a * x + b * y) / size, (c * x + d * y) / size) if size else (0.0, 0.0)

    def within(self, parent: Basis) -> tuple[float, float, float]:
        """The local rotation and scale that come nearest to this basis under `parent`."""
        rotation = (self.rotation - parent.rotation) * parent.handedness
        cos, sin = cos_sin(rotation)
        a, b = parent.invert(self.a, self.b)
        c, d = parent.invert(self.c, self.d)
        # Rounding keeps a scale of 1 from coming back as 0.9999999999999999.
        return rotation, _tidy(a * cos + b * sin), _tidy(d * cos - c * sin)


def _tidy(number: float) -> float:
    return float(f"{number:.14g}")


WORLD = Basis()
