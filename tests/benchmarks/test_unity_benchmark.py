"""The Unity benchmark runs, and passes its own checks. Nothing here is timed."""

import importlib
from pathlib import Path


def test_both_cases_run(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    options = importlib.import_module("harness").Options(1, (), None, "")
    rows = list(importlib.import_module("bench_unity").run(options, sizes=(20,)))
    assert [len(row.scores) for row in rows] == [1, 1]
