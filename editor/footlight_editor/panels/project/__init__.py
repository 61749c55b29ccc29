"""The Project panel: the project's folders and assets.

Other features join in by action id. One under the menu "Assets/Create" shows in the panel's
menus. "open.ENDING" is run with `path` on a double click, and "prefab.create" with `ids` and
`folder` when scene objects are dropped.
"""

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Panel, Registry
from footlight_editor.panels.project import actions, clips, creating
from footlight_editor.panels.project.creating import create_asset

__all__ = ["create_asset", "register"]


def register(registry: Registry) -> None:
    clips.register(registry)
    registry.add(Panel("project", "Project", _build, icon="folder", key="Ctrl+5"))
    creating.register(registry)
    actions.register(registry)


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.project.panel import ProjectPanel

    return ProjectPanel(context)
