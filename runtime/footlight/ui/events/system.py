"""One world's pointer and selection. It runs at the start of a frame, before any script."""

from __future__ import annotations

from typing import Any, NamedTuple

from footlight.input import InputState
from footlight.input.state import Stroke
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.profiling import marker
from footlight.ui.canvas import Canvas
from footlight.ui.component import ui_system
from footlight.ui.events import navigation
from footlight.ui.events.data import EventData, MouseButton, PointerEventData, handler_of, send
from footlight.world import GameObject, Phase, World, current_world

_BUTTONS: dict[str, MouseButton] = {"mouse 0": "left", "mouse 1": "right", "mouse 2": "middle"}
_MOVES = {"left": Vec2(-1, 0), "right": Vec2(1, 0), "up": Vec2(0, 1), "down": Vec2(0, -1)}
_PAD_KEYS = {f"gamepad {way}": way for way in _MOVES} | {
    "gamepad a": "return",
    "gamepad b": "escape",
}
_SUBMITS = ("return", "enter", "space")
_DOUBLE_CLICK_SECONDS = 0.3
_EVENTS = marker("UI events", "UI")


class Click(NamedTuple):
    """A press: the raycast target that it hit, if any, and the object that handled it."""

    frame: int
    position: Vec2
    target: GameObject | None
    handler: GameObject | None


class _Current:
    """The running game's event system."""

    def __get__(self, instance: object, owner: type) -> EventSystem:
        return current_world().service(EventSystem)


