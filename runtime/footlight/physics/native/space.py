"""The one module that calls pymunk. It takes only values that the components have checked.

It uses pymunk's C interface, which lets bodies live in an array and callbacks be native.
"""

from __future__ import annotations

import heapq
import math
import random
import struct
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from pymunk._chipmunk_cffi import ffi, lib

from footlight.errors import FootlightError
from footlight.physics import layout as at
from footlight.physics.geometry import Piece, Point, half_thickness
from footlight.physics.native import contacts, motion, poses, towers
from footlight.physics.native.search import search
from footlight.physics.settings import PhysicsSettings

__all__ = ["Shape", "Space", "motion", "poses"]

#: The solver's shape, and the piece that its user data points to.
Shape = tuple[Any, "array[float]"]

_TYPES = {
    at.STATIC: lib.CP_BODY_TYPE_STATIC,
    at.KINEMATIC: lib.CP_BODY_TYPE_KINEMATIC,
    at.DYNAMIC: lib.CP_BODY_TYPE_DYNAMIC,
}
_CONSTRAINTS = {
    "pivot": lib.cpPivotJointNew2,
    "groove": lib.cpGrooveJointNew,
    "rod": lib.cpPinJointNew,
    "rope": lib.cpSlideJointNew,
    "spring": lib.cpDampedSpringNew,
    "gear": lib.cpGearJointNew,
    "stops": lib.cpRotaryLimitJointNew,
    "motor": lib.cpSimpleMotorNew,
}
#: What is left of an overlap or of a joint's error after each position iteration.
_UNCORRECTED = 0.8
#: Polygons touch from this many slops away, so that a stack keeps both corners as it rocks.
_SKIN = 0.75
#: So many dynamic shapes are added in their own order. Fewer would make each step slower.
_LONGEST_RUN = 512
_PACK_SEARCH = [struct.Struct(f"{13 + 2 * n}d").pack_into for n in range(at.MOST_CORNERS + 1)]


def _address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


class Rows:
    """Rows that never move, since the solver points into them. Untouched pages cost nothing."""

    def __init__(self, most: int, width: int, what: str) -> None:
        self.array = np.zeros((most, width))
        self.cells: Any = self.array.reshape(-1).data
        self.address: int = self.array.ctypes.data
        self.count = 0
        #: What each row in use belongs to.
        self.users: list[Any] = []
        self._free: list[int] = []
        self._what = what

    def take(self, user: Any) -> int:
        if self._free:
            slot = heapq.heappop(self._free)
            self.users[slot] = user
            return slot
        if self.count == len(self.array):
            raise FootlightError(f"A game has at most {self.count:,} {self._what}.")
        self.users.append(user)
        self.count += 1
        return self.count - 1

    def give_back(self, slot: int) -> None:
        self.array[slot] = 0
        self.users[slot] = None
        heapq.heappush(self._free, slot)


