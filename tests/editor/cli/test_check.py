"""`footlight check`: each problem once, with its place, and no file changed."""

import pytest
from PySide6.QtGui import QImage

from footlight_editor.cli import main
from footlight_editor.model.projects import create_project, templates
from footlight_editor.model.scripting import watchdog

SCRIPT = """\
import footlight as fl
print("hello")

class Item(fl.DataAsset):
    price: int = 1
    icon: fl.Sprite | None = None

class Other(fl.DataAsset):
    pass

class Ship(fl.Behaviour):
    speed: float = 1.0
    target: fl.GameObject | None = None
    camera: fl.Camera | None = None
    shots: list[fl.Prefab] = []
    item: Item | None = None
"""

PREFAB = """\
{"format": 1, "objects": [
{"id": "top", "name": "Ship", "components": [
  {"$type": "Ship", "$id": "s", "speed": 2.0, "target": {"object": "gun"}}
]},
{"id": "gun", "name": "Gun", "parent": "top", "components": []}
]}
"""


@pytest.fixture
def write(project_dir):
    def write_one(name, text):
        (project_dir / "assets" / name).write_text(text, encoding="utf-8")

    write_one("ship.py", SCRIPT)
    write_one("ship.prefab", PREFAB)
    return write_one


@pytest.fixture
def check(project_dir, capsys):
    def snapshot():
        return {each: each.is_file() and each.read_bytes() for each in project_dir.rglob("*")}

    def run():
        before = snapshot()
        status = main(["check", str(project_dir)])
        assert snapshot() == before
        return status, capsys.readouterr().out.splitlines()

    return run


def scene(head, *lines):
    """One object, which begins on line 2. Each of its components or overrides has a line."""
    key = "overrides" if "prefab" in head else "components"
    body = ",\n".join(lines)
    return f'{{"format": 1, "objects": [\n{{"id": "a", {head}, "{key}": [\n{body}\n]}}]}}'


INSTANCE = '"name": "A", "prefab": {"path": "assets/ship.prefab"}'


@pytest.mark.parametrize("template", templates())
def test_every_template_is_clean(tmp_path, capsys, template):
    assert main(["check", str(create_project(tmp_path / "game", template))]) == 0
    assert capsys.readouterr().out == "No problems found.\n"


def test_a_sound_project_has_no_problems(write, check):
    write("main.scene", scene(INSTANCE, '{"component": "s", "field": "speed", "value": 3}'))
    assert check() == (0, ["No problems found."])


@pytest.mark.parametrize(
    ("component", "message"),
    [
        ('"Shipp"', "The script Shipp is missing. Did you mean Ship?"),
        ('"Ship", "speed": "fast"', "Ship.speed: Expected a number, not 'fast'."),
        ('"Ship", "target": {"object": "x"}', 'Ship.target: The object that it refers to, "x"'),
        ('"Ship", "camera": {"object": "a"}', "Ship.camera: The Camera of A that it refers to"),
        ('"Ship", "shots": [{"path": "assets/no.prefab"}]', "assets/no.prefab: There is no such"),
        ('"Ship", "shots": [{"path": "assets/main.scene"}]', "is a SceneAsset, not a Prefab"),
        ('"Ship", "item": {"path": "assets/other.asset"}', "is a Other, not a Item"),
        ('"Ship", "item": {"path": "assets/no.asset"}', "assets/no.asset: There is no such"),
        ('"fl.SpriteRenderer", "sprite": {"path": "assets/no.png"}', "assets/no.png: There is"),
        ('"fl.SpriteRenderer", "sorting_order": 1e20', "sorting_order must be from"),
        ('"fl.Transform"', "It has more than one Transform."),
    ],
)
def test_a_broken_component_is_reported_at_its_line(write, check, component, message):
    write("other.asset", '{"format": 1, "type": "Other"}')
    first = '{"$type": "fl.Transform"}'
    write("main.scene", scene('"name": "A"', first, f'{{"$id": "c", "$type": {component}}}'))
    status, (line, summary) = check()
    assert (status, summary) == (1, "1 error and 0 warnings.")
    assert line.startswith("assets/main.scene:4: error: A: ") and message in line


