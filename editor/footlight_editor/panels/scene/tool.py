"""What a scene tool is, and how a feature or a plugin adds one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QPainter

from footlight.maths import Vec2
from footlight_editor.model.context import Context
from footlight_editor.model.objects.object_actions import PANELS
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.model.registry import Action, Registry

DEFAULT_TOOL = "tool.move"


class Pointer(NamedTuple):
    """Where the mouse is, in the view's pixels and in the world, and which keys are held."""

    screen: QPointF
    world: Vec2
    shift: bool = False
    ctrl: bool = False
    alt: bool = False


class Gesture:
    """From a press of the mouse to its release. It ends by `click`, `release` or `cancel`."""

    #: Shown beside the mouse while it drags, such as the angle so far.
    readout = ""

    def move(self, pointer: Pointer) -> None:
        """The mouse has been dragged here. A tremor of a few pixels does not count."""

    def release(self, pointer: Pointer) -> None:
        """The drag is over."""

    def click(self, pointer: Pointer) -> None:
        """The mouse was let go with no drag."""

    def cancel(self) -> None:
        """The user pressed Escape. Take back what was done."""

    def paint(self, painter: QPainter) -> None:
        """Draw over the view, in its pixels."""


class Tool:
    """What the left button does in the Scene view. Each editor makes one of each."""

    #: Whether dragging an object where the tool has no handle moves it.
    drags_objects: ClassVar[bool] = False

    def __init__(self, context: Context) -> None:
        self.context = context
        self.viewpoint = context.service(Viewpoint)
        #: Where the mouse is, or None while it is outside the view.
        self.pointer: Pointer | None = None

    def press(self, pointer: Pointer) -> Gesture | None:
        """Begin a gesture. With None, the press selects as usual."""
        return None

    def hover(self, pointer: Pointer) -> object:
        """What the mouse is over. The view is painted again whenever that changes."""
        return None

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        """The shape of the mouse's pointer there."""
        return Qt.CursorShape.ArrowCursor

    def paint(self, painter: QPainter) -> None:
        """Draw handles over the view, in its pixels. `viewpoint` maps world points to them."""


def add_tool(
    registry: Registry, name: str, title: str, make: Callable[[Context], Tool], **options: Any
) -> None:
    """Add a button to the Scene view, and the action `tool.NAME` that picks the tool.

    `options` are the action's. With `when`, the button shows only while that holds.
    """
    action_id = f"tool.{name}"

    def is_current(context: Context) -> bool:
        return context.service(Toolbox).current_id == action_id

    choice = ToolChoice(action_id, make)
    options.setdefault("panels", PANELS)
    registry.add(Action(action_id, title, choice, checked=is_current, **options))


@dataclass(frozen=True)
class ToolChoice:
    """What a tool's action runs."""

    action_id: str
    make: Callable[[Context], Tool]

    def __call__(self, context: Context) -> None:
        context.service(Toolbox).choose(self.action_id)


def is_tool(item: object) -> bool:
    """Whether something in the registry is the action that picks a tool."""
    return isinstance(item, Action) and isinstance(item.run, ToolChoice)


class Toolbox(QObject):
    """The tools of the registry, and the one in hand."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._chosen = DEFAULT_TOOL

    @property
    def actions(self) -> list[Action]:
        return list(filter(is_tool, self._context.registry.actions.values()))

    @property
    def current_id(self) -> str:
        """The chosen tool's action, or Move's while that one does not apply."""
        action = self._context.registry.actions.get(self._chosen)
        return self._chosen if action and action.is_enabled(self._context) else DEFAULT_TOOL

    @property
    def current(self) -> Tool:
        choice = self._context.registry.action(self.current_id).run
        assert isinstance(choice, ToolChoice)
        return self._context.service(choice.make)

    def choose(self, action_id: str) -> None:
        self._chosen = action_id
        self.changed.emit()


class Pan(Gesture):
    """Slides the view."""

    def __init__(self, viewpoint: Viewpoint, pointer: Pointer) -> None:
        self._viewpoint, self._held = viewpoint, pointer.world
        self._start = viewpoint.center

    def move(self, pointer: Pointer) -> None:
        viewpoint = self._viewpoint
        viewpoint.look(viewpoint.center + self._held - pointer.world, viewpoint.half_height)

    def cancel(self) -> None:
        self._viewpoint.look(self._start, self._viewpoint.half_height)


class HandTool(Tool):
    def press(self, pointer: Pointer) -> Gesture:
        return Pan(self.viewpoint, pointer)

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor
