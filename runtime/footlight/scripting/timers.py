"""Calls that are made later, once or again and again."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from footlight.places import source_of
from footlight.scripting.belongings import Belonging, is_leaving, marker_of, name_of
from footlight.scripting.waits import checked_seconds

if TYPE_CHECKING:
    from footlight.scripting.scheduler import Scheduler

#: A repeating timer makes up for a long frame, but by no more calls than this.
MOST_CALLS_A_FRAME = 1000
SHORTEST_INTERVAL = 1e-6


class Timer(Belonging):
    """A pending call. It is made after `update`, and never in the frame that set it."""

    __slots__ = ("_first", "_round", "_scheduler", "callback", "interval", "owner", "unscaled")

    def __init__(
        self,
        scheduler: Scheduler,
        callback: Callable[[], object],
        delay: float,
        interval: float | None,
        unscaled: bool,
        owner: Any,
    ) -> None:
        if interval is not None and not SHORTEST_INTERVAL <= checked_seconds(interval) < math.inf:
            raise ValueError(f"A timer repeats after at least a microsecond, not {interval} s.")
        self._scheduler = scheduler
        #: None once it has been cancelled or has made its one call.
        self.callback: Callable[[], object] | None = callback
        #: The seconds between calls, or None if it calls once.
        self.interval = interval
        self.unscaled = unscaled
        #: The script that it ends with, or None.
        self.owner = owner
        self._first = scheduler.time(unscaled) + checked_seconds(delay)
        self._round = 0
        scheduler.add_timer(self)

    def __repr__(self) -> str:
        return "<Timer, done>" if self.done else f"<Timer {self.name} in {self.remaining:g} s>"

    def __deepcopy__(self, memo: object) -> None:
        return None  # A clone's field must not point at the original's timer.

    @property
    def name(self) -> str:
        """The name of its callback."""
        return name_of(self.callback)

    @property
    def done(self) -> bool:
        """Whether it will make no more calls."""
        return self.callback is None

    @property
    def remaining(self) -> float:
        """The seconds until its next call, or 0 if it is done."""
        return 0.0 if self.done else max(0.0, self._due() - self._scheduler.time(self.unscaled))

    def cancel(self) -> None:
        """Make no more calls. This is safe in any callback, its own included."""
        if self.callback is not None:
            self.callback = None
            self._scheduler.forget(self)

    def _due(self) -> float:
        # Multiplying, not adding up, keeps rounding errors from growing.
        return self._first + self._round * (self.interval or 0.0)

    def _repeat(self, now: float) -> float | None:
        """Move on to the next call, and give its time."""
        if self.interval is None:
            return None
        overdue = int((now - self._first) / self.interval) - MOST_CALLS_A_FRAME + 2
        self._round = max(self._round + 1, overdue)
        return self._due()

    def _marker(self) -> int:
        return marker_of(self.callback)

    def _wake(self) -> None:
        callback = self.callback
        if self.interval is None:
            self.cancel()
        if callback is not None and not is_leaving(self.owner):
            try:
                callback()
            except Exception as error:
                during = f"the timer {name_of(callback)}"
                self._scheduler.world.log.exception(error, during, source_of(callback))
