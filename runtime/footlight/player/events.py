"""Handing a window's or a widget's keyboard and mouse to a game."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, QPointF, Qt

from footlight.player.keys import key_name, physical_key

if TYPE_CHECKING:
    from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

    from footlight.game import Game

_BUTTONS = {
    Qt.MouseButton.LeftButton: "mouse 0",
    Qt.MouseButton.RightButton: "mouse 1",
    Qt.MouseButton.MiddleButton: "mouse 2",
    Qt.MouseButton.BackButton: "mouse 3",
    Qt.MouseButton.ForwardButton: "mouse 4",
}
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
        self._game = game

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        game = self._game
        if game is None:
            return False
        match event.type():
            case QEvent.Type.KeyPress | QEvent.Type.KeyRelease:
                return self._key(game, event)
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
        if event.isAutoRepeat():
            return True
        if event.type() == QEvent.Type.KeyRelease:
            name = self._held.pop(physical_key(event), None)
            if name:
                game.input.release(name)
        elif name := key_name(event):
            self._held[physical_key(event)] = name
            game.input.press(name)
        return name is not None

    def _move(self, game: Game, event: QMouseEvent | QWheelEvent) -> None:
        game.input.move_mouse(*(self._place or self._fill)(event.position()))

    def _fill(self, position: QPointF) -> tuple[float, float]:
        surface: Any = self.parent()
        density = surface.devicePixelRatio()
        return position.x() * density, (surface.height() - position.y()) * density

    def _let_go(self, game: Game) -> None:
        self._held.clear()
        game.input.release_all()
