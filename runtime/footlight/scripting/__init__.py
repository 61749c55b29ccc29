"""Behaviours, the calling of their callbacks, and the loading of a project's scripts."""

from footlight.scripting.behaviour import Behaviour
from footlight.scripting.dispatcher import Dispatcher
from footlight.scripting.library import ScriptLibrary

__all__ = ["Behaviour", "Dispatcher", "ScriptLibrary"]
