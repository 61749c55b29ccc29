"""Folding a running game's many like-named siblings into one row."""

from typing import NamedTuple

import numpy as np

from footlight.jobs.arrays import I32
from footlight.world import World

FEWEST_IN_A_CROWD = 100


class Crowd(NamedTuple):
    """Siblings of one name. The first of them stands for the rest."""

    #: The parent's handle, and the name. It outlasts the members.
    key: tuple[int, str]
    size: int
    unfolded: bool


class Crowds:
    def __init__(self) -> None:
        self.unfolded: frozenset[tuple[int, str]] = frozenset()
        #: The crowds of the latest `fold`, by their first entity.
        self.led_by: dict[int, Crowd] = {}

    def fold(self, world: World, rows: I32, spared: I32) -> I32:
        """The rows without the followers of folded crowds. `spared` ones always stay."""
        entities, self.led_by = world.entities, {}
        if not world.playing or len(rows) < FEWEST_IN_A_CROWD:
            return rows
        keys = np.fromiter(map(hash, map(entities.names.__getitem__, rows.data)), np.int64)
        keys += entities.arrays.parent[rows]
        # Crowds are made in long runs, which leaves little to sort.
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        lengths = np.diff(starts, append=len(rows))
        _, firsts, groups = np.unique(keys[starts], return_index=True, return_inverse=True)
        sizes, folded = np.bincount(groups, lengths).astype(int), np.zeros(len(firsts), np.bool_)
        for group in np.flatnonzero(sizes >= FEWEST_IN_A_CROWD).tolist():
            leader = rows.item(starts[firsts[group]])
            key = key_of(world, leader)
            self.led_by[leader] = Crowd(key, sizes.item(group), key in self.unfolded)
            folded[group] = key not in self.unfolded
        hidden = np.repeat(folded[groups], lengths)
        hidden[starts[firsts]] = False
        return rows[~hidden | np.isin(rows, spared)]


def key_of(world: World, entity: int) -> tuple[int, str]:
    entities = world.entities
    return entities.handle(entities.parent[entity]), entities.names[entity]
