"""Moving a number, a vector or a colour smoothly to a new value."""

from __future__ import annotations

from typing import Any

from footlight.animation import easing
from footlight.errors import suggestion
from footlight.fields import FloatKind, Referable, schema
from footlight.maths import Color, Vec2, mathf, to_color, to_vec2
from footlight.profiling import marker
from footlight.scripting.waits import CustomYieldInstruction, checked_seconds
from footlight.world import Component, GameObject, Phase, World, current_world
from footlight.world.time import TIME_SLACK

_MARKER = marker("Tweens", "Animation")
_EASINGS = {name for name in vars(easing) if name.startswith(("in_", "out_", "linear"))}


class Tween(CustomYieldInstruction):
    """What `fl.tween` returns. A coroutine can yield it, to wait for its end."""

    def __init__(
        self, target: Any, name: str, to: Any, seconds: float, ease: easing.Curve, unscaled: bool
    ) -> None:
        self.target, self.name = target, name
        #: Whether it has arrived, been cancelled or lost its target.
        self.done = False
        self._to, self._seconds, self._ease, self._unscaled = to, seconds, ease, unscaled
        self._from: Any = None
        self._elapsed = 0.0
        self._between = _BLENDS.get(type(to), _whole_number)
        self._mortal = isinstance(target, Referable)
        self._owner = target.game_object if isinstance(target, Component) else None

    @property
    def keep_waiting(self) -> bool:
        return not self.done

    def cancel(self) -> None:
        """Stop where it is."""
        self.done = True

    def finish(self) -> None:
        """Jump to the end."""
        if not self.done:
            self.done = True
            setattr(self.target, self.name, self._to)

    def _advance(self, seconds: float) -> None:
        target = self.target
        elapsed = self._elapsed = self._elapsed + seconds
        if self._mortal and not target:
            self.done = True
        elif elapsed >= self._seconds - TIME_SLACK:
            self.finish()
        elif elapsed >= 0:
            if self._from is None:
                self._from = _like(self._to, getattr(target, self.name))
            share = self._ease(elapsed / self._seconds)
            setattr(target, self.name, self._between(self._from, self._to, share))


class Tweens:
    """One world's running tweens, by target and field."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.running: dict[tuple[int, str], Tween] = {}
        self._by_owner: dict[GameObject | None, set[Tween]] = {}
        world.add_work(Phase.ANIMATION, self._advance)

    def close(self) -> None:
        self.running.clear()
        self._by_owner.clear()

    def add(self, made: Tween) -> None:
        if earlier := self.running.get((id(made.target), made.name)):
            earlier.cancel()
            self._drop(earlier)
        self.running[id(made.target), made.name] = made
        self._by_owner.setdefault(made._owner, set()).add(made)

    def cancel_below(self, top: GameObject) -> None:
        """End those of an object and its descendants, as when a pool takes it back."""
        if self.running:
            for entity in self._world.entities.subtree(top._entity):
                for each in self._by_owner.get(self._world.object(entity), ()):
                    each.cancel()

    def _drop(self, ended: Tween) -> None:
        del self.running[id(ended.target), ended.name]
        self._by_owner[ended._owner].remove(ended)
        if not self._by_owner[ended._owner]:
            del self._by_owner[ended._owner]

    def _advance(self) -> None:
        if not self.running:
            return
        world, now = self._world, self._world.clock.now
        world.profiler.begin(_MARKER)
        running = list(self.running.items())
        for key, each in running:
            try:
                if not each.done:
                    each._advance(now.unscaled_delta_time if each._unscaled else now.delta_time)
            except Exception as error:
                each.done = True
                world.log.exception(error, f"the tween of {each.name}")
            if each.done and self.running.get(key) is each:
                self._drop(each)
        world.profiler.end(len(running))


def tween(
    target: Any,
    name: str,
    to: Any,
    seconds: float,
    ease: easing.Curve | str = easing.in_out_quad,
    *,
    delay: float = 0.0,
    unscaled: bool = False,
) -> Tween:
    """Move an attribute that is a number, a Vec2 or a Color to a new value.

    It takes the place of any tween of the same attribute, and ends if its target is destroyed
    or goes back to a pool. `ease` is a function of `fl.Ease` or its name.
    """
    if isinstance(ease, str):
        if ease not in _EASINGS:
            raise ValueError(f"There is no easing {ease!r}.{suggestion(ease, _EASINGS)}")
        curve = getattr(easing, ease)
    elif callable(ease):
        curve = ease
    else:
        raise TypeError(f"An easing is a function or a name from fl.Ease, not {ease!r:.80}.")
    present = getattr(target, name)
    if isinstance(present, bool) or not isinstance(present, int | float | Vec2 | Color | tuple):
        raise TypeError(
            f"Only a number, a Vec2 or a Color can be tweened, and {name} is {present!r}."
        )
    declared = schema(type(target)).all.get(name) if isinstance(target, Component) else None
    if declared and isinstance(declared.kind, FloatKind):
        present = 0.0  # Though a script has put a whole number in it.
    made = Tween(target, name, _like(present, to), checked_seconds(seconds), curve, unscaled)
    made._elapsed = -checked_seconds(delay)
    current_world().service(Tweens).add(made)
    return made


def _like(model: Any, value: Any) -> Any:
    """`value` as the kind of thing that `model` is. Between two whole numbers all are whole."""
    if isinstance(model, int | float):
        return value if isinstance(model, int) and isinstance(value, int) else float(value)
    return to_vec2(value) if len(model) == 2 else to_color(value)


def _number(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def _whole_number(start: int, end: int, share: float) -> int:
    return round(start + (end - start) * share)


def _point(start: Vec2, end: Vec2, share: float) -> Vec2:
    return Vec2(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share)


def _color(start: Color, end: Color, share: float) -> Color:
    r, g, b, a = start.r, start.g, start.b, start.a
    r, g = r + (end.r - r) * share, g + (end.g - g) * share
    b, a = b + (end.b - b) * share, a + (end.a - a) * share
    # An easing that overshoots would leave the range of colours.
    return Color(r, g, b, a) if 0 <= share <= 1 else Color(*map(mathf.clamp01, (r, g, b, a)))


_BLENDS: dict[type, Any] = {float: _number, Vec2: _point, Color: _color}
