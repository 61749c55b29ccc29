"""The command line. It runs in this process; `run.py startup` times the start of a new one."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

from footlight_editor.cli import main
from wide import inputs
from wide.inputs import SCENE
from wide.trial import case


def command(trial, *words, against=None, status=0):
    """Time a command, and return what it printed."""
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output), trial.step(words[0], against):
        ended = main(list(map(str, words)))
    assert ended == status, output.getvalue()[-500:]
    return output.getvalue()


def _check_run_and_profile(trial, root):
    bare, picture = inputs.parsing(root / SCENE), trial.folder / "last.png"
    command(trial, "check", root, against=bare)
    command(trial, "run", root, "--headless", "--frames", 2, "--screenshot", picture, against=bare)
    report = command(trial, "profile", root, "--frames", 5, "--json", against=bare)
    assert picture.is_file() and json.loads(report)


@case(100)
def cli_objects(trial, size):
    _check_run_and_profile(trial, inputs.project(trial, inputs.tree(size)))


@case(3)
def cli_scripts(trial, size):
    files = inputs.script_files(size)
    _check_run_and_profile(trial, inputs.project(trial, inputs.scripted(size), files))


@case(10)
def cli_assets(trial, size):
    images = inputs.image_files(trial, size)
    scenes = {f"level {n}.scene": inputs.text_of(inputs.units(4)) for n in range(size)}
    _check_run_and_profile(trial, inputs.project(trial, inputs.showing(images), images | scenes))


@case(30)
def cli_problems(trial, size):
    root = inputs.project(trial, inputs.showing(f"gone {n}.png" for n in range(size)))
    found = command(trial, "check", root, against=inputs.parsing(root / SCENE), status=1)
    assert "gone 0.png" in found


@case(10)
def cli_frames(trial, size):
    root, out = inputs.project(trial, inputs.units(8)), trial.folder / "run.flprofile"
    command(trial, "profile", root, "--frames", size, "--out", out)
    assert out.is_file()


@case(20)
def cli_analyze(trial, size):
    file = inputs.project(trial, inputs.menu(size)) / SCENE
    assert json.loads(command(trial, "analyze", file, "--json", against=inputs.parsing(file)))
