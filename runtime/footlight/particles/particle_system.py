"""The component that emits particles, and the service that runs them all."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from footlight.assets import Sprite
from footlight.fields import field
from footlight.jobs import FrameArena
from footlight.jobs.arrays import F64Rows
from footlight.maths import Color, Vec2
from footlight.particles import simulation as sim
from footlight.particles.effect import Effect, Runner
from footlight.particles.ramps import Curve, Gradient
from footlight.particles.shapes import outlines
from footlight.particles.storage import COUNT, OWNER, ROOM, WANTED, Baked, Runs, call
from footlight.patterns import release_to_pool
from footlight.profiling import marker
from footlight.render import Gizmos
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER
from footlight.world import World, destroy
from footlight.world.bulk import world_matrices
from footlight.world.randomness import RandomStream

_SIMULATE = marker("Move particles", "Animation")
_SHAPE_COLOR = Color(0.55, 0.8, 1.0, 0.8)


@dataclass(frozen=True)
class Burst:
    """`count` particles at once, `time` seconds into each cycle of a system."""

    time: Annotated[float, field(min=0, tooltip="Seconds. It must be under the duration")] = 0.0
    count: Annotated[int, field(min=0)] = 30

    def __post_init__(self) -> None:
        if not (0 <= self.time < math.inf and 0 <= self.count <= sim.MOST_PARTICLES):
            raise ValueError(
                f"A burst takes a time of 0 or more and a count of 0 to {sim.MOST_PARTICLES:,}, "
                f"not {self.time} and {self.count}."
            )


def _variation(default: float, what: str) -> Any:
    return field(default, min=0, max=1, tooltip=f"A particle's {what} is less by up to this share")


class ParticleSystem(Effect, type_name="fl.ParticleSystem"):
    """Emits small sprites that fly, change and fade. It points up its object's y axis."""

    duration: float = field(1.0, min=0.001, tooltip="The seconds of one cycle of emitting")
    loop: bool = True
    prewarm: bool = field(False, tooltip="A looping system begins as if it had long been running")
    play_on_awake: bool = field(True, tooltip="Play whenever its object becomes active")
    start_delay: float = field(0.0, min=0, tooltip="Seconds before it emits")
    simulation_space: Literal["local", "world"] = field(
        "local", tooltip="Local particles move with the object; world ones are left behind"
    )
    simulation_speed: float = field(1.0, min=0)
    use_unscaled_time: bool = field(False, tooltip="Keep going while the game is paused")
    max_particles: int = field(1000, min=0, tooltip="No more are born")
    seed: int = field(0, tooltip="With any but 0 it plays the same way every time")
    stop_action: Literal["none", "disable", "destroy", "release"] = field(
        "none", tooltip="What its object does after the last particle. Release returns it to a pool"
    )

    rate_over_time: float = field(40.0, min=0, header="Emission", tooltip="Particles a second")
    rate_over_distance: float = field(0.0, min=0, tooltip="Particles for each unit that it moves")
    bursts: tuple[Burst, ...] = ()

    shape: Literal["cone", "circle", "box", "edge"] = field(
        "cone", header="Shape", tooltip="Particles leave a circle outwards, and the others upwards"
    )
    angle: float = field(20.0, min=0, max=180, tooltip="Degrees each side of up. Not for a circle")
    radius: float = field(0.1, min=0, tooltip="Of a circle, or of a cone's base")
    radius_thickness: float = field(1.0, min=0, max=1, tooltip="0 is a circle's rim, 1 all of it")
    box_size: Vec2 = field(Vec2(1, 1), tooltip="Of a box. An edge has only the width")

    start_lifetime: float = field(1.5, min=0, header="Particles", tooltip="Seconds")
    lifetime_variation: float = _variation(0.4, "lifetime")
    start_speed: float = field(2.5, tooltip="Units a second")
    speed_variation: float = _variation(0.4, "speed")
    start_size: float = field(0.4, min=0, tooltip="The longer side of the sprite, in units")
    size_variation: float = _variation(0.4, "size")
    start_rotation: float = field(0.0, tooltip="Degrees")
    rotation_variation: float = field(0.0, min=0, max=180, tooltip="Degrees either way")
    start_color: Color = Color.white
    other_color: Color | None = field(None, tooltip="Each particle's is between this and the start")

    color_over_lifetime: Gradient = field(
        Gradient({0: (1, 1, 1, 1), 0.5: (1, 1, 1, 1), 1: (1, 1, 1, 0)}),
        header="Over Lifetime",
        tooltip="Multiplies the start colour",
    )
    size_over_lifetime: Curve = field(Curve([1, 0.3]), tooltip="Multiplies the start size")
    gravity: Vec2 = field(Vec2(0, 0), tooltip="Acceleration in the world, in units a second²")
    drag: float = field(0.0, min=0, tooltip="At 1, speed falls to a third in about a second")
    spin: float = field(0.0, min=0, tooltip="The most degrees a second, either way")

    sprite: Sprite | None = field(None, header="Rendering", tooltip="With none, a soft dot")
    blend: Literal["alpha", "additive"] = field("alpha", tooltip="Additive suits light and fire")
    stretch: float = field(
        0.0, min=0, tooltip="Turn each along its path, longer by this many seconds of its travel"
    )
    sorting_layer: str = SORTING_LAYER
    sorting_order: int = SORTING_ORDER

    @staticmethod
    def _fl_runner_kind() -> Any:
        return Emitters

    @property
    def particle_count(self) -> int:
        """How many of its particles are alive."""
        return self._count

    @property
    def is_playing(self) -> bool:
        """Whether it is emitting or waiting for its last particles, and is not paused."""
        return bool(self._state[sim.MODE] != sim.STOPPED) and not self.is_paused

    @property
    def is_emitting(self) -> bool:
        """Whether it is playing and has not come to its end or been stopped."""
        return bool(self._state[sim.MODE] == sim.EMITTING) and not self.is_paused

    @property
    def is_paused(self) -> bool:
        """Whether `pause` holds it."""
        return bool(self._state[sim.PAUSED])

    @property
    def time(self) -> float:
        """The seconds for which it has played."""
        return max(0.0, float(self._state[sim.TIME]))

    def is_alive(self, with_children: bool = True) -> bool:
        """Whether it has particles, or will emit more."""
        states = (each._state for each in self._family(with_children))
        return any(state[COUNT] or state[sim.MODE] == sim.EMITTING for state in states)

    def play(self, with_children: bool = True) -> None:
        """Go on after a pause, or begin again if it is not emitting. Live particles stay."""
        for each in self._family(with_children):
            state = each._state
            if state[sim.MODE] != sim.EMITTING and not (state[sim.PAUSED] and state[sim.MODE]):
                self._runner.begin(state)
            state[sim.PAUSED] = 0

    def pause(self, with_children: bool = True) -> None:
        """Freeze it, with its particles in sight, until `play`."""
        for each in self._family(with_children):
            each._state[sim.PAUSED] = 1

    def stop(self, with_children: bool = True, clear: bool = False) -> None:
        """Emit no more. Its particles live out their lives, unless `clear`."""
        for each in self._family(with_children):
            state = each._state
            state[sim.MODE], state[sim.PAUSED] = state[sim.MODE] and sim.ENDING, 0
        if clear:
            self.clear(with_children)

    def clear(self, with_children: bool = True) -> None:
        """Remove its particles."""
        for each in self._family(with_children):
            each._state[COUNT] = 0

    def emit(self, count: int) -> None:
        """Add particles now, from where its object is now, whether it is playing or not."""
        if operator.index(count) < 0:
            raise ValueError(f"The count must be 0 or more, not {count}.")
        self._runner.emit(self._entity.__index__(), min(count, self.max_particles))

    def get_positions(self) -> F64Rows:
        """Where its particles are in the world, as a new array of [n, 2]."""
        runs, entity = self._runner.runs, self._entity.__index__()
        points = runs.run(runs.slot(entity))[:, : sim.Y + 1]
        if self.simulation_space == "world":
            return points.copy()
        matrix = world_matrices(self.game_object._world, np.array([entity], np.int32)).reshape(3, 2)
        return points @ matrix[:2] + matrix[2]

    def on_draw_gizmos_selected(self) -> None:
        """Show its shape in the Scene view."""
        Gizmos.color = _SHAPE_COLOR
        for outline in outlines(
            self.shape, self.angle, self.radius, self.radius_thickness, self.box_size
        ):
            Gizmos.draw_line_strip(map(self.transform.transform_point, outline))

    def _family(self, with_children: bool) -> list[ParticleSystem]:
        if with_children and self.game_object._world.entities.first_child[self._entity]:
            return self.get_components_in_children(ParticleSystem)
        return [self]


