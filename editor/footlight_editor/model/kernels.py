"""Getting the engine's native code ready without holding up the window."""

from importlib import import_module

from PySide6.QtCore import QObject, Signal

from footlight import jobs
from footlight_editor.model.tasks import Task, Tasks

# What showing a scene needs. The views fill in once these are done, and the rest follows.
_FIRST = (
    "footlight.world",
    "footlight.render",
    "footlight.ui",
    "footlight.particles.particle_source",
    "footlight.profiling",
)
# Imported on first use, which in the editor would wait for their kernels to compile.
_SOON_NEEDED = ("footlight.ui.pipeline.system", "footlight.ui.events.system")


class Kernels(QObject):
    """Until `ready`, drawing a world or playing would block for as long as compiling takes."""

    became_ready = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.ready = jobs.ready(_FIRST)
        self.catching_up = False
        """Whether the kernels of further features are being compiled. Play's frames wait."""

    def prepare(self) -> None:
        """Compile what the disk cache lacks, in the background."""
        if not self.ready:
            title = "Compiling the engine for this computer (first run only)"
            self._tasks.background(title, lambda t: jobs.warm_up(t.report, _FIRST), self._go_on)

    def catch_up(self, title: str = "Compiling for this computer (first use only)") -> None:
        """Compile, in the background, whatever else has been imported."""

        def compile_them(task: Task) -> None:
            try:
                jobs.warm_up(task.report)
            finally:
                self.catching_up = False

        if not self.catching_up and not jobs.ready():
            self.catching_up = True
            self._tasks.background(title, compile_them)

    def wait(self) -> None:
        """Block until `ready`."""
        if not self.ready:
            jobs.warm_up()
            self._finish()

    def _go_on(self, _: None) -> None:
        for name in _SOON_NEEDED:
            import_module(name)
        self.catch_up("Compiling the rest of the engine (first run only)")
        self._finish()

    def _finish(self) -> None:
        if not self.ready:
            self.ready = True
            self.became_ready.emit()
