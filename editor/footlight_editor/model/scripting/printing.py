"""Sending what scripts print to the console."""

import sys
from collections import deque
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, TextIO

from footlight.log import Entry, Level, Log
from footlight.profiling import marker
from footlight.profiling.profiler import active

_LONGEST_UNFINISHED = 10_000
_MOST_PIECES, _LONGEST_PIECE = 30, 200


class ScriptStream:
    """Stands in for `sys.stdout` or `sys.stderr`. What no script wrote goes where it went."""

    def __init__(self, name: str, level: Level, log: Log, is_script: Callable[[str], bool]) -> None:
        self._name = name
        self._level = level
        self._log = log
        self._is_script = is_script
        self._original: TextIO | None = None
        self._marker = marker("Console", "Editor")
        #: The pieces of a line that has not ended, and the script's code that began it.
        self._unfinished: deque[str] = deque()
        self._writer: CodeType | None = None
        self._place: tuple[str | None, int | None] = (None, None)

    def install(self) -> None:
        """Take the stream's place, also if something else has taken it since."""
        if not self._is_in_use():
            self._original = getattr(sys, self._name)
            setattr(sys, self._name, self)

    def remove(self) -> None:
        """Give the stream its place back."""
        self.end_line()
        self._is_script = lambda _: False
        if getattr(sys, self._name) is self:
            setattr(sys, self._name, self._original)

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        frame: FrameType | None = sys._getframe(1)
        pieces, known = self._unfinished, frame and frame.f_code is self._writer
        if known and len(pieces) < _MOST_PIECES and len(text) < _LONGEST_PIECE and "\n" not in text:
            pieces.append(text)  # `print` writes each of its arguments by itself.
            return len(text)
        while not known and frame is not None and not self._is_script(frame.f_code.co_filename):
            # pdb holds the editor, so what it says must go to the terminal.
            frame = None if frame.f_globals.get("__name__") == "pdb" else frame.f_back
        if frame is None:
            return self._original.write(text) if self._original else len(text)
        profiler = active.profiler
        if profiler:  # The console's time and memory are not the script's.
            profiler.begin(self._marker)
        try:
            if not pieces:
                self._writer = frame.f_code
                self._place = self._log.shown(frame.f_code.co_filename), frame.f_lineno
            elif len(pieces) >= _MOST_PIECES:
                pieces = self._unfinished = deque(["".join(pieces)])
            pieces.append(text)
            if text.endswith("\n") or sum(map(len, pieces)) > _LONGEST_UNFINISHED:
                self.end_line()
        finally:
            if profiler:
                profiler.end()
        return len(text)

    def end_line(self) -> None:
        """Log what has been written, even with no line break after it."""
        text, self._writer = "".join(self._unfinished), None
        self._unfinished.clear()
        if text:
            self._log.add(Entry(self._level, text.removesuffix("\n"), *self._place))

    def flush(self) -> None:
        if self._original:
            self._original.flush()

    def close(self) -> None:
        """A script must not close the editor's own stream."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def _is_in_use(self) -> bool:
        stream = getattr(sys, self._name)
        while isinstance(stream, ScriptStream) and stream is not self:
            stream = stream._original
        return stream is self
