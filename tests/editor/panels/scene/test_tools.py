"""The Move, Rotate, Scale and Rectangle tools. A unit is 40 pixels, so an axis is 2 long."""

import json
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QToolButton

import footlight as fl
from footlight.scenes import dump_scene
from footlight_editor.panels.scene import Gesture, Tool, add_tool

Keys = Qt.KeyboardModifier
SHIFT, CTRL, ALT = Keys.ShiftModifier, Keys.ControlModifier, Keys.AltModifier
RING = 1.65


def near(*numbers):
    return pytest.approx(numbers, abs=1e-6)


def pose(owner):
    transform = owner.transform
    return (*transform.position, transform.rotation, *transform.local_scale)


@pytest.fixture
def box(editor, add, view):
    made = add("Box", (1, 1))
    editor.document.selection.set([made])
    return made


@pytest.fixture
def steps(editor):
    return editor.document.undo_stack.count


def test_a_drag_is_one_undo_step(editor, mouse, box, steps, press_keys):
    mouse.drag((1, 1), (2, 1), (3, -1), (3.5, -2))
    assert pose(box) == (3.5, -2, 0, 1, 1)
    assert steps() == 1
    press_keys("Ctrl+Z")
    assert box.transform.position == (1, 1)
    press_keys("Ctrl+Y")
    assert box.transform.position == (3.5, -2)


def test_dragging_an_unselected_object_selects_and_moves_it(mouse, box, add, selected):
    other = add("Other", (-3, -2))
    mouse.drag((-3.25, -2), (-1.25, -3))
    assert selected() == ["Other"]
    assert (other.transform.position, box.transform.position) == ((-1, -3), (1, 1))


@pytest.mark.parametrize(("grip", "end"), [((2.5, 1), (2, 1)), ((1, 2.5), (1, 0))])
def test_an_arrow_moves_along_its_axis_alone(mouse, box, grip, end):
    mouse.drag(grip, (grip[0] + 1, grip[1] - 1))
    assert box.transform.position == end


def test_shift_keeps_a_free_drag_straight(mouse, box):
    mouse.drag((1, 1), (3, 1.5), keys=SHIFT)
    assert box.transform.position == (3, 1)


def test_local_axes_turn_with_the_object(editor, mouse, box, press_keys):
    editor.document.set(box.transform, "rotation", 45)
    press_keys("X")
    mouse.drag((2, 2), (4, 2))
    assert tuple(box.transform.position) == pytest.approx((2, 2), abs=0.01)


@pytest.mark.parametrize(
    ("tool", "grip"), [("W", (1, 1)), ("E", (1 + RING, 1)), ("R", (3, 1)), ("T", (1.5, 1.5))]
)
def test_escape_cancels_a_drag(editor, mouse, box, steps, press_keys, tool, grip):
    editor.run("file.save")
    press_keys(tool)
    mouse.press(grip)
    mouse.move((4, 3))
    assert pose(box) != (1, 1, 0, 1, 1)
    press_keys("Esc")
    mouse.move((5, 3))
    mouse.release((5, 3))
    assert pose(box) == (1, 1, 0, 1, 1)
    assert steps() == 0 and not editor.document.dirty


def test_a_drag_that_ends_where_it_began_records_nothing(mouse, box, steps):
    mouse.drag((1, 1), (3, 3), (1, 1))
    assert steps() == 0


def test_shortcuts_wait_until_a_drag_is_over(mouse, box, press_keys):
    mouse.press((1, 1))
    mouse.move((2, 1))
    press_keys("Del", "Ctrl+Z")
    mouse.move((3, 1))
    mouse.release((3, 1))
    assert box.transform.position == (3, 1)


def test_ctrl_reverses_snapping_to_the_grid(editor, qtbot, mouse, add, view):
    box = add("Box", (0.1, 1.1))
    mouse.drag((0.1, 1.1), (1.4, 2.2), keys=CTRL)
    assert box.transform.position == (1.5, 2)
    qtbot.mouseClick(view.parent().findChild(QToolButton, "scene.snap"), Qt.MouseButton.LeftButton)
    mouse.drag((1.5, 2), (-0.9, 0.1))
    assert box.transform.position == (-1, 0)
    mouse.drag((-1, 0), (-1.3, -0.3), keys=CTRL)
    assert box.transform.position == (-1.3, -0.3)


def test_the_snapping_step_can_be_set(qtbot, mouse, box, view):
    qtbot.mouseClick(view.parent().steps_button, Qt.MouseButton.LeftButton)
    popup = QApplication.activePopupWidget()
    field = popup.findChild(QLineEdit, "scene.move_step")
    field.selectAll()
    qtbot.keyClicks(field, "32/16")
    popup.close()
    mouse.drag((1, 1), (3.3, -1.4), keys=CTRL)
    assert box.transform.position == (4, -2)


