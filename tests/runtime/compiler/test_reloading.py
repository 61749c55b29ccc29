"""Compiled scripts in a project: the cache, the background, and hot reload."""

import subprocess
import sys
import time

import pytest

import footlight as fl
from footlight.hot_reload import ScriptReloader

MOVER = """
import tuning
from tuning import push

@fl.compiled
class Mover(fl.Behaviour):
    speed: float = 1.0
    _total: float = 0.0

    def update(self):
        self._total += push(self.speed) + tuning.BONUS
"""
TUNING = "BONUS = 100.0\ndef push(speed):\n    return speed * 2.0\n"


@pytest.fixture
def project(folder):
    folder.script("mover.py", MOVER)
    folder.write("tuning.py", TUNING)
    folder.actor("Mover", speed=3.0)
    return folder


def mover():
    return fl.GameObject.find("Actor").get_component("Mover")


def gain(game, script):
    before = script._total
    game.step()
    return script._total - before


def save(game, project, name, text):
    (project.script if name == "mover.py" else project.write)(name, text)
    game.world.service(ScriptReloader).reload()


def test_an_edit_to_a_helper_or_a_constant_counts_now_and_after_a_restart(project):
    with fl.Game(project.root) as game:
        assert gain(game, mover()) == 106
        save(game, project, "tuning.py", TUNING.replace("100", "200"))
        assert gain(game, mover()) == 206
        save(game, project, "tuning.py", TUNING.replace("100", "200").replace("* 2.0", "* 5.0"))
        assert gain(game, mover()) == 215
        assert fl.Compiler.status(type(mover())) == "compiled"
        assert not game.errors
    cache = project.root / ".footlight" / "compiled"
    assert len(list(cache.glob("Mover_update.*.py"))) == 2, "A constant needs no new loop."
    # In a game that someone watches, only code from the cache is there on the first frame.
    restart = (
        "import sys, footlight as fl; game = fl.Game(sys.argv[1]); game.world.interactive = True;"
        "game.step(); m = fl.GameObject.find('Actor').get_component('Mover');"
        "print(m._total, fl.Compiler.status(type(m)))"
    )
    done = subprocess.run([sys.executable, "-c", restart, project.root], capture_output=True)
    assert done.stdout.split() == [b"215.0", b"compiled"], done.stderr


def test_a_watched_game_runs_interpreted_while_another_process_compiles(project):
    project.write("tuning.py", TUNING.replace("2.0", "7.0"))
    with fl.Game(project.root) as game:
        game.world.interactive = True
        assert gain(game, mover()) == 121
        assert fl.Compiler.status(type(mover())) == "compiling"
        deadline = time.monotonic() + 120
        while fl.Compiler.status(type(mover())) == "compiling" and time.monotonic() < deadline:
            time.sleep(0.02)
            assert gain(game, mover()) == 121
        assert fl.Compiler.status(type(mover())) == "compiled"


def test_a_reload_carries_columns_by_name_even_without_python_objects(project):
    edited = MOVER.replace(
        "speed: float = 1.0", "new: int = 9\n    pace: int = fl.field(1, formerly='speed')"
    )
    with fl.Game(project.root) as game:
        crowd = fl.instantiate_many(mover().game_object, 50)
        game.step()
        fl.Compiler.enabled = False
        save(game, project, "mover.py", edited.replace("self.speed", "self.pace + self.new"))
        script = crowd[20].get_component("Mover")
        assert (script.pace, script.new, script._total) == (3, 9, 106)
        assert gain(game, script) == 124
        assert not hasattr(script, "speed")
        assert not game.errors


def test_a_crowd_gets_a_python_callback_that_a_reload_adds(project):
    with fl.Game(project.root) as game:
        crowd = fl.instantiate_many(mover().game_object, 5)
        save(
            game, project, "mover.py", MOVER + "    def on_reload(self):\n        self.speed = 8\n"
        )
        assert [each.get_component("Mover").speed for each in crowd] == [8] * 5


def test_the_decorator_can_be_removed_and_added_in_a_running_game(project):
    with fl.Game(project.root) as game:
        crowd = fl.instantiate_many(mover().game_object, 5)
        game.step()
        save(game, project, "mover.py", MOVER.replace("@fl.compiled\n", ""))
        script = crowd[3].get_component("Mover")
        assert vars(script)["_total"] == 106
        assert gain(game, script) == 106
        script.speed = 4
        save(game, project, "mover.py", MOVER)
        assert gain(game, script) == 108
        assert (script._total, fl.Compiler.status(type(script))) == (320, "compiled")
        assert not game.errors


def test_a_damaged_cache_is_mended(project):
    with fl.Game(project.root) as game:
        game.step()
    (file,) = (project.root / ".footlight" / "compiled").glob("*.py")
    whole = file.read_bytes()
    file.write_text("raise SystemExit")
    with fl.Game(project.root) as game:
        assert gain(game, mover()) == 106
    assert file.read_bytes() == whole
