"""Turning text into lines of glyphs. Lengths are in ems, so that one result serves every size."""

from __future__ import annotations

import os
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QGuiApplication,
    QRawFont,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from footlight.maths import Color
from footlight.ui.text.font import Font
from footlight.ui.text.markup import Span
from footlight.world import World

EM = 128  # The size, in pixels, at which Qt is asked.
_WIDEST = 8_000_000 / EM  # Qt's lengths are fixed-point numbers.
_SHAPES_KEPT = 4096


class Style(NamedTuple):
    """All that the choice of glyphs depends on."""

    font: Font | None
    bold: bool
    italic: bool
    #: The system's fonts to try if there is no file, with commas between them.
    family: str = ""


class Line(NamedTuple):
    """`glyphs` are (face, index, x, y), from the left end of the baseline with y down."""

    width: float
    glyphs: list[tuple[int, int, float, float]]
    #: With markup: each glyph's own colour, if any, and the largest size on the line.
    colors: list[Color | None] | None = None
    scale: float = 1.0


class Shaped(NamedTuple):
    """Some lines, and the font's reach above and below a baseline."""

    lines: list[Line]
    width: float
    ascent: float
    descent: float


def start_qt() -> None:
    """Qt has no fonts without an application. With no screen to be had, it gets an unseen one."""
    if QGuiApplication.instance() is not None:
        return
    from PySide6.QtWidgets import QApplication  # The editor may be opened later in this process.

    options = []
    if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
        ways = (("wayland", "WAYLAND_DISPLAY"), ("xcb", "DISPLAY"))
        options = ["-platform", ";".join([*(n for n, v in ways if os.environ.get(v)), "offscreen"])]
    QApplication(["Footlight", *options])  # PySide keeps it alive.


