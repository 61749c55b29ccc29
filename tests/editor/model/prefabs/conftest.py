"""A project with a Gun prefab nested in an Enemy prefab, and a scene with two enemies."""

import json

import pytest

from footlight.scenes import dump_scene, expand_scene, tree_records
from footlight.scenes.format import LINK
from footlight.scenes.prefabs import Prefabs
from footlight.scenes.prefabs.values import keyed, properties
from footlight_editor.model import prefabs

SCRIPT = """\
import dataclasses
import footlight as fl

@dataclasses.dataclass
class Armour:
    front: int = 1
    back: int = 1

class Enemy(fl.Behaviour):
    speed: float = 1.0
    lives: int = 1
    armour: Armour = Armour()
    target: fl.GameObject | None = None

class Gun(fl.Behaviour):
    power: int = 1
    spread: fl.Vec2 = fl.Vec2(0, 0)
"""

FILES = {
    "gun.prefab": """\
{"format": 1, "objects": [
{"id": "g", "name": "Gun", "components": [
  {"$type": "fl.Transform"},
  {"$type": "Gun", "$id": "gs", "power": 1, "spread": [0.0, 0.0]}
]},
{"id": "tip", "name": "Tip", "parent": "g", "components": [
  {"$type": "fl.Transform", "local_position": [0.0, 1.0]}
]}
]}
""",
    "enemy.prefab": """\
{"format": 1, "objects": [
{"id": "e", "name": "Enemy", "components": [
  {"$type": "fl.Transform"},
  {"$type": "fl.SpriteRenderer", "$id": "sr", "color": [1.0, 0.0, 0.0, 1.0]},
  {"$type": "Enemy", "$id": "es", "speed": 5.0, "lives": 3, "armour": {"front": 1, "back": 1}, "target": {"object": "eye"}}
]},
{"id": "eye", "name": "Eye", "parent": "e", "components": [
  {"$type": "fl.Transform", "local_position": [1.0, 2.0]}
]},
{"id": "arm", "name": "Gun", "parent": "e", "prefab": {"asset": "gun", "path": "assets/gun.prefab"}, "overrides": [
  {"component": "gs", "field": "power", "value": 2},
  {"component": "fl.Transform", "field": "local_position.x", "value": 0.5},
  {"component": "fl.Transform", "field": "local_position.y", "value": 0.0},
  {"component": "fl.Transform", "field": "local_rotation", "value": 0.0}
]}
]}
""",  # noqa: E501
    "main.scene": """\
{"format": 1, "objects": [
{"id": "a", "name": "A", "prefab": {"asset": "enemy", "path": "assets/enemy.prefab"}, "overrides": [
  {"component": "fl.Transform", "field": "local_position.x", "value": -3.0},
  {"component": "fl.Transform", "field": "local_position.y", "value": 0.0},
  {"component": "fl.Transform", "field": "local_rotation", "value": 0.0}
]},
{"id": "b", "name": "B", "prefab": {"asset": "enemy", "path": "assets/enemy.prefab"}, "overrides": [
  {"component": "es", "field": "lives", "value": 9},
  {"component": "fl.Transform", "field": "local_position.x", "value": 3.0},
  {"component": "fl.Transform", "field": "local_position.y", "value": 0.0},
  {"component": "fl.Transform", "field": "local_rotation", "value": 0.0}
]},
{"id": "boss", "name": "Boss", "components": [
  {"$type": "fl.Transform"},
  {"$type": "fl.Camera", "$id": "c"},
  {"$type": "Enemy", "$id": "bs", "speed": 1.0, "lives": 1, "armour": {"front": 1, "back": 1}, "target": {"object": "a/arm/tip"}}
]}
]}
""",  # noqa: E501
}


class Bench:
    """An editor on the project, with short ways to say what the tests do."""

    original = FILES

    def __init__(self, editor):
        self.editor, self.context, self.document = editor, editor.context, editor.document
        self.run, self.find, self.set = editor.run, self.document.find, self.document.set
        self.assets = editor.context.project.assets

    def script(self, path, kind=None):
        owner = self.find(path)
        return owner.get_component(kind or "Enemy") or owner.get_component("Gun")

    def on(self, path, action, **arguments):
        self.document.selection.set([self.find(path)])
        return self.run(action, **arguments)

    def labels(self, path):
        return [each.label for each in prefabs.overrides(self.find(path))]

    def read(self, name):
        return self.assets.file_of(name).read_text(encoding="utf-8")

    def files(self):
        return {path: self.read(path) for path in self.assets.paths(endings=(".prefab",))}

    def change(self, name, old, new):
        """Edit a file as another program would."""
        text = self.read(name)
        assert old in text
        self.assets.file_of(name).write_text(text.replace(old, new), encoding="utf-8")
        self.assets.refresh([name])

    def content(self):
        """The scene written afresh, with no help from the text that was opened."""
        return dump_scene(self.document.records())

    def reopen(self):
        self.document.save()
        self.document.open(self.document.path)

    def meaning(self, records=None):
        """What some expanded records say, however they spell it. By default, the world's."""
        world = self.document.edit_world
        values = world.service(Prefabs).values
        return [
            (
                (each["id"], each.get("parent"), LINK in each, properties(each)),
                [(key, values.of(component)) for key, component in keyed(each).items()],
            )
            for each in (tree_records(world) if records is None else records)
        ]

    def assert_saves_what_it_shows(self):
        saved = expand_scene(self.document.edit_world, self.document.records())
        assert self.meaning(saved.records) == self.meaning()


@pytest.fixture
def prefab_project(project_dir):
    assets = project_dir / "assets"
    (assets / "enemy.py").write_text(SCRIPT)
    for name, text in FILES.items():
        (assets / name).write_bytes(text.encode())
        meta = {"format": 1, "id": name.partition(".")[0], "path": f"assets/{name}"}
        (assets / f"{name}.meta").write_text(json.dumps(meta))
    return project_dir


@pytest.fixture
def bench(open_editor, prefab_project):
    return Bench(open_editor(prefab_project))
