"""A rectangle of the UI."""

from typing import Annotated, NamedTuple

from footlight.maths import Vec2, Vec2Like

Padding = tuple[
    Annotated[float, "left"],
    Annotated[float, "bottom"],
    Annotated[float, "right"],
    Annotated[float, "top"],
]
NO_PADDING = (0.0, 0.0, 0.0, 0.0)


class Rect(NamedTuple):
    """A lower left corner and a size, with y up."""

    x: float
    y: float
    width: float
    height: float

    @property
    def size(self) -> Vec2:
        """Width and height."""
        return Vec2(self.width, self.height)

    @property
    def min(self) -> Vec2:
        """The lower left corner."""
        return Vec2(self.x, self.y)

    @property
    def max(self) -> Vec2:
        """The upper right corner."""
        return Vec2(self.x + self.width, self.y + self.height)

    @property
    def center(self) -> Vec2:
        """The middle."""
        return Vec2(self.x + self.width / 2, self.y + self.height / 2)

    def contains(self, point: Vec2Like) -> bool:
        """Whether a point is inside or on the edge."""
        x, y = point
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height


NO_RECT = Rect(0.0, 0.0, 0.0, 0.0)
