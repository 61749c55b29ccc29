"""The disk cache of native code.

numba's own cache misses edits to helpers in other files, raises on a damaged index, and imports
the whole compiler before it loads anything. Here a file is named by a hash of all that its code
depends on, and begins with a checksum.
"""

import glob
import hashlib
import inspect
import os
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from footlight.errors import FootlightError
from footlight.files import write_atomic

_SUFFIX = ".kernel"
_CHECKSUM_BYTES = hashlib.sha256().digest_size

#: Folders of code that came with a built game. They are read first, and never written.
shipped: list[Path] = []
#: Each is given the name and content of a file that was read, or, with True, of one just compiled.
listeners: list[Callable[[str, bytes, bool], None]] = []


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _platform() -> str:
    """Changes with the interpreter, the compiler and the processor."""
    import numba
    from numba.core.registry import cpu_target

    system, *chip = cpu_target.target_context.codegen().magic_tuple()
    # On macOS the system's name ends in its version, and a built game must fit every one.
    processor = re.sub(r"[\d.]+$", "", system), *chip
    versions = sys.implementation.cache_tag, numba.__version__, np.__version__
    return _digest(repr((versions, processor, numba.config.BOUNDSCHECK)))


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """Some code, and that of the functions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def _describe(value: Any, names: list[str], seen: set[int]) -> Iterator[str]:
    """Everything that compiling `value` would freeze into machine code."""
    value = inspect.unwrap(value) if callable(value) else value
    if isinstance(value, FunctionType):
        yield value.__qualname__
        if id(value) not in seen:
            seen.add(id(value))
            yield from _describe_function(value, seen)
    elif isinstance(value, ModuleType):
        for name in names:
            if not isinstance(member := vars(value).get(name), ModuleType):
                yield from _describe(member, names, seen)
    elif isinstance(value, np.ndarray):
        yield repr((value.dtype, value.tolist()))
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, int | float | str | bytes | tuple | np.generic | np.dtype):
        yield repr(value)
    elif isinstance(value, type):
        yield repr((value, getattr(value, "_fields", None), getattr(value, "__members__", None)))
        for member in vars(value).values():
            if isinstance(member, FunctionType):  # Intrinsics may generate code with methods.
                yield from _describe(member, names, seen)


def _describe_function(function: FunctionType, seen: set[int]) -> Iterator[str]:
    yield repr(function.__defaults__)
    for code in code_objects(function.__code__):
        names = list(code.co_names)
        yield repr((code.co_code, names))
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        for value in (*code.co_consts, *map(function.__globals__.get, names), *closure):
            yield from _describe(value, names, seen)


def _folders(function: Callable[..., Any]) -> Iterator[Path]:
    """Where a function's code may be kept, in order of preference."""
    if chosen := os.environ.get("FOOTLIGHT_KERNEL_CACHE"):
        yield Path(chosen)
        return
    yield Path(function.__code__.co_filename).parent / "__pycache__"
    import platformdirs

    yield platformdirs.user_cache_path("Footlight", appauthor=False) / "kernels"


def types_seen(function: Callable[..., Any]) -> set[tuple[Any, ...]]:
    """The types of the arguments of each variant of a function that is cached, for any target."""
    seen = set()
    for folder in _folders(function):
        for file in folder.glob(
            f"{glob.escape(function.__module__)}.{function.__name__}-*{_SUFFIX}"
        ):
            with suppress(Exception):
                _, _, _, signature, *_ = pickle.loads(file.read_bytes()[_CHECKSUM_BYTES:])
                seen.add(signature.args)
    return seen


class CacheEntry:
    """One function's cached code. numba's dispatchers call the two `_overload` methods."""

    cache_path = None

    def __init__(self, function: Callable[..., Any], options: str, variant: str = "") -> None:
        """Saving drops the function's older code, but not that of another `variant`."""
        self._function = function
        name = f"{function.__name__}-{_digest(variant)}" if variant else function.__name__
        self._stem = f"{function.__module__}.{name}.{_platform()}"
        content = _digest("\n".join((options, *_describe(function, [], set()))))
        self._name = f"{self._stem}.{content}{_SUFFIX}"

    def _read(self) -> bytes | None:
        for folder in chain(shipped, _folders(self._function)):
            with suppress(OSError):
                data = (folder / self._name).read_bytes()
                checksum, payload = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
                if hashlib.sha256(payload).digest() == checksum:
                    for listener in listeners:
                        listener(self._name, data, False)
                    return payload
                if folder not in shipped:
                    (folder / self._name).unlink()
        return None

    def exists(self) -> bool:
        """Whether an undamaged file holds the code."""
        return self._read() is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        from numba.core.compiler import CompileResult

        payload = self._read()
        return None if payload is None else CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        from numba.core.serialize import dumps

        if result.library.has_dynamic_globals:
            return  # It holds addresses that mean nothing to another process.
        # The annotated source is most of the size, and has paths that a built game must not show.
        payload = dumps(result._replace(type_annotation="")._reduce())
        data = hashlib.sha256(payload).digest() + payload
        for listener in listeners:
            listener(self._name, data, True)
        for folder in _folders(self._function):
            # With nowhere to write, the code still runs; it is compiled again next time.
            with suppress(FootlightError, OSError):
                write_atomic(folder / self._name, data)
                for old in folder.glob(f"{self._stem}.*{_SUFFIX}"):
                    if old.name != self._name:
                        old.unlink()
                return
