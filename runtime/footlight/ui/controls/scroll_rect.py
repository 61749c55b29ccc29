"""Scrolling content within a viewport."""

from __future__ import annotations

import math
from typing import Literal

from footlight.fields import field
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.ui.controls.sliders import Scrollbar
from footlight.ui.events.calls import Calls, EventSource, event_field
from footlight.ui.events.data import PointerEventData
from footlight.ui.nodes import Nodes
from footlight.ui.rect import NO_RECT, Rect
from footlight.ui.rect_transform import RectTransform, rect_above, rect_of
from footlight.world import Component, GameObject

_AT_REST = 1.0  # In units a second.
_NEAR = 0.01
_STIFFNESS = 0.55


class ScrollRect(EventSource, type_name="fl.ui.ScrollRect", requires=RectTransform):
    """Moves `content` within its parent, the viewport, which usually has a RectMask2D.

    Along an axis, the offset is how much of the content lies to the left of the view, or below it.
    """

    __slots__ = ("_bars", "_drag", "_reported", "_speed", "_ticked_at")

    content: RectTransform | None = None
    horizontal: bool = True
    vertical: bool = True
    movement_type: Literal["elastic", "clamped", "unrestricted"] = "elastic"
    elasticity: float = field(0.1, min=0, tooltip="About how many seconds it takes to spring back")
    inertia: bool = True
    deceleration_rate: float = field(0.135, min=0, max=1, tooltip="The speed left after a second")
    scroll_sensitivity: float = field(40.0, tooltip="Units for a notch of the wheel")
    horizontal_scrollbar: Scrollbar | None = None
    vertical_scrollbar: Scrollbar | None = None
    auto_hide_scrollbars: bool = field(True, tooltip="In a game, while there is nothing to scroll")
    on_value_changed: Calls = event_field("Called with the normalized position")

    #: During a drag: the offsets at its start, less where the pointer was.
    _drag: Vec2 | None
    _speed: list[float]
    _ticked_at: list[float]
    _reported: Vec2 | None
    #: The scrollbars that it listens to.
    _bars: list[Scrollbar | None]
    _places_parts = True

    @property
    def normalized_position(self) -> Vec2:
        """From (0, 0), which shows the bottom left of the content, to (1, 1)."""
        self._ui.lay_out()
        return Vec2(self._share(0), self._share(1))

    @normalized_position.setter
    def normalized_position(self, position: Vec2Like) -> None:
        for axis, share in enumerate(to_vec2(position)):
            self._set_share(axis, share)

    @property
    def horizontal_normalized_position(self) -> float:
        """0 at the left and 1 at the right."""
        return self.normalized_position.x

    @horizontal_normalized_position.setter
    def horizontal_normalized_position(self, share: float) -> None:
        self._set_share(0, share)

    @property
    def vertical_normalized_position(self) -> float:
        """0 at the bottom and 1 at the top."""
        return self.normalized_position.y

    @vertical_normalized_position.setter
    def vertical_normalized_position(self, share: float) -> None:
        self._set_share(1, share)

    @property
    def velocity(self) -> Vec2:
        """How fast the content moves, in units a second."""
        return -Vec2(*self._speed)

    @velocity.setter
    def velocity(self, velocity: Vec2Like) -> None:
        self._speed = list(-to_vec2(velocity))
        self._ui.tickers[self._glide] = self

    def stop_movement(self) -> None:
        """End the glide that follows a drag."""
        self._speed = [0.0, 0.0]

    def scroll_to(self, element: GameObject | Component) -> None:
        """Scroll by the least that shows an element of the content."""
        corners, content = element.rect_transform.get_world_corners(), self.content
        if content and (viewport := content.transform.parent):
            points, view = list(map(viewport.inverse_transform_point, corners)), self._view()
            for axis in self._axes():
                places = [point[axis] - view[axis] for point in points]
                self._reveal(axis, min(places), max(places))

    # Geometry

    def _axes(self) -> list[int]:
        allowed = (self.horizontal, self.vertical) if self.content else ()
        return [axis for axis, scrolls in enumerate(allowed) if scrolls]

    def _view(self) -> Rect:
        return rect_of(self.content.game_object.parent) if self.content else NO_RECT

    def _measure_axis(self, axis: int) -> tuple[float, float, float]:
        """The offset, how much of the content does not fit, and the size of the view."""
        content = self.content
        if not content:
            return 0.0, 0.0, 0.0
        view, size = self._view(), content._size(axis) * abs(content.transform.local_scale[axis])
        pivot = content._reference(axis) + content.anchored_position[axis]
        offset = view[axis] - (pivot - size * content._get("pivot", axis))
        return offset, size - view[axis + 2], view[axis + 2]

    def _allowed(self, axis: int, offset: float, hidden: float) -> float:
        if self.movement_type == "unrestricted" or not self.content:
            return offset
        return min(max(offset, 0), hidden) if hidden > 0 else hidden * self.content.pivot[axis]

    def _share(self, axis: int) -> float:
        offset, hidden, _ = self._measure_axis(axis)
        return round(offset / hidden, 12) if hidden > _NEAR else float(axis)

    def _set_share(self, axis: int, share: float) -> None:
        self._ui.lay_out()
        offset, hidden, _ = self._measure_axis(axis)
        self._speed[axis] = 0.0
        self._shift(axis, self._allowed(axis, share * hidden, hidden) - offset)

    def _shift(self, axis: int, change: float) -> None:
        if (content := self.content) and abs(change) > 1e-9 and math.isfinite(change):
            content.anchored_position -= (0, change) if axis else (change, 0)

    def _scroll_by(self, axis: int, change: float) -> None:
        offset, hidden, _ = self._measure_axis(axis)
        self._speed[axis] = 0.0
        self._shift(axis, self._allowed(axis, offset + change, hidden) - offset)

    def _reveal(self, axis: int, low: float, high: float) -> None:
        """Show a span, which is measured from the left or the bottom of the view."""
        self._scroll_by(axis, min(low, 0) or max(high - self._view()[axis + 2], 0))

    # Following

    def _begin(self) -> None:
        super()._begin()
        self._drag = self._reported = None
        self._speed, self._ticked_at, self._bars = [0.0, 0.0], [0.0, 0.0], [None, None]

    def _publish(self, nodes: Nodes) -> None:
        self._ui.followers[self] = self._follow

    def _follow(self) -> None:
        playing = self.game_object._world.playing
        bars = self.horizontal_scrollbar, self.vertical_scrollbar
        for axis, listener in enumerate((self._on_horizontal_bar, self._on_vertical_bar)):
            offset, hidden, view = self._measure_axis(axis)
            allowed, bar, old = self._allowed(axis, offset, hidden), bars[axis], self._bars[axis]
            if playing and abs(allowed - offset) > _NEAR and axis in self._axes():
                if self.movement_type == "clamped":
                    self._shift(axis, allowed - offset)
                self._ui.tickers[self._glide] = self
            if bar is not old:
                self._bars[axis] = bar
                if old:
                    old._listeners("on_value_changed").unsubscribe(listener)
                if bar:
                    bar._listeners("on_value_changed").subscribe(listener)
            if bar:
                shown = (
                    (view - abs(allowed - offset)) / (view + hidden) if min(view, hidden) > 0 else 1
                )
                bar._show(self._share(axis), shown)
                wanted = hidden > _NEAR
                if playing and self.auto_hide_scrollbars and wanted != bar.game_object.active_self:
                    bar.game_object.set_active(wanted)
        before, self._reported = self._reported, Vec2(self._share(0), self._share(1))
        if before not in (None, self._reported):
            self._emit("on_value_changed", self._reported)

    def _on_horizontal_bar(self, share: float) -> None:
        if self:
            self._set_share(0, share)

    def _on_vertical_bar(self, share: float) -> None:
        if self:
            self._set_share(1, share)

    def _glide(self, elapsed: float) -> bool:
        """Measure a drag's speed, or go on after it. Says whether there is more to do."""
        if not self.is_active_and_enabled:
            self._drag, self._speed = None, [0.0, 0.0]
            return False
        moving = self._drag is not None
        for axis in self._axes() if elapsed > 0 else ():
            offset, hidden, _ = self._measure_axis(axis)
            if self._drag is not None:
                speed = (offset - self._ticked_at[axis]) / elapsed
                self._speed[axis] += (speed - self._speed[axis]) * min(elapsed * 20, 1)
                self._ticked_at[axis] = offset
            else:
                moving |= self._coast(axis, offset, hidden, elapsed)
        return moving or elapsed <= 0

    def _coast(self, axis: int, offset: float, hidden: float, elapsed: float) -> bool:
        speed = self._speed[axis] if self.inertia else 0.0
        goal = offset + speed * elapsed
        over = goal - self._allowed(axis, goal, hidden)
        speed *= max(0.0, min(self.deceleration_rate, 1.0)) ** elapsed
        if over:
            elastic = self.movement_type == "elastic" and self.elasticity > 0
            kept = math.exp(-2 * elapsed / self.elasticity) if elastic else 0.0
            kept = kept if abs(over * kept) > _NEAR else 0.0
            goal, over, speed = goal - over * (1 - kept), over * kept, speed * kept
        self._speed[axis] = speed if abs(speed) > _AT_REST else 0.0
        self._shift(axis, goal - offset)
        return bool(over or self._speed[axis])

    # Events

    def _pointer(self, position: Vec2) -> Vec2:
        viewport = rect_above(self.content) or self.rect_transform
        return viewport.screen_point_to_local_point(position)

    def _on_potential_drag(self, event: PointerEventData) -> None:
        self.stop_movement()

    def _on_begin_drag(self, event: PointerEventData) -> None:
        if event.button == "left":
            self._ticked_at = [self._measure_axis(axis)[0] for axis in (0, 1)]
            self._drag = self._pointer(event.press_position) + self._ticked_at
            self._ui.tickers[self._glide] = self

    def _on_drag(self, event: PointerEventData) -> None:
        if self._drag is None or event.button != "left":
            return
        wanted = self._drag - self._pointer(event.position)
        for axis in self._axes():
            offset, hidden, view = self._measure_axis(axis)
            goal = self._allowed(axis, wanted[axis], hidden)
            if self.movement_type == "elastic" and view > 0:
                over = (wanted[axis] - goal) * _STIFFNESS
                goal += over * view / (abs(over) + view)
            self._shift(axis, goal - offset)

    def _on_end_drag(self, event: PointerEventData) -> None:
        self._drag = None if event.button == "left" else self._drag

    def _on_scroll(self, event: PointerEventData) -> None:
        across, up = event.scroll_delta
        notches = -across - (0 if self.vertical else up), up
        for axis in self._axes():
            self._scroll_by(axis, notches[axis] * self.scroll_sensitivity)

    def _on_reveal(self, event: PointerEventData) -> None:
        element, content = event.pointer_enter, self.content
        if element and content and element.transform.is_child_of(content.game_object):
            self.scroll_to(element)
