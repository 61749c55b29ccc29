"""Moves a convex probe through the solver's trees. Queries and continuous collision both use it."""

import math

from footlight.jobs import callback, helper
from footlight.jobs.pointers import Floats, floats, words
from footlight.physics import layout as at

#: A one-way surface holds only what meets it with a normal that leans this far along its up.
LEAST_UPRIGHT = 0.3
#: How far into a one-way surface a character may be, and still be lifted onto it.
ONE_WAY_REACH = 0.1
_TINY = 1e-9


@helper
def to_world(body: Floats, x: float, y: float) -> tuple[float, float]:
    cos, sin = body[at.COS], body[at.SIN]
    return cos * x - sin * y + body[at.ORIGIN], sin * x + cos * y + body[at.ORIGIN + 1]


@helper
def place_piece(shared: Floats, start: int, piece: Floats, body: Floats) -> int:
    """Write a piece's corners in the world to `shared[start:]`. Returns how many."""
    count = int(piece[at.CORNER_COUNT])
    for i in range(0, 2 * count, 2):
        x, y = to_world(body, piece[at.CORNERS + i], piece[at.CORNERS + i + 1])
        shared[start + i], shared[start + i + 1] = x, y
    return count


@helper
def uprightness(collider: Floats, body: Floats, x: float, y: float) -> float:
    """How far a direction in the world leans along a collider's up."""
    cos, sin, up_x, up_y = body[at.COS], body[at.SIN], collider[at.UP], collider[at.UP + 1]
    return x * (cos * up_x - sin * up_y) + y * (sin * up_x + cos * up_y)


@helper
def pair_key(one: float, other: float) -> float:
    return min(one, other) * (1 << at.SLOT_BITS) + max(one, other)


@helper
def ignored(shared: Floats, one: Floats, other: Floats) -> bool:
    """Whether two colliders, or their bodies, are to pass through each other."""
    count, keys = int(shared[at.IGNORED_COUNT]), floats(int(shared[at.IGNORED]))
    if count == 0:
        return False
    key = pair_key(one[at.COLLIDER_SLOT], other[at.COLLIDER_SLOT])
    for _ in range(2):
        low, high = 0, count - 1
        while low < high:
            middle = (low + high) >> 1
            if keys[middle] < key:
                low = middle + 1
            else:
                high = middle
        if keys[low] == key:
            return True
        key = pair_key(one[at.HOLDER] - 1, other[at.HOLDER] - 1) + at.TOP_BIT
    return False


@helper
def _separation(s: Floats, probes: int, obstacles: int) -> tuple[float, float, float, float, float]:
    """Of the moved probe and the obstacle, as anticlockwise polygons, segments or points.

    Gives the distance, negative for an overlap, the normal towards the probe, and the nearest
    point of the obstacle.
    """
    widest, face_x, face_y, face_at_x, face_at_y = -math.inf, 0.0, 1.0, 0.0, 0.0
    nearest, near_x, near_y, near_at_x, near_at_y = math.inf, 0.0, 0.0, 0.0, 0.0
    edges, edge_count, corners, corner_count = at.OBSTACLE, obstacles, at.MOVED_PROBE, probes
    sign = 1.0
    for _ in range(2):
        for i in range(edge_count):
            start, end = edges + 2 * i, edges + (2 * i + 2 if i + 1 < edge_count else 0)
            x, y = s[start], s[start + 1]
            along_x, along_y = s[end] - x, s[end + 1] - y
            length = math.sqrt(along_x * along_x + along_y * along_y)
            if length > 0:
                along_x, along_y = along_x / length, along_y / length
            lowest, low = math.inf, corners
            for corner in range(corners, corners + 2 * corner_count, 2):
                to_x, to_y = s[corner] - x, s[corner + 1] - y
                height = to_x * along_y - to_y * along_x
                if height < lowest:
                    lowest, low = height, corner
                foot = min(max(to_x * along_x + to_y * along_y, 0.0), length)
                off_x, off_y = to_x - foot * along_x, to_y - foot * along_y
                squared = off_x * off_x + off_y * off_y
                if squared < nearest:
                    nearest, near_x, near_y = squared, sign * off_x, sign * off_y
                    near_at_x = s[corner] - (off_x if sign > 0 else 0.0)
                    near_at_y = s[corner + 1] - (off_y if sign > 0 else 0.0)
            if length > 0 and lowest > widest:
                widest, face_x, face_y = lowest, sign * along_y, -sign * along_x
                back = lowest if sign > 0 else 0.0
                face_at_x, face_at_y = s[low] - back * face_x, s[low + 1] - back * face_y
        edges, edge_count, corners, corner_count = corners, corner_count, edges, edge_count
        sign = -1.0
    nearest = math.sqrt(nearest)
    if -math.inf < widest < -_TINY:
        return widest, face_x, face_y, face_at_x, face_at_y
    if nearest <= widest + _TINY or nearest < _TINY:  # A face's own normal is the more exact.
        return nearest, face_x, face_y, near_at_x, near_at_y
    return nearest, near_x / nearest, near_y / nearest, near_at_x, near_at_y


