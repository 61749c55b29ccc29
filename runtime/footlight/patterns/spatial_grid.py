"""Neighbour and overlap queries for crowds.

The queries are plain Python over numpy arrays and allocate nothing, so the compiler can inline
them into a compiled script, and they are the same code either way.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from footlight.compiler import object_at
from footlight.ecs import Query
from footlight.jobs import FrameArena, helper, kernel
from footlight.jobs.arrays import F64, I32, I64, F64Rows, I64Rows
from footlight.maths import Vec2, Vec2Like
from footlight.world import Component, Crowd, GameObject, current_world
from footlight.world.bulk import world_matrices

_FARTHEST_CELL = 1e15  # Past this a float cannot tell one cell from the next.
_CELLS_AN_ITEM = 4


@helper
def _fits(x: float, y: float, scale: float) -> bool:
    return abs(x) * scale < _FARTHEST_CELL and abs(y) * scale < _FARTHEST_CELL


@kernel
def _measure(points: F64Rows, scale: float, bounds: F64) -> int:
    """Find the box around the points that fit, and count them."""
    left, bottom, right, top, count = math.inf, math.inf, -math.inf, -math.inf, 0
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        if _fits(x, y, scale):
            left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
            count += 1
    bounds[0], bounds[1], bounds[2], bounds[3] = left, bottom, right, top
    return count


@kernel
def _sort(
    points: F64Rows,
    radii: F64,
    scale: float,
    columns: int,
    rows: int,
    cells: I32,
    starts: I32,
    indices: I32,
    items: F64Rows,
) -> None:
    """A stable counting sort by cell. The table wraps round, so the world has no edge."""
    for cell in range(columns * rows + 2):
        starts[cell] = 0
    for index in range(len(points)):
        x, y, cell = points[index, 0], points[index, 1], -1
        if _fits(x, y, scale):
            row, column = math.floor(y * scale) & rows - 1, math.floor(x * scale) & columns - 1
            cell = row * columns + column
            starts[cell + 2] += 1
        cells[index] = cell
    total = 0
    for cell in range(columns * rows + 2):
        total += starts[cell]
        starts[cell] = total
    # Only the indices are scattered, since they fit in the cache. The items are written in order.
    for index in range(len(points)):
        cell = cells[index]
        if cell >= 0:
            place = starts[cell + 1]
            starts[cell + 1], indices[place] = place + 1, index
    for place in range(total):
        index = indices[place]
        items[place, 0], items[place, 1] = points[index, 0], points[index, 1]
        items[place, 2] = radii[index if len(radii) > 1 else 0]


@kernel
def _pairs(
    gap: float,
    largest: float,
    scale: float,
    columns: int,
    rows: int,
    starts: I32,
    indices: I32,
    items: F64Rows,
    found: I64Rows,
) -> int:
    """Count the pairs, and write as many as `found` has room for."""
    count = 0
    for own in range(starts[columns * rows]):
        x, y, radius = items[own, 0], items[own, 1], items[own, 2] + gap
        reach = min(radius + largest, 4 * _FARTHEST_CELL / scale)
        left, bottom = math.floor((x - reach) * scale), math.floor((y - reach) * scale)
        across = min(math.floor((x + reach) * scale) - left + 1, columns)
        for row in range(bottom, min(math.floor((y + reach) * scale) + 1, bottom + rows)):
            for column in range(left, left + across):
                cell = (row & rows - 1) * columns + (column & columns - 1)
                for other in range(max(starts[cell], own + 1), starts[cell + 1]):
                    dx, dy, limit = items[other, 0] - x, items[other, 1] - y, items[other, 2]
                    if dx * dx + dy * dy <= (limit + radius) * (limit + radius):
                        if count < len(found):
                            found[count, 0] = min(indices[own], indices[other])
                            found[count, 1] = max(indices[own], indices[other])
                        count += 1
    return count


class SpatialGrid:
    """Finds which of many points or discs are near a place, without looking at the others.

    Call `rebuild` once a frame. Queries give indices into what it was given, and see things where
    they were then. They are quickest when `cell_size` is about the radius that is asked for.
    """

    def __init__(self, cell_size: float = 1.0) -> None:
        if not 1e-9 <= cell_size < math.inf:
            raise ValueError(f"The cell size must be a number above 0, not {cell_size}.")
        self._scale = 1 / cell_size
        #: The position of each index, as [n, 2].
        self.positions: F64Rows = np.empty((0, 2))
        self._handles: I64 = np.empty(0, np.int64)
        self._entities = SimpleNamespace(generation=np.zeros(1, np.uint32))
        self._starts: I32 = np.zeros(3, np.int32)
        self._indices: I32 = np.empty(0, np.int32)
        self._items: F64Rows = np.empty((0, 3))  # x, y and radius, sorted by cell.
        self._columns = self._rows = 1
        self._left = self._bottom = self._right = self._top = self._largest = 0.0

    def __len__(self) -> int:
        return len(self.positions)

    def rebuild(self, things: Any, radii: ArrayLike = 0.0) -> None:
        """Hold these in place of what it held: positions, objects, a crowd or a query.

        `radii` makes them discs: one number for all, or one each. No query finds an object that
        was destroyed already, or a position that is not finite.
        """
        points, handles = _places_of(things)
        sizes, count = np.array(radii, np.float64).ravel(), len(points)
        if np.ndim(radii) and len(sizes) != count:
            raise ValueError(f"Expected one radius or {count}, not {len(sizes)}.")
        largest = float(sizes.max(initial=0.0))
        if not (sizes.min(initial=0.0) >= 0 and largest < math.inf):
            raise ValueError("A radius must be a finite number, 0 or more.")
        if len(self.positions) != count:
            self.positions = np.empty((count, 2))
        self.positions[:], self._handles, self._largest = points, handles, largest
        if len(handles):
            self._entities = current_world().entities.arrays
        bounds = np.empty(4)
        if not _measure(self.positions, self._scale, bounds):
            bounds[:] = 0
        self._left, self._bottom, self._right, self._top = bounds.tolist()
        self._lay_out(count)
        with FrameArena.scope() as arena:
            table = self._columns, self._rows, arena.empty(count, np.int32), self._starts
            _sort(self.positions, sizes, self._scale, *table, self._indices, self._items)

    def _lay_out(self, count: int) -> None:
        """Cover the crowd with cells if that takes few enough. If not, far cells share a slot."""
        columns = 1 << int((self._right - self._left) * self._scale + 1).bit_length()
        rows = 1 << int((self._top - self._bottom) * self._scale + 1).bit_length()
        while columns * rows > _CELLS_AN_ITEM * (count + 16):
            columns, rows = (columns // 2, rows) if columns > rows else (columns, rows // 2)
        self._columns, self._rows = columns, rows
        if len(self._starts) < columns * rows + 2:
            self._starts = np.empty(columns * rows + 2, np.int32)
        if len(self._indices) < count:
            self._indices = np.empty(count + count // 4, np.int32)
            self._items = np.empty((len(self._indices), 3))

    def near(self, point: Vec2Like, radius: float) -> Iterator[int]:
        """The index of each thing that touches a circle, the asker's own too if it is there."""
        x, y = point
        for place in self._candidates(x - radius, y - radius, x + radius, y + radius):
            dx, dy = float(self._items[place, 0]) - x, float(self._items[place, 1]) - y
            limit = float(self._items[place, 2]) + radius
            if dx * dx + dy * dy <= limit * limit:
                yield int(self._indices[place])

    def in_box(self, low: Vec2Like, high: Vec2Like) -> Iterator[int]:
        """The index of each thing that touches the box from bottom left to top right."""
        left, bottom = low
        right, top = high
        for place in self._candidates(left, bottom, right, top):
            x, y = float(self._items[place, 0]), float(self._items[place, 1])
            dx, dy = max(left - x, x - right, 0.0), max(bottom - y, y - top, 0.0)
            limit = float(self._items[place, 2])
            if dx * dx + dy * dy <= limit * limit:
                yield int(self._indices[place])

    def nearest(self, point: Vec2Like, radius: float, ignore: int = -1) -> int:
        """Of those that `near` gives, the one whose centre is nearest, or -1 if there is none."""
        x, y = point
        best, least = -1, math.inf
        for index in self.near(point, radius):
            dx, dy = float(self.positions[index, 0]) - x, float(self.positions[index, 1]) - y
            if index != ignore and dx * dx + dy * dy < least:
                best, least = index, dx * dx + dy * dy
        return best

    def position(self, index: int) -> Vec2:
        """Where a thing was when the grid was rebuilt."""
        return Vec2(float(self.positions[index, 0]), float(self.positions[index, 1]))

    def object(self, index: int) -> GameObject | None:
        """The object of an index, or None if it has been destroyed since."""
        if len(self._handles) != len(self.positions):
            raise ValueError("This grid was rebuilt from positions, so it has no objects.")
        handle = int(self._handles[index]) if index >= 0 else 0
        entity = handle & 0xFFFFFFFF
        return object_at(entity if int(self._entities.generation[entity]) == handle >> 32 else 0)

    def pairs(self, gap: float = 0.0) -> I64Rows:
        """Each two indices whose discs are at most `gap` apart, as [n, 2], the lower one first."""
        if not gap >= 0:
            raise ValueError(f"The gap must be 0 or more, not {gap}.")
        table = self._columns, self._rows, self._starts, self._indices, self._items
        count = 2 * len(self)
        while True:
            found = np.empty((count, 2), np.int64)
            count = _pairs(gap, self._largest, self._scale, *table, found)
            if count <= len(found):
                return found[:count]

    def _candidates(self, left: float, bottom: float, right: float, top: float) -> Iterator[int]:
        """The places in the cells that a box reaches. Each row of cells is one or two runs."""
        reach, scale, columns = self._largest, self._scale, self._columns
        x0, y0, x1, y1 = left - reach, bottom - reach, right + reach, top + reach
        meets = x0 <= self._right and x1 >= self._left and y0 <= self._top and y1 >= self._bottom
        if meets and left <= right and bottom <= top:
            first = math.floor(max(x0, self._left) * scale)
            across = min(math.floor(min(x1, self._right) * scale) - first + 1, columns)
            lowest = math.floor(max(y0, self._bottom) * scale)
            rows = min(math.floor(min(y1, self._top) * scale) - lowest + 1, self._rows)
            first = first & columns - 1
            for row in range(lowest, lowest + rows):
                base = (row & self._rows - 1) * columns
                for run in range(2 if first + across > columns else 1):
                    start = base if run else base + first
                    stop = base + min(first + across - run * columns, columns)
                    for place in range(int(self._starts[start]), int(self._starts[stop])):  # noqa: UP028
                        yield place


def _places_of(things: Any) -> tuple[Any, I64]:
    """World positions, and the handles of their objects if they have any."""
    things = things.crowd() if isinstance(things, Query) else things
    handles = things.handles if isinstance(things, Crowd) else None
    if handles is None and not isinstance(things, np.ndarray):
        things = list(things)
        if not things or isinstance(things[0], GameObject | Component):
            owners = [each.game_object.handle if each else 0 for each in things]
            handles = np.array(owners, np.int64)
        else:
            things = [tuple(point) for point in things]
    if handles is None:
        points = np.asarray(things, np.float64)
        if points.ndim != 2 or points.shape[1] != 2:
            raise ValueError(f"Expected positions of shape (n, 2), not {points.shape}.")
        return points, np.empty(0, np.int64)
    if not len(handles):
        return np.empty((0, 2)), handles
    world = current_world()
    alive = world.entities.alive(handles)
    points = world_matrices(world, np.where(alive, handles, 0).astype(np.int32))[:, 4:]
    points[~alive] = math.nan
    return points, handles.copy()
