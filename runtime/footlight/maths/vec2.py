"""An immutable 2D vector."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NoReturn, TypeAlias

import msgspec

from footlight.maths import mathf


# A Struct is built in C and is not tracked by the collector, so arithmetic makes no GC work.
class Vec2(msgspec.Struct, gc=False):
    """A point or direction. A tuple of two numbers is accepted wherever one is."""

    x: float = 0.0
    y: float = 0.0

    zero: ClassVar[Vec2]
    one: ClassVar[Vec2]
    up: ClassVar[Vec2]
    down: ClassVar[Vec2]
    left: ClassVar[Vec2]
    right: ClassVar[Vec2]
    # Makes `numpy.float64(2) * vector` a Vec2, not an array.
    __array_priority__: ClassVar[float] = 1.0

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            f"A Vec2 cannot be changed, so .{name} cannot be set. To move an object set "
            "transform.x or transform.y; otherwise assign a new fl.Vec2(x, y)."
        )

    def __add__(self, other: Any) -> Vec2:
        if type(other) is not Vec2:
            other = to_vec2(other)
        return Vec2(self.x + other.x, self.y + other.y)

    # The in-place forms make a new vector too. Python finds them sooner than the plain ones.
    __radd__ = __iadd__ = __add__

    def __sub__(self, other: Any) -> Vec2:
        if type(other) is not Vec2:
            other = to_vec2(other)
        return Vec2(self.x - other.x, self.y - other.y)

    __isub__ = __sub__

    def __rsub__(self, other: Vec2Like) -> Vec2:
        return to_vec2(other) - self

    def __mul__(self, other: Any) -> Vec2:
        if type(other) is float or type(other) is int or not hasattr(other, "__len__"):
            return Vec2(self.x * other, self.y * other)
        other = to_vec2(other)
        return Vec2(self.x * other.x, self.y * other.y)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Vec2:
        if type(other) is float or type(other) is int or not hasattr(other, "__len__"):
            return Vec2(self.x / other, self.y / other)
        other = to_vec2(other)
        return Vec2(self.x / other.x, self.y / other.y)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)

    def __eq__(self, other: object) -> bool:
        if type(other) is Vec2:
            return self.x == other.x and self.y == other.y
        return (self.x, self.y) == other if isinstance(other, tuple) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.x, self.y))

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, index: int) -> float:
        return (self.x, self.y)[index]

    def __repr__(self) -> str:
        return f"Vec2({self.x}, {self.y})"

    @staticmethod
    def from_angle(degrees: float) -> Vec2:
        """The unit vector at this angle, anticlockwise from the x axis."""
        return Vec2(*mathf.cos_sin(degrees))

    @property
    def magnitude(self) -> float:
        """The length."""
        # Not math.hypot, whose last digit differs between Python and compiled code.
        return math.sqrt(self.x * self.x + self.y * self.y)

    @property
    def sqr_magnitude(self) -> float:
        """The length squared."""
        return self.x * self.x + self.y * self.y

    @property
    def normalized(self) -> Vec2:
        """The same direction with length 1. Zero stays zero."""
        length = math.sqrt(self.x * self.x + self.y * self.y)
        return Vec2(self.x / length, self.y / length) if length else self

    @property
    def perpendicular(self) -> Vec2:
        """Turned a quarter anticlockwise."""
        return Vec2(-self.y, self.x)

    @property
    def heading(self) -> float:
        """The direction in degrees, anticlockwise from the x axis."""
        return math.degrees(math.atan2(self.y, self.x))

    # These take `self` as any pair, so that `Vec2.distance(a, b)` reads as it does in Unity.

    def dot(self: Vec2Like, other: Vec2Like) -> float:
        """The dot product."""
        a, b = to_vec2(self), to_vec2(other)
        return a.x * b.x + a.y * b.y

    def cross(self: Vec2Like, other: Vec2Like) -> float:
        """Positive when `other` lies anticlockwise of this vector."""
        return to_vec2(self).perpendicular.dot(other)

    def distance(self: Vec2Like, other: Vec2Like) -> float:
        """The distance between two points."""
        a, b = to_vec2(self), to_vec2(other)
        x, y = a.x - b.x, a.y - b.y
        return math.sqrt(x * x + y * y)

    def signed_angle(self: Vec2Like, other: Vec2Like) -> float:
        """The anticlockwise turn to `other` in degrees, from -180 to 180."""
        return math.degrees(math.atan2(Vec2.cross(self, other), Vec2.dot(self, other)))

    def angle(self: Vec2Like, other: Vec2Like) -> float:
        """The angle between two directions in degrees, from 0 to 180."""
        return abs(Vec2.signed_angle(self, other))

    def rotated(self: Vec2Like, degrees: float) -> Vec2:
        """Turned anticlockwise."""
        x, y = self
        cos, sin = mathf.cos_sin(degrees)
        return Vec2(x * cos - y * sin, x * sin + y * cos)

    def lerp(self: Vec2Like, other: Vec2Like, t: float) -> Vec2:
        """The point `t` of the way to `other`, with `t` held between 0 and 1."""
        a, b = to_vec2(self), to_vec2(other)
        return Vec2(mathf.lerp(a.x, b.x, t), mathf.lerp(a.y, b.y, t))

    def move_towards(self: Vec2Like, target: Vec2Like, max_distance: float) -> Vec2:
        """A step of at most `max_distance` towards `target`, never past it."""
        gap = to_vec2(target) - self
        if gap.magnitude <= max_distance:
            return to_vec2(target)
        return gap.normalized * max_distance + self

    def clamp_magnitude(self: Vec2Like, longest: float) -> Vec2:
        """Shortened to `longest` if it is longer."""
        return Vec2.zero.move_towards(self, longest)

    def reflect(self: Vec2Like, normal: Vec2Like) -> Vec2:
        """Bounced off a surface with this unit normal."""
        return to_vec2(self) - to_vec2(normal) * (2 * Vec2.dot(self, normal))


Vec2Like: TypeAlias = Vec2 | Sequence[float]

Vec2.zero, Vec2.one = Vec2(0.0, 0.0), Vec2(1.0, 1.0)
Vec2.up, Vec2.down = Vec2(0.0, 1.0), Vec2(0.0, -1.0)
Vec2.left, Vec2.right = Vec2(-1.0, 0.0), Vec2(1.0, 0.0)


def to_vec2(value: Any) -> Vec2:
    """`value` as a Vec2, if it is any pair of numbers."""
    if type(value) is Vec2:
        return value
    try:
        x, y = value
        return Vec2(float(x + 0.0), float(y + 0.0))  # The sum refuses text.
    except (TypeError, ValueError, OverflowError):
        raise TypeError(f"Expected a Vec2 or a pair of numbers, not {value!r:.80}.") from None
