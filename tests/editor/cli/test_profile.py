import json

import pytest

from footlight.profiling.captures import open_capture
from footlight_editor.cli import main

SCRIPT = """import footlight as fl

class Hog(fl.Behaviour):
    def update(self):
        print("noise")
        bytes(100_000)
"""


@pytest.fixture
def profile(project_dir, capsys):
    (project_dir / "assets" / "hog.py").write_text(SCRIPT)
    objects = [{"id": n, "name": n, "components": [{"$type": n}]} for n in ("fl.Camera", "Hog")]
    (project_dir / "assets" / "main.scene").write_text(
        json.dumps({"format": 1, "objects": objects})
    )
    settings = (project_dir / "footlight.toml").read_text(encoding="utf-8")

    def run(*options, toml=""):
        (project_dir / "footlight.toml").write_text(f"{settings}\n{toml}", encoding="utf-8")
        status = main(["profile", str(project_dir), "--frames", "40", *map(str, options)])
        return status, *capsys.readouterr()

    return run


def test_the_table_names_the_script_its_line_and_the_finding(profile):
    status, out, _ = profile("--deep", "Hog.update")
    assert status == 0
    assert "1. Hog.update allocates on every frame (assets/hog.py:4)" in out
    (line,) = [line for line in out.splitlines() if line.startswith("assets/hog.py:6")]
    assert "100 kB" in line
    assert line.endswith("bytes(100_000)")


def test_json_is_all_that_reaches_stdout(profile):
    status, out, err = profile("--json")
    report = json.loads(out)
    markers = {row["name"]: row for row in report["markers"]}
    assert (status, report["frames"], err.count("noise")) == (0, 40, 40)
    assert markers["Hog.update"]["allocated_bytes"] == pytest.approx(100_000, rel=0.05)
    assert markers["Rasterise"]["calls"] == 1


@pytest.mark.parametrize(("limit", "status", "word"), [(110_000, 0, "met"), (90_000, 1, "BROKEN")])
def test_a_broken_budget_fails(profile, limit, status, word):
    found, out, _ = profile(toml=f'[budgets.markers."Hog.update"]\nallocated_bytes = {limit}')
    assert found == status
    assert out.splitlines()[-1].split()[:3] == [word, "Hog.update", "allocated_bytes:"]


def test_a_script_that_raises_fails(profile, project_dir):
    (project_dir / "assets" / "hog.py").write_text(SCRIPT + "        1 / 0\n")
    status, out, err = profile("--json")
    assert status == 1
    assert json.loads(out)["errors"][0].startswith("assets/hog.py:7: ZeroDivisionError")
    assert "Traceback" not in err


def test_the_ending_of_out_chooses_the_form(profile, tmp_path):
    for name in ("run.flprofile", "run.JSON", "run.csv"):
        assert profile("--out", tmp_path / name)[0] == 0
    capture = open_capture(tmp_path / "run.flprofile")
    assert len(capture) == 40
    assert ("Hog.update", "Scripts", "assets/hog.py", 4) in [each[:4] for each in capture.markers]
    assert json.loads((tmp_path / "run.JSON").read_text())["traceEvents"]
    assert len((tmp_path / "run.csv").read_text().splitlines()) == 41


@pytest.mark.parametrize(
    ("options", "toml", "message"),
    [
        ((), "[budgets]\nframe_sm = 5", "footlight.toml: budgets: Object contains unknown field"),
        ((), "[budgets]\nframe_ms = nan", "footlight.toml: budgets.frame_ms"),
        (("--frames", 10**9), "", "at most 180,000"),
        (("--deep", "Hog.updat"), "", "Did you mean Hog.update?"),
        (("--scene", "assets/none.scene"), "", "assets/none.scene"),
    ],
)
def test_unusable_input_is_explained(profile, options, toml, message):
    status, out, err = profile(*options, toml=toml)
    assert (status, out) == (2, "")
    assert message in err


def test_the_tutorials_budget_holds_only_once_the_lab_is_mended(tmp_path, capsys):
    lab = tmp_path / "lab"
    assert main(["new", str(lab), "--template", "profiler_lab"]) == 0
    with open(lab / "footlight.toml", "a") as settings:
        settings.write('\n[budgets.markers."Waves.update"]\nallocated_bytes = 10_000\n')
    assert main(["profile", str(lab), "--frames", "20"]) == 1
    scene = lab / "assets" / "allocation.scene"
    scene.write_text(scene.read_text().replace('"mended": false', '"mended": true'))
    assert main(["profile", str(lab), "--frames", "20"]) == 0


def test_a_script_that_exits_does_not_skip_the_budgets(profile, project_dir):
    (project_dir / "assets" / "hog.py").write_text(SCRIPT + "        raise SystemExit\n")
    status, out, _ = profile(toml="[budgets]\nallocated_bytes = 10")
    assert (status, out.splitlines()[0]) == (1, "Frames: 1")
