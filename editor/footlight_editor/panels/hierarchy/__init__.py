"""The Hierarchy panel: the objects of the scene, or of the running game, as a tree."""

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.objects.object_actions import PANELS, has_selection
from footlight_editor.model.registry import Action, Panel, Registry


def register(registry: Registry) -> None:
    registry.add(
        Panel("hierarchy", "Hierarchy", _build, area="left", icon="file-tree", key="Ctrl+4"),
        Action(
            "edit.rename",
            "Rename",
            lambda context: context.show_panel("hierarchy").tree.begin_rename(),
            menu="Edit",
            group=30,
            key="F2",
            panels=PANELS,
            when=has_selection,
        ),
        Action(
            "hierarchy.search",
            "Find Objects",
            lambda context: context.show_panel("hierarchy").begin_search(),
            menu="Edit",
            group=40,
            key="Ctrl+F",
            panels=PANELS,
            icon="magnify",
        ),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.hierarchy.panel import HierarchyPanel

    return HierarchyPanel(context)
