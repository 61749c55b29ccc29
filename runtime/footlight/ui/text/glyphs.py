"""A texture for each font, which takes its glyphs as they are first shown."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QRawFont, QTransform

from footlight.assets import Texture
from footlight.assets.asset import Origin
from footlight.assets.images import MAX_IMAGE_SIDE
from footlight.ui.text.shaping import EM

PHASES = 4  # Each glyph is drawn at this many places within a pixel, for even spacing.
LARGEST_SIZE = 256  # In pixels. Larger text is scaled up from this.
_WIDTH = 1024
_FEWEST_ROWS_WORTH_FORGETTING = 1024

#: From the pen to the top left corner, with y down; then x, y, width and height on the page.
Glyph = tuple[int, int, int, int, int, int]


class GlyphPage:
    """Glyphs on shelves. When the page is full a taller copy takes its place."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.clear()

    def clear(self) -> None:
        """Start afresh. The meshes that were made from it are no use any more."""
        self._glyphs: dict[tuple[int, int, float, int], Glyph | None] = {}
        #: By a shelf's height: where its free part begins.
        self._shelves: dict[int, tuple[int, int]] = {}
        self._rows = 0
        self._limit: int | None = None
        self._use(np.zeros((128, _WIDTH), np.uint32))

    def is_cluttered(self) -> bool:
        """Whether it has grown far past what was on it when this was first asked."""
        if self._limit is None:
            self._limit = 2 * self._rows + _FEWEST_ROWS_WORTH_FORGETTING
        return self._rows > self._limit

    def glyph(
        self, faces: list[QRawFont], face: int, index: int, size: float, phase: int
    ) -> Glyph | None:
        """Where a glyph is, or None if it has no ink."""
        key = face, index, size, phase
        try:
            return self._glyphs[key]
        except KeyError:
            return self._glyphs.setdefault(key, self._paint(faces[face], index, size, phase))

    def _paint(self, face: QRawFont, index: int, size: float, phase: int) -> Glyph | None:
        placing = QTransform(size / EM, 0, 0, size / EM, phase / PHASES, 0)
        outline = placing.map(face.pathForGlyph(index))
        outline.setFillRule(Qt.FillRule.WindingFill)
        box = outline.boundingRect()
        # A clear pixel all round gives turned text smooth edges.
        left, top = math.floor(box.left()) - 1, math.floor(box.top()) - 1
        width, height = math.ceil(box.right()) + 1 - left, math.ceil(box.bottom()) + 1 - top
        if box.isEmpty() or (place := self._find_room(width, height)) is None:
            return None
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-left, -top)
            painter.fillPath(outline, Qt.GlobalColor.white)
        x, y = place
        ink = np.frombuffer(image.constBits(), np.uint32).reshape(height, width)
        self.texture.pixels[y : y + height, x : x + width] = ink
        self.texture.edits += 1
        return left, top, x, y, width, height

    def _find_room(self, width: int, height: int) -> tuple[int, int] | None:
        height = (height + 7) & -8
        x, y = self._shelves.get(height, (_WIDTH, 0))
        if x + width > _WIDTH:
            if width > _WIDTH or self._rows + height > MAX_IMAGE_SIDE:
                return None
            x, y, self._rows = 0, self._rows, self._rows + height
            if self._rows > self.texture.height:
                added = (1 << (self._rows - 1).bit_length()) - self.texture.height
                self._use(np.pad(self.texture.pixels, ((0, added), (0, 0))))
        self._shelves[height] = x + width, y
        return x, y

    def _use(self, pixels: np.ndarray) -> None:
        self.texture = Texture.from_pixels(pixels)
        self.texture.origin = Origin(None, None, part_name=self._name)
