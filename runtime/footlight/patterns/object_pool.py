"""A pool of anything."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Self, TypeVar

from footlight.errors import FootlightError
from footlight.patterns.census import Census, enrol
from footlight.patterns.copying import rebound
from footlight.scripting.belongings import name_of, owner_for
from footlight.world import Component, GameObject, World, running_world
from footlight.world.entities import DOOMED

T = TypeVar("T")


class PoolError(FootlightError, ValueError):
    """Something was released that is not out on loan from that pool."""


class ObjectPool(Generic[T]):
    """Lends items, the last released first, and makes one with `create` when it has none.

    `on_get` and `on_release` are called with the item each time. At most `max_size` items are kept
    idle; `on_destroy` is called for the rest. `default_capacity` is how many `prewarm` makes.
    Without `collection_check` the pool does not remember what it has lent, only how much.
    """

    def __init__(
        self,
        create: Callable[[], T],
        on_get: Callable[[T], object] | None = None,
        on_release: Callable[[T], object] | None = None,
        on_destroy: Callable[[T], object] | None = None,
        collection_check: bool = True,
        default_capacity: int = 10,
        max_size: int = 10_000,
        *,
        name: str | None = None,
    ) -> None:
        #: The script whose `create` it is, or None.
        self.owner = owner_for(create)
        if max_size <= 0:
            raise ValueError(f"A pool's max_size must be 1 or more, not {max_size}.")
        self.name = name or name_of(create)
        self.default_capacity = default_capacity
        self.max_size = max_size
        #: How many gets found an idle item, and how many had to make one.
        self.hits = self.misses = 0
        #: The most that were out at once.
        self.peak = 0
        self._create, self._on_get = create, on_get
        self._on_release, self._on_destroy = on_release, on_destroy
        self._checks = collection_check
        self._idle: list[T] = []
        #: What is out, by `id`. Unchecked, it holds a None under a running number for each.
        self._out: dict[int, Any] = {}
        #: Whether its items are objects or components, which can be destroyed behind its back.
        self._mortal = False
        self._prune_at = 0
        if world := running_world():
            world.service(_Gauge)
        enrol(ObjectPool, self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        hooks = (self._create, self._on_get, self._on_release, self._on_destroy)
        create, on_get, on_release, on_destroy = (rebound(hook, memo) for hook in hooks)
        sizes = self.default_capacity, self.max_size
        return type(self)(
            create, on_get, on_release, on_destroy, self._checks, *sizes, name=self.name
        )

    @property
    def count_inactive(self) -> int:
        """How many are idle."""
        if self._mortal:
            self._idle[:] = [item for item in self._idle if not is_gone(item)]
        return len(self._idle)

    @property
    def count_active(self) -> int:
        """How many are out."""
        self._forget_destroyed()
        return len(self._out)

    @property
    def count_all(self) -> int:
        """How many are out or idle."""
        return self.count_active + self.count_inactive

    def get(self) -> T:
        """An idle item, or a new one. It is never an object that has been destroyed."""
        idle, out = self._idle, self._out
        while idle:
            item = idle.pop()
            if not (self._mortal and is_gone(item)):
                self.hits += 1
                break
        else:
            item = self._make()
            self.misses += 1
        if self._checks:
            out[id(item)] = item
        else:
            out[len(out)] = None
        if len(out) > self.peak:
            self.peak = len(out)
        if self._on_get is not None:
            self._on_get(item)
        return item

    def release(self, item: T) -> None:
        """Take an item back. Raises PoolError if it is not out, as when released twice."""
        try:
            del self._out[id(item) if self._checks else len(self._out) - 1]
        except KeyError:
            self._refuse(item)
            return
        if self._mortal and is_gone(item):
            return
        if self._on_release is not None:
            self._on_release(item)
        if len(self._idle) < self.max_size or self.count_inactive < self.max_size:
            self._idle.append(item)
        elif self._on_destroy is not None:
            self._on_destroy(item)

    @contextmanager
    def borrow(self) -> Iterator[T]:
        """`get` an item for a `with` block, and `release` it after."""
        item = self.get()
        try:
            yield item
        finally:
            self.release(item)

    def prewarm(self, count: int | None = None) -> None:
        """Make items until `count` are idle, or `default_capacity`. They get `on_release`."""
        wanted = min(self.default_capacity if count is None else count, self.max_size)
        for _ in range(wanted - self.count_inactive):
            item = self._make()
            if self._on_release is not None:
                self._on_release(item)
            self._idle.append(item)

    def clear(self) -> None:
        """Give up the idle items, with `on_destroy`. Those that are out can still be released."""
        while self._idle:
            item = self._idle.pop()
            if self._on_destroy is not None and not (self._mortal and is_gone(item)):
                self._on_destroy(item)

    def _make(self) -> T:
        item = self._create()
        if item is None or (self._checks and id(item) in self._out):
            raise PoolError(f"{self.name} must return a new item each time, not {item!r:.80}.")
        self._mortal = isinstance(item, GameObject | Component)
        if len(self._out) > self._prune_at:
            self._forget_destroyed()
        return item

    def _forget_destroyed(self) -> None:
        if self._mortal and self._checks:
            for key in [key for key, item in self._out.items() if is_gone(item)]:
                del self._out[key]
        self._prune_at = len(self._out) * 5 // 4

    def _refuse(self, item: T) -> None:
        if isinstance(item, GameObject | Component) and is_gone(item):
            return  # As with `destroy`, what is gone already needs nothing.
        if any(each is item for each in self._idle):
            raise PoolError(f"{item!r:.80} has been released already.")
        raise PoolError(f"{item!r:.80} is not out on loan from the pool {self.name}.")


def is_gone(item: Any) -> bool:
    """Whether an object or a component has been destroyed, or is about to be."""
    if type(item) is not GameObject:
        if not item or id(item) in item.game_object._world.reaper.doomed_components:
            return True
        item = item.game_object
    entity = item._entity
    return type(entity) is not int or item._world.entities.flags[entity] >= DOOMED


class _Gauge:
    """Tells the profiler how many items lie idle in a world's pools."""

    def __init__(self, world: World) -> None:
        self._world = world
        world.profiler.samplers.append(self._sample)

    def _sample(self) -> None:
        pools = self._world.service(Census).every(ObjectPool)
        self._world.profiler.count("Pooled objects", sum(len(pool._idle) for pool in pools))
