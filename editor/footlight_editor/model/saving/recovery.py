"""Copies of unsaved work, which are offered back after a crash.

Each run of the editor has a folder in .footlight/recovery, laid out like the project. Where the
project takes no copy, being read-only, full or gone, the user's settings folder does.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from footlight.assets.paths import is_ignored
from footlight.assets.user_folders import own_folder
from footlight.errors import FootlightError
from footlight.files import read_text, write_atomic
from footlight.scenes import parse_scene
from footlight_editor.model.context import Context
from footlight_editor.model.preferences import config_folder
from footlight_editor.model.saving.drafts import Drafts, folder_name_for_now
from footlight_editor.model.saving.project_folder import ProjectFolder
from footlight_editor.model.saving.scene_text import SceneText
from footlight_editor.model.timers import every

RECOVER, DISCARD = "Recover", "Discard"

_MILLISECONDS_PER_WAIT = 750
_MOST_WAITS = 12
_OBJECTS_COPIED_UNFELT = 500
_RETRY_SECONDS = 5.0


class Recovery(QObject):
    """Keeps one copy of each unsaved draft. It never writes to the user's own files."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        context.service(ProjectFolder)  # Made first, it still guards the folder at the last copy.
        self._drafts = context.service(Drafts)
        self._run = folder_name_for_now()
        self._own = context.root / ".footlight/recovery"
        self._copied: dict[str, object] = {}
        #: The run's folder that holds each copy. Only the disk's thread changes it.
        self._places: dict[str, Path] = {}
        self._retry_at = 0.0
        self._revisions: list[object] = []
        self._waited = 0
        self._failing = False
        self._abandoned = False
        # One thread, so that writes and deletions keep their order and the disk holds nobody up.
        self._disk = ThreadPoolExecutor(1, "footlight: recovery")
        self._timer = every(self, _MILLISECONDS_PER_WAIT, self._update_in_a_lull)
        context.play.scene_taken.connect(self.flush)
        # At once, or a crash just after saving would leave an older copy on offer.
        context.document.file_synced.connect(self._update)

    def flush(self) -> None:
        """Bring the copies up to date, and wait until they are on the disk."""
        self._update()
        self._disk.submit(lambda: None).result()

    def abandon(self) -> None:
        """The user has chosen to close without what is still unsaved."""
        self._abandoned = True

    def left_behind(self) -> list[Path]:
        """The copies of earlier runs, the latest first."""
        return [copy for copy, _ in self._left_behind()]

    def offer(self) -> None:
        """Ask about each copy that was left behind. One that is not answered stays."""
        scene_recovered = False
        for copy, run in self._left_behind():
            is_scene = copy.suffix.lower() in (".scene", ".prefab")
            # Only one scene can be open. The others wait for File > Recover Unsaved Work.
            if not (is_scene and scene_recovered):
                with self._context.reporting():
                    scene_recovered |= self._offer(copy, run, is_scene) and is_scene

    def close(self) -> None:
        self._timer.stop()
        self._retry_at = 0.0  # One last try.
        self._update()
        self._disk.shutdown()

    def _spare(self, claim: bool = False) -> Path:
        return own_folder(config_folder() / "recovery", self._context.project, claim)

    def _left_behind(self) -> list[tuple[Path, Path]]:
        """Each copy, with the folder of its run."""
        found = []
        for place in (self._own, self._spare()):
            with suppress(OSError):
                for run in set(place.iterdir()) - {place / self._run}:
                    files = (f for f in run.rglob("*") if f.is_file() and not is_ignored(f.name))
                    found += [(file.stat().st_mtime_ns, file, run) for file in files]
        return [(file, run) for _, file, run in sorted(found, reverse=True)]

    def _offer(self, copy: Path, run: Path, is_scene: bool) -> bool:
        context = self._context
        name = copy.relative_to(run).as_posix()
        original, text = context.root / name, read_text(copy)
        written = copy.stat().st_mtime
        when = time.strftime("%d %B at %H:%M", time.localtime(written)).lstrip("0")
        question = f"Edits to {name}, last made on {when}, were never saved."
        answer = None
        if original.is_file():
            with suppress(FootlightError):
                answer = DISCARD if read_text(original) == text else None
            if original.stat().st_mtime > written:
                question += " The file has changed since."
        question += " Recovering opens them, and leaves your file as it is until you save."
        answer = answer or context.ask.choose("recover", question, [RECOVER, DISCARD])
        if answer == RECOVER:
            if is_scene:
                parse_scene(text, str(copy))  # Or the error would blame the user's own file.
            action = "file.restore_scene" if is_scene else "code.restore"
            if not context.call(action, path=original, text=text):
                return False
            self.flush()
        if answer is None:
            context.log.warning(f"Unsaved edits to {name} wait in File > Recover Unsaved Work.")
        elif not self._failing:
            _delete(copy, run)
        return answer == RECOVER

    def _update_in_a_lull(self) -> None:
        revisions = [draft.revision for draft in self._drafts.open]
        editing = revisions != self._revisions or QGuiApplication.mouseButtons()
        self._revisions = revisions
        # Copying a big scene is felt, so it waits for the user to pause, though not for ever.
        document = self._context.document
        is_felt = document.edit_world.entities.count > _OBJECTS_COPIED_UNFELT
        wanted = is_felt and document.dirty and not document.playing
        unready = wanted and not self._context.service(SceneText).prepare()
        if is_felt and (editing or unready) and self._waited < _MOST_WAITS:
            self._waited += 1
        else:
            self._update()

    def _update(self) -> None:
        self._waited = 0
        drafts = [] if self._abandoned else self._drafts.open
        unsaved = {self._drafts.name(draft): draft for draft in drafts if draft.dirty}
        for name in self._copied.keys() - unsaved.keys():
            del self._copied[name]
            self._disk.submit(self._drop, name)
        lost = self._lost()
        for name, draft in unsaved.items():
            if name not in self._copied or self._copied[name] != draft.revision or name in lost:
                self._copied[name] = draft.revision
                self._disk.submit(self._write, name, draft.snapshot())

    def _lost(self) -> set[str]:
        """The copies that could not be written, or have been deleted since, when a try is due."""
        if self._failing:
            due = time.monotonic() >= self._retry_at
            return set(self._copied) if due else set()
        return {name for name, run in self._places.copy().items() if not os.path.exists(run / name)}

    def _write(self, name: str, snapshot: Callable[[], str]) -> None:
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        try:
            text, run = snapshot(), self._own / self._run
            try:
                write_atomic(run / name, text)
            except FootlightError:
                run = self._spare(claim=True) / self._run
                write_atomic(run / name, text)
        except FootlightError as error:
            if not self._failing:
                self._context.log.warning(f"No recovery copy of {name} is kept. {error.reason}")
            self._failing = True
        else:
            if self._places.get(name) != run:
                self._drop(name)
            self._places[name], self._failing = run, False

    def _drop(self, name: str) -> None:
        if run := self._places.pop(name, None):
            _delete(run / name, run)


def _delete(copy: Path, folder: Path) -> None:
    """Remove a copy, and its run's folder with the last one."""
    with suppress(OSError):
        copy.unlink()
        if not any(file.is_file() for file in folder.rglob("*")):
            shutil.rmtree(folder)
