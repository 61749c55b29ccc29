"""`footlight build`, with a stand-in for the player: what it says, and what it leaves alone."""

import json
import sys
import zipfile

import pytest

from footlight.assets import Project
from footlight_editor.build import options, output, steps
from footlight_editor.build.output import Output, files_in
from footlight_editor.cli import main


@pytest.fixture
def build(project_dir, stand_in, capsys):
    """Gives the exit status, and all that was printed."""

    def run(*words):
        status = main(["build", str(project_dir), *map(str, words)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def out(project_dir):
    return Output(project_dir / "build", options.folder_name(Project.open(project_dir)))


def contents(folder):
    return {path: (folder / path).read_bytes() for path in files_in(folder)}


def test_it_makes_a_folder_and_a_zip_of_the_same_files(build, out):
    for _ in range(2):  # The second takes the libraries' part of the zip from the first.
        status, said = build()
        assert status == 0 and str(out.zip) in said
        made = contents(out.folder)
        del made[output.RECORD]
        with zipfile.ZipFile(out.zip) as zipped:
            assert sorted(zipped.namelist()) == sorted(f"{out.folder.name}/{p}" for p in made)
            assert all(zipped.read(f"{out.folder.name}/{p}") == made[p] for p in made)
            assert zipped.getinfo(f"{out.folder.name}/my game 游戏").external_attr >> 16 & 0o100
    assert {each.name for each in out.zip.parent.iterdir()} == {
        *(".gitignore", out.zip.name, out.folder.name)
    }


def test_json_has_rising_progress_and_then_the_result(build, tmp_path):
    *progress, result = map(json.loads, build("--json", "--out", tmp_path / "to")[1].splitlines())
    done = [each["done"] for each in progress]
    assert done == sorted(done) and (done[0], done[-1]) == (0, 1)
    assert result["program"].startswith(str(tmp_path / "to")) and not result["failure"]


def test_a_rebuild_drops_its_old_files_and_keeps_the_users(build, out, write, project_dir):
    write({"assets/old.py": ""})
    build()
    (out.folder / "_game/manual.txt").write_text("mine")
    (project_dir / "assets/old.py").unlink()
    assert build()[0] == 0
    assert (out.folder / "_game/manual.txt").read_text() == "mine"
    assert not (out.folder / "_game/assets/old.py").exists()


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"assets/a.py": "def f(:"}, "assets/a.py:1: error"),
        ({"assets/a.py": "import not_installed"}, "No module named 'not_installed'"),
        ({"assets/main.scene": "{"}, "assets/main.scene:1: error"),
        ({"footlight.toml": "[window]\nicon = 'gone.png'"}, "gone.png: error: The window's icon"),
        ({"footlight.toml": "[build]\nmodules = ['nothing']"}, "'nothing', which is not installed"),
    ],
)
def test_a_broken_project_is_told_so_first(build, write, out, stand_in, files, named):
    stand_in.__init__ = None
    write(files)
    status, said = build()
    assert status == 1 and named in said and not out.folder.exists()


def test_a_missing_reference_stops_it_and_a_link_to_outside_does_not(
    build, project_dir, scene_with, tmp_path
):
    (project_dir / "assets/elsewhere").symlink_to(tmp_path)
    status, said = build()
    assert status == 0 and "assets/elsewhere: warning" in said
    scene_with({"$type": "fl.SpriteRenderer", "sprite": {"path": "assets/gone.png"}})
    status, said = build()
    assert status == 1 and "assets/gone.png" in said


def interrupt(*_):
    raise KeyboardInterrupt


def fill_disk(*_):
    raise OSError(28, "No space left on device")


@pytest.mark.parametrize("mishap", ["crash", "error", "hang", "cancel", "disk", "zip in use"])
def test_a_failed_build_leaves_the_earlier_one_whole(
    build, out, write, stand_in, monkeypatch, mishap
):
    build()
    before = contents(out.zip.parent)
    write({"assets/new.py": ""})
    errors = json.dumps({"errors": [{"level": "error", "text": "Oops", "path": "a.py", "line": 3}]})
    stand_in.program = {
        "crash": "sys.exit('It broke')",
        "error": f"open(sys.argv[2], 'w').write({errors!r})",
        "hang": "import time; time.sleep(60)",
    }.get(mishap, stand_in.program)
    if mishap == "hang":
        monkeypatch.setattr(steps, "PATIENCE_SECONDS", 0.1)
    elif mishap == "zip in use":
        monkeypatch.setattr("pathlib.Path.replace", fill_disk)
    elif mishap in ("cancel", "disk"):
        monkeypatch.setattr(steps, "add_to_zip", interrupt if mishap == "cancel" else fill_disk)
    status, said = build()
    words = {"crash": "It broke", "error": "a.py:3: error: Oops", "hang": "never", "cancel": ""}
    assert status == (130 if mishap == "cancel" else 1) and words.get(mishap, "No space") in said
    assert contents(out.zip.parent) == before


def test_a_build_that_was_killed_while_swapping_is_put_back(build, out, stand_in):
    build()
    before = contents(out.zip.parent)
    out.work.mkdir()
    out.fresh_zip.touch()
    out.folder.rename(out.work / "earlier")
    stand_in.program = "sys.exit(1)"
    build()
    assert contents(out.zip.parent) == before


@pytest.mark.parametrize("which", ["folder", "zip"])
def test_what_it_did_not_make_is_never_replaced(build, out, which):
    mine = out.zip if which == "zip" else out.folder / "thesis.txt"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    status, said = build()
    assert status == 2 and "not an earlier build" in said and mine.read_text() == "mine"


def test_unusable_requests_are_refused(build, out, project_dir, write):
    assert build("--out", project_dir / "assets/out")[0] == 2
    assert build("--out", project_dir / "footlight.toml")[0] == 2
    with out.claimed():
        assert "Another build" in build()[1] and out.work.exists()
    write({"footlight.toml": "[build]\ninclued = []"})
    status, said = build()
    assert status == 2 and "inclued" in said


def test_without_pyinstaller_it_gives_the_command(project_dir, monkeypatch, capsys):
    monkeypatch.setattr(options, "has_pyinstaller", lambda: False)
    assert main(["build", str(project_dir)]) == 2
    said = capsys.readouterr().err
    assert sys.executable in said and '"pyinstaller>=' in said
