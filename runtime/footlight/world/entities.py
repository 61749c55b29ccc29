"""The rows that every object has: generation, state, pose and place in the hierarchy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from footlight.errors import FootlightError
from footlight.jobs import interpreted, kernel
from footlight.jobs.arrays import I32
from footlight.world.columns import Column, Columns, as_items, index_of

#: Row 0 is the parent of every top-level object. It also ends each list of siblings.
ROOT = 0
MAX_ENTITIES = 1 << 23
POSE_WIDTH = 5
IDENTITY_POSE = np.array([0.0, 0.0, 0.0, 1.0, 1.0]).data
UNTAGGED = "Untagged"
# Below this many rows the interpreter is quick enough, and nothing has to be loaded or compiled.
FEWEST_WORTH_A_KERNEL = 256
_FEWEST_WORTH_ARRAYS = 24

# Bits of the `flags` column. DOOMED is set on all that a pending destroy will take.
ALIVE, ACTIVE_SELF, DOOMED_SELF, DOOMED = 1, 2, 4, 8

_LAYOUT = {
    "generation": Column(np.uint32),
    "flags": Column(np.uint8),
    "active": Column(np.uint8),
    "layer": Column(np.uint8),
    "scene": Column(np.int32),
    # Which object of a scene or prefab this is, or is a copy of, so that it can follow a reload.
    "origin": Column(np.int32),
    "parent": Column(np.int32),
    "first_child": Column(np.int32),
    "next": Column(np.int32),
    # The first child's `previous` is the last child, so appending takes constant time.
    "previous": Column(np.int32),
}


@kernel
def _unlink(rows: I32, parent: I32, first_child: I32, following: I32, previous: I32) -> None:
    for entity in rows:
        above, earlier, later = parent[entity], previous[entity], following[entity]
        first = first_child[above]
        if first == entity:
            first_child[above] = later
        else:
            following[earlier] = later
        previous[later if later else first] = earlier


def _lengthened(items: list[Any], length: int, filler: Any) -> list[Any]:
    """The list itself with more items, or a new one where that is quicker to fill."""
    if length <= 4 * len(items):
        items.extend(repeat(filler, length - len(items)))
        return items
    longer = [filler] * length
    longer[: len(items)] = items
    return longer


class Entities(Columns):
    """Rows are reused but never move. A row's generation rises each time it is freed."""

    def __init__(self) -> None:
        # Untouched pages cost nothing, so reserving every row lets Transforms lie over theirs.
        self.poses = np.zeros((MAX_ENTITIES, POSE_WIDTH))
        self.poses[ROOT] = IDENTITY_POSE
        self.pose_cells: Any = self.poses.reshape(-1).data
        self.pose_address: int = self.poses.ctypes.data
        self.names: list[str] = []
        self.tags: list[str] = []
        #: The GameObject of each row, or None until one is asked for.
        self.objects: list[Any] = []
        #: Rises on each change to the hierarchy, a name, an active state or a set of components.
        self.version = 0
        #: The top-level transforms that have a cached basis, by their `id`.
        self.watched: dict[int, Any] = {}
        #: If it is a list, the entities whose active state changes are added to it.
        self.stirred: list[int] | None = None
        self._free: list[int] = []
        self._children: dict[int, list[int]] = {}
        #: The parent whose children were asked for last, and how many changes that list follows.
        self._listed = self._amendments = 0
        self._places: dict[int, int] = {}
        super().__init__(_LAYOUT)

    def check_room(self, capacity: int) -> None:
        if capacity > MAX_ENTITIES:
            raise FootlightError(f"A world holds at most {MAX_ENTITIES - 1:,} objects.")

    def reserve(self, capacity: int) -> None:
        self.check_room(capacity)
        super().reserve(capacity)
        self.capacity = min(self.capacity, MAX_ENTITIES)
        self.names = _lengthened(self.names, self.capacity, "")
        self.tags = _lengthened(self.tags, self.capacity, UNTAGGED)
        self.objects = _lengthened(self.objects, self.capacity, None)
        cells = self.cells
        self.generation, self.flags = cells["generation"], cells["flags"]
        self.active, self.layer, self.scene = cells["active"], cells["layer"], cells["scene"]
        self.parent, self.first_child = cells["parent"], cells["first_child"]
        self.next, self.previous, self.origin = cells["next"], cells["previous"], cells["origin"]

    def __len__(self) -> int:
        return self.count - 1 - len(self._free)

    @property
    def nbytes(self) -> int:
        return super().nbytes + self.poses[: self.count].nbytes

    def create(
        self, name: str, parent: int, active: bool, scene: int, pose: Any = IDENTITY_POSE
    ) -> int:
        """A new last child of `parent`."""
        if self._free:
            entity = self._free.pop()
        else:
            entity = self.count
            if entity == self.capacity:
                self.reserve(entity + 1)
            self.count = entity + 1
        start = entity * POSE_WIDTH
        self.pose_cells[start : start + POSE_WIDTH] = pose
        self.names[entity] = name
        self.scene[entity] = scene
        flags = ALIVE | ACTIVE_SELF if active else ALIVE
        if parent:
            flags |= self.flags[parent] & DOOMED
            active = active and self.active[parent]
        self.flags[entity] = flags
        if active:
            self.active[entity] = 1
        self.link(entity, parent)
        return entity

    def create_like(self, like: int, name: str, parent: int, scene: int) -> int:
        """A new last child of `parent`, with the pose, tag, layer and own state of `like`."""
        start = like * POSE_WIDTH
        pose = self.pose_cells[start : start + POSE_WIDTH]
        entity = self.create(name, parent, self.flags[like] & ACTIVE_SELF, scene, pose)
        self.tags[entity] = self.tags[like]
        if layer := self.layer[like]:  # A free row holds 0.
            self.layer[entity] = layer
        if origin := self.origin[like]:
            self.origin[entity] = origin
        return entity

    def create_many(
        self, count: int, like: int, name: str, parent: int, scene: int
    ) -> NDArray[np.int32]:
        """New last children of `parent`, with the pose, tag, layer and own state of `like`."""
        kept = max(0, len(self._free) - count)
        reused = sorted(self._free[kept:])
        start, stop = self.count, self.count + count - len(reused)
        self.check_room(stop)
        tag = self.tags[like]
        if stop > start:
            known = min(stop, len(self.names))
            self.names[start:known] = [name] * (known - start)
            self.tags[start:known] = [tag] * (known - start)
            self.names = _lengthened(self.names, stop, name)
            self.tags = _lengthened(self.tags, stop, tag)
            self.reserve(stop)
        names, tags = self.names, self.tags
        del self._free[kept:]
        self.count = stop
        made = np.arange(stop - count, stop, dtype=np.int32)
        made[: len(reused)] = reused
        for entity in reused:
            names[entity] = name
        for entity in reused if tag != UNTAGGED else ():
            tags[entity] = tag
        rows, arrays = index_of(made), self.arrays
        own, poses = self.flags[like] & ACTIVE_SELF, as_items(self.poses)
        poses[rows] = poses[like]
        arrays.flags[rows] = ALIVE | own | self.flags[parent] & DOOMED
        arrays.active[rows] = bool(own and (parent == ROOT or self.active[parent]))
        arrays.scene[rows] = scene
        for array, value in (
            (arrays.layer, self.layer[like]),
            (arrays.parent, parent),
            (arrays.origin, self.origin[like]),
        ):
            if value:  # A free row holds 0.
                array[rows] = value
        self.link_many(made, parent, rising=True)
        return made

    def free(self, entity: int) -> None:
        """Give a row back. The caller has unlinked it, or is freeing its parent too."""
        self.generation[entity] = (self.generation[entity] + 1) & 0xFFFFFFFF
        self.flags[entity] = self.active[entity] = self.layer[entity] = self.origin[entity] = 0
        self.parent[entity] = self.first_child[entity] = ROOT
        self.names[entity], self.tags[entity], self.objects[entity] = "", UNTAGGED, None
        self._free.append(entity)
        if self._children:
            self._children.pop(entity, None)

    def free_leaves(self, listed: list[int]) -> None:
        """Unlink and give back rows that have no children or components."""
        if len(listed) < _FEWEST_WORTH_ARRAYS:
            for entity in listed:
                self.unlink(entity)
                self.free(entity)
            return
        arrays, rows = self.arrays, np.array(listed, np.int32)
        links = arrays.parent, arrays.first_child, arrays.next, arrays.previous
        if len(rows) >= FEWEST_WORTH_A_KERNEL:
            _unlink(rows, *links)
        else:
            interpreted(_unlink)(listed, *(array.data for array in links))
        index = rows.astype(np.intp)
        arrays.generation[index] += 1
        for array in (arrays.flags, arrays.active, arrays.layer, arrays.origin, arrays.parent):
            array[index] = 0
        names, tags, objects = self.names, self.tags, self.objects
        for entity in listed:
            names[entity], tags[entity], objects[entity] = "", UNTAGGED, None
        self._free += listed
        self._children.clear()
        self.version += 1

    @contextmanager
    def freeing_in_order(self) -> Iterator[None]:
        """Have the rows that are freed within reused alike, in whatever order they are freed."""
        start = len(self._free)
        yield
        self._free[start:] = sorted(self._free[start:])

    def link(self, entity: int, parent: int, before: int = ROOT) -> None:
        """Put an unlinked entity among the children of `parent`: before a sibling, or last."""
        previous, first = self.previous, self.first_child[parent]
        self.parent[entity] = parent
        self.next[entity] = before
        if first:
            following = before or first
            previous[entity] = earlier = previous[following]
            previous[following] = entity
        else:
            previous[entity] = entity
        if first == before:
            self.first_child[parent] = entity
        elif first:
            self.next[earlier] = entity
        self.version += 1
        if self._children and (listed := self._list_to_amend(parent)) is not None:
            listed.insert(listed.index(before) if before else len(listed), entity)

    def link_many(self, rows: NDArray[np.int32], parent: int, rising: bool = False) -> None:
        """Make unlinked entities, whose `parent` is set already, its last children."""
        self._children.pop(parent, None)
        self.link(int(rows[0]), parent)
        for column, own, other in (
            (self.arrays.next, rows[:-1], rows[1:]),
            (self.arrays.previous, rows[1:], rows[:-1]),
        ):
            column[index_of(own) if rising else own] = other
        self.next[rows[-1]] = ROOT
        self.previous[self.first_child[parent]] = rows[-1]

    def unlink(self, entity: int) -> None:
        """Take an entity out of its parent's children."""
        parent, earlier, later = self.parent[entity], self.previous[entity], self.next[entity]
        first = self.first_child[parent]
        if first == entity:
            self.first_child[parent] = later
        else:
            self.next[earlier] = later
        self.previous[later or first] = earlier
        self.version += 1
        if self._children and (listed := self._list_to_amend(parent)) is not None:
            del listed[listed.index(entity) if later else -1]

    def _list_to_amend(self, parent: int) -> list[int] | None:
        """A loop that reads and changes the children by turns keeps their list. Any other goes."""
        if parent == self._listed and self._amendments:
            self._amendments -= 1
            return self._children.get(parent)
        self._children.pop(parent, None)
        return None

    def place_of(self, entity: int) -> int:
        """An entity's place among its siblings."""
        siblings, place = self.children(self.parent[entity]), self._places.get(entity)
        if siblings[-1] == entity:  # As each new child is.
            return len(siblings) - 1
        if place is None or siblings[place : place + 1] != [entity]:
            self._places.update(zip(siblings, range(len(siblings)), strict=True))
        return self._places[entity]

    def children(self, parent: int) -> list[int]:
        """The children in order. The list is shared, and good until the hierarchy changes."""
        self._listed, self._amendments = parent, 2
        found = self._children.get(parent)
        if found is None:
            found, following = [], self.next
            entity = self.first_child[parent]
            while entity:
                found.append(entity)
                entity = following[entity]
            self._children[parent] = found
        return found

    def subtree(self, top: int) -> list[int]:
        """`top` and all below it in hierarchy order: each parent before its children."""
        found = [top]
        first_child, following, parent = self.first_child, self.next, self.parent
        entity = first_child[top]
        while entity:
            found.append(entity)
            step = first_child[entity]
            while not step and entity != top:
                step, entity = following[entity], parent[entity]
            entity = step
        return found

    def walk(self, top: int) -> Iterator[int]:
        """`subtree`, for a search that may end early."""
        entity = top
        while entity:
            yield entity
            step = self.first_child[entity]
            while not step and entity != top:
                step, entity = self.next[entity], self.parent[entity]
            entity = step

    def ancestry(self, entity: int) -> Iterator[int]:
        """`entity`, its parent, and so on up to its top-level object."""
        while entity:
            yield entity
            entity = self.parent[entity]

    def handle(self, entity: int) -> int:
        """A number for this entity that no later user of its row will have."""
        return self.generation[entity] << 32 | entity

    def handles(
        self, entities: NDArray[np.int32], index: Any = None, out: Any = None
    ) -> NDArray[np.int64]:
        """The handle of each entity. `index` picks the same rows, if there is a quicker way."""
        generations = self.arrays.generation[entities if index is None else index]
        handles = np.empty(len(entities), np.int64) if out is None else out
        handles[:] = entities
        if np.count_nonzero(generations):
            handles |= generations.astype(np.int64) << 32
        return handles

    def alive(self, handles: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which of these handles name an entity that has not been destroyed."""
        rows, arrays = handles & 0xFFFFFFFF, self.arrays
        alive = arrays.generation.take(rows, mode="clip") == handles >> 32
        return alive & (arrays.flags.take(rows, mode="clip") != 0) & (rows < self.count)

    def from_handle(self, handle: int) -> int | None:
        """The entity of a handle, or None if it has been destroyed."""
        entity = handle & 0xFFFFFFFF
        alive = entity < self.count and self.flags[entity] and self.handle(entity) == handle
        return entity if alive else None
