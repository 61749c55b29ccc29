"""One playing of one clip."""

from __future__ import annotations

import math
from numbers import Real
from typing import Any

import numpy as np

from footlight.audio import mixing
from footlight.audio.clip import AudioClip, Samples
from footlight.maths import Vec2Like, mathf, to_vec2
from footlight.scripting.waits import CustomYieldInstruction

HIGHEST_PITCH = 8.0
LOUDEST = 4.0
_NUMBERS = frozenset(("volume", "pitch", "pan", "min_distance", "max_distance"))
_RING_SECONDS = 4
_DECODED_A_FRAME_SECONDS = 0.75


class Voice(CustomYieldInstruction):
    """A sound that is playing. Its attributes can be changed as it plays.

    A coroutine can yield it, to wait for its end.
    """

    def __init__(self, clip: AudioClip, bus: str, loop: bool) -> None:
        self.clip = clip
        self.bus = bus
        self.volume = self.pitch = 1.0
        #: From -1, left, to 1, right.
        self.pan = 0.0
        #: Where in the world it sounds, or None for everywhere alike.
        self.position: Vec2Like | None = None
        #: It is at full volume up to the first distance, and silent from the second.
        self.min_distance, self.max_distance = 5.0, 20.0
        self.paused = False
        self.loop = loop
        self._stopped = self._ended = False
        #: In the clip's frames. Its end goes by the game's frames, so that a replay repeats it.
        self._played = 0.0
        #: The content that the mixer was given. After a reload the sound starts again.
        self._heard: bytes | None = None

    def __setattr__(self, name: str, value: Any) -> None:
        # So that a mistake is raised at the script's line, not at the end of the frame.
        if name in _NUMBERS:
            if not isinstance(value, float | Real):
                raise TypeError(f"A sound's {name} is a number, not {value!r:.80}.")
            value = float(value)
        elif name == "position" and value is not None:
            value = to_vec2(value)
        object.__setattr__(self, name, value)

    @property
    def is_playing(self) -> bool:
        """False once it has ended or been stopped, and while it is paused."""
        return self.keep_waiting and not self.paused

    @property
    def keep_waiting(self) -> bool:
        return not (self._ended or self._stopped)

    @property
    def time(self) -> float:
        """The place in the clip, in seconds."""
        return min(self._played, self.clip.frames) / self.clip.frequency

    def stop(self) -> None:
        """End it. It cannot be started again."""
        self._stopped = True

    def _speed(self) -> float:
        return bounded(self.pitch, 0.0, HIGHEST_PITCH) * self.clip.frequency

    def _advance(self, seconds: float) -> None:
        self._played += seconds * self._speed()
        if self.loop and self.clip.frames:
            self._played %= self.clip.frames
        # A loop outlasts the moment in which a program that is saving its file has emptied it.
        self._ended = self._played >= self.clip.frames and not (self.loop and self.clip.missing)


class Feed:
    """A voice's row of the mixer's table, and the samples that the row points to."""

    def __init__(self, voice: Voice, row: Any) -> None:
        clip = voice.clip
        self.voice, self.row = voice, row
        #: What the clip held at the start, to notice a reload.
        self.content = clip.content
        self._chunks = clip.chunks()
        self._streamed, self._looping = clip.streamed, voice.loop
        #: The frames that have been put in the ring, and the one at which the last round ends.
        self._written, self._last = 0, math.inf
        #: How long a round of the stream is, once one has been decoded.
        self._round = 0
        if clip.streamed:
            self._samples = np.zeros((_RING_SECONDS * clip.frequency, 2), np.float32)
            self._waiting: Samples | None = None
            row[mixing.END], row[mixing.GROWING] = 0, 1
        else:
            self._samples = clip.samples
            endless = voice.loop and len(self._samples)
            row[mixing.END], row[mixing.GROWING] = math.inf if endless else len(self._samples), 0
        row[mixing.ADDRESS], row[mixing.LENGTH] = self._samples.ctypes.data, len(self._samples)
        row[mixing.CURSOR] = 0
        self._started = False

    @property
    def finished(self) -> bool:
        """Whether the mixer has given the row back."""
        return self._started and self.row[mixing.SERIAL] == self.row[mixing.DONE]

    def steer(self, command: int, left: float, right: float) -> None:
        row = self.row
        row[mixing.LEFT], row[mixing.RIGHT], row[mixing.COMMAND] = left, right, command
        row[mixing.STEP] = self.voice._speed() / mixing.RATE
        if self.voice.loop != self._looping:
            self._change_looping()
        if self._streamed:
            self._top_up()
        if not self._started:
            playing = command == mixing.PLAY
            row[mixing.NOW_LEFT], row[mixing.NOW_RIGHT] = left * playing, right * playing
            mixing.fence()
            row[mixing.SERIAL] += 1
            self._started = True

    def _change_looping(self) -> None:
        """Go on for ever, or to the end of the round that is being heard."""
        self._looping = self.voice.loop
        length = self._round if self._streamed else len(self._samples)
        if length:
            ending = (self.row[mixing.CURSOR] // length + 1) * length
            self._last = math.inf if self._looping else ending
            if not self._streamed:
                self.row[mixing.END] = self._last

    def _top_up(self) -> None:
        row, ring = self.row, self._samples
        wanted = self._written + len(ring) * _DECODED_A_FRAME_SECONDS / _RING_SECONDS
        while self._written < min(wanted, self._last):
            chunk = self._waiting = self._next_chunk() if self._waiting is None else self._waiting
            if chunk is None or self._written + len(chunk) >= row[mixing.CURSOR] + len(ring):
                break
            ring[np.arange(self._written, self._written + len(chunk)) % len(ring)] = chunk
            self._written, self._waiting = self._written + len(chunk), None
        mixing.fence()
        row[mixing.END] = min(self._written, self._last)
        mixing.fence()
        row[mixing.GROWING] = self._written < self._last

    def _next_chunk(self) -> Samples | None:
        chunk = next(self._chunks, None)
        if chunk is None:
            self._round = self._round or self._written
            if self._looping:
                self._chunks = self.voice.clip.chunks()
                chunk = next(self._chunks, None)
            if chunk is None:
                self._last = self._written
        return chunk


def bounded(value: float, low: float, high: float) -> float:
    """`value` held in a range. NaN, which must never reach the mixer, gives 0."""
    return mathf.clamp(value, low, high) if value == value else 0.0
