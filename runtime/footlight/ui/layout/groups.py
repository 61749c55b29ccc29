"""Components that place their children in a row, a column or a grid."""

from __future__ import annotations

import math
from typing import ClassVar, Literal

import numpy as np

from footlight.fields import field
from footlight.maths import Vec2
from footlight.ui.alignment import SHARES, Alignment
from footlight.ui.component import Modes
from footlight.ui.layout.elements import ContentSizeFitter
from footlight.ui.layout.passes import LayoutController, LayoutPass, Sizes
from footlight.ui.rect import NO_PADDING, Padding
from footlight.ui.rect_transform import RectTransform


class LayoutGroup(LayoutController):
    """The base of the groups. Places count from the left, and from the top."""

    padding: Padding = field(NO_PADDING, tooltip="Left, bottom, right, top")
    child_alignment: Alignment = "upper_left"

    _arranges_children = True
    _layout_rank = 0

    def _children(self, layout: LayoutPass) -> list[RectTransform]:
        return layout.children(self.game_object)

    def _padding(self, axis: int) -> float:
        return sum(self.padding[axis::2])

    def _start(self, axis: int, needed: float) -> float:
        """Where a run of this length begins, once aligned."""
        spare = self.rect_transform._size(axis) - self._padding(axis) - needed
        return self.padding[3 * axis] + spare * SHARES[self.child_alignment][axis]

    def _set(self, child: RectTransform, axis: int, start: float, size: float, own: bool) -> None:
        """Put a child at a place. `own` says that the size is the group's to set."""
        pivot = child._get("pivot", axis)
        position = -start - size * (1 - pivot) if axis else start + size * pivot
        values = [("anchor_min", axis), ("anchor_max", axis), ("anchored_position", position)]
        child._drive(self, axis, [*values, ("size_delta", size)] if own else values)

    def _arrange(self, axis: int, layout: LayoutPass) -> None:
        children = self._children(layout)
        for gone in self._held.keys() - children:
            del self._held[gone]
            if gone:
                gone._release(self)
        self._place_children(children, axis, layout)

    def _place_children(self, children: list[RectTransform], axis: int, layout: LayoutPass) -> None:
        raise NotImplementedError


class LinearLayoutGroup(LayoutGroup):
    """The base of the horizontal and the vertical group."""

    spacing: float = 0.0
    reverse_arrangement: bool = False
    child_control_width: bool = field(False, tooltip="Give children the width that they ask for")
    child_control_height: bool = field(False, tooltip="Give children the height that they ask for")
    child_force_expand_width: bool = field(True, tooltip="Share out all the spare width")
    child_force_expand_height: bool = field(True, tooltip="Share out all the spare height")

    _main_axis: ClassVar[int]

    def _controls(self, axis: int) -> bool:
        return self.child_control_height if axis else self.child_control_width

    def _asked(self, axis: int, layout: LayoutPass) -> list[Sizes]:
        if (self, axis) not in layout.asked:
            layout.asked[self, axis] = self._ask(self._children(layout), axis, layout)
        return layout.asked[self, axis]

    def _ask(self, children: list[RectTransform], axis: int, layout: LayoutPass) -> list[Sizes]:
        expands = self.child_force_expand_height if axis else self.child_force_expand_width
        if self._controls(axis):
            sizes = [layout.sizes(child, axis) for child in children]
        else:
            sizes = [(size, size, 0) for size in (_own_size(c, axis, layout) for c in children)]
        return [(least, preferred, max(flexible, expands)) for least, preferred, flexible in sizes]

    def _totals(self, asked: list[Sizes], axis: int) -> Sizes:
        fixed, main = self._padding(axis), axis == self._main_axis
        fixed += self.spacing * max(len(asked) - 1, 0) if main else 0
        columns = zip(*asked or [(0, 0, 0)], strict=True)
        least, preferred, flexible = (sum(each) if main else max(each) for each in columns)
        return fixed + least, fixed + preferred, flexible

    def _measure(self, axis: int, layout: LayoutPass) -> Sizes:
        return self._totals(self._asked(axis, layout), axis)

    def _place_children(self, children: list[RectTransform], axis: int, layout: LayoutPass) -> None:
        asked, room = self._asked(axis, layout), self.rect_transform._size(axis)
        if self.reverse_arrangement:
            children, asked = children[::-1], asked[::-1]
        place_cells = self._cells_along if axis == self._main_axis else self._cells_across
        controls, share = self._controls(axis), SHARES[self.child_alignment][axis]
        cells = place_cells(asked, axis, room)
        for child, (own, _, _), (start, cell) in zip(children, asked, cells, strict=True):
            size = cell if controls else own
            self._set(child, axis, start + (cell - size) * share, size, controls)

    def _cells_along(self, asked: list[Sizes], axis: int, room: float) -> list[tuple[float, float]]:
        total_least, total_preferred, total_flexible = self._totals(asked, axis)
        surplus, start = max(0, room - total_preferred), self.padding[3 * axis]
        if surplus and not total_flexible:
            start = self._start(axis, total_preferred - self._padding(axis))
        give = total_preferred - total_least
        blend = min(max((room - total_least) / give, 0), 1) if give else 0
        extra, spacing, cells = surplus / total_flexible if total_flexible else 0, self.spacing, []
        for least, preferred, flexible in asked:
            cells.append((start, least + (preferred - least) * blend + flexible * extra))
            start += cells[-1][1] + spacing
        return cells

    def _cells_across(
        self, asked: list[Sizes], axis: int, room: float
    ) -> list[tuple[float, float]]:
        inner, first = room - self._padding(axis), self.padding[3 * axis]
        share = SHARES[self.child_alignment][axis]
        sizes = (max(low, min(inner, room if grows else high)) for low, high, grows in asked)
        return [(first + (inner - size) * share, size) for size in sizes]


