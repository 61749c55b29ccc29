"""Solving tall stacks exactly, after the solver's iterations.

An iteration carries a push from one contact to the next, so a tall column comes out as a soft rod
that buckles under its own weight. Bodies that each rest on one other form a tree, whose contacts
can be solved together in one pass down and one up. All other contacts keep their impulses.
A pile, such as a pyramid, is no tree. It gets more iterations instead.
"""

import math

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import F64, I32, F64Rows
from footlight.jobs.pointers import floats, words
from footlight.physics import layout as at
from footlight.physics.native.contacts import seen_from
from footlight.physics.native.motion import address_of

#: The iterations alone hold a lower stack, for less.
_LOWEST_TOWER = 6
#: In a large world with no tower or pile awake, so many steps pass before the next look.
STEPS_BETWEEN_LOOKS = 3
#: The cosine of the steepest slope that a body is said to rest on.
_LEAST_LEVEL = 0.7
#: Each round lets a corner lift or a face slide. What is left over waits for the next step.
_MOST_ROUNDS = 24
_NEGLIGIBLE = 1e-9
# What a body may rest on in place of one other, as an address and as a slot.
_SEVERAL, _A_BASE, _IN_NO_TREE = -1, -1, -2
#: A pile has a body that rests on several, and presses on them with this many times its weight.
_PILE_LOAD = 3
#: A pile multiplies the iterations by up to this, short of what so many awake bodies would cost.
_MOST_EFFORT, AFFORDABLE_BODIES = 8, 2000

# A storey is a body of the tree. Storey 0 is the ground, or a pile, which feels the tower's new
# impulses a step later. YIELD is a storey's 3 x 3 inverse mass with all that it carries, and SHOVE
# and CHANGE are a round's impulse on it and its change of velocity.
_BODY, _BELOW, _CHANGE, _SHOVE, _YIELD, _STOREY_WORDS = 0, 1, 2, 5, 8, 17
# A storey has three holds: its outermost two contacts, and their friction. AXIS is the push on the
# body and on the one below, and EFFECT what that does to them. ERROR is a speed to be cancelled.
# A FIRM hold takes MORE impulse this round, and GIVE is how far a unit of that changes its error.
_PAIR, _CONTACT, _IMPULSE, _LEAST, _MOST, _ERROR, _FIRM, _MORE, _GIVE, _AXIS = range(10)
_EFFECT, _HOLD_WORDS = 15, 21
#: The shapes of the arrays that `steady` works in. A larger tree is solved in its lower part.
SCRATCH = (1024, _STOREY_WORDS), (3 * 1024, _HOLD_WORDS), (7, 6)


@helper
def _rests(shared: F64, body: int, pair: int, sign: float) -> bool:
    """Whether a pair holds a body up. `sign` turns its normal towards the body."""
    x, y, normal = shared[at.GRAVITY], shared[at.GRAVITY + 1], floats(pair)
    lift = -sign * (normal[at.NORMAL] * x + normal[at.NORMAL + 1] * y)
    lift = lift if floats(body)[at.GRAVITY_SCALE] > 0 else -lift
    level = lift > 0 and lift * lift > _LEAST_LEVEL**2 * (x * x + y * y)
    return level and floats(words(pair)[at.CONTACTS])[at.NORMAL_MASS] != 0


@helper
def _footing(shared: F64, body: int) -> tuple[int, int]:
    """The first pair that holds a body up, if any, and what it rests on.

    That is a dynamic body, or 0 for the ground, which may be of many pieces, or `_SEVERAL`.
    """
    first = below = 0
    following = 0 if words(body)[at.FIRST_CONSTRAINT] else words(body)[at.FIRST_ARBITER]
    while following:
        pair = following
        following, _, sign, _ = seen_from(body, pair)
        if _rests(shared, body, pair, sign):
            other = words(pair)[at.BODY_A if sign > 0 else at.BODY_B]
            other = other if floats(other)[at.KIND] == at.DYNAMIC else 0
            if first and other != below:
                return first, _SEVERAL
            first, below = first or pair, other
    return first, below


