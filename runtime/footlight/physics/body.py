"""A row of the solver's bodies. A Rigidbody has one, and so has a collider that stands alone."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from footlight.maths import Vec2
from footlight.physics import layout as at

if TYPE_CHECKING:
    from footlight.physics.collider import Collider
    from footlight.physics.joint import Joint
    from footlight.physics.part import Part


class Body:
    """`cells[start + column]` is one of its numbers, by the columns of `layout`."""

    __slots__ = ("cells", "colliders", "holder", "joints", "kind", "pointer", "slot", "start")

    def __init__(self, holder: Part) -> None:
        space = holder._simulation.space
        self.holder = holder
        self.slot = space.new_body(self)
        self.pointer = space.pointer(self.slot)
        self.cells: Any = space.bodies.cells
        self.start = self.slot * at.BODY_WORDS
        self.kind = at.ABSENT
        self.colliders: dict[Collider, None] = {}
        self.joints: dict[Joint, None] = {}

    def __getitem__(self, column: int) -> float:
        return self.cells[self.start + column]

    def __setitem__(self, column: int, value: float) -> None:
        self.cells[self.start + column] = value

    def pair(self, column: int) -> Vec2:
        start = self.start + column
        return Vec2(self.cells[start], self.cells[start + 1])

    def to_world(self, x: float, y: float) -> Vec2:
        cos, sin = self[at.COS], self[at.SIN]
        return Vec2(cos * x - sin * y + self[at.ORIGIN], sin * x + cos * y + self[at.ORIGIN + 1])

    def to_local(self, point: Vec2) -> tuple[float, float]:
        cos, sin = self[at.COS], self[at.SIN]
        x, y = point.x - self[at.ORIGIN], point.y - self[at.ORIGIN + 1]
        return cos * x + sin * y, cos * y - sin * x

    @property
    def asleep(self) -> bool:
        return self[at.ASLEEP] != 0

    def wake(self) -> None:
        if self.kind == at.DYNAMIC:
            self.holder._simulation.space.wake(self.pointer)

    def become(self, kind: int) -> None:
        """Enter the solver, change kind in it, or leave it with all that is attached."""
        old, simulation = self.kind, self.holder._simulation
        if kind == old:
            return
        for joint in list(self.joints):
            joint._let_go()
            joint._mark()
        if kind == at.ABSENT:
            for collider in list(self.colliders):
                collider._leave()
                collider._mark()
        motion = self.pair(at.VELOCITY), self[at.SPIN]
        simulation.space.set_kind(self.pointer, old, kind)
        self[at.KIND] = self.kind = kind
        self[at.RESTING] = 1
        self.set_motion(*(motion if kind != at.STATIC else (Vec2.zero, 0.0)))
        if old == at.ABSENT:
            self[at.ENTITY] = self.holder.game_object._entity
            self.take_pose()

    def set_motion(self, velocity: Vec2, spin: float) -> None:
        self[at.VELOCITY], self[at.VELOCITY + 1], self[at.SPIN] = velocity.x, velocity.y, spin

    def take_pose(self, position: bool = True, rotation: bool = True) -> None:
        """Move to where the Transform is, now."""
        if position:
            self[at.SEEN] = math.nan
        if rotation:
            self[at.SEEN + 2] = math.nan
        self.holder._simulation.read_poses(self.slot, self.slot + 1)

    def free(self) -> None:
        self.become(at.ABSENT)
        self.holder._simulation.space.bodies.give_back(self.slot)
