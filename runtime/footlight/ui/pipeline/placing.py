"""Kernels over a canvas's nodes: its own entity and the active ones below it, in hierarchy order.

A nested canvas is one node, with nothing below it. `above[i]` is the place of a node's parent. The
canvas's own entity has the last row of `placed` for a parent, which holds what it inherits.
"""

import math

import numpy as np

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import F64, I32, I64, U8, F64Rows, I32Rows, I64Rows
from footlight.ui import meshes
from footlight.ui import nodes as bits
from footlight.ui.batching import GROUP_SHIFT
from footlight.world.matrices import Matrix, Row, apply, kept_matrix, local_matrix, multiply

# Columns of `placed`. The first six are the node's matrix in the canvas. CLIP_OWNER (the row that
# last narrowed the clip, or -1), LEVEL (of stencil masks) and CLIP are for what lies below it.
ALPHA, TAKES_RAYS, CULLED, CLIP_OWNER, LEVEL, CLIP = range(6, 12)
PLACED_WIDTH = CLIP + 4
# Rows of `facts`, which has a column for each element.
NODE, ROLE, STENCIL_LEVEL, MATERIAL, TEXTURE, OWNER, SECTION, FACT_COUNT = range(8)
# Roles, in the order in which the batcher sorts them.
PUSH, HIDDEN_PUSH, POP, MASKED, ORDINARY = range(5)
MOST_MASKS = 8
# Entries of `totals`.
RESIZED, UNBUILT, CLIPPERS, TOO_DEEP, TOTAL_COUNT = range(5)

_FAINTEST = 0.5 / 255
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
_LOW_BITS = (1 << GROUP_SHIFT) - 1

Box = tuple[float, float, float, float]


@kernel
def walk(
    top: int,
    first_child: I32,
    following: I32,
    parent: I32,
    active: U8,
    canvas_rows: I32,
    found: I32Rows,
) -> int:
    """Fill the rows of `found` with the nodes, `above`, and each one's active elder sibling."""
    found[0, 0], found[1, 0], found[2, 0] = top, -1, 0
    count, holder, elder, entity = 1, 0, 0, first_child[top]
    while entity != 0 or holder != 0:
        if entity == 0:
            elder, holder = found[0, holder], found[1, holder]
            entity = following[elder]
        elif not active[entity]:
            entity = following[entity]
        else:
            found[0, count], found[1, count], found[2, count] = entity, holder, elder
            if entity < len(canvas_rows) and canvas_rows[entity]:
                elder, entity = entity, following[entity]
            else:
                holder, elder, entity = count, 0, first_child[entity]
            count += 1
    return count


@kernel
def find_moved(nodes: I32, poses: I64Rows, seen: I64Rows, moved: I32) -> int:
    """List the entities whose poses have changed. They are compared as bits, so NaN rests."""
    count = 0
    for place in range(len(nodes)):
        entity, differing = np.uint32(nodes[place]), 0
        for column in range(5):
            differing |= poses[entity, column] ^ seen[entity, column]
        if differing:
            moved[count] = entity
            count += 1
    return count


@helper
def box_around(matrix: Matrix, left: float, bottom: float, right: float, top: float) -> Box:
    """The upright box around a transformed one."""
    x, y = apply(matrix, (left + right) / 2, (bottom + top) / 2)
    across = (abs(matrix[0] * (right - left)) + abs(matrix[2] * (top - bottom))) / 2
    up = (abs(matrix[1] * (right - left)) + abs(matrix[3] * (top - bottom))) / 2
    return x - across, y - up, x + across, y + up


@helper
def _misses(box: Box, placed: F64Rows, row: Row) -> bool:
    across = min(box[2], placed[row, CLIP + 2]) - max(box[0], placed[row, CLIP])
    up = min(box[3], placed[row, CLIP + 3]) - max(box[1], placed[row, CLIP + 1])
    return not (across > 0.0 and up > 0.0)


