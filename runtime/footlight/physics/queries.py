"""`fl.Physics`: the running world's settings and queries. And `fl.LayerMask`."""

from __future__ import annotations

import math
from typing import Any

import msgspec

from footlight.assets.schema import checked
from footlight.assets.settings import LAYER_COUNT
from footlight.errors import FootlightError, suggestion
from footlight.maths import Vec2, Vec2Like
from footlight.maths.mathf import cos_sin
from footlight.physics import geometry
from footlight.physics import layout as at
from footlight.physics.checks import number, vector
from footlight.physics.collider import Collider
from footlight.physics.geometry import Piece
from footlight.physics.results import RaycastHit
from footlight.physics.settings import PhysicsSettings
from footlight.physics.simulation import Simulation
from footlight.world import current_world

_RAY_GAPS = 0.0, 0.0, -1e-9


class LayerMask:
    """A mask is an int with a bit for each layer. -1 is all of them, and `~mask` the others."""

    @staticmethod
    def get_mask(*layers: str | int) -> int:
        """The mask of these layers, by name or by number."""
        return sum({1 << LayerMask.name_to_layer(layer) for layer in layers})

    @staticmethod
    def name_to_layer(layer: str | int) -> int:
        """The number of a layer in the project settings."""
        if not isinstance(layer, str):
            return int(number("A layer", layer, 0, LAYER_COUNT - 1))
        names = current_world().project.settings.layers
        if not layer or layer not in names:
            raise ValueError(f"The project has no layer {layer!r}.{suggestion(layer, names)}")
        return names.index(layer)

    @staticmethod
    def layer_to_name(layer: int) -> str:
        """The name of a layer, which may be empty."""
        names = current_world().project.settings.layers
        return names[layer] if 0 <= layer < len(names) else ""


def _simulation() -> Simulation:
    return current_world().service(Simulation)


