"""The graphic that shows a texture."""

from __future__ import annotations

import math
from typing import ClassVar

from footlight.assets import Texture
from footlight.fields import field
from footlight.ui import image_meshes
from footlight.ui.changes import Dirty
from footlight.ui.graphic import Graphic
from footlight.ui.meshes import EMPTY, NO_CUTS, SPRITE, Mesh, Recipe
from footlight.ui.rect import Rect

_MOST_REPEATS = 128  # Along each axis.

Window = tuple[float, float, float, float]


class RawImage(Graphic, type_name="fl.ui.RawImage"):
    """Fills its rectangle with a texture, or a window on it. No atlas is used."""

    texture: Texture | None = None
    uv_rect: Window = field(
        (0.0, 0.0, 1.0, 1.0), tooltip="x, y, width, height, from the bottom left. Past 1 it repeats"
    )

    _dirties: ClassVar[dict[str, Dirty]] = {**Graphic._dirties, "texture": Dirty.ALL}
    _layout_rank = None

    def _recipe(self, rect: Rect, scale: float, reference: float) -> Recipe:
        if self.texture is None:
            return image_meshes.simple, None, rect
        return _window, self.texture, rect, self.uv_rect


def _window(texture: Texture, rect: Rect, window: Window) -> Mesh:
    if not math.isfinite(sum(window)):
        return EMPTY
    columns, rows = (
        _repeats(window[axis], window[axis + 2], rect[axis], rect[axis + 2], texels)
        for axis, texels in enumerate((texture.width, texture.height))
    )
    quads = [
        (x0, y1, x1 - x0, 0.0, 0.0, y0 - y1, u0, texture.height - v1, u1 - u0, v1 - v0, *NO_CUTS)
        for v0, v1, y0, y1 in rows
        for u0, u1, x0, x1 in columns
    ]
    return Mesh(quads, (*rect.min, *rect.max), texture, SPRITE)


def _repeats(
    first: float, length: float, start: float, size: float, texels: int
) -> list[tuple[int, int, float, float]]:
    """Along one axis: each run of whole texels, and where its two ends go."""
    length = math.copysign(min(max(abs(length), 1e-6), _MOST_REPEATS), length)
    first %= 1
    low, high = sorted((first, first + length))
    found = []
    for turn in range(math.floor(low), math.ceil(high)):
        ends = max(low, turn), min(high, turn + 1)
        near = min(round((ends[0] - turn) * texels), texels - 1)
        far = max(round((ends[1] - turn) * texels), near + 1)
        begin, end = (start + size * (each - first) / length for each in ends)
        found.append((near, far, begin, end))
    return found
