import json

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDrag
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

import footlight as fl
from footlight.assets import Project, Sprite, texture
from footlight.errors import FootlightError
from footlight_editor.model.assets.asset_drags import OBJECTS_MIME, references_in
from footlight_editor.model.assets.asset_edits import pack
from footlight_editor.model.assets.asset_selection import AssetSelection

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(editor):
    shown = editor.show_panel("project")
    QApplication.processEvents()
    return shown


@pytest.fixture
def click(panel, qtbot):
    def click_on(path, double=False):
        qtbot.mouseClick(panel.grid.viewport(), LEFT, pos=place(panel, path))
        if double:
            qtbot.mouseDClick(panel.grid.viewport(), LEFT, pos=place(panel, path))

    return click_on


def cell(panel, path):
    index = panel.grid.rows.index_of(f"assets/{path}")
    assert index.isValid(), names(panel)
    return panel.grid.visualRect(index)


def place(panel, path):
    return cell(panel, path).center() - QPoint(0, 8)


def names(panel):
    return [item.name for item in panel.grid.rows.items]


def selected(editor):
    return editor.context.service(AssetSelection).paths


def dragged(panel, *paths):
    return panel.grid.rows.mimeData([panel.grid.rows.index_of(f"assets/{p}") for p in paths])


def from_file_manager(*files):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    return mime


def colour_at(panel, path):
    return panel.grid.viewport().grab().toImage().pixel(place(panel, path))


def name_field(panel):
    return next(field for field in panel.grid.findChildren(QLineEdit) if field.isVisible())


def test_folders_are_opened_by_double_click_and_from_the_tree(panel, click, qtbot):
    assert names(panel) == ["art", "main.scene", "ship.png"]
    click("art", double=True)
    assert names(panel) == ["rock.png", "run.json", "run.png"]
    top = panel.folders.visualItemRect(panel.folders.nodes["assets"])
    qtbot.mouseClick(panel.folders.viewport(), LEFT, pos=top.center())
    assert "ship.png" in names(panel)


def test_thumbnails_and_rows_follow_the_disk(panel, art, save_image, qtbot):
    qtbot.waitUntil(lambda: colour_at(panel, "ship.png") == 0xFFFF0000)
    save_image(art / "ship.png", 0xFF0000FF)
    save_image(art / "new/tree.png")
    qtbot.waitUntil(lambda: colour_at(panel, "ship.png") == 0xFF0000FF)
    qtbot.waitUntil(lambda: "new" in names(panel) and "assets/new" in panel.folders.nodes)


def test_only_the_images_in_sight_are_decoded(art, open_editor, qtbot, monkeypatch):
    for number in range(300):
        (art / f"tile {number}.png").write_bytes((art / "ship.png").read_bytes())
    decoded, decode = [], texture.decode_image
    monkeypatch.setattr(texture, "decode_image", lambda *a: decoded.append(a[1]) or decode(*a))
    open_editor(art.parent).show_panel("project")
    qtbot.waitUntil(lambda: "assets/ship.png" in decoded)
    assert "assets/tile 299.png" not in decoded
    assert len(decoded) == len(set(decoded)) < 100


def test_search_looks_in_every_folder(panel, qtbot):
    qtbot.keyClicks(panel.search, "PNG r")
    assert names(panel) == ["rock.png", "run.png"]
    panel.search.clear()
    assert "ship.png" in names(panel)


def test_dragging_carries_references_and_leaves_the_selection(
    panel, editor, assets, qtbot, monkeypatch
):
    carried = []
    monkeypatch.setattr(
        QDrag, "exec", lambda drag, *_: carried.append(references_in(drag.mimeData()))
    )
    start = place(panel, "ship.png")
    qtbot.mousePress(panel.grid.viewport(), LEFT, pos=start)
    for step in (5, 20, 30):
        qtbot.mouseMove(panel.grid.viewport(), start + QPoint(step, 0))
    qtbot.mouseRelease(panel.grid.viewport(), LEFT, pos=QPoint(-50, -50))
    assert carried[0] == [assets.load("ship.png").reference()]
    assert selected(editor) == []


def test_a_sheets_arrow_shows_its_sprites_to_drag(panel, assets, qtbot):
    panel.open_folder("assets/art")
    arrow = panel.grid.arrow_rect(cell(panel, "art/run.json")).center()
    qtbot.mouseClick(panel.grid.viewport(), LEFT, pos=arrow)
    assert names(panel) == ["rock.png", "run.json", "step 0", "step 1", "run.png"]
    [reference] = references_in(dragged(panel, "art/run.json#step 1"))
    assert assets.resolve(reference, Sprite).rect == (8, 0, 8, 8)


