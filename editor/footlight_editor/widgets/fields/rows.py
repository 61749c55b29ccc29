"""One field, or one part of a field: a label, an editor, and whatever unfolds below them."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QToolButton, QWidget

from footlight import fields
from footlight.errors import FootlightError
from footlight.files import parse_json
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.boxes import HEIGHT, fit_cell, fix_width
from footlight_editor.widgets.fields.editor import Slot
from footlight_editor.widgets.fields.labels import INDENT, MARGIN, FieldLabel
from footlight_editor.widgets.fields.values import (
    Unreadable,
    brief,
    fits,
    is_mixed,
    json_text,
    title_of,
)
from footlight_editor.widgets.parts import (
    ElidedLabel,
    across,
    label,
    passing_menu,
    plain_tip,
    tool_button,
)


def small_button(icon_name: str, tip: str, on_click: Any = None) -> QToolButton:
    """A button as high as a row."""
    button = tool_button(icon_name, tip, on_click)
    button.setFixedSize(HEIGHT, HEIGHT)
    return button


def two_columns(owner: QWidget, left: QWidget, right: QWidget) -> QGridLayout:
    """Lay a row out. Its columns take fixed shares, so those of all rows line up."""
    grid = QGridLayout(owner)
    grid.setContentsMargins(0, 1, 0, 1)
    grid.setHorizontalSpacing(4)
    grid.setVerticalSpacing(1)
    for place, (widget, share) in enumerate(((left, 9), (right, 11))):
        fit_cell(widget)
        grid.addWidget(widget, 0, place)
        grid.setColumnStretch(place, share)
    return grid


def heading(text: str, depth: int) -> QWidget:
    """The `header` of a field."""
    title = label(text)
    font = title.font()
    font.setBold(True)
    title.setFont(font)
    title.setContentsMargins(MARGIN + INDENT * depth, 8, 0, 2)
    title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return title


def unsupported_row(field: fields.Field) -> QWidget:
    """Says why a field has no editor, since it would seem to be forgotten."""
    row, note = QWidget(), ElidedLabel("Not saved", theme.DISABLED)
    two_columns(row, FieldLabel(title_of(field.name), MARGIN, theme.DIM), note)
    row.setToolTip(plain_tip(f"This field is not saved: {getattr(field.kind, 'reason', '')}."))
    return row


class FieldRow(QWidget):
    """`before` takes the label's place, and `after` ends the value's cell."""

    menu_opening = Signal(QMenu)

    def __init__(
        self, slot: Slot, title: str, *after: QWidget, before: QWidget | None = None
    ) -> None:
        super().__init__()
        self.slot = slot
        self.data: Any = None
        self._locks: Sequence[str] = ()
        self._fold_key = slot.name + slot.path
        self.label = FieldLabel(title, MARGIN + INDENT * slot.depth)
        self.editor = editor = slot.form.make_editor(slot)
        self.misfit: _Misfit | None = None
        self.unfolded = not editor.foldable or slot.form.folds.get(self._fold_key, slot.depth == 0)
        self._cell = QWidget()
        self._cells = across(self._cell, editor, *after, stretch=editor)
        self._grid = two_columns(self, self._left(before), self._cell)
        if editor.body is not None:
            editor.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._grid.addWidget(editor.body, 1, 0, 1, 2)
        if editor.scrubbable:
            self.label.scrub_with(editor.scrub, slot.cancel)
        self.label.clicked.connect(self._click_label)
        self.label.setToolTip(plain_tip(slot.options.tooltip or title))
        self.label.setAccessibleName(title)
        self.setAcceptDrops(editor.foldable and editor.acceptDrops())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """A list takes what is dropped on its name too."""
        event.ignore()
        if self.editor.isEnabled() and self.editor.isVisible():
            self.editor.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.editor.dropEvent(event)

    def show_data(self, data: Any) -> None:
        self.data, editor = data, self.editor
        fitting = editor.accepts(data)
        if not fitting and self.misfit is None:
            self.misfit = _Misfit(self)
            self._cells.insertWidget(0, self.misfit, 1)
        if self.misfit is not None:
            self.misfit.show_data(data, fitting)
            editor.setVisible(fitting)
        if editor.body is not None:
            filled = fitting and data is not None
            self.label.show_fold(self.unfolded if editor.foldable and filled else None)
            if editor.body.isHidden() == (filled and self.unfolded):
                editor.body.setVisible(filled and self.unfolded)
        if fitting:
            editor.show_data(data)

    def show_locks(self, reasons: Sequence[str]) -> None:
        """See `Targets.locks`."""
        if reasons == self._locks:
            return
        self._locks, whole = reasons, bool(reasons) and all(reasons)
        self.setEnabled(not whole)
        self._cell.setToolTip(plain_tip(next(filter(None, reasons), "")))
        self.editor.show_locks(reasons)

    def unfold(self, unfolded: bool = True) -> None:
        self.unfolded = self.slot.form.folds[self._fold_key] = unfolded
        self.show_data(self.data)

    def reset(self) -> None:
        self.slot.change(lambda _: self.slot.default())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = passing_menu(self)
        self.slot.form.targets.extend_menu(menu, self.slot.name)
        menu.addSeparator()
        self.menu_opening.emit(menu)
        self.editor.extend_menu(menu)
        menu.addSeparator()
        plain = not is_mixed(self.data) and not isinstance(self.data, Unreadable)
        menu.addAction("Copy", self._copy).setEnabled(plain)
        copied = self._copied()
        menu.addAction("Paste", lambda: self.slot.set(copied[0])).setEnabled(bool(copied))
        menu.addAction("Reset", self.reset)
        menu.popup(event.globalPos())

    def _left(self, before: QWidget | None) -> QWidget:
        if before is None:
            return self.label
        left = QWidget()
        fix_width(self.label, MARGIN + INDENT * self.slot.depth)
        across(left, self.label, before, stretch=before)
        return left

    def _click_label(self) -> None:
        if self.label.unfolded is None:
            self.editor.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.unfold(not self.unfolded)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(json_text(self.data))

    def _copied(self) -> list[Any]:
        """The clipboard's value, if it fits here."""
        try:
            data = parse_json(QGuiApplication.clipboard().text(), "")
        except FootlightError:
            return []
        return [data] if fits(self.slot.kind, data) and self.editor.accepts(data) else []


class _Misfit(QWidget):
    """Data that the field cannot take. It stays in the file until the user resets it."""

    def __init__(self, row: FieldRow) -> None:
        super().__init__()
        self._expected = row.slot.kind.label
        self.text = ElidedLabel(colour=theme.WARNING)
        self.button = small_button("restore", "Reset to the default", row.reset)
        across(self, self.text, self.button, stretch=self.text, spacing=6)

    def show_data(self, data: Any, fitting: bool) -> None:
        self.setHidden(fitting)
        if not fitting:
            self.text.setText(f"{brief(data)} is not {self._expected}")
            self.text.setToolTip(plain_tip(self.text.text()))
