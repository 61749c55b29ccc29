"""A sound file as an asset."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from footlight.assets import Asset, Source
from footlight.errors import FootlightError
from footlight.files import reading

AUDIO_ENDINGS = (".wav", ".ogg", ".mp3", ".flac")
MAX_AUDIO_BYTES = 512 << 20
#: A longer clip is decoded as it plays.
LONGEST_DECODED_SECONDS = 10.0
_CHUNK_FRAMES = 8192

#: Stereo, [frame, channel], from -1 to 1.
Samples = NDArray[np.float32]


class AudioClip(Asset):
    """A WAV, OGG Vorbis, MP3 or FLAC file. One that is missing is silence of no length."""

    #: Frames a second, and how many there are.
    frequency = 48_000
    frames = 0
    #: The file's bytes, so that saving over it cannot disturb a clip that is playing.
    content = b""
    _samples: Samples | None = None

    @classmethod
    def from_array(cls, samples: ArrayLike, frequency: int = 48_000) -> Self:
        """A clip of numbers from -1 to 1: one a frame, or a left and a right one."""
        values = np.nan_to_num(np.asarray(samples, np.float32))
        if values.shape[1:] not in ((), (2,)) or not values.ndim or not 0 < frequency < 1e9:
            raise ValueError("Expected samples of shape [n] or [n, 2], and a frequency above 0.")
        clip = cls()
        stereo = np.repeat(values[:, None], 2, 1) if values.ndim == 1 else values
        clip._samples, clip.frequency, clip.frames = stereo.copy("C"), frequency, len(values)
        return clip

    @property
    def length(self) -> float:
        """In seconds."""
        return self.frames / self.frequency

    @property
    def streamed(self) -> bool:
        """Whether it is decoded as it plays, as music is."""
        return bool(self.content) and self.length > LONGEST_DECODED_SECONDS

    @property
    def samples(self) -> Samples:
        """All of it, decoded."""
        if self._samples is None:
            self._samples = np.concatenate([np.zeros((0, 2), np.float32), *self.chunks()])
        return self._samples

    @property
    def memory_bytes(self) -> int:
        return len(self.content) + (0 if self._samples is None else self._samples.nbytes)

    def chunks(self) -> Iterator[Samples]:
        """Decode from the start, a piece at a time. A damaged file ends where the damage is."""
        if not self.content:
            yield from () if self._samples is None else (self._samples,)
            return
        import miniaudio

        form = miniaudio.SampleFormat.FLOAT32
        try:
            size = min(_CHUNK_FRAMES, self.frequency // 2)  # A stream's ring must hold several.
            for chunk in miniaudio.stream_memory(self.content, form, 2, self.frequency, size):
                yield np.nan_to_num(np.frombuffer(chunk, np.float32)).reshape(-1, 2)
        except miniaudio.MiniaudioError:
            return

    def prepare(self) -> None:
        super().prepare()
        if not self.streamed:
            self.frames = len(self.samples)


def read_clip(source: Source) -> AudioClip:
    """Import a sound file. Nothing but its start is decoded yet."""
    import miniaudio

    clip, ending = AudioClip(), source.path.rpartition(".")[2].lower()
    with reading(source.file, MAX_AUDIO_BYTES, source.path):
        clip.content = source.file.read_bytes()
    describe = getattr(miniaudio, f"{'vorbis' if ending == 'ogg' else ending}_get_info")
    try:
        info = describe(clip.content)
    except (miniaudio.MiniaudioError, ZeroDivisionError):
        info = None
    if info is None or not 1000 <= info.sample_rate <= 384_000:
        form = {"ogg": "an OGG Vorbis", "mp3": "an MP3"}.get(ending, f"a {ending.upper()}")
        raise FootlightError(f"This is not {form} file, or it is damaged.", source.path)
    clip.frequency = info.sample_rate
    if next(clip.chunks(), None) is None:
        cause = "It is empty, damaged, or in an unusual encoding."
        raise FootlightError(f"No sound can be read from it. {cause}", source.path)
    clip.frames = info.num_frames or sum(map(len, clip.chunks()))
    return clip
