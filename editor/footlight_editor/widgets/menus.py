"""Menus and buttons made from the registry's actions."""

import inspect
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action
from footlight_editor.widgets.icons import icon
from footlight_editor.widgets.parts import dress_button, passing_menu, plain_title


def key_text(action: Action) -> str:
    """An action's main shortcut, as this system writes it."""
    native = QKeySequence.SequenceFormat.NativeText
    return QKeySequence(action.keys[0]).toString(native) if action.keys else ""


def add_action(menu: QMenu, context: Context, action_id: str, /, **arguments: Any) -> None:
    """Add an item that shows the action as it is now, and runs it with `arguments`."""
    action = context.registry.action(action_id)
    if action.choices:
        submenu = menu.addMenu(plain_title(action.title))
        for title, choice in action.choices(context):
            _on_trigger(submenu.addAction(plain_title(title)), context, action_id, choice)
        item = submenu.menuAction()
        item.setEnabled(action.is_enabled(context) and not submenu.isEmpty())
    else:
        # The key is only shown here. The window holds the shortcut, with the menu closed too.
        item = menu.addAction(f"{plain_title(action.title)}\t{key_text(action)}".rstrip())
        item.setEnabled(action.is_enabled(context))
        _on_trigger(item, context, action_id, **arguments)
    item.setObjectName(action_id)
    item.setMenuRole(QAction.MenuRole.NoRole)
    if action.checked:
        item.setCheckable(True)
        item.setChecked(bool(action.checked(context)))
    elif action.icon and context.window.isVisible():  # Drawing them all would slow the start.
        item.setIcon(icon(action.icon))


def add_menu(menu: QMenu, context: Context, path: str, skip: str = "", /, **arguments: Any) -> None:
    """Add all that is registered under a menu path, such as "GameObject", but the path `skip`.

    An action gets `arguments` if it takes them.
    """
    prefix = f"{path}/"
    below = [a for a in context.registry.actions.values() if f"{a.menu}/".startswith(prefix)]
    below = [action for action in below if action.menu != skip]
    below.sort(key=lambda action: action.group)
    submenus: set[str] = set()
    for _, actions in groupby(below, lambda action: action.group):
        menu.addSeparator()  # Qt hides those that have nothing on one side.
        for action in actions:
            name = f"{action.menu}/".removeprefix(prefix).partition("/")[0]
            if not name:
                add_action(menu, context, action.id, **_if_taken(action, arguments))
            elif name not in submenus:
                submenus.add(name)
                add_menu(menu.addMenu(plain_title(name)), context, prefix + name, **arguments)


def popup(
    parent: QWidget, context: Context, items: Iterable[str | None], at: QPoint, /, **arguments: Any
) -> QMenu:
    """Open a context menu at a global position, without blocking. It deletes itself.

    An item is an action's id, a menu path such as "GameObject", or None for a line.
    """
    menu = passing_menu(parent)
    for item in items:
        if item is None:
            menu.addSeparator()
        elif item in context.registry.actions:
            add_action(menu, context, item, **arguments)
        else:
            add_menu(menu, context, item, **arguments)
    menu.popup(at)
    return menu


class ActionButton(QToolButton):
    """A button that runs an action, and shows whether that is enabled and checked.

    It looks again after every action and change of Play. At other times, call `refresh`.
    """

    def __init__(self, context: Context, action_id: str, text: str | None = None) -> None:
        super().__init__()
        self._context = context
        self._action = action = context.registry.action(action_id)
        tip = f"{action.title} ({key_text(action)})" if action.keys else action.title
        if text is None:
            text = "" if action.icon else action.title
        dress_button(self, action.icon, tip, text)
        self.setObjectName(action_id)
        self.setCheckable(action.checked is not None)
        self.clicked.connect(self._run)
        context.action_ran.connect(self.refresh)
        context.play.state_changed.connect(self.refresh)
        self.refresh()

    def refresh(self, *_: object) -> None:
        """Show the action's present state."""
        self.setEnabled(self._action.is_enabled(self._context))
        if self._action.checked:
            self.setChecked(bool(self._action.checked(self._context)))

    def _run(self) -> None:
        self._context.run(self._action.id)
        self.refresh()


def _if_taken(action: Action, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        if arguments:
            inspect.signature(action.run).bind_partial(**arguments)
    except Exception:  # A plugin's lazy function may not import. Running it will say so.
        return {}
    return arguments


def _on_trigger(
    item: QAction, context: Context, action_id: str, /, *args: Any, **more: Any
) -> None:
    item.triggered.connect(lambda: context.run(action_id, *args, **more))
