"""A built game's log file: all that it prints, its errors, and the stack if it crashes."""

from __future__ import annotations

import faulthandler
import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

#: A script that fails on every frame must not fill the player's disk.
MOST_CHARACTERS = 10_000_000


class LogFile:
    """Keeps the last run's file beside the new one."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            path.replace(path.with_stem(f"{path.stem}-previous"))
        self.file = path.open("w", buffering=1, encoding="utf-8", errors="backslashreplace")
        self._room = MOST_CHARACTERS

    def write(self, text: str) -> None:
        if self._room > 0:
            ending = "\nThe log is full, and ends here.\n" * (len(text) >= self._room)
            with suppress(OSError):
                self.file.write(text[: self._room] + ending)
            self._room -= len(text)


class Copying(io.TextIOBase):
    """Stands for stdout or stderr. A game that was not started from a console has none."""

    encoding = "utf-8"

    def __init__(self, console: TextIO | None, log: LogFile) -> None:
        self._console, self._log = console, log

    def write(self, text: str) -> int:
        self._log.write(text)
        if self._console is not None:
            with suppress(OSError, ValueError):
                self._console.write(text)
                self._console.flush()
        return len(text)


def start_logging(path: Path) -> None:
    """Copy stdout and stderr to a file. With nowhere to write, the game runs without one."""
    with suppress(OSError):
        log = LogFile(path)
        sys.stdout, sys.stderr = Copying(sys.stdout, log), Copying(sys.stderr, log)
        faulthandler.enable(log.file)
