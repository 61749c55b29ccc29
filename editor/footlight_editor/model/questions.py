"""Asking the user, in a way that scripts and tests can answer."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Kind = Literal["tell", "choose", "tick", "text", "file_to_open", "file_to_save", "folder"]


@dataclass(frozen=True)
class Question:
    """One question. Its `key` is what a script answers it by."""

    key: str
    kind: Kind
    text: str
    options: Sequence[str] = ()
    initial: str = ""
    cancel: str = "Cancel"


class Asker:
    """Puts questions to the user.

    An entry in `answers` settles a question at once. Otherwise `present` shows a dialog; an
    editor that is scripted has no `present`, so nothing blocks and the answer is None.
    None always means "cancelled", and must be the choice that loses nothing.
    """

    def __init__(self) -> None:
        self.answers: dict[str, Any] = {}
        self.asked: deque[Question] = deque(maxlen=100)
        self.present: Callable[[Question], Any] | None = None

    def tell(self, key: str, text: str) -> None:
        """Show something that the user must not miss."""
        self._ask(Question(key, "tell", text))

    def choose(
        self, key: str, text: str, options: Sequence[str], cancel: str = "Cancel"
    ) -> str | None:
        """One of `options`. The first is the default; a button called `cancel` gives None."""
        return self._ask(Question(key, "choose", text, options, cancel=cancel))

    def tick(self, key: str, text: str, options: Sequence[str]) -> list[int] | None:
        """The indices of the `options` that the user ticks."""
        return self._ask(Question(key, "tick", text, options))

    def text(self, key: str, label: str, initial: str = "") -> str | None:
        """A line of text."""
        return self._ask(Question(key, "text", label, initial=initial))

    def file_to_open(self, key: str, title: str, start: Path, pattern: str = "") -> Path | None:
        """An existing file. `pattern` reads like "Scenes (*.scene)"."""
        return self._path(Question(key, "file_to_open", title, [pattern], str(start)))

    def file_to_save(self, key: str, title: str, start: Path, pattern: str = "") -> Path | None:
        """A file to write. The user has agreed to replace it if it exists."""
        return self._path(Question(key, "file_to_save", title, [pattern], str(start)))

    def folder(self, key: str, title: str, start: Path) -> Path | None:
        """An existing folder."""
        return self._path(Question(key, "folder", title, initial=str(start)))

    def _path(self, question: Question) -> Path | None:
        answer = self._ask(question)
        return Path(answer) if answer else None

    def _ask(self, question: Question) -> Any:
        self.asked.append(question)
        if question.key in self.answers:
            return self.answers[question.key]
        return self.present(question) if self.present else None
