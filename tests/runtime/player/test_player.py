import os
import subprocess
import sys

import numpy as np
import png
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QGuiApplication, QImage, QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

import footlight as fl
from footlight.input import KEYS
from footlight.player import log_file, play
from footlight.player.events import InputForwarder
from footlight.player.keys import key_name
from footlight.player.loop import Pacer
from footlight.player.window import open_window

PLAIN = Qt.KeyboardModifier.NoModifier


class Drift(fl.Behaviour):
    last_frame: int = 0

    def awake(self):
        self.frames = 0

    def update(self):
        self.frames += 1
        self.transform.x += fl.Time.delta_time
        if self.frames == self.last_frame:
            fl.Application.quit()


@pytest.fixture
def game(qapp):
    with fl.Game() as game:
        game.project.settings.window.width, game.project.settings.window.height = 120, 80
        game.resize(120, 80)
        fl.GameObject("Camera").add_component(fl.Camera, background=(0, 0, 1, 1))
        ship = fl.GameObject("Ship", position=(0, 2), rotation=30)
        ship.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square(), color=(1, 0.5, 0, 1))
        yield game


@pytest.fixture
def window(game):
    with open_window(game) as window:
        window.frame(0.01)
        yield window


def shown(window):
    image = window.screen().grabWindow(window.winId()).toImage()
    image.convertTo(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)


def key_event(down, key, place=0, modifiers=PLAIN, repeat=False):
    kind = QEvent.Type.KeyPress if down else QEvent.Type.KeyRelease
    return QKeyEvent(kind, key, modifiers, place, place, 0, "", repeat)


def test_the_window_shows_the_game_and_follows_its_size(game, window):
    assert np.array_equal(shown(window), game.render())
    window.resize(201, 99)
    window.frame(0.01)
    assert fl.Camera.main.aspect == 201 / 99
    assert np.array_equal(shown(window), game.render())


def test_a_screen_of_another_format_shows_the_same(game, window, monkeypatch):
    monkeypatch.setattr("footlight.player.window._OUR_FORMATS", ())
    fl.GameObject.find("Ship").transform.x = 3
    window.frame(0.01)
    assert np.array_equal(shown(window), game.render())


def test_a_dense_screen_gets_all_of_its_pixels():
    code = """
import footlight as fl
from footlight.player.window import open_window
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
with fl.Game() as game, open_window(game) as window:
    window.resize(200, 100)
    window.frame(0.01)
    QTest.mouseMove(window, QPoint(20, 10))
    window.frame(0.01)
    print(*game.render().shape[:2], *fl.Input.mouse_position)
"""
    environment = os.environ | {"QT_SCALE_FACTOR": "1.5"}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert said.split() == ["150", "300", "30.0", "135.0"]


def test_keys_and_the_mouse_reach_scripts(window):
    QTest.keyPress(window, Qt.Key.Key_Right)
    QTest.keyClick(window, Qt.Key.Key_Space)
    QTest.mousePress(window, Qt.MouseButton.RightButton, pos=QPoint(30, 10))
    place, buttons, phase = QPointF(30, 10), Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(place, place, QPoint(), QPoint(0, -240), buttons, PLAIN, phase, False)
    QGuiApplication.sendEvent(window, wheel)
    window.frame(0.01)
    assert fl.Input.get_axis_raw("Horizontal") == 1
    assert fl.Input.get_key_down("space") and fl.Input.get_key_up("space")
    assert fl.Input.get_mouse_button(1)
    assert (fl.Input.mouse_position, fl.Input.mouse_scroll_delta) == ((30, 70), (0, -2))
    QTest.keyRelease(window, Qt.Key.Key_Right)
    QTest.mouseRelease(window, Qt.MouseButton.RightButton, pos=QPoint(30, 10))
    window.frame(0.01)
    assert not fl.Input.any_key


def test_auto_repeat_is_ignored(window):
    QTest.keyPress(window, Qt.Key.Key_A)
    window.frame(0.01)
    for down in (False, True):
        QGuiApplication.sendEvent(window, key_event(down, Qt.Key.Key_A, repeat=True))
    window.frame(0.01)
    assert fl.Input.get_key("a")
    assert not (fl.Input.get_key_down("a") or fl.Input.get_key_up("a"))


def test_a_key_is_released_whatever_shift_has_made_of_it(window):
    QGuiApplication.sendEvent(window, key_event(True, Qt.Key.Key_3, place=12))
    window.frame(0.01)
    assert fl.Input.get_key("3")
    QGuiApplication.sendEvent(window, key_event(False, Qt.Key.Key_section, place=12))
    window.frame(0.01)
    assert not fl.Input.any_key


