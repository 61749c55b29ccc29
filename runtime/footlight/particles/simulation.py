"""The kernels that give birth to particles and move them.

Births fall at exact times within a frame, motion is integrated exactly, and a particle's random
numbers are a hash of its seed and its serial number. So the frame rate changes nothing.
"""

import math
from typing import Annotated, Any

import numpy as np

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import F64, I32, I64, Bools, F64Rows
from footlight.particles.storage import COUNT, OWNER, RUN_WIDTH, START, WANTED, Placing
from footlight.world.matrices import Matrix, apply, world_matrix
from footlight.world.randomness import FIRST_MIX, SECOND_MIX, STEP, UNIT
from footlight.world.time import TIME_SLACK

MOST_PARTICLES = 2_000_000
_HIGHEST_RATE = 1e7
_SHORTEST_DURATION = 1e-3

# Columns of a system's state. The last three count the particles that each cause has asked for.
MODE, PAUSED, FRESH, TIME, STEP_LENGTH, SEED, LAST_X, LAST_Y = range(RUN_WIDTH, RUN_WIDTH + 8)
BY_TIME, BY_DISTANCE, BY_HAND, STATE_WIDTH = range(LAST_Y + 1, LAST_Y + 5)
# Values of MODE. A system that is ENDING emits no more, and has yet to take its stop action.
STOPPED, EMITTING, ENDING = range(3)
# Columns of a particle. MIX runs from the start colour to the other one.
X, Y, SPEED_X, SPEED_Y, AGE, LIFETIME, SIZE, ANGLE, SPIN, MIX, PARTICLE_WIDTH = range(11)
# Columns of a train of births: EVENTS of EACH particles, the first aged OLDEST at the frame's end
# and the next ones younger by GAP. The emitter's velocity tells where it was at each.
SLOT, CAUSE, SERIAL, EVENTS, EACH, OLDEST, GAP, MOVE_X, MOVE_Y, TRAIN_WIDTH = range(10)
# Indices of the choices of `shape` and `simulation_space`.
CONE, CIRCLE, BOX, EDGE = range(4)
LOCAL, WORLD = range(2)


@helper
def _within(value: float, highest: float) -> float:
    return min(value, highest) if value > 0.0 else 0.0  # NaN gives 0.


@helper
def _random(key: Any, channel: int) -> float:
    """A number from 0 up to 1 that depends on nothing but its arguments."""
    bits: Any = key + np.uint64(channel + 1) * np.uint64(STEP)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(FIRST_MIX)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(SECOND_MIX)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * UNIT


@helper
def _varied(value: float, variation: float, chance: float) -> float:
    return value * (1.0 - _within(variation, 1.0) * chance)


@helper
def _flight(drag: float, seconds: float) -> tuple[float, float, float]:
    """Over some time: the share of velocity kept, its first integral and its second."""
    if not drag * seconds > 1e-6:
        return 1.0, seconds, seconds * seconds / 2
    reach = -math.expm1(-drag * seconds) / drag
    return 1.0 - reach * drag, reach, (seconds - reach) / drag


@helper
def _pull(matrix: Matrix, space: Any, x: float, y: float) -> tuple[float, float]:
    """Gravity, which is the world's, in the space that the particles are kept in."""
    a, b, c, d, _, _ = matrix
    area = a * d - b * c
    if space == WORLD or area == 0.0:
        return x, y
    return (d * x - c * y) / area, (a * y - b * x) / area


