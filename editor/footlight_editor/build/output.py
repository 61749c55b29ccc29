"""The folder and the zip that a build leaves. The earlier ones stay until the new are whole."""

from __future__ import annotations

import json
import os
import shutil
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from footlight.errors import FootlightError

#: Marks a folder as a build's, and lists what the build put there.
RECORD = ".footlight-build"
COMPRESSION = zipfile.ZIP_DEFLATED
_ZIP_MARK = b"Made with Footlight"


class Output:
    """A build is put together in `fresh`, inside `work`, and `publish` moves it to `folder`."""

    def __init__(self, parent: Path, name: str) -> None:
        self.folder, self.zip = parent / name, parent / f"{name}.zip"
        self.work = parent / f".{name}.footlight-building"
        self.fresh, self.fresh_zip = self.work / name, self.work / self.zip.name
        self._earlier = self.work / "earlier"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Make `work` for the length of a block, and keep other builds out."""
        parent = self.work.parent
        if not parent.exists():
            parent.mkdir(parents=True)
            (parent / ".gitignore").write_text("*\n")
        lock = QLockFile(f"{self.work}.lock")
        lock.setStaleLockTime(0)
        if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
            raise FootlightError("Another build is at work on this folder.", self.folder)
        try:
            self._clear_up()  # After a build that was killed.
            self._refuse_others_files()
            self.work.mkdir()
            yield
        finally:
            with suppress(OSError):
                self._clear_up()
            lock.unlock()

    def publish(self) -> None:
        """Files that the user has added to the earlier folder go on into the new one."""
        self._refuse_others_files()
        (self.fresh / RECORD).write_text(json.dumps(list(files_in(self.fresh))))
        if self.folder.exists():
            made = {RECORD, *_recorded(self.folder)}
            for path in set(files_in(self.folder)) - made:
                if not os.path.lexists(self.fresh / path):
                    (self.fresh / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(self.folder / path, self.fresh / path, follow_symlinks=False)
            self.folder.rename(self._earlier)
        self.fresh.rename(self.folder)
        self.fresh_zip.replace(self.zip)

    def _refuse_others_files(self) -> None:
        way_out = "Move it, or choose another folder."
        if os.path.lexists(self.folder):
            ours = (self.folder / RECORD).is_file() and not self.folder.is_symlink()
            if not ours:
                raise FootlightError(f"This is not an earlier build. {way_out}", self.folder)
        if os.path.lexists(self.zip) and not _is_our_zip(self.zip):
            raise FootlightError(f"This is not an earlier build's zip. {way_out}", self.zip)

    def _clear_up(self) -> None:
        if self._earlier.exists() and self.fresh_zip.exists():  # It stopped inside `publish`.
            if self.folder.exists() and not self.fresh.exists():
                self.folder.rename(self.fresh)
            self._earlier.rename(self.folder)
        if self.work.exists():
            remove_tree(self.work)


def remove_tree(folder: Path) -> None:
    """As `shutil.rmtree`, read-only or not."""
    for parent, _, names in os.walk(folder):
        for path in [parent, *(os.path.join(parent, name) for name in names if os.name == "nt")]:
            os.chmod(path, stat.S_IRWXU)
    shutil.rmtree(folder)


def files_in(folder: Path) -> Iterator[str]:
    """The files and links below a folder, by their paths from it."""
    for parent, folders, names in os.walk(folder):
        folders.sort()
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        for name in sorted(names + links):
            yield Path(parent, name).relative_to(folder).as_posix()


def size_of(folder: Path) -> int:
    return sum((folder / path).lstat().st_size for path in files_in(folder))


def add_to_zip(
    archive: Path, folder: Path, paths: Iterable[str], report: Callable[[int], object]
) -> None:
    """Add files of a folder, under the folder's name. `report` is told the bytes done."""
    done = 0
    with zipfile.ZipFile(archive, "a") as zipped:
        zipped.comment = _ZIP_MARK
        for path in paths:
            file, name = folder / path, f"{folder.name}/{path}"
            if file.is_symlink():  # A macOS bundle has many.
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (stat.S_IFLNK | 0o755) << 16
                zipped.writestr(entry, os.readlink(file))
                continue
            entry = zipfile.ZipInfo.from_file(file, name, strict_timestamps=False)
            entry.compress_type = COMPRESSION
            with file.open("rb") as source, zipped.open(entry, "w") as target:
                while block := source.read(1 << 20):
                    target.write(block)
                    report(done := done + len(block))


def _recorded(folder: Path) -> list[str]:
    try:
        return [str(path) for path in json.loads((folder / RECORD).read_bytes())]
    except (ValueError, TypeError):
        raise FootlightError("This is damaged. Move its folder away.", folder / RECORD) from None


def _is_our_zip(file: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as zipped:
        return zipped.comment == _ZIP_MARK
    return False
