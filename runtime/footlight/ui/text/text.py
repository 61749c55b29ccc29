"""The graphic that shows text."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar, Literal

from footlight.fields import field
from footlight.ui.alignment import SHARES, Alignment
from footlight.ui.changes import Dirty
from footlight.ui.component import Modes, UIComponent
from footlight.ui.graphic import Graphic
from footlight.ui.meshes import Recipe
from footlight.ui.rect import NO_PADDING, Padding, Rect
from footlight.ui.text.font import Font
from footlight.ui.text.markup import parse_markup
from footlight.ui.text.setting import Setting, Style

if TYPE_CHECKING:
    from footlight.ui.layout.passes import LayoutPass, Sizes

MOST_CHARACTERS = 50_000
_WIDEST_SPACING = 10.0
_SIZES = 0.001, 100_000.0


class Text(Graphic, type_name="fl.ui.Text"):
    """Text in any script. With no font it uses the system's."""

    __slots__ = ("_preview", "_typed")

    text: str = field("", multiline=True)
    font: Font | None = field(None, tooltip="Characters that it lacks come from the system's fonts")
    system_font: str = field("", tooltip="With no font file: such as Roboto, Arial")
    font_size: float = field(20.0, min=1)
    font_style: Literal["normal", "bold", "italic", "bold_and_italic"] = "normal"
    rich_text: bool = field(False, tooltip="Obey <b>, <i>, <color=#f80> and <size=30>")
    letter_spacing: float = field(0.0, min=-1, max=_WIDEST_SPACING, tooltip="Times the size")
    line_spacing: float = field(1.0, min=0, tooltip="Times the font's own")
    alignment: Alignment = "upper_left"
    margin: Padding = field(NO_PADDING, tooltip="Left, bottom, right, top")
    horizontal_overflow: Literal["wrap", "overflow"] = "wrap"
    vertical_overflow: Literal["overflow", "truncate"] = field(
        "overflow", tooltip="Truncate drops the lines that do not fit, but never the first"
    )
    best_fit: bool = field(False, tooltip="Take the largest size at which it fits its rectangle")
    min_size: float = field(10.0, min=1, tooltip="For best fit")
    max_size: float = field(40.0, min=1, tooltip="For best fit")

    #: In the editor, what a control shows in place of `text`.
    _preview: str | None
    #: Whether it shows what a player types, in which tags are text.
    _typed: bool
    _dirties: ClassVar[dict[str, Dirty]] = {**Graphic._dirties, "font": Dirty.ALL}
    _fl_modes: ClassVar[Modes] = {("best_fit", True): ("min_size", "max_size")}
    _spills = True

    @property
    def preferred_width(self) -> float:
        """The width of the longest line, with no wrapping."""
        return self._ui.typesetter.measure(self._setting(), None)[0] + sum(self.margin[::2])

    @property
    def preferred_height(self) -> float:
        """The height of all the lines, at the present width."""
        width = self._inside(self.rect_transform.rect).width
        return self._ui.typesetter.measure(self._setting(), width)[1] + sum(self.margin[1::2])

    def _begin(self) -> None:
        self._preview, self._typed = None, False

    def _show(self, text: str, by: UIComponent) -> None:
        """Show what a control holds, which must not change the scene in the editor."""
        if self.game_object._world.playing:
            self.text = text
        elif text != self._preview:
            self._preview, by._held[self] = text, None
            self._ui.touch(self, "text", self._dirties_else, by)

    def _setting(self) -> Setting:
        text, style = self.text if self._preview is None else self._preview, self.font_style
        text, size = text[:MOST_CHARACTERS], _usable(self.font_size)
        text, spans = parse_markup(text, size) if self.rich_text and not self._typed else (text, ())
        tracking = min(max(-1.0, self.letter_spacing), _WIDEST_SPACING)
        return Setting(
            text,
            Style(self.font, "bold" in style, "italic" in style, self.system_font, tracking),
            size,
            self.line_spacing if math.isfinite(self.line_spacing) else 1.0,
            *SHARES[self.alignment],
            self.horizontal_overflow == "wrap",
            self.vertical_overflow == "truncate",
            spans,
            (_usable(self.min_size), _usable(self.max_size)) if self.best_fit else None,
        )

    def _inside(self, rect: Rect) -> Rect:
        left, bottom, right, top = margin = self.margin
        if not math.isfinite(sum(margin)):
            return rect
        width, height = rect.width - left - right, rect.height - bottom - top
        return Rect(rect.x + left, rect.y + bottom, width, height)

    def _recipe(self, rect: Rect, scale: float, reference: float) -> Recipe:
        return self._ui.typesetter.mesh, self._setting(), self._inside(rect), scale

    def _measure(self, axis: int, layout: LayoutPass) -> Sizes:
        return 0, self.preferred_height if axis else self.preferred_width, -1


def _usable(size: float) -> float:
    return min(max(_SIZES[0], size), _SIZES[1])
