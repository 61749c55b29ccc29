"""Events keyed by their class."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self, TypeVar

from footlight.patterns.census import enrol
from footlight.scripting import Event, Subscription
from footlight.scripting.events import emit_together
from footlight.world import World, current_world

E = TypeVar("E")


class EventBus:
    """Gives each published event to the listeners of its class, then to those of its bases.

    It behaves as an `Event` does for each class. `fl.Events` is the bus of the whole game.
    """

    owner = None

    def __init__(self, name: str = "EventBus") -> None:
        self.name = name
        self._events: dict[type, Event[[Any]]] = {}
        enrol(EventBus, self)

    def __deepcopy__(self, memo: object) -> Self:
        return type(self)(self.name)

    def subscribe(
        self,
        kind: type[E],
        callback: Callable[[E], object],
        *,
        owner: Any = None,
        once: bool = False,
    ) -> Subscription:
        """Listen for events of a class. A script's subscriptions end when it is destroyed."""
        if not isinstance(kind, type):
            raise TypeError(f"Expected the class of an event first, not {kind!r:.80}.")
        channels = self._channels()
        if kind not in channels:
            channels[kind] = Event(kind.__name__)
        return channels[kind].subscribe(callback, owner=owner, once=once)

    def unsubscribe(self, kind: type[E], callback: Callable[[E], object]) -> None:
        """Stop listening. It does nothing if the callback was not."""
        if event := self._channels().get(kind):
            event.unsubscribe(callback)

    def publish(self, event: object) -> None:
        """Call the event's listeners, before returning."""
        if isinstance(event, type):
            raise TypeError(f"Publish an event, not its class: publish({event.__name__}()).")
        channels = self._channels()
        heard = [channels[kind] for kind in type(event).__mro__ if kind in channels]
        if heard:
            emit_together(heard, event)

    def listeners(self) -> dict[type, list[Subscription]]:
        """The subscriptions of each class that has any."""
        return {kind: event.subscriptions for kind, event in self._channels().items() if len(event)}

    def clear(self) -> None:
        """End every subscription."""
        for event in self._channels().values():
            event.clear()

    def _channels(self) -> dict[type, Event[[Any]]]:
        return self._events


class _WorldBus(EventBus):
    def __init__(self, world: World) -> None:
        super().__init__("Events")


class _CurrentBus(EventBus):
    """The running game's own bus. Each game starts with no listeners."""

    def __init__(self) -> None:
        self.name = "Events"

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _channels(self) -> dict[type, Event[[Any]]]:
        return current_world().service(_WorldBus)._events


Events: EventBus = _CurrentBus()
