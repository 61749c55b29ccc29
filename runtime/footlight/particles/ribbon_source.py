"""Turning lines and trails into quads.

A draw list holds parallelograms. A piece of ribbon that is not one becomes two triangles, each a
parallelogram cut along its diagonal, so that pieces meet with no gap and no overlap.
"""

from __future__ import annotations

import math
from itertools import chain
from typing import Any

import numpy as np

from footlight.jobs import FrameArena, helper, kernel
from footlight.jobs.arrays import F64, I32, I64, U8, Bools, F64Rows, I32Rows, I64Rows
from footlight.particles.line_renderer import Drafts, LineRenderer
from footlight.particles.looks import Looks, is_shown, put_quad, soft_strip, tint_at
from footlight.particles.ramps import look_up
from footlight.particles.storage import COUNT, START, Baked, Placing
from footlight.particles.trail_renderer import GAP, TrailRenderer, Trails
from footlight.render import DrawList, Sight, states
from footlight.render import draw_list as columns
from footlight.render.draw_list import sort_key
from footlight.render.view import BoxArgument, MatrixArgument, touches
from footlight.world import Table, World
from footlight.world.matrices import Matrix, apply, multiply, world_matrix

_PIECE_PIXELS = 6.0  # A piece has one colour, so where colour or width changes pieces are short.
_MOST_PIECES = 256
_LONGEST_MITRE = 3.0  # In half widths. A sharper corner gets square ends instead.
_TINY = 1e-9

Pair = tuple[float, float]


@helper
def _point(points: F64Rows, first: int, size: int, index: int, space: Matrix) -> Pair:
    return apply(space, points[first + index % size, 0], points[first + index % size, 1])


@helper
def _mitre(dx: float, dy: float, other_x: float, other_y: float) -> Pair:
    """From a corner to the ribbon's left edge, given its direction and its neighbour's."""
    join = 1.0 + dx * other_x + dy * other_y
    if not join > 2 / _LONGEST_MITRE**2:
        return -dy, dx
    return -(dy + other_y) / join, (dx + other_x) / join


@helper
def _heading(points: F64Rows, first: int, size: int, index: int, way: int, space: Matrix) -> Pair:
    """The direction of the line where it leaves a point, forwards (1) or backwards (-1)."""
    x0, y0 = _point(points, first, size, index, space)
    x1, y1 = _point(points, first, size, index + way, space)
    length = way * math.hypot(x1 - x0, y1 - y0)
    return (x1 - x0) / length, (y1 - y0) / length


@kernel
def _emit(
    view: MatrixArgument,
    box: BoxArgument,
    shown: U8,
    culling_mask: int,
    placing: Placing,
    layers: U8,
    points: F64Rows,
    spans: I64Rows,
    first_state: int,
    frames: F64Rows,
    sources: I32Rows,
    ranks: I32,
    gradients: F64Rows,
    curves: F64Rows,
    row_count: int,
    entity: I32,
    enabled: Bools,
    use_world_space: Bools,
    loop: Bools,
    width: F64,
    width_curve: I32,
    color: F64Rows,
    color_gradient: I32,
    sprite: I32,
    blend: I32,
    sorting_layer: I32,
    sorting_order: I32,
    count: int,
    shapes: F64Rows,
    looks: I32Rows,
    keys: I64,
    cuts: F64Rows,
) -> int:
    zoom, outline = math.hypot(view[0], view[1]), box[2] == math.inf
    for row in range(row_count):
        owner, first, size = entity[row], spans[row, 0], spans[row, 1]
        if not (enabled[row] and is_shown(owner, shown, culling_mask, layers)):
            continue
        space = 1.0, 0.0, 0.0, 1.0, 0.0, 0.0
        if not use_world_space[row]:
            space = world_matrix(*placing, owner)
        closed = loop[row] and size > 2
        segments, total, done = size if closed else size - 1, 0.0, 0.0
        for index in range(segments):
            x0, y0 = _point(points, first, size, index, space)
            x1, y1 = _point(points, first, size, index + 1, space)
            total += math.hypot(x1 - x0, y1 - y0)
        key, half = sort_key(ranks[sorting_layer[row]], sorting_order[row]), width[row] / 2
        ramp, curve, turned = color_gradient[row], width_curve[row], frames[sprite[row], 0] == 0.0
        even = outline or (spans[row, 2] != 0)
        for index in range(segments if 0.0 < total < 1e15 and half > 0.0 else 0):
            x0, y0 = _point(points, first, size, index, space)
            x1, y1 = _point(points, first, size, index + 1, space)
            length = math.hypot(x1 - x0, y1 - y0)
            begin, done = done, done + length
            if length == 0.0 or (points.shape[1] > GAP and points[first + index, GAP] != 0.0):
                continue
            dx, dy = (x1 - x0) / length, (y1 - y0) / length
            start = end = -dy, dx
            if not outline and (closed or index > 0):
                start = _mitre(dx, dy, *_heading(points, first, size, index, -1, space))
            if not outline and (closed or index < segments - 1):
                end = _mitre(dx, dy, *_heading(points, first, size, index + 1, 1, space))
            pieces = 1 if even else 1 + int(min(length * zoom / _PIECE_PIXELS, _MOST_PIECES))
            for piece in range(pieces):
                u, v = piece / pieces, (piece + 1) / pieces
                near = half * max(look_up(curves, curve, (begin + u * length) / total, 0), 0.0)
                far = half * max(look_up(curves, curve, (begin + v * length) / total, 0), 0.0)
                if outline:
                    near = far = max(near, far)
                # From the middle to the left edge, at each end of the piece.
                ax = (start[0] + (end[0] - start[0]) * u) * near
                ay = (start[1] + (end[1] - start[1]) * u) * near
                bx = (start[0] + (end[0] - start[0]) * v) * far
                by = (start[1] + (end[1] - start[1]) * v) * far
                run_x, run_y = (x1 - x0) / pieces, (y1 - y0) / pieces
                x, y = x0 + (x1 - x0) * u, y0 + (y1 - y0) * u
                time = (begin + (u + v) / 2 * length) / total
                tint = tint_at(color[row], gradients, ramp, time)
                whole = abs(bx - ax) + abs(by - ay) < _TINY
                for second in range(1 if whole else 2):
                    # Both go along the line and then from left to right, as the texture does.
                    quad = run_x + bx - ax, run_y + by - ay, -2 * ax, -2 * ay, x + ax, y + ay
                    if second:
                        along_x, along_y = run_x - bx + ax, run_y - by + ay
                        left_x, left_y = x + run_x + bx - along_x, y + run_y + by - along_y
                        quad = along_x, along_y, -2 * bx, -2 * by, left_x, left_y
                    if not touches(quad, box):
                        continue
                    if count < len(keys):
                        a, b, c, d, e, f = multiply(view, quad)
                        if turned:
                            a, b, c, d, e, f = -c, -d, a, b, e + c, f + d
                        put_quad(count, (a, b, c, d, e, f), sources, sprite[row], shapes, looks)
                        place = columns.SOURCE_Y if turned else columns.SOURCE_X
                        looks[count, place] += looks[count, place + 2] // 2
                        looks[count, place + 2] = 1
                        sign = 0.0 if whole else 1.0 if second else -1.0
                        cuts[count, 0], cuts[count, 1] = -sign if turned else sign, sign
                        cuts[count, 2] = 0.0 if turned else -sign
                        cuts[count, 3] = cuts[count, 4] = cuts[count, 5] = 0.0
                        looks[count, columns.TINT] = tint
                        looks[count, columns.STATE] = first_state + blend[row]
                        looks[count, columns.ENTITY], keys[count] = owner, key
                    count += 1
    return count


