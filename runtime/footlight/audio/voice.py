"""One playing of one clip."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from footlight.audio import mixing
from footlight.audio.clip import AudioClip, Samples
from footlight.maths import Vec2Like, mathf
from footlight.scripting.waits import CustomYieldInstruction

HIGHEST_PITCH = 8.0
LOUDEST = 4.0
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
        self._loop = loop
        self._stopped = self._ended = False
        #: In the clip's frames. Its end goes by the game's frames, so that a replay repeats it.
        self._played = 0.0
        #: The content that the mixer was given. After a reload the sound starts again.
        self._heard: bytes | None = None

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
        frames = self.clip.frames
        played = self._played % frames if self._loop and frames else min(self._played, frames)
        return played / self.clip.frequency

    def stop(self) -> None:
        self._stopped = True

    def _speed(self) -> float:
        return bounded(self.pitch, 0.0, HIGHEST_PITCH) * self.clip.frequency

    def _advance(self, seconds: float) -> None:
        self._played += seconds * self._speed()
        self._ended = self._played >= self.clip.frames and not (self._loop and self.clip.frames)


class Feed:
    """A voice's row of the mixer's table, and the samples that the row points to."""

    def __init__(self, voice: Voice, row: Any) -> None:
        clip = voice.clip
        self.voice, self.row = voice, row
        #: What the clip held at the start, to notice a reload.
        self.content = clip.content
        self._chunks: Iterator[Samples] | None = None
        if clip.streamed:
            self._samples = np.zeros((_RING_SECONDS * clip.frequency, 2), np.float32)
            self._chunks = _looped(clip) if voice._loop else clip.chunks()
            self._waiting: Samples | None = None
            row[mixing.END], row[mixing.GROWING] = 0, 1
        else:
            self._samples = clip.samples
            endless = voice._loop and len(self._samples)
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
        if self._chunks is not None:
            self._top_up(self._chunks)
        if not self._started:
            playing = command == mixing.PLAY
            row[mixing.NOW_LEFT], row[mixing.NOW_RIGHT] = left * playing, right * playing
            mixing.fence()
            row[mixing.SERIAL] += 1
            self._started = True

    def _top_up(self, chunks: Iterator[Samples]) -> None:
        row, ring = self.row, self._samples
        end = int(row[mixing.END])
        wanted = end + len(ring) * _DECODED_A_FRAME_SECONDS / _RING_SECONDS
        while end < wanted:
            chunk = self._waiting = next(chunks, None) if self._waiting is None else self._waiting
            if chunk is None:
                self._chunks, row[mixing.GROWING] = None, 0
                return
            if end + len(chunk) >= row[mixing.CURSOR] + len(ring):
                return
            ring[np.arange(end, end + len(chunk)) % len(ring)] = chunk
            mixing.fence()
            row[mixing.END] = end = end + len(chunk)
            mixing.fence()
            self._waiting = None


def bounded(value: float, low: float, high: float) -> float:
    """`value` held in a range. NaN, which must never reach the mixer, gives 0."""
    return mathf.clamp(value, low, high) if value == value else 0.0


def _looped(clip: AudioClip) -> Iterator[Samples]:
    heard = True
    while heard:
        heard = False
        for chunk in clip.chunks():
            heard = True
            yield chunk
