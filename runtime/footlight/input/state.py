"""One world's input: events go in at any time, and each frame sees one steady picture."""

from footlight.input.bindings import InputSettings, default_bindings
from footlight.input.keys import key_name
from footlight.maths import Vec2, mathf
from footlight.world import Phase, World

_NOTHING: frozenset[str] = frozenset()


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
        self._time = world.clock.now
        self._held: set[str] = set()
        self._down: set[str] = set()
        self._up: set[str] = set()
        self._mouse: Vec2 | None = None
        self._moved = self._scrolled = Vec2.zero
        world.add_work(Phase.INPUT, self._begin_frame)

    def press(self, key: str) -> None:
        """Hold a key or mouse button down, such as "right", "space" or "mouse 0"."""
        key = key_name(key)
        if key not in self._held:
            self._held.add(key)
            self._down.add(key)

    def release(self, key: str) -> None:
        """Let a key go."""
        key = key_name(key)
        if key in self._held:
            self._held.remove(key)
            self._up.add(key)

    def release_all(self) -> None:
        """Let every key go, as when the window loses focus."""
        self._up |= self._held
        self._held.clear()

    def move_mouse(self, x: float, y: float) -> None:
        """Put the mouse at a pixel, counted from the bottom left."""
        position = Vec2(float(x), float(y))
        if self._mouse is not None:
            self._moved += position - self._mouse
        self._mouse = position

    def scroll(self, dx: float, dy: float) -> None:
        """Turn the wheel by some notches. Up is positive."""
        self._scrolled += (dx, dy)

    def _begin_frame(self) -> None:
        self.held_before = self.held
        self.went_down = self.went_up = _NOTHING
        if self._down or self._up:
            self.held = frozenset(self._held)
            self.went_down, self.went_up = frozenset(self._down), frozenset(self._up)
            self._down.clear()
            self._up.clear()
            for name, axis in self.axes.items():
                self.raw_axes[name] = float(
                    self.held.isdisjoint(axis.negative) - self.held.isdisjoint(axis.positive)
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
