"""Plugins: modules whose `register(plugin)` adds components, importers, commands and more."""

from footlight.plugins.discovery import use_installed
from footlight.plugins.host import Plugins, load_plugins
from footlight.plugins.plugin import Plugin, lazy

__all__ = ["Plugin", "Plugins", "lazy", "load_plugins", "use_installed"]
