import gc
import io
import weakref

import numpy as np
import png
import pytest

from footlight.assets import Project, Sprite, Texture
from footlight.assets.sprite import Frame, imported_sprite
from footlight.assets.texture_settings import TextureSettings
from footlight.render import Camera, Renderer, SpriteRenderer, View
from footlight.world import GameObject, destroy_immediate, instantiate_many

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)


def quarters(**options):
    return Sprite(Texture.from_array(QUARTERS, "nearest"), pixels_per_unit=1, **options)


def test_a_sprite_lands_upright_on_its_pixels(scene):
    scene.add(quarters(), position=(2, 1))
    picture = scene.picture()
    assert np.array_equal(picture[2:4, 5:7], QUARTERS)
    assert picture.any(axis=2).sum() == 4


@pytest.mark.parametrize(
    ("pose", "look", "expected"),
    [
        ({}, {"flip_x": True}, QUARTERS[:, ::-1]),
        ({}, {"flip_y": True}, QUARTERS[::-1]),
        ({"rotation": 90}, {}, np.rot90(QUARTERS)),
        ({"rotation": 90}, {"flip_x": True}, np.rot90(QUARTERS[:, ::-1])),
        ({"scale": (-1, 1)}, {}, QUARTERS[:, ::-1]),
        ({}, {"color": (1, 0.5, 0, 1)}, QUARTERS / 255 * (255, 128, 0)),
        ({}, {"color": (1, 1, 1, 0.2)}, QUARTERS / 255 * 51),
    ],
)
def test_poses_flips_and_tints(scene, pose, look, expected):
    scene.add(quarters(), **pose, **look)
    assert np.array_equal(scene.picture()[3:5, 3:5], expected)


def test_flipping_mirrors_about_the_pivot(scene):
    renderer = scene.add(quarters(pivot=(0, 0)), flip_x=True)
    assert np.array_equal(scene.picture()[2:4, 2:4], QUARTERS[:, ::-1])
    assert renderer.bounds == ((-2, 0), (0, 2))


def test_a_sprite_that_is_stored_turned_shows_upright(scene):
    upright = np.array([[RED, GREEN, BLUE, WHITE], [WHITE, RED, GREEN, BLUE]], np.uint8)
    texture = Texture.from_array(np.rot90(upright, -1), "nearest")
    scene.add(imported_sprite(texture, Frame((0, 0, 2, 4), rotated=True)), scale=(100, 100))
    assert np.array_equal(scene.picture()[3:5, 2:6], upright)


def test_additive_sprites_add_and_alpha_sprites_cover(scene):
    scene.add(scale=(8, 8), color=(0.4, 0.4, 1, 1))
    scene.add(scale=(8, 8), position=(-4, 0), color=(1, 0, 1, 0.2), blend="additive")
    scene.add(scale=(8, 8), position=(4, 0), color=(1, 0, 1, 0.2))
    assert scene.picture()[0, [0, 7]].tolist() == [[153, 102, 255], [133, 82, 255]]


def test_sprites_sort_by_layer_then_order_then_age(scene):
    layers = scene.world.project.settings.sorting_layers
    layers[:] = "Back", "Default", "Front"
    places = [("Front", -(2**31)), ("Default", 5), ("Back", 2**31 - 1), ("Default", -1)] * 2
    made = [scene.add(sorting_layer=layer, sorting_order=order) for layer, order in places]
    assert scene.picked((0, 0)) == [made[i] for i in (4, 0, 5, 1, 7, 3, 6, 2)]
    layers.reverse()
    assert scene.picked((0, 0)) == [made[i] for i in (6, 2, 5, 1, 7, 3, 4, 0)]


def test_an_unknown_sorting_layer_is_drawn_and_reported_once(scene):
    entries = []
    scene.world.log.listeners.append(entries.append)
    scene.add(sorting_layer="Clouds")
    assert scene.picture().any()
    scene.add(blend="additive")
    scene.picture()
    assert ["'Clouds'" in entry.text for entry in entries] == [True]


def test_what_is_off_empty_or_gone_is_not_drawn(scene):
    scene.add().enabled = False
    scene.add().sprite = None
    scene.add(parent=GameObject(active=False))
    destroy_immediate(scene.add().game_object)
    assert not scene.picture().any()
    assert scene.renderer.stats == (1, 0, 0)


def test_culling_keeps_exactly_the_sprites_whose_bounds_are_in_view(scene):
    rng, parent, made = np.random.default_rng(1), None, []
    for number in range(600):
        position, scale = rng.uniform(-15, 15, 2), rng.uniform(-2, 2, 2)
        sprite = quarters(pivot=rng.uniform(-1, 2, 2))
        pose = {"position": position.tolist(), "scale": scale.tolist()}
        made.append(scene.add(sprite, parent=parent, rotation=rng.uniform(0, 360), **pose))
        parent = made[-1].game_object if number % 3 else None
    scene.picture(None, 160, 90)
    seen = scene.camera.bounds
    assert 50 < scene.renderer.stats.sprites == sum(r.bounds.intersects(seen) for r in made) < 300


