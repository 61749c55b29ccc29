"""The component that draws a line through points."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

import numpy as np

from footlight.assets import Sprite
from footlight.fields import field
from footlight.maths import Color, Vec2, Vec2Like, to_vec2
from footlight.particles.ramps import Curve, Gradient
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER
from footlight.world import ColumnComponent, GameObject, Store
from footlight.world.component import Tombstone


class Drafts(Store["LineRenderer", list[Vec2]]):
    """The points of the lines that a running game is changing one by one."""

    def store(self) -> None:
        """Write them to their lines' columns."""
        while self:
            line, points = self.popitem()
            line.positions = tuple(points)


class LineRenderer(ColumnComponent, type_name="fl.LineRenderer"):
    """Draws a line through some points. Its width is in the world's units, whatever its scale."""

    positions: tuple[Vec2, ...] = (Vec2(0, 0), Vec2(1, 0))
    use_world_space: bool = field(False, tooltip="Otherwise the points move with the object")
    loop: bool = field(False, tooltip="Join the last point to the first")
    width: float = field(0.1, min=0, tooltip="In units")
    width_curve: Curve = field(Curve([1, 1]), tooltip="Multiplies the width, from start to end")
    color: Color = Color.white
    color_gradient: Gradient = field(
        Gradient([Color.white, Color.white]), tooltip="Multiplies the colour, from start to end"
    )
    sprite: Sprite | None = field(None, tooltip="Its middle column is laid across the line")
    blend: Literal["alpha", "additive"] = field("alpha", tooltip="Additive suits beams")
    sorting_layer: str = SORTING_LAYER
    sorting_order: int = SORTING_ORDER

    @property
    def position_count(self) -> int:
        """How many points it has. Raising it adds points at (0, 0)."""
        return len(self._points())

    @position_count.setter
    def position_count(self, count: int) -> None:
        if count < 0:
            raise ValueError(f"The count must be 0 or more, not {count}.")
        self._splice(count, None, [Vec2.zero] * (count - self.position_count))

    def get_position(self, index: int) -> Vec2:
        """One point."""
        return self._points()[index]

    def set_position(self, index: int, position: Vec2Like) -> None:
        """Move one point."""
        count = self.position_count
        if not -count <= index < count:
            raise IndexError(
                f"The line has {count} points, so none at {index}. Set position_count first."
            )
        self._splice(index % count, index % count + 1, [to_vec2(position)])

    def set_positions(self, positions: Iterable[Vec2Like] | np.ndarray) -> None:
        """Replace every point, from any sequence or an array of [n, 2]."""
        points = positions.tolist() if isinstance(positions, np.ndarray) else positions
        self.positions = tuple(map(to_vec2, points))

    @property
    def _drafts(self) -> Drafts:
        return self.game_object._world.service(Drafts)

    def _points(self) -> Sequence[Vec2]:
        draft = self._drafts.get(self) if self else None
        return _column.__get__(self) if draft is None else draft

    def _splice(self, start: int, stop: int | None, points: list[Vec2]) -> None:
        drafts = self._drafts
        if self not in drafts:
            drafts[self] = list(self.positions)
        drafts[self][start:stop] = points
        if not self.game_object._world.playing:  # The editor finds changes in the columns.
            drafts.store()

    def _fl_clone(self, game_object: GameObject) -> Self:
        self._drafts.store()
        return super()._fl_clone(game_object)

    def _fl_release(self, tombstone: Tombstone) -> None:
        self._drafts.pop(self, None)
        super()._fl_release(tombstone)


def _get_positions(line: LineRenderer) -> tuple[Vec2, ...]:
    return tuple(line._points())


def _set_positions(line: LineRenderer, points: Any) -> None:
    _column.__set__(line, points)
    line._drafts.pop(line, None)


_column = vars(LineRenderer)["positions"]
LineRenderer.positions = property(_get_positions, _set_positions)  # type: ignore[assignment]
