"""What dragging does to a sprite. Points are in the image's pixels, from its top left."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from footlight.assets.images import Size
from footlight.assets.texture_settings import Rect, Slice
from footlight_editor.panels.sprite_editor.sheet import WHOLE

Point = tuple[float, float]


class Grip(NamedTuple):
    """A handle of the current sprite. `drag` gives the sprite with the handle at a point."""

    label: str
    at: Point
    drag: Callable[[Point], Slice]


PIVOT, RESIZE, BORDER = "Move Pivot", "Resize Sprite", "Set Border"


def grips(piece: Slice, image: Size, inset: float) -> list[Grip]:
    """A sprite's handles. That of a border of 0 is `inset` inside, to be clear of the edge's."""
    x, y, width, height = piece.rect
    left, bottom, right, top = (side or inset for side in piece.border)
    pivot = x + piece.pivot[0] * width, y + (1 - piece.pivot[1]) * height
    found = [Grip(PIVOT, pivot, partial(_with_pivot, piece))]
    if piece.id != WHOLE:
        found += [
            Grip(
                RESIZE,
                (x + width * u / 2, y + height * v / 2),
                partial(_resized, piece, image, u, v),
            )
            for u in range(3)
            for v in range(3)
            if (u, v) != (1, 1)
        ]
    if min(width, height) > 5 * inset:
        across, down = x + width / 2, y + height / 2
        places = (
            (x + left, down),
            (across, y + height - bottom),
            (x + width - right, down),
            (across, y + top),
        )
        found += [Grip(BORDER, at, partial(_with_border, piece, n)) for n, at in enumerate(places)]
    return found


def moved(piece: Slice, image: Size, start: Point, point: Point) -> Slice:
    """The sprite, dragged from `start` to `point`."""
    x, y, width, height = piece.rect
    x = _between(x + point[0] - start[0], 0, image[0] - width)
    y = _between(y + point[1] - start[1], 0, image[1] - height)
    return replace(piece, rect=(x, y, width, height))


def spanned(image: Size, start: Point, point: Point) -> Rect:
    """The rectangle between two points, within the image. It may be empty."""
    (left, right), (top, bottom) = (
        sorted(_between(end[axis], 0, image[axis]) for end in (start, point)) for axis in (0, 1)
    )
    return left, top, right - left, bottom - top


def _between(value: float, low: int, high: int) -> int:
    return max(low, min(round(value), high))


def _with_pivot(piece: Slice, point: Point) -> Slice:
    x, y, width, height = piece.rect
    # Half pixels reach both the corners and the middles of pixels.
    across, down = round((point[0] - x) * 2) / 2, round((point[1] - y) * 2) / 2
    return replace(piece, pivot=(round(across / width, 6), round(1 - down / height, 6)))


def _resized(piece: Slice, image: Size, u: int, v: int, point: Point) -> Slice:
    spans = []
    for axis, end in enumerate((u, v)):
        low, high = piece.rect[axis], piece.rect[axis] + piece.rect[axis + 2]
        if end == 0:
            low = _between(point[axis], 0, high - 1)
        elif end == 2:
            high = _between(point[axis], low + 1, image[axis])
        spans.append((low, high - low))
    (x, width), (y, height) = spans
    return replace(piece, rect=(x, y, width, height))


def _with_border(piece: Slice, side: int, point: Point) -> Slice:
    x, y, width, height = piece.rect
    depth = (point[0] - x, y + height - point[1], x + width - point[0], point[1] - y)[side]
    border = list(piece.border)
    border[side] = _between(depth, 0, (width, height)[side % 2] - border[side - 2])
    return replace(piece, border=tuple(border))
