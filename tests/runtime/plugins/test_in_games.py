import subprocess
import sys
from textwrap import dedent

import pytest

import footlight as fl
from footlight.plugins import load_plugins, use_installed
from footlight.sdk import Project

MOVER = """
class Mover(fl.Behaviour, formerly="Walker"):
    step: float = 1.0
    def update(self):
        self.transform.x += self.step
def register(plugin):
    plugin.add_component(Mover)
"""
LINES = """
class Lines(fl.Asset):
    lines = ()
def read(source):
    made = Lines()
    made.lines = [int(line) for line in source.text().split()]
    return made
def register(plugin):
    plugin.add_importer(".lines", Lines, read)
"""


def x_after_a_frame(root):
    with fl.Game(root) as game:
        game.step()
        return fl.GameObject.find("Actor").transform.x, list(map(str, game.errors))


@pytest.mark.parametrize("name", ["mover.py", "my mover 移动.PY", "v1.2.py", "mover/__init__.py"])
@pytest.mark.parametrize("type_name", ["Mover", "Walker"])
def test_a_plugins_component_runs(folder, plugin, name, type_name):
    file = plugin(name, MOVER)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    folder.actor(type_name, step=2.0)
    assert x_after_a_frame(folder.root) == (2.0, [])
    assert not list(folder.root.rglob("*.pyc"))


def test_plugins_and_scripts_import_plugins_and_helpers(folder, plugin):
    plugin("_shared.py", "STEP = 4.0")
    plugin(
        "pack/parts.py",
        MOVER.replace("1.0", "STEP").replace("class", "from .._shared import STEP\nclass"),
    )
    plugin("pack/__init__.py", "from .parts import Mover, register")
    folder.script("fast.py", "from footlight_plugins.pack import Mover\nclass Fast(Mover): pass")
    folder.actor("Fast")
    assert x_after_a_frame(folder.root) == (4.0, [])


def test_a_script_hides_a_plugins_class_of_its_name(folder, plugin):
    plugin("mover.py", MOVER)
    folder.script("mover.py", MOVER.replace("+=", "-="))
    folder.actor("Mover")
    assert x_after_a_frame(folder.root) == (-1.0, [])


def test_what_a_plugin_adds_stays_in_its_project(folder, plugin, tmp_path):
    plugin("lines.py", LINES)
    folder.write("a.LINES", "1 2")
    other = type(folder)(tmp_path / "other")
    other.write("a.lines", "3")
    with fl.Game(folder.root):
        assert fl.load("assets/a.LINES").lines == [1, 2]
        with fl.Game(other.root), pytest.raises(fl.FootlightError, match="No importer"):
            fl.load("assets/a.lines")


def test_two_open_projects_each_have_their_own_plugin_of_one_name(folder, plugin, tmp_path):
    other = type(folder)(tmp_path / "other")
    for each, step in ((folder, "1.0"), (other, "5.0")):
        (each.root / "plugins").mkdir()
        text = "import footlight as fl" + MOVER.replace("1.0", step)
        (each.root / "plugins/mover.py").write_text(text)
    with fl.Game(folder.root):
        with fl.Game(other.root):
            assert sys.modules["footlight_plugins.mover"].Mover.step == 5.0
        assert sys.modules["footlight_plugins.mover"].Mover.step == 1.0


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("x = (", ":2", "SyntaxError"),
        ("\nimport nowhere_to_be_found", ":2", "ModuleNotFoundError"),
        ("raise SystemExit(3)", ":2", "SystemExit"),
        ("x = 1", "", "neither register"),
        ("def register(): pass", "", "takes 0 positional"),
        ("def register(p):\n  p.add_component(int)", ":3", "subclass of fl.Behaviour"),
        ("def register(p):\n  p.add_importer('csv', fl.Asset, print)", ":3", "one dot"),
        ("def register(p):\n  p.add_importer('.csv', str, print)", ":3", "fl.Asset"),
        ("def register(p):\n  p.add_command('a', 'b', 'c')", ":3", "Expected a function"),
        (LINES + "    1 / 0", ":10", "ZeroDivisionError"),
        (MOVER, "", "The plugin mover adds the component Mover already"),
    ],
)
def test_one_that_fails_is_named_taken_back_and_skipped(folder, plugin, text, place, words):
    plugin("mover.py", MOVER)
    plugin("other.py", text)
    folder.actor("Mover")
    folder.write("a.lines", "1")
    x, [error] = x_after_a_frame(folder.root)
    assert x == 1.0 and error.startswith(f"plugins/other.py{place}: ") and words in error
    assert not (folder.root / "assets/a.lines.meta").exists()


