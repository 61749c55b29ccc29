"""Asking for a size, and taking the size that is asked for."""

from __future__ import annotations

from typing import Literal

import numpy as np

from footlight.fields import field
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.layout.passes import LayoutController, LayoutPass, Sizes
from footlight.ui.rect_transform import RectTransform

Fit = Literal["unconstrained", "min_size", "preferred_size"]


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
            rect = self.rect_transform
            span = rect._size(axis) - rect._get("size_delta", axis)
            rect._drive(self, axis, [("size_delta", round(size - span, 9))])
