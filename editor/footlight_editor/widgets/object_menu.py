"""The context menu that the Hierarchy and the Scene view share."""

from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from footlight_editor.model import prefabs
from footlight_editor.model.context import Context
from footlight_editor.model.prefabs.actions import MENU as PREFAB_MENU
from footlight_editor.widgets.menus import add_action, add_menu
from footlight_editor.widgets.parts import passing_menu, plain_title

_ON_OBJECTS = (
    ("edit.cut", "edit.copy", "edit.paste", "edit.paste_as_child"),
    ("edit.rename", "edit.duplicate", "edit.delete"),
    ("scene.frame", "edit.select_children", "object.toggle_active", "object.hide", "object.lock"),
)


def popup_object_menu(owner: QWidget, context: Context, at: QPoint, /, **place: Any) -> None:
    """Offer what can be done to the selection, and new objects with this `parent` or `position`."""
    menu = passing_menu(owner)
    active = context.document.selection.active
    for group in _ON_OBJECTS if active else [("edit.paste",)]:
        menu.addSeparator()
        for action_id in group:
            add_action(menu, context, action_id)
    if active:
        menu.addSeparator()
        prefab_menu = menu.addMenu("Prefab")
        for title, run in prefabs.choices(context, active):
            prefab_menu.addAction(plain_title(title), run)
        add_menu(prefab_menu, context, PREFAB_MENU)
    add_menu(menu, context, "GameObject", PREFAB_MENU, **place)
    menu.popup(at)
