"""The files that an import makes, and how they go into a project without harming what is there."""

from __future__ import annotations

import hashlib
import json
import posixpath
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from footlight.sdk import (
    AssetDatabase,
    FootlightError,
    is_ignored,
    meta_text,
    read_meta,
    write_atomic,
)
from footlight_unity.notes import Note

#: Text, bytes, a file to copy, or what makes the bytes when they are needed.
Content = str | bytes | Path | Callable[[], bytes]

#: The key in a .meta file that tells whether the asset is still as an import left it.
_FINGERPRINT = "imported"
_NOT_SETTINGS = ("format", "id", "path", _FINGERPRINT)
_CHANGED_IN_BOTH = "It has changed here and in Unity. Delete it and import again to get Unity's."
_WRITERS = 8


class _File(NamedTuple):
    content: Content
    settings: dict[str, Any]


class Output:
    """An asset's id is its GUID, so a second import finds it wherever the user has moved it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.notes: list[Note] = []
        #: The path of each asset, by id.
        self.paths: dict[str, str] = {}
        self.files: dict[str, _File] = {}
        self._existing: dict[str, str] = {}
        self._taken: set[str] = set()
        if (root / "assets").is_dir():
            with closing(AssetDatabase(root)) as database:
                database.read_only = True
                self._existing = {key: file.path for key, file in database.index.by_id.items()}
                self._taken = {path.casefold() for path in database.paths()}

    def place(self, asset_id: str, wanted: str) -> dict[str, str]:
        """Give an asset a path, given the one below assets/ that it would like. Returns its ref."""
        if asset_id not in self.paths:
            self.paths[asset_id] = self._existing.get(asset_id) or self._free_path(wanted)
        return {"asset": asset_id, "path": self.paths[asset_id]}

    def add(self, asset_id: str, content: Content, settings: dict[str, Any] | None = None) -> None:
        """Give a placed asset its content."""
        self.files[asset_id] = _File(content, settings or {})

    def write(self, progress: Callable[[str, int, int], None]) -> list[str]:
        """Write what is new or changed. Returns the paths of the assets that are now in place."""
        placed = []
        for number, (asset_id, file) in enumerate(self.files.items()):
            if callable(file.content):  # Here, since PySide is not safe to begin on two threads.
                progress(f"Drawing {self.paths[asset_id]}", number, len(self.files))
                self.add(asset_id, file.content(), file.settings)
        # Most of the time goes on waiting for the disk, which takes several files at once.
        pool = ThreadPoolExecutor(_WRITERS)
        try:
            for number, (path, note) in enumerate(pool.map(self._write, self.files)):
                progress(f"Writing {path}", number, len(self.files))
                self.notes += [note] if note else []
                placed += [] if note and note.kind == "refused" else [path]
        finally:
            pool.shutdown(cancel_futures=True)
        return placed

    def _write(self, asset_id: str) -> tuple[str, Note | None]:
        path, file = self.paths[asset_id], self.files[asset_id]
        try:
            content = bytes_of(file.content)
        except OSError as error:
            return path, Note("refused", f"It cannot be read: {error.strerror}.", error.filename)
        mark = _fingerprint(content, file.settings)
        if asset_id in self._existing:
            was, now = self._marks(path)
            if was == mark:
                return path, None
            if was != now:
                return path, Note("kept", _CHANGED_IN_BOTH, path)
        meta = meta_text(asset_id, path, file.settings | {_FINGERPRINT: mark})
        # The id goes first, or an editor that is watching would make one up.
        write_atomic(self.root / f"{path}.meta", meta, f"{path}.meta")
        write_atomic(self.root / path, content, path)
        return path, None

    def _marks(self, path: str) -> tuple[str | None, str]:
        """An asset's fingerprint as an import left it, and as it is now."""
        try:
            meta = read_meta(self.root / f"{path}.meta", path)
            settings = {key: meta[key] for key in meta if key not in _NOT_SETTINGS}
            return meta.get(_FINGERPRINT), _fingerprint((self.root / path).read_bytes(), settings)
        except (FootlightError, OSError):
            return None, ""

    def _free_path(self, wanted: str) -> str:
        names = wanted.encode(errors="replace").decode().replace("\\", "_").split("/")
        path = "/".join(["assets", *(f"_{name}_" if is_ignored(name) else name for name in names)])
        stem, ending = posixpath.splitext(path)
        for number in count(2):
            if path.casefold() not in self._taken and not (self.root / path).exists():
                break
            path = f"{stem} {number}{ending}"
        self._taken.add(path.casefold())
        return path


def plain_name(name: str) -> str:
    """An object's name as a file's name that every system allows."""
    return re.sub(r"[^\w -]", "_", name[:60])


def id_for(key: str) -> str:
    """An id for an asset that Unity has no file for, which is the same at every import."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


def bytes_of(content: Content) -> bytes:
    """A file's content. Raises OSError if it is to be copied and cannot be read."""
    if callable(content):
        return content()
    if isinstance(content, Path):
        return content.read_bytes()
    return content.encode(errors="replace") if isinstance(content, str) else content


def _fingerprint(content: bytes, settings: dict[str, Any]) -> str:
    digest = hashlib.sha256(content)
    digest.update(json.dumps(settings, sort_keys=True).encode())
    return digest.hexdigest()[:16]
