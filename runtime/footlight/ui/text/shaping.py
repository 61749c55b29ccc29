"""Turning text into lines of glyphs. Lengths are in ems, so that one result serves every size."""

from __future__ import annotations

import math
import os
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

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
from footlight.patterns.lru_cache import LruCache
from footlight.ui.text.font import Font
from footlight.ui.text.markup import Span
from footlight.ui.text.setting import Style
from footlight.world import World

EM = 128  # The size, in pixels, at which Qt is asked.
_WIDEST = 8_000_000 / EM  # Qt's lengths are fixed-point numbers.
#: Room for the longest text, wrapped and unwrapped. A line counts as some glyphs more.
_GLYPHS_KEPT, _GLYPHS_A_LINE = 150_000, 4
_FONTS_KEPT = 256


class Line(NamedTuple):
    """`glyphs` are (face, index, x, y), from the left end of the baseline with y down."""

    width: float
    glyphs: list[tuple[int, int, float, float]]
    #: Where the typesetter keeps what it last made of the line.
    kept: list[Any]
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
        self._layouts: dict[Style, QTextLayout] = {}
        self._reach: dict[Style, tuple[float, float]] = {}
        self._option = _text_option()
        self._added: dict[Font, tuple[bytes, int]] = {}
        # By paragraph, so that a change to a long text shapes only what it touches.
        self._shaped = LruCache[Any, Shaped](_GLYPHS_KEPT, weigh=_weight)
        self._stops = LruCache[Any, Any](_GLYPHS_KEPT, weigh=lambda lines: sum(map(len, lines)))

    def close(self) -> None:
        for holder in (self.faces, self._face_numbers, self._fonts, self._layouts, self._reach):
            holder.clear()
        self._shaped.clear()
        self._stops.clear()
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
        if not spans and "\n" not in text:
            return self._fit(text, style, width, ())[0]
        parts = []
        for start, paragraph in _paragraphs(text):
            own = _spans_in(paragraph, start, spans) if spans else ()
            parts.append(self._fit(paragraph, style, width, own)[0])
        lines = [line for part in parts for line in part.lines]
        return parts[0]._replace(lines=lines, width=max(part.width for part in parts))

    def stops(
        self, text: str, style: Style, width: float | None
    ) -> Iterator[tuple[int, dict[int, float]]]:
        """For each line: where its paragraph begins, and each caret's x by its index in that."""
        for start, paragraph in _paragraphs(text):
            key = paragraph, style, self._fit(paragraph, style, width, ())[1]
            for stops in self._stops.get_or_create(key, self._find_stops):
                yield start, stops

    def _fit(
        self, paragraph: str, style: Style, width: float | None, spans: tuple[Span, ...]
    ) -> tuple[Shaped, float | None]:
        """A paragraph's lines, and the width that they are wrapped in if it needs wrapping."""
        shaped = self._shaped.get_or_create((paragraph, style, None, spans), self._shape)
        if width is None or shaped.width <= width + 1e-9:
            return shaped, None
        width = max(0.0, width)
        return self._shaped.get_or_create((paragraph, style, width, spans), self._shape), width

    def _find_stops(self, key: tuple[str, Style, float | None]) -> list[dict[int, float]]:
        paragraph, found = key[0], []
        units = paragraph.encode("utf-16-le", "surrogatepass")
        layout, lines = self._lay_out(*key)
        for line in lines:
            left, stops, at = line.naturalTextRect().left(), {}, line.textStart()
            index, end = len(units[: 2 * at].decode("utf-16-le", "ignore")), at + line.textLength()
            while at <= end:
                if layout.isValidCursorPosition(at):
                    stops[index] = (line.cursorToX(at)[0] - left) / EM  # type: ignore[index]
                at += 2 if paragraph[index : index + 1] > "\uffff" else 1
                index += 1
            found.append(stops)
        return found

    def _shape(self, key: tuple[str, Style, float | None, tuple[Span, ...]]) -> Shaped:
        (_, style, _, spans), lines, widest = key, [], -math.inf
        _layout, set_lines = self._lay_out(*key)  # The lines are no use without it.
        for line in set_lines:
            if spans:
                lines.append(self._marked_line(line, style, spans))
            else:
                glyphs = self._glyphs(line, style, -1, -1) if line.textLength() else []
                lines.append(Line(line.naturalTextWidth() / EM, glyphs, []))
            widest = max(widest, lines[-1].width)
        if style not in self._reach:
            metrics = QFontMetricsF(self._font(style))
            self._reach[style] = metrics.ascent() / EM, metrics.descent() / EM
        return Shaped(lines, widest, *self._reach[style])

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
        return Line(line.naturalTextWidth() / EM, glyphs, [], colors, max(scales, default=1.0))

    def _format(self, style: Style, span: Span) -> QTextLayout.FormatRange:
        font = QFont(self._font(_restyled(style, span)))
        font.setPixelSize(round(EM * span.scale))
        look, found = QTextCharFormat(), QTextLayout.FormatRange()
        look.setFont(font)
        values = {"start": span.start, "length": span.end - span.start, "format": look}
        for name, value in values.items():  # PySide's stubs lack these.
            setattr(found, name, value)
        return found

    def _lay_out(
        self, paragraph: str, style: Style, width: float | None, spans: tuple[Span, ...] = ()
    ) -> tuple[QTextLayout, list[QTextLine]]:
        """They last until the next call, since plain text of one style shares a layout."""
        layout = None if spans else self._layouts.get(style)
        if layout is None:
            layout = QTextLayout("", self._font(style))
            layout.setTextOption(self._option)
            layout.setCacheEnabled(True)
        layout.setText(paragraph.removesuffix("\r"))
        if spans:
            layout.setFormats([self._format(style, span) for span in spans])
        else:
            self._layouts[style] = layout
        lines, room = [], EM * (_WIDEST if width is None else min(width, _WIDEST))
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(room)
            lines.append(line)
        layout.endLayout()
        return layout, lines

    def _face_number(self, face: QRawFont, style: Style) -> int:
        key = face.familyName(), face.styleName(), face.pixelSize(), style[:4]
        number = self._face_numbers.setdefault(key, len(self.faces))
        if number == len(self.faces):
            self.faces.append(face)
        return number

    def _font(self, style: Style) -> QFont:
        font = self._fonts.get(style)
        if font is None:
            if len(self._fonts) >= _FONTS_KEPT:  # A script may be animating the tracking.
                self._fonts.clear()
                self._layouts.clear()
            font = self._fonts[style] = self._base_font(style.font, style.family)
            font.setPixelSize(EM)
            font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, style.tracking * EM)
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


def _text_option() -> QTextOption:
    """Each paragraph finds its own direction."""
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTabStopDistance(2 * EM)
    return option


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Each with the index at which it begins."""
    start = 0
    for paragraph in text.split("\n"):
        yield start, paragraph
        start += len(paragraph) + 1


def _weight(shaped: Shaped) -> int:
    return sum([len(line.glyphs) + _GLYPHS_A_LINE for line in shaped.lines])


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
