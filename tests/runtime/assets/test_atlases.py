import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footlight.assets import Sprite
from footlight.assets.packing import pack
from footlight.errors import FootlightError

RED, BLUE = 0xFFFF0000, 0xFF0000FF


def atlas(*sources, **options):
    return json.dumps({"format": 1, "sources": sources, **options})


def noise(seed, width, height):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(1, 64), st.integers(1, 64)), max_size=60))
def test_packed_rectangles_lie_apart_and_on_their_pages(sizes):
    places, pages = pack(sizes, 64)
    taken = [np.zeros(page[::-1], int) for page in pages]
    for (page, x, y), (width, height) in zip(places, sizes, strict=True):
        taken[page][y : y + height, x : x + width] += 1
    assert all(page.max() == 1 and max(page.shape) <= 64 for page in taken)
    assert sum(page.sum() for page in taken) == sum(width * height for width, height in sizes)


def test_sprites_move_onto_one_page_and_back_with_no_relinking(folder, picture):
    folder.image("art/a.png", noise(1, 9, 5))
    folder.image(
        "art/deep/b.png", noise(2, 8, 8), sprites=[{"id": "s", "name": "s", "rect": [1, 2, 3, 4]}]
    )
    folder.image("art/sheet.png", noise(3, 40, 40))
    frame = {"frame": {"x": 1, "y": 0, "w": 5, "h": 3}, "rotated": True}
    folder.write("art/sheet.json", {"frames": {"f": frame}})
    folder.image("alone.png", noise(4, 3, 3))
    assets = folder.open()
    names = ("art/a.png", "art/deep/b.png#s", "art/sheet.json#f", "alone.png")
    sprites = [assets.load(name) for name in names]
    before = [(picture(sprite).tolist(), sprite.region[-4:]) for sprite in sprites]

    assets.write("all.atlas", atlas({"folder": "assets/art"}, sprites[3].reference()))
    assert len({sprite.region.texture for sprite in sprites}) == 1
    assert [(picture(sprite).tolist(), sprite.region[-4:]) for sprite in sprites] == before
    assert len(assets.load("all.atlas").packing.sprites) == 4

    (folder / "all.atlas").unlink()
    assets.refresh()
    assert all(sprite.region.texture is sprite.texture for sprite in sprites)


def test_padding_repeats_each_sprites_own_edge(folder):
    folder.image("red.png")
    folder.image("white.png", (255, 255, 255, 255))
    folder.write("all.atlas", atlas({"folder": "assets"}, padding=3))
    page, x, y, width, height, *_ = folder.open().load("red.png").region
    assert page.pixels[y - 3 : y + height + 3, x - 3 : x + width + 3].tolist() == [[RED] * 10] * 10


def test_filters_are_kept_apart_and_what_is_too_large_is_left_out(folder):
    folder.image("smooth.png")
    folder.image("crisp.png", filter="nearest")
    folder.image("large.png", size=(30, 4))
    folder.write("all.atlas", atlas({"folder": "assets"}, max_size=32))
    assets = folder.open()
    packing = assets.load("all.atlas").packing
    assert assets.load("crisp.png").region.texture.filter == "nearest"
    assert assets.load("smooth.png").region.texture.filter == "linear"
    assert (len(packing.pages), packing.too_large) == (2, [assets.load("large.png")])


@pytest.mark.parametrize("size", [(4, 4), (9, 7)])
def test_the_page_follows_a_changed_image(folder, picture, size):
    folder.image("a.png")
    folder.image("b.png")
    folder.write("all.atlas", atlas({"folder": "assets"}))
    assets = folder.open()
    changed, other = assets.load("a.png"), assets.load("b.png")
    folder.image("a.png", (0, 0, 255, 255), size)
    assets.refresh()
    assert picture(changed).tolist() == [[BLUE] * size[0]] * size[1]
    assert picture(other).tolist() == [[RED] * 4] * 4
    assert changed.region.texture is other.region.texture


def test_a_half_written_image_leaves_the_page_as_it_was(folder, picture):
    whole = folder.image("a.png", noise(1, 32, 32)).read_bytes()
    folder.write("all.atlas", atlas({"folder": "assets"}))
    assets = folder.open()
    sprite = assets.load("a.png")
    before = picture(sprite).copy()
    folder.write("a.png", whole[:500])
    assets.refresh()
    assert (picture(sprite) == before).all() and not sprite.missing


def test_an_image_added_to_a_packed_folder_joins_the_atlas(folder):
    folder.image("art/a.png")
    folder.write("all.atlas", atlas({"folder": "art"}))
    assets = folder.open()
    first = assets.load("art/a.png")
    folder.image("art/b.png")
    assert assets.load("art/b.png").region.texture is first.region.texture


def test_an_atlas_is_not_packed_until_one_of_its_sprites_is_drawn(folder):
    folder.image("art/a.png")
    folder.image("b.png")
    folder.write("all.atlas", atlas({"folder": "art"}))
    assets = folder.open()
    assets.load("b.png")
    assert "assets/art/a.png" not in [asset.path for asset in assets.live.mains()]


def test_a_broken_atlas_is_reported_and_its_sprites_still_draw(folder):
    folder.image("a.png")
    folder.write("all.atlas", atlas({"folder": "assets"}, padding=-1))
    assets = folder.open()
    assert assets.resolve({"path": "a.png"}, Sprite).region.texture.pixels[0, 0] == RED
    with pytest.raises(FootlightError, match=r"all\.atlas: padding"):
        assets.load("all.atlas")
