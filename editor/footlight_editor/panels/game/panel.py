"""The Game view's widgets."""

import time
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QComboBox, QWidget

from footlight.player.events import InputForwarder
from footlight.player.picture import Picture
from footlight.render import Backend, Renderer, ScreenSize
from footlight_editor.model.context import Context
from footlight_editor.panels.game import COLLIDERS, MAXIMISE_ON_PLAY, STATS
from footlight_editor.panels.game.colliders import paint_colliders
from footlight_editor.widgets import theme
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import COMPILING, PanelBar, column, label, paint_hint

_SHAPE = "game.shape"
_SECONDS_PER_READING = 0.5
# A game with the focus gets every key but these actions'. Ctrl+D may be "fire, going right".
_KEPT_KEYS = ("play.", "window.", "edit.palette")


class Shape(NamedTuple):
    """A ratio that the picture keeps, or, if `exact`, its size in pixels."""

    width: int
    height: int
    exact: bool = False


_FREE, _WINDOW_SHAPE, _WINDOW_SIZE = "Free aspect", "Window's aspect", "Window's size"
_RATIOS = ((16, 9), (16, 10), (4, 3), (1, 1), (9, 16))
_SIZES = ((320, 180), (640, 360), (1280, 720), (1920, 1080), (2560, 1440), (1080, 1920))
_SHAPES = {
    **{f"{width}:{height}": Shape(width, height) for width, height in _RATIOS},
    **{f"{width} x {height}": Shape(width, height, True) for width, height in _SIZES},
}


