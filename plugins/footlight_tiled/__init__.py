"""Reads the maps of the Tiled editor."""

from footlight import Prefab
from footlight.plugins import Plugin, lazy
from footlight_tiled.sniffing import ENDINGS, accepts, is_map


def register(plugin: Plugin) -> None:
    read, bake, needs = (lazy(f"footlight_tiled.importer:{n}") for n in ("read", "bake", "needs"))
    plugin.add_importer(ENDINGS, Prefab, read, bake=bake, needs=needs)
    plugin.add_importer(".json", Prefab, read, accepts, bake=bake, needs=needs)
    run, arguments = (lazy(f"footlight_tiled.command:{n}") for n in ("run", "add_arguments"))
    plugin.add_command("import", "bring a Tiled map into a project", run, arguments, when=is_map)
