"""What is to be set, and how. Unlike the setting itself, these need no Qt."""

from typing import NamedTuple

from footlight.ui.text.font import Font
from footlight.ui.text.markup import Span


class Style(NamedTuple):
    """All that the choice of glyphs depends on."""

    font: Font | None
    bold: bool
    italic: bool
    #: The system's fonts to try if there is no file, with commas between them.
    family: str = ""
    #: Added after each letter.
    tracking: float = 0.0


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
    spans: tuple[Span, ...] = ()
    #: The smallest and largest size, if it is to fill its rectangle.
    best_fit: tuple[float, float] | None = None
