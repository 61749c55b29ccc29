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
    would_compile: bool = False
    """Whether it is a callback of a plain script that `@fl.compiled` would take as it is."""


table = [Marker("Frame", "Engine"), Marker("Markers past the limit of names", "Other")]
"""Every marker of the process, by index. It only grows, so indices stay valid."""

_ids: dict[tuple[str, str], int] = {}
_lock = threading.RLock()


def marker(name: str, category: str, source: tuple[str, int] | None = None) -> int:
    """The id to pass to `Profiler.begin`. `source` is the path and line of the marked code."""
    known = _ids.get((name, category))
    if known is not None and source is None:
        return known
    entry = Marker(str(name), category, *((str(source[0]), source[1]) if source else ()))
    slot = CATEGORIES.index(category if category in CATEGORIES else "Other")
    with _lock:
        if (name, category) not in _ids:
            if len(table) >= MAX_MARKERS:
                return _OVERFLOW_INDEX << INDEX_SHIFT | slot
            table.append(entry)
            _ids[name, category] = (len(table) - 1) << INDEX_SHIFT | slot
        elif source is not None:  # The latest wins, because editing a script moves its lines.
            table[_ids[name, category] >> INDEX_SHIFT] = entry
        return _ids[name, category]


def note_compilable(marker_id: int, would_compile: bool) -> None:
    with _lock:
        index = marker_id >> INDEX_SHIFT
        table[index] = table[index]._replace(would_compile=would_compile)
