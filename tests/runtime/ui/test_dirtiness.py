import pytest

import footlight as fl
from footlight import ui
from footlight.ui.analysis import Activity
from footlight.ui.changes import Dirty


def work(stage, change):
    """The rebatches that a change brings."""
    stage.game.step()
    before = len(ui.rebatches())
    change()
    stage.game.step()
    return ui.rebatches()[before:]


def test_an_unchanged_canvas_does_no_work(stage):
    image, text = stage.add(ui.Image), stage.add(ui.Text, text="Same")

    def nothing_new():
        image.color, image.sprite, image.material, text.text = (1, 1, 1, 1), None, None, "Same"
        image.rect_transform.size_delta = (100, 100)
        fl.GameObject("Bullet")
        stage.game.render()

    assert work(stage, nothing_new) == []


@pytest.mark.parametrize(
    ("name", "value", "dirty"),
    [
        ("color", (1, 0, 0, 1), Dirty.VERTICES),
        ("material", fl.Material(), Dirty.MATERIAL),
        ("text", "Other", Dirty.VERTICES | Dirty.LAYOUT),
        ("enabled", False, Dirty.BATCH | Dirty.LAYOUT),
    ],
)
def test_what_a_field_dirties(stage, name, value, dirty):
    text = stage.add(ui.Text, name="Score", text="0")
    stage.add(ui.Image)
    [rebatch] = work(stage, lambda: setattr(text, name, value))
    assert rebatch.changes == [(text.game_object, "Score", f"Text.{name}", dirty)]
    assert (rebatch.canvas, rebatch.rebuilt) == (stage.canvas, int(name != "enabled"))


def test_a_sprite_dirties_by_how_it_differs(stage):
    first = stage.sprite(*[[[255] * 4] * 4] * 4)
    image = stage.add(ui.Image, sprite=fl.Sprite(first.texture, rect=(0, 0, 2, 2)))
    for sprite, dirty in [
        (fl.Sprite(first.texture, rect=(2, 2, 2, 2)), Dirty.VERTICES),
        (first, Dirty.VERTICES | Dirty.LAYOUT),
        (stage.sprite(*[[[9] * 4] * 4] * 4), Dirty.VERTICES | Dirty.MATERIAL),
    ]:
        [rebatch] = work(stage, lambda sprite=sprite: setattr(image, "sprite", sprite))
        assert rebatch.changes[0].dirty == dirty


def test_moving_and_fading_rebatch_without_a_rebuild(stage):
    image = stage.add(ui.Image)
    group = image.game_object.add_component(ui.CanvasGroup)
    for target, name, value, cause, rebuilt in [
        (image.transform, "rotation", 5, "Transform", 0),
        (image.transform, "x", 5, "Transform", 0),
        (image.rect_transform, "anchored_position", (1, 2), "RectTransform.anchored_position", 0),
        (group, "alpha", 0.5, "CanvasGroup.alpha", 0),
        (image.rect_transform, "size_delta", (9, 9), "RectTransform.size_delta", 1),
    ]:
        [rebatch] = work(stage, lambda t=target, n=name, v=value: setattr(t, n, v))
        assert ([each.property for each in rebatch.changes], rebatch.rebuilt) == ([cause], rebuilt)


def test_set_active_names_the_top_object(stage):
    panel = stage.add(ui.Image, name="Panel")
    stage.add(ui.Image, parent=panel)
    for active in (False, True):
        [rebatch] = work(stage, lambda active=active: panel.game_object.set_active(active))
        assert [(each.name, each.property) for each in rebatch.changes] == [("Panel", "active")]


def test_a_nested_canvas_isolates_both_ways_until_it_is_resized(stage):
    outer = stage.add(ui.Image)
    nested = stage.add(ui.Canvas, parent=outer)
    nested.rect_transform.anchor_max = (1, 1)
    inner = stage.add(ui.Image, (0, 0, 10, 10), nested, color=(1, 0, 0, 1))

    def rebatched(target, name, value):
        return [each.canvas for each in work(stage, lambda: setattr(target, name, value))]

    assert rebatched(inner.transform, "rotation", 90) == [nested]
    assert rebatched(outer.transform, "x", 250) == [stage.canvas]
    assert stage.canvas not in rebatched(nested.transform, "rotation", 360)
    assert list(stage.picture()[205, 5]) == [255, 0, 0]
    assert rebatched(outer.rect_transform, "size_delta", (50, 50)) == [stage.canvas, nested]
    assert rebatched(stage.canvas, "enabled", False) == []
    assert not stage.picture().any()


