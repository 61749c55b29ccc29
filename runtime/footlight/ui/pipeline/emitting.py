"""Adding the batches of canvases to a draw list. Each batch gets a state of its own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from footlight.jobs import kernel
from footlight.jobs.arrays import I32, I64, U8, F64Rows, I32Rows
from footlight.render import DrawList, Sight
from footlight.render import draw_list as columns
from footlight.render import states as state_columns
from footlight.render.draw_list import pack_tint
from footlight.render.layers import layer_rank
from footlight.render.layers import sorting_key as key_of
from footlight.render.material import material_state
from footlight.render.view import MatrixArgument
from footlight.ui import meshes
from footlight.ui.pipeline import affine, placing
from footlight.ui.pipeline.canvas_state import CanvasState
from footlight.world.matrices import kept_matrix, multiply

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem

_SCREEN_LAYER = 1 << 20  # In front of every sorting layer.
_NEARLY = 1e-3  # In pixels.


@kernel
def _emit(
    view: MatrixArgument,
    key: int,
    starts: I32,
    order: I32,
    facts: I32Rows,
    nodes: I32,
    placed: F64Rows,
    shown: U8,
    colors: F64Rows,
    materials: I32,
    mesh: I32,
    mesh_facts: I32Rows,
    quads: F64Rows,
    quad_colors: F64Rows,
    slots: I32,
    material_states: F64Rows,
    first_state: int,
    states: F64Rows,
    count: int,
    shapes: F64Rows,
    looks: I32Rows,
    cuts: F64Rows,
    keys: I64,
) -> int:
    for batch in range(len(starts) - 1):
        state, first = first_state + batch, order[starts[batch]]
        role, owner = facts[placing.ROLE, first], facts[placing.OWNER, first]
        material = materials[nodes[facts[placing.NODE, first]]]
        for column in range(state_columns.MATERIAL_WIDTH):
            states[state, column] = material_states[material, column]
        states[state, state_columns.STENCIL_TEST] = (1 << facts[placing.STENCIL_LEVEL, first]) - 1
        if role <= placing.POP:
            write = state_columns.CLEAR if role == placing.POP else state_columns.SET
            states[state, state_columns.STENCIL_WRITE] = write
            states[state, state_columns.HIDDEN] = role != placing.PUSH
        if owner >= 0:
            left, bottom = placed[owner, placing.CLIP], placed[owner, placing.CLIP + 1]
            right, top = placed[owner, placing.CLIP + 2], placed[owner, placing.CLIP + 3]
            clip = multiply(view, (right - left, 0.0, 0.0, bottom - top, left, top))
            states[state, state_columns.CLIPPED] = 1.0
            for column in range(6):
                states[state, state_columns.CLIP + column] = clip[(column + 4) % 6]
        states[state, state_columns.CUT] = 1.0
        for place in range(starts[batch], starts[batch + 1]):
            node = facts[placing.NODE, order[place]]
            entity = nodes[node]
            if not shown[entity]:
                continue
            matrix, shape = multiply(view, kept_matrix(placed, node)), mesh[entity]
            alpha = colors[entity, 3] * placed[node, placing.ALPHA]
            tint = pack_tint(colors[entity, 0], colors[entity, 1], colors[entity, 2], alpha)
            start = mesh_facts[shape, meshes.FIRST]
            for quad in range(start, start + mesh_facts[shape, meshes.COUNT]):
                x, y, a, b, c, d = kept_matrix(quads, quad)
                a, b, c, d, x, y = multiply(matrix, (a, b, c, d, x, y))
                width, height = quads[quad, meshes.SOURCE + 2], quads[quad, meshes.SOURCE + 3]
                misfit = abs(a - width) + abs(b) + abs(c) + abs(d - height)
                if mesh_facts[shape, meshes.KIND] == meshes.FONT and misfit < _NEARLY:
                    # Glyphs are sharp only on whole pixels. Their clear rim allows for the shift.
                    a, b, c, d = width, 0.0, 0.0, height
                    x, y = np.floor(x + (0.5 + _NEARLY)), np.floor(y + (0.5 + _NEARLY))
                shapes[count, columns.X], shapes[count, columns.Y] = x, y
                shapes[count, columns.ACROSS_X], shapes[count, columns.ACROSS_Y] = a, b
                shapes[count, columns.DOWN_X], shapes[count, columns.DOWN_Y] = c, d
                for column in range(4):
                    looks[count, columns.SOURCE_X + column] = quads[quad, meshes.SOURCE + column]
                for column in range(6):
                    cuts[count, column] = quads[quad, meshes.CUTS + column]
                looks[count, columns.TEXTURE] = slots[mesh_facts[shape, meshes.TEXTURE]]
                looks[count, columns.TINT], looks[count, columns.STATE] = tint, state
                if quad_colors[quad, 0] >= 0.0:
                    red, green = quad_colors[quad, 0], quad_colors[quad, 1]
                    blue, faded = quad_colors[quad, 2], quad_colors[quad, 3] * alpha
                    looks[count, columns.TINT] = pack_tint(red, green, blue, faded)
                looks[count, columns.ENTITY], keys[count] = entity, key
                count += 1
    return count


def sorting_key(state: CanvasState) -> int:
    """Where a canvas that sorts itself lies among sprites and other canvases."""
    canvas, world = state.canvas, state.ui.world
    rank = _SCREEN_LAYER if state.on_screen else layer_rank(world, canvas.sorting_layer)
    return key_of(rank, canvas.sorting_order)


def runs(state: CanvasState) -> Iterator[tuple[CanvasState, int]]:
    """The sections of a canvas, and between them those of its nested ones, from back to front."""
    yield state, 0
    for section, child in enumerate(state.splitting_children(), 1):
        yield from runs(child)
        yield state, section


def emit(ui: UISystem, draw_list: DrawList, sight: Sight, on_screen: bool) -> None:
    """Add the screen canvases, or those in the world."""
    tops = [s for s in ui.canvases if s.sorts_itself and s.on_screen == on_screen and s.visible]
    if not tops:
        return
    own, pool, layers = ui.nodes.arrays, ui.meshes, ui.world.entities.layer
    textures = map(pool.texture, range(len(pool.textures)))
    slots = np.fromiter(map(draw_list.slots.slot, textures), np.int32, len(pool.textures))
    materials = np.array(list(map(material_state, ui.materials.values)), np.float64)
    for top in tops:
        key = sorting_key(top)
        for state, section in runs(top):
            first, end = state.sections[section : section + 2]
            if first == end or not sight.culling_mask >> layers[state.entity] & 1:
                continue
            matrix = state.world_matrix()
            if not (on_screen or _in_sight(state, matrix, sight)):
                continue
            draw_list.reserve(state.quad_count)
            first_state = draw_list.add_states(end - first)
            arguments: tuple[Any, ...] = (
                *(affine.multiply(sight.matrix, matrix), key),
                *(state.batching.starts[first : end + 1], state.batching.order, state.facts),
                *(state.nodes, state.placed, sight.shown, own.color, own.material, own.mesh),
                *(pool.meshes.arrays.facts, pool.quads.arrays.rows, pool.quads.arrays.colors),
                *(slots, materials, first_state, draw_list.states, draw_list.count),
                *(draw_list.shapes, draw_list.looks, draw_list.cuts, draw_list.keys),
            )
            draw_list.count = _emit(*arguments)


def _in_sight(state: CanvasState, matrix: MatrixArgument, sight: Sight) -> bool:
    left, bottom, right, top = affine.box_around(matrix, *state.extent())
    x, y, across, up = sight.box
    return left <= x + across and right >= x - across and bottom <= y + up and top >= y - up
