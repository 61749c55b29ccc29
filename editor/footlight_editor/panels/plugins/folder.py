"""Following a project's plugins/ folder, so that saving a plugin reloads it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt
from PySide6.QtGui import QGuiApplication

from footlight.plugins import Plugin, Plugins
from footlight.plugins.discovery import FOLDER
from footlight_editor.model.context import Context
from footlight_editor.model.timers import later

_SETTLE_MS = 150


class FolderWatch(QObject):
    """It waits for Play to stop. A folder that is new is noticed when the editor gets the focus."""

    def __init__(self, context: Context, plugins: Plugins) -> None:
        super().__init__(context)
        self._context, self._plugins = context, plugins
        self._folder = context.root / FOLDER
        self._watcher: QFileSystemWatcher | None = None
        #: The files that each plugin was started from, as they were then.
        self._stamps: dict[str, set[tuple[Path, int, int]]] = {}
        self._timer = later(self, _SETTLE_MS, self._look)
        self._closed = False
        context.play.stopped.connect(self.look_soon)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._follow_focus)

    def note(self, plugin: Plugin) -> None:
        """Remember the files that a plugin is about to be started from."""
        if plugin.in_project:
            self._stamps[plugin.name] = self._stamps_of(plugin)

    def watch(self) -> None:
        """Watch the files that are there now."""
        if self._folder.is_dir():
            if self._watcher is None:
                self._watcher = QFileSystemWatcher(self)
                self._watcher.directoryChanged.connect(self.look_soon)
                self._watcher.fileChanged.connect(self.look_soon)
            files = _sources(self._folder)
            wanted = set(map(str, {self._folder, *files, *(file.parent for file in files)}))
            if new := wanted - {*self._watcher.files(), *self._watcher.directories()}:
                self._watcher.addPaths(list(new))

    def look_soon(self, *_: object) -> None:
        if not self._closed:
            self._timer.start()

    def close(self) -> None:
        self._closed = True
        self._timer.stop()

    def _follow_focus(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive and self._folder.is_dir():
            self.look_soon()

    def _look(self) -> None:
        if self._context.play.playing:
            return
        if QGuiApplication.modalWindow():  # The dialog may be a plugin's own.
            self.look_soon()
            return
        with self._context.reporting():
            self._plugins.sync()
            tried = (p for p in self._plugins.found.values() if p.state in ("on", "failed"))
            edited = [
                p for p in tried if p.in_project and self._stamps_of(p) != self._stamps[p.name]
            ]
            if edited:
                self._plugins.reload(*(plugin.name for plugin in edited))
            for plugin in edited:
                if plugin.state == "on":
                    self._context.log.info(f"Reloaded the plugin {plugin.name}.")

    def _stamps_of(self, plugin: Plugin) -> set[tuple[Path, int, int]]:
        """Its own files and the helpers that all plugins share."""
        stamps = set()
        for top in filter(None, (plugin.path, *self._folder.glob("_*"))):
            for file in _sources(top):
                with suppress(OSError):
                    status = file.stat()
                    stamps.add((file, status.st_mtime_ns, status.st_size))
        return stamps


def _sources(top: Path) -> list[Path]:
    return list(top.rglob("*.[pP][yY]")) if top.is_dir() else [top]
