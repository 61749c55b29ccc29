"""What controls share: their states, the look of each, and moving between them by keyboard."""

from __future__ import annotations

from typing import Any, ClassVar, Literal, get_args

from footlight.assets import Sprite
from footlight.fields import field
from footlight.maths import Color, Vec2
from footlight.ui.canvas import CanvasGroup
from footlight.ui.changes import Dirty
from footlight.ui.component import Modes
from footlight.ui.events.calls import EventSource
from footlight.ui.events.data import EventData, PointerEventData
from footlight.ui.events.navigation import reachable, reveal
from footlight.ui.events.system import EventSystem
from footlight.ui.graphic import Graphic
from footlight.ui.image import Image
from footlight.ui.nodes import Nodes
from footlight.ui.rect_transform import RectTransform
from footlight.world import GameObject

State = Literal["normal", "highlighted", "pressed", "selected", "disabled"]
_LINKS = {(-1, 0): "left", (1, 0): "right", (0, 1): "up", (0, -1): "down"}


class Selectable(EventSource, type_name="fl.ui.Selectable", requires=RectTransform):
    """The base of the controls. By itself it lets an object be highlighted and selected."""

    __slots__ = ("_dressed", "_fade")

    interactable: bool = True
    transition: Literal["color_tint", "sprite_swap", "none"] = "color_tint"
    target_graphic: Graphic | None = field(None, tooltip="With none, its own object's")
    normal_color: Color = Color(1, 1, 1, 1)
    highlighted_color: Color = Color(0.92, 0.92, 0.92, 1)
    pressed_color: Color = Color(0.75, 0.75, 0.75, 1)
    selected_color: Color = Color(0.92, 0.92, 0.92, 1)
    disabled_color: Color = Color(0.75, 0.75, 0.75, 0.5)
    fade_duration: float = field(0.1, min=0, tooltip="In seconds")
    highlighted_sprite: Sprite | None = None
    pressed_sprite: Sprite | None = None
    selected_sprite: Sprite | None = None
    disabled_sprite: Sprite | None = None
    navigation: Literal["automatic", "horizontal", "vertical", "explicit", "none"] = field(
        "automatic", tooltip="With none, a click does not select it either"
    )
    select_on_up: Selectable | None = None
    select_on_down: Selectable | None = None
    select_on_left: Selectable | None = None
    select_on_right: Selectable | None = None

    #: The graphic that shows its state.
    _dressed: Graphic | None
    #: The tint that it fades from and to, and the seconds gone.
    _fade: tuple[Color, Color, float] | None
    _fl_modes: ClassVar[Modes] = {
        ("transition", "color_tint"): (*(f"{s}_color" for s in get_args(State)), "fade_duration"),
        ("transition", "sprite_swap"): tuple(f"{state}_sprite" for state in get_args(State)[1:]),
        ("navigation", "explicit"): tuple(f"select_on_{way}" for way in _LINKS.values()),
    }

    def is_interactable(self) -> bool:
        """Whether it responds, which the canvas groups above it have a say in."""
        owner: GameObject | None = self.game_object
        while owner:
            group = owner.get_component(CanvasGroup)
            if group and group.enabled and (group.ignore_parent_groups or not group.interactable):
                return group.interactable and self.interactable
            owner = owner.parent
        return self.interactable

    def select(self) -> None:
        """Give it the keyboard."""
        self._system.set_selected_game_object(self.game_object)

    @property
    def state(self) -> State:
        """What it shows."""
        system, owner = self._system, self.game_object
        if not self.is_interactable():
            return "disabled"
        if system.is_pressed(owner):
            return "pressed"
        if system.current_selected_game_object is owner:
            return "selected"
        return "highlighted" if system.is_hovered(owner) else "normal"

    def find_selectable(self, direction: Vec2) -> Selectable | None:
        """The control that lies best in a direction: near, and little to the side."""
        rect, best, found = self.rect_transform.rect, 0.0, None
        edge = Vec2(direction[0] * rect.width / 2, direction[1] * rect.height / 2)
        start = self.transform.transform_point(rect.center + edge)
        way = self.transform.transform_vector(direction).normalized
        for other in reachable(self.game_object._world):
            offset = other.transform.transform_point(other.rect_transform.rect.center) - start
            ahead = way.dot(offset)
            if (
                other is not self.game_object
                and ahead > 0
                and (score := ahead / offset.sqr_magnitude) > best
            ):
                best, found = score, other
        return found.get_component(Selectable) if found else None

    @property
    def _system(self) -> EventSystem:
        return self.game_object._world.service(EventSystem)

    def _begin(self) -> None:
        super()._begin()
        self._dressed = self._fade = None

    def _takes_keyboard(self) -> bool:
        return self.enabled and self.navigation != "none" and self.is_interactable()

    def _responds(self, event: EventData) -> bool:
        return getattr(event, "button", "left") == "left" and self.is_interactable()

    # Looks

    def _changed(self, name: str, before: Any) -> None:
        if name in ("enabled", "removed") or isinstance(before, Graphic | RectTransform):
            self._let_go()
            self._dressed = self._fade = None
        self._ui.touch(self, name, Dirty.NOTHING)

    def _publish(self, nodes: Nodes) -> None:
        self._show_state()

    def _show_state(self, _: object = None) -> None:
        graphic = self.target_graphic or self.get_component(Graphic)
        if not graphic:
            return
        state, transition = self.state, self.transition
        tint = getattr(self, f"{state}_color") if transition == "color_tint" else Color.white
        sprite = getattr(self, f"{state}_sprite", None) if transition == "sprite_swap" else None
        fades = self._dressed and self.fade_duration > 0 and self.game_object._world.playing
        self._dressed = graphic
        if fades and tint != graphic._tint:
            if not (self._fade and self._fade[1] == tint):
                self._fade = graphic._tint, tint, 0.0
            self._ui.tickers[self._step_fade] = self
            tint = graphic._tint
        else:
            self._fade = None
        graphic._set_tint(tint, self, "state")
        if isinstance(graphic, Image) and graphic._swapped is not sprite:
            graphic._swapped = sprite
            self._ui.touch(graphic, "state", Dirty.VERTICES | Dirty.MATERIAL, self)

    _on_pointer_enter = _on_pointer_exit = _on_pointer_up = _show_state

    def _step_fade(self, elapsed: float) -> bool:
        if not (self._fade and self._dressed):
            return False
        start, end, gone = self._fade
        done = gone + elapsed >= self.fade_duration
        self._fade = None if done else (start, end, gone + elapsed)
        tint = end if done else Color.lerp(start, end, (gone + elapsed) / self.fade_duration)
        self._dressed._set_tint(tint, self, "state")
        return not done

    # Events

    def _on_pointer_down(self, event: PointerEventData) -> None:
        if self._responds(event) and self.navigation != "none":
            self.select()
        if self:
            self._show_state()

    def _on_select(self, event: EventData) -> None:
        self._show_state()

    def _on_deselect(self, event: EventData) -> None:
        self._show_state()

    def _on_move(self, event: EventData) -> None:
        way, mode = event.move_vector, self.navigation
        if mode == "explicit":
            other = getattr(self, f"select_on_{_LINKS[int(way.x), int(way.y)]}")
        elif mode in ("automatic", "horizontal" if way.x else "vertical"):
            other = self.find_selectable(way)
        else:
            return
        if other and other.is_active_and_enabled:
            other._reach()

    def _reach(self) -> None:
        """Take the selection from the keyboard, and scroll into view."""
        reveal(self.game_object)
        self.select()