def test_a_child_follows_the_mouse_under_a_turned_and_mirrored_parent(editor, mouse, add):
    parent = add("Parent", (-4, 0), local_rotation=30, local_scale=(-2, 0.5))
    child = add("Child", (1, 1), parent)
    editor.document.selection.set([child])
    mouse.drag((1, 1), (3, 2))
    assert tuple(child.transform.position) == near(3, 2)
    editor.run("tool.rotate")
    before = child.transform.rotation
    mouse.drag((3 + RING, 2), (3, 4))
    assert child.transform.rotation == before + 90


def test_a_selected_child_of_a_selected_parent_moves_once(editor, mouse, box, add):
    child = add("Child", (3, 3), box)
    editor.document.selection.set([child, box])
    mouse.drag((1, 1), (0, 1))
    assert child.transform.position == (2, 3)


def test_a_child_of_a_flattened_parent_stays_finite(editor, mouse, box, add):
    child = add("Child", (1, 1), box)
    editor.document.set(box.transform, "local_scale", (0, 0))
    editor.document.selection.set([child])
    mouse.drag((1, 1), (2, 2))
    assert child.transform.local_position == (0, 0)


def test_rotating_goes_round_more_than_once_and_snaps(mouse, box, add, press_keys):
    child = add("Child", (2, 1), box)
    assert child.transform.position == (2, 1)
    press_keys("E")
    mouse.drag((1 + RING, 1), (1, 3), (-1, 1), (1, -1), (3, 1), (1.1, 3), keys=CTRL)
    assert pose(box) == (1, 1, 450, 1, 1)
    assert tuple(child.transform.position) == near(1, 2)


@pytest.mark.parametrize(
    ("keys", "pivot", "places"), [((), 1, (-1, 1, 1, 1)), (("Z",), 0, (0, 0, 0, 2))]
)
def test_several_objects_turn_on_their_pivots_or_about_their_centre(
    editor, mouse, box, add, press_keys, keys, pivot, places
):
    other = add("Other", (-1, 1))
    editor.document.selection.set([other, box])
    press_keys("E", *keys)
    mouse.drag((pivot + RING, 1), (pivot, 3))
    assert (*other.transform.position, *box.transform.position) == places
    assert other.transform.rotation == box.transform.rotation == 90


@pytest.mark.parametrize(
    ("path", "scale"),
    [([(3, 1), (5, 2)], (2, 1)), ([(1, 3), (1, 2)], (1, 0.5)), ([(1, 1), (3, 3)], (3, 3))],
)
def test_scaling_by_an_axis_or_evenly(mouse, box, press_keys, path, scale):
    press_keys("R")
    mouse.drag(*path)
    assert pose(box) == (1, 1, 0, *scale)


def test_scaling_follows_the_objects_axes_snaps_and_never_reaches_zero(editor, mouse, box):
    editor.document.set(box.transform, "rotation", 90)
    editor.run("tool.scale")
    mouse.drag((1, 3), (1, 3.9), keys=CTRL)
    assert box.transform.local_scale == (1.5, 1)
    mouse.drag((1, 3), (1, 1))
    assert box.transform.local_scale == (0.015, 1)


def test_scaling_about_the_centre_spreads_the_objects(editor, mouse, box, add, press_keys):
    other = add("Other", (-1, 1))
    editor.document.selection.set([other, box])
    press_keys("R", "Z")
    mouse.drag((2, 1), (4, 1))
    assert (pose(other), pose(box)) == ((-2, 1, 0, 2, 1), (2, 1, 0, 2, 1))


def test_the_rectangle_resizes_against_its_far_side(mouse, box, press_keys):
    press_keys("T")
    for path, keys, expected in (
        ([(1.5, 1), (3.5, 2)], Keys.NoModifier, (2, 1, 0, 3, 1)),
        ([(0.5, 0.5), (-0.5, -1.5)], Keys.NoModifier, (0.5, 0, 0, 2, 3)),
        ([(1.5, 1.5), (3.5, 2)], SHIFT, (2, 2, 0, 3, 3)),
        ([(1.5, 1), (2.5, 1)], ALT, (1, 1, 0, 3, 1)),
        ([(1.5, 1), (2.4, 1)], CTRL, (1.5, 1, 0, 2, 1)),
        ([(1.5, 1), (-0.5, 1)], Keys.NoModifier, (0, 1, 0, -1, 1)),
        ([(1, 1), (2, 3)], Keys.NoModifier, (2, 3, 0, 1, 1)),
    ):
        mouse.drag(*path, keys=keys)
        assert pose(box) == expected
        press_keys("Ctrl+Z")


def test_the_rectangle_turns_with_one_object_and_holds_several(editor, mouse, box, add, view):
    editor.document.set(box.transform, "rotation", 90)
    editor.run("tool.rect")
    mouse.move((1, 1.5))
    assert view.cursor().shape() == Qt.CursorShape.SizeVerCursor
    mouse.drag((1, 1.5), (1, 2.5))
    assert pose(box) == (1, 1.5, 90, 2, 1)
    other = add("Other", (0, 1))
    editor.document.selection.set([other, box])
    mouse.drag((1.5, 1.5), (3.5, 1.5))
    assert (pose(other), pose(box)) == ((0.5, 1, 0, 2, 1), (2.5, 1.5, 90, 2, 2))


