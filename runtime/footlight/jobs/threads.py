"""The one pool of threads, and the sharing of one kernel's work among them.

Every thread runs the same kernel, which takes numbered pieces of the work until none is left. So
the load balances itself, nobody needs the GIL between pieces, and a thread that wakes late delays
nothing. A kernel whose pieces are independent gives the same result with any number of threads.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from footlight.jobs.kernels import intrinsic

MAX_THREADS = 8  # Beyond this, memory is the limit.
_IDLE_SECONDS = 2.0
_PATIENCE_SECONDS = 2.0  # How long stopping waits for a worker that a script's job has stuck.


@intrinsic
def take_piece(_: Any, tickets: Any) -> Any:
    """The number of the next piece of work that no thread has taken."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        counter = context.make_array(tickets)(context, builder, values[0]).data
        return builder.atomic_rmw("add", counter, counter.type.pointee(1), "monotonic")

    return tickets.dtype(tickets), generate


@cache
def _core_count() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(MAX_THREADS, len(affinity(0)) if affinity else os.cpu_count() or 1)


def thread_count() -> int:
    """How many threads are worth using here, the calling one included."""
    return _pool.chosen_count or _core_count()


def works_alone() -> bool:
    """Whether `use_threads` has asked for everything to happen on the calling thread."""
    return _pool.chosen_count == 1


@contextmanager
def use_threads(count: int) -> Iterator[None]:
    """Within a `with` block, share work among this many threads, whatever the machine has."""
    if count not in range(1, MAX_THREADS + 1):
        raise ValueError(f"The thread count must be from 1 to {MAX_THREADS}, not {count!r}.")
    if 1 < count <= len(_pool.workers):
        _pool.stop()
    before, _pool.chosen_count = _pool.chosen_count, int(count)
    try:
        yield
    finally:
        _pool.chosen_count = before


class _Invitation:
    """A call that a worker makes if it gets there before the caller has finished alone."""

    __slots__ = ("arguments", "error", "function", "lock")

    def __init__(self, function: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        self.function, self.arguments = function, arguments
        self.lock = threading.Lock()
        self.error: Exception | None = None

    def accept(self) -> None:
        if self.lock.acquire(blocking=False):
            try:
                self.function(*self.arguments)
            except Exception as error:
                self.error = error
            finally:
                self.lock.release()

    def withdraw(self) -> None:
        """Wait for the call if it began; otherwise it never will."""
        self.lock.acquire()
        self.arguments = ()


Work = Callable[[], object]


class _Pool:
    def __init__(self) -> None:
        self.queue: SimpleQueue[Work | None] = SimpleQueue()
        self.workers: dict[int, threading.Thread] = {}
        self.chosen_count = 0
        self.lock = threading.Lock()

    def post(self, work: Work, workers: int) -> None:
        with self.lock:
            self.queue.put(work)
            for number in range(1, workers + 1):
                if number not in self.workers:
                    worker = self.workers[number] = threading.Thread(
                        target=self.serve,
                        args=(self.queue, self.workers, number),
                        name=f"footlight-job-{number}",
                        daemon=True,
                    )
                    worker.start()

    def serve(self, queue: SimpleQueue[Work | None], staff: dict[int, Any], number: int) -> None:
        while True:
            try:
                work = queue.get(timeout=_IDLE_SECONDS)
            except Empty:
                with self.lock:  # Work that is posted now must find this worker or start another.
                    if queue.empty():
                        del staff[number]
                        return
                continue
            if work is None:
                return
            work()
            del work

    def stop(self) -> None:
        with self.lock:
            queue, workers = self.queue, list(self.workers.values())
            self.queue, self.workers = SimpleQueue(), {}
        for _ in workers:
            queue.put(None)
        for worker in workers:
            worker.join(_PATIENCE_SECONDS)


_pool = _Pool()


def share(function: Callable[..., None], threads: int, *arguments: Any) -> None:
    """Call `function(lane, tickets, *arguments)` on up to `threads` threads, and wait.

    `lane` counts the threads from 0, for private scratch; `tickets` is for `take_piece`. Workers
    start on demand and end when idle.
    """
    tickets = np.zeros(1, np.int64)
    if threads <= 1:
        function(0, tickets, *arguments)
        return
    invitations = [_Invitation(function, (lane, tickets, *arguments)) for lane in range(1, threads)]
    try:
        for invitation in invitations:
            _pool.post(invitation.accept, threads - 1)
        function(0, tickets, *arguments)
    finally:
        for invitation in invitations:
            invitation.withdraw()
    for invitation in invitations:
        if invitation.error:
            raise invitation.error


def post(work: Work) -> None:
    """Have a worker call `work`, which must not raise. There is one even on a single core."""
    _pool.post(work, max(1, thread_count() - 1))


def stop_workers() -> None:
    """End the pool's threads now. The next shared job starts new ones."""
    _pool.stop()
