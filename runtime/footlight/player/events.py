"""Handing a window's or a widget's keyboard and mouse to a game."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication

from footlight.player.keys import key_name, physical_key

if TYPE_CHECKING:
    from PySide6.QtGui import QInputMethodQueryEvent, QKeyEvent, QMouseEvent, QWheelEvent

    from footlight.game import Game

_BUTTONS = {
    Qt.MouseButton.LeftButton: "mouse 0",
    Qt.MouseButton.RightButton: "mouse 1",
    Qt.MouseButton.MiddleButton: "mouse 2",
    Qt.MouseButton.BackButton: "mouse 3",
    Qt.MouseButton.ForwardButton: "mouse 4",
}
_CONTROL = Qt.KeyboardModifier.ControlModifier
_NOTCH = 120  # One click of a wheel, in Qt's units.


class InputForwarder(QObject):
    """Sends the input of `surface`, a QWindow or a QWidget, to `game` while there is one.

    `place` turns a position on the surface into the game's pixels from the bottom left. By default
    the game fills the surface. A widget needs mouse tracking and a focus policy that takes clicks.
    """

    def __init__(
        self, surface: Any, place: Callable[[QPointF], tuple[float, float]] | None = None
    ) -> None:
        super().__init__(surface)
        self._game: Game | None = None
        self._place = place
        self._held: dict[int, str] = {}
        surface.installEventFilter(self)

    @property
    def game(self) -> Game | None:
        """Who gets the input. Changing it lets go of all that the last one was holding."""
        return self._game

    @game.setter
    def game(self, game: Game | None) -> None:
        if self._game is not None:
            self._let_go(self._game)
            self._game.input.text_listener = None
        self._game = game
        if game is not None:
            game.input.text_listener = self._follow_text_cursor
        self._follow_text_cursor()

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        game = self._game
        if game is None:
            return False
        match event.type():
            case QEvent.Type.KeyPress | QEvent.Type.KeyRelease:
                return self._key(game, event)
            case QEvent.Type.InputMethod:
                if event.commitString():
                    game.input.type_text(event.commitString())
                game.input.composition = event.preeditString()
                return True
            case QEvent.Type.InputMethodQuery:
                self._answer(game.input.text_cursor, event)
                return True
            case QEvent.Type.MouseMove:
                self._move(game, event)
            case QEvent.Type.MouseButtonPress | QEvent.Type.MouseButtonDblClick:
                self._move(game, event)
                if name := _BUTTONS.get(event.button()):
                    game.input.press(name)
                return True
            case QEvent.Type.MouseButtonRelease:
                self._move(game, event)
                if name := _BUTTONS.get(event.button()):
                    game.input.release(name)
                return True
            case QEvent.Type.Wheel:
                self._move(game, event)
                game.input.scroll(event.angleDelta().x() / _NOTCH, event.angleDelta().y() / _NOTCH)
                return True
            case QEvent.Type.FocusOut | QEvent.Type.WindowDeactivate | QEvent.Type.Hide:
                self._let_go(game)  # The releases will go elsewhere.
        return False

    def _key(self, game: Game, event: QKeyEvent) -> bool:
        if event.type() == QEvent.Type.KeyRelease:
            name = None if event.isAutoRepeat() else self._held.pop(physical_key(event), None)
            if name:
                game.input.release(name)
            return name is not None or event.isAutoRepeat()
        if (name := key_name(event)) and event.isAutoRepeat():
            game.input.repeat(name)
        elif name:
            self._held[physical_key(event)] = name
            game.input.press(name)
        # Windows reports AltGr as Ctrl with Alt.
        shortcut = event.modifiers() & (_CONTROL | Qt.KeyboardModifier.AltModifier) == _CONTROL
        typed = "" if shortcut or event.text() < " " or event.text() == "\x7f" else event.text()
        if typed:
            game.input.type_text(typed)
        return bool(name or typed or event.isAutoRepeat())

    def _follow_text_cursor(self) -> None:
        """Input methods are on only while the game wants text, so that they never eat its keys."""
        surface: Any = self.parent()
        wanted = self._game is not None and self._game.input.text_cursor is not None
        if surface.isWidgetType():
            surface.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, wanted)
        if QGuiApplication.focusObject() is surface:
            if not wanted:
                QGuiApplication.inputMethod().reset()
            QGuiApplication.inputMethod().update(Qt.InputMethodQuery.ImQueryAll)

    def _answer(self, cursor: tuple[float, ...] | None, event: QInputMethodQueryEvent) -> None:
        event.setValue(Qt.InputMethodQuery.ImEnabled, cursor is not None)
        if cursor is not None:
            place, (x, y, width, height) = self._place or self._fill, cursor
            (left, top), (right, _) = place(QPointF(0, 0)), place(QPointF(1, 0))
            zoom = right - left
            box = QRectF((x - left) / zoom, (top - y - height) / zoom, width / zoom, height / zoom)
            event.setValue(Qt.InputMethodQuery.ImCursorRectangle, box)
        event.accept()

    def _move(self, game: Game, event: QMouseEvent | QWheelEvent) -> None:
        game.input.move_mouse(*(self._place or self._fill)(event.position()))

    def _fill(self, position: QPointF) -> tuple[float, float]:
        surface: Any = self.parent()
        density = surface.devicePixelRatio()
        return position.x() * density, (surface.height() - position.y()) * density

    def _let_go(self, game: Game) -> None:
        self._held.clear()
        game.input.release_all()
