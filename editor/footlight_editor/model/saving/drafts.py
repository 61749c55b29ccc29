"""Files that are open for editing, kept in step with the disk so that no version is lost."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject

from footlight.assets import Changes
from footlight.errors import FootlightError
from footlight.files import new_id, read_text, write_atomic
from footlight_editor.model.context import Context
from footlight_editor.model.timers import every

UNTITLED = "Untitled.scene"
SAVE, DISCARD = "Save", "Don't Save"
KEEP_MINE, LOAD_THEIRS = "Keep Mine", "Load from Disk"

_Stamp = tuple[int, int, int] | None


class Draft(Protocol):
    """The scene, or a script in the Code panel."""

    @property
    def path(self) -> Path | None: ...

    @property
    def dirty(self) -> bool: ...

    @property
    def revision(self) -> object:
        """Differs after every edit."""

    @property
    def busy(self) -> bool:
        """Whether a change on disk has to wait, as the scene's does during Play."""

    def snapshot(self) -> Callable[[], str]:
        """A function, safe on any thread, that gives the text as it is now."""

    def load(self) -> None:
        """Take the file's content in place of the present one."""

    def save(self) -> bool:
        """Write the file. False means that the user cancelled."""


class Drafts(QObject):
    """The open drafts. Whoever loads or writes one's file calls `synced`."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._synced: dict[Draft, _Stamp] = {}
        self._last_seen: dict[Draft, _Stamp] = {}
        #: The texts that a copy of the project holds, so that leaving loses nothing.
        self.saved_elsewhere: dict[Draft, str] = {}
        self._timer = every(self, 150, self._look_at_disk)

    @property
    def open(self) -> list[Draft]:
        """All of them."""
        return list(self._synced)

    def synced(self, draft: Draft, seen: _Stamp = None) -> None:
        """Note that the draft has seen its file as it is now. This also opens a new draft.

        One that takes over from another is given what that one had `seen`.
        """
        self._synced[draft] = seen or _stamp(draft.path)

    def seen(self, draft: Draft) -> _Stamp:
        """The version of its file that a draft knows."""
        return self._synced[draft]

    def remove(self, draft: Draft) -> None:
        """Stop looking after a draft."""
        del self._synced[draft]
        self._last_seen.pop(draft, None)

    def name(self, draft: Draft) -> str:
        """The path below the project, or just the file's name if it lies elsewhere."""
        path, root = draft.path, self._context.root
        if path is None:
            return UNTITLED
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name

    def moved_to(self, draft: Draft, changes: Changes) -> Path | None:
        """Where a draft's file went, if it was moved. A script has no id, so its stamp tells."""
        name, root = self.name(draft), self._context.root
        if name in changes.moved:
            return root / changes.moved[name]
        arrivals = (root / path for path in changes.changed if name in changes.removed)
        return next((path for path in arrivals if _stamp(path) == self._synced[draft]), None)

    def save(self, draft: Draft) -> bool:
        """Save, first dealing with any change that another program made to the file."""
        if _stamp(draft.path) not in (None, self._synced[draft]) and self._reconcile(draft):
            return True
        return draft.save()

    def settle(self, drafts: Iterable[Draft]) -> bool:
        """Have the user save or give up their edits. False means that they cancelled."""
        self._context.gathering_edits.emit()
        unsaved = [draft for draft in drafts if draft.dirty and not self._is_safe(draft)]
        if not unsaved:
            return True
        text = f"Save the changes to {', '.join(map(self.name, unsaved))}?"
        answer = self._context.ask.choose("unsaved", text, [SAVE, DISCARD])
        return all(map(self.save, unsaved)) if answer == SAVE else answer == DISCARD

    def close(self) -> None:
        self._timer.stop()

    def _is_safe(self, draft: Draft) -> bool:
        return draft in self.saved_elsewhere and self.saved_elsewhere[draft] == draft.snapshot()()

    def _look_at_disk(self) -> None:
        for draft in self.open:
            if draft.busy or draft not in self._synced:  # A dialog may have closed it by now.
                continue
            stamp, before = _stamp(draft.path), self._last_seen.get(draft)
            self._last_seen[draft] = stamp
            # A file that is the same at two looks is no longer being written.
            if stamp == before and stamp not in (None, self._synced[draft]):
                try:
                    self._reconcile(draft)
                except FootlightError as error:
                    self._context.log.exception(error)

    def _reconcile(self, draft: Draft) -> bool:
        """Deal with a file that changed under its draft. Say whether the draft took it."""
        assert draft.path is not None
        self.synced(draft)
        try:
            return self._take_or_keep(draft, draft.path)
        except FootlightError:
            # The next save writes over it.
            with suppress(OSError):
                self._set_aside(draft, draft.path.read_bytes(), "the unreadable version on disk")
            raise

    def _take_or_keep(self, draft: Draft, path: Path) -> bool:
        name, ask = self.name(draft), self._context.ask
        theirs, mine = read_text(path, name), draft.snapshot()()
        if theirs != mine and draft.dirty:
            text = (
                f"{name} has changed on disk, and you have unsaved edits to it. "
                "A copy is kept of the version that you do not choose."
            )
            if ask.choose("changed_on_disk", text, [KEEP_MINE, LOAD_THEIRS]) != LOAD_THEIRS:
                self._set_aside(draft, theirs, "the version on disk")
                return False
            self._set_aside(draft, mine, "your edited version")
        draft.load()
        if theirs != mine:
            self._context.say(f"Reloaded {name}, which changed on disk.")
        return True

    def _set_aside(self, draft: Draft, content: str | bytes, which: str) -> None:
        name = self.name(draft)
        copy = f".footlight/replaced/{folder_name_for_now()}/{name}"
        write_atomic(self._context.root / copy, content, copy)
        self._context.log.warning(f"{name} changed on disk. A copy of {which} is in {copy}.", copy)


def folder_name_for_now() -> str:
    """A unique name that sorts by time."""
    return f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{new_id()[:6]}"


def _stamp(path: Path | None) -> _Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)
