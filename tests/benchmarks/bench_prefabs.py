"""Instantiating a prefab, loading and saving its instances, and following it when it changes."""

import json
import tempfile
import time
from pathlib import Path

from harness import Row, interleave, timed

import footlight as fl
from footlight.assets import Project
from footlight.log import Log
from footlight.scenes import Builder, dump_scene, expand_scene, parse_scene, tree_records
from footlight.scenes.format import LINK, SceneData
from footlight_editor.model.editing.document import Document

COUNT = 2000
SCRIPT = (
    "import footlight as fl\nclass Enemy(fl.Behaviour):\n    speed: float = 1\n    lives: int = 1\n"
)


def text(*objects):
    return json.dumps({"format": 1, "objects": objects})


def enemy(speed):
    """Five objects, each with a sprite."""
    sprite = {"$type": "fl.SpriteRenderer", "$id": "r", "sorting_order": 1}
    script = {"$type": "Enemy", "$id": "e", "speed": speed, "lives": 3}
    pose = {"$type": "fl.Transform", "local_position": [1.0, 0.0]}
    parts = [
        {"id": str(n), "name": "Part", "parent": "top", "components": [pose, sprite]}
        for n in range(4)
    ]
    return text({"id": "top", "name": "Enemy", "components": [sprite, script]}, *parts)


def make_project(root):
    """A scene of instances, and the same objects with no prefab."""
    (root / "assets").mkdir()
    (root / "footlight.toml").write_text("format = 1\n")
    (root / "assets/enemy.py").write_text(SCRIPT)
    (root / "assets/enemy.prefab").write_text(enemy(5.0))
    placement = ("local_position.x", "local_position.y", "local_rotation")
    instances = [
        {
            "id": f"i{n}",
            "name": "Enemy",
            "prefab": {"path": "assets/enemy.prefab"},
            "overrides": [
                {"component": "e", "field": "lives", "value": n},
                *({"component": "fl.Transform", "field": f, "value": n + 0.5} for f in placement),
            ],
        }
        for n in range(COUNT)
    ]
    (root / "assets/linked.scene").write_text(text(*instances))
    with fl.Game(root, "assets/linked.scene") as game:
        plain = [{k: each[k] for k in each if k != LINK} for each in tree_records(game.world)]
    (root / "assets/plain.scene").write_text(dump_scene(SceneData(plain)))


def instantiating(root, options):
    with fl.Game(root) as game:
        prefab, source = fl.load("enemy.prefab"), enemy(5.0)

        def parse_and_build():
            data = expand_scene(game.world, parse_scene(source, "enemy.prefab"))
            return Builder(game.world, isolated=True).build(data.records)[0]

        def spawn(make):
            made = []
            cost = timed(lambda: made.extend(make() for _ in range(1000)))
            assert made[-1].get_component("Enemy").speed == 5 and len(made[-1].children) == 4
            for each in made:
                fl.destroy_immediate(each)
            return cost

        ways = {"plan": lambda: spawn(lambda: fl.instantiate(prefab))}
        times = interleave(ways | {"parse": lambda: spawn(parse_and_build)}, options.rounds)
    what = "Instantiate a prefab of 5 objects"
    yield Row(what, times["plan"], "parsing it each time", times["parse"], unit="µs")


def editing(root, options):
    document = Document(Project.open(root), Log())

    def open_and_write(name):
        document.new()
        opening = timed(lambda: document.open(f"assets/{name}.scene"))
        assert document.world.object_count == 5 * COUNT
        return opening, timed(lambda: dump_scene(document.records()))

    ways = {name: lambda name=name: open_and_write(name) for name in ("linked", "plain")}
    times = interleave(ways, options.rounds)
    for place, verb in enumerate(("Open", "Write")):
        ours, theirs = ([each[place] for each in times[name]] for name in ways)
        yield Row(f"{verb} a scene of {COUNT:,} instances", ours, "no prefabs", theirs)
    document.open("assets/linked.scene")

    def change(speed):
        cost = timed(lambda: document.project.assets.write("assets/enemy.prefab", enemy(speed)))
        assert document.world.roots()[-1].get_component("Enemy").speed == speed
        return cost

    yield Row(
        f"{COUNT:,} instances follow in the editor",
        [change(n + 6.0) for n in range(options.rounds)],
    )
    document.close()


def reloading(root, options):
    with fl.Game(root, "assets/linked.scene") as game:
        assets, script = game.world.assets, game.world.roots()[-1].get_component("Enemy")
        assets.watch()

        def change(speed):
            (root / "assets/enemy.prefab").write_text(enemy(speed))
            deadline = time.monotonic() + 10
            while script.speed != speed:
                assert time.monotonic() < deadline, "The game did not follow."
                time.sleep(0.002)
                assets.poll()

        time.sleep(0.3)
        times = [timed(lambda n=n: change(100.0 + n)) for n in range(options.rounds)]
    yield Row(f"A saved prefab shows in {COUNT:,} running instances", times)


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        make_project(Path(folder))
        for case in (instantiating, editing, reloading):
            if options.wants(case.__name__):
                yield from case(Path(folder), options)
