"""Cuts an image into sprites, by grid or by transparency, keeping the ids of earlier cuts."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from footlight.assets.images import Pixels, Size
from footlight.assets.texture_settings import Pivot, Rect, Slice
from footlight.errors import FootlightError
from footlight.files import new_id

MAX_SLICES = 16384


def grid_rects(
    image: Size,
    cell: Sequence[int],
    offset: Sequence[int] = (0, 0),
    spacing: Sequence[int] = (0, 0),
    most: Sequence[int] | None = None,
) -> list[Rect]:
    """The whole cells of a grid, row by row, up to `most` columns and rows.

    Spacing lies between cells, not after the last.
    """
    if min(cell) < 1 or min(*offset, *spacing) < 0:
        raise FootlightError("A cell is at least 1 pixel, and offset and spacing at least 0.")
    columns, rows = (
        range(offset[axis], image[axis] - cell[axis] + 1, cell[axis] + spacing[axis])
        for axis in (0, 1)
    )
    if most:
        columns, rows = columns[: most[0]], rows[: most[1]]
    _refuse_too_many(len(columns) * len(rows))
    return [(x, y, cell[0], cell[1]) for y in rows for x in columns]


def without_empty(rects: Iterable[Rect], pixels: Pixels) -> list[Rect]:
    """The rectangles in which some pixel is not wholly transparent."""
    return [(x, y, w, h) for x, y, w, h in rects if pixels[y : y + h, x : x + w].any()]


def island_rects(pixels: Pixels, smallest: int = 1) -> list[Rect]:
    """A rectangle round each patch of touching visible pixels, in reading order.

    Patches whose rectangles overlap are one sprite. Those under `smallest` both ways are specks.
    """
    boxes = _patch_boxes(pixels != 0)
    boxes = boxes[(boxes[:, 2:] - boxes[:, :2]).max(axis=1) >= smallest]
    _refuse_too_many(len(boxes))
    rects = [(x, y, right - x, bottom - y) for x, y, right, bottom in _merged(boxes).tolist()]
    return _in_reading_order(rects)


def reslice(
    earlier: Sequence[Slice], rects: Sequence[Rect], stem: str, pivot: Pivot | None = None
) -> tuple[Slice, ...]:
    """Slices for `rects`. Each takes over the earlier slice that it overlaps best, if any.

    It inherits that one's id, name and border, and its pivot unless `pivot` is given.
    """
    heirs = _best_overlaps([piece.rect for piece in earlier], rects)
    spare = _spare_names(earlier, stem)
    slices = []
    for number, rect in enumerate(rects):
        piece = earlier[heirs[number]] if number in heirs else Slice(new_id(), next(spare), rect)
        border = fitted_border(piece.border, rect)
        slices.append(replace(piece, rect=rect, pivot=pivot or piece.pivot, border=border))
    return tuple(slices)


def new_slice(others: Sequence[Slice], rect: Rect, stem: str) -> Slice:
    """A slice with a name that none of `others` has."""
    return Slice(new_id(), next(_spare_names(others, stem)), rect)


def fitted_border(border: Rect, rect: Rect) -> Rect:
    """A nine-slice border, cut back until opposite sides do not cross."""
    left, bottom = min(border[0], rect[2]), min(border[1], rect[3])
    return left, bottom, min(border[2], rect[2] - left), min(border[3], rect[3] - bottom)


def _spare_names(others: Sequence[Slice], stem: str) -> Iterator[str]:
    taken = {piece.name for piece in others}
    return (name for number in itertools.count() if (name := f"{stem}_{number}") not in taken)


def _refuse_too_many(count: int) -> None:
    if count > MAX_SLICES:
        raise FootlightError(f"That makes {count:,} sprites; the limit is {MAX_SLICES:,}.")


def _patch_boxes(solid: np.ndarray) -> np.ndarray:
    """Left, top, right and bottom of each 8-connected patch, found from the rows' runs."""
    stride = solid.shape[1] + 2
    edges = np.flatnonzero(np.diff(np.pad(solid, ((0, 0), (1, 1))).ravel()))
    starts, ends = edges[0::2], edges[1::2]
    # Each run touches a consecutive range of the runs in the row above.
    first = np.searchsorted(ends, starts - stride)
    counts = np.searchsorted(starts, ends - stride, side="right") - first
    lower = np.repeat(np.arange(len(starts)), counts)
    upper = np.arange(len(lower)) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    labels = np.arange(len(starts))
    while (apart := labels[lower] != labels[upper]).any():
        lower, upper = lower[apart], upper[apart]
        one, other = labels[lower], labels[upper]
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other))
        while ((roots := labels[labels]) != labels).any():
            labels = roots
    rows = starts // stride
    runs = np.stack([starts % stride, rows, ends % stride, rows + 1], axis=1)
    boxes = runs.copy()
    np.minimum.at(boxes[:, 0], labels, runs[:, 0])
    np.maximum.at(boxes[:, 2:], labels, runs[:, 2:])
    return boxes[labels == np.arange(len(labels))]


def _merged(boxes: np.ndarray) -> np.ndarray:
    sides = np.empty((4, len(boxes)), np.int64)
    count = 0
    for box in boxes:
        while True:
            left, top, right, bottom = sides[:, :count]
            hit = (left < box[2]) & (right > box[0]) & (top < box[3]) & (bottom > box[1])
            if not hit.any():
                break
            group = np.column_stack([sides[:, :count][:, hit], box])
            box = np.concatenate([group[:2].min(axis=1), group[2:].max(axis=1)])
            rest = sides[:, :count][:, ~hit]
            count = rest.shape[1]
            sides[:, :count] = rest
        sides[:, count] = box
        count += 1
    return sides[:, :count].T


def _in_reading_order(rects: list[Rect]) -> list[Rect]:
    rows: list[list[Rect]] = []
    row_bottom = 0
    for rect in sorted(rects, key=lambda rect: rect[1]):
        if not rows or rect[1] >= row_bottom:
            rows.append([])
        rows[-1].append(rect)
        row_bottom = max(row_bottom, rect[1] + rect[3])
    return [rect for row in rows for rect in sorted(row)]


def _best_overlaps(earlier: Sequence[Rect], rects: Sequence[Rect]) -> dict[int, int]:
    """Pairs new with old, one to one, taking the most alike first."""
    x, y, width, height = np.array(earlier, np.int64).reshape(-1, 4).T.copy()
    right, bottom = x + width, y + height
    pairs = []
    for new, (left, top, w, h) in enumerate(rects if earlier else ()):
        near = np.flatnonzero((x < left + w) & (right > left) & (y < top + h) & (bottom > top))
        across = np.minimum(right[near], left + w) - np.maximum(x[near], left)
        shared = across * (np.minimum(bottom[near], top + h) - np.maximum(y[near], top))
        likeness = shared / (width[near] * height[near] + w * h - shared)
        pairs += [(-score, new, old) for score, old in zip(likeness, near.tolist(), strict=True)]
    heirs: dict[int, int] = {}
    used = set()
    for _, new, old in sorted(pairs):
        if new not in heirs and old not in used:
            heirs[new] = old
            used.add(old)
    return heirs
