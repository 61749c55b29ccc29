"""Bringing in files that name others by relative paths, as a map names its tile sets."""

import filecmp
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from footlight.assets.database import AssetDatabase


def linked_layout(assets: AssetDatabase, files: Iterable[Path]) -> dict[str, Path]:
    """Those of `files` that need others, then the others, by paths that keep them linked."""
    needs = {Path(os.path.abspath(file)): assets.needs_of(file) for file in files}
    heads = [file for file, needed in needs.items() if needed]
    everything = dict.fromkeys([*heads, *(each for file in heads for each in needs[file])])
    near = [file.parent for file in everything if file.anchor == heads[0].anchor]
    top = Path(os.path.commonpath(near)) if near else Path()
    return {
        file.relative_to(top).as_posix() if file.is_relative_to(top) else file.name: file
        for file in everything
    }


def still_to_copy(
    assets: AssetDatabase, layout: Mapping[str, Path], folder: str
) -> dict[str, Path]:
    """A layout's files by their paths in a folder, less those that are there, byte for byte."""
    placed = {f"{folder}/{path}": file for path, file in layout.items()}
    return {path: file for path, file in placed.items() if not _same(assets.file_of(path), file)}


def _same(there: Path, file: Path) -> bool:
    return there.is_file() and filecmp.cmp(there, file, shallow=False)
