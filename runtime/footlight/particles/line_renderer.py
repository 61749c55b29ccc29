"""The component that draws a line through points."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import numpy as np

from footlight.assets import Sprite
from footlight.fields import field
from footlight.maths import Color, Vec2, Vec2Like, to_vec2
from footlight.particles.ramps import Curve, Gradient
from footlight.render.sprite_renderer import DEFAULT_SORTING_LAYER
from footlight.world import ColumnComponent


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
    sorting_layer: str = field(DEFAULT_SORTING_LAYER, choices="sorting_layers")
    sorting_order: int = field(0, dtype=np.int32, tooltip="Within a layer, higher is in front")

    @property
    def position_count(self) -> int:
        """How many points it has. Raising it adds points at (0, 0)."""
        return len(self.positions)

    @position_count.setter
    def position_count(self, count: int) -> None:
        if count < 0:
            raise ValueError(f"The count must be 0 or more, not {count}.")
        self.positions = self.positions[:count] + (Vec2.zero,) * (count - len(self.positions))

    def get_position(self, index: int) -> Vec2:
        """One point."""
        return self.positions[index]

    def set_position(self, index: int, position: Vec2Like) -> None:
        """Move one point. To move many, `set_positions` is quicker."""
        points = list(self.positions)
        if not -len(points) <= index < len(points):
            raise IndexError(
                f"The line has {len(points)} points, so none at {index}. Set position_count first."
            )
        points[index] = to_vec2(position)
        self.positions = tuple(points)

    def set_positions(self, positions: Iterable[Vec2Like] | np.ndarray) -> None:
        """Replace every point, from any sequence or an array of [n, 2]."""
        points = positions.tolist() if isinstance(positions, np.ndarray) else positions
        self.positions = tuple(map(to_vec2, points))
