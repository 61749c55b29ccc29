"""Controls with a handle that is dragged along a track."""

from __future__ import annotations

from typing import Any, Literal

from footlight.fields import field
from footlight.maths.mathf import clamp01
from footlight.ui.changes import Dirty
from footlight.ui.controls.selectable import Selectable
from footlight.ui.events.calls import Calls, event_field
from footlight.ui.events.data import EventData, PointerEventData
from footlight.ui.image import Image
from footlight.ui.nodes import Nodes
from footlight.ui.rect_transform import RectTransform, rect_above

_KEY_STEP = 0.1


class Track(Selectable):
    """The base of Slider and Scrollbar. A share runs from 0 to 1 in the control's direction."""

    __slots__ = ("_grip",)

    handle_rect: RectTransform | None = field(None, header="Track", tooltip="Moves in its parent")
    direction: Literal["left_to_right", "right_to_left", "bottom_to_top", "top_to_bottom"] = (
        "left_to_right"
    )
    value: float = 0.0
    on_value_changed: Calls = event_field("Called with the value")

    #: From the pointer to the middle of the handle, as a share.
    _grip: float
    _drags_at_once = _places_parts = True
    _limited_fields = ("value", "size")

    def set_value_without_notify(self, value: float) -> None:
        """Set `value`, and call nobody."""
        self._set_quietly("value", value)

    @property
    def _axis(self) -> int:
        return int("top" in self.direction)

    @property
    def _backwards(self) -> bool:
        return self.direction in ("right_to_left", "top_to_bottom")

    def _begin(self) -> None:
        super()._begin()
        self._grip = 0.0

    def _changed(self, name: str, before: Any) -> None:
        super()._changed(name, before)
        if name == "value":
            self._emit("on_value_changed", self.value)

    def _span(self, rect: RectTransform | None, low: float, high: float) -> None:
        """Anchor a part between two shares."""
        if rect:
            low, high = (1 - high, 1 - low) if self._backwards else (low, high)
            rect._drive(self, self._axis, [("anchor_min", low), ("anchor_max", high)])
            rect._drive(self, 1 - self._axis, [("anchor_min", 0), ("anchor_max", 1)])
            self._ui.touch(rect, "value", Dirty.NOTHING, self)

    def _share_at(self, event: PointerEventData, part: RectTransform | None) -> float:
        track = rect_above(part) or self.rect_transform
        rect, axis = track.rect, self._axis
        point = track.screen_point_to_local_point(event.position)
        share = (point[axis] - rect[axis]) / rect[axis + 2] if rect[axis + 2] > 0 else 0.0
        return 1 - share if self._backwards else share

    def _on_handle(self, event: PointerEventData) -> bool:
        handle = self.handle_rect
        return bool(
            handle and handle.rect.contains(handle.screen_point_to_local_point(event.position))
        )

    def _on_move(self, event: EventData) -> None:
        way = event.move_vector[self._axis]
        if not way:
            super()._on_move(event)
        elif self._responds(event):
            self._step(-way if self._backwards else way)

    def _step(self, way: float) -> None:
        raise NotImplementedError


class Slider(Track, type_name="fl.ui.Slider"):
    """Picks a number in a range. With no handle, and not interactable, it is a bar."""

    fill_rect: RectTransform | None = field(None, tooltip="Stretched, or filled if its Image is")
    min_value: float = 0.0
    max_value: float = 1.0
    whole_numbers: bool = False

    @property
    def normalized_value(self) -> float:
        """The value as a share of the range."""
        span = self.max_value - self.min_value
        return (self.value - self.min_value) / span if span > 0 else 0.0

    @normalized_value.setter
    def normalized_value(self, share: float) -> None:
        self.value = self.min_value + (self.max_value - self.min_value) * clamp01(share)

    def _limited(self, name: str, stored: Any) -> Any:
        value = max(self.min_value, min(stored, self.max_value))
        return round(value, 0) if self.whole_numbers else value

    def _publish(self, nodes: Nodes) -> None:
        super()._publish(nodes)
        self._keep_limit("value")
        share, fill = self.normalized_value, self.fill_rect
        image = fill.get_component(Image) if fill else None
        if image and image.type == "filled":
            image._show_fill(share, self)
        self._span(fill, 0, 1 if image and image.type == "filled" else share)
        self._span(self.handle_rect, share, share)

    def _pointed(self, event: PointerEventData) -> float:
        return self._share_at(event, self.handle_rect or self.fill_rect)

    def _on_pointer_down(self, event: PointerEventData) -> None:
        super()._on_pointer_down(event)
        if self and self._on_handle(event):
            self._grip = self.normalized_value - self._pointed(event)
        elif self:
            self._grip = 0.0
            self._on_drag(event)

    def _on_drag(self, event: PointerEventData) -> None:
        if self._responds(event):
            self.normalized_value = self._pointed(event) + self._grip

    def _step(self, way: float) -> None:
        size = 1 if self.whole_numbers else (self.max_value - self.min_value) * _KEY_STEP
        self.value = round(self.value + way * size, 12)


class Scrollbar(Track, type_name="fl.ui.Scrollbar"):
    """Picks a value from 0 to 1 with a handle of some size. A click beside it moves a page."""

    __slots__ = ("_preview",)

    size: float = field(0.2, min=0, max=1, tooltip="The handle's share of the track")

    #: In the editor, the value and size that a ScrollRect gives it.
    _preview: tuple[float, float] | None

    def _begin(self) -> None:
        super()._begin()
        self._preview = None

    def _limited(self, name: str, stored: Any) -> Any:
        return max(0.0, min(stored, 1.0))

    def _show(self, value: float, size: float) -> None:
        if self.game_object._world.playing:
            self.size = size
            self.set_value_without_notify(value)
        elif self._preview != (shown := (clamp01(value), clamp01(size))):
            self._preview = shown
            self._ui.touch(self, "value", Dirty.NOTHING)

    def _publish(self, nodes: Nodes) -> None:
        super()._publish(nodes)
        value, size = self._preview or (self.value, self.size)
        self._span(self.handle_rect, value * (1 - size), value * (1 - size) + size)

    def _on_pointer_down(self, event: PointerEventData) -> None:
        super()._on_pointer_down(event)
        if not (self and self._responds(event)):
            return
        pointed, size = self._share_at(event, self.handle_rect), self.size
        self._grip = self.value * (1 - size) + size / 2 - pointed
        if not self._on_handle(event) and size < 1:
            page, self._grip = -size if self._grip > 0 else size, 0.0
            self.value += page / (1 - size)

    def _on_drag(self, event: PointerEventData) -> None:
        if self._responds(event) and self.size < 1:
            middle = self._share_at(event, self.handle_rect) + self._grip
            self.value = (middle - self.size / 2) / (1 - self.size)

    def _step(self, way: float) -> None:
        self.value = round(self.value + way * _KEY_STEP, 12)
