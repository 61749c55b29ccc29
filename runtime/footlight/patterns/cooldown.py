"""Something that can be used again only after a while."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from footlight.patterns.copying import rebound
from footlight.scripting.waits import checked_seconds
from footlight.world import Time
from footlight.world.time import TIME_SLACK


@dataclass(eq=False)
class Cooldown:
    """It stores the time of its end, so it needs no update. It begins ready.

    It goes by scaled game time, by `unscaled` time, or by any `clock` that returns a number.
    As a script's field, its duration is set in the inspector.
    """

    duration: float = 1.0
    unscaled: bool = False
    clock: Callable[[], float] | None = None

    _fl_per_instance = True

    def __post_init__(self) -> None:
        self.duration = checked_seconds(self.duration)
        self._ends = -math.inf
        self._length = 0.0

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return replace(self, clock=rebound(self.clock, memo))

    @property
    def _fl_code_only(self) -> bool:
        """A file cannot hold a clock, so loading this from one would lose it."""
        return self.clock is not None

    @property
    def remaining(self) -> float:
        """The time until it is ready, or 0."""
        left = self._ends - self._now()
        return left if left > TIME_SLACK else 0.0

    @property
    def ready(self) -> bool:
        """Whether it can be used now."""
        return self._ends - self._now() <= TIME_SLACK

    @property
    def progress(self) -> float:
        """From 0, just used, to 1, ready."""
        left = self.remaining
        if not left:
            return 1.0
        return 1 - left / self._length if left < self._length else 0.0

    def try_use(self) -> bool:
        """If it is ready, start it and return True."""
        ready = self.ready
        if ready:
            self.start()
        return ready

    def start(self, duration: float | None = None) -> None:
        """Start it now, ready or not. A `duration` holds for this time only."""
        self._length = checked_seconds(self.duration if duration is None else duration)
        self._ends = self._now() + self._length

    def cancel(self) -> None:
        """Make it ready now."""
        self._ends = -math.inf

    def _now(self) -> float:
        if self.clock is not None:
            return self.clock()
        return Time.unscaled_time if self.unscaled else Time.time
