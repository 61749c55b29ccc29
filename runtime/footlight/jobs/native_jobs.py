"""`@fl.job`: a script's function as native code that releases the GIL."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial, update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from footlight.errors import FootlightError
from footlight.jobs import interrupts
from footlight.jobs.cache import CacheEntry, types_seen
from footlight.jobs.threads import take_piece

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "boundscheck": True, "error_model": "python"}
_ADVICE = "A job works on numbers and numpy arrays. Without @fl.job it runs as plain Python."


class NativeJob:
    """What `job` makes. It is compiled once for each set of argument types."""

    __wrapped__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._compiled: dict[Any, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self._run(self._code(self.__wrapped__, arguments), *arguments)

    def loop_for(self, *arguments: Any) -> Callable[..., None]:
        """`run(at, most)`, which takes pieces of a parallel for without the GIL in between.

        The arguments are the tickets, the count, the batch and a tuple of the job's own.
        """
        code = self._code(self._loop, (*arguments, np.zeros(1, np.int64), 0))
        return partial(self._run, code, *arguments)

    def compile_as_before(self) -> None:
        """Compile for each set of types that the cache has seen it called with."""
        for function in (self.__wrapped__, self._loop):
            for types in types_seen(function):
                with suppress(Exception):  # The job may have changed since.
                    _compile(function, types)

    def _run(self, code: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return code(*arguments)
        except (IndexError, ZeroDivisionError) as error:
            # Native code leaves no frame of its own in the traceback.
            raise type(error)(f"{error}, in the job {self.__wrapped__.__name__}") from None

    @cached_property
    def _numba_type_(self) -> Any:
        """numba asks for this when one job calls another."""
        import numba

        self._callee = _dispatcher(self.__wrapped__)
        return numba.typeof(self._callee)

    @cached_property
    def _loop(self) -> Callable[..., None]:
        body = self

        def loop(tickets: Any, count: int, batch: int, arguments: Any, at: Any, most: int) -> None:
            for _ in range(most):
                at[0] = start = take_piece(tickets) * batch
                if start >= count:
                    return
                body(start, min(start + batch, count), *arguments)

        # Its code is cached beside the script's, under the script's name.
        source = self.__wrapped__
        loop.__code__ = loop.__code__.replace(co_filename=source.__code__.co_filename)
        loop.__module__, loop.__name__ = source.__module__, f"{source.__name__}_loop"
        return loop

    def _code(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
        import numba
        from numba.core.errors import NumbaError

        try:
            key = function, _sort_of(arguments)
            if key not in self._compiled:
                self._compiled[key] = _compile(function, tuple(map(numba.typeof, arguments)))
        except (NumbaError, ValueError, TypeError) as error:
            raise self._explain(error) from None
        return self._compiled[key]

    def _explain(self, error: Exception) -> FootlightError:
        code, text = self.__wrapped__.__code__, re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        lines = (line.strip() for line in text.splitlines())
        reason = next((line for line in lines if line and not line.startswith("Failed in")), "")
        place = re.search(rf"{re.escape(code.co_filename)} \((\d+)\)", text)
        return FootlightError(
            f"The job {code.co_name} cannot be compiled: {reason.rstrip('.:')}. {_ADVICE}",
            code.co_filename,
            int(place[1]) if place else code.co_firstlineno,
        )


def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba

    return numba.njit(**_OPTIONS, pipeline_class=interrupts.pipeline())(function)


def _compile(function: Callable[..., Any], types: tuple[Any, ...]) -> Callable[..., Any]:
    from numba.core.compiler_lock import global_compiler_lock

    dispatcher = _dispatcher(function)
    dispatcher._cache = CacheEntry(function, f"{_OPTIONS} with checks", variant=str(types))
    with global_compiler_lock:  # Two threads that refresh at once run one generator, and fail.
        dispatcher.targetctx.refresh()  # Cached code may need numba's runtime.
    dispatcher.compile(types)
    dispatcher.disable_compile()
    return dispatcher


def _sort_of(value: Any) -> Any:
    """Tells apart the values that numba gives different types, in a tenth of the time."""
    if type(value) is np.ndarray:
        return value.dtype, value.ndim, value.flags.num
    if type(value) is tuple:
        return (*[_sort_of(each) for each in value],)
    if type(value) in (int, float, bool):
        return type(value)
    if isinstance(value, list | set):
        # numba would work on a copy, and what a parallel for wrote there would be lost.
        raise TypeError(f"It was given a {type(value).__name__}. Give it np.array(items)")
    import numba

    return numba.typeof(value)


def job(function: Function) -> Function:
    """Compile a function over numbers and numpy arrays, so that threads run it side by side.

    Indexes are checked. The module's constants and arrays are read once, when it is compiled.
    """
    if not inspect.isfunction(function):
        raise TypeError(f"@fl.job goes on a function, not on {function!r:.80}.")
    return cast(Function, NativeJob(function))
