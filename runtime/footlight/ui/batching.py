"""The batcher: a pure function from a canvas's elements to its draw calls.

The renderer draws what it returns, and the analyzer shows the same. It needs no world, so a
changed copy of the elements can be batched to see what a change would save.
"""

import enum
from typing import NamedTuple

import numpy as np

from footlight.jobs import helper, kernel
from footlight.jobs.arrays import I32, I64, F64Rows
from footlight.render.draw_list import radix_sort

ID_BITS = 20
#: The low bits of a material or texture id tell it apart, and those above are its group.
GROUP_SHIFT = 14
TOUCHING = 1e-6  # Overlaps under twice this are the noise of arithmetic.

_FAN = 8
_MIXED = -1
_STACK = 128
_CELLS = 65535


class Reason(enum.IntEnum):
    """Why a batch did not join the one before it. The numbers are those of Unity's profiler."""

    NO_BREAKING = 0
    CANVAS_INJECTION_INDEX = 2
    DIFFERENT_MATERIAL_INSTANCE = 4
    DIFFERENT_RECT_CLIPPING = 8
    DIFFERENT_TEXTURE = 16
    DIFFERENT_CLIP_RECT = 64

    def __str__(self) -> str:
        return self.name.lower()


class Elements(NamedTuple):
    """What one canvas draws, in hierarchy order. A mask is two elements: its push and its pop."""

    #: Left, bottom, right and top of each mesh, in the canvas's space.
    bounds: F64Rows
    #: Ids below 2 ** ID_BITS. Within a depth, elements are sorted by material and then texture.
    material: I32
    texture: I32
    #: 0 for no clipping. Equal rectangles have equal ids.
    clip: I32
    #: How many nested canvases are drawn before it. It never falls.
    section: I32


class Batching(NamedTuple):
    """Batch `b` draws the elements `order[starts[b] : starts[b + 1]]`, for `reasons[b]`."""

    #: By element.
    depth: I32
    #: By element: the one it cannot be batched with that gives it its depth, or -1.
    blocker: I32
    order: I32
    starts: I32
    reasons: I32


def batch(elements: Elements) -> Batching:
    """Give each element its depth, sort them, and merge compatible neighbours."""
    bounds = np.ascontiguousarray(elements.bounds, np.float64).reshape(-1, 4)
    ids = [np.ascontiguousarray(each, np.int32) for each in elements[1:]]
    count = len(bounds)
    if any(each.shape != (count,) for each in ids):
        raise ValueError("The arrays of the elements must all have one length.")
    keys, kinds = np.empty((2, count), np.int64)
    depth, blocker, order, spare, starts, reasons = np.empty((6, count + 1), np.int32)
    if not _find_keys(bounds, ids[0], ids[1], ids[2], ids[3], keys, kinds):
        raise ValueError(f"Ids run from 0 to {(1 << ID_BITS) - 1}, and sections never fall.")
    buckets, size = np.empty(256, np.int64), 3 * count + 2 * _FAN
    _sort(count, keys, order, spare, buckets)
    tree = np.empty((size, 4)), np.empty(size, np.int32), np.empty(size, np.int64)
    stack = np.empty(_STACK, np.int32)
    _find_depths(bounds, kinds, ids[3], order, spare, *tree, stack, depth, blocker, keys)
    _sort(count, keys, order, spare, buckets)
    batches = _merge(kinds, ids[3], order, starts, reasons)
    order, starts, reasons = order[:count], starts[: batches + 1], reasons[:batches]
    return Batching(depth[:count], blocker[:count], order, starts, reasons)


def in_order_of_use(ids: I32) -> I32:
    """Renumber ids by their first appearance, keeping their groups, as a canvas does."""
    renumbered = np.array(ids, np.int32)
    _renumber(renumbered, np.zeros(1 << GROUP_SHIFT, np.int32))
    return renumbered


def culprits(elements: Elements, batching: Batching) -> list[int]:
    """For each batch, the element that is the cause of it; -1 for the first of a section.

    If an earlier batch could have taken its elements, that is the element which lies in between.
    Otherwise it is the batch's first, which needs a material, texture or clip of its own.
    """
    firsts = batching.order[batching.starts[:-1]]
    befores = batching.order[batching.starts[:-1] - 1].tolist()
    kinds = zip(*(np.asarray(each)[firsts].tolist() for each in elements[1:]), strict=True)
    found = []
    depths: dict[tuple[int, ...], int] = {}
    for first, before, kind, reason in zip(
        firsts.tolist(), befores, kinds, batching.reasons, strict=True
    ):
        if reason <= Reason.CANVAS_INJECTION_INDEX:
            found.append(-1)
        elif kind not in depths:
            found.append(first)
        else:
            deeper = batching.depth[first] > depths[kind] and batching.blocker[first] >= 0
            found.append(int(batching.blocker[first]) if deeper else before)
        depths[kind] = batching.depth[first]
    return found


@kernel
def _renumber(ids: I32, numbers: I32) -> None:
    used, low = 0, (1 << GROUP_SHIFT) - 1
    for i in range(len(ids)):
        if numbers[ids[i] & low] == 0:
            used += 1
            numbers[ids[i] & low] = used
        ids[i] = ids[i] & ~low | numbers[ids[i] & low] - 1


@kernel
def _sort(count: int, keys: I64, order: I32, spare: I32, buckets: I64) -> None:
    radix_sort(count, keys, order, spare, buckets)


@helper
def _spread(place: float) -> int:
    """The bits of a cell's number, moved to every other place."""
    bits = int(min(place, _CELLS)) if place > 0.0 else 0
    bits = (bits | bits << 8) & 0x00FF00FF
    bits = (bits | bits << 4) & 0x0F0F0F0F
    bits = (bits | bits << 2) & 0x33333333
    return (bits | bits << 1) & 0x55555555


