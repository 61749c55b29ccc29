"""The quads of simple, sliced, tiled and filled images."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from footlight.assets import Sprite, Texture
from footlight.maths.mathf import cos_sin
from footlight.ui.meshes import EMPTY, SPRITE, WHITE, Mesh, Quad
from footlight.ui.rect import Rect

MOST_TILES = 16_000  # Past this the tiles are made larger.

Point = tuple[float, float]
#: (a, b, c) keeps the points where a * x + b * y + c is 0 or more.
Cut = tuple[float, float, float]

_CORNERS = {"bottom_left": (0, 0), "top_left": (0, 1), "top_right": (1, 1), "bottom_right": (1, 0)}
_SIDES = {"bottom": (0.5, 0), "left": (0, 0.5), "top": (0.5, 1), "right": (1, 0.5)}


class Span(NamedTuple):
    """Along one axis: some texels of the untrimmed picture, and where they go.

    What lies past `limit` is cut off.
    """

    first: float
    last: float
    start: float
    end: float
    limit: float = math.inf


@cache
def white_sprite() -> Sprite:
    """What an Image with no sprite shows."""
    return Sprite(Texture.from_pixels(np.full((2, 2), 0xFFFFFFFF, np.uint32), "nearest"))


class _Builder:
    """Collects pieces of one sprite. Texels count from the untrimmed picture's bottom left."""

    def __init__(self, sprite: Sprite | None) -> None:
        self.kind = WHITE if sprite is None else SPRITE
        self.sprite = sprite = white_sprite() if sprite is None else sprite
        self.region = region = sprite.region
        self.stored = region[3:5][::-1] if region.rotated else region[3:5]
        spans = region.right - region.left, region.top - region.bottom
        density = [texels / span for texels, span in zip(self.stored, spans, strict=True)]
        size, pivot, corner = sprite.size, sprite.pivot, (region.left, region.bottom)
        self.whole = [size[axis] * density[axis] for axis in (0, 1)]
        self.inset = [(corner[a] + pivot[a] * size[a]) * density[a] for a in (0, 1)]
        self.quads: list[Quad] = []
        self.points: list[Point] = []

    def across(self, axis: int, rect: Rect) -> Span:
        return Span(0, self.whole[axis], rect[axis], rect[axis] + rect[axis + 2])

    def add(self, horizontal: Span, vertical: Span, cuts: tuple[Cut, ...] = ()) -> None:
        (u0, u1, x0, x1), (v0, v1, y0, y1) = self._trim(0, horizontal), self._trim(1, vertical)
        if not (u0 < u1 and v0 < v1 and x0 < x1 and y0 < y1):
            return
        if horizontal.limit < x1:
            cuts += ((-1, 0, horizontal.limit),)
        if vertical.limit < y1:
            cuts += ((0, -1, vertical.limit),)
        outline = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        for cut in cuts:
            outline = list(_kept_by(cut, outline))
        if len(outline) < 3:
            return
        region, width, height = self.region, x1 - x0, y1 - y0
        if region.rotated:
            shape = x0, y0, 0.0, height, width, 0.0
            source = region.x + v0, region.y + u0, v1 - v0, u1 - u0
        else:
            shape = x0, y1, width, 0.0, 0.0, -height
            source = region.x + u0, region.y + region.height - v1, u1 - u0, v1 - v0
        x, y, across_x, across_y, down_x, down_y = shape
        own: list[float] = []
        for a, b, c in cuts:
            own += a * across_x + b * across_y, a * down_x + b * down_y, a * x + b * y + c
        self.quads.append((*shape, *source, *own, *[0.0] * (6 - len(own))))
        self.points += outline

    def _trim(self, axis: int, span: Span) -> tuple[int, int, float, float]:
        """The part of a span that is stored, in the region's texels, and where that goes."""
        first, last = span.first - self.inset[axis], span.last - self.inset[axis]
        low, high = max(round(first), 0), min(round(last), self.stored[axis])
        step = (span.end - span.start) / (last - first) if last > first else 0.0
        start = span.start + step * (low - first) if low > round(first) else span.start
        return low, high, start, span.end - step * (last - high) if high < round(last) else span.end

    def mesh(self) -> Mesh:
        if not self.quads:
            return EMPTY
        xs, ys = zip(*self.points, strict=True)
        bounds = min(xs), min(ys), max(xs), max(ys)
        return Mesh(self.quads, bounds, self.region.texture, self.kind)


def _kept_by(cut: Cut, outline: list[Point]) -> Iterator[Point]:
    a, b, c = cut
    for (x0, y0), (x1, y1) in pairwise(outline + outline[:1]):
        here, there = a * x0 + b * y0 + c, a * x1 + b * y1 + c
        if here >= 0:
            yield x0, y0
        if here * there < 0:
            share = here / (here - there)
            yield x0 + (x1 - x0) * share, y0 + (y1 - y0) * share