@helper
def _is_buried(shared: F64, body: int) -> bool:
    load, following = 0.0, words(body)[at.FIRST_ARBITER]
    while following:
        pair = following
        following, _, sign, _ = seen_from(body, pair)
        if _rests(shared, body, pair, sign):
            for i in range(words(pair)[at.CONTACT_COUNT] & at.LOW_HALF):
                load += floats(words(pair)[at.CONTACTS])[i * at.CONTACT_WORDS + at.PUSHED]
    pull = math.hypot(shared[at.GRAVITY], shared[at.GRAVITY + 1]) * floats(body)[at.GRAVITY_SCALE]
    return load > _PILE_LOAD * floats(body)[at.MASS] * abs(pull) * shared[at.STEP]


@helper
def _climb(shared: F64, base: int, storeys: F64Rows) -> int:
    """List the tree that stands on a body, level by level. Returns the end of the list."""
    storeys[1, _BODY], storeys[1, _BELOW] = base, 0
    storey, end = 1, 2
    while storey < end:
        body = int(storeys[storey, _BODY])
        following = words(body)[at.FIRST_ARBITER]
        while following and end < len(storeys):
            pair = following
            following, _, sign, _ = seen_from(body, pair)
            other = words(pair)[at.BODY_A if sign > 0 else at.BODY_B]
            carried = floats(other)[at.KIND] == at.DYNAMIC and _rests(shared, other, pair, -sign)
            if carried and _footing(shared, other) == (pair, body):
                storeys[end, _BODY], storeys[end, _BELOW] = other, storey
                end += 1
        storey += 1
    return end


@helper
def _find_corners(shared: F64, body: int, holds: F64Rows, first: int) -> None:
    """Give a storey's holds the outermost contacts that it rests on. They may be the same."""
    least, most, following = math.inf, -math.inf, words(body)[at.FIRST_ARBITER]
    while following:
        pair = following
        following, _, sign, arm = seen_from(body, pair)
        if not _rests(shared, body, pair, sign):
            continue
        for i in range(words(pair)[at.CONTACT_COUNT] & at.LOW_HALF):
            contact, own = words(pair)[at.CONTACTS] + 8 * at.CONTACT_WORDS * i, at.ARM_B - arm
            across = floats(contact)[own] * shared[at.GRAVITY + 1]
            across -= floats(contact)[own + 1] * shared[at.GRAVITY]
            if across < least:
                least, holds[first, _PAIR], holds[first, _CONTACT] = across, pair, contact
            if across > most:
                most, holds[first + 1, _PAIR], holds[first + 1, _CONTACT] = across, pair, contact
    for i in (_PAIR, _CONTACT):
        holds[first + 2, i] = holds[first, i]


@helper
def _read_holds(body: int, holds: F64Rows, first: int, overlaps: bool) -> None:
    """Take a storey's impulses and errors from the solver: of its velocity, or of its overlaps."""
    left, right = floats(int(holds[first, _CONTACT])), floats(int(holds[first + 1, _CONTACT]))
    two = holds[first, _CONTACT] != holds[first + 1, _CONTACT]
    motion, spin = (at.BIAS, at.SPIN_BIAS) if overlaps else (at.VELOCITY, at.SPIN)
    for hold in range(first, first + 3):
        pair, contact = int(holds[hold, _PAIR]), floats(int(holds[hold, _CONTACT]))
        _, _, sign, arm = seen_from(body, pair)
        x, y = sign * floats(pair)[at.NORMAL], sign * floats(pair)[at.NORMAL + 1]
        impulse, error = contact[at.PUSHED], contact[at.REBOUND]
        if overlaps:
            impulse, error = contact[at.PARTED], -contact[at.PARTING_SPEED]
        least, most = 0.0, math.inf
        if hold == first + 2:
            x, y, error = -y, x, 0.0
            impulse = left[at.RUBBED] + two * right[at.RUBBED]
            grip = floats(pair)[at.PAIR_FRICTION] * (left[at.PUSHED] + two * right[at.PUSHED])
            least, most = min(-grip, impulse), max(grip, impulse)
        if (overlaps and hold == first + 2) or (hold == first + 1 and not two):
            least = most = impulse
        for side in range(2):
            who = floats(words(pair)[at.BODY_A if sign > 0 else at.BODY_B] if side else body)
            reach, axis = arm if side else at.ARM_B - arm, _AXIS + 3 * side
            lever = contact[reach] * y - contact[reach + 1] * x
            holds[hold, axis], holds[hold, axis + 1], holds[hold, axis + 2] = x, y, lever
            error += who[motion] * x + who[motion + 1] * y + who[spin] * lever
            x, y = -x, -y
        holds[hold, _IMPULSE], holds[hold, _ERROR] = impulse, error
        holds[hold, _LEAST], holds[hold, _MOST], holds[hold, _FIRM] = least, most, least < most