def test_a_folder_with_no_init_is_told_so(folder, plugin):
    plugin("pack/parts.py", MOVER)
    folder.actor("fl.Camera")
    assert "needs an __init__.py" in x_after_a_frame(folder.root)[1][0]


def test_an_importers_crash_is_about_that_file_alone(folder, plugin):
    plugin("lines.py", LINES + "    plugin.add_importer('.txt', Lines, read, lambda s: 1 / 0)")
    for name, text in (("bad.lines", "one"), ("good.lines", "1"), ("note.txt", "hello")):
        folder.write(name, text)
    with fl.Game(folder.root) as game:
        with pytest.raises(fl.FootlightError, match=r"bad.lines: .* plugins/lines.py:6: ValueE"):
            fl.load("assets/bad.lines")
        assert fl.load("assets/good.lines").lines == [1]
        assert fl.load("assets/note.txt").text == "hello"
        assert "plugins/lines.py:10: ZeroDivisionError" in game.errors[0]


def test_loaded_assets_follow_their_importer(folder, plugin):
    plugin("lines.py", LINES)
    folder.write("a.lines", "1 2")
    project = Project.open(folder.root)
    plugins = load_plugins(project)
    asset = project.assets.load("assets/a.lines")
    plugin("lines.py", LINES.replace("int(line)", "-int(line)"))
    plugins.reload("lines")
    assert asset.lines == [-1, -2]
    plugins.switch("lines", False)
    assert asset.missing
    plugins.switch("lines", True)
    assert not asset.missing and asset.lines == [-1, -2] and not project.assets.problems
    assert project.assets.load("assets/a.lines") is asset


def test_one_that_is_off_never_runs_even_if_a_script_imports_it(folder, plugin):
    plugin("mover.py", "raise SystemExit('It ran.')")
    folder.script("fast.py", "import footlight_plugins.mover")
    folder.actor("fl.Camera")
    with (folder.root / "footlight.toml").open("a") as file:
        file.write('[plugins]\noff = ["mover"]\n')
    [error] = x_after_a_frame(folder.root)[1]
    assert error.startswith("assets/fast.py:2: ImportError: The plugin mover is not on.")


def test_a_plugins_systems_run_once_and_only_while_it_is_on(folder, plugin):
    text = """
    class Age(fl.Data):
        frames: int = 0
    @fl.system
    def grow(age: Age) -> None:
        age.frames += 1
    def register(plugin):
        plugin.add_component(Age)
    """
    plugin("age.py", text)
    folder.actor("Age")
    project = Project.open(folder.root)
    plugins = load_plugins(project)
    stale = sys.modules["footlight_plugins.age"]
    plugins.reload("age")
    with fl.Game(project) as game:
        game.step(3)
        assert fl.GameObject.find("Actor").get_component("Age").frames == 3
        assert fl.GameObject().add_component(stale.Age).frames == 0
        game.step()
        assert fl.find_object_of_type(stale.Age).frames == 0 and not game.errors


def test_an_installed_one_is_found_by_its_entry_point(folder, tmp_path, monkeypatch):
    (site := tmp_path / "site" / "mover-1.dist-info").mkdir(parents=True)
    (site / "METADATA").write_text("Name: mover\nVersion: 1\n")
    entries = "[footlight.plugins]\nmover = installed_mover\nlost = no_such_module\n"
    (site / "entry_points.txt").write_text(entries)
    (site.parent / "installed_mover.py").write_text("import footlight as fl" + MOVER)
    monkeypatch.syspath_prepend(site.parent)
    use_installed(None)
    folder.actor("Mover")
    x, [error] = x_after_a_frame(folder.root)
    del sys.modules["installed_mover"]
    assert x == 1.0 and "The plugin lost failed" in error and "no_such_module" in error


def test_games_load_no_editor_and_only_a_projects_game_looks_for_plugins(folder, plugin):
    plugin("mover.py", MOVER + "def register_editor(registry):\n    import footlight_editor.sdk")
    program = """
    import sys, footlight as fl
    def loaded(*names):
        return [name for name in sys.modules if name.startswith(names)]
    fl.Game().close()
    assert not loaded("footlight_")
    fl.Game(sys.argv[1]).close()
    assert loaded("footlight_plugins.mover") and loaded("footlight_tiled")
    heavy = loaded("PySide6", "footlight_editor", "footlight.sdk", "yaml", "pytiled")
    assert not heavy, heavy
    """
    subprocess.run([sys.executable, "-c", dedent(program), folder.root], check=True)
