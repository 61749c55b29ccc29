"""The Inspector panel: the fields of whatever is selected."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Panel, Registry, Service
from footlight_editor.model.scripting.previews import Previews
from footlight_editor.panels.inspector import commands, data_files


def register(registry: Registry) -> None:
    registry.add(
        Panel("inspector", "Inspector", _build, area="right", icon="tune-variant", key="Ctrl+3"),
        Action(
            "component.search",
            "Add Component…",
            lambda context: context.show_panel("inspector").search_components(),
            menu="GameObject",
            group=60,
            when=lambda context: context.document.selection,
        ),
        Service(Previews),
        Service(_OneSelection),
    )
    commands.register(registry)
    data_files.register(registry)


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.inspector.panel import InspectorPanel

    return InspectorPanel(context)


class _OneSelection(QObject):
    """Either objects are selected or assets are, so it is always clear what is inspected."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._objects = context.document.selection
        self._assets = context.service(AssetSelection)
        self._objects.changed.connect(self._follow_objects)
        self._assets.changed.connect(self._follow_assets)

    def _follow_objects(self) -> None:
        if self._assets.paths and self._objects:
            self._assets.select([])

    def _follow_assets(self) -> None:
        if self._assets.paths:
            self._objects.clear()
