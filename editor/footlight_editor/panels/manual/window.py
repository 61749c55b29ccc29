"""The manual's window: its pages, a search of them, and the one that is open."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QCloseEvent, QColor, QImage, QTextBlock, QTextCursor, QTextFormat
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QTextBrowser, QWidget

from footlight.files import read_text
from footlight_editor.model.context import Context
from footlight_editor.model.projects import shipped_folder
from footlight_editor.panels.manual import OPEN_PAGE
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.picker import matches
from footlight_editor.widgets.parts import column, search_box
from footlight_editor.widgets.pictures import shrunk

_FOLDER = shipped_folder("docs", "docs")
_WIDEST_PICTURE = 640


class ManualWindow(QWidget):
    """It is no panel, since its reader needs all the panels to follow it."""

    def __init__(self, context: Context) -> None:
        super().__init__()  # With a parent, Windows would keep it in front of the editor.
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowTitle("Footlight Manual")
        self.page = ""
        self._preferences = context.preferences
        texts = {file.name: read_text(file) for file in _FOLDER.glob("*.md")}
        self._texts = dict(sorted(texts.items(), key=lambda page: page[1].casefold()))
        self.search, self.titles, self.reader = search_box("Search"), QListWidget(), _Reader()
        self.titles.addItems(
            [text.partition("\n")[0].lstrip("# ") for text in self._texts.values()]
        )
        self.titles.setSpacing(1)
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side = QWidget()
        side.setFixedWidth(190)
        column(side, self.search, self.titles).setSpacing(4)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 4, 0, 0)
        row.addWidget(side)
        row.addWidget(self.reader)
        self.resize(1000, 640)
        self.titles.currentRowChanged.connect(self._open_row)
        self.search.textChanged.connect(self._filter)
        self.reader.anchorClicked.connect(self._follow)

    def turn_to(self, page: str, heading: str = "") -> None:
        """Show a page by its file's name, from a heading as links spell it."""
        if page != self.page and page in self._texts:
            self.page = page
            with QSignalBlocker(self.titles):
                self.titles.setCurrentRow(list(self._texts).index(page))
            self.reader.show_page(self._texts[page])
        if heading:
            self.reader.scroll_to(heading)
        self._preferences.set(OPEN_PAGE, self.page)

    def close(self) -> bool:
        """The editor calls this as it leaves the project."""
        self.deleteLater()
        return super().close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():  # By its reader, and not with the project.
            self._preferences.set(OPEN_PAGE, "")

    def _open_row(self, row: int) -> None:
        self.turn_to(list(self._texts)[row])
        self._find()

    def _follow(self, link: QUrl) -> None:
        self.turn_to(link.path() or self.page, link.fragment())

    def _filter(self, search: str) -> None:
        words = search.casefold().split()
        found = [page for page, text in self._texts.items() if matches(text, words)]
        for row, page in enumerate(self._texts):
            self.titles.setRowHidden(row, page not in found)
        if found and self.page not in found:
            self.turn_to(found[0])
        self._find()

    def _find(self) -> None:
        if words := self.search.text().split():
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(words[0])


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        font = self.font()
        font.setPixelSize(13)
        self.setFont(font)

    def show_page(self, text: str) -> None:
        self.setMarkdown(text)
        self.document().setDocumentMargin(16)
        whole = QTextCursor(self.document())
        whole.beginEditBlock()
        for block in self._blocks():
            look = block.blockFormat()
            if look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                look.setBackground(QColor(theme.HEADER))
            elif look.headingLevel() > 1:
                look.setTopMargin(20)
                look.setBottomMargin(6)
            elif not QTextCursor(block).currentTable():
                look.setTopMargin(4 if block.textList() else 8)
                look.setBottomMargin(look.topMargin())
            QTextCursor(block).setBlockFormat(look)
        whole.endEditBlock()

    def scroll_to(self, heading: str) -> None:
        for block in self._blocks():
            spelt = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and spelt == heading:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        density = self.devicePixelRatio()
        image = QImage(str(_FOLDER / QUrl(name).fileName()))
        image = shrunk(image, round(_WIDEST_PICTURE * density))
        image.setDevicePixelRatio(density)
        return image

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()
