"""The editor and the player on OpenGL, in real windows under Xvfb. The editor runs this file."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

import footlight as fl
from footlight.player.window import open_window
from footlight.render import Backend
from footlight_editor.model.projects import create_project


def channels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(int)


def assert_alike(opengl, software):
    assert len(np.unique(software[..., 1])) > 50, "There is no picture."
    assert (abs(opengl - software).max(axis=2) > 6).mean() < 0.001


@pytest.fixture
def on_screen(opengl_driver, _warm_kernels, tmp_path):
    """Runs Python on a display of its own, with a copy of the inventory sample as last argument."""
    if not shutil.which("xvfb-run"):
        stop = pytest.fail if os.environ.get("FOOTLIGHT_REQUIRE_OPENGL") else pytest.skip
        stop("Xvfb is not installed.")
    create_project(tmp_path / "game", "inventory")

    def run(*arguments):
        screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24 -noreset"]
        command = [*screen, sys.executable, "-P", *arguments, tmp_path / "game"]
        variables = os.environ | {"QT_QPA_PLATFORM": "xcb", "FOOTLIGHT_RENDERER": ""}
        result = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=150)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout + result.stderr

    return run


def test_both_views_and_the_player_draw_with_opengl_docked_floated_and_playing(on_screen):
    assert on_screen(__file__).count("alike") == 8


def test_the_run_command_takes_a_renderer(on_screen, tmp_path):
    for name in ("opengl", "software"):
        options = "--frames", "1", "--renderer", name, "--screenshot", tmp_path / f"{name}.png"
        assert "in software" not in on_screen("-m", "footlight_editor", "run", *options)
    opengl, software = (channels(QImage(tmp_path / f"{n}.png")) for n in ("opengl", "software"))
    assert_alike(opengl, software)
    assert (opengl != software).any(), "One rasteriser drew both: no two round alike."


def test_a_built_game_survives_asking_every_driver_of_a_desktop(on_screen, opengl_driver):
    asking = "import sys, footlight.render.gl.probe as p; sys.frozen = True; print(p.find_driver())"
    assert opengl_driver.name in on_screen("-c", asking)


def compare_on_screen(editor, panel):
    """Grab what the display shows of a panel's view, as each rasteriser draws it."""
    view, pictures = editor.show_panel(panel).view, []
    QTest.qWait(150)  # Docks take a few turns of the event loop to settle.
    for choice in ("opengl", "software"):
        editor.context.project.settings.renderer = choice
        editor.context.settings_changed.emit()
        assert QTest.qWaitForWindowExposed(view.window())
        QTest.qWait(60)
        view.repaint()
        assert editor.document.world.service(Backend).name.lower() == choice
        corner = view.mapToGlobal(view.rect().topLeft())
        shot = view.screen().grabWindow(0, *corner.toTuple(), *view.size().toTuple())
        pictures.append(channels(shot.toImage()))
    assert_alike(*pictures)
    editor.context.project.settings.renderer = "opengl"
    print("alike")


def drive_editor(project):
    from footlight_editor.app.editor import Editor

    with Editor(project) as editor:
        editor.context.kernels.wait()
        for panel in ("scene", "game"):
            compare_on_screen(editor, panel)
            dock = editor.window.docks[panel]
            dock.setFloating(True)
            dock.setGeometry(100, 100, 900, 600)
            compare_on_screen(editor, panel)
            dock.setFloating(False)
            compare_on_screen(editor, panel)
        editor.run("play.toggle")
        QTest.qWait(100)
        editor.window.docks["game"].setFloating(True)
        QTest.qWait(100)
        assert editor.game.world.service(Backend).name == "OpenGL" and not editor.game.errors
        editor.run("play.pause")
        compare_on_screen(editor, "game")


def drive_player(project):
    with fl.Game(project) as game, open_window(game) as window:
        backend, pictures = game.world.service(Backend), []
        window.frame(0.01)
        for choice in ("opengl", "software"):
            backend.choice = choice
            window.draw()
            assert backend.name.lower() == choice
            pictures.append(channels(window.screen().grabWindow(window.winId()).toImage()))
    assert_alike(*pictures)
    print("alike")


if __name__ == "__main__":
    drive_editor(sys.argv[1])
    drive_player(sys.argv[1])
