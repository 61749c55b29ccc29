import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QInputMethodQueryEvent
from PySide6.QtWidgets import QWidget

import footlight as fl
from footlight import ui
from footlight.input.state import _COMMANDS
from footlight.player.events import InputForwarder

CTRL = _COMMANDS[0]


def test_a_button_fades_to_each_state_and_then_rests(stage):
    button = ui.create("button", stage.canvas, label="")
    normal = stage.picture()[200, 150, 2]
    stage.move(button)
    fading = stage.picture()[200, 150, 2]
    stage.game.step(10)
    assert normal < fading < stage.picture()[200, 150, 2] == 255
    rebatches = len(ui.rebatches())
    stage.game.step(10)
    assert len(ui.rebatches()) == rebatches


def test_toggles_of_a_group_take_turns(stage):
    group, heard = stage.canvas.game_object.add_component(ui.ToggleGroup), []
    first = ui.create("toggle", stage.canvas, group=group, on_value_changed=heard.append)
    second = ui.create("toggle", stage.canvas, position=(0, 50), is_on=False, group=group)
    stage.click(second)
    stage.click(second)
    assert (first.is_on, group.active_toggle, heard) == (False, second, [False])
    marks = [e.graphic for e in ui.analyze(stage.canvas).elements if e.name == "Checkmark"]
    assert marks == [second.graphic]
    first.set_is_on_without_notify(True)
    assert (second.is_on, heard) == (False, [False])


def test_a_slider_follows_the_pointer_and_the_keys(stage):
    heard = []
    values = {"value": 50, "max_value": 100, "whole_numbers": True}
    slider = ui.create("slider", stage.canvas, on_value_changed=heard.append, **values)
    stage.drag((205, 150), (223, 150), (900, 0))
    stage.keys("left")
    stage.click((110, 150))
    assert heard == [60, 100, 99, 0]
    assert stage.box(slider.handle_rect) == (100, 140, 120, 160)


def test_a_scroll_view_by_wheel_drag_bar_and_keyboard(stage):
    view, clicks = ui.create("scroll_view", stage.canvas), []
    content, bar = view.content, view.vertical_scrollbar
    top = ui.create("button", content, position=(0, 150), on_click=lambda: clicks.append(1))
    ui.create("button", content, position=(0, -200))
    stage.move(top)
    stage.game.input.scroll(0, -1)
    stage.game.step()
    assert content.anchored_position == (0, 40)
    assert (bar.value, bar.size) == pytest.approx((1 - 40 / 248, 232 / 480))
    stage.drag(top, (200, 240), (200, 250))
    dropped = content.anchored_position.y
    stage.game.step(10)
    assert content.anchored_position.y > dropped > 70 and not clicks
    stage.game.step(200)
    stage.drag(bar.handle_rect, (333, 900))
    assert view.vertical_normalized_position == 1
    stage.drag((100, 200), *[(100, 100)] * 20)
    assert -100 < content.anchored_position.y < -10
    stage.game.step(60)
    assert content.anchored_position.y == pytest.approx(0)
    top.select()
    stage.keys("down")
    assert content.anchored_position.y == pytest.approx(228)
    content.size_delta = (0, 100)
    stage.game.step(90)
    assert not bar.game_object.active_self
    assert content.anchored_position.y == pytest.approx(0)


@pytest.mark.parametrize(
    ("direction", "columns"), [("vertical", 1), ("vertical", 3), ("horizontal", 2)]
)
def test_a_long_list_reuses_a_few_objects(stage, direction, columns):
    values = {"item_count": 100_000, "direction": direction, "columns": columns}
    rows, bound = ui.create("recycling_list", stage.canvas, **values), []
    scroll = rows.get_component(ui.ScrollRect)
    if direction == "horizontal":
        scroll.horizontal, scroll.vertical, scroll.content.size_delta = True, False, (0, 200)
    stage.game.step()
    rows.on_bind.add_listener(lambda item, index: bound.append(setattr(item, "name", str(index))))
    for index in (0, 50_000, 99_999, 7):
        rows.scroll_to_index(index)
        item = rows.item_at(index)
        low, _, high, _ = item.rect_transform.get_world_corners()
        assert (item.name, rows.index_of(item)) == (str(index), index)
        assert 63.9 <= low.x < high.x <= 326.1 and 33.9 <= low.y < high.y <= 266.1
    assert scroll.content.transform.child_count <= 12 * columns + 1
    assert len(bound) <= 4 * 12 * columns
    rows.item_count = 2
    stage.game.step(90)
    assert sorted(
        each.name for each in scroll.content.game_object.children if each.active_self
    ) == ["0", "1"]


def test_a_dropdown_by_mouse_and_keyboard(stage):
    heard, objects = [], stage.game.world
    dropdown = ui.create(
        "dropdown", stage.canvas, position=(0, -120), on_value_changed=heard.append
    )
    count = objects.object_count
    stage.click(dropdown)
    row = fl.GameObject.find("Option C")
    assert row.transform.y > dropdown.transform.y
    stage.click(row)
    assert (dropdown.caption_text.text, dropdown.is_expanded) == ("Option C", False)
    stage.keys("return", "up", "return", "return", "up", "escape")
    stage.click(dropdown)
    stage.click((5, 5))
    assert (heard, objects.object_count) == ([2, 1], count)
    stage.click(dropdown)
    fl.destroy(dropdown.game_object)
    stage.game.step()
    assert stage.events.raycast_all((5, 5)) == []