@helper
def _cast(s: Floats, piece: Floats, body: Floats, dx: float, dy: float, hit: Floats) -> bool:
    """Advance by Newton's method. The distance is convex in a straight move, so none is missed."""
    mode, goal, twist = int(s[at.MODE]), s[at.GAP] - s[at.MARGIN], s[at.TWIST]
    probes, obstacles = int(s[at.PROBE_COUNT]), place_piece(s, at.OBSTACLE, piece, body)
    pivot_x = pivot_y = t = 0.0
    if twist != 0:
        own = floats(int(s[at.OWN_BODY]))
        pivot_x, pivot_y = own[at.CENTRE], own[at.CENTRE + 1]
    last_rate = 1.0
    for attempt in range(60):
        for i in range(0, 2 * probes, 2):
            x, y = s[at.PROBE + i], s[at.PROBE + i + 1]
            s[at.MOVED_PROBE + i] = x + t * (dx - twist * (y - pivot_y))
            s[at.MOVED_PROBE + i + 1] = y + t * (dy + twist * (x - pivot_x))
        cores, nx, ny, px, py = _separation(s, probes, obstacles)
        gap = cores - piece[at.RADIUS] - s[at.PROBE_RADIUS]
        lever = (px - pivot_x - t * dx) * ny - (py - pivot_y - t * dy) * nx
        rate = -(nx * dx + ny * dy + twist * lever)
        if attempt == 0:
            hit[at.HIT_GAP] = gap
        inside = attempt == 0 and gap < s[at.INSIDE]
        if attempt > 0 and gap <= goal + _TINY and goal < s[at.GAP] and not mode & at.SWEEP:
            # It does hit. Find where the whole gap is reached: round a corner the normal turns.
            goal, t = s[at.GAP], 0.0
            continue
        if inside or gap <= goal + _TINY:
            if attempt > 0 and rate < 0 and abs(cores) < 10 * _TINY:  # A line has two sides.
                nx, ny, rate = -nx, -ny, -rate
            hit[at.HIT_NORMAL], hit[at.HIT_NORMAL + 1] = nx, ny
            hit[at.HIT_POINT] = px + nx * piece[at.RADIUS]
            hit[at.HIT_POINT + 1] = py + ny * piece[at.RADIUS]
            if inside:
                hit[at.HIT_DISTANCE] = 0.0
                return mode & at.OVERLAPS != 0
            hit[at.HIT_DISTANCE] = t - (s[at.GAP] - gap) / (rate if rate > 1e-6 else last_rate)
            return attempt > 0 or rate > 1e-6
        if rate < 1e-12:
            return False
        t, last_rate = t + (gap - goal) / rate, rate
        if t > s[at.LIMIT] + _TINY:
            return False
    return False


