"""`fl.Input`: what scripts ask about the running game's input."""

from collections.abc import Mapping
from typing import TypeVar

from footlight.errors import suggestion
from footlight.input.keys import key_name
from footlight.input.state import InputState
from footlight.maths import Vec2
from footlight.world import current_world

T = TypeVar("T")


def _state() -> InputState:
    return current_world().service(InputState)


def _named(table: Mapping[str, T], name: str, what: str) -> T:
    try:
        return table[name]
    except KeyError:
        hint = suggestion(name, table) or f" There are: {', '.join(table)}."
        raise ValueError(f"There is no {what} called {name!r}.{hint}") from None


class _Input:
    """The keyboard and mouse in this frame. A tap between two frames is seen as down and up."""

    __slots__ = ()

    def get_key(self, key: str) -> bool:
        """Whether a key is held."""
        return key_name(key) in _state().held

    def get_key_down(self, key: str) -> bool:
        """Whether a key was pressed since the last frame."""
        return key_name(key) in _state().went_down

    def get_key_up(self, key: str) -> bool:
        """Whether a key was let go since the last frame."""
        return key_name(key) in _state().went_up

    def get_mouse_button(self, button: int) -> bool:
        """Whether a mouse button is held: 0 left, 1 right, 2 middle."""
        return self.get_key(f"mouse {button}")

    def get_mouse_button_down(self, button: int) -> bool:
        """Whether a mouse button was pressed since the last frame."""
        return self.get_key_down(f"mouse {button}")

    def get_mouse_button_up(self, button: int) -> bool:
        """Whether a mouse button was let go since the last frame."""
        return self.get_key_up(f"mouse {button}")

    def get_button(self, name: str) -> bool:
        """Whether any key of a button, such as "Fire" or "Jump", is held or was just tapped."""
        state = _state()
        keys = _named(state.buttons, name, "button")
        return not (state.held.isdisjoint(keys) and state.went_down.isdisjoint(keys))

    def get_button_down(self, name: str) -> bool:
        """Whether a button was pressed since the last frame."""
        state = _state()
        keys = _named(state.buttons, name, "button")
        held_throughout = (state.held_before - state.went_up).intersection(keys)
        return not (state.went_down.isdisjoint(keys) or held_throughout)

    def get_button_up(self, name: str) -> bool:
        """Whether the last key of a button was let go since the last frame."""
        state = _state()
        keys = _named(state.buttons, name, "button")
        still_held = (state.held - state.went_up).intersection(keys)
        return not (state.went_up.isdisjoint(keys) or still_held)

    def get_axis(self, name: str) -> float:
        """An axis such as "Horizontal" or "Vertical", from -1 to 1."""
        return _named(_state().smooth_axes, name, "axis")

    def get_axis_raw(self, name: str) -> float:
        """An axis without its smoothing."""
        return _named(_state().raw_axes, name, "axis")

    def get_joystick_names(self) -> list[str]:
        """The names of the gamepads that are plugged in."""
        return list(_state().gamepads)

    @property
    def any_key(self) -> bool:
        """Whether any key or mouse button is held."""
        return bool(_state().held)

    @property
    def any_key_down(self) -> bool:
        """Whether any key or mouse button was pressed since the last frame."""
        return bool(_state().went_down)

    @property
    def mouse_position(self) -> Vec2:
        """The mouse in pixels from the bottom left. See `Camera.screen_to_world_point`."""
        return _state().mouse_position

    @property
    def mouse_position_delta(self) -> Vec2:
        """How many pixels the mouse moved since the last frame."""
        return _state().mouse_delta

    @property
    def mouse_scroll_delta(self) -> Vec2:
        """How many notches the wheel turned since the last frame."""
        return _state().scroll_delta


Input = _Input()
