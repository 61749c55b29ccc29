"""What all colliders share: finding their body, and keeping their shapes in the solver."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from footlight.fields import field
from footlight.maths import Vec2, Vec2Like
from footlight.physics import geometry
from footlight.physics import layout as at
from footlight.physics.body import Body
from footlight.physics.checks import vector
from footlight.physics.geometry import Piece, Point
from footlight.physics.material import PhysicsMaterial
from footlight.physics.messages import Touch, hearing, pair_key
from footlight.physics.part import Part
from footlight.physics.simulation import COLLIDERS
from footlight.render import Bounds
from footlight.world import GameObject, activity
from footlight.world.component import Tombstone
from footlight.world.matrices import Matrix, matrix_of

if TYPE_CHECKING:
    from footlight.physics.native.space import Shape
    from footlight.physics.rigidbody import Rigidbody

_EVERYTHING = at.SOLIDS | at.TRIGGERS | at.OVERLAPS


def mark_colliders_below(owner: GameObject) -> None:
    """Have the colliders on an object and below it look again for their body."""
    entities = owner._world.entities
    for part in activity.lively_components(entities, entities.subtree(owner._entity)):
        if isinstance(part, Collider):
            part._mark()


class Collider(Part):
    """A shape that follows its object's place, rotation and scale.

    It belongs to the nearest Rigidbody on its object or above. With none it is static.
    """

    __slots__ = ("_body", "_built", "_ignoring", "_own_body", "_slot", "_touches", "_unbuilt")
    _stage = COLLIDERS
    #: The kind of body that it has when it stands alone.
    _lone_kind: ClassVar[int] = at.STATIC

    is_trigger: bool = field(False, tooltip="Stops nothing, and tells scripts what enters it")
    one_way: bool = field(False, tooltip="Holds only what comes down on it from its own above")
    material: PhysicsMaterial | None = field(None, tooltip="Its friction and bounce")
    offset: Vec2 = field(Vec2.zero, tooltip="Its place on the object")

    @property
    def attached_rigidbody(self) -> Rigidbody | None:
        """The Rigidbody that it moves with, if any."""
        holder: Any = self._holder() if self else None
        return holder if holder and not isinstance(holder, Collider) else None

    @property
    def friction(self) -> float:
        """From its material, or its body's, or else the project's settings."""
        return self._surface(self.attached_rigidbody).friction

    @property
    def bounciness(self) -> float:
        """From its material, or its body's, or else the project's settings."""
        return self._surface(self.attached_rigidbody).bounciness

    def is_sleeping(self) -> bool:
        """Whether the body that it belongs to has come to rest."""
        return self._body is not None and self._body.asleep

    @property
    def bounds(self) -> Bounds:
        """The upright rectangle of the world that holds it, by its Transform."""
        matrix = matrix_of(self.transform)
        pieces = [piece for key in self._keys() for piece in self._pieces(key, matrix)]
        return _around(pieces) if pieces else Bounds.around([self.transform.position])

    def outlines(self, within: Bounds | None = None) -> Iterator[list[Point]]:
        """Its edges as lines through points in the world. Those not `within` may be left out."""
        matrix = matrix_of(self.transform)
        return (geometry.outline(p) for key in self._keys() for p in self._pieces(key, matrix))

    def overlap_point(self, point: Vec2Like) -> bool:
        """Whether a point of the world is inside it."""
        x, y = vector("The point", point)
        hits = self._simulation.prepare().search([(x, y)], 0.0, _EVERYTHING, -1)
        return any(hit[at.HIT_COLLIDER] == self._slot for hit in hits)

    def get_contacts(self, layer_mask: int = -1) -> list[Collider]:
        """The colliders that it touches or overlaps, of those that it can meet."""
        space = self._simulation.prepare()
        if self._body is None:
            return []
        mask, own = layer_mask & int(self._cell(at.MASK)), (self._body.slot, self._slot)
        gaps = 0.0, 0.0, self._simulation.settings.contact_offset
        slots = {
            int(hit[at.HIT_COLLIDER])
            for points, radius, _ in self._in_world(self._placed_pieces())
            for hit in space.search(points, radius, _EVERYTHING, mask, gaps=gaps, own=own)
        }
        return [space.colliders.users[slot] for slot in sorted(slots)]

    def is_touching(self, other: Collider) -> bool:
        """Whether that collider is one of `get_contacts`."""
        return other in self.get_contacts()

    def is_touching_layers(self, layer_mask: int = -1) -> bool:
        """Whether it touches any collider on these layers."""
        return bool(self.get_contacts(layer_mask))

    # What each kind of collider gives

    def _keys(self) -> Iterable[Hashable]:
        """The names of its parts that can be built again separately."""
        return (None,)

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        """One part's pieces, with the object's own space mapped by `matrix`."""
        raise NotImplementedError

    def _at_offset(self, matrix: Matrix) -> Matrix:
        """A matrix of the object's own space, for points that are measured from `offset`."""
        return *matrix[:4], *geometry.transformed(matrix, [self.offset])[0]

    # In the solver

    def _begin(self) -> None:
        self._body: Body | None = None
        self._own_body: Body | None = None
        self._slot = -1
        self._built: dict[Hashable, tuple[list[Piece], list[Shape]]] = {}
        #: The parts to build again, or None for all of them.
        self._unbuilt: dict[Hashable, None] | None = None
        self._touches: dict[int, Touch] = {}
        #: The colliders that it passes through, and the key of each pair that the solver knows.
        self._ignoring: dict[Collider, int | None] = {}

    def _holder(self) -> Part:
        entities = self.game_object._world.entities
        for owner in map(entities.objects.__getitem__, entities.ancestry(self.game_object._entity)):
            if owner is not None and (holder := self._simulation.survey(_holder_on, owner)):
                return holder
        return self

    def _changed(self, name: str) -> None:
        self._reshape()

    def _reshape(self) -> None:
        """Have all its pieces built again."""
        self._unbuilt = None
        self._mark()

    def _fl_reparented(self) -> None:
        self._mark()

    def _arrive(self) -> None:
        self._simulation.shown[self] = None
        self._mark()

    def _open_body(self) -> Body | None:
        if self._on and self._own_body is None:
            self._own_body = Body(self)
            self._own_body.become(self._lone_kind)
        return self._own_body

    def _join(self) -> None:
        simulation, body = self._simulation, self._holder()._open_body()
        if body is None:
            self._leave()
            return
        if body is not self._body:
            self._attach(body)
        if simulation.read_frames(self._slot, self._slot + 1):
            self._unbuilt = None
        if not sum(map(abs, self._matrix())) <= at.LARGEST:
            simulation.mend_pose(self.game_object)
            simulation.read_frames(self._slot, self._slot + 1)
        matrix, start = self._matrix(), self._slot * at.COLLIDER_WORDS
        cells, layer = simulation.space.colliders.cells, self.game_object.layer
        cells[start + at.MASK] = simulation.masks[layer]
        cells[start + at.TRIGGER] = self._values["is_trigger"]
        cells[start + at.UP], cells[start + at.UP + 1] = Vec2(*matrix[2:4]).normalized
        self._write_surface()
        self._write_hearing()
        if self._unbuilt is None:
            self._clear()
        for key in list(self._keys() if self._unbuilt is None else self._unbuilt):
            self._build(key, body, matrix, layer)
        self._unbuilt = {}
        self._reweigh()

    def _attach(self, body: Body) -> None:
        self._detach()
        rows = self._simulation.space.colliders
        if self._slot < 0:
            self._slot = rows.take(self)
            self._tell_ignored()
        self._body, body.colliders[self] = body, None
        start = self._slot * at.COLLIDER_WORDS
        rows.cells[start + at.HOLDER] = body.slot + 1
        rows.cells[start + at.COLLIDER_SLOT] = self._slot
        rows.cells[start + at.OWNER] = self.game_object._entity
        for touch in self._touches.values():
            touch.find_audiences()

    def _build(self, key: Hashable, body: Body, matrix: Matrix, layer: int) -> None:
        simulation, pieces = self._simulation, self._pieces(key, matrix)
        space, mask = simulation.space, simulation.masks[layer]
        if key in self._built:
            space.remove_shapes(self._built.pop(key)[1])
        if self._values["one_way"]:
            pieces = [piece._replace(one_way=True) for piece in pieces]
        if pieces:
            shapes = [space.add_shape(body.pointer, self._slot, p, layer, mask) for p in pieces]
            self._built[key] = pieces, shapes
            if body.kind == at.STATIC and space.has_sleepers:
                self._disturb(pieces)

    def _clear(self) -> None:
        self._wake_touching()
        while self._built:
            self._simulation.space.remove_shapes(self._built.popitem()[1][1])
        self._unbuilt = None

    def _detach(self) -> None:
        body = self._body
        if body is not None:
            self._clear()
            self._reweigh()
            del body.colliders[self]
            self._body = None
            if body is self._own_body:
                self._own_body = None
                body.free()

    def _leave(self) -> None:
        if not self._on:
            self._simulation.shown.pop(self, None)
        if self._slot >= 0:
            self._simulation.messages.part_from_all(self._touches.values())
            self._detach()
            self._simulation.space.colliders.give_back(self._slot)
            self._slot = -1
            self._tell_ignored()

    def _fl_release(self, tombstone: Tombstone) -> None:
        super()._fl_release(tombstone)
        self._simulation.shown.pop(self, None)
        while self._ignoring:
            del self._ignoring.popitem()[0]._ignoring[self]

    def _reweigh(self) -> None:
        body: Any = self._body
        if body.kind == at.DYNAMIC:
            self._simulation.unweighed[body.holder] = None

    def _cell(self, column: int) -> float:
        return self._simulation.space.colliders.cells[self._slot * at.COLLIDER_WORDS + column]

    def _matrix(self) -> Matrix:
        start = self._slot * at.COLLIDER_WORDS + at.MATRIX
        return tuple(self._simulation.space.colliders.cells[start : start + 6])

    def _placed_pieces(self) -> list[Piece]:
        """Its pieces in its body's frame."""
        return [piece for pieces, _ in self._built.values() for piece in pieces]

    def _in_world(self, pieces: list[Piece]) -> list[Piece]:
        body: Any = self._body
        frame = tuple(body.cells[body.start + at.COS : body.start + at.ORIGIN + 2])
        return [Piece(geometry.transformed(frame, p.points), p.radius, p.one_way) for p in pieces]

    def _surface(self, rigidbody: Any) -> Any:
        shared = rigidbody._values["material"] if rigidbody else None
        return self._values["material"] or shared or self._simulation.settings

    def _write_surface(self) -> None:
        body: Any = self._body
        surface = self._surface(None if isinstance(body.holder, Collider) else body.holder)
        cells, start = self._simulation.space.colliders.cells, self._slot * at.COLLIDER_WORDS
        cells[start + at.FRICTION] = surface.friction
        cells[start + at.BOUNCINESS] = surface.bounciness

    def _write_hearing(self) -> None:
        heard = 0
        for owner in self._audience(trigger=False):
            heard |= self._simulation.survey(hearing, owner)
        self._simulation.space.colliders.cells[self._slot * at.COLLIDER_WORDS + at.HEARS] = heard

    def _audience(self, trigger: bool) -> tuple[GameObject, ...]:
        """The objects whose scripts hear of its collisions, or of its part in a trigger's pair."""
        body: Any = self._body
        own, top = self.game_object, body.holder.game_object
        return (top,) if own is top or (trigger and not self._values["is_trigger"]) else (own, top)

    def _follow_layer_matrix(self) -> None:
        if self._cell(at.MASK) != self._simulation.masks[int(self._cell(at.LAYER))]:
            self._reshape()

    def _disturb(self, pieces: list[Piece] | None = None) -> None:
        """Wake what sleeps where it now is, and what it was touching."""
        self._wake_touching()
        if pieces := pieces or self._placed_pieces():
            self._simulation.disturbed.append(_around(self._in_world(pieces)))

    def _wake_touching(self) -> None:
        for touch in self._touches.values():
            for collider, _, _ in touch.sides:
                if collider._body:
                    collider._body.wake()

    def _ignore(self, other: Collider, ignore: bool) -> None:
        if ignore != (other in self._ignoring) and other is not self:
            key = self._ignoring.pop(other, None)
            other._ignoring.pop(self, None)
            if key is not None:
                self._simulation.ignore(key, -1)
            if ignore:
                self._ignoring[other] = other._ignoring[self] = None
                self._tell_ignored()
            for body in filter(None, (self._body, other._body)):
                body.wake()

    def _tell_ignored(self) -> None:
        """Keep the solver's list of ignored pairs to those that have both their slots."""
        for other, old in self._ignoring.items():
            key = pair_key(self._slot, other._slot) if min(self._slot, other._slot) >= 0 else None
            self._ignoring[other] = other._ignoring[self] = key
            for changed, change in ((old, -1), (key, 1)):
                if changed is not None:
                    self._simulation.ignore(changed, change)


def _around(pieces: list[Piece]) -> Bounds:
    left = bottom = math.inf
    right = top = -math.inf
    for points, radius, _ in pieces:
        for x, y in points:
            left, right = min(left, x - radius), max(right, x + radius)
            bottom, top = min(bottom, y - radius), max(top, y + radius)
    return Bounds(Vec2(left, bottom), Vec2(right, top))


def _holder_on(owner: GameObject) -> Part | None:
    """Which of an object's own parts holds the colliders on it and below it, if any does."""
    holder = None
    for part in owner._components:
        if isinstance(part, Part) and part._rank > (holder._rank if holder else 0):
            holder = holder if part._doomed else part
    return holder
