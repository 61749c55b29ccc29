"""Many objects at once, held as an array of handles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from footlight.world.column_access import write_fields
from footlight.world.component import Tombstone
from footlight.world.game_object import GameObject

if TYPE_CHECKING:
    from footlight.world.world import World


class Crowd(Sequence[GameObject]):
    """The objects that `instantiate_many` made. Each GameObject is made when first asked for.

    A slice, an array of indices or a mask gives a smaller crowd.
    """

    def __init__(self, world: World, name: str, handles: NDArray[np.int64]) -> None:
        self._world = world
        self._name = name
        self.handles = handles

    def __len__(self) -> int:
        return len(self.handles)

    def __repr__(self) -> str:
        return f"Crowd({len(self):,} of {self._name!r})"

    def __deepcopy__(self, memo: object) -> Crowd:
        return Crowd(self._world, self._name, self.handles.copy())

    def __getitem__(self, index: Any) -> Any:
        handles = self.handles[index]
        if isinstance(handles, np.ndarray):
            return Crowd(self._world, self._name, handles)
        found = self._world.from_handle(int(handles))
        return found or GameObject._destroyed(self._world, Tombstone(self._name))

    def set(self, kind: type, /, **values: Any) -> None:
        """Set fields of one component on all: each to one value, or to an array with a row each.

        Destroyed objects are passed over.
        """
        alive = self._world.entities.alive(self.handles)
        write_fields(self._world, kind, self.handles & 0xFFFFFFFF, alive, values)
