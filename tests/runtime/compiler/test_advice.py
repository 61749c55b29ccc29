"""The profiler names the costly classes that would compile, and the sample shows the gain."""

import shutil
from pathlib import Path

import numpy as np

import footlight as fl
from footlight.hot_reload import ScriptReloader
from footlight.profiling.findings import find_faults


class Fit(fl.Behaviour):
    total: float = 0.0

    def update(self):
        for step in range(10):
            self.total += step * fl.Time.delta_time


class Unfit(Fit):
    def late_update(self):
        self.label = str(self.total)


def test_only_classes_that_would_compile_are_named(monkeypatch):
    def titles():
        return [each.title for each in find_faults(game.profiler.frames) if each.kind == "compile"]

    monkeypatch.setattr("footlight.profiling.findings._WORTH_COMPILING_MS", 0)
    with fl.Game() as game:
        for cls in (Fit, Unfit):
            fl.GameObject().add_component(cls)
        game.profiler.enabled = True
        game.step(40)
    assert titles() == ["Fit would compile"]
    monkeypatch.setattr("footlight.profiling.findings._WORTH_COMPILING_MS", 1000)
    assert titles() == []


def test_among_many_classes_the_costly_one_is_named(monkeypatch):
    monkeypatch.setattr("footlight.profiling.findings._WORTH_COMPILING_MS", 0)
    with fl.Game() as game:
        for number in range(40):
            fl.GameObject().add_component(type(f"Rare{number}", (Unfit,), {}))
        for _ in range(300):
            fl.GameObject().add_component(Fit)
        game.profiler.enabled = True
        game.step(40)
    assert "Fit would compile" in [each.title for each in find_faults(game.profiler.frames)]


def test_the_swarm_flies_alike_either_way_and_without_the_decorator(tmp_path, qapp):
    source = Path(__file__).parents[3] / "projects" / "swarm"
    root = shutil.copytree(source, tmp_path / "swarm", ignore=shutil.ignore_patterns(".footlight"))
    outcomes = []
    for way in ("compiled", "interpreted", "plain"):
        with fl.Game(root) as game:
            flock = fl.GameObject.find("Flock").get_component("Flock")
            flock.count = 300
            game.step(3)
            boid = type(flock.birds.crowd()[0].get_component("Boid"))
            if way == "interpreted":
                game.input.press("space")
            elif way == "plain":
                script = root / "assets" / "boid.py"
                script.write_text(script.read_text().replace("\n@fl.compiled", ""))
                game.world.service(ScriptReloader).reload()
            game.step(5)
            assert fl.Compiler.status(boid) == way.replace("plain", "interpreted")
            outcomes += [transforms.local_position for transforms, _ in flock.birds]
            assert not game.errors
    assert outcomes[0].shape == (300, 2)
    np.testing.assert_array_equal(outcomes[0], outcomes[1])
    np.testing.assert_array_equal(outcomes[0], outcomes[2])