@kernel
def plan(
    elapsed: Annotated[tuple[float, float], "UniTuple(f8, 2)"],
    states: F64Rows,
    rows: I32,
    placing: Placing,
    burst_rows: F64Rows,
    burst_starts: I64,
    trains: F64Rows,
    enabled: Bools,
    duration: F64,
    loop: Bools,
    prewarm: Bools,
    start_delay: F64,
    simulation_speed: F64,
    use_unscaled_time: Bools,
    max_particles: I64,
    start_lifetime: F64,
    rate_over_time: F64,
    rate_over_distance: F64,
    bursts: I32,
) -> int:
    """Move each system's clock, and list the trains of births. Returns how many there are."""
    seconds, unscaled_seconds = elapsed
    count = 0
    for slot in range(1, len(states)):
        state = states[slot]
        entity = int(state[OWNER])
        row = rows[entity]
        state[STEP_LENGTH] = 0.0
        if not entity or not enabled[row] or state[PAUSED]:
            continue
        step = unscaled_seconds if use_unscaled_time[row] else seconds
        state[STEP_LENGTH] = step = _within(step * simulation_speed[row], 1e6)
        x, y = world_matrix(*placing, entity)[4:]
        moved_x, moved_y = x - state[LAST_X], y - state[LAST_Y]
        state[LAST_X], state[LAST_Y], state[WANTED] = x, y, state[COUNT]
        if state[MODE] != EMITTING or step == 0.0:
            continue
        period = max(_within(duration[row], 1e9), _SHORTEST_DURATION)
        if state[FRESH] or not abs(moved_x) + abs(moved_y) < 1e15:
            moved_x = moved_y = 0.0
        if state[FRESH]:
            state[FRESH] = 0.0
            if prewarm[row] and loop[row]:
                step += math.ceil(_within(start_lifetime[row], 1e4) / period) * period
            else:
                state[TIME] = -_within(start_delay[row], 1e9)
        state[TIME] = now = state[TIME] + step
        begin, end = max(now - step, 0.0), now if loop[row] else min(now, period)
        if not loop[row] and now >= period - TIME_SLACK:
            state[MODE] = ENDING
        first_burst = burst_starts[bursts[row]]
        for cause in range(2 + burst_starts[bursts[row] + 1] - first_burst if end > begin else 0):
            if cause < 2:
                rate = rate_over_time[row]
                if cause:
                    rate = rate_over_distance[row] * math.hypot(moved_x, moved_y) / step
                rate = _within(rate, _HIGHEST_RATE)
                before = state[BY_TIME + cause]
                state[BY_TIME + cause] = after = before + rate * (end - begin)
                serial, each, gap = np.floor(before + 1e-6) + 1, 1.0, 1 / rate
                events, first = np.floor(after + 1e-6) + 1 - serial, begin + (serial - before) * gap
            else:
                at = burst_rows[first_burst + cause - 2, 0]
                each, gap = burst_rows[first_burst + cause - 2, 1], period
                serial = max(np.ceil((begin - at - TIME_SLACK) / period), 0.0)
                events = np.ceil((end - at - TIME_SLACK) / period) - serial if at < period else 0.0
                first = at + serial * period
            if events > 0 and each > 0:
                train = trains[count]
                train[SLOT], train[CAUSE], train[SERIAL], train[GAP] = slot, cause, serial, gap
                train[EVENTS], train[EACH], train[OLDEST] = events, each, now - first
                train[MOVE_X], train[MOVE_Y] = moved_x / step, moved_y / step
                state[WANTED] += min(events, _within(start_lifetime[row], 1e9) / gap + 2) * each
                count += 1
        state[WANTED] = np.floor(min(state[WANTED], max_particles[row], MOST_PARTICLES))
    return count


@kernel
def move(
    states: F64Rows,
    items: F64Rows,
    rows: I32,
    placing: Placing,
    simulation_space: I32,
    gravity: F64Rows,
    drag: F64,
) -> None:
    """Age and move every particle, and close the gaps that the dead leave."""
    for slot in range(1, len(states)):
        step, entity = states[slot, STEP_LENGTH], int(states[slot, OWNER])
        if step == 0.0 or states[slot, COUNT] == 0.0:
            continue
        row, matrix = rows[entity], world_matrix(*placing, entity)
        pull_x, pull_y = _pull(matrix, simulation_space[row], gravity[row, 0], gravity[row, 1])
        kept, reach, fall = _flight(drag[row], step)
        start = to = np.uint64(states[slot, START])
        for at in range(start, start + np.uint64(states[slot, COUNT])):
            if not items[at, AGE] + step < items[at, LIFETIME] - TIME_SLACK:
                continue
            speed_x, speed_y = items[at, SPEED_X], items[at, SPEED_Y]
            items[to, X] = items[at, X] + speed_x * reach + pull_x * fall
            items[to, Y] = items[at, Y] + speed_y * reach + pull_y * fall
            items[to, SPEED_X] = speed_x * kept + pull_x * reach
            items[to, SPEED_Y] = speed_y * kept + pull_y * reach
            items[to, AGE] = items[at, AGE] + step
            for column in range(LIFETIME, PARTICLE_WIDTH):
                items[to, column] = items[at, column]
            to += np.uint64(1)
        states[slot, COUNT] = to - start


