"""A pop-up list to choose from by typing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QListView,
    QStyledItemDelegate,
    QWidget,
)

from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.parts import column, label, search_box

MOST_LISTED = 200
_SIZE = QSize(260, 320)
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class Choice:
    """One line. `picture` is asked only when the line is painted, and may have none yet."""

    title: str
    value: Any
    icon: str
    detail: str = ""
    picture: Callable[[], QImage | None] | None = None


def matches(text: str, words: list[str]) -> bool:
    """Whether a text has all the words of a search."""
    text = text.casefold()
    return all(word in text for word in words)


def put_below(window: QWidget, widget: QWidget) -> None:
    """Move a window to just below a widget, or above it if the screen ends there."""
    screen = widget.screen().availableGeometry()
    corner = widget.mapToGlobal(QPoint((widget.width() - window.width()) // 2, widget.height()))
    if corner.y() + window.height() > screen.bottom():
        corner -= QPoint(0, widget.height() + window.height())
    x = max(screen.left(), min(corner.x(), screen.right() - window.width()))
    window.move(x, max(screen.top(), corner.y()))


class _Lines(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.choices: list[Choice] = []

    def rowCount(self, parent: Any = None) -> int:
        return len(self.choices)

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        choice = self.choices[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return choice.title
        if role == Qt.ItemDataRole.DecorationRole:
            image = choice.picture() if choice.picture else None
            return QIcon(QPixmap.fromImage(image)) if image else icon(choice.icon, theme.DIM)
        return choice.detail if role == Qt.ItemDataRole.UserRole else None


class _WithDetail(QStyledItemDelegate):
    """Paints a line's detail, dimmed, in the room that its title leaves."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.decorationSize = QSize(18, 18)

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(1, theme.ROW_HEIGHT)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        metrics = option.fontMetrics
        room = option.rect.adjusted(metrics.horizontalAdvance(index.data()) + 40, 0, -6, 0)
        detail = index.data(Qt.ItemDataRole.UserRole)
        painter.setPen(QColor(theme.DIM))
        painter.drawText(
            room,
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
            metrics.elidedText(detail, Qt.TextElideMode.ElideLeft, room.width()),
        )


class Picker(QFrame):
    """Opens below a widget, and deletes itself. `find(search)` yields the choices, best first."""

    picked = Signal(object)

    def __init__(self, below: QWidget, find: Callable[[str], Iterable[Choice]]) -> None:
        super().__init__(below, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet(f"Picker {{ border: 1px solid {theme.DISABLED}; }}")
        self._find = find
        self._lines = _Lines(self)
        self.search, self.view = search_box(), QListView()
        self.note = label(dim=True)
        self.view.setModel(self._lines)
        self.view.setItemDelegate(_WithDetail(self))
        self.view.setUniformItemSizes(True)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = column(self, self.search, self.view, self.note, stretch=self.view)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        self.search.textChanged.connect(self._list)
        self.search.installEventFilter(self)
        self.view.clicked.connect(self._pick)
        self._list("")
        self.resize(_SIZE.expandedTo(QSize(below.width(), 0)))
        put_below(self, below)
        self.show()
        self.search.setFocus()

    @property
    def titles(self) -> list[str]:
        return [choice.title for choice in self._lines.choices]

    def repaint_pictures(self) -> None:
        self.view.viewport().update()

    def eventFilter(self, watched: Any, event: Any) -> bool:
        if event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.view, event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.view.currentIndex())
        else:
            return False
        return True

    def _list(self, search: str) -> None:
        found = list(islice(self._find(search.strip()), MOST_LISTED + 1))
        self._lines.beginResetModel()
        self._lines.choices = found[:MOST_LISTED]
        self._lines.endResetModel()
        more = f"The first {MOST_LISTED}. Type to find others."
        self.note.setText(more if found else "Nothing matches.")
        self.note.setVisible(not 0 < len(found) <= MOST_LISTED)
        self.view.setCurrentIndex(self._lines.index(0))

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            choice = self._lines.choices[index.row()]
            self.close()
            self.picked.emit(choice.value)
