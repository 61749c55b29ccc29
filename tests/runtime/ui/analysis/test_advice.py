"""Each kind of advice, on the smallest UI that calls for it. Spans are x ranges on one row."""

import random

import numpy as np
import pytest

import footlight as fl
from footlight import ui
from footlight.render import Renderer
from footlight.ui.analysis import Activity, advise, explain, texture_order_range


def solid(*rgba):
    return fl.Sprite(fl.Texture.from_array(np.full((4, 4, 4), rgba, np.uint8), "nearest"))


A, B, CLEAR = solid(255, 0, 0, 255), solid(0, 0, 255, 200), solid(0, 0, 0, 0)


class Direct:
    """A Fixer that changes the running game."""

    set = staticmethod(setattr)

    def add_component(self, owner, kind, **values):
        owner.add_component(kind, **values)

    def remove_component(self, component):
        fl.destroy_immediate(component)

    def move(self, target, parent, before):
        others = [each for each in parent.children if each is not target]
        target.transform.set_sibling_index(others.index(before) if before else len(others))


@pytest.fixture
def game(running_game):
    running_game.resize(200, 60)
    return running_game


@pytest.fixture
def canvas(game):
    return fl.GameObject("Canvas").add_component(ui.Canvas)


@pytest.fixture
def put(canvas):
    def make(name, sprite, left, right, *components, parent=None, height=20, **values):
        owner = fl.GameObject(name, parent=parent or canvas.game_object)
        owner.add_component(ui.Image, sprite=sprite, **{"raycast_target": False, **values})
        owner.rect_transform.size_delta = right - left, height
        owner.transform.position = (left + right) / 2, 30
        for component in components:
            owner.add_component(component)
        return owner

    return make


@pytest.fixture
def advice(canvas):
    return lambda kind: [each for each in advise(ui.analyze(canvas)) if each.kind == kind]


@pytest.fixture
def fix(game):
    """Applies advice, and holds it to what it foretold."""

    def draws():
        return game.render(), game.world.service(Renderer).stats.batches

    def apply(item):
        picture, batches = draws()
        item.apply(Direct())
        new_picture, new_batches = draws()
        assert batches - new_batches == item.saving, item.title
        if item.safe:
            assert np.array_equal(picture, new_picture), item.title

    return apply


def test_a_batch_names_the_element_in_its_way(canvas, put):
    put("Left", A, 0, 10), put("Middle", B, 5, 25), put("Right", A, 20, 30)
    last = ui.analyze(canvas).batches[2]
    assert explain(last) == "Right would fit an earlier batch, but Middle is drawn in between."


def test_sprites_made_in_code_get_advice_but_no_fix(put, advice):
    put("Left", A, 0, 10), put("Middle", B, 5, 25), put("Right", A, 20, 30)
    (found,) = advice("atlas")
    assert (found.saving, found.changed_pixels, found.steps, found.safe) == (2, 0, (), False)


def test_a_hidden_mask_becomes_a_clip_that_still_takes_clicks(put, advice, fix):
    window = put("Window", None, 0, 20, ui.Mask, raycast_target=True)
    window.get_component(ui.Mask).show_mask_graphic = False
    put("Content", A, 10, 40, parent=window)
    (found,) = advice("rect_mask")
    assert (found.saving, found.safe) == (2, True)
    fix(found)
    assert ui.EventSystem.current.raycast_all((5, 30)) == [window]


def test_a_round_mask_stays_and_a_rounded_one_is_not_safe(put, advice):
    window = put("Window", fl.Sprite.circle(), 0, 20, ui.Mask)
    put("Content", A, 8, 12, parent=window, height=4)
    assert not advice("rect_mask")
    window.get_component(ui.Image).sprite = ui.create("panel").sprite
    (found,) = advice("rect_mask")
    assert not found.changed_pixels and not found.safe and "corners" in found.caution


def test_masks_that_batch_together_are_left_alone(put, advice):
    for left in range(0, 150, 30):
        put("Icon", A, left + 2, left + 8, parent=put("Slot", None, left, left + 20, ui.Mask))
    assert not advice("rect_mask")


def test_a_nested_canvas_is_moved_out_of_the_middle(put, advice, fix):
    put("Left", A, 0, 10), put("Clock", A, 20, 30, ui.Canvas), put("Right", A, 40, 50)
    (found,) = advice("reorder")
    assert (found.title, found.saving, found.safe) == ("Move Clock after its siblings", 1, True)
    fix(found)


def test_an_order_that_shows_is_never_advised(put, advice):
    put("Left", A, 0, 10), put("Middle", B, 5, 25), put("Right", A, 20, 30)
    assert not advice("reorder")


def test_an_order_that_changes_clicks_is_not_safe(put, advice):
    reach = {"raycast_target": True, "raycast_padding": (-15, 0, -15, 0)}
    for name, left, *components in (("Left", 0), ("Clock", 20, ui.Canvas), ("Right", 40)):
        put(name, A, left, left + 10, *components, **reach)
    (found,) = advice("reorder")
    assert not found.safe and "click" in found.caution


def test_labels_that_spill_under_the_next_button_are_one_fix(put, advice, fix):
    for number in range(3):
        left = 40 * number
        button = put(f"Button {number}", A, left, left + 30)
        put("Label", B, left + 10, left + 42, parent=button, height=6)
    (found,) = advice("overlap")
    assert found.title == "Label (and 1 more) overlaps Button 1 by 2 pixels"
    assert found.saving == 4 and found.changed_pixels > 0 and not found.safe
    fix(found)


