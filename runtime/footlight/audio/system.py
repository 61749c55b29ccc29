"""One world's voices and buses, and `fl.Audio`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np

from footlight.audio import mixing
from footlight.audio.clip import AudioClip, Samples
from footlight.audio.device import Output
from footlight.audio.voice import LOUDEST, Feed, Voice, bounded
from footlight.errors import FootlightError, suggestion
from footlight.maths import Vec2, Vec2Like, mathf, to_vec2
from footlight.profiling import marker
from footlight.render import Camera
from footlight.world import Phase, World, current_world

MASTER, EFFECTS = "Master", "Effects"
#: Beyond this many at once, the oldest that does not loop is stopped.
MOST_VOICES = 64
_MARKER = marker("Audio", "Audio")


@dataclass
class AudioSettings:
    """The [audio] table: the first volume of each bus, with any that the project adds."""

    buses: dict[str, float] = field(default_factory=dict)

    def volumes(self) -> dict[str, float]:
        return {MASTER: 1.0, "Music": 1.0, EFFECTS: 1.0} | self.buses


@dataclass(slots=True)
class Bus:
    """A volume for all the sounds that are played on it. Every bus goes through "Master"."""

    volume: float = 1.0
    muted: bool = False


class SoundSystem:
    """Only a world that someone is watching opens a device. In others, sounds just take time."""

    def __init__(self, world: World, audible: bool = False) -> None:
        """With `audible`, it plays in any world, and its maker calls `update`."""
        volumes = world.project.table("audio", AudioSettings).volumes()
        self.buses = {name: Bus(volume) for name, volume in volumes.items()}
        self.voices: list[Voice] = []
        #: Called before each update, to bring voices in line with their components.
        self.followers: dict[int, Callable[[], None]] = {}
        self.listeners: list[Any] = []
        self._world = world
        self._paused = self._tried_device = False
        self._output: Output | None = None
        self._feeds: dict[int, Feed] = {}
        self._tape: list[Samples] | None = None
        self._taped_until = 0.0
        self._audible = self._working = audible

    def close(self) -> None:
        if self._output is not None:
            self._output.close()
        self._output = None
        for holder in (self._feeds, self.voices, self.followers, self.listeners):
            holder.clear()

    def bus(self, name: str) -> Bus:
        if name not in self.buses:
            hint = suggestion(name, self.buses) or " Add it in Project Settings > Audio Buses."
            raise FootlightError(f"There is no audio bus {name!r}.{hint}")
        return self.buses[name]

    def play(self, clip: Any, bus: str, loop: bool) -> Voice:
        """A new voice, which is heard from the end of this frame."""
        if isinstance(clip, str | PathLike):
            clip = self._world.assets.load(clip, AudioClip)
        if not isinstance(clip, AudioClip):
            hint = " If it is a field, drag a sound onto it." if clip is None else ""
            raise FootlightError(f"Expected an AudioClip or its path, not {clip!r:.80}.{hint}")
        self.bus(bus)
        self._begin_work()
        if len(self.voices) >= MOST_VOICES:
            oldest = next((voice for voice in self.voices if not voice.loop), self.voices[0])
            oldest.stop()
            self.voices.remove(oldest)
        self.voices.append(voice := Voice(clip, bus, loop))
        return voice

    def record(self) -> list[Samples]:
        """Mix into the returned list, a piece a frame, in place of a device."""
        if self._output is not None:
            self._output.close()
        self._begin_work()
        self._output, self._tape = self._output or Output(), []
        return self._tape

    def set_paused(self, paused: bool) -> None:
        """Hold every sound, as the editor's Pause does."""
        self._paused = paused
        if self._output is not None:
            self._steer()

    def update(self, seconds: float) -> None:
        """Hand the voices to the mixer, and let their time pass."""
        for follow in list(self.followers.values()):
            follow()
        if self._output is None and self.voices and (self._audible or self._world.interactive):
            self._open_device()
        if self._output is not None:
            self._steer()
            if self._tape is not None:
                before, self._taped_until = self._taped_until, self._taped_until + seconds
                frames = round(self._taped_until * mixing.RATE) - round(before * mixing.RATE)
                self._tape.append(self._output.render(frames))
        for voice in self.voices:
            if not (voice.paused or self._paused):
                voice._advance(seconds)
        self.voices[:] = [voice for voice in self.voices if voice.keep_waiting]

    def _begin_work(self) -> None:
        if not self._working:
            self._working = True
            self._world.add_work(Phase.END_OF_FRAME, self._end_frame)

    def _end_frame(self) -> None:
        world = self._world
        world.profiler.begin(_MARKER)
        self.update(world.clock.now.unscaled_delta_time)
        world.profiler.end()
        world.profiler.count("Voices", len(self.voices))

    def _open_device(self) -> None:
        if not self._tried_device:
            self._tried_device, output = True, Output()
            if output.open_device():
                self._output = output
            else:
                self._world.log.warning("There is no sound device, so the game is silent.")

    def _steer(self) -> None:
        assert self._output is not None
        feeds = self._feeds = {row: f for row, f in self._feeds.items() if not f.finished}
        free = (row for row in range(mixing.ROWS) if row not in feeds)
        for voice in self.voices:
            if voice.keep_waiting and voice._heard is not voice.clip.content:
                row = next(free, None)
                if row is not None:
                    feeds[row] = Feed(voice, self._output.table[row].data)
                    voice._heard, voice._played = voice.clip.content, 0.0
        placed = any(feed.voice.position is not None for feed in feeds.values())
        ear = self._ear() if placed else Vec2.zero
        for feed in feeds.values():
            voice, command = feed.voice, mixing.PLAY
            if voice._stopped or feed.content is not voice.clip.content:
                command = mixing.STOP
            elif voice.paused or self._paused:
                command = mixing.PAUSE
            try:
                feed.steer(command, *((0, 0) if voice._stopped else self._gains(voice, ear)))
            except (TypeError, ValueError, FootlightError) as error:
                voice.stop()
                self._world.log.exception(error, f"playing {voice.clip.name}")

    def _ear(self) -> Vec2:
        holder = self.listeners[-1] if self.listeners else Camera.main
        return holder.transform.position if holder else Vec2.zero

    def _gains(self, voice: Voice, ear: Vec2) -> tuple[float, float]:
        volume, pan = voice.volume, voice.pan
        for name in {MASTER, voice.bus}:
            bus = self.bus(name)
            volume *= 0.0 if bus.muted else bus.volume
        if voice.position is not None:
            offset = to_vec2(voice.position) - ear
            far = max(voice.max_distance, voice.min_distance + 1e-9)
            volume *= 1 - mathf.inverse_lerp(voice.min_distance, far, offset.magnitude)
            pan += offset.x / far
        volume, pan = bounded(volume, 0.0, LOUDEST), bounded(pan, -1.0, 1.0)
        return volume * min(1.0, 1 - pan), volume * min(1.0, 1 + pan)