def test_editing_text(stage):
    ended = []
    field = ui.create("input_field", stage.canvas, on_submit=ended.append)
    stage.click(field)
    stage.type("one two e\u0301😀")
    stage.keys("backspace", "backspace", "backspace")
    assert field.text == "one two"
    stage.keys(f"{CTRL}+left shift+left", f"{CTRL}+x", "home", f"{CTRL}+v", "delete", "return")
    assert (ended, field.is_focused) == (["twone "], False)
    stage.keys("return")
    stage.type("gone")
    assert field.text == "gone"
    stage.keys("escape")
    assert field.text_component.text == "twone "
    stage.game.step(30)
    stage.click((100, 150))
    stage.click((100, 150))
    assert field.selected_text == "twone"


@pytest.mark.parametrize(
    ("values", "kept", "shown"),
    [
        ({"content_type": "integer_number"}, "-1257", None),
        ({"content_type": "decimal_number"}, "-12.57", None),
        ({"content_type": "password", "character_limit": 3}, "-1x", "•••"),
        ({"read_only": True}, "", None),
        ({}, "-1x2.5 .7", None),
        ({"line_type": "multi_line"}, "-1x2.5\n.7", None),
    ],
)
def test_what_a_field_takes(stage, values, kept, shown):
    field = ui.create("input_field", stage.canvas, **values)
    field.activate_input_field()
    QGuiApplication.clipboard().setText("-1x2.5\r\n.7")
    stage.keys(f"{CTRL}+v")
    assert (field.text, field.text_component.text) == (kept, shown or kept)


def test_a_long_text_scrolls_to_the_caret(stage):
    field = ui.create("input_field", stage.canvas)
    field.activate_input_field()
    stage.type("long " * 40)
    assert 300 < stage.game.input.text_cursor[0] <= 308
    stage.keys("home")
    assert stage.game.input.text_cursor[0] == pytest.approx(92)


def test_real_keys_and_an_input_method_reach_the_field(stage, qtbot):
    qtbot.addWidget(widget := QWidget())
    widget.resize(400, 300)
    forwarder, field = InputForwarder(widget), ui.create("input_field", stage.canvas)
    forwarder.game = stage.game
    assert not widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    stage.click(field)
    qtbot.keyClicks(widget, "Ab!")
    qtbot.keyClick(widget, Qt.Key.Key_Backspace)
    QGuiApplication.sendEvent(widget, QInputMethodEvent("nihao", []))
    stage.game.step()
    assert (field.text, field.text_component.text) == ("Ab", "Abnihao")
    query = QInputMethodQueryEvent(Qt.InputMethodQuery.ImQueryAll)
    QGuiApplication.sendEvent(widget, query)
    assert query.value(Qt.InputMethodQuery.ImEnabled)
    assert query.value(Qt.InputMethodQuery.ImCursorRectangle).center().y() == pytest.approx(150)
    (commit := QInputMethodEvent()).setCommitString("你好")
    QGuiApplication.sendEvent(widget, commit)
    stage.game.step()
    assert field.text == field.text_component.text == "Ab你好"
    stage.click((5, 5))
    assert not widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    forwarder.game = None


def test_two_controls_that_tint_one_graphic_come_to_rest(stage):
    button = ui.create("button", stage.canvas, fade_duration=0)
    button.game_object.add_component(ui.Toggle, fade_duration=0)
    stage.game.step(2)
    rebatches = len(ui.rebatches())
    stage.game.step(3)
    assert len(ui.rebatches()) == rebatches


def test_a_gamepad_can_enter_an_input_field_and_leave_it(stage):
    entry = fl.ui.create("input_field", stage.canvas, position=(0, 50))
    button = fl.ui.create("button", stage.canvas)
    entry.select()
    entry.activate_input_field()
    stage.keys("gamepad b")
    assert not entry.is_focused
    stage.keys("gamepad a")
    assert entry.is_focused
    stage.keys("gamepad down")
    assert stage.events.current_selected_game_object is button.game_object


def test_a_dropdown_is_refilled_from_its_first_option(stage):
    dropdown = fl.ui.create("dropdown", stage.canvas, value=2)
    dropdown.clear_options()
    dropdown.add_options(["Low", "Middle", "High"])
    assert (dropdown.options, dropdown.value) == (("Low", "Middle", "High"), 0)
    row = dropdown.template.get_component_in_children(fl.ui.Toggle, True)
    row.transform.parent = fl.GameObject("Plain", parent=dropdown.template.game_object).transform
    dropdown.show()
    assert "needs a template" in str(stage.game.errors.pop()) and not dropdown.is_expanded


def test_a_value_that_was_shown_within_narrower_limits_stays_when_they_widen(running_game):
    canvas = ui.create("canvas")
    slider, dropdown = ui.create("slider", canvas), ui.create("dropdown", canvas, value=2)
    slider.value, slider.max_value = 90, 100
    running_game.step()
    assert slider.value == 90
    slider.max_value, dropdown.options = 50, ["Only"]
    running_game.step()
    slider.max_value = 100
    dropdown.add_options("abc")
    assert (slider.value, dropdown.value) == (50, 0)


@pytest.mark.parametrize("kind", ["recycling_list", "dropdown", "input_field"])
def test_a_copy_of_a_control_in_use_shows_nothing_left_over(running_game, kind):
    def shown(control):
        images = control.get_components_in_children(ui.Image)
        return [image.name for image in images if image.enabled][1:]

    canvas = ui.create("canvas")
    values = {"item_count": 100} if kind == "recycling_list" else {}
    control, fresh = (ui.create(kind, canvas, **values) for _ in range(2))
    if kind == "dropdown":
        control.show()
    elif kind == "input_field":
        control.select()
    running_game.step()
    twin = fl.instantiate(control, parent=canvas.game_object)
    running_game.step(2)
    assert shown(twin) == shown(fresh)
