"""The base class of scripts, and the life of each instance."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import GeneratorType
from typing import Any, ClassVar, Self, TypeVar

from footlight import fields
from footlight.errors import FootlightError, suggestion
from footlight.scripting.belongings import B, Belonging, Belongings, owner_for
from footlight.scripting.coroutine import Coroutine
from footlight.scripting.dispatcher import (
    AWAKE,
    DOOMED,
    ENABLED,
    FINISHED,
    GONE,
    HALTING,
    NO_SLOT,
    OWNER,
    ROUTINES,
    RUNNING,
    Dispatcher,
    Group,
)
from footlight.scripting.scheduler import Scheduler
from footlight.scripting.script_type import ScriptType
from footlight.scripting.timers import Timer
from footlight.scripting.waits import Routine
from footlight.world import Component, GameObject, World
from footlight.world.component import Tombstone
from footlight.world.transform import destroyed_transform

S = TypeVar("S")
F = TypeVar("F", bound=Callable[..., Any])


def optional_callback(function: F) -> F:
    """Mark an empty callback that exists for completion and `super()`, and is never called."""
    vars(function)["_fl_does_nothing"] = True
    return function


class Behaviour(Component, metaclass=ScriptType):
    """A script. Its annotated attributes are fields, which are saved and shown in the inspector.

    Class keywords: `execution_order` (lower runs first), `requires` (components to add with it)
    and `formerly` (names under which older scenes saved it).
    """

    execution_order: ClassVar[int] = 0

    _fl_declared: ClassVar[dict[str, Any]] = {}
    _fl_former_names: ClassVar[tuple[str, ...]] = ()
    _fl_reserved = ("enabled", "game_object", "transform")
    _fl_lively = _fl_is_script = True
    _fl_stored = None
    #: The kind of group that keeps its instances. A reload removes a dunder name with its cause.
    __fl_group__: ClassVar[type[Group]] = Group
    _fl_group: Group
    _fl_state: int
    #: The place in its group's members.
    _fl_slot: int

    def __init_subclass__(
        cls,
        *,
        execution_order: int | None = None,
        formerly: str | Iterable[str] = (),
        **options: Any,
    ) -> None:
        super().__init_subclass__(**options)
        cls._fl_former_names = (formerly,) if isinstance(formerly, str) else tuple(formerly)
        if execution_order is not None:
            cls.execution_order = execution_order

    def __new__(cls, *_: object, **__: object) -> Self:
        raise FootlightError(f"Make a {cls.__name__} with obj.add_component({cls.__name__}).")

    def __bool__(self) -> bool:
        return not self._fl_state & GONE

    @property
    def enabled(self) -> bool:
        """Whether it gets `start` and the per-frame callbacks while its object is active."""
        return bool(self._fl_checked_state() & ENABLED)

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        state, deferred = self._fl_checked_state(), self.game_object._world.deferred
        if deferred is not None:
            deferred.append(partial(setattr, self, "enabled", enabled))
            return
        self._fl_state = state | ENABLED if enabled else state & ~ENABLED
        self._fl_group.note_state(self)
        if state & AWAKE:
            self._fl_sync()

    @property
    def is_active_and_enabled(self) -> bool:
        """Whether it is between its `on_enable` and its `on_disable`."""
        return bool(self._fl_checked_state() & RUNNING)

    # Coroutines and timers

    def start_coroutine(self, routine: Routine | str) -> Coroutine | None:
        """Run a generator, or the method of that name, up to its first yield.

        It goes on until it ends or is stopped, or this script's object is deactivated. On an
        inactive object this logs an error and returns None.
        """
        generator = self._fl_method(routine)() if isinstance(routine, str) else routine
        return self._fl_service(Scheduler).start(self, generator)

    def stop_coroutine(self, routine: Coroutine | Routine | str) -> None:
        """Stop a coroutine by its handle or generator, or all of this script's of one name."""
        if isinstance(routine, Coroutine):
            routine.cancel()
            return
        if isinstance(routine, str):
            chosen = [c for c in self._fl_owned(Coroutine) if c.name.split(".")[-1] == routine]
        elif isinstance(routine, GeneratorType):
            chosen = self._fl_service(Scheduler).running(self, routine)
        else:
            raise TypeError(
                "stop_coroutine needs what start_coroutine returned, the generator or the "
                f"method's name, not {routine!r:.80}."
            )
        for coroutine in chosen:
            coroutine.cancel()

    def stop_all_coroutines(self) -> None:
        """Stop every coroutine that this script started."""
        for coroutine in self._fl_owned(Coroutine):
            coroutine.cancel()

    def invoke(self, method: Callable[[], object] | str, delay: float) -> Timer:
        """Call a method after `delay` scaled seconds, even if disabled or inactive by then."""
        return self._fl_invoke(method, delay, None)

    def invoke_repeating(
        self, method: Callable[[], object] | str, delay: float, interval: float
    ) -> Timer:
        """As `invoke`, and then every `interval` seconds."""
        return self._fl_invoke(method, delay, interval)

    def cancel_invoke(self, method: Callable[[], object] | str | None = None) -> None:
        """Cancel this script's pending calls of one method, or all its timers."""
        for timer in self._fl_timers(method):
            timer.cancel()

    def is_invoking(self, method: Callable[[], object] | str | None = None) -> bool:
        """Whether this script has a pending call of one method, or of any."""
        return bool(self._fl_timers(method))

    def _fl_method(self, method: Any) -> Any:
        found = getattr(self, method, None) if isinstance(method, str) else method
        if found is None and isinstance(method, str):
            hint = suggestion(method, dir(self))
            raise FootlightError(f"{type(self).__name__} has no method {method!r}.{hint}")
        return found

    def _fl_invoke(self, method: Any, delay: float, interval: float | None) -> Timer:
        scheduler = self._fl_service(Scheduler)
        callback = self._fl_method(method)
        owner = owner_for(callback, self)
        return Timer(scheduler, callback, delay, interval, False, owner)

    def _fl_timers(self, method: Any) -> list[Timer]:
        wanted = self._fl_method(method)
        return [each for each in self._fl_owned(Timer) if wanted in (None, each.callback)]

    def _fl_owned(self, kind: type[B]) -> list[B]:
        if not self._fl_state & OWNER:
            return []
        return self._fl_service(Belongings).of(self, kind)

    def _fl_service(self, kind: Callable[[World], S]) -> S:
        return self._fl_group.dispatcher.world.service(kind)

    def _fl_can_run(self) -> bool:
        state = self._fl_checked_state()
        # In a tree that is destroyed over several frames, it runs on until its turn comes.
        untold = state & (RUNNING | HALTING) == RUNNING and self.game_object.active_in_hierarchy
        return not state & DOOMED and (untold or self.game_object._live)

    # Callbacks. Only those that a class defines cost anything.

    @optional_callback
    def awake(self) -> None:
        """Called once, when its object is first active. Its fields are set by then."""

    @optional_callback
    def on_enable(self) -> None:
        """Called each time it becomes enabled and active."""

    @optional_callback
    def start(self) -> Any:
        """Called once, before its first update and after the `awake` of all made with it.

        It may be a coroutine.
        """

    @optional_callback
    def fixed_update(self) -> None:
        """Called at each fixed step."""

    @optional_callback
    def update(self) -> None:
        """Called once a frame."""

    @optional_callback
    def late_update(self) -> None:
        """Called once a frame, after every `update`."""

    @optional_callback
    def on_disable(self) -> None:
        """Called each time it stops being enabled and active."""

    @optional_callback
    def on_destroy(self) -> None:
        """Called when it is destroyed, if it was ever awake."""

    @optional_callback
    def on_validate(self) -> None:
        """Called by the editor after a field is edited, and when the scene or a script loads."""

    @optional_callback
    def on_application_quit(self) -> None:
        """Called when the game ends, before `on_disable` and `on_destroy`."""

    @optional_callback
    def on_reload(self) -> None:
        """Called when its script has been reloaded in a running game."""

    @optional_callback
    def on_transform_parent_changed(self) -> None:
        """Called when its object or an ancestor gets a new parent."""

    @optional_callback
    def on_pool_get(self) -> None:
        """Called each time a GameObjectPool lends its object, after `on_enable`."""

    @optional_callback
    def on_pool_release(self) -> None:
        """Called each time its object goes back to a GameObjectPool, before `on_disable`."""

    @optional_callback
    def on_draw_gizmos(self) -> None:
        """Called by the editor to draw in the Scene view."""

    @optional_callback
    def on_draw_gizmos_selected(self) -> None:
        """As `on_draw_gizmos`, only while its object is selected."""

    # How the world drives it

    def _fl_checked_state(self) -> int:
        if self._fl_state & GONE:
            Tombstone.__index__(self.game_object._entity)
        return self._fl_state

    @classmethod
    def _fl_new(cls, game_object: GameObject, group: Group) -> Self:
        behaviour = object.__new__(cls)
        behaviour.game_object = game_object
        behaviour.transform = game_object.transform
        behaviour._fl_group = group
        behaviour._fl_state = ENABLED
        behaviour._fl_slot = NO_SLOT
        group.furnish(behaviour)
        if cls.__init__ is not object.__init__:
            try:
                cls.__init__(behaviour)
            except Exception as error:
                group.report(error, "__init__")
                behaviour._fl_state = 0
        return behaviour

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        group = game_object._world.service(Dispatcher).group(cls)
        for name in values:
            if name not in group.plan.schema.all and not hasattr(cls, name):
                fields.refuse_field(cls, name)
        values = group.plan.checked(values)
        behaviour = cls._fl_new(game_object, group)
        try:
            for name, value in values.items():
                setattr(behaviour, name, value)
        except BaseException:
            group.release(behaviour, Tombstone(cls.__name__))
            raise
        return behaviour

    def _fl_clone(self, game_object: GameObject) -> Self:
        twin = self._fl_new(game_object, self._fl_group)
        twin._fl_state &= self._fl_state
        if not twin._fl_state:
            self._fl_group.note_state(twin)
        for name in self._fl_group.plan.shared:
            setattr(twin, name, getattr(self, name))
        return twin

    def _fl_copy_links(self, original: Self, copies: dict[int, Any]) -> None:
        for name in self._fl_group.plan.copied:
            value = getattr(original, name)
            if value is None or isinstance(value, fields.Referable):
                setattr(self, name, copies.get(id(value), value))
            else:
                setattr(self, name, copy.deepcopy(value, copies))

    def _fl_copies_by_columns(self) -> bool:
        return self._fl_group.copies_by_columns(self)

    def _fl_order(self) -> int:
        return self._fl_group.order

    def _fl_sync(self) -> None:
        # Each callback may change anything, so the state is set first and read again after.
        group, state = self._fl_group, self._fl_state
        live = not state & DOOMED and self.game_object._live
        if live and not state & AWAKE:
            if not group.dispatcher.world.playing:
                return  # Made by a button in the editor, where nothing wakes.
            self._fl_state = state | AWAKE
            if group.listens:
                group.dispatcher.on_listener(self.game_object)
            if "awake" in group.callbacks:
                if not group.call(self, "awake"):
                    self._fl_state &= ~ENABLED
                    group.note_state(self)
                self._fl_sync()
                return
        if live and state & ENABLED:
            if not state & RUNNING:
                self._fl_state |= RUNNING
                if group.scheduled:
                    group.dispatcher.enlist(self)
                if "on_enable" in group.callbacks:
                    group.call(self, "on_enable")
        elif state & ROUTINES and not live:
            self._fl_state = state & ~ROUTINES | HALTING
            self.stop_all_coroutines()
            self._fl_state &= ~HALTING
            self._fl_sync()
        elif state & RUNNING:
            self._fl_state &= ~RUNNING
            group.dispatcher.dismiss(self)
            if "on_disable" in group.callbacks:
                group.call(self, "on_disable")

    def _fl_reparented(self) -> None:
        if self._fl_state & (AWAKE | DOOMED) == AWAKE and self.game_object._live:
            self._fl_group.call(self, "on_transform_parent_changed")

    def _fl_doom(self) -> None:
        self._fl_state |= DOOMED
        self._fl_sync()

    def _fl_finish(self) -> None:
        self._fl_doom()
        state = self._fl_state
        self._fl_state = state | FINISHED
        if state & (AWAKE | FINISHED) == AWAKE:
            self._fl_group.call(self, "on_destroy")

    def _fl_release(self, tombstone: Tombstone) -> None:
        self._fl_group.release(self, tombstone)
        if self._fl_state & OWNER:
            self._fl_state |= DOOMED
            for item in self._fl_owned(Belonging):
                item.cancel()
        self._fl_state = DOOMED | FINISHED | GONE
        if tombstone.of_component:
            # Its object lives on, so it is given a destroyed one to raise in its place.
            self.game_object = GameObject._destroyed(self.game_object._world, tombstone)
            self.transform = destroyed_transform(self.game_object)
