"""The timeline: markers against time, with a lane for each thread."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from footlight.profiling.analysis import Spans
from footlight.profiling.markers import Marker
from footlight.profiling.units import format_bytes, format_ms
from footlight_editor.panels.profiler.labels import LEFT, round_up, short
from footlight_editor.panels.profiler.series import category_colour
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import paint_hint, plain_tip

_ROW = 17
_SHORTEST_VIEW_NS = 2000


@dataclass(frozen=True)
class Box:
    """A span as drawn, or the longest of several that share their pixels."""

    area: QRectF
    marker: Marker
    index: int


class Timeline(QWidget):
    """Turn the wheel to zoom, drag to pan, and double-click a marker to open its source."""

    source_wanted = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.hint = ""
        self.boxes: list[Box] = []
        self.lanes: dict[str, int] = {}
        """Where each thread's lane begins, by its name and number."""
        self._spans: Spans | None = None
        self._whole = self._shown = (0.0, 1.0)
        self._dragged_from: tuple[float, tuple[float, float]] | None = None

    def show_spans(self, spans: Spans) -> None:
        """Show some frames from end to end, unless they are on show already."""
        old, self._spans = self._spans, spans
        if old is None or old.frames != spans.frames or old.history is not spans.history:
            if len(table := spans.table):
                first, last = float(table["start"].min()), float(table["end"].max())
                self._whole = self._shown = (first, max(last, first + _SHORTEST_VIEW_NS))
            self._lay_out()

    def resizeEvent(self, event: QEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        self.boxes, self.lanes = [], {}
        self.update()
        if self._spans is None:
            return
        table, history = self._spans.table, self._spans.history
        start, end = self._shown
        scale = self.width() / (end - start)
        lefts = ((table["start"] - start) * scale).clip(-1, self.width() + 1)
        rights = ((table["end"] - start) * scale).clip(-1, self.width() + 1)
        rows = np.zeros(len(table), np.int64)
        row = 1
        # The frame's span is the last of its own thread to close, and that thread goes first.
        threads = [*table["thread"][self._spans.marker == 0][:1], *np.unique(table["thread"])]
        for thread in dict.fromkeys(map(int, threads)):
            name, mine = history.threads[thread], table["thread"] == thread
            self.lanes[name if name not in self.lanes else f"{name} ({thread})"] = row * _ROW
            rows[mine] = row + 1 + table["depth"][mine]
            row = int(rows[mine].max()) + 1
        self.setMinimumHeight(row * _ROW + 4)

        visible = np.flatnonzero((rights >= 0) & (lefts <= self.width()))
        visible = visible[np.argsort(lefts[visible] - rights[visible], kind="stable")]
        cells = rows[visible] * (self.width() + 3) + (lefts[visible] + 1).astype(np.int64) // 2
        _, firsts = np.unique(cells, return_index=True)
        for index in visible[firsts].tolist():
            width = max(rights[index] - lefts[index] - 0.5, 1.5)
            area = QRectF(lefts[index], rows[index] * _ROW, width, _ROW - 1)
            self.boxes.append(Box(area, history.markers[table["marker"][index]], index))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._spans is None or not self.lanes:
            paint_hint(self, self.hint)
            return
        times = self._spans.table["time"]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            self._paint_ruler(painter)
            for name, top in self.lanes.items():
                painter.fillRect(0, top, self.width(), _ROW - 1, QColor(theme.PANEL))
                painter.drawText(QRectF(4, top, self.width(), _ROW - 1), LEFT, name)
            for box in self.boxes:
                colour = QColor(category_colour(box.marker.category))
                painter.fillRect(box.area, colour)
                if box.area.width() > 24:
                    painter.setPen(QColor(theme.TEXT if colour.value() < 120 else theme.FRAME))
                    text = f"{box.marker.name}  {format_ms(times[box.index] / 1e6)}"
                    painter.drawText(box.area.adjusted(4, 0, -1, 0), LEFT, text)

    def _paint_ruler(self, painter: QPainter) -> None:
        start, end = (time - self._whole[0] for time in self._shown)
        step = round_up((end - start) * 80 / max(self.width(), 1))
        painter.setPen(QColor(theme.DIM))
        for tick in np.arange(np.ceil(start / step), end / step) * step:
            x = (tick - start) / (end - start) * self.width()
            painter.fillRect(QRectF(x, 0, 1, self.height()), QColor(theme.HEADER))
            painter.drawText(QRectF(x + 3, 0, 90, _ROW), LEFT, short(f"{tick / 1e6:,.4f} ms"))

    def _box_at(self, point: QPointF) -> Box | None:
        return next(
            (box for box in self.boxes if box.area.adjusted(-1, 0, 1, 0).contains(point)), None
        )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            box = self._box_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), plain_tip(self._describe(box)), self)
            return True
        return super().event(event)

    def _describe(self, box: Box | None) -> str:
        if box is None or self._spans is None:
            return ""
        span = self._spans.table[box.index]
        return (
            f"{box.marker.name}\n{format_ms(span['time'] / 1e6)}, calls: {span['calls']:,}\n"
            f"{format_bytes(span['bytes'])}, allocations: {span['allocations']:,}"
        )

    def _look_at(self, start: float, length: float) -> None:
        first, last = self._whole
        start = min(max(start, first), last - length)
        self._shown = (start, start + length)
        self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        start, end = self._shown
        across = event.position().x() / max(self.width(), 1)
        length = (end - start) * 1.3 ** (-event.angleDelta().y() / 120)
        length = min(max(length, _SHORTEST_VIEW_NS), self._whole[1] - self._whole[0])
        self._look_at(start + (end - start - length) * across, length)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position().x(), self._shown

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged_from is not None:
            x, (start, end) = self._dragged_from
            self._look_at(
                start + (x - event.position().x()) / self.width() * (end - start), end - start
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        box = self._box_at(event.position())
        if box is not None and box.marker.path is not None:
            self.source_wanted.emit(box.marker.path, box.marker.line)
