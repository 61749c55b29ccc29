"""What draws a UI prefab that is being edited by itself, with no Canvas above it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footlight.render.layers import DEFAULT_SORTING_LAYER
from footlight.ui.canvas import REFERENCE_PIXELS_PER_UNIT
from footlight.ui.rect import Rect

if TYPE_CHECKING:
    from footlight.world import GameObject


class StandIn:
    """Answers the pipeline as a world-space Canvas would. It is no component, so no file has it."""

    enabled, override_sorting, receives_events = True, False, False
    render_mode, sorting_layer, sorting_order = "world_space", DEFAULT_SORTING_LAYER, 0
    scale_factor = 4.0  # Text stays sharp when a small element fills the view.
    reference_pixels_per_unit = REFERENCE_PIXELS_PER_UNIT
    _held = ()

    def __init__(self, top: GameObject) -> None:
        self.game_object, self.transform, self._entity = top, top.transform, top._entity
        self.name, window = top.name, top._world.project.settings.window
        #: What the top is anchored in.
        self.frame = Rect(-window.width / 2, -window.height / 2, window.width, window.height)

    def __bool__(self) -> bool:
        return bool(self.game_object)
