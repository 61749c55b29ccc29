"""`fl.Physics`: the running world's settings and queries."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import msgspec

from footlight.assets.schema import checked
from footlight.errors import FootlightError, suggestion
from footlight.maths import Vec2, Vec2Like
from footlight.physics import probes
from footlight.physics.checks import vector
from footlight.physics.collider import Collider
from footlight.physics.layer_mask import LayerMask
from footlight.physics.results import RaycastHit
from footlight.physics.settings import PhysicsSettings
from footlight.physics.simulation import Simulation
from footlight.world import current_world

P = ParamSpec("P")
T = TypeVar("T")


def _simulation() -> Simulation:
    return current_world().service(Simulation)


def _first_and_all(
    describe: Callable[P, probes.Query[T]],
) -> tuple[staticmethod[P, T | None], staticmethod[P, list[T]]]:
    """The two forms of a query, which take the arguments that describe it."""

    @wraps(describe)
    def first(*arguments: P.args, **options: P.kwargs) -> T | None:
        found = describe(*arguments, **options)(True)
        return found[0] if found else None

    @wraps(describe)
    def every(*arguments: P.args, **options: P.kwargs) -> list[T]:
        return describe(*arguments, **options)(False)

    every.__name__ = f"{describe.__name__}_all"
    every.__doc__ = f"As `{describe.__name__}`, but a list of all. A cast's come nearest first."
    return staticmethod(first), staticmethod(every)


class _Physics:
    """Queries, and each key of the [physics] settings as an attribute until the game ends.

    A cast gives the nearest `RaycastHit` or None, and an overlap one collider or None. Their `_all`
    forms give lists. Angles are in degrees. `triggers` overrides `queries_hit_triggers`.
    """

    __slots__ = ()

    @property
    def gravity(self) -> Vec2:
        """The acceleration of every dynamic body, in units a second². It can be set."""
        return Vec2(*_simulation().settings.gravity)

    def __getattr__(self, name: str) -> Any:
        self._refuse_unknown(name)
        return getattr(_simulation().settings, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._refuse_unknown(name)
        if name == "gravity":
            value = tuple(vector("Physics.gravity", value))
        data = msgspec.structs.asdict(_simulation().settings) | {name: value}
        try:
            _simulation().reconfigure(checked(data, PhysicsSettings, "", "Physics"))
        except FootlightError as error:
            raise ValueError(error.reason) from None

    def _refuse_unknown(self, name: str) -> None:
        if name not in PhysicsSettings.__struct_fields__:
            known = (*PhysicsSettings.__struct_fields__, *vars(_Physics))
            raise AttributeError(f"Physics has no setting {name!r}.{suggestion(name, known)}")

    def sync_transforms(self) -> None:
        """Let queries see now what has been done to Transforms since the last step."""
        _simulation().sync_transforms()

    def ignore_layer_collision(self, one: int | str, other: int | str, ignore: bool = True) -> None:
        """Let two layers pass through each other, with no messages, or stop that."""
        first, second = map(LayerMask.name_to_layer, (one, other))
        self.ignored_layers = _simulation().settings.ignoring(first, second, ignore)

    def get_ignore_layer_collision(self, one: int | str, other: int | str) -> bool:
        """Whether the colliders of two layers pass through each other."""
        return not _simulation().masks[LayerMask.name_to_layer(one)] & LayerMask.get_mask(other)

    def ignore_collision(self, one: Collider, other: Collider, ignore: bool = True) -> None:
        """Let two colliders pass through each other, with no messages, or stop that."""
        for each in (one, other):
            if not isinstance(each, Collider):
                raise TypeError(f"Expected a collider, not {each!r:.80}.")
            each._refuse_if_destroyed()
        one._ignore(other, bool(ignore))

    def get_ignore_collision(self, one: Collider, other: Collider) -> bool:
        """Whether `ignore_collision` has two colliders pass through each other."""
        return other in one._ignoring

    def linecast(
        self, start: Vec2Like, end: Vec2Like, layer_mask: int = -1, *, triggers: bool | None = None
    ) -> RaycastHit | None:
        """The first collider between two points."""
        way = vector("The end", end) - vector("The start", start)
        return self.raycast(start, way, way.magnitude, layer_mask, triggers=triggers)

    raycast, raycast_all = _first_and_all(probes.raycast)
    circle_cast, circle_cast_all = _first_and_all(probes.circle_cast)
    box_cast, box_cast_all = _first_and_all(probes.box_cast)
    capsule_cast, capsule_cast_all = _first_and_all(probes.capsule_cast)
    overlap_point, overlap_point_all = _first_and_all(probes.overlap_point)
    overlap_circle, overlap_circle_all = _first_and_all(probes.overlap_circle)
    overlap_box, overlap_box_all = _first_and_all(probes.overlap_box)
    overlap_capsule, overlap_capsule_all = _first_and_all(probes.overlap_capsule)


Physics = _Physics()
