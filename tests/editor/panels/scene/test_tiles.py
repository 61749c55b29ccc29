"""The Tile Palette and its tools, with the mouse."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

import footlight as fl
from footlight.assets.images import to_qimage
from footlight_editor.model.assets.asset_drags import assets_drag

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def palette(editor, mouse, qtbot):
    """Of a new tilemap, with a red and a blue tile dropped on it."""
    for name, colour in (("red", 0xFFFF0000), ("blue", 0xFF0000FF)):
        to_qimage(np.full((8, 8), colour, np.uint32)).save(
            f"{editor.context.root}/assets/{name}.png"
        )
    editor.context.project.assets.refresh()
    editor.run("object.create_tilemap")
    panel = editor.show_panel("tiles")
    qtbot.wait(1)
    dragged = assets_drag([{"path": "assets/red.png"}, {"path": "assets/blue.png"}])
    assert type(mouse)(panel, None).drop(dragged, QPoint(50, 80))
    qtbot.waitUntil(lambda: len(panel.tiles.names) == 2)
    return panel


def choose(qtbot, palette, row, keys=Qt.KeyboardModifier.NoModifier):
    place = palette.tiles.visualRect(palette.tiles.index_of(palette.tiles.names[row])).center()
    qtbot.mouseClick(palette.tiles.viewport(), Qt.MouseButton.LeftButton, keys, place)


def row_of(editor, y=0):
    tilemap = editor.document.find("Tilemap").get_component(fl.Tilemap)
    return "".join((tilemap.get_tile((x, y)) or ".")[0] for x in range(-4, 4))


def test_each_tool_paints_and_a_stroke_is_one_undo_step(editor, palette, mouse, colour, qtbot):
    stack = editor.document.undo_stack
    steps = stack.index()
    choose(qtbot, palette, 0)
    mouse.drag((-3.5, 0.5), (-3, 0.5), (2.5, 0.5))
    assert (row_of(editor), colour((-2.5, 0.5)), stack.index()) == (
        "rrrrrrr.",
        "#ff0000",
        steps + 1,
    )
    editor.run("tool.tile_eraser")
    mouse.click((-0.5, 0.5))
    choose(qtbot, palette, 1)
    qtbot.keyClick(palette.tiles, Qt.Key.Key_G)
    mouse.click((1.5, 0.5))
    assert row_of(editor) == "rrr.bbb."
    editor.run("tool.tile_picker")
    mouse.click((-3.5, 0.5))
    assert list(palette.tiles.chosen().values()) == ["red"]
    editor.run("tool.tile_box")
    mouse.drag((2.5, 2.5), (3.5, 0.5))
    mouse.drag((-3.5, 0.5), (-2.5, 0.5), keys=SHIFT)
    assert (row_of(editor), row_of(editor, 2)) == ("..r.bbrr", "......rr")
    editor.run("file.save")
    stack.setIndex(steps + 1)
    assert row_of(editor) == "rrrrrrr."
    editor.document.open(editor.document.path)
    assert row_of(editor) == "..r.bbrr"


def test_the_tile_in_hand_turns_and_the_picker_takes_its_rotation(editor, palette, mouse, qtbot):
    choose(qtbot, palette, 0)
    for _ in range(3):
        palette.rotate.click()
    mouse.click((0.5, 0.5))
    assert editor.document.selection.active.get_component(fl.Tilemap).get_rotation((0, 0)) == 270
    palette.rotate.click()
    assert palette.rotate.text() == "0°"
    editor.run("tool.tile_picker")
    mouse.click((0.5, 0.5))
    assert palette.rotate.text() == "270°"


def test_the_palette_stays_usable_beside_the_project_panel(editor, palette, mouse, qtbot):
    project = editor.show_panel("project")
    project.reveal(["assets/red.png"], True)
    assert not editor.document.selection and project.isVisible() and palette.isVisible()
    choose(qtbot, palette, 1)
    mouse.click((0.5, 0.5))
    assert row_of(editor) == "....b..."
    assert (editor.context.root / "assets/Tiles.asset").read_text().count('\n    "') == 2
    editor.document.selection.set([editor.document.find("Main Camera")])
    qtbot.waitUntil(lambda: not palette.tiles.names)


@pytest.fixture
def sheet(editor, palette, mouse, qtbot):
    """The palette, with a sheet of 3 by 2 that has a gap, and its left 2 by 2 in hand."""
    cells = {"a": (0, 0), "b": (8, 0), "d": (0, 8), "e": (8, 8), "f": (16, 8)}
    folder = editor.context.root / "assets"
    to_qimage(np.full((16, 24), 0xFF00FF00, np.uint32)).save(f"{folder}/sheet.png")
    frames = {k: {"frame": {"x": x, "y": y, "w": 8, "h": 8}} for k, (x, y) in cells.items()}
    (folder / "sheet.json").write_text(
        json.dumps({"frames": frames, "meta": {"image": "sheet.png"}})
    )
    editor.context.project.assets.refresh()
    type(mouse)(palette, None).drop(assets_drag([{"path": "assets/sheet.json"}]), QPoint(50, 80))
    qtbot.waitUntil(lambda: len(palette.tiles.names) == 7)
    choose(qtbot, palette, 0)
    choose(qtbot, palette, 3, SHIFT)
    return palette


def test_the_palette_keeps_the_layout_of_a_sheet(sheet):
    sheet.tiles.selectAll()
    assert sheet.tiles.chosen() == {
        (0, 0): "a",
        (0, 1): "b",
        (1, 0): "d",
        (1, 1): "e",
        (1, 2): "f",
        (2, 0): "red",
        (2, 1): "blue",
    }


def test_a_block_of_tiles_is_painted_whole_and_repeats(editor, sheet, mouse):
    mouse.drag((-2.5, 1.5), (-0.5, 0.5))
    assert (row_of(editor, 1), row_of(editor)) == (".abab...", ".dede...")
    editor.run("edit.undo")
    editor.run("tool.tile_box")
    mouse.drag((-1.5, 2.5), (0.5, 0.5))
    assert [row_of(editor, y) for y in (2, 1, 0)] == ["..aba...", "..ded...", "..aba..."]


@pytest.mark.parametrize(
    ("button", "rows"), [("flip_x", "baed"), ("flip_y", "deab"), ("rotate", "bead")]
)
def test_a_block_is_mirrored_and_turned_as_one_picture(editor, sheet, mouse, button, rows):
    getattr(sheet, button).click()
    mouse.click((0.5, 1.5))
    assert (row_of(editor, 1) + row_of(editor)).replace(".", "") == rows


def test_the_brush_shows_its_tile_before_a_click(editor, palette, mouse, view, qtbot):
    choose(qtbot, palette, 0)
    mouse.move((2.5, 2.5))
    shown = view.grab().toImage().pixelColor(view.viewpoint.to_screen((2.5, 2.5)).toPoint())
    assert shown.red() > 150 > shown.blue() and row_of(editor, 2) == "........"


def test_escape_takes_a_stroke_back(editor, palette, mouse, view, qtbot):
    steps = editor.document.undo_stack.count()
    choose(qtbot, palette, 0)
    mouse.press((0.5, 0.5))
    mouse.move((2.5, 0.5))
    qtbot.keyClick(view, Qt.Key.Key_Escape)
    mouse.release((2.5, 0.5))
    assert (row_of(editor), editor.document.undo_stack.count()) == ("........", steps)


def test_tiles_are_marked_solid_and_combined_and_stop_things_in_play(editor, palette, mouse, qtbot):
    choose(qtbot, palette, 0)
    choose(qtbot, palette, 1, CTRL)
    qtbot.keyClick(palette.collider, Qt.Key.Key_Down)
    qtbot.mouseClick(palette.animate, Qt.MouseButton.LeftButton)
    mouse.click((0.5, 0.5))
    editor.run("play.start")
    tilemap = fl.GameObject.find("Tilemap").get_component(fl.Tilemap)
    assert len(tilemap.tile_set.tiles[tilemap.get_tile((0, 0))].sprites) == 2
    assert fl.Physics.raycast((0.5, 5), (0, -1), 10).point.y == pytest.approx(1, abs=0.02)


def test_a_one_way_tile_is_outlined_in_the_colour_of_platforms(editor, palette, mouse, view, qtbot):
    choose(qtbot, palette, 0)
    palette.collider.activated.emit(palette.collider.findText("One way"))
    for cell in ((-3.5, 3.5), (2.5, 1.5), (4.5, -1.5)):
        mouse.click(cell)
    x, y = view.viewpoint.to_screen((2.5, 2)).toPoint().toTuple()
    picture = view.grab().toImage()
    line = max((picture.pixelColor(x, y + dy) for dy in (-1, 0, 1)), key=lambda c: c.green())
    assert line.blue() > line.green() > 90


def test_the_game_view_outlines_colliders_while_playing(editor, palette, mouse, qtbot):
    choose(qtbot, palette, 0)
    palette.collider.activated.emit(palette.collider.findText("Solid"))
    mouse.click((2.5, 1.5))
    editor.run("play.step")
    view = editor.show_panel("game").view

    def outlined():
        picture, area = view.grab().toImage(), view.picture_area()
        x, y = (area.center() + QPointF(2.5, -2) * area.height() / 10).toPoint().toTuple()
        return any(picture.pixelColor(x, y + dy).green() > 150 for dy in (-1, 0, 1))

    assert not outlined()
    editor.run("game.colliders")
    assert outlined()


def test_keeping_a_stroke_after_play_keeps_none_of_the_games_tiles(editor, palette, mouse, qtbot):
    choose(qtbot, palette, 0)
    editor.run("play.step")
    fl.GameObject.find("Tilemap").get_component(fl.Tilemap).set_tile((0, 0), "blue")
    editor.show_panel("scene")
    mouse.drag((1.5, 0.5), (2.5, 0.5))
    editor.context.ask.answers["keep_edits"] = [0]
    editor.run("play.stop")
    assert row_of(editor) == ".....rr."


def test_a_drag_of_the_picker_takes_a_block_with_each_tiles_pose(editor, palette, mouse, qtbot):
    tilemap = editor.document.selection.active.get_component(fl.Tilemap)

    def placed(*cells):
        return [(tilemap.get_tile(c), tilemap.get_flips(c), tilemap.get_rotation(c)) for c in cells]

    choose(qtbot, palette, 0)
    mouse.click((-3.5, 1.5))
    choose(qtbot, palette, 1)
    palette.rotate.click()
    mouse.click((-2.5, 0.5))
    editor.run("tool.tile_picker")
    mouse.drag((-2.5, 0.5), (-3.5, 1.5))
    mouse.click((0.5, 1.5))
    plain = False, False
    assert placed((0, 1), (1, 0)) == [("red", plain, 0), ("blue", plain, 90)]
    assert tilemap.get_tile((0, 0)) is None
    palette.rotate.click()
    mouse.click((2.5, 1.5))
    # Mirrored both ways is the same as half a turn.
    assert placed((2, 0), (3, 1)) == [("red", plain, 90), ("blue", (True, True), 0)]
