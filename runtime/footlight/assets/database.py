"""The asset database: finds, loads and reloads a project's assets."""

from __future__ import annotations

import difflib
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

import msgspec

from footlight.assets.asset import Asset, note_change
from footlight.assets.atlas import Atlases
from footlight.assets.cache import AssetCache, Handle
from footlight.assets.importers import Importer, importers_for
from footlight.assets.index import AssetIndex, Difference
from footlight.assets.live import LiveAssets, Request, Target
from footlight.assets.loading import Loader, Loading
from footlight.assets.meta import META
from footlight.assets.paths import ASSETS, asset_path, natural_order
from footlight.assets.settings import AssetSettings
from footlight.assets.sprite import built_in_sprite
from footlight.assets.texture import Texture
from footlight.errors import FootlightError, without_traceback
from footlight.files import write_atomic

if TYPE_CHECKING:
    from footlight.assets.watcher import Watcher

A = TypeVar("A", bound=Asset)
PathText = str | PathLike[str]


@dataclass(frozen=True)
class Changes:
    """What happened on disk, as paths such as "assets/ship.py".

    `changed` has the files that are new, or whose content or settings differ. `moved` maps old
    paths to new for assets that kept their id; those are not in `removed`. `folders` came or
    went. `own` is true when this process made the change itself.
    """

    changed: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()
    moved: Mapping[str, str] = field(default_factory=dict)
    folders: frozenset[str] = frozenset()
    own: bool = False

    @property
    def paths(self) -> set[str]:
        """Every file concerned, under its old name and its new."""
        return {*self.changed, *self.removed, *self.moved, *self.moved.values()}

    def __bool__(self) -> bool:
        return bool(self.changed or self.removed or self.moved or self.folders)


