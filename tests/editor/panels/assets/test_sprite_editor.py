import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from footlight.assets import Project, Sprite, Texture

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(editor, art, save_image):
    """A sheet 67 pixels wide with a blob in three of its four cells."""
    pixels = np.zeros((16, 67), np.uint32)
    for x in (0, 17, 51):
        pixels[3:13, x + 2 : x + 14] = 0xFFFF0000
    save_image(art / "tiles.png", pixels)
    editor.run("assets.refresh")
    editor.run("assets.open", path="assets/tiles.png")
    QApplication.processEvents()
    return editor.context.panels["sprite_editor"]


@pytest.fixture
def sliced(panel, qtbot, type_in):
    qtbot.mouseClick(panel.slice_button, LEFT)
    type_in(panel.slice_form.spacing.fields[0], 1)
    qtbot.mouseClick(panel.slice_form.apply_button, LEFT)
    return panel


@pytest.fixture
def drag(panel, qtbot):
    def drag_between(start, end, escape=False):
        canvas = panel.canvas
        qtbot.mousePress(canvas, LEFT, pos=canvas.to_screen(start).toPoint())
        for point in (np.add(start, end) / 2, end):
            qtbot.mouseMove(canvas, canvas.to_screen(point).toPoint())
        if escape:
            qtbot.keyClick(canvas, Qt.Key.Key_Escape)
        qtbot.mouseRelease(canvas, LEFT, pos=canvas.to_screen(end).toPoint())

    return drag_between


def rects(assets):
    return [sprite.rect for sprite in assets.load("tiles.png", Texture).sprites]


def test_a_grid_is_previewed_then_sliced_as_one_step(panel, editor, assets, qtbot, type_in):
    qtbot.mouseClick(panel.slice_button, LEFT)
    type_in(panel.slice_form.spacing.fields[0], 1)
    assert len(panel.canvas.proposed) == 3
    qtbot.keyClick(panel.slice_form.keep_empty, Qt.Key.Key_Space)
    assert [x for x, *_ in panel.canvas.proposed] == [0, 17, 34, 51]
    assert rects(assets) == [(0, 0, 67, 16)]
    qtbot.mouseClick(panel.slice_form.apply_button, LEFT)
    assert (len(rects(assets)), panel.canvas.proposed) == (4, None)
    editor.run("edit.undo")
    assert rects(assets) == [(0, 0, 67, 16)]


def test_references_survive_slicing_another_way_and_renaming(
    sliced, assets, art, drag, qtbot, type_in
):
    sprite = assets.load("tiles.png#tiles_1")
    reference = sprite.reference()
    qtbot.mouseClick(sliced.slice_button, LEFT)
    qtbot.keyClick(sliced.slice_form.method, Qt.Key.Key_End)
    qtbot.mouseClick(sliced.slice_form.apply_button, LEFT)
    assert sprite.rect == (19, 3, 12, 10)
    drag((22, 6), (22, 6))
    type_in(sliced.sprite_form.name, "lava")
    reopened = Project.open(art.parent).assets.resolve(reference, Sprite)
    assert (reopened.name, reopened.rect) == ("lava", (19, 3, 12, 10)) == (sprite.name, sprite.rect)


def test_slicing_warns_of_the_sprites_that_would_go(sliced, qtbot, type_in):
    qtbot.mouseClick(sliced.slice_button, LEFT)
    type_in(sliced.slice_form.cell.fields[0], 67)
    assert "2 of the present ones would go" in sliced.slice_form.outcome.text()


def test_dragging_draws_moves_and_resizes_one_step_each(panel, editor, assets, drag):
    drag((10, 2), (24, 14))
    assert rects(assets) == [(10, 2, 14, 12)]
    drag((13, 5), (18, -9))
    assert rects(assets) == [(15, 0, 14, 12)]
    drag((29, 12), (40, 99))
    assert rects(assets) == [(15, 0, 25, 16)]
    drag((20, 4), (30, 4), escape=True)
    assert rects(assets) == [(15, 0, 25, 16)]
    assert editor.document.undo_stack.count() == 3


def test_pivot_and_border_are_set_by_drag_and_by_field(sliced, assets, drag, type_in):
    sprite = assets.load("tiles.png#tiles_1")
    drag((21, 4), (21, 4))
    drag((25, 8), (21, 16))
    assert sprite.pivot == (0.25, 0)
    type_in(sliced.sprite_form.sides.fields[0], 3)
    type_in(sliced.sprite_form.ends.fields[0], 2)
    drag((20, 8), (22, 8))
    assert sprite.border == (5, 0, 0, 2)


def test_an_image_that_is_not_sliced_has_a_pivot_too(panel, assets, qtbot):
    qtbot.keyClick(panel.sprite_form.preset, Qt.Key.Key_Down)
    assert assets.load("tiles.png").pivot == (0, 1)


def test_a_deleted_sprite_is_missing_until_ctrl_z(sliced, assets, drag, qtbot):
    sprite = assets.load("tiles.png#tiles_0")
    drag((4, 4), (4, 4))
    qtbot.keyClick(sliced.canvas, Qt.Key.Key_Delete)
    assert sprite.missing
    qtbot.keyClick(sliced.canvas, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (sprite.missing, sprite.rect) == (False, (0, 0, 16, 16))


def test_two_sprites_cannot_share_a_name(sliced, editor, drag, type_in):
    drag((4, 4), (4, 4))
    type_in(sliced.sprite_form.name, "tiles_1")
    assert "Two sprites have the name" in editor.context.ask.asked[-1].text
    assert sliced.sprite_form.name.text() == "tiles_0"
