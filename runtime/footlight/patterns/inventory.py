"""Slots that hold stacks of items."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Generic, Self, TypeVar

from footlight.patterns.copying import rebound
from footlight.patterns.slots import Slots, Stack
from footlight.scripting import Event

T = TypeVar("T")


class Inventory(Generic[T]):
    """Equal items stack. No operation makes or loses an item: each returns how many it moved.

    A stack holds at most `max_stack`, which is a number or a function of the item. An item that
    has a `max_stack` attribute of its own goes by that.
    """

    _fl_per_instance = True

    def __init__(self, size: int = 20, max_stack: int | Callable[[T], int] = 99) -> None:
        self._slots: Slots[T] = Slots([None] * _checked_amount(size))
        self._max_stack = max_stack
        #: Emitted with the index of each slot that changed, once an operation is complete.
        self.changed: Event[[int]] = Event("Inventory.changed")

    def __len__(self) -> int:
        return len(self._slots.stacks)

    def __getitem__(self, slot: int) -> Stack[T] | None:
        return self._slots.stacks[self._checked_slot(slot)]

    def __iter__(self) -> Iterator[Stack[T] | None]:
        return iter(self.slots)

    def __contains__(self, item: T) -> bool:
        return self.count(item) > 0

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = type(self)(len(self), rebound(self._max_stack, memo))
        twin._slots = Slots(self._slots.stacks)
        return twin

    @property
    def slots(self) -> list[Stack[T] | None]:
        """A new list of what each slot holds. A saved game can hold it, for `restore`."""
        return self._slots.stacks.copy()

    def count(self, item: T) -> int:
        """How many of an item it holds."""
        return sum(stack.amount for _, stack in self._slots.holding(item))

    def room_for(self, item: T) -> int:
        """How many more of an item would fit."""
        limit = self.stack_limit(item)
        in_stacks = sum(_room(stack, item, limit) for _, stack in self._slots.holding(item))
        return in_stacks + limit * self._slots.empty_count

    def stack_limit(self, item: T) -> int:
        """How many of an item fit in one slot."""
        limit: Any = getattr(item, "max_stack", self._max_stack)
        limit = limit(item) if callable(limit) else limit
        if item is None or operator.index(limit) < 1:
            raise ValueError(f"{item!r:.80} cannot be kept in stacks of {limit}.")
        return limit

    def add(self, item: T, amount: int = 1, *, partial: bool = True) -> int:
        """Fill its stacks, then empty slots. Without `partial`, add all or nothing."""
        left, limit = _checked_amount(amount), self.stack_limit(item)
        if not partial and self.room_for(item) < left:
            return 0
        changes: dict[int, Stack[T] | None] = {}
        empty = ((slot, None) for slot in self._slots.empty())
        for slot, stack in chain(self._slots.holding(item), empty):
            if not left:
                break
            if added := min(left, _room(stack, item, limit)):
                changes[slot] = _with(stack, item, added)
                left -= added
        self._apply(changes)
        return amount - left

    def remove(self, item: T, amount: int = 1, *, partial: bool = False) -> int:
        """Take items from the last stacks first. Without `partial`, take all or nothing."""
        left = _checked_amount(amount)
        if not partial and self.count(item) < left:
            return 0
        changes: dict[int, Stack[T] | None] = {}
        for slot, stack in reversed(self._slots.holding(item)):
            if taken := min(left, stack.amount):
                changes[slot] = _with(stack, item, -taken)
                left -= taken
        self._apply(changes)
        return amount - left

    def take(self, slot: int, amount: int | None = None) -> Stack[T] | None:
        """Take up to `amount` out of one slot, or all. Returns what was taken."""
        stack, taken = self[slot], self._up_to(slot, amount)
        if stack is None or not taken:
            return None
        self._apply({slot: _with(stack, stack.item, -taken)})
        return Stack(stack.item, taken)

    def merge(
        self, source: int, target: int, amount: int | None = None, into: Inventory[T] | None = None
    ) -> int:
        """Move what fits from one slot to an empty or like one, here or `into` another."""
        other = self if into is None else into
        stack, there, moved = self[source], other[target], self._up_to(source, amount)
        if stack is None or (other is self and source == target):
            return 0
        moved = min(moved, _room(there, stack.item, other.stack_limit(stack.item)))
        if moved:
            left, arrived = _with(stack, stack.item, -moved), _with(there, stack.item, moved)
            self._exchange(source, left, other, target, arrived)
        return moved

    def move(
        self, source: int, target: int, amount: int | None = None, into: Inventory[T] | None = None
    ) -> int:
        """As `merge`, but a whole stack that meets another item changes places with it."""
        other = self if into is None else into
        stack, there = self[source], other[target]
        if stack is None or there is None or stack.item == there.item:
            return self.merge(source, target, amount, into)
        whole = self._up_to(source, amount) == stack.amount <= other.stack_limit(stack.item)
        if not whole or there.amount > self.stack_limit(there.item):
            return 0
        self._exchange(source, there, other, target, stack)
        return stack.amount

    def split(self, source: int, target: int | None = None, amount: int | None = None) -> int:
        """Move half a stack, or `amount`, to the slot `target` or to the first empty one."""
        stack = self[source]
        if target is None:
            target = next(self._slots.empty(), None)
        if stack is None or target is None:
            return 0
        return self.merge(source, target, stack.amount // 2 if amount is None else amount)

    def restore(self, slots: Iterable[Sequence[Any] | None]) -> None:
        """Replace all that it holds by (item, amount) pairs and Nones, as `slots` gave them.

        A stack may be over a limit that has been lowered since. Nothing is lost by that.
        """
        stacks = [Stack(pair[0], _checked_amount(pair[1])) if pair else None for pair in slots]
        if any(stacks[len(self) :]):
            raise ValueError(f"{len(stacks)} slots do not fit in an inventory of {len(self)}.")
        stacks = [stack if stack and stack.amount else None for stack in stacks]
        stacks += [None] * (len(self) - len(stacks))
        self._apply({n: stacks[n] for n in range(len(self)) if stacks[n] != self[n]})

    def _apply(self, changes: dict[int, Stack[T] | None]) -> None:
        for slot, stack in changes.items():
            self._slots.put(slot, stack)
        for slot in sorted(changes):
            self.changed.emit(slot)

    def _exchange(
        self, mine: int, kept: Stack[T] | None, other: Inventory[T], theirs: int, given: Any
    ) -> None:
        self._slots.put(mine, kept)
        other._slots.put(theirs, given)
        self.changed.emit(mine)
        other.changed.emit(theirs)

    def _up_to(self, slot: int, amount: int | None) -> int:
        stack = self[slot]
        held = stack.amount if stack else 0
        return held if amount is None else min(held, _checked_amount(amount))

    def _checked_slot(self, slot: int) -> int:
        if not 0 <= slot < len(self):
            raise IndexError(f"An inventory of {len(self)} slots has no slot {slot}.")
        return slot


def _checked_amount(amount: int) -> int:
    if not hasattr(amount, "__index__") or amount < 0:
        raise ValueError(f"Expected a whole number, 0 or more, not {amount!r:.80}.")
    return operator.index(amount)


def _room(stack: Stack[T] | None, item: T, limit: int) -> int:
    if stack is None:
        return limit
    return max(0, limit - stack.amount) if stack.item == item else 0


def _with(stack: Stack[T] | None, item: T, more: int) -> Stack[T] | None:
    """A slot's stack with more or fewer items."""
    if stack is None:
        return Stack(item, more)
    return Stack(stack.item, stack.amount + more) if stack.amount + more else None
