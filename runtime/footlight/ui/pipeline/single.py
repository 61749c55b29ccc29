"""Placing one element now, at the cost of its depth and not of its canvas's size."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footlight.ui.canvas import Canvas
from footlight.ui.component import UIComponent
from footlight.ui.layout.passes import LayoutController
from footlight.ui.rect_transform import RectTransform

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem

_ROUNDING = 1e-9


def place_alone(ui: UISystem, entity: int) -> bool:
    """Place an element and those above it. Returns False if that takes a layout pass."""
    owners = map(ui.world.object, ui.world.entities.ancestry(entity))
    parts = [
        each for owner in owners for each in owner._components if isinstance(each, UIComponent)
    ]
    if any(_needs_layout(part, entity) for part in parts):
        return False
    for part in reversed(parts):
        if isinstance(part, Canvas):
            part._fit()
        elif isinstance(part, RectTransform):
            part._follow_transform()
            # The kernel may round otherwise, and a changed bit would have the canvas batched.
            if max(map(part._misplacement, (0, 1))) > _ROUNDING:
                part._place()
    return True


def _needs_layout(part: UIComponent, entity: int) -> bool:
    if isinstance(part, RectTransform):
        return not all(isinstance(driver, Canvas) for driver in part._drivers.values())
    return isinstance(part, LayoutController) or (part._places_parts and part._entity != entity)
