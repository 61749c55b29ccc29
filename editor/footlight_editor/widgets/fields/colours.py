"""The editor for colours."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QColorDialog

from footlight.maths import Color
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.boxes import TextBox, fit_cell
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.picker import put_below
from footlight_editor.widgets.fields.values import DASH, MIXED, fits, is_mixed

_DIGITS = 4  # Enough to give each of a channel's 256 steps back.


class _Swatch(QAbstractButton):
    """The colour without its alpha, which is the bar along the bottom."""

    def __init__(self) -> None:
        super().__init__()
        self.colour: QColor | None = None
        fit_cell(self)
        self.setAccessibleName("Choose a colour")

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.rect().adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.ACCENT if self.hasFocus() else theme.BORDER))
            if self.colour is None:
                painter.fillRect(area, QColor(theme.FIELD))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, DASH)
                return
            painter.fillRect(area, QColor(self.colour.rgb()))
            area.setTop(area.bottom() - 3)
            painter.fillRect(area, Qt.GlobalColor.black)
            area.setTop(area.top() + 1)
            area.setWidth(round(area.width() * self.colour.alphaF()))
            painter.fillRect(area, Qt.GlobalColor.white)


class ColourEditor(FieldEditor):
    """A swatch that opens a dialog, whose changes show at once, and the colour as #rrggbbaa."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.swatch, self.box = _Swatch(), TextBox()
        self.dialog: QColorDialog | None = None
        self._gesture = object()
        self.swatch.clicked.connect(self._open)
        self.box.entered.connect(self._read)
        self.cells.addWidget(self.swatch, 2)
        self.cells.addWidget(self.box, 3)
        self.setFocusProxy(self.box)

    def accepts(self, data: Any) -> bool:
        return is_mixed(data) or fits(self.slot.kind, data)

    def show_data(self, data: Any) -> None:
        if is_mixed(data):
            colour, text = None, MIXED
        else:
            channels = [round(255 * channel) for channel in self.slot.kind.coerce(data)]
            colour = QColor(*channels)
            text = "#" + bytes(channels[:3] if channels[3] == 255 else channels).hex().upper()
        self.box.show_text(text)
        if colour != self.swatch.colour:
            self.swatch.colour = colour
            self.swatch.update()

    def let_go(self) -> None:
        if self.dialog:
            self.dialog.accept()

    def _read(self, text: str) -> None:
        try:
            colour = Color.from_hex(text.strip())
        except ValueError as error:
            self.slot.context.say(str(error))
        else:
            self.slot.set([round(channel, _DIGITS) for channel in colour])

    def _open(self) -> None:
        self._gesture = object()
        dialog = self.dialog = QColorDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # Native dialogs lack alpha on Windows, and do not all report changes as they are made.
        dialog.setOption(QColorDialog.ColorDialogOption.DontUseNativeDialog)
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel)
        dialog.setCurrentColor(self.swatch.colour or QColor(Qt.GlobalColor.white))
        dialog.currentColorChanged.connect(self._follow)
        dialog.finished.connect(self._finish)
        dialog.adjustSize()
        put_below(dialog, self)  # In the middle it would hide the scene that it changes.
        dialog.open()

    def _follow(self, colour: QColor) -> None:
        channels = colour.red(), colour.green(), colour.blue(), colour.alpha()
        self.slot.set([round(channel / 255, _DIGITS) for channel in channels], self._gesture)

    def _finish(self, accepted: int) -> None:
        self.dialog = None
        if not accepted:
            self.slot.cancel(self._gesture)
