"""Saving a script changes the running game, and keeps its state."""

import os
import sys
import time

import pytest

import footlight as fl

COUNTER = """
class Counter(fl.Behaviour):
    total: int = 0

    def update(self):
        self.total += 1
"""


def test_a_real_watcher_reloads_each_save_by_rename_once(folder, play):
    file = folder.script("counter.py", COUNTER + "    def on_reload(self): self.reloads += 1\n")
    counter = play("Counter", total=100)
    counter.reloads, assets = 0, play.game.world.assets
    assets.watch()
    for saves, step in enumerate((10, 1000), 1):
        temporary = file.with_name("counter.py.tmp~")
        temporary.write_text(
            file.read_text().replace(f"total += {step // 100 or 1}\n", f"total += {step}\n")
        )
        os.replace(temporary, file)
        deadline = time.monotonic() + 20
        while counter.reloads < saves and time.monotonic() < deadline:
            assets.poll()
            time.sleep(0.005)
        play.game.step()
    assert (counter.reloads, counter.total) == (2, 1111)


def test_fields_are_added_renamed_and_retyped(folder, play, edit):
    folder.script("counter.py", COUNTER.replace("= 0", "= 0\n    label: int = 1"))
    counter = play("Counter", total=5, later=9.0)
    edit(
        "counter.py",
        "total: int = 0",
        'count: int = fl.field(0, formerly="total")\n    items: list[int] = [1]\n'
        "    later: float = 0",
        "self.total",
        "self.count",
        "label: int = 1",
        'label: str = "new"',
    )
    play.game.step()
    assert (counter.count, counter.items, counter.later, counter.label) == (7, [1], 9.0, "new")
    assert fl.instantiate(counter).items is not counter.items
    assert not play.game.errors


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("def broken(:", "counter.py:7: SyntaxError"),
        ("LIMIT = 1 / 0", "counter.py:7: ZeroDivisionError"),
        ("raise SystemExit", "counter.py:7: SystemExit"),
    ],
)
def test_a_script_that_fails_leaves_the_old_code_running(folder, play, edit, fault, message):
    folder.script("counter.py", COUNTER)
    counter = play("Counter")
    edit("counter.py", "+= 1\n", f"+= 10\n{fault}\n")
    play.game.step()
    assert counter.total == 2
    assert [message in error for error in play.game.errors] == [True]
    edit("counter.py", fault, "")
    play.game.step()
    assert counter.total == 12


def test_callbacks_come_and_go_but_start_does_not_run_again(folder, play, edit):
    folder.script("quiet.py", "class Quiet(fl.Behaviour):\n    log: list[str] = []\n")
    quiet = play("Quiet")
    edit(
        "quiet.py",
        "[]\n",
        "[]\n    def start(self): self.log.append('start')\n"
        "    def update(self): self.log.append('update')\n",
    )
    play.game.step()
    edit("quiet.py", "def update", "def late_update", "'update'", "'late'")
    play.game.step()
    assert quiet.log == ["update", "late"]


def test_importers_follow_and_untouched_variables_keep_their_values(folder, play, edit):
    folder.script("tuning/base.py", "STEP = 1\nscore = 0\nclass Limits:\n    TOP = 5\n")
    folder.script("middle.py", "from tuning.base import STEP\ndef twice(): return STEP * 2\n")
    folder.script(
        "user.py",
        """
        from middle import twice
        from tuning import base
        DOUBLE = twice()
        TOP = base.Limits.TOP
        seen = []
        seen.append("loaded")

        class User(fl.Behaviour):
            instance = None
            RATE = DOUBLE

            def update(self):
                User.instance = self
                base.score += 1
                seen.append((DOUBLE, self.RATE, TOP))
        """,
    )
    user = play("User")
    edit("tuning/base.py", "STEP = 1", "STEP = 10", "TOP = 5", "TOP = 6")
    assert type(user).instance is user
    play.game.step()
    assert sys.modules["user"].seen == ["loaded", (2, 2, 5), (20, 20, 6)]
    assert sys.modules["tuning.base"].score == 2


def test_classes_enums_and_held_callbacks_keep_their_identity(folder, play, edit):
    folder.script(
        "zoo.py",
        """
        import dataclasses, enum, functools

        class Mood(enum.Enum):
            CALM = enum.auto()
            ANGRY = enum.auto()

        @dataclasses.dataclass
        class Stats:
            health: int = 3

        def logged(function):
            @functools.wraps(function)
            def wrapper(*arguments): return function(*arguments)
            return wrapper

        def helper(): return "old"

        class Animal(fl.Behaviour):
            def noise(self): return "old"

        class Cat(Animal):
            mood: Mood = Mood.ANGRY
            stats: Stats = Stats()
            friend: Cat | None = None

            def noise(self): return "meow"

            @logged
            def trick(self): return "old"
        """,
    )
    cat, zoo = play("Cat"), sys.modules["zoo"]
    held = [cat.noise, cat.trick, zoo.helper]
    edit(
        "zoo.py",
        '"old"',
        '"new"',
        '"meow"',
        "super().noise()",
        "    CALM =",
        "    SLEEPY = enum.auto()\n    CALM =",
        "health: int = 3",
        "health: int = 4\n    toys: list[str] = dataclasses.field(default_factory=list)",
    )
    assert [call() for call in held] == ["new"] * 3
    assert isinstance(cat, zoo.Cat) and isinstance(cat.stats, zoo.Stats)
    assert cat.mood is zoo.Mood.ANGRY is zoo.Mood(3)
    assert [mood.name for mood in zoo.Mood] == ["SLEEPY", "CALM", "ANGRY"]
    assert isinstance(zoo.Mood.SLEEPY, zoo.Mood)
    assert (cat.stats, zoo.Stats()) == (zoo.Stats(3, []), zoo.Stats(4, []))
    assert cat.game_object.add_component(zoo.Cat, friend=cat).noise() == "new"
    edit("zoo.py", "super().noise()", '"again"')
    assert held[0]() == "again"
    assert not play.game.errors


