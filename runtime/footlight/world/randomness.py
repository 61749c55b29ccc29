"""`fl.Random`: one seeded stream for each world, the same in Python and in compiled code."""

from __future__ import annotations

import math
import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np

from footlight.maths import Vec2
from footlight.world.current import current_world

if TYPE_CHECKING:
    from footlight.world.world import World

T = TypeVar("T")

# The generator is SplitMix64: its state is one number, so compiled code can take a draw back.
STEP, FIRST_MIX, SECOND_MIX = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
UNIT = 2.0**-53
_MASK = (1 << 64) - 1
_WHOLE = int, np.integer


class RandomStream:
    """One world's generator."""

    def __init__(self, world: World) -> None:
        self.state = np.array([secrets.randbits(63)], np.int64)
        self.cell: Any = self.state.view(np.uint64).data


def draw() -> float:
    """The stream's next number, from 0 up to 1."""
    cell = current_world().service(RandomStream).cell
    bits = cell[0] = cell[0] + STEP & _MASK
    bits = (bits ^ bits >> 30) * FIRST_MIX & _MASK
    bits = (bits ^ bits >> 27) * SECOND_MIX & _MASK
    return ((bits ^ bits >> 31) >> 11) * UNIT


class RandomNumbers:
    """The running game's random numbers. A seed gives the same ones on every machine."""

    __slots__ = ()

    def init_state(self, seed: int) -> None:
        """Start the stream from a seed. Without one, each game has another."""
        current_world().service(RandomStream).cell[0] = seed & _MASK

    @property
    def value(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return draw()

    @overload
    def range(self, low: int, high: int) -> int: ...
    @overload
    def range(self, low: float, high: float) -> float: ...
    def range(self, low: Any, high: Any) -> Any:
        """A number from `low` up to `high`. Of two ints it is an int, and never `high`."""
        if isinstance(low, _WHOLE) and isinstance(high, _WHOLE):
            return int(low) + int(draw() * (int(high) - int(low)))
        return low + draw() * (high - low)

    def choice(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[int(draw() * len(options))]

    @property
    def on_unit_circle(self) -> Vec2:
        """A direction."""
        angle = draw() * math.tau
        return Vec2(math.cos(angle), math.sin(angle))

    @property
    def inside_unit_circle(self) -> Vec2:
        """A point of the disc of radius 1."""
        return self.on_unit_circle * math.sqrt(draw())


Random = RandomNumbers()
