"""The events of controls: calls that a scene file holds, and listeners that code adds."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from footlight import fields
from footlight.errors import FootlightError, suggestion
from footlight.scripting import Behaviour, Event
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.world import Component, GameObject


@dataclass(frozen=True, eq=False)
class Call:
    """A method to call, or a field to set, on an object or on its component of some type.

    With no `arguments` it is given the event's own, if it takes them.
    """

    target: GameObject | None = None
    component: str = ""
    method: str = ""
    arguments: tuple[Any, ...] = ()

    def invoke(self, *given: Any) -> None:
        """Make the call. One that names nothing yet does nothing."""
        if not (self.target and self.method):
            return
        receiver: Any = self.target.get_component(self.component) if self.component else self.target
        if receiver is None:
            raise FootlightError(f"{self.target.name} has no {self.component}.")
        if self.method not in (known := callable_members(receiver)):
            name, hint = self.component or self.target.name, suggestion(self.method, known)
            raise FootlightError(f"{name} has no method or field {self.method!r} to call.{hint}")
        member, arguments = getattr(receiver, self.method), self.arguments or given
        if inspect.ismethod(member):
            result = member(*(arguments if self.arguments or _accepts(member, given) else ()))
            if inspect.isgenerator(result) and isinstance(receiver, Behaviour):
                receiver.start_coroutine(result)
        elif len(arguments) != 1:
            raise FootlightError(f"Setting {self.component}.{self.method} needs one argument.")
        else:
            field = fields.schema(receiver._fl_class()).saved.get(self.method)
            setattr(receiver, self.method, field.kind.coerce(*arguments) if field else arguments[0])


def _accepts(method: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    try:
        inspect.signature(method).bind(*arguments)
    except TypeError:
        return False
    return True


def callable_members(receiver: GameObject | Component) -> list[str]:
    """All that a Call may name: a component's own public methods, and then its fields."""
    if isinstance(receiver, GameObject):
        return ["set_active"]
    cls = receiver._fl_class()
    if cls is None:
        return []
    members = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
    methods = [
        name
        for name, value in members.items()
        if inspect.isfunction(value) and name[0] != "_" and not hasattr(Behaviour, name)
    ]
    return [*sorted(methods), *["enabled"] * ("enabled" in members), *fields.schema(cls).saved]


class UIEvent(tuple[Call, ...]):
    """An event field as it is read: its saved calls, with a door to its listeners."""

    _owner: EventSource
    _name: str

    def add_listener(self, listener: Callable[..., object]) -> None:
        """Have a function called, until it is removed or the script that it is of is destroyed."""
        self._owner._listeners(self._name).subscribe(listener)
        self._owner._listened()

    def remove_listener(self, listener: Callable[..., object]) -> None:
        """Remove a listener, if it is one."""
        self._owner._listeners(self._name).unsubscribe(listener)

    def remove_all_listeners(self) -> None:
        """Remove the listeners. The saved calls stay."""
        self._owner._listeners(self._name).clear()

    def invoke(self, *arguments: Any) -> None:
        """Make the saved calls, and then call the listeners. What they raise is logged."""
        owner = self._owner
        world, during = owner.game_object._world, f"{self._name} of {owner.name}"
        if not world.playing:
            return
        for call in self:
            try:
                call.invoke(*arguments)
            except Exception as error:
                world.log.exception(error, during)
        owner._listeners(self._name).emit(*arguments)

    def __iadd__(self, listener: Any) -> Self:  # type: ignore[override,misc]
        self.add_listener(listener)
        return self

    def __isub__(self, listener: Any) -> Self:
        self.remove_listener(listener)
        return self


def event_field(tooltip: str) -> Any:
    """Declare an event of a control."""
    return fields.field((), tooltip=tooltip)


Calls = tuple[Call, ...]


class EventSource(UIComponent):
    """A component with events, whose fields begin with `on_`. Assigning a function adds it."""

    __slots__ = ("_events", "_quiet")

    _events: dict[str, Event[...]]
    _quiet: bool
    _dirties_else = Dirty.NOTHING

    def _begin(self) -> None:
        self._events, self._quiet = {}, False

    def _listeners(self, name: str) -> Event[...]:
        return self._events.get(name) or self._events.setdefault(name, Event())

    def _listened(self) -> None:
        """A listener has been added."""

    def _emit(self, name: str, *arguments: Any) -> None:
        if self and not self._quiet:
            getattr(self, name).invoke(*arguments)

    def _set_quietly(self, name: str, value: Any) -> None:
        self._quiet = True
        try:
            setattr(self, name, value)
        finally:
            self._quiet = False

    def _fl_saved(self, name: str) -> Any:
        value = getattr(self, name)
        return tuple(value) if isinstance(value, UIEvent) else value

    def _fl_copies_by_columns(self) -> bool:
        return False

    @classmethod
    def _accessors(
        cls, name: str, read: Callable[[Any], Any], write: Callable[[Any, Any], None]
    ) -> tuple[Callable[[Any], Any], Callable[[Any, Any], None]]:
        if not name.startswith("on_"):
            return super()._accessors(name, read, write)

        def read_event(view: EventSource) -> UIEvent:
            event = UIEvent(read(view))
            event._owner, event._name = view, name
            return event

        def write_event(view: EventSource, value: Iterable[Call] | Callable[..., object]) -> None:
            if callable(value):
                read_event(view).add_listener(value)
            else:
                write(view, tuple(value) if isinstance(value, UIEvent) else value)

        return read_event, write_event