def keeping_aspect(sprite: Sprite, rect: Rect) -> Rect:
    """The largest rectangle of a sprite's shape that fits, with the pivot at the same share."""
    width, height = sprite.pixel_size
    zoom = min(rect.width / width, rect.height / height)
    across, up = width * zoom / rect.width, height * zoom / rect.height
    return Rect(rect.x * across, rect.y * up, rect.width * across, rect.height * up)


def simple(sprite: Sprite | None, rect: Rect) -> Mesh:
    """The whole sprite, stretched."""
    builder = _Builder(sprite)
    builder.add(builder.across(0, rect), builder.across(1, rect))
    return builder.mesh()


def bordered(sprite: Sprite, rect: Rect, unit: float, tiled: bool, fill_center: bool) -> Mesh:
    """Nine slices, whose middles stretch or repeat. `unit` is the size of one of its pixels."""
    builder = _Builder(sprite)
    left, bottom, right, top = sprite.border
    width, height = sprite.pixel_size
    tile = [max(width - left - right, 1) * unit, max(height - bottom - top, 1) * unit]
    columns, rows = (max(rect[axis + 2] / tile[axis], 1) for axis in (0, 1))
    growth = max(math.sqrt(columns * rows / MOST_TILES), max(columns, rows) / MOST_TILES, 1)
    steps = [each * growth if tiled else math.inf for each in tile]
    horizontal, vertical = (list(_slices(builder, a, rect, unit, steps[a])) for a in (0, 1))
    for (row, middle_row), (column, middle_column) in product(vertical, horizontal):
        if fill_center or not (middle_row and middle_column and any(sprite.border)):
            builder.add(column, row)
    return builder.mesh()


def _slices(
    builder: _Builder, axis: int, rect: Rect, unit: float, step: float
) -> Iterator[tuple[Span, bool]]:
    """The spans along one axis, and whether each is of the middle."""
    _, whole, start, end, _ = builder.across(axis, rect)
    low, high = builder.sprite.border[axis::2]
    texels = whole / builder.sprite.pixel_size[axis]
    unit = min(unit, (end - start) / (low + high)) if low + high else unit
    first, last = low * texels, whole - high * texels
    inner_start, inner_end = start + low * unit, end - high * unit
    yield Span(0, first, start, inner_start), False
    if last - first < 1:  # Borders that meet leave no middle, so the texel between them serves.
        yield Span(max(first - 1, 0), max(first, 1), inner_start, inner_end), True
    elif step == math.inf:
        yield Span(first, last, inner_start, inner_end), True
    else:
        for tile in range(math.ceil((inner_end - inner_start) / step - 1e-9)):
            place = inner_start + tile * step
            yield Span(first, last, place, inner_start + (tile + 1) * step, inner_end), True
    yield Span(last, whole, inner_end, end), False


def filled(
    sprite: Sprite | None, rect: Rect, method: str, origin: str, amount: float, clockwise: bool
) -> Mesh:
    """The share `amount` of a simple image, from a side or around a point."""
    if not amount > 0:
        return EMPTY
    if amount >= 1:
        return simple(sprite, rect)
    builder = _Builder(sprite)
    for cuts in _fill_cuts(method, origin, amount, clockwise):
        # They are for the unit square, so a radial fill of an oblong is stretched with it.
        scaled = [(a / rect.width, b / rect.height, c) for a, b, c in cuts]
        placed = tuple((a, b, c - a * rect.x - b * rect.y) for a, b, c in scaled)
        builder.add(builder.across(0, rect), builder.across(1, rect), placed)
    return builder.mesh()


def _fill_cuts(method: str, origin: str, amount: float, clockwise: bool) -> list[list[Cut]]:
    """The convex pieces of a fill. An origin that does not suit the method gives its first."""
    if method == "horizontal":
        return [[(1, 0, amount - 1) if "right" in origin else (-1, 0, amount)]]
    if method == "vertical":
        return [[(0, 1, amount - 1) if "top" in origin else (0, -1, amount)]]
    whole, turn = int(method.removeprefix("radial_")), -1 if clockwise else 1
    x, y = _CORNERS.get(origin, (0, 0)) if whole == 90 else _SIDES.get(origin, (0.5, 0))
    # Every fill is symmetrical about the line from its origin through the middle.
    start = math.degrees(math.atan2(0.5 - y, 0.5 - x)) - turn * whole / 2
    stretch_x, stretch_y = (2 if share == 0.5 else 1 for share in (x, y))
    if whole == 360:
        x, y, stretch_x, stretch_y = 0.5, 0.5, 1, 1

    def side(angle: float, sign: int) -> Cut:
        cos, sin = cos_sin(start + turn * angle)
        a, b = -sin * stretch_x * sign * turn, cos * stretch_y * sign * turn
        return a, b, -a * x - b * y

    sweep = whole * amount
    ends = [0, sweep] if sweep < 180 else [0, sweep / 2, sweep]
    return [[side(low, 1), side(high, -1)] for low, high in pairwise(ends)]
