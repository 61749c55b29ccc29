"""Questions about a draw list whose coordinates are the world's."""

import numpy as np
from numpy.typing import NDArray

from footlight.render import draw_list as columns
from footlight.render.draw_list import DrawList
from footlight.render.states import HIDDEN
from footlight.render.view import BoxArgument

_FAINTEST = 0.02  # The least alpha, of texel and tint together, that takes a click.


def _front_first(draw_list: DrawList) -> NDArray[np.int32]:
    """A quad that only writes the stencil shows nothing, and is left out."""
    quads = draw_list.order[: draw_list.count][::-1]
    return quads[draw_list.states[draw_list.looks[quads, columns.STATE], HIDDEN] == 0]


def _entities(draw_list: DrawList, quads: NDArray[np.int32]) -> list[int]:
    return list(dict.fromkeys(draw_list.looks[quads, columns.ENTITY].tolist()))


def _in_quads(shapes: NDArray[np.float64], box: BoxArgument) -> list[NDArray[np.float64]]:
    """A box's middle and half size in each quad's own space, where the quad is the unit square."""
    x, y, across_x, across_y, down_x, down_y = shapes.T
    with np.errstate(all="ignore"):
        x, y, area = box[0] - x, box[1] - y, across_x * down_y - across_y * down_x
        return [
            (x * down_y - y * down_x) / area,
            (y * across_x - x * across_y) / area,
            (box[2] * abs(down_y) + box[3] * abs(down_x)) / abs(area),
            (box[2] * abs(across_y) + box[3] * abs(across_x)) / abs(area),
        ]


def at_point(draw_list: DrawList, x: float, y: float) -> list[int]:
    """The entities that have a visible texel at a point, front first."""
    quads = _front_first(draw_list)
    u, v, _, _ = _in_quads(draw_list.shapes[quads], (x, y, 0.0, 0.0))
    inside = (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
    quads, u, v = quads[inside], u[inside], v[inside]
    left, top, width, height, slots, tints = draw_list.looks[quads, : columns.TINT + 1].T
    rows = top + np.minimum(v * height, height - 1).astype(int)
    places = left + np.minimum(u * width, width - 1).astype(int)
    texels = np.empty(len(quads), np.uint32)
    for slot in np.unique(slots):
        chosen = slots == slot
        texels[chosen] = draw_list.slots.textures[slot].pixels[rows[chosen], places[chosen]]
    alpha = (texels >> 24) / 255 * ((tints >> 24) & 255) / 255
    return _entities(draw_list, quads[alpha >= _FAINTEST])


def in_box(draw_list: DrawList, box: BoxArgument) -> list[int]:
    """The entities whose quads overlap the box that the list was culled to, front first."""
    quads = _front_first(draw_list)
    u, v, half_u, half_v = _in_quads(draw_list.shapes[quads], box)
    apart = (abs(u - 0.5) > 0.5 + half_u) | (abs(v - 0.5) > 0.5 + half_v)
    return _entities(draw_list, quads[~apart])


def corners(draw_list: DrawList) -> NDArray[np.float64]:
    """The quads as [quad, corner, xy], each going round its edge."""
    origin, across, down = draw_list.shapes[: draw_list.count].reshape(-1, 3, 2).swapaxes(0, 1)
    with np.errstate(all="ignore"):
        found = np.stack([origin, origin + across, origin + across + down, origin + down], axis=1)
    return found[np.isfinite(found).all(axis=(1, 2))]
