"""Turning the particles that are in sight into quads."""

from __future__ import annotations

import math

import numpy as np

from footlight.jobs import kernel
from footlight.jobs.arrays import F64, I32, I64, U8, Bools, F64Rows, I32Rows
from footlight.maths import Color
from footlight.particles import simulation as sim
from footlight.particles.looks import Looks, is_shown, put_quad, soft_dot, tint_at
from footlight.particles.particle_system import Emitters, ParticleSystem
from footlight.particles.ramps import look_up
from footlight.particles.storage import COUNT, START, Baked, Placing
from footlight.render import DrawList, Sight
from footlight.render import draw_list as columns
from footlight.render.draw_list import sort_key
from footlight.render.view import BoxArgument, MatrixArgument, touches
from footlight.world import World
from footlight.world.matrices import kept_matrix, multiply, world_matrix


@kernel
def _emit(
    view: MatrixArgument,
    box: BoxArgument,
    shown: U8,
    culling_mask: int,
    placing: Placing,
    layers: U8,
    slots: I32,
    states: F64Rows,
    items: F64Rows,
    frames: F64Rows,
    sources: I32Rows,
    ranks: I32,
    gradients: F64Rows,
    curves: F64Rows,
    other_colors: F64Rows,
    row_count: int,
    entity: I32,
    enabled: Bools,
    simulation_space: I32,
    start_color: F64Rows,
    other_color: I32,
    color_over_lifetime: I32,
    size_over_lifetime: I32,
    sprite: I32,
    blend: I32,
    stretch: F64,
    sorting_layer: I32,
    sorting_order: I32,
    count: int,
    shapes: F64Rows,
    looks: I32Rows,
    keys: I64,
) -> int:
    for row in range(row_count):
        owner = entity[row]
        slot = slots[owner] if owner < len(slots) else 0
        if not (slot and enabled[row] and is_shown(owner, shown, culling_mask, layers)):
            continue
        space = 1.0, 0.0, 0.0, 1.0, 0.0, 0.0
        if simulation_space[row] == sim.LOCAL:
            space = world_matrix(*placing, owner)
        frame = kept_matrix(frames, sprite[row])
        width, height = abs(frame[0] + frame[2]), abs(frame[1] + frame[3])
        key = sort_key(ranks[sorting_layer[row]], sorting_order[row])
        one, other, ramp = (
            start_color[row],
            other_colors[other_color[row]],
            color_over_lifetime[row],
        )
        other = one if other[0] < 0.0 else other
        unit, streak, start = 1 / max(width, height), stretch[row], np.uint64(states[slot, START])
        for at in range(start, start + np.uint64(states[slot, COUNT])):
            time = items[at, sim.AGE] / items[at, sim.LIFETIME]
            across = items[at, sim.SIZE] * look_up(curves, size_over_lifetime[row], time, 0) * unit
            up, cos, sin = across, 1.0, 0.0
            if streak > 0.0:
                speed_x, speed_y = items[at, sim.SPEED_X], items[at, sim.SPEED_Y]
                speed = math.sqrt(speed_x * speed_x + speed_y * speed_y)
                if speed > 0.0:
                    up, cos, sin = up + speed * streak / height, speed_y / speed, -speed_x / speed
            elif items[at, sim.ANGLE] != 0.0 or items[at, sim.SPIN] != 0.0:
                turn = items[at, sim.ANGLE] + items[at, sim.SPIN] * items[at, sim.AGE]
                cos, sin = math.cos(turn), math.sin(turn)
            x, y = items[at, sim.X], items[at, sim.Y]
            own = cos * across, sin * across, -sin * up, cos * up, x, y
            in_world = multiply(space, multiply(own, frame))
            if not (across > 0.0 and touches(in_world, box)):
                continue
            if count < len(keys):
                put_quad(count, multiply(view, in_world), sources, sprite[row], shapes, looks)
                mix = items[at, sim.MIX]
                color = (
                    one[0] + (other[0] - one[0]) * mix,
                    one[1] + (other[1] - one[1]) * mix,
                    one[2] + (other[2] - one[2]) * mix,
                    one[3] + (other[3] - one[3]) * mix,
                )
                looks[count, columns.TINT] = tint_at(color, gradients, ramp, time)
                looks[count, columns.STATE] = columns.ADDITIVE if blend[row] else columns.ALPHA
                looks[count, columns.ENTITY], keys[count] = owner, key
            count += 1
    return count


class _Particles:
    def __init__(self, world: World) -> None:
        table = world.table(ParticleSystem)
        self._runs = world.service(Emitters).runs
        self._looks = Looks(world, table, "color_over_lifetime", "size_over_lifetime", soft_dot)
        self._others = Baked(table.palettes["other_color"], _color_row, 4)

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        runs = self._runs
        own = {"slots": runs.slots, "states": runs.states, "items": runs.items}
        self._looks.draw(_emit, draw_list, sight, other_colors=self._others.follow().rows, **own)


class ParticleSource:
    """Adds one world's particles to draw lists."""

    def __init__(self, world: World) -> None:
        self._world = world

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        """Add a quad for each particle in sight. They are no part of their object's outline."""
        if self._world.tables.get(ParticleSystem) and not sight.is_outline:
            self._world.service(_Particles).emit(draw_list, sight)


def _color_row(color: Color | None) -> tuple[float, ...]:
    return (-1.0,) * 4 if color is None else tuple(color)
