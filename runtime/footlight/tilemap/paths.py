"""Searches over cells: shortest paths, and flood fills."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from footlight.tilemap.cells import Cells
from footlight.tilemap.codes import NUMBER, SIDE, Key

Cell = tuple[int, int]
#: A search gives up after looking at this many cells.
MOST_SEARCHED = 1_000_000

_STRAIGHT = ((1, 0, 1.0), (-1, 0, 1.0), (0, 1, 1.0), (0, -1, 1.0))
_DIAGONAL = tuple((x, y, math.sqrt(2)) for x in (1, -1) for y in (1, -1))


class Grid:
    """Which cells are solid, worked out a chunk at a time."""

    def __init__(self, cells: Cells, is_solid: Callable[[str | None], bool], look: object) -> None:
        self.look = look
        self.bounds = cells.bounds()
        self._cells, self._is_solid = cells, is_solid
        self._by_number: list[bool] = []
        self._chunks: dict[Key, list[list[bool]]] = {}

    def solid(self, x: int, y: int) -> bool:
        key = x // SIDE, y // SIDE
        rows = self._chunks.get(key)
        if rows is None:
            numbers = self._cells.chunk(key) & NUMBER
            self._by_number += map(self._is_solid, self._cells.names[len(self._by_number) :])
            rows = self._chunks[key] = np.array(self._by_number)[numbers].tolist()
        return rows[y % SIDE][x % SIDE]


def shortest(grid: Grid, start: Cell, goal: Cell, diagonal: bool) -> list[Cell] | None:
    """A*, kept to one cell round the tiles and the two ends, since the map has no edge."""
    solid = grid.solid
    if solid(*start) or solid(*goal):
        return None
    left, bottom, width, height = grid.bounds or (*start, 0, 0)
    xs, ys = (
        (start[0], goal[0], left - 1, left + width),
        (start[1], goal[1], bottom - 1, bottom + height),
    )
    across, up = range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)
    steps, saving = (_STRAIGHT + _DIAGONAL, 2 - math.sqrt(2)) if diagonal else (_STRAIGHT, 0.0)
    best: dict[Cell, tuple[float, Cell]] = {start: (0.0, start)}
    # Of equal estimates the one nearest the goal goes first, or all open ground is searched.
    waiting = [(0.0, 0.0, 0.0, start)]
    while waiting and len(best) < MOST_SEARCHED:
        _, _, cost, cell = heapq.heappop(waiting)
        if cell == goal:
            path = [goal]
            while path[-1] != start:
                path.append(best[path[-1]][1])
            return path[::-1]
        if cost > best[cell][0]:
            continue
        for dx, dy, length in steps:
            near = x, y = cell[0] + dx, cell[1] + dy
            if (near in best and best[near][0] <= cost + length + 1e-9) or solid(x, y):
                continue
            if (
                x in across
                and y in up
                and not (dx and dy and (solid(x - dx, y) or solid(x, y - dy)))
            ):
                best[near] = cost + length, cell
                wide, high = abs(x - goal[0]), abs(y - goal[1])
                rest = wide + high - saving * min(wide, high)
                heapq.heappush(waiting, (round(cost + length + rest, 6), rest, cost + length, near))
    return None


def flood(open_cells: NDArray[np.bool_], x: int, y: int) -> NDArray[np.bool_]:
    """The open cells, by [y, x], that join one of them. It goes a run of a row at a time."""
    left_over = [bytearray(row) for row in open_cells]
    joined, seeds = np.zeros_like(open_cells), [(x, y)]
    while seeds:
        x, y = seeds.pop()
        row = left_over[y]
        if row[x]:
            start, end = row.rfind(0, 0, x) + 1, row.find(0, x) % (len(row) + 1)
            row[start:end], joined[y, start:end] = bytes(end - start), True
            for near in (near for near in (y - 1, y + 1) if 0 <= near < len(left_over)):
                x = left_over[near].find(1, start, end)
                while x >= 0:
                    seeds.append((x, near))
                    gap = left_over[near].find(0, x, end)
                    x = left_over[near].find(1, gap, end) if gap >= 0 else -1
    return joined
