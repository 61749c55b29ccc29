"""Whom a report speaks to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from footlight.assets import Texture
from footlight.render.capture import texture_name

if TYPE_CHECKING:
    from footlight.ui.analysis.advice import Advice
    from footlight.ui.analysis.proposals import Proposal
    from footlight.ui.batches import Analysis


class Dialect:
    """Footlight's own terms. A reader of another engine's files gives a subclass."""

    #: What the report says first.
    preface = ""
    #: Where the size of the screen was taken from, if that was a guess.
    screen_source = ""

    def proposals(self, analysis: Analysis) -> Iterable[Proposal]:
        """More changes to try. Those that save a batch become advice."""
        return ()

    def texture_name(self, texture: Texture) -> str:
        """What to call a texture."""
        return texture_name(texture)

    def reworded(self, advice: Advice) -> Advice:
        """Advice as the file's own editor would have it carried out."""
        return advice
