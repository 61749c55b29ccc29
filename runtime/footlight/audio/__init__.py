"""Sound: clips, sources, buses and the mixer."""

from footlight.assets import Importer, register_importer
from footlight.audio.clip import AUDIO_ENDINGS, AudioClip, read_clip
from footlight.audio.source import AudioListener, AudioSource
from footlight.audio.system import Audio, Bus, SoundSystem
from footlight.audio.voice import Voice

register_importer(Importer(AUDIO_ENDINGS, AudioClip, read_clip))

__all__ = [
    "AUDIO_ENDINGS",
    "Audio",
    "AudioClip",
    "AudioListener",
    "AudioSource",
    "Bus",
    "SoundSystem",
    "Voice",
]
