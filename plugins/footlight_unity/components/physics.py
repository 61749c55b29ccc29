"""2D bodies, colliders and their materials."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from footlight.sdk import convex_parts
from footlight_unity.assets import data_makers
from footlight_unity.converting import BOOKKEEPING, Component, Fields, Record, converter

Point = tuple[float, ...]

RIGIDBODY, COMPOSITE, PLATFORM_EFFECTOR = 50, 66, 251

_SMALLEST = 1e-4
_MERGE = 1
_ALL_LAYERS = "{m_Bits: 4294967295}"
_LAYER_LISTS = ("ForceSend", "ForceReceive", "ContactCapture", "Callback")
COLLIDER_USUAL = {"m_Density": "1", **{f"m_{name}Layers": _ALL_LAYERS for name in _LAYER_LISTS}}
COLLIDER_IGNORED = (
    "m_SpriteTilingProperty",
    "m_AutoTiling",
    "m_UseDelaunayMesh",
    "m_CompositeOrder",
)


def physics_material(material: Fields) -> tuple[str, dict[str, Any]]:
    """The type and fields of the data asset."""
    values = {
        "friction": material.within("friction", 0.4, least=0),
        "bounciness": material.within("bounciness", 0, least=0, most=1),
    }
    material.report_unread({"m_FrictionCombine": "1", "m_BounceCombine": "4"}, BOOKKEEPING)
    return "fl.PhysicsMaterial", values


data_makers[".physicsmaterial2d"] = physics_material


# With auto mass, the mass that it came to is the one that is saved.
@converter(RIGIDBODY, ignore=("m_UseAutoMass",))
def rigidbody(c: Component) -> Record:
    kinematic, frozen = c.integer("m_IsKinematic") == 1, c.integer("m_Constraints")
    version = "Damping" if c.has("m_LinearDamping") else "Drag"
    return {
        "$type": "fl.Rigidbody",
        "body_type": c.choice("m_BodyType", ("dynamic", "kinematic", "static"), int(kinematic)),
        "material": c.reference("m_Material"),
        "simulated": c.flag("m_Simulated", True),
        "mass": c.within("m_Mass", 1, least=_SMALLEST),
        "linear_damping": c.within(f"m_Linear{version}", 0, least=0),
        "angular_damping": c.within(f"m_Angular{version}", 0.05, least=0),
        "gravity_scale": c.within("m_GravityScale", 1),
        "collision_detection": c.choice("m_CollisionDetection", ("discrete", "continuous")),
        "sleep_mode": c.choice("m_SleepingMode", ("never_sleep", "start_awake", "start_asleep"), 1),
        "interpolation": c.choice("m_Interpolate", ("none", "interpolate", "extrapolate")),
        "use_full_kinematic_contacts": c.flag("m_UseFullKinematicContacts"),
        "freeze_position_x": bool(frozen & 1),
        "freeze_position_y": bool(frozen & 2),
        "freeze_rotation": bool(frozen & 4) or c.flag("m_FixedAngle"),
    }


@converter(61, usual=COLLIDER_USUAL, ignore=COLLIDER_IGNORED)
def box_collider(c: Component) -> Record:
    return {"$type": "fl.BoxCollider", **collider_fields(c), "size": _size(c)}


@converter(58, usual=COLLIDER_USUAL, ignore=COLLIDER_IGNORED)
def circle_collider(c: Component) -> Record:
    radius = c.within("m_Radius", 0.5, least=_SMALLEST)
    return {"$type": "fl.CircleCollider", **collider_fields(c), "radius": radius}


@converter(70, usual=COLLIDER_USUAL, ignore=COLLIDER_IGNORED)
def capsule_collider(c: Component) -> Record:
    shape = {"size": _size(c), "direction": c.choice("m_Direction", ("vertical", "horizontal"))}
    return {"$type": "fl.CapsuleCollider", **collider_fields(c), **shape}


@converter(68, usual=COLLIDER_USUAL, ignore=COLLIDER_IGNORED)
def edge_collider(c: Component) -> Record | None:
    shared, radius = collider_fields(c), c.within("m_EdgeRadius", 0, least=0)
    return _edge(c, shared, c.points("m_Points"), radius)


@converter(60, usual=COLLIDER_USUAL, ignore=COLLIDER_IGNORED)
def polygon_collider(c: Component) -> list[Record]:
    """Each path becomes a collider. One that cannot be filled is at least outlined."""
    listed = c.items("m_Points.m_Paths") or c.items("m_Poly.m_Paths")
    paths = [path for each in listed if (path := each.points("value"))]
    shared, nested, made = collider_fields(c), _nested(paths) if len(paths) > 1 else (), []
    for place, path in enumerate(paths):
        if problem := _problem_of(path, place in nested):
            c.lost(f"A path {problem}, so it is an outline with no inside.")
            made.append(_edge(c, shared, [*path, path[0]], 0.0))
        else:
            made.append({"$type": "fl.PolygonCollider", **shared, "points": path})
    return list(filter(None, made))


@converter(
    COMPOSITE,
    usual=COLLIDER_USUAL,
    ignore=(
        *COLLIDER_IGNORED,
        *("m_IsTrigger", "m_Material", "m_UsedByEffector", "m_CompositeGameObject"),
        *("m_GeometryType", "m_GenerationType", "m_ColliderPaths", "m_CompositePaths"),
        *("m_VertexDistance", "m_OffsetDistance"),
    ),
)
def composite_collider(c: Component) -> None:
    """Bodies slide over seams anyway, so its parts stay apart and take its settings."""


@converter(
    PLATFORM_EFFECTOR,
    usual={"m_ColliderMask": _ALL_LAYERS, "m_SurfaceArc": "180"},
    ignore=("m_UseOneWay", "m_OneWay", "m_UseColliderMask", "m_SideArc"),
)
def platform_effector(c: Component) -> None:
    """It makes its colliders one-way."""


def collider_fields(c: Component) -> dict[str, Any]:
    """The fields that every collider has."""
    offset = c.vector("m_Offset" if c.has("m_Offset") else "m_Center")
    c.ignore("m_IsTrigger", "m_UsedByEffector", "m_Material")
    operation = c.integer("m_CompositeOperation") or c.integer("m_UsedByComposite")
    if operation > _MERGE:
        c.lost("It cuts into its composite. Here it adds to it.")
    whole = (_composite_of(c) if operation else None) or c
    effector = whole.owner.get(PLATFORM_EFFECTOR) if whole.flag("m_UsedByEffector") else None
    is_on = effector is not None and effector.enabled
    return {
        "is_trigger": whole.flag("m_IsTrigger"),
        "one_way": is_on and effector is not None and effector.flag("m_UseOneWay", True),
        "material": whole.reference("m_Material"),
        "offset": offset,
    }


def _composite_of(c: Component) -> Component | None:
    above = c.owner
    while above.get(RIGIDBODY) is None and above.parent is not None:
        above = above.parent
    return above.get(COMPOSITE)


def _size(c: Component) -> Point:
    c.ignore("m_Size")
    return tuple(c.within(f"m_Size.{axis}", 1, least=_SMALLEST) for axis in "xy")


def _edge(c: Component, shared: Record, points: list[Point], radius: float) -> Record | None:
    if len(set(points)) < 2:
        c.lost("It has a path of fewer than two points, which is left out.")
        return None
    return {"$type": "fl.EdgeCollider", **shared, "points": points, "edge_radius": radius}


def _problem_of(path: list[Point], is_nested: bool) -> str:
    try:
        convex_parts(tuple(path))
    except ValueError as error:
        return str(error)
    return "has a hole, or is one" if is_nested else ""


def _nested(paths: list[list[Point]]) -> set[int]:
    """The places of the paths that lie within another, and of those others."""
    lows, highs = (np.array([pick(path, 0) for path in paths]) for pick in (np.min, np.max))
    found = set()
    for place, path in enumerate(paths):
        within = (lows > lows[place]).all(1) & (highs < highs[place]).all(1)
        for other in np.flatnonzero(within).tolist():
            if _holds(path, paths[other]):
                found |= {place, other}
    return found


def _holds(outer: Sequence[Point], inner: Sequence[Point]) -> bool:
    sides = list(zip(outer, [*outer[1:], outer[0]], strict=True))
    return all(
        sum(
            (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
            for (x0, y0), (x1, y1) in sides
        )
        % 2
        for x, y in inner
    )
