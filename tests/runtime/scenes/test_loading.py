"""Scene files and project scripts, as a game loads them."""

import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import footlight as fl
from footlight.log import Log
from footlight.scenes import dump_scene, parse_scene

LOGGER = """
events = []

class Logger(fl.Behaviour):
    speed: float = 1.0
    other: Logger | None = None

    def awake(self):
        events.append((self.name, "awake", fl.Time.frame_count, bool(fl.GameObject.find("Last"))))
    def on_enable(self):
        events.append((self.name, "on_enable"))
    def start(self):
        events.append((self.name, "start", fl.Time.frame_count))

class Early(Logger, execution_order=-1):
    pass
"""


def thing(name, type_name="Logger", parent=None, **values):
    components = [{"$type": type_name, **values}] if type_name else []
    return {"id": name.lower(), "name": name, "parent": parent, "components": components}


def test_a_scene_wakes_in_pairs_by_order_then_hierarchy(folder):
    folder.script("logger.py", LOGGER)
    folder.scene(thing("A"), thing("B"), thing("Child", parent="a"), thing("Last", "Early"))
    with fl.Game(folder.root) as game:
        game.step()
        order = ["Last", "A", "Child", "B"]
        pairs = [e for n in order for e in [(n, "awake", 0, True), (n, "on_enable")]]
        assert sys.modules["logger"].events == pairs + [(n, "start", 1) for n in order]


def test_the_project_overrides_a_class_s_execution_order(folder):
    folder.script("logger.py", LOGGER)
    folder.scene(thing("A"), thing("B", "Early"))
    with (folder.root / "footlight.toml").open("a") as file:
        file.write("[execution_order]\nEarly = 5\n")
    with fl.Game(folder.root):
        assert sys.modules["logger"].events[0][0] == "A"


def test_references_resolve_forwards_and_a_dangling_one_is_none(folder, capsys):
    folder.script("logger.py", LOGGER)
    folder.scene(thing("A", other={"object": "b"}), thing("B", other={"object": "gone"}))
    with fl.Game(folder.root) as game:
        a, b = (fl.GameObject.find(name).get_component("Logger") for name in "AB")
        assert a.other is b and b.other is None
    assert not game.errors
    assert 'Logger.other of B: The object that it refers to, "gone"' in capsys.readouterr().err


def test_a_bad_field_or_missing_script_is_reported_and_the_rest_runs(folder):
    folder.script("logger.py", LOGGER)
    folder.scene(thing("A", speed="fast"), thing("B", "Absent"), thing("C", speed=2))
    with fl.Game(folder.root) as game:
        assert [fl.GameObject.find(n).get_component("Logger").speed for n in "AC"] == [1.0, 2.0]
    assert sorted(map(str, game.errors)) == [
        "assets/main.scene:16: B has a Absent, but no such script is loaded.",
        "assets/main.scene:5: Logger.speed of A: Expected a number, not 'fast'.",
    ]


def test_each_game_imports_the_scripts_afresh_and_takes_them_away(folder):
    folder.script("deep/state.py", "count = 0")
    folder.script("user.py", "from deep import state\nstate.count += 1")
    for _ in range(2):
        with fl.Game(folder.root):
            assert sys.modules["deep.state"].count == 1
    assert not {"deep", "deep.state", "user"} & sys.modules.keys()


def test_two_scripts_of_one_name_are_an_error_that_names_both(folder):
    for name in ("a.py", "b/c.py"):
        folder.script(name, "class Ship(fl.Behaviour): pass")
    with fl.Game(folder.root) as game:
        assert "assets/a.py and assets/b/c.py" in game.errors[0]


@pytest.mark.parametrize("name", ["random.py", "My Ship.PY", "飞船.v2.py", "camera/__init__.py"])
def test_a_script_loads_whatever_its_file_is_called_or_saved_as(folder, name):
    source = "import random\r\nimport footlight as fl\r\nclass Camera(fl.Behaviour):\r\n  roll: float = random.random()\r\n"  # noqa: E501
    folder.write(name, "").write_bytes(source.encode("utf-8-sig"))
    folder.actor("Camera")
    with fl.Game(folder.root) as game:
        assert isinstance(fl.GameObject.find("Actor").get_component("Camera"), fl.Behaviour)
    assert not game.errors


def test_a_broken_script_is_reported_once_and_stops_no_other(folder):
    folder.script("a.py", "import b")
    folder.script("b.py", "x = 1\nx.oops()")
    folder.script("c.py", "class Fine(fl.Behaviour): pass")
    folder.actor("Fine")
    with fl.Game(folder.root) as game:
        assert [(error.path, error.line) for error in game.errors] == [("assets/b.py", 3)]


def objects(*records):
    return '{"format": 1, "objects": [\n' + ",\n".join(records) + "]}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r":1: This is not valid JSON"),
        ("[]", r":1: A scene or prefab begins"),
        ('{"format": 2}', "has format 2.*Upgrade"),
        (objects('{"id": "a"}', '{"id": "b"},'), r":3: This is not valid JSON"),
        (objects('{"id": "a"}', "=======\n"), r":3: A merge conflict"),
        (objects('{"id": "a"}', '{"id": "a"}'), r':3: Object "a": its id "a" is used twice'),
        (objects('{"name": "a"}'), 'number 1 needs an "id"'),
        (objects('{"id": "a", "parent": "b"}', '{"id": "b", "parent": "a"}'), "circle"),
        (objects('{"id": "a", "layer": 32}'), r':2: .*"layer" must be a number from 0 to 31'),
        (objects('{"id": "a", "components": [{}]}'), r'needs a "\$type"'),
        ("[" * 100_000, "nest over 100"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_place(folder, text, message):
    folder.write("main.scene", text)
    with pytest.raises(fl.FootlightError, match=rf"^assets/main\.scene.*{message}"):
        fl.Game(folder.root)
    assert not fl.Application.is_playing


def test_a_child_may_come_before_its_parent(folder):
    folder.scene(thing("Child", None, parent="top"), thing("Top", None))
    with fl.Game(folder.root):
        assert fl.GameObject.find("/Top/Child")


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=6,
)
KEYS = ["local_position", "local_scale", "color", "sprite", "sorting_order", "blend", "enabled"]
components = st.builds(
    lambda type_name, values: {"$type": type_name, **values},
    st.sampled_from(["fl.Transform", "fl.SpriteRenderer", "fl.Camera", "Unknown"]),
    st.dictionaries(st.sampled_from(KEYS), json_values, max_size=3),
)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.lists(components, max_size=3), st.text(st.characters(), max_size=5))
def test_any_component_data_survives_the_text_and_loads_without_a_crash(parts, name):
    record = {"id": "a", "name": name, "components": parts}
    scene = parse_scene(json.dumps({"format": 1, "objects": [record]}), "a.scene")
    assert parse_scene(dump_scene(scene).encode().decode(), "a.scene").records == [record]
    with fl.Game(scene=scene, log=Log()) as game:
        assert [each.name for each in game.world.objects()] == [name]


@pytest.mark.parametrize("copy", ["old~/ship.py", "scripts.bak/ship.py", "ship.tmp.41.py"])
def test_a_script_that_is_no_asset_is_not_imported(folder, copy):
    for name in ("ship.py", copy):
        folder.script(name, "class Ship(fl.Behaviour): ...")
    folder.actor("Ship")
    with fl.Game(folder.root) as game:
        assert not game.errors
