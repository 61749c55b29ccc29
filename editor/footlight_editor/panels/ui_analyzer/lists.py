"""The analyzer's three lists: batches, advice and the causes of rebuilds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QPushButton, QTreeWidget, QTreeWidgetItem

from footlight.errors import counted
from footlight.render.capture import texture_name
from footlight.ui import Analysis, Batch, Element
from footlight.ui.analysis import Activity, Advice, explain
from footlight.ui.analysis.explaining import material_name, reason_title
from footlight.ui.analysis.pictures import batch_colour
from footlight.ui.analysis.report import saving_text
from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.parts import Hinted, plain_tip

_MOST_ROWS = 1000


class Row(QTreeWidgetItem):
    """`subject` is what it stands for, and `words` say more of it."""

    def __init__(self, parent: Any, subject: Any, words: str, *cells: object) -> None:
        texts = [f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells]
        super().__init__(parent, texts)
        self.subject, self.words = subject, words
        for place, text in enumerate(texts):
            self.setToolTip(place, plain_tip(text))
            if isinstance(cells[place], int):
                alignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                self.setTextAlignment(place, alignment)


class _List(Hinted, QTreeWidget):
    """The column whose width is 0 takes what the others leave."""

    def __init__(self, hint: str, widths: dict[str, int]) -> None:
        super().__init__()
        self.hint = hint
        self.setHeaderLabels(list(widths))
        self.setUniformRowHeights(True)
        self.setRootIsDecorated(False)
        self.setIndentation(14)
        self.header().setMinimumSectionSize(30)
        for place, width in enumerate(widths.values()):
            self.setColumnWidth(place, width)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(
            list(widths.values()).index(0), QHeaderView.ResizeMode.Stretch
        )
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setStyleSheet("QTreeView::item { height: 18px; }")

    @property
    def chosen(self) -> Row | None:
        rows: list[Any] = self.selectedItems()
        return rows[0] if rows else None


class BatchList(_List):
    """Canvases, their batches in the order of drawing, and each batch's elements."""

    def __init__(self) -> None:
        widths = {"Batch": 0, "Reason": 125, "Caused by": 90, "Texture": 115}
        super().__init__("", widths | {"Material": 85, "Depth": 46, "Vertices": 62})
        self.setRootIsDecorated(True)
        self.rows: list[Row] = []
        self._shown: list[Any] = []
        self.itemExpanded.connect(self._list_elements)

    def show_analyses(self, analyses: Sequence[Analysis]) -> None:
        """The rows stay, and so their folds and selection, for as long as they are true."""
        batches = [batch for analysis in analyses for batch in analysis.batches]
        shown: list[Any] = [
            [(e.graphic, e.name, e.depth, e.role, e.texture, e.material) for e in batch.elements]
            for batch in batches
        ]
        if (shown := [*shown, [each.canvas.name for each in analyses]]) != self._shown:
            self._shown = shown
            self._make_rows(analyses)
        for row, batch in zip(self.rows, batches, strict=False):
            row.subject = batch
            row.setText(6, f"{batch.vertices:,}")

    def select_batch_of(self, entity: int) -> None:
        for row in self.rows:
            if any(element.graphic._entity == entity for element in row.subject.elements):
                self.setCurrentItem(row)
                return

    def _make_rows(self, analyses: Sequence[Analysis]) -> None:
        scrolled, before = self.verticalScrollBar().value(), self.chosen
        kept = before.subject.elements[0] if before and before in self.rows else None
        with QSignalBlocker(self):
            self.clear()
            self.rows, number = [], 0
            for analysis in analyses:
                batches = counted(len(analysis.batches), "batch", "batches")
                top = Row(self, analysis, "", f"{analysis.canvas.name}: {batches}")
                top.setFirstColumnSpanned(True)
                for batch in analysis.batches:
                    if number < _MOST_ROWS:
                        self.rows.append(_batch_row(top, batch, number, analysis))
                    number += 1
                top.setExpanded(True)
            if kept:
                self.select_batch_of(kept.graphic._entity)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _list_elements(self, row: Any) -> None:
        if isinstance(row.subject, Batch) and not row.childCount():
            elements: list[Element] = row.subject.elements[:_MOST_ROWS]
            for each in (element for element in elements if element.graphic):
                Row(row, each, row.words, each.name, "", "", "", "", each.depth, each.vertices)


def _batch_row(top: Row, batch: Batch, number: int, analysis: Analysis) -> Row:
    more = f" + {len(batch.elements) - 1:,}" * (len(batch.elements) > 1)
    inner = f"{batch.canvas.name}: " * (batch.canvas is not analysis.canvas)
    cause = reason_title(batch), batch.culprit.name if batch.culprit else ""
    look = texture_name(batch.texture), material_name(batch), batch.depth, batch.vertices
    title = f"{number + 1}  {inner}{batch.elements[0].name}{more}"
    row = Row(top, batch, explain(batch), title, *cause, *look)
    row.setIcon(0, icon("square-rounded", batch_colour(number)))
    row.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
    return row


class AdviceList(_List):
    fix_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__("", {"Fix": 92, "Saving": 124, "Advice": 0})

    def show_advice(self, found: Sequence[Advice]) -> None:
        self.clear()
        for advice in found:
            verdict = "The picture stays the same." if advice.safe else advice.caution
            words = f"{advice.detail} {verdict}".strip()
            manual = "" if advice.steps else "In a script"
            row = Row(self, advice, words, manual, saving_text(advice.saving), advice.title)
            row.setForeground(0, QColor(theme.DIM))
            mark = ("check-circle", theme.AXIS_Y) if advice.safe else ("alert", theme.WARNING)
            row.setIcon(2, icon(*mark))
            if advice.steps:
                button = QPushButton("Fix" if advice.safe else "Fix Anyway")
                button.setStyleSheet("padding: 1px 4px; margin: 1px 4px;")
                button.setToolTip(plain_tip(verdict))
                button.clicked.connect(partial(self._want, advice))
                self.setItemWidget(row, 0, button)

    def _want(self, advice: Advice, *_: object) -> None:
        self.fix_wanted.emit(advice)


class CauseList(_List):
    def __init__(self) -> None:
        hint = "Press Play to see what makes a canvas rebuild and rebatch."
        widths = {"Element": 0, "Property": 170, "Canvas": 110, "Rebatches": 76}
        super().__init__(hint, widths | {"Meshes rebuilt": 104, "Frames": 60})

    def show_activity(self, activity: Activity) -> None:
        before = self.chosen.subject if self.chosen else None
        with QSignalBlocker(self):
            self.clear()
            for cause, times in activity.causes.most_common(_MOST_ROWS):
                share = f"{times / max(activity.frames, 1):.0%}"
                words = f"{cause.property} of {cause.name} rebatched {cause.canvas}."
                cells = (
                    cause.name,
                    cause.property,
                    cause.canvas,
                    times,
                    activity.rebuilt[cause],
                    share,
                )
                Row(self, cause, words, *cells).setSelected(cause == before)
