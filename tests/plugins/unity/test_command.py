import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import footlight as fl
from footlight.assets import Project
from footlight_editor import Editor
from footlight_editor.cli import main
from footlight_editor.model.project_check import check_project
from footlight_editor.model.tasks import Cancelled, Task
from footlight_unity.commands import import_into
from footlight_unity.importing import imported

SAMPLES = Path(__file__).parents[4] / "shared/samples/unity"


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def game(unity):
    renderer = "SpriteRenderer", {"m_Sprite": unity.image("图 片/Hero.PNG", ["r"], alignment=6)}
    unity.asset("Level.unity", unity.camera(1), unity.thing(10, "Hero", renderer))
    unity.asset("Menu.unity", unity.thing(10, "Title"))
    return unity


def command(unity, source=None, project=None):
    return main(["import", str(source or unity.root), str(project or unity.project)])


def test_a_project_is_made_that_starts_as_unitys_does(game, capsys):
    scenes = [
        {"enabled": 0, "path": "Assets/Level.unity"},
        {"enabled": 1, "path": "Assets/Menu.unity"},
    ]
    game.settings("EditorBuildSettings", m_Scenes=scenes)
    game.file("Water.shader", "Shader {}")
    before = files_of(game.root)
    assert command(game) == 0
    assert "Imported 2 scenes, 1 image." in capsys.readouterr().out
    assert "Assets/Water.shader" in (game.project / "import-reports/My Game.txt").read_text()
    assert Project.open(game.project).settings.start_scene == "assets/Menu.scene"
    assert not game.problems() and files_of(game.root) == before


def test_a_binary_scene_is_refused_and_the_rest_comes(game, capsys):
    binary = game.file("Old.unity", b"\0\0\0\x16binary")
    assert command(game, binary) == 2
    assert "Force Text" in capsys.readouterr().err and not game.project.exists()
    assert command(game) == 1
    assert re.search("Refused Assets/Old.unity: .*Force Text", capsys.readouterr().out)
    assert game.picture(1) == ["r"]


def test_binary_lighting_data_is_no_refusal(game):
    game.file("Level/LightingData.asset", b"\0\0\0\x16binary")
    assert command(game) == 0
    assert "always are" in (game.project / "import-reports/My Game.txt").read_text()


def test_an_empty_prefab_is_called_empty(game, capsys):
    assert main(["analyze", str(game.file("New.prefab", b""))]) == 2
    assert "The file is empty" in capsys.readouterr().err


@pytest.mark.parametrize("stage", ["Converting", "Writing"])
def test_a_cancelled_import_leaves_nothing_or_is_whole(game, stage):
    class Impatient(Task):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "title" and value.startswith(stage):
                self.cancelled = True

    with suppress(Cancelled):
        import_into(game.root, game.project, Impatient("Importing", 0, lambda: None))
    assert game.picture(1) == ["r"] if stage == "Writing" else not game.project.exists()


@pytest.mark.parametrize("inside", ["", "Assets/Out", "Out"])
def test_the_source_is_no_place_for_the_project(game, inside, capsys):
    before = files_of(game.root)
    assert command(game, game.root / "Assets/Level.unity", game.root / inside) == 2
    assert "never written to" in capsys.readouterr().err and files_of(game.root) == before


