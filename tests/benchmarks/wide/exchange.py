"""Bringing content in from Unity and Tiled, and gathering a game's files for a build.

Packing Python itself takes the same for any project, so it is left out.
"""

import json
import math
from contextlib import closing

import bench_tiled
import bench_unity
import numpy as np
import pytiled_parser

import footlight as fl
from footlight.assets import Project
from footlight_editor.build.content import stage_project
from wide import inputs
from wide.commands import command
from wide.trial import Baseline, case


def _unity(trial, size, make):
    scene, root = bench_unity.write_source(trial.folder / "unity", make, size), trial.folder / "new"
    bare = Baseline("yaml.CBaseLoader", lambda: bench_unity.load_with_libyaml(scene))
    command(trial, "import", scene, root, against=bare)
    assert len(json.loads((root / "assets/Level.scene").read_bytes())["objects"]) == size


@case(10, memory=True)
def unity_objects(trial, size):
    _unity(trial, size, bench_unity.plain_object)


@case(10)
def unity_instances(trial, size):
    _unity(trial, size, bench_unity.instance)


def _tiled(trial, side, objects):
    file, root = trial.folder / "level.tmx", inputs.project(trial)
    bench_tiled.write_map(file, side, "csv", objects)
    (trial.folder / "set.tsx").write_text(bench_tiled.TILESET)
    (trial.folder / "set.png").write_bytes(inputs.png(trial, np.full((128, 128), 0xFF00FF00)))
    bare = Baseline("pytiled-parser", lambda: pytiled_parser.parse_map(file))
    command(trial, "import", file, root, against=bare)
    game = trial.game(root)
    (path,) = game.world.assets.paths(endings=(".tmx",))
    with trial.step("load and instantiate", bare):
        made = fl.instantiate(fl.load(path))
    assert len(made.get_components_in_children(fl.SpriteRenderer)) == objects


@case(2000, memory=True)
def tiled_cells(trial, size):
    _tiled(trial, math.isqrt(size), 1)


@case(20)
def tiled_objects(trial, size):
    _tiled(trial, 10, size)


@case(10)
def build_content(trial, size):
    """Images, scripts, and text files of which a script names every other one."""
    images = inputs.image_files(trial, size)
    notes = {f"notes {n}/note {n}.txt": f"Note {n}" for n in range(size)}
    naming = {"reader.py": f"NOTES = {[f'assets/{path}' for path in notes][::2]}"}
    files = images | notes | naming | inputs.script_files(size // 5)
    root, folder = inputs.project(trial, inputs.showing(images), files), trial.folder / "staged"
    project = Project.open(root)
    trial.enter(closing(project.assets)).paths()
    bare = Baseline("reading each", lambda: [(root / "assets" / p).read_bytes() for p in files])
    with trial.step("gather", bare):
        stage_project(project, folder)
    assert len(list(folder.rglob("*.txt"))) == size // 2
