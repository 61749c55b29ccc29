"""What ends with a script: its coroutines, its timers and its subscriptions."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from footlight.places import bare_function, source_of
from footlight.profiling import marker
from footlight.scripting.dispatcher import DOOMED, OWNER, RUNNING
from footlight.scripting.script_type import ScriptType
from footlight.world import World
from footlight.world.entities import DOOMED as OBJECT_DOOMED

_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Belonging:
    """Something that runs on behalf of a script, or of the whole game if `owner` is None."""

    __slots__ = ()
    owner: Any

    def cancel(self) -> None:
        """End it. Ending it again does nothing."""
        raise NotImplementedError


B = TypeVar("B", bound=Belonging)


class Belongings:
    """One world's belongings by owner. Scripts hold only a bit that says that they have some."""

    def __init__(self, world: World) -> None:
        self._by_owner: dict[int, dict[Any, None]] = {}

    def add(self, item: Belonging) -> None:
        items = self._by_owner.get(id(item.owner))
        if items is None:
            if item.owner is not None:
                item.owner._fl_state = item.owner._fl_checked_state() | OWNER
            items = self._by_owner[id(item.owner)] = {}
        items[item] = None

    def remove(self, item: Belonging) -> None:
        items = self._by_owner[id(item.owner)]
        del items[item]
        if not items:
            del self._by_owner[id(item.owner)]

    def of(self, owner: object, kind: type[B]) -> list[B]:
        """One owner's belongings of one kind, oldest first."""
        # Copied first, since an event that is garbage takes its subscriptions out at any time.
        return [item for item in list(self._by_owner.get(id(owner), ())) if isinstance(item, kind)]

    def every(self, kind: type[B]) -> list[B]:
        """All of one kind, owner by owner."""
        owned = map(list, list(self._by_owner.values()))
        return [item for items in owned for item in items if isinstance(item, kind)]

    def close(self) -> None:
        for item in self.every(Belonging):
            item.cancel()


def owner_for(callback: Callable[..., Any], given: Any = None) -> Any:
    """The script that a callback ends with: `given`, or else the callback's own `self`."""
    if not callable(callback):
        raise TypeError(
            f"Expected a function, not {callback!r:.80}. Pass `self.method`, without brackets."
        )
    function = bare_function(callback)
    if getattr(getattr(function, "__code__", None), "co_flags", 0) & _SUSPENDS:
        raise TypeError(
            f"{name_of(function)} is a coroutine, so calling it would do nothing. "
            "Pass a function that gives it to start_coroutine."
        )
    if given is not None:
        if not isinstance(type(given), ScriptType):
            raise TypeError(f"An owner is a Behaviour, not {given!r:.80}.")
        return given
    found = getattr(function, "__self__", None)
    cells = getattr(function, "__closure__", None)
    if found is None and cells and "self" in function.__code__.co_freevars:
        found = cells[function.__code__.co_freevars.index("self")].cell_contents
    return found if isinstance(type(found), ScriptType) else None


def is_leaving(owner: Any) -> bool:
    """Whether `destroy` has been called on a script or its object."""
    if owner is None or owner._fl_state & RUNNING:
        return False
    holder = owner.game_object
    return bool(
        owner._fl_state & DOOMED or holder._world.entities.flags[holder._entity] & OBJECT_DOOMED
    )


def name_of(callback: object) -> str:
    """What the console, the profiler and the Runtime panel call a callback."""
    function = bare_function(callback)
    return getattr(function, "__qualname__", None) or type(function).__qualname__


def marker_of(callback: object) -> int:
    """The profiler's marker for a callback."""
    return marker(name_of(callback), "Scripts", source_of(callback))
