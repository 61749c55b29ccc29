"""The rows of the Project panel: a folder's content, or what a search finds."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QMimeData, QModelIndex, QPersistentModelIndex, Qt

from footlight.assets import IMAGE_ENDINGS, Asset, Sprite
from footlight.assets.meta import META
from footlight.assets.paths import ASSETS, natural_order, parent_of
from footlight.errors import FootlightError
from footlight_editor.model.assets.asset_drags import ASSETS_MIME, assets_drag
from footlight_editor.model.assets.asset_files import split_name
from footlight_editor.model.context import Context
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.picker import matches
from footlight_editor.widgets.parts import plain_tip

Index = QModelIndex | QPersistentModelIndex

FOLDER_LOOK = ("folder", "#c9a55c")
_LOOKS = {
    ".py": ("language-python", "#6fb3f2"),
    ".scene": ("movie-open", theme.TEXT),
    ".prefab": ("cube", theme.ACCENT),
    ".atlas": ("view-dashboard", "#c792ea"),
    ".asset": ("database", "#5fd0c0"),
    **dict.fromkeys((".tmx", ".tmj"), ("map", theme.ACCENT)),
    **dict.fromkeys((".tsx", ".tsj"), ("view-grid", theme.DIM)),
    **dict.fromkeys(IMAGE_ENDINGS, ("image-outline", theme.DISABLED)),
    **dict.fromkeys((".txt", ".csv", ".md", ".json"), ("file-document-outline", theme.DIM)),
    **dict.fromkeys((".wav", ".ogg", ".mp3", ".flac"), ("music-note", theme.PLAYING)),
    **dict.fromkeys((".ttf", ".otf"), ("format-font", theme.TEXT)),
}


class Item(NamedTuple):
    """A folder, a file, or a sprite of the file `owner`."""

    path: str
    is_folder: bool = False
    owner: str = ""

    @property
    def name(self) -> str:
        return self.path[len(self.owner) + 1 :] if self.owner else self.path.rpartition("/")[2]

    @property
    def look(self) -> tuple[str, str]:
        """An icon's name and colour."""
        if self.is_folder:
            return FOLDER_LOOK
        ending = ".png" if self.owner else PurePosixPath(self.path).suffix.lower()
        return _LOOKS.get(ending, ("file-outline", theme.DIM))


class ItemModel(QAbstractListModel):
    """It reads no file but those whose rows are painted."""

    def __init__(self, context: Context, parent: Any) -> None:
        super().__init__(parent)
        self.items: list[Item] = []
        self.expanded: set[str] = set()
        self._context = context
        self._assets = context.project.assets
        self._rows: dict[str, int] = {}
        self._parts: dict[str, list[str]] = {}

    def show(self, folder: str, search: str) -> bool:
        """List a folder, or all with each word of `search` in its name. Says if rows changed."""
        index = self._assets.index
        words = search.casefold().split()
        self._parts.clear()

        with self._assets.lock:
            paths = list(index.walk(ASSETS))[1:] if words else list(index.children.get(folder, ()))
        found = [Item(path, path in index.children) for path in paths]
        items = []
        if words:
            sliced = [i for i in found if not i.is_folder and "sprites" in index.files[i.path].meta]
            found += [part for item in sliced for part in self._items_of(item)]
            found = [item for item in found if matches(item.name, words)]
        for item in sorted(found, key=lambda item: (not item.is_folder, natural_order(item.name))):
            items.append(item)
            if item.path in self.expanded and not words:
                items += self._items_of(item)
        if items == self.items:
            return False
        self.beginResetModel()
        self.items = items
        self._rows = {item.path: row for row, item in enumerate(items)}
        self.endResetModel()
        return True

    def index_of(self, path: str) -> QModelIndex:
        """A path's row, which is invalid if it is not listed."""
        return self.index(self._rows.get(path, -1))

    def sprite_names(self, item: Item) -> list[str]:
        """The sprites inside a sliced image or a sheet."""
        if item.path not in self._parts:
            file = self._assets.index.files.get(item.path)
            names = []
            if file and (file.meta.get("sprites") or item.path.lower().endswith(".json")):
                asset = self._assets.resolve({"path": item.path}, Asset)
                names = list(asset.part_names().values())
            self._parts[item.path] = names
        return self._parts[item.path]

    def problem(self, item: Item) -> FootlightError | None:
        """What is known to be wrong with a file."""
        problems = self._assets.problems
        return problems.get(item.path) or problems.get(item.path + META)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        item = self.items[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return item.name
        if role == Qt.ItemDataRole.EditRole:
            return split_name(self._assets, item.path)[0]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(str(self.problem(item) or item.path))
        return None

    def rename(self, path: str, stem: str) -> None:
        """Give a file a new name. It keeps its ending."""
        ending = split_name(self._assets, path)[1]
        name = stem.strip().removesuffix(ending) + ending
        if name != ending:
            self._context.run("assets.move", paths=[path], folder=parent_of(path), name=name)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        flags = super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled
        return flags if self.items[index.row()].owner else flags | Qt.ItemFlag.ItemIsEditable

    def mimeTypes(self) -> list[str]:
        return [ASSETS_MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        rows = sorted(index.row() for index in indexes)
        return assets_drag(self._reference(self.items[row]) for row in rows)

    def _reference(self, item: Item) -> dict[str, str]:
        if item.owner:
            return self._assets.resolve({"path": item.path}, Sprite).reference() or {}
        return self._assets.reference_to(item.path)

    def _items_of(self, item: Item) -> list[Item]:
        return [Item(f"{item.path}#{name}", owner=item.path) for name in self.sprite_names(item)]
