"""What all joints share: their two bodies, their anchors, and breaking."""

from __future__ import annotations

import math
from typing import Any, Self

from footlight.fields import field
from footlight.maths import Vec2
from footlight.physics import layout as at
from footlight.physics.body import Body
from footlight.physics.geometry import Point
from footlight.physics.messages import pair_key, send
from footlight.physics.part import Part
from footlight.physics.rigidbody import Rigidbody
from footlight.physics.simulation import JOINTS
from footlight.scenes.links import WorldLinks, stored_of
from footlight.world import destroy
from footlight.world.component import Tombstone

_LINK = "connected_body"


class Joint(Part, requires=Rigidbody):
    """Ties its object's body to another, or to the world."""

    __slots__ = ("_bodies", "_constraints", "_ignored", "_rest_angle", "_turning")
    _stage = JOINTS

    connected_body: Rigidbody | None = field(None, tooltip="With none, it is tied to the world")
    enable_collision: bool = field(False, tooltip="Whether the two bodies collide")
    anchor: Vec2 = field(Vec2.zero, tooltip="Where it holds this object, in the object's space")
    connected_anchor: Vec2 = field(
        Vec2.zero, tooltip="Where it holds the other, in that one's space, or a point of the world"
    )
    break_force: float = field(math.inf, min=0, tooltip="A greater force destroys the joint")

    @property
    def world_anchors(self) -> tuple[Vec2, Vec2]:
        """Its two anchors in the world, by the Transforms."""
        own, other = self.transform.transform_point(self.anchor), self.connected_body
        if self._rest_angle is None and self._values.get("auto_configure_connected_anchor"):
            return own, own
        far = self.connected_anchor
        return own, other.transform.transform_point(far) if other else far

    @property
    def reaction_force(self) -> float:
        """How hard it pulled or pushed in the last step."""
        space = self._simulation.space
        impulse = space.impulse(self._constraints[0]) if self._constraints else 0.0
        return abs(impulse) / space.cells[at.STEP]

    # What each kind of joint gives

    def _configure(self, own: Vec2, other: Vec2) -> None:
        """Work out the automatic values, from the anchors in the world as the joint is made."""
        if self._values.get("auto_configure_connected_anchor"):
            body = self.connected_body
            local = body.transform.inverse_transform_point(own) if body else own
            self._values["connected_anchor"] = local

    def _constrain(self, other: Point, own: Point) -> None:
        """Call `_add`, first for what bears the force. Anchors are in the bodies' frames."""
        raise NotImplementedError

    def _add(self, kind: str, *values: Any, most: float = math.inf) -> None:
        space, (other, own) = self._simulation.space, self._bodies
        first = other.pointer if other else space.ground
        self._constraints.append(space.add_constraint(kind, first, own.pointer, *values, most=most))

    # In the solver

    def _begin(self) -> None:
        self._bodies: Any = ()
        self._constraints: list[Any] = []
        self._ignored: int | None = None
        #: Radians from the other body to ours when it was made; None until then.
        self._rest_angle: float | None = None
        #: Whether either body can be turned. The solver divides by zero otherwise.
        self._turning = False

    def _check(self, name: str, value: Any) -> None:
        if name == _LINK:
            if value and value.game_object is self.game_object:
                raise ValueError(f"A {type(self).__name__} cannot connect a body to itself.")
            self._refer(value)

    def _refer(self, body: Rigidbody | None) -> None:
        if (old := self._values[_LINK]) is not None:
            old._referrers.pop(self, None)
        if body:
            body._referrers[self] = None

    def _changed(self, name: str) -> None:
        if name == _LINK or name.startswith("auto_") or name == "anchor":
            self._rest_angle = None
        self._mark()

    def _arrive(self) -> None:
        self._simulation.shown[self] = None
        self._mark()

    def _join(self) -> None:
        self._let_go()
        link, mine = self.connected_body, self.get_component(Rigidbody)
        own, other = mine and mine._open_body(), link._open_body() if link else None
        if not own or (link is not None and other is None):
            return
        self._bodies = other, own
        bodies: list[Body] = [own, other] if other else [own]
        if self._rest_angle is None:
            self._configure(*self.world_anchors)
            self._rest_angle = self._angle()
        for body in bodies:
            body.joints[self] = None
        if other and not self.enable_collision:
            self._ignored = pair_key(own.slot, other.slot) | at.TOP_BIT
            self._simulation.ignore(self._ignored, 1)
        if any(body.kind == at.DYNAMIC for body in bodies):
            self._turning = any(body[at.INVERSE_INERTIA] for body in bodies)
            far = _in_frame(link, self.connected_anchor)
            self._constrain(far, _in_frame(mine, self.anchor))
            if self.break_force < math.inf:
                self._simulation.breakable[self] = own.slot, bodies[-1].slot

    def _angle(self) -> float:
        other, own = self._bodies
        return own[at.ANGLE] - (other[at.ANGLE] if other else 0.0)

    def _let_go(self) -> None:
        if self._bodies:
            self._simulation.space.remove_constraints(self._constraints)
            self._simulation.breakable.pop(self, None)
            for body in filter(None, self._bodies):
                del body.joints[self]
            if self._ignored is not None:
                self._simulation.ignore(self._ignored, -1)
            self._bodies, self._ignored = (), None

    def _leave(self) -> None:
        self._simulation.shown.pop(self, None)
        self._let_go()
        self._rest_angle = None

    def _break_if_strained(self) -> None:
        if self._on and self.reaction_force > self.break_force:
            send(self.game_object, "on_joint_break", self)
            destroy(self)

    # The connected body, through cloning, deleting and undoing

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        body = original.connected_body
        body = self._values[_LINK] = copies.get(id(body), body)
        self._refer(body)

    def _lose_connection(self) -> None:
        """Keep the reference as data, so that it holds again if the deletion is undone."""
        world, body = self._simulation.world, self._values[_LINK]
        if not world.playing and not world.closed:
            stored_of(self).kept[_LINK] = WorldLinks(world).encode(body)
            self._values[_LINK] = None

    def _connected(self) -> Rigidbody | None:
        self._refuse_if_destroyed()
        kept = self._fl_stored.kept if self._fl_stored else {}
        if self._values[_LINK] is None and type(kept.get(_LINK)) is dict:
            try:
                _set_link(self, WorldLinks(self._simulation.world).decode(kept[_LINK], Rigidbody))
            except (TypeError, ValueError):
                return None
            if self._values[_LINK]:
                del kept[_LINK]
        return self._values[_LINK]

    def _fl_release(self, tombstone: Tombstone) -> None:
        super()._fl_release(tombstone)
        self._simulation.shown.pop(self, None)
        self._refer(None)


_set_link = vars(Joint)[_LINK].fset
setattr(Joint, _LINK, vars(Joint)[_LINK].getter(Joint._connected))


def _in_frame(body: Any, anchor: Vec2) -> Point:
    """An anchor in its body's frame, which is not scaled."""
    if body:
        anchor = body.transform.transform_vector(anchor).rotated(-body.transform.rotation)
    return anchor.x, anchor.y
