"""Decorators for the engine's native code.

Importing a kernel costs nothing: numba is imported, and the code compiled or loaded from the disk
cache, on first use. A kernel has one signature, read from its annotations: `int`, `float`, `bool`,
`None`, an array of `footlight.jobs.arrays`, `Annotated[anything, "a numba type"]`, or a tuple of
these.
"""

import inspect
import threading
from collections.abc import Callable
from functools import cached_property, update_wrapper
from itertools import count
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from footlight.jobs.cache import CacheEntry

Function = TypeVar("Function", bound=Callable[..., Any])

_SCALARS = {int: "i8", float: "f8", bool: "b1", type(None): "void"}
# Without numba's runtime nothing counts references to arrays, and nothing can allocate one.
_OPTIONS = {"error_model": "numpy", "_nrt": False}

_registry: list["_Cached"] = []
_lock = threading.RLock()


def _numba_type(hint: Any) -> str:
    if get_origin(hint) is tuple:
        return f"Tuple(({', '.join(map(_numba_type, get_args(hint)))},))"
    return _SCALARS.get(hint) or hint.__metadata__[0]


class _Native:
    """A function that numba will compile."""

    __wrapped__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)

    @cached_property
    def _callee(self) -> Any:
        import numba

        options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        return numba.njit(**_OPTIONS, **options)(self.__wrapped__)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when it meets the object in a function that it compiles."""
        import numba

        return numba.typeof(self._callee)

    def __call__(self, *args: Any) -> Any:
        raise TypeError(f"{self.__wrapped__.__name__} can only be called from native code.")


class _Intrinsic(_Native):
    @cached_property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        definition = intrinsic(self.__wrapped__)
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(definition)


class _Cached(_Native):
    """Native code that is entered from outside, and so is kept on disk."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._loaded: Any = None

    @cached_property
    def _signature(self) -> str:
        hints = get_type_hints(self.__wrapped__, include_extras=True)
        types = {name: _numba_type(hint) for name, hint in hints.items()}
        arguments = (types[name] for name in inspect.signature(self.__wrapped__).parameters)
        return f"{types['return']}({', '.join(arguments)})"

    @cached_property
    def _entry(self) -> CacheEntry:
        return CacheEntry(self.__wrapped__, f"{type(self).__name__} {self._signature} {_OPTIONS}")

    @property
    def ready(self) -> bool:
        """Whether the code can be had without compiling."""
        return self._loaded is not None or self._entry.exists()

    def load(self) -> Any:
        """Load or compile the code now, if that has not happened yet."""
        with _lock:
            if self._loaded is None:
                self._loaded = self._build()
        return self._loaded

    def _build(self) -> Any:
        raise NotImplementedError


class Kernel(_Cached):
    """What `kernel` makes."""

    def _build(self) -> Any:
        import numba

        dispatcher = numba.njit(**_OPTIONS, nogil=True, no_cfunc_wrapper=True)(self.__wrapped__)
        dispatcher._cache = self._entry
        dispatcher.compile(self._signature)
        dispatcher.disable_compile()
        return dispatcher

    def __call__(self, *args: Any) -> Any:
        return (self._loaded or self.load())(*args)


class Callback(_Cached):
    """What `callback` makes."""

    def _build(self) -> Any:
        from numba.core.ccallback import CFunc
        from numba.core.sigutils import normalize_signature

        signature = normalize_signature(self._signature)
        function: Any = CFunc(self.__wrapped__, signature, {}, dict(_OPTIONS))
        function._cache = self._entry
        function.compile()
        return function

    @property
    def address(self) -> int:
        """The C function pointer."""
        return self.load().address


def kernel(function: Function) -> Function:
    """Native code called from Python. It releases the GIL, and cannot allocate arrays."""
    _registry.append(code := Kernel(function))
    return cast(Function, code)


def callback(function: Callable[..., Any]) -> Callback:
    """Native code called from C, through its `address`."""
    _registry.append(code := Callback(function))
    return code


def helper(function: Function) -> Function:
    """A function that is inlined into the native code that calls it, for any argument types."""
    return cast(Function, _Native(function))


def interpreted(native: Callable[..., Any]) -> Callable[..., Any]:
    """The Python function of a kernel or a helper. It must call no other native code."""
    return inspect.unwrap(native)


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `numba.extending.intrinsic`. Import numba and llvmlite inside the function."""
    return _Intrinsic(function)


def ready(packages: tuple[str, ...] = ("",)) -> bool:
    """Whether the imported kernels of `packages`, or all, can run without compiling."""
    return all(code.ready for code in _registry if code.__module__.startswith(packages))


def warm_up(
    progress: Callable[[int, int], None] | None = None, packages: tuple[str, ...] = ("",)
) -> None:
    """Load or compile the imported kernels of `packages`, calling `progress(done, total)`.

    It may run on any thread, and takes in kernels that are imported meanwhile.
    """
    for done in count():
        pending = [c for c in _registry if c._loaded is None and c.__module__.startswith(packages)]
        if progress:
            progress(done, done + len(pending))
        if not pending:
            return
        pending[0].load()
