"""Which rasteriser is chosen, and what happens when OpenGL cannot be had."""

import sys
import threading
from functools import cache

import numpy as np
import pytest

from footlight.assets import Sprite, Texture
from footlight.render import Backend, backend
from footlight.render.gl import probe
from footlight.render.gl.probe import Driver, find_driver


@pytest.fixture
def draw(scene, monkeypatch):
    """Draws a red square, in a process that has not yet looked for a driver. Gives who drew."""
    monkeypatch.delenv(backend.VARIABLE)
    monkeypatch.setattr(backend, "gpu", cache(backend.Gpu))
    monkeypatch.setattr(backend, "may_have_hardware", lambda: True)
    scene.add(scale=(2, 2), color=(1, 0, 0))

    def draw():
        target = np.zeros((8, 8), np.uint32)
        scene.world.service(Backend).draw(target)
        assert (target == 0xFFFF0000).sum() == 4 and (target == 0xFF000000).sum() == 60
        return scene.world.service(Backend).name

    draw.said = []
    scene.world.log.listeners.append(lambda entry: draw.said.append((entry.level, entry.text)))
    yield draw
    finish_search()


def finish_search():
    for thread in threading.enumerate():
        if thread.name == "footlight-opengl":
            thread.join()


@pytest.fixture
def offer(monkeypatch, opengl_driver):
    """Has the search find the real driver, under another name or with other settings."""

    def offer(**changes):
        monkeypatch.setattr(probe, "find_driver", lambda: opengl_driver._replace(**changes))

    offer()
    return offer


def test_auto_goes_over_to_a_hardware_driver_without_waiting(draw, opengl_driver, monkeypatch):
    asked, answer = threading.Event(), threading.Event()

    def find_slowly():
        asked.set()
        answer.wait(20)
        return opengl_driver._replace(name="Radeon")

    monkeypatch.setattr(probe, "find_driver", find_slowly)
    assert draw() == "Software" and not asked.is_set()
    assert draw() == draw() == "Software"
    answer.set()
    finish_search()
    assert draw() == "OpenGL" and not draw.said


def test_auto_leaves_a_software_driver_alone(draw, offer):
    offer(name="llvmpipe (LLVM 15.0.6, 128 bits)")
    draw(), draw(), finish_search()
    assert draw() == "Software" and not draw.said


def test_the_option_beats_the_variable_which_beats_the_setting(draw, offer, scene, monkeypatch):
    scene.world.project.settings.renderer = "opengl"
    monkeypatch.setenv(backend.VARIABLE, "Software")
    assert draw() == "Software"
    scene.world.service(Backend).choice = "opengl"
    assert draw() == "OpenGL" and not draw.said


def test_a_misspelt_variable_is_named_once(draw, scene, monkeypatch):
    scene.world.project.settings.renderer = "software"
    monkeypatch.setenv(backend.VARIABLE, "vulkan")
    assert draw() == draw() == "Software"
    ((level, text),) = draw.said
    assert level == "warning" and "'vulkan'" in text and "opengl" in text


@pytest.mark.parametrize(("choice", "levels"), [("opengl", ["warning"]), ("auto", [])])
def test_without_moderngl_it_draws_in_software(draw, scene, monkeypatch, choice, levels):
    monkeypatch.setitem(sys.modules, "moderngl", None)
    scene.world.service(Backend).choice = choice
    draw(), draw(), finish_search()
    assert draw() == "Software"
    assert [level for level, text in draw.said if "moderngl is not installed" in text] == levels


@pytest.mark.parametrize(("choice", "level"), [("opengl", "warning"), ("auto", "info")])
@pytest.mark.parametrize("settings", [None, {"backend": "broken"}])
def test_a_context_that_cannot_be_had_is_one_message(draw, offer, scene, choice, level, settings):
    offer(name="broken", settings=settings)
    scene.world.service(Backend).choice = choice
    draw(), draw(), finish_search()
    assert draw() == draw() == "Software"
    ((said, text),) = draw.said
    assert said == level and "Drawing in software" in text and "broken" in text


def test_an_image_past_the_drivers_limit_is_drawn_in_software(draw, offer, scene):
    scene.world.service(Backend).choice = "opengl"
    assert draw() == "OpenGL"
    backend.gpu().rasteriser(forced=True).pages._largest = 64
    clear = scene.add(Sprite(Texture.from_array(np.zeros((2, 100, 4), np.uint8))))
    assert draw() == "Software" and "larger than 64" in draw.said[0][1]
    clear.enabled = False
    assert draw() == "OpenGL"


@pytest.mark.parametrize(
    ("module", "reason"),
    [
        ("import os; os._exit(139)", "the driver crashed"),
        ("import time; time.sleep(60)", "the driver did not answer"),
        ("print('noise'); raise OSError('no libGL')", "no libGL"),
    ],
)
def test_a_driver_that_dies_or_hangs_takes_only_the_child(tmp_path, monkeypatch, module, reason):
    (tmp_path / "moderngl.py").write_text(module)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    if "sleep" in module:
        monkeypatch.setattr(probe, "_PATIENCE_SECONDS", 0.3)
    assert find_driver() == Driver(reason)


def test_a_built_game_looks_by_itself(opengl_driver, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "")
    assert find_driver() == opengl_driver
