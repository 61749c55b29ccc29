"""A cache that forgets what was used longest ago."""

from __future__ import annotations

import math
from collections import OrderedDict
from collections.abc import Callable, Iterator, MutableMapping
from fractions import Fraction
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class LruCache(MutableMapping[K, V]):
    """A mapping of at most `capacity` entries, or of that much `weigh(value)` in all.

    Reading or writing a key is a use; `in`, `peek` and iterating are not. `on_evict(key, value)`
    is called for each entry that is pushed out, and not for one that is deleted or replaced.
    A value that is heavier than the whole capacity is evicted at once, and pushes out no other.
    """

    def __init__(
        self,
        capacity: float,
        *,
        weigh: Callable[[V], float] | None = None,
        on_evict: Callable[[K, V], object] | None = None,
    ) -> None:
        self._entries: OrderedDict[K, tuple[V, Any]] = OrderedDict()
        self._weigh = weigh
        self._on_evict = on_evict
        self._weight: Any = 0
        self.hits = self.misses = 0
        self.capacity = capacity

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[K]:
        """The keys as they are now, least recently used first."""
        return iter(list(self._entries))

    def __getitem__(self, key: K) -> V:
        try:
            self._entries.move_to_end(key)
        except KeyError:
            self.misses += 1
            raise
        self.hits += 1
        return self._entries[key][0]

    def __setitem__(self, key: K, value: V) -> None:
        weight: Any = 1 if self._weigh is None else self._weigh(value)
        if not 0 <= weight < math.inf:
            raise ValueError(f"A weight must be zero or more, not {weight!r}.")
        if key in self._entries:
            del self[key]
        if weight > self._capacity:
            self._report([(key, value)])
            return
        # Adding and taking away floats would let the total drift.
        exact = weight if type(weight) is int else Fraction(float(weight))
        self._entries[key] = value, exact
        self._weight += exact
        if self._weight > self._capacity:
            self._trim()

    def __delitem__(self, key: K) -> None:
        self._weight -= self._entries.pop(key)[1]

    @property
    def capacity(self) -> float:
        """Lowering it evicts at once."""
        return self._capacity

    @capacity.setter
    def capacity(self, capacity: float) -> None:
        if not capacity >= 0:
            raise ValueError(f"A cache's capacity must be zero or more, not {capacity!r}.")
        self._capacity = capacity
        self._trim()

    @property
    def weight(self) -> float:
        """The weight of all entries. With no `weigh`, their number."""
        return self._weight if type(self._weight) is int else float(self._weight)

    def peek(self, key: K, default: Any = None) -> Any:
        """The value of a key, without counting as a use."""
        return self._entries[key][0] if key in self._entries else default

    def get_or_create(self, key: K, create: Callable[[K], V]) -> V:
        """The value of a key, made by `create(key)` and stored if there is none."""
        if key in self._entries:
            return self[key]
        self.misses += 1
        value = self[key] = create(key)
        return value

    def values(self) -> list[V]:  # type: ignore[override]
        return [value for value, _ in self._entries.values()]

    def items(self) -> list[tuple[K, V]]:  # type: ignore[override]
        return [(key, value) for key, (value, _) in self._entries.items()]

    def clear(self) -> None:
        self._entries.clear()
        self._weight = 0

    def _trim(self) -> None:
        evicted = []
        while self.weight > self._capacity:
            key, (value, weight) = self._entries.popitem(last=False)
            self._weight -= weight
            evicted.append((key, value))
        self._report(evicted)

    def _report(self, evicted: list[tuple[K, V]]) -> None:
        """The cache is in order by now, so the hook may use it."""
        if self._on_evict is not None:
            for key, value in evicted:
                self._on_evict(key, value)
