"""The manual's links lead somewhere, its code runs, and what it names exists."""

import ast
import contextlib
import inspect
import io
import json
import re
import runpy
import shutil
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import footlight as fl
from footlight.profiling.budgets import Budgets
from footlight_editor import Editor
from footlight_editor.build.options import BuildSettings
from footlight_editor.cli import create_project, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page.stem: page.read_text("utf-8") for page in PAGES}
# The first game's scripts import each other, so they run in a test that follows that page.
EXAMPLES = {
    f"{page}-{number}": code
    for page, text in TEXTS.items()
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.S))
    if page != "first-game"
}
PLUGINS = [name for name, code in EXAMPLES.items() if "\ndef register" in code]
PROGRAMS = [name for name, code in EXAMPLES.items() if re.search(r"with (fl.Game|Editor)\(", code)]
SCRIPTS = [name for name in EXAMPLES if name not in PLUGINS + PROGRAMS]
MISTAKES_SHOWN_ON_PURPOSE = {"fl.Time.deltaTime", "fl.Vector2"}


def mentions(pattern):
    """Each match in the manual, with its page."""
    return {(page, found) for page, text in TEXTS.items() for found in re.findall(pattern, text)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_page_and_a_heading(page):
    for path, heading in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in TEXTS["README"]] == []


