"""The sound card, through miniaudio's C interface, which alone takes a native callback."""

from __future__ import annotations

import atexit
import ctypes
import os
from typing import Any

import numpy as np

from footlight.audio import mixing

_BACKENDS = ("wasapi", "dsound", "coreaudio", "pulseaudio", "alsa", "sndio", "oss")
_PERIOD_MS = 10
_ALIGNMENT = 64


class Output:
    """The table of voices, and where their mix goes: a device, or whoever calls `render`."""

    def __init__(self) -> None:
        from _miniaudio import ffi

        self._memory = np.zeros(_ALIGNMENT + mixing.TABLE_BYTES + ffi.sizeof("ma_device"), np.uint8)
        start = -self._memory.ctypes.data % _ALIGNMENT
        table = self._memory[start : start + mixing.TABLE_BYTES]
        self.table = table.view(np.float64).reshape(mixing.ROWS, mixing.WIDTH)
        self._device_address = table.ctypes.data + mixing.TABLE_BYTES
        self._context: Any = None

    def open_device(self) -> bool:
        """Start to play on the default device. False if there is none.

        The variable FOOTLIGHT_AUDIO names one of miniaudio's back ends, or is "none".
        """
        from _miniaudio import ffi, lib

        names = os.environ.get("FOOTLIGHT_AUDIO", "").split() or _BACKENDS
        backends = [getattr(lib, f"ma_backend_{name}", None) for name in names]
        config = lib.ma_device_config_init(lib.ma_device_type_playback)
        config.sampleRate, config.periodSizeInMilliseconds = mixing.RATE, _PERIOD_MS
        config.playback.channels, config.playback.format = 2, lib.ma_format_f32
        config.dataCallback = ffi.cast(ffi.typeof(config.dataCallback), mixing.feed_device.address)
        device = ffi.cast("ma_device *", self._device_address)
        for backend in (each for each in backends if each is not None):
            context = ffi.new("ma_context *")
            if lib.ma_context_init(ffi.new("ma_backend[]", [backend]), 1, ffi.NULL, context):
                continue
            if lib.ma_device_init(context, ffi.addressof(config), device):
                lib.ma_context_uninit(context)
                continue
            self._context = context
            atexit.register(self.close)  # Its thread must not outlive the mixer's code.
            if not lib.ma_device_start(device):
                return True
            self.close()
        return False

    def render(self, frames: int) -> np.ndarray:
        """Mix the next frames here and now, as a device would."""
        out = np.empty((frames, 2), np.float32)
        word = ctypes.c_int64
        feed = ctypes.CFUNCTYPE(None, word, word, word, ctypes.c_uint32)(mixing.feed_device.address)
        feed(self._device_address, out.ctypes.data, 0, frames)
        return out

    def close(self) -> None:
        if self._context is not None:
            from _miniaudio import ffi, lib

            lib.ma_device_uninit(ffi.cast("ma_device *", self._device_address))
            lib.ma_context_uninit(self._context)
            self._context = None
            atexit.unregister(self.close)
