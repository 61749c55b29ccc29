"""The Project panel's tree of folders."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from footlight.assets.paths import ASSETS, natural_order, parent_of
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.panels.project.drops import FolderDrops
from footlight_editor.panels.project.items import FOLDER_LOOK
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon

_PATH = Qt.ItemDataRole.UserRole


class FolderTree(QTreeWidget):
    """Its current row is the open folder."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.nodes: dict[str, QTreeWidgetItem] = {}
        self._assets = context.project.assets
        self._selection = context.service(AssetSelection)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.drops = FolderDrops(context, self, self.folder_at)
        self.currentItemChanged.connect(self._open)
        self._selection.folder_changed.connect(self._show_open_folder)

    def folder_at(self, point: QPoint) -> str:
        node = self.itemAt(point)
        return node.data(0, _PATH) if node else ASSETS

    def refresh(self) -> None:
        """Show the folders as they are now."""
        folders = sorted(self._assets.index.children, key=natural_order)
        if set(folders) == self.nodes.keys():
            return
        expanded = {ASSETS, *(path for path, node in self.nodes.items() if node.isExpanded())}
        self.nodes = {}
        self.clear()
        for path in folders:
            node = QTreeWidgetItem(self.nodes.get(parent_of(path), self.invisibleRootItem()))
            node.setText(0, path.rpartition("/")[2])
            node.setIcon(0, icon(*FOLDER_LOOK))
            node.setData(0, _PATH, path)
            node.setExpanded(path in expanded)
            self.nodes[path] = node
        self._show_open_folder()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if node := self.nodes.get(self.drops.target or ""):
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.ACCENT))
                painter.drawRect(self.visualItemRect(node).adjusted(0, 0, -1, -1))

    def _open(self, node: QTreeWidgetItem | None) -> None:
        if node is not None and self.nodes:
            self._selection.open_folder(node.data(0, _PATH))

    def _show_open_folder(self) -> None:
        if node := self.nodes.get(self._selection.folder):
            self.setCurrentItem(node)
