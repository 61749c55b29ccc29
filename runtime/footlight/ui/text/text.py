"""The graphic that shows text."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar, Literal

from footlight.fields import field
from footlight.ui.alignment import SHARES, Alignment
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.graphic import Graphic
from footlight.ui.meshes import Recipe
from footlight.ui.rect import Rect
from footlight.ui.text.font import Font

if TYPE_CHECKING:
    from footlight.ui.layout.passes import LayoutPass, Sizes
    from footlight.ui.text.typesetter import Setting

MOST_CHARACTERS = 50_000
_SIZES = 0.001, 100_000.0


class Text(Graphic, type_name="fl.ui.Text"):
    """Plain text in any script. With no font it uses the system's."""

    __slots__ = ("_preview",)

    text: str = field("", multiline=True, header="Text")
    font: Font | None = field(None, tooltip="Characters that it lacks come from the system's fonts")
    font_size: float = field(20.0, min=1)
    font_style: Literal["normal", "bold", "italic", "bold_and_italic"] = "normal"
    line_spacing: float = field(1.0, min=0, tooltip="Times the font's own")
    alignment: Alignment = "upper_left"
    horizontal_overflow: Literal["wrap", "overflow"] = "wrap"
    vertical_overflow: Literal["overflow", "truncate"] = field(
        "overflow", tooltip="Truncate drops the lines that do not fit, but never the first"
    )

    #: In the editor, what a control shows in place of `text`.
    _preview: str | None
    _dirties: ClassVar[dict[str, Dirty]] = {**Graphic._dirties, "font": Dirty.ALL}
    _spills = True

    @property
    def preferred_width(self) -> float:
        """The width of the longest line, with no wrapping."""
        return self._ui.typesetter.measure(self._setting(), None)[0]

    @property
    def preferred_height(self) -> float:
        """The height of all the lines, at the present width."""
        return self._ui.typesetter.measure(self._setting(), self.rect_transform.rect.width)[1]

    def _begin(self) -> None:
        self._preview = None

    def _show(self, text: str, by: UIComponent) -> None:
        """Show what a control holds, which must not change the scene in the editor."""
        if self.game_object._world.playing:
            self.text = text
        elif text != self._preview:
            self._preview, by._held[self] = text, None
            self._ui.touch(self, "text", self._dirties_else, by)

    def _setting(self) -> Setting:
        from footlight.ui.text.shaping import Style
        from footlight.ui.text.typesetter import Setting

        text, style = self.text if self._preview is None else self._preview, self.font_style
        return Setting(
            text[:MOST_CHARACTERS],
            Style(self.font, "bold" in style, "italic" in style),
            min(max(_SIZES[0], self.font_size), _SIZES[1]),
            self.line_spacing if math.isfinite(self.line_spacing) else 1.0,
            *SHARES[self.alignment],
            self.horizontal_overflow == "wrap",
            self.vertical_overflow == "truncate",
        )

    def _recipe(self, rect: Rect, scale: float, reference: float) -> Recipe:
        return self._ui.typesetter.mesh, self._setting(), rect, scale

    def _measure(self, axis: int, layout: LayoutPass) -> Sizes:
        return 0, self.preferred_height if axis else self.preferred_width, -1
