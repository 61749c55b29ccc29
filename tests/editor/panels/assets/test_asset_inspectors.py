import json
import os

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from footlight.assets import Project, Texture
from footlight.errors import FootlightError
from footlight_editor.model.assets import asset_files
from footlight_editor.model.assets.asset_drags import assets_drag
from footlight_editor.model.assets.asset_edits import set_import_settings
from footlight_editor.model.assets.asset_selection import AssetSelection
from footlight_editor.panels.project import inspectors


@pytest.fixture
def inspect(editor):
    def build(*names):
        widget = inspectors.build(editor.context, [f"assets/{name}" for name in names])
        widget.setParent(editor.window)
        widget.show()
        return widget

    return build


def undo(editor):
    editor.run("edit.undo")
    QApplication.processEvents()


def test_import_settings_are_saved_at_once_and_undone(inspect, editor, assets, art, type_in, qtbot):
    sprite, before = assets.load("ship.png"), (art / "ship.png.meta").read_bytes()
    inspector = inspect("ship.png")
    assert (inspector.pixels.text(), inspector.memory.text()) == ("8 x 8 px", "256 B")
    type_in(inspector.pixels_per_unit, 16)
    assert sprite.size == (0.5, 0.5) == Project.open(art.parent).assets.load("ship.png").size
    assert not editor.document.dirty
    qtbot.keyClick(inspector.pixels_per_unit, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    QApplication.processEvents()
    assert (inspector.pixels_per_unit.number, sprite.pixels_per_unit) == (100, 100)
    assert (art / "ship.png.meta").read_bytes() == before


def test_several_images_change_in_one_step(inspect, editor, assets, qtbot):
    set_import_settings(editor.context, ["assets/ship.png"], "Set", pixels_per_unit=4)
    inspector = inspect("ship.png", "art/rock.png")
    assert inspector.pixels_per_unit.placeholderText() == "—"
    textures = [assets.load(name, Texture) for name in ("ship.png", "art/rock.png")]
    qtbot.keyClick(inspector.filter, Qt.Key.Key_Down)
    assert [texture.filter for texture in textures] == ["nearest"] * 2
    undo(editor)
    assert [texture.filter for texture in textures] == ["linear"] * 2


def test_undo_follows_a_rename_and_keeps_an_outside_edit(editor, assets, art):
    set_import_settings(editor.context, ["assets/ship.png"], "Set", filter="nearest")
    asset_files.move(assets, {"assets/ship.png": "assets/art/ship.png"})
    meta = art / "art/ship.png.meta"
    meta.write_text(json.dumps({**json.loads(meta.read_text()), "pixels_per_unit": 7}))
    undo(editor)
    settings = assets.load("art/ship.png", Texture).settings
    assert (settings.filter, settings.pixels_per_unit) == ("linear", 7)


def test_an_edit_that_cannot_be_saved_changes_and_records_nothing(editor, assets, monkeypatch):
    replace = os.replace

    def full_for_rock(source, target):
        if "rock" in str(target):
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full_for_rock)
    both = ["assets/ship.png", "assets/art/rock.png"]
    with pytest.raises(FootlightError, match="No space"):
        set_import_settings(editor.context, both, "Set", filter="nearest")
    assert assets.load("ship.png", Texture).filter == "linear"
    assert not editor.document.undo_stack.canUndo()


def test_packing_is_one_step_and_the_atlas_takes_drops(inspect, editor, assets, art, drop, qtbot):
    ship, rock, step = map(assets.load, ("ship.png", "art/rock.png", "art/run.json#step 0"))
    editor.context.service(AssetSelection).select(["assets/art"])
    assert editor.run("assets.pack") == "assets/art.atlas"
    assert rock.region.texture is step.region.texture is not ship.region.texture

    inspector = inspect("art.atlas")
    assert drop(inspector, QPoint(5, 5), assets_drag([ship.reference()]))
    assert rock.region.texture is ship.region.texture
    qtbot.waitUntil(lambda: inspector.sprites.text() == "4 on 1 page")
    inspector.sources.setCurrentRow(0)
    qtbot.mouseClick(inspector.remove_button, Qt.MouseButton.LeftButton)
    assert inspector.sprites.text() == "1 on 1 page"

    for _ in range(3):
        undo(editor)
    assert rock.region.texture is rock.texture and not list(art.glob("art.atlas*"))
    editor.run("edit.redo")
    editor.run("edit.redo")
    assert rock.region.texture is ship.region.texture


def test_sheets_sprites_and_broken_files_are_described(inspect, assets):
    assets.write("bad.png", "junk")
    assert inspect("art/run.json").facts["Frames"].text() == "2"
    assert inspect("art/run.json#step 1").facts["Size"].text().startswith("8 x 8 px")
    assert inspect("art").facts["Files"].text() == "3"
    assert "assets/bad.png: This is not a PNG" in inspect("bad.png").problem.text()
