import numpy as np
import pytest

from footlight.assets import Project, Sprite, Texture
from footlight.errors import FootlightError


def blank(width, height):
    return Texture.from_array(np.zeros((height, width, 4), np.uint8))


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.array([[[255, 128, 0, 128]]], np.uint8), 0x80804000),
        ([[[1, 2, 3]]], 0xFF010203),
        ([[[1.0, 0.0, 0.2, 1.0]]], 0xFFFF0033),
    ],
)
def test_arrays_become_premultiplied_pixels(array, expected):
    pixels = Texture.from_array(array).pixels
    assert (pixels.dtype, pixels.tolist()) == (np.uint32, [[expected]])


def test_the_region_is_the_rect_about_the_pivot():
    texture = blank(64, 32)
    sprite = Sprite(texture, pixels_per_unit=16, rect=(8, 4, 32, 16), pivot=(0.25, 0))
    assert sprite.region == (texture, 8, 4, 32, 16, False, -0.5, 0, 1.5, 1)
    assert sprite.reference() is None


@pytest.mark.parametrize(
    "make",
    [
        lambda: Texture.from_array(np.zeros((4, 4))),
        lambda: Texture.from_array(np.full((1, 1, 4), 255.0)),
        lambda: Texture.from_array(np.full((1, 1, 4), np.nan)),
        lambda: Texture.from_array(np.zeros((1, 1, 4)), filter="point"),
        lambda: Sprite("ship.png"),
        lambda: Sprite(blank(4, 4), pixels_per_unit=0),
        lambda: Sprite(blank(4, 4), rect=(2, 0, 4, 4)),
        lambda: Sprite(blank(4, 4), rect=(0, 0, 1.5, 4)),
        lambda: Sprite(blank(4, 4), pivot=0.5),
    ],
)
def test_mistakes_are_refused(make):
    with pytest.raises(FootlightError):
        make()


@pytest.mark.parametrize(("sprite", "share"), [(Sprite.square, 1), (Sprite.circle, np.pi / 4)])
def test_built_in_sprites_are_one_unit_wide_in_any_project(sprite, share):
    assert sprite().region[-4:] == (-0.5, -0.5, 0.5, 0.5)
    assert (sprite().texture.pixels >> 24).mean() / 255 == pytest.approx(share, abs=0.001)
    assets = Project().assets
    assert assets.resolve(sprite().reference(), Sprite) is sprite() is assets.load(sprite().path)
