"""Scalar helpers, reached as `fl.Mathf`. Angles are in degrees."""

import math


def clamp(value: float, low: float, high: float) -> float:
    """`value`, held between `low` and `high`."""
    return low if value < low else high if value > high else value


def clamp01(value: float) -> float:
    """`value`, held between 0 and 1."""
    return clamp(value, 0.0, 1.0)


def sign(value: float) -> float:
    """-1 below zero, otherwise 1."""
    return -1.0 if value < 0 else 1.0


def approximately(a: float, b: float) -> bool:
    """Whether two numbers differ by no more than rounding."""
    return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9)


def lerp_unclamped(a: float, b: float, t: float) -> float:
    """The number `t` of the way from `a` to `b`; exactly `b` at 1."""
    return b if t == 1 else a + (b - a) * t


def lerp(a: float, b: float, t: float) -> float:
    """The number `t` of the way from `a` to `b`, with `t` held between 0 and 1."""
    return lerp_unclamped(a, b, clamp01(t))


def inverse_lerp(a: float, b: float, value: float) -> float:
    """How far `value` is from `a` to `b`, from 0 to 1."""
    return 0.0 if a == b else clamp01((value - a) / (b - a))


def remap(value: float, low: float, high: float, new_low: float, new_high: float) -> float:
    """`value`, carried from one range to another and held inside it."""
    return lerp(new_low, new_high, inverse_lerp(low, high, value))


def smooth_step(a: float, b: float, t: float) -> float:
    """Like `lerp`, easing in and out."""
    t = clamp01(t)
    return lerp(a, b, t * t * (3 - 2 * t))


def move_towards(current: float, target: float, max_delta: float) -> float:
    """A step of at most `max_delta` towards `target`, never past it."""
    if abs(target - current) <= max_delta:
        return target
    return current + sign(target - current) * max_delta


def repeat(value: float, length: float) -> float:
    """`value`, wrapped into 0 to `length`."""
    return value % length if length else 0.0


def ping_pong(value: float, length: float) -> float:
    """A number that goes from 0 to `length` and back as `value` grows."""
    return length - abs(repeat(value, 2 * length) - length)


def delta_angle(current: float, target: float) -> float:
    """The shortest turn from one angle to another, above -180 and up to 180."""
    turn = (target - current) % 360
    return turn - 360 if turn > 180 else turn


def lerp_angle(a: float, b: float, t: float) -> float:
    """Like `lerp`, the short way round the circle."""
    return a + delta_angle(a, b) * clamp01(t)


def move_towards_angle(current: float, target: float, max_delta: float) -> float:
    """Like `move_towards`, the short way round the circle."""
    turn = delta_angle(current, target)
    return target if abs(turn) <= max_delta else current + sign(turn) * max_delta


def smooth_damp(
    current: float, target: float, velocity: float, smooth_time: float, delta_time: float
) -> tuple[float, float]:
    """Follow `target` on a critically damped spring. Returns the new value and velocity."""
    stiffness = 2 / max(smooth_time, 1e-4)
    gap = current - target
    drift = (velocity + stiffness * gap) * delta_time
    decay = math.exp(-stiffness * delta_time)
    if gap * (gap + drift) < 0:
        return target, 0.0
    return target + (gap + drift) * decay, (velocity - stiffness * drift) * decay


def cos_sin(degrees: float) -> tuple[float, float]:
    """The cosine and sine of an angle, exact at right angles."""
    quarters, rest = divmod(degrees, 90.0)
    if rest == 0:
        return ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))[int(quarters) & 3]
    radians = math.radians(degrees % 360)
    return math.cos(radians), math.sin(radians)