@helper
def _write_holds(holds: F64Rows, first: int) -> None:
    """Give a storey's impulses back, for scripts to read and for the next step to start from."""
    corners = 1 + (holds[first, _CONTACT] != holds[first + 1, _CONTACT])
    load = holds[first, _IMPULSE] + (corners - 1) * holds[first + 1, _IMPULSE]
    for hold in range(first, first + corners):
        contact = floats(int(holds[hold, _CONTACT]))
        contact[at.PUSHED] = holds[hold, _IMPULSE]
        share = holds[hold, _IMPULSE] / load if load > 0 else 0.0
        contact[at.RUBBED] = holds[first + 2, _IMPULSE] * share


@helper
def _inverse_mass(storeys: F64Rows, storey: int, axis: int) -> float:
    place = at.INVERSE_INERTIA if axis == 2 else at.INVERSE_MASS
    return floats(int(storeys[storey, _BODY]))[place] if storey else 0.0


@helper
def _descend(storeys: F64Rows, holds: F64Rows, both: F64Rows, end: int) -> None:
    """From the top, fold each storey into the one below it by way of its firm holds.

    `both` is the inverse mass of the two together, and its last row their change of velocity.
    """
    for storey in range(end):
        for i in range(_CHANGE, _STOREY_WORDS):
            storeys[storey, i] = 0.0
        for i in range(3):
            storeys[storey, _YIELD + 4 * i] = _inverse_mass(storeys, storey, i)
    for storey in range(end - 1, 0, -1):
        below = int(storeys[storey, _BELOW])
        for i in range(3):
            both[6, i], both[6, 3 + i] = storeys[storey, _CHANGE + i], storeys[below, _CHANGE + i]
            for j in range(3):
                both[i, j], both[i, 3 + j] = storeys[storey, _YIELD + 3 * i + j], 0.0
                both[3 + i, 3 + j], both[3 + i, j] = storeys[below, _YIELD + 3 * i + j], 0.0
        for hold in range(3 * storey, 3 * storey + 3):
            holds[hold, _GIVE] = holds[hold, _MORE] = 0.0
            if not holds[hold, _FIRM]:
                continue
            give, error = 0.0, holds[hold, _ERROR]
            for i in range(6):
                effect = 0.0
                for j in range(6):
                    effect += both[i, j] * holds[hold, _AXIS + j]
                holds[hold, _EFFECT + i] = effect
                give += effect * holds[hold, _AXIS + i]
                error += both[6, i] * holds[hold, _AXIS + i]
            if give <= _NEGLIGIBLE * _inverse_mass(storeys, storey, 0):
                continue  # The other corner says the same, as when bodies cannot turn.
            holds[hold, _GIVE], holds[hold, _MORE] = give, -error / give
            for i in range(6):
                effect = holds[hold, _EFFECT + i] / give
                both[6, i] -= effect * error
                for j in range(6):
                    both[i, j] -= effect * holds[hold, _EFFECT + j]
        for i in range(3):
            storeys[below, _CHANGE + i] = both[6, 3 + i]
            for j in range(3):
                storeys[below, _YIELD + 3 * i + j] = both[3 + i, 3 + j]


@helper
def _room(holds: F64Rows, hold: int) -> float:
    """How much of its new impulse a hold can take before it would pull or slip."""
    more = holds[hold, _MORE]
    room = holds[hold, _MOST if more > 0 else _LEAST] - holds[hold, _IMPULSE]
    return max(room / more, 0.0) if abs(more) > abs(room) else 1.0


@helper
def _ascend(storeys: F64Rows, holds: F64Rows, end: int) -> float:
    """From the ground, find the impulses that cancel the errors. Returns the part that all take."""
    part = 1.0
    for storey in range(1, end):
        below = int(storeys[storey, _BELOW])
        for hold in range(3 * storey + 2, 3 * storey - 1, -1):
            if not holds[hold, _GIVE]:
                continue
            done = 0.0
            for i in range(3):
                done += holds[hold, _EFFECT + i] * storeys[storey, _SHOVE + i]
                done += holds[hold, _EFFECT + 3 + i] * storeys[below, _SHOVE + i]
            holds[hold, _MORE] -= done / holds[hold, _GIVE]
            for i in range(3):
                storeys[storey, _SHOVE + i] += holds[hold, _AXIS + i] * holds[hold, _MORE]
                storeys[below, _SHOVE + i] += holds[hold, _AXIS + 3 + i] * holds[hold, _MORE]
            part = min(part, _room(holds, hold))
    return part


