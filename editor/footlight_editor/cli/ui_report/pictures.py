"""The report's pictures, as addresses that hold their own data."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QBuffer, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from footlight.assets.images import Pixels, to_qimage
from footlight.render.capture import DrawCall, FrameCapture
from footlight.render.draw_list import ENTITY
from footlight.ui.analysis.pictures import (
    DIMMED,
    batch_colour,
    batch_numbers,
    batch_wash,
    capture_ui,
    heat_map,
)
from footlight.ui.analysis.report import analyze_world
from footlight.world import World

_LARGE, _SMALL = 1000, 360
_MARGIN = 16
#: Each batch's picture draws the whole frame, so a heavy frame gets fewer.
_MOST_PICTURES, _FEWEST_PICTURES, _QUADS_DRAWN = 100, 10, 1_000_000
_MOST_BOXES = 300


@dataclass
class Pictures:
    """`views` by their titles, and `batches` by their places in the whole report."""

    views: dict[str, str] = field(default_factory=dict)
    batches: dict[int, str] = field(default_factory=dict)


def draw_pictures(world: World) -> Pictures:
    """They show the part of the screen that has UI in it."""
    capture, pictures = capture_ui(world), Pictures()
    numbers = batch_numbers(capture.calls, [b for a in analyze_world(world) for b in a.batches])
    if not numbers:
        return pictures
    area = _area(capture, list(numbers))
    by_batch = capture.picture(wash=lambda c: batch_wash(numbers[c]) if c in numbers else DIMMED)
    views = {"Picture": capture.picture(), "Batches": by_batch}
    views["Overdraw"] = heat_map(capture.overdraw())
    pictures.views = {name: _address(_cut(each, area, _LARGE)) for name, each in views.items()}
    affordable = _QUADS_DRAWN // sum(call.quads.count for call in capture.calls)
    for call in list(numbers)[: max(_FEWEST_PICTURES, min(_MOST_PICTURES, affordable))]:
        lit = capture.picture(wash=lambda c, own=call: None if c is own else DIMMED)  # type: ignore[misc]
        image = _cut(lit, area, _SMALL)
        _outline(image, call, area, batch_colour(numbers[call]))
        pictures.batches[numbers[call]] = _address(image)
    return pictures


def _area(capture: FrameCapture, calls: list[DrawCall]) -> QRect:
    points = np.concatenate([call.outlines.reshape(-1, 2) for call in calls])
    size = capture.width, capture.height
    low = (points.min(axis=0) - _MARGIN).clip(0, size).astype(int)
    high = (points.max(axis=0) + _MARGIN).clip(0, size).astype(int)
    return (
        QRect(*low.tolist(), *(high - low).tolist()) if (high > low).all() else QRect(0, 0, *size)
    )


def _cut(pixels: Pixels, area: QRect, longest: int) -> QImage:
    image = to_qimage(pixels[area.top() : area.bottom() + 1, area.left() : area.right() + 1])
    image.convertTo(QImage.Format.Format_RGB32)
    if max(area.width(), area.height()) <= longest:
        return image
    smooth = Qt.TransformationMode.SmoothTransformation
    return image.scaled(longest, longest, Qt.AspectRatioMode.KeepAspectRatio, smooth)


def _outline(image: QImage, call: DrawCall, area: QRect, colour: str) -> None:
    """A box around each element, which also shows those that are covered or only mask."""
    owners = call.quads.looks[: call.quads.count, ENTITY]
    corners = (call.outlines - (area.left(), area.top())) * (image.width() / area.width())
    with QPainter(image) as painter:
        painter.setPen(QPen(QColor(colour), 2))
        for own in np.split(corners, np.flatnonzero(np.diff(owners)) + 1)[:_MOST_BOXES]:
            low, high = own.min(axis=(0, 1)), own.max(axis=(0, 1))
            painter.drawRect(QRectF(*low.tolist(), *(high - low).tolist()))


def _address(image: QImage) -> str:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return f"data:image/png;base64,{b64encode(buffer.data().data()).decode()}"
