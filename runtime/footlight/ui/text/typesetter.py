"""Setting shaped lines in a rectangle, as quads on a font's page."""

from __future__ import annotations

import math
from typing import NamedTuple

from footlight.ui.meshes import EMPTY, FONT, Mesh
from footlight.ui.rect import Rect
from footlight.ui.text.font import Font
from footlight.ui.text.glyphs import LARGEST_SIZE, PHASES, GlyphPage
from footlight.ui.text.shaping import Shaped, Shaper, Style
from footlight.world import World

_NO_CUTS = (0.0,) * 6


class Setting(NamedTuple):
    """A text and all that decides how it is set. `across` and `down` align it, from 0 to 1."""

    text: str
    style: Style
    size: float
    spacing: float
    across: float
    down: float
    wraps: bool
    truncates: bool


class PlacedLine(NamedTuple):
    """A line's left end, its top and bottom, and its baseline, with y up."""

    left: float
    top: float
    bottom: float
    baseline: float


class Typesetter:
    """One world's service that measures text and makes its meshes."""

    def __init__(self, world: World) -> None:
        self._shaper = world.service(Shaper)
        self._pages: dict[Font | None, GlyphPage] = {}

    def start_afresh(self) -> bool:
        """Drop the pages if fonts have changed or unused glyphs pile up, and say if it did."""
        if outdated := self._shaper.outdated:
            self._shaper.close()
        if outdated or any([page.is_cluttered() for page in self._pages.values()]):  # noqa: C419
            self._pages.clear()
            return True
        return False

    def measure(self, setting: Setting, width: float | None) -> tuple[float, float]:
        """The width and height of the text, when wrapped in `width`."""
        shaped = self._shape(setting, width)
        return shaped.width * setting.size, _height(setting, shaped, len(shaped.lines))

    def stops(self, setting: Setting, rect: Rect) -> list[tuple[PlacedLine, dict[int, float]]]:
        """Each line, with the x of every place where a caret can be, by index in the text."""
        shaped = self._shape(setting, rect.width)
        wrapped = shaped is not self._shape(setting, None)
        width = max(0.0, rect.width / setting.size) if wrapped else None
        every = self._shaper.stops(setting.text, setting.style, width)
        return [
            (line, {index: line.left + x * setting.size for index, x in stops.items()})
            for line, stops in zip(_place(setting, shaped, rect), every, strict=False)
        ]

    def mesh(self, setting: Setting, rect: Rect, scale: float) -> Mesh:
        """The glyphs, at one texel to a pixel when a unit has `scale` pixels."""
        shaped, font = self._shape(setting, rect.width), setting.style.font
        if font not in self._pages:
            self._pages[font] = GlyphPage(font.name if font else "Default font")
        page, faces = self._pages[font], self._shaper.faces
        pixels = min(setting.size * scale, LARGEST_SIZE)
        unit, quads = setting.size / pixels, []
        for line, placed in zip(shaped.lines, _place(setting, shaped, rect), strict=False):
            start, baseline = round(placed.left / unit), round(placed.baseline / unit)
            for face, index, x, y in line.glyphs:
                pen, phase = divmod(round(x * pixels * PHASES), PHASES)
                if glyph := page.glyph(faces, face, index, pixels, phase):
                    left, top = start + pen + glyph[0], baseline - round(y * pixels) - glyph[1]
                    shape = left * unit, top * unit, glyph[4] * unit, 0.0, 0.0, -glyph[5] * unit
                    quads.append((*shape, *glyph[2:], *_NO_CUTS))
        if not quads:
            return EMPTY
        low = min(quad[0] for quad in quads), min(quad[1] + quad[5] for quad in quads)
        high = max(quad[0] + quad[2] for quad in quads), max(quad[1] for quad in quads)
        return Mesh(quads, (*low, *high), page, FONT)

    def _shape(self, setting: Setting, width: float | None) -> Shaped:
        ems = width / setting.size if setting.wraps and width is not None else None
        return self._shaper.shape(setting.text, setting.style, ems)


def _height(setting: Setting, shaped: Shaped, lines: int) -> float:
    return (shaped.ascent + shaped.descent) * setting.size * (1 + (lines - 1) * setting.spacing)


def _place(setting: Setting, shaped: Shaped, rect: Rect) -> list[PlacedLine]:
    height, count = _height(setting, shaped, 1), len(shaped.lines)
    step = height * setting.spacing
    if setting.truncates and step > 0:
        count = min(count, max(1, 1 + math.floor((rect.height - height) / step + 1e-6)))
    first = rect.y + rect.height - (rect.height - _height(setting, shaped, count)) * setting.down
    placed = []
    for number, line in enumerate(shaped.lines[:count]):
        left = rect.x + (rect.width - line.width * setting.size) * setting.across
        top = first - number * step
        placed.append(PlacedLine(left, top, top - height, top - shaped.ascent * setting.size))
    return placed
