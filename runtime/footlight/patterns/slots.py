"""An inventory's row of slots, which finds an item or an empty slot without going through all."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")

_NO_KEY = None


class Stack(NamedTuple, Generic[T]):
    """What one slot holds."""

    item: T
    amount: int


class Slots(Generic[T]):
    """`stacks` is for reading. Every change goes through `put`."""

    def __init__(self, stacks: Iterable[Stack[T] | None]) -> None:
        self.stacks = list(stacks)
        self._filled = bytearray(len(self.stacks))
        #: The key under which each slot that is filled is listed, and the slots under each key.
        self._keys: dict[int, Hashable] = {}
        self._listed: dict[Hashable, set[int]] = {}
        for slot, stack in enumerate(self.stacks):
            self.put(slot, stack)

    def __reduce__(self) -> tuple[Any, ...]:
        return Slots, (self.stacks,)  # A key may be an address.

    def put(self, slot: int, stack: Stack[T] | None) -> None:
        if self._filled[slot]:
            key = self._keys.pop(slot)
            self._listed[key].remove(slot)
            if not self._listed[key]:
                del self._listed[key]
        self.stacks[slot], self._filled[slot] = stack, stack is not None
        if stack is not None:
            key = self._keys[slot] = _key_of(stack.item)
            self._listed.setdefault(key, set()).add(slot)

    def holding(self, item: T) -> list[tuple[int, Stack[T]]]:
        """The slots with an equal item, in order, and their stacks."""
        key, listed, stacks = _key_of(item), self._listed, self.stacks
        slots = self._keys if key is _NO_KEY else (*listed.get(key, ()), *listed.get(_NO_KEY, ()))
        return [(n, stack) for n in sorted(slots) if (stack := stacks[n]) and stack.item == item]

    def empty(self) -> Iterator[int]:
        """The empty slots, in order."""
        slot = -1
        while (slot := self._filled.find(0, slot + 1)) >= 0:
            yield slot

    @property
    def empty_count(self) -> int:
        return len(self.stacks) - len(self._keys)


def _key_of(item: object) -> Hashable:
    """What equal items share, and keep. One with an `__eq__` of its own may change, so has none."""
    equals = type(item).__eq__
    if equals is object.__eq__:
        return id(item)
    if equals is str.__eq__ or equals is int.__eq__:
        return item
    return _NO_KEY
