"""The rows of the forms that edit assets."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QHBoxLayout, QWidget

from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import label

AXES = {"X": theme.AXIS_X, "Y": theme.AXIS_Y}


class Number(QDoubleSpinBox):
    """A number that calls `edited` when the user has changed it. It is whole without `decimals`."""

    def __init__(
        self, low: float, high: float, edited: Callable[[Any], object], decimals: int = 0
    ) -> None:
        super().__init__()
        self.setLocale(QLocale.c())
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(32)
        self.valueChanged.connect(lambda value: edited(value if decimals else round(value)))

    def show_value(self, value: float) -> None:
        """Show a value without calling `edited`."""
        with QSignalBlocker(self):
            self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return (
            f"{value:.{self.decimals()}f}".rstrip("0").rstrip(".") if value % 1 else f"{value:.0f}"
        )

    def event(self, event: Any) -> bool:
        # With nothing being typed, Undo and Redo are the document's and not this field's.
        keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        asked = event.type() == QKeyEvent.Type.ShortcutOverride and any(map(event.matches, keys))
        if asked and self.text() == self.textFromValue(self.value()):
            return False
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a field must not edit it.


class Choice(QComboBox):
    """A drop-down of titled values that calls `edited` when the user picks one."""

    def __init__(self, options: dict[str, Any], edited: Callable[[Any], object]) -> None:
        super().__init__()
        self._values = list(options.values())
        self.addItems(list(options))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(60)
        self.activated.connect(lambda row: edited(self._values[row]))

    def show_value(self, value: Any, otherwise: str = "") -> None:
        """Show a value. One that is no option reads `otherwise`, or as itself."""
        self.setPlaceholderText(otherwise or str(value))
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Numbers(QWidget):
    """Lettered numbers in a row, such as X and Y. `edited` gets a letter's place and value."""

    def __init__(
        self,
        letters: str,
        low: float,
        high: float,
        edited: Callable[[int, Any], object],
        decimals: int = 0,
    ) -> None:
        super().__init__()
        self.fields: list[Number] = []
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(3)
        for place, letter in enumerate(letters):
            tag = label(letter)
            tag.setStyleSheet(f"color: {AXES.get(letter, theme.DIM)}")
            tag.setFixedWidth(13)
            tag.setAlignment(Qt.AlignmentFlag.AlignCenter)
            field = Number(low, high, lambda value, at=place: edited(at, value), decimals)  # type: ignore[misc]
            self.fields.append(field)
            row.addWidget(tag)
            row.addWidget(field, 1)

    def values(self) -> tuple[int, ...]:
        """What the fields show, rounded."""
        return tuple(round(field.value()) for field in self.fields)

    def show_value(self, values: Sequence[float]) -> None:
        """Show values without calling `edited`."""
        for field, value in zip(self.fields, values, strict=True):
            field.show_value(value)


def form(owner: QWidget) -> QFormLayout:
    """Give a widget aligned columns of labels and values."""
    layout = QFormLayout(owner)
    layout.setContentsMargins(10, 8, 10, 8)
    layout.setHorizontalSpacing(10)
    layout.setVerticalSpacing(4)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def size_text(size: int) -> str:
    """A number of bytes, as people write it."""
    if size < 1024:
        return f"{size} B"
    return f"{size / 1024:.1f} KB" if size < 1 << 20 else f"{size / (1 << 20):.1f} MB"