class Emitters(Runner):
    """Runs one world's particle systems."""

    def __init__(self, world: World) -> None:
        super().__init__(world, ParticleSystem, Runs(sim.STATE_WIDTH, sim.PARTICLE_WIDTH))
        self._bursts = Baked(self.table.palettes["bursts"], _burst_rows, 2)
        self._plays = 0

    def start(self, entity: int) -> None:
        slot, table = self.runs.open(entity), self.table
        state = self.runs.states[slot]
        state[sim.SEED] = self._next_seed()
        if table.cells["play_on_awake"][table.row_of[entity]] or not self.world.playing:
            self.begin(state)

    def begin(self, state: Any) -> None:
        """Start a system from the beginning."""
        state[sim.MODE :] = 0
        state[sim.MODE], state[sim.FRESH], state[sim.SEED] = sim.EMITTING, 1, self._next_seed()

    def _next_seed(self) -> int:
        """It follows `fl.Random`'s seed but draws nothing, so effects cannot change a game."""
        self._plays += 1
        return hash((self.world.service(RandomStream).cell[0], self._plays)) % (1 << 53)

    def emit(self, entity: int, count: int) -> None:
        if not (slot := self.runs.slot(entity)) or count <= 0:
            return
        state, table = self.runs.states[slot], self.table
        most = min(table.cells["max_particles"][table.row_of[entity]], sim.MOST_PARTICLES)
        state[WANTED] = min(state[COUNT] + count, most)
        if state[WANTED] > state[ROOM]:
            self.runs.make_room()
        # Events with no gap would divide by zero, and these are too close to tell apart.
        train = [slot, -1, state[sim.BY_HAND], count, 1, 0, 1e-300, 0, 0]
        state[sim.BY_HAND] += count
        call(sim.spawn, table, self.arguments(), trains=np.array([train], np.float64))

    def advance(self, seconds: float, unscaled_seconds: float) -> None:
        table, profiler, bursts = self.table, self.world.profiler, self._bursts.follow()
        profiler.begin(_SIMULATE)
        named = self.arguments()
        states = named["states"]
        causes = 2 + max(map(len, table.palettes["bursts"].values))
        with FrameArena.scope() as arena:
            trains = arena.empty((len(states) * causes, sim.TRAIN_WIDTH))
            lists = {"burst_rows": bursts.rows, "burst_starts": bursts.starts, "trains": trains}
            count = call(sim.plan, table, named, elapsed=(seconds, unscaled_seconds), **lists)
            call(sim.move, table, named)
            if count:
                self.runs.make_room()
                call(sim.spawn, table, named, trains=trains[:count], items=self.runs.items)
        profiler.end()
        if profiler.enabled:
            profiler.count("Particles", states[:, COUNT].sum())
        ended = (states[:, sim.MODE] == sim.ENDING) & (states[:, COUNT] == 0)
        for entity in states[ended, OWNER].tolist():
            self._end(int(entity))

    def _end(self, entity: int) -> None:
        """Take a system's stop action, unless those below it have yet to finish."""
        if not self.runs.slot(entity):
            return  # An earlier stop action took it along.
        owner = self.world.object(entity)
        system = owner.get_component(ParticleSystem)
        assert system is not None
        action = system.stop_action if self.world.playing else "none"
        if action != "none" and system.is_alive():
            return
        system._state[sim.MODE] = sim.STOPPED
        if action == "disable":
            owner.set_active(False)
        elif action == "destroy":
            destroy(owner)
        elif action == "release":
            release_to_pool(owner)


def _burst_rows(bursts: tuple[Burst, ...]) -> list[tuple[float, int]]:
    return [(burst.time, int(burst.count)) for burst in bursts]
