"""File > Build. Its dialog is imported when it is first wanted."""

from typing import Any

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Registry


def register(registry: Registry) -> None:
    look: dict[str, Any] = {"menu": "File", "group": 40, "icon": "package-variant-closed"}
    registry.add(Action("file.build", "Build…", _show, key="Ctrl+Shift+B", **look))


def _show(context: Context) -> Any:
    from footlight_editor.app.build_dialog import BuildDialog

    dialog = context.window.findChild(BuildDialog) or BuildDialog(context)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
    return dialog
