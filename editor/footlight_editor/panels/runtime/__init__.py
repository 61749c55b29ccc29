"""The Runtime panel: a running game's coroutines, timers, pools, singletons, events and states."""

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Panel, Registry


def register(registry: Registry) -> None:
    registry.add(Panel("runtime", "Runtime", _build, icon="pulse", key="Ctrl+8"))


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.runtime.panel import RuntimePanel

    return RuntimePanel(context)
