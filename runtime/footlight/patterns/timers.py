"""`fl.Timers`."""

from __future__ import annotations

from collections.abc import Callable

from footlight.scripting import Behaviour, Scheduler, Timer
from footlight.scripting.belongings import owner_for
from footlight.world import current_world


class _Timers:
    """The running game's timers. An `unscaled` one goes on while the game is paused.

    A timer ends when its `owner` is destroyed. By default that is the script whose method the
    callback is, or whose `self` it uses.
    """

    __slots__ = ()

    def after(
        self,
        delay: float,
        callback: Callable[[], object],
        *,
        unscaled: bool = False,
        owner: Behaviour | None = None,
    ) -> Timer:
        """Call once, after `delay` seconds."""
        scheduler, owner = current_world().service(Scheduler), owner_for(callback, owner)
        return Timer(scheduler, callback, delay, None, unscaled, owner)

    def every(
        self,
        interval: float,
        callback: Callable[[], object],
        *,
        delay: float | None = None,
        unscaled: bool = False,
        owner: Behaviour | None = None,
    ) -> Timer:
        """Call every `interval` seconds, with no drift. The first call is after `delay`, if any."""
        scheduler, owner = current_world().service(Scheduler), owner_for(callback, owner)
        first = interval if delay is None else delay
        return Timer(scheduler, callback, first, interval, unscaled, owner)

    def clear(self) -> None:
        """Cancel every timer, those of `invoke` included. This is safe in a timer's callback."""
        for timer in current_world().service(Scheduler).timers():
            if type(timer) is Timer:
                timer.cancel()


Timers = _Timers()
