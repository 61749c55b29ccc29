"""Images that an import has to draw: Unity's built-in sprites, stand-ins and stretched sprites."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from footlight_unity.output import Content, bytes_of

if TYPE_CHECKING:
    from PySide6.QtGui import QImage

Box = tuple[int, int, int, int]


class BuiltIn(NamedTuple):
    """A sprite that comes with Unity."""

    name: str
    side: int
    border: int
    shapes: str

    @property
    def svg(self) -> str:
        """Our drawing of it."""
        size = f'width="{self.side}" height="{self.side}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{self.shapes}</svg>\n'


def _plate(fill: str, edge: str) -> str:
    box = 'x="1.5" y="1.5" width="29" height="29" rx="7"'
    return f'<rect {box} fill="{fill}" stroke="{edge}" stroke-width="1.5"/>'


def _line(points: str) -> str:
    ends = 'stroke-linecap="round" stroke-linejoin="round"'
    return f'<polyline points="{points}" fill="none" stroke="#323232" stroke-width="4" {ends}/>'


_SQUARE = '<rect width="256" height="256" fill="#fff"/>'
_CIRCLE = '<circle cx="128" cy="128" r="128" fill="#fff"/>'

#: The sprites of Unity's ready-made controls, by file id. They have 200 pixels a unit.
BUILT_IN_UI = {
    "10901": BuiltIn("Checkmark", 40, 0, _line("11,21 17,27 29,13")),
    "10905": BuiltIn("UISprite", 32, 10, _plate("#fff", "#8c8c8c")),
    "10907": BuiltIn("Background", 32, 10, _plate("#e4e4e4", "#c8c8c8")),
    "10911": BuiltIn("InputFieldBackground", 32, 10, _plate("#fff", "#707070")),
    "10913": BuiltIn("Knob", 40, 0, '<circle cx="20" cy="20" r="18" fill="#fff" stroke="#aaa"/>'),
    "10915": BuiltIn("DropdownArrow", 40, 0, _line("12,16 20,24 28,16")),
    "10917": BuiltIn("UIMask", 32, 10, _plate("#fff", "#fff")),
}

#: The square and the circle of Unity's 2D Sprite package, by GUID. They are a unit wide.
SHAPES = {
    "311925a002f4447b3a28927169b83ea6": BuiltIn("Square", 256, 0, _SQUARE),
    "a86470a33a6bf42c4b3595704624658b": BuiltIn("Circle", 256, 0, _CIRCLE),
}


def prepare() -> None:
    """Call it before drawing on a thread: PySide crashes if two threads make its types at once."""
    dot = stand_in(1, 1)
    resized(dot, (0, 0, 1, 1), (0, 0, 0, 0), (1, 1), False)
    cut_out(dot, [[(0, 0)]], 1)


def stand_in(width: int, height: int) -> bytes:
    """Pale chequers, which take a tint and let what is behind them show."""
    import numpy as np
    from PySide6.QtGui import QImage

    squares = (np.arange(height)[:, None] // 8 % 2 == np.arange(width) // 8 % 2).view(np.uint8)
    image = QImage(squares.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable([0xC0FFFFFF, 0xC0DCDCDC])
    return png_of(image)


def converted(file: Path) -> tuple[bytes, tuple[int, int]] | None:
    """A BMP, GIF, TGA or TIFF as a PNG, and its size; or None if Qt cannot read it."""
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(file), file.suffix[1:].lower().encode())
    reader.setAutoDetectImageFormat(False)
    image = reader.read()
    return None if image.isNull() else (png_of(image), (image.width(), image.height()))


def resized(content: Content, rect: Box, border: Box, size: tuple[int, int], tiled: bool) -> bytes:
    """A nine-slice sprite at another size, its middles stretched or repeated."""
    from PySide6.QtCore import QRect
    from PySide6.QtGui import QImage, QPainter, QTransform

    image = QImage.fromData(bytes_of(content)).copy(*rect)
    # One axis at a time. The turn brings the bottom, where repeats begin, to the left.
    for axis, turn in enumerate((90, -90)):
        height = image.height()
        wider = QImage(size[axis], height, QImage.Format.Format_ARGB32_Premultiplied)
        wider.fill(0)
        spans = _spans(image.width(), border[axis], border[axis + 2], size[axis], tiled)
        with QPainter(wider) as painter:
            for x, width, to_x, to_width in spans:
                target = QRect(to_x, 0, to_width, height)
                painter.drawImage(target, image, QRect(x, 0, width, height))
        image = wider.transformed(QTransform().rotate(turn))
    return png_of(image)


def cut_out(content: Content, outlines: Iterable[list[tuple[float, ...]]], zoom: int) -> bytes:
    """An enlarged image, cut to some outlines, which are in pixels from its centre."""
    from PySide6.QtCore import QPointF, Qt
    from PySide6.QtGui import QBrush, QImage, QPainter, QPolygonF

    image = QImage.fromData(bytes_of(content))
    result = QImage(image.size() * zoom, QImage.Format.Format_ARGB32_Premultiplied)
    result.fill(0)
    left, top = image.width() / 2, image.height() / 2
    with QPainter(result) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(zoom, zoom)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QBrush(image))
        for outline in outlines:
            painter.drawPolygon(QPolygonF([QPointF(left + x, top - y) for x, y in outline]))
    return png_of(result)


def png_of(image: QImage) -> bytes:
    """The content of a PNG file."""
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImageWriter

    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def _spans(length: int, first: int, last: int, wanted: int, tiled: bool) -> Iterator[Box]:
    """Along one axis, each piece's start and length in the sprite, and in the result."""
    to_first = min(first, round(wanted * first / max(first + last, 1)))
    to_last = min(last, wanted - to_first)
    middle, end = length - first - last, wanted - to_last
    pieces = [(0, first, 0, to_first), (length - last, last, end, to_last)]
    if tiled and middle > 1:
        starts = range(to_first, end, middle)
        pieces += [(first, min(middle, end - at), at, min(middle, end - at)) for at in starts]
    else:
        pieces.append((min(first, length - 1), max(middle, 1), to_first, end - to_first))
    return (piece for piece in pieces if piece[1] > 0 and piece[3] > 0)
