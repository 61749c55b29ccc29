"""The hinge, distance, spring, slider and fixed joints."""

import math

from footlight.fields import field
from footlight.maths import Vec2
from footlight.physics import layout as at
from footlight.physics.geometry import Point
from footlight.physics.joint import Joint

_AUTO_ANCHOR = "Put the connected anchor where this object's anchor is when the joint is made"
_SHORTEST = 0.005
_ENDLESS = 1e6


class HingeJoint(Joint, type_name="fl.HingeJoint"):
    """A pin that the body turns about. Angles are anticlockwise from how it was made."""

    __slots__ = ()

    auto_configure_connected_anchor: bool = field(True, tooltip=_AUTO_ANCHOR)
    use_motor: bool = field(False, header="Motor")
    motor_speed: float = field(0.0, tooltip="Degrees a second")
    max_motor_torque: float = field(10000.0, min=0)
    use_limits: bool = field(False, header="Limits")
    lower_angle: float = field(-45.0, tooltip="Degrees")
    upper_angle: float = field(45.0, tooltip="Degrees")

    @property
    def joint_angle(self) -> float:
        """How many degrees it has turned against the other body since it was made."""
        self._simulation.flush()
        return math.degrees(self._angle() - (self._rest_angle or 0.0)) if self._bodies else 0.0

    def _constrain(self, other: Point, own: Point) -> None:
        self._add("pivot", other, own)
        if self._turning and self.use_motor:
            self._add("motor", -math.radians(self.motor_speed), most=self.max_motor_torque)
        if self._turning and self.use_limits:
            limits = sorted(map(math.radians, (self.lower_angle, self.upper_angle)))
            self._add("stops", *(limit + (self._rest_angle or 0.0) for limit in limits))


class FixedJoint(Joint, type_name="fl.FixedJoint"):
    """Holds the body as it was when the joint was made."""

    __slots__ = ()

    auto_configure_connected_anchor: bool = field(True, tooltip=_AUTO_ANCHOR)

    def _constrain(self, other: Point, own: Point) -> None:
        self._add("pivot", other, own)
        if self._turning:
            self._add("gear", self._rest_angle, 1.0)


class SliderJoint(Joint, type_name="fl.SliderJoint"):
    """Lets the body slide along a line through the connected anchor, without turning."""

    __slots__ = ()

    auto_configure_connected_anchor: bool = field(True, tooltip=_AUTO_ANCHOR)
    angle: float = field(0.0, tooltip="The line's direction on the other body, in degrees")
    use_limits: bool = field(False, header="Limits")
    lower_translation: float = field(-1.0, tooltip="Units along the line")
    upper_translation: float = field(1.0, tooltip="Units along the line")

    @property
    def world_axis(self) -> Vec2:
        """The line's direction in the world."""
        other = self.connected_body
        return Vec2.from_angle(self.angle + (other.transform.rotation if other else 0.0))

    @property
    def joint_translation(self) -> float:
        """How far along the line it is."""
        own, other = self.world_anchors
        return (own - other).dot(self.world_axis)

    def _constrain(self, other: Point, own: Point) -> None:
        limits = self.lower_translation, self.upper_translation
        low, high = sorted(limits) if self.use_limits else (-_ENDLESS, _ENDLESS)
        ends = (Vec2.from_angle(self.angle) * far + other for far in (low, max(high, low + 1e-6)))
        self._add("groove", *map(tuple, ends), own)
        if self._turning:
            self._add("gear", self._rest_angle, 1.0)


class SpanJoint(Joint):
    """A joint that keeps its anchors some way apart."""

    __slots__ = ()

    auto_configure_distance: bool = field(True, tooltip="Take the distance as the joint is made")
    distance: float = field(1.0, min=_SHORTEST, tooltip="Between the anchors")

    def _configure(self, own: Vec2, other: Vec2) -> None:
        if self.auto_configure_distance:
            self._values["distance"] = max(own.distance(other), _SHORTEST)

    def _changed(self, name: str) -> None:
        if name == "distance" and self._on is None and self._fl_stored is None:
            self._values["auto_configure_distance"] = False  # Code that gives one means it.
        super()._changed(name)


class DistanceJoint(SpanJoint, type_name="fl.DistanceJoint"):
    """A rod between the anchors, or a rope."""

    __slots__ = ()

    max_distance_only: bool = field(False, tooltip="A rope: the anchors may come nearer")

    def _constrain(self, other: Point, own: Point) -> None:
        if self.max_distance_only:
            self._add("rope", other, own, 0.0, self.distance)
        else:
            self._add("rod", other, own, self.distance)


class SpringJoint(SpanJoint, type_name="fl.SpringJoint"):
    """A spring between the anchors."""

    __slots__ = ()

    frequency: float = field(1.0, min=0, tooltip="Swings a second. Higher is stiffer")
    damping_ratio: float = field(0.0, min=0, max=1, tooltip="0 swings on; 1 settles with no swing")

    def _constrain(self, other: Point, own: Point) -> None:
        step = self._simulation.space.cells[at.STEP]
        mass = 1 / sum(body[at.INVERSE_MASS] for body in filter(None, self._bodies))
        # The solver's spring is explicit, and flies apart once a swing takes only a few steps.
        swing = min(math.tau * self.frequency * step, 1.0)
        damping = mass / step * math.log1p(2 * self.damping_ratio * swing)
        stiffness = mass * (swing / step) ** 2
        self._add("spring", other, own, self.distance, stiffness, damping)
