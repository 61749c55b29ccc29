"""Setting shaped lines in a rectangle, as quads on a font's page."""

from __future__ import annotations

import math
import weakref
from bisect import bisect_left
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from footlight.ui.meshes import EMPTY, FONT, NO_CUTS, OWN_COLOR, QUAD_WIDTH, Mesh
from footlight.ui.rect import Rect
from footlight.ui.text.font import Font
from footlight.ui.text.glyphs import LARGEST_SIZE, PHASES, GlyphPage
from footlight.ui.text.setting import Setting
from footlight.ui.text.shaping import Line, Shaped, Shaper
from footlight.world import World

#: An upright quad and its colour. What is skipped stays zero: its slants and its cuts.
_pack = Struct(f"=3d16x5d{8 * len(NO_CUTS)}x4d").pack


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
        self._pages: dict[Font | str, GlyphPage] = {}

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
        return shaped.width * setting.size, _bottoms(setting, shaped)[-1]

    def stops(self, setting: Setting, rect: Rect) -> list[tuple[PlacedLine, dict[int, float]]]:
        """Each line, with the x of every place where a caret can be, by index in the text."""
        setting = self._fitted(setting, rect)
        shaped = self._shape(setting, rect.width)
        width = rect.width / setting.size if setting.wraps else None
        every = self._shaper.stops(setting.text, setting.style, width)
        return [
            (line, {start + index: line.left + x * setting.size for index, x in stops.items()})
            for line, (start, stops) in zip(_place(setting, shaped, rect), every, strict=False)
        ]

    def mesh(self, setting: Setting, rect: Rect, scale: float) -> Mesh:
        """The glyphs, at one texel to a pixel when a unit has `scale` pixels."""
        setting = self._fitted(setting, rect)
        shaped, font = self._shape(setting, rect.width), setting.style.font or setting.style.family
        if font not in self._pages:
            name = font.name if isinstance(font, Font) else font
            self._pages[font] = GlyphPage(name.partition(",")[0] or "Default font")
        page, pixels = self._pages[font], min(setting.size * scale, LARGEST_SIZE)
        unit, inked, boxes = setting.size / pixels, [], []
        made_for = weakref.ref(page), pixels, unit
        for line, placed in zip(shaped.lines, _place(setting, shaped, rect), strict=False):
            if not (kept := line.kept) or kept[0] != made_for:
                kept[:] = made_for, *self._ink(line, page, pixels, unit)
            _, rows, box = kept
            if box:
                x, y = round(placed.left / unit) * unit, round(placed.baseline / unit) * unit
                inked.append(rows)
                boxes.append((box[0] + x, box[1] + y, box[2] + x, box[3] + y, complex(x, y)))
        if not inked:
            return EMPTY
        origins: Any
        if len(inked) == 1:
            rows, bounds, origins = inked[0].copy(), boxes[0][:4], boxes[0][4]
        else:
            left, bottom, right, top, starts = zip(*boxes, strict=True)
            rows, bounds = np.concatenate(inked), (min(left), min(bottom), max(right), max(top))
            origins = np.array(starts).repeat(list(map(len, inked)))
        corners = rows.view(np.complex128)[:, 0]  # Both of a quad's x and y, for one addition.
        corners += origins
        colors = rows[:, QUAD_WIDTH:] if setting.spans else None
        return Mesh(rows[:, :QUAD_WIDTH], bounds, page, FONT, colors)

    def _ink(self, line: Line, page: GlyphPage, pixels: float, unit: float) -> tuple[Any, Any]:
        """A line's quads from the start of its baseline, each with its colour, and their box."""
        faces, quads = self._shaper.faces, []
        least_x = least_y = math.inf
        most_x = most_y = -math.inf
        for number, (face, index, x, y) in enumerate(line.glyphs):
            pen, phase = divmod(round(x * pixels * PHASES), PHASES)
            if glyph := page.glyph(faces, face, index, pixels, phase):
                across, down, u, v, columns, rows = glyph
                left, top = (pen + across) * unit, (-round(y * pixels) - down) * unit
                width, height = columns * unit, rows * unit
                r, g, b, a = (line.colors and line.colors[number]) or OWN_COLOR
                quads.append(_pack(left, top, width, -height, u, v, columns, rows, r, g, b, a))
                # Calls of min and max would make this loop take half as long again.
                least_x = left if left < least_x else least_x
                least_y = top - height if top - height < least_y else least_y
                most_x = left + width if left + width > most_x else most_x
                most_y = top if top > most_y else most_y
        if not quads:
            return None, None
        inked = np.ndarray((len(quads), QUAD_WIDTH + 4), np.float64, b"".join(quads))
        return inked, (least_x, least_y, most_x, most_y)

    def _fitted(self, setting: Setting, rect: Rect) -> Setting:
        """With best fit, at the largest size that fits, in whole steps down from the greatest."""
        if setting.best_fit is None:
            return setting
        least, most = setting.best_fit

        def fits(step: int) -> bool:
            width, height = self.measure(setting._replace(size=most - step), rect.width)
            return width <= rect.width + 1e-6 and height <= rect.height + 1e-6

        steps = 0 if fits(0) else bisect_left(range(math.ceil(most - least)), True, key=fits)
        return setting._replace(size=max(most - steps, least))

    def _shape(self, setting: Setting, width: float | None) -> Shaped:
        ems = width / setting.size if setting.wraps and width is not None else None
        return self._shaper.shape(setting.text, setting.style, ems, setting.spans)


def _bottoms(setting: Setting, shaped: Shaped) -> list[float]:
    """How far below the top of the text each line ends."""
    height, top, bottoms = (shaped.ascent + shaped.descent) * setting.size, 0.0, []
    for line in shaped.lines:
        bottoms.append(top + height * line.scale)
        top += height * line.scale * setting.spacing
    return bottoms


def _place(setting: Setting, shaped: Shaped, rect: Rect) -> list[PlacedLine]:
    bottoms = _bottoms(setting, shaped)
    if setting.truncates and setting.spacing > 0:
        bottoms = bottoms[: max(1, sum(each <= rect.height + 1e-6 for each in bottoms))]
    first, placed = rect.y + rect.height - (rect.height - bottoms[-1]) * setting.down, []
    for line, depth in zip(shaped.lines, bottoms, strict=False):
        left = rect.x + (rect.width - line.width * setting.size) * setting.across
        size, bottom = setting.size * line.scale, first - depth
        baseline = bottom + shaped.descent * size
        placed.append(PlacedLine(left, baseline + shaped.ascent * size, bottom, baseline))
    return placed
