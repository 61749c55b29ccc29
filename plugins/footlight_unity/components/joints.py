"""2D joints."""

from __future__ import annotations

from typing import Any

from footlight_unity.converting import Component, Record, UnityObject, converter

_USUAL = {"m_BreakTorque": "Infinity", "m_BreakAction": "3"}
_SHORTEST = 0.005


@converter(233, usual=_USUAL)
def hinge_joint(c: Component) -> Record:
    # Unity counts a hinge's angles clockwise.
    return _joint(c, "fl.HingeJoint") | {
        "auto_configure_connected_anchor": c.flag("m_AutoConfigureConnectedAnchor"),
        "use_motor": c.flag("m_UseMotor"),
        "motor_speed": 0.0 - c.within("m_Motor.m_MotorSpeed"),
        "max_motor_torque": c.within("m_Motor.m_MaximumMotorForce", 10000, least=0),
        "use_limits": c.flag("m_UseLimits"),
        "lower_angle": 0.0 - c.within("m_AngleLimits.m_UpperAngle", 359),
        "upper_angle": 0.0 - c.within("m_AngleLimits.m_LowerAngle"),
    }


@converter(255, usual=_USUAL)
def fixed_joint(c: Component) -> Record:
    automatic = c.flag("m_AutoConfigureConnectedAnchor")
    return _joint(c, "fl.FixedJoint") | {"auto_configure_connected_anchor": automatic}


@converter(234, usual=_USUAL, ignore=("m_Motor", "m_AutoConfigureAngle"))
def slider_joint(c: Component) -> Record:
    other = c.target("m_ConnectedRigidBody")
    # Unity gives the line on this body, and Footlight on the other.
    turn = _world_rotation(c.owner) - _world_rotation(other.owner if other else None)
    if c.flag("m_UseLimits"):
        c.assumed("Its limits are measured from the connected anchor to this one.")
    return _joint(c, "fl.SliderJoint") | {
        "auto_configure_connected_anchor": c.flag("m_AutoConfigureConnectedAnchor"),
        "angle": c.within("m_Angle") + turn,
        "use_limits": c.flag("m_UseLimits"),
        "lower_translation": c.within("m_TranslationLimits.m_LowerTranslation"),
        "upper_translation": c.within("m_TranslationLimits.m_UpperTranslation"),
    }


@converter(232, usual=_USUAL, ignore=("m_AutoConfigureConnectedAnchor",))
def distance_joint(c: Component) -> Record:
    rope = c.flag("m_MaxDistanceOnly")
    return _joint(c, "fl.DistanceJoint") | _span(c) | {"max_distance_only": rope}


@converter(231, usual=_USUAL, ignore=("m_AutoConfigureConnectedAnchor",))
def spring_joint(c: Component) -> Record:
    spring = {
        "frequency": c.within("m_Frequency", 1, least=0),
        "damping_ratio": c.within("m_DampingRatio", 0, least=0, most=1),
    }
    return _joint(c, "fl.SpringJoint") | _span(c) | spring


def _joint(c: Component, type_name: str) -> Record:
    unbreakable = c.text("m_BreakForce", "Infinity") == "Infinity"
    return {
        "$type": type_name,
        "connected_body": c.reference("m_ConnectedRigidBody"),
        "enable_collision": c.flag("m_EnableCollision") or c.flag("m_CollideConnected"),
        "anchor": c.vector("m_Anchor"),
        "connected_anchor": c.vector("m_ConnectedAnchor"),
        "break_force": "inf" if unbreakable else c.within("m_BreakForce", least=0),
    }


def _span(c: Component) -> dict[str, Any]:
    return {
        "auto_configure_distance": c.flag("m_AutoConfigureDistance"),
        "distance": c.within("m_Distance", 1, least=_SHORTEST),
    }


def _world_rotation(owner: UnityObject | None) -> float:
    angle = 0.0
    while owner is not None:
        angle, owner = angle + owner.pose["local_rotation"], owner.parent
    return angle
