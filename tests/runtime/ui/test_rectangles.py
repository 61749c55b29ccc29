import pytest

import footlight as fl
from footlight import ui


def test_a_stretched_rectangle_and_its_offsets(stage):
    stage.game.resize(800, 600)
    rect = fl.GameObject(parent=stage.canvas.game_object).add_component(ui.Image).rect_transform
    rect.anchor_min, rect.anchor_max, rect.size_delta = (0, 0), (1, 1), (-20, -40)
    assert rect.rect == (-390, -280, 780, 560)
    assert (rect.offset_min, rect.offset_max) == ((10, 20), (-10, -20))
    rect.offset_min = (50, 60)
    assert rect.offset_max == (-10, -20)
    assert stage.box(rect) == (50, 60, 790, 580)
    stage.game.resize(400, 300)
    assert stage.box(rect) == (50, 60, 390, 280)


def test_the_pivot_lies_between_the_anchors_and_turning_keeps_the_rectangle(stage):
    rect = stage.add(None)
    rect.anchor_min, rect.anchor_max, rect.pivot = (0.25, 0), (0.75, 1), (0.2, 1)
    rect.anchored_position, rect.size_delta = (5, -10), (0, -100)
    assert tuple(rect.transform.position) == pytest.approx((400 * 0.35 + 5, 290))
    rect.transform.rotation, rect.transform.local_scale = 30, (2, 2)
    assert rect.rect == pytest.approx((-40, -200, 200, 200))


def test_moving_the_transform_moves_the_anchored_position(stage):
    image = stage.add(ui.Image, (0, 0, 20, 20))
    stage.game.step()
    image.transform.position = (200, 100)
    assert stage.picture()[200, 100].all()
    assert image.rect_transform.anchored_position == (200, 100)
    holder = stage.add(None, (100, 50, 400, 300))
    image.transform.set_parent(holder.transform)
    assert image.rect_transform.anchored_position == (100, 50)
    assert stage.box(image) == (190, 90, 210, 110)


def test_an_object_keeps_its_place_when_it_becomes_ui(stage):
    owner = fl.GameObject(parent=stage.canvas.game_object, position=(30, 40))
    with pytest.raises(AttributeError, match="Add a UI component"):
        _ = owner.rect_transform
    owner.add_component(ui.RectTransform, anchor_min=(1, 1), anchor_max=(1, 1))
    assert stage.box(owner) == (-20, -10, 80, 90)


@pytest.mark.parametrize(
    ("values", "factor"),
    [
        ({"match_width_or_height": 0}, 2.4),
        ({"match_width_or_height": 0.5}, 2.07846),
        ({"match_width_or_height": 1}, 1.8),
        ({"screen_match_mode": "expand"}, 1.8),
        ({"screen_match_mode": "shrink"}, 2.4),
        ({"ui_scale_mode": "constant_pixel_size", "scale_factor": 3}, 3),
        ({"ui_scale_mode": "constant_physical_size"}, 96 / 72),
        ({"ui_scale_mode": "constant_physical_size", "physical_unit": "centimeters"}, 96 / 2.54),
    ],
)
def test_the_scaler(stage, values, factor):
    stage.game.resize(1920, 1080)
    values = {"ui_scale_mode": "scale_with_screen_size", **values}
    stage.canvas.game_object.add_component(ui.CanvasScaler, **values)
    nested = stage.add(ui.CanvasScaler, scale_factor=7)
    assert stage.canvas.scale_factor == pytest.approx(factor, 1e-5)
    assert stage.canvas.rect_transform.rect[2:] == pytest.approx(
        (1920 / factor, 1080 / factor), 1e-5
    )
    assert nested.rect_transform.get_world_corners()[2].x == pytest.approx(100 * factor, 1e-5)


def test_a_screen_canvas_stays_on_the_screen_below_a_moving_parent(stage):
    image, holder = stage.add(ui.Image), fl.GameObject()
    stage.canvas.transform.set_parent(holder)
    stage.game.step()
    holder.transform.position, holder.transform.local_scale = (70, 9), (2, 2)
    assert stage.box(image) == (0, 0, 100, 100)


def test_an_object_takes_one_graphic(stage):
    with pytest.raises(fl.FootlightError, match="on a child"):
        stage.add(ui.Image).game_object.add_component(ui.Text)


def test_offsets_can_be_given_when_it_is_added(stage):
    rect = fl.GameObject("Inset", parent=stage.canvas.game_object).add_component(
        fl.ui.RectTransform,
        offset_min=(10, 20),
        offset_max=(-30, -40),
        anchor_min=(0, 0),
        anchor_max=(1, 1),
        pivot=(0, 1),
    )
    assert stage.box(rect) == (10, 20, 370, 260)


def test_a_canvas_leaves_the_screen_when_a_world_canvas_is_added_above_it(running_game):
    holder = fl.GameObject()
    inner = fl.GameObject(parent=holder).add_component(fl.ui.Canvas)
    running_game.step()
    fl.GameObject().add_component(fl.ui.Canvas, render_mode="world_space")
    assert inner.rect_transform.rect.width == fl.Screen.width
    holder.add_component(fl.ui.Canvas, render_mode="world_space")
    assert inner.rect_transform.rect.width != fl.Screen.width


def test_corners_are_at_once_where_the_next_frame_puts_them(stage):
    outer = stage.add(None, (20, 20, 220, 120))
    inner = stage.add(None, (10, 10, 50, 50), parent=outer)
    leaf = stage.add(None, (0, 0, 5, 5), parent=inner)
    inner.anchor_min, inner.anchor_max, leaf.anchor_min = (0.3, 0.5), (0.9, 1), (1, 1)
    leaf.anchor_max = (1, 1)
    changes = (
        lambda: setattr(outer, "size_delta", (300, 150)),
        lambda: setattr(outer.transform, "rotation", 30),
        lambda: setattr(inner.transform, "x", 7),
        lambda: stage.game.resize(640, 480),
        lambda: stage.canvas.game_object.add_component(fl.ui.CanvasScaler, scale_factor=2),
        lambda: leaf.transform.set_parent(outer.transform, False),
    )
    for change in changes:
        stage.game.step()
        before = leaf.get_world_corners()[0]
        change()
        at_once = leaf.get_world_corners()[0]
        stage.game.step()
        assert at_once != before
        assert tuple(at_once) == pytest.approx(tuple(leaf.transform.transform_point(leaf.rect.min)))