class GamePanel(QWidget):
    """The view, under its choice of shapes."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.view = GameView(context)
        self.shapes = QComboBox()
        self.shapes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.shapes.setToolTip("The shape or size of the picture. The window is the project's.")
        self.shapes.addItems([_WINDOW_SHAPE, _WINDOW_SIZE, _FREE, *_SHAPES])
        self.shapes.setMaxVisibleItems(self.shapes.count())
        self.shapes.setCurrentText(context.preferences.get(_SHAPE, _WINDOW_SHAPE))
        bar = PanelBar(
            self.shapes,
            self.view.size_label,
            None,
            ActionButton(context, MAXIMISE_ON_PLAY),
            ActionButton(context, COLLIDERS, "Colliders"),
            ActionButton(context, STATS, "Stats"),
            ActionButton(context, "game.maximise"),
        )
        column(self, bar, self.view, stretch=self.view)
        self.setFocusProxy(self.view)
        self.shapes.currentTextChanged.connect(self._choose_shape)
        context.settings_changed.connect(self._apply_shape)
        self._apply_shape()

    def _choose_shape(self, title: str) -> None:
        self._context.preferences.set(_SHAPE, title)
        self._apply_shape()

    def _apply_shape(self) -> None:
        title, window = self.shapes.currentText(), self._context.project.settings.window
        if title in (_WINDOW_SHAPE, _WINDOW_SIZE):
            self.view.shape = Shape(window.width, window.height, title == _WINDOW_SIZE)
        else:
            self.view.shape = _SHAPES.get(title)
        self.view.redraw()


class GameView(QWidget):
    """A running game draws into `picture` in its own frame. Otherwise painting does it."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._play = context.play
        self.shape: Shape | None = None
        self.picture = Picture()
        self.size_label = label(dim=True)
        self._stale = True
        self._input = InputForwarder(self, self._to_game)
        self._frames_per_second = 0.0
        self._counted, self._counting_since = 0, 0.0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._play.draw = self._draw_frame
        self._play.state_changed.connect(self._follow_play)
        self._play.stopping.connect(self._release_game)
        context.document.changed.connect(self.redraw)
        context.kernels.became_ready.connect(self.redraw)
        context.assets_changed.connect(self.redraw)
        context.action_ran.connect(self.redraw)
        self._follow_play()

    def redraw(self, *_: object) -> None:
        """Draw again soon, because the world or the picture's size may have changed."""
        self._stale = True
        # The edited scene's too: its cameras' outlines in the Scene view then have this shape.
        screen = self._context.document.world.service(ScreenSize)
        if (screen.width, screen.height) != self.pixel_size():
            screen.width, screen.height = self.pixel_size()
            self._context.screen_resized.emit()
        self.update()

    def pixel_size(self) -> tuple[int, int]:
        """The game's width and height in pixels."""
        size = self.size() * self.devicePixelRatio()
        if self.shape:
            wanted = QSize(self.shape.width, self.shape.height)
            fitted = wanted.scaled(size, Qt.AspectRatioMode.KeepAspectRatio)
            size = wanted if self.shape.exact else fitted
        return max(size.width(), 1), max(size.height(), 1)

    def picture_area(self) -> QRectF:
        """Where the picture lies. It is enlarged only by whole numbers, to keep pixels square."""
        density, (width, height) = self.devicePixelRatio(), self.pixel_size()
        room = self.size() * density
        zoom = min(room.width() / width, room.height() / height)
        zoom = int(zoom) or zoom
        left, top = (room.width() - width * zoom) // 2, (room.height() - height * zoom) // 2
        left, top, zoom = left / density, top / density, zoom / density
        return QRectF(left, top, width * zoom, height * zoom)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._input.game:
            key: Any = event
            event.setAccepted(not self._is_editors_key(QKeySequence(key.keyCombination())))
            return True
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self.redraw()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        ready = self._context.kernels.ready
        if ready and self._stale:
            self._render()
        area = self.picture_area()
        with QPainter(self) as painter:
            around = QRegion(self.rect())
            if ready:
                around -= QRegion(area.toRect().adjusted(1, 1, -1, -1))
            painter.setClipRegion(around)
            painter.fillRect(self.rect(), QColor(theme.FRAME))
            # A dark game would have no edge.
            painter.fillRect(
                area.adjusted(-1, -1, 1, 1), QColor(theme.BORDER if ready else theme.FRAME)
            )
            painter.setClipping(False)
            if ready:
                shrunk = area.width() * self.devicePixelRatio() < self.picture.image.width() - 0.5
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shrunk)
                painter.drawImage(area, self.picture.image)
                if self._context.preferences.get(COLLIDERS, False):
                    paint_colliders(painter, area, self._context.document.world)
                if self._context.preferences.get(STATS, False):
                    self._paint_stats(painter)
        if not ready:
            paint_hint(self, COMPILING)
        elif not self._renderer().stats.cameras:
            paint_hint(self, "No camera is active. Add one from the GameObject menu.")

    def stats(self) -> dict[str, str]:
        """What the overlay shows."""
        drawn, game = self._renderer().stats, self._play.game
        lines = {}
        if game and not self._play.paused:
            lines["Frames a second"] = f"{self._frames_per_second:.0f}"
        if game:
            lines["Frame"] = f"{1000 * self._play.frame_seconds:.1f} ms"
        lines["Objects"] = f"{self._context.document.world.object_count:,}"
        lines["Sprites"] = f"{drawn.sprites:,}"
        lines["Batches"] = f"{drawn.batches:,}"
        lines["Drawn with"] = self._backend().name
        return lines

    def _renderer(self) -> Renderer:
        return self._context.document.world.service(Renderer)

    def _backend(self) -> Backend:
        return self._context.document.world.service(Backend)

    def _render(self) -> None:
        width, height = self.pixel_size()
        self._backend().draw(self.picture.resize(width, height))
        self._stale = False
        self.size_label.setText(f"{width} x {height}")

    def _draw_frame(self) -> None:
        if self.isVisible() and self._context.kernels.ready:
            self._render()
            self.update()
        self._counted += 1
        if (elapsed := time.perf_counter() - self._counting_since) > _SECONDS_PER_READING:
            self._frames_per_second = self._counted / elapsed
            self._counted, self._counting_since = 0, self._counting_since + elapsed

    def _follow_play(self) -> None:
        if self._input.game is not self._play.game:
            self._input.game = self._play.game
        self._counted, self._counting_since = 0, time.perf_counter()
        self.redraw()

    def _release_game(self) -> None:
        self._input.game = None

    def _is_editors_key(self, pressed: QKeySequence) -> bool:
        actions = self._context.registry.actions.values()
        keys = (
            key for action in actions if action.id.startswith(_KEPT_KEYS) for key in action.keys
        )
        return any(pressed == QKeySequence(key) for key in keys if key.startswith("Ctrl+"))

    def _to_game(self, position: QPointF) -> tuple[float, float]:
        area, (width, height) = self.picture_area(), self.pixel_size()
        return (
            (position.x() - area.left()) * width / area.width(),
            (area.bottom() - position.y()) * height / area.height(),
        )

    def _paint_stats(self, painter: QPainter) -> None:
        lines = self.stats()
        box = QRect(self.width() - 198, 8, 190, 18 * len(lines) + 12)
        painter.fillRect(box, QColor(0, 0, 0, 180))
        for row, (name, value) in enumerate(lines.items()):
            line = QRect(box.left() + 10, box.top() + 7 + 18 * row, box.width() - 20, 18)
            painter.setPen(QColor(theme.DIM))
            painter.drawText(line, Qt.AlignmentFlag.AlignLeft, name)
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, value)