class EventSystem:
    """Sends the mouse and keyboard to the UI. Every game has one: `EventSystem.current`."""

    current = _Current()

    def __init__(self, world: World) -> None:
        #: How far the pointer moves before a press becomes a drag.
        self.pixel_drag_threshold = 8.0
        #: Whether the arrows, Tab, Return, Space and Escape go to the selected object.
        self.send_navigation_events = True
        #: Whether a mouse button that went down on the UI is held, or was let go in this frame.
        self.took_click = False
        self.last_click: Click | None = None
        #: The InputField that takes the keyboard now, or None.
        self.typing_in: Any = None
        self._world, self._input = world, world.service(InputState)
        self._selected: GameObject | None = None
        #: The front target under the pointer, and its ancestors.
        self._hovered: list[GameObject] = []
        self._hovered_at: tuple[Vec2, int] | None = None
        self._presses: dict[str, PointerEventData] = {}
        self._submitted = False
        self._on_ui: set[str] = set()
        self._last_press: tuple[float, PointerEventData] = 0.0, PointerEventData()
        world.add_work(Phase.INPUT, self._run_frame)

    # Asking

    def raycast_all(self, point: Vec2Like) -> list[GameObject]:
        """The raycast targets at a screen point, front first."""
        if Canvas not in self._world.tables:
            return []
        return ui_system(self._world).raycast(to_vec2(point))

    def is_pointer_over_game_object(self) -> bool:
        """Whether the mouse was over a raycast target as this frame began."""
        return bool(self._hovered)

    @property
    def current_selected_game_object(self) -> GameObject | None:
        """The object that gets the keyboard's events."""
        return self._selected or None

    def set_selected_game_object(self, owner: GameObject | None) -> None:
        """Select an object, or nothing."""
        owner = owner.game_object if owner else None
        if owner is not self._selected:
            before, self._selected = self._selected, owner
            send(before, "on_deselect", EventData())
            if self._selected is owner:
                send(owner, "on_select", EventData())

    def is_hovered(self, owner: GameObject) -> bool:
        """Whether the pointer is over an object or something below it."""
        return owner in self._hovered

    def is_pressed(self, owner: GameObject) -> bool:
        """Whether an object has the press of the left button."""
        press = self._presses.get("mouse 0")
        return press is not None and press.pointer_press is owner

    # The frame

    def _run_frame(self) -> None:
        if Canvas not in self._world.tables:
            return
        state, profiler = self._input, self._world.profiler
        self.took_click = bool(self._on_ui)
        profiler.begin(_EVENTS)
        try:
            if self._selected is not None and not (self._selected and self._selected._live):
                self._selected = None
            for stroke in state.strokes:
                if stroke.key not in _BUTTONS:
                    self._type(stroke)
                elif stroke.kind in ("down", "up"):
                    self._move(stroke.position)
                    (self._press if stroke.kind == "down" else self._release)(stroke)
            if state.mouse_seen:
                self._move(state.mouse_position)
            if self._hovered and (state.scroll_delta.x or state.scroll_delta.y):
                event = self._event(state.mouse_position)
                event.scroll_delta = state.scroll_delta
                send(handler_of(event.pointer_enter, "on_scroll"), "on_scroll", event)
        finally:
            profiler.end()

    @property
    def _front(self) -> GameObject | None:
        return self._hovered[0] if self._hovered else None

    def _event(self, position: Vec2) -> PointerEventData:
        return PointerEventData(position=position, pointer_enter=self._front)

    def _move(self, position: Vec2) -> None:
        ui = ui_system(self._world)
        # A camera may move over a canvas in the world without the UI changing.
        if self._hovered_at != (position, ui.version) or ui.has_world_canvas:
            self._hover(position, next(iter(self.raycast_all(position)), None))
            self._hovered_at = position, ui.version
        for press in list(self._presses.values()):
            press.pointer_enter = self._front
            if press.position != position:
                self._drag(press, position)

    def _hover(self, position: Vec2, target: GameObject | None) -> None:
        before, entities = self._hovered, self._world.entities
        now = list(map(self._world.object, entities.ancestry(target._entity))) if target else []
        self._hovered = now
        for name, owners, others in (("exit", before, now), ("enter", now, before)):
            for owner in owners:
                if owner not in others:
                    send(owner, f"on_pointer_{name}", self._event(position))

    def _press(self, stroke: Stroke) -> None:
        event, now = self._event(stroke.position), self._world.clock.now
        target = event.pointer_enter
        event.button, event.press_position = _BUTTONS[stroke.key], stroke.position
        event.pointer_click = handler_of(target, "on_pointer_click")
        event.pointer_press = handler_of(target, "on_pointer_down") or event.pointer_click
        event.pointer_drag = handler_of(target, "on_drag")
        then, last = self._last_press
        near = (last.press_position - event.position).magnitude < self.pixel_drag_threshold
        again = near and last.button == event.button and last.pointer_enter is target
        soon = now.unscaled_time - then < _DOUBLE_CLICK_SECONDS
        event.click_count = last.click_count + 1 if again and soon else 1
        self._presses[stroke.key], self._last_press = event, (now.unscaled_time, event)
        handler = event.pointer_press or event.pointer_drag
        self.last_click = Click(now.frame_count, stroke.position, target, handler)
        if target:
            self._on_ui.add(stroke.key)
            self.took_click = True
        if handler_of(target, "on_select") is not self._selected:
            self.set_selected_game_object(None)
        send(event.pointer_drag, "on_potential_drag", event)
        send(event.pointer_press, "on_pointer_down", event)

    def _drag(self, press: PointerEventData, position: Vec2) -> None:
        start = press.position if press.dragging else press.press_position
        press.position, press.delta, dragged = position, position - start, press.pointer_drag
        if not dragged:
            return
        if not press.dragging:
            at_once = any(getattr(each, "_drags_at_once", False) for each in dragged._components)
            if press.delta.magnitude < self.pixel_drag_threshold and not at_once:
                return
            press.dragging, press.pointer_click = True, None
            if press.pointer_press is not dragged:
                pressed, press.pointer_press = press.pointer_press, None
                send(pressed, "on_pointer_up", press)
            send(dragged, "on_begin_drag", press)
        send(press.pointer_drag, "on_drag", press)

    def _release(self, stroke: Stroke) -> None:
        self._on_ui.discard(stroke.key)
        press = self._presses.pop(stroke.key, None)
        if press is None:
            return
        target = None if stroke.cancelled else press.pointer_enter
        send(press.pointer_press, "on_pointer_up", press)
        if press.dragging:
            send(handler_of(target, "on_drop"), "on_drop", press)
            send(press.pointer_drag, "on_end_drag", press)
        elif handler_of(target, "on_pointer_click") is press.pointer_click:
            send(press.pointer_click, "on_pointer_click", press)

    def _type(self, stroke: Stroke) -> None:
        submitted, self._submitted = self._submitted, False
        if submitted and stroke.kind == "text" and stroke.text == " ":
            return  # The space that opens an input field is not typed into it.
        if stroke.key in _PAD_KEYS:
            stroke = stroke._replace(key=_PAD_KEYS[stroke.key])
        if stroke.kind == "up" or (self.typing_in and self.typing_in._type(stroke)):
            return
        selected, key = self.current_selected_game_object, stroke.key
        if not self.send_navigation_events or stroke.kind == "text":
            return
        if key in _MOVES:
            send(selected, "on_move", EventData(_MOVES[key]))
        elif key == "tab":
            if owner := navigation.next_after(self._world, selected, -1 if stroke.shift else 1):
                navigation.reveal(owner)
                self.set_selected_game_object(owner)
        elif key in _SUBMITS and stroke.kind == "down":
            self._submitted = True
            send(selected, "on_submit", EventData())
        elif key == "escape" and stroke.kind == "down":
            send(handler_of(selected, "on_cancel"), "on_cancel", EventData())
