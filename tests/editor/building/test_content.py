"""What goes into a game, and what stays out."""

import os
import struct

import pytest
from PIL import Image
from PySide6.QtGui import QImage

import footlight as fl
from footlight.assets import Project
from footlight.player.built import open_built
from footlight.plugins import use_installed
from footlight_editor.build.content import stage_project
from footlight_editor.build.icons import write_icon
from footlight_editor.build.options import BuildFailed, program_name
from footlight_editor.build.output import files_in

SQUARE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4"><path d="M0 0h8v4H0z"/></svg>'
)
WORDS_PLUGIN = """
    import footlight as fl
    from footlight.assets import Baked

    def read(source):
        return fl.TextAsset(source.text().upper())

    def bake(source):
        if "draft" not in source.path:
            return Baked(".txt", read(source).text, {source.path + ".baked/more.txt": "more"})

    def register(plugin):
        plugin.add_importer(".words", fl.TextAsset, read, bake=%s)
"""
SPIN_PLUGIN = """
    import fractions
    import footlight as fl
    from %s import SPEED

    class Spin(fl.Behaviour):
        def update(self):
            self.transform.x += SPEED

    def register(plugin):
        plugin.add_component(Spin)

    def register_editor(registry):
        import PySide6.QtWidgets
"""


@pytest.fixture
def stage(project_dir, tmp_path):
    def stage_it():
        content = stage_project(Project.open(project_dir), tmp_path / "staged")
        content.files = {p for p in files_in(tmp_path / "staged") if not p.endswith(".meta")}
        return content

    return stage_it


def test_hidden_and_unrelated_files_stay_out(write, stage, tmp_path):
    unrelated = [
        *(".env", ".git/config", "notes.txt", "build/old/game", "tools/cheat.py"),
        *("assets/.env", "assets/.secret/key.py", "assets/notes.txt", "assets/keys.json"),
        *("assets/art/ship.psd", "assets/art/README.md", "assets/main.scene.bak"),
    ]
    root = write(dict.fromkeys(unrelated, "SECRET"))
    write({"assets/art/ship.svg": SQUARE, "assets/a.py": "ART = 'art'"})
    write({"footlight.toml": "# SECRET\n"})
    (tmp_path / "outside.svg").write_text("SECRET")
    if os.name != "nt":
        (root / "assets/outside.svg").symlink_to(tmp_path / "outside.svg")
        (root / "assets/hidden.svg").symlink_to(root / ".env")
    before = set(files_in(root))
    content = stage()
    shipped = {"assets/main.scene", "assets/art/ship.svg", "assets/a.py"}
    assert content.files == {"footlight.toml", "build.json", *shipped}
    staged = tmp_path / "staged"
    assert not any(b"SECRET" in (staged / path).read_bytes() for path in files_in(staged))
    assert "assets/notes.txt" in content.warnings[0].text
    assert set(files_in(root)) == before


@pytest.mark.parametrize(
    "code",
    [
        'fl.load("assets/levels/one 1.txt")',
        'fl.load("levels\\\\one 1.txt")',
        'fl.load(f"levels/one {n}.txt")',
        'fl.load(f"levels/{name}")',
        'fl.load("levels/" + name)',
        'fl.load(name + ".txt")',
        'fl.load("levels/one %d.txt" % n)',
        'fl.load("levels/one {}.txt".format(n))',
        'Path(__file__).parent.glob("**/*.txt")',
        'fl.load_group("all", ["assets/levels"])',
        'fl.load("index.csv")',
        'open(HERE / "levels" / ("one " + str(n) + ".txt"))',
        'open(HERE / "levels" / name)',
        'open(HERE / "../levels/one 1.txt")',
        'open(os.path.join(HERE, "levels", name + ".txt"))',
        'open("levels" + os.sep + name)',
        'open(f"{HERE}/levels/{name}")',
        'HERE.joinpath("levels", "one 1.txt")',
    ],
)
def test_a_text_file_goes_in_however_it_is_named(write, stage, code):
    write({"assets/levels/one 1.txt": "#", "assets/index.csv": "1,levels/one 1.txt\r\n"})
    write(
        {"assets/a.py": f"def f():\n    {code}\n    print(f'{{a}}/{{b}}')", "assets/key.json": "1"}
    )
    files = stage().files
    assert "assets/levels/one 1.txt" in files and "assets/key.json" not in files


