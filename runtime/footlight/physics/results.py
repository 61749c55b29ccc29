"""What collisions and queries tell scripts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from footlight.maths import Vec2
from footlight.physics import layout as at
from footlight.world import GameObject, Transform

if TYPE_CHECKING:
    from footlight.physics.collider import Collider
    from footlight.physics.rigidbody import Rigidbody


class ContactPoint(NamedTuple):
    """Where two colliders touch. `normal` points from the other collider towards ours."""

    point: Vec2
    normal: Vec2
    #: The gap between them, negative for an overlap.
    separation: float
    #: How hard the step pushed them apart here.
    normal_impulse: float


class _AboutCollider:
    __slots__ = ()
    collider: Collider

    @property
    def game_object(self) -> GameObject:
        """The object of `collider`."""
        return self.collider.game_object

    @property
    def transform(self) -> Transform:
        """The Transform of `collider`."""
        return self.collider.transform

    @property
    def rigidbody(self) -> Rigidbody | None:
        """The body that `collider` is attached to, if any."""
        return self.collider.attached_rigidbody


class Collision(_AboutCollider):
    """As in Unity, `collider` is what we ran into, and `other_collider` is our own."""

    __slots__ = ("_rows", "_sign", "collider", "other_collider")

    def __init__(self, theirs: Collider, ours: Collider, rows: list[Any], sign: float) -> None:
        self.collider, self.other_collider, self._rows, self._sign = theirs, ours, rows, sign

    @property
    def contacts(self) -> list[ContactPoint]:
        """The points of contact. There are none on exit."""
        return [
            ContactPoint(
                Vec2(*row[i : i + 2]), self._pair(row, at.TOUCH_NORMAL), *row[i + 2 : i + 4]
            )
            for row in self._rows
            for i in range(at.POINTS, at.TOUCH_WORDS, at.POINT_WORDS)[: int(row[at.POINT_COUNT])]
        ]

    @property
    def contact_count(self) -> int:
        """How many `contacts` it has."""
        return sum(int(row[at.POINT_COUNT]) for row in self._rows)

    def get_contact(self, index: int) -> ContactPoint:
        """One of `contacts`."""
        return self.contacts[index]

    @property
    def normal(self) -> Vec2:
        """The first contact's normal: (0, 1) when we stand on the other. Zero on exit."""
        return self._pair(self._rows[0], at.TOUCH_NORMAL) if self._rows else Vec2.zero

    @property
    def relative_velocity(self) -> Vec2:
        """The other's velocity less ours, as they met. Zero on exit."""
        return -self._pair(self._rows[0], at.TOUCH_VELOCITY) if self._rows else Vec2.zero

    def _pair(self, row: list[float], column: int) -> Vec2:
        return Vec2(row[column] * self._sign + 0.0, row[column + 1] * self._sign + 0.0)

    def __repr__(self) -> str:
        return f"<Collision with {self.collider!r}>"


class RaycastHit(_AboutCollider):
    """Where a ray or a moving shape met `collider`.

    `point` is on its surface, and `normal` points out of it. `centroid` is where the ray's tip or
    the shape's centre then was, `distance` from its start.
    """

    __slots__ = ("centroid", "collider", "distance", "normal", "point")

    def __init__(
        self, collider: Collider, point: Vec2, normal: Vec2, distance: float, centroid: Vec2
    ) -> None:
        self.collider, self.point, self.normal = collider, point, normal
        self.distance, self.centroid = distance, centroid

    def __repr__(self) -> str:
        return f"<RaycastHit on {self.collider!r} at {self.point}>"