@kernel
def place(
    nodes: I32,
    above: I32,
    rows: I32,
    positions: F64Rows,
    deltas: F64Rows,
    anchor_mins: F64Rows,
    anchor_maxes: F64Rows,
    pivots: F64Rows,
    last_positions: F64Rows,
    parents: I32,
    poses: F64Rows,
    seen: F64Rows,
    rects: F64Rows,
    flags: I32,
    alphas: F64,
    paddings: F64Rows,
    mesh: I32,
    placed: F64Rows,
    lists: I32Rows,
    totals: I64,
) -> None:
    """Work out each node's rectangle, position, and row of `placed`.

    The first three rows of `lists` get the entities that were resized, those in sight whose meshes
    are stale, and the rows of `placed` that clip.
    """
    for i in range(len(nodes)):
        entity, up = np.uint32(nodes[i]), np.uint32(above[i] if i else len(nodes))
        parent, own = np.uint32(parents[entity]), flags[entity]
        row = np.uint32(rows[entity] if entity < len(rows) else 0)
        is_nested = i > 0 and own & bits.NESTS
        resized = False
        for axis in range(0 if is_nested else 2):
            start = size = 0.0
            if row:
                low, high = anchor_mins[row, axis], anchor_maxes[row, axis]
                size = rects[parent, 2 + axis] * (high - low) + deltas[row, axis]
                start = -pivots[row, axis] * size
                share = low + (high - low) * pivots[row, axis]
                reference = rects[parent, axis] + rects[parent, 2 + axis] * share
                poses[entity, axis] = last_positions[row, axis] = reference + positions[row, axis]
            if not math.isfinite(start + size):
                start = size = 0.0
            resized |= (rects[entity, axis] != start) | (rects[entity, 2 + axis] != size)
            rects[entity, axis], rects[entity, 2 + axis] = start, size
        for column in range(0 if is_nested else 5):
            seen[entity, column] = poses[entity, column]
        matrix = multiply(kept_matrix(placed, up), local_matrix(poses, entity)) if i else _IDENTITY
        for column in range(6):
            placed[i, column] = matrix[column]
        for column in range(ALPHA, PLACED_WIDTH):
            placed[i, column] = placed[up, column]
        placed[i, CULLED] = 0.0
        if is_nested:
            continue
        if resized:
            mesh[entity], lists[RESIZED, totals[RESIZED]] = bits.STALE, entity
            totals[RESIZED] += 1
        left, bottom = rects[entity, 0], rects[entity, 1]
        right, top = left + rects[entity, 2], bottom + rects[entity, 3]
        if placed[up, CLIP_OWNER] >= 0 and own & bits.MASKABLE:
            placed[i, CULLED] = _misses(box_around(matrix, left, bottom, right, top), placed, up)
        if own & bits.DRAWS and mesh[entity] == bits.STALE and not placed[i, CULLED]:
            lists[UNBUILT, totals[UNBUILT]] = entity
            totals[UNBUILT] += 1
        if own & bits.GROUPS:
            if own & bits.IGNORES_GROUPS:
                placed[i, ALPHA] = placed[i, TAKES_RAYS] = 1.0
            placed[i, ALPHA] *= alphas[entity]
            placed[i, TAKES_RAYS] *= own & bits.LETS_RAYS_PASS == 0
        if own & bits.STENCILS and own & bits.DRAWS:
            if placed[i, LEVEL] < MOST_MASKS:
                placed[i, LEVEL] += 1
            else:
                totals[TOO_DEEP] = entity
        if own & bits.CLIPS:
            left, bottom = left + paddings[entity, 0], bottom + paddings[entity, 1]
            right, top = (
                max(left, right - paddings[entity, 2]),
                max(bottom, top - paddings[entity, 3]),
            )
            box = box_around(matrix, left, bottom, right, top)
            for axis in range(2):
                placed[i, CLIP + axis] = max(placed[i, CLIP + axis], box[axis])
                placed[i, CLIP + 2 + axis] = min(placed[i, CLIP + 2 + axis], box[2 + axis])
            placed[i, CLIP_OWNER] = lists[CLIPPERS, totals[CLIPPERS]] = i
            totals[CLIPPERS] += 1


