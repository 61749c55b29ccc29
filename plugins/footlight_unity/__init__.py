"""Reads Unity's text scenes and prefabs, to import them or to analyze their UI."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from footlight.plugins import Plugin, lazy

if TYPE_CHECKING:
    from footlight_editor.sdk import Registry


def register(plugin: Plugin) -> None:
    plugin.add_command(
        "import",
        "bring a Unity project, scene or prefab, or a Tiled map, into a project",
        lazy("footlight_unity.commands:run"),
        lazy("footlight_unity.commands:add_arguments"),
    )
    read = lazy("footlight_unity.ui.analyzing:read")
    plugin.add_reader(".unity", read)
    plugin.add_reader(".prefab", read, when=_is_unity_prefab)


def register_editor(registry: Registry) -> None:
    from footlight_editor.sdk import Action

    for kind, title in (("folder", "Unity Project or Folder"), ("file", "Unity Scene or Prefab")):
        run = lazy(f"footlight_unity.commands:import_{kind}")
        registry.add(
            Action(f"unity.import_{kind}", f"Import {title}…", run, menu="Assets", group=10)
        )


def _is_unity_prefab(file: Path) -> bool:
    """Footlight's are JSON. Those that Unity's reader can say what is wrong with are its too."""
    try:
        with file.open("rb") as stream:
            start = stream.read(64).removeprefix(b"\xef\xbb\xbf")
    except OSError:
        return False
    marks = b"%YAML", b"\0", b"version https://git-lfs", b"\xff\xfe%", b"\xfe\xff\0%"
    return not start or start.startswith(marks)
