import itertools

import numpy as np
import pytest

from footlight.assets import Texture
from footlight.render import to_rgba
from footlight.render.draw_list import ADDITIVE, ALPHA
from footlight.render.software.rasteriser import Rasteriser

BLACK, GREY, WHITE = 0xFF000000, 0xFF405060, 0xFFFFFFFF
KINDS = ["unscaled", "scaled", "turned", "quarter", "tilted"]
FILTERS = ["nearest", "linear"]


def draw(draw_list, width, height, background=BLACK, threads=1):
    """Draw into the middle of a larger array, and check that the margin is untouched."""
    whole = np.full((height + 4, width + 16), 7, np.uint32)
    target = whole[2:-2, 8:-8]
    Rasteriser(threads).draw(draw_list, target, background)
    drawn = target.copy()
    target[:] = 7
    assert (whole == 7).all()
    return drawn


def plain(value, filter="nearest"):
    return Texture.from_array(np.full((3, 3, 3), value, np.uint8), filter)


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_quad_matches_the_model(model, kind, filter):
    rng, wrong, covered = np.random.default_rng(1), 0, 0
    for _ in range(60):
        draw_list = model.list_of([model.random_quad(rng, kind, filter, 101, 67)])
        want = model.reference(draw_list, 101, 67, GREY)
        error = abs(model.channels(draw(draw_list, 101, 67, GREY)) - want).max(axis=2)
        wrong += (error > (4 if filter == "linear" else 1.5)).sum()
        covered += (want != model.channels(np.array([GREY], np.uint32))).any(axis=2).sum()
    assert covered > 5_000
    # On a slant, single precision may choose the other texel very close to their border.
    assert wrong <= (covered / 5000 if filter == "nearest" and kind in KINDS[2:] else 0)


def test_many_quads_give_one_picture_on_any_number_of_threads(model):
    rng = np.random.default_rng(2)
    choices = itertools.islice(itertools.cycle(itertools.product(KINDS, FILTERS)), 600)
    draw_list = model.list_of([model.random_quad(rng, *choice, 1280, 720) for choice in choices])
    alone = draw(draw_list, 1280, 720)
    assert len(np.unique(alone)) > 10_000
    for threads in (2, 3, 8):
        assert np.array_equal(draw(draw_list, 1280, 720, threads=threads), alone)


@pytest.mark.parametrize("degrees", [0, 0.004, 17, 45, 90, 180, 251.3])
@pytest.mark.parametrize("side", [8, 7.5, 10.96])
def test_neighbours_cover_every_pixel_once(model, degrees, side):
    cos, sin = np.cos(np.radians(degrees)) * side, np.sin(np.radians(degrees)) * side
    texture = plain(1)
    quads = [
        ((40.5 + i * cos - j * sin, 30.5 + i * sin + j * cos, cos, sin, -sin, cos), texture)
        for i, j in itertools.product(range(-9, 9), repeat=2)
    ]
    counts = draw(model.list_of([(*quad, None, WHITE, ADDITIVE) for quad in quads]), 80, 60) & 255
    assert (counts == 1).all()


@pytest.mark.parametrize("filter", FILTERS)
def test_absurd_quads_draw_nothing_out_of_bounds(model, filter):
    rng, texture = np.random.default_rng(3), plain(200, filter)
    values = [0, 0, 1e-300, 1e-3, 1, 20, -20, 1e9, -1e9, 1e14, 1e300, np.inf, -np.inf, np.nan]
    quads = [(rng.choice(values, 6), texture, None, WHITE, ALPHA) for _ in range(5000)]
    assert set(np.unique(draw(model.list_of(quads), 33, 21)).tolist()) <= {BLACK, 0xFFC8C8C8}


@pytest.mark.parametrize("source", [(-1, 0, 2, 2), (2, 0, 2, 2), (0, 2, 2, 2), (0, 0, 0, 2)])
def test_a_source_outside_its_texture_is_not_drawn(model, source):
    draw_list = model.list_of([((0, 0, 9, 0, 0, 9), plain(255), source, WHITE, ALPHA)])
    assert (draw(draw_list, 9, 9) == BLACK).all()


@pytest.mark.parametrize("across", [(2e9, 0), (2e9, 3e8)])
def test_an_enormous_quad_still_fills_the_target(model, across):
    x, y = across
    shape = (y - x) / 2, -(x + y) / 2, x, y, -y, x
    draw_list = model.list_of([(shape, plain(255, "linear"), None, WHITE, ALPHA)])
    assert (draw(draw_list, 50, 50) == WHITE).all()


def test_targets_that_cannot_be_drawn_on_are_refused(model):
    frozen = np.zeros((4, 4), np.uint32)
    frozen.flags.writeable = False
    for target in (np.zeros((4, 4, 4), np.uint8), np.zeros((4, 8), np.uint32)[:, ::2], frozen):
        with pytest.raises(ValueError, match="target must be"):
            Rasteriser().draw(model.list_of([]), target, BLACK)


@pytest.mark.parametrize("width", [1, 15, 16, 37])
def test_a_picture_of_any_width_reads_as_rgba(width):
    target = np.arange(3 * width, dtype=np.uint32).reshape(3, width) + 0xFF804000
    rgba = to_rgba(target)
    assert (rgba[..., [0, 1, 3]] == (0x80, 0x40, 0xFF)).all()
    assert rgba[..., 2].ravel().tolist() == list(range(3 * width))
    assert target[0, 0] == 0xFF804000
