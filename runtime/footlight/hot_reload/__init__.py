"""Changing a running game's scripts without losing its state."""

from footlight.hot_reload.coroutines import StaleCoroutines
from footlight.hot_reload.reloader import ScriptReloader

__all__ = ["ScriptReloader", "StaleCoroutines"]