class Space:
    """One world's solver."""

    def __init__(self) -> None:
        _check_layout()
        self.bodies = Rows(at.MOST_BODIES, at.BODY_WORDS, "bodies and static colliders")
        self.colliders = Rows(at.MOST_COLLIDERS, at.COLLIDER_WORDS, "colliders")
        self.touches = np.zeros((at.MOST_TOUCHES, at.TOUCH_WORDS))
        self.hits = np.zeros((at.MOST_HITS + 1, at.HIT_WORDS))
        #: Where kernels list slots for Python.
        self.noted = np.zeros(max(at.MOST_BODIES, at.MOST_COLLIDERS), np.int32)
        self.shared = np.zeros(at.SHARED_WORDS)
        self.cells: Any = self.shared.data
        self._scratch = [np.zeros(shape) for shape in towers.SCRATCH]
        self._space = lib.cpSpaceNew()
        self._block = ffi.cast("void *", self.shared.ctypes.data)
        self._search = ffi.cast("int64_t(*)(void *)", search.address)
        self._smooth_seams = ffi.cast("cpBodyVelocityFunc", contacts.smooth_seams.address)
        self._nothing = _address(ffi.addressof(lib, "DoNothing"))
        self._unplaced: list[Any] = []
        self._shapes: set[Any] = set()
        self._constraints: set[Any] = set()
        self._shuffler = random.Random(0)
        self._ignored: Any = None
        self._joint_bias, self._iterations, self._effort = 0.0, 1, 1.0
        self._steps_to_look = 0
        shared = self.shared
        shared[at.SPACE], shared[at.SEARCH] = _address(self._space), search.address
        shared[at.TOUCHES], shared[at.HITS] = self.touches.ctypes.data, self.hits.ctypes.data
        for place, name in (
            (at.REINDEX, "cpSpaceReindexShapesForBody"),
            (at.WAKE, "cpBodyActivate"),
            (at.WAKE_TOUCHING, "cpBodyActivateStatic"),
        ):
            shared[place] = _address(ffi.addressof(lib, name))
        handler = lib.cpSpaceAddGlobalCollisionHandler(self._space)
        handler.preSolveFunc = ffi.cast("cpCollisionPreSolveFunc", contacts.before_solving.address)
        handler.userData = self._block
        # To the solver every body is idle. `motion.advance` resets the clocks of those that move.
        lib.cpSpaceSetIdleSpeedThreshold(self._space, 1e30)
        #: The body that stands for the world in joints.
        self.ground = self.pointer(self.new_body(None))
        lib.cpBodySetType(self.ground, lib.CP_BODY_TYPE_STATIC)
        lib.cpSpaceAddBody(self._space, self.ground)

    def close(self) -> None:
        lib.cpSpaceFree(self._space)
        for shape in self._shapes:
            lib.cpShapeFree(shape)
        for constraint in self._constraints:
            lib.cpConstraintFree(constraint)
        self.bodies.users.clear()
        self.colliders.users.clear()

    def configure(self, settings: PhysicsSettings, step: float) -> None:
        slop, space = settings.contact_offset / 2, self._space
        self.shared[: at.SPACE] = (
            step,
            *settings.gravity,
            slop,
            settings.bounce_threshold,
            settings.max_translation_speed,
            settings.linear_sleep_tolerance,
            math.radians(settings.angular_sleep_tolerance),
        )
        self._joint_bias = (_UNCORRECTED**settings.position_iterations) ** (1 / step)
        self._iterations = settings.velocity_iterations
        lib.cpSpaceSetCollisionSlop(space, slop)
        lib.cpSpaceSetCollisionBias(space, self._joint_bias)
        lib.cpSpaceSetSleepTimeThreshold(space, settings.time_to_sleep)

    def ignore(self, keys: Iterable[int]) -> None:
        """Set the pairs of colliders and of bodies that pass through each other."""
        listed = self._ignored = np.array(sorted(keys), np.float64)
        self.cells[at.IGNORED], self.cells[at.IGNORED_COUNT] = listed.ctypes.data, len(listed)

    def solve(self) -> None:
        lib.cpSpaceSetIterations(self._space, int(self._iterations * self._effort))
        lib.cpSpaceStep(self._space, self.cells[at.STEP])
        if self._steps_to_look:
            self._steps_to_look -= 1
            return
        bodies, shared = self.bodies, self.shared
        effort = towers.steady(bodies.array, bodies.count, shared, self.noted, *self._scratch)
        self._effort = effort or 1.0
        if not effort and bodies.count > towers.AFFORDABLE_BODIES:
            self._steps_to_look = towers.STEPS_BETWEEN_LOOKS

    @property
    def has_sleepers(self) -> bool:
        return ffi.cast("cpArray **", self._space)[at.SLEEPERS].num > 0

    # Bodies

    def new_body(self, user: Any) -> int:
        slot = self.bodies.take(user)
        body = lib.cpBodyInit(self.pointer(slot), 1.0, 1.0)
        lib.cpBodySetPositionUpdateFunc(body, ffi.cast("cpBodyPositionFunc", self._nothing))
        self.bodies.cells[slot * at.BODY_WORDS + at.BODY_SLOT] = slot
        return slot

    def pointer(self, slot: int) -> Any:
        return ffi.cast("cpBody *", self.bodies.address + 8 * at.BODY_WORDS * slot)

    def set_kind(self, body: Any, old: int, new: int) -> None:
        """Add, remove or change a body. One that is removed has no shapes or constraints left."""
        if old == at.STATIC:
            lib.cpBodyActivateStatic(body, ffi.NULL)
        lib.cpBodyActivate(body)
        if new == at.ABSENT:
            lib.cpSpaceRemoveBody(self._space, body)
            return
        lib.cpBodySetType(body, _TYPES[new])
        nothing = ffi.cast("cpBodyVelocityFunc", self._nothing)
        lib.cpBodySetVelocityUpdateFunc(body, self._smooth_seams if new == at.DYNAMIC else nothing)
        if old == at.ABSENT:
            lib.cpSpaceAddBody(self._space, body)

    def set_mass(self, body: Any, mass: float, inertia: float, centre: Point) -> None:
        origin = lib.cpBodyGetPosition(body)
        lib.cpBodySetMass(body, mass)
        lib.cpBodySetMoment(body, inertia)
        lib.cpBodySetCenterOfGravity(body, centre)
        lib.cpBodySetPosition(body, origin)

    wake = staticmethod(lib.cpBodyActivate)

    def sleep(self, body: Any) -> None:
        """Put to sleep a dynamic body that touches nothing and has no joint."""
        lib.cpBodySleep(body)

    # Shapes

    def add_shape(self, body: Any, collider: int, piece: Piece, layer: int, mask: int) -> Shape:
        """Make a shape, which joins in at the next `place_shapes`."""
        points, radius, one_way = piece
        if len(points) == 1:
            shape = lib.cpCircleShapeNew(body, radius, points[0])
        elif len(points) == 2:
            shape = lib.cpSegmentShapeNew(body, *points, radius)
        else:
            shape = lib.cpPolyShapeNewRaw(body, len(points), points, _SKIN * self.cells[at.SLOP])
        row = self.colliders.address + 8 * at.COLLIDER_WORDS * collider
        record = array("d", (row, radius, half_thickness(piece), one_way, len(points)))
        for point in points:
            record.extend(point)
        lib.cpShapeSetUserData(shape, ffi.cast("void *", record.buffer_info()[0]))
        lib.cpShapeSetFilter(shape, (0, 1 << layer, mask))
        self._unplaced.append(shape)
        self._shapes.add(shape)
        return shape, record

    def place_shapes(self) -> None:
        # The solver's trees are not balanced: a row of tiles added in order would make a list.
        # Dynamic shapes keep theirs, since the solver then reads its memory in order. A few of
        # them go first, to give their tree branches.
        still: list[Any] = []
        loose: list[Any] = []
        for shape in self._unplaced:
            dynamic = lib.cpBodyGetType(lib.cpShapeGetBody(shape)) == lib.CP_BODY_TYPE_DYNAMIC
            (loose if dynamic else still).append(shape)
        branches = loose[::_LONGEST_RUN]
        del loose[::_LONGEST_RUN]
        self._shuffler.shuffle(still)
        self._shuffler.shuffle(branches)
        for shape in still + branches + loose:
            lib.cpSpaceAddShape(self._space, shape)
        self._unplaced.clear()

    def remove_shapes(self, shapes: Iterable[Shape]) -> None:
        if self._unplaced:
            self.place_shapes()
        for shape, _ in shapes:
            lib.cpSpaceRemoveShape(self._space, shape)
            lib.cpShapeFree(shape)
            self._shapes.remove(shape)

    # Constraints

    def add_constraint(
        self, kind: str, a: Any, b: Any, *values: Any, most: float = math.inf, mend: bool = True
    ) -> Any:
        """`most` limits its force. Without `mend` it holds velocities alone, wherever they are."""
        if kind == "rod":
            constraint = _CONSTRAINTS[kind](a, b, *values[:2])
            lib.cpPinJointSetDist(constraint, values[2])
        else:
            constraint = _CONSTRAINTS[kind](a, b, *values)
        lib.cpConstraintSetErrorBias(constraint, self._joint_bias)
        lib.cpConstraintSetMaxForce(constraint, most)
        lib.cpConstraintSetMaxBias(constraint, self.cells[at.TOP_SPEED] if mend else 0.0)
        self._constraints.add(constraint)
        return lib.cpSpaceAddConstraint(self._space, constraint)

    def remove_constraints(self, constraints: list[Any]) -> None:
        """Remove them, and empty the list."""
        while constraints:
            constraint = constraints.pop()
            lib.cpSpaceRemoveConstraint(self._space, constraint)
            lib.cpConstraintFree(constraint)
            self._constraints.remove(constraint)

    impulse = staticmethod(lib.cpConstraintGetImpulse)

    # Searching

    def search(
        self,
        points: Sequence[Point],
        radius: float,
        mode: int,
        mask: int,
        direction: Point = (0.0, 0.0),
        limit: float = 0.0,
        gaps: tuple[float, float, float] = (0.0, 0.0, 1e-9),
        own: tuple[int, int] | None = None,
    ) -> list[list[float]]:
        """The hits of a convex probe, nearest first.

        `gaps` are the layout's GAP, MARGIN and INSIDE. `own` is the slots of the body and the
        collider on whose behalf it searches.
        """
        body = collider = 0
        if own:
            body = self.bodies.address + 8 * at.BODY_WORDS * own[0]
            collider = self.colliders.address + 8 * at.COLLIDER_WORDS * own[1]
        flat = [number for point in points for number in point]
        head = mode, mask & at.LOW_HALF, body, collider, limit, *gaps, 0.0, *direction, radius
        _PACK_SEARCH[len(points)](self.cells, 8 * at.MODE, *head, len(points), *flat)
        count = self._search(self._block)
        return sorted(self.hits[:count].tolist()) if count else []