@kernel
def _find_keys(
    bounds: F64Rows, material: I32, texture: I32, clip: I32, section: I32, keys: I64, kinds: I64
) -> bool:
    """`kinds` are equal for compatible elements. `keys` put each section along a Z curve."""
    left = bottom = 1e300
    right = top = -1e300
    valid, last = True, 0
    for i in range(len(keys)):
        left, right = min(left, bounds[i, 0]), max(right, bounds[i, 0])
        bottom, top = min(bottom, bounds[i, 1]), max(top, bounds[i, 1])
        valid &= ((material[i] | texture[i] | clip[i]) >> ID_BITS == 0) & (section[i] >= last)
        kinds[i] = (np.int64(clip[i]) << ID_BITS | material[i]) << ID_BITS | texture[i]
        last = section[i]
    scale = _CELLS / max(right - left, top - bottom)
    for i in range(len(keys)):
        x, y = (bounds[i, 0] - left) * scale, (bounds[i, 1] - bottom) * scale
        keys[i] = np.int64(section[i]) << 32 | _spread(x) | _spread(y) << 1
    return valid


@kernel
def _find_depths(
    bounds: F64Rows,
    kinds: I64,
    section: I32,
    by_place: I32,
    ranks: I32,
    boxes: F64Rows,
    tops: I32,
    top_kinds: I64,
    stack: I32,
    depth: I32,
    blocker: I32,
    keys: I64,
) -> None:
    """Each element looks for the earlier ones beneath it in a tree of boxes, and then joins it.

    The leaves are in order of place. A node knows the greatest depth below it and the kind that
    has that depth, so a search skips whatever cannot raise its result, however deep the pile.
    """
    count = len(kinds)
    for rank in range(count):
        ranks[by_place[rank]] = rank
    start = floor = 0
    while start < count:
        end, leaves, first_leaf = start + 1, 1, 0
        while end < count and section[end] == section[start]:
            end += 1
        while leaves < end - start:
            first_leaf, leaves = first_leaf + leaves, leaves * _FAN
        for node in range(first_leaf + end - start + _FAN):
            boxes[node, 0] = boxes[node, 1] = 1e300
            boxes[node, 2] = boxes[node, 3] = -1e300
            tops[node], top_kinds[node] = -1, _MIXED
        for i in range(start, end):
            x0, y0 = bounds[i, 0] + TOUCHING, bounds[i, 1] + TOUCHING
            x1, y1 = bounds[i, 2] - TOUCHING, bounds[i, 3] - TOUCHING
            kind, best, cause = kinds[i], 0, -1
            stack[0], waiting = 0, 1
            while waiting:
                waiting -= 1
                at = np.uint32(stack[np.uint32(waiting)])
                most = tops[at] + (top_kinds[at] != kind)
                if most <= best:
                    continue
                if at >= first_leaf:
                    beneath = by_place[start + at - first_leaf]
                    best, cause = most, beneath if top_kinds[at] != kind else blocker[beneath]
                    continue
                for step in range(1, _FAN + 1):
                    child = np.uint64(_FAN * at + step)
                    stack[np.uint32(waiting)] = child
                    across = (boxes[child, 0] < x1) & (boxes[child, 2] > x0)
                    across &= tops[child] >= best
                    waiting += across & (boxes[child, 1] < y1) & (boxes[child, 3] > y0)
            depth[i], blocker[i] = best, cause
            keys[i] = np.int64(floor + best) << 2 * ID_BITS | kind & (1 << 2 * ID_BITS) - 1
            row = np.uint64(first_leaf + ranks[i] - start)
            while True:
                # Once a node has nothing to learn from this element, nor have those above it.
                known = (best < tops[row]) | (best == tops[row]) & (top_kinds[row] == kind)
                known &= (boxes[row, 0] <= x0) & (boxes[row, 1] <= y0)
                if known & (boxes[row, 2] >= x1) & (boxes[row, 3] >= y1):
                    break
                boxes[row, 0], boxes[row, 1] = min(boxes[row, 0], x0), min(boxes[row, 1], y0)
                boxes[row, 2], boxes[row, 3] = max(boxes[row, 2], x1), max(boxes[row, 3], y1)
                if best > tops[row]:
                    tops[row], top_kinds[row] = best, kind
                elif best == tops[row] and top_kinds[row] != kind:
                    top_kinds[row] = _MIXED
                if row == 0:
                    break
                row = (row - np.uint64(1)) // np.uint64(_FAN)
        start, floor = end, floor + tops[0] + 1


@kernel
def _merge(kinds: I64, section: I32, order: I32, starts: I32, reasons: I32) -> int:
    batches, field = 0, (1 << ID_BITS) - 1
    for place in range(len(kinds)):
        this, last = order[place], order[max(place - 1, 0)]
        differing = kinds[this] ^ kinds[last]
        if place == 0:
            reason = Reason.NO_BREAKING
        elif section[this] != section[last]:
            reason = Reason.CANVAS_INJECTION_INDEX
        elif differing == 0:
            continue
        elif differing >> ID_BITS & field:
            reason = Reason.DIFFERENT_MATERIAL_INSTANCE
        elif (kinds[this] >> 2 * ID_BITS == 0) != (kinds[last] >> 2 * ID_BITS == 0):
            reason = Reason.DIFFERENT_RECT_CLIPPING
        elif differing & field:
            reason = Reason.DIFFERENT_TEXTURE
        else:
            reason = Reason.DIFFERENT_CLIP_RECT
        starts[batches], reasons[batches] = place, reason.value
        batches += 1
    starts[batches] = len(kinds)
    return batches