class _Audio:
    """The running game's sound."""

    __slots__ = ()

    def play(
        self,
        clip: AudioClip | str | PathLike[str] | None,
        volume: float = 1.0,
        *,
        pitch: float = 1.0,
        pan: float = 0.0,
        position: Vec2Like | None = None,
        bus: str = EFFECTS,
        loop: bool = False,
    ) -> Voice:
        """Play a clip, or the one at a path. With a `position` it fades and pans by distance."""
        settings = float(volume), float(pitch), float(pan)
        place = None if position is None else to_vec2(position)
        voice = current_world().service(SoundSystem).play(clip, bus, loop)
        (voice.volume, voice.pitch, voice.pan), voice.position = settings, place
        return voice

    def bus(self, name: str) -> Bus:
        """The bus "Master", "Music" or "Effects", or one of the project's own."""
        return current_world().service(SoundSystem).bus(name)

    def stop_all(self) -> None:
        """Stop every sound, those of AudioSources too."""
        for voice in current_world().service(SoundSystem).voices:
            voice.stop()

    def record(self) -> Callable[[], Samples]:
        """Mix without a device, as for a test. Call the result for the 48 kHz stereo so far."""
        tape = current_world().service(SoundSystem).record()
        return lambda: np.concatenate([np.zeros((0, 2), np.float32), *tape])


Audio = _Audio()