@pytest.mark.parametrize(
    ("sprite", "values", "safe"),
    [(B, {"color": (1, 1, 1, 0), "cull_transparent_mesh": False}, True), (CLEAR, {}, False)],
)
def test_an_invisible_image_stops_drawing_and_keeps_its_clicks(
    put, advice, fix, sprite, values, safe
):
    put("Left", A, 0, 10)
    ghost = put("Ghost", sprite, 5, 25, raycast_target=True, **values)
    put("Right", A, 20, 30)
    (found,) = advice("invisible")
    assert (found.saving, found.changed_pixels, found.safe) == (2, 0, safe)
    fix(found)
    assert ui.EventSystem.current.raycast_all((15, 30)) == [ghost]


def test_only_targets_that_decide_no_click_are_unused(put, advice, fix):
    takes = {"raycast_target": True}
    panel = put("Panel", A, 0, 100, **takes)
    button = put("Button", A, 10, 40, ui.Button, parent=panel, **takes)
    put("Label", B, 15, 35, parent=button, **takes)
    put("Wide Label", B, 5, 35, parent=button, **takes)
    put("Shield", B, 30, 50, parent=panel, **takes)
    put("Ornament", B, 60, 70, parent=panel, **takes)
    (found,) = advice("raycast")
    assert [each.name for each in found.objects] == ["Label", "Ornament"]
    fix(found)
    assert not advice("raycast")


def test_a_restless_element_gets_a_canvas_and_the_rest_then_rests(game, canvas, put, advice, fix):
    for left in range(0, 150, 5):
        put("Tile", A, left, left + 4)
    clock = put("Clock", A, 160, 170)

    def run():
        for _ in range(30):
            clock.transform.local_rotation += 1
            game.step()

    run()
    ((cause, times),) = Activity.of(game.world).causes.items()
    assert (cause.name, cause.property, cause.canvas, times) == ("Clock", "Transform", "Canvas", 29)
    (found,) = advice("own_canvas")
    assert found.saving == -1 and "31 elements" in found.detail
    fix(found)
    since = fl.Time.frame_count
    run()
    assert all(each.canvas is not canvas for each in ui.rebatches() if each.frame > since)


def test_frequent_set_active_is_noticed(game, put, advice):
    put("Back", A, 0, 100)
    tip = put("Tip", B, 10, 20)
    for frame in range(12):
        tip.set_active(frame % 2 == 0)
        game.step()
        assert frame != 3 or not advice("set_active")
    (found,) = advice("set_active")
    assert found.objects == (tip,) and not found.steps


def test_a_camera_is_hidden_only_by_a_ui_with_no_gap(put, advice, fix):
    fl.GameObject("Eye").add_component(fl.Camera)
    for sprite in (A, B):
        fl.GameObject().add_component(fl.SpriteRenderer, sprite=sprite)
    cover = put("Cover", A, 0, 199, height=60)
    assert not advice("camera")
    cover.rect_transform.size_delta = 202, 60
    (found,) = advice("camera")
    assert found.saving == 2 and not found.safe
    fix(found)


def test_a_count_that_depends_on_texture_order_is_flagged(canvas, put):
    put("One", A, 0, 10), put("Two", B, 20, 30)
    assert texture_order_range(ui.analyze(canvas)) == (2, 2)
    put("Three", A, 22, 28)
    assert texture_order_range(ui.analyze(canvas)) == (2, 3)


def test_advice_leaves_the_game_as_it_was(game, canvas, put):
    put("Content", A, 10, 40, parent=put("Window", None, 0, 20, ui.Mask))
    game.step(3)
    before, rebatches = game.render(), len(ui.rebatches())
    assert advise(ui.analyze(canvas))
    assert np.array_equal(game.render(), before) and len(ui.rebatches()) == rebatches
    assert fl.Time.frame_count == 3 and fl.GameObject.find("Window")


@pytest.mark.parametrize("in_world", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_on_random_uis_every_saving_is_the_real_one(game, canvas, put, fix, seed, in_world):
    chance, owners = random.Random(seed), [None]
    for number in range(24):
        left, parts = chance.randrange(180), (ui.Mask, ui.RectMask2D, ui.Canvas, ui.Button)
        owner = put(
            f"{chance.choice('XYZ')} {number}",
            chance.choice((A, A, B, B, None, CLEAR)),
            *(left, left + chance.randrange(4, 30)),
            *chance.sample(parts, chance.random() < 0.3),
            parent=chance.choice((None, chance.choice(owners))),
            color=(1, 1, 1, chance.choice((1, 1, 1, 0.5, 0))),
            cull_transparent_mesh=chance.random() < 0.5,
            raycast_target=chance.random() < 0.5,
        )
        owners.append(owner)
    if in_world:
        canvas.render_mode = "world_space"
        canvas.transform.position = 100, 30
        fl.GameObject("Eye", position=(100, 30)).add_component(fl.Camera, orthographic_size=30)
    applied = 0
    while applied < 8 and (found := [each for each in advise(ui.analyze(canvas)) if each.steps]):
        fix(chance.choice(found))
        applied += 1
    assert applied


def test_a_script_can_ask_in_the_middle_of_a_frame(game, canvas, put):
    class Asker(fl.Behaviour):
        def update(self):
            self.kinds = [each.kind for each in advise(ui.analyze(canvas))]
            self.frame = fl.Time.frame_count

    put("Content", A, 10, 40, parent=put("Window", None, 0, 20, ui.Mask))
    asker, game.profiler.enabled = fl.GameObject().add_component(Asker), True
    game.step(2)
    assert (asker.kinds, asker.frame) == (["rect_mask"], 2)
    assert game.profiler.frames[-1].marker("Asker.update").calls == 1
