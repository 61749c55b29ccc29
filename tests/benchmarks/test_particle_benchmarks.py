"""The benchmarks of particles pass their own checks. Nothing here is timed."""

import importlib
from pathlib import Path


def test_they_pass_their_checks_at_a_small_size(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    bench = importlib.import_module("bench_particles")
    monkeypatch.setattr(bench, "PARTICLES", 6000)
    monkeypatch.setattr(bench, "SYSTEMS", 10)
    monkeypatch.setattr(bench, "TRAILS", 10)
    assert all(row.scores[0] > 0 for row in (*bench.particles(1), *bench.trails(1)))
