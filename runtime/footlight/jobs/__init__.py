"""Native kernels, their disk cache, and the threads that run them."""

from footlight.jobs.kernels import callback, helper, intrinsic, kernel, ready, warm_up
from footlight.jobs.threads import share, stop_workers, take_piece, thread_count

__all__ = [
    "callback",
    "helper",
    "intrinsic",
    "kernel",
    "ready",
    "share",
    "stop_workers",
    "take_piece",
    "thread_count",
    "warm_up",
]
