"""Building and tearing down a scene's objects in small steps, so that a frame can hold a few."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from footlight.scenes.builder import Builder
from footlight.scenes.format import SceneData
from footlight.scenes.prefabs import Prefabs, follow_scene
from footlight.scenes.prefabs.following import mark_scene
from footlight.world import World
from footlight.world.component import Stored
from footlight.world.dismantling import dismantle
from footlight.world.entities import ACTIVE_SELF, ROOT

#: How often a teardown goes back for objects that `on_destroy` made meanwhile.
_MOST_PASSES = 8


class Stage:
    """A scene that is being built. It is outside the hierarchy and inactive until `show`."""

    def __init__(self, world: World, data: SceneData, handle: int) -> None:
        self._world = world
        self._data = data
        #: `build` gives it its records.
        self._expanded = replace(data, records=[])
        self._handle = handle
        self.builder = Builder(world, self._expanded, isolated=True)
        # Rows, in a form that `show` can hand to numpy as it is.
        self._tops, self._to_activate = array("i"), array("i")

    def build(self) -> Iterator[float]:
        """Make the objects and give them their values. Yields the part that is done."""
        for _ in self._expand():
            yield 0.0
        entities, records, active = self._world.entities, self._expanded.records, {ROOT}
        for index, record in enumerate(records):
            owner = self.builder.add_object(record)
            entity, parent = owner._entity, entities.parent[owner._entity]
            if parent == ROOT:
                entities.unlink(entity)
                entities.scene[entity] = self._handle
                self._tops.append(entity)
            if entities.flags[entity] & ACTIVE_SELF and parent in active:
                active.add(entity)
                self._to_activate.append(entity)
            entities.active[entity] = 0
            yield 0.5 * index / len(records)
        total = 0
        for left in self.builder.link_in_steps():
            total = total or left + 1
            yield 0.95 - 0.45 * left / total
        for _ in mark_scene(self._world, self._data, self.builder.objects):
            yield 0.95

    def _expand(self) -> Iterator[None]:
        self._expanded.records = yield from self._world.service(Prefabs).expanding(self._data)

    def take_ids(self) -> Iterator[None]:
        """Give the objects the ids of their file, where no other object has them."""
        by_id = self._world.by_id
        for key, owner in self.builder.objects.items():
            if owner._stored is None and by_id.setdefault(key, owner) is owner:
                owner._stored = Stored(key)
            yield

    def show(self) -> None:
        """Put every object in the world at once, then wake their scripts."""
        entities, tops = self._world.entities, np.array(self._tops, np.int32)
        del self._tops[:]
        if len(tops):
            entities.link_many(tops, ROOT)
            entities.arrays.active.put(self._to_activate, 1)
            if entities.stirred is not None:
                entities.stirred += self._to_activate
        follow_scene(self._world, self._data, self._expanded, self.builder.objects, self._handle)
        self.builder.wake()

    def discard(self) -> Iterator[None]:
        """Destroy what has been built and not shown: an object at a step, children first."""
        while self.builder.objects:
            _, owner = self.builder.objects.popitem()
            if owner:
                if self._tops and self._tops[-1] == owner._entity:
                    self._world.entities.link(self._tops.pop(), ROOT)
                self._world.reaper.remove_now(owner)
            yield


def tear_down(world: World, scenes: list[int], split_trees: bool) -> Iterator[float]:
    """Destroy these scenes' objects, a top-level one at a step. Yields the part that is done.

    With `split_trees`, one that has many below it takes many steps.
    """
    entities = world.entities
    for _ in range(_MOST_PASSES):
        tops = _top_rows(world, scenes)
        if not len(tops):
            return
        for index, handle in enumerate(entities.handles(tops).data):
            # A script may have destroyed it since, or moved it to safety.
            row = entities.from_handle(handle)
            if row and entities.parent[row] == ROOT and entities.scene[row] in scenes:
                if split_trees:
                    yield from (index / len(tops) for _ in dismantle(world.object(row)))
                else:
                    world.reaper.remove_now(world.object(row))
            yield index / len(tops)
    if len(_top_rows(world, scenes)):
        world.log.warning("Objects are left over from a scene: on_destroy keeps making new ones.")


def _top_rows(world: World, scenes: list[int]) -> NDArray[np.int32]:
    arrays, count = world.entities.arrays, world.entities.count
    chosen = np.isin(arrays.scene[:count], scenes)
    chosen &= (arrays.parent[:count] == ROOT) & (arrays.flags[:count] != 0)
    chosen[[ROOT, world.shelf]] = False
    return np.flatnonzero(chosen).astype(np.int32)
