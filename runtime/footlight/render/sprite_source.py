"""Culling the SpriteRenderers, and turning those in sight into quads."""

import math
from typing import Any

import numpy as np

from footlight.assets import Sprite
from footlight.jobs import FrameArena, helper, kernel, share, take_piece, thread_count
from footlight.jobs.arrays import F64, I32, I64, U8, Bools, F64Rows, I32Rows
from footlight.render import draw_list as columns
from footlight.render.draw_list import DrawList, TextureSlots, pack_tint, sort_key
from footlight.render.layers import DEFAULT_SORTING_LAYER, layer_ranks
from footlight.render.material import material_state
from footlight.render.sprite_renderer import SpriteRenderer
from footlight.render.states import MATERIAL_WIDTH
from footlight.render.view import BoxArgument, MatrixArgument, Sight
from footlight.world import World
from footlight.world.matrices import Matrix, apply, kept_matrix, multiply, world_matrix

_PIECE = 4096  # Rows that a thread culls at a time.
_ROWS_A_THREAD, _QUADS_A_THREAD = 30_000, 15_000
_BLENDS = {"alpha": columns.ALPHA, "additive": columns.ADDITIVE}


@helper
def touches(quad: Matrix, box: BoxArgument) -> bool:
    """Whether the box around a transformed unit square touches `box`."""
    x, y = apply(quad, 0.5, 0.5)
    across = abs(x - box[0]) - (abs(quad[0]) + abs(quad[2])) / 2 <= box[2]
    return across and abs(y - box[1]) - (abs(quad[1]) + abs(quad[3])) / 2 <= box[3]


@helper
def _in_world(pose: Matrix, flip_x: bool, flip_y: bool, frame: Matrix) -> Matrix:
    a, b, c, d, x, y = pose
    if flip_x:
        a, b = -a, -b
    if flip_y:
        c, d = -c, -d
    return multiply((a, b, c, d, x, y), frame)


@kernel
def _cull(
    lane: int,
    tickets: I64,
    box: BoxArgument,
    shown: U8,
    culling_mask: int,
    matrices: F64Rows,
    found: I32,
    totals: I32,
    poses: F64Rows,
    parents: I32,
    entities: I32,
    sprites: I32,
    flip_x: Bools,
    flip_y: Bools,
    frames: F64Rows,
    radii: F64,
    enabled: Bools,
    layers: U8,
) -> None:
    """List, piece by piece, the rows that are in sight.

    Scripts move objects without telling anyone, so this reads every pose every frame. A bounding
    circle settles all but those at the box's edge, and NaN fails its test.
    """
    middle_x, middle_y, half_width, half_height = box
    while True:
        piece = take_piece(tickets)
        start = piece * _PIECE
        if start >= len(found):
            return
        end = start
        # Unsigned indices spare numba's test for negative ones.
        for row in range(np.uint64(start), np.uint64(min(start + _PIECE, len(found)))):
            entity, sprite = np.uint32(entities[row]), np.uint32(sprites[row])
            x, y = poses[entity, 0], poses[entity, 1]
            reach = radii[sprite] * (abs(poses[entity, 3]) + abs(poses[entity, 4]))
            if parents[entity]:
                above = kept_matrix(matrices, parents[entity])
                x, y = apply(above, x, y)
                reach *= max(abs(above[0]) + abs(above[2]), abs(above[1]) + abs(above[3]))
            past_x, past_y = abs(x - middle_x) - half_width, abs(y - middle_y) - half_height
            if not ((past_x <= reach) & (past_y <= reach)):
                continue
            if not (enabled[row] and shown[entity] and (culling_mask >> layers[entity]) & 1):
                continue
            if not (max(past_x, past_y) + reach < 0.0 and math.isfinite(poses[entity, 2])):
                pose, frame = (
                    world_matrix(poses, parents, matrices, entity),
                    kept_matrix(frames, sprite),
                )
                if not touches(_in_world(pose, flip_x[row], flip_y[row], frame), box):
                    continue
            found[end] = row
            end += 1
        totals[piece] = end - start


@kernel
def _emit(
    lane: int,
    tickets: I64,
    view: MatrixArgument,
    matrices: F64Rows,
    found: I32,
    totals: I32,
    poses: F64Rows,
    parents: I32,
    entities: I32,
    sprites: I32,
    flip_x: Bools,
    flip_y: Bools,
    frames: F64Rows,
    colors: F64Rows,
    sorting_layers: I32,
    sorting_orders: I32,
    blends: I32,
    materials: I32,
    first_state: int,
    sources: I32Rows,
    ranks: I32,
    blend_codes: I32,
    count: int,
    shapes: F64Rows,
    looks: I32Rows,
    keys: I64,
) -> None:
    """Write the quads of the rows found, from `count` on."""
    passed = 0
    while True:
        piece = take_piece(tickets)
        if piece >= len(totals):
            return
        for earlier in range(passed, piece):
            count += totals[earlier]
        passed = piece
        for place in range(totals[piece]):
            row, quad = (
                np.uint32(found[np.uint64(piece * _PIECE + place)]),
                np.uint64(count + place),
            )
            entity, sprite = np.uint32(entities[row]), np.uint32(sprites[row])
            pose, frame = (
                world_matrix(poses, parents, matrices, entity),
                kept_matrix(frames, sprite),
            )
            a, b, c, d, x, y = multiply(view, _in_world(pose, flip_x[row], flip_y[row], frame))
            shapes[quad, columns.X], shapes[quad, columns.Y] = x, y
            shapes[quad, columns.ACROSS_X], shapes[quad, columns.ACROSS_Y] = a, b
            shapes[quad, columns.DOWN_X], shapes[quad, columns.DOWN_Y] = c, d
            for column in range(columns.TEXTURE + 1):
                looks[quad, column] = sources[sprite, column]
            tint = pack_tint(colors[row, 0], colors[row, 1], colors[row, 2], colors[row, 3])
            looks[quad, columns.TINT] = tint
            material = materials[row]
            state = first_state + material if material else blend_codes[blends[row]]
            looks[quad, columns.STATE] = state
            looks[quad, columns.ENTITY] = entity
            keys[quad] = sort_key(ranks[sorting_layers[row]], sorting_orders[row])


