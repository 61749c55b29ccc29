"""What draws a UI prefab that is edited or analyzed by itself, with no Canvas above it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from footlight.render.layers import DEFAULT_SORTING_LAYER
from footlight.ui.canvas import REFERENCE_PIXELS_PER_UNIT, Canvas
from footlight.ui.graphic import Graphic
from footlight.ui.rect import Rect
from footlight.ui.rect_transform import RectTransform

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem
    from footlight.world import GameObject, World

#: An editor shows it at the window's size and any zoom. A report, at the screen's, pixel for pixel.
Purpose = Literal["editor", "report"]
#: Text stays sharp when a small element fills the editor's view.
_EDITOR_SCALE = 4.0


def loose_top(world: World) -> GameObject | None:
    """A world's one top object, if it is UI that needs a canvas."""
    tops = world.roots()
    top = tops[0] if len(tops) == 1 else None
    if top is None or top.get_component(Canvas) is not None:
        return None
    if top.get_component(RectTransform):
        return top
    draws = top.get_component_in_children(Graphic, True)
    return top if draws and not top.get_component_in_children(Canvas, True) else None


class StandIn:
    """Answers as a world-space Canvas would. It is no component, so no file has it."""

    enabled, override_sorting, receives_events, fills_screen = True, False, True, False
    render_mode, sorting_layer, sorting_order = "world_space", DEFAULT_SORTING_LAYER, 0
    reference_pixels_per_unit = REFERENCE_PIXELS_PER_UNIT
    _held = ()

    def __init__(self, ui: UISystem, top: GameObject, purpose: Purpose) -> None:
        self.game_object, self.transform, self._entity = top, top.transform, top._entity
        self._ui, self.purpose = ui, purpose
        self.scale_factor = _EDITOR_SCALE if purpose == "editor" else 1.0

    @property
    def name(self) -> str:
        return self.game_object.name

    @property
    def root_canvas(self) -> StandIn:
        return self

    @property
    def frame(self) -> Rect:
        """What the top is anchored in."""
        ui = self._ui
        size = ui.world.project.settings.window if self.purpose == "editor" else ui.screen
        return Rect(-size.width / 2, -size.height / 2, size.width, size.height)

    @property
    def zoom(self) -> float:
        """The pixels to a unit at which the frame fits the screen."""
        frame, screen = self.frame, self._ui.screen
        return min(screen.width / frame.width, screen.height / frame.height)

    def __bool__(self) -> bool:
        return bool(self.game_object)