def test_a_lone_element_can_take_and_lose_a_canvas_of_its_own(stage):
    image = stage.add(ui.Image)
    before = stage.picture()
    canvas = image.game_object.add_component(ui.Canvas)
    assert (stage.picture() == before).all()
    assert [each.canvas for each in stage.batches()] == [canvas]
    image.transform.set_parent(stage.add(None).transform)
    assert (stage.picture() == before).all()
    fl.destroy_immediate(canvas)
    assert (stage.picture() == before).all()
    assert [each.canvas for each in stage.batches()] == [stage.canvas]


def test_a_culled_graphic_waits_to_be_rebuilt(stage):
    text = stage.add(ui.Text, (200, 0, 300, 50), stage.add(ui.RectMask2D))
    assert work(stage, lambda: setattr(text, "text", "Late"))[0].rebuilt == 0
    assert work(stage, lambda: setattr(text.transform, "x", 50))[0].rebuilt == 1


def test_the_profiler_sees_the_work(stage):
    image = stage.add(ui.Image)
    stage.game.profiler.enabled = True
    work(stage, lambda: setattr(image, "color", (0, 1, 0, 1)))
    stage.game.step()
    busy, idle = stage.game.profiler.frames[-2], stage.game.profiler.frames[-1]
    assert busy.marker("UI rebatch").calls == 1
    assert [busy.counters[f"UI {name}"] for name in ("rebuilds", "rebatches", "batches")] == [1] * 3
    assert not idle.counters.get("UI rebatches")


def test_ever_new_meshes_and_materials_neither_pile_up_nor_disturb_the_rest(stage):
    stage.add(ui.Text, (0, 200, 200, 300), stage.add(ui.Canvas), text="Steady")
    bar = stage.add(ui.Image, sprite=stage.sprite(*[[[255] * 4] * 4] * 4), type="tiled")
    steady = stage.picture()[:, 200:]
    for step in range(100):
        bar.rect_transform.size_delta, bar.material = (50 + step / 100, 50), fl.Material()
        stage.game.step()
    assert stage.canvas._ui.meshes.quads.count < 6000
    assert len(stage.canvas._ui.materials.values) <= 64
    assert steady.any() and (stage.picture()[:, 200:] == steady).all()


def test_rebuilt_meshes_are_counted_for_the_change_that_made_them(stage):
    mover, painted, tip = (stage.add(fl.ui.Image, name=name) for name in ("Mover", "Paint", "Tip"))
    stage.add(fl.ui.Image, parent=tip)
    stage.game.step()
    tip.game_object.set_active(False)
    stage.game.step()
    mover.transform.x += 1
    painted.color = (1, 0, 0, 1)
    tip.game_object.set_active(True)
    stage.game.step()
    rebuilt = Activity.of(stage.game.world).rebuilt
    assert {cause.name: count for cause, count in (+rebuilt).items()} == {"Paint": 1, "Tip": 2}


@pytest.mark.parametrize("group", [None, ui.VerticalLayoutGroup])
def test_asking_where_elements_are_does_not_batch_them(stage, group):
    panel = stage.add(group, (0, 0, 400, 300))
    icons = [stage.add(ui.Image, parent=panel).rect_transform for _ in range(3)]

    def resize_and_measure():
        for icon in icons:
            icon.size_delta = (30, 20)
            low, _, high, _ = icon.get_world_corners()
            assert high - low == (30, 20)
            assert icon.screen_point_to_local_point(high) == (15, 10)

    assert len(work(stage, resize_and_measure)) == 1
    assert work(stage, icons[1].get_world_corners) == []


def test_a_move_between_frames_shows_in_the_next_picture(stage):
    image = stage.add(ui.Image, (0, 0, 10, 10))
    stage.game.step(2)
    image.transform.x += 100
    assert stage.picture()[105, 5].min() == 255
    stage.game.tick(1 / 60, stage.game.render)
    image.transform.x += 100
    assert stage.picture()[205, 5].min() == 255


@pytest.mark.parametrize("ask", [ui.RectTransform.get_world_corners, lambda rect: rect.offset_min])
def test_an_element_that_is_moved_measured_and_moved_back_stays_back(stage, ask):
    image, other = stage.add(ui.Image, (0, 0, 10, 10)), stage.add(ui.Image, (50, 50, 60, 60))
    stage.game.step()
    image.transform.x += 100
    ask(image.rect_transform)
    image.transform.x -= 100
    other.color = fl.Color.red
    assert stage.picture()[5, 5].min() == 255


def test_a_frame_drawn_at_another_size_is_laid_out_for_that_size(stage):
    rect = stage.add(ui.Image).rect_transform
    rect.anchor_max, rect.offset_max = (1, 1), (0, 0)
    stage.game.step(2)
    pictures = []
    stage.game.tick(1 / 60, lambda: pictures.append(stage.game.render(640, 480)))
    assert pictures[0].min() == 255
