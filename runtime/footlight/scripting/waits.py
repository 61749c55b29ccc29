"""What a coroutine can yield."""

from __future__ import annotations

from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any

#: The return type of a method that is run as a coroutine.
Routine = Generator[Any, Any, Any]


def checked_seconds(seconds: float) -> float:
    """A length of time from a script. Less than zero counts as zero."""
    try:
        if seconds >= 0:
            return seconds + 0.0
        if seconds < 0:
            return 0.0
    except TypeError:
        raise TypeError(f"Expected a number of seconds, not {seconds!r:.80}.") from None
    raise ValueError("Expected a number of seconds, not nan.")


class YieldInstruction:
    """The base of the waits. An instance holds no state of a wait, so it can be used again."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class WaitForSeconds(YieldInstruction):
    """Resume after `update` in the first frame by which this much scaled time has passed."""

    __slots__ = ("seconds",)
    unscaled = False

    def __init__(self, seconds: float) -> None:
        self.seconds = checked_seconds(seconds)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.seconds:g})"


class WaitForSecondsRealtime(WaitForSeconds):
    """As `WaitForSeconds`, in unscaled time: it goes on while the game is paused."""

    __slots__ = ()
    unscaled = True


class WaitForFixedUpdate(YieldInstruction):
    """Resume at the end of the next fixed step, after physics."""

    __slots__ = ()


class WaitForEndOfFrame(YieldInstruction):
    """Resume when this frame has been drawn."""

    __slots__ = ()


class CustomYieldInstruction(YieldInstruction):
    """The base of your own waits. `keep_waiting` is read at the yield, then once a frame."""

    __slots__ = ()

    @property
    def keep_waiting(self) -> bool:
        """Whether a coroutine that has yielded this must wait another frame."""
        raise NotImplementedError(f"{type(self).__name__} needs a keep_waiting property.")

    def _fl_poll(self) -> Routine:
        while self.keep_waiting:
            yield


class _Condition(CustomYieldInstruction):
    __slots__ = ("predicate",)

    def __init__(self, predicate: Callable[[], object]) -> None:
        if not callable(predicate):
            name = type(self).__name__
            raise TypeError(
                f"{name} needs a function to ask each frame, not {predicate!r:.80}. "
                f"Write {name}(lambda: ...)."
            )
        self.predicate = predicate


class WaitUntil(_Condition):
    """Resume when `predicate()` is true. If it is already, no frame is lost."""

    __slots__ = ()

    def _fl_poll(self) -> Routine:
        while not self.predicate():
            yield


class WaitWhile(_Condition):
    """Resume when `predicate()` is false. If it is already, no frame is lost."""

    __slots__ = ()

    def _fl_poll(self) -> Routine:
        while self.predicate():
            yield


def poll_future(future: Future[Any]) -> Routine:
    """Wait for a future, and give its result. Polling keeps other threads out of the game."""
    while not future.done():
        yield
    return future.result()