def test_errors_name_the_lines_of_the_new_file(folder, play, edit):
    folder.script("counter.py", COUNTER)
    counter = play("Counter")
    edit("counter.py", "class Counter", "\n\n\nclass Counter")
    counter.total = None
    play.game.step()
    assert "counter.py:9: TypeError" in play.game.errors[0]


def test_a_script_can_move_to_another_file_or_take_another_name(folder, play, edit):
    file = folder.script("counter.py", COUNTER)
    counter = play("Counter")
    file.rename(file.with_name("moved.py"))
    edit("moved.py", "+= 1", "+= 10")
    play.game.step()
    edit("moved.py", "Counter(fl.Behaviour", "Tally(fl.Behaviour, formerly='Counter'", "10", "100")
    play.game.step()
    assert counter.total == 111
    assert isinstance(counter, sys.modules["moved"].Tally)
    assert not play.game.errors


def test_a_script_that_was_broken_at_the_start_comes_alive_with_its_saved_values(
    folder, play, edit
):
    folder.script("counter.py", COUNTER + "oops(\n")
    play("Counter", total=50)
    edit("counter.py", "oops(", "")
    play.game.step()
    assert fl.GameObject.find("Actor").get_component("Counter").total == 51


def test_a_data_asset_follows_its_file_and_its_class(folder, play, edit):
    folder.script("item.py", "class Item(fl.DataAsset):\n    price: int = 1\n    stock: int = 1\n")
    folder.write("a.asset", '{"format": 1, "type": "Item", "fields": {"price": 5, "weight": 2}}')
    play("fl.Camera")
    item = fl.load("assets/a.asset")
    item.stock = 40
    edit("a.asset", '"price": 5', '"price": 60')
    edit("item.py", "    stock", "    weight: float = 0.0\n    stock")
    assert (item.price, item.stock, item.weight) == (60, 40, 2.0)


def test_a_waiting_coroutine_goes_on_and_is_named_only_when_its_own_body_changes(
    folder, play, edit, capsys
):
    folder.script(
        "talker.py",
        """
        class Talker(fl.Behaviour):
            said: list[str] = []

            def word(self): return "a"

            def start(self):
                while True:
                    yield
                    self.said.append(self.word() + "1")
        """,
    )
    talker = play("Talker")
    edit("talker.py", 'return "a"', '\n        return "b"')
    play.game.step()
    assert "coroutines" not in capsys.readouterr().err
    edit("talker.py", '"1"', '"2"')
    play.game.step()
    assert talker.said == ["b1", "b1"]
    assert "Talker.start has changed" in capsys.readouterr().err


def test_a_script_that_failed_is_applied_once_another_has_what_it_lacked(folder, play, edit):
    folder.script("tuning.py", "SLOW = 1\n")
    folder.script("counter.py", COUNTER)
    counter = play("Counter")
    edit("counter.py", "class", "from tuning import FAST\nclass", "+= 1", "+= FAST")
    assert len(play.game.errors) == 1
    edit("tuning.py", "SLOW", "FAST = 10\nSLOW")
    play.game.step()
    assert counter.total == 11


def test_a_reload_reports_the_mistakes_of_the_code_that_was_saved(folder, play, edit):
    folder.script("mixin.py", "class Mixin:\n    def jump(self): ...\n")
    folder.script("user.py", "from mixin import Mixin\nclass User(Mixin, fl.Behaviour): ...\n")
    folder.script("other.py", "class Other(fl.Behaviour):\n    def Start(self): ...\n")
    play("User")
    said = []
    play.game.world.log.listeners.append(lambda entry: said.append(entry.text))
    edit("mixin.py", "jump", "Update")
    assert [text for text in said if "never called" in text] == [
        "Mixin defines Update, which is never called. Rename it to update."
    ]


def test_a_save_is_reloaded_in_a_game_that_has_used_no_asset_yet(folder):
    folder.script("early.py", "VALUE = 1\n")
    with fl.Game(folder.root) as game:
        folder.script("early.py", "VALUE = 22\n")
        game.world.assets.refresh()
        assert __import__("early").VALUE == 22
