"""Where a game's saved files are: in a folder, or in memory."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from footlight.assets import Project
from footlight.assets.user_folders import folder_name, own_folder
from footlight.errors import FootlightError
from footlight.files import new_id, parse_json, read_text, refuse_newer_format, write_atomic
from footlight.world import World

FORMAT = 1

#: A folder, or a dictionary of file names and texts that stands for one.
SavePlace = str | PathLike[str] | dict[str, str]


def player_save_folder(project: Project) -> Path:
    """The folder of a game's real saves, among the user's data."""
    from platformdirs import user_data_path

    games = user_data_path("Footlight", appauthor=False) / "games"
    # A player who unpacks a built game's next version beside the last expects their saves.
    return games / folder_name(project) if hasattr(sys, "frozen") else own_folder(games, project)


class SaveStore:
    """One world's saved files. They are in memory until a game is given a place for them."""

    def __init__(self, world: World) -> None:
        self._memory: dict[str, str] = {}
        self.folder: Path | None = None

    def use(self, place: SavePlace) -> None:
        if isinstance(place, dict):
            self._memory, self.folder = place, None
        else:
            self.folder = Path(place).absolute()

    def shown(self, name: str) -> str:
        return str(self.folder / name) if self.folder else name

    def names(self) -> list[str]:
        if self.folder is None:
            return sorted(self._memory)
        return sorted(file.name for file in self.folder.glob("*") if file.is_file())

    def exists(self, name: str) -> bool:
        return (self.folder / name).exists() if self.folder else name in self._memory

    def read(self, name: str) -> dict[str, Any]:
        """The content of a file that exists."""
        shown = self.shown(name)
        text = read_text(self.folder / name) if self.folder else self._memory[name]
        content = parse_json(text, shown)
        if type(content) is not dict or "data" not in content:
            raise FootlightError('A saved file holds {"format": 1, "data": ...}.', shown, 1)
        refuse_newer_format(content.get("format"), FORMAT, shown)
        return content

    def write(self, name: str, data: Any, **head: Any) -> None:
        text = json.dumps({"format": FORMAT, **head, "data": data}) + "\n"
        parse_json(text, self.shown(name))  # Never replace a good file by one that cannot be read.
        if self.folder:
            write_atomic(self.folder / name, text)
        else:
            self._memory[name] = text

    def delete(self, name: str) -> None:
        if self.folder:
            with self._changing(name):
                (self.folder / name).unlink(missing_ok=True)
        else:
            self._memory.pop(name, None)

    def set_aside(self, name: str) -> str:
        """Rename a file that cannot be read, so that no later write destroys it."""
        aside = f"{name}.{new_id()[:6]}.unread"
        if self.folder:
            with self._changing(name):
                (self.folder / name).rename(self.folder / aside)
        else:
            self._memory[aside] = self._memory.pop(name)
        return aside

    @contextmanager
    def _changing(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = f"The file cannot be changed: {error.strerror}."
            raise FootlightError(reason, self.shown(name)) from None
