"""Finding objects by name or by component."""

from itertools import repeat
from operator import contains

import numpy as np

from footlight.jobs.arrays import I32, Bools
from footlight.scripting import ScriptLibrary
from footlight.world import World
from footlight.world.bulk import descendants

TYPE_PREFIX = "t:"


class Search:
    """One world's service. What it gathers is kept until the world's structure changes."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._names: list[str] = []
        self._folded: list[str] = []
        self._owners: dict[str, list[int]] = {}
        self._owners_version = -1

    def find(self, text: str) -> I32:
        """The entities that match every word, in hierarchy order.

        A word matches a part of the object's name, or the whole name of one of its components.
        After "t:" it matches a part of a component's name, and nothing else.
        """
        found = descendants(self._world.entities)
        for word in text.casefold().split():
            part = word.removeprefix(TYPE_PREFIX)
            if part == word:
                found = found[(self._named(word) | self._having(word, whole=True))[found]]
            elif part:
                found = found[self._having(part, whole=False)[found]]
        return found

    def _named(self, word: str) -> Bools:
        names, count = self._world.entities.names, self._world.entities.count
        if names != self._names:
            self._names, self._folded = names.copy(), list(map(str.casefold, names))
        return np.frombuffer(bytes(map(contains, self._folded, repeat(word, count))), np.bool_)

    def _having(self, word: str, whole: bool) -> Bools:
        def fits(type_name: str) -> bool:
            name = type_name.removeprefix("fl.").casefold()
            return name == word if whole else word in name

        world = self._world
        marked = np.zeros(world.entities.count, np.bool_)
        for cls, table in world.tables.items():
            if fits(cls.__name__):
                marked[table.arrays.entity[: table.count]] = True
        # Listing the scripts takes a pass over all objects, which most plain words do not need.
        known = world.service(ScriptLibrary).components().items()
        if not whole or any(fits(name) and cls not in world.tables for name, cls in known):
            for type_name, entities in self._script_owners().items():
                if fits(type_name):
                    marked[entities] = True
        return marked

    def _script_owners(self) -> dict[str, list[int]]:
        entities, tables = self._world.entities, self._world.tables
        if self._owners_version != entities.version:
            self._owners_version, self._owners = entities.version, {}
            for owner in entities.objects:
                for component in () if owner is None else owner._components:
                    if type(component) not in tables:
                        self._owners.setdefault(component.type_name, []).append(owner._entity)
        return self._owners
