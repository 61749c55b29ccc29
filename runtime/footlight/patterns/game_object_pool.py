"""A pool of copies of one prefab, set up in the inspector."""

from __future__ import annotations

from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from footlight.animation.tweens import Tweens
from footlight.errors import FootlightError
from footlight.fields import field
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.patterns.object_pool import ObjectPool, is_gone
from footlight.scenes import Prefab
from footlight.scenes.operations import PERSISTENT
from footlight.scripting import Behaviour, Scheduler, Timer
from footlight.scripting.dispatcher import AWAKE, OWNER
from footlight.world import Component, GameObject, Transform, World, activity, destroy, instantiate
from footlight.world.entities import ACTIVE_SELF, POSE_WIDTH


class GameObjectPool(Behaviour, type_name="fl.GameObjectPool", execution_order=-100):
    """Lends copies of a prefab, in place of `instantiate` and `destroy`.

    The scripts of a copy get `on_pool_get` and `on_pool_release`, in which to reset their state.
    """

    prefab: Prefab | None = field(None, tooltip="What the pool holds copies of")
    template: GameObject | None = field(None, tooltip="An object to copy, if there is no prefab")
    prewarm: int = field(0, min=0, tooltip="How many copies to make at the start")
    max_size: int = field(1000, min=1, tooltip="The most idle copies. Others are destroyed")

    def __init__(self) -> None:
        self._pool = ObjectPool(self._create, None, self._put_away, destroy)
        self._releases: dict[GameObject, Timer] = {}
        self._pose: Any = None

    @property
    def hits(self) -> int:
        """How many gets found an idle copy."""
        return self._pool.hits

    @property
    def misses(self) -> int:
        """How many gets had to make a copy."""
        return self._pool.misses

    @property
    def peak(self) -> int:
        """The most that were out at once, which is the `prewarm` that avoids every miss."""
        return self._pool.peak

    @property
    def count_active(self) -> int:
        """How many copies are out."""
        return self._pool.count_active

    @property
    def count_inactive(self) -> int:
        """How many copies are idle."""
        return self._pool.count_inactive

    @property
    def count_all(self) -> int:
        """How many copies are out or idle."""
        return self._pool.count_all

    def awake(self) -> None:
        self._pool.max_size = self.max_size
        self._pool.prewarm(self.prewarm)

    def get(
        self,
        position: Vec2Like | None = None,
        rotation: float | None = None,
        parent: GameObject | Transform | None = None,
    ) -> GameObject:
        """An active copy, placed as `instantiate` would place it."""
        point = position if type(position) is Vec2 or position is None else to_vec2(position)
        copy = self._pool.get()
        world, entity, transform = copy._world, copy._entity, copy._transform
        entities = world.entities
        cells, start = entities.pose_cells, entity * POSE_WIDTH
        cells[start : start + POSE_WIDTH] = self._pose
        entities.scene[entity] = world.active_scene
        if transform is not None and transform._basis:
            transform._forget_basis()
        if parent is not None:
            copy.set_parent(parent, world_position_stays=False)
            if point is not None:
                copy.transform.position = point
        elif point is not None:
            cells[start], cells[start + 1] = point.x, point.y
        if rotation is not None:
            copy.transform.rotation = rotation
        copy.set_active(True)
        if copy._lively or entities.first_child[entity]:
            _tell_scripts(copy, "on_pool_get")
        return copy

    def release(self, target: GameObject | Component, delay: float = 0.0) -> None:
        """Take a copy back, now or after `delay` scaled seconds. Raises PoolError if it is not out.

        Its scripts' coroutines and timers end. So does a delayed release of it.
        """
        copy, pool = target if type(target) is GameObject else target.game_object, self._pool
        if delay and delay > 0 and id(copy) in pool._out and not is_gone(copy):
            self._release_later(copy, delay)
        else:
            pool.max_size = self.max_size
            pool.release(copy)

    def release_all(self) -> None:
        """Take back every copy that is out."""
        for key, copy in list(self._pool._out.items()):
            if key in self._pool._out:
                self.release(copy)

    def clear(self) -> None:
        """Destroy the idle copies."""
        self._pool.clear()

    def _fl_finish(self) -> None:
        # Not `on_destroy`, which a pool that was used without ever waking would not get.
        super()._fl_finish()
        for copy, timer in self._releases.items():
            destroy(copy, timer.remaining)
        self.clear()

    def _put_away(self, copy: GameObject) -> None:
        entities, entity = copy._world.entities, copy._entity
        if self._releases and (timer := self._releases.pop(copy, None)):
            timer.cancel()
        if copy._lively or entities.first_child[entity]:
            scripts = _tell_scripts(copy, "on_pool_release")
            if type(copy._entity) is int:
                copy.set_active(False)
            for script in scripts:
                if script._fl_is_script and script._fl_state & OWNER:
                    script.cancel_invoke()
            if type(copy._entity) is not int:
                return
        else:
            copy.set_active(False)
        if tweens := copy._world.services.get(Tweens):
            tweens.cancel_below(copy)
        if entities.parent[entity]:
            copy.set_parent(None, world_position_stays=False)
        # No scene takes an idle copy with it. It goes when its pool does.
        entities.scene[entity] = PERSISTENT

    def _release_later(self, copy: GameObject, delay: float) -> None:
        earlier = self._releases.get(copy)
        if earlier is None or delay < earlier.remaining:
            if earlier is not None:
                earlier.cancel()
            scheduler, due = self._fl_service(Scheduler), partial(self._release_due, copy)
            self._releases[copy] = _DelayedRelease(scheduler, due, delay, None, False, self)

    def _release_due(self, copy: GameObject) -> None:
        del self._releases[copy]
        self.release(copy)

    def _create(self) -> GameObject:
        """An inactive copy. Its scripts wake when it is first lent, and has been placed."""
        world = self.game_object._world
        source = self.template if self.prefab is None else self.prefab._fl_original(world)
        if source is None:
            raise FootlightError(
                f"The GameObjectPool of {self.name} is empty. Drag a prefab onto its Prefab field."
            )
        entities, entity = world.entities, source._entity
        flags = entities.flags[entity]
        entities.flags[entity] = flags & ~ACTIVE_SELF
        try:
            copy = instantiate(source)
        finally:
            entities.flags[entity] = flags
        self._pose = entities.poses[copy._entity].copy().data
        self._pool.name = source.name
        world.service(_Homes)[copy] = self
        return copy


def release_to_pool(target: GameObject | Component, delay: float = 0.0) -> None:
    """Release an object to the GameObjectPool that lent it. One that has none is destroyed."""
    copy = target.game_object
    if pool := copy._world.service(_Homes).get(copy):
        pool.release(copy, delay)
    else:
        destroy(copy, delay)


class _DelayedRelease(Timer):
    """Not one of the game's own timers, so `fl.Timers.clear` leaves it."""

    __slots__ = ()
    name = "GameObjectPool.release"


class _Homes(WeakKeyDictionary[GameObject, GameObjectPool]):
    def __init__(self, world: World) -> None:
        super().__init__()


def _tell_scripts(copy: GameObject, callback: str) -> list[Any]:
    """Call the scripts on and below an object that are awake. Returns the components it saw."""
    entities, entity = copy._world.entities, copy._entity
    if type(entity) is int and entities.first_child[entity]:
        components: list[Any] = activity.lively_components(entities, entities.subtree(entity))
    else:
        components = copy._components
    for each in components:
        if each._fl_is_script and callback in each._fl_group.callbacks and each._fl_state & AWAKE:
            each._fl_group.call(each, callback)
    return components
