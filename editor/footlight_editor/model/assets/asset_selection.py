"""Which assets are selected, and which folder is open."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from footlight.assets import Changes
from footlight.assets.paths import ASSETS, parent_of
from footlight_editor.model.context import Context


class AssetSelection(QObject):
    """`paths` names files, folders and sprites ("assets/tiles.png#grass"). It follows moves."""

    changed = Signal()
    folder_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.paths: list[str] = []
        self.folder = ASSETS
        self._assets = context.project.assets
        context.assets_changed.connect(self._follow)

    @property
    def files(self) -> list[str]:
        """The selected files and folders, without the sprites."""
        return [path for path in self.paths if self.file_of(path) == path]

    def file_of(self, path: str) -> str | None:
        """The file or folder that a path names or names a part of, if it exists."""
        index = self._assets.index
        while path and path not in index.files and path not in index.children:
            path = path.rpartition("#")[0]
        return path or None

    def select(self, paths: Iterable[str]) -> None:
        """Select these and nothing else."""
        if (chosen := list(dict.fromkeys(paths))) != self.paths:
            self.paths = chosen
            self.changed.emit()

    def open_folder(self, folder: str) -> None:
        """Show a folder in the Project panel. New assets are made there."""
        if folder != self.folder:
            self.folder = folder
            self.folder_changed.emit()

    def _follow(self, changes: Changes) -> None:
        folder = self.folder
        while folder not in self._assets.index.children:
            folder = parent_of(folder)
        self.open_folder(folder)
        self.select(filter(self.file_of, (_moved(path, changes) for path in self.paths)))


def _moved(path: str, changes: Changes) -> str:
    file = path
    while file and file not in changes.moved:
        file = file.rpartition("#")[0]
    return changes.moved[file] + path[len(file) :] if file else path
