"""Sharing one long loop among threads, where no object's call can tell."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from footlight.compiler.translate.program import Subject, Translation
from footlight.world import World
from footlight.world.column_access import rows_of

#: A count of rows, and the first of them in each of the subject's tables.
Span = tuple[int, ...]

#: Waking a thread takes a good part of this.
FEWEST_SECONDS_FOR_THREADS = 2e-4
#: A piece is about this long, so that a thread that is held up delays little.
_SECONDS_A_PIECE = 1e-3
_FEWEST_ROWS_A_PIECE = 256


class Splitter:
    def __init__(self, world: World, subject: Subject) -> None:
        self._world, self._cls = world, subject.tables[0].cls
        self._version, self._has_parents = -1, False

    def allows(self, translation: Translation) -> bool:
        """Whether the order of the calls makes no difference."""
        if not translation.independent:
            return False
        entities = self._world.entities
        if "poses" in translation.writes and self._version != entities.version:
            # A child's place in the world depends on its ancestors' poses.
            parents = np.flatnonzero(entities.arrays.first_child[: entities.count] != 0)
            self._has_parents = bool(rows_of(self._world, self._cls, parents).any())
            self._version = entities.version
        return not ("poses" in translation.writes and self._has_parents)


def pieces(spans: Sequence[Span], seconds: float, threads: int) -> list[Span]:
    """Spans for the same rows in the same order, as many for each thread."""
    total = sum(span[0] for span in spans)
    count = threads * (1 + int(seconds / threads / _SECONDS_A_PIECE))
    size = max(_FEWEST_ROWS_A_PIECE, -(-total // count))
    return [
        (min(size, rows - first), *[start + first for start in starts])
        for rows, *starts in spans
        for first in range(0, rows, size)
    ]
