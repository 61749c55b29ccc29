"""Editors for numbers and vectors."""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

from footlight import fields
from footlight.errors import FootlightError
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.arithmetic import read_sum
from footlight_editor.widgets.fields.boxes import TextBox, fit_cell, fix_width
from footlight_editor.widgets.fields.editor import FieldEditor, Slot
from footlight_editor.widgets.fields.labels import FieldLabel, pace
from footlight_editor.widgets.fields.values import MIXED, Change

_LARGEST_WHOLE = (1 << 63) - 1
_SLIDER_STEPS = 1000
_PIXELS_A_WHOLE_STEP = 5


def is_number(data: Any) -> bool:
    return data is MIXED or type(data) in (int, float) or data in ("inf", "-inf", "nan")


class NumberBox(TextBox):
    """Takes numbers and sums, and steps with the arrow keys and, while it has the focus, the wheel.

    `changed` carries a function from the old number to the new, which keeps within the limits,
    and the key of the gesture or None. `refused` says why typed text was dropped.
    """

    changed = Signal(object, object)
    refused = Signal(str)

    def __init__(
        self, whole: bool = False, low: float | None = None, high: float | None = None
    ) -> None:
        super().__init__()
        self.whole = whole
        self.low = -math.inf if low is None else low
        self.high = math.inf if high is None else high
        self.number: Any = MIXED
        self._stepping = object()
        self._scrubbing: Hashable = None
        self._scrub_step = self._owed = 0.0
        self.entered.connect(self._read)

    def show_number(self, number: Any) -> None:
        """Show a number, or MIXED."""
        self.number = float(number) if isinstance(number, str) else number
        if type(number) is float:
            self.show_text(f"{number:.7g}" if abs(number) < 1e6 else f"{number:.15g}")
        else:
            self.show_text(number if number is MIXED else str(number))

    def limited(self, number: float) -> float:
        """The nearest number that the box allows."""
        number = min(max(number, self.low), self.high)
        if not math.isfinite(number):
            raise FootlightError("The result is too large for a number.")
        if self.whole:
            nearest = number if type(number) is int else math.floor(number + 0.5)
            return min(max(nearest, -_LARGEST_WHOLE), _LARGEST_WHOLE)
        return float(number) + 0.0

    def scrub(self, pixels: float, gesture: Hashable) -> None:
        """Follow a drag. Its steps suit the range, or else the size of the number."""
        if gesture is not self._scrubbing:
            self._scrubbing, self._owed, self._scrub_step = gesture, 0.0, self._step_a_pixel()
        self._owed += pixels * self._scrub_step
        step = int(self._owed) if self.whole else self._owed
        if step:
            self._owed -= step
            self._add(step, gesture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._step(1 if event.key() == Qt.Key.Key_Up else -1, event.modifiers())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.hasFocus():
            event.ignore()
            return
        # Touchpads send small parts of a notch, and with Alt held Qt turns the wheel sideways.
        self._owed += (event.angleDelta().y() or event.angleDelta().x()) / 120
        if notches := int(self._owed):
            self._owed -= notches
            self._step(notches, event.modifiers())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._stepping, self._owed = object(), 0.0

    def _step_a_pixel(self) -> float:
        span = self.high - self.low
        size = 1.0
        with suppress(TypeError, OverflowError):
            size = max(1.0, abs(self.number)) if math.isfinite(self.number) else 1.0
        step = span / 200 if 0 < span < math.inf else 0.03 * math.sqrt(size)
        return max(step, 1 / _PIXELS_A_WHOLE_STEP) if self.whole else float(f"{step:.1g}")

    def _step(self, count: int, modifiers: Qt.KeyboardModifier) -> None:
        self.finish()
        step = max(1, int(pace(modifiers))) if self.whole else 0.1 * pace(modifiers)
        self._add(count * step, self._stepping)
        self.selectAll()

    def _add(self, step: float, gesture: Hashable) -> None:
        # Rounding keeps a long drag from gathering the error of binary fractions.
        self.changed.emit(lambda old: self.limited(round(_finite(old) + step, 10)), gesture)

    def _read(self, text: str) -> None:
        try:
            change = read_sum(text)
        except ValueError as error:
            self.refused.emit(str(error))
        else:
            self.changed.emit(lambda old: self.limited(change(_finite(old))), None)


def _finite(data: Any) -> float:
    return data if type(data) in (int, float) else 0


class _Slider(QSlider):
    """A press jumps to the pointer, and all that follows it is one gesture."""

    slid = Signal(float, object)
    cancelled = Signal(object)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._gesture: object | None = None
        fit_cell(self)
        self.setRange(0, _SLIDER_STEPS)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            knob = self.height() * 0.7
            part = (event.position().x() - knob / 2) / max(1, self.width() - knob)
            self.slid.emit(min(max(part, 0.0), 1.0), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left: -0.05, Qt.Key.Key_Right: 0.05}
        if event.key() == Qt.Key.Key_Escape and self._gesture:
            gesture, self._gesture = self._gesture, None
            self.cancelled.emit(gesture)
        elif step := steps.get(Qt.Key(event.key())):
            self.slid.emit(self.value() / _SLIDER_STEPS + step, None)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _box_for(slot: Slot) -> NumberBox:
    box = NumberBox(isinstance(slot.kind, fields.IntKind), slot.options.min, slot.options.max)

    def write(change: Change, merge: Hashable | None) -> None:
        slot.change(change, merge)

    box.changed.connect(write)
    box.refused.connect(slot.context.said)
    return box


class NumberEditor(FieldEditor):
    """With both `min` and `max`, it has a slider too."""

    scrubbable = True

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.box = _box_for(slot)
        self.slider: _Slider | None = None
        if 0 < self.box.high - self.box.low < math.inf:
            self.slider = _Slider()
            self.slider.slid.connect(self._slide)
            self.slider.cancelled.connect(self._cancel)
            self.cells.addWidget(self.slider, 2)
        self.cells.addWidget(self.box, 1)
        self.setFocusProxy(self.box)

    def accepts(self, data: Any) -> bool:
        if self.box.whole and data is not MIXED:
            return type(data) is int or (type(data) is float and data.is_integer())
        return is_number(data)

    def show_data(self, data: Any) -> None:
        box = self.box
        box.show_number(data)
        if self.slider:
            inside = min(max(_finite(data), box.low), box.high) if data is not MIXED else box.low
            self.slider.setValue(round((inside - box.low) / (box.high - box.low) * _SLIDER_STEPS))

    def scrub(self, pixels: float, gesture: Hashable) -> None:
        self.box.scrub(pixels, gesture)

    def _slide(self, part: float, gesture: Hashable) -> None:
        span = self.box.high - self.box.low
        digits = 2 - math.floor(math.log10(span))
        number = self.box.low + part * span
        self.slot.set(self.box.limited(round(number, digits) if 0 < part < 1 else number), gesture)

    def _cancel(self, gesture: Hashable) -> None:
        self.slot.cancel(gesture)


class VectorEditor(FieldEditor):
    """X and Y, tinted like the gizmo's axes. Changing one leaves each target's other as it is."""

    def __init__(self, slot: Slot) -> None:
        super().__init__(slot)
        self.boxes: list[NumberBox] = []
        self.labels: list[FieldLabel] = []
        for axis, (title, colour) in enumerate((("X", theme.AXIS_X), ("Y", theme.AXIS_Y))):
            box = _box_for(slot.item(slot.kind.number, partial(int, axis)))
            label = FieldLabel(title, 1, colour)
            fix_width(label, 10)
            label.scrub_with(box.scrub, slot.cancel)
            self.cells.addWidget(label)
            self.cells.addWidget(box, 1)
            self.boxes.append(box)
            self.labels.append(label)
        self.setFocusProxy(self.boxes[0])

    def accepts(self, data: Any) -> bool:
        return data is MIXED or (
            type(data) is list and len(data) == 2 and all(map(is_number, data))
        )

    def show_data(self, data: Any) -> None:
        for box, number in zip(self.boxes, [MIXED] * 2 if data is MIXED else data, strict=True):
            box.show_number(number)

    def show_locks(self, reasons: Sequence[str]) -> None:
        for box, label, reason in zip(self.boxes, self.labels, reasons or ("", ""), strict=True):
            box.setEnabled(not reason)
            label.setEnabled(not reason)
