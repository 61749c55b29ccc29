"""Data assets in the Inspector."""

import json

import pytest
from PySide6.QtWidgets import QApplication

from footlight.scenes.data_assets import data_text
from footlight_editor.model.assets.asset_selection import AssetSelection

CLASSES = """
class Item(fl.DataAsset):
    title: str = ""
    price: int = fl.field(1, formerly="cost")
    owner: fl.GameObject | None = None
    def on_validate(self):
        self.price = min(self.price, 100)
    @fl.button
    def shout(self):
        self.title = self.title.upper()
class Recipe(fl.DataAsset):
    pass
"""


@pytest.fixture
def user(inspect, project_dir):
    files = {
        "sword": data_text("Item", {"title": "剑 sword", "cost": 3, "weight": 2}),
        "shield": data_text("Item", {"price": 5}),
        "soup": data_text("Recipe", {}),
    }
    for name, text in files.items():
        (project_dir / f"assets/{name}.asset").write_text(text, encoding="utf-8")
    user = inspect("item: Item | None = None", CLASSES)
    user.show = lambda *names: user.editor.context.service(AssetSelection).select(
        f"assets/{name}.asset" for name in names
    )
    user.saved = lambda name: json.loads((project_dir / f"assets/{name}.asset").read_bytes())[
        "fields"
    ]
    return user


def row(user, name):
    return user.panel.data.body.form.rows[name]


def test_edits_are_saved_at_once_and_undone(user):
    before = user.saved("sword")
    user.show("sword")
    assert row(user, "price").editor.box.text() == "3"
    user.drag(row(user, "price").label, (10, 0), (20, 0), (31, 0))
    assert user.saved("sword") == {"title": "剑 sword", "price": 9, "weight": 2}
    user.enter(row(user, "price").editor.box, "500")
    user.click(user.panel.data.body.buttons["shout"])
    assert user.saved("sword") == {"title": "剑 SWORD", "price": 100, "weight": 2}
    assert user.steps == 3 and not user.document.dirty
    for _ in range(3):
        user.editor.run("edit.undo")
    assert user.saved("sword") == before
    user.editor.run("edit.redo")
    assert row(user, "price").editor.box.text() == "9"


def test_several_of_one_class_are_edited_together(user):
    user.show("sword", "shield")
    user.enter(row(user, "price").editor.box, "+=1")
    assert (user.saved("sword")["price"], user.saved("shield")["price"], user.steps) == (4, 6, 1)
    assert not user.drop(row(user, "owner").editor, objects=["camera"])
    user.show("sword", "soup")
    assert "one class" in user.panel.data.notice.text.text()


def test_a_running_game_follows_an_edit(user):
    user.put("item", {"path": "assets/shield.asset"})
    user.editor.run("play.start")
    user.show("shield")
    user.enter(row(user, "price").editor.box, "8")
    assert user.document.find("Actor").get_component("Actor").item.price == 8


def test_a_file_that_was_broken_by_hand_is_never_overwritten(user, project_dir, qtbot):
    user.show("shield")
    file = project_dir / "assets/shield.asset"
    user.begin(row(user, "price").editor.box, "8")
    file.write_text('{"format": 1,\n"type": "Item", oops')
    user.key("Return")
    assert file.read_text().endswith("oops")
    qtbot.waitUntil(lambda: "shield.asset:2" in user.panel.data.notice.text.text())
    file.write_text(data_text("Item", {"price": 7}))
    qtbot.waitUntil(lambda: user.panel.data.body is not None)
    assert row(user, "price").editor.box.text() == "7"


def test_each_class_can_be_created_and_fields_take_only_their_own(user):
    action = user.editor.context.registry.action("assets.create_data")
    assert action.menu == "Assets/Create"
    assert [title for title, _ in action.choices(user.editor.context)] == ["Item", "Recipe"]
    assert not user.drop(user.field("item"), assets=["assets/soup.asset"])
    user.click(user.field("item"))
    assert QApplication.activePopupWidget().titles == ["None", "shield", "sword"]
    user.key("Escape")
    user.editor.run("assets.create_data", name="Item")
    assert user.saved("New Item") == {"title": "", "price": 1, "owner": None}
    assert user.panel.data.title.text() == "New Item"
