"""The Sprite Editor's two forms: the current sprite, and slicing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from footlight.assets.images import MAX_IMAGE_SIDE
from footlight.assets.slicing import grid_rects, island_rects, without_empty
from footlight.assets.texture_settings import Pivot, Rect
from footlight.errors import FootlightError, counted
from footlight_editor.panels.sprite_editor.sheet import WHOLE, EditedSheet
from footlight_editor.widgets.asset_form import Choice, Number, Numbers, form
from footlight_editor.widgets.fields import TextBox
from footlight_editor.widgets.parts import label

PIVOTS = {
    "Centre": (0.5, 0.5),
    "Top Left": (0.0, 1.0),
    "Top": (0.5, 1.0),
    "Top Right": (1.0, 1.0),
    "Left": (0.0, 0.5),
    "Right": (1.0, 0.5),
    "Bottom Left": (0.0, 0.0),
    "Bottom": (0.5, 0.0),
    "Bottom Right": (1.0, 0.0),
}
BY_SIZE, BY_COUNT, BY_TRANSPARENCY = "Grid by Cell Size", "Grid by Cell Count", "Transparency"


class SpriteForm(QWidget):
    """The current sprite's name, rectangle, pivot and border."""

    def __init__(self, sheet: EditedSheet) -> None:
        super().__init__()
        self._sheet = sheet

        def part_of(key: str, title: str, places: tuple[int, int]) -> Callable[[int, Any], None]:
            return lambda place, value: self._set_part(title, key, places[place], value)

        self.name = TextBox()
        self.name.entered.connect(self._rename)
        self.position = Numbers("XY", 0, MAX_IMAGE_SIDE, part_of("rect", "Move Sprite", (0, 1)))
        self.extent = Numbers("WH", 1, MAX_IMAGE_SIDE, part_of("rect", "Resize Sprite", (2, 3)))
        self.preset = Choice(PIVOTS, lambda pivot: self._set("Move Pivot", pivot=pivot))
        self.pivot = Numbers("XY", -1000, 1000, part_of("pivot", "Move Pivot", (0, 1)), 4)
        self.sides = Numbers("LR", 0, MAX_IMAGE_SIDE, part_of("border", "Set Border", (0, 2)))
        self.ends = Numbers("TB", 0, MAX_IMAGE_SIDE, part_of("border", "Set Border", (3, 1)))
        rows = form(self)
        rows.addRow("Name", self.name)
        rows.addRow("Position", self.position)
        rows.addRow("Size", self.extent)
        rows.addRow("Pivot", self.preset)
        rows.addRow("", self.pivot)
        rows.addRow("Border", self.sides)
        rows.addRow("", self.ends)
        sheet.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if (piece := self._sheet.current) is None:
            return
        for field in (self.name, self.position, self.extent):
            field.setEnabled(piece.id != WHOLE)
        self.name.show_text(piece.name)
        self.position.show_value(piece.rect[:2])
        self.extent.show_value(piece.rect[2:])
        self.preset.show_value(piece.pivot, "Custom")
        self.pivot.show_value(piece.pivot)
        self.sides.show_value(piece.border[::2])
        self.ends.show_value(piece.border[::-2])

    def _rename(self, name: str) -> None:
        self._set("Rename Sprite", name=name.strip())

    def _set_part(self, title: str, key: str, place: int, value: float) -> None:
        if piece := self._sheet.current:
            values = list(getattr(piece, key))
            values[place] = value
            self._set(title, **{key: tuple(values)})

    def _set(self, title: str, **values: Any) -> None:
        if piece := self._sheet.current:
            self._sheet.update(title, replace(piece, **values))


class SliceForm(QWidget):
    """How to cut the image. `proposed` gives the cuts for a preview whenever they change."""

    proposed = Signal(object)
    finished = Signal()

    def __init__(self, sheet: EditedSheet) -> None:
        super().__init__()
        self._sheet = sheet
        self._rects: list[Rect] = []
        self._pivot: Pivot | None = None
        again = lambda *_: self.propose()  # noqa: E731
        self.method = Choice({name: name for name in (BY_SIZE, BY_COUNT, BY_TRANSPARENCY)}, again)
        self.cell = Numbers("WH", 1, MAX_IMAGE_SIDE, again)
        self.count = Numbers("XY", 1, MAX_IMAGE_SIDE, again)
        self.offset = Numbers("XY", 0, MAX_IMAGE_SIDE, again)
        self.spacing = Numbers("XY", 0, MAX_IMAGE_SIDE, again)
        self.smallest = Number(1, MAX_IMAGE_SIDE, again)
        self.keep_empty = QCheckBox("Keep empty cells")
        self.keep_empty.toggled.connect(again)
        self.pivot = Choice({"As before": None, **PIVOTS}, partial(setattr, self, "_pivot"))
        self.outcome = label(dim=True, wrap=True)
        self.apply_button = QPushButton("Slice")
        self.apply_button.clicked.connect(self._apply)
        self.cell.show_value((16, 16))
        self.count.show_value((4, 1))
        self.smallest.show_number(2)
        self._rows = rows = form(self)
        rows.addRow("By", self.method)
        rows.addRow("Cell", self.cell)
        rows.addRow("Cells", self.count)
        rows.addRow("Offset", self.offset)
        rows.addRow("Spacing", self.spacing)
        rows.addRow("Smallest", self.smallest)
        rows.addRow("", self.keep_empty)
        rows.addRow("Pivot", self.pivot)
        rows.addRow(self.outcome)
        rows.addRow(self.apply_button)

    def propose(self) -> None:
        """Work out the cuts for the present choices."""
        method = self.method.currentText()
        for row in (self.offset, self.spacing, self.keep_empty):
            self._rows.setRowVisible(row, method != BY_TRANSPARENCY)
        self._rows.setRowVisible(self.cell, method == BY_SIZE)
        self._rows.setRowVisible(self.count, method == BY_COUNT)
        self._rows.setRowVisible(self.smallest, method == BY_TRANSPARENCY)
        try:
            self._rects = self._cut(method) if self._sheet.ready else []
            self.outcome.setText(self._describe())
        except FootlightError as error:
            self._rects = []
            self.outcome.setText(error.reason)
        self.apply_button.setEnabled(bool(self._rects))
        self.proposed.emit(self._rects)

    def _cut(self, method: str) -> list[Rect]:
        size = self._sheet.size
        if method == BY_TRANSPARENCY:
            return island_rects(self._sheet.source_pixels(), self.smallest.number)
        offset, spacing, cell, count = (
            pair.values()[:2] for pair in (self.offset, self.spacing, self.cell, self.count)
        )
        if method == BY_COUNT:
            cell = tuple(
                (size[n] - offset[n] + spacing[n]) // count[n] - spacing[n] for n in (0, 1)
            )
        rects = grid_rects(size, cell, offset, spacing, count if method == BY_COUNT else None)
        return (
            rects
            if self.keep_empty.isChecked()
            else without_empty(rects, self._sheet.source_pixels())
        )

    def _describe(self) -> str:
        text = f"{counted(len(self._rects), 'sprite')}."
        if lost := self._sheet.lost_by(self._rects):
            text += f" {lost:,} of the present ones would go, and references to them would break."
        return text

    def _apply(self) -> None:
        self._sheet.slice(self._rects, self._pivot)
        self.finished.emit()
