import numpy as np
import pytest

from footlight.render import Camera, ScreenSize
from footlight.world import GameObject


def test_the_background_fills_the_picture_whatever_its_alpha(scene):
    scene.camera.background = (0.2, 0.4, 0.6, 0)
    assert (scene.picture() == (51, 102, 153)).all()


def test_with_no_camera_the_picture_is_black(scene):
    scene.add()
    scene.camera.game_object.set_active(False)
    assert not scene.picture().any()
    assert scene.renderer.stats.cameras == 0
    assert Camera.main is None


def test_main_prefers_the_tagged_camera(scene):
    other = GameObject().add_component(Camera)
    assert Camera.main is scene.camera
    other.tag = "MainCamera"
    assert Camera.main is other
    other.enabled = False
    assert Camera.main is scene.camera


def test_cameras_stack_by_depth_and_show_their_own_layers(scene):
    scene.add(scale=(8, 8), position=(-4, 0), color=(1, 0, 0, 1))
    scene.add(scale=(8, 8), position=(0, 4), color=(0, 1, 0, 1)).game_object.layer = 31
    scene.camera.culling_mask, scene.camera.background = 1 << 31, (0, 0, 0, 0.8)
    lower = GameObject().add_component(Camera, orthographic_size=4, depth=-1)
    lower.culling_mask, lower.background = 1, (0, 0, 1, 1)
    picture = scene.picture()
    assert picture[[0, 7, 7], [0, 0, 7]].tolist() == [[0, 255, 0], [51, 0, 0], [0, 0, 51]]


def test_screen_points_run_from_the_bottom_left(scene):
    size, camera = scene.world.service(ScreenSize), scene.camera
    size.width, size.height, camera.transform.position = 400, 200, (10, 20)
    assert camera.aspect == 2
    assert camera.screen_to_world_point((0, 0)) == (2, 16)
    assert camera.world_to_screen_point((18, 24)) == (400, 200)
    assert camera.viewport_to_world_point((1, 0.5)) == (18, 20)
    assert camera.world_to_viewport_point((2, 24)) == (0, 1)
    assert np.allclose([*map(tuple, camera.bounds)], [(2, 16), (18, 24)])


@pytest.mark.parametrize("rotation", [0, 90, 37])
def test_a_sprite_shows_where_the_camera_says(scene, rotation):
    size, camera = scene.world.service(ScreenSize), scene.camera
    size.width, size.height = 300, 200
    rig = GameObject(position=(5, -3), rotation=rotation)
    camera.transform.set_parent(rig, world_position_stays=False)
    place = camera.screen_to_world_point((280, 30))
    assert tuple(camera.world_to_screen_point(place)) == pytest.approx((280, 30))
    scene.add(position=place)
    rows, columns = np.nonzero(scene.picture(None, 300, 200)[..., 0])
    assert (columns.mean() + 0.5, 200 - rows.mean() - 0.5) == pytest.approx((280, 30), abs=0.51)


def test_turning_the_camera_left_turns_the_world_right(scene):
    scene.add(position=(0.5, 2.5))
    before = scene.picture()
    scene.camera.transform.rotation = 90
    assert np.array_equal(scene.picture(), np.rot90(before, -1))
