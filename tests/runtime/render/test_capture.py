import numpy as np
import pytest

import footlight as fl
from footlight.render import to_rgba
from footlight.render.capture import FrameCapture


@pytest.fixture
def game(running_game):
    running_game.resize(100, 100)
    fl.GameObject("Camera").add_component(fl.Camera, orthographic_size=5, background=(0, 0, 0, 1))
    return running_game


def sprite(name, x=0, **values):
    made = fl.GameObject(name, position=(x, 0))
    return made.add_component(fl.SpriteRenderer, **{"sprite": fl.Sprite.square(), **values})


def image(parent, size, **values):
    made = fl.GameObject("Image", parent=parent).add_component(fl.ui.Image, **values)
    made.rect_transform.size_delta = size
    return made


@pytest.fixture
def canvas(game):
    return fl.GameObject("Canvas").add_component(fl.ui.Canvas).game_object


def test_the_calls_add_up_to_the_frame_and_each_says_why_it_began(game, canvas):
    sprite("Red", -3, color=(1, 0, 0, 1))
    sprite("Green", 3, color=(0, 1, 0, 1))
    sprite("Ball", sprite=fl.Sprite.circle())
    sprite("Glow", sprite=fl.Sprite.circle(), blend="additive")
    mask = image(canvas, (4, 4))
    mask.game_object.add_component(fl.ui.Mask)
    image(mask.game_object, (30, 30), color=(0, 0, 1, 1))
    whole, capture = game.render(), FrameCapture(game.world)
    reasons = [" ".join(capture.why(number)) for number in range(len(capture.calls))]
    expected = "first call of the frame", "texture circle", "alpha to additive", "screen's UI"
    for reason, words in zip(reasons, (*expected, "inside a mask", "ends a mask"), strict=True):
        assert words in reason
    sprite("Later")
    game.render()
    assert np.array_equal(to_rgba(capture.picture()), whole)
    first = to_rgba(capture.picture(1))[50, :, :3]
    assert [first[x].tolist() for x in (20, 50, 80)] == [[255, 0, 0], [0, 0, 0], [0, 255, 0]]


def test_overdraw_counts_clear_fragments_too(game, canvas):
    sprite("Ball", sprite=fl.Sprite.circle())
    image(canvas, (50, 20), color=(1, 1, 1, 0), cull_transparent_mesh=False)
    image(canvas, (20, 20), type="filled", fill_method="horizontal", fill_amount=0.5)
    counts, mean, peak = FrameCapture(game.world).overdraw()
    assert (counts.sum(), peak, counts[45, 45], counts[45, 54]) == (100 + 1000 + 200, 3, 3, 2)
    assert mean == pytest.approx(0.13)


@pytest.mark.parametrize(("mask", "peak"), [(fl.ui.Mask, 3), (fl.ui.RectMask2D, 2)])
def test_overdraw_leaves_out_what_is_masked_away(game, canvas, mask, peak):
    window = image(canvas, (10, 10)).game_object
    window.add_component(mask)
    image(window, (80, 80))
    overdraw = FrameCapture(game.world).overdraw()
    assert (overdraw.peak, overdraw.counts.sum()) == (peak, 100 * peak)
