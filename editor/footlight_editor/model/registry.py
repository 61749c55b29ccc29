"""What features add to the editor, as data: actions, panels, services and more."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from footlight.errors import FootlightError, suggestion

if TYPE_CHECKING:
    from footlight_editor.model.context import Context

Area = Literal["left", "centre", "right", "bottom"]


@dataclass(frozen=True)
class Action:
    """Something that a menu, a shortcut, the palette, a plugin or a test can ask for.

    `run` takes the context, then any arguments that the caller gave to `context.run`.
    """

    id: str
    title: str
    run: Callable[..., Any]
    _: KW_ONLY
    menu: str | None = None
    """A path such as "GameObject/2D Object". With none, the action is only in the palette."""
    group: int = 50
    """Menus are sorted by this, with a line between groups."""
    key: str | tuple[str, ...] = ()
    panels: tuple[str, ...] = ()
    """If given, the key works only while one of these panels has the focus."""
    icon: str | None = None
    when: Callable[[Context], object] | None = None
    checked: Callable[[Context], object] | None = None
    choices: Callable[[Context], Iterable[tuple[str, Any]]] | None = None
    """Makes the action a submenu of (title, argument for `run`) pairs."""
    listed: bool = True
    """False keeps it out of the palette, as when it needs arguments."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The shortcuts, the main one first."""
        return (self.key,) if isinstance(self.key, str) else self.key

    def is_enabled(self, context: Context) -> bool:
        """Whether the action can run now."""
        return self.when is None or bool(self.when(context))


@dataclass(frozen=True)
class Panel:
    """A dockable panel. `build` makes its widget when it is first shown."""

    id: str
    title: str
    build: Callable[[Context], Any]
    _: KW_ONLY
    area: Area = "bottom"
    icon: str | None = None
    key: str | tuple[str, ...] = ()
    open_at_start: bool = True

    @property
    def opener(self) -> Action:
        """The action `window.ID`, which shows it."""
        return Action(
            f"window.{self.id}",
            self.title,
            lambda context: context.show_panel(self.id),
            menu="Window",
            group=20 if self.open_at_start else 30,
            key=self.key,
            icon=self.icon,
        )


@dataclass(frozen=True)
class Service:
    """Work that goes on whether or not a panel shows: `context.service(make)` at opening."""

    make: Callable[[Context], Any]


@dataclass(frozen=True)
class Gizmo:
    """`draw(component)` draws with `fl.Gizmos` for each component of a class or a class name."""

    kind: type | str
    draw: Callable[[Any], object]
    _: KW_ONLY
    selected: bool = False
    """Whether it is drawn only for the selected objects and their children."""


@dataclass(frozen=True)
class FieldWidget:
    """`make(slot)` gives the FieldEditor for the fields of a kind that pass `when(slot)`."""

    kind: type
    make: Callable[[Any], Any]
    _: KW_ONLY
    when: Callable[[Any], object] | None = None


Item = Action | Panel | Service | Gizmo | FieldWidget


class Registry:
    """All that the features and the plugins of one editor have added."""

    def __init__(self) -> None:
        self.actions: dict[str, Action] = {}
        self.panels: dict[str, Panel] = {}
        self.services: list[Service] = []
        self.gizmos: list[Gizmo] = []
        self.field_widgets: list[FieldWidget] = []
        self.listeners: list[Callable[[], None]] = []

    def add(self, *items: Item) -> None:
        """Add items. A panel also gets the action `window.ID`, which shows it."""
        for item in items:
            self._put(item)

    def remove(self, *items: Item) -> None:
        """Take items out again."""
        for item in items:
            if isinstance(item, Panel):
                del self.panels[item.id], self.actions[item.opener.id]
            elif isinstance(item, Action):
                del self.actions[item.id]
            else:
                self._list_for(item).remove(item)

    def announce(self) -> None:
        """Tell the listeners that items have come or gone since the window was made."""
        for listener in tuple(self.listeners):
            listener()

    def include(self, modules: Iterable[str]) -> None:
        """Call `register(self)` of each named module."""
        for name in modules:
            import_module(name).register(self)

    def action(self, action_id: str) -> Action:
        """The action with an id, or an error that suggests the nearest."""
        if action_id not in self.actions:
            hint = suggestion(action_id, self.actions)
            raise FootlightError(f"There is no action {action_id!r}.{hint}")
        return self.actions[action_id]

    def _put(self, item: Item) -> None:
        if isinstance(item, Panel):
            self._put(item.opener)
            self.panels[item.id] = item
        elif not isinstance(item, Action):
            self._list_for(item).append(item)
        elif item.id in self.actions:
            raise FootlightError(f"Two actions have the id {item.id!r}. Rename one.")
        else:
            self.actions[item.id] = item

    def _list_for(self, item: Item) -> list[Any]:
        match item:
            case Service():
                return self.services
            case Gizmo():
                return self.gizmos
            case FieldWidget():
                return self.field_widgets
        kinds = "Action, Panel, Service, Gizmo or FieldWidget"
        raise FootlightError(f"Expected an {kinds}, not {item!r:.80}.")


def switch(name: str, title: str, *, default: bool = False, **options: Any) -> Action:
    """An action that turns the user's preference of the same name on and off."""

    def is_on(context: Context) -> bool:
        return context.preferences.get(name, default)

    def flip(context: Context) -> None:
        context.preferences.set(name, not is_on(context))

    return Action(name, title, flip, checked=is_on, **options)
