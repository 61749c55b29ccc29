import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QToolButton

import footlight as fl

LEFT = Qt.MouseButton.LeftButton
LISTENER = """
def update(self):
    for name in ("a", "d"):
        if fl.Input.get_key_down(name): print("down", name)
        if fl.Input.get_key_up(name): print("up", name)
"""


@pytest.fixture
def editor(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor(LISTENER))
    editor.show_panel("game")
    qtbot.wait(1)
    return editor


@pytest.fixture
def panel(editor):
    return editor.context.panels["game"]


@pytest.fixture
def heard(editor, console):
    """Steps a frame, and gives the key events that scripts have seen so far."""

    def after_a_step():
        editor.run("play.step")
        return [line.split(": ")[1] for line in console(editor)]

    return after_a_step


def middle_colour(view):
    return view.grab().toImage().pixelColor(view.rect().center()).name()


def test_it_previews_edits_and_shows_the_running_game(editor, panel):
    def paint_background(colour):
        camera = editor.document.find("Main Camera").get_component(fl.Camera)
        editor.document.set(camera, "background", fl.Color(*colour))

    paint_background((1, 0, 0, 1))
    assert middle_colour(panel.view) == "#ff0000"
    editor.run("play.step")
    paint_background((0, 1, 0, 1))
    assert middle_colour(panel.view) == "#00ff00"
    editor.document.find("Main Camera").get_component(fl.Camera).background = (0, 0, 1, 1)
    editor.run("play.step")
    assert middle_colour(panel.view) == "#0000ff"
    editor.run("play.stop")
    assert middle_colour(panel.view) == "#ff0000"


def test_a_held_key_is_released_once_when_another_panel_is_clicked(qtbot, editor, panel, heard):
    heard()
    qtbot.keyPress(panel.view, Qt.Key.Key_A)
    assert heard() == ["down a"]
    other = editor.show_panel("console")
    qtbot.mouseClick(other.search, LEFT)
    assert heard() == ["down a", "up a"]
    qtbot.keyRelease(other.search, Qt.Key.Key_A)
    qtbot.mouseClick(panel.view, LEFT)
    qtbot.keyRelease(panel.view, Qt.Key.Key_A)
    assert heard() == ["down a", "up a"]


def test_a_press_and_release_between_two_frames_are_each_seen_once(qtbot, panel, heard):
    heard()
    qtbot.keyClick(panel.view, Qt.Key.Key_A)
    heard()
    assert heard() == heard() == ["down a", "up a"]


def test_the_game_gets_the_editors_keys_but_for_those_of_play(qtbot, editor, panel, heard):
    ran = []
    heard()
    editor.context.action_ran.connect(ran.append)
    for key in (Qt.Key.Key_D, Qt.Key.Key_S, Qt.Key.Key_N):
        qtbot.keyClick(panel.view, key, Qt.KeyboardModifier.ControlModifier)
    assert not ran and "down d" in heard()
    qtbot.keyClick(panel.view, Qt.Key.Key_P, Qt.KeyboardModifier.ControlModifier)
    assert editor.game is None


@pytest.mark.parametrize("shape", ["Free aspect", "4:3", "9:16", "320 x 180", "1920 x 1080"])
def test_the_mouse_aims_at_the_same_world_point_in_every_shape(qtbot, editor, panel, shape):
    panel.shapes.setCurrentText(shape)
    editor.run("play.step")
    area = panel.view.picture_area()
    place = area.center() + QPointF(area.height() / 8, -area.height() / 4)
    qtbot.mouseClick(panel.view, LEFT, pos=place.toPoint())
    editor.run("play.step")
    camera = editor.document.find("Main Camera").get_component(fl.Camera)
    x, y = camera.screen_to_world_point(fl.Input.mouse_position)
    assert (x, y) == pytest.approx((1.25, 2.5), abs=0.05)


def test_shapes_give_the_game_their_ratio_or_size(editor, panel):
    editor.run("play.step")
    panel.shapes.setCurrentText("1920 x 1080")
    assert (fl.Screen.width, fl.Screen.height) == (1920, 1080)
    panel.shapes.setCurrentText("4:3")
    assert fl.Screen.height == panel.view.height()
    assert fl.Screen.width == pytest.approx(fl.Screen.height * 4 / 3, abs=1)


def test_the_button_maximises_and_restores(qtbot, editor, panel):
    button, before = panel.findChild(QToolButton, "game.maximise"), panel.size()
    qtbot.mouseClick(button, LEFT)
    qtbot.waitUntil(lambda: panel.width() == editor.window.width() and panel.height() > 600)
    qtbot.mouseClick(button, LEFT)
    qtbot.waitUntil(lambda: panel.size() == before)


def test_maximise_on_play_lasts_as_long_as_play(editor):
    editor.run("game.maximise_on_play")
    editor.run("play.start")
    assert editor.window.maximised
    editor.run("play.stop")
    assert not editor.window.maximised


def test_play_brings_the_view_to_the_front_and_stop_what_it_covered(editor, panel):
    covered = editor.show_panel("code")
    editor.run("play.start")
    assert panel.view.hasFocus() and not covered.isVisible()
    editor.run("play.stop")
    assert covered.isVisible()


def test_the_stats_overlay_counts_what_is_drawn(qtbot, editor, panel):
    editor.run("play.step")
    for x in (0, 1, 1000):
        sprite = fl.GameObject(position=(x, 0))
        sprite.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square())
    editor.run("play.step")
    plain = panel.view.grab().toImage()
    qtbot.mouseClick(panel.findChild(QToolButton, "game.stats"), LEFT)
    assert panel.view.grab().toImage() != plain
    stats = panel.view.stats()
    assert (stats["Objects"], stats["Sprites"], stats["Batches"]) == ("5", "2", "1")
