"""Which plugins a command may run when it names no project."""

from pathlib import Path

from footlight.assets import Project
from footlight.errors import FootlightError
from footlight.plugins import Plugins, load_plugins
from footlight_editor.model.preferences import TRUSTED, Preferences

TRUST = "--trust"


def plugins_here(trust: bool) -> Plugins:
    """The installed plugins, and those of the project around the working folder if it is trusted.

    Standing in a folder is no consent to run what was downloaded into it.
    """
    if root := Project.root_around(Path.cwd()):
        trusted = trust or root in Preferences.of_user().paths(TRUSTED)
        try:
            return load_plugins(Project.open(root), trusted=trusted)
        except FootlightError:  # A broken footlight.toml need not stop an installed command.
            if trust:
                raise
    return load_plugins(Project())


def how_to_trust(plugins: Plugins) -> str:
    """A sentence to follow "there is no such thing", if plugins that were not run may have it."""
    waiting = [plugin.name for plugin in plugins.found.values() if plugin.state == "waiting"]
    if not waiting:
        return ""
    return (
        f" The plugins of {plugins.project.root} were not run: {', '.join(waiting)}. If you trust "
        f"whoever wrote them, put {TRUST} before the command, or open the project in the editor."
    )
