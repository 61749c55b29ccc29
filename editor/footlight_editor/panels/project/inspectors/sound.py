"""The inspector of a sound file: its facts, its waveform, and a button to hear it."""

import time

import numpy as np
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter
from PySide6.QtWidgets import QPushButton

from footlight.audio import AudioClip, SoundSystem, Voice
from footlight.audio.system import MASTER
from footlight_editor.model.timers import every
from footlight_editor.panels.project.inspectors.base import AssetInspector
from footlight_editor.widgets import theme

_WAVE_SIZE = (480, 160)
_TICK_MS = 30


class SoundInspector(AssetInspector):
    def add_rows(self) -> None:
        self.voice: Voice | None = None
        self._system: SoundSystem | None = None
        self._drawn: bytes | None = None
        self._length = self.add_fact("Length")
        self._rate = self.add_fact("Sample rate")
        self._loading = self.add_fact("Loading")
        self.button = QPushButton("Play")
        self.button.clicked.connect(self._toggle)
        self.form.addRow("", self.button)
        self._ticker = every(self, _TICK_MS, self._tick)
        self._ticker.stop()

    def refresh(self) -> None:
        clip = self._clip()
        self.button.setEnabled(clip.frames > 0)
        self._length.setText(f"{clip.length:.2f} s")
        self._rate.setText(f"{clip.frequency:,} Hz")
        self._loading.setText("Streamed" if clip.streamed else "Decoded at first use")
        if clip.content is not self._drawn:
            self._drawn = clip.content
            self.preview.show_image(_waveform(clip) if clip.frames and not clip.streamed else None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _clip(self) -> AudioClip:
        return self.assets.resolve({"path": self.path}, AudioClip)

    def _toggle(self) -> None:
        if self.voice is not None:
            self._stop()
            return
        self._system = SoundSystem(self.context.document.edit_world, audible=True)
        self.voice = self._system.play(self._clip(), MASTER, loop=False)
        self._last = time.perf_counter()
        self.button.setText("Stop")
        self._ticker.start()

    def _tick(self) -> None:
        if self._system is None or self.voice is None or not self.voice.is_playing:
            self._stop()
            return
        now = time.perf_counter()
        self._system.update(now - self._last if self.voice.time else 1e-6)
        self._last = time.perf_counter()

    def _stop(self) -> None:
        self._ticker.stop()
        if self._system is not None:
            self._system.close()
        self._system = self.voice = None
        self.button.setText("Play")


def _waveform(clip: AudioClip) -> QImage:
    width, height = _WAVE_SIZE
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor(theme.FIELD))
    loudness = np.append(np.abs(clip.samples).max(axis=1), 0)
    peaks = np.maximum.reduceat(loudness, np.arange(width) * len(loudness) // width)
    with QPainter(image) as painter:
        painter.setPen(QColor(theme.PLAYING))
        for x, peak in enumerate((np.minimum(peaks, 1) * height / 2).astype(int).tolist()):
            painter.drawLine(x, height // 2 - peak, x, height // 2 + peak)
    return image
