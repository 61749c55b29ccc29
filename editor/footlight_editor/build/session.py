"""The editor's build, which runs in a process of its own so that the editor goes on working."""

from __future__ import annotations

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QObject, QProcess, Signal

from footlight.errors import FootlightError
from footlight.log import Entry
from footlight_editor.build import options
from footlight_editor.build.options import Progress, Result
from footlight_editor.build.processes import PYTHON, kill_tree, last_lines
from footlight_editor.model.saving.drafts import Drafts
from footlight_editor.model.scripting.scripts import TURN_ON, ScriptGuard
from footlight_editor.model.timers import later

if TYPE_CHECKING:
    from footlight_editor.model.context import Context

SAVE, AS_SAVED = "Save and Build", "Build without Them"
COMMAND = (*PYTHON, "-m", "footlight_editor", "build")

#: A cancelled build has this long to clear up.
_MS_TO_STOP = 5000


class BuildSession(QObject):
    """Runs one build, or the installation of PyInstaller, at a time."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        #: None unless it is at work. `done` is negative for work of unknown length.
        self.progress: Progress | None = None
        #: How the latest work ended. None if it was cancelled.
        self.result: Result | None = None
        self.cancelled = False
        self._installing = False
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._finish)
        self._process.errorOccurred.connect(self._note_failure_to_start)
        self._patience = later(self, _MS_TO_STOP, self._kill)

    def start(self, folder: Path) -> bool:
        """Begin to build into a folder. False means that the user thought better of it."""
        if why := self._context.service(ScriptGuard).why_off:
            reason = f"Building runs the project's scripts, and they are off. {why}"
            raise FootlightError(f"{reason} Use Play > {TURN_ON}.")
        if self.progress or not self._settle_edits():
            return False
        words = [f"--out={folder}", "--json", "--until-input-ends", str(self._context.root)]
        self._run([*COMMAND, *words], Progress(0, "Starting"))
        return True

    def install(self) -> None:
        """Begin to install PyInstaller."""
        if not self.progress:
            self._run(options.install_command(), Progress(-1, "Installing PyInstaller"), True)

    def cancel(self) -> None:
        if self.progress and not self.cancelled:
            self.cancelled, self.progress = True, Progress(-1, "Stopping")
            self._process.closeWriteChannel()
            self._patience.start(0 if self._installing else _MS_TO_STOP)
            self.changed.emit()

    def close(self) -> None:
        self.blockSignals(True)
        if self.progress:
            self.cancel()
            if not self._process.waitForFinished(self._patience.interval()):
                self._kill()
                self._process.waitForFinished()

    def _settle_edits(self) -> bool:
        context, drafts = self._context, self._context.service(Drafts)
        context.gathering_edits.emit()
        if not (unsaved := [draft for draft in drafts.open if draft.dirty]):
            return True
        names = ", ".join(map(drafts.name, unsaved))
        text = f"There are unsaved changes to {names}. A game is built from the saved files."
        answer = context.ask.choose("unsaved_build", text, [SAVE, AS_SAVED])
        return all(map(drafts.save, unsaved)) if answer == SAVE else answer == AS_SAVED

    def _run(self, command: list[str], progress: Progress, installing: bool = False) -> None:
        self.progress, self.result, self.cancelled = progress, None, False
        self._installing = installing
        self._process.start(command[0], command[1:])
        self.changed.emit()

    def _read(self) -> None:
        while self._process.canReadLine():
            try:
                line = self._process.readLine().data()
                event = msgspec.json.decode(line, type=Progress | Result)
            except msgspec.DecodeError:
                continue  # pip's words, or a library's.
            if isinstance(event, Result):
                self.result = event
            elif not self.cancelled:
                self.progress = event
                self.changed.emit()

    def _kill(self) -> None:
        if pid := self._process.processId():
            kill_tree(pid)

    def _note_failure_to_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.result = Result(f"{sys.executable} cannot be run: {self._process.errorString()}")
            self._finish(1)

    def _finish(self, status: int) -> None:
        self._read()
        self._patience.stop()
        importlib.invalidate_caches()
        said = last_lines(
            bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        )
        if self.result is None and not self.cancelled and (status or not self._installing):
            self.result = Result(said.removeprefix("footlight: ") or f"It ended with {status}.")
        self.progress, self.cancelled = None, self.cancelled and self.result is None
        if result := self.result:
            log = self._context.log
            for each in result.problems:
                log.add(Entry(each.level, each.text, each.path, each.line))
            if result.failure:
                log.error(f"Nothing was built. {result.failure}")
            else:
                log.info(f"Built {result.folder} and its zip.")
        self.changed.emit()
