"""What a RectTransform shows above its fields: the anchor presets, and what drives it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from footlight.ui import RectTransform
from footlight_editor.model.context import Context
from footlight_editor.model.objects.ui_actions import ACROSS, UP
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.labels import MARGIN
from footlight_editor.widgets.fields.picker import put_below
from footlight_editor.widgets.fields.values import title_of
from footlight_editor.widgets.parts import label

Span = tuple[float, float]
_ANCHORS = ("anchor_min", "anchor_max")


def driver_title(rect: RectTransform, name: str, axis: int) -> str:
    """Such as "Grid Layout Group of Bag", or nothing if that part of the field is free."""
    driver = rect.driven_by(name, axis)
    return f"{title_of(type(driver).__name__)} of {driver.name}" if driver else ""


class PresetButton(QToolButton):
    """Shows a parent, the anchors' lines on it, and the element."""

    def __init__(self, across: Span = (0.5, 0.5), up: Span = (0.5, 0.5)) -> None:
        super().__init__()
        self.spans = across, up
        self.setFixedSize(40, 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        (left, right), (bottom, top) = ([min(max(v, 0), 1) for v in span] for span in self.spans)

        def element(low: float, high: float) -> Span:
            return 0.12 + 0.44 * low, 0.47 + 0.44 * high

        def area(x0: float, x1: float, y0: float, y1: float) -> QRectF:
            return QRectF(5 + 29 * x0, 34 - 29 * y1, 29 * (x1 - x0), 29 * (y1 - y0))

        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            painter.setPen(QColor(theme.DISABLED))
            painter.drawRect(area(0, 1, 0, 1))
            painter.fillRect(area(*element(left, right), *element(bottom, top)), QColor(theme.DIM))
            painter.setPen(QColor(theme.ACCENT))
            for x, y in ((left, bottom), (right, top)):
                for line in (area(x, x, 0, 1), area(0, 1, y, y)):
                    painter.drawLine(line.topLeft(), line.bottomRight())


class Presets(QFrame):
    """The pop-up. `buttons` are by the names of their two presets."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._context = context
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet(f"Presets {{ border: 1px solid {theme.DISABLED}; }}")
        self.buttons: dict[tuple[str, str], PresetButton] = {}
        self.pivot = QCheckBox("Also set the pivot (Shift)")
        self.position = QCheckBox("Also set the position (Alt)")
        grid, centred = QGridLayout(self), Qt.AlignmentFlag.AlignCenter
        grid.setSpacing(3)
        for place, across in enumerate(ACROSS, 1):
            grid.addWidget(label(across, dim=True), 0, place, centred)
        for row, up in enumerate(UP, 1):
            grid.addWidget(label(up, dim=True), row, 0)
            for place, across in enumerate(ACROSS, 1):
                button = self.buttons[across, up] = PresetButton(ACROSS[across], UP[up])
                button.setAccessibleName(f"{up} {across}")
                button.clicked.connect(partial(self._choose, across, up))
                grid.addWidget(button, row, place, centred)
        grid.addWidget(self.pivot, 5, 0, 1, 5)
        grid.addWidget(self.position, 6, 0, 1, 5)

    def _choose(self, across: str, up: str, *_: object) -> None:
        keys, held = Qt.KeyboardModifier, QGuiApplication.keyboardModifiers()
        pivot = self.pivot.isChecked() or keys.ShiftModifier in held
        position = self.position.isChecked() or keys.AltModifier in held
        self.close()
        self._context.run("ui.anchor", across, up, pivot=pivot, position=position)


class RectHeader(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.button = PresetButton()
        self.button.setToolTip("Anchor presets")
        self.button.setAccessibleName("Anchor presets")
        self.button.clicked.connect(self._open)
        self.words = label(wrap=True)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        cells = QHBoxLayout(self)
        cells.setContentsMargins(MARGIN - 5, 0, 0, 2)
        cells.addWidget(self.button, 0, Qt.AlignmentFlag.AlignTop)
        cells.addWidget(self.words, 1)

    def show_rects(self, rects: Sequence[RectTransform]) -> None:
        rect = rects[0]
        across, up = zip(rect.anchor_min, rect.anchor_max, strict=True)
        self.button.spans = across, up
        self.button.setEnabled(len(rects) > 1 or not all(map(rect.driven_by, _ANCHORS)))
        self.button.update()
        size = " x ".join(f"{round(side, 1):.6g}" for side in rect.rect.size)
        drivers = dict.fromkeys(driver_title(rect, *key) for key in rect.driven_fields)
        locks = f"\nLocked by {' and '.join(drivers)}." if drivers else ""
        self.words.setText(f"Size {size}{locks}" if len(rects) == 1 else "")

    def _open(self) -> None:
        presets = Presets(self._context, self)
        for each in presets.buttons.values():
            each.setDown(each.spans == self.button.spans)
        presets.adjustSize()
        put_below(presets, self)
        presets.show()
