"""The labels of fields, which fold what is below them and scrub numbers."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.boxes import HEIGHT, fit_cell, paint_line
from footlight_editor.widgets.icons import icon

INDENT = 12
MARGIN = 18
_SLACK = 3


class FieldLabel(QWidget):
    """Plain text, on two lines if one is too short.

    It may have a fold's arrow, and the mark of an override.
    """

    clicked = Signal()

    def __init__(self, text: str, indent: int = 0, colour: str = theme.TEXT) -> None:
        super().__init__()
        self.text = text
        self.marked = False
        self.unfolded: bool | None = None
        """None if there is nothing to fold."""
        self._indent = indent
        self._colour = colour
        self._scrub: Callable[[float, Hashable], None] | None = None
        self._cancel: Callable[[Hashable], None] | None = None
        self._gesture: object | None = None
        self._last_x: float | None = None
        self.lines = [text]
        fit_cell(self)

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._fit()

    def show_marked(self, marked: bool) -> None:
        if marked != self.marked:
            self.marked = marked
            self._fit()

    def show_fold(self, unfolded: bool | None) -> None:
        if unfolded is not self.unfolded:
            self.unfolded = unfolded
            self.update()

    def scrub_with(
        self, scrub: Callable[[float, Hashable], None], cancel: Callable[[Hashable], None]
    ) -> None:
        """Have a sideways drag call `scrub(pixels, gesture)`, and Escape `cancel(gesture)`."""
        self._scrub, self._cancel = scrub, cancel
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setFocus(Qt.FocusReason.MouseFocusReason)
            self._last_x = event.globalPosition().x()
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._scrub is None or self._last_x is None:
            return
        pixels = event.globalPosition().x() - self._last_x
        if self._gesture or abs(pixels) >= _SLACK:
            self._gesture = self._gesture or object()
            self._last_x += pixels
            self._scrub(pixels * pace(event.modifiers()), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._last_x is not None and self._gesture is None
        self._gesture = self._last_x = None
        if was_click:
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._gesture and self._cancel:
            gesture, self._gesture, self._last_x = self._gesture, None, None
            self._cancel(gesture)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _font(self) -> QFont:
        font = self.font()
        font.setBold(self.marked)
        return font

    def _fit(self) -> None:
        metrics, words = QFontMetrics(self._font()), self.text.split(" ")
        room, self.lines = self.width() - self._indent, [self.text]
        if len(words) > 1 and 0 < room < metrics.horizontalAdvance(self.text):
            splits = ([" ".join(words[:n]), " ".join(words[n:])] for n in range(1, len(words)))
            self.lines = min(splits, key=lambda pair: max(map(metrics.horizontalAdvance, pair)))
        self.setFixedHeight(max(HEIGHT, len(self.lines) * metrics.height()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        step = self.height() // len(self.lines)
        area = QRect(self._indent, 0, self.width() - self._indent, step)
        with QPainter(self) as painter:
            painter.setFont(self._font())
            if self.marked:
                painter.fillRect(0, 0, 2, self.height(), QColor(theme.ACCENT))
            if self.unfolded is not None:
                arrow = icon("menu-down" if self.unfolded else "menu-right", theme.DIM)
                arrow.paint(painter, QRect(self._indent - 16, 2, 16, 16))
            for number, line in enumerate(self.lines):
                paint_line(painter, area.translated(0, number * step), line, self._colour)


def pace(modifiers: Qt.KeyboardModifier) -> float:
    """Shift makes steps ten times as large, and Alt a tenth."""
    if modifiers & Qt.KeyboardModifier.ShiftModifier:
        return 10.0
    return 0.1 if modifiers & Qt.KeyboardModifier.AltModifier else 1.0
