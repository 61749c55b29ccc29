"""The inventory sample, played without a window."""

import pytest

import footlight as fl
from footlight.ui.analysis import advise
from footlight_editor.model.projects import create_project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return create_project(tmp_path_factory.mktemp("inventory"), "inventory")


@pytest.fixture(params=["main", "wasteful"])
def game(project, request):
    with fl.Game(project, scene=f"assets/{request.param}.scene") as game:
        game.step()
        yield game
    assert not game.errors


@pytest.fixture
def bag(game):
    return fl.GameObject.find("Bag").get_component("Bag")


def point_at(game, name):
    low, _, high, _ = fl.GameObject.find(name).rect_transform.get_world_corners()
    game.input.move_mouse(*(low + high) / 2)
    game.step()


def tap(game, *keys):
    for key in keys:
        game.input.press(key)
        game.input.release(key)
        game.step()


def drag(game, source, target):
    point_at(game, source)
    game.input.press("mouse 0")
    point_at(game, target)
    game.input.release("mouse 0")
    game.step()


def test_buying_costs_gold_and_selling_earns_half(game, bag):
    item, before = bag.items[0].item, bag.items.count(bag.items[0].item)
    point_at(game, "Offer 1/Buy")
    tap(game, "mouse 0")
    assert (bag.gold, bag.items.count(item)) == (240 - item.price, before + 1)
    drag(game, "Slot 2", "Offer 2")
    assert bag.items[1] is None and bag.gold == 240 - item.price + 5 * (item.price // 2)
    assert fl.GameObject.find("Gold").get_component(fl.ui.Text).text == str(bag.gold)


def test_an_empty_purse_buys_nothing(game, bag):
    bag.gold, before = 1, bag.items.slots
    point_at(game, "Offer 1/Buy")
    tap(game, "mouse 0")
    assert bag.items.slots == before and "more gold" in bag.message_label.text


def test_sorting_joins_stacks_and_loses_nothing(game, bag):
    counts = {stack.item: bag.items.count(stack.item) for stack in filter(None, bag.items)}
    point_at(game, "Sort")
    tap(game, "mouse 0")
    assert dict(filter(None, bag.items)) == counts
    prices = [stack.item.price for stack in bag.items.slots[: len(counts)]]
    assert prices == sorted(prices, reverse=True)


def test_only_the_wasteful_scene_earns_advice_by_being_played(game):
    for name in ("Slot 1", "Slot 20") * 4:
        point_at(game, name)
        game.step(5)
    kinds = {advice.kind for advice in advise(fl.ui.analyze(fl.GameObject.find("Canvas")))}
    wasteful = fl.SceneManager.get_active_scene().name == "wasteful"
    assert ("own_canvas" in kinds, "set_active" in kinds, "atlas" in kinds) == (wasteful,) * 3
