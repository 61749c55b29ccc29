"""Reads the maps of the Tiled editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footlight import Prefab
from footlight.plugins import Plugin, lazy
from footlight_tiled.sniffing import ENDINGS, accepts, is_map

if TYPE_CHECKING:
    from footlight_editor.sdk import Registry


def register(plugin: Plugin) -> None:
    read, bake, needs = (lazy(f"footlight_tiled.importer:{n}") for n in ("read", "bake", "needs"))
    plugin.add_importer(ENDINGS, Prefab, read, bake=bake, needs=needs)
    plugin.add_importer(".json", Prefab, read, accepts, bake=bake, needs=needs)
    run, arguments = (lazy(f"footlight_tiled.command:{n}") for n in ("run", "add_arguments"))
    plugin.add_command("import", "bring a Tiled map into a project", run, arguments, when=is_map)


def register_editor(registry: Registry) -> None:
    from footlight_editor.sdk import Action

    run = lazy("footlight_tiled.opening:open_in_tiled")
    for ending in (*ENDINGS, ".tsx", ".tsj"):
        registry.add(Action(f"open{ending}", "Open in Tiled", run, listed=False))
    registry.add(
        Action("open.json", "Open", lazy("footlight_tiled.opening:open_json"), listed=False)
    )
