"""Moving the bodies. The solver only solves: velocities change before it, and positions after.

Left to itself it moves bodies first, which drives one whose velocity was set into the wall.
"""

import math

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import F64, I32, F64Rows
from footlight.jobs.pointers import Floats, call, floats, words
from footlight.physics import layout as at
from footlight.physics.native.contacts import finish_touches, note_touch
from footlight.physics.native.search import place_piece

#: Radians a step. A sweep takes turning as straight motion, which holds for small angles only.
_MOST_TWIST = 0.3
# A piece is swept whole against what it does not touch yet. Its heart is swept against everything,
# since one that has struck with a corner would otherwise tumble on through.
_WHOLE, _HEART, _TRIGGERS = range(3)


@helper
def address_of(bodies: F64Rows, slot: int) -> int:
    return int(bodies.ctypes.data) + 8 * at.BODY_WORDS * slot


@helper
def set_frame(body: Floats, angle: float) -> None:
    """Turn a body, and work out its origin from its centre of mass."""
    if angle != body[at.ANGLE]:
        body[at.ANGLE], body[at.SIN] = angle, math.sin(angle)
        body[at.COS] = body[at.COS_AGAIN] = math.cos(angle)
        body[at.MINUS_SIN] = -body[at.SIN]
    x, y, cos, sin = body[at.LOCAL_CENTRE], body[at.LOCAL_CENTRE + 1], body[at.COS], body[at.SIN]
    body[at.ORIGIN] = body[at.CENTRE] - (cos * x - sin * y)
    body[at.ORIGIN + 1] = body[at.CENTRE + 1] - (sin * x + cos * y)


@kernel
def accelerate(bodies: F64Rows, count: int, shared: F64, woken: I32) -> int:
    """Apply gravity, forces, damping and steering. Lists the bodies that woke since last time."""
    step, listed = shared[at.STEP], 0
    shared[at.TOUCH_COUNT] = 0
    for slot in range(count):
        address = address_of(bodies, slot)
        body = floats(address)
        if body[at.KIND] < at.KINEMATIC or words(address)[at.ASLEEP]:
            body[at.RESTING] = 1
            continue
        if body[at.RESTING]:
            body[at.RESTING], woken[listed] = 0, slot
            listed += 1
        if body[at.KIND] == at.DYNAMIC:
            slowing = 1 / (1 + step * body[at.DAMPING])
            for axis in range(2):
                pull = shared[at.GRAVITY + axis] * body[at.GRAVITY_SCALE]
                pull += body[at.FORCE + axis] * body[at.INVERSE_MASS]
                free = 1 - body[at.FROZEN_X + axis]
                body[at.GAINED + axis] = free * pull * step
                velocity = free * (body[at.VELOCITY + axis] + pull * step) * slowing
                if body[at.STEER]:
                    body[at.GAINED + axis], velocity = 0.0, body[at.VELOCITY + axis]
                body[at.VELOCITY + axis] = velocity
            spin = body[at.SPIN] + body[at.TORQUE] * body[at.INVERSE_INERTIA] * step
            body[at.SPIN] = spin / (1 + step * body[at.SPIN_DAMPING])
        body[at.FORCE] = body[at.FORCE + 1] = body[at.TORQUE] = 0.0
        if body[at.TURN]:
            turn = (body[at.TARGET + 2] - body[at.ANGLE] + math.pi) % math.tau - math.pi
            body[at.OWN_VELOCITY + 2], body[at.SPIN] = body[at.SPIN], turn / step
        if body[at.STEER]:
            angle = body[at.ANGLE] + body[at.SPIN] * step
            x, y = body[at.LOCAL_CENTRE], body[at.LOCAL_CENTRE + 1]
            cos, sin = math.cos(angle), math.sin(angle)
            for axis in range(2):
                centre = body[at.TARGET + axis] + (sin * x + cos * y if axis else cos * x - sin * y)
                body[at.OWN_VELOCITY + axis] = body[at.VELOCITY + axis]
                body[at.VELOCITY + axis] = (centre - body[at.CENTRE + axis]) / step
    return listed


