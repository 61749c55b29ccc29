"""Tells a game's own code from the engine's, the editor's and the libraries'."""

import sysconfig
from functools import lru_cache
from pathlib import Path, PurePath

_ENGINE = Path(__file__).parents[1]
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "footlight_editor"}


@lru_cache(maxsize=4096)
def is_game_file(path: str, root: Path | None = None) -> bool:
    """Whether code from this file is the user's. `root` is their project, wherever it lies."""
    file = PurePath(path)
    if root is not None and file.is_relative_to(root):
        return _LIBRARY_FOLDERS.isdisjoint(file.relative_to(root).parts)
    return not (
        path.startswith("<")
        or _LIBRARY_FOLDERS.intersection(file.parts)
        or file.is_relative_to(_ENGINE)
        or file.is_relative_to(sysconfig.get_path("stdlib"))
    )


def shown_path(path: str | None, root: Path | None) -> str | None:
    """A path as the user knows it: relative to their project, if it is inside."""
    if path is None or root is None or not PurePath(path).is_relative_to(root):
        return path
    return PurePath(path).relative_to(root).as_posix()
