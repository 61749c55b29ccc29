"""Numbers, text, choices and colours."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from footlight import fields
from footlight_editor.sdk import FieldWidget
from footlight_editor.widgets.fields import FieldEditor, TickBox

ENUMS = """
import enum
from typing import Literal
class Mode(enum.Enum):
    SLOW = 1
    VERY_FAST = 2
class Perk(enum.Flag):
    FIRE = 1
    ICE = 2
"""


def test_numbers_take_sums_and_keep_their_limits(inspect):
    user = inspect("speed: float = fl.field(1.0, min=0)\nlives: int = 3")
    speed, lives = user.field("speed").box, user.field("lives").box
    user.enter(speed, "2 * (3 + 0.5)")
    assert (user.data("speed"), speed.text(), user.steps) == (7.0, "7", 1)
    user.enter(speed, "-4")
    assert (user.data("speed"), speed.text()) == (0.0, "0")
    user.enter(lives, "7 / 2")
    assert user.data("lives") == 4 and type(user.data("lives")) is int
    user.enter(lives, "many")
    assert (lives.text(), user.steps) == ("4", 3)
    assert "not a number" in user.remarks[-1]


def test_leaving_a_box_enters_its_text_and_escape_drops_it(inspect):
    user = inspect("speed: float = 0.123456789012\nlives: int = 3")
    user.click(user.field("speed").box)
    user.key("Tab")
    assert user.steps == 0, "A number that is shown rounded is not written back."
    user.type("5")
    user.key("Escape")
    assert user.field("lives").box.text() == "3"
    user.type("8")
    user.click(user.field("speed").box)
    assert (user.data("lives"), user.steps) == (8, 1)


def test_shortcuts_work_from_inside_a_box(inspect, project_dir):
    user = inspect()
    user.begin(user.field("speed").box, "42")
    user.command("S")
    assert '"speed": 42.0' in (project_dir / "assets/main.scene").read_text(encoding="utf-8")
    user.command("Z")
    assert (user.data("speed"), user.field("speed").box.text()) == (1.0, "1")


def test_typed_text_goes_to_the_object_that_it_was_typed_for(inspect, qtbot):
    user = inspect(count=2)
    user.select("actor0")
    user.begin(user.field("speed").box, "9")
    user.select("actor1")
    qtbot.waitUntil(lambda: user.field("speed").box.text() == "1")
    assert (user.data("speed"), user.data("speed", "actor1")) == (9.0, 1.0)


def test_scrubbing_is_one_step_and_escape_takes_it_back(inspect):
    user = inspect("speed: float = 1.0\nlives: int = 3")
    user.drag(user.row("speed").label, (10, 0), (30, 2), (50, 0))
    assert (user.data("speed"), user.steps) == (2.5, 1)
    user.drag(user.row("lives").label, (10, 0), (21, 0), release=False)
    assert user.data("lives") == 7
    user.key("Escape")
    user.release()
    assert (user.data("lives"), user.steps) == (3, 1)
    user.drag(user.row("speed").label, (20, 0), (0, 0))
    assert (user.data("speed"), user.steps) == (2.5, 1)


def test_a_range_has_a_slider(inspect):
    user = inspect("grip: float = fl.field(0.25, min=0, max=2)")
    slider = user.field("grip").slider
    user.drag(slider, (3, 0), (500, 0))
    assert (user.data("grip"), user.steps) == (2.0, 1)
    user.drag(slider, (0, 0), release=False)
    assert abs(user.data("grip") - 1) < 0.05
    user.key("Escape")
    user.release()
    assert (user.data("grip"), user.steps) == (2.0, 1)


def test_the_wheel_changes_only_a_field_that_has_the_focus(inspect):
    body = "speed: float = fl.field(1.0, min=0, max=5)\nmode: Mode = Mode.SLOW\n"
    user = inspect(body + "".join(f"more_{n}: int = 0\n" for n in range(40)), ENUMS)
    scroll = user.panel.area.verticalScrollBar()
    for widget in (user.field("speed").box, user.field("speed").slider, user.field("mode").box):
        scroll.setValue(0)
        user.wheel(widget, -1)
        assert user.steps == 0 and scroll.value() > 0
    user.click(user.field("speed").box)
    user.wheel(user.field("speed").box, 2)
    user.key("Up")
    assert (user.data("speed"), user.steps) == (1.3, 1)


def test_text_switches_and_enums(inspect):
    user = inspect(
        """
        title: str = ""
        story: str = fl.field("", multiline=True)
        armed: bool = False
        mode: Mode = Mode.SLOW
        side: Literal["left", "right"] = "left"
        perks: Perk = Perk.FIRE
        """,
        ENUMS,
    )
    user.enter(user.field("title").box, "<b>A & B</b>")
    user.click(user.field("story").box)
    user.type("one")
    user.key("Return")
    user.type("two")
    user.click(user.field("armed").box)
    user.choose(user.field("mode").box, "Very Fast")
    user.choose(user.field("side").box, "Right")
    user.click(user.field("perks").box)
    user.pick("Ice")
    user.pick("Fire")
    user.key("Escape")
    names = ("title", "story", "armed", "mode", "side", "perks")
    expected = ["<b>A & B</b>", "one\ntwo", True, "VERY_FAST", "right", "ICE"]
    assert [user.data(name) for name in names] == expected
    assert user.field("perks").box.text == "Ice"


def test_a_layer_mask_lists_the_projects_layers(inspect):
    user = inspect()
    user.document.project.settings.layers = ["Default", "", "Water"]
    user.select("camera")
    box = user.field("culling_mask", "Camera").box
    assert box.text == "Everything"
    user.click(box)
    user.pick("Default")
    user.key("Escape")
    assert (user.data("culling_mask", "camera", "Camera"), box.text) == (-2, "Water")


def test_colours_by_hex_and_by_dialog(inspect, qtbot):
    user = inspect("tint: fl.Color = fl.Color.white")
    tint = user.field("tint")
    user.enter(tint.box, "ff000080")
    assert (user.data("tint"), tint.box.text()) == ([1.0, 0.0, 0.0, 0.502], "#FF000080")
    for button, steps in (("Escape", 1), ("Return", 2)):
        user.click(tint.swatch)
        dialog = tint.dialog
        dialog.setCurrentColor(QColor(0, 255, 0))
        dialog.setCurrentColor(QColor(0, 0, 255))
        assert user.data("tint") == [0.0, 0.0, 1.0, 1.0], "The scene follows the dialog."
        QTest.keyClick(dialog, getattr(Qt.Key, f"Key_{button}"))
        assert user.steps == steps and tint.dialog is None
    assert tint.box.text() == "#0000FF"


def test_many_objects_show_mixed_values_and_keep_what_is_not_edited(inspect):
    user = inspect("speed: float = 1.0\narmed: bool = False\nmode: Mode = Mode.SLOW", ENUMS, 2)
    for name, data in (("speed", 4.0), ("armed", True), ("mode", "VERY_FAST")):
        user.put(name, data, "actor1")
    user.put("local_position", [3.0, 0.0], "actor1", "Transform")
    x, y = user.field("local_position", "Transform").boxes
    assert (x.text(), x.placeholderText(), y.text()) == ("", "—", "0")
    assert user.field("mode").box.text == "—"
    steps = user.steps
    user.enter(y, "2")
    user.drag(user.field("local_position", "Transform").labels[0], (100, 0))
    user.enter(user.field("speed").box, "*=2")
    user.click(user.field("armed").box)
    both = ("actor0", "actor1")
    assert [user.data("local_position", each, "Transform") for each in both] == [[3, 2], [6, 2]]
    assert [user.data("speed", each) for each in both] == [2.0, 8.0]
    assert [user.data("armed", each) for each in both] == [True, True]
    assert user.steps == steps + 4


def test_headers_tooltips_and_fields_that_are_not_shown(inspect):
    user = inspect("""
        max_speed: float = fl.field(1.0, header="<i>Movement", tooltip="<b>Units</b> a second")
        secret: int = fl.field(1, hidden=True)
        _private: int = 2
        seen: set[int] = set()
    """)
    section = user.section()
    assert list(section.rows) == ["max_speed"]
    label = section.rows["max_speed"].label
    assert label.text == "Max Speed" and "&lt;b&gt;Units" in label.toolTip()
    texts = [each.text() for each in section.findChildren(QLabel) if each.isVisible()]
    assert texts == ["<i>Movement", "Not saved"]


def test_data_that_does_not_fit_stays_until_it_is_reset(inspect):
    user = inspect()
    user.put("speed", "fast")
    row = user.row("speed")
    assert row.misfit.text.text() == "'fast' is not a number" and row.editor.isHidden()
    assert '"speed": "fast"' in user.document.text()
    user.click(row.misfit.button)
    assert user.data("speed") == 1.0 and row.editor.isVisible()


def test_a_value_can_be_copied_pasted_and_reset(inspect):
    user = inspect("here: fl.Vec2 = fl.Vec2(1, 2)\nthere: fl.Vec2 = fl.Vec2(5, 5)\nlives: int = 1")
    user.menu(user.row("here").label, "Copy")
    assert "Paste" not in user.offered(user.row("lives").label)
    user.menu(user.row("there").label, "Paste")
    assert user.data("there") == [1.0, 2.0]
    user.menu(user.row("there").label, "Reset")
    assert user.data("there") == [5.0, 5.0]


def test_a_plugin_can_add_an_editor(inspect):
    class OddOrEven(FieldEditor):
        def __init__(self, slot):
            super().__init__(slot)
            self.box = TickBox()
            self.box.asked.connect(lambda _: slot.change(lambda old: old + 1))
            self.cells.addWidget(self.box)

        def show_data(self, data):
            self.box.show_state(data % 2 == 1)

    user = inspect("turn: int = 2\nlives: int = 3", count=0)
    widget = FieldWidget(fields.IntKind, OddOrEven, when=lambda slot: slot.name == "turn")
    user.editor.context.registry.add(widget)
    user.select("camera")
    user.editor.run("component.add", name="Actor")
    user.click(user.field("turn").box)
    assert user.data("turn", "camera") == 3 and user.field("turn").box.state is True
    assert user.field("lives").box.text() == "3"


@pytest.mark.parametrize("way", ["file.save", "file.new_scene", "window", "editor"])
def test_text_that_was_typed_but_not_entered_is_not_lost(inspect, way):
    user = inspect(answers={"unsaved": "Save"})
    root = user.editor.context.root
    user.begin(user.field("speed").box, "77")
    if way == "editor":
        user.editor.close()
    elif way == "window":
        user.editor.window.close()
    else:
        user.editor.run(way)
    [file] = root.glob((".footlight/recovery/*/" if way == "editor" else "") + "assets/main.scene")
    assert '"speed": 77.0' in file.read_text()
