"""What keeps assets in memory: handles, and a budget for those that nothing uses.

The database itself holds assets weakly. So whatever a scene or a script refers to stays, and
whatever falls out of the budget with nothing referring to it is freed at once.
"""

from __future__ import annotations

import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from footlight.assets.asset import Asset, main_asset
from footlight.errors import FootlightError

A = TypeVar("A", bound=Asset)


@dataclass(slots=True)
class _Slot:
    asset: Asset | None = None
    generation: int = 0
    count: int = 0


class Handle(Generic[A]):
    """One counted claim on an asset, which keeps it loaded. Use it in `with`, or `release` it."""

    def __init__(self, cache: AssetCache, slot: _Slot) -> None:
        self._cache = cache
        self._slot = slot
        self._generation = slot.generation

    @property
    def valid(self) -> bool:
        """False once this handle was released, or its asset dropped."""
        return self._generation == self._slot.generation

    @property
    def asset(self) -> A:
        """The asset. A stale handle raises, and never gives another asset."""
        if not self.valid:
            raise FootlightError("This handle was released, or its asset was unloaded.")
        return self._slot.asset  # type: ignore[return-value]

    def release(self) -> None:
        """Give up the claim. Doing so twice is harmless."""
        with self._cache.lock:
            if self.valid:
                self._generation = -1
                self._cache._release(self._slot)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()


class AssetCache:
    """Holds the assets that have handles, and the most recently used others up to `budget`."""

    def __init__(self, budget: int) -> None:
        self.lock = threading.RLock()
        self.used_bytes = 0
        self._budget = budget
        self._recent: OrderedDict[int, tuple[Asset, int]] = OrderedDict()
        self._slots: dict[int, _Slot] = {}
        self._free: list[_Slot] = []

    @property
    def budget(self) -> int:
        """The most bytes kept for assets that nothing else holds."""
        return self._budget

    @budget.setter
    def budget(self, size: int) -> None:
        with self.lock:
            self._budget = size
            self._trim()

    def touch(self, asset: Asset) -> None:
        """Note that a file's asset was just used, or has changed in size."""
        with self.lock:
            self.forget(asset)
            size = asset.memory_bytes
            if id(asset) not in self._slots and size <= self._budget:
                self._recent[id(asset)] = asset, size
                self.used_bytes += size
                self._trim()

    def forget(self, asset: Asset) -> None:
        """Stop keeping an asset for the sake of a later use."""
        with self.lock:
            _, size = self._recent.pop(id(asset), (None, 0))
            self.used_bytes -= size

    def acquire(self, asset: A) -> Handle[A]:
        """A new handle, which adds one to the asset's reference count."""
        with self.lock:
            slot = self._slots.get(id(asset))
            if slot is None:
                slot = self._slots[id(asset)] = self._free.pop() if self._free else _Slot()
                slot.asset = asset
                self.forget(asset)
            slot.count += 1
            return Handle(self, slot)

    def reference_count(self, asset: Asset) -> int:
        """How many valid handles an asset has."""
        slot = self._slots.get(id(asset))
        return slot.count if slot else 0

    def invalidate(self, asset: Asset) -> None:
        """Make all of an asset's handles stale."""
        with self.lock:
            if slot := self._slots.pop(id(asset), None):
                slot.asset, slot.count = None, 0
                slot.generation += 1
                self._free.append(slot)

    def release_all(self) -> None:
        """Make every handle stale. Their assets come under the budget."""
        with self.lock:
            for slot in list(self._slots.values()):
                slot.count = 1
                self._release(slot)

    def _release(self, slot: _Slot) -> None:
        slot.count -= 1
        if slot.count == 0 and (asset := slot.asset) is not None:
            self.invalidate(asset)
            self.touch(main_asset(asset))

    def _trim(self) -> None:
        while self.used_bytes > self._budget:
            _, (_, size) = self._recent.popitem(last=False)
            self.used_bytes -= size
