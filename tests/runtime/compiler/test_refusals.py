"""What cannot be compiled is reported with its place and a way out, and still runs."""

import pytest

import footlight as fl

SCRIPT = """
import random
import numpy as np
SCORE = 0
class Plain(fl.Behaviour):
    health: int = 1
def twice(n):
    return twice(n - 1) if n > 99 else n
@fl.compiled
class Actor(fl.Behaviour):
    count: int = 0
    names: list[str] = []
    friend: Plain | None = None
    loose = 1
    def update(self):
        self.count += 1
        {}
"""

CASES = [
    ("print(self.count)", "fl.defer(print, self.count)"),
    ("x = random.random()", "fl.Random"),
    ("x = random.uniform(0, 1)", "fl.Random"),
    ("x = np.sqrt(self.count)", "Use math"),
    ("x = len(self.names)", "Actor.names is not a number"),
    ("self.other = 1", "Declare it in the class"),
    ("self.loose += 1", "Declare it in the class"),
    ("self.update = self.update", "An instance replaces Actor.update"),
    ("x = self.friend and self.friend.health + 1", "Put @fl.compiled on Plain"),
    ("x = f'{self.count}'", "fl.defer(print"),
    ("x = fl.GameObject.find('Actor')", "GameObject.find needs Python"),
    ("fl.instantiate(fl.GameObject())", "needs Python"),
    ("x = self.name == 'Actor'", "is text"),
    ("x = self.get_component(Plain)", "Put @fl.compiled on Plain"),
    ("x = self.get_component(fl.Rigidbody)", "Rigidbody has no columns. Use it in a method"),
    ("if t := self.get_component(fl.ui.Text): t.font_size = 9", "fl.defer(setattr"),
    ("x = self.transform.child_count", "Transform.child_count needs Python"),
    ("x = [1]; x += [2]", "cannot grow a list"),
    ("x = [i for i in range(self.count)]", "for loop"),
    ("x = (i for i in (1, 2)); x = sum(x) + sum(x)", "only once"),
    ("Plain.total = 1", "cannot set .total"),
    ("x = (1, 2)[self.count / 1 > 5 or 1.5 * 0] if self.count < 0 else 0", "Put int() around it"),
    ("x = 1 if self.count else fl.Vec2()", "an int on one path and a Vec2 on another"),
    ("for i in range(self.count): pass\n        x = i", "has no value yet"),
    ("try: pass\n        finally: pass", "Test for the case with an if"),
]


@pytest.mark.parametrize(("line", "advice"), CASES)
def test_the_report_names_the_line_and_an_alternative(folder, line, advice):
    folder.script("actor.py", SCRIPT.format(line))
    folder.actor("Actor")
    with fl.Game(folder.root) as game:
        game.step(3)
        assert fl.GameObject.find("Actor").get_component("Actor").count == 3
    (error,) = game.errors
    assert error.text.startswith("Actor.update cannot be compiled, so it runs interpreted.")
    assert advice in error.text
    assert (error.path, error.line) == ("assets/actor.py", 17 + ("x = i" in line))


def test_a_fault_in_a_helper_is_reported_in_the_helper(folder):
    folder.script("actor.py", SCRIPT.format("x = twice(self.count)"))
    folder.actor("Actor")
    with fl.Game(folder.root) as game:
        game.step()
    assert [(error.line, "calls itself" in error) for error in game.errors] == [(8, True)]


def test_a_class_without_source_runs_interpreted(running_game):
    scope = {"fl": fl, "__name__": "typed"}
    exec("class A(fl.Behaviour):\n n: int = 0\n def update(self): self.n += 1", scope)
    script = fl.GameObject().add_component(fl.compiled(scope["A"]))
    running_game.step(2)
    assert (script.n, fl.Compiler.status(scope["A"])) == (2, "interpreted")


def test_the_decorator_is_for_behaviours():
    with pytest.raises(TypeError, match="goes on a Behaviour class"):
        fl.compiled(lambda: None)
