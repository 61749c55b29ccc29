"""Plugins in the editor, and the panel that lists them."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Panel, Registry, Service
from footlight_editor.panels.plugins.host import EditorPlugins


def register(registry: Registry) -> None:
    registry.add(
        Panel("plugins", "Plugins", _build, area="centre", icon="puzzle", open_at_start=False),
        Action(
            "plugins.new", "New Plugin…", _new, menu="Assets", group=90, icon="plus", when=_editing
        ),
        Action("plugins.reload", "Reload Plugins", _reload, icon="refresh", when=_editing),
        Action("plugins.switch", "Switch a Plugin", _switch, listed=False, when=_editing),
        Service(EditorPlugins),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.plugins.panel import PluginsPanel

    return PluginsPanel(context)


def _editing(context: Context) -> bool:
    return not context.play.playing


def _new(context: Context, name: str | None = None) -> Path | None:
    from footlight_editor.panels.plugins.template import create_plugin

    name = name or context.ask.text("plugin_name", "The new plugin's name", "my_plugin")
    if not name:
        return None
    file = create_plugin(context.service(EditorPlugins), name)
    context.open_source(file)
    return file


def _reload(context: Context, name: str | None = None) -> None:
    """One plugin, or else the project's own and those that failed."""
    plugins = context.service(EditorPlugins)
    stale = [p.name for p in plugins.found.values() if p.in_project or p.state == "failed"]
    names = [name] if name else stale
    plugins.reload(*names)
    plugins.look_again()
    if working := [plugin.name for plugin in plugins if plugin.name in names]:
        context.say(f"Reloaded {', '.join(working)}.")


def _switch(context: Context, name: str, on: bool) -> None:
    context.service(EditorPlugins).switch(name, on)