@pytest.fixture
def project(tmp_path, monkeypatch):
    """`my_game` in the working folder, with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    create_project(root := tmp_path / "my_game", "empty")
    assets, area = root / "assets", {"x": 0, "y": 0, "w": 8, "h": 8}
    (assets / "forest").mkdir()
    for name in ("ship.png", "tiles.png", "forest/tree.png"):
        shutil.copy(ROOT / "projects/platformer/assets/art/fox.png", assets / name)
    slices = {
        "format": 1,
        "id": "t",
        "sprites": [{"id": "g", "name": "grass", "rect": [0, 0, 8, 8]}],
    }
    (assets / "tiles.png.meta").write_text(json.dumps(slices))
    tags = [{"name": name, "from": 0, "to": 0} for name in ("idle", "walk")]
    meta = {"image": "ship.png", "frameTags": tags}
    (assets / "hero.json").write_text(json.dumps({"frames": {"a": {"frame": area}}, "meta": meta}))
    file, layers = root / "footlight.toml", 'layers = ["Default", "Ground"]'
    file.write_text(f'{layers}\n{file.read_text()}\n[assets.groups]\nforest = ["assets/forest"]\n')
    return root


def run_example(name, **given):
    (file := Path("example.py").resolve()).write_text(EXAMPLES[name], encoding="utf-8")
    return runpy.run_path(str(file), {"fl": fl, "np": np, **given})


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_runs_with_no_error(name, project, qapp, capsys):
    ship = "import footlight as fl\nclass Ship(fl.Behaviour):\n    def update(self): pass\n"
    (project / "assets/ship.py").write_text(ship)
    scene = json.loads((file := project / "assets/main.scene").read_text())
    scene["objects"].append({"id": "s", "components": [{"$type": "Ship"}]})
    file.write_text(json.dumps(scene))
    run_example(name, project_dir=project)
    assert not capsys.readouterr().err


def surroundings():
    """What the fragments take for granted."""

    class Velocity(fl.Data):
        value: fl.Vec2 = fl.Vec2(0, 0)

    class Frozen(fl.Tag):
        pass

    mover, places = fl.GameObject("Mover"), np.ones((100_000, 2))
    mover.add_component(Velocity)
    script = Mock(spark=mover, transform=mover.transform)
    things = {"Velocity": Velocity, "Frozen": Frozen, "prefab": mover, "self": script}
    things |= {"places": places, "speeds": places, "points": places, "origin": (0, 0)}
    return things | {"hit": (0, 0), "canvas": fl.ui.create("canvas")}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_or_a_fragment_runs_in_a_game(name, project, qapp):
    with fl.Game(project) as game:
        fl.Compiler.enabled = False  # Each loop would take seconds to compile.
        for each in run_example(name, **surroundings()).values():
            if inspect.isclass(each) and issubclass(each, fl.Behaviour):
                script = fl.GameObject().add_component(each)
                if animator := script.get_component(fl.Animator):
                    animator.sheet = fl.load("hero.json")
        game.step(frames=3)
        assert not game.errors


def test_the_plugins_load_in_the_editor(project, qapp):
    (project / "plugins").mkdir()
    names = [name.replace("-", "_") for name in PLUGINS]
    for name, example in zip(names, PLUGINS, strict=True):
        (project / f"plugins/{name}.py").write_text(EXAMPLES[example], encoding="utf-8")
    (project / "assets/hello.dialogue").write_text("Hello\nGoodbye")
    with Editor(project) as editor:
        found = editor.context.project.plugins.found
        assert [found[name].error for name in names] == [None] * len(names)
        editor.document.selection.set([camera := editor.document.find("Main Camera")])
        editor.run("patrol.add")
        assert camera.get_component("Patrol").points == [(0, 0)]
        assert fl.load("hello.dialogue").lines == ["Hello", "Goodbye"]


def test_each_example_of_settings_is_accepted(project):
    for page, settings in mentions(r"(?s)```toml\n(?!\[project\.)(.*?)```"):
        whole = "format = 1\n" + settings.removeprefix("format = 1")
        (project / "footlight.toml").write_text(whole, encoding="utf-8")
        with fl.Game(project) as game:
            game.project.table("budgets", Budgets)
            game.project.table("build", BuildSettings)
            assert not game.errors, page


def test_each_name_under_fl_exists_and_takes_the_keywords_shown(project):
    missing = []
    with fl.Game(project):
        for page, (path, arguments) in mentions(r"\b(fl(?:\.\w+)+)(\([^()`]*\))?"):
            if path not in MISTAKES_SHOWN_ON_PURPOSE:
                try:
                    found = eval(path)
                    if keywords := re.findall(r"[(,] *(\w+)=(?!=)", arguments):
                        inspect.signature(found).bind_partial(**dict.fromkeys(keywords))
                except (AttributeError, TypeError) as error:
                    missing.append((page, path, error))
    assert missing == []


def test_each_snake_case_name_is_in_the_source():
    """This catches a renamed member or setting where the manual leaves out its owner."""
    known = set()
    for folder in ("runtime", "editor", "plugins", "projects", "tests/benchmarks"):
        for file in (ROOT / folder).rglob("*.py"):
            known.update(re.findall(r"\w+", f"{file} {file.read_text('utf-8')}"))
    for code in EXAMPLES.values():
        known.update(node.name for node in ast.walk(ast.parse(code)) if hasattr(node, "name"))
    made_up = {
        "desert_12",
        "its_version",
        "move_speed",
        "my_game",
        "on_destroyed",
        "on_loaded",
        "test_fuzz",
    }
    named = {
        (page, name)
        for page, text in TEXTS.items()
        for span in re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.S))
        for name in re.findall(r"\b[a-z]+(?:_[a-z0-9]+)+\b", span)
    }
    assert {(page, name) for page, name in named if name not in known | made_up} == set()


def test_each_menu_item_and_action_id_exists(project, qapp):
    with Editor(project) as editor:
        actions = editor.context.registry.actions
        items = [f"{each.menu}/{each.title}".rstrip("…") for each in actions.values()]
        ids = set(actions)
    items = [item.replace("/", " > ") for item in items]
    paths = {*items, *(item.rpartition(" > ")[0] for item in items)}
    menus = "File|Edit|Assets|GameObject|Play|Window|Help"
    for page, words in mentions(rf"\b(?:{menus})\s>\s[\w\s>]+"):
        said = " ".join(words.split()) + " "
        known = [path for path in paths if said.startswith(f"{path} ")]
        assert known, page
        # Unity has an Edit > Project Settings too, with pages of its own.
        assert "Project Settings" in said or said[len(max(known, key=len)) :][:2] != " >", page
    named = mentions(r"[`\"]((?:file|edit|object|prefab|play|ui)\.[a-z_]+)[`\"]")
    assert {(page, name) for page, name in named if name not in ids} == set()


def test_the_command_lines_page_has_each_option_and_no_page_invents_one():
    offered = io.StringIO()
    commands = re.findall(r"\| `footlight (\w+) ", TEXTS["command-line"])
    for words in ([], ["edit"], ["import", "level.tmx"], *([each] for each in commands)):
        with contextlib.redirect_stdout(offered), pytest.raises(SystemExit):
            main([*words, "--help"])
    options = set(re.findall(r"--[a-z-]+", offered.getvalue()))
    assert options - set(re.findall(r"--[a-z-]+", TEXTS["command-line"])) == set()
    lines = mentions(r"footlight [^`\n]*|`--[^`]*")
    used = {(page, each) for page, line in lines for each in re.findall(r"--[a-z-]+", line)}
    assert {each for each in used if each[1] not in options and each[0] != "performance"} == set()