def test_losing_focus_releases_everything_once(game, qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    InputForwarder(widget).game = game
    qtbot.keyPress(widget, Qt.Key.Key_W)
    game.step()
    assert fl.Input.get_key("w")
    QGuiApplication.sendEvent(widget, QFocusEvent(QEvent.Type.FocusOut))
    game.step()
    assert fl.Input.get_key_up("w") and not fl.Input.any_key
    qtbot.keyRelease(widget, Qt.Key.Key_W)
    game.step()
    assert not fl.Input.get_key_up("w")


def test_every_key_gets_a_name_that_games_know():
    names = {key_name(key_event(True, key.value)) for key in Qt.Key} - {None}
    assert {name for name in names if len(name) > 1} <= KEYS
    assert {"a", "7", "f12", "left shift", "return", "page up", "é"} <= names
    keypad = Qt.KeyboardModifier.KeypadModifier
    assert key_name(key_event(True, Qt.Key.Key_7, modifiers=keypad)) == "[7]"
    assert key_name(key_event(True, Qt.Key.Key_Left, modifiers=keypad)) == "left"


@pytest.mark.skipif(sys.platform != "linux", reason="The scan codes are X11's.")
def test_keys_are_told_apart_by_their_place():
    assert key_name(key_event(True, Qt.Key.Key_Shift, place=62)) == "right shift"
    assert key_name(key_event(True, ord("Ц"), place=25)) == "w"


@pytest.mark.parametrize("headless", [True, False])
def test_play_stops_after_its_frames_or_when_the_game_quits(game, headless):
    drift = fl.GameObject().add_component(Drift, last_frame=5)
    play(game, frames=3, headless=headless)
    assert drift.frames == 3
    play(game, headless=headless)
    assert drift.frames == 5
    assert not [each for each in QGuiApplication.allWindows() if each.title() == "Untitled"]


def test_closing_the_window_ends_play(game):
    class Closer(fl.Behaviour):
        def update(self):
            [window] = (w for w in QGuiApplication.allWindows() if w.title() == "Untitled")
            window.close()

    holder = fl.GameObject()
    drift = holder.add_component(Drift)
    holder.add_component(Closer)
    play(game, frames=50)
    assert (drift.frames, game.errors) == (1, [])


def test_a_headless_screenshot_shows_the_last_frame(game, tmp_path):
    ship, file = fl.GameObject.find("Ship"), tmp_path / "新 shots" / "Last.PNG"
    ship.add_component(Drift)
    play(game, frames=120, screenshot=file, headless=True)
    assert ship.transform.x == pytest.approx(2)
    rows = png.Reader(bytes=file.read_bytes()).asRGBA8()[2]
    assert np.array_equal(np.array(list(rows)).reshape(80, 120, 4), game.render())


def test_a_bad_screenshot_name_is_refused_before_the_run(game, tmp_path):
    drift = fl.GameObject().add_component(Drift)
    with pytest.raises(fl.FootlightError, match=r"shot\.txt.*\.png"):
        play(game, frames=1, screenshot=tmp_path / "shot.txt", headless=True)
    assert drift.frames == 0


def test_the_pacer_keeps_time_and_never_hurries():
    now = 0.0

    def oversleep(seconds):
        nonlocal now
        now += seconds + 0.001

    pacer, steps = Pacer(lambda: now, oversleep), []
    for work in (0.004, 0.010, 0.100, 0.004, 0.004):
        steps.append(pacer.wait(50))
        now += work
    assert steps == pytest.approx([0.02, 0.02, 0.02, 0.101, 0.02])


def test_keys_and_scripts_switch_full_screen(game, window):
    def state_after_a_frame():
        window.frame(0.01)
        return window.windowState() == Qt.WindowState.WindowFullScreen, fl.Screen.full_screen

    QTest.keyClick(window, Qt.Key.Key_F11)
    assert state_after_a_frame() == (True, True)
    QTest.keyPress(window, Qt.Key.Key_Return, Qt.KeyboardModifier.AltModifier)
    assert state_after_a_frame() == (False, False) and not fl.Input.get_key("return")
    fl.Screen.full_screen = True
    assert state_after_a_frame() == (True, True)
    assert not window.icon().isNull()


def test_the_log_file_has_a_limit_and_keeps_the_last_run(tmp_path, monkeypatch):
    monkeypatch.setattr(log_file, "MOST_CHARACTERS", 10)
    for text in ("first", "错误 and much more"):
        log = log_file.LogFile(tmp_path / "logs/game.log")
        with log.file:
            print(text, file=log_file.Copying(None, log))
    assert (tmp_path / "logs/game-previous.log").read_text() == "first\n"
    assert (
        (tmp_path / "logs/game.log").read_text("utf-8").startswith("错误 and muc\nThe log is full")
    )
