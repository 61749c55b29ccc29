"""The settings panel's widgets."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QListWidget,
    QStackedWidget,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from footlight.assets import Project
from footlight.errors import FootlightError
from footlight_editor.model.context import Context
from footlight_editor.panels.settings import SettingsFile
from footlight_editor.panels.settings.layer_matrix import LayerMatrixPage
from footlight_editor.panels.settings.pages import PAGES, Commit, Rows, Table, Value
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields import DropDown, TextBox
from footlight_editor.widgets.parts import ElidedLabel, PanelBar, column, label, tool_button


class SettingsPanel(QWidget):
    """Each change is checked and written at once. A bad one stays on show, with its reason."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.titles = QListWidget()
        self.titles.setFixedWidth(130)
        self.titles.setSpacing(2)
        self.pages: dict[str, FormPage | TablePage | LayerMatrixPage] = {
            title: TablePage(page, self._commit)
            if isinstance(page, Table)
            else FormPage(page, self._commit)
            for title, page in PAGES.items()
        }
        pages = list(self.pages.items())
        pages.insert(
            list(PAGES).index("Physics") + 1, ("Layer Collisions", LayerMatrixPage(self._commit))
        )
        self.pages = dict(pages)
        self.titles.addItems(list(self.pages))
        self.problem = label(wrap=True)
        self.problem.setStyleSheet(f"color: {theme.ERROR}; padding: 8px")
        self._stack, right = QStackedWidget(), QWidget()
        for page in self.pages.values():
            self._stack.addWidget(page)
        column(right, self._stack, self.problem, stretch=self._stack)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 4, 4, 4)
        row.addWidget(self.titles)
        row.addWidget(right)
        self.titles.setCurrentRow(0)
        self.titles.currentRowChanged.connect(self._stack.setCurrentIndex)
        self.titles.currentRowChanged.connect(self._refresh)
        context.settings_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self, *_: object) -> None:
        self._show_problem("")
        try:
            self.pages[self.titles.currentItem().text()].show_settings(self._context.project)
        except FootlightError as error:
            self._show_problem(str(error))

    def _commit(self, change: Callable[[Project], None]) -> None:
        project = self._context.project
        settings, before = project.settings, project.as_data()
        project.settings = deepcopy(settings)
        try:
            change(project)
            self._context.service(SettingsFile).save_as_step(before)
        except (FootlightError, ValueError) as error:
            project.settings = settings
            with suppress(FootlightError):
                project.reload()  # For the features' tables.
            self._show_problem(f"Not saved. {getattr(error, 'reason', error)}")

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))


class FormPage(QWidget):
    """A label and a field for each value."""

    def __init__(self, values: Sequence[Value], commit: Commit) -> None:
        super().__init__()
        self._commit = commit
        self.fields: dict[Value, TextBox | DropDown] = {}
        form = QFormLayout(self)
        form.setHorizontalSpacing(24)
        for value in values:
            field = DropDown() if value.choices else TextBox()
            written = field.chosen if isinstance(field, DropDown) else field.entered
            written.connect(partial(self._write, value))
            field.setObjectName(value.key)
            field.setToolTip(value.tip)
            field.setMaximumWidth(320)
            self.fields[value] = field
            form.addRow(value.title, field)

    def show_settings(self, project: Project) -> None:
        for value, field in self.fields.items():
            text = value.read(project)
            if isinstance(field, DropDown):
                assert value.choices is not None
                field.show_choice([(each or "None", each) for each in value.choices(project)], text)
            else:
                field.show_text(text)

    def _write(self, value: Value, text: str) -> None:
        if isinstance(field := self.fields[value], TextBox):
            field.show_text(text)  # So that a bad one stays, to be mended.
        self._commit(lambda project: value.write(project, text))


class TablePage(QWidget):
    """Rows to add to, remove and edit in place."""

    def __init__(self, table: Table, commit: Commit) -> None:
        super().__init__()
        self._table, self._commit = table, commit
        self.grid = QTableWidget(0, len(table.columns))
        self.grid.setHorizontalHeaderLabels(list(table.columns))
        self.grid.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.grid.verticalHeader().setDefaultSectionSize(theme.ROW_HEIGHT + 2)
        self.grid.verticalHeader().setVisible(table.numbered)
        self.grid.setCornerButtonEnabled(False)
        self.buttons = {
            "add": tool_button("plus", "Add a row", self._add),
            "remove": tool_button("minus", "Remove the row", self._remove),
        }
        if table.ordered:
            self.buttons["up"] = tool_button("arrow-up", "Move up", lambda: self._move(-1))
            self.buttons["down"] = tool_button("arrow-down", "Move down", lambda: self._move(1))
        bar = PanelBar(*self.buttons.values())
        bar.row.addWidget(ElidedLabel(f"  {table.note}", theme.DIM), 1)
        bar.setToolTip(table.note)
        column(self, bar, self.grid)
        self.grid.itemChanged.connect(self._write_cells)

    @property
    def rows(self) -> Rows:
        """The cells' texts as they are on show."""
        grid = self.grid
        cells = [
            [grid.item(r, c) for c in range(grid.columnCount())] for r in range(grid.rowCount())
        ]
        return [[cell.text().strip() if cell else "" for cell in row] for row in cells]

    def show_settings(self, project: Project) -> None:
        self._show(self._table.read(project))

    def _show(self, rows: Rows) -> None:
        grid = self.grid
        with QSignalBlocker(grid):
            grid.setRowCount(len(rows))
            grid.setVerticalHeaderLabels([str(number) for number in range(len(rows))])
            for number, row in enumerate(rows):
                for place, text in enumerate(row):
                    if cell := grid.item(number, place):
                        cell.setText(text)
                    else:
                        grid.setItem(number, place, QTableWidgetItem(text))

    def _write_cells(self) -> None:
        self._write(self.rows)

    def _write(self, rows: Rows) -> None:
        kept = [row for row in rows if any(row) or self._table.numbered]
        self._commit(lambda project: self._table.write(project, kept))

    def _add(self) -> None:
        rows = self.rows
        self._show([*rows, [""] * self.grid.columnCount()])
        self.grid.setCurrentCell(len(rows), 0)
        self.grid.edit(self.grid.currentIndex())

    def _remove(self) -> None:
        rows, number = self.rows, self.grid.currentRow()
        if number >= 0:
            keeps_place = self._table.numbered and number < len(rows) - 1
            rows[number : number + 1] = [[""]] if keeps_place else []
            self._write(rows)

    def _move(self, step: int) -> None:
        rows, number = self.rows, self.grid.currentRow()
        if number >= 0 and 0 <= number + step < len(rows):
            rows.insert(number + step, rows.pop(number))
            self._write(rows)
            self.grid.setCurrentCell(number + step, 0)