def test_files_dropped_from_outside_are_copied_in(panel, editor, art, drop, save_image, tmp_path):
    outside = tmp_path / "downloads"
    save_image(outside / "pack/deep/a.png")
    (outside / "pack/deep/a.png.meta").write_text("fileFormatVersion: 2\nguid: 0\n")
    save_image(outside / "hero.png")
    frames = {"idle": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}
    (outside / "h.json").write_text(json.dumps({"frames": frames, "meta": {"image": "hero.png"}}))
    mime = from_file_manager(outside / "pack", outside / "h.json")
    assert drop(panel.grid.viewport(), place(panel, "art"), mime)
    assert selected(editor) == [f"assets/art/{name}" for name in ("pack", "h.json", "hero.png")]
    reopened = Project.open(art.parent).assets
    assert reopened.load("art/h.json#idle").size and reopened.load("art/pack/deep/a.png").size
    assert (outside / "hero.png").exists()


@pytest.mark.parametrize(
    ("answer", "files", "width"),
    [(None, 1, 8), ("Keep Both", 2, 8), ("Replace", 1, 3)],
)
def test_a_dropped_file_replaces_another_only_if_asked_to(
    panel, editor, assets, drop, save_image, tmp_path, trash, answer, files, width
):
    sprite = assets.load("ship.png")
    reference = sprite.reference()
    editor.context.ask.answers["import_clash"] = answer
    mime = from_file_manager(save_image(tmp_path / "ship.png", size=(3, 3)))
    drop(panel.grid.viewport(), place(panel, "main.scene"), mime)
    assert sum(name.startswith("ship") for name in names(panel)) == files
    assert (sprite.texture.width, sprite.reference()) == (width, reference)
    assert (trash / "ship.png").exists() == (answer == "Replace")


def test_an_import_hands_its_paths_to_whoever_asked(editor, art, save_image, tmp_path):
    told = []
    files = [art / "ship.png", save_image(tmp_path / "new.png")]
    editor.run("assets.import", files=files, then=told.append)
    editor.context.tasks.wait()
    assert told == [["assets/ship.png", "assets/new.png"]]


def test_f2_renames_and_references_follow(panel, editor, assets, art, click, qtbot, type_in):
    sprite = assets.load("ship.png")
    asset_id = sprite.id
    click("ship.png")
    qtbot.keyClick(panel.grid, Qt.Key.Key_F2)
    assert name_field(panel).text() == "ship"
    type_in(name_field(panel), "hero 2")
    qtbot.waitUntil(lambda: "hero 2.png" in names(panel))
    assert sprite.reference() == {"asset": asset_id, "path": "assets/hero 2.png"}
    assert selected(editor) == ["assets/hero 2.png"]
    assert not list(art.glob("ship*"))


@pytest.mark.parametrize("name", ["main.scene", "../out.png", "a:b.png", ".hidden.png", "nul.png"])
def test_a_name_that_is_taken_or_unusable_is_refused(editor, art, name):
    before = (art / "main.scene").read_bytes()
    with pytest.raises(FootlightError):
        editor.run("assets.move", paths=["assets/ship.png"], folder="assets", name=name)
    assert (art / "ship.png").exists() and (art / "main.scene").read_bytes() == before


def test_a_dropped_object_becomes_a_prefab_that_a_double_click_opens(
    panel, editor, art, drop, click
):
    mime = QMimeData()
    mime.setData(OBJECTS_MIME, json.dumps([editor.document.find("Main Camera").id]).encode())
    assert drop(panel.grid.viewport(), place(panel, "art"), mime)
    assert '"path": "assets/art/Main Camera.prefab"' in editor.document.text()
    click("art", double=True)
    click("art/Main Camera.prefab", double=True)
    assert editor.document.prefab_path == "assets/art/Main Camera.prefab"


def test_dragging_onto_a_folder_moves_and_the_start_scene_follows(panel, editor, art, drop):
    node = panel.folders.visualItemRect(panel.folders.nodes["assets/art"]).center()
    assert not drop(panel.folders.viewport(), node, dragged(panel, "art"))
    assert drop(panel.folders.viewport(), node, dragged(panel, "ship.png", "main.scene"))
    assert names(panel) == ["art"]
    assert editor.document.path == art / "art/main.scene"
    assert Project.open(art.parent).settings.start_scene == "assets/art/main.scene"


def test_sheets_and_atlases_survive_the_renaming_of_what_they_name(editor, art):
    pack(editor.context, "assets/all.atlas", ["assets/art"])
    editor.run("assets.move", paths=["assets/art/run.png"], folder="assets", name="walk.png")
    editor.run("assets.move", paths=["assets/art"], folder="assets", name="props")
    reopened = Project.open(art.parent).assets
    assert reopened.load("props/run.json").texture.path == "assets/walk.png"
    assert len(reopened.load("all.atlas").packing.sprites) == 3


