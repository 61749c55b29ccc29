"""Telling Tiled's maps from other files, cheaply."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from footlight.sdk import Source

ENDINGS = ".tmx", ".tmj"
_ENOUGH = 1 << 16
# Each comes early in one order of keys or another, so even a map that is cut short has one.
_SIGNS = re.compile(rb'"(compressionlevel|tiledversion|tilewidth)"\s*:|"(tilelayer|objectgroup)"')
_LAYERS = re.compile(rb'"layers"\s*:\s*\[')


def is_map(file: Path) -> bool:
    """By its ending or, for a .json file, by its keys."""
    ending = file.suffix.lower()
    if ending != ".json":
        return ending in ENDINGS
    try:
        with file.open("rb") as stream:
            text = stream.read(_ENOUGH)
            stream.seek(max(stream.tell(), file.stat().st_size - _ENOUGH))
            text += stream.read(_ENOUGH)
        return bool(
            _SIGNS.search(text) and (_LAYERS.search(text) or _LAYERS.search(file.read_bytes()))
        )
    except OSError:
        return False


def accepts(source: "Source") -> bool:
    return is_map(source.file)
