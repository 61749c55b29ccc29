import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import footlight as fl
from footlight_editor.model.assets.asset_drags import assets_drag, object_ids_in
from footlight_editor.model.registry import Action
from footlight_editor.panels.hierarchy.rows import look_of

Keys, LEFT = Qt.KeyboardModifier, Qt.MouseButton.LeftButton
SHIFT, CTRL = Keys.ShiftModifier, Keys.ControlModifier
NOWHERE = QPoint(60, 250)


@pytest.fixture
def family(editor, add, tree):
    """Main Camera, A, B with B1 (with B11) and B2 folded away, and C."""
    add("A", (1, 0))
    b = add("B", (2, 3), local_rotation=90, local_scale=(2, 2))
    add("B11", (5, 5), add("B1", (4, 4), b))
    add("B2", (6, 6), b)
    add("C", (3, 0))
    return editor.document.find


@pytest.fixture
def drag(rows, dragged):
    """Drags a row to a place, and says whether it could be dropped there."""

    def drag_row(name, to):
        start = rows.pixel(name)
        rows.drag(start, start + QPoint(30, 0))
        return rows.drop(dragged[-1], to)

    return drag_row


def open_menu(rows, where):
    at = rows.pixel(where)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, rows.widget.mapToGlobal(at))
    QApplication.sendEvent(rows.widget, event)


def test_arrows_fold_and_unfold_and_alt_goes_all_the_way_down(family, rows, listed, selected):
    assert listed() == ["Main Camera", "A", "B", "C"]
    rows.click(("B", "arrow"))
    assert listed()[2:] == ["B", " B1", " B2", "C"]
    rows.click(("B", "arrow"))
    rows.click(("B", "arrow"), Keys.AltModifier)
    assert listed()[2:] == ["B", " B1", "  B11", " B2", "C"]
    assert selected() == []


def test_click_ctrl_click_and_shift_click(family, rows, selected):
    rows.click("A")
    rows.click("C", CTRL)
    assert selected() == ["A", "C"]
    rows.click("A", CTRL)
    assert selected() == ["C"]
    rows.click("A")
    rows.click("C", SHIFT)
    assert selected() == ["A", "B", "C"]
    rows.click("Main Camera", SHIFT)
    assert selected() == ["A", "Main Camera"]
    rows.click(NOWHERE)
    assert selected() == []


def test_the_keyboard_walks_the_tree(family, selected, press_keys):
    for keys, expected in (
        (("Down", "Down", "Down"), ["B"]),
        (("Right", "Right"), ["B1"]),
        (("Shift+Down", "Shift+Down"), ["B1", "B2", "C"]),
        (("Up", "Left"), ["B"]),
        (("Left", "Down"), ["C"]),
        (("Home", "Up"), ["Main Camera"]),
        (("End",), ["C"]),
        (("Ctrl+A",), ["Main Camera", "A", "B", "B1", "B11", "B2", "C"]),
        (("Ctrl+Shift+A",), []),
    ):
        press_keys(*keys)
        assert selected() == expected


def test_selecting_elsewhere_unfolds_and_scrolls_to_the_object(editor, listed):
    with editor.document.edit("Fill") as edit:
        for number in range(300):
            last = edit.create(f"Thing {number}")
        for number in range(60):
            last = edit.create(f"Deep {number}", last)
    editor.document.selection.set([last])
    assert " " * 60 + "Deep 59" in listed() and len(listed()) < 40
    layout = editor.context.panels["hierarchy"].tree.rows_in_sight()
    assert all(layout.part(row, "name").width() > 80 for row in layout.rows)


def test_renaming(editor, qtbot, family, rows, tree, listed, press_keys):
    rows.click("A")
    press_keys("F2")
    qtbot.keyClicks(tree.name_box, "<b>Hero & well</b>")
    press_keys("Return")
    assert listed()[1] == "<b>Hero & well</b>" and tree.hasFocus()
    press_keys("Return")
    qtbot.keyClicks(tree.name_box, "No")
    press_keys("Esc", "F2", "Backspace", "Return")
    assert editor.document.undo_stack.count() == 1
    press_keys("Ctrl+Z")
    assert listed()[1] == "A"


def test_a_name_being_typed_is_kept_by_a_click_elsewhere_and_by_saving(
    editor, qtbot, family, rows, tree, listed, press_keys
):
    rows.click("A")
    press_keys("F2")
    qtbot.keyClicks(tree.name_box, "Clicked")
    rows.click("C")
    press_keys("F2")
    qtbot.keyClicks(tree.name_box, "Saved")
    press_keys("Ctrl+S")
    assert listed() == ["Main Camera", "Clicked", "B", "Saved"]
    assert '"Saved"' in editor.document.path.read_text(encoding="utf-8")


