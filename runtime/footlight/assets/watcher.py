"""Watches assets/ on watchdog's threads, and hands changes to the main thread once they settle."""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from footlight.assets.meta import META
from footlight.assets.paths import ASSETS, asset_path, is_ignored
from footlight.errors import FootlightError

if TYPE_CHECKING:
    from footlight.assets.database import AssetDatabase

# All in seconds.
QUIET = 0.04  # A save, or a burst of them, is over when nothing has stirred for this long.
LONGEST_WAIT = 2.0  # Neither an endless burst nor a file left open holds changes back longer.
RETRY = 0.5  # A file that does not import may be half written, so it gets a second try.
POLLING_INTERVAL = 0.5
HEALTH_CHECK = 1.0

_EVENTS = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileClosedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]


class Watcher(events.FileSystemEventHandler):
    """Events only say where to look. What changed is always worked out from the disk."""

    def __init__(self, database: AssetDatabase, root: Path) -> None:
        self.polling = False
        self._database = database
        self._folder = (root / ASSETS).resolve()
        self._lock = threading.Lock()
        self._stirred: dict[str, tuple[float, float]] = {}  # When first, and when last.
        self._last_event = 0.0
        self._retries: dict[str, float] = {}
        self._observer: BaseObserver | None = None
        self._watched_inode = 0
        self._next_check = time.monotonic() + HEALTH_CHECK
        self._start()
        # Watching begins before the scan, so that no change falls between the two.
        if "index" in vars(database):
            self._stir(ASSETS)
        else:
            database.index  # noqa: B018

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for place in filter(None, (event.src_path, event.dest_path)):
            below = os.fsdecode(place)[len(str(self._folder)) :]
            path = asset_path(ASSETS + below)
            if path and not any(map(is_ignored, path.split("/"))):
                self._stir(path)

    def poll(self) -> None:
        """Apply what has settled."""
        now = time.monotonic()
        if self._stirred and (settled := self._take_settled(now)):
            for path in settled:
                self._retries.pop(path.removesuffix(META), None)
            self._database.follow(settled, self._retry_later)
        if self._retries:
            for path in [path for path, due in self._retries.items() if due <= now]:
                del self._retries[path]
                self._database.reload(path)
        if now >= self._next_check:
            self._next_check = now + HEALTH_CHECK
            self._check_health()

    def close(self) -> None:
        """Stop the threads."""
        observer, self._observer = self._observer, None
        if observer is not None:
            with suppress(OSError):
                observer.stop()
            if observer.is_alive():
                observer.join()

    def _stir(self, path: str) -> None:
        with self._lock:
            now = self._last_event = time.monotonic()
            self._stirred[path] = self._stirred.get(path, (now,))[0], now

    def _take_settled(self, now: float) -> list[str]:
        with self._lock:
            oldest, _ = next(iter(self._stirred.values()))
            if now - self._last_event < QUIET and now - oldest < LONGEST_WAIT:
                return []
            settled, self._stirred = list(self._stirred), {}
        return settled

    def _retry_later(self, error: FootlightError) -> None:
        path = (error.path or "").removesuffix(META)
        if path in self._database.index.files:
            self._retries[path] = time.monotonic() + RETRY
        else:
            self._database.report(error)

    def _start(self) -> None:
        self._watched_inode = self._inode()
        if not self._watched_inode:
            return
        try:
            observer = PollingObserver(timeout=POLLING_INTERVAL) if self.polling else Observer()
            self._observer = observer
            observer.schedule(self, str(self._folder), recursive=True, event_filter=_EVENTS)
            observer.start()
        except OSError as error:
            self.close()
            if not self.polling:
                self._fall_back(error.strerror or str(error))

    def _fall_back(self, cause: str) -> None:
        self.polling = True
        reason = (
            f"The system cannot watch these files ({cause}), so they are polled, which is slower."
        )
        if sys.platform == "linux":
            reason += " Raise fs.inotify.max_user_watches and max_user_instances with sysctl."
        self._database.report(FootlightError(reason, ASSETS))
        self._start()

    def _check_health(self) -> None:
        """Start again if the folder itself was replaced, or if the watching thread has died."""
        emitters = self._observer.emitters if self._observer else ()
        replaced = self._inode() != self._watched_inode
        if replaced or not all(emitter.is_alive() for emitter in emitters):
            self.close()
            self._start()
            self._stir(ASSETS)

    def _inode(self) -> int:
        try:
            return self._folder.stat().st_ino or -1
        except OSError:
            return 0