def test_a_link_out_of_the_source_is_not_followed(game, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (game.root / "Assets/notes.txt").symlink_to(tmp_path / "private.txt")
    assert "assets/notes.txt" not in game.run().paths and "Links" in game.notes("lost")


def test_an_existing_project_keeps_its_files_and_settings(game):
    main(["new", str(game.project)])
    (mine := game.project / "assets/Menu.scene").write_text('{"format": 1, "objects": []}')
    game.settings("Physics2DSettings", m_Gravity=(0, 0))
    game.run()
    assert "Title" not in mine.read_text() and game.json("Menu 2.scene")["objects"]
    assert Project.open(game.project).settings.start_scene == "assets/main.scene"
    assert "gravity stays as it is" in game.notes("kept")


def test_importing_again_updates_only_what_the_user_has_not_changed(game):
    game.run()
    assets = game.project / "assets"
    for ending in ("scene", "scene.meta"):
        (assets / f"Menu.{ending}").rename(assets / f"Moved.{ending}")
    level = assets / "Level.scene"
    level.write_text(edited := level.read_text().replace('"Hero"', '"Mine"'), encoding="utf-8")
    game.asset("Menu.unity", game.thing(10, "New Title"))
    game.asset("Level.unity", game.thing(10, "Theirs"))
    kept = [note.path for note in game.run().notes if note.kind == "kept"]
    assert kept == ["assets/Level.scene"] and level.read_text() == edited
    assert game.json("Moved.scene")["objects"][0]["name"] == "New Title"
    assert not (assets / "Menu.scene").exists() and game.report.name == "My Game 2.txt"


def test_a_lone_file_outside_any_project(game, tmp_path):
    lone = (game.root / "Assets/Level.unity").rename(tmp_path / "Level.UNITY")
    with imported(lone) as result:
        assert result.main == "assets/Level.scene" and len(result.stand_ins) == 1


def test_the_menu_item_imports_and_opens_the_scene(game, qapp):
    game.asset("Menu.unity", game.thing(10, "Title", own={"m_TagString": "Logo"}))
    main(["new", str(game.project)])
    with Editor(game.project) as editor:
        answers = {
            "unity.source": game.root / "Assets/Menu.unity",
            "unity.imported": "Open Menu",
        }
        editor.context.ask.answers |= answers
        editor.run("unity.import_file")
        assert editor.document.find("Title").tag == "Logo"
        assert "Logo" in editor.context.project.settings.tags
        assert editor.context.ask.asked[-1].cancel == "Close"


def test_the_plugin_is_cheap_to_import():
    code = (
        "import sys, footlight_unity; sys.exit('yaml' in sys.modules or 'PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="The public samples are not beside the checkout.")
@pytest.mark.parametrize("name", ["brick", "fancy-scroll-view", "screen-navigator"])
def test_the_samples_lack_only_their_scripts(name):
    files = [
        file for ending in ("unity", "prefab") for file in (SAMPLES / name).rglob(f"*.{ending}")
    ]
    with imported(SAMPLES / name) as result:
        assert sum(path.endswith((".scene", ".prefab")) for path in result.paths) == len(files)
        for entry in check_project(Project.open(result.project)):
            assert re.search(r"The script \w+ is missing", entry.text)


def test_any_value_in_any_field_imports_or_is_refused(unity):
    image = unity.image("a.png", ["rg"])
    parts = [
        (
            "SpriteRenderer",
            {"m_Sprite": image, "m_DrawMode": 2, "m_Size": (3, 3), "m_SortingOrder": 1},
        ),
        ("PolygonCollider2D", {"m_Points": {"m_Paths": [[(0, 0), (1, 0), (0, 1)]]}}),
        unity.script("Mover", goal=unity.ref(21), stops=[(1, 2)]),
    ]
    child = unity.thing(20, "B", father=11, m_LocalRotation=(0, 1, 0, 0))
    prefab = unity.asset("A.prefab", unity.thing(10, "A", *parts, children=[21]), child)
    instance = unity.instance(
        7, "A.prefab", (14, "stops.Array.size", 2), (14, "goal", unity.ref(8))
    )
    scene = unity.asset("Level.unity", instance, unity.stripped("Transform", 8, 7, 21))
    values = ["0", "-1", "11", "21", "1e308", "NaN", "''", "[]", "[[1]]", "{a: 1}", "{fileID: 11}"]
    random = Random(1)
    for _ in range(25):
        file = random.choice([prefab, scene])
        text = file.read_text()
        start, end = random.choice(
            [m.span() for m in re.finditer(r"(?<=: )({[^{}]*}|[\w.-]+)", text)]
        )
        file.write_text(text[:start] + random.choice(values) + text[end:])
        try:
            with imported(scene) as result:
                assert result.main
        except fl.FootlightError as error:
            assert error.path
        file.write_text(text)
