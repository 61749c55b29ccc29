"""Writing a game's input to a Recording, and playing it from one."""

from __future__ import annotations

import random

from footlight.input.recording import RecordedFrame, Recording
from footlight.input.state import InputState
from footlight.world import World
from footlight.world.randomness import Random

Size = tuple[int, int]


class Tape:
    """Seeds the random numbers, so it is made before any script runs."""

    def __init__(self, world: World, recording: Recording) -> None:
        self._world, self._recording = world, recording
        self._input = world.service(InputState)
        random.seed(recording.seed)
        Random.init_state(recording.seed)

    def frame(self, seconds: float, screen: Size) -> tuple[float, Size]:
        """The length and the screen's size that the coming frame is to have."""
        raise NotImplementedError


class Recorder(Tape):
    def __init__(self, world: World, recording: Recording) -> None:
        super().__init__(world, recording)
        self._input.taped = []

    def frame(self, seconds: float, screen: Size) -> tuple[float, Size]:
        self._input.read_gamepads()
        events, self._input.taped = self._input.taped or [], []
        self._recording.frames.append(RecordedFrame(seconds, screen, events))
        return seconds, screen


class Replayer(Tape):
    """The real keyboard, mouse and gamepads are ignored. The last frame asks the game to quit."""

    def __init__(self, world: World, recording: Recording) -> None:
        super().__init__(world, recording)
        self._input.deaf = True
        self._played = 0

    def frame(self, seconds: float, screen: Size) -> tuple[float, Size]:
        frames, self._played = self._recording.frames, self._played + 1
        self._world.quit_requested |= self._played >= len(frames)
        if self._played > len(frames):
            return seconds, screen
        frame = frames[self._played - 1]
        self._input.deaf = False
        try:
            for method, arguments in frame.events:
                getattr(self._input, method)(*arguments)
        finally:
            self._input.deaf = True
        return frame.seconds, frame.screen
