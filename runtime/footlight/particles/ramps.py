"""Colours and numbers that change from 0 to 1: over a particle's life, or along a line."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from typing import Annotated, Any

import numpy as np

from footlight.fields import field
from footlight.jobs import helper
from footlight.jobs.arrays import F64Rows
from footlight.maths import Color, to_color

#: Kernels read a ramp from a table of this many even steps.
STEPS = 200

Share = Annotated[float, field(min=0, max=1)]


def _settle(key: Any, name: str) -> None:
    number = float(getattr(key, name))
    if not math.isfinite(number):
        raise ValueError(f"A key's {name} must be a finite number, not {number}.")
    object.__setattr__(key, name, number)


@dataclass(frozen=True)
class ColorKey:
    """A gradient's colour at a time from 0 to 1."""

    time: Share = 1.0
    color: Color = Color.white

    def __post_init__(self) -> None:
        _settle(self, "time")
        object.__setattr__(self, "color", to_color(self.color))


@dataclass(frozen=True)
class CurveKey:
    """A curve's value at a time from 0 to 1."""

    time: Share = 1.0
    value: float = 1.0

    def __post_init__(self) -> None:
        _settle(self, "time")
        _settle(self, "value")


def _keys_of(kind: type, given: Any) -> tuple[Any, ...]:
    if isinstance(given, Mapping):
        return tuple(kind(time, value) for time, value in given.items())
    if not isinstance(given, Iterable) or isinstance(given, str | Color):
        raise TypeError(f"Expected a list of values, or a dictionary by time, not {given!r:.80}.")
    items = list(given)
    return tuple(
        item if isinstance(item, kind) else kind(index / max(1, len(items) - 1), item)
        for index, item in enumerate(items)
    )


def _interpolate(keys: list[tuple[float, ...]], times: Any) -> F64Rows:
    """Rows of (time, *channels), in any order, at some times."""
    known, *channels = np.array(sorted(keys, key=lambda key: key[0])).T
    return np.stack([np.interp(times, known, channel) for channel in channels], axis=1)


@dataclass(frozen=True, init=False)
class Gradient:
    """Colours with straight blends between them. With no keys it is white.

    `Gradient([yellow, red])` spaces them evenly, and `Gradient({0: yellow, 0.2: red})` by time.
    """

    keys: tuple[ColorKey, ...] = ()

    def __init__(self, keys: Iterable[Any] | Mapping[float, Any] = ()) -> None:
        object.__setattr__(self, "keys", _keys_of(ColorKey, keys))

    def evaluate(self, time: float) -> Color:
        """The colour at a time. Before the first key and after the last it is theirs."""
        return Color(*self.sample([time])[0].tolist())

    def sample(self, times: Any) -> F64Rows:
        """The colours at many times, as [n, 4]."""
        return _interpolate([(key.time, *key.color) for key in self.keys or [ColorKey()]], times)


@dataclass(frozen=True, init=False)
class Curve:
    """Numbers with straight lines between them. With no keys it is 1.

    `Curve([1, 0])` spaces them evenly, and `Curve({0: 0, 0.1: 1, 1: 0})` by time.
    """

    keys: tuple[CurveKey, ...] = ()

    def __init__(self, keys: Iterable[Any] | Mapping[float, float] = ()) -> None:
        object.__setattr__(self, "keys", _keys_of(CurveKey, keys))

    def evaluate(self, time: float) -> float:
        """The value at a time. Before the first key and after the last it is theirs."""
        return float(self.sample([time])[0, 0])

    def sample(self, times: Any) -> F64Rows:
        """The values at many times, as [n, 1]."""
        return _interpolate([astuple(key) for key in self.keys or [CurveKey()]], times)


def tabulate(ramp: Gradient | Curve) -> F64Rows:
    """The rows that `look_up` reads. The last is repeated, so that time 1 has a next row."""
    return ramp.sample(np.minimum(np.arange(STEPS + 2) / STEPS, 1))


@helper
def look_up(tables: F64Rows, index: int, time: float, channel: int) -> float:
    """One channel of the `index`th of some tables that lie end to end."""
    place = min(time, 1.0) * STEPS if time > 0.0 else 0.0
    row = np.uint64(index * (STEPS + 2) + int(place))
    low = tables[row, channel]
    return low + (tables[row + np.uint64(1), channel] - low) * (place - int(place))
