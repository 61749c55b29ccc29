"""The frame as the analyzer shows it: plain, by batch, as a heat map, or with its targets."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from footlight.errors import counted
from footlight.render import Renderer
from footlight.render.capture import DrawCall, FrameCapture, Overdraw, Wash
from footlight.ui import Analysis, Batch, Canvas, EventSystem
from footlight.ui.analysis.pictures import (
    DIMMED,
    HEAT,
    batch_numbers,
    batch_wash,
    capture_ui,
    heat_map,
    stand_in_of,
)
from footlight.ui.analysis.targets import raycast_targets
from footlight.world import GameObject, World
from footlight_editor.model.editing.ui_rects import rect_corners
from footlight_editor.widgets import theme
from footlight_editor.widgets.frame_view import FrameView, Outlines
from footlight_editor.widgets.parts import ElidedLabel, column

PICTURE, BATCHES, OVERDRAW, TARGETS = MODES = ("Picture", "Batches", "Overdraw", "Raycast targets")

_SHADED: Wash = (0.06, 0.07, 0.09, 0.45)


class Pictures(QWidget):
    """The view, and under it what it shows in words."""

    def __init__(self) -> None:
        super().__init__()
        self.mode = PICTURE
        self.view = FrameView("There is no UI here. Make some with GameObject > UI.")
        self.caption = ElidedLabel(colour=theme.DIM)
        self.caption.setContentsMargins(6, 2, 6, 2)
        self.overdraw: Overdraw | None = None
        self._legend = _HeatLegend()
        self._legend.hide()
        self._words = ""
        column(self, self.view, self._legend, self.caption, stretch=self.view)
        self.view.hovered.connect(self._show_count)

    def show_world(
        self,
        world: World,
        analyses: Sequence[Analysis],
        chosen: Sequence[Batch],
        marked: Sequence[GameObject],
    ) -> None:
        """`chosen` batches stand out from the rest, and `marked` objects are outlined."""
        self.overdraw, self._words = None, ""
        self._legend.setVisible(self.mode == OVERDRAW and bool(analyses))
        if analyses:
            self._draw(world, analyses, chosen, marked)
        else:
            self.view.show_frame(None)
        self.caption.setText(self._words)

    def _draw(
        self,
        world: World,
        analyses: Sequence[Analysis],
        chosen: Sequence[Batch],
        marked: Sequence[GameObject],
    ) -> None:
        capture, batches = capture_ui(world), [b for each in analyses for b in each.batches]
        numbers, lit = (batch_numbers(capture.calls, each) for each in (batches, chosen))

        def wash(call: DrawCall) -> Wash | None:
            if (chosen and call not in lit) or (self.mode == BATCHES and call not in numbers):
                return DIMMED
            if self.mode == BATCHES:
                return batch_wash(numbers[call])
            return _SHADED if self.mode == TARGETS else None

        outlines = [Outlines(_rects(world, capture, marked), theme.PLAYING)]
        if self.mode == OVERDRAW:
            self.overdraw = counts = capture.overdraw()
            pixels = heat_map(counts)
            self._words = f"Fragments a pixel: mean {counts.mean:.2f}, peak {counts.peak}"
        else:
            pixels = capture.picture(wash=wash)
            self._words = f"{capture.width} x {capture.height}"
        if self.mode == TARGETS:
            outlines[:0] = self._targets(world, capture, analyses)
        self.view.show_frame(pixels, *outlines)

    def _targets(
        self, world: World, capture: FrameCapture, analyses: Sequence[Analysis]
    ) -> list[Outlines]:
        targets = [target for each in analyses for target in raycast_targets(each.canvas)]
        areas = [_in_picture(world, capture, owner, corners) for owner, corners in targets]
        outlines = [Outlines(np.array(areas).reshape(-1, 4, 2), theme.ACCENT, 24)]
        self._words = counted(len(targets), "raycast target")
        click = world.service(EventSystem).last_click if world.playing else None
        if click and click.target is None:
            self._words += ". The last click hit none"
        elif click and (clicked := click.target):
            handler = click.handler
            passed = f", for {handler.name}" if handler and handler is not clicked else ""
            self._words += f". The last click hit {clicked.name}{passed}"
            outlines.append(Outlines(_rects(world, capture, [clicked]), theme.WARNING, 150))
        return outlines

    def _show_count(self, x: int, y: int) -> None:
        if self.overdraw:
            self.caption.setText(f"{self._words}, here {self.overdraw.counts[y, x]}")


class _HeatLegend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(16)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for count, colour in enumerate(HEAT):
                left, right = (self.width() * edge // len(HEAT) for edge in (count, count + 1))
                cell = QRect(left, 0, right - left, self.height())
                painter.fillRect(cell, QColor(colour))
                painter.setPen(QColor("#ffffff" if count < 6 else "#000000"))
                text = f"{count}{'+' * (count == len(HEAT) - 1)}"
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)


def _rects(world: World, capture: FrameCapture, owners: Sequence[GameObject]) -> np.ndarray:
    found = [
        _in_picture(world, capture, owner, corners)
        for owner in filter(None, owners[:500])
        for corners in rect_corners(world, np.array([owner._entity]))
    ]
    return np.array(found).reshape(-1, 4, 2)


def _in_picture(
    world: World, capture: FrameCapture, owner: GameObject, corners: np.ndarray
) -> np.ndarray:
    """From the world to pixels from the top left, by way of the front camera that it needs."""
    canvas = owner.get_component_in_parent(Canvas, include_inactive=True)
    if stand_in := stand_in_of(world):
        corners = corners * stand_in.zoom + (capture.width / 2, capture.height / 2)
    elif canvas and canvas.root_canvas.render_mode == "world_space":
        cameras = world.service(Renderer).cameras()
        if not cameras:
            return np.full((4, 2), -1.0)
        corners = np.array([tuple(cameras[-1].world_to_screen_point(each)) for each in corners])
    return corners * (1, -1) + (0, capture.height)
