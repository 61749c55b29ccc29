"""Where code is, and whose: the game's, the engine's or a library's."""

import inspect
import sys
import sysconfig
from functools import lru_cache, partial
from pathlib import Path, PurePath
from types import FrameType
from typing import Any

#: The global that marks a module as a project's script. It holds the project's classes by name.
PROJECT_CLASSES = "__footlight_classes__"

_ENGINE = Path(__file__).parent
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "footlight_editor"}


def bare_function(callback: Any) -> Any:
    """The function inside any number of `partial`s."""
    while isinstance(callback, partial):
        callback = callback.func
    return callback


def source_of(callback: Any) -> tuple[str, int] | None:
    """The file and first line of a function, under its decorators, if it is written in Python."""
    code = getattr(inspect.unwrap(bare_function(callback)), "__code__", None)
    return code and (code.co_filename, code.co_firstlineno)


def calling_line() -> tuple[str | None, int | None]:
    """The file and line of the user's code that called into the engine."""
    frame: FrameType | None = sys._getframe(2)  # The caller may be the editor's.
    while frame is not None:
        if not is_engine_file(frame.f_code.co_filename):
            return frame.f_code.co_filename, frame.f_lineno
        frame = frame.f_back
    return None, None


@lru_cache(maxsize=1024)
def is_engine_file(path: str) -> bool:
    """Whether code from this file is left out of the tracebacks that users see."""
    return path.startswith("<frozen") or PurePath(path).is_relative_to(_ENGINE)


@lru_cache(maxsize=4096)
def is_game_file(path: str, root: Path | None = None) -> bool:
    """Whether code from this file is the user's. `root` is their project, wherever it lies."""
    file = PurePath(path)
    if root is not None and file.is_relative_to(root):
        return _LIBRARY_FOLDERS.isdisjoint(file.relative_to(root).parts)
    return not (
        path.startswith("<")
        or _LIBRARY_FOLDERS.intersection(file.parts)
        or file.is_relative_to(_ENGINE)
        or file.is_relative_to(sysconfig.get_path("stdlib"))
    )


@lru_cache(maxsize=1024)
def shown_path(path: str | None, root: Path | None) -> str | None:
    """A path as the user knows it: relative to their project, if it is inside."""
    if path is None or root is None or not PurePath(path).is_relative_to(root):
        return path
    return PurePath(path).relative_to(root).as_posix()
