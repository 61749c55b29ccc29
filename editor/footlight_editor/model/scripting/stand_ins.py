"""Temporary instances of the scripts that the edit world holds as data."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from typing import Any

from footlight import fields
from footlight.errors import FootlightError
from footlight.scenes import ScriptData, WorldLinks
from footlight.scenes.links import stored_of
from footlight.world import Component, World
from footlight.world.component import Tombstone
from footlight_editor.model.editing import operations as ops


class StandIns:
    """Makes each script's instance when it is first asked for. None of them is ever woken."""

    def __init__(self, world: World, watched: bool) -> None:
        self._links = WorldLinks(world)
        self._watched = watched
        self._made: dict[ScriptData, Any] = {}
        self._originals: dict[int, ScriptData] = {}
        self._unfilled: list[ScriptData] = []
        #: What each began with. Data that a field could not take stays, unless it is assigned.
        self._begun_with: dict[ScriptData, dict[str, Any]] = {}

    def of(self, component: Component) -> Any:
        """The instance of a script. Anything else, and a missing script, stands for itself."""
        if type(component) is not ScriptData:
            return component
        if component not in self._made:
            self._made[component] = component  # While its `__init__` runs.
            if cls := component._fl_class():
                self._make(component, cls)
        return self._made[component]

    def original(self, component: Component) -> Component:
        return self._originals.get(id(component), component)

    def changes(self) -> list[ops.Operation]:
        """What was assigned to the instances' fields. Raises if files cannot hold some value."""
        found: list[ops.Operation] = []
        for script, before in self._begun_with.items():
            if script:
                now = saved_values(self._made[script], self._links, needed=before)
                changed = {k: data for k, data in now.items() if before.get(k, ops.ABSENT) != data}
                found += (_setting(script, name, data) for name, data in changed.items())
        return found

    def close(self) -> None:
        """End what the instances began, and make any that a script has kept falsy."""
        for script, instance in self._made.items():
            if instance is not script:
                instance._fl_finish()
                instance._fl_release(Tombstone(f"A temporary {type(instance).__name__}"))
        for holder in (self._made, self._originals, self._begun_with):
            holder.clear()

    def _make(self, script: ScriptData, cls: Any) -> None:
        instance = self._made[script] = cls._fl_create(script.game_object, {})
        instance._fl_stored = stored_of(script)
        self._originals[id(instance)] = script
        self._unfilled.append(script)
        if len(self._unfilled) == 1:
            # Filling one asks for those that it refers to. A list keeps long chains off the stack.
            try:
                for each in self._unfilled:
                    self._fill(each)
            finally:
                self._unfilled.clear()

    def _fill(self, script: ScriptData) -> None:
        instance = self._made[script]
        fill(instance, script._fl_data, self._links)
        instance.enabled = script._fl_data.get("enabled") is not False
        if self._watched:
            self._begun_with[script] = saved_values(instance, self._links)


def fill(instance: Any, record: dict[str, Any], links: WorldLinks) -> None:
    """Give an instance the fields of a record. One that does not fit keeps its default."""
    for field in fields.schema(type(instance)):
        if (key := field.key_in(record)) is not None:
            with suppress(Exception):
                setattr(instance, field.name, field.kind.decode(record[key], links))
    links.missing.clear()


def saved_values(instance: Any, links: WorldLinks, needed: Container[str] = ()) -> dict[str, Any]:
    """An instance's fields in their file form. If one of the `needed` has none, this raises."""
    values = {"enabled": instance.enabled} if issubclass(type(instance), Component) else {}
    for field in fields.schema(type(instance)):
        try:
            values[field.name] = field.kind.encode(getattr(instance, field.name), links)
        except (AttributeError, TypeError, ValueError) as error:
            if field.name in needed:
                place = f"{type(instance).__name__}.{field.name}"
                raise FootlightError(f"{place} cannot be saved. {error}") from None
    return values


def _setting(script: ScriptData, name: str, data: Any) -> ops.SetFields:
    return ops.SetFields(script.game_object.id, ops.key_of(script), {name: data})
