"""`fl.Jobs`: scripts' work on the engine's pool of threads. A job belongs to its game."""

from __future__ import annotations

import ctypes
import operator
import time
import weakref
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from numbers import Integral
from typing import TYPE_CHECKING, Any

from footlight import jobs
from footlight.jobs.graph import Job, LoopJob
from footlight.jobs.interrupts import interrupt
from footlight.jobs.threads import works_alone
from footlight.places import source_of
from footlight.profiling.scopes import Scope
from footlight.world.current import current_world
from footlight.world.phases import Phase

if TYPE_CHECKING:
    from footlight.world.world import World

GRACE_SECONDS = 2.0  # How long the end of a game waits for the jobs that are running.


class JobHandle:
    """A job that has been scheduled. A coroutine can wait until it `is_completed`."""

    __slots__ = ("__weakref__", "_job")

    def __init__(self, job: Job) -> None:
        self._job = job

    @property
    def is_completed(self) -> bool:
        """Whether it has finished or failed, so that `complete` will not wait."""
        return self._job.done

    def complete(self) -> Any:
        """Help it to finish, and return its result. Raises what it, or one before it, raised."""
        job = self._job
        job.wait()
        if job.failure is not None:
            job.failure.reported = True
            raise job.failure.error
        return job.result

    def __deepcopy__(self, memo: object) -> JobHandle:
        return self

    def __repr__(self) -> str:
        return f"<Job {self._job.name}{', completed' if self.is_completed else ''}>"


After = JobHandle | Iterable[JobHandle | None] | None


class _WorldJobs:
    """Reports the errors that nobody can ask for any more, and ends the jobs with the world."""

    def __init__(self, world: World) -> None:
        self._log = world.log
        self._handles: dict[Job, weakref.ref[JobHandle]] = {}
        self._spans: dict[str, Scope] = {}
        world.add_work(Phase.END_OF_FRAME, self._sweep)

    def describe(self, function: Callable[..., Any]) -> tuple[Scope, str]:
        """The span under which a function shows in the profiler, and its name."""
        if not callable(function):
            raise TypeError(f"A job is a function, not {function!r:.80}. Leave out the brackets.")
        name = f"Job {getattr(function, '__qualname__', type(function).__name__)}"
        if name not in self._spans:
            self._spans[name] = Scope(name, source_of(function))
        return self._spans[name], name

    def start(self, job: Job) -> JobHandle:
        handle = JobHandle(job)
        self._handles[job] = weakref.ref(handle)
        job.start(invite=not works_alone())
        if works_alone():
            job.wait()
        return handle

    def close(self) -> None:
        pending = list(self._handles)
        for job in pending:
            job.cancel()
        deadline = time.monotonic() + GRACE_SECONDS
        while any(job.threads for job in pending) and time.monotonic() < deadline:
            time.sleep(0.001)
        for job in pending:
            if threads := tuple(job.threads):
                self._log.warning(f"{job.name} was still running when the game ended.")
                for thread in threads:  # It takes effect when the thread next runs Python.
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(SystemExit)
                    )
                interrupt()
            else:
                self._report(job)
        self._handles.clear()
        jobs.stop_workers()

    def _sweep(self) -> None:
        for job, handle in list(self._handles.items()):
            if job.done and (job.failure is None or job.failure.reported or handle() is None):
                del self._handles[job]
                if not job.passed_on:
                    self._report(job)

    def _report(self, job: Job) -> None:
        if job.failure is not None and not job.failure.reported:
            job.failure.reported = True
            self._log.exception(job.failure.error, job.failure.during)


def _jobs_of(after: After) -> list[Job]:
    listed = list(after) if isinstance(after, Iterable) else [after]
    if wrong := [each for each in listed if not isinstance(each, JobHandle | None)]:
        raise TypeError(f"A job comes after handles that fl.Jobs gave, not {wrong[0]!r:.80}.")
    return [each._job for each in listed if each is not None]


class JobSystem:
    """Runs functions on other threads. They gain where they release the GIL: see `fl.job`.

    A job must not touch objects or components. Give it arrays.
    """

    __slots__ = ()

    @property
    def thread_count(self) -> int:
        """How many threads share the work, the main one included."""
        return jobs.thread_count()

    def use_threads(self, count: int) -> AbstractContextManager[None]:
        """Within a `with` block, use this many threads. With 1, `schedule` runs its job at once."""
        return jobs.use_threads(count)

    def schedule(
        self, function: Callable[..., Any], /, *arguments: Any, after: After = None
    ) -> JobHandle:
        """Call `function(*arguments)` on a worker, once the jobs of `after` have finished."""
        own = current_world().service(_WorldJobs)
        return own.start(Job(function, arguments, _jobs_of(after), *own.describe(function)))

    def schedule_for(
        self,
        function: Callable[..., Any],
        count: int,
        /,
        *arguments: Any,
        batch: int | None = None,
        after: After = None,
    ) -> JobHandle:
        """As `parallel_for`, but return at once."""
        job = _loop(function, count, arguments, batch, after)
        return current_world().service(_WorldJobs).start(job)

    def parallel_for(
        self,
        function: Callable[..., Any],
        count: int,
        /,
        *arguments: Any,
        batch: int | None = None,
        after: After = None,
    ) -> None:
        """Call `function(start, stop, *arguments)` for pieces that cover `range(count)`, and wait.

        A piece is `batch` long, or else a 64th of the whole, on any number of threads.
        """
        job = _loop(function, count, arguments, batch, after)
        job.start(invite=False)
        JobHandle(job).complete()

    def combine(self, *handles: JobHandle | None) -> JobHandle:
        """One handle that is completed when all of these are."""
        job = Job(None, (), _jobs_of(handles), nullcontext(), "Jobs.combine")
        return current_world().service(_WorldJobs).start(job)


def _loop(
    function: Callable[..., Any],
    count: int,
    arguments: tuple[Any, ...],
    batch: int | None,
    after: After,
) -> LoopJob:
    if not isinstance(count, Integral) or count < 0:
        raise ValueError(f"After the function comes a count, 0 or more, not {count!r:.80}.")
    if batch is not None and operator.index(batch) < 1:
        raise ValueError(f"A batch is 1 or more, not {batch}.")
    own = current_world().service(_WorldJobs)
    rest = function, arguments, _jobs_of(after), *own.describe(function)
    return LoopJob(int(count), batch and int(batch), *rest)


Jobs = JobSystem()
