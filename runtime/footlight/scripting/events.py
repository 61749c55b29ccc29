"""A list of listeners that is safe to change while it is being called."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Hashable
from typing import Any, Generic, ParamSpec, Self

from footlight.errors import FootlightError
from footlight.places import source_of
from footlight.scripting.belongings import (
    Belonging,
    Belongings,
    is_leaving,
    marker_of,
    name_of,
    owner_for,
)
from footlight.world import running_world

P = ParamSpec("P")

DEEPEST_DISPATCH = 50


class Subscription(Belonging):
    """One listener of one event."""

    __slots__ = ("_belongings", "_listeners", "_marker", "callback", "event_name", "once", "owner")

    def __init__(self, event: Event[...], callback: Any, owner: Any, once: bool) -> None:
        # It does not hold the event, which ends its subscriptions when nothing else holds it.
        self._listeners = event._listeners
        self.event_name = event.name
        self._marker: int | None = None
        #: None once it has ended.
        self.callback = callback
        #: The script that it ends with, or None.
        self.owner = owner
        self.once = once
        if owner is not None:
            self._belongings: Belongings = owner._fl_service(Belongings)
            self._belongings.add(self)
        self._listeners[_key(callback)] = self

    def __deepcopy__(self, memo: object) -> None:
        return None  # A clone's field must not point at the original's subscription.

    @property
    def done(self) -> bool:
        """Whether it has ended."""
        return self.callback is None

    def cancel(self) -> None:
        """Stop listening. In a dispatch, it is not called any more."""
        if self.callback is not None:
            del self._listeners[_key(self.callback)]
            self.callback = None
            if self.owner is not None:
                self._belongings.remove(self)


class Event(Generic[P]):
    """Listeners that `emit` calls in order of subscribing, as an `event` in C#.

    One that subscribes during an `emit` is called from the next on. One that raises is logged, and
    the others are still called.
    """

    _fl_per_instance = True

    def __init__(self, name: str = "") -> None:
        #: What the Runtime panel calls it.
        self.name = name
        self._listeners: dict[Any, Subscription] = {}
        self._depth = 0
        self._runaway = False

    def __set_name__(self, cls: type, name: str) -> None:
        self.name = self.name or f"{cls.__name__}.{name}"

    def __del__(self) -> None:
        if vars(self).get("_listeners"):
            self.clear()

    def __len__(self) -> int:
        return len(self._listeners)

    def __bool__(self) -> bool:
        return True

    def __iadd__(self, callback: Callable[P, object]) -> Self:
        self.subscribe(callback)
        return self

    def __isub__(self, callback: Callable[P, object]) -> Self:
        self.unsubscribe(callback)
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return type(self)(self.name)

    @property
    def subscriptions(self) -> list[Subscription]:
        """A new list of its subscriptions, oldest first."""
        return list(self._listeners.values())

    def subscribe(
        self, callback: Callable[P, object], *, owner: Any = None, once: bool = False
    ) -> Subscription:
        """Add a listener, unless it is one already. It ends when `owner` is destroyed.

        By default the owner is the script whose method it is, or whose `self` it uses.
        """
        owner = owner_for(callback, owner)
        known = self._listeners.get(_key(callback))
        return known or Subscription(self, callback, owner, once)

    def unsubscribe(self, callback: Callable[P, object]) -> None:
        """Remove a listener, if it is one."""
        if known := self._listeners.get(_key(callback)):
            known.cancel()

    def clear(self) -> None:
        """Remove every listener."""
        for subscription in self.subscriptions:
            subscription.cancel()

    def emit(self, *arguments: P.args, **options: P.kwargs) -> None:
        """Call the listeners, before returning."""
        if self._listeners:
            self._deliver(self.subscriptions, arguments, options)

    def _deliver(self, listeners: list[Subscription], arguments: Any, options: Any) -> None:
        if self._depth >= DEEPEST_DISPATCH:
            # The dispatches above this one end too, or each would go down the same way again.
            self._runaway = True
            raise FootlightError(f"An event's listeners send it again, {self._depth} deep.")
        world = running_world()
        profiler = world.profiler if world and world.profiler.recorder else None
        self._depth += 1
        try:
            for each in listeners:
                callback = each.callback
                if callback is None or self._runaway or is_leaving(each.owner):
                    continue
                if each.once:
                    each.cancel()
                if profiler:
                    each._marker = each._marker or marker_of(callback)
                    profiler.begin(each._marker)
                try:
                    callback(*arguments, **options)
                except Exception as error:
                    if world is None:
                        traceback.print_exception(error)
                    else:
                        during = f"the listener {name_of(callback)}"
                        world.log.exception(error, during, source_of(callback))
                if profiler:
                    profiler.end()
        finally:
            self._depth -= 1
            self._runaway = self._runaway and self._depth > 0


def emit_together(events: list[Event[[Any]]], argument: object) -> None:
    """`emit` several events as one, so that no listener is added between them."""
    listeners = [each for event in events for each in event._listeners.values()]
    events[0]._deliver(listeners, (argument,), {})


def _key(callback: object) -> object:
    return callback if isinstance(callback, Hashable) else id(callback)
