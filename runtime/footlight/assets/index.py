"""Which files a project has, and their ids. It makes .meta files, and follows moves and copies."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from footlight.assets.meta import META, meta_text, read_meta
from footlight.assets.paths import ASSETS, parent_of
from footlight.assets.scan import Scan, Stamp
from footlight.assets.schema import checked
from footlight.errors import FootlightError
from footlight.files import new_id, parse_json, read_text, write_atomic

_LAST_SEEN = ".footlight/assets.json"


@dataclass(slots=True)
class AssetFile:
    """One version of a file. `id` is None if no importer reads it; `error` is its .meta's."""

    path: str
    stamp: Stamp
    meta_stamp: Stamp | None
    id: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    error: FootlightError | None = None


@dataclass
class Difference:
    """What a look at the disk found. A changed file is in both `before` and `after`."""

    before: list[AssetFile] = field(default_factory=list)
    after: list[AssetFile] = field(default_factory=list)
    folders: set[str] = field(default_factory=set)


class AssetIndex:
    """The files below assets/, by path and by id, and each folder's children."""

    def __init__(
        self,
        root: Path | None,
        report: Callable[[FootlightError], None],
        importable: Callable[[str], object],
        read_only: bool = False,
    ) -> None:
        self.files: dict[str, AssetFile] = {}
        self.by_id: dict[str, AssetFile] = {}
        self.children: dict[str, set[str]] = {ASSETS: set()}
        self._report = report
        self._importable = importable
        self._read_only = read_only
        self._on_disk = root is not None
        self._root = root or Path()
        # Sizes and times of files that are gone, by which one is known again under a new name.
        self._last_seen: dict[str, tuple[int, int]] = {}
        if self._on_disk:
            self._last_seen = self._read_last_seen()
            self._remembered = dict(self._last_seen)
            self.sync([ASSETS])
            self.remember()

    def walk(self, path: str) -> Iterator[str]:
        """`path` and every file and folder below it."""
        yield path
        for child in self.children.get(path, ()):
            yield from self.walk(child)

    def sync(self, paths: Iterable[str]) -> Difference:
        """Bring the index up to date with the disk at some files and folders."""
        if not self._on_disk:
            return Difference()
        scan = Scan(self._root, self._report)
        scope = {path.removesuffix(META) for path in paths}
        known: set[str] = set()
        for path in sorted(scope):
            if path not in known and parent_of(path) not in scan.folders:
                known.update(self.walk(path))
                scan.add(path)
                scan.add(path + META)
        found = {
            path: AssetFile(path, stamp, scan.files.get(path + META))
            for path, stamp in scan.files.items()
            if not path.endswith(META)
        }
        earlier = {path: self.files[path] for path in known if path in self.files}
        same = self._same
        difference = Difference(
            before=[old for path, old in earlier.items() if not same(old, found.get(path))],
            after=[new for path, new in found.items() if not same(new, earlier.get(path))],
            folders=(scan.folders ^ (known & self.children.keys())) - {ASSETS},
        )
        self._replace(difference)
        self._identify(difference.after, earlier)
        return difference

    def remember(self) -> None:
        """Note sizes and times, so that a file renamed while Footlight is closed is found again."""
        seen = {path: file.stamp[:2] for path, file in self.files.items() if file.id}
        writable = self._on_disk and not self._read_only
        if writable and seen != self._remembered and (self._root / ASSETS).is_dir():
            self._remembered = seen
            with suppress(FootlightError):
                write_atomic(self._root / _LAST_SEEN, json.dumps(seen))

    def _read_last_seen(self) -> dict[str, tuple[int, int]]:
        try:
            data = parse_json(read_text(self._root / _LAST_SEEN), _LAST_SEEN)
            return checked(data, dict[str, tuple[int, int]], _LAST_SEEN)
        except FootlightError:
            return {}

    def _replace(self, difference: Difference) -> None:
        for old in difference.before:
            del self.files[old.path]
            self.children[parent_of(old.path)].discard(old.path)
            if old.id:
                del self.by_id[old.id]
                self._last_seen[old.path] = old.stamp[:2]
        for folder in sorted(difference.folders, reverse=True):
            if self.children.pop(folder, None) is not None:
                self.children[parent_of(folder)].discard(folder)
            else:
                self.children[folder] = set()
        # Folders that were just added are linked to their parents here, along with the files.
        added = [folder for folder in difference.folders if folder in self.children]
        for path in added + [new.path for new in difference.after]:
            while path != ASSETS and path not in self.children.setdefault(parent_of(path), set()):
                self.children[parent_of(path)].add(path)
                path = parent_of(path)
        self.files.update((new.path, new) for new in difference.after)

    def _identify(self, files: list[AssetFile], earlier: dict[str, AssetFile]) -> None:
        for file in files:
            self._last_seen.pop(file.path, None)
        importable = [file for file in files if self._importable(file.path)]
        self._fetch_metas_left_behind(
            [file for file in importable if not file.meta_stamp and file.path not in earlier]
        )
        for file in importable:
            self._read_meta(file, earlier.get(file.path))
        claims = Counter(file.meta.get("id") for file in importable)
        contested = [file for file in importable if file.meta and claims[file.meta["id"]] > 1]
        for file in sorted(contested, key=self._seniority) + importable:
            if file.id is None:
                self._give_id(file)

    def _fetch_metas_left_behind(self, newcomers: list[AssetFile]) -> None:
        """A rename keeps a file's size and time, so those link it to the .meta that it left."""

        def likeness(path: str, seen: tuple[int, int]) -> tuple:
            return PurePosixPath(path).suffix.lower(), *seen

        if not newcomers or not self._last_seen or self._read_only:
            return
        gone = {likeness(path, seen): path for path, seen in self._last_seen.items()}
        counts = Counter(likeness(path, seen) for path, seen in self._last_seen.items())
        counts.update(likeness(file.path, file.stamp[:2]) for file in newcomers)
        for file in newcomers:
            key = likeness(file.path, file.stamp[:2])
            if key not in gone or counts[key] != 2:
                continue
            old = gone[key]
            scan = Scan(self._root, self._report)
            if old.startswith(ASSETS + "/"):
                scan.add(old + META)
            if scan.files and old not in self.files and not (self._root / old).exists():
                with suppress(OSError):
                    (self._root / (old + META)).rename(self._root / (file.path + META))
                    file.meta_stamp = scan.files[old + META]
                    del self._last_seen[old]

    def _read_meta(self, file: AssetFile, earlier: AssetFile | None) -> None:
        # With its .meta deleted or broken, a file goes on being who it was.
        file.meta = earlier.meta if earlier else {}
        if file.meta_stamp:
            try:
                file.meta = read_meta(self._root / (file.path + META), file.path + META)
            except FootlightError as error:
                file.error = error
                self._report(error)

    def _seniority(self, file: AssetFile) -> tuple:
        try:
            created = (self._root / (file.path + META)).stat().st_ctime_ns
        except OSError:
            created = 0
        return file.meta.get("path") != file.path, created, len(file.path), file.path

    def _give_id(self, file: AssetFile) -> None:
        claimed = file.meta.get("id")
        kept = claimed if claimed not in self.by_id else None
        file.id = kept or new_id()
        in_order = kept and file.meta_stamp and file.meta.get("path", file.path) == file.path
        if not in_order and (file.error or not self._write_meta(file, file.id)) and not kept:
            # The id cannot be stored, so it is made from the path to be the same next time.
            file.id = hashlib.sha256(file.path.encode()).hexdigest()[:12]
            while file.id in self.by_id:
                file.id += "0"
        file.meta = {**file.meta, "id": file.id}
        self.by_id[file.id] = file

    def _write_meta(self, file: AssetFile, asset_id: str) -> bool:
        if self._read_only:
            return False
        target = self._root / (file.path + META)
        try:
            content = meta_text(asset_id, file.path, file.meta).encode()
            if file.meta_stamp:
                write_atomic(target, content)
            else:
                _create(target, content)
            status = target.stat()
        except (OSError, FootlightError, UnicodeEncodeError):
            return False
        file.meta_stamp = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
        return True

    def _same(self, file: AssetFile, other: AssetFile | None) -> bool:
        if other is None or (file.stamp, file.meta_stamp) != (other.stamp, other.meta_stamp):
            return False
        # A file seen before its importer was registered still needs its id.
        return bool(file.id or other.id or not self._importable(file.path))


def _create(target: Path, content: bytes) -> None:
    """Unlike a replacement, this never overwrites a .meta that another program has just made."""
    with target.open("xb", buffering=0) as file:
        try:
            file.write(content)
        except OSError:
            file.close()
            target.unlink()
            raise
