"""States with enter, tick and exit, and a table of the changes between them."""

from __future__ import annotations

import copy
from collections import deque
from collections.abc import Callable, Hashable
from types import MethodType
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from footlight.errors import FootlightError, suggestion
from footlight.patterns.census import enrol
from footlight.patterns.copying import rebound
from footlight.scripting.belongings import owner_for
from footlight.world import Time

S = TypeVar("S", bound=Hashable)
Hook = Callable[..., object] | None

CHANGES_KEPT = 16
LONGEST_CHAIN = 1000


class State:
    """A base for a state that is written as a class."""

    def enter(self) -> None:
        """Called when the machine changes to it."""

    def tick(self) -> None:
        """Called by the machine's `tick` while it is current."""

    def exit(self) -> None:
        """Called when the machine leaves it."""


def _hook_of(handler: State, name: str) -> Hook:
    """A method that the state lacks is looked for at each call, since a reload may add it."""

    def call_if_defined(state: State, *arguments: Any) -> None:
        if getattr(type(state), name) is not getattr(State, name):
            getattr(state, name)(*arguments)

    method = getattr(handler, name)
    lacking = getattr(method, "__func__", None) is getattr(State, name)
    return MethodType(call_if_defined, handler) if lacking else method


class Change(NamedTuple):
    """One entry of a machine's history. `event` is None for a direct change."""

    time: float
    source: Any
    target: Any
    event: Any


class _Hooks(NamedTuple):
    enter: Hook = None
    tick: Hook = None
    exit: Hook = None


class _Transition(NamedTuple):
    target: Any
    action: Hook
    guard: Hook


class StateMachine(Generic[S]):
    """States and events are any hashable values, such as text or an enum's members.

    A change calls the old state's `exit`, the transition's `action` and the new state's `enter`.
    Whatever those ask of the machine waits until the change is complete, and is then done in
    order. If one raises, the change is still completed, and what waited is dropped.
    """

    #: The source of a transition that holds in every state that has none of its own.
    ANY: ClassVar[Any] = ...
    _fl_per_instance = True

    def __init__(self, name: str = "", *, owner: Any = None) -> None:
        self.name = name
        #: The script that the Runtime panel lists it under: by default that of its first hook.
        self.owner = owner
        #: The current state and the one before it. None before `start` and after `stop`.
        self.state: S | None = None
        self.previous: S | None = None
        #: The latest changes, oldest first.
        self.history: deque[Change] = deque(maxlen=CHANGES_KEPT)
        self._states: dict[Any, _Hooks] = {}
        self._table: dict[tuple[Any, Any], list[_Transition]] = {}
        self._hooks = _Hooks()
        self._requests: deque[Callable[[], object]] | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """The same table, not started, with the hooks of the clone that it is copied for."""
        twin = memo[id(self)] = type(self)(self.name, owner=memo.get(id(self.owner), self.owner))
        for state, hooks in self._states.items():
            if isinstance(holder := getattr(hooks.enter, "__self__", None), State):
                copy.deepcopy(holder, memo)
            twin._states[state] = _Hooks(*(rebound(hook, memo) for hook in hooks))
        for key, options in self._table.items():
            twin._table[key] = [
                _Transition(each.target, rebound(each.action, memo), rebound(each.guard, memo))
                for each in options
            ]
        return twin

    @property
    def time_in_state(self) -> float:
        """The scaled seconds since the last change."""
        return Time.time - self.history[-1].time if self.history else 0.0

    def add_state(
        self,
        state: S,
        handler: State | None = None,
        *,
        enter: Hook = None,
        tick: Hook = None,
        exit: Hook = None,
    ) -> Self:
        """Declare a state, with the methods of `handler` or with separate functions."""
        if state is None or state in self._states:
            raise FootlightError(f"A state needs a name of its own, not {state!r}.")
        if handler is not None:
            enter = enter or _hook_of(handler, "enter")
            tick = tick or _hook_of(handler, "tick")
            exit = exit or _hook_of(handler, "exit")
        self._adopt(enter, tick, exit)
        self._states[state] = _Hooks(enter, tick, exit)
        return self

    def add_transition(
        self, source: S, event: Hashable, target: S | None, action: Hook = None, guard: Hook = None
    ) -> Self:
        """In `source`, let `event` lead to `target`, if `guard` is absent or returns true.

        `action` and `guard` get the arguments of `fire`. With a target of None only the action is
        called. Of several transitions for one state and event, the first that may is taken.
        """
        for state in (source, target):
            if state is not None and state is not self.ANY:
                self._known(state)
        options = self._table.setdefault((source, event), [])
        if options and options[-1].guard is None:
            raise FootlightError(f"{source!r} has a transition for {event!r} already.")
        self._adopt(action, guard)
        options.append(_Transition(target, action, guard))
        return self

    def start(self, state: S) -> None:
        """Enter the first state. A machine that is running changes to it."""
        self.change(state)

    def change(self, state: S) -> None:
        """Go to a state, whatever the table says. The current one is left and entered again."""
        self._known(state)
        self._request(lambda: self._go(state, None, None, ()))

    def stop(self) -> None:
        """Leave the current state for none."""
        self._request(lambda: None if self.state is None else self._go(None, None, None, ()))

    def fire(self, event: Hashable, *arguments: Any) -> bool:
        """Take the transition for an event. False if there is none, or the event has to wait."""
        return bool(self._request(lambda: self._take(event, arguments)))

    def tick(self, *arguments: Any) -> None:
        """Call the current state's `tick`. Call this from `update`."""
        tick = self._hooks.tick
        if tick is not None and self._requests is None:
            tick(*arguments)

    def _request(self, work: Callable[[], object]) -> object:
        if self._requests is not None:
            self._requests.append(work)
            return None
        waiting = self._requests = deque[Callable[[], object]]()
        try:
            result = work()
            for _ in range(LONGEST_CHAIN):
                if not waiting:
                    return result
                waiting.popleft()()
            raise FootlightError(
                f"A state machine goes round in a circle through {self.state!r}: "
                f"{LONGEST_CHAIN} changes in a row each asked for another."
            )
        finally:
            self._requests = None

    def _take(self, event: Hashable, arguments: tuple[Any, ...]) -> bool:
        for source in (self.state, self.ANY) if self.state is not None else ():
            for target, action, guard in self._table.get((source, event), ()):
                if guard is None or guard(*arguments):
                    if target is not None:
                        self._go(target, event, action, arguments)
                    elif action is not None:
                        action(*arguments)
                    return True
        return False

    def _go(self, target: S | None, event: Any, action: Hook, arguments: tuple[Any, ...]) -> None:
        if not self.history:
            enrol(StateMachine, self)
        try:
            if self._hooks.exit is not None:
                self._hooks.exit()
            if action is not None:
                action(*arguments)
        finally:
            self.previous, self.state = self.state, target
            self._hooks = self._states.get(target, _Hooks())
            self.history.append(Change(Time.time, self.previous, target, event))
            if self._hooks.enter is not None:
                self._hooks.enter()

    def _known(self, state: object) -> None:
        if state not in self._states:
            hint = suggestion(str(state), map(str, self._states)) or " Add it with add_state."
            raise FootlightError(f"The state machine has no state {state!r}.{hint}")

    def _adopt(self, *hooks: Hook) -> None:
        for hook in hooks:
            if hook is not None:
                found = owner_for(hook)
                self.owner = found if self.owner is None else self.owner
