import pytest

import footlight as fl


class Clocked(fl.Behaviour):
    fixed: list[tuple[float, float]] = []  # noqa: RUF012
    frames: list[float] = []  # noqa: RUF012

    def fixed_update(self):
        self.fixed.append((fl.Time.time, fl.Time.delta_time))

    def update(self):
        self.frames.append(fl.Time.delta_time)


@pytest.fixture
def clocked(running_game):
    return fl.GameObject().add_component(Clocked)


def test_a_second_holds_fifty_fixed_steps_that_see_fixed_time(running_game, clocked):
    running_game.step(60)
    assert clocked.fixed == [pytest.approx((0.02 * n, 0.02)) for n in range(1, 51)]
    assert (fl.Time.time, fl.Time.frame_count) == (pytest.approx(1), 60)


def test_a_hitch_is_capped(running_game, clocked):
    running_game.step(1, 1.0)
    assert (len(clocked.fixed), clocked.frames) == (16, [pytest.approx(1 / 3)])
    assert fl.Time.unscaled_delta_time == 1
    assert fl.Time.interpolation == pytest.approx(2 / 3)
    fl.Time.maximum_delta_time = 0.001
    assert fl.Time.maximum_delta_time == fl.Time.fixed_delta_time == 0.02


def test_time_scale_applies_from_the_next_frame_and_leaves_the_fixed_step(running_game, clocked):
    running_game.step(1, 0.02)
    fl.Time.time_scale = 0.5
    fl.Time.time_scale = -1
    assert fl.Time.delta_time == 0.02
    running_game.step(4, 0.02)
    assert [length for _, length in clocked.fixed] == [0.02] * 3
    fl.Time.time_scale = 0
    running_game.step(2, 0.02)
    assert (len(clocked.fixed), clocked.frames[-3:]) == (3, [0.01, 0, 0])


def test_time_belongs_to_the_current_game(running_game):
    running_game.step(3)
    fl.Time.time_scale = 2
    with fl.Game():
        assert (fl.Time.frame_count, fl.Time.time_scale) == (0, 1)
    assert (fl.Time.frame_count, fl.Time.time_scale) == (3, 2)


def test_settings_that_would_hang_or_do_nothing_are_refused(running_game):
    with pytest.raises(ValueError, match="at least"):
        fl.Time.fixed_delta_time = 0
    with pytest.raises(AttributeError, match="time_scale"):
        fl.Time.timescale = 0
