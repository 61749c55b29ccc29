"""A pool of threads that share one kernel's work.

Every thread runs the same kernel, which takes numbered pieces of the work until none is left. So
the load balances itself, nobody needs the GIL between pieces, and a thread that wakes late delays
nothing. A kernel whose pieces are independent gives the same result with any number of threads.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from footlight.jobs.kernels import intrinsic

MAX_THREADS = 8  # Beyond this, memory is the limit.
_IDLE_SECONDS = 2.0


@intrinsic
def take_piece(_: Any, tickets: Any) -> Any:
    """The number of the next piece of work that no thread has taken."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        counter = context.make_array(tickets)(context, builder, values[0]).data
        return builder.atomic_rmw("add", counter, counter.type.pointee(1), "monotonic")

    return tickets.dtype(tickets), generate


@cache
def thread_count() -> int:
    """How many threads are worth using here, the calling one included."""
    affinity = getattr(os, "sched_getaffinity", None)
    return min(MAX_THREADS, len(affinity(0)) if affinity else os.cpu_count() or 1)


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


class _Pool:
    def __init__(self) -> None:
        self.queue: SimpleQueue[_Invitation | None] = SimpleQueue()
        self.workers: list[threading.Thread] = []

    def staff(self, count: int) -> None:
        self.workers = [worker for worker in self.workers if worker.is_alive()]
        while len(self.workers) < count:
            name = f"footlight-job-{len(self.workers) + 1}"
            worker = threading.Thread(target=_serve, args=(self.queue,), name=name, daemon=True)
            worker.start()
            self.workers.append(worker)

    def stop(self) -> None:
        queue, workers = self.queue, self.workers
        self.queue, self.workers = SimpleQueue(), []
        for _ in workers:
            queue.put(None)
        for worker in workers:
            worker.join()


def _serve(queue: SimpleQueue[_Invitation | None]) -> None:
    with suppress(Empty):
        while invitation := queue.get(timeout=_IDLE_SECONDS):
            invitation.accept()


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
    _pool.staff(threads - 1)
    invitations = [_Invitation(function, (lane, tickets, *arguments)) for lane in range(1, threads)]
    try:
        for invitation in invitations:
            _pool.queue.put(invitation)
        function(0, tickets, *arguments)
    finally:
        for invitation in invitations:
            invitation.withdraw()
    for invitation in invitations:
        if invitation.error:
            raise invitation.error


def stop_workers() -> None:
    """End the pool's threads now. The next shared job starts new ones."""
    _pool.stop()
