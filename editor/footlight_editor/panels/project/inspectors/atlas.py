"""The inspector of an atlas: what it packs, and its pages."""

from typing import Any

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QPushButton

from footlight.assets import Asset, Atlas
from footlight.assets.atlas import AtlasSource, Packing
from footlight.assets.images import to_qimage
from footlight.errors import counted
from footlight.profiling.units import format_bytes
from footlight_editor.model.assets.asset_drags import references_in
from footlight_editor.model.assets.asset_edits import can_pack, pack, set_atlas
from footlight_editor.panels.project.inspectors.base import AssetInspector
from footlight_editor.panels.project.items import Item
from footlight_editor.widgets import theme
from footlight_editor.widgets.asset_form import Choice, Number
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.parts import Hinted

_SIZES = {str(1 << n): 1 << n for n in range(8, 14)}


class AtlasInspector(AssetInspector):
    """Folders, images and sprites are added by dropping them on it."""

    def add_rows(self) -> None:
        self.setAcceptDrops(True)
        self.padding = Number(0, 64, lambda value: self._set("Set Padding", padding=value))
        self.max_size = Choice(_SIZES, lambda value: self._set("Set Page Size", max_size=value))
        self.sources = _Sources()
        self.sources.setFixedHeight(110)
        self.sources.setIconSize(QSize(16, 16))
        self.sources.setStyleSheet(f"QListView {{ background: {theme.FIELD}; }}")
        self.sources.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.sources.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.sources.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove_button = QPushButton("Remove Selected")
        self.remove_button.clicked.connect(self._remove)
        self.sources.itemSelectionChanged.connect(self._offer_removal)
        self.form.addRow("Padding", self.padding)
        self.form.addRow("Largest Page", self.max_size)
        self.form.addRow(self.sources)
        self.form.addRow("", self.remove_button)
        self.sprites = self.add_fact("Sprites")
        self.left_out = self.add_fact("Too Large")
        self.memory = self.add_fact("Memory")
        self.page = QComboBox()
        self.page.activated.connect(self._show_page)
        self.form.addRow("Page", self.page)

    def refresh(self) -> None:
        self._atlas = atlas = self.assets.resolve({"path": self.path}, Atlas)
        self.padding.show_number(atlas.settings.padding)
        self.max_size.show_value(atlas.settings.max_size)
        self.sources.clear()
        for source in atlas.settings.sources:
            self.sources.addItem(self._row(source))
        self._offer_removal()
        self._show_packing(atlas.packing)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(self._dropped(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        with self.context.reporting():
            pack(self.context, self.path, self._dropped(event.mimeData()))

    def _dropped(self, mime: QMimeData) -> list[str]:
        paths = (str(reference.get("path")) for reference in references_in(mime))
        return [path for path in paths if can_pack(self.context, path)]

    def _row(self, source: AtlasSource) -> QListWidgetItem:
        if source.folder is None:
            asset = self.assets.resolve({"asset": source.asset, "path": source.path}, Asset)
            path, missing = asset.path or asset.id or "", asset.missing
        else:
            path, missing = source.folder, not self.assets.paths(source.folder)
        look = Item(path, source.folder is not None).look
        note = (" (empty)" if source.folder else " (missing)") if missing else ""
        return QListWidgetItem(icon(*look), path + note)

    def _show_packing(self, packing: Packing) -> None:
        pages, large = packing.pages, packing.too_large
        self.show_fact(self.sprites, f"{len(packing.sprites):,} on {counted(len(pages), 'page')}")
        self.show_fact(self.left_out, ", ".join(sprite.name for sprite in large[:20]) or None)
        self.show_fact(
            self.memory, format_bytes(sum(4 * page.width * page.height for page in pages))
        )
        shown = max(0, min(self.page.currentIndex(), len(pages) - 1))
        self.page.clear()
        self.page.addItems(
            [f"{n}: {p.width} x {p.height}, {p.filter}" for n, p in enumerate(pages, 1)]
        )
        self.page.setCurrentIndex(shown)
        self.form.setRowVisible(self.page, bool(pages))
        self._show_page(shown)

    def _show_page(self, number: int) -> None:
        pages = self._atlas.packing.pages[number:]
        self.preview.show_image(to_qimage(pages[0].pixels) if pages else None)

    def _offer_removal(self) -> None:
        self.remove_button.setEnabled(bool(self.sources.selectedItems()))

    def _remove(self) -> None:
        gone = {index.row() for index in self.sources.selectedIndexes()}
        kept = [s for row, s in enumerate(self._atlas.settings.sources) if row not in gone]
        self._set("Remove from Atlas", sources=kept)

    def _set(self, label: str, **values: Any) -> None:
        with self.context.reporting():
            set_atlas(self.context, self.path, label, **values)
        self.refresh()


class _Sources(Hinted, QListWidget):
    hint = "Drop folders, images or sprites here from the Project panel."
