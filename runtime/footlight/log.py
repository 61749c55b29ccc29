"""Messages for the user: what the console shows."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Literal

import msgspec

from footlight.errors import FootlightError
from footlight.places import is_engine_file, shown_path

Level = Literal["info", "warning", "error"]

_DEEPEST_FRAMES = 30

#: Each is asked for a sentence that says how to mend a script's error, and may give none.
explainers: list[Callable[[BaseException], str]] = []


class Entry(msgspec.Struct, frozen=True, gc=False):
    """One message. `path` is relative to the project when the file is inside it."""

    level: Level
    text: str
    path: str | None = None
    line: int | None = None
    details: str = ""

    def __str__(self) -> str:
        return str(FootlightError(self.text, self.path, self.line))

    def __contains__(self, text: str) -> bool:
        return text in str(self)


class Log:
    """Hands each message to its listeners, and keeps none."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = root
        self.listeners: list[Callable[[Entry], None]] = []

    def add(self, entry: Entry) -> None:
        for listener in tuple(self.listeners):
            listener(entry)

    def info(self, text: str, path: str | None = None, line: int | None = None) -> None:
        self.add(Entry("info", text, self.shown(path), line))

    def warning(self, text: str, path: str | None = None, line: int | None = None) -> None:
        self.add(Entry("warning", text, self.shown(path), line))

    def error(self, text: str, path: str | None = None, line: int | None = None) -> None:
        self.add(Entry("error", text, self.shown(path), line))

    def exception(
        self, error: BaseException, during: str = "", source: tuple[str, int] | None = None
    ) -> None:
        """Report an exception at the line of the user's code that led to it, or else `source`."""
        entry = self.describe(error, during)
        if entry.path is None and source is not None and not is_engine_file(source[0]):
            entry = Entry("error", entry.text, self.shown(source[0]), source[1], entry.details)
        self.add(entry)

    def describe(self, error: BaseException, during: str = "") -> Entry:
        """The entry that `exception` adds."""
        frames = [
            (frame.f_code.co_filename, line, frame.f_code.co_qualname)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if not is_engine_file(frame.f_code.co_filename)
            and "__tracebackhide__" not in frame.f_globals
        ][-_DEEPEST_FRAMES:]
        scripts = [frame for frame in frames if self.shown(frame[0]) != frame[0]]
        scripts = scripts or [frame for frame in frames if not _is_pythons(frame[0])]
        # Whatever called the first script, the editor or importlib, is not the user's.
        frames = frames[frames.index(scripts[0]) :] if scripts else []
        path, line = scripts[-1][:2] if scripts else (None, None)
        if isinstance(error, FootlightError):
            text = error.reason
            if error.path:
                path, line = error.path, error.line
        elif isinstance(error, SyntaxError) and error.filename:
            text, path, line = f"{type(error).__name__}: {error.msg}", error.filename, error.lineno
        else:
            text = traceback.format_exception_only(error)[0].strip()
        for explain in explainers:
            with suppress(Exception):  # Advice reads scripts' objects, and must not hide the error.
                if advice := explain(error):
                    # Python 3.12 and later make a guess of their own.
                    text = f"{text.partition('. Did you ')[0].rstrip('.')}. {advice}"
        details = [f"{self.shown(file)}:{number} in {name}" for file, number, name in frames[::-1]]
        if cause := error.__cause__:
            details.append(f"Caused by {traceback.format_exception_only(cause)[0].strip()}")
        text = f"{text} (in {during})" if during else text
        return Entry("error", text, self.shown(path), line, "\n".join(details))

    def shown(self, path: str | None) -> str | None:
        """A path as the user knows it."""
        return shown_path(path, self.root)


def _is_pythons(path: str) -> bool:
    return PurePath(path).is_relative_to(PurePath(traceback.__file__).parent)
