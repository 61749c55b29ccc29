"""What the solver calls for each touching pair and each moving body. No Python runs in a step."""

import math

from footlight.jobs import callback, helper
from footlight.jobs.pointers import Floats, floats, words
from footlight.physics import layout as at
from footlight.physics.native.search import LEAST_UPRIGHT, ignored, pair_key, to_world, uprightness

#: How far a shape may stand out of a surface, and still count as flush with it.
_FLUSH = 1e-3


@helper
def note_touch(shared: Floats, one: Floats, other: Floats) -> int:
    """Begin a row for two colliders if a script listens. Returns its address, or 0."""
    trigger = one[at.TRIGGER] != 0 or other[at.TRIGGER] != 0
    heard = (int(one[at.HEARS]) | int(other[at.HEARS])) >> trigger
    if not heard & at.HEARS_COLLISIONS or shared[at.TOUCH_COUNT] == at.MOST_TOUCHES:
        return 0
    address = int(shared[at.TOUCHES] + 8 * at.TOUCH_WORDS * shared[at.TOUCH_COUNT])
    shared[at.TOUCH_COUNT] += 1
    touch, first, second = floats(address), one[at.COLLIDER_SLOT], other[at.COLLIDER_SLOT]
    touch[at.KEY] = pair_key(first, second) + trigger * at.TOP_BIT
    touch[at.STAYS] = heard & at.HEARS_COLLISION_STAY
    touch[at.TOUCH_SIGN] = 1.0 if first < second else -1.0
    touch[at.TOUCH_PAIR] = touch[at.POINT_COUNT] = 0.0
    return address


@helper
def _velocity_at(body: Floats, x: float, y: float) -> tuple[float, float]:
    return body[at.VELOCITY] - body[at.SPIN] * y, body[at.VELOCITY + 1] + body[at.SPIN] * x


@helper
def _gap(a: Floats, b: Floats, contact: Floats, nx: float, ny: float) -> float:
    x = b[at.CENTRE] + contact[at.ARM_B] - a[at.CENTRE] - contact[at.ARM_A]
    y = b[at.CENTRE + 1] + contact[at.ARM_B + 1] - a[at.CENTRE + 1] - contact[at.ARM_A + 1]
    return x * nx + y * ny


@callback
def before_solving(address: int, space: int, shared: Floats) -> None:
    """Decide whether a pair collides, mix its materials, and note it for scripts."""
    links, pair = words(address), floats(address)
    piece_a = floats(words(links[at.SHAPE_A])[at.SHAPE_PIECE])
    piece_b = floats(words(links[at.SHAPE_B])[at.SHAPE_PIECE])
    one, other = floats(int(piece_a[at.COLLIDER])), floats(int(piece_b[at.COLLIDER]))
    a, b = floats(links[at.BODY_A]), floats(links[at.BODY_B])
    links[at.PAIR_STATE] &= ~at.SOLVED_BIT
    if ignored(shared, one, other):
        return
    if one[at.TRIGGER] or other[at.TRIGGER]:
        note_touch(shared, one, other)
        return
    nx, ny, count = pair[at.NORMAL], pair[at.NORMAL + 1], links[at.CONTACT_COUNT] & at.LOW_HALF
    first = floats(links[at.CONTACTS])
    last = floats(links[at.CONTACTS] + 8 * at.CONTACT_WORDS * (count - 1))
    a_x, a_y = _velocity_at(a, first[at.ARM_A], first[at.ARM_A + 1])
    b_x, b_y = _velocity_at(b, first[at.ARM_B], first[at.ARM_B + 1])
    closing = (a_x - b_x) * nx + (a_y - b_y) * ny
    if piece_a[at.ONE_WAY] or piece_b[at.ONE_WAY]:
        lean = uprightness(one, a, nx, ny) if piece_a[at.ONE_WAY] else 1.0
        lean = min(lean, uprightness(other, b, -nx, -ny) if piece_b[at.ONE_WAY] else 1.0)
        depth = -min(_gap(a, b, first, nx, ny), _gap(a, b, last, nx, ny))
        reach = 8 * shared[at.SLOP] + max(closing, 0.0) * shared[at.STEP]
        if lean < LEAST_UPRIGHT or depth > reach or closing < -shared[at.BOUNCE_THRESHOLD] / 2:
            return
    solid = a[at.KIND] == at.DYNAMIC or b[at.KIND] == at.DYNAMIC
    if not (solid or a[at.FULL_CONTACTS] or b[at.FULL_CONTACTS]):
        return
    links[at.PAIR_STATE] |= at.SOLVED_BIT
    # Bouncing from the speed before this step's gravity keeps a ball from gaining height.
    vx = b_x - b[at.GAINED] - a_x + a[at.GAINED]
    vy = b_y - b[at.GAINED + 1] - a_y + a[at.GAINED + 1]
    impact = min(-(vx * nx + vy * ny), closing)
    bounce = max(one[at.BOUNCINESS], other[at.BOUNCINESS])
    bounces = impact > shared[at.BOUNCE_THRESHOLD]
    pair[at.PAIR_BOUNCINESS] = bounce * impact / closing if bounces else 0.0
    pair[at.PAIR_FRICTION] = math.sqrt(one[at.FRICTION] * other[at.FRICTION])
    if pair[at.PAIR_FRICTION] == 0:  # The solver would apply the last friction for ever.
        first[at.RUBBED] = last[at.RUBBED] = 0.0
    noted = note_touch(shared, one, other)
    if noted:
        touch = floats(noted)
        sign = touch[at.TOUCH_SIGN]
        touch[at.TOUCH_PAIR], touch[at.POINT_COUNT] = address, count
        touch[at.TOUCH_VELOCITY], touch[at.TOUCH_VELOCITY + 1] = sign * vx, sign * vy
        for i in range(count):
            contact, point = last if i else first, at.POINTS + i * at.POINT_WORDS
            touch[point] = a[at.CENTRE] + contact[at.ARM_A]
            touch[point + 1] = a[at.CENTRE + 1] + contact[at.ARM_A + 1]
            touch[point + 2], touch[point + 3] = _gap(a, b, contact, nx, ny), 0.0