@pytest.mark.parametrize("action", ["file.save", "play.start"])
def test_a_name_being_typed_is_kept_by_a_menu_or_the_toolbar(
    editor, qtbot, family, rows, tree, press_keys, action
):
    rows.click("A")
    press_keys("F2")
    qtbot.keyClicks(tree.name_box, "Typed")
    editor.run(action)
    assert editor.document.find("Typed") and '"Typed"' in editor.document.text()


def test_a_user_names_a_new_object_at_once(editor, qtbot, tree, listed, press_keys):
    editor.context.ask.present = lambda question: None
    press_keys("Ctrl+Shift+N")
    qtbot.keyClicks(QApplication.focusWidget(), "Ship")
    press_keys("Return", "Alt+Shift+N")
    assert listed() == ["Main Camera", "Ship", " GameObject"] and tree.name_box.hasFocus()
    press_keys("Ctrl+Z")
    assert listed() == ["Main Camera", "Ship"] and tree.hasFocus()


def test_dropping_on_a_row_reparents_and_keeps_the_world_pose(editor, family, drag, listed):
    assert drag("A", "B")
    assert listed()[1:] == ["B", " B1", " B2", " A", "C"]
    pose = family("A").transform
    assert (pose.position, pose.rotation, pose.lossy_scale) == ((1, 0), 0, (1, 1))
    assert drag("B1", NOWHERE)
    assert listed()[-1] == "B1" and family("B11").transform.position == (5, 5)
    editor.run("edit.undo")
    editor.run("edit.undo")
    assert family("A").parent is None and pose.local_scale == (1, 1)


def test_dropping_between_rows_reorders(editor, family, drag, rows, listed):
    drag("C", ("A", "above"))
    assert listed() == ["Main Camera", "C", "A", "B"]
    rows.click("Main Camera")
    rows.click("A", CTRL)
    drag("A", ("B", "below"))
    assert listed() == ["C", "B", "Main Camera", "A"]
    drag("A", ("A", "above"))
    assert editor.document.undo_stack.count() == 2
    rows.click(("B", "arrow"))
    drag("C", ("B", "below"))
    assert listed()[:4] == ["B", " C", " B1", " B2"]
    drag("C", QPoint(2, rows.pixel(("B2", "below")).y()))
    assert listed()[:4] == ["B", " B1", " B2", "C"]


def test_an_object_cannot_be_dropped_into_itself(editor, family, drag, rows):
    rows.click(("B", "arrow"))
    assert not any(drag("B", to) for to in ("B", "B1", ("B2", "above")))
    assert editor.document.undo_stack.count() == 0


def test_a_drag_carries_ids_and_leaves_the_selection(family, rows, dragged, selected):
    rows.click("C")
    rows.drag("A", NOWHERE)
    assert object_ids_in(dragged[0]) == [family("A").id] and selected() == ["C"]


def test_a_drag_unfolds_a_row_it_rests_on_and_scrolls_at_the_edge(
    editor, qtbot, family, rows, tree, dragged, listed
):
    with editor.document.edit("Fill") as edit:
        for _ in range(40):
            edit.create()
    rows.drag("A", NOWHERE)
    rows.hover_with(dragged[0], "B")
    qtbot.waitUntil(lambda: " B1" in listed())
    rows.hover_with(dragged[0], QPoint(60, rows.widget.height() - 2))
    qtbot.waitUntil(lambda: "B" not in listed())


def test_a_dropped_image_becomes_a_child_or_a_sibling(family, rows, image, listed):
    mime = assets_drag([image("ship.png")])
    assert rows.drop(mime, "C") and rows.drop(mime, ("A", "above"))
    assert listed() == ["Main Camera", "ship (1)", "A", "B", "C", " ship"]
    assert family("ship").transform.local_position == (0, 0)


def test_duplicate_and_delete_by_key(family, rows, listed, selected, press_keys):
    rows.click("B")
    press_keys("Ctrl+D", "Right")
    assert listed()[2:] == ["B", "B (1)", " B1", " B2", "C"] and selected() == ["B (1)"]
    press_keys("Del")
    assert listed()[2:] == ["B", "C"]
    press_keys("Ctrl+Z")
    assert listed()[2:] == ["B", "B (1)", " B1", " B2", "C"] and selected() == ["B (1)"]


def test_copy_and_paste_between_scenes_by_key(editor, family, rows, listed, press_keys):
    rows.click(("B", "arrow"))
    rows.click("B1")
    press_keys("Ctrl+C")
    editor.run("file.save")
    editor.run("file.new_scene")
    press_keys("Ctrl+V", "Right")
    assert listed() == ["Main Camera", "B1", " B11"]
    pose = family("B1").transform
    assert (pose.position, pose.rotation, pose.local_scale) == ((4, 4), 90, (2, 2))


def test_context_menus(editor, qtbot, family, rows, listed, choose):
    open_menu(rows, "A")
    choose("object.create_square")
    open_menu(rows, NOWHERE)
    choose("object.create_camera")
    open_menu(rows, "C")
    choose("edit.delete")
    qtbot.mouseClick(editor.context.panels["hierarchy"].add_button, LEFT)
    choose("object.create_empty")
    assert listed() == ["Main Camera", "A", " Square", "B", "Camera", "GameObject"]


