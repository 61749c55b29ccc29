"""What the editor remembers for its user, across projects."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_config_path

from footlight.errors import FootlightError
from footlight.files import parse_json, read_text, write_atomic

T = TypeVar("T")

CODE_EDITOR, BUILT_IN_EDITOR = "code_editor", "built-in"
#: The projects whose scripts and plugins the user has let run.
TRUSTED = "trusted_projects"


def config_folder() -> Path:
    """FOOTLIGHT_CONFIG_DIR, or the system's place for the user's settings."""
    return Path(os.environ.get("FOOTLIGHT_CONFIG_DIR") or user_config_path("footlight", False))


class Preferences:
    """JSON values by name, kept in a file, or only in memory if there is no `path`.

    They are conveniences, so a file that cannot be read or written stops nothing.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._values: dict[str, Any] = {}
        self._read()

    @classmethod
    def of_user(cls) -> "Preferences":
        """The user's own."""
        return cls(config_folder() / "editor.json")

    def get(self, name: str, default: T) -> T:
        """The value, or `default` if there is none of the same type."""
        value = self._values.get(name)
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: object) -> None:
        """Remember a value."""
        self._read()  # Another editor may have changed other names.
        if self._values.get(name) == value:
            return
        self._values[name] = value
        if self._path:
            with suppress(FootlightError):
                write_atomic(self._path, json.dumps(self._values, indent=1) + "\n")

    def paths(self, name: str) -> list[Path]:
        """A remembered list of paths, the latest first."""
        texts: list[object] = self.get(name, [])
        return [Path(text) for text in texts if isinstance(text, str)]

    def add_path(self, name: str, path: Path, limit: int) -> None:
        """Put a path first in a remembered list."""
        self._read()
        paths = [path, *(other for other in self.paths(name) if other != path)]
        self.set(name, [str(each) for each in paths[:limit]])

    def _read(self) -> None:
        if self._path is None or not os.path.isfile(self._path):
            return
        try:
            values = parse_json(read_text(self._path), str(self._path))
            self._values.update(values if isinstance(values, dict) else {})
        except FootlightError as error:
            with suppress(OSError):  # Out of the way, or the next change would overwrite it.
                kept = self._path.replace(self._path.with_suffix(".broken.json"))
                print(f"footlight: {error} The file is now {kept.name}.", file=sys.stderr)
