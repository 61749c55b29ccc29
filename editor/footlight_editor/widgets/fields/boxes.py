"""Text boxes, tick boxes and drop-downs that only show a value, and report what the user asks.

Their signals never fire for `show_…`, and the wheel reaches them only while they have the focus.
"""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemDelegate,
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.values import DASH, MIXED
from footlight_editor.widgets.icons import icon

HEIGHT = 20
_LONGEST_TEXT = (1 << 31) - 1
_AREA_STYLE = f"""
TextArea {{ background: {theme.FIELD}; border: 1px solid {theme.BORDER}; border-radius: 3px; }}
TextArea:focus {{ border-color: {theme.ACCENT}; }}
"""
_WIDEST_LIST = 480
_LIST_STYLE = f"QListView {{ background: {theme.HEADER}; border: 1px solid {theme.HOVER}; }}"
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_HISTORY_KEYS = (Qt.Key.Key_Z, Qt.Key.Key_Y)
_MODIFIER_KEYS = (Qt.Key.Key_Control, Qt.Key.Key_Meta, Qt.Key.Key_Shift, Qt.Key.Key_Alt)


def fit_cell(widget: QWidget, height: int = HEIGHT) -> None:
    """Have a widget take whatever width its cell has, so that columns stay aligned."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    widget.setFixedHeight(height)


def fix_width(widget: QWidget, width: int) -> None:
    """Undo `fit_cell` sideways. A layout would otherwise give the widget no room."""
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    widget.setFixedWidth(width)


def paint_box(painter: QPainter, widget: QWidget, fill: str, lit: bool = False) -> None:
    """The rounded box of a value, outlined like a text box."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(theme.ACCENT if lit or widget.hasFocus() else theme.BORDER))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(widget.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)


def paint_line(painter: QPainter, area: QRect, text: str, colour: str = theme.TEXT) -> None:
    """One line of text, cut short with "…" if need be."""
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setPen(QColor(colour))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


def typing_in(area: QWidget) -> "TextBox | TextArea | None":
    """The box inside `area` that holds text which the user has not entered yet."""
    box = area.focusWidget()
    return box if isinstance(box, TextBox | TextArea) and box.typing else None


def enter_typed(area: QWidget) -> None:
    """Enter whatever is being typed inside `area`, in a box or in a cell of a list or table."""
    if box := typing_in(area):
        box.finish()
    elif (field := area.focusWidget()) and (viewport := field.parentWidget()):
        view = viewport.parentWidget()
        if isinstance(view, QAbstractItemView) and view.state() == view.State.EditingState:
            view.commitData(field)
            view.closeEditor(field, QAbstractItemDelegate.EndEditHint.NoHint)


class _Shortcuts(QObject):
    """Shares the keys between a box and the editor's shortcuts.

    Undo is the box's only while it is being typed in. Typed text is entered before any other
    command, so that Save and Play have it.
    """

    def eventFilter(self, box: Any, event: Any) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        if event.key() == Qt.Key.Key_Escape and box.typing:
            event.accept()
            return True
        if not event.modifiers() & _COMMAND or event.key() in _MODIFIER_KEYS:
            return False
        if box.typing or event.key() not in _HISTORY_KEYS:
            box.event(event)
            if not event.isAccepted() and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
                box.finish()
        return True