@helper
def finish_touches(shared: Floats) -> None:
    """Add what only the solved step knows: the final normals and the impulses."""
    for row in range(int(shared[at.TOUCH_COUNT])):
        touch = floats(int(shared[at.TOUCHES]) + 8 * at.TOUCH_WORDS * row)
        pair = int(touch[at.TOUCH_PAIR])
        if pair:
            touch[at.TOUCH_NORMAL] = touch[at.TOUCH_SIGN] * floats(pair)[at.NORMAL]
            touch[at.TOUCH_NORMAL + 1] = touch[at.TOUCH_SIGN] * floats(pair)[at.NORMAL + 1]
            for i in range(words(pair)[at.CONTACT_COUNT] & at.LOW_HALF):
                pushed = floats(words(pair)[at.CONTACTS])[i * at.CONTACT_WORDS + at.PUSHED]
                touch[at.POINTS + i * at.POINT_WORDS + 3] = pushed


@helper
def seen_from(body: int, pair: int) -> tuple[int, int, float, int]:
    """A pair's next for this body, its other shape, the normal's sign towards us, and its arm."""
    links = words(pair)
    if links[at.BODY_A] == body:
        return links[at.NEXT_OF_A], links[at.SHAPE_B], -1.0, at.ARM_B
    return links[at.NEXT_OF_B], links[at.SHAPE_A], 1.0, at.ARM_A


@helper
def _highest(shape: int, nx: float, ny: float) -> float:
    piece, body = floats(words(shape)[at.SHAPE_PIECE]), floats(words(shape)[at.SHAPE_BODY])
    highest = -math.inf
    for i in range(at.CORNERS, at.CORNERS + 2 * int(piece[at.CORNER_COUNT]), 2):
        x, y = to_world(body, piece[i], piece[i + 1])
        highest = max(highest, x * nx + y * ny)
    return highest + piece[at.RADIUS]


@callback
def smooth_seams(body: int) -> None:
    """Drop contacts with shapes that lie wholly behind a surface that the body already touches.

    Such a contact is with the hidden side or corner of the next tile. The solver calls this in
    place of integrating velocity, between preparing the contacts and solving them.
    """
    following = words(body)[at.FIRST_ARBITER]
    while following:
        support = following
        following, ground, sign, arm = seen_from(body, support)
        holder, contact = floats(words(ground)[at.SHAPE_BODY]), floats(words(support)[at.CONTACTS])
        if holder[at.KIND] == at.DYNAMIC or contact[at.NORMAL_MASS] == 0:
            continue
        nx, ny = sign * floats(support)[at.NORMAL], sign * floats(support)[at.NORMAL + 1]
        level = (holder[at.CENTRE] + contact[arm]) * nx
        level += (holder[at.CENTRE + 1] + contact[arm + 1]) * ny
        later = words(body)[at.FIRST_ARBITER]
        while later:
            address, pair = later, floats(later)
            later, shape, sign, _ = seen_from(body, address)
            alike = sign * (pair[at.NORMAL] * nx + pair[at.NORMAL + 1] * ny) > 1 - 1e-9
            loose = floats(words(shape)[at.SHAPE_BODY])[at.KIND] == at.DYNAMIC
            if alike or loose or _highest(shape, nx, ny) > level + _FLUSH:
                continue
            pair[at.NORMAL], pair[at.NORMAL + 1] = sign * nx, sign * ny
            for i in range(words(address)[at.CONTACT_COUNT] & at.LOW_HALF):
                ghost = floats(words(address)[at.CONTACTS] + 8 * at.CONTACT_WORDS * i)
                ghost[at.NORMAL_MASS] = ghost[at.TANGENT_MASS] = 0.0
                ghost[at.PUSHED] = ghost[at.RUBBED] = 0.0
