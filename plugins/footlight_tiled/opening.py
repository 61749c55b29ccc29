"""Opening a project's map or tileset in Tiled."""

import os
import shutil

from PySide6.QtCore import QProcess

from footlight import FootlightError
from footlight_editor.sdk import Context
from footlight_tiled.sniffing import is_map

#: Its installers for these systems leave PATH alone, and Flatpak's goes by another name.
_PROGRAMS = (
    "tiled",
    "org.mapeditor.Tiled",
    "/Applications/Tiled.app/Contents/MacOS/Tiled",
    r"%ProgramFiles%\Tiled\tiled.exe",
)


def open_in_tiled(context: Context, path: str) -> None:
    file = context.root / path
    program = next(filter(None, map(shutil.which, map(os.path.expandvars, _PROGRAMS))), None)
    if not (program and QProcess.startDetached(program, [str(file)])[0]):  # type: ignore[index,unused-ignore]
        raise FootlightError(f"Tiled was not found on your PATH. Start it, and open {file}", path)
    context.say(f"Opening {file.name} in Tiled. Each save shows here.")


def open_json(context: Context, path: str) -> None:
    if is_map(context.root / path):
        open_in_tiled(context, path)
    else:
        context.open_source(path)
