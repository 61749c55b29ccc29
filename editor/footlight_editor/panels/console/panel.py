"""The Console's widgets."""

import re
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QPlainTextEdit,
    QSplitter,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from footlight.log import Entry
from footlight_editor.model.context import Context
from footlight_editor.model.messages import CLEAR_ON_PLAY, KEPT_PER_LEVEL, LEVELS, Message, Messages
from footlight_editor.model.play import PAUSE_ON_ERROR
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import (
    Hinted,
    PanelBar,
    column,
    search_box,
    tool_button,
)

_ICONS = {"info": "message-text-outline", "warning": "alert", "error": "alert-circle"}
_PLURALS = {"info": "messages", "warning": "warnings", "error": "errors"}
_PLACE = re.compile(r'\s*(?:File "(.+)", line (\d+)|(.+?):(\d+)\b)')
_COLLAPSE = "console.collapse"

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class ConsolePanel(QWidget):
    """A list of messages over the details of the selected one."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._messages = context.service(Messages)
        self._selected: Message | None = None
        self.search = search_box()
        self.search.setMaximumWidth(240)
        self.collapse = tool_button(
            None, "Show equal messages once", self._collapse, text="Collapse", checkable=True
        )
        self.collapse.setChecked(context.preferences.get(_COLLAPSE, False))
        self.levels = {
            level: tool_button(_ICONS[level], "", self.refresh, text="0", checkable=True)
            for level in LEVELS
        }
        for level, button in self.levels.items():
            button.setIcon(icon(_ICONS[level], theme.LEVELS[level]))
            button.setToolTip(f"Show {_PLURALS[level]}. The last {KEPT_PER_LEVEL:,} are kept.")
            button.setChecked(True)
        self.rows = _Rows(self)
        self.view = _List(self.rows)
        self.details = _Details(context)
        self.details.hide()
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.view)
        splitter.addWidget(self.details)
        splitter.setSizes([200, 110])
        self.restart = ActionButton(context, "play.restart_coroutines")
        bar = PanelBar(
            ActionButton(context, "console.clear", "Clear"),
            self.collapse,
            ActionButton(context, CLEAR_ON_PLAY),
            ActionButton(context, PAUSE_ON_ERROR),
            self.restart,
            None,
            self.search,
            *self.levels.values(),
        )
        column(self, bar, splitter, stretch=splitter)
        self.setFocusProxy(self.view)
        self.search.textChanged.connect(self.refresh)
        self._messages.changed.connect(self.refresh)
        context.action_ran.connect(self._offer_restart)
        self.view.selectionModel().currentChanged.connect(self._select)
        self.view.activated.connect(self._open)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _offer_restart(self, *_: object) -> None:
        self.restart.refresh()
        self.restart.setVisible(self.restart.isEnabled())

    def refresh(self, *_: object) -> None:
        """List the messages anew, keeping the user's place among them."""
        if not self.isVisible():
            return
        self._offer_restart()
        counts = self._messages.counts
        for level, button in self.levels.items():
            button.setText(f"{counts[level]:,}")
        shown = tuple(level for level, button in self.levels.items() if button.isChecked())
        collapsed, selected = self.collapse.isChecked(), self._selected
        messages = self._messages.listed(shown, self.search.text(), collapsed)
        scroll = self.view.verticalScrollBar()
        following, top = scroll.value() == scroll.maximum(), self.rows.at(scroll.value())
        self.rows.show(messages, collapsed)
        self.view.hint = "No message matches." if any(counts.values()) else _List.EMPTY
        if selected in messages:
            self.view.setCurrentIndex(self.rows.index(messages.index(selected)))
        elif selected and selected not in self._messages.listed(LEVELS):
            self._select(_TOP)
        if following:
            self.view.scrollToBottom()
        elif top in messages:
            scroll.setValue(messages.index(top))

    def _collapse(self) -> None:
        self._context.preferences.set(_COLLAPSE, self.collapse.isChecked())
        self.refresh()

    def _select(self, index: _Index, *_: object) -> None:
        message = self.rows.at(index.row())
        if message is not self._selected:
            self._selected = message
            self.details.setPlainText(_in_full(message.entry) if message else "")
            self.details.setVisible(message is not None)

    def _open(self, index: _Index) -> None:
        entry = self.rows.messages[index.row()].entry
        if entry.path:
            self._context.open_source(entry.path, entry.line)


class _Rows(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.messages: list[Message] = []
        self.collapsed = False

    def show(self, messages: list[Message], collapsed: bool) -> None:
        self.beginResetModel()
        self.messages, self.collapsed = messages, collapsed
        self.endResetModel()

    def at(self, row: int) -> Message | None:
        return self.messages[row] if 0 <= row < len(self.messages) else None

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.messages)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.messages[index.row()].entry.text[:400].partition("\n")[0]
        return None


class _List(Hinted, QTableView):
    """A table of one column: unlike Qt's lists, it does no work for rows that are out of sight."""

    EMPTY = "What scripts print, and their errors, appear here. Double-click one to open its line."

    def __init__(self, rows: _Rows) -> None:
        super().__init__()
        self.hint = self.EMPTY
        self._rows = rows
        self.setModel(rows)
        self.setItemDelegate(_RowPainter(rows, self))
        self.setShowGrid(False)
        self.setAutoScroll(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(theme.ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(theme.ROW_HEIGHT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        message = self._rows.at(self.currentIndex().row())
        if message and event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(_in_full(message.entry))
        else:
            super().keyPressEvent(event)
            self.scrollTo(self.currentIndex())


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: _Rows, parent: QWidget) -> None:
        super().__init__(parent)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        style: Any = option
        message = self._rows.messages[index.row()]
        entry, area = message.entry, QRect(style.rect)
        if style.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(theme.SELECTION))
        elif index.row() % 2:
            painter.fillRect(area, style.palette.alternateBase())
        colour = theme.LEVELS[entry.level]
        picture = icon(_ICONS[entry.level], theme.DIM if entry.level == "info" else colour)
        picture.paint(painter, QRect(area.topLeft(), QSize(16, area.height())).translated(6, 0))
        area.adjust(28, 0, -8, 0)
        metrics, centred = painter.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
        repeats = f"{message.repeats:,}×" if self._rows.collapsed else ""  # noqa: RUF001
        place = ":".join(str(part) for part in (entry.path, entry.line) if part)
        for text, pen in ((repeats, theme.TEXT), (place, theme.DIM)):
            if text:
                text = metrics.elidedText(text, Qt.TextElideMode.ElideLeft, area.width() // 3)
                painter.setPen(QColor(pen))
                painter.drawText(area, centred | Qt.AlignmentFlag.AlignRight, text)
                area.adjust(0, 0, -metrics.horizontalAdvance(text) - 14, 0)
        painter.setPen(QColor(colour))
        text = metrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, centred, text)


class _Details(QPlainTextEdit):
    """The whole message. A double click on a line that names a place opens it."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setReadOnly(True)
        self.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.setFont(theme.code_font())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        place = _PLACE.match(self.cursorForPosition(event.position().toPoint()).block().text())
        if place and (self._context.root / (place[1] or place[3])[:250]).is_file():
            self._context.open_source(place[1] or place[3], int(place[2] or place[4]))
        else:
            super().mouseDoubleClickEvent(event)


def _in_full(entry: Entry) -> str:
    return f"{entry}\n{entry.details}".rstrip()
