"""The Frame Debugger: a frame's draw calls one by one, with the picture so far."""

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Panel, Registry


def register(registry: Registry) -> None:
    registry.add(
        Panel(
            "frame_debugger",
            "Frame Debugger",
            _build,
            area="centre",
            icon="layers-search",
            open_at_start=False,
        )
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.frame_debugger.panel import FrameDebugger

    return FrameDebugger(context)
