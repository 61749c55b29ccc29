import copy

import pytest

import footlight as fl
from footlight.scenes.data_assets import data_text

SCRIPT = """
class Item(fl.DataAsset):
    name: str = "Thing"
    price: int = 1
    icon: fl.Sprite | None = None
    upgrade: Item | None = None

class Shop(fl.Behaviour):
    stock: list[Item] = []
"""


@pytest.fixture
def shop(folder):
    folder.script("shop.py", SCRIPT)
    sword = {"name": "宝剑", "price": 5, "upgrade": {"path": "assets/axe.asset"}}
    folder.write("sword.asset", data_text("Item", sword))
    folder.write("axe.asset", data_text("Item", {"upgrade": {"path": "assets/sword.asset"}}))
    folder.actor("Shop", stock=[{"path": "assets/sword.asset"}])
    return folder


def test_all_that_refer_to_a_file_share_one_typed_instance(shop):
    with fl.Game(shop.root) as game:
        (sword,) = fl.instantiate(fl.GameObject.find("Actor")).get_component("Shop").stock
        assert (sword.name, sword.price, sword.upgrade.name) == ("宝剑", 5, "Thing")
        assert sword.upgrade.upgrade is sword is fl.load("assets/sword.asset", type(sword))
        assert fl.load_async("assets/sword.asset").result(20) is sword
        assert type(sword)(price=2).price == 2
    assert not game.errors


def test_what_a_game_changes_ends_with_it(shop):
    with fl.Game(shop.root) as game:
        fl.load("assets/sword.asset").price = 99
    with fl.Game(game.project):
        assert fl.load("assets/sword.asset").price == 5


def test_a_missing_file_is_a_placeholder_that_keeps_its_reference(shop):
    (shop.root / "assets/sword.asset").unlink()
    with fl.Game(shop.root):
        (sword,) = fl.GameObject.find("Actor").get_component("Shop").stock
        assert sword.missing and sword.price == 1
        assert sword.reference() == {"path": "assets/sword.asset"}


def test_a_bad_value_or_class_is_named_with_its_file(shop):
    shop.write("axe.asset", data_text("Item", {"price": "dear"}))
    shop.write("odd.asset", data_text("Gone", {}))
    with fl.Game(shop.root) as game:
        assert "assets/axe.asset: Item.price: Expected a whole number" in game.errors[0]
        with pytest.raises(fl.FootlightError, match=r"odd\.asset: No data asset class Gone"):
            fl.load("assets/odd.asset")


def test_a_copy_has_no_file_and_its_own_lists(shop):
    shop.script("shop.py", SCRIPT.replace("    price", "    runes: list[str] = []\n    price"))
    with fl.Game(shop.root):
        twin = copy.copy(sword := fl.load("assets/sword.asset"))
        twin.runes.append("fire")
        assert (twin.price, twin.reference(), sword.runes) == (5, None, [])
        assert twin.upgrade is sword.upgrade
