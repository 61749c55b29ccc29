"""Rich text: the tags <b>, <i>, <color=...> and <size=...>. Anything else stays text."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

from footlight.maths import Color

_TAG = re.compile(r"<(/?)(b|i|color|size)(?:=([\"']?)([^<>\"']{1,16})\3)?>", re.IGNORECASE)
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_SIZE = re.compile(r"([+-]?)([0-9]*\.?[0-9]+)(%|em|px|)")
_SCALES = 0.05, 16.0
_COLOURS = """
    aqua #0ff black #000 blue #00f brown #a52a2a cyan #0ff darkblue #0000a0 fuchsia #f0f
    green #008000 grey #808080 lightblue #add8e6 lime #0f0 magenta #f0f maroon #800000
    navy #000080 olive #808000 orange #ffa500 purple #800080 red #f00 silver #c0c0c0
    teal #008080 white #fff yellow #ff0
"""
_NAMED = dict(re.findall(r"(\w+) (#\w+)", _COLOURS))


class Span(NamedTuple):
    """Some characters of the plain text, and how they look. `scale` is times the font's size."""

    start: int
    end: int
    bold: bool = False
    italic: bool = False
    color: Color | None = None
    scale: float = 1.0


@lru_cache(1024)
def parse_markup(text: str, size: float) -> tuple[str, tuple[Span, ...]]:
    """The text without its tags, and spans that cover it. A tag that is not closed lasts."""
    opened: dict[str, list[Any]] = {"b": [False], "i": [False], "color": [None], "size": [1.0]}
    pieces, spans, taken, length = [], [], 0, 0

    def take(end: int) -> None:
        nonlocal length
        pieces.append(text[taken:end])
        start, length = length, length + end - taken
        if length > start:
            spans.append(Span(start, length, *(stack[-1] for stack in opened.values())))

    for tag in _TAG.finditer(text):
        name, given = tag[2].lower(), (tag[4] or "").lower()
        stack, value = opened[name], _value(name, given, size)
        if tag[1] and not given and len(stack) > 1:
            take(tag.start())
            stack.pop()
        elif not tag[1] and value is not None:
            take(tag.start())
            stack.append(value)
        else:
            continue
        taken = tag.end()
    if not taken:
        return text, ()
    take(len(text))
    return "".join(pieces), tuple(spans)


def _value(name: str, given: str, size: float) -> Any:
    """What an opening tag sets, or None if it makes no sense."""
    if name == "color":
        found = _HEX.fullmatch(_NAMED.get(given, given))
        if found is None:
            return None
        digits = found[1] if len(found[1]) > 4 else "".join(2 * each for each in found[1])
        return Color.from_hex(f"#{digits}")
    if name == "size":
        found = _SIZE.fullmatch(given)
        if found is None:
            return None
        scale = float(found[1] + found[2]) / {"%": 100, "em": 1}.get(found[3], size)
        return min(max(scale + bool(found[1]), _SCALES[0]), _SCALES[1])
    return None if given else True