class TextBox(QLineEdit):
    """Enter, or leaving the box, sends `entered`. Escape drops what was typed.

    The click that gives it the focus selects all, so that typing replaces the value.
    """

    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown = ""
        self.typing = self._fresh_focus = False
        fit_cell(self)
        self.setMaxLength(_LONGEST_TEXT)
        self.setAcceptDrops(False)
        self.textEdited.connect(self._begin)

    def show_text(self, text: str) -> None:
        """Show a value, which may be MIXED. While the user is typing it waits."""
        self.setPlaceholderText(DASH if text is MIXED else "")
        self._shown = "" if text is MIXED else text
        if not self.typing and self._shown != self.text():
            whole = self.selectionLength() == len(self.text())
            cursor = self.cursorPosition() if self.hasFocus() else 0
            self.setText(self._shown)
            self.setCursorPosition(cursor)
            if whole and self.hasFocus():
                self.selectAll()

    def finish(self) -> None:
        """Enter what has been typed, if anything."""
        if self.typing:
            text = self.text()
            self._revert()
            self.entered.emit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish()
            self.selectAll()
        elif event.key() == Qt.Key.Key_Escape and self.typing:
            self._revert()
            self.selectAll()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._fresh_focus = event.reason() == Qt.FocusReason.MouseFocusReason
        _share_keys(self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._fresh_focus and not self.hasSelectedText():
            self.selectAll()
        self._fresh_focus = False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not _opened_own_menu(self, event):
            self.finish()
            self.setCursorPosition(0)

    def _begin(self) -> None:
        self.typing = True

    def _revert(self) -> None:
        self.typing = False
        self.setText(self._shown)


class TextArea(QPlainTextEdit):
    """Several lines. Leaving the box, or Ctrl+Enter, sends `entered`."""

    entered = Signal(str)

    def __init__(self, lines: int = 4) -> None:
        super().__init__()
        self._shown = ""
        fit_cell(self, lines * self.fontMetrics().lineSpacing() + 12)
        self.setTabChangesFocus(True)
        self.setStyleSheet(_AREA_STYLE)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def typing(self) -> bool:
        return self.document().isModified()

    def show_text(self, text: str) -> None:
        """Show a value, which may be MIXED. While the user is typing it waits."""
        self.setPlaceholderText(DASH if text is MIXED else "")
        before, self._shown = self._shown, "" if text is MIXED else text
        if not self.typing and self._shown != before:
            self._revert()

    def finish(self) -> None:
        """Enter what has been typed, if anything."""
        if self.typing:
            # The raw text keeps no-break spaces, which toPlainText turns into plain ones.
            text = self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")
            self._revert()
            self.entered.emit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.typing:
            self._revert()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        _share_keys(self)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not _opened_own_menu(self, event):
            self.finish()

    def _revert(self) -> None:
        self.setPlainText(self._shown)
        self.document().setModified(False)


def _share_keys(box: QWidget) -> None:
    """Only boxes that have had the focus pay for a filter."""
    if box.findChild(_Shortcuts) is None:
        box.installEventFilter(_Shortcuts(box))


def _opened_own_menu(box: QWidget, event: QFocusEvent) -> bool:
    children: list[QWidget] = list(box.findChildren(QWidget))
    menus = (child for child in children if child.isWindow())
    return event.reason() == Qt.FocusReason.PopupFocusReason and any(menus)


class TickBox(QAbstractButton):
    """A click sends `asked` with the opposite of what it shows, or True if that is MIXED."""

    asked = Signal(bool)

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.state: Any = False
        self.setFixedSize(18, HEIGHT)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.clicked.connect(self._ask)

    def show_state(self, state: bool) -> None:
        if state is not self.state:
            self.state = state
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.rect().adjusted(0, 2, -2, -2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.ACCENT if self.hasFocus() else theme.HOVER)))
            painter.setBrush(QColor(theme.FIELD))
            painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
            if self.state is not False:
                mark = icon("minus" if self.state is MIXED else "check-bold", size=12)
                mark.paint(painter, box.adjusted(2, 2, -2, -2))

    def _ask(self) -> None:
        self.asked.emit(self.state is not True)


class DropDown(QComboBox):
    """Sends `chosen` with the value of the user's choice. It can show one that it does not list."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._options: Sequence[tuple[str, Any]] = ()
        self._place = -1
        self._stray = ""
        self.from_list = False
        """Whether the choice was made in the open list, and not by a key or the wheel."""
        fit_cell(self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.activated.connect(self._choose)

    def show_choice(self, options: Sequence[tuple[str, Any]], value: Any, stray: str = "") -> None:
        """`options` pairs titles with values. `stray` is the title of a value not among them."""
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([title for title, _ in options])
        places = (place for place, (_, each) in enumerate(options) if each == value)
        self._place = next(places, -1)
        stray = DASH if value is MIXED else stray or str(value)
        if self._place < 0 and stray != self._stray:
            self._stray = stray
            self.update()
        if self.currentIndex() != self._place:
            self.setCurrentIndex(self._place)

    @property
    def text(self) -> str:
        """What it shows."""
        return self.currentText() if self._place >= 0 else self._stray

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_box(painter, self, theme.BUTTON)
            paint_line(painter, self.rect().adjusted(6, 0, -HEIGHT, 0), self.text)
            icon("menu-down", theme.DIM).paint(painter, QRect(self.width() - 18, 2, 16, 16))

    def showPopup(self) -> None:
        self.from_list = True
        for place in range(self.count()):
            self.setItemData(place, QSize(0, theme.ROW_HEIGHT), Qt.ItemDataRole.SizeHintRole)
        self.view().setStyleSheet(_LIST_STYLE)
        widths = (self.fontMetrics().horizontalAdvance(title) for title, _ in self._options)
        self.view().setMinimumWidth(min(max(widths, default=0) + 2 * HEIGHT, _WIDEST_LIST))
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.from_list = False
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.from_list = False
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def _choose(self, place: int) -> None:
        self.setCurrentIndex(self._place)
        self.chosen.emit(self._options[place][1])
