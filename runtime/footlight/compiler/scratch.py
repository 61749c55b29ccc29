"""The arrays through which a native loop reports to Python."""

import numpy as np
from numpy.typing import NDArray

#: The places in `counters`: objects called, cells of the queue in use, turns of inner loops.
CALLS, QUEUED, SPENT = range(3)
QUEUE_LENGTH = 1 << 15
#: How many writes to other objects and to arrays one call can make and still be taken back.
MOST_REMEMBERED = 1 << 14


def new_counters() -> NDArray[np.int64]:
    """Long enough that two threads' counters share no cache line."""
    return np.zeros(16, np.int64)


class Scratch:
    """Pages that are never touched cost nothing."""

    def __init__(self) -> None:
        self.counters = new_counters()
        self.cells = self.counters.data
        self.queue = np.empty(QUEUE_LENGTH, np.int64)
        self.float_queue = self.queue.view(np.float64)
        #: A count, and then the address, the size and the old bytes of each write.
        self.journal = np.empty(1 + 3 * MOST_REMEMBERED, np.int64)
