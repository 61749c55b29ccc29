"""Choosing one of some texts from a list that opens."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from footlight.fields import field
from footlight.maths import Vec2
from footlight.ui.canvas import Canvas
from footlight.ui.component import copies_of
from footlight.ui.controls.buttons import Button, Toggle
from footlight.ui.controls.scroll_rect import ScrollRect
from footlight.ui.controls.selectable import Selectable
from footlight.ui.events.calls import Calls, event_field
from footlight.ui.events.data import EventData
from footlight.ui.graphic import RaycastTarget
from footlight.ui.nodes import Nodes
from footlight.ui.rect_transform import RectTransform
from footlight.ui.text.text import Text
from footlight.world import GameObject, destroy, instantiate
from footlight.world.component import Tombstone

_LIST_ORDER = 30_000
_EVERYWHERE = 1e6


class Dropdown(Selectable, type_name="fl.ui.Dropdown"):
    """Shows the chosen option. A click opens a copy of `template`, with a row for each option."""

    __slots__ = ("_open",)

    options: tuple[str, ...] = field((), header="Dropdown")
    value: int = field(0, min=0, dtype=np.int32, tooltip="The index of the chosen option")
    caption_text: Text | None = None
    template: RectTransform | None = field(
        None, tooltip="An inactive child, holding one Toggle with a Text: the row to copy"
    )
    on_value_changed: Calls = event_field("Called with the index")

    #: The list, and what takes the clicks beside it.
    _open: tuple[GameObject, ...]
    _limited_fields = ("value",)

    @property
    def is_expanded(self) -> bool:
        """Whether the list is open."""
        return bool(self._open)

    def set_value_without_notify(self, value: int) -> None:
        """Set `value`, and call nobody."""
        self._set_quietly("value", value)

    def add_options(self, options: Iterable[str]) -> None:
        """Put more options at the end."""
        self.options = (*self.options, *options)

    def clear_options(self) -> None:
        """Remove every option, and go back to the first place without calling anybody."""
        self.set_value_without_notify(0)
        self.options = ()

    def show(self) -> None:
        """Open the list."""
        canvas, template = self.get_component_in_parent(Canvas), self.template
        if self._open or not (canvas and self.options and self.is_active_and_enabled):
            return
        model = template.get_component_in_children(Toggle, True) if template else None
        holder = model.game_object.parent if model else None
        inside = template and holder and holder.transform.is_child_of(template.game_object)
        if not (template and holder and inside and holder.get_component(RectTransform)):
            reason = f"The Dropdown of {self.name} needs a template with a Toggle in a rectangle."
            self.game_object._world.log.error(reason)
            return
        layer = canvas.root_canvas.sorting_layer
        blocker = GameObject("Blocker", parent=canvas.root_canvas.game_object)
        blocker.add_component(RectTransform, size_delta=(_EVERYWHERE, _EVERYWHERE))
        blocker.add_component(RaycastTarget)
        blocker.add_component(Button, navigation="none", on_click=self.hide)
        opened = instantiate(template.game_object, parent=self.game_object)
        opened.name, self._open = "Dropdown List", (blocker, opened)
        for order, owner in enumerate(self._open, _LIST_ORDER):
            own = owner.get_component(Canvas) or owner.add_component(Canvas)
            own.override_sorting, own.sorting_layer, own.sorting_order = True, layer, order
            owner.layer = canvas.game_object.layer
        opened.set_active(True)
        rows = self._fill(opened)
        self._keep_on(canvas.root_canvas, opened.rect_transform)
        rows[self.value]._reach()
        self._ui.tickers[self._watch] = self

    def hide(self) -> None:
        """Close the list."""
        opened, self._open = self._open, ()
        for owner in filter(None, opened):
            owner.set_active(False)
            destroy(owner)
        if opened and self.is_active_and_enabled:
            self.select()

    def _fill(self, opened: GameObject) -> list[Toggle]:
        model = opened.get_component_in_children(Toggle, True)
        assert model is not None and model.game_object.parent is not None
        holder, height, rows = model.game_object.parent, model.rect_transform.rect.height, []
        for index, option in enumerate(self.options):
            row = instantiate(model, parent=holder)
            row.name, row.is_on, row.navigation = option, index == self.value, "explicit"
            row.rect_transform.anchored_position -= (0, index * height)
            if label := row.get_component_in_children(Text, True):
                label.text = option
            row.on_value_changed = partial(self._choose, index)  # type: ignore[assignment]
            row.game_object.set_active(True)
            rows.append(row)
        for upper, lower in pairwise(rows):
            upper.select_on_down, lower.select_on_up = lower, upper
        model.game_object.set_active(False)
        content, frame = holder.rect_transform, opened.rect_transform
        content.size_delta += (0, (len(rows) - 1) * height)
        if (scroll := opened.get_component(ScrollRect)) and holder is not opened:
            frame.size_delta += (0, min(0, scroll._measure_axis(1)[1]))
        return rows

    def _keep_on(self, canvas: Canvas, frame: RectTransform) -> None:
        """Open upwards if there is no room below."""
        bottom = canvas.transform.inverse_transform_point(frame.get_world_corners()[0]).y
        if bottom < canvas.rect_transform.rect.y:
            low, high, pivot = frame.anchor_min, frame.anchor_max, frame.pivot
            frame.anchor_min, frame.anchor_max = Vec2(low.x, 1 - high.y), Vec2(high.x, 1 - low.y)
            frame.pivot = Vec2(pivot.x, 1 - pivot.y)
            frame.anchored_position = Vec2(frame.anchored_position.x, -frame.anchored_position.y)

    def _choose(self, index: int, _: bool) -> None:
        self.hide()
        self.value = index

    def _watch(self, elapsed: float) -> bool:
        """Close the list when the keyboard leaves it, or the control is put away."""
        selected = self._system.current_selected_game_object
        left = selected is not None and not selected.transform.is_child_of(self.game_object)
        if left or not (self.is_active_and_enabled and self.is_interactable()):
            self.hide()
            self._system.set_selected_game_object(selected if left else None)
        return bool(self._open)

    def _begin(self) -> None:
        super()._begin()
        self._open = ()

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        super()._fl_copy_links(original, copies)
        for owner in copies_of(original._open, copies):
            destroy(owner)

    def _fl_release(self, tombstone: Tombstone) -> None:
        if not self.game_object._world.closed:
            for owner in self._open[: 2 if tombstone.of_component else 1]:
                destroy(owner)
        super()._fl_release(tombstone)

    def _limited(self, name: str, stored: Any) -> Any:
        return max(0, min(stored, len(self.options) - 1))

    def _changed(self, name: str, before: Any) -> None:
        super()._changed(name, before)
        if name == "options":
            self.hide()
        elif name == "value":
            self._emit("on_value_changed", self.value)

    def _publish(self, nodes: Nodes) -> None:
        super()._publish(nodes)
        self._keep_limit("value")
        if caption := self.caption_text:
            caption._show(self.options[self.value] if self.options else "", self)

    def _on_pointer_click(self, event: EventData) -> None:
        if self._responds(event):
            self.show()

    _on_submit = _on_pointer_click

    def _on_cancel(self, event: EventData) -> None:
        self.hide()
