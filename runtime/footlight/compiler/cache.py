"""Generated loops on disk, and compiling them in another process.

A loop is a Python file named by a hash of its text. Its machine code lies in the `__pycache__`
beside it, under a name that also covers the engine's helpers, numba and the processor. A folder
of these is all that a game needs to start without compiling.
"""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from footlight.errors import FootlightError
from footlight.files import read_text, write_atomic
from footlight.jobs.kernels import Kernel

#: How many versions of one callback's loop are kept on disk.
_VERSIONS_KEPT = 16
#: A built game writes nothing into its own folder, and its program stands in for Python.
_BUILT = hasattr(sys, "frozen")
_COMPILER = ["--compile"] if _BUILT else ["-P", "-m", "footlight.compiler"]

#: The machine code that this process has loaded, by hash. It cannot be unloaded anyway.
_loaded: dict[str, Callable[..., int]] = {}


def user_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("Footlight", appauthor=False) / "compiled"


def folders(project_root: Path | None) -> list[Path]:
    """Where a project's loops may be kept, in order of preference."""
    own = [project_root / ".footlight" / "compiled"] if project_root and not _BUILT else []
    return [*own, user_folder()]


class Build:
    """The machine code of one loop, or its making."""

    def __init__(self, title: str, text: str, project_root: Path | None) -> None:
        self._digest = hashlib.sha256(text.encode()).hexdigest()[:20]
        stem = re.sub(r"\W", "_", title, flags=re.ASCII)[:60]
        self._file = _write(f"{stem}.{self._digest}.py", text, folders(project_root))
        self._kernel = _kernel(self._file, text)
        self._process: subprocess.Popen[bytes] | None = None
        self._started = False

    @property
    def needs_compiling(self) -> bool:
        """Whether the code is not there yet, and no process is at work on it."""
        return not self._started and self._digest not in _loaded and not self._kernel.ready

    @property
    def busy(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        """Compile in another process, where it takes neither the GIL nor numba's lock."""
        self._started = True
        if self._file.exists():
            engine = str(Path(__file__).parents[2])
            path = os.pathsep.join(filter(None, [engine, os.environ.get("PYTHONPATH")]))
            with suppress(OSError):
                self._process = subprocess.Popen(
                    [sys.executable, *_COMPILER, str(self._file)],
                    env=os.environ | {"PYTHONPATH": path},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def load(self) -> Callable[..., int]:
        """The loop. If no process has compiled it, that happens here and now."""
        if self._process is not None:
            self._process.wait()
        if self._digest not in _loaded:
            _loaded[self._digest] = self._kernel.load()
        return _loaded[self._digest]


def compile_file(file: Path) -> None:
    """Put the machine code of a generated file in the cache."""
    _kernel(file, read_text(file)).load()


def _kernel(file: Path, text: str) -> Any:
    # numba looks a function's module up by name when it loads the code.
    module = ModuleType(f"footlight_loop_{file.stem.rpartition('.')[2]}")
    module = sys.modules.setdefault(module.__name__, module)
    exec(compile(text, str(file), "exec", dont_inherit=True), vars(module))
    return Kernel(module.run)


def _write(name: str, text: str, places: list[Path]) -> Path:
    for folder in places:
        file = folder / name
        # With nowhere to write, the loop still runs; it is compiled again next time.
        with suppress(FootlightError, OSError):
            if not file.is_file() or file.read_bytes() != text.encode():
                _drop_old_versions(file)
                write_atomic(file, text.encode())
            return file
    return places[-1] / name


def _drop_old_versions(file: Path) -> None:
    versions = file.parent.glob(f"{file.name.partition('.')[0]}.*.py")
    for old in sorted(versions, key=os.path.getmtime, reverse=True)[_VERSIONS_KEPT - 1 :]:
        for code in old.parent.glob(f"__pycache__/footlight_loop_{old.stem.rpartition('.')[2]}.*"):
            code.unlink()
        old.unlink()
