"""Reading and writing the files of a project, with errors that name the place."""

import errno
import json
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from footlight.errors import FootlightError

MAX_TEXT_BYTES = 256 << 20
MAX_NESTING = 100
TOO_DEEP = f"Values nest over {MAX_NESTING} deep, the limit."
TEMPORARY_SUFFIX = ".footlight-tmp"

#: What some system refuses or misreads in a file's name.
UNSAFE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)',
    re.IGNORECASE,
)

#: Folders that a write must not make again once they are gone, such as an open project's.
fixed_folders: list[Path] = []

# Windows refuses to replace a file while a virus scanner, an indexer or a sync tool reads it.
_WINDOWS_BUSY = (5, 32)
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
# A worker that went through a long text in one call would hold up the game's frames.
_PIECE = 1 << 18
_CONFLICT_MARK = re.compile(r"^(<{7}|={7}|>{7})( |$)", re.MULTILINE)


class WriteError(FootlightError):
    """A file could not be written, and is as it was."""


def new_id() -> str:
    """A random id, so that two people's additions never collide in a merge."""
    return secrets.token_hex(6)


@contextmanager
def reading(path: Path, most_bytes: int, shown: str | Path) -> Iterator[None]:
    """Around the reading of a file: refuse one that is too large, and word the system's errors."""
    try:
        if path.stat().st_size > most_bytes:
            raise FootlightError(f"The file is over the limit of {most_bytes >> 20} MB.", shown)
        yield
    except OSError as error:
        raise FootlightError(f"The file cannot be read: {error.strerror}.", shown) from None


def read_text(path: Path, shown: str | None = None) -> str:
    """The UTF-8 text of a file. Errors call the file `shown`."""
    name = shown or path
    try:
        with reading(path, MAX_TEXT_BYTES, name):
            return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FootlightError("The text is not UTF-8. Save it as UTF-8.", name, line) from None


def refuse_conflict_marks(text: str, shown: str) -> None:
    """Raise if a merge left its marks in the text."""
    if mark := _CONFLICT_MARK.search(text):
        line = text.count("\n", 0, mark.start()) + 1
        raise FootlightError("A merge conflict is left here. Finish the merge.", shown, line)


def parse_json(text: str, shown: str) -> Any:
    """Parse JSON. Errors name the line."""
    few = len(text) < _PIECE and text.count("[") + text.count("{") <= MAX_NESTING
    if not few and _nesting(text) > MAX_NESTING:
        raise FootlightError(TOO_DEEP, shown)
    try:
        # A call of Python code now and then lets a worker give way to the game's frames.
        on_worker = threading.current_thread() is not threading.main_thread()
        return json.loads(text, object_hook=(lambda each: each) if on_worker else None)
    except json.JSONDecodeError as error:
        refuse_conflict_marks(text, shown)
        reason = f"This is not valid JSON: {error.msg} (column {error.colno})."
        raise FootlightError(reason, shown, error.lineno) from None
    except ValueError:
        raise FootlightError("A number has too many digits.", shown) from None


def _nesting(text: str) -> int:
    """How deep the brackets outside strings go."""
    deepest = depth = 0
    carried = b""  # An open string's quote, and an unpaired backslash.
    for start in range(0, len(text), _PIECE):
        piece = carried + text[start : start + _PIECE].encode(errors="replace")
        unescaped = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
        quotes = marks == ord('"')
        brackets = marks[~(np.logical_xor.accumulate(quotes) | quotes)]
        changes = ((brackets == ord("[")) | (brackets == ord("{"))) * 2 - 1
        deepest = max(deepest, depth + int(np.cumsum(changes).max(initial=0)))
        depth += int(changes.sum())
        carried = b'"' * (int(np.count_nonzero(quotes)) % 2) + b"\\" * unescaped.endswith(b"\\")
    return deepest


def refuse_newer_format(found: object, known: int, shown: str) -> None:
    """Raise unless `found` is a format version that this Footlight reads."""
    if type(found) is not int or found < 1:
        raise FootlightError(f'"format" must be a number such as {known}, not {found!r}.', shown)
    if found > known:
        reason = f"The file has format {found}, and this Footlight reads up to format {known}."
        raise FootlightError(f"{reason} Upgrade Footlight to open it.", shown)


def write_atomic(path: Path, content: str | bytes, shown: str | None = None) -> None:
    """Replace a file whole, or raise and leave it as it was."""
    if isinstance(content, str):
        # JSON can hold half of a surrogate pair, but only as the escape that it was read from.
        content = content.encode(errors="backslashreplace")
    target = path.resolve()  # A link stays a link.
    temporary = target.with_name(f".{new_id()}{TEMPORARY_SUFFIX}")
    try:
        for folder in fixed_folders:
            if target.is_relative_to(folder) and not folder.is_dir():
                raise OSError(f"{folder} has been moved, renamed or deleted")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "It is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            _replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        reason = f"The file cannot be written: {error.strerror or error}."
        raise WriteError(reason, shown or path) from None


def _replace(source: Path, target: Path) -> None:
    for pause in _PAUSES:
        try:
            return os.replace(source, target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _WINDOWS_BUSY:
                raise
        time.sleep(pause)
    os.replace(source, target)
