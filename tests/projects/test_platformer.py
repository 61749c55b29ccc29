"""The platformer, played without a window."""

from pathlib import Path

import pytest

import footlight as fl
from footlight_editor.model.projects import create_project


@pytest.fixture
def project(tmp_path):
    return create_project(tmp_path / "platformer", "platformer")


def test_a_recorded_run_finishes_the_first_level_and_keeps_its_coins(project):
    with fl.Game(
        project, replay=fl.Recording.load(Path(__file__).with_name("meadow_run.json"))
    ) as game:
        while not game.quit_requested:
            game.step()
        game.step(2)
        assert fl.SceneManager.get_active_scene().name == "dusk"
        assert int(fl.GameObject.find("Counter").get_component(fl.ui.Text).text) > 5
    assert not game.errors


def test_the_hero_rides_a_raft_and_never_loses_a_jump(project):
    with fl.Game(project, "assets/dusk.scene") as game:
        hero, raft = (fl.GameObject.find(name).transform for name in ("Hero", "Raft"))
        hero.position = raft.position + fl.Vec2(0, 0.7)
        game.step(150)
        assert hero.x == pytest.approx(raft.x, abs=0.1) and raft.x > 32
        height = hero.y
        game.input.press("space")
        game.input.release("space")
        game.step(100, 0.001)
        assert hero.y > height + 0.5
    assert not game.errors


def test_a_recorded_run_finishes_the_second_level(project):
    run = fl.Recording.load(Path(__file__).with_name("dusk_run.json"))
    with fl.Game(project, replay=run) as game:
        assert fl.SceneManager.get_active_scene().name == "dusk"
        while not game.quit_requested:
            game.step()
        assert fl.SceneManager.get_active_scene().name == "meadow"
    assert not game.errors


def test_a_clip_and_the_music_go_on_after_their_files_were_half_saved(project, tmp_path):
    with fl.Game(project) as game:
        game.step(30)
        for name in ("clips/idle.asset", "sound/music.ogg"):
            whole = (tmp_path / "platformer/assets" / name).read_bytes()
            for content in (b"", whole):
                (tmp_path / "platformer/assets" / name).write_bytes(content)
                game.world.assets.refresh()
                game.step(50)
        assert fl.GameObject.find("Hero").get_component(fl.Animator).is_playing
        assert fl.find_object_of_type(fl.AudioSource).is_playing
        game.errors.clear()
