"""The kernel that culls the SpriteRenderers, and turns those in sight into quads."""

import math

import numpy as np

from footlight.jobs import helper, kernel, prefetch, take_piece
from footlight.jobs.arrays import F64, I32, I64, U8, Bools, F64Rows, I32Rows
from footlight.render import draw_list as columns
from footlight.render.draw_list import pack_tint, sort_key
from footlight.render.view import BoxArgument, MatrixArgument, touches
from footlight.world.matrices import Matrix, Row, apply, kept_matrix, multiply, world_matrix

PIECE = 4096  # Rows that a thread takes at a time.
NOT_CULLED, DONE = -1, -2
_BYTES_AHEAD = 6144  # Neighbouring rows mostly have neighbouring poses.

# Their members are named where they are unpacked.
Placing = tuple[F64Rows, I32, F64Rows, I32, I32, Bools, Bools, F64Rows]
Seeing = tuple[BoxArgument, U8, int, F64, Bools, U8]
Dressing = tuple[F64Rows, I32, I32, I32, I32, int, I32Rows, I32, I32]
Output = tuple[MatrixArgument, F64Rows, I32Rows, I64]


@helper
def _in_world(placing: Placing, row: Row) -> Matrix:
    """From the unit square of a row's source rectangle to the world."""
    poses, parents, matrices, entities, sprites, flip_x, flip_y, frames = placing
    a, b, c, d, x, y = world_matrix(poses, parents, matrices, np.uint32(entities[row]))
    if flip_x[row]:
        a, b = -a, -b
    if flip_y[row]:
        c, d = -c, -d
    return multiply((a, b, c, d, x, y), kept_matrix(frames, np.uint32(sprites[row])))


@helper
def _cull(placing: Placing, seeing: Seeing, start: int, found: I32) -> int:
    """List in `found`, from `start` on, the rows of a piece that are in sight, and count them.

    Scripts move objects without telling anyone, so this reads every pose every frame. A bounding
    circle settles all but those at the box's edge, and NaN fails its test.
    """
    poses, parents, matrices, entities, sprites, _, _, _ = placing
    box, shown, culling_mask, radii, enabled, layers = seeing
    middle_x, middle_y, half_width, half_height = box
    end = start
    # Unsigned indices spare numba's test for negative ones.
    for row in range(np.uint64(start), np.uint64(min(start + PIECE, len(found)))):
        entity, sprite = np.uint32(entities[row]), np.uint32(sprites[row])
        prefetch(poses.ctypes.data + entity * poses.strides[0] + _BYTES_AHEAD)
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
        inside = max(past_x, past_y) + reach < 0.0 and math.isfinite(poses[entity, 2])
        if inside or touches(_in_world(placing, row), box):
            found[np.uint64(end)] = row
            end += 1
    return end - start


@helper
def _write(placing: Placing, dressing: Dressing, output: Output, row: Row, quad: Row) -> None:
    _, _, _, entities, sprites, _, _, _ = placing
    colors, layers, orders, blends, materials, first_state, sources, ranks, blend_codes = dressing
    view, shapes, looks, keys = output
    a, b, c, d, x, y = multiply(view, _in_world(placing, row))
    shapes[quad, columns.X], shapes[quad, columns.Y] = x, y
    shapes[quad, columns.ACROSS_X], shapes[quad, columns.ACROSS_Y] = a, b
    shapes[quad, columns.DOWN_X], shapes[quad, columns.DOWN_Y] = c, d
    sprite, material = np.uint32(sprites[row]), materials[row]
    for column in range(columns.TEXTURE + 1):
        looks[quad, column] = sources[sprite, column]
    tint = pack_tint(colors[row, 0], colors[row, 1], colors[row, 2], colors[row, 3])
    state = first_state + material if material else blend_codes[np.uint32(blends[row])]
    looks[quad, columns.TINT], looks[quad, columns.STATE] = tint, state
    looks[quad, columns.ENTITY] = entities[row]
    keys[quad] = sort_key(ranks[np.uint32(layers[row])], orders[row])


@kernel
def add_quads(
    lane: int,
    tickets: I64,
    placing: Placing,
    seeing: Seeing,
    dressing: Dressing,
    output: Output,
    count: int,
    found: I32,
    totals: I32,
    owners: I32,
) -> None:
    """Cull piece by piece into `totals`, and then write this thread's quads from `count` on.

    A piece's quads go after those of all earlier pieces. No thread waits for that: if one is
    NOT_CULLED yet, or the list is full, some `owners` are not DONE, and another call is needed.
    """
    while True:
        piece = take_piece(tickets)
        if piece >= len(totals):
            break
        if totals[piece] == NOT_CULLED:
            totals[piece] = _cull(placing, seeing, piece * PIECE, found)
        owners[piece] = lane
    for piece in range(len(totals)):
        total = totals[piece]
        if total == NOT_CULLED or count + total > len(output[3]):
            return
        if owners[piece] == lane:
            for place in range(total):
                row = np.uint32(found[np.uint64(piece * PIECE + place)])
                _write(placing, dressing, output, row, np.uint64(count + place))
            owners[piece] = DONE
        count += total
