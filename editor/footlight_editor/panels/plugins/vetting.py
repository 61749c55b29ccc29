"""Checking what a plugin registers, and wrapping its code so that no error of it escapes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, wraps
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from footlight import fields
from footlight.errors import FootlightError
from footlight.world import Component
from footlight_editor.model.registry import Action, Area, FieldWidget, Gizmo, Item, Panel, Registry
from footlight_editor.panels.scene.tool import Tool, ToolChoice
from footlight_editor.widgets.fields import FieldEditor
from footlight_editor.widgets.icons import is_icon

#: Given what is being done and the work, gives the work's result, or None if the plugin failed.
Attempt = Callable[[str, Callable[[], Any]], Any]


class Vetting(Registry):
    """What a plugin's `register_editor` is given. It refuses an item at the line that adds it."""

    def __init__(self, editor: Registry, attempt: Attempt, attempt_action: Attempt) -> None:
        super().__init__()
        self._editor = editor
        self._attempt, self._attempt_action = attempt, attempt_action
        #: Everything that was added, as it is to go into the editor's registry.
        self.items: list[Item] = []

    def add(self, *items: Item) -> None:
        for item in items:
            added = self._guarded(item)
            if isinstance(added, Action | Panel):
                self._check(added.opener if isinstance(added, Panel) else added)
            self._put(added)
            self.items.append(added)

    def _check(self, action: Action) -> None:
        if action.id in self._editor.actions:
            raise FootlightError(f"The editor has {action.id!r} already. Choose another id.")
        if not all(isinstance(text, str) for text in (action.id, action.title, action.menu or "")):
            raise FootlightError("An id, a title and a menu are all text.")
        if not isinstance(action.group, int):
            raise FootlightError(f"An action's group is a whole number, not {action.group!r}.")
        if action.icon and not is_icon(action.icon):
            raise FootlightError(f"{action.icon!r} is not the name of a Material Design icon.")
        for key in action.keys:
            keys = QKeySequence(key)
            if not keys.toString():
                raise FootlightError(f'{key!r} is not a shortcut, such as "Ctrl+Alt+K".')
            # Qt would run neither of two actions that have one key.
            for other in (*self._editor.actions.values(), *self.actions.values()):
                apart = action.panels and other.panels and {*action.panels}.isdisjoint(other.panels)
                if not apart and keys in map(QKeySequence, other.keys):
                    raise FootlightError(f"{key} is the shortcut of {other.title} already.")

    def _guarded(self, item: Item) -> Item:
        guard = self._guard
        match item:
            case Action(run=run, choices=choices):
                during = f"running {item.title}"
                if isinstance(run, ToolChoice):
                    run = replace(run, make=partial(self._make_tool, during, run.make))
                else:
                    run = _through(self._attempt_action, during, run)
                listed = choices and guard(during, lambda context: list(choices(context)), ())
                when, checked = (each and guard(during, each) for each in (item.when, item.checked))
                return replace(item, run=run, when=when, checked=checked, choices=listed)
            case Panel():
                if item.area not in get_args(Area):
                    areas = ", ".join(get_args(Area))
                    raise FootlightError(f"A panel's area is one of {areas}; not {item.area!r}.")
                build = guard(f"building the panel {item.title}", _giving(QWidget, item.build))
                return replace(item, build=lambda context: build(context) or QWidget())
            case Gizmo(kind=kind):
                if not (isinstance(kind, str) or _is_subclass(kind, Component)):
                    raise FootlightError(f"A gizmo is for a component class or name, not {kind!r}.")
                return replace(item, draw=guard("drawing a gizmo", item.draw))
            case FieldWidget():
                if not _is_subclass(item.kind, fields.Kind):
                    raise FootlightError(f"Expected a kind such as IntKind, not {item.kind!r}.")
                during = "showing a field"
                make = partial(self._make_field_editor, during, item.make)
                return replace(item, make=make, when=item.when and guard(during, item.when))
        return item

    def _guard(self, during: str, function: Callable[..., Any], otherwise: Any = None) -> Any:
        guarded = _through(self._attempt, during, function)
        return guarded if otherwise is None else lambda *args: guarded(*args) or otherwise

    def _guard_methods(self, during: str, made: object, names: Iterable[str]) -> None:
        for name in names:
            setattr(made, name, self._guard(during, getattr(made, name)))

    def _make_tool(self, during: str, make: Callable[..., Any], context: Any) -> Tool:
        tool = self._guard(during, _giving(Tool, make))(context) or Tool(context)
        self._guard_methods(during, tool, ("hover", "paint"))
        tool.cursor = self._guard(during, tool.cursor, Qt.CursorShape.ArrowCursor)  # type: ignore[method-assign]
        return tool

    def _make_field_editor(self, during: str, make: Callable[..., Any], slot: Any) -> Any:
        if editor := self._guard(during, _giving(FieldEditor, make))(slot):
            self._guard_methods(during, editor, ("accepts", "show_data", "show_locks", "let_go"))
        return editor


def _through(attempt: Attempt, during: str, function: Callable[..., Any]) -> Callable[..., Any]:
    if not callable(function):
        raise FootlightError(f"Expected a function, not {function!r:.80}.")

    @wraps(function, updated=())
    def guarded(*args: Any, **options: Any) -> Any:
        return attempt(during, partial(function, *args, **options))

    return guarded


def _giving(kind: type, make: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def checked(argument: Any) -> Any:
        if not isinstance(made := make(argument), kind):
            raise FootlightError(f"Expected a {kind.__name__}, but it gave {made!r:.80}.")
        return made

    return checked


def _is_subclass(given: object, base: type) -> bool:
    return isinstance(given, type) and issubclass(given, base)
