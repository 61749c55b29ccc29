import math

import numpy as np
import pytest

import footlight as fl
from footlight.render.gizmos import MOST_DEBUG_LINES, DebugLines, sketching
from footlight.render.software.lines import draw_lines

BLACK, WHITE = 0xFF000000, 0xFFFFFFFF


def drawn(*lines, color=WHITE, thickness=1.0, size=(8, 12)):
    target = np.full(size, BLACK, np.uint32)
    draw_lines(target, np.array(lines, np.float64), np.array([color]), thickness)
    return target & 0xFF


def test_wire_shapes_are_closed_loops_in_the_current_colour():
    with sketching() as sketch:
        fl.Gizmos.draw_wire_cube((1, 1), (4, 2), rotation=90)
        fl.Gizmos.color = (1, 0, 0, 1)
        fl.Gizmos.draw_wire_sphere((5, 0), 2)
    ends, colors, _ = sketch.lines()
    box, circle = ends[:4], ends[4:]
    assert box[:, 0].tolist() == [[2, -1], [2, 3], [0, 3], [0, -1]]
    assert np.allclose(np.hypot(*(circle[:, 0] - (5, 0)).T), 2)
    for loop in (box, circle):
        assert np.array_equal(loop[:, 1], np.roll(loop[:, 0], -1, axis=0))
    assert colors.tolist() == [WHITE] * 4 + [0xFFFF0000] * len(circle)


def test_a_bad_point_leaves_the_sketch_whole():
    with sketching() as sketch, pytest.raises(TypeError):
        fl.Gizmos.draw_line((0, 0), "there")
    assert not len(sketch.lines().ends)


def test_gizmos_outside_their_callbacks_point_to_debug_lines():
    with pytest.raises(fl.FootlightError, match=r"fl\.Debug\.draw_line"):
        fl.Gizmos.draw_line((0, 0), (1, 1))


def test_debug_lines_last_a_frame_or_their_duration():
    with fl.Game() as game:
        service = game.world.service(DebugLines)
        fl.Debug.draw_line((0, 0), (1, 1))
        fl.Debug.draw_ray((1, 1), (2, 0), duration=0.5)
        assert [line[:4] for line in service.lines] == [(0, 0, 1, 1), (1, 1, 3, 1)]
        game.step(4, 0.1)
        assert len(service.lines) == 1
        game.step(1, 0.1)
        assert not service.lines


def test_a_fixed_steps_line_shows_in_every_frame_until_the_next_step():
    class Probe(fl.Behaviour):
        def fixed_update(self):
            fl.Debug.draw_line((0, 0), (1, 1))

    with fl.Game() as game:
        fl.GameObject().add_component(Probe)
        game.step(5, 1 / 200)
        for _ in range(20):
            game.step(1, 1 / 200)
            assert len(game.world.service(DebugLines).lines) == 1


def test_past_the_limit_the_oldest_debug_lines_go():
    with fl.Game() as game:
        for number in range(MOST_DEBUG_LINES + 1):
            fl.Debug.draw_line((number, 0), (0, 0), duration=math.inf)
        lines = game.world.service(DebugLines).lines
        assert len(lines) == MOST_DEBUG_LINES and lines[0][0] == 1


def test_a_line_covers_its_length_times_its_thickness():
    exact = np.zeros((8, 12))
    exact[2, 1:9] = exact[1:7, 10] = 255
    assert np.array_equal(drawn((9, 2.5, 1, 2.5), (10.5, 1, 10.5, 7)), exact)
    slanted = drawn((10, 10, 50, 40), thickness=2.0, size=(60, 60))
    assert slanted.sum() / 255 == pytest.approx(50 * 2, rel=0.02)
    assert drawn((0, 2.5, 12, 2.5), color=0x80808080)[2, 5] == 0x80


def test_lines_are_clipped_and_those_not_finite_are_skipped():
    assert drawn((-1e300, 2.5, 1e300, 2.5))[2].tolist() == [255] * 12
    nowhere = [(0, -5, 12, -5), (20, 0, 30, 8), (3, 3, 3, 3), (0, 0, math.nan, 1)]
    assert not drawn(*nowhere, (0, 0, math.inf, 1), (1e300, 0, 2e300, 1e300)).any()
    block = np.full((10, 12), BLACK, np.uint32)
    lines = np.random.default_rng(1).uniform(-40, 40, (500, 4))
    draw_lines(block[1:-1], lines, np.array([WHITE]), 3.0)
    assert (block[[0, -1]] == BLACK).all() and (block[1:-1] != BLACK).all()
