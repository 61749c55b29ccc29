"""Poses crossing between the bodies and the world's columns, all at once."""

import math

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import F64, I32, U8, F64Rows
from footlight.jobs.pointers import Floats, call, floats
from footlight.physics import layout as at
from footlight.physics.native.motion import address_of, set_frame
from footlight.world.matrices import Matrix, local_matrix, multiply

#: A pose that differs by less than this has not been edited; it is rounding in a hierarchy.
_UNEDITED = 1e-9


@helper
def _frame(poses: F64Rows, parents: I32, entity: int) -> tuple[Matrix, float, int]:
    """An entity's world matrix, its rotation as a Transform gives it, and its depth."""
    matrix, rotation, depth = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0), 0.0, -1
    while entity:
        matrix = multiply(local_matrix(poses, entity), matrix)
        mirrored = poses[entity, 3] * poses[entity, 4] < 0
        rotation = poses[entity, 2] + (-rotation if mirrored else rotation)
        entity, depth = parents[entity], depth + 1
    return matrix, rotation, depth


@helper
def _drawn_between_steps(body: Floats) -> bool:
    # A dynamic body keeps its place in the world while a smoothed parent moves.
    return body[at.SMOOTHING] != 0 or (body[at.DEPTH] != 0 and body[at.KIND] == at.DYNAMIC)


@kernel
def read_poses(
    bodies: F64Rows,
    first: int,
    last: int,
    smoothed_only: bool,
    poses: F64Rows,
    parents: I32,
    shared: F64,
    noted: I32,
) -> int:
    """Move each body whose Transform was edited.

    Lists the static bodies that moved, and as `~slot` those whose pose is not a number.
    """
    listed = 0
    for slot in range(first, last):
        address = address_of(bodies, slot)
        body = floats(address)
        if body[at.KIND] == at.ABSENT or (smoothed_only and not _drawn_between_steps(body)):
            continue
        entity, depth = int(body[at.ENTITY]), 0
        x, y, rotation = poses[entity, 0], poses[entity, 1], poses[entity, 2]
        if parents[entity]:
            matrix, rotation, depth = _frame(poses, parents, entity)
            x, y = matrix[4], matrix[5]
        body[at.DEPTH] = depth
        stayed = abs(x - body[at.SEEN]) + abs(y - body[at.SEEN + 1]) <= _UNEDITED
        unturned = abs(rotation - body[at.SEEN + 2]) <= _UNEDITED
        if stayed and unturned:
            continue
        if not (abs(x) + abs(y) <= at.LARGEST and math.isfinite(rotation)):
            noted[listed] = ~slot
            listed += 1
            continue
        if body[at.KIND] == at.STATIC:
            call(int(shared[at.WAKE_TOUCHING]), (address, 0))
            noted[listed] = slot
            listed += 1
        call(int(shared[at.WAKE]), (address,))
        body[at.SEEN], body[at.SEEN + 1], body[at.SEEN + 2] = x, y, rotation
        if stayed:
            x, y = body[at.ORIGIN], body[at.ORIGIN + 1]
        else:
            body[at.PREVIOUS], body[at.PREVIOUS + 1] = x, y
        if not unturned:
            body[at.PREVIOUS + 2] = math.radians(rotation)
            set_frame(body, body[at.PREVIOUS + 2])
        body[at.CENTRE] += x - body[at.ORIGIN]
        body[at.CENTRE + 1] += y - body[at.ORIGIN + 1]
        body[at.ORIGIN], body[at.ORIGIN + 1] = x, y
        call(int(shared[at.REINDEX]), (int(shared[at.SPACE]), address))
    return listed


@kernel
def read_frames(
    colliders: F64Rows,
    first: int,
    last: int,
    bodies: F64Rows,
    poses: F64Rows,
    parents: I32,
    layers: U8,
    noted: I32,
) -> int:
    """Update each collider's layer and its place on its body. Lists those that changed."""
    listed = 0
    for slot in range(first, last):
        holder, entity = int(colliders[slot, at.HOLDER]), int(colliders[slot, at.OWNER])
        if not holder:
            continue
        top = int(bodies[holder - 1, at.ENTITY])
        place = (poses[entity, 3], 0.0, 0.0, poses[entity, 4], 0.0, 0.0)
        if parents[entity]:
            own, rotation, _ = _frame(poses, parents, entity)
            base = own
            if top != entity:
                base, rotation, _ = _frame(poses, parents, top)
            cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
            offset = (own[0], own[1], own[2], own[3], own[4] - base[4], own[5] - base[5])
            place = multiply((cos, -sin, sin, cos, 0.0, 0.0), offset)
        change = abs(layers[entity] - colliders[slot, at.LAYER])
        for i in range(6):
            change += abs(place[i] - colliders[slot, at.MATRIX + i])
        if not change <= 100 * _UNEDITED:
            colliders[slot, at.LAYER], noted[listed] = layers[entity], slot
            listed += 1
            for i in range(6):
                colliders[slot, at.MATRIX + i] = place[i]
    return listed


@kernel
def write_poses(
    bodies: F64Rows, count: int, between: float, step: float, poses: F64Rows, parents: I32
) -> bool:
    """Give the Transforms their bodies' poses, parents first. Returns whether any turned.

    With `between` from 0 to 1, smoothed bodies are shown that far into the next step. Below 0,
    all are shown as they are.
    """
    turned, depth, deepest = False, 0.0, 0.0
    while depth <= deepest:
        for slot in range(count):
            body = floats(address_of(bodies, slot))
            if body[at.KIND] < at.KINEMATIC or not (body[at.MOVED] or _drawn_between_steps(body)):
                continue
            deepest = max(deepest, body[at.DEPTH])
            if body[at.DEPTH] != depth:
                continue
            body[at.MOVED], entity = 0.0, int(body[at.ENTITY])
            x, y, angle = body[at.ORIGIN], body[at.ORIGIN + 1], body[at.ANGLE]
            if between >= 0 and body[at.SMOOTHING] == at.INTERPOLATE:
                x += (body[at.PREVIOUS] - x) * (1 - between)
                y += (body[at.PREVIOUS + 1] - y) * (1 - between)
                angle += (body[at.PREVIOUS + 2] - angle) * (1 - between)
            elif between >= 0 and body[at.SMOOTHING] == at.EXTRAPOLATE:
                x += body[at.VELOCITY] * between * step
                y += body[at.VELOCITY + 1] * between * step
                angle += body[at.SPIN] * between * step
            if angle != math.radians(body[at.SEEN + 2]):
                body[at.SEEN + 2] = math.degrees(angle)
            body[at.SEEN], body[at.SEEN + 1], rotation = x, y, body[at.SEEN + 2]
            if parents[entity]:
                m, above, _ = _frame(poses, parents, parents[entity])
                area, x, y = m[0] * m[3] - m[1] * m[2], x - m[4], y - m[5]
                if abs(area) < _UNEDITED:
                    continue
                x, y = (m[3] * x - m[2] * y) / area, (m[0] * y - m[1] * x) / area
                rotation = rotation - above if area > 0 else above - rotation
            turned |= poses[entity, 2] != rotation
            poses[entity, 0], poses[entity, 1], poses[entity, 2] = x, y, rotation
        depth += 1
    return turned
