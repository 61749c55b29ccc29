"""Loading on worker threads, and named groups."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from footlight.assets.asset import Asset, main_asset, note_change
from footlight.assets.cache import Handle
from footlight.assets.images import prepare_decoder
from footlight.assets.paths import asset_path
from footlight.assets.references import dependencies
from footlight.errors import FootlightError

if TYPE_CHECKING:
    from footlight.assets.database import AssetDatabase

_WORKERS = 2
_SWITCH_SECONDS = 0.0002


class _GivingWay:
    """While workers are busy, the game's thread gets the interpreter back without a long wait.

    It has to ask after each of a frame's kernels, and Python would make it wait 5 ms each time.
    """

    def __init__(self) -> None:
        self._lock, self._workers, self._usual = threading.Lock(), 0, 0.0

    def __enter__(self) -> None:
        with self._lock:
            if not self._workers:
                self._usual = sys.getswitchinterval()
                sys.setswitchinterval(min(self._usual, _SWITCH_SECONDS))
            self._workers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._workers -= 1
            if not self._workers:
                sys.setswitchinterval(self._usual)


_giving_way = _GivingWay()


class Loading(Future):
    """A load in progress. A coroutine may yield it, and `cancel` stops it between two files."""

    _done_files = 0
    _files = 1
    finish: Callable[[Any], Any] | None = None
    """A last step for the result, which runs on the thread that asks for it."""

    def result(self, timeout: float | None = None) -> Any:
        loaded = super().result(timeout)
        return self.finish(loaded) if self.finish else loaded

    @property
    def progress(self) -> float:
        """From 0 to 1, by files. It never falls."""
        return 1.0 if self.done() else min(self._done_files / self._files, 0.999)


@dataclass
class _Group:
    loadings: list[Future] = field(default_factory=list)
    handles: list[Handle] = field(default_factory=list)


class Loader:
    """The part of the database that loads in the background."""

    def __init__(self, database: AssetDatabase) -> None:
        self._database = database
        self._lock = threading.RLock()
        self._pool: ThreadPoolExecutor | None = None
        self._running: set[Loading] = set()
        self._groups: dict[str, _Group] = {}

    def load(self, path: str, kind: type[Asset] | None) -> Loading:
        kept: list[Asset] = []
        return self._start([path], kind, kept.append, lambda assets: assets[path])

    def load_group(self, name: str, paths: Iterable[str | PathLike[str]] | None) -> Loading:
        database = self._database
        if paths is None and name not in database.settings.groups:
            reason = f"There is no group {name!r} in [assets.groups]. Add it, or give its paths."
            raise FootlightError(reason, "footlight.toml")
        listed = database.settings.groups[name] if paths is None else paths
        files: list[str] = []
        for path in map(str, [listed] if isinstance(listed, str | PathLike) else listed):
            if asset_path(path) in database.index.children:
                files += filter(database.importers_for, database.paths(path))
            else:
                files.append(asset_path(path) or path)
        group = self._groups.setdefault(name, _Group())

        def hold(asset: Asset) -> None:
            with self._lock:
                if self._groups.get(name) is group:
                    group.handles.append(database.cache.acquire(asset))

        loading = self._start(files, None, hold, dict)
        group.loadings.append(loading)
        loading.add_done_callback(group.loadings.remove)
        return loading

    def unload_group(self, name: str, drop_in_use: bool) -> None:
        database, cache = self._database, self._database.cache
        with self._lock:
            group = self._groups.pop(name, None)
            others = [h for other in self._groups.values() for h in other.handles if h.valid]
        if group is None:
            raise FootlightError(f"No group called {name!r} is loaded.")
        for loading in list(group.loadings):
            loading.cancel()
        files = {_file_id(handle.asset) for handle in group.handles if handle.valid}
        for handle in group.handles:
            handle.release()
        # What another group holds is not this one's to drop.
        files -= {_file_id(handle.asset) for handle in others}
        paths = [file.path for file in map(database.index.by_id.get, files) if file]
        packed = database.atlases.forget(paths)
        for file_id in files:
            for asset in database.live.of_file(file_id):
                cache.forget(asset)
                if drop_in_use:
                    cache.invalidate(asset)
            if drop_in_use:
                database.live.unload(file_id, f"It was dropped with the group {name!r}.")
        if drop_in_use or packed:
            note_change()

    def release_all(self) -> None:
        database = self._database
        with self._lock:
            self._groups.clear()
        for loading in list(self._running):
            loading.cancel()
        database.cache.release_all()
        database.live.restore()

    def close(self) -> None:
        for loading in list(self._running):
            loading.cancel()
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None

    def _start(
        self,
        paths: list[str],
        kind: type[Asset] | None,
        keep: Callable[[Asset], None],
        result: Callable[[dict[str, Asset]], Any],
    ) -> Loading:
        prepare_decoder()
        loading = Loading()
        self._running.add(loading)
        loading.add_done_callback(self._running.discard)
        pool = self._pool = self._pool or ThreadPoolExecutor(_WORKERS, "footlight-assets")
        wanted = dict.fromkeys(paths)
        assets: dict[str, Asset] = {}

        def guarded(step: Callable[..., None], *arguments: Any) -> None:
            try:
                if not loading.done():
                    with _giving_way:
                        step(*arguments)
            except BaseException as error:
                with suppress(InvalidStateError):
                    loading.set_exception(error)

        def load_one(path: str) -> None:
            if path in wanted:
                assets[path] = self._database.load(path, kind)
                keep(assets[path])
            else:
                # A broken dependency is a placeholder in whatever refers to it, not a failure.
                with suppress(FootlightError):
                    keep(self._database.load(path))
            with self._lock:
                loading._done_files += 1
                finished = loading._done_files == loading._files
            if finished:
                loading.set_result(result({path: assets[path] for path in wanted}))

        def plan() -> None:
            files = self._with_dependencies(wanted, keep)
            loading._files = max(1, len(files))
            for path in reversed(files):
                pool.submit(guarded, load_one, path)
            if not files:
                loading.set_result(result({}))

        pool.submit(guarded, plan)
        return loading

    def _with_dependencies(self, paths: Iterable[str], keep: Callable[[Asset], None]) -> list[str]:
        files = list(paths)
        seen = set(files)
        for path in files:
            target = self._database.locate({"path": path})
            for other in dependencies(self._database, target.file.path, keep) if target else ():
                # A scene that names the next level does not bring that level with it.
                if other not in seen and not other.lower().endswith(".scene"):
                    seen.add(other)
                    files.append(other)
        return files


def _file_id(asset: Asset) -> str:
    origin = main_asset(asset).origin
    return (origin and origin.id) or ""
