"""Native kernels, their disk cache, and the threads that run them."""

from footlight.jobs.kernels import callback, helper, intrinsic, kernel, ready, warm_up

__all__ = ["callback", "helper", "intrinsic", "kernel", "ready", "warm_up"]