@kernel
def gather(
    nodes: I32,
    above: I32,
    placed: F64Rows,
    flags: I32,
    colors: F64Rows,
    materials: I32,
    mesh: I32,
    mesh_facts: I32Rows,
    mesh_bounds: F64Rows,
    open_masks: I32,
    facts: I32Rows,
    bounds: F64Rows,
) -> int:
    """List the elements: what draws something, and after a mask's last descendant its pop."""
    count = masks = section = 0
    for i in range(len(nodes) + 1):
        while masks and (i == len(nodes) or facts[NODE, open_masks[masks - 1]] > above[i]):
            masks -= 1
            push = open_masks[masks]
            for fact in range(FACT_COUNT):
                facts[fact, count] = facts[fact, push]
            for column in range(4):
                bounds[count, column] = bounds[push, column]
            facts[MATERIAL, count] += (POP - facts[ROLE, push]) * (MOST_MASKS + 1) << GROUP_SHIFT
            facts[ROLE, count], facts[SECTION, count] = POP, section
            count += 1
        if i == len(nodes):
            break
        entity, up = np.uint32(nodes[i]), np.uint32(above[i] if i else len(nodes))
        own, shape = flags[entity], mesh[entity]
        if i and own & bits.NESTS:
            section += own & bits.SPLITS != 0
            continue
        if not (own & bits.DRAWS and shape > 0) or placed[i, CULLED] or placed[i, ALPHA] == 0.0:
            continue
        if own & bits.CULLS_CLEAR and colors[entity, 3] * placed[i, ALPHA] < _FAINTEST:
            continue
        matrix = kept_matrix(placed, i)
        low, high = mesh_bounds[shape, 0], mesh_bounds[shape, 2]
        box = box_around(matrix, low, mesh_bounds[shape, 1], high, mesh_bounds[shape, 3])
        area = abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])
        if not (area > 0.0 and math.isfinite(box[0] + box[1] + box[2] + box[3])):
            continue
        level = int(placed[up, LEVEL])
        if placed[i, LEVEL] > level:
            role = PUSH if own & bits.SHOWS_MASK else HIDDEN_PUSH
            open_masks[masks] = count
            masks += 1
        else:
            level = level if own & bits.MASKABLE else 0
            role = MASKED if level else ORDINARY
        for column in range(4):
            bounds[count, column] = box[column]
        group, texture = role * (MOST_MASKS + 1) + level, mesh_facts[shape, meshes.TEXTURE]
        facts[NODE, count], facts[ROLE, count], facts[STENCIL_LEVEL, count] = i, role, level
        facts[MATERIAL, count] = group << GROUP_SHIFT | materials[entity] & _LOW_BITS
        facts[TEXTURE, count] = mesh_facts[shape, meshes.KIND] << GROUP_SHIFT | texture & _LOW_BITS
        facts[OWNER, count] = int(placed[up, CLIP_OWNER]) if own & bits.MASKABLE else -1
        facts[SECTION, count] = section
        count += 1
    return count


@kernel
def find_hits(
    x: float,
    y: float,
    nodes: I32,
    above: I32,
    placed: F64Rows,
    flags: I32,
    rects: F64Rows,
    paddings: F64Rows,
    inside: U8,
    hits: I32,
) -> int:
    """List the nodes that take a point of the canvas.

    `inside` gets, for each row of `placed`, whether the point is within every mask from there up.
    The caller sets the last.
    """
    count = 0
    for i in range(len(nodes)):
        entity, up = nodes[i], above[i] if i else len(nodes)
        own, inside[i] = flags[entity], inside[up]
        if not own & (bits.TAKES_RAYS | bits.STENCILS | bits.CLIPS) or (i and own & bits.NESTS):
            continue
        a, b, c, d, origin_x, origin_y = kept_matrix(placed, i)
        u = (d * (x - origin_x) - c * (y - origin_y)) / (a * d - b * c) - rects[entity, 0]
        v = (a * (y - origin_y) - b * (x - origin_x)) / (a * d - b * c) - rects[entity, 1]
        width, height = rects[entity, 2], rects[entity, 3]
        if own & bits.STENCILS and not (0.0 <= u <= width and 0.0 <= v <= height):
            inside[i] = 0
        if own & bits.CLIPS:
            across = placed[i, CLIP] <= x <= placed[i, CLIP + 2]
            inside[i] &= across and placed[i, CLIP + 1] <= y <= placed[i, CLIP + 3]
        free = (inside[up] or not own & bits.MASKABLE) and not placed[i, CULLED]
        if own & bits.TAKES_RAYS and free and placed[i, TAKES_RAYS]:
            across = paddings[entity, 0] <= u <= width - paddings[entity, 2]
            if across and paddings[entity, 1] <= v <= height - paddings[entity, 3]:
                hits[count] = i
                count += 1
    return count
