"""Game time: the frame's clock and the fixed-step accumulator."""

from __future__ import annotations

import math
from collections.abc import Iterator
from time import perf_counter

from footlight.assets.settings import LARGEST_TIME_SCALE, SHORTEST_FIXED_STEP

#: Sums of frame times fall short of round numbers by rounding; a deadline this close is due.
TIME_SLACK = 1e-9


class TimeState:
    """The running game's time, in seconds, reached as `fl.Time`."""

    #: The length of this frame, capped and scaled. In `fixed_update`, the fixed step.
    delta_time: float
    #: Scaled time at the start of this frame. In `fixed_update`, `fixed_time`.
    time: float
    #: The real length of this frame.
    unscaled_delta_time: float
    #: Real time at the start of this frame.
    unscaled_time: float
    #: Scaled time at the latest fixed step.
    fixed_time: float
    #: How far this frame lies between the latest fixed step and the next, from 0 to 1.
    interpolation: float
    frame_count: int
    in_fixed_time_step: bool
    #: How fast game time runs, from the next frame on. 0 pauses; negative values are ignored.
    time_scale: float
    fixed_delta_time: float
    #: The most that one frame can advance time by. Never below `fixed_delta_time`.
    maximum_delta_time: float
    _started: float

    def __init__(self) -> None:
        vars(self).update(
            delta_time=0.0,
            time=0.0,
            unscaled_delta_time=0.0,
            unscaled_time=0.0,
            fixed_time=0.0,
            interpolation=0.0,
            frame_count=0,
            in_fixed_time_step=False,
            time_scale=1.0,
            fixed_delta_time=0.02,
            maximum_delta_time=1 / 3,
            _started=perf_counter(),
        )

    @property
    def realtime_since_startup(self) -> float:
        """Wall-clock time since the game began, read now."""
        return perf_counter() - self._started

    def __setattr__(self, name: str, value: float) -> None:
        if name not in ("time_scale", "fixed_delta_time", "maximum_delta_time"):
            raise AttributeError(
                f"Time.{name} cannot be set. Only time_scale, fixed_delta_time and "
                "maximum_delta_time can."
            )
        if not math.isfinite(value):
            raise ValueError(f"Time.{name} must be a finite number, not {value}.")
        if name == "fixed_delta_time" and value < SHORTEST_FIXED_STEP:
            raise ValueError(f"Time.fixed_delta_time must be at least {SHORTEST_FIXED_STEP}.")
        if name == "time_scale" and value > LARGEST_TIME_SCALE:
            raise ValueError(f"Time.time_scale can be at most {LARGEST_TIME_SCALE:g}.")
        if value >= 0:
            state = vars(self)
            state[name] = float(value)
            state["maximum_delta_time"] = max(self.maximum_delta_time, self.fixed_delta_time)


Time = TimeState()


class Clock:
    """Advances one world's time."""

    def __init__(self) -> None:
        self.now = TimeState()
        self._state = vars(self.now)

    def publish(self) -> None:
        """Make `fl.Time` show this clock."""
        # Sharing the attribute dictionary keeps `fl.Time.delta_time` a plain attribute read.
        object.__setattr__(Time, "__dict__", self._state)

    def advance(self, elapsed: float) -> None:
        """Begin a frame that comes `elapsed` real seconds after the last."""
        if not 0 <= elapsed < math.inf:
            raise ValueError(f"A frame's length must be zero or more seconds, not {elapsed}.")
        now, state = self.now, self._state
        state["delta_time"] = min(elapsed, now.maximum_delta_time) * now.time_scale
        state["time"] += now.delta_time
        state["unscaled_delta_time"] = float(elapsed)
        state["unscaled_time"] += elapsed
        state["frame_count"] += 1

    def fixed_steps(self) -> Iterator[None]:
        """Yield once for each fixed step that is due, with time set as that step sees it."""
        now, state = self.now, self._state
        time, delta_time = now.time, now.delta_time
        try:
            while now.fixed_time + now.fixed_delta_time <= time + TIME_SLACK:
                state["delta_time"] = now.fixed_delta_time
                state["time"] = state["fixed_time"] = now.fixed_time + now.fixed_delta_time
                state["in_fixed_time_step"] = True
                yield
        finally:
            state["time"], state["delta_time"] = time, delta_time
            state["in_fixed_time_step"] = False
            state["interpolation"] = max(0.0, (time - now.fixed_time) / now.fixed_delta_time)