class Shaper:
    """One world's fonts. A face is one of them, or one that Qt falls back on."""

    def __init__(self, world: World) -> None:
        start_qt()
        self._log = world.log
        self.faces: list[QRawFont] = []
        self._face_numbers: dict[tuple[object, ...], int] = {}
        self._fonts: dict[Style, QFont] = {}
        self._added: dict[Font, tuple[bytes, int]] = {}
        self._shaped = lru_cache(_SHAPES_KEPT)(self._shape)

    def close(self) -> None:
        for holder in (self.faces, self._face_numbers, self._fonts):
            holder.clear()
        self._shaped.cache_clear()
        while self._added:
            QFontDatabase.removeApplicationFont(self._added.popitem()[1][1])

    @property
    def outdated(self) -> bool:
        """Whether the file of a font in use has changed."""
        return any(font.data is not data for font, (data, _) in self._added.items())

    def shape(
        self, text: str, style: Style, width: float | None, spans: tuple[Span, ...] = ()
    ) -> Shaped:
        """Lines that break at newlines and, given a `width`, between words."""
        shaped = self._shaped(text, style, None, spans)
        if width is None or shaped.width <= width + 1e-9:
            return shaped
        return self._shaped(text, style, max(0.0, width), spans)

    def stops(self, text: str, style: Style, width: float | None) -> list[dict[int, float]]:
        """For each line, the x of every place where a caret can be, by its index in the text."""
        found = []
        for start, paragraph, layout, line in self._lines(text, style, width):
            units = paragraph.encode("utf-16-le", "surrogatepass")
            left, stops = line.naturalTextRect().left(), {}
            index = start + len(units[: 2 * line.textStart()].decode("utf-16-le", "ignore"))
            at = line.textStart()
            while at <= line.textStart() + line.textLength():
                if layout.isValidCursorPosition(at):
                    stops[index] = (line.cursorToX(at)[0] - left) / EM  # type: ignore[index]
                at += 2 if text[index : index + 1] > "\uffff" else 1
                index += 1
            found.append(stops)
        return found

    def _shape(
        self, text: str, style: Style, width: float | None, spans: tuple[Span, ...]
    ) -> Shaped:
        lines, own = [], spans
        for start, paragraph, _, line in self._lines(text, style, width, spans):
            if spans:
                own = own if line.lineNumber() else _spans_in(paragraph, start, spans)
                lines.append(self._marked_line(line, style, own))
            else:
                glyphs = self._glyphs(line, style, -1, -1) if line.textLength() else []
                lines.append(Line(line.naturalTextWidth() / EM, glyphs))
        metrics = QFontMetricsF(self._font(style))
        widest = max(line.width for line in lines)
        return Shaped(lines, widest, metrics.ascent() / EM, metrics.descent() / EM)

    def _glyphs(
        self, line: QTextLine, style: Style, first: int, length: int
    ) -> list[tuple[int, int, float, float]]:
        left, baseline, glyphs = line.naturalTextRect().left(), line.ascent(), []
        for run in line.glyphRuns(first, length):
            face = self._face_number(run.rawFont(), style)
            for index, place in zip(run.glyphIndexes(), run.positions(), strict=True):
                glyphs.append((face, index, (place.x() - left) / EM, (place.y() - baseline) / EM))
        return glyphs

    def _marked_line(self, line: QTextLine, style: Style, spans: tuple[Span, ...]) -> Line:
        glyphs, colors, scales = [], [], []
        start, end = line.textStart(), line.textStart() + line.textLength()
        for span in _touching(spans, start, end):
            first = max(span.start, start)
            if (length := min(span.end, end) - first) > 0:
                own = self._glyphs(line, _restyled(style, span), first, length)
                glyphs += own
                colors += [span.color] * len(own)
                scales.append(span.scale)
        return Line(line.naturalTextWidth() / EM, glyphs, colors, max(scales, default=1.0))

    def _format(self, style: Style, span: Span) -> QTextLayout.FormatRange:
        font = QFont(self._font(_restyled(style, span)))
        font.setPixelSize(round(EM * span.scale))
        look, found = QTextCharFormat(), QTextLayout.FormatRange()
        look.setFont(font)
        for name, value in (("start", span.start), ("length", span.end - span.start)):
            setattr(found, name, value)
        found.format = look
        return found

    def _lines(
        self, text: str, style: Style, width: float | None, spans: tuple[Span, ...] = ()
    ) -> Iterator[tuple[int, str, QTextLayout, QTextLine]]:
        """Each paragraph finds its own direction."""
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        option.setTabStopDistance(2 * EM)
        start = 0
        for paragraph in text.split("\n"):
            layout = QTextLayout(paragraph.removesuffix("\r"), self._font(style))
            layout.setTextOption(option)
            if spans:
                layout.setFormats(
                    [self._format(style, s) for s in _spans_in(paragraph, start, spans)]
                )
            layout.setCacheEnabled(True)
            layout.beginLayout()
            while (line := layout.createLine()).isValid():
                line.setLineWidth(EM * (_WIDEST if width is None else min(width, _WIDEST)))
            layout.endLayout()
            for number in range(layout.lineCount()):
                yield start, paragraph, layout, layout.lineAt(number)
            start += len(paragraph) + 1

    def _face_number(self, face: QRawFont, style: Style) -> int:
        key = face.familyName(), face.styleName(), face.pixelSize(), style
        number = self._face_numbers.setdefault(key, len(self.faces))
        if number == len(self.faces):
            self.faces.append(face)
        return number

    def _font(self, style: Style) -> QFont:
        font = self._fonts.get(style)
        if font is None:
            font = self._fonts[style] = self._base_font(style.font, style.family)
            font.setPixelSize(EM)
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            font.setWeight(QFont.Weight.Bold if style.bold else font.weight())
            font.setItalic(style.italic or font.italic())
        return font

    def _base_font(self, asset: Font | None, family: str) -> QFont:
        if asset is not None and asset not in self._added:
            number = QFontDatabase.addApplicationFontFromData(asset.data) if asset.data else -1
            self._added[asset] = asset.data, number
            if asset.data and number < 0:
                self._log.error("The font is damaged, so the system's is shown.", asset.path)
        if asset is None or self._added[asset][1] < 0:
            usual = QFontDatabase.SystemFont.GeneralFont
            return QFont(_families(family) or [QFontDatabase.systemFont(usual).family()])
        # Files of one family are told apart by their weight and slant.
        own = QRawFont(asset.data, EM)
        font = QFont(QFontDatabase.applicationFontFamilies(self._added[asset][1]), -1, own.weight())
        font.setStyle(own.style())
        return font


def _families(listed: str) -> list[str]:
    return [name for each in listed.split(",") if (name := each.strip())]


def _restyled(style: Style, span: Span) -> Style:
    return style._replace(bold=style.bold or span.bold, italic=style.italic or span.italic)


def _touching(spans: tuple[Span, ...], start: int, end: int) -> tuple[Span, ...]:
    first = bisect_right(spans, start, key=attrgetter("end"))
    return spans[first : bisect_left(spans, end, key=attrgetter("start"))]


def _spans_in(paragraph: str, start: int, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Those of a paragraph, measured from its start in Qt's units, of which an emoji is two."""
    units = [0, *accumulate(1 + (each > "\uffff") for each in paragraph)]
    end = start + len(paragraph)
    return tuple(
        each._replace(
            start=units[max(each.start, start) - start], end=units[min(each.end, end) - start]
        )
        for each in _touching(spans, start, end)
    )
