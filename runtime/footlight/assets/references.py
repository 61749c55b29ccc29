"""Which assets a file refers to, and which files refer to an asset."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from footlight.assets.asset import Asset
from footlight.assets.images import IMAGE_ENDINGS
from footlight.assets.paths import ASSETS, asset_path, is_within
from footlight.assets.sheet import image_path
from footlight.errors import FootlightError
from footlight.files import parse_json, read_text

if TYPE_CHECKING:
    from footlight.assets.database import AssetDatabase

_STRING = re.compile(r"""(["'])(.{1,1024}?)\1""")


class ParsedAsset(Asset):
    """An asset that keeps its file's JSON, which need not be read again for its references."""

    @property
    def parsed(self) -> Any:
        """The part of the JSON that can hold references."""
        raise NotImplementedError


class Use(NamedTuple):
    """A reference in the file `path`. `place` reads like "Ship > Gun > bullet"."""

    path: str
    place: str
    reference: dict[str, str]
    object_id: str | None = None
    line: int | None = None


def uses_in(database: AssetDatabase, path: str) -> list[Use]:
    """The references in a JSON file of any kind. Others have only what their importer says."""
    if path.lower().endswith(IMAGE_ENDINGS):
        return []
    with suppress(FootlightError, RecursionError, OSError):
        if needed := needed_paths(database, path):
            return [Use(path, each.rpartition("/")[2], {"path": each}) for each in needed]
        file = database.file_of(path)
        with file.open("rb") as stream:
            if b"{" not in stream.read(64):
                return []
        return uses_in_data(parse_json(read_text(file, path), path), path)
    return []


def needed_paths(database: AssetDatabase, path: str) -> list[str]:
    """The project's files that another program's file names by their paths, as a map does."""
    if not any(importer.needs for importer in database.importers_for(path)):
        return []
    root = os.path.abspath(database.file_of(ASSETS))
    inside = (e for e in database.needs_of(database.file_of(path)) if e.is_relative_to(root))
    return [f"{ASSETS}/{each.relative_to(root).as_posix()}" for each in inside]


def uses_in_data(data: Any, path: str) -> list[Use]:
    """The references in the parsed content of the file `path`."""
    uses = list(_walk(data, path, (), None))
    if image := image_path(data, path):
        uses.append(Use(path, "image", {"path": image}))
    return uses


def dependencies(database: AssetDatabase, path: str, keep: Callable[[Asset], None]) -> list[str]:
    """The files that a file refers to directly. If it is loaded to find them, `keep` gets it."""
    uses: Iterable[Use] = ()
    importers = database.importers_for(path)
    if importers and all(issubclass(e.kind, ParsedAsset) and not e.needs for e in importers):
        with suppress(FootlightError):
            keep(asset := database.load(path))
            uses = _walk(asset.parsed, path, (), None)
    else:
        uses = uses_in(database, path)
    distinct = dict.fromkeys(tuple(use.reference.items()) for use in uses)
    return list(dict.fromkeys(filter(None, (_file_of(database, dict(each)) for each in distinct))))


def find_references(
    database: AssetDatabase, *paths: str, unsaved: Mapping[str, Any] | None = None
) -> list[Use]:
    """Every use of some files and of all in some folders: in JSON files, and by name in scripts.

    `unsaved` gives parsed content, by path, to search in place of what is on disk.
    """
    unsaved = unsaved or {}
    wanted = {file for path in paths for file in database.paths(path)}
    uses = []
    for user in dict.fromkeys([*database.paths(), *unsaved]):
        if user.lower().endswith(".py"):
            uses += _mentions(database, user, wanted)
            continue
        for use in (
            uses_in_data(unsaved[user], user) if user in unsaved else uses_in(database, user)
        ):
            if folder := use.reference.get("folder"):
                found = any(is_within(path, folder) or is_within(folder, path) for path in paths)
            else:
                found = _file_of(database, use.reference) in wanted
            if found:
                uses.append(use)
    return uses


def _file_of(database: AssetDatabase, reference: dict[str, str]) -> str | None:
    target = database.locate(reference)
    return target.file.path if target else None


def _mentions(database: AssetDatabase, script: str, wanted: set[str]) -> list[Use]:
    try:
        lines = read_text(database.file_of(script), script).split("\n")
    except FootlightError:
        return []
    return [
        Use(script, text.strip(), {"path": path}, line=number)
        for number, text in enumerate(lines, 1)
        for _, literal in _STRING.findall(text)
        if (path := _file_of(database, {"path": literal}) or "") in wanted
    ]


def _walk(value: Any, path: str, trail: tuple[str, ...], owner: str | None) -> Iterator[Use]:
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict | list):
                yield from _walk(item, path, trail, owner)
    elif isinstance(value, dict):
        if value and all(isinstance(item, str) for item in value.values()):
            if value.keys() <= {"asset", "path"} or "asset" in value:
                yield Use(path, " > ".join(trail), value, owner)
                return
            if value.keys() == {"folder"}:
                yield Use(path, " > ".join(trail), {"folder": asset_path(value["folder"]) or ""})
                return
        if trail == ("objects",):
            trail, owner = (str(value.get("name", value.get("id"))),), str(value.get("id"))
        elif "$type" in value and trail[-1:] == ("components",):
            trail = (*trail[:-1], str(value["$type"]).removeprefix("fl."))
        for key, item in value.items():
            if isinstance(item, dict | list):
                yield from _walk(item, path, (*trail, key), owner)