def _own_size(child: RectTransform, axis: int, layout: LayoutPass) -> float:
    """Its size when the group leaves that alone. A fitter's is known before the fitter runs."""
    fitter = child.get_component(ContentSizeFitter)
    wanted = fitter._wanted(axis, layout) if fitter else None
    return child._get("size_delta", axis) if wanted is None else wanted


class HorizontalLayoutGroup(LinearLayoutGroup, type_name="fl.ui.HorizontalLayoutGroup"):
    """Places its children side by side."""

    _main_axis = 0


class VerticalLayoutGroup(LinearLayoutGroup, type_name="fl.ui.VerticalLayoutGroup"):
    """Places its children one below the other."""

    _main_axis = 1


class GridLayoutGroup(LayoutGroup, type_name="fl.ui.GridLayoutGroup"):
    """Places its children in cells of one size."""

    cell_size: Vec2 = Vec2(100, 100)
    spacing: Vec2 = Vec2.zero
    start_corner: Literal["upper_left", "upper_right", "lower_left", "lower_right"] = "upper_left"
    start_axis: Literal["horizontal", "vertical"] = "horizontal"
    constraint: Literal["flexible", "fixed_column_count", "fixed_row_count"] = "flexible"
    constraint_count: int = field(2, min=1, dtype=np.int32)

    _fl_modes: ClassVar[Modes] = {
        ("constraint", "fixed_column_count", "fixed_row_count"): ("constraint_count",)
    }

    def _length(self, axis: int, cells: int) -> float:
        return cells * self.cell_size[axis] + max(cells - 1, 0) * self.spacing[axis]

    def _fitting(self, axis: int, count: int) -> int:
        """How many cells there is room for along an axis."""
        if self.constraint != "flexible":
            fixed = max(1, self.constraint_count)
            own = axis == (self.constraint == "fixed_row_count")
            return fixed if own else max(1, math.ceil(count / fixed))
        step = self.cell_size[axis] + self.spacing[axis]
        room = self.rect_transform._size(axis) - self._padding(axis) + self.spacing[axis] + 0.001
        return (
            max(1, math.floor(room / step)) if step > 0 and math.isfinite(room) else max(count, 1)
        )

    def _measure(self, axis: int, layout: LayoutPass) -> Sizes:
        count = len(self._children(layout))
        if self.constraint != "flexible":
            least = preferred = self._fitting(axis, count)
        elif axis == 0:
            least, preferred = 1, math.ceil(math.sqrt(count))
        else:
            least = preferred = math.ceil(count / self._fitting(0, count))
        padding = self._padding(axis)
        return padding + self._length(axis, least), padding + self._length(axis, preferred), -1

    def _place_children(self, children: list[RectTransform], axis: int, layout: LayoutPass) -> None:
        size, count = self.cell_size, len(children)
        if axis == 0:  # The places wait for the group's height, but children need their widths.
            for child in children:
                child._drive(
                    self, 0, [("anchor_min", 0), ("anchor_max", 0), ("size_delta", size.x)]
                )
            return
        main = int(self.start_axis == "vertical")
        run = max(1, min(self._fitting(main, count), count))
        for along in (0, 1):
            cells = run if along == main else math.ceil(count / run)
            start, step = self._start(along, self._length(along, cells)), size[along]
            step += self.spacing[along]
            backwards = SHARES[self.start_corner][along] == 1
            for index, child in enumerate(children):
                cell = index % run if along == main else index // run
                cell = cells - 1 - cell if backwards else cell
                self._set(child, along, start + cell * step, size[along], True)
