"""Getting the engine's native code ready without holding up the window."""

from PySide6.QtCore import QObject, Signal

from footlight import jobs
from footlight_editor.model.tasks import Tasks


class Kernels(QObject):
    """Until `ready`, drawing a world or playing would block for as long as compiling takes."""

    became_ready = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.ready = jobs.ready()

    def prepare(self) -> None:
        """Compile what the disk cache lacks, in the background."""
        if not self.ready:
            title = "Compiling the engine for this computer (first run only)"
            self._tasks.background(title, lambda task: jobs.warm_up(task.report), self._finish)

    def wait(self) -> None:
        """Block until `ready`."""
        if not self.ready:
            jobs.warm_up()
            self._finish(None)

    def _finish(self, _: None) -> None:
        if not self.ready:
            self.ready = True
            self.became_ready.emit()
