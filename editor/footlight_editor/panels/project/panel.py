"""The Project panel's widget."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QSizePolicy,
    QSlider,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from footlight.assets import Use
from footlight.assets.paths import ASSETS, parent_of
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.panels.project import creating
from footlight_editor.panels.project.folders import FolderTree
from footlight_editor.panels.project.grid import LARGEST_SIZE, LIST_SIZE, AssetGrid
from footlight_editor.panels.project.uses import UsesView
from footlight_editor.widgets import menus
from footlight_editor.widgets.parts import PanelBar, below, column, label, search_box, tool_button

_SIZE = "project.thumbnail_size"
_STEP = 16
_EMPTY = "Drop images here from your file manager, or press Create to make a script or a scene."


class ProjectPanel(QWidget):
    """Folders on the left, the open folder's assets on the right."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._selection = context.service(AssetSelection)
        self.folders = FolderTree(context)
        self.grid = AssetGrid(context)
        self.uses = UsesView(context, self._show_assets)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self.uses)
        halves = QSplitter()
        halves.addWidget(self.folders)
        halves.addWidget(self._pages)
        halves.setStretchFactor(1, 1)
        halves.setSizes([190, 700])
        column(self, self._build_bar(), halves, stretch=halves)
        self.setFocusProxy(self.grid)
        for view, show_menu in ((self.grid, self._asset_menu), (self.folders, self._folder_menu)):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(show_menu)
        self.folders.clicked.connect(self._show_folder)
        self.grid.expansion_toggled.connect(self._toggle)
        self.grid.itemDelegate().closeEditor.connect(
            self._follow, Qt.ConnectionType.QueuedConnection
        )
        self._selection.folder_changed.connect(self._show_folder)
        context.assets_changed.connect(self._follow)
        self._show_crumbs()

    def open_folder(self, folder: str) -> None:
        """Show a folder's assets, ending any search."""
        self._selection.open_folder(folder)
        self._show_folder()

    def reveal(self, paths: list[str], select: bool = True) -> None:
        """Scroll to some assets of one folder. Without `select` they are only highlighted."""
        files = [self._selection.file_of(path) for path in paths]
        if not files or files[0] is None:
            return
        self.grid.rows.expanded.update(f for f, p in zip(files, paths, strict=True) if f and f != p)
        self.open_folder(parent_of(files[0]) or ASSETS)
        if select:
            self._selection.select(paths)
        self.grid.highlight(paths)
        self.grid.scrollTo(self.grid.rows.index_of(paths[0]))

    def begin_rename(self, path: str) -> None:
        """Let the user type a new name for a file or folder."""
        if not self.grid.rows.index_of(path).isValid():
            self.reveal([path])
        self._selection.select([path])
        self._show_assets()
        self.grid.setCurrentIndex(self.grid.rows.index_of(path))
        self.grid.edit(self.grid.currentIndex())

    def show_uses(self, name: str, uses: list[Use]) -> None:
        """Show the results of Find References in place of the assets."""
        self.uses.show_uses(name, uses)
        self._pages.setCurrentWidget(self.uses)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _build_bar(self) -> PanelBar:
        self.create_button = tool_button(
            "plus", "Create an asset", self._create_menu, text="Create"
        )
        crumbs = QWidget()
        crumbs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._crumbs = QHBoxLayout(crumbs)
        self._crumbs.setContentsMargins(10, 0, 0, 0)
        self._crumbs.setSpacing(1)
        self.search = search_box("Search assets")
        self.search.setMaximumWidth(220)
        self.search.textChanged.connect(self._search)
        self.zoom = QSlider(Qt.Orientation.Horizontal)
        self.zoom.setRange(LIST_SIZE // _STEP, LARGEST_SIZE // _STEP)
        self.zoom.setPageStep(1)
        self.zoom.setFixedWidth(70)
        self.zoom.setToolTip("Thumbnail size")
        self.zoom.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.zoom.setValue(self._context.preferences.get(_SIZE, 64) // _STEP)
        self.grid.set_side(self.zoom.value() * _STEP)
        self.zoom.valueChanged.connect(self._resize_thumbnails)
        return PanelBar(self.create_button, crumbs, self.search, self.zoom, stretch=crumbs)

    def _resize_thumbnails(self, steps: int) -> None:
        self.grid.set_side(steps * _STEP)
        self._context.preferences.set(_SIZE, steps * _STEP)

    def _follow(self) -> None:
        # New rows would close the field in which the user is typing a name.
        if self.isVisible() and self.grid.state() != AssetGrid.State.EditingState:
            self._refresh()

    def _refresh(self) -> None:
        search, bar = self.search.text().strip(), self.grid.verticalScrollBar()
        self.folders.refresh()
        self.grid.hint = f"No asset's name has “{search}” in it." if search else _EMPTY
        scrolled = bar.value()
        if self.grid.rows.show(self._selection.folder, search):
            self.grid.show_selection()
            self.grid.doItemsLayout()
            bar.setValue(scrolled)
        self.grid.viewport().update()

    def _search(self) -> None:
        self._show_assets()
        self._refresh()
        self.grid.scrollToTop()

    def _show_assets(self) -> None:
        self._pages.setCurrentWidget(self.grid)

    def _show_folder(self) -> None:
        self.search.clear()
        self._show_crumbs()
        self._search()

    def _show_crumbs(self) -> None:
        while piece := self._crumbs.takeAt(0):
            if widget := piece.widget():
                widget.hide()
                widget.deleteLater()
        names = self._selection.folder.split("/")
        for depth, name in enumerate(names, 1):
            path = "/".join(names[:depth])
            if depth > 1:
                self._crumbs.addWidget(label("/", dim=True))
            self._crumbs.addWidget(
                tool_button(None, path, partial(self.open_folder, path), text=name)
            )
        self._crumbs.addStretch(1)

    def _toggle(self, path: str) -> None:
        self.grid.rows.expanded ^= {path}
        if self.search.text():
            self.reveal([path])
        self._refresh()

    def _create_menu(self) -> None:
        menus.popup(self, self._context, [creating.MENU], below(self.create_button))

    def _asset_menu(self, point: QPoint) -> None:
        self.grid.commit_selection()
        menus.popup(self, self._context, ["Assets"], self.grid.viewport().mapToGlobal(point))

    def _folder_menu(self, point: QPoint) -> None:
        folder = self.folders.folder_at(point)
        self.open_folder(folder)
        self._selection.select([folder])
        menus.popup(self, self._context, ["Assets"], self.folders.viewport().mapToGlobal(point))
