"""Errors that are the user's to mend, worded so that they need no engine traceback."""

import difflib
from collections.abc import Iterable
from os import PathLike
from pathlib import PurePath


class FootlightError(Exception):
    """A mistake in a project or a script. It prints as `path:line: reason`."""

    def __init__(
        self, reason: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.reason = reason
        self.path = None if path is None else PurePath(path).as_posix()
        self.line = line
        place = ":".join(str(part) for part in (self.path, line) if part is not None)
        super().__init__(f"{place}: {reason}" if place else reason)


class DestroyedError(FootlightError):
    """A destroyed object or component was used."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 batch" and "2 batches"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing."""
    nearest = difflib.get_close_matches(name, list(known), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""


def without_traceback(error: FootlightError) -> FootlightError:
    """A copy to keep. A traceback's frames would keep assets and worlds alive."""
    return FootlightError(error.reason, error.path, error.line)
