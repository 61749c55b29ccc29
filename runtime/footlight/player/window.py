"""The game's window."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import (
    QBackingStore,
    QGuiApplication,
    QIcon,
    QImage,
    QKeyEvent,
    QPaintDevice,
    QPainter,
    QPixmap,
    QRegion,
    QWindow,
)

from footlight.errors import FootlightError
from footlight.jobs import stop_workers, warm_up
from footlight.player.events import InputForwarder
from footlight.player.icon import icon_image
from footlight.player.picture import Picture
from footlight.render import Backend, Renderer, ScreenSize

if TYPE_CHECKING:
    from footlight.game import Game

_SECONDS_TO_APPEAR = 2.0
_OUR_FORMATS = QImage.Format.Format_RGB32, QImage.Format.Format_ARGB32_Premultiplied
_ICON_SIDE = 128


class GameWindow(QWindow):
    """Shows a game at one game pixel for each device pixel. Call `frame` for every frame."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        settings = game.world.project.settings
        self.closed = False
        self._game = game
        self._renderer = game.world.service(Renderer)
        self._backend = game.world.service(Backend)
        self._store = QBackingStore(self)
        self._picture = Picture()
        self._size = (0, 0)
        self._screen_size = game.world.service(ScreenSize)
        self._full_screen = False
        self._input = InputForwarder(self)
        self._input.game = game
        self.installEventFilter(self)  # The last filter is asked first.
        self.windowStateChanged.connect(self._note_state)
        self.setTitle(settings.name)
        self.resize(settings.window.width, settings.window.height)
        try:
            self.setIcon(QIcon(QPixmap.fromImage(icon_image(game.project, _ICON_SIDE))))
        except FootlightError as error:
            game.log.warning(error.reason, error.path)

    def appear(self) -> None:
        """Show the window, filling the screen or not as the game wants."""
        self._full_screen = self._screen_size.full_screen
        (self.showFullScreen if self._full_screen else self.showNormal)()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not _switches_full_screen(event):
            return False
        self._screen_size.full_screen = not self._screen_size.full_screen
        return True

    def _note_state(self, state: Qt.WindowState) -> None:
        """The desktop has its own ways into and out of full screen."""
        if state != Qt.WindowState.WindowMinimized:
            full = state == Qt.WindowState.WindowFullScreen
            self._full_screen = self._screen_size.full_screen = full

    @property
    def refresh_rate(self) -> float:
        """How many frames a second its screen shows. Some drivers report nonsense."""
        rate = self.screen().refreshRate()
        return rate if 24 <= rate <= 500 else 60.0

    def frame(self, elapsed: float) -> None:
        """Take the waiting events, then run and show one frame of the game."""
        QCoreApplication.processEvents()
        if self._full_screen != self._screen_size.full_screen:
            self.appear()
        size = self.size() * self.devicePixelRatio()
        if self._size != (pixels := (max(size.width(), 1), max(size.height(), 1))):
            self._size = pixels
            self._game.resize(*pixels)
            dpi = self.screen().physicalDotsPerInch() * self.devicePixelRatio()
            self._screen_size.dpi = dpi if 50 <= dpi <= 1000 else 0.0
        self._game.tick(elapsed, self.draw if self.isExposed() else None)

    def closeEvent(self, event: QEvent) -> None:
        self.closed = True
        event.ignore()  # The game's last frame is still to come; `dispose` follows it.

    def dispose(self) -> None:
        """Close and free the window now. Qt crashes if its backing store outlives it."""
        self._input.game = None
        stop_workers()  # After Ctrl+C one may still be drawing into the store.
        shiboken6.delete(self._store)
        shiboken6.delete(self)

    def draw(self) -> None:
        """Draw the game as it is now, and send the picture to the screen."""
        # The lists come first, because beginPaint waits for the last frame to reach the screen.
        self._renderer.prepare(*self._size)
        store, region = self._store, QRegion(0, 0, self.width(), self.height())
        if store.size() != self.size():
            store.resize(self.size())
        store.beginPaint(region)
        device = store.paintDevice()
        try:
            self._paint(device)
        finally:
            shiboken6.invalidate(device)  # PySide would not notice when Qt frees it.
            store.endPaint()
        store.flush(region)

    def _paint(self, device: QPaintDevice) -> None:
        if isinstance(device, QImage) and device.format() in _OUR_FORMATS:
            shape, strides = (device.height(), device.width()), (device.bytesPerLine(), 4)
            self._backend.rasterise(np.ndarray(shape, np.uint32, device.bits(), strides=strides))
        else:  # A screen of 16 or 30 bits, say.
            self._backend.rasterise(self._picture.resize(*self._size, self.devicePixelRatio()))
            with QPainter(device) as painter:
                painter.drawImage(0, 0, self._picture.image)


def _switches_full_screen(event: QEvent) -> bool:
    """F11, or Alt+Enter."""
    if not isinstance(event, QKeyEvent) or event.isAutoRepeat():
        return False
    enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
    alt = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
    return event.key() == Qt.Key.Key_F11 or (enter and alt)


@contextmanager
def open_window(game: Game) -> Iterator[GameWindow]:
    """Show a game's window for the length of a `with` block."""
    warm_up()  # Compiling on a first run must not freeze the window, or count as game time.
    if QGuiApplication.instance() is None:
        QGuiApplication(["Footlight"])  # PySide keeps it alive.
    game.world.interactive = True
    window = GameWindow(game)
    try:
        window.appear()
        window.requestActivate()
        deadline = time.monotonic() + _SECONDS_TO_APPEAR
        while not window.isExposed() and time.monotonic() < deadline:
            QCoreApplication.processEvents()
            time.sleep(0.002)
        yield window
    finally:
        window.dispose()
