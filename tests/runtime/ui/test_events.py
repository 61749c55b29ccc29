import pytest

import footlight as fl
from footlight import ui
from footlight.ui.events.data import POINTER_HANDLERS


def spy(element, log, names=POINTER_HANDLERS):
    def handler(name):
        return lambda self, event: log.append(f"{self.name} {name.split('_', 1)[1]}")

    element.game_object.add_component(type("Spy", (fl.Behaviour,), {n: handler(n) for n in names}))


def test_hits_go_by_hierarchy_and_sorting_and_can_be_vetoed(stage):
    def hits(x=50):
        return "".join(each.name for each in stage.events.raycast_all((x, 50)))

    a = stage.add(ui.Image, name="a", color=(1, 1, 1, 0))
    nested = stage.add(ui.Canvas)
    stage.add(ui.Image, parent=nested, name="b")
    c = stage.add(ui.RaycastTarget, name="c")
    assert hits() == "cba"
    nested.override_sorting, nested.sorting_order = True, 1
    assert hits() == "bca"
    group = stage.canvas.game_object.add_component(ui.CanvasGroup, alpha=0)
    assert hits() == "bca"
    group.blocks_raycasts = False
    assert hits() == "b"
    a.game_object.add_component(ui.CanvasGroup, ignore_parent_groups=True)
    nested.receives_events = False
    assert hits() == "a"
    group.enabled, a.raycast_target, c.raycast_padding = False, False, (60, 0, -20, 0)
    assert (hits(), hits(110)) == ("", "c")


@pytest.mark.parametrize("kind", [ui.Mask, ui.RectMask2D])
def test_what_is_masked_away_takes_no_click(stage, kind):
    mask = stage.add(ui.Image, raycast_target=False)
    mask.game_object.add_component(kind)
    image = stage.add(ui.Image, (50, 0, 200, 100), stage.add(ui.Canvas, parent=mask))
    assert stage.events.raycast_all((90, 50)) == [image.game_object]
    assert stage.events.raycast_all((110, 50)) == []


def test_an_alpha_threshold_lets_the_pointer_through_corners(stage):
    image = stage.add(ui.Image, sprite=fl.Sprite.circle())
    assert stage.events.raycast_all((5, 5))
    image.alpha_hit_test_minimum_threshold = 0.5
    assert [len(stage.events.raycast_all((x, x))) for x in (5, 50)] == [0, 1]


def test_a_click_and_a_drag_to_a_drop(stage):
    log, item = [], stage.add(None, name="item")
    stage.add(ui.Image, parent=item)
    spy(item, log)
    spy(stage.add(ui.Image, (200, 0, 300, 100), name="slot"), log, ["on_drop"])
    stage.drag((50, 50), (53, 50))
    assert log == [f"item pointer_{each}" for each in ("enter", "down", "up", "click")]
    log.clear()
    stage.drag((50, 50), (250, 50))
    expected = ["pointer_down", "pointer_exit", "begin_drag", "drag", "pointer_up"]
    assert log == [*(f"item {each}" for each in expected), "slot drop", "item end_drag"]


def test_a_button_needs_both_ends_of_a_left_click(stage):
    clicks = []
    button = ui.create("button", stage.canvas, on_click=lambda: clicks.append(1))
    stage.drag(button, (5, 5))
    stage.click(button, button="mouse 1")
    stage.game.input.press("mouse 0")
    stage.game.input.release_all()
    stage.game.step()
    group = stage.canvas.game_object.add_component(ui.CanvasGroup, interactable=False)
    stage.click(button)
    assert (clicks, button.state) == ([], "disabled")
    group.interactable = True
    stage.game.input.press("mouse 0")
    stage.game.input.release("mouse 0")
    stage.move((5, 5))
    stage.keys("return", "space")
    assert len(clicks) == 3


def test_a_click_on_the_ui_does_not_fire_the_gun(stage):
    shots = []

    class Gun(fl.Behaviour):
        def update(self):
            if fl.Input.get_mouse_button(0) and not ui.EventSystem.current.took_click:
                shots.append(1)

    fl.GameObject().add_component(Gun)
    button = ui.create("button", stage.canvas)
    stage.drag(button, (5, 5))
    assert (shots, stage.events.last_click.handler) == ([], button.game_object)
    stage.click((5, 5))
    assert shots and not stage.events.is_pointer_over_game_object()


def test_handlers_may_raise_and_destroy(stage):
    for kind in ("button", "toggle", "slider", "scrollbar"):
        control = ui.create(kind, stage.canvas)
        event = control.on_click if kind == "button" else control.on_value_changed
        event.add_listener(lambda *_: 1 / 0)
        event.add_listener(lambda *_, control=control: fl.destroy_immediate(control.game_object))
        stage.drag((260, 150), (262, 150))
        assert not control
        assert "ZeroDivisionError" in stage.game.errors.pop()


def test_the_keyboard_moves_among_controls(stage):
    places = {"a": (-90, 50), "b": (90, 50), "c": (-90, 0), "d": (-90, -50)}
    made = {n: ui.create("button", stage.canvas, name=n, position=p) for n, p in places.items()}
    made["c"].interactable = False
    visited = ""
    for key in ("tab", "right", "right", "left", "down", "tab", "left shift+tab"):
        stage.keys(key)
        visited += stage.events.current_selected_game_object.name
    assert visited == "abbadad"


class Shop(fl.Behaviour):
    volume: float = 0.0

    def awake(self):
        self.bought = []

    def buy(self, what="nothing"):
        self.bought.append(what)


def test_saved_calls_run_follow_clones_and_name_their_mistakes(stage):
    panel = stage.add(Shop, (0, 0, 400, 300))
    owner, other = panel.game_object, fl.GameObject()
    calls = [
        ui.Call(owner, "Shop", "buy", ("sword",)),
        ui.Call(owner, "Shop", "buy"),
        ui.Call(owner, "Shop", "volume"),
        ui.Call(other, "", "set_active", (False,)),
    ]
    ui.create("slider", panel, on_value_changed=calls)
    copy = fl.instantiate(panel, parent=stage.canvas.transform)
    slider = copy.get_component_in_children(ui.Slider)
    slider.value = 0.25
    assert (copy.bought, copy.volume, panel.bought) == (["sword", 0.25], 0.25, [])
    assert not other.active_self
    for method in ("by", "_fl_sync", "start_coroutine"):
        slider.on_value_changed = [ui.Call(owner, "Shop", method)]
        slider.value += 0.1
        assert f"no method or field {method!r}" in stage.game.errors.pop()
