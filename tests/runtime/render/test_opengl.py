"""The OpenGL rasteriser against the software one, on whatever driver there is."""

import numpy as np
import pytest

from footlight.assets import Texture
from footlight.render import states
from footlight.render.gl import BeyondDriver, pages
from footlight.render.gl import rasteriser as gl_module
from footlight.render.software.rasteriser import Rasteriser

WIDTH, HEIGHT, BACKGROUND, WHITE = 96, 72, 0xFF335577, 0xFFFFFFFF
FULL = 0, 0, WIDTH, 0, 0, HEIGHT


@pytest.fixture(scope="module")
def gl(opengl_driver):
    rasteriser = gl_module.GlRasteriser(opengl_driver)
    yield rasteriser
    rasteriser.close()


@pytest.fixture
def errors(gl, model):
    """By pixel, the most that a channel differs between the two rasterisers."""

    def compare(*lists, size=(HEIGHT, WIDTH)):
        theirs, ours = np.full((2, *size), BACKGROUND, np.uint32)
        ours[:] = 0
        gl.draw(lists, ours, BACKGROUND)
        for draw_list in lists:
            Rasteriser().draw(draw_list, theirs)
        assert (ours >> 24 == 255).all()
        compare.drawn = (theirs != BACKGROUND).sum()
        return abs(model.channels(ours) - model.channels(theirs)).max(axis=2)

    return compare


def plain(color, size=(1, 1)):
    return Texture.from_pixels(np.full(size, color, np.uint32), "nearest")


def add_state(draw_list, clip=None, **columns):
    row = draw_list.add_states(1)
    for name, value in columns.items():
        draw_list.states[row, getattr(states, name)] = value
    if clip is not None:
        draw_list.states[row, states.CLIPPED :] = 1, *clip
    return row


def with_states(model, quads):
    """A list of (shape, texture, a state's columns)."""
    draw_list = model.list_of([(shape, texture, None, WHITE, 0) for shape, texture, _ in quads])
    draw_list.looks[: len(quads), 6] = [add_state(draw_list, **quad[2]) for quad in quads]
    return draw_list


@pytest.mark.parametrize("filter", ["nearest", "linear"])
@pytest.mark.parametrize("kind", ["unscaled", "scaled", "quarter", "turned", "tilted"])
def test_quads_match(errors, model, kind, filter):
    rng, wrong, drawn = np.random.default_rng(3), 0, 0
    for _ in range(60):
        quad = model.random_quad(rng, kind, filter, WIDTH, HEIGHT)
        wrong += (errors(model.list_of([quad])) > (1 if filter == "nearest" else 4)).sum()
        drawn += errors.drawn
    assert drawn > 5000
    assert wrong <= (0 if kind == "unscaled" else drawn / 2000)


def test_a_turned_mesh_has_no_gap_and_no_overlap(gl, model):
    across, down, grey = np.array([7.3, 2.9]), np.array([-2.9, 7.3]), plain(0x80808080)
    corners = [(-30, -50) + x * across + y * down for x in range(30) for y in range(-5, 20)]
    target = np.zeros((HEIGHT, WIDTH), np.uint32)
    mesh = model.list_of([((*corner, *across, *down), grey, None, WHITE, 0) for corner in corners])
    gl.draw([mesh], target, 0xFF000000)
    assert (target == 0xFF808080).all()


def test_many_textures_and_both_blends_keep_their_order_in_one_call(gl, errors, model):
    rng = np.random.default_rng(5)
    quads = [model.random_quad(rng, "unscaled", "nearest", WIDTH, HEIGHT) for _ in range(80)]
    draw_list = model.list_of(quads)
    draw_list.keys[:80] = rng.integers(0, 5, 80)
    draw_list.finish()
    assert errors(draw_list).max() <= 4
    assert draw_list.batch_count == 80 and gl.calls == 1


def test_a_long_list_is_sent_in_parts(gl, errors, model, monkeypatch):
    monkeypatch.setattr(gl_module, "CHUNK", 7)
    dots = [((n, n, 9, 0, 0, 9), plain(0xFF000000 + 8 * n), None, WHITE, 0) for n in range(30)]
    assert not errors(model.list_of(dots)).any() and gl.calls == 5


@pytest.mark.parametrize("blend", [states.OVER, states.ADD, states.MULTIPLY])
@pytest.mark.parametrize(
    "state",
    [
        {},
        {"GREYSCALE": 0.7},
        {"FLASH": 0.6, "FLASH_RED": 1, "FLASH_GREEN": 0.4, "GREYSCALE": 1},
        {"clip": (10.5, 20.5, 40, 0, 0, 31)},
        {"clip": (70.2, 60.7, -40.1, 0, 0, -31.4)},
        {"clip": (40, 3.1, 40.7, 20.2, -20.2, 40.7)},
    ],
)
def test_materials_and_clips_match(errors, model, blend, state):
    noise = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8)
    quad = FULL, Texture.from_array(noise, "nearest"), state | {"BLEND": blend}
    assert errors(with_states(model, [quad])).max() <= 3 and errors.drawn > 1000


