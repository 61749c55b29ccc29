"""Fields that point to objects, components and assets."""

import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from footlight_editor.model.assets.asset_selection import AssetSelection

BODY = """
target: fl.GameObject | None = None
eye: fl.Camera | None = None
rival: "Actor | None" = None
picture: fl.Sprite | None = None
frames: list[fl.Sprite] = []
"""


@pytest.fixture
def user(inspect, project_dir):
    image = QImage(8, 4, QImage.Format.Format_ARGB32)
    image.fill(0xFFFF0000)
    for name in ("ship", "tiles"):
        image.save(str(project_dir / f"assets/{name}.png"))
    meta = {"format": 1, "id": "t", "sprites": [{"id": "g", "name": "grass", "rect": [0, 0, 4, 4]}]}
    (project_dir / "assets/tiles.png.meta").write_text(json.dumps(meta))
    (project_dir / "assets/notes.txt").write_text("Hello")
    user = inspect(BODY, count=2)
    user.select("actor0")
    return user


def open_picker(user, editor):
    user.click(editor, QPoint(editor.width() - 8, 10))
    return QApplication.activePopupWidget()


def test_only_what_fits_can_be_dropped(user, console):
    assert not user.drop(user.field("eye"), objects=["actor1"])
    assert not user.drop(user.field("picture"), assets=["assets/notes.txt"])
    assert not user.drop(user.field("target"), assets=["assets/ship.png"])
    assert user.steps == 0 and console(user.editor) == []
    user.drop(user.field("target"), objects=["camera"])
    user.drop(user.field("eye"), objects=["camera"])
    user.drop(user.field("rival"), objects=["actor1"])
    user.drop(user.field("picture"), assets=["assets/ship.png"])
    user.drop(
        user.section().rows["frames"].label, assets=["assets/ship.png", "assets/tiles.png#grass"]
    )
    user.editor.run("play.start")
    actor, world = user.document.find("Actor").get_component("Actor"), user.document.world
    assert actor.target is actor.eye.game_object is world.by_id["camera"]
    assert actor.rival is world.by_id["actor1"].get_component("Actor")
    assert [each.name for each in (actor.picture, *actor.frames)] == ["ship", "ship", "grass"]


def test_the_picker_lists_what_fits_and_narrows_by_typing(user):
    picture = user.field("picture")
    picker = open_picker(user, picture)
    assert picker.titles == ["None", "square", "circle", "ship", "tiles", "grass"]
    user.type("GRAx")
    assert picker.note.isVisible() and picker.note.text() == "Nothing matches."
    user.key("Backspace")
    assert not picker.note.isVisible()
    user.key("Return")
    assert user.data("picture")["path"] == "assets/tiles.png#grass"
    assert picture.shown.title == "grass"
    assert open_picker(user, user.field("eye")).titles == ["None", "Main Camera"]
    user.key("Down")
    user.key("Return")
    assert user.field("eye").shown.title == "Main Camera (Camera)"


def test_delete_clears_and_a_double_click_goes_to_the_target(user):
    user.put("target", {"object": "camera"})
    user.put("picture", {"path": "assets/ship.png"})
    user.double_click(user.field("picture"))
    assert user.editor.context.service(AssetSelection).paths == ["assets/ship.png"]
    assert user.panel.asset.isVisible() and not user.document.selection
    user.select("actor0")
    user.click(user.field("picture"))
    user.key("Delete")
    assert user.data("picture") is None and "actor0" in user.document.world.by_id
    user.double_click(user.field("target"))
    assert user.document.selection.ids == ["camera"]


def test_a_reference_that_leads_nowhere_says_so_and_is_kept(user):
    user.put("target", {"object": "camera"})
    user.put("picture", {"path": "assets/gone.png"})
    with user.document.edit("Delete") as edit:
        edit.delete([user.document.find("Main Camera")])
    assert user.field("target").shown.missing
    assert user.field("picture").shown.title == "Missing: gone"
    user.editor.run("edit.undo")
    assert user.field("target").shown.title == "Main Camera"