def test_an_item_that_creates_nothing_is_not_told_where(editor, family, rows, choose):
    ran = []
    editor.context.registry.add(Action("plugin.ping", "Ping", ran.append, menu="GameObject"))
    open_menu(rows, "A")
    choose("plugin.ping")
    assert ran == [editor.context]


def test_the_eye_hides_and_the_lock_locks(family, rows, mouse, view, selected):
    family("A").transform.y = 0.5
    at = mouse.pixel((1.25, 0.75))
    rows.click(("A", "hidden"))
    assert view.grab().toImage().pixelColor(at).name() != "#ffffff"
    rows.click(("A", "hidden"))
    rows.click(("A", "locked"))
    assert view.grab().toImage().pixelColor(at).name() == "#ffffff"
    mouse.click(at)
    assert selected() == []


def test_a_double_click_frames_the_object(family, rows, view):
    QTest.mouseDClick(rows.widget, LEFT, Keys.NoModifier, rows.pixel("C"))
    assert view.viewpoint.center == (3, 0)


@pytest.fixture
def cast(editor, add):
    """Objects with a script, a missing script, a sprite and nothing."""
    source = "import footlight as fl\nclass EnemyBrain(fl.Behaviour): ...\n"
    editor.context.project.assets.write("assets/brain.py", source)
    editor.document.run_scripts()
    with editor.document.edit("Cast") as edit:
        group = edit.create("Straße")
        edit.add_component(edit.create("Orc chief", group), "EnemyBrain")
        edit.insert_component(edit.create("Orc ghost", group), {"$type": "Lost"})
    add("Torch")
    return editor.document.find


def test_search_by_name_or_component(qtbot, cast, listed, press_keys):
    for text, found in (
        ("ORC", ["Orc chief", "Orc ghost", "Torch"]),
        ("gh orc", ["Orc ghost"]),
        ("strasse", ["Straße"]),
        ("spriterenderer", ["Torch"]),
        ("enemybrain", ["Orc chief"]),
        ("t:cam", ["Main Camera"]),
        ("t:brain orc", ["Orc chief"]),
        ("t:lost", ["Orc ghost"]),
        ("enemy", []),
    ):
        press_keys("Ctrl+F")
        qtbot.keyClicks(QApplication.focusWidget(), text)
        assert listed() == found, text
        press_keys("Esc")


def test_the_title_names_the_scene_that_the_game_has_reached(editor, qtbot):
    title = editor.context.panels["hierarchy"].title
    editor.context.project.assets.write("assets/cave.scene", '{"format": 1, "objects": []}')
    editor.run("play.start")
    fl.SceneManager.load_scene("cave")
    qtbot.waitUntil(lambda: title.text() == "cave")
    editor.run("play.stop")
    qtbot.waitUntil(lambda: title.text() == "main")


def test_search_follows_edits_and_leads_back_to_the_tree(editor, qtbot, cast, listed, press_keys):
    panel = editor.context.panels["hierarchy"]
    press_keys("Ctrl+F")
    qtbot.keyClicks(panel.search, "ghost")
    editor.document.set(cast("Torch"), "name", "Ghost light")
    assert listed() == ["Orc ghost", "Ghost light"] and "2 found" in panel.title.text()
    press_keys("Down", "Ctrl+F", "Esc")
    assert listed() == ["Main Camera", "Straße", " Orc chief", " Orc ghost", "Ghost light"]


def test_icons_tell_what_an_object_is(editor, cast):
    icons = [look_of(each)[0] for each in editor.document.world.objects()]
    assert icons == ["video", "cube-outline", "language-python", "alert", "image"]


CHURN = """
def start(self):
    self.made = []

def update(self):
    for old in self.made:
        fl.destroy(old)
    self.made = [fl.GameObject(f"Shot {fl.Time.frame_count}") for _ in range(90)]
"""


def test_it_follows_a_game_that_spawns_and_destroys(qtbot, open_editor, with_actor, console):
    editor = open_editor(with_actor(CHURN))
    tree = editor.show_panel("hierarchy").tree

    def names():
        return [row.owner.name for row in tree.rows_in_sight().rows if row.owner]

    editor.run("play.step")
    for frame in (2, 3):
        tree.repaint()
        editor.run("play.step")
        # What is still shown has been destroyed.
        QTest.mouseClick(tree.viewport(), LEFT, Keys.NoModifier, QPoint(80, 70))
        qtbot.waitUntil(lambda: f"Shot {frame}" in names())  # noqa: B023
    QTest.mouseClick(tree.viewport(), LEFT, Keys.NoModifier, QPoint(80, 70))
    assert editor.document.selection.active.name == "Shot 3"
    editor.run("play.stop")
    assert names() == ["Main Camera", "Actor"] and not console(editor)
