import numpy as np
import pytest

from footlight.assets.slicing import grid_rects, island_rects, reslice, without_empty
from footlight.errors import FootlightError


def drawn(*rows):
    return np.array([[mark != "." for mark in row] for row in rows], np.uint32)


def flooded_boxes(solid):
    left = set(zip(*np.nonzero(solid), strict=True))
    while left:
        patch = [left.pop()]
        for y, x in patch:
            near = left & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
            left -= near
            patch += near
        yield (*np.min(patch, axis=0)[::-1], *np.max(patch, axis=0)[::-1] + 1)


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def test_no_spacing_is_needed_after_the_last_cell():
    assert [x for x, *_ in grid_rects((67, 16), (16, 16), spacing=(1, 1))] == [0, 17, 34, 51]
    assert len(grid_rects((66, 16), (16, 16), spacing=(1, 1))) == 3


def test_a_grid_starts_at_its_offset_and_can_skip_empty_cells():
    pixels = drawn(".....", ".#...", ".....", ".....", "....#")
    rects = grid_rects((5, 5), (2, 2), offset=(1, 1))
    assert without_empty(rects, pixels) == [(1, 1, 2, 2), (3, 3, 2, 2)]


def test_too_fine_a_grid_is_refused():
    with pytest.raises(FootlightError, match="limit"):
        grid_rects((8192, 8192), (1, 1))


def test_islands_come_in_reading_order_and_take_in_what_they_enclose():
    pixels = drawn(
        "....#####",
        "#...#...#",
        ".#..#.#.#",
        ".........",
        "##......#",
    )
    assert island_rects(pixels) == [(0, 1, 2, 2), (4, 0, 5, 3), (0, 4, 2, 1), (8, 4, 1, 1)]
    assert (8, 4, 1, 1) not in island_rects(pixels, smallest=2)
    assert island_rects(drawn("..")) == []


@pytest.mark.parametrize("seed", range(20))
def test_islands_agree_with_a_flood_fill(seed):
    solid = np.random.default_rng(seed).random((20, 24)) < 0.08 + seed / 100
    boxes = list(flooded_boxes(solid))
    while pair := next(
        ((a, b) for a in boxes for b in boxes if a is not b and overlap(a, b)), None
    ):
        boxes = [box for box in boxes if box not in pair]
        boxes.append((*np.min(pair, axis=0)[:2], *np.max(pair, axis=0)[2:]))
    expected = {(x, y, right - x, bottom - y) for x, y, right, bottom in boxes}
    assert set(island_rects(solid.astype(np.uint32))) == expected


def test_slicing_again_keeps_the_ids_and_names_of_what_is_still_there():
    first = reslice((), grid_rects((32, 32), (16, 16)), "tiles", pivot=(0.5, 0))
    wider = reslice(first, grid_rects((48, 32), (15, 15), spacing=(1, 1)), "tiles")
    kept = [wider[n] for n in (0, 1, 3, 4)]
    assert [(s.id, s.name, s.pivot) for s in kept] == [(s.id, s.name, s.pivot) for s in first]
    assert len({s.id for s in wider}) == len({s.name for s in wider}) == 6
