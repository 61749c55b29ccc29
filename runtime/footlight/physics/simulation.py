"""One world's physics: the fixed step, and what must be brought up to date before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from footlight.errors import FootlightError
from footlight.physics import layout as at
from footlight.physics.geometry import rectangle
from footlight.physics.material import PhysicsMaterial
from footlight.physics.messages import Messages
from footlight.physics.settings import ALL_LAYERS, TABLE, PhysicsSettings
from footlight.profiling import marker
from footlight.world import GameObject, Phase, World
from footlight.world.entities import IDENTITY_POSE
from footlight.world.transform import forget_bases

if TYPE_CHECKING:
    from footlight.physics.body import Body
    from footlight.physics.character import CharacterController
    from footlight.physics.collider import Collider
    from footlight.physics.joint import Joint
    from footlight.physics.native.space import Space
    from footlight.physics.part import Part
    from footlight.physics.rigidbody import Rigidbody
    from footlight.render import Bounds

#: The order in which parts join the solver.
BODIES, COLLIDERS, JOINTS = range(3)
_FEW_COMPONENTS = 16
_BY_STAGE = attrgetter("_stage")
_AS_THEY_ARE = -1.0


class Simulation:
    """Cheap to make: pymunk is not imported until something is stepped or searched."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.closing = False
        self.messages = Messages(self)
        # Dictionaries serve as sets that keep their order, so that runs repeat exactly.
        #: The colliders and joints that are switched on.
        self.shown: dict[Collider | Joint, None] = {}
        self.stale: dict[Part, None] = {}
        self.unweighed: dict[Rigidbody, None] = {}
        self.smoothed: dict[Rigidbody, None] = {}
        self.riders: dict[CharacterController, None] = {}
        self.breakable: dict[Joint, tuple[int, int]] = {}
        #: Where still shapes have appeared, so that what sleeps there must wake.
        self.disturbed: list[Bounds] = []
        self._ignored: Counter[int] = Counter()
        self._ignored_changed = self._flushing = False
        self._surveys: dict[tuple[object, GameObject], Any] = {}
        self._material_edits = 0
        self._markers = [
            marker(f"Physics.{name}", "Physics") for name in ("sync", "solve", "move", "messages")
        ]
        if world.playing:
            world.add_work(Phase.QUIT, self._stop)
            world.add_work(Phase.INPUT, self._show_true_poses, first=True)
            world.add_work(Phase.PHYSICS, self._step)
            world.add_work(Phase.INTERPOLATE, self._show_smoothed_poses)
            world.add_work(Phase.LATE_UPDATE, self._carry_riders, first=True)

    @cached_property
    def settings(self) -> PhysicsSettings:
        try:
            return self.world.project.table(TABLE, PhysicsSettings)
        except FootlightError as error:
            self.world.log.exception(error)
            return PhysicsSettings()

    @cached_property
    def masks(self) -> list[int]:
        return self.settings.layer_masks()

    @cached_property
    def space(self) -> Space:
        from footlight.physics.native import space

        self._poses, self._motion = space.poses, space.motion
        made = space.Space()
        made.configure(self.settings, self.world.clock.now.fixed_delta_time)
        return made

    @property
    def started(self) -> bool:
        return "space" in vars(self)

    def close(self) -> None:
        self.closing = True
        if self.started:
            vars(self).pop("space").close()

    def _stop(self) -> None:
        # The whole solver goes at once, and scripts hear of no more contacts.
        self.closing = True

    def reconfigure(self, settings: PhysicsSettings) -> None:
        """Take other settings, for as long as this world lasts."""
        old, self.settings, self.masks = self.settings, settings, settings.layer_masks()
        if self.started:
            self.space.configure(settings, self.world.clock.now.fixed_delta_time)
            self._material_edits = -1
            for collider in filter(None, self.space.colliders.users):
                collider._follow_layer_matrix()
            if old.gravity != settings.gravity:
                for body in filter(None, self.space.bodies.users):
                    body.wake()

    def ignore(self, key: int, change: int) -> None:
        """Count one reason more, or one less, for a pair to pass through each other."""
        self._ignored[key] += change
        self._ignored_changed = True
        if self._ignored[key] <= 0:
            del self._ignored[key]

    # Catching up

    def prepare(self) -> Space:
        """The solver, as a query should see it."""
        if self.settings.auto_sync_transforms or not self.world.playing:
            self.sync_transforms()
        else:
            self.flush()
        return self.space

    def flush(self) -> None:
        """Have each part that was added or changed join the solver."""
        if self._flushing or self.closing:
            return
        self._flushing = True
        try:
            while self.stale or self.unweighed:
                self._join_stale()
        finally:
            self._flushing = False
            self._surveys.clear()
        if self._ignored_changed:
            self._ignored_changed = False
            self.space.ignore(self._ignored)
        if self.disturbed:
            self._wake_disturbed()

    def survey(self, look: Callable[[GameObject], Any], owner: GameObject) -> Any:
        """What `look` finds among an object's components. Many that join at once share a look."""
        if not self._flushing or len(owner._components) < _FEW_COMPONENTS:
            return look(owner)
        if (look, owner) not in self._surveys:
            self._surveys[look, owner] = look(owner)
        return self._surveys[look, owner]

    def _join_stale(self) -> None:
        # Joints wait for a later round, when the masses that they depend on are known.
        early = [part for part in self.stale if part._stage < JOINTS]
        for part in sorted(early if early or self.unweighed else self.stale, key=_BY_STAGE):
            try:
                part._join()
            except Exception as error:
                self.world.log.exception(error, f"the {type(part).__name__} of {part.name}")
            self.stale.pop(part, None)
        self.space.place_shapes()
        while self.unweighed:
            self.unweighed.popitem()[0]._weigh()

    def sync_transforms(self) -> None:
        """Bring every edit of a Transform or a layer to the solver."""
        if self.started and not self.closing:
            self.read_poses(0, self.space.bodies.count)
            for collider in self.read_frames(0, self.space.colliders.count):
                collider._reshape()
        self.flush()

    def read_poses(self, first: int, last: int, smoothed_only: bool = False) -> None:
        space, entities = self.space, self.world.entities
        hierarchy = entities.poses, entities.arrays.parent
        count = self._poses.read_poses(
            space.bodies.array, first, last, smoothed_only, *hierarchy, space.shared, space.noted
        )
        for slot in space.noted[:count].tolist() if count else ():
            if slot < 0:
                self._restore(space.bodies.users[~slot])
            elif space.has_sleepers:
                for collider in space.bodies.users[slot].colliders:
                    collider._disturb()

    def read_frames(self, first: int, last: int) -> list[Collider]:
        space, entities = self.space, self.world.entities
        hierarchy = entities.poses, entities.arrays.parent, entities.arrays.layer
        count = self._poses.read_frames(
            space.colliders.array, first, last, space.bodies.array, *hierarchy, space.noted
        )
        return [space.colliders.users[slot] for slot in space.noted[:count].tolist()]

    def mend_pose(self, owner: GameObject) -> None:
        """Report a Transform that is not made of numbers, and give it plain ones."""
        entities = self.world.entities
        self.world.log.error(
            f"The position, rotation or scale of {owner.name} is not a number, or is beyond "
            f"{at.LARGEST:g}. Physics has put it back. Look for a division by zero."
        )
        rows = list(entities.ancestry(owner._entity))
        poses = entities.poses[rows]
        entities.poses[rows] = np.where(np.abs(poses) <= at.LARGEST / 2, poses, IDENTITY_POSE)
        forget_bases(entities)

    def _restore(self, body: Body) -> None:
        self.mend_pose(body.holder.game_object)
        body.holder.transform.position = body.pair(at.ORIGIN)
        body.holder.transform.rotation = float(np.degrees(body[at.ANGLE]))

    def _wake_disturbed(self) -> None:
        space, places, self.disturbed = self.space, self.disturbed, []
        for place in places:
            box = rectangle(*place.center, *(place.size + (0.1, 0.1)))  # noqa: RUF005
            for hit in space.search(box, 0, at.SOLIDS | at.TRIGGERS | at.OVERLAPS, ALL_LAYERS):
                space.colliders.users[int(hit[at.HIT_COLLIDER])]._body.wake()

    # The frame

    def _step(self) -> None:
        if not (self.stale or self.started):
            return
        profiler, space, step = self.world.profiler, self.space, self.world.clock.now.delta_time
        sync, solve, move, messages = self._markers
        profiler.begin(sync)
        if step != space.cells[at.STEP]:
            space.configure(self.settings, step)
            for joint in (part for part in self.shown if part._stage == JOINTS):
                joint._mark()
        self.sync_transforms()
        self._follow_materials()
        bodies = space.bodies
        woken = self._motion.accelerate(bodies.array, bodies.count, space.shared, space.noted)
        self.messages.rouse(space.noted[:woken])
        profiler.end()
        profiler.begin(solve)
        space.solve()
        profiler.end()
        profiler.begin(move)
        awake = self._motion.advance(bodies.array, bodies.count, space.shared)
        self._write_poses(_AS_THEY_ARE)
        self.messages.collect(space)
        self._carry_riders()
        profiler.end()
        profiler.count("Awake bodies", awake)
        profiler.begin(messages)
        try:
            for joint in self._strained():
                joint._break_if_strained()
            self.messages.deliver()
        finally:
            profiler.end()

    def _follow_materials(self) -> None:
        if self._material_edits != PhysicsMaterial._fl_edits[0]:
            self._material_edits = PhysicsMaterial._fl_edits[0]
            for collider in filter(None, self.space.colliders.users):
                collider._write_surface()

    def _strained(self) -> Iterable[Joint]:
        """The breakable joints that have a body awake."""
        if not self.breakable:
            return ()
        joints, slots = list(self.breakable), np.array(list(self.breakable.values()))
        resting = self.space.bodies.array[slots, at.RESTING].all(axis=1)
        return [joints[place] for place in np.flatnonzero(~resting)]

    def _write_poses(self, between: float) -> None:
        entities, bodies, step = self.world.entities, self.space.bodies, self.space.cells[at.STEP]
        hierarchy = entities.poses, entities.arrays.parent
        if self._poses.write_poses(bodies.array, bodies.count, between, step, *hierarchy):
            forget_bases(entities)

    def _show(self, between: float) -> None:
        if self.smoothed:
            self.read_poses(0, self.space.bodies.count, smoothed_only=True)
            self._write_poses(between)

    def _show_true_poses(self) -> None:
        self._show(_AS_THEY_ARE)

    def _show_smoothed_poses(self) -> None:
        self._show(min(self.world.clock.now.interpolation, 1.0))

    def _carry_riders(self) -> None:
        for rider in list(self.riders):
            rider._ride()
