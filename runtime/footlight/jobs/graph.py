"""Jobs that wait for each other, and the loops that several threads share.

Workers are only invited to a job. Whoever waits for it does what nobody has begun, so waiting
cannot deadlock, on any thread and with any number of them.
"""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from footlight.jobs.arrays import I64
from footlight.jobs.native_jobs import NativeJob
from footlight.jobs.threads import post, thread_count

DEFAULT_PIECES = 64
_WORTH_SHARING_SECONDS = 200e-6  # Less is done before another thread would wake.
_WAIT_SECONDS = 0.02  # The editor can break a stuck script only between two waits.
_NO_MORE = 1 << 30

_changed = threading.Condition()
#: For each thread that is waiting: the jobs that it needs, and those of them that it can work on.
_helpers: list[tuple[set[Job], list[Job]]] = []


@dataclass(eq=False)
class Failure:
    """An exception, shared by the job that raised it and those that came after."""

    error: BaseException
    during: str
    reported: bool = False


class Job:
    """One call, made once every job of `after` has finished. If one of those failed, so has it."""

    def __init__(
        self,
        function: Callable[..., Any] | None,
        arguments: tuple[Any, ...],
        after: Sequence[Job],
        span: AbstractContextManager[Any],
        name: str,
    ) -> None:
        self.name = name
        self.done = self.passed_on = False
        self.result: Any = None
        self.failure: Failure | None = None
        #: The threads that are in it now.
        self.threads: list[int] = []
        self._function, self._arguments, self._span = function, arguments, span
        self._after = list(after)
        self._next: list[Job] = []
        self._unfinished = 0
        self._open = False  # Whether a thread can find work in it.

    def start(self, invite: bool = True) -> None:
        """Let it run as soon as it may. Without `invite`, it is left to `wait` if it may now."""
        with _changed:
            for earlier in self._after:
                earlier.passed_on = True
                if not earlier.done:
                    earlier._next.append(self)
                    self._unfinished += 1
            if not self._unfinished and not self._unblock(invite):
                self._finish()

    def wait(self) -> None:
        """Work on it, and on what it comes after, until it is done."""
        with _changed:
            needed = self._needed()
            free = [job for job in needed if job._open]
            _helpers.append(helper := (needed, free))
        try:
            while not self.done:
                with _changed:
                    if not (free or self.done):
                        _changed.wait(_WAIT_SECONDS)
                while free:
                    free.pop().work()
        finally:
            with _changed:
                _helpers[:] = [each for each in _helpers if each is not helper]

    def _needed(self) -> set[Job]:
        """Itself and the unfinished jobs that it comes after, however indirectly."""
        found, edge = {self}, [self]
        while edge:
            fresh = {each for each in edge.pop()._after if not each.done} - found
            found |= fresh
            edge += fresh
        return found

    def cancel(self) -> None:
        """Begin no more of it."""
        with _changed:
            self._function = None
            self._stop_early()

    def work(self) -> None:
        """Do what is left to begin, if anything. It raises only what interrupts the main thread."""
        with _changed:
            if not self._open:
                return
            self._enter()
            self.threads.append(threading.get_ident())
        try:
            with self._span:
                self._run()
        except BaseException as error:
            self.failure = Failure(error, self.name)
            self._stop_early()
            if not isinstance(error, Exception) and _on_main_thread():
                self.failure.reported = True
                raise
        finally:
            with _changed:
                self._open = False
                self.threads.remove(threading.get_ident())
                if not self.threads:
                    self._finish()

    def _enter(self) -> None:
        self._open = False

    def _run(self) -> None:
        if function := self._function:
            self.result = function(*self._arguments)

    def _stop_early(self) -> None:
        """Have the threads that are in it leave soon."""

    def _unblock(self, invite: bool = True) -> bool:
        """Open it, unless there is nothing to do."""
        self.failure = next((each.failure for each in self._after if each.failure), None)
        self._after = []
        self._open = self.failure is None and self._function is not None
        if self._open and invite:
            post(self.work)
            for needed, free in _helpers:
                if self in needed:
                    free.append(self)
        return self._open

    def _finish(self) -> None:
        finished = [self]
        while finished:
            job = finished.pop()
            job.done, job._function, job._arguments = True, None, ()
            for later in job._next:
                later._unfinished -= 1
                if not later._unfinished and not later._unblock():
                    finished.append(later)
            job._next = []
        _changed.notify_all()


class LoopJob(Job):
    """`function(start, stop, *arguments)` for each piece of a range.

    The pieces depend on `count` and `batch` alone, and each thread takes the next when it is free.
    """

    def __init__(self, count: int, batch: int | None, *rest: Any) -> None:
        super().__init__(*rest)
        self._count = count
        self._batch = min(batch or -(-count // DEFAULT_PIECES), count) or 1
        self._pieces = -(-count // self._batch)
        self._tickets = np.zeros(1, np.int64)
        self._starts = itertools.count(0, self._batch)
        self._errors: list[tuple[int, Exception]] = []
        self._begun = self._stopped = False

    def _enter(self) -> None:
        """It stays open to other threads until one of them finds no piece left."""

    def _run(self) -> None:
        function, at = self._function, np.zeros(1, np.int64)  # The start of this thread's piece.
        first, self._begun = not self._begun, True
        if function is None:
            return
        take: Callable[..., None] = partial(self._take, function)
        if isinstance(function, NativeJob):
            take = function.loop_for(self._tickets, self._count, self._batch, self._arguments)
        try:
            if first and thread_count() > 1:
                self._invite_if_worth_it(take, at)
            take(at, self._pieces)
        except Exception as error:
            self._errors.append((int(at[0]), error))
            self._stop_early()

    def _invite_if_worth_it(self, take: Callable[..., None], at: I64) -> None:
        """Few pieces are taken to be large. Of many, a cheap beginning may hide a costly end."""
        began, taken, threads = perf_counter(), 0, thread_count()
        while self._pieces > max(taken, 4 * threads):
            run = 1 + min(2 * taken, self._pieces // 8)
            take(at, run)
            taken += run
            if perf_counter() - began > _WORTH_SHARING_SECONDS:
                break
        for _ in range(min(threads, self._pieces - taken) - 1):
            post(self.work)

    def _take(self, function: Callable[..., Any], at: I64, most: int) -> None:
        for _ in range(most):
            if self._stopped or (start := next(self._starts)) >= self._count:
                return
            at[0] = start
            function(start, min(start + self._batch, self._count), *self._arguments)

    def _stop_early(self) -> None:
        self._stopped, self._tickets[0] = True, max(self._pieces, _NO_MORE)

    def _finish(self) -> None:
        # Pieces are taken in order, so the earliest that fails runs on any number of threads.
        if self._errors and self.failure is None:
            self.failure = Failure(min(self._errors, key=lambda each: each[0])[1], self.name)
        self._errors = []
        super()._finish()


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
