"""The charts, on one frame axis."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from footlight_editor.panels.profiler.labels import AXIS_WIDTH, FrameAxis, Legend, round_up, short
from footlight_editor.panels.profiler.series import CHARTS, Plot, Series, Values
from footlight_editor.panels.profiler.session import Session
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import column

_ZOOM_PER_NOTCH = 1.25
_SNAP_PIXELS = 3


def peaks(values: Values, columns: int) -> NDArray[np.intp]:
    """The index of the greatest value in each of about `columns` runs, so no spike is lost."""
    run = max(1, math.ceil(len(values) / columns))
    padded = np.pad(values, (0, -len(values) % run), constant_values=-np.inf)
    return padded.reshape(-1, run).argmax(axis=1) + np.arange(0, len(values), run)


class Chart(pg.PlotWidget):
    """One plot. The left button selects, the wheel zooms and the other buttons pan."""

    hovered = Signal(object)

    def __init__(self, title: str, session: Session) -> None:
        super().__init__(background=theme.FIELD, enableMenu=False)
        pg.setConfigOption("exitCleanup", False)  # It only warns about views already deleted.
        self.title, self._session = title, session
        self.legend = Legend(title)
        self.data = Plot()
        self._view = range(1)
        self._totals = np.zeros(0)
        self._pressed: tuple[int, float, int] | None = None
        self._ticks: dict[str, object] = {}
        self.setMinimumHeight(30)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        item = self.getPlotItem()
        item.ctrlMenu.setParent(self, item.ctrlMenu.windowFlags())  # So that it goes with us.
        item.hideButtons()
        item.hideAxis("bottom")
        item.layout.setContentsMargins(0, 0, 0, 0)
        font = self.font()
        font.setPixelSize(10)
        for side in ("left", "right"):
            item.showAxis(side)
            axis = item.getAxis(side)
            axis.setWidth(AXIS_WIDTH)
            axis.setPen(theme.BORDER)
            axis.setTextPen(theme.DIM)
            axis.setStyle(tickFont=font, tickTextOffset=3, hideOverlappingLabels=False)
            axis.setTicks([[]])
        # The view stays the unit square and the data moves, so that axes are seldom drawn again.
        item.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self._bars = pg.ImageItem(axisOrder="col-major")
        self._curves: list[pg.PlotCurveItem] = []
        self._guides: dict[str, pg.InfiniteLine] = {}
        self._selection = pg.LinearRegionItem(movable=False, brush="#ffffff30", pen="#ffffffb0")
        self._cursor = pg.InfiniteLine(pen="#ffffff60")
        self._note = pg.TextItem(color=theme.DIM, anchor=(0.5, 0.5))
        self._note.setPos(0.5, 0.5)
        for part in (self._bars, self._selection, self._cursor, self._note):
            item.addItem(part, ignoreBounds=True)
        self._cursor.hide()

    def refresh(self) -> None:
        """Plot the frames in view."""
        session = self._session
        self._view = view = session.view
        frames = session.history.held(view)
        self.data = plot = CHARTS[self.title](session.history, frames)
        room = max(1, round(self._width() * len(frames) / len(view)))
        self._draw_bars(plot, room, len(frames) / len(view))
        self._draw_lines(plot.lines if frames else (), room)
        self._note.setText("" if plot.bars or plot.lines else plot.empty)
        self._selection.setVisible(session.selection is not None)
        if (chosen := session.selection) is not None:
            self._selection.setRegion(
                [(n - view.start) / len(view) for n in (chosen.start, chosen.stop)]
            )

    def point_at(self, frame: int | None) -> None:
        """Read out a frame, or with None the selection, or else the latest frame in view."""
        start = self._view.start
        chosen = self._session.selection if frame is None else range(frame, frame + 1)
        part = (
            slice(max(chosen.start - start, 0), max(chosen.stop - start, 0))
            if chosen
            else slice(-1, None)
        )
        self.legend.read(self.data, part)
        self._cursor.setVisible(frame is not None)
        if frame is not None:
            self._cursor.setPos((frame + 0.5 - start) / len(self._view))

    def _width(self) -> int:
        return max(1, self.width() - 2 * AXIS_WIDTH)

    def _draw_bars(self, plot: Plot, room: int, filled: float) -> None:
        drawn = bool(plot.bars and filled)
        self._bars.setVisible(drawn)
        top = 0.0
        self._totals = np.zeros(0)
        if drawn:
            levels = np.cumsum([series.values.clip(min=0) for series in plot.bars], axis=0)
            self._totals = levels[-1]
            columns = peaks(levels[-1], room)
            top = round_up(_ceiling(levels[-1]))
            # One picture made of runs of colour is far cheaper to draw than thousands of bars.
            height = max(1, round(self.height() * self.devicePixelRatioF()))
            tops = np.ceil(levels[:, columns].T * (height / top) - 0.3).clip(0, height)
            tops[:, -1] = np.maximum(tops[:, -1], levels[-1, columns] > 0)
            runs = np.diff(tops.astype(np.intp), axis=1, prepend=0, append=height)
            darker = 160 if any(line.name for line in plot.lines) else 100  # Lines must show.
            colours = [QColor(bar.colour or "").darker(darker).getRgb() for bar in plot.bars]
            palette = np.array([*colours, (0, 0, 0, 0)], np.uint8).view(np.uint32).ravel()
            pixels = np.repeat(np.tile(palette, len(runs)), runs.ravel()).view(np.uint8)
            self._bars.setImage(pixels.reshape(len(runs), height, 4), autoLevels=False)
            self._bars.setRect(QRectF(0, 0, filled, 1))
        self._label_axis("left", plot.bars, top)
        self._draw_guides(plot.guides, top)

    def _draw_guides(self, guides: dict[str, float], top: float) -> None:
        fitting = [name for name, level in guides.items() if top / 8 < level < top][:2]
        for name in fitting:
            if name not in self._guides:
                pen = pg.mkPen("#ffffff80", style=Qt.PenStyle.DashLine)
                across = 0.1 * (list(guides).index(name) % 2)  # So that labels never overlap.
                style = {"position": across, "color": theme.TEXT, "fill": "#1d2025b0"}
                line = self._guides[name] = pg.InfiniteLine(
                    angle=0, pen=pen, label=name, labelOpts=style
                )
                line.label.anchors = [(0, 0.5), (0, 0.5)]
                line.label.setFont(self.getAxis("left").style["tickFont"])
                line.label.textItem.document().setDocumentMargin(1)
                self.addItem(line, ignoreBounds=True)
            self._guides[name].setPos(guides[name] / top)
        for name, line in self._guides.items():
            line.setVisible(name in fitting)

    def _draw_lines(self, lines: Sequence[Series], room: int) -> None:
        while len(self._curves) < len(lines):
            self._curves.append(pg.PlotCurveItem(skipFiniteCheck=True))
            self.addItem(self._curves[-1], ignoreBounds=True)
        top = round_up(max((_ceiling(series.values) for series in lines), default=0))
        if lines and lines[0].name and top == 1:
            top = 2.0  # A count of one would otherwise lie along the edge.
        for index, curve in enumerate(self._curves):
            curve.setVisible(index < len(lines))
            if index < len(lines):
                at = peaks(lines[index].values, room)
                heights = (lines[index].values[at] / top).clip(0, 1) * 0.96 + 0.02
                pen = f"{lines[index].colour}{'ff' if lines[index].name else '90'}"
                curve.setData((at + 0.5) / len(self._view), heights, pen=pen)
        self._label_axis("right", lines, top)

    def _label_axis(self, side: str, series: Sequence[Series], top: float) -> None:
        levels = (0.25, 0.5, 0.75) if self.height() > 70 else (0.5,)
        ticks = [(level, short(series[0].show(top * level))) for level in levels if series and top]
        if self._ticks.get(side) != ticks:
            self._ticks[side] = ticks
            self.getAxis(side).setTicks([ticks])

    def _position(self, event: QMouseEvent | QWheelEvent) -> float:
        across = (event.position().x() - AXIS_WIDTH) / self._width()
        return self._view.start + min(max(across, 0), 1 - 1e-9) * len(self._view)

    def _frame_at(self, event: QMouseEvent) -> int:
        """The frame under the pointer or, where bars are thin, a spike that is close by."""
        position, held = self._position(event), self._session.history.held(self._view)
        frames_per_pixel = len(self._view) / self._width()
        at = int(position) - held.start
        if not 0 <= at < len(self._totals) or frames_per_pixel < 1 / _SNAP_PIXELS:
            return int(position)
        reach = math.ceil(frames_per_pixel * _SNAP_PIXELS)
        first = max(at - reach, 0)
        tallest = first + int(self._totals[first : at + reach + 1].argmax())
        return held.start + (tallest if self._totals[tallest] > 1.5 * self._totals[at] else at)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frame = self._frame_at(event)
        self._pressed = frame, event.position().x(), self._view.start
        if event.button() == Qt.MouseButton.LeftButton:
            self._session.select(frame)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered.emit(self._frame_at(event))
        if self._pressed is not None and event.buttons():
            frame, x, start = self._pressed
            moved = event.position().x() - x
            if not event.buttons() & Qt.MouseButton.LeftButton:
                self._session.pan_to(round(start - moved / self._width() * len(self._view)))
            elif abs(moved) > 3:
                self._session.select(frame, int(self._position(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()):
            self._session.pan_to(round(self._view.start - turn.x() / 1200 * len(self._view)))
        else:
            self._session.zoom(_ZOOM_PER_NOTCH ** (-turn.y() / 120), self._position(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session = self._session
        if event.key() == Qt.Key.Key_Escape:
            session.follow()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            at = session.selection.start if session.selection else session.history.end
            session.select(at + (1 if event.key() == Qt.Key.Key_Right else -1))
        else:
            event.ignore()


def _ceiling(values: Values) -> float:
    """How high an axis goes. A few huge frames, such as the first, must not flatten the rest."""
    ordered = np.sort(values)
    usual, high, highest = ordered[[len(ordered) // 2, (len(ordered) - 1) * 99 // 100, -1]].tolist()
    return min(highest, max(2 * usual, high)) if usual > 0 else highest


class ChartStack(QWidget):
    """The charts that the user chose, one above another. Each is built when first shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.charts: dict[str, Chart] = {}
        self._shown: list[Chart] = []
        self._axis = FrameAxis(session)
        holder = QWidget()
        self._layout = column(holder)
        self._scroll = QScrollArea()
        self._scroll.setWidgetResizable(True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(holder)
        column(self, self._scroll, self._axis, stretch=self._scroll)

    def choose(self, titles: Sequence[str]) -> None:
        """Show these charts, in their usual order."""
        for title in titles:
            if title in CHARTS and title not in self.charts:
                self.charts[title] = Chart(title, self._session)
                self.charts[title].hovered.connect(self._point_at)
        for title in CHARTS:
            if (chart := self.charts.get(title)) is not None:
                self._layout.addWidget(chart.legend)
                self._layout.addWidget(chart, 2 if title in ("Frame time", "Phases") else 1)
                chart.legend.setVisible(title in titles)
                chart.setVisible(title in titles)
        self._shown = [chart for title, chart in self.charts.items() if title in titles]
        self._layout.activate()
        self.refresh()

    def refresh(self) -> None:
        """Plot the frames in view."""
        for chart in self._shown:
            chart.refresh()
        self._axis.plot_width = max(1, self._scroll.viewport().width() - 2 * AXIS_WIDTH)
        self._point_at(self._axis.pointed if self.underMouse() else None)

    def _point_at(self, frame: int | None) -> None:
        self._axis.pointed = frame
        self._axis.update()
        for chart in self._shown:
            chart.point_at(frame)