def test_a_prefabs_fault_is_reported_there_and_an_overrides_in_the_scene(write, check):
    write("ship.prefab", PREFAB.replace("2.0", '"two"'))
    write("main.scene", scene(INSTANCE, '{"object": "gun", "removed": true}'))
    status, lines = check()
    assert status == 1
    assert [line.split(": ")[::3] for line in lines[:-1]] == [
        ["assets/main.scene:2", "Ship.target"],
        ["assets/ship.prefab:3", "Ship.speed"],
    ]


def test_what_is_only_kept_is_a_warning(write, check):
    write("ship.prefab", PREFAB.replace('"speed"', '"sped"'))
    write("main.scene", scene(INSTANCE, '{"object": "hat", "field": "active", "value": false}'))
    status, (unused, unknown, summary) = check()
    assert (status, summary) == (0, "0 errors and 2 warnings.")
    assert unused.startswith("assets/main.scene:3: warning: A: The override of hat > active")
    assert unknown.endswith(
        "prefab:3: warning: Ship: Ship has no field 'sped'. Did you mean speed?"
    )


@pytest.mark.parametrize(
    ("name", "text", "start"),
    [
        ("bad.py", "x = 1\ndef broken(:\n", "assets/bad.py:2: error: SyntaxError"),
        ("bad.py", "import sys\nsys.exit(3)\n", "assets/bad.py:2: error: SystemExit"),
        ("bad.png", "no image", "assets/bad.png: error: "),
        ("bad.scene", '{"format": 1,\n<<<<<<< HEAD\n', "assets/bad.scene:2: error: A merge"),
        ("bad.scene", '{"format": 9}', "assets/bad.scene: error: The file has format 9"),
        ("bad.prefab", '{"format": 1}', "assets/bad.prefab: error: A prefab has one top-level"),
        ("ship.prefab.meta", "{", "assets/ship.prefab.meta:1: error: This is not valid JSON"),
        ("a.asset", '{"format": 1, "type": "Gone"}', "assets/a.asset:1: error: The script Gone"),
        (
            "a.asset",
            '{"format": 1, "type": "Item", "fields": {\n"icon": {"path": "assets/no.png"}}}',
            "assets/a.asset:2: error: Item.icon: assets/no.png",
        ),
        (
            "a.atlas",
            '{"format": 1, "sources": [{"folder": "assets/art"}]}',
            "assets/a.atlas: error: sources: The folder assets/art is missing.",
        ),
        (
            "a.scene",
            scene('"name": "A\\n\\u001b", "parent": "x"'),
            'assets/a.scene:2: error: A\\n\\x1b: Its parent, "x", is missing.',
        ),
        (
            "a.scene",
            scene('"name": "A", "prefab": {"path": "assets/no.prefab"}'),
            "assets/a.scene:2: error: A is a placeholder until its prefab is mended. assets/no.",
        ),
        (
            "a.prefab",
            scene('"name": "A", "prefab": {"path": "assets/a.prefab"}'),
            "assets/a.prefab:2: error: A is a placeholder until its prefab is mended. "
            "assets/a.prefab: A prefab cannot contain itself: assets/a.prefab > assets/a.prefab.",
        ),
    ],
)
def test_a_broken_file_is_reported_once(write, check, name, text, start):
    write(name, text)
    status, (line, _) = check()
    assert status == 1 and line.startswith(start)


def test_an_unreadable_image_is_not_reported_again_for_each_use(write, check, project_dir):
    use = '{"$type": "fl.SpriteRenderer", "sprite": {"path": "assets/a.png"}}'
    write("main.scene", scene('"name": "A"', use))
    image = QImage(8, 8, QImage.Format.Format_ARGB32)
    image.fill(0)
    image.save(str(file := project_dir / "assets/a.png"))
    assert check()[0] == 0
    file.write_bytes(file.read_bytes()[:40])
    status, (line, _) = check()
    assert status == 1 and line.startswith("assets/a.png: error: ")


def test_a_missing_start_scene_is_a_problem_and_no_project_is_unusable(check, project_dir):
    (project_dir / "assets/main.scene").unlink()
    status, (line, _) = check()
    assert status == 1 and line.startswith("footlight.toml: error: start_scene: assets/main.scene")
    assert main(["check", str(project_dir / "assets")]) == 2


def test_a_script_that_never_returns_is_stopped_and_named(write, check, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.2)
    write("endless.py", "x = 1\nwhile True: pass\n")
    write("user.py", "import endless\n")
    status, (problem, total) = check()
    assert (status, total) == (1, "1 error and 0 warnings.")
    assert problem.startswith("assets/endless.py:2:") and "without returning" in problem
