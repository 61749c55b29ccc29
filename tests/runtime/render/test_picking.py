import numpy as np

from footlight.assets import Sprite, Texture
from footlight.world import GameObject


def test_a_click_goes_through_clear_texels(scene):
    back, disc = scene.add(), scene.add(Sprite.circle())
    scene.add(color=(1, 1, 1, 0))
    assert scene.picked((0.1, 0.1)) == [disc, back]
    assert scene.picked((0.45, 0.45)) == [back]
    assert scene.picked((0.55, 0)) == []


def test_what_is_picked_is_what_is_drawn(scene):
    rgba = np.random.default_rng(1).integers(0, 2, (9, 9, 1), np.uint8).repeat(4, axis=2) * 255
    sprite = Sprite(Texture.from_array(rgba, "nearest"), 1, rect=(2, 3, 6, 5), pivot=(0.3, 0.6))
    parent = GameObject(rotation=20)
    parent.transform.local_scale = 1.5, 0.9
    scene.add(sprite, parent=parent, rotation=33, flip_x=True)
    picked = [[bool(scene.picked((x - 3.5, 3.5 - y))) for x in range(8)] for y in range(8)]
    assert 8 < np.sum(picked) < 40
    assert np.array_equal(picked, scene.picture().any(axis=2))


def test_a_rectangle_takes_the_quads_that_it_overlaps(scene):
    diamond = scene.add(rotation=45, scale=(2, 2)).game_object.handle
    far = scene.add(position=(5, 5)).game_object.handle
    pick = scene.renderer.pick_rect
    assert pick((9, 9), (-9, -9)) == [far, diamond]
    assert pick((0.6, 0.6), (2, 2)) == [diamond]
    assert pick((0.8, 0.8), (2, 2)) == []
    assert pick((9, 9), (-9, -9), hidden={far}) == [diamond]


def test_outlines_and_bounds_cover_the_given_sprites_even_when_inactive(scene):
    scene.add(position=(50, 50))
    first, second = scene.add(scale=(4, 2), rotation=90), scene.add(position=(3, 0))
    second.game_object.set_active(False)
    entities = [first.game_object.handle, second.game_object.handle, GameObject().handle]
    outlines = scene.renderer.outlines(entities)
    assert outlines.shape == (2, 4, 2)
    assert np.allclose(outlines[0], [(-1, -2), (-1, 2), (1, 2), (1, -2)])
    assert np.allclose([*map(tuple, scene.renderer.bounds(entities))], [(-1, -2), (3.5, 2)])
    assert scene.renderer.bounds(entities[2:]) is None


def test_bounds_answer_the_usual_questions(scene):
    bounds = scene.add(position=(1, 2), scale=(4, 2)).bounds
    assert (bounds.center, bounds.size, bounds.extents) == ((1, 2), (4, 2), (2, 1))
    assert bounds.contains((3, 3))
    assert not bounds.contains((3, 3.1))
    assert scene.add(None, position=(7, 8)).bounds == ((7, 8), (7, 8))
