"""The component that draws where its object has lately been, and the service that follows it."""

from __future__ import annotations

import math
from typing import Any, Literal

from footlight.assets import Sprite
from footlight.fields import field
from footlight.jobs import kernel
from footlight.jobs.arrays import F64, I32, Bools, F64Rows
from footlight.maths import Color
from footlight.particles.effect import Effect, Runner
from footlight.particles.ramps import Curve, Gradient
from footlight.particles.storage import (
    COUNT,
    OWNER,
    RUN_WIDTH,
    START,
    WANTED,
    Placing,
    Runs,
    call,
)
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER
from footlight.world import World
from footlight.world.matrices import world_matrix

# Columns of a point. A run goes from the head, which is at the object, to the tail.
X, Y, AGE, GAP, POINT_WIDTH = range(5)  # GAP: nothing is drawn from it to the next.


class TrailRenderer(Effect, type_name="fl.TrailRenderer"):
    """Draws a ribbon behind its object as that moves."""

    time: float = field(0.5, min=0, tooltip="The seconds for which each part lasts")
    min_vertex_distance: float = field(0.1, min=0, tooltip="The least units between its corners")
    emitting: bool = field(True, tooltip="While off, it leaves a gap")
    width: float = field(0.2, min=0, tooltip="In units")
    width_curve: Curve = field(Curve([1, 0]), tooltip="Multiplies the width, from head to tail")
    color: Color = Color.white
    color_gradient: Gradient = field(
        Gradient([(1, 1, 1, 1), (1, 1, 1, 0)]), tooltip="Multiplies the colour, from head to tail"
    )
    sprite: Sprite | None = field(None, tooltip="Its middle column is laid across the trail")
    blend: Literal["alpha", "additive"] = field("alpha", tooltip="Additive suits light and fire")
    sorting_layer: str = SORTING_LAYER
    sorting_order: int = SORTING_ORDER

    @staticmethod
    def _fl_runner_kind() -> Any:
        return Trails

    @property
    def position_count(self) -> int:
        """How many points it has."""
        return self._count

    def get_positions(self) -> F64Rows:
        """Its points in the world, from head to tail, as a new array of [n, 2]."""
        runs = self._runner.runs
        return runs.run(runs.slot(self._entity.__index__()))[:, : Y + 1].copy()

    def clear(self) -> None:
        """Remove the trail. Call it when you move the object in a jump."""
        self._state[COUNT] = 0


@kernel
def _follow(
    seconds: float,
    states: F64Rows,
    items: F64Rows,
    rows: I32,
    placing: Placing,
    enabled: Bools,
    time: F64,
    min_vertex_distance: F64,
    emitting: Bools,
) -> None:
    """Each run has room for one more point."""
    for slot in range(1, len(states)):
        entity, count = int(states[slot, OWNER]), int(states[slot, COUNT])
        if not entity:
            continue
        row, run = rows[entity], items[int(states[slot, START]) :]
        x, y = world_matrix(*placing, entity)[4:]
        if not (enabled[row] and abs(x) + abs(y) < 1e15):
            states[slot, COUNT] = 0
            continue
        for at in range(count):
            run[at, AGE] += seconds
        gap = 0.0 if emitting[row] else 1.0
        # The head is dragged along until it is far enough from the point behind it to be left.
        leave = count < 2
        if not leave and (x != run[0, X] or y != run[0, Y]):
            length = math.hypot(run[0, X] - run[1, X], run[0, Y] - run[1, Y])
            leave = length >= min_vertex_distance[row] or gap != run[0, GAP]
        if leave:
            for at in range(count, 0, -1):
                for column in range(POINT_WIDTH):
                    run[at, column] = run[at - 1, column]
            count += 1
        if leave or x != run[0, X] or y != run[0, Y]:
            run[0, X], run[0, Y], run[0, AGE], run[0, GAP] = x, y, 0.0, gap
        while count > 1 and run[count - 1, AGE] > time[row]:
            tail, before = run[count - 1], run[count - 2]
            if before[AGE] >= time[row]:
                count -= 1
                continue
            share = (tail[AGE] - time[row]) / (tail[AGE] - before[AGE])
            tail[X] += (before[X] - tail[X]) * share
            tail[Y] += (before[Y] - tail[Y]) * share
            tail[AGE] = time[row]
        if count == 1 or (count == 2 and run[1, X] == x and run[1, Y] == y):
            count, run[0, AGE] = 1, 0.0
        states[slot, COUNT], states[slot, WANTED] = count, count + 1


class Trails(Runner):
    """Runs one world's trails."""

    def __init__(self, world: World) -> None:
        super().__init__(world, TrailRenderer, Runs(RUN_WIDTH, POINT_WIDTH))

    def start(self, entity: int) -> None:
        slot = self.runs.open(entity)
        self.runs.states[slot, WANTED] = 2

    def advance(self, seconds: float, unscaled_seconds: float) -> None:
        self.runs.make_room()
        call(_follow, self.table, self.arguments(), seconds=seconds)