@cache
def _check_layout() -> None:
    """Refuse a pymunk whose structures lie otherwise, rather than write to the wrong places."""
    space, body = lib.cpSpaceNew(), lib.cpBodyNew(2.0, 4.0)
    lib.cpBodySetPosition(body, (5.0, 7.0))
    lib.cpBodySetAngularVelocity(body, 9.0)
    shape = lib.cpCircleShapeNew(lib.cpSpaceAddBody(space, body), 1.0, (0.0, 0.0))
    lib.cpShapeSetUserData(lib.cpSpaceAddShape(space, shape), space)

    def word(address: Any, place: int) -> int:
        return ffi.cast("int64_t *", address)[place]

    numbers = ffi.cast("double *", body)
    fits = (
        [numbers[i] for i in (at.INERTIA, at.CENTRE, at.SPIN, at.ORIGIN + 1)] == [4, 5, 9, 7]
        and word(body, at.FIRST_SHAPE) == _address(shape)
        and word(shape, at.SHAPE_PIECE) == _address(space)
        and ffi.offsetof("cpArbiter", "processCollision") == 8 * at.PAIR_STATE + 4
        and ffi.offsetof("cpArbiter", "n") == 8 * at.NORMAL
        and ffi.offsetof("struct cpContact", "bias") == 8 * at.PARTING_SPEED
        and ffi.sizeof("struct cpContact") == 8 * at.CONTACT_WORDS
    )
    leaf = fits and word(word(space, at.MOVING_TREE), at.TREE_ROOT)
    fits = leaf and word(leaf, at.NODE_SHAPE) == _address(shape)
    lib.cpSpaceFree(space)
    lib.cpShapeFree(shape)
    lib.cpBodyFree(body)
    if not fits:
        raise FootlightError("Physics needs pymunk 7.4. Run: pip install 'pymunk>=7.4,<7.5'")
