"""What is written around the charts: legends, the frame axis and round figures."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from footlight_editor.panels.profiler.series import EXPLANATIONS, Plot, Series
from footlight_editor.panels.profiler.session import Session
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import plain_tip

AXIS_WIDTH = 46
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_STRIP_HEIGHT = 16


def round_up(value: float) -> float:
    """The next round number, so that an axis holds still while its figures flicker."""
    if value <= 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 4, 6, 10) if step * power >= value * (1 - 1e-9))


def short(text: str) -> str:
    """A round figure without its trailing zeros: "20 ms" for "20.00 ms"."""
    number, space, unit = text.partition(" ")
    return (number.rstrip("0").rstrip(".") if "." in number else number) + space + unit


class Legend(QWidget):
    """A chart's title, and each series with its value."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.entries: list[tuple[Series, str, bool]] = []
        """Each series, its value, and whether it is a line."""
        self.setFixedHeight(_STRIP_HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def read(self, plot: Plot, frames: slice) -> None:
        """Show the mean values of some of a plot's frames."""
        every = [*plot.bars, *plot.lines, *plot.readings]
        self.entries = [
            (series, series.show(part.mean()), any(series is line for line in plot.lines))
            for series in every
            if len(part := series.values[frames])
        ]
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:  # A narrow legend cannot show them all.
            values = (f"{series.name} {value}".strip() for series, value, _ in self.entries)
            self.setToolTip(plain_tip("\n".join([EXPLANATIONS[self.title], *values])))
        return super().event(event)

    def fitting(self, room: int, width_of: Callable[[str], int]) -> dict[int, str]:
        """The label of each entry that fits. The greatest series get names first, then values."""
        order = np.argsort([-series.values.sum() for series, _, _ in self.entries]).tolist()
        labels = {}
        for index in order:
            series, value, _ = self.entries[index]
            if (needed := width_of(label := series.name or value) + 19) <= room + 8:
                labels[index], room = label, room - needed
        for index in labels:
            series, value, _ = self.entries[index]
            if series.name and (room := room - width_of(f" {value}")) >= -8:
                labels[index] += f" {value}"
        return labels

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.PANEL))
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            width_of, middle = painter.fontMetrics().horizontalAdvance, self.height() // 2
            painter.drawText(QRectF(5, 0, 200, self.height()), LEFT, self.title)
            x = 14 + width_of(self.title)
            painter.setPen(QColor(theme.DIM))
            for index, label in sorted(self.fitting(self.width() - x, width_of).items()):
                series, _, is_line = self.entries[index]
                if series.colour:
                    height = 2 if is_line else 8
                    painter.fillRect(x, middle - height // 2, 8, height, QColor(series.colour))
                    x += 11
                painter.drawText(QRectF(x, 0, 600, self.height()), LEFT, label)
                x += width_of(label) + 8


class FrameAxis(QWidget):
    """The frame numbers under the charts."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.plot_width = 1
        self.pointed: int | None = None
        self.setFixedHeight(_STRIP_HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._session.view
        step = max(1, int(round_up(len(view) * 70 / self.plot_width)))
        numbers = range(view.start + -view.start % step, view.stop, step)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.PANEL))
            font = painter.font()
            font.setPixelSize(10)
            painter.setFont(font)
            painter.setPen(QColor(theme.DIM))
            painter.drawText(QRectF(5, 0, AXIS_WIDTH, self.height()), LEFT, "Frame")
            for number in (*numbers, *(() if self.pointed is None else (self.pointed,))):
                x = AXIS_WIDTH + (number + 0.5 - view.start) / len(view) * self.plot_width
                box = QRectF(x, 0, 44, self.height())
                if number == self.pointed:
                    painter.fillRect(box, QColor(theme.SELECTION))
                    painter.setPen(QColor(theme.TEXT))
                painter.drawLine(round(x), 0, round(x), 4)
                painter.drawText(box.adjusted(3, 0, 30, 0), LEFT, f"{number:,}")