class SpriteArrays:
    """The sprites of a palette as arrays, extended as the palette grows."""

    def __init__(self) -> None:
        self._sprites: list[Sprite | None] = []
        self._slots_version = -1
        self._known = 0
        #: From the pivot to the farthest corner.
        self.radii: F64 = np.empty(0)
        #: From the unit square of the source rectangle to the object's space.
        self.frames: F64Rows = np.empty((0, 6))
        #: The first columns of a draw list's `looks`.
        self.sources: I32Rows = np.empty((0, columns.TEXTURE + 1), np.int32)

    def follow(self, sprites: list[Sprite | None], slots: TextureSlots) -> None:
        if sprites is not self._sprites or slots.version != self._slots_version:
            self._sprites, self._slots_version, self._known = sprites, slots.version, 0
        if len(sprites) > len(self.radii):
            room = 2 * len(sprites)
            self.radii = np.resize(self.radii, room)
            self.frames = np.resize(self.frames, (room, self.frames.shape[1]))
            self.sources = np.resize(self.sources, (room, self.sources.shape[1]))
        for index in range(self._known, len(sprites)):
            self._describe(index, sprites[index], slots)
        self._known = len(sprites)

    def _describe(self, index: int, sprite: Sprite | None, slots: TextureSlots) -> None:
        if sprite is None:
            self.radii[index] = math.nan
            return
        texture, x, y, width, height, rotated, left, bottom, right, top = sprite.region
        self.radii[index] = math.hypot(max(abs(left), abs(right)), max(abs(bottom), abs(top)))
        self.sources[index] = x, y, width, height, slots.slot(texture)
        if rotated:
            self.frames[index] = 0, top - bottom, right - left, 0, left, bottom
        else:
            self.frames[index] = right - left, 0, 0, bottom - top, left, top


class SpriteSource:
    """Adds one world's SpriteRenderers to draw lists."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._table = world.table(SpriteRenderer)
        self._sprites = SpriteArrays()
        self._named: tuple[int, int, list[str]] = -1, -1, []
        self._ranks: I32 = np.empty(0, np.int32)
        self._blend_codes: I32 = np.empty(0, np.int32)
        self._unknown_layers: set[str] = set()

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        """Add a quad for each sprite in sight."""
        table, entities, sprites = self._table, self._world.entities, self._sprites
        count, own, parents = table.count, table.arrays, entities.arrays.parent
        sprites.follow(table.palettes["sprite"].values, draw_list.slots)
        self._follow_names()
        found = FrameArena.empty(count, np.int32)
        totals = np.empty(-(-count // _PIECE), np.int32)
        placing: tuple[Any, ...] = (
            *(sight.parent_matrices, found, totals, entities.poses, parents),
            *(own.entity, own.sprite, own.flip_x, own.flip_y, sprites.frames),
        )
        share(
            _cull,
            min(thread_count(), 1 + count // _ROWS_A_THREAD),
            *(sight.box, sight.shown, sight.culling_mask, *placing),
            *(sprites.radii, own.enabled, entities.arrays.layer),
        )
        seen = sum(totals.tolist())
        draw_list.reserve(seen)
        share(
            _emit,
            min(thread_count(), 1 + seen // _QUADS_A_THREAD),
            *(sight.matrix, *placing, own.color, own.sorting_layer, own.sorting_order, own.blend),
            *(own.material, self._add_materials(draw_list)),
            *(sprites.sources, self._ranks, self._blend_codes),
            *(draw_list.count, draw_list.shapes, draw_list.looks, draw_list.keys),
        )
        draw_list.count += seen

    def _add_materials(self, draw_list: DrawList) -> int:
        """Add a state for each material of the palette, and return the first one's number."""
        materials = self._table.palettes["material"].values
        if len(materials) == 1:
            return 0
        first = draw_list.add_states(len(materials))
        rows = draw_list.states[first : draw_list.state_count]
        rows[:, :MATERIAL_WIDTH] = list(map(material_state, materials))
        return first

    def _follow_names(self) -> None:
        layers, blends = self._table.palettes["sorting_layer"], self._table.palettes["blend"]
        order = self._world.project.settings.sorting_layers
        if self._named == (layers.version, blends.version, order):
            return
        self._named = layers.version, blends.version, list(order)
        self._ranks = layer_ranks(self._world, layers.values)
        self._blend_codes = np.array([_BLENDS[name] for name in blends.values], np.int32)
        own = self._table.arrays
        for index, name in enumerate(layers.values):
            if name in (*order, DEFAULT_SORTING_LAYER, *self._unknown_layers):
                continue
            if own.entity[own.sorting_layer == index].any():
                self._unknown_layers.add(name)
                self._world.log.warning(
                    f"There is no sorting layer {name!r}, so its sprites are drawn in "
                    f"{order[self._ranks[index]]!r}. Add it to sorting_layers in footlight.toml."
                )
