"""Behaviours, the calling of their callbacks, and the loading of a project's scripts."""

from footlight.scripting.behaviour import Behaviour
from footlight.scripting.coroutine import Coroutine
from footlight.scripting.dispatcher import Dispatcher
from footlight.scripting.library import ScriptLibrary
from footlight.scripting.scheduler import Scheduler
from footlight.scripting.timers import Timer
from footlight.scripting.waits import (
    CustomYieldInstruction,
    Routine,
    WaitForEndOfFrame,
    WaitForFixedUpdate,
    WaitForSeconds,
    WaitForSecondsRealtime,
    WaitUntil,
    WaitWhile,
)

__all__ = [
    "Behaviour",
    "Coroutine",
    "CustomYieldInstruction",
    "Dispatcher",
    "Routine",
    "Scheduler",
    "ScriptLibrary",
    "Timer",
    "WaitForEndOfFrame",
    "WaitForFixedUpdate",
    "WaitForSeconds",
    "WaitForSecondsRealtime",
    "WaitUntil",
    "WaitWhile",
]
