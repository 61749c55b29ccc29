"""One real build, with PyInstaller, of a game that uses something of everything."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import png
import pytest

import footlight as fl
from footlight.assets import Project
from footlight_editor.build import output, player
from footlight_editor.build.content import stage_project
from footlight_editor.build.steps import build_game

SCRIPT = """
    import numpy as np
    import sortedcontainers
    import footlight as fl

    class Speed(fl.Data):
        value: float = 1.0

    @fl.system
    def rise(transform: fl.Transform, speed: Speed):
        transform.y += speed.value * fl.Time.delta_time

    @fl.compiled
    class Drift(fl.Behaviour):
        def update(self):
            self.transform.position = self.transform.position.lerp(fl.Vec2(3, 1), 0.1)

    @fl.job
    def total(values):
        return values.sum()

    class Main(fl.Behaviour):
        def update(self):
            if fl.Time.frame_count == 40:  # After all that the build itself plays.
                for kind in (Speed, Drift, fl.Rigidbody):
                    made = fl.GameObject()
                    made.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square())
                    made.add_component(kind)
                words = sortedcontainers.SortedList(fl.load("a.words").text.split())
                print(*words, total(np.ones(3)))
"""
PLUGIN = """
    import footlight as fl
    from footlight.assets import Baked

    def register(plugin):
        read = lambda source: fl.TextAsset(source.text().upper())
        bake = lambda source: Baked(".txt", read(source).text)
        plugin.add_importer(".words", fl.TextAsset, read, bake=bake)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It knows the layout of a build for Linux.")
def test_a_built_game_runs_anywhere_and_draws_the_same(write, scene_with, tmp_path, monkeypatch):
    pytest.importorskip("PyInstaller")
    root = write({"assets/game.py": SCRIPT, "assets/a.words": "b a", "plugins/words.py": PLUGIN})
    scene_with({"$type": "Main"})
    with fl.Game(root) as game:
        game.step(60)
        expected = game.render()[..., :3]
        assert not game.errors and len(np.unique(expected)) > 2
    shutil.rmtree(root / ".footlight/compiled")  # The build must find the loops by itself.
    monkeypatch.setattr(output, "COMPRESSION", zipfile.ZIP_STORED)  # It saves ten seconds.
    # Portable code would take as long again to compile, and differs only in numba's target.
    result = build_game(Project.open(root), portable=False)
    assert (result.failure, result.problems) == ("", [])

    moved = Path(result.folder).rename(tmp_path / "搬 走")
    for file in moved.rglob("*"):
        os.utime(file, (1e9, 1e9))
    before = set(moved.rglob("*"))
    shot, home = tmp_path / "shot.png", tmp_path / "home"
    command = [moved / "my game 游戏", "--headless", "--frames=60", f"--screenshot={shot}"]
    ran = subprocess.run(command, env={"HOME": str(home)}, cwd="/", capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    drawn = np.array(list(png.Reader(str(shot)).asRGB8()[2]), np.uint8)
    assert (drawn.reshape(expected.shape) == expected).all()
    log = next(home.rglob("game.log")).read_text()
    assert "A B 3.0" in log and "Compiled" not in log
    assert set(moved.rglob("*")) == before

    with zipfile.ZipFile(result.zip) as zipped:
        names = "\n".join(zipped.namelist())
    inside = names + (moved / "my game 游戏").read_bytes().decode("latin-1")
    assert not any(word in inside for word in ("footlight_editor", "pytiled", "words.py"))
    assert "QtWidgets" not in names and "libSDL2" in names
    notices = (moved / "Licences.txt").read_text()
    assert all(
        f"\n{name} " in notices for name in ("Python", "numba", "pymunk", "sortedcontainers")
    )

    write({"assets/more.py": "from math import sin\nimport collections.abc"})
    content = stage_project(Project.open(root), tmp_path / "again")
    again = player.Player(content, "Another", None)
    assert again._is_current(), "A change to the scripts should need no new player."
