"""A component held as data: any script in the editor, and a missing one anywhere."""

from __future__ import annotations

from typing import Any, Self

from footlight import fields
from footlight.scenes.links import WorldLinks
from footlight.scripting import ScriptLibrary
from footlight.world import Component, GameObject, Transform
from footlight.world.component import Stored, Tombstone


class ScriptData(Component):
    """Its fields can be read as attributes. Nothing in it depends on the script loading."""

    __slots__ = ("_fl_data", "_fl_gone", "_fl_stored", "_fl_type", "game_object")

    def __init__(self, game_object: GameObject, record: dict[str, Any]) -> None:
        self.game_object = game_object
        #: The record without `$type` and `$id`. Its values are shared: replace them whole.
        self._fl_data = dict(record)
        self._fl_type: str = self._fl_data.pop("$type")
        self._fl_stored = Stored(self._fl_data.pop("$id", None))
        self._fl_gone = False

    def __bool__(self) -> bool:
        return not self._fl_gone

    def __getattribute__(self, name: str) -> Any:
        # Fields come first, since a script may have one called `name` or `tag`.
        if name[0] != "_" and name != "game_object":
            cls = self._fl_class()
            if cls is not None and name in fields.schema(cls):
                return self._fl_value(fields.schema(cls)[name])
            if cls is None and name in self._fl_data:
                return self._fl_data[name]
        return object.__getattribute__(self, name)

    @property
    def type_name(self) -> str:  # type: ignore[override]
        cls = self._fl_class()
        return self._fl_type if cls is None else cls.type_name

    @property
    def transform(self) -> Transform:  # type: ignore[override]
        return self.game_object.transform

    @property
    def enabled(self) -> bool:
        return self._fl_data.get("enabled") is not False

    def _fl_class(self) -> type[Component] | None:
        """The script, if it is loaded."""
        world = self.game_object._world
        cls = None if world.playing else world.service(ScriptLibrary).find(self._fl_type)
        return cls if cls is not None and getattr(cls, "_fl_lively", False) else None

    def _fl_value(self, field: fields.Field) -> Any:
        """The value that the field would have in Play."""
        key = field.key_in(self._fl_data)
        if key is not None:
            try:
                return field.kind.decode(self._fl_data[key], WorldLinks(self.game_object._world))
            except (TypeError, ValueError):
                pass
        return field.default()

    def _fl_is(self, name: str) -> bool:
        cls = self._fl_class()
        bases = cls.__mro__ if cls else ()
        return name in (self._fl_type, self.type_name, *(base.__name__ for base in bases))

    def _fl_counts_as(self, cls: type) -> bool:
        script = self._fl_class()
        return script is not None and issubclass(script, cls)

    def _fl_clone(self, game_object: GameObject) -> Self:
        return type(self)(game_object, {"$type": self._fl_type, **self._fl_data})

    def _fl_release(self, tombstone: Tombstone) -> None:
        self._fl_gone = True
