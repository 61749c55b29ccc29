"""What bodies, colliders and joints share: checked fields, and following their object's state."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from footlight import fields
from footlight.errors import FootlightError
from footlight.physics.checks import checked_field
from footlight.physics.simulation import BODIES, Simulation
from footlight.world import Component, GameObject, Transform
from footlight.world.component import Tombstone

if TYPE_CHECKING:
    from footlight.physics.body import Body


class Part(Component):
    """A component of the simulation. A change reaches the solver before the next step or query.

    Leaving is at once, so that nothing is hit after it was switched off.
    """

    __slots__ = (
        "__weakref__",
        "_doomed",
        "_enabled",
        "_fl_stored",
        "_on",
        "_simulation",
        "_tombstone",
        "_values",
        "game_object",
    )

    _fl_declared: ClassVar[dict[str, Any]] = {}
    _fl_lively = _fl_previewed = True
    _defaults: ClassVar[dict[str, Any]]
    _stage: ClassVar[int] = BODIES
    #: A collider attaches to the part of the highest rank on the nearest object that has one.
    _rank: ClassVar[int] = 0

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        declared = fields.declare(cls)
        for name in declared:
            setattr(cls, name, _field_property(name, declared[name][1].tooltip))

    def __new__(cls, *_: object, **__: object) -> Self:
        raise FootlightError(f"Make a {cls.__name__} with obj.add_component({cls.__name__}).")

    def __bool__(self) -> bool:
        return self._tombstone is None

    @property
    def transform(self) -> Transform:  # type: ignore[override]
        """The Transform of its object."""
        return self.game_object.transform

    @property
    def enabled(self) -> bool:
        """Whether it takes part while its object is active."""
        self._refuse_if_destroyed()
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._refuse_if_destroyed()
        self._note_change("enabled", self._enabled)
        self._enabled = bool(enabled)
        self._follow_switch()

    # What each kind of part does

    def _begin(self) -> None:
        """Set the attributes that are not fields."""

    def _check(self, name: str, value: Any) -> None:
        """Raise ValueError for a value that is of the right type and still will not do."""

    def _changed(self, name: str) -> None:
        self._mark()

    def _wanted(self) -> bool:
        return self._enabled

    def _arrive(self) -> None:
        self._mark()

    def _join(self) -> None:
        """Enter the solver, or bring it up to date."""

    def _leave(self) -> None:
        """Leave the solver, if it is in it."""

    def _open_body(self) -> Body | None:
        """The body that it gives colliders, in the solver; None while it is switched off."""
        raise NotImplementedError

    def _mark(self) -> None:
        if self._on:
            self._simulation.stale[self] = None

    def _note_change(self, name: str, former: Any) -> None:
        if (journal := self._simulation.world.journal) is not None:
            journal.append((self, name, former))

    def _follow_switch(self) -> None:
        # Until its first sync, a part that is being built has only some of its values.
        if self._on is not None:
            self._fl_sync()

    def _refuse_if_destroyed(self) -> None:
        if self._tombstone is not None:
            self._tombstone.__index__()

    # How the world drives it

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        if "_defaults" not in vars(cls):
            cls._defaults = {each.name: each.default() for each in fields.schema(cls).all.values()}
        part = object.__new__(cls)
        part.game_object, part._fl_stored = game_object, None
        part._simulation = game_object._world.service(Simulation)
        part._values = dict(cls._defaults)
        part._enabled, part._doomed = True, False
        part._on = part._tombstone = None
        part._begin()
        try:
            for name, value in values.items():
                if getattr(getattr(cls, name, None), "fset", None) is None:
                    fields.refuse_field(cls, name)
                setattr(part, name, value)
        except BaseException:
            part._fl_release(Tombstone(cls.__name__))
            raise
        return part

    if TYPE_CHECKING:
        _simulation: Simulation
        _values: dict[str, Any]
        _enabled: bool
        _doomed: bool
        _on: bool | None
        _tombstone: Tombstone | None

    def _fl_clone(self, game_object: GameObject) -> Self:
        twin = self._fl_create(game_object, {})
        twin._values, twin._enabled = dict(self._values), self._enabled
        return twin

    def _fl_order(self) -> int:
        return -(1 << 62)  # Before any script, whose awake may already make a query.

    def _fl_sync(self) -> None:
        was = self._on
        on = self._on = not self._doomed and self._wanted() and self.game_object._live
        if on and not was:
            self._arrive()
        elif was and not on and not self._simulation.closing:
            self._simulation.stale.pop(self, None)
            self._leave()
            self._simulation.messages.deliver()

    def _fl_doom(self) -> None:
        self._doomed = True
        self._fl_sync()

    def _fl_release(self, tombstone: Tombstone) -> None:
        if self._on and not self._simulation.closing:
            self._simulation.stale.pop(self, None)
            self._leave()
        self._on, self._doomed, self._tombstone = False, True, tombstone


def _field_property(name: str, tooltip: str) -> property:
    def read(part: Part) -> Any:
        part._refuse_if_destroyed()
        return part._values[name]

    def write(part: Part, value: Any) -> None:
        part._refuse_if_destroyed()
        value = checked_field(type(part), fields.schema(type(part)).all[name], value)
        if value != part._values[name]:
            part._check(name, value)
            part._note_change(name, part._values[name])
            part._values[name] = value
            part._changed(name)

    return property(read, write, doc=tooltip)
