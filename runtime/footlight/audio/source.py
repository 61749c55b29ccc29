"""The components that make and hear sound."""

from __future__ import annotations

from footlight.audio.clip import AudioClip
from footlight.audio.system import EFFECTS, SoundSystem
from footlight.audio.voice import Voice
from footlight.fields import field
from footlight.scripting import Behaviour


class AudioSource(Behaviour, type_name="fl.AudioSource"):
    """Plays a clip from its object. Its sounds follow its fields, and stop when it is disabled."""

    clip: AudioClip | None = None
    play_on_awake: bool = field(True, tooltip="Play whenever it becomes enabled")
    loop: bool = False
    bus: str = field(EFFECTS, tooltip="Master, Music, Effects, or a bus of the project")
    volume: float = field(1.0, min=0, max=1)
    pitch: float = field(1.0, min=0, max=4, tooltip="2 is twice as fast, and an octave up")
    pan: float = field(0.0, min=-1, max=1, tooltip="From left to right")
    spatial: bool = field(False, header="Distance", tooltip="Fade and pan by where it is")
    min_distance: float = field(5.0, min=0, tooltip="At full volume up to here")
    max_distance: float = field(20.0, min=0, tooltip="Silent from here")

    def __init__(self) -> None:
        self._voice: Voice | None = None
        #: All its voices, each with its own share of the volume.
        self._voices: dict[Voice, float] = {}

    @property
    def is_playing(self) -> bool:
        """Whether its clip or any one-shot is playing."""
        return any(voice.is_playing for voice in self._voices)

    @property
    def time(self) -> float:
        """The place in its clip, in seconds."""
        return self._voice.time if self._voice else 0.0

    def on_enable(self) -> None:
        if self.play_on_awake and self.clip is not None:
            self.play()

    def on_disable(self) -> None:
        self.stop()

    def play(self) -> Voice:
        """Play its clip from the start."""
        if self._voice is not None:
            self._voice.stop()
        self._voice = self._begin(self.clip, 1.0, self.loop)
        return self._voice

    def play_one_shot(self, clip: AudioClip | str | None, volume_scale: float = 1.0) -> Voice:
        """Play a clip over whatever it is playing."""
        return self._begin(clip, float(volume_scale), False)

    def stop(self) -> None:
        """Stop its clip and its one-shots."""
        for voice in self._voices:
            voice.stop()
        self._voice = None

    def pause(self) -> None:
        """Hold its sounds where they are, until `un_pause`."""
        for voice in self._voices:
            voice.paused = True

    def un_pause(self) -> None:
        """Go on from where `pause` held them."""
        for voice in self._voices:
            voice.paused = False

    def _begin(self, clip: AudioClip | str | None, share: float, loop: bool) -> Voice:
        system = self._fl_service(SoundSystem)
        voice = system.play(clip, self.bus, loop)
        self._voices[voice] = share
        system.followers[id(self)] = self._follow
        if not self.is_active_and_enabled:
            voice.stop()
        return voice

    def _follow(self) -> None:
        self._voices = {voice: share for voice, share in self._voices.items() if voice.keep_waiting}
        if not self._voices:
            del self._fl_service(SoundSystem).followers[id(self)]
        try:
            self._steer()
        except TypeError as error:
            self.stop()
            self.game_object._world.log.exception(error, f"the AudioSource of {self.name}")

    def _steer(self) -> None:
        if self._voice is not None:
            self._voice.loop = self.loop
        for voice, share in self._voices.items():
            voice.volume, voice.pitch, voice.pan = self.volume, self.pitch, self.pan
            voice.volume, voice.bus = voice.volume * share, self.bus
            voice.position = self.transform.position if self.spatial else None
            voice.min_distance, voice.max_distance = self.min_distance, self.max_distance


class AudioListener(Behaviour, type_name="fl.AudioListener"):
    """Where sounds are heard from. With none enabled, that is the main camera."""

    allow_multiple = False

    def on_enable(self) -> None:
        self._fl_service(SoundSystem).listeners.append(self)

    def on_disable(self) -> None:
        self._fl_service(SoundSystem).listeners.remove(self)
