"""Long work, and how far it has come."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

_SECONDS_BETWEEN_REPORTS = 0.05
_MANY = 2000

#: Is told how many items of some work are done.
Report = Callable[[int], None]


def ignore(_: int) -> None:
    """The `Report` of work that is not shown."""


class Cancelled(BaseException):
    """Ends background work at its next report, because the editor is closing."""


class Task:
    """One piece of long work. With a `total` of 0, its length is unknown."""

    def __init__(self, title: str, total: int, announce: Callable[[], None]) -> None:
        self.title = title
        self.done = 0
        self.total = total
        self.cancelled = False
        self._announce = announce
        self._announced_at = 0.0

    def report(self, done: int, total: int | None = None) -> None:
        """Say how much is done. It is cheap enough to call for every item."""
        if self.cancelled:
            raise Cancelled
        self.done = done
        if total is not None:
            self.total = total
        if (now := time.monotonic()) - self._announced_at > _SECONDS_BETWEEN_REPORTS:
            self._announced_at = now
            self._announce()


class Tasks(QObject):
    """The work in progress, which the status bar shows."""

    changed = Signal()
    _ended = Signal()

    def __init__(self, report_error: Callable[[Exception], None], parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._report_error = report_error
        self._threads: dict[Task, threading.Thread] = {}
        self._endings: dict[Task, Callable[[], object]] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @contextmanager
    def progress(self, title: str, total: int = 0) -> Iterator[Task]:
        """Show work that is done on the main thread."""
        task = self._begin(title, total)
        try:
            yield task
        finally:
            self._end(task)

    @contextmanager
    def progress_if_long(self, title: str, total: int) -> Iterator[Report]:
        """As `progress`, if there are enough items to keep the user waiting."""
        if total < _MANY:
            yield ignore
        else:
            with self.progress(title, total) as task:
                yield lambda done: task.report(min(done, total))

    def background(
        self, title: str, work: Callable[[Task], Any], then: Callable[[Any], object] | None = None
    ) -> None:
        """Run `work(task)` on a thread, and `then(result)` on the main one."""
        task = self._begin(title, 0)
        self._threads[task] = threading.Thread(
            target=self._work, args=(task, work, then), name=f"footlight: {title}"
        )
        self._threads[task].start()

    def wait(self) -> None:
        """Block until all background work has ended and been delivered."""
        while self._threads:
            next(iter(self._threads.values())).join()
            self._deliver()

    def close(self) -> None:
        """Cancel the background work, and deliver none of it."""
        for task in self._threads:
            task.cancelled = True
        self.wait()

    def _work(
        self, task: Task, work: Callable[[Task], Any], then: Callable[[Any], object] | None
    ) -> None:
        try:
            result = work(task)
            self._endings[task] = lambda: then and then(result)
        except Exception as error:
            failure = error
            self._endings[task] = lambda: self._report_error(failure)
        except Cancelled:
            pass
        finally:
            self._endings.setdefault(task, lambda: None)
            self._ended.emit()

    def _deliver(self) -> None:
        while self._endings:
            task = next(iter(self._endings.copy()))
            self._threads.pop(task).join()
            ending = self._endings.pop(task)
            self._end(task)
            if not task.cancelled:
                ending()

    def _begin(self, title: str, total: int) -> Task:
        task = Task(title, total, self.changed.emit)
        self.running.append(task)
        self.changed.emit()
        return task

    def _end(self, task: Task) -> None:
        self.running.remove(task)
        self.changed.emit()
