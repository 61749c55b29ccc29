"""The keyboard, the mouse and gamepads, as keys, buttons and axes."""

from footlight.input.bindings import Axis, InputSettings
from footlight.input.facade import Input
from footlight.input.keys import KEYS
from footlight.input.recording import Recording
from footlight.input.state import InputState

__all__ = ["KEYS", "Axis", "Input", "InputSettings", "InputState", "Recording"]
