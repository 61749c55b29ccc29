"""The Runtime panel's widgets."""

from itertools import islice
from time import perf_counter
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
)
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTabBar, QTreeView, QWidget

from footlight.log import Log
from footlight_editor.model.context import Context
from footlight_editor.model.timers import later
from footlight_editor.panels.runtime.sections import SECTIONS, Row, Section
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import (
    Hinted,
    PanelBar,
    column,
    label,
    plain_tip,
    search_box,
)

MOST_ROWS = 500
MOST_SEARCHED = 10_000
REFRESH_MS = 200
#: Listing a crowd is slow, so the panel rests this many times as long as it worked.
_REST = 30
_NOT_PLAYING = "Press Play to see coroutines, timers, pools, singletons, listeners and states."

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class RuntimePanel(QWidget):
    """A tab for each kind. A click selects a row's object, and a double click opens its line."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._timer = later(self, REFRESH_MS, self.refresh)
        self.tabs = QTabBar()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for section in SECTIONS:
            self.tabs.addTab(section.title)
        self.note = label(dim=True)
        self.search = search_box()
        self.search.setMaximumWidth(200)
        self.rows = _Rows(context.log, self)
        self.view = _Table(self.rows)
        column(
            self, PanelBar(self.tabs, None, self.note, self.search), self.view, stretch=self.view
        )
        self.setFocusProxy(self.view)
        self.tabs.currentChanged.connect(self.refresh)
        self.search.textChanged.connect(self.refresh)
        self.view.selectionModel().currentRowChanged.connect(self._select)
        self.view.clicked.connect(self._select)
        self.view.activated.connect(self._open)
        context.play.state_changed.connect(self.refresh)
        context.play.stopping.connect(self._let_go)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def refresh(self, *_: object) -> None:
        """List the game as it is now, and again shortly."""
        if not self.isVisible():
            return
        began, game = perf_counter(), self._context.play.game
        running = game is not None and not game.world.closed
        lists = [each.things(game.world) if game and running else [] for each in SECTIONS]
        for index, (each, things) in enumerate(zip(SECTIONS, lists, strict=True)):
            self.tabs.setTabText(index, f"{each.title}  {len(things):,}" if running else each.title)
        section, things = SECTIONS[self.tabs.currentIndex()], lists[self.tabs.currentIndex()]
        self._show(section, things)
        empty = "Nothing matches the search." if things else section.hint
        self.view.hint = empty if running else _NOT_PLAYING
        self.view.viewport().update()
        if running:
            self._timer.start(max(REFRESH_MS, round(_REST * 1000 * (perf_counter() - began))))

    def _show(self, section: Section, things: list[Any]) -> None:
        wanted, rows = self.search.text().casefold(), self.rows
        lines = (rows.line(section, thing) for thing in islice(things, MOST_SEARCHED))
        found = (line for line in lines if wanted in "\n".join(line.texts).casefold())
        shown = list(islice(found, MOST_ROWS + 1))
        cut = f"Among the first {MOST_SEARCHED:,}" if len(things) > MOST_SEARCHED else ""
        self.note.setText(f"The first {MOST_ROWS}" if len(shown) > MOST_ROWS else cut)
        current, selection = rows.at(self.view.currentIndex()), self.view.selectionModel()
        # The highlight follows its row, and that is no choice of the user's.
        with QSignalBlocker(selection):
            if rows.show(section, shown[:MOST_ROWS]):
                self.view.fit_columns()
            places = (n for n, line in enumerate(rows.lines) if current and line.key == current.key)
            selection.setCurrentIndex(
                rows.index(next(places, -1), 0),
                selection.SelectionFlag.ClearAndSelect | selection.SelectionFlag.Rows,
            )

    def _let_go(self) -> None:
        """Rows hold the game's scripts, which must be free to go when it ends."""
        self._timer.stop()
        self._show(self.rows.section, [])

    def _select(self, index: _Index, *_: object) -> None:
        line = self.rows.at(index)
        if line and line.row.owner:
            self._context.document.selection.set([line.row.owner.game_object])

    def _open(self, index: _Index) -> None:
        line = self.rows.at(index)
        if line and line.row.source:
            self._context.open_source(*line.row.source)


class _Line(NamedTuple):
    key: int
    row: Row
    texts: list[str]


class _Rows(QAbstractTableModel):
    def __init__(self, log: Log, parent: QWidget) -> None:
        super().__init__(parent)
        self._log = log
        self._headings: list[str] = []
        self.section = SECTIONS[0]
        self.lines: list[_Line] = []

    def line(self, section: Section, thing: object) -> _Line:
        row = section.describe(thing)
        texts = [row.owner.game_object.name if row.owner else "", *row.cells]
        if section.source_column:
            texts.append(f"{self._log.shown(row.source[0])}:{row.source[1]}" if row.source else "")
        return _Line(id(thing), row, texts)

    def show(self, section: Section, lines: list[_Line]) -> bool:
        """Replace the rows, keeping the scroll position. True if the columns are others now."""
        before, after = len(self.lines), len(lines)
        if section is not self.section or not self._headings:
            self.beginResetModel()
            self.section, self.lines = section, lines
            self._headings = ["Object", *section.columns, *filter(None, [section.source_column])]
            self.endResetModel()
            return True
        if after > before:
            self.beginInsertRows(_TOP, before, after - 1)
            self.lines = lines
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(_TOP, after, before - 1)
            self.lines = lines
            self.endRemoveRows()
        self.lines = lines
        return False

    def at(self, index: _Index) -> _Line | None:
        return self.lines[index.row()] if 0 <= index.row() < len(self.lines) else None

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(self._headings)

    def headerData(self, place: int, _: Qt.Orientation, role: int = 0) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and place < len(self._headings)
        return self._headings[place] if shown else None

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        line = self.lines[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return line.texts[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(line.row.tip or line.texts[index.column()])
        if role == Qt.ItemDataRole.ForegroundRole and index.column() > len(line.row.cells):
            return QColor(theme.DIM)
        return None


class _Table(Hinted, QTreeView):
    def __init__(self, rows: _Rows) -> None:
        super().__init__()
        self.hint = _NOT_PLAYING
        self._rows = rows
        self.setModel(rows)
        self.setStyleSheet("QTreeView::item { padding: 3px 3px; }")
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)

    def fit_columns(self) -> None:
        """Widths are set once, so that they stay still while rows come and go."""
        for place, width in enumerate([150, *self._rows.section.columns.values()]):
            self.setColumnWidth(place, width)
