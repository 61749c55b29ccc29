"""Classes that have one instance in a game. Each game starts with none."""

from __future__ import annotations

import threading
from typing import Any, ClassVar, TypeVar

from footlight.errors import FootlightError
from footlight.scenes import dont_destroy_on_load
from footlight.scripting import Behaviour, find_object_of_type
from footlight.scripting.belongings import is_leaving
from footlight.scripting.dispatcher import AWAKE, DOOMED
from footlight.world import World, current_world, destroy

T = TypeVar("T")

_making_registry = threading.Lock()


class Singletons:
    """One world's singletons, by class."""

    def __init__(self, world: World) -> None:
        self.instances: dict[type, Any] = {}
        self.locks: dict[type, threading.RLock] = {}
        self.unfinished: set[type] = set()

    def close(self) -> None:
        self.instances.clear()


def _registry() -> Singletons:
    with _making_registry:
        return current_world().service(Singletons)


class _Instance:
    """The one instance of the class."""

    def __get__(self, _: object, owner: type[T]) -> T:
        return owner._fl_instance()  # type: ignore[attr-defined]


class _InstanceOrNone:
    """The one instance of the class, or None."""

    def __get__(self, _: object, owner: type[T]) -> T | None:
        return owner._fl_find()  # type: ignore[attr-defined]


class Singleton(Behaviour, execution_order=-100):
    """A script of which one is alive at a time. A later one's object is destroyed unawakened.

    With the class keyword `persistent=True` its object outlives scene loads.
    """

    #: The one that is alive. It is awake, even when asked for from another's `awake`.
    instance: ClassVar[_Instance] = _Instance()
    #: As `instance`, but None where that raises because there is none.
    instance_or_none: ClassVar[_InstanceOrNone] = _InstanceOrNone()
    persistent: ClassVar[bool] = False

    def __init_subclass__(cls, *, persistent: bool | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if persistent is not None:
            cls.persistent = persistent

    @classmethod
    def _fl_instance(cls) -> Singleton:
        found = cls._fl_find()
        if found is None:
            raise FootlightError(
                f"There is no {cls.__name__}. Add one to an active object in the scene, or ask "
                f"for {cls.__name__}.instance_or_none."
            )
        return found

    @classmethod
    def _fl_find(cls) -> Singleton | None:
        world = current_world()
        if not world.playing:
            return find_object_of_type(cls)
        instances = world.service(Singletons).instances
        if found := instances.get(cls):
            return found
        for candidate in list(instances.values()):
            if isinstance(candidate, cls) and candidate:
                return candidate
        if found := find_object_of_type(cls):
            found._fl_sync()
        return instances.get(type(found)) or None

    def _fl_sync(self) -> None:
        waking = not self._fl_state & (AWAKE | DOOMED) and self.game_object._live
        if not (waking and self.game_object._world.playing) or self._fl_claim():
            super()._fl_sync()

    def _fl_claim(self) -> bool:
        """Become the one, or else be destroyed."""
        owner, instances = self.game_object, self._fl_service(Singletons).instances
        holder = instances.get(type(self))
        if holder and holder is not self and not is_leaving(holder):
            holds_the_first = holder.transform.is_child_of(owner.transform)
            destroy(self if holds_the_first or holder.game_object is owner else owner)
            return False
        instances[type(self)] = self
        if self.persistent and holder is not self:
            owner.set_parent(None)
            dont_destroy_on_load(owner)
        return True


class LazySingleton:
    """A plain class whose one instance is made, with no arguments, when first asked for.

    Any thread may ask. If `__init__` raises, the next to ask tries again.
    """

    instance: ClassVar[_Instance] = _Instance()

    @classmethod
    def _fl_instance(cls) -> LazySingleton:
        registry = _registry()
        if cls not in registry.instances:
            # A lock for each class, so that a slow `__init__` holds up no other singleton.
            with registry.locks.setdefault(cls, threading.RLock()):
                if cls in registry.unfinished:
                    raise FootlightError(f"{cls.__name__}.instance is used while it is being made.")
                if cls not in registry.instances:
                    registry.unfinished.add(cls)
                    try:
                        registry.instances[cls] = cls()
                    finally:
                        registry.unfinished.discard(cls)
        return registry.instances[cls]
