"""The native mixer. It runs on the device's thread and never needs the GIL, so frames can be slow.

The game and the mixer share a table with a row for each voice. The game may fill a row only while
its SERIAL equals its DONE, and hands it over by raising SERIAL. The mixer hands it back by
raising DONE.
"""

from typing import Annotated, Any

import numpy as np

from footlight.jobs import callback, helper, intrinsic, kernel
from footlight.jobs.pointers import pointer

RATE = 48_000
ROWS = 96
(
    SERIAL,
    DONE,
    COMMAND,
    ADDRESS,
    #: How many frames the samples at ADDRESS hold. Places beyond that wrap round.
    LENGTH,
    #: The frames that may be played. While GROWING, more are to come.
    END,
    GROWING,
    STEP,
    LEFT,
    RIGHT,
    # The mixer's own, once it has the row.
    CURSOR,
    NOW_LEFT,
    NOW_RIGHT,
    WIDTH,
) = range(14)
PLAY, PAUSE, STOP = range(3)
TABLE_BYTES = ROWS * WIDTH * 8

# A change of volume is spread over up to 5 ms, or it would click.
_RAMP = 1 / 240


@intrinsic
def _fence(typing: Any) -> Any:
    from numba import types

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.fence("seq_cst")
        return context.get_dummy_value()

    return types.none(), generate


@helper
def _towards(value: float, target: float) -> float:
    return min(value + _RAMP, max(value - _RAMP, target))


@helper
def _add_voice(voice: Any, out: Any, frames: int) -> bool:
    """Returns whether the voice has ended."""
    command, end, growing = voice[COMMAND], voice[END], voice[GROWING]
    _fence()
    samples, length = pointer(int(voice[ADDRESS]), np.float32(0)), int(voice[LENGTH])
    playing = command == PLAY
    left, right = voice[LEFT] * playing, voice[RIGHT] * playing
    cursor, step, now_left, now_right = (
        voice[CURSOR],
        voice[STEP],
        voice[NOW_LEFT],
        voice[NOW_RIGHT],
    )
    for frame in range(frames):
        now_left, now_right = _towards(now_left, left), _towards(now_right, right)
        if cursor + growing >= end or not (playing or now_left or now_right):
            break
        whole = int(cursor)
        here, following = whole % length * 2, (whole + 1) % length * 2
        after = cursor - whole
        before, after = 1 - after, after * (whole + 1 < end)
        out[2 * frame] += now_left * (samples[here] * before + samples[following] * after)
        out[2 * frame + 1] += now_right * (
            samples[here + 1] * before + samples[following + 1] * after
        )
        cursor += step
    voice[CURSOR], voice[NOW_LEFT], voice[NOW_RIGHT] = cursor, now_left, now_right
    faded = command == STOP and (not (now_left or now_right) or cursor + growing >= end)
    return faded or (cursor >= end and not growing)


@helper
def _mix(table: int, output: int, frames: int) -> None:
    out = pointer(output, np.float32(0))
    for sample in range(2 * frames):
        out[sample] = 0
    for row in range(ROWS):
        voice = pointer(table + row * WIDTH * 8, 0.0)
        serial = voice[SERIAL]
        if serial != voice[DONE]:
            _fence()
            if _add_voice(voice, out, frames):
                _fence()
                voice[DONE] = serial
    for sample in range(2 * frames):
        out[sample] = min(1.0, max(-1.0, out[sample]))


@callback
def feed_device(device: int, output: int, capture: int, frames: Annotated[int, "u4"]) -> None:
    """miniaudio's data callback. The table lies just before the device's own structure."""
    _mix(device - TABLE_BYTES, output, frames)


@kernel
def fence() -> None:
    """Make what this thread has written visible to the mixer before what it writes next."""
    _fence()
