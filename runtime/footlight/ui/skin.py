"""The white shapes that the ready-made controls are made of. They share one texture."""

from functools import cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from footlight.assets import Sprite, Texture
from footlight.assets.asset import Origin

SHAPES = ("rounded", "outline", "circle", "check", "arrow")
_SIDE = 48
_CORNER = 16
_PIXELS_PER_UNIT = 200  # Two texels to a unit of the canvas.

Field = NDArray[np.float64]


def _stroke(x: Field, y: Field, *points: tuple[float, float]) -> Field:
    distances = []
    for (x0, y0), (x1, y1) in pairwise(points):
        dx, dy = x1 - x0, y1 - y0
        share = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
        distances.append(np.hypot(x - x0 - share * dx, y - y0 - share * dy))
    return np.min(distances, axis=0) - 3.2


@cache
def _texture() -> Texture:
    """Each shape is given by its distance from its edge, which is negative inside."""
    y, x = np.mgrid[:_SIDE, :_SIDE] + 0.5 - _SIDE / 2
    straight = _SIDE / 2 - _CORNER
    rounded = np.hypot(np.maximum(abs(x) - straight, 0), np.maximum(abs(y) - straight, 0)) - _CORNER
    distances = (
        rounded,
        abs(rounded + 1.5) - 1.5,
        np.hypot(x, y) - (_SIDE / 2 - 0.5),
        _stroke(x, y, (-13, 1), (-4, 10), (13, -9)),
        _stroke(x, y, (-12, -6), (0, 6), (12, -6)),
    )
    alpha = np.rint(np.clip(0.5 - np.hstack(distances), 0, 1) * 255).astype(np.uint32)
    texture = Texture.from_pixels(alpha * np.uint32(0x01010101))
    texture.origin = Origin(None, None, part_name="Built-in UI")
    return texture


@cache
def _sprite(shape: str) -> Sprite:
    place = SHAPES.index(shape)
    border = (_CORNER + 2 if place < 2 else 0,) * 4
    sprite = Sprite(_texture(), _PIXELS_PER_UNIT, (place * _SIDE, 0, _SIDE, _SIDE), border=border)
    sprite.origin = Origin(f"builtin/ui-{shape}", f"builtin/ui-{shape}")
    return sprite


#: What makes each sprite, by the path that files give it.
SPRITES = {f"builtin/ui-{shape}": partial(_sprite, shape) for shape in SHAPES}
