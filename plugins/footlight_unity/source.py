"""The files of a Unity project, found by the GUIDs in their .meta files. They are only read."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from footlight.sdk import FootlightError, read_text
from footlight_unity.notes import Note
from footlight_unity.reader import Document, parse_yaml, read_documents

_FOLDERS = ("Assets", "Packages")
_PACKAGE_CACHE = "Library/PackageCache"
_PACKAGE_LISTS = ("Packages/manifest.json", "Packages/packages-lock.json")
_GUID = re.compile(rb"\bguid: *['\"]?([0-9a-fA-F]{32})")


class SourceAsset:
    """A file or folder of the source. `present` is false where only its .meta file is there."""

    def __init__(self, guid: str, file: Path, path: str, present: bool) -> None:
        self.guid = guid
        self.file = file
        #: From the top of the Unity project, such as "Assets/Menu.prefab".
        self.path = path
        self.present = present
        self.name = file.stem
        self.ending = file.suffix.lower()

    @cached_property
    def documents(self) -> list[Document]:
        """Raises if it is not a readable text asset."""
        if not self.present:
            raise FootlightError("The file is absent: only its .meta file is there.", self.path)
        return read_documents(self.file, self.path)

    @cached_property
    def main(self) -> dict[str, Any]:
        """The fields of its main object, or none if it cannot be read."""
        try:
            documents = self.documents
        except FootlightError:
            return {}
        mains = [each for each in documents if each.file_id == f"{each.class_id}00000"]
        return (mains or documents)[0].fields if documents else {}

    @cached_property
    def importer(self) -> dict[str, Any]:
        """The import settings in its .meta file. Raises if that is damaged."""
        file, shown = Path(f"{self.file}.meta"), f"{self.path}.meta"
        data = parse_yaml(read_text(file, shown), shown) if file.is_file() else {}
        blocks = data.items() if type(data) is dict else ()
        return next((v for k, v in blocks if k.endswith("Importer") and type(v) is dict), {})

    def forget(self) -> None:
        """Free what was read."""
        for name in ("documents", "main", "importer"):
            vars(self).pop(name, None)


class UnityProject:
    """The project that a file or folder is in; failing that, the files around it."""

    def __init__(self, source: Path, notes: list[Note]) -> None:
        if not source.exists():
            raise FootlightError("There is no such file or folder.", source)
        self.source = source = source.resolve()
        self.notes = notes
        self._by_guid: dict[str, SourceAsset] = {}
        self._cache_searched = False
        root = _project_root(source)
        self.is_project = root is not None
        self.root = root or _top_with_meta(source)
        if root is not None:
            tops = [root / name for name in _FOLDERS]
            found = (asset for top in tops for asset in self._walk(top))
            self.assets = [each for each in found if each.path not in _PACKAGE_LISTS]
        else:
            deep = source.is_dir() or Path(f"{source}.meta").exists()
            self.assets = list(self._walk(self.root, deep))
        #: What the user asked for.
        self.chosen = [each for each in self.assets if each.file.is_relative_to(source)]
        if not self.chosen and source != self.root:  # It is in a folder that Unity passes over.
            is_folder = source.is_dir()
            self.chosen = list(self._walk(source)) if is_folder else [self._add(source, True)]

    def find(self, guid: str) -> SourceAsset | None:
        """The asset with this GUID, which may be in a package that Unity has fetched."""
        if guid not in self._by_guid and not self._cache_searched:
            self._cache_searched = True
            for _ in self._walk(self.root / _PACKAGE_CACHE):
                pass
        return self._by_guid.get(guid)

    def settings(self, name: str) -> SourceAsset:
        """One of the files in ProjectSettings, which may be absent."""
        file = self.root / "ProjectSettings" / f"{name}.asset"
        return SourceAsset("", file, f"ProjectSettings/{file.name}", self._is_within(file))

    def _walk(self, top: Path, deep: bool = True) -> Iterator[SourceAsset]:
        waiting = [top] if top.is_dir() else []
        while waiting:
            folder = waiting.pop()
            try:
                entries = {entry.name: entry for entry in os.scandir(folder)}
            except OSError as error:
                self._refuse(folder, f"The folder cannot be read: {error.strerror}.")
                continue
            metas = {name[:-5] for name in entries if name.endswith(".meta")}
            for name in sorted(metas | {name for name in entries if not name.endswith(".meta")}):
                if name.startswith(".") or name.endswith("~") or not name:
                    continue
                entry, file = entries.get(name), folder / name
                if entry is not None and entry.is_dir(follow_symlinks=False):
                    waiting += [file] * deep
                elif entry and not (entry.is_file(follow_symlinks=False) or self._is_within(file)):
                    self._refuse(file, "Links are followed only to files of the same project.")
                    continue
                yield self._add(file, entry is not None)

    def _add(self, file: Path, present: bool) -> SourceAsset:
        path = file.relative_to(self.root).as_posix()
        guid = _guid_of(file)
        if guid is None and os.path.exists(f"{file}.meta"):
            text = "Its .meta file has no GUID, so what refers to it does not find it."
            self.notes.append(Note("lost", text, path))
        if guid in self._by_guid and not path.startswith(_PACKAGE_CACHE):
            first = self._by_guid[guid]
            if present and not first.present:
                del self._by_guid[guid]
            else:
                text = f"It has the GUID of {first.path}, which references are taken to mean."
                self.notes.append(Note("assumed", text, path))
                guid = None
        guid = guid or hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
        return self._by_guid.setdefault(guid, SourceAsset(guid, file, path, present))

    def _is_within(self, file: Path) -> bool:
        return os.path.isfile(file) and file.resolve().is_relative_to(self.root)

    def _refuse(self, file: Path, reason: str) -> None:
        self.notes.append(Note("lost", reason, file.relative_to(self.root).as_posix()))


def _guid_of(file: Path) -> str | None:
    meta = f"{file}.meta"
    try:
        if not os.path.isfile(meta):
            return None
        with open(meta, "rb") as stream:
            found = _GUID.search(stream.read(1024))
    except OSError:
        return None
    return found[1].decode().lower() if found else None


def _project_root(source: Path) -> Path | None:
    def has_assets(folder: Path) -> bool:
        # By the listing, since some systems would also find a Footlight project's assets/.
        return (folder / "Assets").is_dir() and "Assets" in os.listdir(folder)

    if source.is_dir() and has_assets(source) and not Path(f"{source}/Assets.meta").exists():
        tops = [source]
    else:
        tops = []
    inside = (each for each in (source, *source.parents) if each.name in _FOLDERS)
    tops += [each.parent for each in inside if has_assets(each.parent)]
    # A project may have a folder of its own called Assets, further down.
    sure = (top for top in tops if (top / "ProjectSettings").is_dir())
    return next(sure, tops[-1] if tops else None)


def _top_with_meta(source: Path) -> Path:
    """Outside a project, as in a package, the folders that belong together have .meta files."""
    top = source if source.is_dir() else source.parent
    while top != top.parent and Path(f"{top}.meta").is_file():
        top = top.parent
    return top
