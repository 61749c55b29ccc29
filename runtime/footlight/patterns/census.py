"""The pools, buses and state machines that a world's scripts have made, for tools to list."""

from __future__ import annotations

from typing import Any, TypeVar
from weakref import WeakValueDictionary

from footlight.world import World, running_world

T = TypeVar("T")


class Census:
    """It keeps nothing alive."""

    def __init__(self, world: World) -> None:
        self._by_kind: dict[type, WeakValueDictionary[int, Any]] = {}

    def add(self, kind: type[T], thing: T) -> None:
        if kind not in self._by_kind:
            self._by_kind[kind] = WeakValueDictionary()
        self._by_kind[kind][id(thing)] = thing

    def every(self, kind: type[T]) -> list[T]:
        """Oldest first, without those whose script has been destroyed."""
        things = self._by_kind[kind].values() if kind in self._by_kind else ()
        return [thing for thing in things if thing.owner is None or thing.owner]


def enrol(kind: type[T], thing: T) -> None:
    """List something in the running game, if there is one."""
    if world := running_world():
        world.service(Census).add(kind, thing)