@pytest.mark.parametrize(
    "code", ['HERE / "data" / "foes.json"', 'os.path.join(HERE, "data", "foes" + kind + ".json")']
)
def test_the_pieces_of_a_path_bring_no_other_files(write, stage, code):
    others = {"assets/data/grades.json", "assets/data/notes.txt", "assets/foes 2.json"}
    write(dict.fromkeys([*others, "assets/data/foes.json"], "1") | {"assets/a.py": code})
    files = stage().files
    assert "assets/data/foes.json" in files and not files & others


def test_a_key_goes_in_only_by_its_own_name(write, stage):
    key = "-----BEGIN PRIVATE KEY-----"
    secrets = {"id_rsa": key, "cloud.json": f'"{key}"', "Prod.ENV": "", "credentials.json": "1"}
    write({f"assets/data/{name}": text for name, text in secrets.items()})
    write({"assets/data/server.pem": "", "assets/a.py": "'data', '*.json', 'server.pem'"})
    content = stage()
    assert [path for path in content.files if "/data/" in path] == ["assets/data/server.pem"]
    assert all(name in content.warnings[0].text for name in secrets)


def test_the_build_tells_what_it_guessed_and_what_the_game_will_lack(write, stage):
    write({"assets/diary.txt": "", "data/table.csv": ""})
    write({"assets/a.py": "name + '.txt', HERE.parent / 'data' / 'table.csv'"})
    lacking, guessed = (each.text for each in stage().warnings)
    assert "not in assets: data/table.csv" in lacking and "ending: assets/diary.txt" in guessed


def test_what_scenes_and_groups_refer_to_goes_in(write, stage, scene_with):
    write({"assets/对话.txt": "hi", "assets/moved.txt": "", "assets/lines/a.csv": ""})
    write({"assets/moved.txt.meta": '{"id": "abc"}'})
    write({"footlight.toml": '[assets.groups]\nlines = ["assets/lines"]\n'})
    scene_with({"$type": "A", "one": {"path": "assets/对话.txt"}, "two": {"asset": "abc"}})
    assert {"assets/对话.txt", "assets/moved.txt", "assets/lines/a.csv"} <= stage().files


def test_include_and_exclude(write, stage):
    table = '[build]\ninclude = ["data", "*.dat", ".env", "out"]\nexclude = ["assets/tests"]\n'
    paths = ["data/a.bin", "data/.token", "assets/b.dat", ".env", "assets/tests/test_a.py"]
    paths += ["out/old/.footlight-build", "out/old/c.dat", "out/old.zip"]
    write({"footlight.toml": table, **dict.fromkeys(paths, "")})
    content = stage()
    assert content.files & set(paths) == {"data/a.bin", "assets/b.dat"}
    assert ["'.env'" in each.text for each in content.warnings] == [True, False]


def test_excluding_what_the_game_uses_is_refused(write, stage, scene_with):
    write({"assets/a.svg": SQUARE, "footlight.toml": '[build]\nexclude = ["*.svg"]\n'})
    scene_with({"$type": "fl.SpriteRenderer", "sprite": {"path": "assets/a.svg"}})
    with pytest.raises(BuildFailed) as failure:
        stage()
    assert [each.path for each in failure.value.problems] == ["assets/a.svg"]


def test_imports_are_found_wherever_they_are(write, stage):
    script = """
        import importlib, typing, footlight as fl
        from lib import helper
        if typing.TYPE_CHECKING:
            import for_types
        def later():
            from xml.dom import minidom
            importlib.import_module("wave")
    """
    write({"assets/a.py": script, "assets/lib/helper.py": "from . import other\nimport yaml"})
    write({"footlight.toml": '[build]\nmodules = ["colorsys"]\n'})
    wanted = {"importlib", "typing", "xml.dom", "xml.dom.minidom", "wave", "yaml", "colorsys"}
    assert stage().imports == wanted


def test_a_game_keeps_the_name_of_its_projects_folder(project_dir, stage, tmp_path):
    (project_dir / "footlight.toml").write_text("format = 1\n")
    stage()
    assert open_built(tmp_path / "staged").settings.name == "my game 游戏"