@helper
def _apply(storeys: F64Rows, holds: F64Rows, end: int, part: float, overlaps: bool) -> bool:
    """Apply a part of the impulses, and choose the firm holds. Returns whether they are others."""
    motion, spin = (at.BIAS, at.SPIN_BIAS) if overlaps else (at.VELOCITY, at.SPIN)
    changed = False
    for storey in range(1, end):
        body, below = floats(int(storeys[storey, _BODY])), int(storeys[storey, _BELOW])
        for i in range(3):
            change = part * storeys[storey, _SHOVE + i] * _inverse_mass(storeys, storey, i)
            storeys[storey, _CHANGE + i] = change
            body[spin if i == 2 else motion + i] += change
        for hold in range(3 * storey, 3 * storey + 3):
            error = holds[hold, _ERROR]
            for i in range(3):
                error += holds[hold, _AXIS + i] * storeys[storey, _CHANGE + i]
                error += holds[hold, _AXIS + 3 + i] * storeys[below, _CHANGE + i]
            impulse = holds[hold, _IMPULSE] + part * holds[hold, _MORE]
            if part < 1 and _room(holds, hold) <= part:
                impulse = holds[hold, _MOST if holds[hold, _MORE] > 0 else _LEAST]
                holds[hold, _FIRM], changed = False, True
            elif part == 1 and not holds[hold, _FIRM] and abs(error) > _NEGLIGIBLE:
                can_help = impulse != holds[hold, _LEAST if error > 0 else _MOST]
                holds[hold, _FIRM], changed = can_help, changed or can_help
            holds[hold, _IMPULSE], holds[hold, _ERROR] = impulse, error
    return changed


@helper
def _survey(bodies: F64Rows, count: int, shared: F64, under: I32) -> float:
    """Note the slot that each body rests on. Returns a pile's factor for the iterations, or 0."""
    awake, piled = 0, False
    for slot in range(count):
        body, under[slot] = address_of(bodies, slot), _IN_NO_TREE
        if floats(body)[at.KIND] != at.DYNAMIC or words(body)[at.ASLEEP]:
            continue
        pair, below = _footing(shared, body)
        if pair:
            under[slot] = int(floats(below)[at.BODY_SLOT]) if below > 0 else _A_BASE
        awake += 1
        piled = piled or (below == _SEVERAL and _is_buried(shared, body))
    return min(max(AFFORDABLE_BODIES / awake, 1.0), _MOST_EFFORT) if piled else 0.0


@kernel
def steady(
    bodies: F64Rows,
    count: int,
    shared: F64,
    under: I32,
    storeys: F64Rows,
    holds: F64Rows,
    both: F64Rows,
) -> float:
    """Finish solving each tower that is awake: its velocities, then its overlaps.

    Returns what to multiply the next step's iterations by, or 0 if there is no tower or pile.
    """
    effort = _survey(bodies, count, shared, under)
    for slot in range(count):
        base, height = slot, 1
        while height < _LOWEST_TOWER and under[base] >= 0:
            base, height = under[base], height + 1
        if height < _LOWEST_TOWER or under[base] != _A_BASE:
            continue
        under[base] = _IN_NO_TREE  # So that its other branches do not solve it again.
        effort = max(effort, 1.0)
        end = _climb(shared, address_of(bodies, base), storeys)
        for storey in range(1, end):
            _find_corners(shared, int(storeys[storey, _BODY]), holds, 3 * storey)
        for turn in range(2):
            overlaps = turn == 1
            for storey in range(1, end):
                _read_holds(int(storeys[storey, _BODY]), holds, 3 * storey, overlaps)
            for _ in range(_MOST_ROUNDS):
                _descend(storeys, holds, both, end)
                if not _apply(storeys, holds, end, _ascend(storeys, holds, end), overlaps):
                    break
            if not overlaps:
                for storey in range(1, end):
                    _write_holds(holds, 3 * storey)
    return effort
