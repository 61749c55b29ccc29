"""`fl.Gizmos` and debug lines: what scripts draw for the Scene view. Games never show it."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footlight.errors import FootlightError
from footlight.maths import Color, ColorLike, Vec2, Vec2Like, to_color, to_vec2
from footlight.render.pixels import pack_color
from footlight.world import Phase, World
from footlight.world.time import TIME_SLACK

MOST_DEBUG_LINES = 50_000
WHITE = Color(1, 1, 1, 1)

_CIRCLE_SIDES = 48


class Lines(NamedTuple):
    #: [line, end, xy]
    ends: NDArray[np.float64]
    #: Premultiplied 0xAARRGGBB.
    colors: NDArray[np.int64]
    owners: NDArray[np.int32]


class Sketch:
    """What one pass of gizmo callbacks drew, in world units."""

    def __init__(self) -> None:
        #: The entity to which what is drawn next belongs.
        self.owner = 0
        #: Rows of six numbers: x0, y0, x1, y1, packed colour, owner.
        self.segments: list[float] = []
        #: Rows of five numbers: x, y, radius, packed colour, owner.
        self.rings: list[float] = []
        self.polygons: list[tuple[list[Vec2], Color]] = []
        self.discs: list[tuple[Vec2, float, Color]] = []
        self.labels: list[tuple[Vec2, str, Color]] = []

    def lines(self) -> Lines:
        """The segments, and then the sides of the rings."""
        rings = np.array(self.rings, np.float64).reshape(-1, 1, 5)
        angles = np.linspace(0, math.tau, _CIRCLE_SIDES, endpoint=False)
        around = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        sides = np.empty((len(rings), _CIRCLE_SIDES, 6))
        with np.errstate(all="ignore"):
            sides[..., :2] = rings[..., :2] + rings[..., 2:3] * around
        sides[..., 2:4], sides[..., 4:] = np.roll(sides[..., :2], -1, axis=1), rings[..., 3:]
        rows = np.concatenate([np.reshape(self.segments, (-1, 6)), sides.reshape(-1, 6)])
        ends = rows[:, :4].reshape(-1, 2, 2)
        return Lines(ends, rows[:, 4].astype(np.int64), rows[:, 5].astype(np.int32))


class _Gizmos:
    """Draws in the Scene view, from `on_draw_gizmos` and `on_draw_gizmos_selected`.

    Points and sizes are in world units. As in Unity, rectangles are cubes and circles spheres.
    """

    __slots__ = ("_color", "_packed", "_sketch")

    def __init__(self) -> None:
        self._sketch: Sketch | None = None
        self._color, self._packed = WHITE, 0xFFFFFFFF

    @property
    def color(self) -> Color:
        """The colour of what is drawn next. Each callback begins with white."""
        return self._color

    @color.setter
    def color(self, color: ColorLike) -> None:
        if color is not self._color:
            self._color = to_color(color)
            self._packed = pack_color(self._color)

    def draw_line(self, start: Vec2Like, end: Vec2Like) -> None:
        """A line between two points."""
        self.draw_line_strip((start, end))

    def draw_ray(self, start: Vec2Like, direction: Vec2Like) -> None:
        """A line from a point, as long as `direction`."""
        self.draw_line(start, to_vec2(start) + direction)

    def draw_line_strip(self, points: Iterable[Vec2Like], looped: bool = False) -> None:
        """Lines through some points, and back to the first if `looped`."""
        sketch, path = self._open(), list(map(to_vec2, points))
        for start, end in pairwise(path + path[:1] if looped else path):
            sketch.segments += start.x, start.y, end.x, end.y, self._packed, sketch.owner

    def draw_wire_cube(self, center: Vec2Like, size: Vec2Like, rotation: float = 0.0) -> None:
        """The edge of a rectangle, turned by some degrees."""
        self.draw_line_strip(_rectangle(center, size, rotation), looped=True)

    def draw_cube(self, center: Vec2Like, size: Vec2Like, rotation: float = 0.0) -> None:
        """A filled rectangle, turned by some degrees."""
        self._open().polygons.append((_rectangle(center, size, rotation), self._color))

    def draw_wire_sphere(self, center: Vec2Like, radius: float) -> None:
        """The edge of a circle."""
        sketch = self._open()
        sketch.rings += *to_vec2(center), float(radius), self._packed, sketch.owner

    def draw_sphere(self, center: Vec2Like, radius: float) -> None:
        """A filled circle."""
        self._open().discs.append((to_vec2(center), float(radius), self._color))

    def draw_label(self, position: Vec2Like, text: object) -> None:
        """Text, centred above a point. It keeps its size at any zoom."""
        self._open().labels.append((to_vec2(position), str(text), self._color))

    def _open(self) -> Sketch:
        if self._sketch is None:
            raise FootlightError(
                "Gizmos draws only in on_draw_gizmos and on_draw_gizmos_selected. "
                "Elsewhere, use fl.Debug.draw_line."
            )
        return self._sketch


Gizmos = _Gizmos()


@contextmanager
def sketching() -> Iterator[Sketch]:
    """Collect what `Gizmos` draws in the block."""
    outer, Gizmos._sketch = Gizmos._sketch, Sketch()
    Gizmos.color = WHITE
    try:
        yield Gizmos._sketch
    finally:
        Gizmos._sketch = outer


def _rectangle(center: Vec2Like, size: Vec2Like, rotation: float) -> list[Vec2]:
    middle, (x, y) = to_vec2(center), to_vec2(size) / 2
    corners = (Vec2(-x, -y), Vec2(x, -y), Vec2(x, y), Vec2(-x, y))
    return [middle + corner.rotated(rotation) for corner in corners]


class DebugLines:
    """One world's lines from `Debug.draw_line`. Past the limit, the oldest go first."""

    def __init__(self, world: World) -> None:
        #: (x0, y0, x1, y1, packed colour, the game time at which it goes).
        self.lines: deque[tuple[float, ...]] = deque(maxlen=MOST_DEBUG_LINES)
        self._clock = world.clock
        self._soonest = math.inf
        world.add_work(Phase.INPUT, self._expire)

    def add(self, start: Vec2Like, end: Vec2Like, color: ColorLike, duration: float) -> None:
        now, first, last = self._clock.now, to_vec2(start), to_vec2(end)
        # A fixed step's line lasts until the next one, or it would flicker in frames with none.
        until = now.time + max(now.delta_time if now.in_fixed_time_step else 0.0, duration)
        self.lines.append((first.x, first.y, last.x, last.y, pack_color(color), until))
        self._soonest = min(self._soonest, until)

    def _expire(self) -> None:
        now = self._clock.now.time + TIME_SLACK
        if self._soonest <= now:
            self.lines = deque((line for line in self.lines if line[5] > now), MOST_DEBUG_LINES)
            self._soonest = min((line[5] for line in self.lines), default=math.inf)
