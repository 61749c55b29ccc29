"""Calls that wait for the end of a compiled class's loop."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from footlight.world import GameObject, World, current_world, destroy

Entries = list[Callable[[], object] | int]


def defer(function: Callable[..., object], /, *arguments: Any, **keywords: Any) -> None:
    """Have any Python function called once the loop of a compiled class or a system has ended.

    The arguments are those of now. Outside such a loop, the call is made at once.
    """
    deferred = current_world().deferred
    if deferred is None:
        function(*arguments, **keywords)
    elif function is destroy and len(arguments) == 1 and not keywords:
        destroy(*arguments)
    else:
        deferred.append(partial(operator.call, function, *arguments, **keywords))


def object_at(entity: int) -> GameObject | None:
    """The object in a row of the world's entities, or None. Compiled code can call it too."""
    world = current_world()
    alive = 0 < entity < world.entities.count and world.entities.flags[entity]
    return world.object(entity) if alive else None


def make_calls(world: World, entries: Entries, during: str) -> None:
    """Make the calls in order. Objects that are destroyed one after another go together."""
    for kind, run in groupby(entries, type):
        if kind is int:
            world.reaper.doom_many(np.fromiter(run, np.int64))
            continue
        for entry in run:
            assert not isinstance(entry, int)
            try:
                entry()
            except Exception as error:
                world.log.exception(error, during)