class _Physics:
    """Queries, and each key of the [physics] settings as an attribute until the game ends.

    A cast gives the nearest `RaycastHit` or None, and an overlap one collider or None. Their `_all`
    forms give lists. Angles are in degrees. `triggers` overrides `queries_hit_triggers`.
    """

    __slots__ = ()

    @property
    def gravity(self) -> Vec2:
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
        return not _simulation().masks[LayerMask.name_to_layer(one)] & LayerMask.get_mask(other)

    def ignore_collision(self, one: Collider, other: Collider, ignore: bool = True) -> None:
        """Let two colliders pass through each other, with no messages, or stop that."""
        for each in (one, other):
            if not isinstance(each, Collider):
                raise TypeError(f"Expected a collider, not {each!r:.80}.")
            each._refuse_if_destroyed()
        one._ignore(other, bool(ignore))

    def get_ignore_collision(self, one: Collider, other: Collider) -> bool:
        return other in one._ignoring

    # Casts

    def raycast(
        self,
        origin: Vec2Like,
        direction: Vec2Like,
        distance: float = math.inf,
        layer_mask: int = -1,
        *,
        triggers: bool | None = None,
    ) -> RaycastHit | None:
        """The first collider along a ray."""
        return _first(_cast(_DOT, origin, direction, distance, layer_mask, triggers, at.NEAREST))

    def raycast_all(
        self,
        origin: Vec2Like,
        direction: Vec2Like,
        distance: float = math.inf,
        layer_mask: int = -1,
        *,
        triggers: bool | None = None,
    ) -> list[RaycastHit]:
        """Every collider along a ray, nearest first."""
        return _cast(_DOT, origin, direction, distance, layer_mask, triggers, 0)

    def linecast(
        self, start: Vec2Like, end: Vec2Like, layer_mask: int = -1, *, triggers: bool | None = None
    ) -> RaycastHit | None:
        """The first collider between two points."""
        way = vector("The end", end) - vector("The start", start)
        return self.raycast(start, way, way.magnitude, layer_mask, triggers=triggers)

    def circle_cast(
        self, origin: Vec2Like, radius: float, *path: Any, **options: Any
    ) -> RaycastHit | None:
        """The first collider in a circle's way. The other arguments are as for `raycast`."""
        return _first(_cast_along(_circle(radius), origin, at.NEAREST, *path, **options))

    def circle_cast_all(
        self, origin: Vec2Like, radius: float, *path: Any, **options: Any
    ) -> list[RaycastHit]:
        """Every collider in a circle's way, nearest first."""
        return _cast_along(_circle(radius), origin, 0, *path, **options)

    def box_cast(
        self, origin: Vec2Like, size: Vec2Like, angle: float, *path: Any, **options: Any
    ) -> RaycastHit | None:
        """The first collider in a box's way. The other arguments are as for `raycast`."""
        return _first(_cast_along(_box(size, angle), origin, at.NEAREST, *path, **options))

    def box_cast_all(
        self, origin: Vec2Like, size: Vec2Like, angle: float, *path: Any, **options: Any
    ) -> list[RaycastHit]:
        """Every collider in a box's way, nearest first."""
        return _cast_along(_box(size, angle), origin, 0, *path, **options)

    def capsule_cast(
        self, origin: Vec2Like, size: Vec2Like, angle: float, *path: Any, **options: Any
    ) -> RaycastHit | None:
        """As `box_cast`, with the two shorter sides rounded."""
        return _first(_cast_along(_capsule(size, angle), origin, at.NEAREST, *path, **options))

    def capsule_cast_all(
        self, origin: Vec2Like, size: Vec2Like, angle: float, *path: Any, **options: Any
    ) -> list[RaycastHit]:
        """Every collider in a capsule's way, nearest first."""
        return _cast_along(_capsule(size, angle), origin, 0, *path, **options)

    # Overlaps

    def overlap_point(
        self, point: Vec2Like, layer_mask: int = -1, *, triggers: bool | None = None
    ) -> Collider | None:
        """A collider that holds a point."""
        return _first(_overlap(_DOT, point, layer_mask, triggers))

    def overlap_point_all(
        self, point: Vec2Like, layer_mask: int = -1, *, triggers: bool | None = None
    ) -> list[Collider]:
        """Every collider that holds a point."""
        return _overlap(_DOT, point, layer_mask, triggers)

    def overlap_circle(
        self, point: Vec2Like, radius: float, layer_mask: int = -1, *, triggers: bool | None = None
    ) -> Collider | None:
        """A collider that reaches into a circle."""
        return _first(_overlap(_circle(radius), point, layer_mask, triggers))

    def overlap_circle_all(
        self, point: Vec2Like, radius: float, layer_mask: int = -1, *, triggers: bool | None = None
    ) -> list[Collider]:
        """Every collider that reaches into a circle."""
        return _overlap(_circle(radius), point, layer_mask, triggers)

    def overlap_box(
        self, point: Vec2Like, size: Vec2Like, angle: float = 0.0, *rest: Any, **options: Any
    ) -> Collider | None:
        """A collider that reaches into a box. The other arguments are as for `overlap_point`."""
        return _first(_overlap(_box(size, angle), point, *rest, **options))

    def overlap_box_all(
        self, point: Vec2Like, size: Vec2Like, angle: float = 0.0, *rest: Any, **options: Any
    ) -> list[Collider]:
        """Every collider that reaches into a box."""
        return _overlap(_box(size, angle), point, *rest, **options)

    def overlap_capsule(
        self, point: Vec2Like, size: Vec2Like, angle: float = 0.0, *rest: Any, **options: Any
    ) -> Collider | None:
        """As `overlap_box`, with the two shorter sides rounded."""
        return _first(_overlap(_capsule(size, angle), point, *rest, **options))

    def overlap_capsule_all(
        self, point: Vec2Like, size: Vec2Like, angle: float = 0.0, *rest: Any, **options: Any
    ) -> list[Collider]:
        """Every collider that reaches into a capsule."""
        return _overlap(_capsule(size, angle), point, *rest, **options)


