"""Large outlines that change a part at a time, such as a tilemap's or destructible ground's."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from typing import Any, NamedTuple, Self

from footlight.maths import Vec2Like
from footlight.physics import geometry
from footlight.physics.checks import vector
from footlight.physics.collider import Collider
from footlight.physics.geometry import Piece, Point
from footlight.physics.layout import MOST_CORNERS
from footlight.render import Bounds
from footlight.world import GameObject
from footlight.world.basis import Basis
from footlight.world.matrices import Matrix, matrix_of


class Chain(NamedTuple):
    """Edges through some points of an object's own space, in either direction."""

    points: Sequence[Vec2Like]
    closed: bool = False
    #: Whether it holds only what comes down on it from the object's own above.
    one_way: bool = False
    #: Whether it is the area inside the points, which must be convex. A trigger wants that.
    filled: bool = False


class ChunkedCollider(Collider):
    """Chains in named chunks. Replacing a chunk costs by that chunk alone.

    Bodies slide over the joints between edges, chunks and other colliders alike. The chunks are
    not saved: a subclass makes them from its own data, in `update_chunks`.
    """

    __slots__ = ("_chunks",)

    def set_chunk(self, key: Hashable, chains: Iterable[Chain]) -> None:
        """Give a chunk these chains in place of those that it had. With none it is removed."""
        self._refuse_if_destroyed()
        checked: list[Any] = [
            Chain([(x, y) for x, y in (vector("A chain's point", p) for p in points)], *rest)
            for points, *rest in chains
            if len(points) > 1
        ]
        if any(each.filled and len(each.points) > MOST_CORNERS for each in checked):
            raise ValueError(f"A filled chain has at most {MOST_CORNERS} points.")
        if checked != self._chunks.get(key, ([],))[0]:
            self._chunks.pop(key, None)
            if checked:
                low, high = Bounds.around(point for each in checked for point in each.points)
                self._chunks[key] = checked, (*low, *high)
            if self._unbuilt is not None:
                self._unbuilt[key] = None
            self._mark()

    def clear_chunks(self) -> None:
        """Remove every chunk."""
        for key in list(self._chunks):
            self.set_chunk(key, ())

    def request_update(self) -> None:
        """Have `update_chunks` called before the next step or query."""
        self._mark()

    def update_chunks(self) -> None:
        """For subclasses: call `set_chunk` for whatever has changed. It is called often."""

    def outlines(self, within: Bounds | None = None) -> Iterator[list[Point]]:
        return (points for points, _ in self.chains(within))

    def chains(self, within: Bounds | None = None) -> Iterator[tuple[list[Point], bool]]:
        """Each outline in the world, and whether it is one-way by itself."""
        with suppress(ValueError):  # Play reports a chunk that cannot be built.
            self.update_chunks()
        matrix = self._at_offset(matrix_of(self.transform))
        (left, bottom), (right, top) = _in_own_space(within, matrix)
        for chains, (x, y, far_x, far_y) in self._chunks.values():
            if x <= right and left <= far_x and y <= top and bottom <= far_y:
                for points, closed, one_way, filled in chains:
                    line = [*points, *points[: bool(closed or filled)]]
                    yield geometry.transformed(matrix, line), one_way

    def _begin(self) -> None:
        super()._begin()
        #: The chains of each, and their left, bottom, right and top.
        self._chunks: dict[Hashable, tuple[list[Any], tuple[float, ...]]] = {}

    def _fl_clone(self, game_object: GameObject) -> Self:
        twin = super()._fl_clone(game_object)
        twin._chunks = dict(self._chunks)
        return twin

    def _join(self) -> None:
        self.update_chunks()
        super()._join()

    def _keys(self) -> Iterable[Hashable]:
        return self._chunks

    def _pieces(self, key: Hashable, matrix: Matrix) -> list[Piece]:
        matrix = self._at_offset(matrix)
        pieces = []
        for points, closed, one_way, filled in self._chunks.get(key, ([],))[0]:
            placed = geometry.transformed(matrix, points)
            if filled:
                pieces += geometry.polygon(placed)
            else:
                pieces += geometry.chain(placed, closed, 0, one_way)
        return pieces


def _in_own_space(area: Bounds | None, matrix: Matrix) -> Bounds:
    """What holds every point that the matrix puts in an area. None is the whole world."""
    a, b, c, d, left, bottom = matrix
    if area is None or a * d == b * c:
        return Bounds.around([(-math.inf, -math.inf), (math.inf, math.inf)])
    corners = geometry.rectangle(*(area.center - (left, bottom)), *area.size)
    return Bounds.around(starmap(Basis(a, b, c, d).invert, corners))
