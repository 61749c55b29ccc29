"""What features add to the editor, as data: actions, panels and services."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from footlight.errors import FootlightError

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
    undoable: bool = False
    """It changes the scene through the undo stack, and nothing else."""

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


@dataclass(frozen=True)
class Service:
    """Work that goes on whether or not a panel shows: `context.service(make)` at opening."""

    make: Callable[[Context], Any]


class Registry:
    """The actions, panels and services of one editor."""

    def __init__(self) -> None:
        self.actions: dict[str, Action] = {}
        self.panels: dict[str, Panel] = {}
        self.services: list[Service] = []

    def add(self, *items: Action | Panel | Service) -> None:
        """Add items. A panel also gets the action `window.ID`, which shows it."""
        for item in items:
            if isinstance(item, Service):
                self.services.append(item)
            elif isinstance(item, Panel):
                self.add(_showing(item))
                self.panels[item.id] = item
            elif self.actions.setdefault(item.id, item) is not item:
                raise FootlightError(f"Two actions have the id {item.id!r}. Rename one.")

    def include(self, modules: Iterable[str]) -> None:
        """Call `register(self)` of each named module."""
        for name in modules:
            import_module(name).register(self)

    def action(self, action_id: str) -> Action:
        """The action with an id, or an error that suggests the nearest."""
        if action_id not in self.actions:
            from difflib import get_close_matches

            near = get_close_matches(action_id, self.actions, n=1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            raise FootlightError(f"There is no action {action_id!r}.{hint}")
        return self.actions[action_id]


def switch(name: str, title: str, *, default: bool = False, **options: Any) -> Action:
    """An action that turns the user's preference of the same name on and off."""

    def is_on(context: Context) -> bool:
        return context.preferences.get(name, default)

    def flip(context: Context) -> None:
        context.preferences.set(name, not is_on(context))

    return Action(name, title, flip, checked=is_on, **options)


def _showing(panel: Panel) -> Action:
    return Action(
        f"window.{panel.id}",
        panel.title,
        lambda context: context.show_panel(panel.id),
        menu="Window",
        group=20 if panel.open_at_start else 30,
        key=panel.key,
        icon=panel.icon,
    )
