"""Curves from 0 to 1, reached as `fl.Ease`. `in_` starts slowly, and `out_` ends slowly."""

import math
from collections.abc import Callable

Curve = Callable[[float], float]


def linear(t: float) -> float:
    """No easing."""
    return t


def _family(curve: Curve) -> tuple[Curve, Curve, Curve]:
    def out(t: float) -> float:
        return 1 - curve(1 - t)

    def in_out(t: float) -> float:
        return curve(2 * t) / 2 if t < 0.5 else 1 - curve(2 - 2 * t) / 2

    return curve, out, in_out


def _bounce(t: float) -> float:
    """Parabolas, each half as wide as the next, the last of which peaks at 1."""
    place = 2.75 * (1 - t)
    middle, half = next(
        (middle, half)
        for middle, half in ((0, 1), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125))
        if place <= middle + half
    )
    return half * half - (place - middle) ** 2


in_quad, out_quad, in_out_quad = _family(lambda t: t * t)
in_cubic, out_cubic, in_out_cubic = _family(lambda t: t**3)
in_sine, out_sine, in_out_sine = _family(lambda t: 1 - math.cos(t * math.pi / 2))
in_expo, out_expo, in_out_expo = _family(lambda t: (1024**t - 1) / 1023)
in_back, out_back, in_out_back = _family(lambda t: t * t * (2.7 * t - 1.7))
in_elastic, out_elastic, in_out_elastic = _family(
    lambda t: in_expo(t) * math.cos(20 / 3 * math.pi * (1 - t))
)
in_bounce, out_bounce, in_out_bounce = _family(_bounce)
