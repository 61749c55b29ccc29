"""The chores of an open editor: following the project's files, and collecting garbage."""

from PySide6.QtCore import QObject

from footlight.profiling import collector
from footlight_editor.model.context import Context
from footlight_editor.model.timers import every


class Upkeep(QObject):
    """Both must be done on the main thread."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        collector.confine_to_main_thread()
        self._announce = context.assets_changed.emit
        context.project.assets.listeners.append(self._announce)
        context.project.assets.watch()
        self._timer = every(self, 20, self._do_chores)

    def close(self) -> None:
        self._timer.stop()
        self._context.project.assets.listeners.remove(self._announce)
        self._context.project.assets.close()
        collector.release_main_thread()

    def _do_chores(self) -> None:
        play = self._context.play
        self._context.project.assets.poll()
        if not play.playing or play.paused:  # A running game collects at times of its own.
            collector.collect_if_due()
