"""Lines and trails cover what they should, once."""

import math

import numpy as np
import pytest

import footlight as fl
from footlight.render import Renderer


@pytest.fixture
def game(running_game):
    """Its picture is black, with 20 pixels to a unit and the origin at (100, 100)."""
    fl.GameObject("Camera").add_component(fl.Camera, background=(0, 0, 0, 1))
    running_game.resize(200, 200)
    return running_game


def line(positions, **fields):
    fields = {"sprite": fl.Sprite.square(), "width": 1} | fields
    return fl.GameObject("Line").add_component(fl.LineRenderer, positions=positions, **fields)


def test_a_closed_line_has_square_corners_and_blends_each_pixel_once(game):
    line([(-2, -2), (2, -2), (2, 2), (-2, 2)], loop=True, color=(1, 1, 1, 0.5))
    expected = np.zeros((200, 200))
    expected[50:150, 50:150], expected[70:130, 70:130] = 128, 0
    assert (game.render()[..., 0] == expected).all()


@pytest.mark.parametrize("turn", [0, 17, 45])
def test_a_tapering_curve_has_no_cracks(game, turn):
    angles = np.linspace(0, 5, 23)
    arc = line((), color=(1, 1, 1, 0.5), width_curve=fl.Curve([2, 0.5]))
    arc.set_positions(3 * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    arc.transform.rotation = turn
    picture = game.render()[..., 0]
    y, x = (np.mgrid[:200, :200] - 99.5) / 20
    along = (np.arctan2(-y, x) - math.radians(turn)) % math.tau / 5
    depth = 1 - 0.75 * along - abs(np.hypot(x, y) - 3)
    inside = picture[(depth > 0.06) & (along > 0.02) & (along < 0.98)]
    # Corners snap to a 256th of a pixel, and a diagonal's ends do not.
    assert len(inside) > 6000 and (inside != 128).sum() <= 3
    assert not picture[(depth < -0.06) & (along < 0.97)].any()


def test_colour_runs_along_it_and_the_sprite_across_it(game):
    texture = fl.Texture.from_array([[(255, 255, 255)] * 3, [(255, 0, 255)] * 3], "nearest")
    ramp = fl.Gradient([(1, 1, 0), (0, 1, 1)])
    line(
        [(-4, 0), (4, 0)],
        color_gradient=ramp,
        sprite=fl.Sprite(texture),
        width_curve=fl.Curve([1, 2]),
    )
    picture = game.render().astype(int)
    assert abs(picture[95, 20:180, 0] - np.linspace(255, 0, 160)).max() < 8
    assert (picture[91:99, 20:180, 1] == 255).all() and not picture[101:, :, 1].any()


def test_it_follows_its_object_unless_in_world_space(game):
    beam = line([(0, 0), (1, 0)])
    beam.transform.position, beam.transform.local_scale = (2, 3), (2, 2)
    renderer, entity = game.world.service(Renderer), beam.game_object._entity
    assert renderer.pick((3.9, 3.4)) == [entity] and not renderer.pick((0.5, 0))
    assert renderer.bounds([entity]) == fl.Bounds(fl.Vec2(2, 2.5), fl.Vec2(4, 3.5))
    beam.use_world_space = True
    assert renderer.pick((0.5, 0)) == [entity]
    beam.enabled = False
    assert not game.render()[..., 0].any()


def test_points_can_be_set_every_frame(game):
    beam, fixed = line(()), line([(-4, -4), (4, -4)])
    beam.position_count = 2
    for frame in range(200):
        beam.set_position(1, (frame / 50, 0))
        if frame % 25 == 0:
            lit = game.render()[..., 0] > 0
            assert (lit[100].sum(), lit[180].sum()) == (frame * 2 // 5, 160)
    assert fixed.get_position(1) == (4, -4)
    with pytest.raises(IndexError, match="Set position_count"):
        beam.set_position(2, (0, 0))


def test_points_set_one_by_one_are_read_copied_and_replaced(game):
    beam = line([(0, 0)])
    beam.position_count = 3
    beam.set_position(-1, (2, 2))
    assert beam.positions == fl.instantiate(beam).positions == ((0, 0), (0, 0), (2, 2))
    beam.set_position(0, (1, 1))
    beam.position_count = 2
    assert beam.positions == ((1, 1), (0, 0))
    beam.positions = [(5, 5)]
    game.render()
    assert beam.positions == ((5, 5),)
    beam.set_position(0, (1, 1))
    fl.destroy(beam.game_object)
    game.render()
    with pytest.raises(fl.DestroyedError):
        beam.get_position(0)


def test_odd_lines_draw_what_they_can(game):
    for points in ([], [(1, 1)], [(1, 1), (1, 1)], [(0, 0), (math.nan, 1)], [(0, 0), (1e300, 1)]):
        line(points, loop=True)
    for width in (0, -1, math.nan, math.inf):
        line([(0, 0), (1, 1), (2, 0)], width=width)
    assert not game.render()[..., 0].any()
    line([(0, 0), (1, 0), (1, 0), (2, 0), (0, 0)])
    assert (game.render()[..., 0] > 0).sum() == 40 * 20


def fly(game, trail, frames, speed=6):
    for _ in range(frames):
        trail.transform.x += speed / 60
        game.step()


def test_a_trail_is_as_long_as_its_time_and_then_fades(game):
    trail = fl.GameObject(position=(-3, 0)).add_component(fl.TrailRenderer, width=1)
    trail.min_vertex_distance = 0.45
    fly(game, trail, 60)
    points = trail.get_positions()
    assert points[[0, -1], 0] == pytest.approx((3, 0)) and 7 <= trail.position_count <= 8
    picture = game.render()[..., 0].astype(int)
    assert (picture[:, 155] > 0).sum() > (picture[:, 115] > 0).sum() > 0
    assert picture[100, 155] > picture[100, 115] and not picture[:, :100].any()
    game.step(15)
    assert trail.get_positions()[[0, -1], 0] == pytest.approx((3, 1.5))
    game.step(16)
    assert not game.render()[..., 0].any()
    fly(game, trail, 1)
    assert trail.get_positions()[:, 0] == pytest.approx((3.1, 3))


def test_a_trail_leaves_a_gap_while_not_emitting_and_can_be_cleared(game):
    trail = fl.GameObject(position=(-4, 0)).add_component(fl.TrailRenderer, time=99)
    trail.width_curve, trail.color_gradient = fl.Curve(), fl.Gradient()
    for trail.emitting in (True, False, True):
        fly(game, trail, 20)
    lit = game.render()[100, :, 0] > 0
    assert lit[22:60].all() and not lit[60:100].any() and lit[100:140].all()
    trail.clear()
    trail.transform.y = 3
    game.step()
    assert not game.render()[..., 0].any()


def test_many_trails_keep_their_own_points(game):
    trails = [fl.GameObject(position=(0, y)).add_component(fl.TrailRenderer) for y in range(30)]
    for frame in range(100):
        for y, trail in enumerate(trails):
            trail.transform.x += y / 100
        trails[frame % 5].game_object.set_active(frame % 3 > 0)
        game.step()
    for y, trail in list(enumerate(trails))[5:]:
        points = trail.get_positions()
        assert (points[:, 1] == y).all() and np.ptp(points[:, 0]) == pytest.approx(0.3 * y)
