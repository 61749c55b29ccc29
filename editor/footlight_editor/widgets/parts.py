"""Small parts that give every panel the same look."""

import html
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from footlight_editor.widgets import theme
from footlight_editor.widgets.icons import icon

COMPILING = "The engine is being compiled for this computer. This happens once."


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is. Qt would take some text for markup."""
    return f"<div style='white-space: pre-wrap'>{html.escape(text)}</div>" if text else ""


def plain_title(text: str) -> str:
    """A title for a menu item, tab or button, where Qt would take "&" for a mnemonic."""
    return text.replace("&", "&&")


def label(text: str = "", *, dim: bool = False, wrap: bool = False) -> QLabel:
    """A label that never takes its text for markup."""
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setWordWrap(wrap)
    result.setProperty("dim", dim)
    return result


def hint(text: str) -> QLabel:
    """What an empty panel shows: the thing to do next."""
    result = label(text, dim=True, wrap=True)
    result.setAlignment(Qt.AlignmentFlag.AlignCenter)
    result.setMargin(16)
    return result


def paint_hint(surface: QWidget, text: str) -> None:
    """Paint a hint over an empty view, from its `paintEvent`. `surface` is its viewport."""
    with QPainter(surface) as painter:
        painter.setPen(QColor(theme.DIM))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(surface.rect().adjusted(16, 0, -16, 0), flags, text)


class Hinted:
    """Goes before a Qt list, tree or table among the bases. With no rows, it shows `hint`."""

    hint = ""

    def paintEvent(self: Any, event: QPaintEvent) -> None:
        super().paintEvent(event)  # type: ignore[misc]
        if not self.model().rowCount():
            paint_hint(self.viewport(), self.hint)


def passing_menu(owner: QWidget) -> QMenu:
    """A menu to fill and `popup`, which deletes itself when it closes."""
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def below(widget: QWidget) -> QPoint:
    """The place on the screen for a menu that a button opens."""
    return widget.mapToGlobal(widget.rect().bottomLeft())


def tool_button(
    icon_name: str | None,
    tip: str,
    on_click: Callable[[], object] | None = None,
    *,
    text: str = "",
    checkable: bool = False,
) -> QToolButton:
    """A flat button with an icon, a text or both. It does not take the focus."""
    button = QToolButton()
    dress_button(button, icon_name, tip, text)
    button.setCheckable(checkable)
    if on_click:
        button.clicked.connect(lambda: on_click())
    return button


def dress_button(button: QToolButton, icon_name: str | None, tip: str, text: str) -> None:
    """Give a button the look of `tool_button`."""
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setIconSize(QSize(16, 16))
    button.setToolTip(plain_tip(tip))
    button.setAccessibleName(text or tip)
    button.setText(plain_title(text))
    if icon_name:
        button.setIcon(icon(icon_name))
        if text:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)


def search_box(placeholder: str = "Search") -> QLineEdit:
    """A field to filter by."""
    box = QLineEdit()
    box.setPlaceholderText(placeholder)
    box.setClearButtonEnabled(True)
    box.addAction(icon("magnify", theme.DIM), QLineEdit.ActionPosition.LeadingPosition)
    return box


def column(owner: QWidget, *widgets: QWidget, stretch: QWidget | None = None) -> QVBoxLayout:
    """Stack widgets in `owner` with no margins. `stretch` gets the spare height."""
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretch))
    return layout


def across(
    owner: QWidget, *widgets: QWidget, stretch: QWidget | None = None, spacing: int = 0
) -> QHBoxLayout:
    """As `column`, from left to right."""
    layout = QHBoxLayout(owner)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretch))
    return layout


class PanelBar(QFrame):
    """The strip of controls at the top of a panel. `stretch`, or a None, gets the spare width."""

    def __init__(self, *widgets: QWidget | None, stretch: QWidget | None = None) -> None:
        super().__init__()
        self.setFixedHeight(28)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(4, 2, 4, 2)
        self.row.setSpacing(3)
        for widget in widgets:
            if widget is None:
                self.row.addStretch(1)
            else:
                self.row.addWidget(widget, int(widget is stretch))


class ElidedLabel(QLabel):
    """One line of plain text that ends in "…" rather than widen its panel."""

    def __init__(self, text: str = "", colour: str = theme.TEXT) -> None:
        super().__init__()
        self.colour = colour
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.setPen(QColor(self.colour))
            painter.drawText(area, self.alignment(), text)
