import pytest

import footlight as fl


def key_state(key):
    return fl.Input.get_key_down(key), fl.Input.get_key(key), fl.Input.get_key_up(key)


def test_a_key_goes_down_is_held_and_comes_up(running_game):
    game, seen = running_game, []
    for event in (game.input.press, game.input.press, game.input.release, game.input.release):
        event("A")
        game.step()
        seen.append(key_state("a"))
    assert seen == [(True, True, False), (False, True, False), (False, False, True), (False,) * 3]


def test_a_tap_between_two_frames_is_seen_once(running_game):
    running_game.input.press("space")
    running_game.input.release("space")
    running_game.step()
    assert key_state("space") == (True, False, True)
    assert fl.Input.get_button_down("Jump") and fl.Input.get_button_up("Jump")
    running_game.step()
    assert key_state("space") == (False, False, False)


def test_axes_and_buttons_work_with_no_set_up(running_game):
    for key in ("d", "down", "up", "mouse 0"):
        running_game.input.press(key)
    running_game.step()
    assert (fl.Input.get_axis("Horizontal"), fl.Input.get_axis("Vertical")) == (1, 0)
    running_game.input.press("space")
    running_game.step()
    assert fl.Input.get_button("Fire") and not fl.Input.get_button_down("Fire")
    running_game.input.release_all()
    running_game.step()
    assert fl.Input.get_button_up("Fire") and not fl.Input.any_key


def test_the_mouse_reports_position_movement_and_wheel(running_game):
    running_game.input.move_mouse(10, 10)
    running_game.input.move_mouse(15, 30)
    running_game.input.scroll(0, 2)
    running_game.step()
    assert fl.Input.mouse_position == (15, 30)
    assert (fl.Input.mouse_position_delta, fl.Input.mouse_scroll_delta) == ((5, 20), (0, 2))
    running_game.step()
    assert (fl.Input.mouse_position, fl.Input.mouse_scroll_delta) == ((15, 30), (0, 0))


def test_a_project_adds_its_own_bindings(folder):
    with (folder.root / "footlight.toml").open("a") as file:
        file.write('[input.axes.Zoom]\npositive = ["E"]\nsmoothing = 0.5\n')
    with fl.Game(folder.root) as game:
        game.input.press("e")
        game.step(15)
        assert (fl.Input.get_axis("Zoom"), fl.Input.get_axis_raw("Zoom")) == (pytest.approx(0.5), 1)


def test_a_misspelt_name_raises_with_the_right_one(running_game):
    with pytest.raises(ValueError, match="Did you mean Horizontal"):
        fl.Input.get_axis("horizontal")
    with pytest.raises(ValueError, match="Did you mean space"):
        fl.Input.get_key("spcae")
