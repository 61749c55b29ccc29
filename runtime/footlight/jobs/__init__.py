"""Native kernels, their disk cache, the threads that run them, and the frame arena."""

from footlight.jobs.arena import Arena, FrameArena
from footlight.jobs.kernels import callback, helper, interpreted, intrinsic, kernel, ready, warm_up
from footlight.jobs.pointers import prefetch
from footlight.jobs.threads import share, stop_workers, take_piece, thread_count, use_threads

__all__ = [
    "Arena",
    "FrameArena",
    "callback",
    "helper",
    "interpreted",
    "intrinsic",
    "kernel",
    "prefetch",
    "ready",
    "share",
    "stop_workers",
    "take_piece",
    "thread_count",
    "use_threads",
    "warm_up",
]
