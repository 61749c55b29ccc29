"""Upright rectangles in the world."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from footlight.maths import Vec2, Vec2Like, to_vec2


class Bounds(NamedTuple):
    """A rectangle along the world's axes, from its lower left corner to its upper right."""

    min: Vec2
    max: Vec2

    @classmethod
    def around(cls, points: Iterable[Vec2Like]) -> Self:
        """The smallest bounds that hold all the points."""
        xs, ys = zip(*points, strict=True)
        return cls(Vec2(min(xs), min(ys)), Vec2(max(xs), max(ys)))

    @property
    def center(self) -> Vec2:
        """The middle."""
        return (self.min + self.max) / 2

    @property
    def size(self) -> Vec2:
        """Width and height."""
        return self.max - self.min

    @property
    def extents(self) -> Vec2:
        """Half the size."""
        return self.size / 2

    def contains(self, point: Vec2Like) -> bool:
        """Whether a point is inside or on the edge."""
        x, y = to_vec2(point)
        return self.min.x <= x <= self.max.x and self.min.y <= y <= self.max.y

    def intersects(self, other: "Bounds") -> bool:
        """Whether the two overlap or touch."""
        across = self.min.x <= other.max.x and other.min.x <= self.max.x
        return across and self.min.y <= other.max.y and other.min.y <= self.max.y
