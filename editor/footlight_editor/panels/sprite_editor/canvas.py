"""The Sprite Editor's picture: the image, its sprites and their handles."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from footlight.assets.images import Pixels, to_qimage
from footlight.assets.texture_settings import Rect, Slice
from footlight_editor.panels.sprite_editor import gestures
from footlight_editor.panels.sprite_editor.gestures import Grip, Point
from footlight_editor.panels.sprite_editor.sheet import WHOLE, EditedSheet
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import paint_hint
from footlight_editor.widgets.pictures import chequers

# In screen pixels.
_REACH = 6
_MARGIN = 24
_ADD = "Add Sprite"


class SheetCanvas(QWidget):
    """A drag is one undo step, made on release. Escape gives it up."""

    def __init__(self, sheet: EditedSheet) -> None:
        super().__init__()
        self.proposed: Sequence[Rect] | None = None
        """The cuts being previewed. While there are any, the sprites cannot be edited."""
        self._sheet = sheet
        self._view: tuple[float, QPointF] | None = None
        self._picture: tuple[Pixels, QImage] | None = None
        self._drag: Grip | None = None
        self._dragged: Slice | None = None
        self._pressed_at = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(160, 120)
        sheet.changed.connect(self._repaint)
        sheet.image_changed.connect(self.fit)

    def fit(self) -> None:
        """Show the whole image."""
        self._view = self._drag = self._dragged = None
        self.update()

    def propose(self, rects: Sequence[Rect] | None) -> None:
        """Preview some cuts, or with None go back to the sprites."""
        self.proposed = rects
        self.update()

    def to_screen(self, point: Point) -> QPointF:
        zoom, corner = self._zoom_and_corner()
        return corner + QPointF(*point) * zoom

    def to_image(self, position: QPointF) -> Point:
        zoom, corner = self._zoom_and_corner()
        return (position.x() - corner.x()) / zoom, (position.y() - corner.y()) / zoom

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        sheet, point = self._sheet, self.to_image(event.position())
        if event.button() != Qt.MouseButton.LeftButton or not self._editable:
            return
        self._drag = self._grip_at(event.position())
        if self._drag is None:
            under = [piece for piece in sheet.slices if QRectF(*piece.rect).contains(*point)]
            piece = min(under, key=lambda piece: piece.rect[2] * piece.rect[3], default=None)
            sheet.choose(piece)
            if piece:
                move = partial(gestures.moved, piece, sheet.size, point)
                self._drag = Grip("Move Sprite", point, move)
            else:
                self._drag = Grip(_ADD, point, self._drawing_from(point))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shift = event.position() - self._pressed_at
        if event.buttons() & (Qt.MouseButton.MiddleButton | Qt.MouseButton.RightButton):
            zoom, corner = self._zoom_and_corner()
            self._view, self._pressed_at = (zoom, corner + shift), event.position()
        elif self._drag and (self._dragged or shift.manhattanLength() > 3):
            self._dragged = self._drag.drag(self.to_image(event.position()))
        else:
            on_grip = self._editable and self._grip_at(event.position())
            self.setCursor(Qt.CursorShape.SizeAllCursor if on_grip else Qt.CursorShape.ArrowCursor)
            return
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, piece = self._drag, self._dragged
        self._drag = self._dragged = None
        if drag and piece and self._editable:
            if drag.label != _ADD:
                self._sheet.update(drag.label, piece)
            elif all(piece.rect[2:]):
                self._sheet.add(piece.rect)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        point = QPointF(*self.to_image(event.position()))
        zoom = self._zoom_and_corner()[0] * 1.2 ** (event.angleDelta().y() / 120)
        zoom = min(max(zoom, 0.01), 128)
        self._view = zoom, event.position() - point * zoom
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._drag = self._dragged = None
            self.update()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._editable:
            self._drag = self._dragged = None
            self._sheet.remove_current()
        elif event.key() == Qt.Key.Key_F:
            self.fit()
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        texture = self._sheet.texture
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            if texture and self._sheet.ready:
                self._paint_image(painter, texture.pixels)
                self._paint_sprites(painter)
                return
        error = texture and texture.origin and texture.origin.error
        paint_hint(self, str(error or "Select an image in the Project panel."))

    @property
    def _editable(self) -> bool:
        return self._sheet.ready and self.proposed is None

    def _repaint(self) -> None:
        self.update()

    def _drawing_from(self, start: Point) -> Callable[[Point], Slice]:
        return lambda point: Slice(WHOLE, "", gestures.spanned(self._sheet.size, start, point))

    def _zoom_and_corner(self) -> tuple[float, QPointF]:
        if self._view:
            return self._view
        width, height = self._sheet.size
        zoom = min((self.width() - 2 * _MARGIN) / width, (self.height() - 2 * _MARGIN) / height)
        zoom = int(zoom) or zoom
        return zoom, QPointF(
            (self.width() - width * zoom) // 2, (self.height() - height * zoom) // 2
        )

    def _grips(self, piece: Slice | None) -> list[Grip]:
        inset = 2 * _REACH / self._zoom_and_corner()[0]
        return gestures.grips(piece, self._sheet.size, inset) if piece else []

    def _grip_at(self, position: QPointF) -> Grip | None:
        def distance(grip: Grip) -> float:
            return QLineF(self.to_screen(grip.at), position).length()

        nearest = min(self._grips(self._sheet.current), key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _REACH else None

    def _areas(self, rects: Sequence[Rect]) -> list[QRectF]:
        zoom, corner = self._zoom_and_corner()
        left, top = corner.x(), corner.y()
        return [QRectF(left + x * zoom, top + y * zoom, w * zoom, h * zoom) for x, y, w, h in rects]

    def _paint_image(self, painter: QPainter, pixels: Pixels) -> None:
        if self._picture is None or self._picture[0] is not pixels:
            self._picture = pixels, to_qimage(pixels)
        [area] = self._areas([(0, 0, *self._sheet.size)])
        painter.fillRect(area, chequers())
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, area.width() < pixels.shape[1]
        )
        painter.drawImage(area, self._picture[1])

    def _paint_sprites(self, painter: QPainter) -> None:
        rects = (
            [piece.rect for piece in self._sheet.slices] if self.proposed is None else self.proposed
        )
        areas = self._areas(rects)
        # A dark line beside the light one shows on any art.
        painter.setPen(QColor(0, 0, 0, 140))
        painter.drawRects([area.translated(1, 1) for area in areas])
        painter.setPen(QColor(theme.TEXT if self.proposed is None else theme.WARNING))
        painter.drawRects(areas)
        if self.proposed is None and (piece := self._dragged or self._sheet.current):
            self._paint_current(painter, piece)

    def _paint_current(self, painter: QPainter, piece: Slice) -> None:
        x, y, width, height = piece.rect
        left, bottom, right, top = piece.border
        painter.setPen(QColor(theme.AXIS_Y))
        inner = (
            (x + left, y, width - left - right, height),
            (x, y + top, width, height - top - bottom),
        )
        painter.drawRects(self._areas(inner))
        painter.setPen(QPen(QColor(theme.ACCENT), 2))
        painter.drawRects(self._areas([piece.rect]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        drawing = self._drag is not None and self._drag.label == _ADD and self._dragged
        for grip in reversed(self._grips(None if drawing else piece)):
            at = self.to_screen(grip.at)
            if grip.label == gestures.PIVOT:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for colour, thickness in ((theme.FRAME, 4), (theme.ACCENT, 2)):
                    painter.setPen(QPen(QColor(colour), thickness))
                    painter.drawEllipse(at, 5, 5)
            else:
                painter.setPen(QColor(theme.FRAME))
                painter.setBrush(
                    QColor(theme.AXIS_Y if grip.label == gestures.BORDER else theme.ACCENT)
                )
                painter.drawRect(QRectF(at.x() - 3.5, at.y() - 3.5, 7, 7))
