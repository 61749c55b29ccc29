import pytest

import footlight as fl
from footlight_unity.scripts import python_name

C_SHARP = """
public class Spawner : MonoBehaviour {
    [SerializeField] private string m_Code = "";
    public bool isOn; public float moveSpeed = 5f;
    public List<int> waves;
}
"""
PYTHON = """
from dataclasses import dataclass
from enum import IntEnum
import footlight as fl

Mode = IntEnum("Mode", "CALM WILD", start=0)

@dataclass
class Drop:
    chance: float = 0.0
    look: fl.Sprite | None = None

class Stats(fl.DataAsset):
    max_hp: int = 1
    upgrade: "Stats | None" = None

class Spawner(fl.Behaviour):
    code: str
    is_on: bool
    move_speed: float
    waves: list[int]
    mode: Mode
    offset: fl.Vec2
    tint: fl.Color
    ground: int
    drops: list[Drop]
    enemy: fl.Prefab | None
    body: fl.Rigidbody | None
    aim: fl.Transform | None
    stats: Stats | None

    def start(self):
        fl.instantiate(self.enemy, position=self.aim.position + self.offset)
"""


@pytest.fixture
def level(unity):
    unity.asset("Bat.prefab", unity.thing(10, "Bat"))
    itself = unity.ref(11400000, "Hard.asset")
    _, stats = unity.script("Stats", maxHP=30, upgrade=itself)
    unity.asset("Hard.asset", unity.doc("MonoBehaviour", 11400000, **stats))
    spawner = unity.script(
        "Spawner",
        C_SHARP,
        m_Code=42,
        isOn=1,
        moveSpeed=5,
        waves="10000000ffffffff",
        mode=1,
        _offset=(1, 2, 3),
        tint={"serializedVersion": 2, "rgba": 0xFF0000FF},
        ground={"serializedVersion": 2, "m_Bits": 256},
        drops=[{"chance": 0.5, "look": unity.image("Coin.png", ["r"])}],
        enemy=unity.ref(10, "Bat.prefab"),
        body=unity.ref(22),
        aim=unity.ref(21),
        stats=itself,
    )
    goal = unity.thing(20, "Goal", ("Rigidbody2D", {"m_BodyType": 2}), m_LocalPosition=(5, 5, 0))
    unity.asset("Level.unity", unity.thing(10, "Cave", spawner), goal)
    unity.run("Level.unity")
    return unity


def test_a_component_comes_alive_when_its_class_appears(level):
    assert [text.partition("The script ")[2] for text in level.problems()] == [
        "Stats is missing.",
        "Spawner is missing.",
    ]
    assert "The z of _offset, 3," in level.notes("lost")
    (level.project / "assets/spawner.py").write_text(PYTHON)
    assert not level.problems()
    with level.play() as game:
        game.step()
        cave = fl.GameObject.find("Cave").get_component("Spawner")
        assert (cave.code, cave.is_on, cave.move_speed, cave.waves) == ("42", True, 5, [16, -1])
        assert (cave.mode.name, cave.tint, cave.ground) == ("WILD", (1, 0, 0, 1), 256)
        assert (cave.drops[0].chance, cave.drops[0].look.name) == (0.5, "Coin")
        assert (cave.body.body_type, cave.stats.upgrade.max_hp) == ("static", 30)
        assert fl.GameObject.find("Bat(Clone)").transform.position == (6, 7)


def test_the_reports_classes_fit_the_data(level):
    classes = level.report.read_text(encoding="utf-8").partition("import footlight")
    (level.project / "assets/scripts.py").write_text("".join(classes[1:]))
    assert not level.problems()


def test_scripts_of_one_name_stay_apart(unity):
    unity.asset(
        "Level.unity", unity.thing(10, "A", unity.script("Shop/Cell"), unity.script("Map/Cell"))
    )
    assert [script.name for script in unity.run().scripts] == ["Cell", "Cell_Map"]
    assert "this one is called Cell_Map" in unity.notes("assumed")


def test_names():
    names = "m_MaxHP _speed HPBar target2D <Score>k__BackingField from 速度 _1st"
    assert list(map(python_name, names.split())) == [
        *("max_hp", "speed", "hp_bar", "target2d", "score", "from_", "速度", "field_1st")
    ]


def test_a_class_in_a_library_is_named_after_that(unity):
    unity.file("Tween.Pro.dll", b"MZ")
    script = "MonoBehaviour", {"m_Script": unity.ref(-42, "Tween.Pro.dll"), "speed": 2}
    unity.asset("Level.unity", unity.thing(10, "A", script))
    assert [each.name for each in unity.run().scripts] == ["Tween_Pro_42"]


def test_an_old_files_fractions_are_numbers(unity):
    unity.asset("Level.unity", unity.thing(10, "A", unity.script("Mover", up=".5", down="-.25")))
    unity.run()
    mover = unity.json("Level.scene")["objects"][0]["components"][1]
    assert (mover["up"], mover["down"]) == (0.5, -0.25)
