"""The registry that says how each kind of file becomes an asset."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footlight.assets.asset import Asset
from footlight.files import parse_json, read_text

if TYPE_CHECKING:
    from footlight.assets.database import AssetDatabase


@dataclass(frozen=True)
class Source:
    """A file to import. `path` is its name in the project, and `settings` is its .meta."""

    file: Path
    path: str
    settings: dict[str, Any]
    database: AssetDatabase

    def text(self) -> str:
        """The file's text."""
        return read_text(self.file, self.path)

    def json(self) -> Any:
        """The file's JSON."""
        return parse_json(self.text(), self.path)

    def follow(self, name: str) -> None:
        """Have this file imported again when one of that name, in any folder, comes or changes."""
        with self.database.lock:
            self.database.followers.setdefault(name.casefold(), set()).add(self.path)

    def find(self, name: str) -> list[str]:
        """The project's files of that name, in any folder and any case. It follows them."""
        self.follow(name)
        index, ending = self.database.index, f"/{name.casefold()}"
        with self.database.lock:
            return sorted(path for path in index.files if path.casefold().endswith(ending))


@dataclass(frozen=True)
class Baked:
    """An imported file in a form that the engine reads by itself, for a built game.

    `content` takes the file's place, under its path and id, and is read as a file with `ending`
    would be. `files` are further ones that it refers to, by their paths below assets/.
    """

    ending: str
    content: str | bytes
    files: Mapping[str, str | bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Importer:
    """Reads the files with some endings, such as (".png",), as assets of one kind.

    `read` may run on a worker thread, and raises FootlightError for a bad file. Where several
    importers share an ending, the last registered whose `accepts` passes is used.

    A plugin's importer with `bake` stays out of a built game, which holds what `bake` gives for
    each file, or nothing where that is None. Without `bake` the plugin goes into the game.

    `needs` lists the files that a file names, wherever it is. They are brought in with it.
    """

    endings: tuple[str, ...]
    kind: type[Asset]
    read: Callable[[Source], Asset]
    accepts: Callable[[Source], bool] | None = None
    bake: Callable[[Source], Baked | None] | None = None
    needs: Callable[[Path], list[Path]] | None = None


_importers: dict[str, list[Importer]] = {}


def register_importer(importer: Importer) -> None:
    """Add one of the engine's own, for every project."""
    for ending in importer.endings:
        _importers.setdefault(ending.lower(), []).insert(0, importer)


def importers_for(path: str) -> list[Importer]:
    """The importers for a file's ending, in the order in which they are tried."""
    return _importers.get(path[path.rfind(".") :].lower(), [])
