"""The editor for references to objects, components and assets."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QMenu

from footlight.assets import Asset
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.boxes import HEIGHT, fit_cell, paint_box, paint_line
from footlight_editor.widgets.fields.candidates import Candidates, Described, icon_for
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.picker import Picker
from footlight_editor.widgets.fields.values import DASH, is_mixed
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.parts import plain_tip
from footlight_editor.widgets.thumbnails import Thumbnails

_CLEARING_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_PICKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


def take_drop(event: QDropEvent, fitting: object) -> None:
    """Accept a drop if something in it fits, and never as a move, which would remove the source."""
    for action in (Qt.DropAction.LinkAction, Qt.DropAction.CopyAction):
        if fitting and event.possibleActions() & action:
            event.setDropAction(action)
            event.accept()
            return
    event.setAccepted(bool(fitting))


class ReferenceEditor(FieldEditor):
    """Takes a drop. Its button opens a picker, Delete clears it, and a double click goes there."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.shown = Described("")
        self._empty = True
        self._lit = False
        self._picker: Picker | None = None
        self._candidates = Candidates(slot.context, slot.kind.cls, slot.form.in_scene)
        fit_cell(self)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def accepts(self, data: Any) -> bool:
        if data is None or is_mixed(data):
            return True
        keys = {"asset", "path", "live"} if issubclass(self.slot.kind.cls, Asset) else {"object"}
        texts = type(data) is dict and all(type(value) is str for value in data.values())
        return texts and not keys.isdisjoint(data)

    def show_data(self, data: Any) -> None:
        self._empty = data is None or is_mixed(data)
        if self._empty:
            shown = Described(f"None ({self.slot.kind.cls.__name__})" if data is None else DASH)
        else:
            shown = self._candidates.describe(data)
        if shown != self.shown:
            self.shown = shown
            self.setToolTip(plain_tip(shown.detail))
            self.setAccessibleName(shown.title)
            self.update()

    def extend_menu(self, menu: QMenu) -> None:
        menu.addAction("Go to Target", self._go).setEnabled(self._leads_somewhere())

    def let_go(self) -> None:
        self.shown = Described("")
        if self._picker:
            self._picker.close()

    def pick(self) -> None:
        """Open the list of all that fits."""
        self._picker = Picker(self, self._candidates.find)
        self._picker.picked.connect(self._take)
        self._picker.destroyed.connect(self._forget_picker)
        self.slot.context.service(Thumbnails).ready.connect(self._picker.repaint_pictures)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_button = event.position().x() >= self.width() - HEIGHT
        if event.button() == Qt.MouseButton.LeftButton and (on_button or self._empty):
            self.pick()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._go()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _CLEARING_KEYS:
            self.slot.set(None)
        elif event.key() in _PICKING_KEYS:
            self.pick()
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        take_drop(event, self._candidates.dropped(event.mimeData()))
        self._light(event.isAccepted())

    def dragLeaveEvent(self, event: QEvent) -> None:
        self._light(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self._light(False)
        take_drop(event, fitting := self._candidates.dropped(event.mimeData()))
        if fitting:
            self.slot.set(fitting[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, button = self.shown, QRect(self.width() - HEIGHT, 0, HEIGHT, HEIGHT)
        colour = theme.ERROR if shown.missing else theme.DIM if self._empty else theme.TEXT
        with QPainter(self) as painter:
            paint_box(painter, self, theme.SELECTION if self._lit else theme.FIELD, self._lit)
            icon("record-circle-outline", theme.DIM, 14).paint(
                painter, button.adjusted(3, 3, -3, -3)
            )
            if not self._empty:
                icon(icon_for(self.slot.kind.cls), colour, 14).paint(painter, QRect(4, 3, 14, 14))
            area = self.rect().adjusted(6 if self._empty else 22, 0, -HEIGHT, 0)
            paint_line(painter, area, shown.title, colour)

    def _light(self, lit: bool) -> None:
        self._lit = lit
        self.update()

    def _take(self, reference: Callable[[], Any]) -> None:
        self.slot.set(reference())

    def _forget_picker(self) -> None:
        self._picker = None

    def _leads_somewhere(self) -> bool:
        return bool(self.shown.owner) or (self.shown.path or "").startswith("assets/")

    def _go(self) -> None:
        if self.shown.owner:
            self.slot.context.document.selection.set([self.shown.owner])
        elif self._leads_somewhere():
            self.slot.context.run("assets.reveal", path=self.shown.path)
