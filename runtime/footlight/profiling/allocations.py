"""Counts each thread's allocations, by putting native shims around Python's and numpy's allocators.

An allocator may be called at any moment until the process ends, and another tool may have kept a
pointer to ours. So nothing that a shim reads is ever freed.
"""

import atexit
import ctypes
import threading
import tracemalloc
import weakref
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_int64, c_void_p, py_object
from functools import cache
from typing import Any, TypeVar

import numpy as np

from footlight.profiling import native

Kept = TypeVar("Kept")

MAX_IDLE_LANES = 64
_DOMAINS = (1, 2)  # PYMEM_DOMAIN_MEM and PYMEM_DOMAIN_OBJ. Their large blocks come from RAW.
_NUMPY_SET_HANDLER, _NUMPY_GET_HANDLER = 304, 305  # Slots of numpy's C API.
_HANDLER_NAME = b"mem_handler"


class _NumpyHandler(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char * 127), ("version", ctypes.c_uint8), ("calls", c_int64 * 5))


def python_api(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A function of Python's C API, with a prototype that no other library shares."""
    return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


def immortal(value: Kept) -> Kept:
    """Keep an object alive even while the interpreter shuts down."""
    python_api("Py_IncRef", None, py_object)(value)
    return value


class Lane:
    """One thread's native counters. See `native` for the layout of `words`."""

    def __init__(self, number: int) -> None:
        self.array = immortal(np.zeros(native.LANE_WORDS, np.int64))
        self.words = self.array.data
        self.address = self.array.ctypes.data
        self.words[native.NUMBER] = number
        self.name = ""
        self.tenant: Callable[[], object] = lambda: None
        self.counters = self.words[: native.COUNTERS]
        """Copying this view to or from another allocates nothing, unlike reading its numbers."""


def new_counters() -> Any:
    """Room for a copy of `Lane.counters`."""
    return np.zeros(native.COUNTERS, np.int64).data


class _Tenancy:
    """Lives as long as a thread does, and so says when its lane is free."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane
        self.numpy_handler: object = None


class Counting:
    """The process's allocation counters. `counting()` gives the one instance."""

    def __init__(self) -> None:
        self.key = python_api("PyThread_tss_alloc", c_void_p)()
        if python_api("PyThread_tss_create", c_int, c_void_p)(self.key):
            raise OSError("The system has no thread-local storage left for the profiler.")
        self.lanes: list[Lane] = []
        self.tenancies = 0
        """How many threads have been given a lane."""
        self._by_age: list[Lane] = []
        self._local = threading.local()
        self._lock = threading.RLock()
        self._users = 0
        shims = (
            native.counting_malloc,
            native.counting_calloc,
            native.counting_realloc,
            native.counting_free,
        )
        self._shims = [immortal(shim).address for shim in shims]
        self._hooks = {domain: self._new_hook() for domain in _DOMAINS}
        self._get_allocator = python_api("PyMem_GetAllocator", None, c_int, c_void_p)
        self._set_allocator = python_api("PyMem_SetAllocator", None, c_int, c_void_p)
        self._wrap_numpy()
        atexit.register(self._remove_at_exit)

    def acquire(self) -> None:
        """Start counting, if nobody else has. Pair it with `release`."""
        self._users += 1
        self.repair()

    def release(self) -> None:
        """Put the allocators back once the last user is done."""
        self._users -= 1
        if not self._users:
            self._remove()

    def lane(self) -> Lane:
        """The calling thread's lane. A thread is counted from the first time that it asks."""
        tenancy = getattr(self._local, "tenancy", None)
        if tenancy is None:
            with self._lock:
                tenancy = self._local.tenancy = _Tenancy(self._free_lane())
                tenancy.lane.tenant = weakref.ref(tenancy)
                tenancy.lane.name = threading.current_thread().name
                self.tenancies += 1
            python_api("PyThread_tss_set", c_int, c_void_p, c_void_p)(
                self.key, tenancy.lane.address
            )
        if tenancy.numpy_handler is None and self._users:
            # numpy keeps its handler in a context variable, so each thread has to set it.
            tenancy.numpy_handler = self._set_numpy_handler(self._numpy_handler)
        return tenancy.lane

    def repair(self) -> None:
        """Install the shims wherever they are not in the chain of allocators.

        tracemalloc can sit over them, and drops them when it stops if it sat under them.
        """
        words = self.lane().words
        for domain, family in zip(_DOMAINS, ("PyMem", "PyObject"), strict=True):
            allocate = python_api(f"{family}_Malloc", c_void_p, ctypes.c_size_t)
            probe_bytes, before = 1 << 16, words[native.BYTES]
            block = allocate(probe_bytes)
            counted = words[native.BYTES] - before >= probe_bytes
            python_api(f"{family}_Free", None, c_void_p)(block)
            if not counted:
                hook = self._hooks[domain]
                self._get_allocator(domain, hook)
                self._set_allocator(domain, (c_int64 * 5)(ctypes.addressof(hook), *self._shims))

    def _new_hook(self) -> Any:
        hook = immortal((c_int64 * native.HOOK_WORDS)())
        hook[native.HOOK_KEY] = self.key
        return hook

    def _free_lane(self) -> Lane:
        idle = [lane for lane in self._by_age if lane.tenant() is None]
        if len(idle) < MAX_IDLE_LANES:
            lane = Lane(len(self.lanes))
            self.lanes.append(lane)
        else:
            lane = idle[0]
            lane.words[native.DEPTH] = lane.words[native.EXCESS] = 0
            self._by_age.remove(lane)
        self._by_age.append(lane)
        return lane

    def _wrap_numpy(self) -> None:
        from numpy._core._multiarray_umath import _ARRAY_API  # type: ignore[import-not-found]

        contents = python_api("PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
        slots = ctypes.cast(contents(_ARRAY_API, None), ctypes.POINTER(c_void_p))
        self._set_numpy_handler = ctypes.PYFUNCTYPE(py_object, py_object)(slots[_NUMPY_SET_HANDLER])
        wrapped = immortal(ctypes.PYFUNCTYPE(py_object)(slots[_NUMPY_GET_HANDLER])())
        hook = self._new_hook()
        hook[: native.HOOK_KEY] = _NumpyHandler.from_address(contents(wrapped, _HANDLER_NAME)).calls
        handler = immortal(_NumpyHandler(b"footlight", 1, (ctypes.addressof(hook), *self._shims)))
        capsule = python_api("PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
        self._numpy_handler = capsule(ctypes.addressof(handler), immortal(_HANDLER_NAME), None)

    def _remove(self) -> None:
        current = (c_int64 * 5)()
        for domain, hook in self._hooks.items():
            self._get_allocator(domain, current)
            # Under another tool's hook ours has to stay. It goes on forwarding, which is harmless.
            if current[native.CONTEXT] == ctypes.addressof(hook):
                self._set_allocator(domain, hook)
        tenancy = getattr(self._local, "tenancy", None)
        if tenancy is not None and tenancy.numpy_handler is not None:
            self._set_numpy_handler(tenancy.numpy_handler)
            tenancy.numpy_handler = None

    def _remove_at_exit(self) -> None:
        self._remove()
        if tracemalloc.is_tracing():
            tracemalloc.stop()  # It may uncover our shims.
            self._remove()


@cache
def counting() -> Counting:
    """The allocation counters. The first call loads their native code."""
    return immortal(Counting())