def test_a_large_crowd_is_culled_on_several_threads_in_order(scene):
    places = np.random.default_rng(1).uniform(-60, 60, (100_000, 2))
    parent = GameObject()
    original = scene.add(position=(99, 99)).game_object
    instantiate_many(original, len(places), position=places, parent=parent)
    parent.transform.x = 10
    scene.picture()
    [draw_list] = scene.renderer.draw_lists
    corners = draw_list.shapes[draw_list.order[: draw_list.count], :2]
    moved = places + np.array([10, 0])
    assert np.allclose(corners, moved[(abs(moved) <= 4.5).all(axis=1)] * (1, -1) + 3.5)


def test_a_very_deep_hierarchy_is_drawn(scene):
    chain = [GameObject()]
    for _ in range(10_000):
        chain.append(GameObject(parent=chain[-1]))
        chain[-1].transform.local_x = 0.5
    chain[-1].add_component(SpriteRenderer, sprite=quarters())
    chain[0].transform.x = -5000
    assert np.array_equal(scene.picture()[3:5, 3:5], QUARTERS)


def test_children_follow_a_parent_made_after_them(scene):
    child = scene.add(quarters())
    scene.picture()
    middle, top = GameObject(), GameObject()
    child.transform.parent, middle.transform.parent = middle.transform, top.transform
    middle.transform.local_x, top.transform.rotation = 2, 90
    assert np.array_equal(scene.picture()[1:3, 3:5], np.rot90(QUARTERS))


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 0, 1e308, 1e-308])
def test_absurd_poses_spoil_nothing_else(scene, value):
    for column in range(5):
        parent = scene.add(color=(0, 0, 0, 1))
        scene.add(color=(0, 0, 0, 1), parent=parent.game_object)
        scene.world.entities.poses[parent.game_object.handle, column] = value
    good = scene.add(quarters())
    assert np.array_equal(scene.picture()[3:5, 3:5], QUARTERS)
    assert scene.picked((0.1, 0.1))[0] is good
    assert np.isfinite(scene.renderer.outlines(range(scene.world.entities.count))).all()
    for view in (View((value, 0)), View(half_height=value), View(rotation=value)):
        assert scene.picture(view).shape == (8, 8, 3)


@pytest.mark.parametrize("rotation", [0, 30])
def test_filtered_tiles_of_a_sheet_neither_bleed_nor_part(scene, rotation):
    sheet = np.full((48, 48, 3), 255, np.uint8)
    sheet[16:32, 16:32] = RED
    tile = Sprite(Texture.from_array(sheet, "linear"), pixels_per_unit=16, rect=(16, 16, 16, 16))
    for x, y in np.ndindex(14, 14):
        scene.add(tile, position=(x - 7, y - 7))
    for pan in np.linspace(0, 1, 41).tolist():
        view = View((pan, pan / 3), 120 / 2 / 16 / 1.37, rotation)
        assert (scene.picture(view, 160, 120) == RED).all()


def test_hidden_entities_are_left_out_of_that_view_only(scene):
    hidden = [scene.add().game_object.handle]
    assert not scene.picture(View(background=(0, 0, 0, 1), hidden=hidden)).any()
    assert scene.renderer.pick((0, 0), hidden) == []
    assert scene.picture().any()


def test_only_textures_in_view_are_decoded(scene):
    pixels = np.ones((1, 1), np.uint32)
    near, far = (Texture((1, 1), pixels.copy, TextureSettings()) for _ in range(2))
    scene.add(Sprite(near))
    scene.add(Sprite(far), position=(50, 0))
    scene.picture()
    assert (near.decoded, far.decoded) == (True, False)


def test_a_reloaded_image_shows_at_once(scene, tmp_path):
    def save(colour, side):
        data = io.BytesIO()
        png.from_array([colour * side] * side, "RGB").write(data)
        assets.write("assets/tile.png", data.getvalue())

    (tmp_path / "footlight.toml").write_text("format = 1")
    assets = Project.open(tmp_path).assets
    save(RED, 2)
    scene.add(assets.load("assets/tile.png"), scale=(100, 100))
    assert (scene.picture() == RED).all(axis=2).sum() == 4
    save(BLUE, 4)
    assert (scene.picture() == BLUE).all(axis=2).sum() == 16
    assets.close()


def test_textures_that_are_no_longer_shown_are_let_go(scene):
    renderer, textures = scene.add(), weakref.WeakSet()
    for shade in range(1000):
        texture = Texture.from_array(np.full((1, 1, 3), shade % 256, np.uint8))
        textures.add(texture)
        renderer.sprite = Sprite(texture, pixels_per_unit=0.5)
        assert scene.picture()[4, 4, 0] == shade % 256
    assert len(textures) < 250


def test_a_steady_frame_makes_no_garbage(scene):
    scene.add(quarters(), parent=GameObject())
    GameObject().add_component(Camera, depth=1, background=(0, 0, 0, 0.5))
    target, renderer = np.empty((720, 1280), np.uint32), scene.world.service(Renderer)
    renderer.draw(target)
    gc.collect()
    gc.disable()
    try:
        for _ in range(20):
            renderer.draw(target)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_the_profiler_sees_the_work(scene):
    for blend in ("alpha", "alpha", "additive"):
        scene.add(blend=blend)
    profiler = scene.world.profiler
    profiler.enabled = True
    profiler.begin_frame()
    scene.picture()
    profiler.end_frame()
    frame = profiler.frames[-1]
    assert [frame.marker(name).calls for name in ("Cull", "Sort and batch", "Rasterise")] == [1] * 3
    assert [frame.counters[name] for name in ("Sprites", "Batches", "Draw calls")] == [3, 2, 2]
