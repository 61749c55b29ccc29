"""Putting rows in another order by dragging."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from footlight_editor.widgets import theme


class DragToReorder(QObject):
    """Dragging `handle` carries `row` among `rows()`, and ends with `move(old, new)` places.

    A line shows where it would land. Escape cancels.
    """

    def __init__(
        self,
        handle: QWidget,
        row: QWidget,
        rows: Callable[[], list[Any]],
        move: Callable[[int, int], None],
    ) -> None:
        super().__init__(handle)
        self._row = row
        self._rows = rows
        self._move = move
        self._start: QPoint | None = None
        self._line: QFrame | None = None
        self._cancelled = False
        handle.installEventFilter(self)

    def eventFilter(self, handle: Any, event: Any) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            self._start, self._cancelled = event.globalPosition().toPoint(), False
            handle.setFocus(Qt.FocusReason.MouseFocusReason)
            return True
        if kind == QEvent.Type.MouseMove and self._start is not None:
            self._follow(event.globalPosition().toPoint())
        elif kind == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape and self._line:
            self._cancelled = True
            self._end()
            return True
        elif kind == QEvent.Type.MouseButtonRelease:
            dragged = self._line is not None
            self._end()
            if dragged and self._row in self._rows():
                old, gap = (
                    self._rows().index(self._row),
                    self._gap(event.globalPosition().toPoint()),
                )
                self._move(old, gap - (gap > old))
            return dragged or self._cancelled
        return False

    def _gap(self, point: QPoint) -> int:
        return sum(row.mapFromGlobal(point).y() > row.height() / 2 for row in self._rows())

    def _follow(self, point: QPoint) -> None:
        rows, holder = self._rows(), self._row.parentWidget()
        assert self._start is not None and holder is not None
        far = (point - self._start).manhattanLength() >= QApplication.startDragDistance()
        if self._row not in rows or not (far or self._line):
            return
        if self._line is None:
            self._line = QFrame(holder)
            self._line.setStyleSheet(f"background: {theme.ACCENT}")
        gap = self._gap(point)
        y = rows[gap].y() if gap < len(rows) else rows[-1].geometry().bottom()
        self._line.setGeometry(0, max(0, y - 1), holder.width(), 2)
        self._line.show()

    def _end(self) -> None:
        if self._line is not None:
            self._line.deleteLater()
        self._start = self._line = None
