"""Making and placing UI in the Scene view and the Inspector."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

import footlight as fl
from footlight import ui
from footlight.render import ScreenSize
from footlight.scenes import dump_scene, field_data
from footlight.ui import builders
from footlight_editor.panels.scene.shape import SelectionShape
from footlight_editor.panels.scene.ui_handles import ANCHOR_OFFSET
from footlight_editor.widgets.fields import FieldForm
from footlight_editor.widgets.fields.calls import members_of
from footlight_editor.widgets.fields.labels import FieldLabel


@pytest.fixture
def view(user):
    return user.editor.show_panel("scene").view


@pytest.fixture
def rect(user, view):
    """An Image of 100 x 100 about (640, 360), seen a pixel to a unit with the Rectangle tool."""
    made = user.menu("object.create_image")
    view.setFixedSize(600, 300)
    user.settle()
    view.viewpoint.look(fl.Vec2(640, 360), 150)
    user.editor.run("tool.rect")
    user.document.undo_stack.clear()
    return made.rect_transform


def box(rect):
    low, _, high, _ = rect.get_world_corners()
    return pytest.approx((*low, *high))


def test_the_first_element_brings_a_canvas_and_the_rest_share_it(user, view):
    text = user.document.text()
    panel = user.menu("object.create_panel")
    canvas = panel.parent
    assert canvas.get_component(ui.Canvas) and user.steps == 1
    assert view.rect().contains(view.viewpoint.to_screen(fl.Vec2(1280, 720)).toPoint())
    assert user.menu("object.create_button").parent is panel
    user.document.selection.clear()
    for kind in builders.KINDS[1:]:
        made = user.editor.run(f"object.create_{kind}", position=(100, 200))
        assert made.parent is canvas
        user.document.selection.clear()
    assert made.transform.position == (100, 200)
    while user.steps:
        user.editor.run("edit.undo")
    assert user.document.text() == text


def test_a_corner_resizes_the_rectangle_and_does_not_scale_it(user, rect):
    user.drag_in_scene((690, 410), (700, 420), (730, 430))
    assert box(rect) == (590, 310, 730, 430) and rect.transform.local_scale == (1, 1)
    assert (rect.size_delta, rect.anchored_position, user.steps) == ((140, 120), (20, 10), 1)


def test_an_edge_of_a_turned_element_leaves_the_far_edge(user, rect):
    user.document.set(rect.transform, "local_rotation", 90)
    user.document.set(rect.transform, "local_scale", (2, 1))
    user.drag_in_scene((640, 460), (640, 440))
    assert rect.size_delta == (90, 100) and rect.get_world_corners()[0].y == pytest.approx(260)


def test_anchors_and_the_pivot_move_while_the_rectangle_stays(user, view, rect):
    start = view.viewpoint.to_screen(fl.Vec2(640, 360)) + QPointF(ANCHOR_OFFSET, -ANCHOR_OFFSET)
    user.drag(view, start, start + QPointF(128, -72))
    assert (rect.anchor_min, rect.anchor_max) == ((0.5, 0.5), (0.6, 0.6))
    user.drag_in_scene((640, 360), (615, 340))
    assert rect.pivot == (0.25, 0.3) and box(rect) == (590, 310, 690, 410) and user.steps == 2


def test_a_move_is_undone_rightly_on_another_screen(user, rect):
    user.editor.run("ui.anchor", "right", "top")
    before = user.document.text()
    user.drag_in_scene((620, 330), (650, 340))
    assert box(rect) == (620, 320, 720, 420)
    user.document.world.service(ScreenSize).width = 2000
    user.editor.run("edit.undo")
    assert user.document.text() == before


def test_a_new_parent_keeps_the_place_and_undo_the_file(user, rect):
    user.document.selection.clear()
    other = user.editor.run("object.create_image", position=(200, 100))
    before = user.document.text()
    with user.document.edit("Reparent") as edit:
        edit.move(rect.game_object, other)
    assert box(rect) == (590, 310, 690, 410)
    user.editor.run("edit.undo")
    assert user.document.text() == before


@pytest.mark.parametrize(
    ("preset", "keys", "corners", "pivot"),
    [
        (("left", "top"), "NoModifier", (590, 310, 690, 410), (0.5, 0.5)),
        (("right", "bottom"), "ShiftModifier", (590, 310, 690, 410), (1, 0)),
        (("stretch", "top"), "AltModifier", (0, 620, 1280, 720), (0.5, 0.5)),
    ],
)
def test_anchor_presets(user, rect, preset, keys, corners, pivot):
    user.click(user.section("RectTransform").rect_header.button)
    button = QApplication.activePopupWidget().buttons[preset]
    spans = button.spans
    user.click(button, keys=getattr(Qt.KeyboardModifier, keys))
    assert tuple(zip(rect.anchor_min, rect.anchor_max, strict=True)) == spans
    assert (box(rect), rect.pivot, user.steps) == (corners, pivot, 1)


def test_what_a_layout_drives_is_shown_named_and_locked(user, rect):
    with user.document.edit("Fit") as edit:
        edit.add_component(rect.game_object, ui.LayoutElement, preferred_width=60.0)
        edit.add_component(rect.game_object, ui.ContentSizeFitter, horizontal_fit="preferred_size")
    section = user.section("RectTransform")
    width, height = section.rows["size_delta"].editor.boxes
    assert (width.text(), width.isEnabled(), height.isEnabled()) == ("60", False, True)
    assert "Content Size Fitter of Image" in section.rect_header.words.text()
    user.enter(height, 80)
    user.drag_in_scene((640, 400), (640, 410))
    assert field_data(rect, "size_delta") == [100, 90] and rect.rect.size == (60, 90)
    user.editor.run("edit.undo"), user.editor.run("edit.undo")
    assert field_data(rect, "size_delta") == [100, 100]


def test_a_click_picks_text_and_not_what_is_masked_away(user, rect):
    label = user.menu("object.create_text")
    with user.document.edit("Mask") as edit:
        edit.add_component(rect.game_object, ui.RectMask2D)
        edit.set(label.get_component(ui.Text), "text", "o" * 15)
    for x, expected in ((620, label), (560, None)):
        user.document.selection.clear()
        user.drag_in_scene((x, 358))
        assert user.document.selection.active is expected


def test_a_slider_is_wired_to_a_field_with_its_value_or_a_fixed_one(user, rect):
    user.document.selection.clear()
    slider = user.menu("object.create_slider").get_component(ui.Slider)
    calls = user.section("Slider").rows["on_value_changed"].editor
    user.click(calls.add_button)
    call = calls.rows[0].editor
    user.pick(call.target, "Image")
    user.choose(call.function, "Image.fill_amount")
    assert field_data(slider, "on_value_changed")[0]["arguments"] == []
    assert not call.arguments[0].isVisible()
    user.click(call.own_value)
    user.enter(call.arguments[0].editor.box, 0.25)
    user.play()
    user.document.find("Slider").get_component(ui.Slider).value = 0.9
    assert user.document.find("Image").get_component(ui.Image).fill_amount == 0.25


def test_a_material_is_made_edited_and_drawn(user, rect):
    path = user.editor.run("assets.create_material")
    user.document.selection.set([rect.game_object])
    user.pick(user.section("Image").rows["material"].editor, "New Material")
    user.document.set(rect.get_component(ui.Image), "color", (1, 0, 0, 1))
    user.editor.run("assets.reveal", path=path)
    user.settle()
    forms = user.editor.show_panel("inspector").findChildren(FieldForm)
    row = next(form.rows["greyscale"] for form in forms if "greyscale" in form.rows)
    user.enter(row.editor.box, 1)
    assert user.drawn()[0][360, 640] == 0xFF353535


@pytest.mark.parametrize(
    "names", [["Bag"], ["Handle"], ["Content", "Bag", "Sort"], ["Placeholder"]]
)
def test_undoing_a_removal_wires_the_controls_again(shopper, names):
    document = shopper.document
    before, doomed = dump_scene(document.records()), list(map(document.find, names))
    with document.edit("Remove") as edit:
        if text := doomed[0].get_component(ui.Text):
            edit.remove_component(text)
        else:
            edit.delete(doomed)
    shopper.drawn()
    for action in ("undo", "redo", "undo"):
        shopper.editor.run(f"edit.{action}")
    assert dump_scene(document.records()) == before


def test_a_stretched_rectangle_is_edited_by_its_edges(user, rect):
    edges = user.section("RectTransform").edges.rows
    assert not any(row.isVisible() for row in edges.values())
    user.editor.run("ui.anchor", "stretch", "middle")
    user.settle()
    assert [name for name, row in edges.items() if row.isVisible()] == ["left", "right"]
    assert edges["left"].data == edges["right"].data == 590
    user.enter(edges["left"].findChild(QLineEdit), 10)
    user.enter(edges["right"].findChild(QLineEdit), 80)
    assert box(rect) == (10, 310, 1200, 410) and user.steps == 3


def test_only_the_fields_of_the_present_mode_show(user, rect):
    rows = user.section("Image").rows
    assert rows["preserve_aspect"].isVisible() and not rows["fill_amount"].isVisible()
    user.document.set(rect.get_component(ui.Image), "type", "filled")
    user.settle()
    assert rows["fill_amount"].isVisible() and not rows["fill_center"].isVisible()


def test_functions_to_wire_start_with_set_active_and_ask_no_questions(user):
    listed = list(members_of(user.menu("object.create_toggle")))
    assert listed[:2] == [("", "set_active"), ("fl.ui.Toggle", "select")]
    assert not {"driven_by", "is_interactable"} & {name for _, name in listed}


def test_a_scene_of_ui_first_opens_with_its_canvas_in_view(shopper):
    viewpoint = shopper.editor.show_panel("scene").view.viewpoint
    assert viewpoint.center == (640, 360) and viewpoint.half_height > 360


def test_what_is_made_while_a_text_is_selected_goes_beside_it(editor):
    text = editor.run("object.create_text")
    assert editor.run("object.create_image").parent is text.parent
    assert editor.run("object.create_image", parent=text).parent is text


def test_the_view_keeps_its_canvas_when_the_screen_changes_size(user, view):
    panel = user.menu("object.create_panel")

    def seen():
        user.drawn()
        corner = panel.parent.rect_transform.get_world_corners()[2]
        return view.viewpoint.to_screen(corner).toTuple()

    before, screen = seen(), user.document.world.service(ScreenSize)
    shape = user.editor.context.service(SelectionShape)
    assert shape.corners.max() == 1240
    screen.width, screen.height = 640, 360
    user.editor.context.screen_resized.emit()
    assert seen() == pytest.approx(before)
    assert shape.corners.max() == 620


def test_a_graphic_shows_its_content_first_and_names_its_paddings(user):
    user.menu("object.create_text")
    rows = user.section("Text").rows
    assert list(rows)[:2] == ["text", "color"] and not rows["min_size"].isVisible()
    letters = rows["margin"].findChildren(FieldLabel)
    assert {each.text for each in letters if each.isVisible()} == {"Margin", *"LBRT"}


def test_an_empty_child_of_an_element_has_a_rectangle(user, rect):
    assert user.editor.run("object.create_child").get_component(ui.RectTransform)
    user.document.selection.clear()
    assert not user.editor.run("object.create_empty").get_component(ui.RectTransform)
