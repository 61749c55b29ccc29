"""Closures, decorators, registries and tables follow a save, and nothing happens twice."""

import sys

import pytest

import footlight as fl

HEAD = "import enum, functools\nclass Hit: pass\nheard = []\n"
ACTOR = "\nclass Actor(fl.Behaviour): pass\n"
NEW = ('"old"', '"new"')

# A script with a function `result`, the edit, and what the function then gives.
IDIOMS = {
    "a listener at the top level": (
        'def hear(hit): heard.append("old")\n'
        "fl.Events.subscribe(Hit, hear)\n"
        'fl.Events.subscribe(Hit, lambda hit: heard.append("old"))\n'
        "def result(): return fl.Events.publish(Hit()) or heard",
        NEW,
        ["new", "new"],
    ),
    "a decorator that registers": (
        "def spell(function): return heard.append(function) or function\n"
        '@spell\ndef fire(): return "old"\n@spell\ndef ice(): return "ice"\n'
        "def result(): return [cast() for cast in heard]",
        (*NEW, "@spell", "\n@spell"),
        ["new", "ice"],
    ),
    "subclasses that register": (
        "class Base:\n    kinds = {}\n"
        "    def __init_subclass__(cls): Base.kinds[cls.__name__] = cls; heard.append(cls)\n"
        'class Fire(Base): word = "old"\n'
        'def result(): return Base.kinds == {"Fire": Fire} and heard == [Fire]',
        NEW,
        True,
    ),
    "handlers of one name": (
        "table = {}\ndef on(key): return lambda f: table.update({key: f}) or f\n"
        '@on(1)\ndef _(): return "old"\n@on(2)\ndef _(): return "other"\n'
        "def result(): return table[1](), table[2]()",
        NEW,
        ("new", "other"),
    ),
    "a list that is filled by appending": (
        "SIZE = 1\nwaves = []\nwaves.append(5)\nfor n in range(SIZE): waves.append(n)\n"
        "total = 1\ntotal += 1\ndef result(): return waves, total",
        ("SIZE = 1", "SIZE = 2", "+= 1", "+= 2"),
        ([5, 0, 1], 3),
    ),
    "a value that is set twice": (
        'word = "old"\nif True: word = "last"\ndef result(): return word',
        NEW,
        "last",
    ),
    "a cached function": (
        '@functools.cache\ndef word(): return "old"\nheard.append(word)\nword()\n'
        "def result(): return heard[0]()",
        NEW,
        "new",
    ),
    "combined flags": (
        "class Perk(enum.Flag):\n    A = 1\n    B = 2\nboth = Perk(3)\nothers = ~Perk.A\n"
        "def result(): return both == Perk.A | Perk.B, ~Perk.A == Perk.B | Perk.C",
        ("B = 2", "B = 2\n    C = 4"),
        (True, True),
    ),
    "a state that gains a method": (
        "class Idle(fl.State): pass\nmachine = fl.StateMachine().add_state(1, Idle())\n"
        "machine.start(1)\nmachine.tick(0)\ndef result(): return machine.tick(5) or heard",
        ("State): pass", "State):\n    def tick(self, seconds): heard.append(seconds)"),
        [5],
    ),
}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_an_edit_has_the_effect_of_a_fresh_start(folder, play, edit, idiom):
    text, change, expected = IDIOMS[idiom]
    folder.script("idiom.py", HEAD + text + ACTOR)
    play("Actor")
    edit("idiom.py", *change)
    assert sys.modules["idiom"].result() == expected
    assert not play.game.errors


CLOSURES = """
class Talker(fl.Behaviour):
    said: list[str] = []

    def awake(self):
        count, unused = 0, "!"
        def speak():
            nonlocal count
            count += 1
            self.said.append(f"old{count}" + unused)
        fl.Timers.every(1 / 60, speak)
        self.words = [lambda: "same", lambda: "old"]
"""


def test_closures_that_were_made_earlier_run_the_new_code_with_their_variables(folder, play, edit):
    folder.script("talker.py", CLOSURES)
    talker = play("Talker")
    talker.said.clear()
    edit("talker.py", "old", "new")
    play.game.step()
    edit("talker.py", "class Talker", "\n\nclass Talker")
    edit("talker.py", "new", "last", " + unused", "")
    play.game.step()
    assert talker.said == ["new2!", "last3"]
    assert [word() for word in talker.words] == ["same", "last"]


def test_a_closure_that_needs_another_variable_is_named(folder, play, edit, capsys):
    folder.script("talker.py", CLOSURES)
    talker = play("Talker")
    edit("talker.py", 'lambda: "old"', "lambda: unused")
    assert talker.words[1]() == "old"
    assert "talker.py:12: Talker.awake.<locals>.<lambda> now takes" in capsys.readouterr().err


def test_a_coroutine_that_calls_the_engine_is_not_named_for_an_edit_beside_it(
    folder, play, edit, capsys
):
    body = "    def start(self):\n        yield fl.WaitForSeconds(9)\n    word = 'old'\n"
    folder.script("talker.py", f"class Talker(fl.Behaviour):\n{body}")
    play("Talker")
    edit("talker.py", "old", "new")
    assert fl.GameObject.find("Actor").get_component("Talker").word == "new"
    assert "coroutines" not in capsys.readouterr().err


def test_numbers_that_an_int_enum_cannot_take_are_reported(folder, play, edit, capsys):
    folder.script("idiom.py", HEAD + "class Mood(enum.IntEnum):\n    CALM = 1" + ACTOR)
    play("Actor")
    edit("idiom.py", "CALM = 1", "CALM = 2")
    assert "The values of Mood changed" in capsys.readouterr().err
