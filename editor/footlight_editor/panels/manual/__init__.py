"""The Help menu, which shows the manual in a window beside the editor."""

from functools import partial

from PySide6.QtWidgets import QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Registry, Service
from footlight_editor.model.timers import later

OPEN_PAGE = "manual.page"


def register(registry: Registry) -> None:
    first_game = partial(_show, page="first-game.md")
    registry.add(
        Action("help.first_game", "Your First Game", first_game, menu="Help", icon="school"),
        Action("help.manual", "Manual", _show, menu="Help", key="F1", icon="book-open-variant"),
        Service(_reopen),
    )


def _reopen(context: Context) -> None:
    """The first game's first step opens another project, and so another window."""
    if page := context.preferences.get(OPEN_PAGE, ""):
        later(context.tasks, 0, partial(_show, context, page)).start()


def _show(context: Context, page: str | None = None) -> QWidget:
    from footlight_editor.panels.manual.window import ManualWindow

    window = context.service(ManualWindow)
    window.show()
    window.turn_to(page or window.page or "editor.md")
    window.raise_()
    window.activateWindow()
    return window
