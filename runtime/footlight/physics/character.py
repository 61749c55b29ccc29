"""A mover for characters, which go exactly where scripts say and slide along what stops them."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any, Literal

from footlight.fields import field
from footlight.maths import Vec2, Vec2Like
from footlight.physics import geometry
from footlight.physics import layout as at
from footlight.physics.checks import vector
from footlight.physics.collider import Collider, mark_colliders_below
from footlight.physics.geometry import Piece
from footlight.physics.messages import send
from footlight.physics.results import RaycastHit
from footlight.physics.shapes import SMALLEST, FittedCollider
from footlight.world.matrices import Matrix

_UP, _DOWN = Vec2(0, 1), Vec2(0, -1)
_MOST_SLIDES = 6
#: Further than a one-way surface would lift it back.
_DROP = 0.15


class CharacterController(FittedCollider, type_name="fl.CharacterController"):
    """A collider that scripts move. It walks slopes, rides platforms and needs no Rigidbody.

    It has no gravity of its own. Up is the world's y.
    """

    __slots__ = (
        "_dropping_to",
        "_foothold",
        "_ground",
        "_hits",
        "_on_ceiling",
        "_one_way_below",
        "_probe",
        "_wall_normal",
    )
    allow_multiple = False
    _rank = 1
    _lone_kind = at.KINEMATIC

    size: Vec2 = field(Vec2.one, min=SMALLEST, tooltip="Width and height, before scaling")
    shape: Literal["box", "capsule"] = field("box", tooltip="A box stands firm on ledges")
    slope_limit: float = field(50.0, min=0, max=89, tooltip="The steepest ground, in degrees")
    step_offset: float = field(0.0, min=0, tooltip="The highest step that it walks up")
    ground_snap: float = field(0.1, min=0, tooltip="The deepest drop that it walks down")
    skin_width: float = field(0.01, min=0.001, tooltip="The gap that it keeps to everything")

    def _begin(self) -> None:
        super()._begin()
        self._ground: RaycastHit | None = None
        self._hits: dict[Hashable, RaycastHit] = {}
        self._wall_normal = Vec2.zero
        self._on_ceiling = self._one_way_below = False
        #: The body under it, a point of that body in its frame and in the world as it was, and
        #: where the character was then.
        self._foothold: Any = None
        #: It passes one-way surfaces until it is below this height. Infinite while it does not.
        self._dropping_to = math.inf
        self._probe = Piece([(0.0, 0.0)])

    @property
    def is_grounded(self) -> bool:
        """Whether its last move left it on ground that it can stand on."""
        return self.ground is not None

    @property
    def ground(self) -> Collider | None:
        """What it stands on."""
        ground = self._ground
        return ground.collider if ground and ground.collider._body else None

    @property
    def ground_normal(self) -> Vec2:
        """The normal of what it stands on, or straight up."""
        return self._ground.normal if self._ground else _UP

    @property
    def is_on_wall(self) -> bool:
        """Whether a wall or a slope that is too steep stopped its last move."""
        return bool(self._wall_normal)

    @property
    def wall_normal(self) -> Vec2:
        """The normal of that wall, or zero."""
        return self._wall_normal

    @property
    def is_on_ceiling(self) -> bool:
        """Whether something above stopped its last move."""
        return self._on_ceiling

    def move_and_slide(self, velocity: Vec2Like) -> Vec2:
        """Move for this frame or fixed step. Returns the velocity less what was stopped."""
        x, y = vector("The velocity", velocity)
        self.move(Vec2(x, y) * self._simulation.world.clock.now.delta_time)
        stopped = self._on_ceiling if y > 0 else self.is_grounded
        return Vec2(0.0 if x * self._wall_normal.x < 0 else x, 0.0 if stopped else y)

    def move(self, motion: Vec2Like) -> list[RaycastHit]:
        """Move by up to `motion`, at once. Returns what it ran into or stands on.

        Its object's scripts get `on_controller_collider_hit(hit)` for each.
        """
        dx, dy = vector("The motion", motion)
        self._refuse_if_destroyed()
        self._simulation.prepare()
        self._ride()
        grounded = self.is_grounded
        self._hits, self._ground, self._wall_normal, self._on_ceiling = {}, None, Vec2.zero, False
        start = self._look()
        if start is None:
            return []
        place = self._pushed_out(start)
        if dy > 0:
            self._dropping_to = math.inf
            place = self._walk(self._go_vertically(place, 1, dy), dx, False)
        else:
            place = self._go_vertically(self._walk(place, dx, grounded), -1, -dy)
            slope = abs(dx) * math.tan(math.radians(self.slope_limit))
            place = self._settle(place, self.ground_snap + slope if grounded else 0.0)
        if self._ground or place.y < self._dropping_to:
            self._dropping_to = math.inf
        self._arrive_at(start, place)
        hits = list(self._hits.values())
        for hit in hits:
            if self:
                send(self.game_object, "on_controller_collider_hit", hit)
        return hits

    def drop_through(self) -> bool:
        """Fall through the one-way platform that it stands on. False if it stands on none."""
        if not (self.is_grounded and self._one_way_below):
            return False
        self._dropping_to, self._ground = self.transform.y - _DROP, None
        return True

    # The parts of a move. Each takes and returns the position of its body.

    def _walk(self, place: Vec2, dx: float, grounded: bool) -> Vec2:
        """Go sideways, up any slope that it can stand on, at the same speed across."""
        side, left = math.copysign(1, dx), abs(dx)
        way = Vec2(side, 0)
        for _ in range(_MOST_SLIDES):
            if left < 1e-9:
                break
            moved, hit = self._slide(place, way, left / abs(way.x))
            place, left = moved, left - abs(moved.x - place.x)
            if hit is None:
                break
            if self._walkable(hit):
                way = hit.normal.perpendicular * -side
                continue
            beyond = self._step_up(place, side * left) if grounded and self.step_offset else None
            if beyond is not None:
                return beyond
            self._wall_normal = self._note(hit).normal
            break
        return place

    def _step_up(self, place: Vec2, dx: float) -> Vec2 | None:
        raised, _ = self._slide(place, _UP, self.step_offset + self.skin_width)
        # A round foot must get far enough over the edge for that to count as ground.
        least = self._probe.radius * (1 - math.sin(math.radians(self.slope_limit)))
        way, reach = Vec2(math.copysign(1, dx), 0), max(abs(dx), least + 2 * self.skin_width)
        across, _ = self._slide(raised, way, reach)
        landed, hit = self._slide(across, _DOWN, raised.y - place.y)
        if hit is None or not self._walkable(hit) or abs(across.x - place.x) < self.skin_width:
            return None
        low_enough = hit.point.y <= self._sole(place) + self.step_offset + self.skin_width
        return landed if low_enough else None

    def _go_vertically(self, place: Vec2, sign: float, left: float) -> Vec2:
        """Go up or down, sliding along what is too steep to be a ceiling or the ground."""
        way, lean = Vec2(0, sign), 0.0
        for _ in range(_MOST_SLIDES):
            if left < 1e-9:
                break
            moved, hit = self._slide(place, way, left)
            place, left = moved, left - moved.distance(place)
            if hit is None:
                break
            normal = self._note(hit).normal
            wedged = lean * normal.x < 0
            if wedged or -sign * normal.y >= self._flattest:
                self._on_ceiling, self._ground = sign > 0, None if sign > 0 else hit
                break
            lean, along = normal.x, normal.perpendicular * math.copysign(1, sign * normal.x)
            way, left = along, left * max(along.dot(way), 0.0)
        return place

    def _settle(self, place: Vec2, reach: float) -> Vec2:
        """Stand on ground that is within reach, at exactly the skin's width."""
        hit = self._cast(place, _DOWN, reach + 2 * self.skin_width)
        if hit is None or not self._walkable(hit):
            return place
        self._ground = self._note(hit)
        if hit.distance < -1e-9:
            return self._slide(place, _UP, -hit.distance)[0]
        return hit.centroid

    def _pushed_out(self, place: Vec2) -> Vec2:
        """Leave whatever has moved into it. Loose bodies are left for the solver to push away."""
        skin, users = self.skin_width, self._simulation.space.colliders.users
        for _ in range(_MOST_SLIDES):
            hits = self._search(place, at.OVERLAPS | at.SKIP_ONE_WAY, Vec2.zero, 0.0, 0.0)
            firm = [h for h in hits if users[int(h[at.HIT_COLLIDER])]._body.kind != at.DYNAMIC]
            if not firm:
                break
            # The deepest first: in a floor of tiles the shallow ones are their hidden sides.
            _, _, nx, ny, _, _, gap, _ = min(firm, key=lambda hit: hit[at.HIT_GAP])
            place += Vec2(nx, ny) * (skin - gap)
        return place

    def _ride(self) -> None:
        """Go as far as the ground under it has gone."""
        ground = self.ground
        body: Any = ground and ground._body
        if ground is None or self._body is None:
            self._simulation.riders.pop(self, None)
            return
        self._simulation.read_poses(body.slot, body.slot + 1)
        held_by, local, was, last = self._foothold
        way = body.to_world(*local) - was
        if held_by is body and way.sqr_magnitude > 1e-18:
            if self.transform.is_child_of(body.holder.game_object):
                return  # Its parent has carried it already.
            start = self._look()
            if start is None or start.distance(last) > self.ground_snap + self.skin_width:
                self._ground = None  # A script has put it somewhere else.
                return
            place = start
            for part in (Vec2(0, way.y), Vec2(way.x, 0)):
                if part:
                    place, _ = self._slide(place, part.normalized, part.magnitude, body)
            self._arrive_at(start, place)

    # Searching

    def _look(self) -> Vec2 | None:
        """Follow the Transform, and get the probe ready. None if it has no shape in the world."""
        body, simulation = self._body, self._simulation
        if body is None:
            return None
        simulation.read_poses(body.slot, body.slot + 1)
        if simulation.read_frames(self._slot, self._slot + 1):
            self._reshape()
            simulation.flush()
        origin, pieces = body.pair(at.ORIGIN), self._in_world(self._placed_pieces())
        if not pieces:
            return None
        points = [(x - origin.x, y - origin.y) for x, y in pieces[0].points]
        self._probe = Piece(points, pieces[0].radius)
        return origin

    def _arrive_at(self, start: Vec2, place: Vec2) -> None:
        body: Any = self._body
        if place != start:
            self.transform.position = place
            self._simulation.read_poses(body.slot, body.slot + 1)
        if ground := self.ground:
            holder: Any = ground._body
            foot = Vec2(place.x, self._sole(place))
            local = holder.to_local(foot)
            self._foothold = holder, local, holder.to_world(*local), place
            self._simulation.riders[self] = None

    def _sole(self, place: Vec2) -> float:
        return place.y + min(y for _, y in self._probe.points) - self._probe.radius

    def _search(
        self, place: Vec2, mode: int, way: Vec2, limit: float, inside: float
    ) -> list[list[float]]:
        body: Any = self._body
        points = [(x + place.x, y + place.y) for x, y in self._probe.points]
        skin, mask = self._values["skin_width"], int(self._cell(at.MASK))
        path = (way.x, way.y), limit, (skin, skin / 2, inside), (body.slot, self._slot)
        return self._simulation.space.search(
            points, self._probe.radius, mode | at.SOLIDS, mask, *path
        )

    def _cast(self, place: Vec2, way: Vec2, limit: float, passing: Any = None) -> RaycastHit | None:
        """The first thing in its way. The distance is negative if that is too near already."""
        mode = at.MIND_ONE_WAY if self._dropping_to == math.inf else at.SKIP_ONE_WAY
        users = self._simulation.space.colliders.users
        for distance, slot, nx, ny, x, y, _, one_way in self._search(
            place, mode, way, limit, -math.inf
        ):
            collider = users[int(slot)]
            if collider._body is not passing:
                if way.y < 0:
                    self._one_way_below = bool(one_way)
                normal, centroid = Vec2(nx + 0.0, ny + 0.0), place + way * max(distance, 0.0)
                return RaycastHit(collider, Vec2(x, y), normal, distance, centroid)
        return None

    def _slide(
        self, place: Vec2, way: Vec2, length: float, passing: Any = None
    ) -> tuple[Vec2, RaycastHit | None]:
        hit = self._cast(place, way, length, passing)
        return (hit.centroid, hit) if hit else (place + way * length, None)

    @property
    def _flattest(self) -> float:
        return math.cos(math.radians(self._values["slope_limit"])) - 1e-6

    def _walkable(self, hit: RaycastHit) -> bool:
        return hit.normal.y >= self._flattest

    def _note(self, hit: RaycastHit) -> RaycastHit:
        self._hits.setdefault((hit.collider, self._walkable(hit)), hit)
        return hit

    # As a collider

    def _arrive(self) -> None:
        super()._arrive()
        mark_colliders_below(self.game_object)

    def _leave(self) -> None:
        super()._leave()
        self._ground, self._dropping_to = None, math.inf

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        size = self.size
        if self.shape == "capsule":
            return geometry.capsule(matrix, self.offset, size, size.y >= size.x)
        return geometry.box(matrix, self.offset, size)
