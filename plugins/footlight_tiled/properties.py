"""Custom properties as data for scripts, and as values for a prefab's fields."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytiled_parser as tiled

from footlight.sdk import Record
from footlight_tiled.files import ProjectFiles
from footlight_tiled.values import Data, ObjectId

#: Gives a reference to an object of the map, or None if there is no such object.
Linker = Callable[[ObjectId], Record | None]


def plain(value: Any, files: ProjectFiles) -> Any:
    """As JSON. A colour is four numbers from 0 to 1, a file its path, and an object its id."""
    if isinstance(value, tiled.Color):
        return [channel / 255 for channel in value]
    if isinstance(value, ObjectId):
        return value.number
    if isinstance(value, Path):
        return files.shown(value)
    if isinstance(value, dict):
        return {name: plain(each, files) for name, each in value.items()}
    if isinstance(value, list):
        return [plain(each, files) for each in value]
    return repr(value) if isinstance(value, float) and not math.isfinite(value) else value


def properties_component(
    class_name: str | None, values: Data, files: ProjectFiles, link: Linker
) -> Record:
    objects = {name: link(each) for name, each in values.items() if isinstance(each, ObjectId)}
    rest = {name: each for name, each in values.items() if name not in objects}
    given = {"class_name": class_name, "values": plain(rest, files), "objects": objects}
    return {"$type": "fl.Properties", "$id": "tiled"} | {k: v for k, v in given.items() if v}


def field_overrides(
    values: Data, files: ProjectFiles, link: Linker, prefix: str = ""
) -> Iterator[Record]:
    """An override for each property, of whichever component has such a field."""

    def field_data(value: Any) -> Any:
        if isinstance(value, ObjectId):
            return link(value)
        if isinstance(value, Path):
            return {"path": files.shown(value)}
        return list(map(field_data, value)) if isinstance(value, list) else plain(value, files)

    for name, value in values.items():
        if isinstance(value, dict):
            yield from field_overrides(value, files, link, f"{prefix}{name}.")
        elif value is not None:
            yield {"component": "*", "field": prefix + name, "value": field_data(value)}
