"""The editor for gradients and curves: a picture with keys to drag, and one key's values."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from footlight import fields
from footlight.particles import ColorKey, Curve, CurveKey, Gradient
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.labels import INDENT, MARGIN
from footlight_editor.widgets.fields.rows import FieldRow
from footlight_editor.widgets.fields.values import DASH, default_of, fits, is_mixed, title_of
from footlight_editor.widgets.parts import ElidedLabel, column

_INSET = 6  # Pixels round the plot, so that the keys at its edges can be seen and hit.
_REACH = 8
_DIGITS = 3
_HINT = "Drag a key. Double-click to add one, and press Delete to remove it."
_NO_LINKS: Any = None


def is_ramp(slot: Slot) -> bool:
    return slot.kind.cls in (Gradient, Curve)


class RampEditor(FieldEditor):
    """`ramp` is None while the targets differ."""

    foldable = True
    body: QWidget

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.is_curve = slot.kind.cls is Curve
        self.ramp: Any = None
        self.chosen = 0
        self.picture = _Picture(self)
        self._summary = ElidedLabel(colour=theme.DIM)
        self.cells.addWidget(self._summary)
        self.setFocusProxy(self.picture)
        key_fields = fields.schema(CurveKey if self.is_curve else ColorKey)
        self.rows = {each.name: self._key_row(each) for each in key_fields}
        self.body = QWidget()
        frame = QWidget()
        column(frame, self.picture).setContentsMargins(MARGIN + INDENT * (slot.depth + 1), 0, 0, 1)
        column(self.body, frame, *self.rows.values())

    def accepts(self, data: Any) -> bool:
        return is_mixed(data) or fits(self.slot.kind, data)

    def show_data(self, data: Any) -> None:
        self.ramp = None if is_mixed(data) else self.slot.kind.decode(data, _NO_LINKS)
        keys = [] if self.ramp is None else self._keys(data)
        self.chosen = max(0, min(self.chosen, len(keys) - 1))
        self._summary.setText(f"Key {self.chosen + 1} of {len(keys)}" if keys else "")
        for name, row in self.rows.items():
            row.setVisible(bool(keys))
            if keys:
                row.show_data(keys[self.chosen][name])
        self.picture.update()

    def extend_menu(self, menu: QMenu) -> None:
        known = self.ramp is not None
        menu.addAction("Add Key", lambda: self.add_key(0.5)).setEnabled(known)
        menu.addAction("Remove Key", self.remove_key).setEnabled(known and len(self.ramp.keys) > 1)

    def choose(self, index: int) -> None:
        self.chosen = index
        self.show_data(self.slot.kind.encode(self.ramp, _NO_LINKS))

    def add_key(self, time: float) -> None:
        """Add a key that changes nothing yet."""
        values = [round(each, _DIGITS) for each in self.ramp.sample([time])[0].tolist()]
        key = {"time": time} | ({"value": values[0]} if self.is_curve else {"color": values})
        self.chosen = len(self.ramp.keys)
        self.slot.change(lambda data: {"keys": [*self._keys(data), key]})

    def remove_key(self) -> None:
        def without(data: Any) -> Any:
            return {"keys": [key for at, key in enumerate(self._keys(data)) if at != chosen]}

        chosen = self.chosen
        if self.ramp is not None and len(self.ramp.keys) > 1:
            self.slot.change(without)

    def with_values(self, data: Any, **values: Any) -> Any:
        """The data of a ramp whose chosen key has other values."""
        keys = self._keys(data)
        keys[self.chosen] |= values
        return {"keys": keys}

    def _keys(self, data: Any) -> list[dict[str, Any]]:
        """A fresh copy, with what a file left out filled in."""
        kind = self.slot.kind
        return default_of(kind, lambda: kind.decode(data, _NO_LINKS))["keys"]

    def _key_row(self, field: fields.Field) -> FieldRow:
        slot = self.slot.through(
            field.kind,
            lambda data: self._keys(data)[self.chosen][field.name],
            lambda data, value: self.with_values(data, **{field.name: value}),
            options=field.options,
            make_default=field.default,
            path=f"{self.slot.path}/{field.name}",
        )
        return FieldRow(slot, f"Key {title_of(field.name)}")


class _Picture(QWidget):
    def __init__(self, editor: RampEditor) -> None:
        super().__init__()
        self._editor = editor
        self._gesture: object = None
        self._held_range = 0.0, 1.0
        self.setFixedHeight(60 if editor.is_curve else 28)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Curve" if editor.is_curve else "Gradient")
        self.setToolTip(_HINT)

    def place_of(self, key: Any) -> QPointF:
        """Where a key's handle is."""
        area, (low, high) = self._area(), self._range()
        x = area.left() + min(max(key.time, 0), 1) * area.width()
        share = (key.value - low) / (high - low) if self._editor.is_curve else 0.0
        return QPointF(x, area.bottom() - share * area.height())

    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)

    def _range(self) -> tuple[float, float]:
        """The values at the plot's bottom and top. They hold still during a drag."""
        if self._gesture is None and self._editor.is_curve:
            values = [0.0, 1.0, *(key.value for key in self._editor.ramp.keys)]
            self._held_range = min(values), max(values)
        return self._held_range

    def _time_at(self, point: QPointF) -> float:
        area = self._area()
        return round(min(max((point.x() - area.left()) / max(area.width(), 1), 0), 1), _DIGITS)

    def _key_at(self, point: QPointF) -> int | None:
        offsets = [self.place_of(key) - point for key in self._editor.ramp.keys]
        gaps = [max(abs(each.x()), abs(each.y()) * self._editor.is_curve) for each in offsets]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= _REACH else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._editor.ramp is not None and (index := self._key_at(event.position())) is not None:
            self._editor.choose(index)
            if event.button() == Qt.MouseButton.LeftButton:
                self._gesture = object()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        editor, area, (low, high) = self._editor, self._area(), self._held_range
        if self._gesture is not None and editor.ramp is not None:
            values = {"time": self._time_at(event.position())}
            if editor.is_curve:
                share = max((area.bottom() - event.position().y()) / area.height(), 0)
                values["value"] = round(low + share * (high - low), _DIGITS - 1)
            editor.slot.change(lambda data: editor.with_values(data, **values), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._editor.ramp is not None and self._key_at(event.position()) is None:
            self._editor.add_key(self._time_at(event.position()))

    def event(self, event: QEvent) -> bool:
        claims = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if claims and (self._gesture is not None or _deletes(event)):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editor, step = self._editor, _STEPS.get(event.key())
        if self._gesture is not None:
            if event.key() == Qt.Key.Key_Escape:
                gesture, self._gesture = self._gesture, None
                editor.slot.cancel(gesture)
        elif _deletes(event):
            editor.remove_key()
        elif step and editor.ramp is not None and editor.ramp.keys:
            order = np.argsort([key.time for key in editor.ramp.keys], kind="stable").tolist()
            editor.choose(order[(order.index(editor.chosen) + step) % len(order)])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        editor = self._editor
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.ACCENT if self.hasFocus() else theme.BORDER))
            painter.fillRect(self.rect().adjusted(1, 1, -1, -1), QColor(theme.FIELD))
            if editor.ramp is None:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, DASH)
                return
            (self._paint_curve if editor.is_curve else self._paint_gradient)(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, key in enumerate(editor.ramp.keys):
                ink = QColor(theme.TEXT) if editor.is_curve else QColor.fromRgbF(*key.color[:3])
                painter.setBrush(ink)
                painter.setPen(QPen(QColor(theme.ACCENT if index == editor.chosen else "black"), 2))
                painter.drawEllipse(self.place_of(key), 4, 4)

    def _paint_gradient(self, painter: QPainter) -> None:
        area, side = self._area().adjusted(0, -3, 0, 0), 6
        painter.setClipRect(area)
        for x in range(int(area.width()) // side + 1):
            for y in range(int(area.height()) // side + 1):
                square = QRectF(area.left() + x * side, area.top() + y * side, side, side)
                painter.fillRect(square, QColor("#777777" if (x + y) % 2 else "#444444"))
        ink, times = QLinearGradient(area.topLeft(), area.topRight()), np.linspace(0, 1, 101)
        for time, color in zip(times, self._editor.ramp.sample(times).clip(0, 1), strict=True):
            ink.setColorAt(time, QColor.fromRgbF(*color))
        painter.fillRect(area, ink)
        painter.setClipping(False)

    def _paint_curve(self, painter: QPainter) -> None:
        ramp = self._editor.ramp
        painter.setPen(QColor(theme.BORDER))
        for level in (0, 1):
            painter.drawLine(*(self.place_of(CurveKey(time, level)) for time in (0, 1)))
        keys = sorted(ramp.keys, key=lambda key: key.time)
        keys = [CurveKey(0, ramp.evaluate(-1)), *keys, CurveKey(1, ramp.evaluate(2))]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.AXIS_Y), 1.5))
        painter.drawPolyline(QPolygonF([self.place_of(key) for key in keys]))


_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


def _deletes(event: Any) -> bool:
    return event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
