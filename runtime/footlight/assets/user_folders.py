"""A project's folder among the user's data. It follows a project that moves, but not a copy."""

import json
import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from footlight.assets.project import PROJECT_FILE, Project
from footlight.assets.schema import checked
from footlight.errors import FootlightError
from footlight.files import UNSAFE_NAME, parse_json, read_text, write_atomic

LONGEST_NAME = 60


def folder_name(project: Project) -> str:
    """What the project calls its folders. Its copies, and games built from it, say the same."""
    chosen = project.settings.save_folder or project.settings.name
    return UNSAFE_NAME.sub("_", chosen[:LONGEST_NAME]) or "Untitled"


def own_folder(parent: Path, project: Project, claim: bool = True) -> Path:
    """The folder in `parent` that is this project's alone. It may not exist yet.

    A file beside `parent` lists where each folder's project was last seen. A moved project takes
    over the folder whose project is no longer there; a copy gets a new one, such as "Game (2)".
    """
    name, register = folder_name(project), parent.with_suffix(".json")
    if project.root is None:
        return parent / name
    owners: dict[str, str] = {}
    with suppress(FootlightError):
        owners = checked(parse_json(read_text(register), register.name), dict[str, str], "")
    # Names that differ only by case are one folder on Windows and macOS.
    taken: list[str] = []
    for number in count(1):
        free = name if number == 1 else f"{name} ({number})"
        if free.casefold() not in owners:
            break
        if owners[free.casefold()] == str(project.root):
            return parent / free
        taken.append(free)
    left = (each for each in taken if not _holds_project(owners[each.casefold()], project.root))
    chosen = next(left, free)
    if claim:
        with suppress(FootlightError):
            write_atomic(register, json.dumps(owners | {chosen.casefold(): str(project.root)}))
    return parent / chosen


def _holds_project(folder: str, other_than: Path) -> bool:
    try:
        return Path(folder, PROJECT_FILE).is_file() and not os.path.samefile(folder, other_than)
    except (OSError, ValueError):
        return True  # One that we may not look into is still someone's.
