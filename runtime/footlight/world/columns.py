"""Parallel numpy arrays that grow together."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Column(NamedTuple):
    """The type of one array, and what its unused rows hold."""

    dtype: Any
    default: Any = 0
    width: int = 1


def as_items(array: NDArray[Any]) -> NDArray[Any]:
    """A view in which each row is one item, which numpy moves several times faster."""
    return array if array.ndim == 1 else array.view(f"V{array.itemsize * array.shape[1]}")[:, 0]


def index_of(rows: NDArray[np.int32]) -> Any:
    """What picks these rows, which are in rising order, soonest: a slice, if they have no gap."""
    if len(rows) and rows.item(-1) - rows.item(0) == len(rows) - 1:
        return slice(rows.item(0), rows.item(-1) + 1)
    return rows.astype(np.intp)


class Columns:
    """`arrays` holds the numpy arrays by name, and `cells` a flat memoryview of each.

    A memoryview reads or writes one value several times faster than numpy does. Growing replaces
    both; the old ones stay valid but go stale.
    """

    def __init__(self, layout: dict[str, Column]) -> None:
        self.layout = layout
        self.arrays = SimpleNamespace()
        self.cells: dict[str, Any] = {}
        self.capacity = 0
        self.count = 1
        self.reserve(64)

    def reserve(self, capacity: int) -> None:
        """Make room for at least this many rows."""
        if capacity <= self.capacity:
            return
        capacity = max(capacity, self.capacity + self.capacity // 2)
        for name, (dtype, default, width) in self.layout.items():
            array = np.zeros((capacity, width) if width > 1 else capacity, dtype)
            if self.capacity:
                array[: self.capacity] = getattr(self.arrays, name)
            if np.any(default):
                array[self.capacity] = default
                as_items(array)[self.capacity :] = as_items(array)[self.capacity]
            setattr(self.arrays, name, array)
            self.cells[name] = array.reshape(-1).data
        self.capacity = capacity

    @property
    def nbytes(self) -> int:
        """The memory that the arrays take."""
        return sum(cells.nbytes for cells in self.cells.values())
