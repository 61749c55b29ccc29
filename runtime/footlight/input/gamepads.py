"""Gamepads, through SDL. Several act as one, and they can be plugged in at any time."""

from __future__ import annotations

import ctypes
import os
import threading
import warnings
from functools import cache
from typing import TYPE_CHECKING, Any

from footlight.input.keys import ANALOGS, GAMEPAD_BUTTONS

if TYPE_CHECKING:
    from footlight.input.state import InputState

_FULL_SCALE = 32767


class Gamepads:
    """The process's one connection to SDL. Only its import is done on another thread."""

    def __init__(self) -> None:
        self.sdl: Any = None
        self._ready = False
        self._open: dict[int, Any] = {}
        self._fed: object = None
        self.loading = threading.Thread(target=self._import, name="footlight-sdl", daemon=True)
        self.loading.start()

    def _import(self) -> None:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Using SDL2 binaries")
            try:
                import sdl2
            except (ImportError, RuntimeError):
                return
        self.sdl = sdl2

    def start(self) -> bool:
        """Start SDL, once it is imported. It must be the main thread that does."""
        if self.sdl is not None and not self._ready:
            self.sdl.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")
            # SDL has no window here, so to it the game is always in the background.
            self.sdl.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
            self._ready = self.sdl.SDL_Init(self.sdl.SDL_INIT_GAMECONTROLLER) == 0
            self._event = self.sdl.SDL_Event()
            self.sdl = self.sdl if self._ready else None
        return self._ready

    def feed(self, state: InputState) -> None:
        """Tell a game's input what has happened since the last call."""
        if not self.start():
            return
        sdl, event = self.sdl, self._event
        fresh, self._fed = self._fed is not state.token, state.token
        changed = fresh
        while sdl.SDL_PollEvent(ctypes.byref(event)):
            changed = True
            if event.type == sdl.SDL_CONTROLLERDEVICEADDED:
                if pad := sdl.SDL_GameControllerOpen(event.cdevice.which):
                    joystick = sdl.SDL_GameControllerGetJoystick(pad)
                    self._open[sdl.SDL_JoystickInstanceID(joystick)] = pad
            elif event.type == sdl.SDL_CONTROLLERDEVICEREMOVED:
                if pad := self._open.pop(event.cdevice.which, None):
                    sdl.SDL_GameControllerClose(pad)
            elif event.type == sdl.SDL_CONTROLLERBUTTONDOWN and not fresh:
                # From the event, so that a tap between two frames is not lost.
                for key in GAMEPAD_BUTTONS[event.cbutton.button :][:1]:
                    state.press(key)
        if changed:
            self._report(state)

    def _report(self, state: InputState) -> None:
        sdl, pads = self.sdl, list(self._open.values())
        names = [(sdl.SDL_GameControllerName(pad) or b"").decode(errors="replace") for pad in pads]
        if names != state.gamepads:
            state.connect_gamepads(*names)
        for number, key in enumerate(GAMEPAD_BUTTONS):
            held = any(sdl.SDL_GameControllerGetButton(pad, number) for pad in pads)
            if held != state.is_down(key):
                (state.press if held else state.release)(key)
        for number, name in enumerate(ANALOGS):
            readings = (sdl.SDL_GameControllerGetAxis(pad, number) for pad in pads)
            value = max(readings, key=abs, default=0) / _FULL_SCALE
            value = max(-1.0, min(1.0, -value if name.endswith(" y") else value))
            if value != state.analogs[name]:
                state.move_analog(name, value)


@cache
def _connection() -> Gamepads:
    return Gamepads()


def gamepads() -> Gamepads | None:
    """The connection, made on first use; or None if FOOTLIGHT_GAMEPADS is 0."""
    return None if os.environ.get("FOOTLIGHT_GAMEPADS") == "0" else _connection()
