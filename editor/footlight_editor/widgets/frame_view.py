"""A drawn frame, fitted into a panel, with outlines over it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from footlight.assets.images import to_qimage
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import paint_hint

_MOST_OUTLINES = 2000


class Outlines(NamedTuple):
    """Quads in the picture's pixels, as [quad, corner, xy], and the alpha to fill them with."""

    quads: NDArray[np.float64]
    colour: str
    fill: int = 0


class FrameView(QWidget):
    """Its signals carry a pixel of the picture, from the top left."""

    clicked = Signal(int, int)
    hovered = Signal(int, int)

    def __init__(self, hint: str = "") -> None:
        super().__init__()
        self.hint = hint
        self.image = QImage()
        self.outlines: Sequence[Outlines] = ()
        self.setMinimumSize(80, 45)
        self.setMouseTracking(True)

    def show_frame(self, pixels: NDArray[np.uint32] | None, *outlines: Outlines) -> None:
        self.image = QImage() if pixels is None else to_qimage(pixels)
        self.outlines = outlines
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FRAME))
            if not self.image.isNull():
                self._paint_frame(painter)
        if self.image.isNull():
            paint_hint(self, self.hint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (pixel := self._pixel_at(event)):
            self.clicked.emit(*pixel)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if pixel := self._pixel_at(event):
            self.hovered.emit(*pixel)

    def _area(self) -> QRectF:
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
        return QRectF(left, top, max(size.width(), 1), max(size.height(), 1))

    def _pixel_at(self, event: QMouseEvent) -> tuple[int, int] | None:
        area = self._area()
        point = (event.position() - area.topLeft()) * (self.image.width() / area.width())
        inside = 0 <= point.x() < self.image.width() and 0 <= point.y() < self.image.height()
        return (int(point.x()), int(point.y())) if inside else None

    def _paint_frame(self, painter: QPainter) -> None:
        area, smooth = self._area(), Qt.TransformationMode.SmoothTransformation
        # The painter's own filter skips texels when it shrinks by more than half.
        size = (area.size() * self.devicePixelRatio()).toSize()
        painter.drawImage(area, self.image.scaled(size, mode=smooth))
        painter.setClipRect(area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        zoom, corner = area.width() / self.image.width(), (area.left(), area.top())
        for quads, colour, fill in self.outlines:
            ink = QColor(colour)
            painter.setPen(QPen(ink, 1.2))
            ink.setAlpha(fill)
            painter.setBrush(ink)
            for quad in (quads[:_MOST_OUTLINES] * zoom + corner).clip(-1e5, 1e5).tolist():
                painter.drawPolygon(QPolygonF([QPointF(*point) for point in quad]))
