"""Looks at what is on disk below a project's assets/, without reading any file."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from footlight.assets.paths import ASSETS, is_ignored
from footlight.errors import FootlightError

MAX_FOLDER_DEPTH = 64
OUTSIDE_LINK = "A link is followed only to a file in the project."
_WINDOWS_JUNCTION = 0xA0000003


class Stamp(NamedTuple):
    """What tells one version of a file from another."""

    size: int
    modified_ns: int
    inode: int


class Scan:
    """Gathers the files and folders at some paths. It follows no link out of the project."""

    def __init__(self, root: Path, report: Callable[[FootlightError], None]) -> None:
        self.files: dict[str, Stamp] = {}
        self.folders: set[str] = set()
        self._listings: dict[str, set[str]] = {}
        self._root = root
        self._report = report

    def add(self, path: str) -> None:
        """Look at a file, or at a folder and all below it."""
        folder = ASSETS
        for name in path.split("/")[1:]:
            if is_ignored(name) or name not in self._names_in(folder):
                return
            folder = f"{folder}/{name}"
        self._visit(path)

    def _names_in(self, folder: str) -> set[str]:
        """Windows and macOS also find a file under other spellings, which would pass for copies."""
        if folder not in self._listings:
            location = f"{self._root}/{folder}"
            self._listings[folder] = set()
            with suppress(OSError):
                if folder == ASSETS or not _is_link(os.lstat(location)):
                    self._listings[folder] = set(os.listdir(location))
        return self._listings[folder]

    def _visit(self, path: str) -> None:
        location = f"{self._root}/{path}"
        try:
            status = os.stat(location, follow_symlinks=path == ASSETS)
            if _is_link(status):
                target = Path(os.path.realpath(location))
                if not (target.is_relative_to(self._root) and target.is_file()):
                    raise FootlightError(OUTSIDE_LINK, path)
                status = target.stat()
            path.encode()
            if stat.S_ISREG(status.st_mode):
                self.files[path] = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
            elif stat.S_ISDIR(status.st_mode):
                if path.count("/") > MAX_FOLDER_DEPTH:
                    raise FootlightError(f"Folders nest over {MAX_FOLDER_DEPTH} deep.", path)
                self.folders.add(path)
                for name in os.listdir(location):
                    if not is_ignored(name):
                        self._visit(f"{path}/{name}")
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._report(FootlightError(f"This cannot be read: {error.strerror}.", path))
        except UnicodeEncodeError:
            shown = path.encode(errors="replace").decode()
            self._report(FootlightError("The name is not UTF-8. Rename the file.", shown))
        except FootlightError as error:
            self._report(error)


def _is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
