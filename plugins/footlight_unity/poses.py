"""Transforms, seen from the front: Footlight has no z, so what z decided is kept by other means."""

from __future__ import annotations

import math
from collections.abc import Iterable

from footlight_unity.converting import BOOKKEEPING, Record
from footlight_unity.objects import TRANSFORM, Component, UnityObject

_HIERARCHY = ("m_Children", "m_Father", "m_RootOrder")
_HINTS = ("m_LocalEulerAnglesHint", "m_ConstrainProportionsScale")
_POSE = ("m_LocalPosition", "m_LocalRotation", "m_LocalScale")
TRANSFORM_FIELDS = frozenset((*BOOKKEEPING, *_HIERARCHY, *_HINTS, *_POSE))

_CAMERA = 20
_SLIGHT = 1e-4
#: What reparenting in Unity leaves of a z of 0.
_ROUNDING = 1e-6


def set_pose(owner: UnityObject) -> None:
    """Work out an object's fl.Transform and its depth. Its parent's must be known."""
    above, transform = owner.parent, owner.transform
    owner.depth, owner.facing = (above.depth, above.facing) if above else (0.0, 1.0)
    x = y = rotation = 0.0
    across = up = 1.0
    if transform is not None:
        x, y, z = transform.numbers("m_LocalPosition", "xyz")
        across, up, deep = transform.numbers("m_LocalScale", "xyz", (1, 1, 1))
        rotation, squash_x, squash_y, facing = _flattened(transform)
        across, up = across * squash_x, up * squash_y
        if abs(z) > _ROUNDING and owner.get(_CAMERA) is None:
            transform.lost(f"Its z, {z:g}, is not carried over.")
        owner.depth += z * owner.facing
        owner.facing *= deep * facing
        if transform.class_id != TRANSFORM:
            x = y = 0.0
    owner.pose = {
        "$type": "fl.Transform",
        "local_position": (x, y),
        "local_rotation": rotation,
        "local_scale": (across, up),
    }


def order_by_depth(drawn: Iterable[tuple[Record, Component]]) -> None:
    """At equal sorting order, Unity draws the farther first. Lower the orders to do the same."""
    layers: dict[str, dict[tuple[int, float], list[tuple[Record, Component]]]] = {}
    for record, component in drawn:
        key = record["sorting_order"], -round(component.owner.depth, 5)
        ranks = layers.setdefault(record["sorting_layer"], {})
        ranks.setdefault(key, []).append((record, component))
    for ranks in layers.values():
        order = math.inf
        for key in sorted(ranks, reverse=True):
            order = min(key[0], order - 1)
            for record, component in ranks[key] if order != key[0] else ():
                record["sorting_order"] = order
                component.assumed("Its sorting order is lowered, to keep the order that z gave.")


def _flattened(transform: Component) -> tuple[float, float, float, float]:
    """A rotation as an angle about z, and what it does to the lengths of x, y and z."""
    x, y, z, w = transform.numbers("m_LocalRotation", "xyzw", (0, 0, 0, 1))
    if not (x or y or z):
        return 0.0, 1.0, 1.0, 1.0
    length = math.hypot(x, y, z, w)
    x, y, z, w = x / length, y / length, z / length, w / length
    right = complex(1 - 2 * (y * y + z * z), 2 * (x * y + z * w))
    up = complex(2 * (x * y - z * w), 1 - 2 * (x * x + z * z))
    facing = 1 - 2 * (x * x + y * y)
    if abs(facing) < 1 - _SLIGHT:
        transform.lost("It is tilted out of the plane, and is squashed instead.")
    # Turned over, one axis is mirrored: the one that leaves the smaller angle.
    sign_x = -1 if facing < 0 and right.real < 0 else 1
    sign_y = -sign_x if facing < 0 else 1
    direction = right * sign_x if abs(right) > _SLIGHT else up * sign_y * -1j
    angle = round(math.degrees(math.atan2(direction.imag, direction.real)), 4) + 0.0
    return angle, round(abs(right), 5) * sign_x, round(abs(up), 5) * sign_y, facing
