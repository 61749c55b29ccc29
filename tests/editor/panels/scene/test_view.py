"""Looking around, selecting, and dropping assets in the Scene view."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

import footlight as fl
from footlight.assets.images import to_qimage
from footlight_editor.model.assets.asset_drags import assets_drag

Keys, Button = Qt.KeyboardModifier, Qt.MouseButton
SHIFT, CTRL = Keys.ShiftModifier, Keys.ControlModifier
RED, BLUE = (1, 0, 0, 1), (0, 0, 1, 1)


def turn_wheel(view, at, notches):
    at, rest = QPointF(at), (Button.NoButton, Keys.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    event = QWheelEvent(at, view.mapToGlobal(at), QPoint(), QPoint(0, 120 * notches), *rest)
    QApplication.sendEvent(view, event)


@pytest.mark.parametrize(
    ("tool", "button", "keys"),
    [
        ("W", Button.MiddleButton, Keys.NoModifier),
        ("W", Button.RightButton, Keys.NoModifier),
        ("W", Button.LeftButton, Keys.AltModifier),
        ("Q", Button.LeftButton, Keys.NoModifier),
    ],
)
def test_panning(editor, view, mouse, add, press_keys, tool, button, keys):
    box = add("Box")
    press_keys(tool)
    mouse.drag(QPoint(300, 180), QPoint(320, 200), QPoint(380, 220), keys=keys, button=button)
    assert view.viewpoint.center == (-2, 1)
    assert box.transform.position == (0, 0)
    assert QApplication.activePopupWidget() is None


def test_the_wheel_zooms_at_the_cursor(view, add, colour):
    add("Box", (5.25, 3.25), color=RED)
    at = QPointF(510, 50)
    turn_wheel(view, at, 3)
    assert view.viewpoint.zoom == pytest.approx(40 * 1.2**3)
    assert tuple(view.viewpoint.to_world(at)) == pytest.approx((5.25, 3.25))
    assert colour(QPoint(535, 30)) == "#ff0000"


def test_the_grid_keeps_its_lines_apart_at_any_zoom_and_can_be_turned_off(editor, view):
    editor.run("scene.gizmos")

    def lines_across():
        picture = view.grab().toImage()
        rows = ([picture.pixel(x, y) for x in range(600)] for y in (100, 103))
        return max(sum(pixel != min(row) for pixel in row) for row in rows)

    for notches in (0, 9, 50, 50, -7, -50, -50, -50, -50):
        turn_wheel(view, QPoint(311, 173), notches)
        assert 600 / 81 <= lines_across() <= 600 / 8 + 1
    editor.run("scene.grid")
    assert lines_across() == 0


def test_f_frames_the_selection_with_its_children_or_else_everything(editor, view, add, press_keys):
    parent = add("Parent", (100, 50))
    add("Child", (100, 59), parent)
    editor.document.selection.set([parent])
    press_keys("F")
    assert (view.viewpoint.center, view.viewpoint.half_height) == ((100, 54.5), 6.25)
    editor.document.selection.clear()
    press_keys("F")
    for point in ((-8, -5), (100.5, 59.5)):
        assert view.rect().contains(view.viewpoint.to_screen(fl.Vec2(*point)).toPoint())


def test_new_objects_appear_in_sight(editor, view):
    assert editor.run("object.create_square").transform.position == (0, 0)
    view.viewpoint.look(fl.Vec2(50, 20), 5)
    assert editor.run("object.create_circle").transform.position == (50, 20)


def test_a_click_picks_by_pixel(mouse, add, selected):
    add("Back", (3, 2), local_scale=(4, 4))
    add("Ball", (3, 2), sprite=fl.Sprite.circle(), local_scale=(3, 3))
    mouse.click((2, 2))
    assert selected() == ["Ball"]
    mouse.click((-4, -3))
    assert selected() == []
    mouse.click((1.7, 0.7))
    assert selected() == ["Back"]


def test_clicking_again_cycles_through_overlaps(mouse, add, selected):
    for name in "ABC":
        add(name)
    seen = []
    for _ in range(5):
        mouse.click((0, 0))
        seen += selected()
    assert seen == ["C", "B", "A", "Main Camera", "C"]


def test_shift_or_ctrl_click_adds_and_removes(mouse, add, selected):
    add("A", (-3, -3))
    add("B", (3, 3))
    mouse.click((-3, -3))
    mouse.click((3, 3), SHIFT)
    assert selected() == ["A", "B"]
    mouse.click((-3, -3), CTRL)
    assert selected() == ["B"]


def test_a_box_selects_adds_and_takes_away(mouse, add, selected, press_keys):
    for name, x in (("A", -4), ("B", -2), ("C", 4)):
        add(name, (x, 2))
    mouse.drag((-6, 4), (-3, 3), (-2.2, 2))
    assert selected() == ["A", "B"]
    mouse.drag((6, -1), (3, 3), keys=SHIFT)
    assert selected() == ["A", "B", "C"]
    mouse.drag((-6, 4), (-4, 1), keys=CTRL)
    assert selected() == ["B", "C"]
    mouse.press((-6, -3))
    mouse.move((6, 4))
    press_keys("Esc")
    mouse.release((6, 4))
    assert selected() == ["B", "C"]
    mouse.drag((-1, -1), (1, 1))
    assert selected() == ["Main Camera"]


def test_a_drag_on_a_backdrop_draws_a_box_unless_it_is_selected(mouse, add, selected):
    backdrop = add("Backdrop", local_scale=(30, 30))
    add("A", (3, 2))
    mouse.drag((2, 1), (4, 3))
    assert selected() == ["A"] and backdrop.transform.position == (0, 0)
    mouse.click((-3, -2))
    mouse.drag((-3, -2), (-4, -2))
    assert backdrop.transform.position == (-1, 0)


def test_the_selection_and_its_children_are_outlined(editor, add, colour):
    parent = add("Parent", (-3.5, -2.5), local_scale=(2, 2), color=(0, 0, 0, 1))
    add("Child", (3.5, 2.5), parent, color=(0, 0, 0, 1))
    edges = (-4.5, -2.25), (2.5, 2.25)
    assert [colour(edge) for edge in edges] == ["#000000"] * 2
    editor.document.selection.set([parent])
    own, child = (fl.Color.from_hex(colour(edge)) for edge in edges)
    assert own.r > 0.7 > 0.3 > own.b and child.b > 0.6 > child.r


def test_a_camera_shows_its_frame_and_is_picked_by_it_or_its_icon(editor, mouse, colour, selected):
    camera = editor.document.find("Main Camera")
    editor.document.set(camera.get_component(fl.Camera), "orthographic_size", 2.25)
    edge, empty = (4, 0.5), colour((3.5, 0.5))
    assert colour(edge) != empty != colour((-0.1, 0.1))
    for point in (edge, (0, 0)):
        editor.document.selection.clear()
        mouse.click(point)
        assert selected() == ["Main Camera"]
    editor.document.selection.clear()
    editor.run("scene.gizmos")
    assert colour((-0.1, 0.1)) == empty
    mouse.click(edge)
    assert selected() == []


def test_hidden_objects_are_not_drawn_and_locked_ones_are_not_picked(
    editor, mouse, add, colour, selected, press_keys
):
    add("Back", (3.5, 2.5), color=BLUE)
    parent = add("Parent", (-3, 0))
    add("Front", (3.5, 2.5), parent, color=RED)
    editor.run("file.save")
    for key, seen in (("H", "#0000ff"), ("L", "#ff0000")):
        editor.document.selection.set([parent])
        press_keys(key)
        assert colour((3.5, 2.5)) == seen
        mouse.click((3.5, 2.5))
        assert selected() == ["Back"]
        mouse.drag((-6, -2), (5, 4))
        assert selected() == ["Main Camera", "Back"]
        editor.run("object.show_all")
    mouse.click((3.5, 2.5))
    assert selected() == ["Front"] and not editor.document.dirty


def test_the_view_and_its_marks_are_remembered_for_each_scene(editor, view, add, open_editor):
    editor.document.selection.set([add("Box", (50.5, 20.5), color=RED)])
    editor.run("object.hide")
    editor.run("file.save")
    view.viewpoint.look(fl.Vec2(50, 20), 3)
    editor.run("file.new_scene")
    assert view.viewpoint.center == (0, 0)
    assert not editor.context.registry.action("object.show_all").is_enabled(editor.context)
    root = editor.context.root
    editor.close()
    again = open_editor(root)
    view = again.show_panel("scene").view
    assert (view.viewpoint.center, view.viewpoint.half_height) == ((50, 20), 3)
    at = view.viewpoint.to_screen(fl.Vec2(50.55, 20.55)).toPoint()
    assert view.grab().toImage().pixelColor(at).red() < 100
    again.run("object.show_all")
    assert view.grab().toImage().pixelColor(at).red() == 255


@pytest.mark.parametrize(
    "text",
    [
        "{ cut short",
        '{"assets/main.scene": [1]}',
        '{"assets/main.scene": {"view": [1e999, 0.0, 0.0], "hidden": [[]], "locked": 3}}',
    ],
)
def test_a_damaged_memory_of_the_view_is_ignored(open_editor, project_dir, console, text):
    (project_dir / ".footlight").mkdir(exist_ok=True)
    (project_dir / ".footlight/scenes.json").write_text(text)
    editor = open_editor(project_dir)
    assert editor.show_panel("scene").view.viewpoint.center == (0, 0) and not console(editor)


def test_the_context_menu_creates_where_it_was_opened_and_acts_on_what_is_there(
    editor, mouse, choose
):
    mouse.click((3, -2), button=Button.RightButton)
    choose("object.create_circle")
    assert editor.document.find("Circle").transform.position == (3, -2)
    editor.document.selection.clear()
    mouse.click((3, -2), button=Button.RightButton)
    choose("edit.delete")
    assert editor.document.find("Circle") is None


def test_a_dropped_image_becomes_a_sprite_under_the_mouse(editor, mouse, image, colour, selected):
    assert mouse.drop(assets_drag([image("船 ship.PNG"), image("rock.png")]), (-3.5, 2.5))
    assert selected() == ["船 ship", "rock"]
    ship, rock = editor.document.selection.objects
    assert (ship.transform.position, rock.transform.position) == ((-3.5, 2.5), (-2.25, 2.5))
    assert ship.get_component(fl.SpriteRenderer).sprite.path == "assets/船 ship.PNG"
    assert colour((-3.8, 2.2)) == "#ff0000"
    editor.run("edit.undo")
    assert editor.document.world.object_count == 1


def test_a_sliced_image_gives_its_first_sprite_or_the_one_dragged(editor, mouse, image):
    sprites = [{"id": f"s{n}", "name": f"tile {n}", "rect": [50 * n, 0, 50, 100]} for n in (0, 1)]
    whole = image("tiles.png", meta={"id": "tiles", "sprites": sprites})
    for reference, name in ((whole, "tile 0"), ({"path": "assets/tiles.png#tile 1"}, "tile 1")):
        assert mouse.drop(assets_drag([reference]), (1, 1))
        assert editor.document.find(name).get_component(fl.SpriteRenderer).sprite.name == name


def test_an_image_from_a_file_manager_is_imported_and_placed(editor, qtbot, mouse, tmp_path):
    to_qimage(np.full((4, 4), 0xFF00FF00, np.uint32)).save(str(tmp_path / "leaf.png"))
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(tmp_path / "leaf.png")])
    assert mouse.drop(mime, (2, 1))
    qtbot.waitUntil(lambda: editor.document.find("leaf") is not None)
    leaf = editor.document.find("leaf")
    assert leaf.transform.position == (2, 1)
    assert leaf.get_component(fl.SpriteRenderer).sprite.path == "assets/leaf.png"


def test_other_assets_are_refused(editor, mouse):
    editor.context.project.assets.write("assets/notes.json", "[]")
    for path in ("assets/notes.json", "assets", "assets/gone.png"):
        assert not mouse.drop(assets_drag([{"path": path}]), (1, 1))
    assert not editor.document.dirty


def test_it_follows_the_running_game_even_through_nan(editor, add, colour, mouse, press_keys):
    editor.document.selection.set([add("Box", (2.5, 2.5), color=RED)])
    editor.run("play.step")
    editor.show_panel("scene")
    live = editor.document.find("Box").transform
    live.x = -2.5
    editor.run("play.step")
    assert colour((-2.8, 2.2)) == "#ff0000" != colour((2.2, 2.2))
    for x in (math.nan, math.inf, 1e300):
        live.x = x
        editor.run("play.step")
        for tool in "WERTF":
            press_keys(tool)
            mouse.move((1, 1))
    editor.run("play.stop")
    editor.context.panels["scene"].view.viewpoint.look(fl.Vec2(0, 0), 4.5)
    editor.run("tool.hand")
    assert colour((2.2, 2.2)) == "#ff0000"
