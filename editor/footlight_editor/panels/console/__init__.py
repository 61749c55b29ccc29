"""The Console panel: what scripts print and raise, and what the editor has to report."""

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.messages import CLEAR_ON_PLAY, Messages
from footlight_editor.model.play import PAUSE_ON_ERROR
from footlight_editor.model.registry import Action, Panel, Registry, switch


def register(registry: Registry) -> None:
    registry.add(
        Panel("console", "Console", _build, icon="console-line", key="Ctrl+Shift+C"),
        Action("console.clear", "Clear Console", lambda context: context.service(Messages).clear()),
        switch(CLEAR_ON_PLAY, "Clear on Play", default=True),
        switch(PAUSE_ON_ERROR, "Pause on Error", default=False),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.console.panel import ConsolePanel

    return ConsolePanel(context)
