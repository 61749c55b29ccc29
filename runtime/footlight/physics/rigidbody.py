"""The component that lets physics move an object."""

from __future__ import annotations

import math
from typing import Any, Literal

from footlight.fields import field
from footlight.maths import Vec2, Vec2Like
from footlight.physics import layout as at
from footlight.physics.body import Body
from footlight.physics.checks import number, vector
from footlight.physics.collider import Collider, mark_colliders_below
from footlight.physics.geometry import mass_shape
from footlight.physics.material import PhysicsMaterial
from footlight.physics.part import Part
from footlight.world.component import Tombstone

ForceMode = Literal["force", "impulse"]

_KINDS = {"dynamic": at.DYNAMIC, "kinematic": at.KINEMATIC, "static": at.STATIC}
_SMOOTHING = {"none": 0, "interpolate": at.INTERPOLATE, "extrapolate": at.EXTRAPOLATE}
#: A change to one of these leaves the mass, the locks and the joints as they are.
_LIGHT = {"gravity_scale", "linear_damping", "angular_damping", "interpolation"}


class Rigidbody(Part, type_name="fl.Rigidbody"):
    """Moves its object by forces and collisions, with the colliders on it and below it."""

    __slots__ = ("_body", "_locks", "_referrers", "_to_sleep")
    allow_multiple = False
    _rank = 2

    body_type: Literal["dynamic", "kinematic", "static"] = field(
        "dynamic", tooltip="Dynamic is pushed about; kinematic moves only as scripts say"
    )
    material: PhysicsMaterial | None = field(None, tooltip="For its colliders that have none")
    simulated: bool = field(True, tooltip="Off takes it out, with its colliders and joints")
    mass: float = field(1.0, min=1e-4, tooltip="Heavier bodies push lighter ones")
    linear_damping: float = field(0.0, min=0, tooltip="Slows its motion, as air does")
    angular_damping: float = field(0.05, min=0, tooltip="Slows its spin")
    gravity_scale: float = field(1.0, tooltip="0 for a game seen from above")
    collision_detection: Literal["discrete", "continuous"] = field(
        "discrete", tooltip="Walls stop both. Continuous also meets moving bodies and triggers"
    )
    sleep_mode: Literal["start_awake", "start_asleep", "never_sleep"] = field(
        "start_awake", tooltip="A body that has come to rest sleeps until it is disturbed"
    )
    interpolation: Literal["none", "interpolate", "extrapolate"] = field(
        "none", tooltip="Smooths how it is drawn between fixed steps"
    )
    use_full_kinematic_contacts: bool = field(
        False, tooltip="A kinematic body hears of touching static and kinematic ones too"
    )
    freeze_position_x: bool = field(False, header="Constraints")
    freeze_position_y: bool = False
    freeze_rotation: bool = field(False, tooltip="Keeps it from being turned by physics")

    # Motion

    @property
    def velocity(self) -> Vec2:
        """Units a second. A static body has none."""
        return (self._body or self._row()).pair(at.VELOCITY)

    @velocity.setter
    def velocity(self, velocity: Vec2Like) -> None:
        velocity, body = vector("Rigidbody.velocity", velocity), self._body or self._row()
        if self._values["body_type"] != "static":
            body.cells[body.start + at.VELOCITY] = velocity.x
            body.cells[body.start + at.VELOCITY + 1] = velocity.y
            if velocity.x or velocity.y:
                self.wake_up()

    linear_velocity = velocity

    @property
    def angular_velocity(self) -> float:
        """Degrees a second, anticlockwise."""
        return math.degrees(self._row()[at.SPIN])

    @angular_velocity.setter
    def angular_velocity(self, degrees: float) -> None:
        spin, body = math.radians(number("Rigidbody.angular_velocity", degrees)), self._row()
        if self.body_type != "static" and not self.freeze_rotation:
            body[at.SPIN] = spin
            if spin:
                self.wake_up()

    @property
    def position(self) -> Vec2:
        """Where physics has it. Setting it jumps there at once, Transform and all."""
        body = self._ready()
        return body.pair(at.ORIGIN) if body.kind else self.transform.position

    @position.setter
    def position(self, position: Vec2Like) -> None:
        self.transform.position = vector("Rigidbody.position", position)
        self._row().take_pose(rotation=False)

    @property
    def rotation(self) -> float:
        """Its angle in degrees as physics has it. Setting it turns it at once."""
        body = self._ready()
        return math.degrees(body[at.ANGLE]) if body.kind else self.transform.rotation

    @rotation.setter
    def rotation(self, degrees: float) -> None:
        self.transform.rotation = number("Rigidbody.rotation", degrees)
        self._row().take_pose(position=False)

    def move_position(self, position: Vec2Like) -> None:
        """Travel to a point during the next step, pushing what is in the way."""
        body = self._row()
        body[at.TARGET], body[at.TARGET + 1] = vector("The position", position)
        body[at.STEER] = self.body_type != "static"
        self.wake_up()

    def move_rotation(self, degrees: float) -> None:
        """Turn to an angle during the next step, the shorter way."""
        body = self._row()
        body[at.TARGET + 2] = math.radians(number("The angle", degrees))
        body[at.TURN] = self.body_type != "static" and not self.freeze_rotation
        self.wake_up()

    def get_point_velocity(self, point: Vec2Like) -> Vec2:
        """The velocity of a point in the world that moves with the body."""
        arm = vector("The point", point) - self.world_center_of_mass
        return self.velocity + arm.perpendicular * self._row()[at.SPIN]

    # Forces

    def add_force(self, force: Vec2Like, mode: ForceMode = "force") -> None:
        """Push for the next step or, as an "impulse", change the velocity at once."""
        force, body = vector("The force", force), self._body or self._row()
        impulse = _is_impulse(mode)
        if self._values["body_type"] == "dynamic" and (force.x or force.y):
            start = body.start + (at.VELOCITY if impulse else at.FORCE)
            share = 1 / self._values["mass"] if impulse else 1.0
            body.cells[start] += force.x * share
            body.cells[start + 1] += force.y * share
            self.wake_up()

    def add_relative_force(self, force: Vec2Like, mode: ForceMode = "force") -> None:
        """As `add_force`, along the body's own axes."""
        self.add_force(vector("The force", force).rotated(self.rotation), mode)

    def add_force_at_position(
        self, force: Vec2Like, position: Vec2Like, mode: ForceMode = "force"
    ) -> None:
        """As `add_force`, at a point in the world, so that it turns the body too."""
        arm = vector("The position", position) - self.world_center_of_mass
        self.add_force(force, mode)
        self.add_torque(arm.cross(force), mode)

    def add_torque(self, torque: float, mode: ForceMode = "force") -> None:
        """Twist anticlockwise for the next step or, as an "impulse", at once."""
        torque, impulse, body = number("The torque", torque), _is_impulse(mode), self._ready()
        if body.kind == at.DYNAMIC and torque:
            body[at.SPIN if impulse else at.TORQUE] += torque / (body[at.INERTIA] if impulse else 1)
            self.wake_up()

    # Mass and sleep

    @property
    def center_of_mass(self) -> Vec2:
        """From its origin along its own axes, worked out from its solid colliders."""
        return self._ready().pair(at.LOCAL_CENTRE)

    @property
    def world_center_of_mass(self) -> Vec2:
        """`center_of_mass`, as a point of the world."""
        return self.position + self.center_of_mass.rotated(self.rotation)

    @property
    def inertia(self) -> float:
        """How hard it is to turn."""
        return self._ready()[at.INERTIA]

    def is_sleeping(self) -> bool:
        """Whether it has come to rest, and is left out of the simulation."""
        return self._ready().asleep

    def is_awake(self) -> bool:
        """Whether it is not sleeping."""
        return not self.is_sleeping()

    def wake_up(self) -> None:
        """End its sleep."""
        self._to_sleep = False
        if self._body:
            self._body.wake()

    def sleep(self) -> None:
        """Stop it. It sleeps at once, or as soon as all that it touches or is joined to does."""
        body = self._ready()
        if body.kind == at.DYNAMIC and not body.asleep:
            self._doze(body)

    # Contacts

    @property
    def attached_colliders(self) -> list[Collider]:
        """The colliders that move with it and are switched on."""
        return list(self._ready().colliders)

    def is_touching(self, other: Collider) -> bool:
        """Whether any of its colliders touches that one."""
        return any(each.is_touching(other) for each in self.attached_colliders)

    def is_touching_layers(self, layer_mask: int = -1) -> bool:
        """Whether any of its colliders touches one on these layers."""
        return any(each.is_touching_layers(layer_mask) for each in self.attached_colliders)

    # In the solver

    def _begin(self) -> None:
        self._body: Body | None = None
        self._locks: list[Any] = []
        #: The joints whose connected body this is.
        self._referrers: dict[Any, None] = {}
        self._to_sleep = False

    def _row(self) -> Body:
        if self._body is None:
            self._refuse_if_destroyed()
            self._body = Body(self)
        return self._body

    def _ready(self) -> Body:
        body = self._row()
        self._simulation.flush()
        return body

    def _wanted(self) -> bool:
        return self._enabled and self._values["simulated"]

    def _changed(self, name: str) -> None:
        if name == "simulated":
            self._follow_switch()
        elif name in _LIGHT and self._body and self._body.kind:
            self._write_settings(self._body)
            self._body.wake()
        else:
            self._mark()

    def _fl_sync(self) -> None:
        if self._on is None or (self._doomed and not self._on):
            mark_colliders_below(self.game_object)  # Even one that is switched off claims them.
        super()._fl_sync()

    def _arrive(self) -> None:
        self._mark()
        mark_colliders_below(self.game_object)
        motionless = not (self._body and self._body.pair(at.VELOCITY))
        self._to_sleep = self._values["sleep_mode"] == "start_asleep" and motionless
        for joint in self._referrers:
            joint._mark()
        for part in self.game_object._components:
            if isinstance(part, Part):
                part._mark()

    def _join(self) -> None:
        body, kind = self._row(), _KINDS[self._values["body_type"]]
        if body.kind and kind != body.kind:
            self._simulation.space.remove_constraints(self._locks)
        body.become(kind)
        self._write_settings(body)
        for collider in body.colliders:
            collider._write_surface()
        self._simulation.unweighed[self] = None

    def _write_settings(self, body: Body) -> None:
        values, dynamic = self._values, body.kind == at.DYNAMIC
        body[at.GRAVITY_SCALE], body[at.DAMPING] = values["gravity_scale"], values["linear_damping"]
        body[at.SPIN_DAMPING] = values["angular_damping"]
        body[at.FROZEN_X] = dynamic and values["freeze_position_x"]
        body[at.FROZEN_Y] = dynamic and values["freeze_position_y"]
        body[at.CONTINUOUS] = values["collision_detection"] == "continuous"
        body[at.INSOMNIAC] = values["sleep_mode"] == "never_sleep"
        body[at.FULL_CONTACTS] = body.kind == at.KINEMATIC and values["use_full_kinematic_contacts"]
        body[at.SMOOTHING], body[at.MOVED] = _SMOOTHING[values["interpolation"]], 1
        if body[at.SMOOTHING]:
            self._simulation.smoothed[self] = None
        else:
            self._simulation.smoothed.pop(self, None)

    def _weigh(self) -> None:
        body, space, values = self._body, self._simulation.space, self._values
        if body is None or body.kind != at.DYNAMIC:
            return
        solid = [each for each in body.colliders if not each._values["is_trigger"]]
        centre, spread = mass_shape(piece for each in solid for piece in each._placed_pieces())
        inertia = math.inf if values["freeze_rotation"] else values["mass"] * spread
        space.set_mass(body.pointer, values["mass"], inertia, centre)
        corners = (
            p for each in body.colliders for piece in each._placed_pieces() for p in piece[0]
        )
        body[at.REACH] = max((math.dist(corner, centre) for corner in corners), default=0.0)
        if values["freeze_rotation"]:
            body[at.SPIN] = 0
        space.remove_constraints(self._locks)
        x, y, ends = values["freeze_position_x"], values["freeze_position_y"], 2 * at.LARGEST
        if x or y:
            groove = ((0, -ends), (0, ends)) if x else ((-ends, 0), (ends, 0))
            kind, places = ("pivot", ((0, 0),)) if x and y else ("groove", groove)
            lock = space.add_constraint(
                kind, space.ground, body.pointer, *places, centre, mend=False
            )
            self._locks.append(lock)
        for joint in body.joints:
            joint._mark()
        if self._to_sleep:
            self._to_sleep = False
            self._doze(body)

    def _doze(self, body: Body) -> None:
        # The solver puts touching bodies to sleep together, once all have been idle long enough.
        body.set_motion(Vec2.zero, 0.0)
        if body[at.FIRST_ARBITER] or body.joints or self._locks:
            body[at.IDLE] = self._simulation.settings.time_to_sleep
        else:
            self._simulation.space.sleep(body.pointer)

    def _open_body(self) -> Body | None:
        if self._on and not (self._body and self._body.kind):
            self._join()
        return self._body if self._on else None

    def _leave(self) -> None:
        self._simulation.smoothed.pop(self, None)
        mark_colliders_below(self.game_object)
        if body := self._body:
            self._simulation.space.remove_constraints(self._locks)
            body.become(at.ABSENT)
            for column in (at.FORCE, at.FORCE + 1, at.TORQUE, at.STEER, at.TURN):
                body[column] = 0
            if self._wanted():  # Deactivated, as by a pool: it starts again from rest.
                body.set_motion(Vec2.zero, 0.0)

    def _fl_release(self, tombstone: Tombstone) -> None:
        for joint in list(self._referrers):
            joint._lose_connection()
        super()._fl_release(tombstone)
        if self._body and not self._simulation.closing:
            self._body.free()
        self._body = None


def _is_impulse(mode: str) -> bool:
    if mode not in ("force", "impulse"):
        raise ValueError(f'The mode is "force" or "impulse", not {mode!r:.80}.')
    return mode == "impulse"
