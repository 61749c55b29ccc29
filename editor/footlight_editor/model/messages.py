"""What the console holds: the latest messages, within a fixed amount of memory."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from itertools import count
from operator import attrgetter

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal

from footlight.log import Entry, Level
from footlight_editor.model.context import Context
from footlight_editor.model.timers import later

LEVELS: tuple[Level, ...] = ("info", "warning", "error")
KEPT_PER_LEVEL = 2000
"""Each level has its own cap, so a flood of prints cannot push out an error."""
LONGEST_TEXT = 10_000
CLEAR_ON_PLAY = "console.clear_on_play"


@dataclass(slots=True, eq=False)
class Message:
    """An entry, its place among all entries, and how many times it came."""

    entry: Entry
    number: int
    repeats: int = 1


class Messages(QObject):
    """Listens to the log, from any thread. `changed` comes at most ten times a second."""

    changed = Signal()
    _arrived = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._numbers = count()
        self._due = False
        self._load_errors: set[Entry] = set()
        self._timer = later(self, 100, self._announce)
        self._arrived.connect(self._timer.start, Qt.ConnectionType.QueuedConnection)
        self.clear()
        context.log.listeners.append(self._add)
        context.play.starting.connect(self._clear_for_play)
        context.document.scripts_changed.connect(self._drop_mended)

    def clear(self) -> None:
        """Forget every message."""
        self.latest: Entry | None = None
        self.counts = dict.fromkeys(LEVELS, 0)
        self._recent = {level: deque[Message](maxlen=KEPT_PER_LEVEL) for level in LEVELS}
        self._distinct: dict[Level, dict[Entry, Message]] = {level: {} for level in LEVELS}
        self._distinct_order = {level: deque[Entry]() for level in LEVELS}
        self.changed.emit()

    def listed(
        self, levels: tuple[Level, ...] = LEVELS, search: str = "", collapse: bool = False
    ) -> list[Message]:
        """The messages that are kept, oldest first."""
        found: list[Message] = []
        for level in levels:
            found.extend(self._distinct[level].values() if collapse else self._recent[level])
        if words := search.casefold():
            found = [each for each in found if words in _searchable(each.entry)]
        return sorted(found, key=attrgetter("number"))

    def close(self) -> None:
        self._context.log.listeners.remove(self._add)

    def _add(self, entry: Entry) -> None:
        if len(entry.text) > LONGEST_TEXT:
            cut = len(entry.text) - LONGEST_TEXT
            entry = replace(entry, text=f"{entry.text[:LONGEST_TEXT]}… ({cut:,} more characters)")
        level, number = entry.level, next(self._numbers)
        self.latest = entry
        self.counts[level] += 1
        self._recent[level].append(Message(entry, number))
        distinct = self._distinct[level]
        if same := distinct.get(entry):
            same.repeats += 1
        else:
            distinct[entry] = Message(entry, number)
            order = self._distinct_order[level]
            order.append(entry)
            if len(order) > KEPT_PER_LEVEL:
                distinct.pop(order.popleft(), None)
        if not self._due:
            self._due = True
            self._arrived.emit()

    def _announce(self) -> None:
        self._due = False
        self.changed.emit()

    def _drop_mended(self) -> None:
        """Why a script or a plugin did not load is of no use once it does, or fails otherwise."""
        present = set(self._context.document.scripts.errors.values())
        if plugins := self._context.project.plugins:
            present |= {each.report for each in plugins.found.values() if each.report}
        mended, self._load_errors = self._load_errors - present, present
        for entry in mended:
            if message := self._distinct["error"].pop(entry, None):
                self._distinct_order["error"].remove(entry)
                self.counts["error"] -= message.repeats
        if mended:
            kept = [each for each in list(self._recent["error"]) if each.entry not in mended]
            self._recent["error"] = deque(kept, maxlen=KEPT_PER_LEVEL)
            self.latest = next((each.entry for each in reversed(self.listed())), None)
            self.changed.emit()

    def _clear_for_play(self) -> None:
        if self._context.preferences.get(CLEAR_ON_PLAY, True):
            self.clear()


def _searchable(entry: Entry) -> str:
    return f"{entry.path or ''}:{entry.line or ''} {entry.text}".casefold()