@helper
def _meets(s: Floats, shape: int, hit: Floats) -> bool:
    mode, holder = int(s[at.MODE]), words(shape)[at.SHAPE_BODY]
    piece, body = floats(words(shape)[at.SHAPE_PIECE]), floats(holder)
    collider = floats(int(piece[at.COLLIDER]))
    wanted = mode & (at.TRIGGERS if collider[at.TRIGGER] else at.SOLIDS)
    wanted *= int(s[at.PROBE_MASK]) >> int(collider[at.LAYER]) & 1
    if not wanted or holder == s[at.OWN_BODY] or (piece[at.ONE_WAY] and mode & at.SKIP_ONE_WAY):
        return False
    dx, dy = s[at.MOTION], s[at.MOTION + 1]
    if mode & at.SWEEP:
        away_x, away_y = body[at.VELOCITY] * s[at.STEP], body[at.VELOCITY + 1] * s[at.STEP]
        moving = body[at.KIND] == at.DYNAMIC and abs(away_x) + abs(away_y) > s[at.MARGIN]
        dx, dy = dx - away_x, dy - away_y
        if moving and not mode & at.THOROUGH:
            return False
    if s[at.OWN_COLLIDER] and ignored(s, floats(int(s[at.OWN_COLLIDER])), collider):
        return False
    if not _cast(s, piece, body, dx, dy, hit):
        return False
    if mode & at.SWEEP and body[at.KIND] == at.KINEMATIC:
        # It will make its whole move, so the probe must stop where it then is.
        nx, ny = hit[at.HIT_NORMAL], hit[at.HIT_NORMAL + 1]
        own = -(s[at.MOTION] * nx + s[at.MOTION + 1] * ny)
        together = -(dx * nx + dy * ny)
        hit[at.HIT_DISTANCE] = 1 - (1 - hit[at.HIT_DISTANCE]) * together / own if own > 0 else 1.0
    hit[at.HIT_COLLIDER], hit[at.HIT_ONE_WAY] = collider[at.COLLIDER_SLOT], piece[at.ONE_WAY]
    if piece[at.ONE_WAY] and mode & at.MIND_ONE_WAY and not collider[at.TRIGGER]:
        lean = uprightness(collider, body, hit[at.HIT_NORMAL], hit[at.HIT_NORMAL + 1])
        return lean > LEAST_UPRIGHT and hit[at.HIT_GAP] > -ONE_WAY_REACH
    return True


@helper
def _span(low: float, high: float, step: float) -> tuple[float, float]:
    """When a point that leaves 0 at this rate is between two values."""
    if step == 0:
        return (-math.inf, math.inf) if low <= 0 <= high else (math.inf, -math.inf)
    return min(low / step, high / step), max(low / step, high / step)


@callback
def search(s: Floats) -> int:
    """Write what the probe meets to the hits, or only the nearest. Returns how many."""
    left = bottom = math.inf
    right = top = -math.inf
    for i in range(at.PROBE, at.PROBE + 2 * int(s[at.PROBE_COUNT]), 2):
        left, right = min(left, s[i]), max(right, s[i])
        bottom, top = min(bottom, s[i + 1]), max(top, s[i + 1])
    pad = s[at.PROBE_RADIUS] + max(s[at.GAP], s[at.INSIDE], 0.0) + s[at.SLOP]
    pad += abs(s[at.TWIST]) * max(right - left, top - bottom)
    left, bottom, right, top = left - pad, bottom - pad, right + pad, top + pad
    count, hits = 0, int(s[at.HITS])
    for tree in range(at.STILL_TREE, at.MOVING_TREE + 1):
        root = node = words(words(int(s[at.SPACE]))[tree])[at.TREE_ROOT]
        while node:
            box = floats(node + 8 * at.NODE_BOX)
            enter_x, leave_x = _span(box[0] - right, box[2] - left, s[at.MOTION])
            enter_y, leave_y = _span(box[1] - top, box[3] - bottom, s[at.MOTION + 1])
            enter = max(enter_x, enter_y, 0.0)
            if enter <= min(leave_x, leave_y, s[at.LIMIT]) and enter < math.inf:
                shape = words(node)[at.NODE_SHAPE]
                if not shape:
                    node = words(node)[at.NODE_A]
                    continue
                hit, best = floats(hits + 8 * at.HIT_WORDS * count), floats(hits)
                if count < at.MOST_HITS and _meets(s, shape, hit):
                    if not int(s[at.MODE]) & at.NEAREST:
                        count += 1
                    elif count == 0 or hit[at.HIT_DISTANCE] < best[at.HIT_DISTANCE]:
                        count = 1
                        for i in range(at.HIT_WORDS):
                            best[i] = hit[i]
                        if s[at.MARGIN] == 0:
                            s[at.LIMIT] = max(best[at.HIT_DISTANCE], 0.0)
            while node != root and words(words(node)[at.NODE_PARENT])[at.NODE_B] == node:
                node = words(node)[at.NODE_PARENT]
            node = 0 if node == root else words(words(node)[at.NODE_PARENT])[at.NODE_B]
    return count
