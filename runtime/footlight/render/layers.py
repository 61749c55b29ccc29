"""Sorting layers: the two fields that place a drawn thing, and their part of its sort key."""

from collections.abc import Iterable

import numpy as np

from footlight.fields import field
from footlight.jobs import interpreted
from footlight.jobs.arrays import I32
from footlight.render.draw_list import sort_key
from footlight.world import World

DEFAULT_SORTING_LAYER = "Default"
SORTING_LAYER = field(
    DEFAULT_SORTING_LAYER, choices="sorting_layers", tooltip="Later layers are in front"
)
SORTING_ORDER = field(0, dtype=np.int32, tooltip="Within a layer, higher is in front")

#: `sort_key`, for Python's numbers and arrays.
sorting_key = interpreted(sort_key)


def layer_rank(world: World, name: str) -> int:
    """A sorting layer's place in the project's list. An unknown one counts as the default."""
    layers = world.project.settings.sorting_layers
    known = name if name in layers else DEFAULT_SORTING_LAYER
    return layers.index(known) if known in layers else 0


def layer_ranks(world: World, names: Iterable[str]) -> I32:
    """`layer_rank` of each name of a palette, for a kernel."""
    return np.array([layer_rank(world, name) for name in names], np.int32)