@helper
def _outset(
    shape: Any, radius: float, thickness: float, width: float, height: float, arc: float, key: Any
) -> tuple[float, float, float]:
    """Where on its shape a particle begins, and the angle from +y at which it leaves."""
    u, v = _random(key, 0), _random(key, 1)
    turn = (u - 0.5) * arc
    if shape >= BOX:
        y = (_random(key, 2) - 0.5) * height if shape == BOX else 0.0
        return (v - 0.5) * width, y, turn
    if shape == CONE:
        return (1.0 - 2 * v) * radius, 0.0, turn
    hole = 1.0 - _within(thickness, 1.0)
    distance, turn = radius * math.sqrt(hole * hole + v * (1.0 - hole * hole)), u * math.tau
    return -math.sin(turn) * distance, math.cos(turn) * distance, turn


@kernel
def spawn(
    trains: F64Rows,
    states: F64Rows,
    items: F64Rows,
    rows: I32,
    placing: Placing,
    seed: I64,
    simulation_space: I32,
    gravity: F64Rows,
    drag: F64,
    start_lifetime: F64,
    lifetime_variation: F64,
    start_speed: F64,
    speed_variation: F64,
    start_size: F64,
    size_variation: F64,
    start_rotation: F64,
    rotation_variation: F64,
    spin: F64,
    shape: I32,
    angle: F64,
    radius: F64,
    radius_thickness: F64,
    box_size: F64Rows,
) -> None:
    """Add the particles of some trains, as they are at the frame's end, up to what is WANTED."""
    for index in range(len(trains)):
        train = trains[index]
        state = states[int(train[SLOT])]
        entity = int(state[OWNER])
        row, matrix = rows[entity], world_matrix(*placing, entity)
        a, b, c, d, _, _ = matrix
        in_world, longest = simulation_space[row] == WORLD, _within(start_lifetime[row], 1e9)
        pull_x, pull_y = _pull(matrix, simulation_space[row], gravity[row, 0], gravity[row, 1])
        mixed = _random(np.uint64(seed[row] or np.int64(state[SEED])), int(train[CAUSE]) + 1)
        stream, each = np.uint64(mixed / UNIT), int(train[EACH])
        at, stop = int(state[START] + state[COUNT]), int(state[START] + state[WANTED])
        dead = int(_within((train[OLDEST] - longest) / train[GAP], train[EVENTS]))
        for birth in range(dead * each, int(train[EVENTS]) * each if longest > 1e-6 else 0):
            if at >= stop:
                break
            key = stream + np.uint64(int(train[SERIAL]) * each + birth) * np.uint64(FIRST_MIX)
            age = max(train[OLDEST] - birth // each * train[GAP], 0.0)
            lifetime = _varied(longest, lifetime_variation[row], _random(key, 3))
            if not age < lifetime - TIME_SLACK:
                continue
            form = radius[row], radius_thickness[row], box_size[row, 0], box_size[row, 1]
            x, y, turn = _outset(shape[row], *form, 2 * math.radians(angle[row]), key)
            speed = _varied(start_speed[row], speed_variation[row], _random(key, 4))
            size = _varied(start_size[row], size_variation[row], _random(key, 5))
            speed_x, speed_y = -math.sin(turn) * speed, math.cos(turn) * speed
            facing = start_rotation[row] + rotation_variation[row] * (2 * _random(key, 6) - 1)
            facing = math.radians(facing)
            if in_world:
                x, y = apply(matrix, x, y)
                x, y = x - train[MOVE_X] * age, y - train[MOVE_Y] * age
                speed_x, speed_y = a * speed_x + c * speed_y, b * speed_x + d * speed_y
                size, facing = size * math.sqrt(abs(a * d - b * c)), facing + math.atan2(b, a)
            kept, reach, fall = _flight(drag[row], age)
            items[at, X] = x + speed_x * reach + pull_x * fall
            items[at, Y] = y + speed_y * reach + pull_y * fall
            items[at, SPEED_X] = speed_x * kept + pull_x * reach
            items[at, SPEED_Y] = speed_y * kept + pull_y * reach
            items[at, AGE], items[at, LIFETIME], items[at, SIZE] = age, lifetime, size
            items[at, ANGLE], items[at, MIX] = facing, _random(key, 7)
            items[at, SPIN] = math.radians(spin[row]) * (2 * _random(key, 8) - 1)
            at += 1
        state[COUNT] = at - state[START]