@helper
def _restrain(body: Floats, top_speed: float) -> None:
    for axis in range(2):
        if body[at.FROZEN_X + axis]:
            body[at.VELOCITY + axis] = body[at.BIAS + axis] = 0.0
    speed = math.sqrt(body[at.VELOCITY] ** 2 + body[at.VELOCITY + 1] ** 2)
    total = speed + body[at.SPIN] + body[at.BIAS] + body[at.BIAS + 1] + body[at.SPIN_BIAS]
    if not math.isfinite(total):
        body[at.VELOCITY] = body[at.VELOCITY + 1] = body[at.SPIN] = 0.0
        body[at.BIAS] = body[at.BIAS + 1] = body[at.SPIN_BIAS] = 0.0
    elif speed > top_speed and not (body[at.STEER] and body[at.KIND] == at.KINEMATIC):
        body[at.VELOCITY] *= top_speed / speed
        body[at.VELOCITY + 1] *= top_speed / speed


@helper
def _aim(shared: Floats, body: Floats, piece: Floats, sweep: int) -> bool:
    """Make a piece the probe. False if this sweep has nothing to do for it."""
    collider, step, slop = floats(int(piece[at.COLLIDER])), shared[at.STEP], shared[at.SLOP]
    dx, dy = body[at.VELOCITY] * step, body[at.VELOCITY + 1] * step
    depth = piece[at.CORE] / 2 if sweep == _HEART else min(4 * slop, piece[at.CORE] / 2)
    passes = collider[at.TRIGGER] != 0 or piece[at.ONE_WAY] != 0
    if abs(dx) + abs(dy) <= depth or (sweep != _TRIGGERS and passes):
        return False
    mode = at.SWEEP | at.MIND_ONE_WAY | int(body[at.CONTINUOUS]) * at.THOROUGH
    if sweep == _TRIGGERS:
        mode |= at.TRIGGERS | int(collider[at.TRIGGER]) * at.SOLIDS
    else:
        mode |= at.SOLIDS | at.NEAREST | (sweep == _HEART) * at.SKIP_ONE_WAY
    shared[at.MODE], shared[at.PROBE_MASK] = mode, collider[at.MASK]
    shared[at.OWN_COLLIDER], shared[at.LIMIT] = piece[at.COLLIDER], body[at.FRACTION]
    # It stops just inside, so that the next step finds the contact.
    shared[at.GAP] = -min(slop, depth) / 2
    shared[at.MARGIN], shared[at.INSIDE] = depth + shared[at.GAP], 0.0
    shared[at.TWIST] = min(max(body[at.SPIN] * step, -_MOST_TWIST), _MOST_TWIST)
    shared[at.MOTION], shared[at.MOTION + 1] = dx, dy
    count = place_piece(shared, at.PROBE, piece, body)
    shared[at.PROBE_COUNT], shared[at.PROBE_RADIUS] = count, piece[at.RADIUS]
    if sweep == _HEART:
        for i in range(2, 2 * count):
            shared[at.PROBE + i % 2] += shared[at.PROBE + i]
        shared[at.PROBE], shared[at.PROBE + 1] = (
            shared[at.PROBE] / count,
            shared[at.PROBE + 1] / count,
        )
        shared[at.PROBE_COUNT], shared[at.PROBE_RADIUS] = 1, depth
        shared[at.GAP], shared[at.MARGIN], shared[at.INSIDE] = 0.0, 0.0, -depth / 2
    return True


