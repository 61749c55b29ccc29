"""Asking for a size, and taking the size that is asked for."""

from __future__ import annotations

from typing import Literal

import numpy as np

from footlight.fields import field
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.layout.passes import LayoutController, LayoutPass, Sizes
from footlight.ui.rect_transform import RectTransform, rect_of

Fit = Literal["unconstrained", "min_size", "preferred_size"]
_RATIOS = 0.001, 1000.0


class LayoutElement(UIComponent, type_name="fl.ui.LayoutElement", requires=RectTransform):
    """Overrides the sizes that its object asks a layout for. A negative one overrides nothing."""

    ignore_layout: bool = field(False, tooltip="The parent's layout group leaves it alone")
    min_width: float = -1.0
    min_height: float = -1.0
    preferred_width: float = -1.0
    preferred_height: float = -1.0
    flexible_width: float = field(-1.0, tooltip="Its share of the width that is left over")
    flexible_height: float = field(-1.0, tooltip="Its share of the height that is left over")
    layout_priority: int = field(1, dtype=np.int32, tooltip="Graphics and groups have 0")

    _dirties_else = Dirty.LAYOUT

    @property
    def _layout_rank(self) -> int:  # type: ignore[override]
        return self.layout_priority

    def _measure(self, axis: int, layout: LayoutPass) -> Sizes:
        if axis == 0:
            return self.min_width, self.preferred_width, self.flexible_width
        return self.min_height, self.preferred_height, self.flexible_height


class ContentSizeFitter(LayoutController, type_name="fl.ui.ContentSizeFitter"):
    """Gives its object the size that its text, image or layout group asks for."""

    horizontal_fit: Fit = "unconstrained"
    vertical_fit: Fit = "unconstrained"

    def _wanted(self, axis: int, layout: LayoutPass) -> float | None:
        fit = self.vertical_fit if axis else self.horizontal_fit
        if fit == "unconstrained" or not self.enabled:
            return None
        return layout.sizes(self.rect_transform, axis)[fit == "preferred_size"]

    def _arrange(self, axis: int, layout: LayoutPass) -> None:
        if (size := self._wanted(axis, layout)) is not None:
            self.rect_transform._drive_size(self, axis, size)


class AspectRatioFitter(LayoutController, type_name="fl.ui.AspectRatioFitter"):
    """Keeps its object's width at `aspect_ratio` times its height."""

    aspect_mode: Literal[
        "none", "width_controls_height", "height_controls_width", "fit_in_parent", "envelope_parent"
    ] = "none"
    aspect_ratio: float = field(1.0, min=_RATIOS[0], max=_RATIOS[1], tooltip="Width over height")

    _self_contained = False

    def _arrange(self, axis: int, layout: LayoutPass) -> None:
        rect, mode = self.rect_transform, self.aspect_mode
        ratio = min(max(_RATIOS[0], self.aspect_ratio), _RATIOS[1])
        if "controls" in mode:  # In both passes, since a group sets heights after widths.
            axis = int(mode == "width_controls_height")
            size = rect._size(0) / ratio if axis else rect._size(1) * ratio
            rect._drive_size(self, axis, size)
        elif mode.endswith("parent") and self.game_object.parent:
            room = rect_of(self.game_object.parent)
            height = (min if mode == "fit_in_parent" else max)(room.height, room.width / ratio)
            delta = height - room.height if axis else height * ratio - room.width
            values = {"anchor_min": 0, "anchor_max": 1, "anchored_position": 0}
            rect._drive(self, axis, [*values.items(), ("size_delta", round(delta, 9))])