@pytest.mark.parametrize("bakes", [True, False])
def test_a_plugins_files_are_baked_or_else_it_is_carried(write, stage, tmp_path, bakes):
    write({"plugins/words.py": WORDS_PLUGIN % ("bake" if bakes else "None")})
    write({"assets/A.WORDS": "loud", "assets/draft.words": "", "assets/a.py": "'A.WORDS'"})
    files = stage().files
    assert ("plugins/words.py" in files) != bakes
    assert ("assets/draft.words" in files) != bakes
    with fl.Game(open_built(tmp_path / "staged")) as game:
        assert fl.load("A.WORDS").text == "LOUD"
        assert not bakes or fl.load("A.WORDS.baked/more.txt").text == "more"
        assert not game.errors


def test_a_tiled_map_needs_neither_its_plugin_nor_its_tileset(write, stage, tmp_path):
    sizes = 'tilewidth="4" tileheight="4"'
    tileset = f"""<tileset name="t" {sizes} tilecount="2" columns="2">
        <image source="t.svg" width="8" height="4"/></tileset>"""
    level = f"""<map version="1.10" orientation="orthogonal" width="2" height="1" {sizes}>
        <tileset firstgid="1" source="t.tsx"/>
        <layer id="1" name="t" width="2" height="1"><data encoding="csv">1,2</data></layer></map>"""
    write({"assets/t.svg": SQUARE, "assets/t.tsx": tileset, "assets/level.tmx": level})
    content = stage()
    assert "assets/t.tsx" not in content.files
    assert not (content.manifest.plugins or content.imports or content.warnings)
    with fl.Game(open_built(tmp_path / "staged")) as game:
        assert fl.instantiate(fl.load("level.tmx")).get_component_in_children(fl.Tilemap)
        assert not game.errors


@pytest.mark.parametrize("used", [True, False])
def test_a_projects_plugin_is_carried_if_its_component_is_used(
    write, stage, scene_with, tmp_path, used
):
    write({"plugins/spin.py": SPIN_PLUGIN % "._speeds", "plugins/_speeds.py": "SPEED = 2"})
    scene_with({"$type": "Spin" if used else "fl.SpriteRenderer"})
    content = stage()
    carried = {path for path in content.files if path.startswith("plugins/")}
    assert carried == ({"plugins/spin.py", "plugins/_speeds.py"} if used else set())
    assert content.imports == ({"fractions"} if used else set())
    with fl.Game(open_built(tmp_path / "staged")) as game:
        game.step(3)
        assert fl.GameObject.find("O1").transform.x == 6 * used and not game.errors


def test_an_installed_plugin_is_named_for_the_player(write, scene_with, tmp_path, monkeypatch):
    root = write({"site/spin_kit.py": SPIN_PLUGIN % "speed_kit", "site/speed_kit.py": "SPEED = 1"})
    monkeypatch.syspath_prepend(root / "site")
    use_installed({"spin": "spin_kit", "tiled": "footlight_tiled"})
    scene_with({"$type": "Spin"})
    content = stage_project(Project.open(root), tmp_path / "staged")
    assert content.manifest.plugins == {"spin": "spin_kit"} and content.imports == {"spin_kit"}


@pytest.mark.parametrize(
    ("name", "file"), [("A/B: C?", "A_B_ C_"), ("_game", "game"), ("..", "Game"), ("星", "星")]
)
def test_any_name_makes_a_files_name(name, file):
    project = Project()
    project.settings.name = name
    assert program_name(project) == file


def test_each_system_gets_its_kind_of_icon(write, tmp_path):
    project = Project.open(
        write({"assets/i.svg": SQUARE, "footlight.toml": "[window]\nicon='i.svg'"})
    )
    image = QImage(str(write_icon(project, tmp_path, "linux")))
    assert (image.width(), image.height()) == (256, 256)
    assert [image.pixelColor(128, y).alpha() for y in (10, 128, 245)] == [0, 255, 0]
    for system in ("win32", "darwin"):
        file = write_icon(project, tmp_path, system)
        assert QImage(str(file)).width() in (16, 128, 256, 512)
    assert struct.unpack(">I", file.read_bytes()[4:8]) == (file.stat().st_size,)


def test_a_webp_brings_its_reader_whatever_its_ending(project_dir, stage):
    Image.new("RGB", (4, 4), "red").save(project_dir / "assets/saved from the web.png", "WEBP")
    assert "PIL.WebPImagePlugin" in stage().imports
