"""Long work on a thread, under a dialog that shows how far it is and can cancel it."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar

from footlight_editor.model.context import Context
from footlight_editor.model.tasks import Cancelled, Task
from footlight_editor.model.timers import every
from footlight_editor.widgets.dialogs import Dialog

T = TypeVar("T")

_MS_BETWEEN_LOOKS = 20


def run_with_progress(context: Context, title: str, work: Callable[[Task], T]) -> T | None:
    """The result of `work(task)`, or None if the user cancelled. What it raises is raised here.

    It runs on a thread, so it must leave the scene and the widgets alone. It may set `task.title`,
    and calls `task.report(done, total)`, which is where Cancel ends it.
    """
    task = Task(title, 0, lambda: None)
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work(task))
        except Cancelled:
            pass
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, name=f"footlight: {title}")
    dialog, loop = _Progress(context, task), QEventLoop()
    every(dialog, _MS_BETWEEN_LOOKS, lambda: dialog.follow() if thread.is_alive() else loop.quit())
    thread.start()
    try:
        if context.interactive:
            dialog.show()
        loop.exec()
    finally:
        task.cancelled |= thread.is_alive()  # The editor is closing.
        thread.join()
        dialog.hide()
        dialog.deleteLater()
    if errors:
        raise errors[0]
    return results[0] if results else None


class _Progress(Dialog):
    def __init__(self, context: Context, task: Task) -> None:
        self._task, self._bar = task, QProgressBar()
        super().__init__(context.window, task.title, self._bar, title=task.title)
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self._bar.setTextVisible(False)
        self._bar.setFixedHeight(8)
        self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.follow()

    def follow(self) -> None:
        task = self._task
        self.message.setText("Stopping…" if task.cancelled else task.title)
        self._bar.setRange(0, 1000 if task.total else 0)
        self._bar.setValue(int(1000 * min(task.done / (task.total or 1), 1)))

    def reject(self) -> None:
        """It stays open until the work has ended."""
        self._task.cancelled = True
        self.buttons.setEnabled(False)
