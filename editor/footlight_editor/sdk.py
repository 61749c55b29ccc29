"""What a plugin's `register_editor` may use. Importing it imports Qt's widgets."""

from footlight_editor.model.context import Context
from footlight_editor.model.registry import (
    Action,
    FieldWidget,
    Gizmo,
    Panel,
    Registry,
    Service,
    switch,
)
from footlight_editor.model.tasks import Task
from footlight_editor.panels.scene import Gesture, Pointer, Tool, add_tool
from footlight_editor.widgets import theme
from footlight_editor.widgets.dialogs import Dialog
from footlight_editor.widgets.fields import MIXED, FieldEditor, FieldForm, Slot, Targets
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import PanelBar, column, hint, label, tool_button
from footlight_editor.widgets.progress import run_with_progress

__all__ = [
    "MIXED",
    "Action",
    "ActionButton",
    "Context",
    "Dialog",
    "FieldEditor",
    "FieldForm",
    "FieldWidget",
    "Gesture",
    "Gizmo",
    "Panel",
    "PanelBar",
    "Pointer",
    "Registry",
    "Service",
    "Slot",
    "Targets",
    "Task",
    "Tool",
    "add_tool",
    "column",
    "hint",
    "label",
    "run_with_progress",
    "switch",
    "theme",
    "tool_button",
]