def test_delete_warns_of_uses_and_goes_to_the_trash(
    panel, editor, assets, art, click, qtbot, trash
):
    with editor.document.edit("Add") as edit:
        edit.add_component(editor.document.find("Main Camera"), fl.SpriteRenderer)
    renderer = editor.document.find("Main Camera").get_component(fl.SpriteRenderer)
    editor.document.set(renderer, "sprite", assets.load("ship.png"))
    click("ship.png")
    qtbot.keyClick(panel.grid, Qt.Key.Key_Delete)
    assert "in use by assets/main.scene" in editor.context.ask.asked[-1].text
    assert (art / "ship.png").exists()

    editor.context.ask.answers["delete_assets"] = "Move to Trash"
    qtbot.keyClick(panel.grid, Qt.Key.Key_Delete)
    assert sorted(file.name for file in trash.iterdir()) == ["ship.png", "ship.png.meta"]
    assert renderer.sprite.missing and "assets/ship.png" in editor.document.text()
    assert selected(editor) == []


def test_with_no_trash_nothing_is_deleted(editor, art, monkeypatch):
    def no_trash(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("send2trash.send2trash", no_trash)
    editor.context.ask.answers["delete_assets"] = "Move to Trash"
    editor.run("assets.reveal", path="assets/ship.png")
    with pytest.raises(FootlightError, match="cannot be moved to the trash"):
        editor.run("assets.delete")
    assert (art / "ship.png").exists()


def test_a_duplicate_has_the_same_settings_and_its_own_id(panel, editor, assets, click, qtbot):
    assets.write("ship.png.meta", '{"id": "ship", "filter": "nearest"}')
    click("ship.png")
    qtbot.keyClick(panel.grid, Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    editor.context.tasks.wait()
    copy = assets.load("ship 2.png")
    assert (copy.texture.filter, assets.load("ship.png").id) == ("nearest", "ship")
    assert copy.id != "ship"


def test_the_context_menu_creates_a_folder_to_be_named(panel, art, qtbot, type_in):
    surface = panel.grid.viewport()
    point = surface.rect().bottomRight() - QPoint(5, 5)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, surface.mapToGlobal(point))
    QApplication.sendEvent(surface, event)
    menu = QApplication.activePopupWidget()
    items = (item for each in menu.findChildren(QMenu) for item in each.actions())
    create = next(item for item in items if item.objectName() == "assets.create_folder")
    menu.close()
    create.trigger()
    type_in(name_field(panel), "levels")
    qtbot.waitUntil(lambda: (art / "levels").is_dir())
    assert names(panel)[:2] == ["art", "levels"]


def test_a_new_script_and_a_new_scene_work(editor, panel, click, qtbot):
    editor.context.ask.answers["script_name"] = "player ship"
    assert editor.run("assets.create_script") == "assets/player_ship.py"
    assert (
        "class PlayerShip(fl.Behaviour)"
        in (editor.context.root / "assets/player_ship.py").read_text()
    )
    with pytest.raises(FootlightError, match="already"):
        editor.run("assets.create_script", name="PlayerShip")
    editor.run("assets.create_scene")
    qtbot.keyClick(name_field(panel), Qt.Key.Key_Escape)
    click("New Scene.scene", double=True)
    assert editor.document.path.name == "New Scene.scene"
    assert editor.document.find("Main Camera").get_component(fl.Camera)


def test_find_references_leads_to_the_object(panel, editor, assets, click, qtbot):
    renderer = {"$type": "fl.SpriteRenderer", "sprite": assets.reference_to("assets/ship.png")}
    objects = [{"id": "7", "name": "Ship", "components": [renderer]}]
    assets.write("two.scene", json.dumps({"format": 1, "objects": objects}))
    click("ship.png")
    editor.run("assets.find_references")
    editor.context.tasks.wait()
    assert panel.uses.title.text() == "1 reference to ship.png"
    panel.uses.list.setCurrentItem(panel.uses.list.topLevelItem(0))
    qtbot.keyClick(panel.uses.list, Qt.Key.Key_Return)
    assert editor.document.selection.active.name == "Ship"


def test_a_prefab_shows_its_sprite_in_its_colour_and_opens(panel, editor, qtbot):
    square = editor.run("object.create_square")
    editor.document.set(square.get_component(fl.SpriteRenderer), "color", (0, 1, 0, 1))
    editor.run("prefab.create", folder="assets")
    editor.run("assets.reveal", path="assets/Square.prefab")
    qtbot.waitUntil(lambda: colour_at(panel, "Square.prefab") == 0xFF00FF00)
    qtbot.mouseClick(editor.show_panel("inspector").asset.open_button, Qt.MouseButton.LeftButton)
    assert editor.document.prefab_path == "assets/Square.prefab"


@pytest.mark.parametrize("command", ["file.save", "play.start", "close"])
def test_a_name_that_is_being_typed_is_entered_by_a_command(
    panel, editor, art, click, qtbot, command
):
    click("main.scene")
    qtbot.keyClick(panel.grid, Qt.Key.Key_F2)
    qtbot.keyClicks(name_field(panel), "cave")
    editor.close() if command == "close" else editor.run(command)
    assert [file.name for file in art.glob("*.scene")] == ["cave.scene"]
    assert Project.open(art.parent).settings.start_scene == "assets/cave.scene"
