"""Behaviours, the calling of their callbacks, and the loading of a project's scripts."""

from footlight.log import explainers
from footlight.scripting.advice import explain
from footlight.scripting.behaviour import Behaviour
from footlight.scripting.coroutine import Coroutine
from footlight.scripting.dispatcher import Dispatcher
from footlight.scripting.events import Event, Subscription
from footlight.scripting.library import ScriptLibrary
from footlight.scripting.scheduler import Scheduler
from footlight.scripting.search import find_object_of_type, find_objects_of_type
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

explainers.append(explain)

__all__ = [
    "Behaviour",
    "Coroutine",
    "CustomYieldInstruction",
    "Dispatcher",
    "Event",
    "Routine",
    "Scheduler",
    "ScriptLibrary",
    "Subscription",
    "Timer",
    "WaitForEndOfFrame",
    "WaitForFixedUpdate",
    "WaitForSeconds",
    "WaitForSecondsRealtime",
    "WaitUntil",
    "WaitWhile",
    "find_object_of_type",
    "find_objects_of_type",
]