@helper
def _sweep(shared: Floats, block: int, address: int) -> None:
    """Cut a body's move short where it would go deep into something, and note triggers passed."""
    body, hits = floats(address), floats(int(shared[at.HITS]))
    shared[at.OWN_BODY] = address
    first = _WHOLE if body[at.KIND] == at.DYNAMIC else _TRIGGERS
    for sweep in range(first, _TRIGGERS + int(body[at.CONTINUOUS])):
        shape = words(address)[at.FIRST_SHAPE]
        while shape:
            piece, shape = floats(words(shape)[at.SHAPE_PIECE]), words(shape)[at.NEXT_SHAPE]
            if not _aim(shared, body, piece, sweep):
                continue
            collider = floats(int(piece[at.COLLIDER]))
            for hit in range(call(int(shared[at.SEARCH]), (block,))):
                slots = hits[hit * at.HIT_WORDS + at.HIT_COLLIDER] - collider[at.COLLIDER_SLOT]
                other = floats(int(piece[at.COLLIDER] + 8 * at.COLLIDER_WORDS * slots))
                if sweep == _TRIGGERS:
                    note_touch(shared, collider, other)
                    continue
                body[at.FRACTION] = min(max(hits[at.HIT_DISTANCE], 0.0), body[at.FRACTION])
                slots = other[at.HOLDER] - collider[at.HOLDER]
                struck = floats(address + 8 * at.BODY_WORDS * int(slots))
                if body[at.CONTINUOUS] and struck[at.KIND] == at.DYNAMIC:
                    struck[at.FRACTION] = min(struck[at.FRACTION], body[at.FRACTION])


@helper
def _move(shared: Floats, body: Floats) -> bool:
    """Returns whether it went further than searches allow for, so that the trees must be told."""
    step, time = shared[at.STEP], shared[at.STEP] * body[at.FRACTION]
    dx = body[at.VELOCITY] * time + body[at.BIAS] * step
    dy = body[at.VELOCITY + 1] * time + body[at.BIAS + 1] * step
    turn = body[at.SPIN] * time + body[at.SPIN_BIAS] * step
    speed = math.sqrt(body[at.VELOCITY] ** 2 + body[at.VELOCITY + 1] ** 2)
    speed = max(speed, math.sqrt(dx * dx + dy * dy) / step)
    if speed > shared[at.SLEEP_SPEED] or abs(body[at.SPIN]) > shared[at.SLEEP_SPIN]:
        body[at.IDLE] = 0.0
    if body[at.INSOMNIAC]:
        body[at.IDLE] = 0.0
    body[at.MOVED] = dx != 0 or dy != 0 or turn != 0
    if body[at.MOVED]:
        body[at.CENTRE] += dx
        body[at.CENTRE + 1] += dy
        set_frame(body, body[at.ANGLE] + turn)
    for axis in range(2):
        body[at.VELOCITY + axis] -= body[at.GAINED + axis] * (1 - body[at.FRACTION])
        if body[at.STEER]:
            body[at.VELOCITY + axis] = body[at.OWN_VELOCITY + axis]
    if body[at.TURN]:
        body[at.SPIN] = body[at.OWN_VELOCITY + 2]
    if body[at.KIND] == at.KINEMATIC:
        return body[at.MOVED] != 0
    return abs(dx) + abs(dy) + abs(turn) * body[at.REACH] > shared[at.SLOP]


@kernel
def advance(bodies: F64Rows, count: int, block: F64) -> int:
    """Move the bodies by their solved velocities. Returns how many are awake."""
    shared, awake = floats(int(block.ctypes.data)), 0
    finish_touches(shared)
    # Each pass ends before the next begins, so that every sweep sees the same world.
    for stage in range(3):
        for slot in range(count):
            address = address_of(bodies, slot)
            body, asleep = floats(address), words(address)[at.ASLEEP] != 0
            if body[at.KIND] < at.KINEMATIC or (asleep and body[at.RESTING]):
                continue
            if stage == 0:
                if asleep:  # It has just dropped off.
                    body[at.VELOCITY] = body[at.VELOCITY + 1] = body[at.SPIN] = 0.0
                _restrain(body, shared[at.TOP_SPEED])
                body[at.FRACTION] = 1.0
            elif stage == 1:
                _sweep(shared, int(block.ctypes.data), address)
            else:
                body[at.PREVIOUS], body[at.PREVIOUS + 1] = body[at.ORIGIN], body[at.ORIGIN + 1]
                body[at.PREVIOUS + 2] = body[at.ANGLE]
                if not asleep:
                    awake += 1
                    if _move(shared, body):
                        call(int(shared[at.REINDEX]), (int(shared[at.SPACE]), address))
                body[at.BIAS] = body[at.BIAS + 1] = body[at.SPIN_BIAS] = 0.0
                body[at.GAINED] = body[at.GAINED + 1] = body[at.STEER] = body[at.TURN] = 0.0
    return awake
