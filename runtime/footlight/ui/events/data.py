"""What handlers are told, and how they are found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from footlight.maths import Vec2
from footlight.scripting.callbacks import CALLBACKS
from footlight.ui.component import UIComponent
from footlight.world import GameObject

POINTER_HANDLERS = (
    *("on_pointer_enter", "on_pointer_exit", "on_pointer_down", "on_pointer_up"),
    *("on_pointer_click", "on_begin_drag", "on_drag", "on_end_drag", "on_drop", "on_scroll"),
)
CALLBACKS.update(
    POINTER_HANDLERS, ("on_select", "on_deselect", "on_move", "on_submit", "on_cancel")
)

MouseButton = Literal["left", "right", "middle"]


@dataclass(eq=False)
class EventData:
    """What `on_select`, `on_deselect`, `on_submit`, `on_cancel` and `on_move` are given."""

    #: For `on_move`: (1, 0) is right and (0, 1) is up.
    move_vector: Vec2 = Vec2.zero


@dataclass(eq=False)
class PointerEventData(EventData):
    """What the pointer's handlers are given. Positions are screen pixels from the bottom left."""

    button: MouseButton = "left"
    position: Vec2 = Vec2.zero
    #: The way since the last drag event.
    delta: Vec2 = Vec2.zero
    press_position: Vec2 = Vec2.zero
    #: In notches of the wheel. Up is positive.
    scroll_delta: Vec2 = Vec2.zero
    #: 2 for a double click.
    click_count: int = 0
    dragging: bool = False
    #: The front raycast target under the pointer.
    pointer_enter: GameObject | None = None
    #: The objects that took the press, and that take its click and its drag.
    pointer_press: GameObject | None = None
    pointer_click: GameObject | None = None
    pointer_drag: GameObject | None = None


def _handles(component: Any, name: str) -> bool:
    if isinstance(component, UIComponent):
        return hasattr(component, f"_{name}") and component.enabled
    group = getattr(component, "_fl_group", None)
    return group is not None and name in group.callbacks and component.is_active_and_enabled


def send(owner: GameObject | None, name: str, event: EventData) -> None:
    """Call a handler on each of an active object's controls and scripts that has it."""
    components: list[Any] = list(owner._components) if owner else []
    for component in components:
        if component and component.game_object._live and _handles(component, name):
            if isinstance(component, UIComponent):
                getattr(component, f"_{name}")(event)
            else:
                component._fl_group.call(component, name, event)


def handler_of(owner: GameObject | None, name: str) -> GameObject | None:
    """The nearest object, from this one up, that has a handler."""
    while owner and not any(_handles(each, name) for each in owner._components):
        owner = owner.parent
    return owner or None


def handles_pointer(owner: GameObject) -> bool:
    """Whether a control or a script on an object has any handler for the pointer."""
    for component in owner._components:
        cls, prefix = component._fl_class(), "_" if isinstance(component, UIComponent) else ""
        if any(callable(getattr(cls, prefix + name, None)) for name in POINTER_HANDLERS):
            return True
    return False