def test_arrow_keys_nudge_and_a_held_key_is_one_step(view, box, steps):
    for _ in range(3):
        QTest.keyPress(view, Qt.Key.Key_Right)
    QTest.keyRelease(view, Qt.Key.Key_Right)
    assert box.transform.position == (1.3, 1) and steps() == 1
    QTest.keyClick(view, Qt.Key.Key_Down, SHIFT)
    assert box.transform.position == (1.3, 0) and steps() == 2


def test_a_drag_replaces_a_position_that_the_file_had_wrong(editor, mouse):
    parts = [{"$type": "fl.Transform", "local_position": "here"}]
    scene = {"format": 1, "objects": [{"id": "a", "name": "Bad", "components": parts}]}
    editor.document.restore(json.dumps(scene), None)
    editor.context.panels["scene"].view.viewpoint.look(fl.Vec2(0, 0), 4.5)
    editor.document.selection.set_ids(["a"])
    mouse.drag((0, 0), (1, 0), (2, 0))
    assert '"local_position": [2.0, 0.0]' in editor.document.text()
    editor.run("edit.undo")
    assert '"local_position": "here"' in dump_scene(editor.document.records())


def test_a_drag_during_play_moves_the_game_and_can_be_kept(editor, mouse, box, add):
    other = add("Other", (-2, 0))
    editor.document.selection.set([other, box])
    editor.run("play.step")
    editor.show_panel("scene")
    mouse.drag((1, 1), (2, 1), (3, 1))
    assert editor.document.find("Other").transform.position == (0, 0)
    assert other.transform.position == (-2, 0)
    editor.context.ask.answers["keep_edits"] = None
    editor.run("play.stop")
    edits = editor.context.play.edits
    assert [edit.label for edit in edits] == [
        "Box: local_position = (3, 1)",
        "Other: local_position = (0, 0)",
    ]
    editor.document.keep(edits[1:])
    assert (box.transform.position, other.transform.position) == ((1, 1), (0, 0))


def test_the_game_may_destroy_what_is_being_dragged(editor, mouse, box, add, console):
    editor.document.selection.set([add("Other", (-2, 0)), box])
    editor.run("play.step")
    editor.show_panel("scene")
    mouse.press((1, 1))
    mouse.move((2, 1))
    fl.destroy(editor.document.find("Box"))
    editor.run("play.step")
    successor = fl.GameObject("Successor")
    mouse.move((3, 1))
    assert editor.document.find("Other").transform.position == (0, 0)
    assert successor.transform.position == (0, 0)
    fl.destroy_immediate(editor.document.find("Other"))
    mouse.move((4, 1))
    mouse.release((4, 1))
    assert not console(editor)


class Stamp(Tool):
    def press(self, pointer):
        return Stamping(self.context)


class Stamping(Gesture):
    def __init__(self, context):
        self.document = context.document

    def move(self, pointer):
        with self.document.edit("Stamp", merge=self) as edit:
            edit.create("Stamp", position=pointer.world)
        if pointer.shift:
            raise ValueError("The stamp broke")

    def cancel(self):
        self.document.cancel(self)


@pytest.fixture
def stamp(editor, box, view):
    def applies(context):
        return context.document.selection

    add_tool(editor.context.registry, "stamp", "Stamp", Stamp, icon="stamper", when=applies)
    editor.run("tool.hand")
    button = view.parent().findChild(QToolButton, "tool.stamp")
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    assert button.isChecked()
    return button


def test_a_plugins_tool_gets_a_button_and_the_mouse_while_it_applies(editor, mouse, stamp, steps):
    mouse.drag((-3, 0), (-2, 0), (-1, 0))
    stamps = [each for each in editor.document.world.objects() if each.name == "Stamp"]
    assert [each.transform.position for each in stamps] == [(-2, 0), (-1, 0)]
    assert steps() == 1
    editor.document.selection.clear()
    assert not stamp.isVisible()
    mouse.drag((1, 1), (2, 2))
    assert editor.document.find("Box").transform.position == (2, 2)


def test_the_manuals_tool_works(editor, mouse):
    page = (Path(__file__).parents[4] / "docs/scene-editing.md").read_text(encoding="utf-8")
    (folder := editor.context.root / "plugins").mkdir()
    (folder / "scatter.py").write_text(page.rpartition("```python")[2].partition("```")[0])
    editor.run("plugins.reload")
    editor.run("tool.scatter")
    mouse.drag((0, 0), (2, 1))
    assert editor.document.find("Marker").transform.position == (2, 1)


def test_a_tool_that_fails_is_reported_once_and_taken_back(editor, mouse, stamp, console):
    mouse.drag((-3, 0), (-2, 0), (-1, 0), keys=SHIFT)
    assert editor.document.find("Stamp") is None
    assert ["The stamp broke" in line for line in console(editor)] == [True]
