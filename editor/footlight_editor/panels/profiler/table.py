"""A sortable tree of figures that can be refreshed under the user's hands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from PySide6.QtCore import QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.parts import Hinted, plain_tip

MOST_ROWS = 300
_SURE_TO_FIT = 8  # Characters.
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PLACE = Qt.ItemDataRole.UserRole

Key = tuple[str, ...]
Source = tuple[str, int | None]


@dataclass(frozen=True)
class Row:
    """A name and a value for each further column."""

    name: str
    values: Sequence[Any]
    source: Source | None = None
    children: Sequence["Row"] = ()
    colour: str | None = None
    tip: str = ""


@cache
def _swatch(colour: str | None) -> QIcon:
    if colour is None:
        return QIcon()
    square = QPixmap(8, 8)
    square.fill(QColor(colour))
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)
    return icon


class _Header(QHeaderView):
    """The sort arrow is above its title. Qt's own cuts the title short, or lies on top of it."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def paintSection(self, painter: QPainter, area: QRect, index: int) -> None:
        painter.save()
        super().paintSection(painter, area, index)
        painter.restore()
        if index == self.sortIndicatorSection():
            falling = self.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            arrow = icon("menu-down" if falling else "menu-up", theme.ACCENT)
            arrow.paint(painter, QRect(area.center().x() - 8, area.top() - 5, 16, 16))


class FigureTree(Hinted, QTreeWidget):
    """Rows keep their selection and folding by name, however the figures reorder them."""

    source_wanted = Signal(str, object)

    def __init__(self, hint: str = "") -> None:
        super().__init__()
        self.hint = hint
        self.column_width = 66
        self._columns: dict[str, Callable[[Any], str]] = {}
        self._rows: Sequence[Row] = ()
        self._shown: list[tuple[Key, Row]] = []
        self._folded: set[Key] = set()
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setExpandsOnDoubleClick(False)
        self.setHeader(header := _Header())
        header.setSectionsClickable(True)  # Setting the header has switched this off.
        header.sortIndicatorChanged.connect(self._fill)
        header.sectionClicked.connect(self._sort_greatest_first)
        self._sorted_by = -1
        self.itemCollapsed.connect(self._note_folding)
        self.itemExpanded.connect(self._note_folding)
        self.itemActivated.connect(self._open)

    @property
    def current_row(self) -> Row | None:
        """The selected row."""
        return self._place_of(self.currentItem())[1]

    def set_columns(
        self, first: str, columns: dict[str, Callable[[Any], str]], sort_by: int = 1
    ) -> None:
        """Title the name's column, and give each other one its title and its format."""
        self.clear()
        self._columns, self._rows, self._sorted_by = columns, (), sort_by
        self.setColumnCount(1 + len(columns))
        self.setHeaderLabels([first, *columns])
        header = self.header()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, title in enumerate(columns, 1):
            header.resizeSection(
                index, max(self.fontMetrics().horizontalAdvance(title) + 16, self.column_width)
            )
            self.headerItem().setTextAlignment(index, _RIGHT)
        header.setSortIndicator(sort_by, Qt.SortOrder.DescendingOrder)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Replace the content."""
        self._rows = rows
        self._fill()
        self.viewport().update()

    def _sort_greatest_first(self, index: int) -> None:
        if index != self._sorted_by and index > 0:
            self.header().setSortIndicator(index, Qt.SortOrder.DescendingOrder)
        self._sorted_by = index

    def _place_of(self, item: QTreeWidgetItem | None) -> tuple[Key, Row | None]:
        place = None if item is None else item.data(0, _PLACE)
        return ((), None) if place is None else self._shown[place]

    def _fill(self) -> None:
        selected, _ = self._place_of(self.currentItem())
        self._shown = []
        items: dict[Key, QTreeWidgetItem] = {}
        with QSignalBlocker(self):
            self._fill_below(self.invisibleRootItem(), self._rows, (), items)
            if selected:
                self.setAutoScroll(False)
                self.setCurrentItem(items.get(selected))  # type: ignore[arg-type]
                self.setAutoScroll(True)

    def _fill_below(
        self,
        parent: QTreeWidgetItem,
        rows: Sequence[Row],
        above: Key,
        items: dict[Key, QTreeWidgetItem],
    ) -> None:
        index = self.header().sortIndicatorSection()
        if 0 <= index <= len(self._columns):
            falling = self.header().sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            rows = sorted(rows, key=lambda row: (row.name, *row.values)[index], reverse=falling)
        if len(rows) > MOST_ROWS:
            rows = [*rows[:MOST_ROWS], Row(f"… and {len(rows) - MOST_ROWS:,} more", ())]
        while parent.childCount() > len(rows):
            parent.removeChild(parent.child(len(rows)))
        for position, row in enumerate(rows):
            if position == parent.childCount():
                added = QTreeWidgetItem(parent)
                for index in range(len(self._columns)):
                    added.setTextAlignment(index + 1, _RIGHT)
            key = (*above, row.name)
            item = items[key] = parent.child(position)
            item.setData(0, _PLACE, len(self._shown))
            self._shown.append((key, row))
            item.setText(0, row.name)
            item.setIcon(0, _swatch(row.colour))
            item.setToolTip(0, plain_tip(row.tip or row.name))
            for index, show in enumerate(self._columns.values()):
                text = show(row.values[index]) if row.values else ""
                item.setText(index + 1, text)
                if len(text) > _SURE_TO_FIT:
                    self._widen(index + 1, text)
            if row.children or item.childCount():
                self._fill_below(item, row.children, key, items)
                item.setExpanded(key not in self._folded)

    def _widen(self, index: int, text: str) -> None:
        """A figure that is cut short says nothing. Columns never narrow, so they do not flicker."""
        width = self.fontMetrics().horizontalAdvance(text) + 10
        if width > self.columnWidth(index):
            self.setColumnWidth(index, width)

    def _note_folding(self, item: QTreeWidgetItem) -> None:
        key, _ = self._place_of(item)
        (self._folded.discard if item.isExpanded() else self._folded.add)(key)

    def _open(self, item: QTreeWidgetItem) -> None:
        _, row = self._place_of(item)
        if row is not None and row.source is not None:
            self.source_wanted.emit(*row.source)
