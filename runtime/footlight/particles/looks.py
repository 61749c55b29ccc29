"""What the sources of particles and of ribbons share: a table's looks, as arrays for a kernel."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from footlight.assets import Sprite, Texture
from footlight.jobs import helper
from footlight.jobs.arrays import U8, F64Rows, I32Rows
from footlight.particles.ramps import look_up, tabulate
from footlight.particles.storage import Baked, call, placing_of
from footlight.render import DrawList, Sight
from footlight.render import draw_list as columns
from footlight.render.draw_list import pack_tint
from footlight.render.layers import layer_ranks
from footlight.render.sprite_source import SpriteArrays
from footlight.world import Table, World
from footlight.world.matrices import Matrix

_TEXELS = 64


def _white(alpha: Any) -> Sprite:
    rgba = np.ones((*alpha.shape, 4))
    rgba[..., 3] = alpha
    return Sprite(Texture.from_array(rgba), pixels_per_unit=_TEXELS)


@cache
def soft_dot() -> Sprite:
    """What a particle with no sprite looks like."""
    across = np.linspace(-1, 1, _TEXELS)
    depth = np.clip((1 - np.hypot(across[:, None], across)) * 1.25, 0, 1)
    return _white(depth * depth * (3 - 2 * depth))


@cache
def soft_strip() -> Sprite:
    """What a line with no sprite looks like. Its faint edges stand in for antialiasing."""
    return _white(np.array([[0, 0.6, *[1] * 12, 0.6, 0]] * 2).T)


@helper
def put_quad(
    quad: int, shape: Matrix, sources: I32Rows, sprite: Any, shapes: F64Rows, looks: I32Rows
) -> None:
    """Fill in where a quad lies, and what it is drawn from."""
    row = np.uint64(quad)
    shapes[row, columns.X], shapes[row, columns.Y] = shape[4], shape[5]
    shapes[row, columns.ACROSS_X], shapes[row, columns.ACROSS_Y] = shape[0], shape[1]
    shapes[row, columns.DOWN_X], shapes[row, columns.DOWN_Y] = shape[2], shape[3]
    for column in range(columns.TEXTURE + 1):
        looks[row, column] = sources[sprite, column]


@helper
def is_shown(owner: Any, shown: U8, culling_mask: int, layers: U8) -> bool:
    """Whether an entity is active, not hidden, and on a layer that the camera shows."""
    return owner != 0 and shown[owner] != 0 and (culling_mask >> layers[owner]) & 1 != 0


@helper
def tint_at(color: Any, gradients: F64Rows, ramp: Any, time: float) -> int:
    """Four channels times a gradient's colour, packed."""
    return pack_tint(
        color[0] * look_up(gradients, ramp, time, 0),
        color[1] * look_up(gradients, ramp, time, 1),
        color[2] * look_up(gradients, ramp, time, 2),
        color[3] * look_up(gradients, ramp, time, 3),
    )


class Looks:
    """Follows a table's sprites, sorting layers, one gradient and one curve."""

    def __init__(
        self, world: World, table: Table, gradient: str, curve: str, plain: Callable[[], Sprite]
    ) -> None:
        self._world, self._table, self._plain = world, table, plain
        self._gradients = Baked(table.palettes[gradient], tabulate, 4)
        self._curves = Baked(table.palettes[curve], tabulate, 1)
        self._arrays = SpriteArrays()
        self._sprites: list[Sprite | None] = []
        self._ranks = np.empty(0, np.int32)
        self._known: object = None

    def draw(self, function: Any, draw_list: DrawList, sight: Sight, **more: Any) -> None:
        """Call a kernel that adds quads while there is room, and returns the count it needs."""
        palettes, entities = self._table.palettes, self._world.entities
        order = self._world.project.settings.sorting_layers
        known = palettes["sprite"].version, palettes["sorting_layer"].version, tuple(order)
        if known != self._known:
            self._known = known
            self._sprites = [
                self._plain() if each is None else each for each in palettes["sprite"].values
            ]
            self._ranks = layer_ranks(self._world, palettes["sorting_layer"].values)
        self._arrays.follow(self._sprites, draw_list.slots)
        named = more | {
            "view": sight.matrix,
            "box": sight.box,
            "shown": sight.shown,
            "culling_mask": sight.culling_mask,
            "placing": placing_of(self._world, sight.parent_matrices),
            "layers": entities.arrays.layer,
            "frames": self._arrays.frames,
            "sources": self._arrays.sources,
            "ranks": self._ranks,
            "gradients": self._gradients.follow().rows,
            "curves": self._curves.follow().rows,
            "row_count": self._table.count,
            "count": draw_list.count,
        }
        while True:
            lists = {name: getattr(draw_list, name) for name in ("shapes", "looks", "keys", "cuts")}
            count = call(function, self._table, named, **lists)
            if count <= len(draw_list.keys):
                draw_list.count = count
                return
            draw_list.reserve(count - draw_list.count)