Physics = _Physics()

_DOT = Piece([(0.0, 0.0)])


def _first(found: list[Any]) -> Any:
    return found[0] if found else None


def _circle(radius: float) -> Piece:
    return Piece(_DOT.points, number("The radius", radius, 0))


def _turned(angle: float) -> tuple[float, float, float, float, float, float]:
    cos, sin = cos_sin(number("The angle", angle))
    return cos, sin, -sin, cos, 0.0, 0.0


def _box(size: Vec2Like, angle: float) -> Piece:
    width, height = (max(side, geometry.THINNEST) for side in vector("The size", size, 0))
    return Piece(geometry.transformed(_turned(angle), geometry.rectangle(0, 0, width, height)))


def _capsule(size: Vec2Like, angle: float) -> Piece:
    width, height = vector("The size", size, 0)
    pieces = geometry.capsule(_turned(angle), (0, 0), (width, height), height >= width)
    return pieces[0] if pieces else _box(size, angle)


def _search(
    probe: Piece, origin: Vec2, mode: int, mask: int, triggers: bool | None, *path: Any
) -> dict[Collider, list[float]]:
    """The nearest hit on each collider."""
    if not hasattr(mask, "__index__"):
        raise TypeError(f"A layer mask is an int from fl.LayerMask.get_mask, not {mask!r:.80}.")
    simulation = _simulation()
    if simulation.closing or not (simulation.stale or simulation.started):
        return {}
    space = simulation.prepare()
    found: dict[Collider, list[float]] = {}
    if simulation.settings.queries_hit_triggers if triggers is None else triggers:
        mode |= at.TRIGGERS
    points = [(x + origin.x, y + origin.y) for x, y in probe.points]
    for hit in space.search(points, probe.radius, mode | at.SOLIDS, int(mask), *path):
        found.setdefault(space.colliders.users[int(hit[at.HIT_COLLIDER])], hit)
    return found


def _overlap(
    probe: Piece, point: Vec2Like, layer_mask: int = -1, triggers: bool | None = None
) -> list[Collider]:
    return list(_search(probe, vector("The point", point), at.OVERLAPS, layer_mask, triggers))


def _cast_along(
    probe: Piece,
    origin: Vec2Like,
    mode: int,
    direction: Vec2Like,
    distance: float = math.inf,
    layer_mask: int = -1,
    *,
    triggers: bool | None = None,
) -> list[RaycastHit]:
    return _cast(probe, origin, direction, distance, layer_mask, triggers, mode)


def _cast(
    probe: Piece,
    origin: Vec2Like,
    direction: Vec2Like,
    distance: float,
    mask: int,
    triggers: bool | None,
    mode: int,
) -> list[RaycastHit]:
    start, way = vector("The origin", origin), vector("The direction", direction).normalized
    limit = number("The distance", distance, 0, math.inf)
    # A collider is skipped whole when the cast starts in any of its pieces, so all are asked for.
    from_inside = _simulation().settings.queries_start_in_colliders
    mode = (mode if from_inside else 0) | at.OVERLAPS
    path = (way.x, way.y), limit, _RAY_GAPS
    hits = []
    for collider, hit in _search(probe, start, mode, mask, triggers, *path).items():
        travelled, _, nx, ny, x, y, gap, _ = hit
        if gap >= _RAY_GAPS[2]:
            travelled = max(travelled, 0.0)
            normal, centroid = Vec2(nx + 0.0, ny + 0.0), start + way * travelled
            hits.append(RaycastHit(collider, Vec2(x, y), normal, travelled, centroid))
        elif from_inside:
            hits.append(
                RaycastHit(collider, start if probe is _DOT else Vec2(x, y), -way, 0, start)
            )
    return hits
