"""What part of the world is looked at, and how it maps to pixels."""

import math
from collections.abc import Collection
from typing import Annotated, NamedTuple

from footlight.jobs import helper
from footlight.jobs.arrays import U8, F64Rows
from footlight.maths import Color, ColorLike, Vec2, Vec2Like, to_vec2
from footlight.maths.mathf import cos_sin
from footlight.world.matrices import Matrix, apply

ALL_LAYERS = -1
DEFAULT_BACKGROUND = Color(0.08, 0.09, 0.13, 1.0)

MatrixArgument = Annotated[Matrix, "UniTuple(f8, 6)"]
BoxArgument = Annotated[tuple[float, ...], "UniTuple(f8, 4)"]


@helper
def touches(quad: Matrix, box: BoxArgument) -> bool:
    """Whether the box around a transformed unit square touches `box`."""
    x, y = apply(quad, 0.5, 0.5)
    across = abs(x - box[0]) - (abs(quad[0]) + abs(quad[2])) / 2 <= box[2]
    return across and abs(y - box[1]) - (abs(quad[1]) + abs(quad[3])) / 2 <= box[3]


class View(NamedTuple):
    """A camera as plain values. `hidden` holds entities to leave out; their children stay."""

    center: Vec2Like = Vec2(0, 0)
    half_height: float = 5.0
    rotation: float = 0.0
    background: ColorLike = DEFAULT_BACKGROUND
    culling_mask: int = ALL_LAYERS
    hidden: Collection[int] = ()

    def matrix(self, width: int, height: int) -> MatrixArgument:
        """From the world to pixels from the top left, as a matrix of `world.matrices`."""
        zoom = height / 2 / self.half_height if self.half_height else math.nan
        cos, sin = cos_sin(self.rotation)
        a, b, (x, y) = cos * zoom, sin * zoom, to_vec2(self.center)
        return a, b, b, -a, width / 2 - a * x - b * y, height / 2 - b * x + a * y

    def to_screen(self, point: Vec2Like, width: int, height: int) -> Vec2:
        """A world point in pixels from the bottom left of a picture of this size."""
        (a, b, c, d, left, top), (x, y) = self.matrix(width, height), to_vec2(point)
        return Vec2(a * x + c * y + left, height - (b * x + d * y + top))

    def to_world(self, point: Vec2Like, width: int, height: int) -> Vec2:
        """The world point at these pixels from the bottom left of a picture of this size."""
        offset = (to_vec2(point) - (width / 2, height / 2)) * (2 * self.half_height / height)
        return to_vec2(self.center) + offset.rotated(self.rotation)

    def box(self, width: int, height: int) -> BoxArgument:
        """The upright box of the world that holds the picture: its middle and half its size."""
        cos, sin = cos_sin(self.rotation)
        scale, center = abs(self.half_height) / height or math.nan, to_vec2(self.center)
        a, b = abs(cos) * scale, abs(sin) * scale
        return center.x, center.y, a * width + b * height, b * width + a * height


class Sight(NamedTuple):
    """What a source needs in order to add its quads to a draw list."""

    #: From the world to the draw list's coordinates.
    matrix: MatrixArgument
    #: The world box outside which nothing need be added: its middle and half its size.
    box: BoxArgument
    #: By entity: whether it is active and not hidden.
    shown: U8
    culling_mask: int
    #: For `world.matrices.world_matrix`.
    parent_matrices: F64Rows

    @property
    def is_outline(self) -> bool:
        """Whether it asks where objects end, wherever they are, and is not for a picture."""
        return self.box[2] == math.inf
