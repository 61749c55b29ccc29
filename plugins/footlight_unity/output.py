"""The files that an import makes, and how they go into a project without harming what is there."""

from __future__ import annotations

import hashlib
import json
import posixpath
import re
from collections.abc import Callable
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
            path = self.paths[asset_id]
            progress(f"Writing {path}", number, len(self.files))
            try:
                content = bytes_of(file.content)
            except OSError as error:
                reason = f"{file.content} cannot be read: {error.strerror}."
                self.notes.append(Note("refused", reason, path))
                continue
            mark = _fingerprint(content, file.settings)
            if asset_id not in self._existing or self._may_replace(path, mark):
                meta = meta_text(asset_id, path, file.settings | {_FINGERPRINT: mark})
                # The id goes first, or an editor that is watching would make one up.
                write_atomic(self.root / f"{path}.meta", meta, f"{path}.meta")
                write_atomic(self.root / path, content, path)
            placed.append(path)
        return placed

    def _may_replace(self, path: str, new_mark: str) -> bool:
        try:
            meta = read_meta(self.root / f"{path}.meta", path)
            if meta.get(_FINGERPRINT) == new_mark:
                return False
            settings = {key: meta[key] for key in meta if key not in _NOT_SETTINGS}
            if meta.get(_FINGERPRINT) == _fingerprint((self.root / path).read_bytes(), settings):
                return True
        except (FootlightError, OSError):
            pass
        text = "It has changed both here and in Unity. Delete it and import again to get Unity's."
        self.notes.append(Note("kept", text, path))
        return False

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
