"""A queue that gives the lowest priority first."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class PriorityQueue(Generic[T]):
    """Items of equal priority leave in the order in which they came. Items are never compared."""

    _fl_per_instance = True

    def __init__(self) -> None:
        self._heap: list[tuple[Any, int]] = []
        #: The items by ticket. The heap may still hold the tickets of removed ones.
        self._items: dict[int, T] = {}
        self._tickets = 0

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        """The items in the order in which they would leave."""
        return iter([self._items[ticket] for _, ticket in sorted(self._live_entries())])

    def push(self, item: T, priority: Any) -> int:
        """Add an item. Priorities are numbers or tuples. Returns a ticket for `remove`."""
        if priority != priority:
            raise ValueError("A priority cannot be nan.")
        self._tickets += 1
        entry = priority, self._tickets
        try:
            heapq.heappush(self._heap, entry)
        except TypeError:
            self._rebuild()
            raise TypeError(f"The priority {priority!r:.80} cannot be put in order.") from None
        self._items[self._tickets] = item
        return self._tickets

    def pop(self) -> T:
        """Take out the first item. Raises IndexError if there is none."""
        item = self._items.pop(self._first()[1])
        heapq.heappop(self._heap)
        return item

    def peek(self) -> T:
        """The first item. Raises IndexError if there is none."""
        return self._items[self._first()[1]]

    def peek_priority(self) -> Any:
        """The priority of the first item. Raises IndexError if there is none."""
        return self._first()[0]

    def remove(self, ticket: int) -> bool:
        """Take out the item that `push` gave this ticket for. False if it has left already."""
        if ticket not in self._items:
            return False
        del self._items[ticket]
        if len(self._heap) > 2 * len(self._items):
            self._rebuild()
        return True

    def clear(self) -> None:
        """Take out every item."""
        self._heap.clear()
        self._items.clear()

    def _first(self) -> tuple[Any, int]:
        if not self._items:
            raise IndexError("The priority queue is empty.")
        while self._heap[0][1] not in self._items:
            heapq.heappop(self._heap)
        return self._heap[0]

    def _live_entries(self) -> list[tuple[Any, int]]:
        return [entry for entry in self._heap if entry[1] in self._items]

    def _rebuild(self) -> None:
        self._heap = self._live_entries()
        heapq.heapify(self._heap)
