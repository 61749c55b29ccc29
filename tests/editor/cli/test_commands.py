import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMainWindow

from footlight.assets import Project
from footlight_editor import system
from footlight_editor.cli import main
from footlight_editor.model.projects import templates

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack these.")


def footlight(*words):
    return main([str(word) for word in words])


@pytest.mark.parametrize("template", templates())
def test_every_template_makes_a_project_that_runs_cleanly(tmp_path, capsys, template):
    folder = tmp_path / "Jo's new 游戏"
    assert footlight("new", folder, "--template", template) == 0
    assert Project.open(folder).settings.name == folder.name
    assert not [*folder.rglob("__pycache__"), *folder.rglob(".footlight")]
    capsys.readouterr()
    assert footlight("run", folder, "--headless", "--frames", 30) == 0
    assert capsys.readouterr().err == ""


def test_a_new_project_points_vs_code_at_the_engine(project_dir):
    settings = json.loads((project_dir / ".vscode/settings.json").read_text())
    assert settings["python.defaultInterpreterPath"] == sys.executable
    folders = settings["python.analysis.extraPaths"]
    assert any(Path(folder, "footlight/py.typed").exists() for folder in folders)


def test_new_never_touches_what_is_there(tmp_path, capsys):
    (tmp_path / ".gitignore").write_text("mine")
    assert footlight("new", tmp_path) == 0
    assert (tmp_path / ".gitignore").read_text() == "mine"
    assert footlight("new", tmp_path) == 2
    assert "not empty" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["new", "x", "--template", "../tests"], "no template '../tests'. Choose from empty"),
        (["new", "footlight.toml"], "cannot be made"),
        (["run", "assets"], "not a project"),
        (["nowhere"], "not a project"),
        (["run", ".", "--headless", "--scene", "gone.scene"], "gone.scene"),
        (["run", ".", "--headless", "--screenshot", "shot.txt"], "shot.txt"),
    ],
)
def test_unusable_input_is_named_with_status_two(project_dir, monkeypatch, capsys, words, message):
    monkeypatch.chdir(project_dir)
    assert footlight(*words) == 2
    error = capsys.readouterr().err
    assert message in error and "Traceback" not in error


@pytest.mark.parametrize("frames", ["0", "-1", "many"])
def test_a_bad_frame_count_is_refused(project_dir, frames):
    with pytest.raises(SystemExit) as exit:
        footlight("run", project_dir, "--frames", frames)
    assert exit.value.code == 2


def test_a_script_that_raises_gives_status_one_and_its_line(with_actor, capsys):
    folder = with_actor("def update(self):\n    print('frame')\n    1 / 0")
    assert footlight("run", folder, "--headless", "--frames", 2) == 1
    out, error = capsys.readouterr()
    assert out == "frame\n" * 2
    assert "assets/actor.py:6: ZeroDivisionError" in error and "runtime" not in error


def test_sys_exit_ends_a_run_and_hides_no_error(with_actor):
    folder = with_actor("def start(self): 1 / 0\ndef update(self): raise SystemExit")
    assert footlight("run", folder, "--headless", "--frames", 2) == 1


@pytest.mark.parametrize("options", [["--headless"], []])
def test_run_saves_the_last_frame_of_the_chosen_scene(project_dir, tmp_path, options):
    camera = {"$type": "fl.Camera", "background": [0, 1, 0, 1]}
    scene = {"format": 1, "objects": [{"id": "c", "name": "Camera", "components": [camera]}]}
    (project_dir / "assets/green.scene").write_text(json.dumps(scene))
    shot = tmp_path / "shot.png"
    words = ["--scene", "assets/green.scene", "--frames", 2, "--screenshot", shot, *options]
    assert footlight("run", project_dir, *words) == 0
    assert QImage(str(shot)).pixelColor(5, 5).name() == "#00ff00"


def test_the_editor_opens_the_sample_first_and_after_that_the_last_project(
    project_dir, tmp_path, monkeypatch
):
    monkeypatch.setattr("footlight_editor.app.launch.user_documents_path", lambda: tmp_path)
    titles = []

    def run_briefly():
        [window] = [w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow)]
        titles.append(window.windowTitle())

    monkeypatch.setattr(QApplication, "exec", run_briefly)
    assert footlight() == footlight(project_dir) == footlight() == 0
    names = [title.split(" - ")[1] for title in titles]
    assert names == ["Shooter", project_dir.name, project_dir.name]


@linux_only
@pytest.mark.parametrize(
    ("variables", "unloadable", "message"),
    [
        ({}, "", "xvfb-run"),
        ({"DISPLAY": "nonsense"}, "", "footlight: "),
        ({"QT_QPA_PLATFORM": "nonsense"}, "", "footlight: "),
        ({"DISPLAY": "nonsense"}, "libxcb-icccm.so.4", "libxcb-icccm.so.4"),
        ({"DISPLAY": "nonsense"}, "libEGL.so.1", "Install them with"),
    ],
)
def test_no_way_to_a_window_is_a_message_and_no_abort(
    project_dir, tmp_path, variables, unloadable, message
):
    ways = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in ways}
    if unloadable:
        (tmp_path / unloadable).write_text("")
        environment["LD_LIBRARY_PATH"] = str(tmp_path)
    command = [sys.executable, "-m", "footlight_editor", str(project_dir)]
    result = subprocess.run(
        command, env=environment | variables, capture_output=True, text=True, timeout=60
    )
    assert result.returncode == 2
    assert message in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("installer", "cure"),
    [
        ("apt-get", "sudo apt-get install libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install libglvnd-egl xcb-util-cursor"),
    ],
)
def test_a_missing_library_gets_the_command_that_installs_all_that_lack(
    project_dir, monkeypatch, capsys, installer, cure
):
    def lacking():
        raise ImportError("libEGL.so.1: cannot open shared object file: No such file or directory")

    monkeypatch.setattr("footlight_editor.cli.edit.start_qt", lacking)
    monkeypatch.setattr(system, "_loads", lambda name: "EGL" not in name and "cursor" not in name)
    monkeypatch.setattr("shutil.which", lambda name: name == installer)
    assert footlight(project_dir) == 2
    assert capsys.readouterr().err.rstrip().endswith(cure)


def test_output_in_a_narrow_encoding_escapes_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert footlight("new", tmp_path / "游戏") == 0
    pipe.flush()
    assert rb"\u6e38\u620f" in pipe.buffer.getvalue()
