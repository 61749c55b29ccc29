"""A list of any length, shown by the few objects that are in view."""

from __future__ import annotations

import math
from typing import Any, Literal, Self

import numpy as np

from footlight.fields import field
from footlight.ui.changes import Dirty
from footlight.ui.component import copies_of
from footlight.ui.controls.scroll_rect import ScrollRect
from footlight.ui.events.calls import Calls, EventSource, event_field
from footlight.ui.nodes import Nodes
from footlight.ui.rect_transform import AXES, RectTransform
from footlight.world import GameObject, destroy, instantiate

MOST_ITEMS_IN_VIEW = 10_000
_MARGIN = 1  # Lines kept beyond each end of the view, for the keyboard to move to.


class RecyclingList(EventSource, type_name="fl.ui.RecyclingList", requires=ScrollRect):
    """Fills its ScrollRect's content with copies of a template, and reuses them as it scrolls."""

    __slots__ = ("_items", "_spare", "_stale")

    item_template: GameObject | None = field(None, tooltip="Keep it inactive")
    item_count: int = field(0, min=0, dtype=np.int32)
    item_size: float = field(32.0, min=1, tooltip="Along the direction of scrolling")
    spacing: float = field(0.0, min=0)
    columns: int = field(1, min=1, dtype=np.int32, tooltip="How many items share a line")
    direction: Literal["vertical", "horizontal"] = "vertical"
    on_bind: Calls = event_field("Called with an item's object, and the index that it is to show")

    _items: dict[int, GameObject]
    _spare: list[GameObject]
    _stale: bool

    def refresh(self) -> None:
        """Bind the items in view again, because their data has changed."""
        self._stale = True
        self._ui.touch(self, "refresh", Dirty.NOTHING)

    def item_at(self, index: int) -> GameObject | None:
        """The object that shows an index now, if any does."""
        self._ui.lay_out()
        return self._items.get(index)

    def index_of(self, item: GameObject) -> int | None:
        """The index that an item's object shows now."""
        return next((i for i, each in self._items.items() if each is item.game_object), None)

    def scroll_to_index(self, index: int) -> None:
        """Scroll by the least that shows an item."""
        self._ui.lay_out()
        if scroll := self.get_component(ScrollRect):
            axis, (passed, view) = AXES[self.direction], self._passed(scroll)
            start = index // self._columns * self._step - passed
            low = view - start - self.item_size if axis else start
            scroll._reveal(axis, low, low + self.item_size)

    @property
    def _columns(self) -> int:
        return max(1, self.columns)

    @property
    def _step(self) -> float:
        return max(1.0, self.item_size + self.spacing)

    def _passed(self, scroll: ScrollRect) -> tuple[float, float]:
        """How much of the list lies before the view, and the length of the view."""
        axis = AXES[self.direction]
        offset, hidden, view = scroll._measure_axis(axis)
        return hidden - offset if axis else offset, view

    def _begin(self) -> None:
        super()._begin()
        self._items, self._spare, self._stale = {}, [], False

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        super()._fl_copy_links(original, copies)
        self._spare = copies_of((*original._items.values(), *original._spare), copies)

    def _listened(self) -> None:
        self.refresh()

    def _changed(self, name: str, before: Any) -> None:
        super()._changed(name, before)
        self._stale = True
        if name in ("item_template", "removed"):
            for item in (*self._items.values(), *self._spare):
                destroy(item)
            self._items, self._spare = {}, []

    def _publish(self, nodes: Nodes) -> None:
        scroll = self.get_component(ScrollRect)
        if scroll and scroll.content:
            lines = math.ceil(max(0, self.item_count) / self._columns)
            length, axis = max(0.0, lines * self._step - self.spacing), AXES[self.direction]
            values = [("anchor_min", axis), ("anchor_max", axis), ("pivot", axis)]
            scroll.content._drive(self, axis, [*values, ("size_delta", length)])
        if self.game_object._world.playing:
            self._ui.followers[self] = self._follow

    def _follow(self) -> None:
        scroll, template = self.get_component(ScrollRect), self.item_template
        if not (scroll and scroll.content and template):
            return
        (passed, view), step, columns = self._passed(scroll), self._step, self._columns
        if not math.isfinite(passed + view):
            return
        first = max(0, math.floor(passed / step) - _MARGIN) * columns
        end = first + (math.ceil(view / step) + 1 + 2 * _MARGIN) * columns
        wanted = range(first, min(end, self.item_count, first + MOST_ITEMS_IN_VIEW))
        stale, self._stale = self._stale, False
        leaving = [index for index, item in self._items.items() if not (item and index in wanted)]
        self._spare += map(self._items.pop, leaving)
        for index in wanted:
            if self and (stale or index not in self._items):
                self._bind(index, scroll.content, template)
        for item in self._spare:
            if item and item.active_self:
                item.set_active(False)

    def _bind(self, index: int, content: RectTransform, template: GameObject) -> None:
        item = self._items.get(index)
        while not item:
            item = (
                self._spare.pop()
                if self._spare
                else instantiate(template, parent=content.transform)
            )
        self._items[index] = item
        rect = item.get_component(RectTransform) or item.add_component(RectTransform)
        axis, columns, size = AXES[self.direction], self._columns, self.item_size
        line, column = divmod(index, columns)
        along = line * self._step + size * rect._get("pivot", axis) * (-1 if axis else 1)
        values = [("anchor_min", axis), ("anchor_max", axis), ("size_delta", size)]
        rect._drive(self, axis, [*values, ("anchored_position", -along - size if axis else along)])
        share = (column if axis else columns - 1 - column) / columns
        gap = self.spacing * (columns - 1) / columns
        shift = self.spacing * share - gap * rect._get("pivot", 1 - axis)
        values = [("anchor_min", share), ("anchor_max", share + 1 / columns), ("size_delta", -gap)]
        rect._drive(self, 1 - axis, [*values, ("anchored_position", shift)])
        if not item.active_self:
            item.set_active(True)
        self._emit("on_bind", item, index)
