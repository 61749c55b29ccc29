"""The names that recorded spans of time go by."""

import threading
from typing import NamedTuple

CATEGORIES = (
    "Engine",
    "Scripts",
    "Rendering",
    "Physics",
    "Animation",
    "UI",
    "Audio",
    "Other",
    "Garbage collection",
    "Editor",
)
"""What frame time is split into. A marker of any other category is charted as "Other"."""

EDITOR = CATEGORIES.index("Editor")
MAX_MARKERS = 1 << 15

# A marker's id packs all that the native recorder needs to know about it.
CATEGORY_BITS = 0b1111
SCOPED = 0b1_0000  # Closed by name at the end of a `with` block, not by `Profiler.end`.
INDEX_SHIFT = 5

FRAME = 0  # The id of the span that holds a whole frame.
_OVERFLOW_INDEX = 1


class Marker(NamedTuple):
    """What is known of a marker. `path` and `line` are where its code is, if anywhere."""

    name: str
    category: str
    path: str | None = None
    line: int | None = None


table = [Marker("Frame", "Engine"), Marker("Markers past the limit of names", "Other")]
"""Every marker of the process, by index. It only grows, so indices stay valid."""

_indices: dict[tuple[str, str], int] = {}
_lock = threading.RLock()


def marker(name: str, category: str, source: tuple[str, int] | None = None) -> int:
    """The id to pass to `Profiler.begin`. `source` is the path and line of the marked code."""
    name = str(name)
    with _lock:
        index = _indices.get((name, category))
        if index is None and len(table) >= MAX_MARKERS:
            index = _OVERFLOW_INDEX
        elif index is None:
            index = _indices[name, category] = len(table)
            table.append(Marker(name, category))
        if source is not None and index != _OVERFLOW_INDEX:
            # The latest wins, because editing a script moves its lines.
            table[index] = Marker(name, category, str(source[0]), source[1])
    return index << INDEX_SHIFT | CATEGORIES.index(category if category in CATEGORIES else "Other")
