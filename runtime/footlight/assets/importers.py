"""The registry that says how each kind of file becomes an asset."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Importer:
    """Reads the files with some endings, such as (".png",), as assets of one kind.

    `read` may run on a worker thread, and raises FootlightError for a bad file. Where several
    importers share an ending, the last registered whose `accepts` passes is used.
    """

    endings: tuple[str, ...]
    kind: type[Asset]
    read: Callable[[Source], Asset]
    accepts: Callable[[Source], bool] | None = None


_importers: dict[str, list[Importer]] = {}


def register_importer(importer: Importer) -> Importer:
    """Add an importer, and return it."""
    for ending in importer.endings:
        _importers.setdefault(ending.lower(), []).insert(0, importer)
    return importer


def unregister_importer(importer: Importer) -> None:
    """Take an importer out again."""
    for ending in importer.endings:
        _importers[ending.lower()].remove(importer)


def importers_for(path: str) -> list[Importer]:
    """The importers for a file's ending, in the order in which they are tried."""
    return _importers.get(path[path.rfind(".") :].lower(), [])
