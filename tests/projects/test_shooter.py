"""The shooter, played without a window."""

import random

import pytest

import footlight as fl
from footlight_editor.model.projects import create_project


@pytest.fixture
def game(tmp_path):
    random.seed(1)
    with fl.Game(create_project(tmp_path / "shooter", "shooter")) as game:
        yield game
    assert not game.errors


def play_until(game, condition, seconds=300):
    for _ in range(seconds * 6):
        game.step(10)
        if condition():
            return
    pytest.fail("It never happened.")


def test_the_ship_moves_and_stays_on_the_screen(game):
    ship = fl.GameObject.find("Player").transform
    game.input.press("right")
    game.step(120)
    assert 7 < ship.x < fl.Camera.main.bounds.max.x


def test_a_round_scores_ends_keeps_the_best_and_begins_again(game):
    director = fl.GameObject.find("Director").get_component("Director")
    game.input.press("space")
    play_until(game, lambda: director.score > 0)
    game.input.release("space")
    play_until(game, lambda: not director.playing)
    assert fl.GameObject.find("Game Over")
    assert fl.PlayerPrefs.get_int("best") == director.score
    game.step(60)
    game.input.press("return")
    game.step(2)
    assert (director.playing, director.score, director.lives) == (True, 0, 3)
    assert not fl.GameObject.find("Game Over")


def test_the_pause_menu_stops_time_and_a_gamepad_resumes(game):
    game.input.press("escape")
    game.step(5)
    paused_at = fl.Time.time
    game.step(5)
    assert fl.GameObject.find("Paused") and fl.Time.time == paused_at
    game.input.press("gamepad a")
    game.step(2)
    assert not fl.GameObject.find("Paused") and fl.Time.time > paused_at


def test_it_is_heard(game):
    heard = fl.Audio.record()
    game.step(30)
    assert abs(heard()).max() > 0.02
