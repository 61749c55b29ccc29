"""Looks at what is on disk below a project's assets/, without reading any file."""

import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from footlight.assets.paths import ASSETS, is_ignored
from footlight.errors import FootlightError

MAX_FOLDER_DEPTH = 64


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
        self._root = root
        self._report = report

    def add(self, path: str) -> None:
        """Look at a file, or at a folder and all below it."""
        names = path.split("/")
        above = ("/".join(names[:depth]) for depth in range(2, len(names)))
        if any(map(is_ignored, names)) or any((self._root / up).is_symlink() for up in above):
            return
        self._visit(path)

    def _visit(self, path: str) -> None:
        location = f"{self._root}/{path}"
        try:
            status = os.stat(location, follow_symlinks=path == ASSETS)
            if stat.S_ISLNK(status.st_mode):
                target = Path(os.path.realpath(location))
                if not (target.is_relative_to(self._root) and target.is_file()):
                    raise FootlightError("A link is followed only to a file in the project.", path)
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