def test_cuts_match(errors, model):
    red, left, right = plain(0xFFFF0000), (2, 2, 41, 0, 0, 61), (60, 5, 30, 9, -9, 50)
    quads = [(FULL, plain(0xFF00FF00), {"BLEND": states.MULTIPLY})]
    draw_list = with_states(model, [*quads, (left, red, {"CUT": 1}), (right, red, {"CUT": 1})])
    draw_list.cuts[:3] = [(0, 0, -1) * 2, (1, 0, -0.5, 0, -1, 0.5), (1, -0.7, 0.01, -1, 0, 0.8)]
    assert errors(draw_list).max() <= 1


@pytest.mark.parametrize("hidden", [0, 1])
def test_nested_masks_match_and_each_list_begins_unmasked(errors, model, hidden):
    holes = plain(0xFFFFFFFF, (4, 4))
    holes.pixels[1, 2] = 0
    outer, inner = (8, 8, 60, 0, 0, 52), (40, 1.3, 40.1, 20, -20, 40.1)
    inside = {"STENCIL_TEST": 1}
    masks = [
        (outer, holes, {"STENCIL_WRITE": states.SET, "HIDDEN": hidden}),
        (inner, holes, inside | {"STENCIL_WRITE": states.SET, "HIDDEN": hidden}),
        (FULL, plain(0xFFFF0000), {"STENCIL_TEST": 3}),
        (inner, holes, inside | {"STENCIL_WRITE": states.CLEAR, "HIDDEN": 1}),
        (FULL, plain(0xFF00FF00), {"STENCIL_TEST": 3}),
        (FULL, plain(0x80000080), inside),
    ]
    later = with_states(model, [(FULL, plain(0xFF00FFFF), inside)])
    assert errors(with_states(model, masks), later).max() <= 1
    assert errors.drawn == 60 * 52 * 15 // 16


def test_a_ninth_mask_is_refused(errors, model):
    ninth = FULL, plain(WHITE), {"STENCIL_TEST": 255, "STENCIL_WRITE": states.SET}
    with pytest.raises(BeyondDriver, match="8 deep"):
        errors(with_states(model, [ninth]))


def test_wild_quads_are_skipped_and_huge_ones_drawn(errors, model):
    red = plain(0x80800000)
    wild = [(0, 0, bad, 0, 0, 50) for bad in (np.nan, np.inf, 1e300, 0)]
    quads = [(shape, red, None, WHITE, 0) for shape in (*wild, (-1e9, 9, 2e9, 0, 0, 1e9))]
    assert errors(model.list_of([(FULL, red, (0, 0, 3, 3), WHITE, 0), *quads])).max() <= 1
    assert errors.drawn == WIDTH * (HEIGHT - 9)


def test_targets_of_any_size_and_stride(gl, errors, model):
    draw_list = model.list_of([((1, 2, 300, 0, 0, 3), plain(0xFFFF0000), None, WHITE, 0)])
    for size in ((5, 3), (400, 333), (7, 90)):
        assert not errors(draw_list, size=size).any()
    wide = np.zeros((6, 8), np.uint32)
    gl.draw([draw_list], wide[:, :5], BACKGROUND)
    assert wide[2].tolist() == [BACKGROUND, *[0xFFFF0000] * 4, 0, 0, 0]


def test_a_texture_that_is_painted_on_is_sent_again(errors, model):
    texture = plain(0xFFFF0000, (2, 2))
    draw_list = model.list_of([(FULL, texture, None, WHITE, 0)])
    errors(draw_list)
    texture.pixels[0, 1] = 0xFF0000FF
    texture.edits += 1
    assert not errors(draw_list).any()


def test_pages_fill_up_and_dead_images_are_dropped(opengl_driver, model, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZE", 64)
    gl, target = gl_module.GlRasteriser(opengl_driver), np.zeros((1, 20), np.uint32)
    for turn in range(12):
        colors = [0xFF000000 + 100 * turn + n for n in range(20)]
        textures = [plain(color, (1 + 2 * n, 30)) for n, color in enumerate(colors)]
        quads = [((n, 0, 1, 0, 0, 1), each, None, WHITE, 0) for n, each in enumerate(textures)]
        gl.draw([model.list_of(quads)], target, BACKGROUND)
        assert target[0].tolist() == colors
        assert 4 < len(gl.pages.textures) < 40
    gl.close()
