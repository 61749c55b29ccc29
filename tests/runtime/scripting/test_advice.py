import re

import pytest

import footlight as fl
from footlight.log import Log

CAMERA = {"id": "camera", "components": [{"$type": "fl.Camera"}]}


@pytest.fixture
def messages(folder):
    """Plays a Ship with this body, whose first line is line 3. Gives what was logged."""

    def play(body, camera=True):
        folder.script("ship.py", "class Ship(fl.Behaviour):\n    " + "\n    ".join(body))
        ship = {"id": "ship", "name": "Player", "components": [{"$type": "Ship"}]}
        folder.scene(ship, *[CAMERA] * camera)
        log, entries = Log(), []
        log.listeners.append(entries.append)
        with fl.Game(folder.root, log=log) as game:
            game.step(2)
        return [f"{entry.level} {entry}" for entry in entries]

    return play


@pytest.mark.parametrize(
    ("level", "wrong", "right"),
    [
        ("error", "Update", "update"),
        ("error", "OnEnable", "on_enable"),
        ("error", "fixedUpdate", "fixed_update"),
        ("error", "lateupdate", "late_update"),
        ("error", "OnDrawGizmos", "on_draw_gizmos"),
        ("warning", "updtae", "update"),
        ("warning", "on_destory", "on_destroy"),
        ("warning", "on_enabled", "on_enable"),
        ("warning", "on_destroyed", "on_destroy"),
        ("warning", "on_start", "start"),
        ("warning", "strat", "start"),
    ],
)
def test_a_callback_that_is_never_called_is_named_once(messages, level, wrong, right):
    assert messages(["speed: float = 1", f"def {wrong}(self): pass"]) == [
        f"{level} assets/ship.py:4: Ship defines {wrong}, which is never called. "
        f"Rename it to {right}."
    ]


def test_ordinary_methods_are_left_alone(messages):
    names = ["restart", "wake", "destroy", "enable", "reload", "reset", "_update", "update_score"]
    used = ["def update(self): self.Update(), self.stars()", "def Update(self): pass"]
    assert messages([*used, *(f"def {name}(self): pass" for name in [*names, "stars"])]) == []


def test_a_class_made_outside_a_project_is_reviewed_too(running_game):
    class Ship(fl.Behaviour):
        def Start(self):
            pass

    for _ in range(2):
        fl.GameObject().add_component(Ship)
    assert "Rename it to start" in running_game.errors.pop()


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        *(
            (f"def {name}(self): yield", "with a yield")
            for name in ("awake", "on_enable", "on_disable", "on_destroy", "update")
        ),
        ("async def update(self): pass", "with async"),
        ("def update(self, dt): pass", "fl.Time.delta_time"),
        ("def start(): pass", "without self"),
    ],
)
@pytest.mark.filterwarnings("ignore:coroutine")
def test_a_callback_of_the_wrong_shape_is_explained(messages, line, advice):
    first = messages([line])[0]
    assert first.startswith("error assets/ship.py:3: Ship defines") and advice in first


@pytest.mark.parametrize(
    ("code", "right"),
    [
        ("self.gameObject", "game_object"),
        ("self.GetComponent(Ship)", "get_component"),
        ("self.game_object.SetActive(False)", "set_active"),
        ("self.transform.localScale", "local_scale"),
        ("fl.Time.deltaTime", "delta_time"),
        ("fl.Input.GetKeyDown('a')", "get_key_down"),
        ("fl.GameObject.Find('a')", "find"),
        ("fl.Vector2(1, 2)", "Vec2"),
        ("fl.Event().add_listener(print)", "subscribe"),
        ("fl.Event().Invoke()", "emit"),
        ("Time.delta_time", "fl.Time"),
        ("Destroy(self)", "fl.destroy"),
        ("transform.x", "self.transform"),
        ("StartCoroutine(x)", "self.start_coroutine"),
    ],
)
def test_an_error_from_a_unity_name_gives_ours(messages, code, right):
    (message,) = messages([f"def start(self): {code}"])
    assert message.startswith("error assets/ship.py:3:") and f"Did you mean {right}?" in message
    assert message.count("Did you") == 1


@pytest.mark.parametrize(
    "code", ["self.target.x", "self.target.x += 1", "self.target.x = 1", "self.target.find('a')"]
)
def test_using_an_empty_reference_names_the_field_and_the_object(messages, code):
    fields = ["other: fl.GameObject | None = None", "target: fl.Transform | None = None"]
    (message,) = messages([*fields, f"def start(self): self.other; {code}"])
    assert message.startswith("error assets/ship.py:5:")
    assert "Ship.target of Player is empty. Drag a Transform onto it" in message


def test_handing_an_empty_reference_to_the_engine_names_it_too(messages):
    (message,) = messages(
        ["target: fl.GameObject", "def start(self): fl.release_to_pool(self.target)"]
    )
    assert "Ship.target of Player is empty" in message


def test_instantiating_an_empty_prefab_field_names_it(messages):
    (message,) = messages(
        ["shot: fl.Prefab", "def start(self): fl.instantiate(self.shot, rotation=1)"]
    )
    assert "Ship.shot of Player is empty" in message and message.count("inspector") == 1


@pytest.mark.parametrize("code", ["self.get_component('Gun').fire()", "time.sleep(1)", "[].Append"])
def test_no_advice_is_given_that_does_not_apply(messages, code):
    (message,) = messages(["target: fl.GameObject", f"def start(self): self.target; {code}"])
    assert "empty" not in message and not re.search("Did you mean [^:]", message)


def test_a_scene_with_no_camera_is_told_once_unless_a_script_makes_one(messages):
    (message,) = messages(["pass"], camera=False)
    assert message.startswith("warning assets/main.scene: main has no enabled camera")
    maker = "def start(self): self.game_object.add_component(fl.Camera)"
    assert messages([maker], camera=False) == []


def test_scripts_that_import_each_other_are_told_a_way_that_works(folder, messages):
    folder.script("one.py", "from two import Two\nclass One: pass")
    folder.script("two.py", "from one import One\nclass Two: pass")
    assert any("write `import one`, and `one.Name`" in each for each in messages(["pass"]))
    folder.script("one.py", "import two\nclass One: pass")
    folder.script("two.py", "import one\nclass Two: pass")
    assert messages(["def start(self): import one; one.two.Two()"]) == []
