"""Calls `start` and the per-frame callbacks, class by class."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from footlight.places import PROJECT_CLASSES, source_of
from footlight.profiling import marker
from footlight.scripting.advice import review
from footlight.scripting.callbacks import CALLBACKS, CONTACT_CALLBACKS, MAY_YIELD, PER_FRAME
from footlight.scripting.script_type import FieldPlan
from footlight.world import Phase, World

if TYPE_CHECKING:
    from footlight.scripting.behaviour import Behaviour
    from footlight.world.component import Tombstone

# Bits of `Behaviour._fl_state`. RUNNING holds from on_enable until on_disable.
ENABLED, AWAKE, RUNNING, STARTED, DOOMED, FINISHED, GONE = (1 << bit for bit in range(7))
# ROUTINES: it may have coroutines. OWNER: it may have belongings of any kind.
ROUTINES, OWNER = 1 << 7, 1 << 8
# Its coroutines are being stopped, on the way to on_disable.
HALTING = 1 << 9
NO_SLOT = -1

_BY_ORDER = attrgetter("order")
_BY_GROUP_ORDER = attrgetter("_fl_group.order")


class Group:
    """One script class in one world, and its instances that get per-frame callbacks."""

    def __init__(self, dispatcher: Dispatcher, cls: type[Behaviour]) -> None:
        self.dispatcher = dispatcher
        self.cls = cls
        #: In order of enabling. A disabled one leaves None, so a running loop is not disturbed.
        self.members: list[Behaviour | None] = []
        self.holes = 0
        self.listed = False
        #: The fields whose values the last `read_class` has brought over by itself.
        self.carried: set[str] = set()
        self.read_class()

    def read_class(self) -> None:
        """Work out what the class defines."""
        cls = self.cls
        overrides = self.dispatcher.world.project.settings.execution_order
        self.order: int = overrides.get(cls.__name__, cls.execution_order)
        self.plan = FieldPlan(cls)
        #: The function and the profiler's marker of each callback that the class defines.
        self.callbacks: dict[str, tuple[Callable[..., Any], int]] = {}
        for name in CALLBACKS:
            function: Any = getattr(cls, name, None)
            if callable(function) and not hasattr(function, "_fl_does_nothing"):
                source = source_of(function)
                self.callbacks[name] = function, marker(f"{cls.__name__}.{name}", "Scripts", source)
        self.per_frame = not self.callbacks.keys().isdisjoint(PER_FRAME)
        self.scheduled = self.per_frame or "start" in self.callbacks
        self.listens = not self.callbacks.keys().isdisjoint(CONTACT_CALLBACKS)

    # Where the instances are kept. The group of a compiled class keeps them in columns.

    def furnish(self, behaviour: Behaviour) -> None:
        """Give a new instance its fields."""
        self.plan.set_defaults(behaviour)

    def add(self, behaviour: Behaviour) -> None:
        """Give an instance its per-frame callbacks from now on."""
        behaviour._fl_slot = len(self.members)
        self.members.append(behaviour)

    def remove(self, behaviour: Behaviour) -> None:
        self.members[behaviour._fl_slot] = None
        self.holes += 1
        behaviour._fl_slot = NO_SLOT

    def release(self, behaviour: Behaviour, tombstone: Tombstone) -> None:
        """Forget an instance that is being destroyed."""
        self.dispatcher.dismiss(behaviour)

    def note_state(self, behaviour: Behaviour) -> None:
        """An instance has been enabled or disabled."""

    def copies_by_columns(self, behaviour: Behaviour) -> bool:
        return False

    def hand_over(self) -> None:
        """Leave every instance as a plain Python object, for another kind of group to `take`."""

    def take(self, behaviour: Behaviour) -> None:
        behaviour._fl_group = self

    def call(self, behaviour: Behaviour, name: str, *arguments: Any) -> bool:
        """Call one callback, if the class defines it. An exception is logged and gives False."""
        callback = self.callbacks.get(name)
        if callback is None:
            return True
        profiler = self.dispatcher.world.profiler
        profiler.begin(callback[1])
        try:
            returned = callback[0](behaviour, *arguments)
            if returned is not None and name in MAY_YIELD and type(returned) is GeneratorType:
                behaviour.start_coroutine(returned)
        except Exception as error:
            self.report(error, name)
            return False
        finally:
            profiler.end()
        return True

    def call_all(self, name: str) -> None:
        """Call a per-frame callback on every member."""
        if self.holes * 4 > len(self.members):
            self._close_holes()
        calls = len(self.members) - self.holes
        if not calls:
            return
        function, marker_id = self.callbacks[name]
        profiler = self.dispatcher.world.profiler
        remaining = iter(self.members)
        profiler.begin(marker_id)
        while True:
            try:
                for behaviour in remaining:
                    if behaviour is not None:
                        function(behaviour)
                break
            except Exception as error:
                self.report(error, name)
        profiler.end(calls)

    def report(self, error: Exception, callback: str) -> None:
        source = source_of(getattr(self.cls, callback, None))
        self.dispatcher.world.log.exception(error, f"{self.cls.__name__}.{callback}", source)

    def _close_holes(self) -> None:
        kept = [behaviour for behaviour in self.members if behaviour is not None]
        for slot, behaviour in enumerate(kept):
            behaviour._fl_slot = slot
        self.members[:] = kept
        self.holes = 0


class Dispatcher:
    """One world's running scripts.

    An enabled script waits in `_pending` until the next flush starts it and adds it to its group.
    That is what leaves it out of the pass in which it was made.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.groups: dict[type, Group] = {}
        #: Told the object of each script that wakes or is reloaded with a contact callback.
        self.on_listener: Callable[[Any], None] = lambda _: None
        self._pending: dict[int, Behaviour] = {}
        self._passes: dict[str, list[Group]] = {name: [] for name in PER_FRAME}
        world.add_work(Phase.START, self._flush)
        world.add_work(Phase.QUIT, self._announce_quit)
        for name, phase in PER_FRAME.items():
            world.add_work(phase, partial(self._run_pass, name))

    def group(self, cls: type[Behaviour]) -> Group:
        found = self.groups.get(cls)
        if found is None:
            found = self.groups[cls] = self._kind_of_group(cls)(self, cls)
            # A project's own classes are reviewed as they are imported.
            if not hasattr(sys.modules.get(cls.__module__), PROJECT_CLASSES):
                review([cls], self.world.log)
        return found

    def _kind_of_group(self, cls: type[Behaviour]) -> Callable[[Dispatcher, Any], Group]:
        return cls.__fl_group__ if self.world.playing else Group

    def renew(self, old: Group) -> Group:
        """The group of a class that was reloaded, and may have gained or lost `@compiled`."""
        kind = self._kind_of_group(old.cls)
        if kind is type(old):
            old.read_class()
            return old
        FieldPlan(old.cls)  # Raises for a bad default, while nothing has changed yet.
        owners = [id(each.game_object) for each in self._instances(old.cls)]
        if len(set(owners)) < len(owners):
            raise ValueError("An object has two of this class, so it cannot be compiled.")
        old.hand_over()
        new = self.groups[old.cls] = kind(self, old.cls)
        new.listed = old.listed
        for name, groups in self._passes.items():
            self._passes[name] = [new if group is old else group for group in groups]
        for behaviour in self._instances(old.cls):
            behaviour._fl_slot = NO_SLOT
            new.take(behaviour)
        return new

    def _instances(self, cls: type[Behaviour]) -> list[Behaviour]:
        return [each for each in self.world.components(cls) if type(each) is cls]

    def enlist(self, behaviour: Behaviour) -> None:
        """Schedule a script that has just been enabled."""
        self._pending[id(behaviour)] = behaviour
        if not behaviour._fl_group.listed:
            self.list_group(behaviour._fl_group)

    def list_group(self, group: Group) -> None:
        """Give a group its place in the passes."""
        group.listed = True
        for name in group.callbacks.keys() & PER_FRAME:
            # A new list, since a pass may be running over the old one.
            self._passes[name] = sorted([*self._passes[name], group], key=_BY_ORDER)

    def dismiss(self, behaviour: Behaviour) -> None:
        """Take a script that has just been disabled off the schedule."""
        if behaviour._fl_slot == NO_SLOT:
            self._pending.pop(id(behaviour), None)
        else:
            behaviour._fl_group.remove(behaviour)

    def reschedule(self, groups: list[Group], instances: list[Behaviour]) -> None:
        """Follow classes that were reloaded, and may have other callbacks or another order."""
        for behaviour in instances:
            group, state = behaviour._fl_group, behaviour._fl_state
            if group.listens and behaviour:
                self.on_listener(behaviour.game_object)
            waiting = behaviour._fl_slot != NO_SLOT or id(behaviour) in self._pending
            if state & RUNNING and not waiting and group.per_frame:
                behaviour._fl_state |= STARTED
                self._pending[id(behaviour)] = behaviour
                group.listed = True
        for name, old in self._passes.items():
            listed = dict.fromkeys([*old, *(group for group in groups if group.listed)])
            self._passes[name] = sorted((g for g in listed if name in g.callbacks), key=_BY_ORDER)

    def close(self) -> None:
        for holder in (self.groups, self._pending, self._passes):
            holder.clear()

    def _flush(self) -> None:
        if self._pending:
            for behaviour in sorted(self._pending.values(), key=_BY_GROUP_ORDER):
                self._admit(behaviour)

    def _admit(self, behaviour: Behaviour) -> bool:
        """Start a pending script and add it to its group. False if it was disabled meanwhile."""
        group, key = behaviour._fl_group, id(behaviour)
        if key in self._pending and not behaviour._fl_state & STARTED:
            behaviour._fl_state |= STARTED
            if "start" in group.callbacks:
                group.call(behaviour, "start")
        if self._pending.pop(key, None) is None:
            return False
        if group.per_frame:
            group.add(behaviour)
        return True

    def _run_pass(self, name: str) -> None:
        if not self._pending:
            for group in self._passes[name]:
                group.call_all(name)
            return
        # Those made by a `start` of the last flush are started just before their first call.
        latecomers: dict[Group, list[Behaviour]] = {}
        for behaviour in self._pending.values():
            latecomers.setdefault(behaviour._fl_group, []).append(behaviour)
        for group in self._passes[name]:
            group.call_all(name)
            for behaviour in latecomers.get(group, ()):
                if self._admit(behaviour):
                    group.call(behaviour, name)

    def _announce_quit(self) -> None:
        groups = [each for each in self.groups.values() if "on_application_quit" in each.callbacks]
        if groups:
            active = [owner for owner in self.world.objects() if owner._lively and owner._live]
            scripts: list[Any] = [each for owner in active for each in owner._components]
            listening = [each for each in scripts if getattr(each, "_fl_group", None) in groups]
            for behaviour in sorted(listening, key=_BY_GROUP_ORDER):
                if behaviour:
                    behaviour._fl_group.call(behaviour, "on_application_quit")