class AssetDatabase:
    """The assets of a project. Each is one object for as long as anything refers to it.

    `listeners` are given each `Changes` once loaded assets have followed it, and
    `problem_listeners` each new entry of `problems`. Both are called on the main thread.
    """

    def __init__(self, root: Path | None = None, settings: AssetSettings | None = None) -> None:
        self.root = root
        #: Set before first use, it keeps the index from writing .meta files or anything else.
        self.read_only = False
        self.settings = msgspec.structs.replace(settings or AssetSettings())
        self.listeners: list[Callable[[Changes], None]] = []
        self.problem_listeners: list[Callable[[FootlightError], None]] = []
        self.problems: dict[str, FootlightError] = {}
        self.lock = threading.RLock()
        self.cache = AssetCache(self.settings.unused_budget_mb << 20)
        self.live = LiveAssets(self)
        self.atlases = Atlases(self)
        self._own_importers: list[Importer] = []
        #: By a file's name in lower case, the paths of those that `Source.follow` it.
        self.followers: dict[str, set[str]] = {}
        self._loader = Loader(self)
        self._watcher: Watcher | None = None
        self._untold: deque[Changes | FootlightError] = deque()

    @cached_property
    def index(self) -> AssetIndex:
        """The project's files. The first use scans assets/ and makes the missing .meta files."""
        with self.lock:
            if "index" not in vars(self):
                vars(self)["index"] = AssetIndex(
                    self.root, self._note_problem, self.importers_for, self.read_only
                )
        self._tell()
        return vars(self)["index"]

    @overload
    def load(self, path: PathText, kind: None = None) -> Any: ...
    @overload
    def load(self, path: PathText, kind: type[A]) -> A: ...
    def load(self, path: PathText, kind: type[Asset] | None = None) -> Any:
        """An asset, ready for use, or a FootlightError. An image gives its Sprite by default."""
        if not isinstance(path, str | PathLike):
            raise FootlightError(f'An asset is loaded by a path such as "ship.png", not {path!r}.')
        if kind is not None and not (isinstance(kind, type) and issubclass(kind, Asset)):
            raise FootlightError(f"{kind!r} is not a kind of asset, such as fl.Sprite.", path)
        request = Request(None, str(path), kind)
        if (sprite := built_in_sprite(request.path)) and isinstance(sprite, kind or Asset):
            return sprite
        self._expect(request)
        asset = self.live.fetch(request)
        asset.prepare()
        return asset

    def resolve(self, reference: Mapping[str, Any], kind: type[A]) -> A:
        """The asset that a file refers to, by id and then by path. It never raises.

        A missing or broken asset is a placeholder that keeps the reference, and turns into the
        asset once that is there. Images are not decoded until they are drawn.
        """
        given = reference if isinstance(reference, Mapping) else {}
        asset_id, path = (
            v if isinstance(v, str) else None for v in map(given.get, ("asset", "path"))
        )
        built_in = built_in_sprite(asset_id) or built_in_sprite(path)
        if isinstance(built_in, kind):
            return built_in
        return self.live.resolve(Request(asset_id, path, kind))  # type: ignore[return-value]

    def acquire(self, asset: A | PathText, kind: type[A] | None = None) -> Handle[A]:
        """A counted handle that keeps an asset loaded, whatever the budget."""
        return self.cache.acquire(asset if isinstance(asset, Asset) else self.load(asset, kind))

    def load_async(self, path: PathText, kind: type[Asset] | None = None) -> Loading:
        """Load an asset and all that it refers to on worker threads. The result is the asset."""
        return self._loader.load(str(path), kind)

    def load_group(self, name: str, paths: Iterable[PathText] | None = None) -> Loading:
        """Load files and folders on worker threads, and hold them until `unload_group`.

        Without `paths`, the group is the one of that name in [assets.groups]. The result is a
        dict of assets by path.
        """
        return self._loader.load_group(name, paths)

    def unload_group(self, name: str, drop_in_use: bool = False) -> None:
        """Let a group go. What is still in use stays, or with `drop_in_use` turns placeholder."""
        self._loader.unload_group(name, drop_in_use)

    def release_all(self) -> None:
        """Forget what a game held or dropped, as when Play stops."""
        self._loader.release_all()

    @property
    def memory_bytes(self) -> int:
        """Roughly what the loaded assets take."""
        return sum(asset.memory_bytes for asset in self.live.mains())

    def paths(self, folder: PathText = ASSETS, endings: tuple[str, ...] = ("",)) -> list[str]:
        """The files in and below a folder that have one of some lower-case endings, sorted."""
        index = self.index
        with self.lock:
            below = index.walk(asset_path(folder) or "")
            found = [p for p in below if p.lower().endswith(endings) and p in index.files]
        return sorted(found, key=natural_order)

    def locate(self, reference: Mapping[str, Any]) -> Target | None:
        """The file and part that a reference leads to, without loading anything."""
        return self.live.locate(Request(reference.get("asset"), reference.get("path")))

    def reference_to(self, path: str) -> dict[str, str]:
        """The reference to a file, without loading it. Scripts have only a path."""
        file = self.index.files.get(path)
        return {"asset": file.id, "path": path} if file and file.id else {"path": path}

    def file_of(self, path: PathText) -> Path:
        """Where a path of the project is on disk. One that leads out of assets/ is refused."""
        inside = asset_path(path)
        if self.root is None:
            raise FootlightError("This game has no project folder, so it has no files.", path)
        if inside is None:
            raise FootlightError("The path leads outside the project's assets folder.", path)
        return self.root / inside

    def write(self, path: PathText, content: str | bytes) -> None:
        """Save a file atomically and import it at once. The watcher does not report it again."""
        write_atomic(self.file_of(path), content, str(path))
        self.refresh([path], own=True)

    def refresh(self, paths: Iterable[PathText] = (ASSETS,), own: bool = False) -> Changes:
        """Look at some files and folders again, reload what changed, and tell the listeners."""
        return self.follow(filter(None, map(asset_path, paths)), self.report, own)

    def follow(
        self, paths: Iterable[str], failed: Callable[[FootlightError], None], own: bool = False
    ) -> Changes:
        """`refresh`, with the errors of files that cannot be reloaded going to `failed`."""
        index = self.index
        with self.lock:
            told = dict(self.problems)
            difference = self._with_followers(index.sync(paths))
            changes = _summarise(difference, own)
            for file in difference.before + difference.after:
                for path in (file.path, file.path + META):
                    if path in told and self.problems.get(path) is told[path] and not file.error:
                        del self.problems[path]
            self._update_assets(difference, changes, failed)
        if changes:
            self._untold.append(changes)
        self._tell()
        return changes

    def reload(self, path: str) -> None:
        """Read a loaded asset again in place, even if its file is the same."""
        if file := self.index.files.get(path):
            with self.lock:
                difference = self._with_followers(Difference([], [file]))
                self._update_assets(difference, Changes(frozenset([path])), self.report)

    def importers_for(self, path: str) -> list[Importer]:
        """The importers for a file's ending, in the order in which they are tried."""
        name = path.lower()
        own = [each for each in self._own_importers if name.endswith(each.endings)]
        return own + importers_for(path)

    def kind_of(self, path: str) -> type[Asset] | None:
        """What a file would be imported as, without importing it."""
        file = self.index.files.get(path)
        try:
            return self.live.importer_of(file, None).kind if file else None
        except FootlightError:
            return None

    def needs_of(self, file: Path) -> list[Path]:
        """The files that a file, in the project or not, names by their paths."""
        importers = self.importers_for(file.name) if file.is_file() else ()
        return [needed for each in importers if each.needs for needed in each.needs(file)]

    def use_importers(self, importers: Iterable[Importer]) -> None:
        """Try these, the last first, before the engine's. Loaded assets follow the change."""
        before, self._own_importers = self._own_importers, list(importers)[::-1]
        differing = set(before) ^ set(self._own_importers)
        if not differing or "index" not in vars(self):
            return
        paths = self.paths(endings=tuple(ending for each in differing for ending in each.endings))
        with self.lock:
            self.index.sync(paths)  # Files that nothing read before get their ids.
            self.live.renew_kinds(each.kind for each in self._own_importers)
            files = list(filter(None, map(self.index.files.get, paths)))
            for file in files:
                self.problems.pop(file.path, None)
                try:
                    self.live.reload(file)
                except FootlightError as error:
                    self.live.drop(file.id or "", error.reason)
            self.live.revive(file for file in files if self.importers_for(file.path))
        if files:
            note_change()
            self._untold.append(Changes(frozenset(paths), own=True))
            self._tell()

    def configure(self, settings: AssetSettings) -> None:
        """Take new project settings."""
        old, self.settings = self.settings, msgspec.structs.replace(settings)
        self.cache.budget = settings.unused_budget_mb << 20
        if (old.filter, old.pixels_per_unit) != (settings.filter, settings.pixels_per_unit):
            for asset in self.live.mains():
                if isinstance(asset, Texture) and asset.path:
                    self.reload(asset.path)

    def watch(self) -> None:
        """Start to watch the project's files. `poll` then applies their changes."""
        if self._watcher is None and self.root is not None:
            from footlight.assets.watcher import Watcher

            self._watcher = Watcher(self, self.root)

    def poll(self) -> None:
        """Apply the changes that have settled. Call it often on the main thread; it is cheap."""
        if self._watcher is not None:
            self._watcher.poll()
        if self._untold:
            self._tell()

    def close(self) -> None:
        """Stop the watcher and the worker threads. The database can still be used."""
        if self._watcher is not None:
            self._watcher.close()
            self._watcher = None
        self._loader.close()
        if "index" in vars(self):
            self.index.remember()

    def report(self, error: FootlightError) -> None:
        """Add to `problems`, which holds the latest error of each file until it changes."""
        self._note_problem(error)
        self._tell()

    def _note_problem(self, error: FootlightError) -> None:
        if str(self.problems.get(error.path or "")) != str(error):
            bare = without_traceback(error)
            self.problems[error.path or ""] = bare
            self._untold.append(bare)

    def _tell(self) -> None:
        while self._untold and threading.current_thread() is threading.main_thread():
            news = self._untold.popleft()
            listeners: list = (
                self.listeners if isinstance(news, Changes) else self.problem_listeners
            )
            for listener in list(listeners):
                listener(news)

    def _expect(self, request: Request) -> None:
        path = request.path or ""
        target = self.live.locate(request)
        if target is None or target.file.id is None:
            self.file_of(path)
            self.refresh({path, path.partition("#")[0]}, own=True)  # It may be brand new.
            target = self.live.locate(request)
        if target is None:
            inside = asset_path(path) or path
            stem = inside.lower().rpartition(".")[0] or inside.lower()
            known = self.paths()
            close = [p for p in known if p.lower().rpartition(".")[0] == stem]
            close = close or difflib.get_close_matches(inside, known[:1000], 1, 0.8)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise FootlightError(f"There is no such asset.{hint}", inside)

    def _with_followers(self, difference: Difference) -> Difference:
        """Count as changed, after the others, the files that follow one that has changed."""
        changed = [*difference.before, *difference.after] if self.followers else []
        names = {file.path.rpartition("/")[2].casefold() for file in changed}
        paths = {path for name in names for path in self.followers.get(name, ())}
        if paths:
            others = [file for file in difference.after if file.path not in paths]
            difference.after = [*others, *filter(None, map(self.index.files.get, sorted(paths)))]
        return difference

    def _update_assets(
        self, difference: Difference, changes: Changes, failed: Callable[[FootlightError], None]
    ) -> None:
        touched = False
        gone = [old.id for old in difference.before if old.id and old.id not in self.index.by_id]
        for file_id in gone:
            touched |= bool(self.live.of_file(file_id))
            self.live.drop(file_id, "The file is gone.")
        if gone:
            self.live.blank_orphans()
        loaded = [file for file in difference.after if self.live.of_file(file.id or "")]
        for file in loaded:
            self.live.relocate(file)
        paths = changes.paths
        for file in loaded:
            try:
                self.live.reload(file)
            except FootlightError as error:
                paths.discard(file.path)
                failed(error)
        touched |= self.live.revive(difference.after)
        touched |= self.atlases.follow(paths)
        if touched or loaded:
            note_change()


def _summarise(difference: Difference, own: bool) -> Changes:
    now = {file.id: file for file in difference.after if file.id}
    moves = [
        (old, now[old.id])
        for old in difference.before
        if old.id in now and now[old.id].path != old.path
    ]
    present = {file.path for file in difference.after}
    return Changes(
        changed=frozenset(
            present - {new.path for old, new in moves if new.stamp[:2] == old.stamp[:2]}
        ),
        removed=frozenset(
            {f.path for f in difference.before} - present - {old.path for old, _ in moves}
        ),
        moved={old.path: new.path for old, new in moves},
        folders=frozenset(difference.folders),
        own=own,
    )
