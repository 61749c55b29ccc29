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

# The system may have dropped events in a burst of this many files, so all is looked at again.
# Windows keeps 64 kB of them, which is a few hundred.
_FLOOD = 100 if sys.platform == "win32" else 1000
# Only inotify says when a writer closes its file, and only it needs a watch for each folder.
_INOTIFY = sys.platform == "linux"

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
# From version 7 on, watchdog names the whole folder when the system has dropped events.
_LOST = getattr(events, "EventsLostEvent", None)
_EVENTS += [_LOST] if _LOST else []


class Watcher(events.FileSystemEventHandler):
    """Events only say where to look. What changed is always worked out from the disk."""

    def __init__(self, database: AssetDatabase, root: Path) -> None:
        self.polling = False
        self._database = database
        self._folder = (root / ASSETS).resolve()
        self._lock = threading.Lock()
        self._stirred: dict[str, float] = {}  # When each path first stirred.
        self._being_written: set[str] = set()
        self._closed_at_size: dict[str, int] = {}
        self._last_event = 0.0
        self._retries: dict[str, float] = {}
        self._observer: BaseObserver | None = None
        self._watched_inode = 0
        self._next_check = time.monotonic() + HEALTH_CHECK
        self._files = database.index.files
        self._restart()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for place in filter(None, (event.src_path, event.dest_path)):
            # By parts, not by length: macOS may spell an accented folder's name either way.
            below = Path(os.fsdecode(place)).parts[len(self._folder.parts) :]
            path = asset_path("/".join((ASSETS, *below)))
            if path and not any(map(is_ignored, path.split("/"))):
                if _INOTIFY and not self.polling:
                    self._track_writer(path, event)
                self._stir(path)

    def poll(self) -> None:
        """Apply what has settled."""
        now = time.monotonic()
        if self._stirred and (settled := self._take_settled(now)):
            for path in settled:
                self._retries.pop(path.removesuffix(META), None)
            flood = len(settled) >= _FLOOD
            changes = self._database.follow([ASSETS] if flood else settled, self._retry_later)
            folders = self._database.index.children
            if _INOTIFY and not self.polling and any(path in folders for path in changes.folders):
                # watchdog raises for lack of watches only when it starts.
                self._restart()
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
            self._last_event = time.monotonic()
            self._stirred.setdefault(path, self._last_event)

    def _track_writer(self, path: str, event: events.FileSystemEvent) -> None:
        """A change of times or permissions is "modified" too, but no close follows it."""
        try:
            size = self._database.file_of(path).stat().st_size
        except OSError:
            size = -1
        with self._lock:
            if size < 0 or isinstance(event, events.FileClosedEvent | events.FileMovedEvent):
                self._being_written.discard(path)
                self._closed_at_size[path] = size
            elif isinstance(event, events.FileModifiedEvent):
                known = self._files.get(path)
                if size != self._closed_at_size.get(path, known.stamp.size if known else size + 1):
                    self._being_written.add(path)

    def _take_settled(self, now: float) -> list[str]:
        overdue = now - LONGEST_WAIT
        with self._lock:
            if now - self._last_event < QUIET and next(iter(self._stirred.values())) > overdue:
                return []
            settled = [
                path
                for path, since in self._stirred.items()
                if path not in self._being_written or since <= overdue
            ]
            for path in settled:
                del self._stirred[path]
                self._being_written.discard(path)
                self._closed_at_size.pop(path, None)
        return settled

    def _retry_later(self, error: FootlightError) -> None:
        path = (error.path or "").removesuffix(META)
        if path in self._files:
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
        if _INOTIFY:
            reason += " Raise fs.inotify.max_user_watches and max_user_instances with sysctl."
        self._database.report(FootlightError(reason, ASSETS))
        self._start()

    def _check_health(self) -> None:
        """Start again if the folder itself was replaced, or if the watching thread has died."""
        emitters = self._observer.emitters if self._observer else ()
        replaced = self._inode() != self._watched_inode
        if replaced or not all(emitter.is_alive() for emitter in emitters):
            self._restart()

    def _restart(self) -> None:
        self.close()
        self._start()
        self._stir(ASSETS)  # For whatever changed while nothing was watching.

    def _inode(self) -> int:
        try:
            return self._folder.stat().st_ino or -1
        except OSError:
            return 0
