import json

import pytest

from footlight.ui import builders
from footlight_editor.cli import main
from footlight_editor.model.projects import create_project


@pytest.fixture
def sample(tmp_path):
    return create_project(tmp_path / "bag 背包", "inventory") / "assets"


@pytest.fixture
def run(capsys):
    def run_command(*words):
        status = main(["analyze", *map(str, words)])
        return status, *capsys.readouterr()

    return run_command


def write(file, records):
    file.write_text(json.dumps({"format": 1, "objects": records}), encoding="utf-8-sig")
    return file


def test_the_report_has_the_draw_calls_of_the_game_and_changes_no_file(sample, run):
    (sample / "scripts/bag.py").write_text("raise SystemExit('Scripts must not run.')")
    before = {file: file.stat().st_mtime_ns for file in sample.parent.rglob("*")}
    status, out, _ = run(sample / "wasteful.scene", "--json")
    assert before == {file: file.stat().st_mtime_ns for file in sample.parent.rglob("*")}
    report = json.loads(out)
    (canvas,) = report["canvases"]
    assert status == 0 and report["batch_count"] == len(canvas["batches"]) > 30
    assert {"atlas", "rect_mask", "invisible", "raycast", "camera"} <= {
        advice["kind"] for advice in canvas["advice"]
    }
    nested = next(b for b in canvas["batches"] if b["reason"] == "canvas_injection_index")
    assert nested["culprit"] == "Canvas/Purse" and report["overdraw"]["peak"] > 5


def test_max_batches_makes_it_a_check(sample, run):
    status, out, err = run(sample / "main.scene", "--max-batches", 5)
    assert status == 1 and "more than the 5 allowed" in err and "needs another texture" in out
    assert run(sample / "main.scene", "--max-batches", 20)[::2] == (0, "")


def test_a_prefab_with_no_canvas_is_put_on_one_and_names_stay_text(tmp_path, run):
    records = builders.records("button")
    records[0]["name"] = "Go {0}\x1b[2J\n"
    status, out, _ = run(write(tmp_path / "Button.PREFAB", records))
    assert status == 0 and "has no Canvas" in out
    assert "Go {0}\\x1b[2J\\n: 2 batches" in out


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_prefab_with_no_canvas_is_drawn_on_the_screen_that_is_asked_for(tmp_path, run, wrapped):
    records = builders.records("button")
    if wrapped:
        records[0]["parent"] = "plain"
        records.insert(0, {"id": "plain", "name": "Plain"})
    file = write(tmp_path / "Button.prefab", records)
    small, large = (
        json.loads(run(file, "--json", "--screen", size)[1]) for size in ("400x200", "800x400")
    )
    assert small["batch_count"] == 2 and small["overdraw"]["peak"] >= 2
    assert small["overdraw"]["mean"] == pytest.approx(4 * large["overdraw"]["mean"], abs=0.003)


def test_a_scene_with_no_ui_says_so(project_dir, run):
    assert run(project_dir / "assets/main.scene") == (0, "There is no active Canvas.\n", "")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [("a.scene", None, "cannot be read"), ("a.scene", "{\n]", ":2:"), ("a.png", "", ".scene")],
)
def test_unusable_files_are_refused(tmp_path, run, name, text, words):
    if text is not None:
        (tmp_path / name).write_text(text)
    status, out, err = run(tmp_path / name)
    assert (status, out) == (2, "") and name in err and words in err
