"""Knowing, after a crash, what the editor was loading."""

from contextlib import suppress
from pathlib import Path

from footlight.errors import FootlightError
from footlight.files import read_text


class CrashNote:
    """A file that names what is being loaded, for as long as that takes."""

    def __init__(self, root: Path, name: str) -> None:
        self._file = root / ".footlight" / name

    def write(self, culprit: str | None) -> None:
        """None says that the loading has ended."""
        # Not an atomic write: this must outlast the process, not the computer, and be quick.
        with suppress(OSError):
            if culprit:
                self._file.write_text(culprit, encoding="utf-8")
            else:
                self._file.unlink()

    def take(self, alone: bool) -> str | None:
        """What the last run left. Unless this editor is `alone`, another may be loading it now."""
        if alone:
            with suppress(FootlightError):
                culprit = read_text(self._file).strip()
                self.write(None)
                return culprit
        return None