class _Ribbons:
    """Draws the lines or the trails."""

    def __init__(self, world: World, table: Table) -> None:
        self._looks = Looks(world, table, "color_gradient", "width_curve", soft_strip)
        self._table = table
        self._even = {
            name: Baked(table.palettes[name], _is_even, 1)
            for name in ("color_gradient", "width_curve")
        }

    def draw(self, draw_list: DrawList, sight: Sight, starts: Any, sizes: Any, **more: Any) -> None:
        """`starts` and `sizes` say which of the `points` each row of the table has."""
        count = self._table.count
        spans = FrameArena.empty((count, 3), np.int64)
        spans[:, 0], spans[:, 1], spans[:, 2] = starts, sizes, 1
        for name, even in self._even.items():
            spans[:, 2] &= even.follow().rows[getattr(self._table.arrays, name)[:count], 0] != 0
        first = draw_list.add_states(2)
        draw_list.states[first : first + 2, states.CUT] = 1
        draw_list.states[first + 1, states.BLEND] = states.ADD
        self._looks.draw(_emit, draw_list, sight, spans=spans, first_state=first, **more)


class _Lines(_Ribbons):
    def __init__(self, world: World) -> None:
        super().__init__(world, world.table(LineRenderer))
        self._drafts = world.service(Drafts)
        self._points = Baked(self._table.palettes["positions"], _point_rows, 2)

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        self._drafts.store()
        points, indices = self._points.follow(), self._table.arrays.positions[: self._table.count]
        starts = points.starts[indices]
        self.draw(draw_list, sight, starts, points.starts[indices + 1] - starts, points=points.rows)


class _Trails(_Ribbons):
    def __init__(self, world: World) -> None:
        super().__init__(world, world.table(TrailRenderer))
        self._runs = world.service(Trails).runs

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        runs, entities = self._runs, self._table.arrays.entity[: self._table.count]
        own = runs.states[runs.slots.take(entities, mode="clip") * (entities < len(runs.slots))]
        always = np.ones(len(entities), np.bool_)
        more = {"points": runs.items, "use_world_space": always, "loop": ~always}
        self.draw(draw_list, sight, own[:, START], own[:, COUNT], **more)


class RibbonSource:
    """Adds one world's lines and trails to draw lists."""

    def __init__(self, world: World) -> None:
        self._world = world

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        """Add the pieces that are in sight. A trail is no part of its object's outline."""
        world = self._world
        if world.tables.get(LineRenderer):
            world.service(_Lines).emit(draw_list, sight)
        if world.tables.get(TrailRenderer) and not sight.is_outline:
            world.service(_Trails).emit(draw_list, sight)


def _is_even(ramp: Any) -> bool:
    return len({tuple(row) for row in ramp.sample([0, 1, *(key.time for key in ramp.keys)])}) == 1


def _point_rows(positions: tuple[Any, ...]) -> F64:
    return np.fromiter(chain.from_iterable(positions), np.float64, 2 * len(positions))
