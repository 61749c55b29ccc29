"""A project: a folder with footlight.toml and assets/."""

from __future__ import annotations

import re
import tomllib
from collections.abc import MutableMapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from footlight.assets.database import AssetDatabase
from footlight.assets.schema import checked
from footlight.assets.settings import Settings
from footlight.errors import FootlightError
from footlight.files import (
    MAX_NESTING,
    TOO_DEEP,
    read_text,
    refuse_conflict_marks,
    refuse_newer_format,
    write_atomic,
)

if TYPE_CHECKING:
    from footlight.plugins import Plugins

T = TypeVar("T")

PROJECT_FILE = "footlight.toml"
FORMAT = 1

# tomllib takes memory by the square of the number of a key's parts.
_DEEP_KEY = re.compile(rf"""(\.[ \t]*+([\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}""")


class Project:
    """A game's settings and assets. `Project()` lives in memory, with the defaults."""

    def __init__(self) -> None:
        self.root: Path | None = None
        self.settings = Settings()
        #: None until `load_plugins` has been called.
        self.plugins: Plugins | None = None
        self._tables: dict[str, Any] = {}
        self._saved = self.as_data()

    @classmethod
    def open(cls, folder: str | PathLike[str]) -> Project:
        """Read the project in `folder`, which may also be its footlight.toml."""
        root = Path(folder).resolve()
        if root.name == PROJECT_FILE:
            root = root.parent
        if not (root / PROJECT_FILE).is_file():
            reason = f"This is not a project: it has no {PROJECT_FILE}."
            raise FootlightError(f"{reason} Make one with `footlight new`.", folder)
        project = cls()
        project.root = root
        project.reload()
        return project

    @staticmethod
    def root_around(path: Path) -> Path | None:
        """The folder of the project that a file or folder is in, if any."""
        path = path.resolve()
        return next((up for up in (path, *path.parents) if (up / PROJECT_FILE).is_file()), None)

    @cached_property
    def assets(self) -> AssetDatabase:
        """The project's assets, shared by all its worlds."""
        return AssetDatabase(self.root, self.settings.assets)

    def reload(self) -> None:
        """Read footlight.toml again. On an error the settings stay as they were."""
        path = self._file()
        data = _parse(read_text(path, PROJECT_FILE))
        refuse_newer_format(data.get("format"), FORMAT, PROJECT_FILE)
        self.settings = checked({"name": path.parent.name, **data}, Settings, PROJECT_FILE)
        self._tables = {key: data[key] for key in data if key not in Settings.__struct_fields__}
        self._saved = self.as_data()
        if "assets" in vars(self):
            self.assets.configure(self.settings.assets)

    def table(self, name: str, kind: type[T]) -> T:
        """A feature's own table, such as [input], as a dataclass, msgspec Struct or typed dict.

        An absent table is empty, so it takes the defaults of `kind`.
        """
        return checked(self._tables.get(name, {}), kind, PROJECT_FILE, name)

    def set_table(self, name: str, value: object) -> None:
        """Replace a feature's table in memory. `save` writes it."""
        data = msgspec.to_builtins(value)
        if hasattr(value, "__struct_fields__") or hasattr(value, "__dataclass_fields__"):
            # Keys that the feature does not know belong to someone else.
            data = {**self._tables.get(name, {}), **data}
        self._tables[name] = data

    def save(self) -> None:
        """Write the settings that changed, keeping comments, unknown keys and others' edits."""
        data = self.as_data()
        checked(data, Settings, PROJECT_FILE)
        self._write(self._saved, data)
        self._saved = data
        if "assets" in vars(self):
            self.assets.configure(self.settings.assets)

    def change(self, old: dict[str, Any], new: dict[str, Any]) -> None:
        """Write what differs between two results of `as_data`, and read the file again."""
        self._write(old, new)
        self.reload()

    def as_data(self) -> dict[str, Any]:
        """A copy of all the settings, the features' tables too, as plain values."""
        return msgspec.to_builtins({**self._tables, **msgspec.structs.asdict(self.settings)})

    def _write(self, old: dict[str, Any], new: dict[str, Any]) -> None:
        import tomlkit

        path = self._file()
        text = read_text(path, PROJECT_FILE) if path.exists() else ""
        _parse(text)
        document = tomlkit.parse(text or f"format = {FORMAT}\n")
        _apply_differences(document, old if text else {}, new)
        if (edited := tomlkit.dumps(document)) != text:
            write_atomic(path, edited, PROJECT_FILE)

    def _file(self) -> Path:
        if self.root is None:
            raise FootlightError("This project is in memory and has no folder.")
        return self.root / PROJECT_FILE


def _parse(text: str) -> dict[str, Any]:
    too_deep = FootlightError(TOO_DEEP, PROJECT_FILE)
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except ValueError as error:
        refuse_conflict_marks(text, PROJECT_FILE)
        line = re.search(r"at line (\d+)", str(error))
        reason = f"This is not valid TOML: {error}."
        raise FootlightError(reason, PROJECT_FILE, int(line[1]) if line else None) from None
    except RecursionError:
        raise too_deep from None


def _apply_differences(
    document: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]
) -> None:
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if after is None:
            if before is not None:
                document.pop(key, None)
        elif after == before:
            continue
        elif isinstance(after, dict):
            if not isinstance(document.get(key), MutableMapping):
                document[key] = {}
            _apply_differences(document[key], before if isinstance(before, dict) else {}, after)
        else:
            document[key] = _without_none(after)


def _without_none(value: Any) -> Any:
    """TOML has no null: an unset key is left out."""
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_without_none(item) for item in value]
    return value
