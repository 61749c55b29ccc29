"""The benchmarks run, and their checks can fail. Nothing here is timed."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return importlib.import_module


def test_every_scene_passes_its_checks(load, qapp):
    workloads = load("workloads")
    for scene in workloads.SCENES:
        times = workloads.measure(scene, 2000 if scene == "static" else 100)
        assert 0 < times["update_ms"] < times["frame_ms"]


def test_a_scene_that_is_not_drawn_fails(load, qapp, monkeypatch):
    monkeypatch.setattr("footlight.render.renderer._sources", [])
    with pytest.raises(AssertionError, match="last frame"):
        load("workloads").measure("scripts", 100)


def test_the_table_judges_the_median_of_paired_ratios(load):
    harness = load("harness")
    rows = [
        harness.Row("quick", [1, 2, 9], "peer", [2, 4, 3], target=0.6),
        harness.Row("slow", [3], "peer", [2], target=1),
        harness.Row("alone", [3], "peer", [], target=1),
    ]
    quick, slow, alone = harness.table(rows).splitlines()[2:]
    assert "0.5 (0.5 to 3)" in quick and "0.6: met" in quick
    assert "MISSED" in slow
    assert "not measured" in alone


def test_contenders_take_turns_in_alternating_order(load):
    turn = iter(range(6)).__next__
    assert load("harness").interleave({"a": turn, "b": turn}, 3) == {"a": [0, 3, 4], "b": [1, 2, 5]}


def test_the_scripting_benchmarks_pass_their_checks(load, monkeypatch):
    bench = load("bench_scripting")
    for name in ("SLEEPERS", "TASKS", "BURST"):
        monkeypatch.setattr(bench, name, 20)
    rows = [*bench.resuming(1), *bench.pooling(1), *bench.sleepers(1)]
    assert all(row.scores[0] > 0 for row in rows)


def test_the_ecs_benchmark_passes_its_checks(load, monkeypatch):
    bench = load("bench_compiled")
    for name, value in {"MILLION": 2000, "WARM_UP": 1, "FRAMES": 2}.items():
        monkeypatch.setattr(bench, name, value)
    options = load("harness").Options(1, [], None, "")
    assert all(row.scores[0] > 0 for row in bench.ecs(options))


def test_the_gpu_benchmark_passes_its_checks(load, opengl_driver, monkeypatch):
    bench = load("bench_gpu")
    monkeypatch.setattr(bench, "FRAMES", 2)
    assert all(row.ours[0] > 0 for row in bench.measure("turned", 1, opengl_driver.name, 500))
