"""One file of the Code panel."""

import ast
import warnings
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal

from footlight.errors import FootlightError
from footlight.files import read_text, write_atomic
from footlight_editor.model.context import Context
from footlight_editor.model.editing.scene_file import encoded_like
from footlight_editor.model.messages import Messages
from footlight_editor.model.saving.drafts import Drafts
from footlight_editor.model.timers import later
from footlight_editor.panels.code.highlighter import PythonHighlighter
from footlight_editor.panels.code.text_area import TextArea

LARGEST_FILE = 2 << 20


class CodeFile(TextArea):
    """A `Draft`. It is saved with the line endings and byte order mark that it came with."""

    marks_changed = Signal()
    busy = False

    def __init__(self, context: Context, path: Path) -> None:
        super().__init__()
        self.path = path
        self._log = context.log
        self._drafts = context.service(Drafts)
        self._messages = context.service(Messages)
        self._is_python = path.suffix.lower() == ".py"
        self._content = b""
        self._errors_seen = -1
        self.setPlainText(self._read() if path.exists() else "")
        if self._is_python:
            PythonHighlighter(self.document())
        self._drafts.synced(self)
        self._check_timer = later(self, 400, self._check)
        self.textChanged.connect(self._check_timer.start)
        self._messages.changed.connect(self._follow_console)
        self._check()

    @property
    def dirty(self) -> bool:
        return self.document().isModified()

    @property
    def revision(self) -> int:
        return self.document().revision()

    @property
    def _shown(self) -> str | None:
        return self._log.shown(str(self.path))

    def text(self) -> str:
        # toPlainText would turn no-break spaces into plain ones.
        return self.document().toRawText().replace("\u2029", "\n")

    def snapshot(self) -> Callable[[], str]:
        text = self.text()
        return lambda: text

    def load(self) -> None:
        if (text := self._read()) != self.text():
            self.replace_all(text)
        self._mark_saved()

    def save(self) -> bool:
        write_atomic(self.path, encoded_like(self._content, self.text()), self._shown)
        self._mark_saved()
        return True

    def _mark_saved(self) -> None:
        self.document().setModified(False)
        self._drafts.synced(self)
        # What the console said about the text before may no longer be true.
        errors = self._messages.listed(("error",))
        self._errors_seen = errors[-1].number if errors else -1
        self._check()

    def _read(self) -> str:
        if self.path.stat().st_size > LARGEST_FILE:
            reason = f"The built-in editor opens files of up to {LARGEST_FILE >> 20} MB."
            raise FootlightError(f"{reason} Choose another in Edit > Script Editor.", self._shown)
        text, self._content = read_text(self.path, self._shown), self.path.read_bytes()
        return text

    def _check(self) -> None:
        self._syntax_errors = _syntax_errors(self.text()) if self._is_python else {}
        self._follow_console()

    def _follow_console(self) -> None:
        # The console's line numbers are those of the saved file.
        raised = {
            message.entry.line: message.entry.text
            for message in ([] if self.dirty else self._messages.listed(("error",)))
            if message.entry.path == self._shown and message.entry.line
            if message.number > self._errors_seen
        }
        if (marks := raised | self._syntax_errors) != self.marks:
            self.set_marks(marks)
            self.marks_changed.emit()


def _syntax_errors(text: str) -> dict[int, str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        return {error.lineno or 1: f"{type(error).__name__}: {error.msg}"}
    except (ValueError, RecursionError, MemoryError) as error:
        return {1: f"Python cannot read this: {error or 'it nests too deeply'}"}
    return {}
