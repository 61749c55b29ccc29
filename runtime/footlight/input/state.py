"""One world's input: events go in at any time, and each frame sees one steady picture."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Literal, NamedTuple, TypeVar, cast

from footlight.input.bindings import InputSettings, default_bindings
from footlight.input.gamepads import gamepads
from footlight.input.keys import ANALOGS, key_name
from footlight.maths import Vec2, mathf
from footlight.world import Phase, World

_NOTHING: frozenset[str] = frozenset()


#: While no gamepad is plugged in, most frames are spared asking for one.
_SECONDS_BETWEEN_LOOKS = 1.0
_SHIFTS = ("left shift", "right shift")
_COMMANDS = ("left cmd", "right cmd") if sys.platform == "darwin" else ("left ctrl", "right ctrl")


class Stroke(NamedTuple):
    """One thing that the player did, for the UI, which needs them in order."""

    kind: Literal["down", "repeat", "up", "text"]
    key: str
    text: str
    #: Where the mouse was.
    position: Vec2
    shift: bool
    #: Ctrl, or on macOS Cmd.
    command: bool
    #: For "up": the window lost focus, so nothing is clicked or dropped.
    cancelled: bool


Method = TypeVar("Method", bound=Callable[..., None])


def _event(method: Method) -> Method:
    """Mark a way in for input, which a recording notes and a replay shuts."""
    names = method.__code__.co_varnames[1 : method.__code__.co_argcount]

    @wraps(method)
    def take(state: "InputState", *arguments: Any, **named: Any) -> None:
        if not state.deaf:
            method(state, *arguments, **named)
            if state.taped is not None:
                given = [*arguments, *(named[name] for name in names[len(arguments) :])]
                plain = [each if isinstance(each, str) else float(each) for each in given]
                state.taped.append((method.__name__, plain))

    return cast(Method, take)


class InputState:
    """`game.input`. A window or a test feeds it, and scripts read it through `fl.Input`."""

    def __init__(self, world: World) -> None:
        own, defaults = world.project.table("input", InputSettings), default_bindings()
        self.axes = defaults.axes | own.axes
        self.buttons = defaults.buttons | own.buttons
        self.held = self.went_down = self.went_up = self.held_before = _NOTHING
        self.mouse_position = self.mouse_delta = self.scroll_delta = Vec2.zero
        self.raw_axes = dict.fromkeys(self.axes, 0.0)
        self.smooth_axes = dict(self.raw_axes)
        #: What happened since the last frame, in order.
        self.strokes: Sequence[Stroke] = ()
        #: The text that an input method has not yet committed.
        self.composition = ""
        #: While text is wanted: x, y, width and height of the caret on the screen.
        self.text_cursor: tuple[float, ...] | None = None
        #: Called when `text_cursor` changes.
        self.text_listener: Callable[[], None] | None = None
        #: The names of the gamepads that are plugged in, and their sticks as they lie.
        self.gamepads: list[str] = []
        self.analogs = dict.fromkeys(ANALOGS, 0.0)
        #: The events since the last frame, while they are being recorded.
        self.taped: list[Any] | None = None
        self.deaf = False
        #: Stands for this game, without keeping it alive.
        self.token = object()
        self._world = world
        self._dead_zone = own.dead_zone
        self._analogs_moved = False
        self._next_look = _SECONDS_BETWEEN_LOOKS
        self._strokes: list[Stroke] = []
        self._time = world.clock.now
        self._held: set[str] = set()
        self._down: set[str] = set()
        self._up: set[str] = set()
        self._mouse: Vec2 | None = None
        self._moved = self._scrolled = Vec2.zero
        world.add_work(Phase.INPUT, self._begin_frame)

    @_event
    def press(self, key: str) -> None:
        """Hold a key or mouse button down, such as "right", "space" or "mouse 0"."""
        key = key_name(key)
        if key not in self._held:
            self._held.add(key)
            self._down.add(key)
            self._note("down", key)

    @_event
    def release(self, key: str) -> None:
        """Let a key go."""
        key = key_name(key)
        if key in self._held:
            self._held.remove(key)
            self._up.add(key)
            self._note("up", key)

    @_event
    def release_all(self) -> None:
        """Let every key go, as when the window loses focus."""
        for key in sorted(self._held):
            self._note("up", key, cancelled=True)
        self._up |= self._held
        self._held.clear()

    @_event
    def repeat(self, key: str) -> None:
        """Repeat a held key, as a keyboard does. Only the UI sees it."""
        self._note("repeat", key_name(key))

    @_event
    def type_text(self, text: str) -> None:
        """Type some text into the input field that has the keyboard."""
        self.composition = ""
        self._note("text", "", text)

    def ask_for_text(self, cursor: tuple[float, ...] | None) -> None:
        """Have the window turn its input method on, at a caret; or with None, off."""
        if cursor != self.text_cursor:
            self.text_cursor, self.composition = cursor, self.composition if cursor else ""
            if self.text_listener:
                self.text_listener()

    @property
    def mouse_seen(self) -> bool:
        """Whether the mouse has been anywhere yet."""
        return self._mouse is not None

    def _note(
        self,
        kind: Literal["down", "repeat", "up", "text"],
        key: str,
        text: str = "",
        cancelled: bool = False,
    ) -> None:
        shift, command = (not self._held.isdisjoint(keys) for keys in (_SHIFTS, _COMMANDS))
        position = Vec2.zero if self._mouse is None else self._mouse
        self._strokes.append(Stroke(kind, key, text, position, shift, command, cancelled))

    @_event
    def move_mouse(self, x: float, y: float) -> None:
        """Put the mouse at a pixel, counted from the bottom left."""
        position = Vec2(float(x), float(y))
        if self._mouse is not None:
            self._moved += position - self._mouse
        self._mouse = position

    @_event
    def scroll(self, dx: float, dy: float) -> None:
        """Turn the wheel by some notches. Up is positive."""
        self._scrolled += (dx, dy)

    @_event
    def move_analog(self, name: str, value: float) -> None:
        """Push a stick, such as "left x", from -1 to 1 (right or up); or a trigger from 0 to 1."""
        if name not in self.analogs or not -1 <= value <= 1:
            raise ValueError(f"Expected one of {', '.join(ANALOGS)}, and a number from -1 to 1.")
        self.analogs[name], self._analogs_moved = float(value), True
        if name.endswith("trigger"):
            (self.press if value > 0.5 else self.release)(f"gamepad {name}")

    @_event
    def connect_gamepads(self, *names: str) -> None:
        """Say which gamepads are plugged in."""
        self.gamepads = list(names)

    def is_down(self, key: str) -> bool:
        """Whether a key is down now, which the game sees only at its next frame."""
        return key in self._held

    def read_gamepads(self) -> None:
        """Take what the real gamepads have done, if someone is watching this game."""
        now = self._time.unscaled_time
        if self._world.interactive and (self.gamepads or now >= self._next_look) and not self.deaf:
            self._next_look = now + _SECONDS_BETWEEN_LOOKS
            if connection := gamepads():
                connection.feed(self)

    def _analog(self, name: str) -> float:
        """Past the dead zone, which is round for a stick, it grows smoothly from 0."""
        stick = name[:-1] if name.endswith((" x", " y")) else None
        value = self.analogs[name]
        reach = (
            Vec2(self.analogs[f"{stick}x"], self.analogs[f"{stick}y"]).magnitude if stick else value
        )
        return value / reach * mathf.inverse_lerp(self._dead_zone, 1, reach) if reach else 0.0

    def _begin_frame(self) -> None:
        if self.taped is None:
            self.read_gamepads()
        self.strokes = tuple(self._strokes)
        self._strokes.clear()
        self.held_before = self.held
        self.went_down = self.went_up = _NOTHING
        if self._down or self._up or self._analogs_moved:
            self._analogs_moved = False
            self.held = frozenset(self._held)
            self.went_down, self.went_up = frozenset(self._down), frozenset(self._up)
            self._down.clear()
            self._up.clear()
            for name, axis in self.axes.items():
                keys = self.held.isdisjoint(axis.negative) - self.held.isdisjoint(axis.positive)
                self.raw_axes[name] = float(
                    keys or (axis.analog and self._analog(axis.analog)) or 0
                )
        if self.smooth_axes != self.raw_axes:
            for name, axis in self.axes.items():
                step = self._time.unscaled_delta_time / axis.smoothing if axis.smoothing > 0 else 2
                value, target = self.smooth_axes[name], self.raw_axes[name]
                self.smooth_axes[name] = mathf.move_towards(value, target, step)
        if self._mouse is not None:
            self.mouse_position = self._mouse
        self.mouse_delta, self.scroll_delta = self._moved, self._scrolled
        self._moved = self._scrolled = Vec2.zero
