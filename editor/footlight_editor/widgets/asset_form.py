"""The rows of the forms that edit assets."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from footlight_editor.widgets import theme
from footlight_editor.widgets.fields import Change, DropDown, NumberBox
from footlight_editor.widgets.icons import pixmap
from footlight_editor.widgets.parts import PanelBar, across, label

AXES = {"X": theme.AXIS_X, "Y": theme.AXIS_Y}


class Number(NumberBox):
    """It holds its own value, and calls `edited` with a new one. It is whole without `decimals`."""

    def __init__(
        self, low: float, high: float, edited: Callable[[Any], object], decimals: int = 0
    ) -> None:
        super().__init__(not decimals, low, high)
        self._edited, self._decimals = edited, decimals
        self.setMinimumWidth(32)
        self.show_number(low)
        self.changed.connect(self._change)

    def _change(self, change: Change, _: object) -> None:
        self.show_number(number := round(change(self.number), self._decimals))
        self._edited(number)


class Choice(DropDown):
    """It holds one of some titled values, and calls `edited` when the user picks one."""

    def __init__(self, options: dict[str, Any], edited: Callable[[Any], object]) -> None:
        super().__init__()
        self._titled = list(options.items())
        self.setMinimumWidth(60)
        self.show_value(self._titled[0][1])
        self.chosen.connect(self.show_value)
        self.chosen.connect(edited)

    def show_value(self, value: Any, otherwise: str = "") -> None:
        """Show a value, or MIXED. One that is no option reads `otherwise`, or as itself."""
        self.show_choice(self._titled, value, otherwise)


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
        row = across(self, spacing=3)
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
        return tuple(round(field.number) for field in self.fields)

    def show_value(self, values: Sequence[float]) -> None:
        """Show values without calling `edited`."""
        for field, value in zip(self.fields, values, strict=True):
            field.show_number(value)


def title_bar(icon_name: str, title: QWidget, *after: QWidget) -> PanelBar:
    """What an asset's inspector begins with."""
    badge = QLabel()
    badge.setPixmap(pixmap(icon_name))
    bar = PanelBar(badge, title, *after, stretch=title)
    bar.row.setContentsMargins(8, 2, 8, 2)
    bar.row.setSpacing(6)
    return bar


def form(owner: QWidget) -> QFormLayout:
    """Give a widget aligned columns of labels and values."""
    layout = QFormLayout(owner)
    layout.setContentsMargins(10, 8, 10, 8)
    layout.setHorizontalSpacing(10)
    layout.setVerticalSpacing(4)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout
