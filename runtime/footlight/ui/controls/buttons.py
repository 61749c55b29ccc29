"""Controls that are clicked."""

from __future__ import annotations

from typing import Any

from footlight.fields import field
from footlight.maths import Color
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.controls.selectable import Selectable
from footlight.ui.events.calls import Calls, event_field
from footlight.ui.events.data import EventData
from footlight.ui.graphic import Graphic
from footlight.ui.nodes import Nodes


class Button(Selectable, type_name="fl.ui.Button"):
    """Calls `on_click` when it is clicked, or submitted from the keyboard."""

    on_click: Calls = event_field("Called with no arguments")

    def _on_pointer_click(self, event: EventData) -> None:
        if self._responds(event):
            self._emit("on_click")

    _on_submit = _on_pointer_click


class ToggleGroup(UIComponent, type_name="fl.ui.ToggleGroup"):
    """Lets only one of the toggles that name it be on."""

    allow_switch_off: bool = field(False, tooltip="Whether a click can leave none on")

    _dirties_else = Dirty.NOTHING

    @property
    def active_toggle(self) -> Toggle | None:
        """The toggle that is on."""
        return next(iter(self._toggles_on()), None)

    def _toggles_on(self) -> list[Toggle]:
        world = self.game_object._world
        table = world.table(Toggle)
        rows = table.arrays.group[: table.count] == table.palettes["group"].indices.get(self, -1)
        rows &= table.arrays.is_on[: table.count]
        owners = map(world.object, filter(None, table.arrays.entity[: table.count][rows].tolist()))
        return [toggle for owner in owners if (toggle := owner.get_component(Toggle))]


class Toggle(Selectable, type_name="fl.ui.Toggle"):
    """A switch, which shows `graphic` while it is on."""

    is_on: bool = field(False, header="Toggle")
    graphic: Graphic | None = field(None, tooltip="The check mark")
    group: ToggleGroup | None = None
    on_value_changed: Calls = event_field("Called with whether it is on")

    def set_is_on_without_notify(self, is_on: bool) -> None:
        """Set `is_on`, and call nobody."""
        self._set_quietly("is_on", is_on)

    def _changed(self, name: str, before: Any) -> None:
        super()._changed(name, before)
        group = self.group
        if name in ("is_on", "group") and self.is_on and group and group.enabled:
            for other in group._toggles_on() if self.game_object._world.playing else ():
                if other and other is not self:
                    other.is_on = False
        if name == "is_on" and self:
            self._emit("on_value_changed", self.is_on)

    def _publish(self, nodes: Nodes) -> None:
        super()._publish(nodes)
        if graphic := self.graphic:
            graphic._set_tint(Color(1, 1, 1, float(self.is_on)), self, "is_on")

    def _on_pointer_click(self, event: EventData) -> None:
        group = self.group
        must_stay = self.is_on and group and group.enabled and not group.allow_switch_off
        if self._responds(event) and not must_stay:
            self.is_on = not self.is_on

    _on_submit = _on_pointer_click
