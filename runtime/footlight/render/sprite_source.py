"""The source of the SpriteRenderers' quads."""

import math

import numpy as np

from footlight.assets import Sprite
from footlight.jobs import share, thread_count
from footlight.jobs.arrays import F64, I32, F64Rows, I32Rows
from footlight.render import draw_list as columns
from footlight.render.draw_list import DrawList, TextureSlots
from footlight.render.layers import DEFAULT_SORTING_LAYER, layer_ranks
from footlight.render.material import material_state
from footlight.render.sprite_quads import DONE, NOT_CULLED, PIECE, add_quads
from footlight.render.sprite_renderer import SpriteRenderer
from footlight.render.states import MATERIAL_WIDTH
from footlight.render.view import Sight
from footlight.world import World

_ROWS_A_THREAD = 40_000
_QUAD_COST = 6  # What writing a quad costs, in rows culled.
_BLENDS = {"alpha": columns.ALPHA, "additive": columns.ADDITIVE}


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
        self._found: I32 = np.empty(0, np.int32)
        self._seen = 0

    def emit(self, draw_list: DrawList, sight: Sight) -> None:
        """Add a quad for each sprite in sight."""
        table, entities, sprites = self._table, self._world.entities, self._sprites
        count, own = table.count, table.arrays
        sprites.follow(table.palettes["sprite"].values, draw_list.slots)
        self._follow_names()
        if len(self._found) < count:
            self._found = np.empty(table.capacity, np.int32)
        placing = (
            *(entities.poses, entities.arrays.parent, sight.parent_matrices),
            *(own.entity, own.sprite, own.flip_x, own.flip_y, sprites.frames),
        )
        seeing = (
            *(sight.box, sight.shown, sight.culling_mask),
            *(sprites.radii, own.enabled, entities.arrays.layer),
        )
        dressing = (
            *(own.color, own.sorting_layer, own.sorting_order, own.blend, own.material),
            *(self._add_materials(draw_list), sprites.sources, self._ranks, self._blend_codes),
        )
        totals, owners = notes = np.empty((2, -(-count // PIECE)), np.int32)
        threads = min(thread_count(), 1 + (count + _QUAD_COST * self._seen) // _ROWS_A_THREAD)
        notes.fill(NOT_CULLED)
        while True:
            output = sight.matrix, draw_list.shapes, draw_list.looks, draw_list.keys
            arguments = placing, seeing, dressing, output, draw_list.count, self._found[:count]
            share(add_quads, threads, *arguments, totals, owners)
            self._seen = sum(totals.tolist())
            if max(owners.tolist()) == DONE:
                break
            draw_list.reserve(self._seen)
            owners.fill(NOT_CULLED)
        draw_list.count += self._seen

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
