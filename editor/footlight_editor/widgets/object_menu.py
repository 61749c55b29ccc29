"""The context menu that the Hierarchy and the Scene view share."""

from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from footlight_editor.model.context import Context
from footlight_editor.widgets.menus import add_action, add_menu

_ON_OBJECTS = (
    ("edit.cut", "edit.copy", "edit.paste", "edit.paste_as_child"),
    ("edit.rename", "edit.duplicate", "edit.delete"),
    ("scene.frame", "edit.select_children", "object.toggle_active", "object.hide", "object.lock"),
)


def popup_object_menu(owner: QWidget, context: Context, at: QPoint, /, **place: Any) -> None:
    """Offer what can be done to the selection, and new objects with this `parent` or `position`."""
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for group in _ON_OBJECTS if context.document.selection else [("edit.paste",)]:
        menu.addSeparator()
        for action_id in group:
            add_action(menu, context, action_id)
    add_menu(menu, context, "GameObject", **place)
    menu.popup(at)
