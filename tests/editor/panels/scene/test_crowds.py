"""Crowds and compiled scripts in the editor."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import footlight as fl

BEES = """
import footlight as fl
class Honey(fl.Data):
    drops: int = 1
@fl.compiled
class Bee(fl.Behaviour):
    speed: float = 1.0
    def on_validate(self):
        self.speed = min(self.speed, 5.0)
"""


def test_a_running_games_crowd_is_one_row(editor, add, tree, rows, listed, selected):
    add("Hive", (0, 0))
    editor.run("play.step")
    bee, wasp = fl.GameObject("Bee"), fl.GameObject("Wasp")
    bees = fl.instantiate_many(bee, 5000)
    fl.instantiate_many(wasp, 2)
    fl.instantiate_many(bee, 5000)
    tree.refresh()
    folded = ["Main Camera", "Hive", "Bee", "Wasp", "Bee(Clone)", "Wasp(Clone)", "Wasp(Clone)"]
    assert listed() == folded
    assert tree.rows_in_sight().rows[4].crowd.size == 10_000
    rows.click(("Bee(Clone)", "crowd"))
    assert (len(tree.outline.rows), selected()) == (10_006, [])
    rows.click("Bee(Clone)")
    QTest.keyClick(tree, Qt.Key.Key_Left)
    assert listed() == folded
    editor.document.selection.set([bees[4321]])
    assert bees[4321] in [row.owner for row in tree.rows_in_sight().rows]


def test_compiled_scripts_and_data_are_edited_before_and_during_play(editor):
    editor.context.project.assets.write("assets/bees.py", BEES)
    editor.run("object.create_empty")
    owner = editor.document.selection.active
    for name in ("Bee", "Honey"):
        editor.run("component.add", name, objects=[owner])
    editor.document.set(owner.get_component("Honey"), "drops", 7)
    editor.run("play.step")
    member = fl.instantiate_many(fl.GameObject.find(owner.name), 200)[150]
    editor.document.set(member.get_component("Honey"), "drops", 9)
    editor.document.set(member.get_component("Bee"), "speed", 3.0)
    honey = fl.query(type(member.get_component("Honey")))
    assert [each.drops.sum() for each in honey] == [200 * 7 + 9]
    assert member.get_component("Bee").speed == 3.0
    editor.run("edit.undo")
    assert member.get_component("Bee").speed == 1.0
    assert not editor.game.errors
