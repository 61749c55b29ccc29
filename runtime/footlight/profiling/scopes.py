"""`profile`: the markers and counters that a game adds itself."""

import inspect
import sys
from collections.abc import Callable, Generator
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from footlight.places import source_of
from footlight.profiling.markers import MAX_MARKERS, SCOPED, marker
from footlight.profiling.profiler import active

Function = TypeVar("Function", bound=Callable[..., Any])


class Scope:
    """A marker, to be used in a `with` statement or as a decorator."""

    # As slots, not methods: `with` would allocate two bound methods each time, and the profiler
    # would charge them to the game.
    __slots__ = ("__enter__", "__exit__", "name")

    if TYPE_CHECKING:

        def __enter__(self) -> None: ...
        def __exit__(self, *error: object) -> None: ...

    def __init__(self, name: str, source: tuple[str, int] | None) -> None:
        self.name = name
        marker_id = marker(name, "Scripts", source) | SCOPED

        def enter() -> None:
            profiler = active.profiler
            if profiler is not None:
                profiler.begin(marker_id)

        def leave(kind: object, error: object, traceback: object) -> None:
            profiler = active.profiler
            if profiler is not None and (sink := profiler.recorder) is not None:
                if profiler.probe is not None:
                    profiler.probe.leaving(marker_id)
                sink.close(1, marker_id)

        self.__enter__, self.__exit__ = enter, leave  # type: ignore[method-assign, assignment]

    def __call__(self, function: Function) -> Function:
        marker(self.name, "Scripts", source_of(function))

        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        def resume(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            """Time each stretch of a coroutine, not the waits between them."""
            routine = function(*args, **kwargs)
            step, value = routine.send, None
            while True:
                try:
                    with self:
                        waiting_for = step(value)
                except StopIteration as stop:
                    return stop.value
                try:
                    step, value = routine.send, (yield waiting_for)
                except BaseException as error:
                    step, value = routine.throw, error

        wrapper = resume if inspect.isgeneratorfunction(function) else call
        return cast(Function, wraps(function)(wrapper))


@overload
def profile(name: str) -> Scope: ...
@overload
def profile(name: Function) -> Function: ...
def profile(name: Any) -> Any:
    """Mark code for the profiler: `with profile("Aim"):`, `@profile("Aim")` or plain `@profile`."""
    scope = active.scopes.get(name)
    if scope is not None:
        return scope
    if callable(name):
        return Scope(name.__qualname__, None)(name)
    if not isinstance(name, str):
        raise TypeError(f'profile takes a name, as in profile("Aim"), not {name!r}.')
    caller = sys._getframe(1)
    scope = Scope(name, (caller.f_code.co_filename, caller.f_lineno))
    if len(active.scopes) < MAX_MARKERS:
        active.scopes[name] = scope
    return scope


def profile_count(name: str, value: float = 1) -> None:
    """Add to a counter that the profiler charts. Counters start each frame at zero."""
    if not isinstance(name, str):
        raise TypeError(f'profile_count takes a name first, as in ("Enemies", 3), not {name!r}.')
    if not -1e15 <= value <= 1e15:
        raise ValueError(f"The counter {name!r} takes a number within ±1e15, not {value}.")
    if active.profiler is not None:
        active.profiler.count(name, value)
