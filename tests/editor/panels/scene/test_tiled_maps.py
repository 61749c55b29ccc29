"""A Tiled map from a file manager to the scene, with the mouse."""

import re
import shutil

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QProcess, QUrl

import footlight as fl
from footlight.assets.images import to_qimage
from footlight_editor.model.assets.asset_drags import assets_drag

MAP = """<map width="2" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="../art/set.tsx"/>
<layer id="1" name="Ground"><data encoding="csv">{}</data></layer>
<objectgroup id="2">{}</objectgroup></map>"""
TILESET = '<tileset name="set" tilewidth="8" tileheight="8"><image source="{}"/></tileset>'
PATH = "assets/maps/cave.tmx"


@pytest.fixture
def outside(tmp_path):
    """A map in a folder of its own, and the data of a drag of it."""
    for folder in ("art", "maps"):
        (tmp_path / "work" / folder).mkdir(parents=True)
    to_qimage(np.full((8, 16), 0xFFFF0000, np.uint32)).save(str(tmp_path / "work/art/set.png"))
    (tmp_path / "work/art/set.tsx").write_text(TILESET.format("set.png"))
    (file := tmp_path / "work/maps/cave.tmx").write_text(MAP.format("1,2", ""))
    (dragged := QMimeData()).setUrls([QUrl.fromLocalFile(str(file))])
    return file, dragged


def ground(editor):
    return editor.document.find("Ground").get_component(fl.Tilemap)


def test_a_dropped_map_brings_its_files_and_follows_them(editor, mouse, outside, qtbot, console):
    assets, document = editor.context.project.assets, editor.document
    editor.run("assets.import", files=[outside[0]], folder="assets")
    qtbot.waitUntil(lambda: PATH in assets.index.files)
    assert mouse.drop(assets_drag([assets.reference_to(PATH)]), QPoint(200, 100))
    qtbot.waitUntil(lambda: document.find("Ground") is not None)
    document.set(ground(editor), "color", (0, 1, 0, 1))
    editor.run("file.save")
    assets.file_of(PATH).write_text(MAP.format("2,0", '<object id="5" name="New"/>'))
    qtbot.waitUntil(lambda: document.find("New") is not None)
    assert [ground(editor).get_tile((x, -1)) for x in (0, 1)] == ["set_1", None]
    assert ground(editor).color == (0, 1, 0, 1) and not document.dirty
    assert "chunks" not in document.path.read_text() and not console(editor, "error", "warning")


def test_a_map_is_never_written_to(editor, mouse, outside, qtbot):
    assert mouse.drop(outside[1], QPoint(200, 100))
    qtbot.waitUntil(lambda: editor.document.find("Ground") is not None)
    editor.document.set(ground(editor), "color", (0, 1, 0, 1))
    with pytest.raises(fl.FootlightError, match="imported"):
        editor.context.call("prefab.apply_all")
    assert (editor.context.root / PATH).read_text() == outside[0].read_text()


def test_opening_a_map_starts_tiled_or_says_where_the_map_is(
    editor, mouse, outside, qtbot, monkeypatch
):
    assert mouse.drop(outside[1], QPoint(200, 100))
    qtbot.waitUntil(lambda: editor.document.find("Ground") is not None)
    started, file = [], str(editor.context.root / PATH)
    monkeypatch.setattr(QProcess, "startDetached", lambda *a: started.append(a) or (True, 0))
    monkeypatch.setattr(shutil, "which", {"tiled": "/bin/tiled"}.get)
    editor.context.call("prefab.open")
    assert started == [("/bin/tiled", [file])]
    monkeypatch.setattr(shutil, "which", {}.get)
    with pytest.raises(fl.FootlightError, match=f"not found.*{re.escape(file)}"):
        editor.context.call("open.tmx", path=PATH)


def test_a_map_lands_on_the_grid_and_is_framed_without_its_endless_sky(
    editor, mouse, view, outside, qtbot
):
    sky = '<imagelayer id="3" repeatx="1"><image source="../art/set.png"/></imagelayer></map>'
    outside[0].write_text(MAP.format("1,2", "").replace("</map>", sky))
    assert mouse.drop(outside[1], QPoint(207, 103))
    qtbot.waitUntil(lambda: editor.document.find("Ground") is not None)
    corner = editor.document.find("cave").transform.position
    assert corner != (0, 0) and corner == (round(corner.x), round(corner.y))
    view.viewpoint.frame_selection()
    assert view.viewpoint.half_height < 2


def test_a_variant_of_a_map_takes_changes(editor, outside, qtbot):
    assets = editor.context.project.assets
    editor.run("assets.import", files=[outside[0]], folder="assets")
    qtbot.waitUntil(lambda: PATH in assets.index.files)
    variant = editor.context.call("prefab.create_variant", path=PATH)
    editor.run("prefab.instantiate", path=variant)
    editor.document.set(ground(editor), "sorting_order", 77)
    editor.context.call("prefab.apply_all")
    assert '"value": 77' in assets.file_of(variant).read_text()


def test_a_map_that_cannot_be_drawn_says_so_when_it_is_dropped(editor, outside, qtbot, console):
    outside[0].write_text('<map orientation="isometric"/>')
    editor.run("assets.import", files=[outside[0]], folder="assets")
    qtbot.waitUntil(lambda: "This map is isometric" in "".join(console(editor, "error")))


def test_to_keep_both_versions_the_new_one_gets_a_folder(editor, outside, qtbot):
    files = editor.context.project.assets.index.files
    editor.run("assets.import", files=[outside[0]], folder="assets")
    qtbot.waitUntil(lambda: PATH in files)
    outside[0].write_text(MAP.format("2,2", ""))
    editor.context.ask.answers["import_clash"] = "Keep Both"
    editor.run("assets.import", files=[outside[0]], folder="assets")
    qtbot.waitUntil(lambda: "assets/cave/maps/cave.tmx" in files)
    assert "assets/cave/art/set.png" in files and "1,2" in (editor.context.root / PATH).read_text()


@pytest.fixture
def imported(editor, outside, qtbot):
    assets = editor.context.project.assets
    editor.run("assets.import", files=[outside[0]], folder="assets")
    qtbot.waitUntil(lambda: PATH in assets.index.files)
    return assets


@pytest.mark.parametrize(
    ("path", "folder", "name", "lost"),
    [
        ("assets/art/set.png", "assets/art", "rock.png", "set.png"),
        ("assets/art/set.tsx", "assets/maps", None, "set.tsx"),
        ("assets/art", "assets", "pictures", "set.tsx, set.png"),
        ("assets/maps", "assets/art", None, "set.tsx, set.png"),
    ],
)
def test_a_move_that_would_break_a_map_asks_first(editor, imported, path, folder, name, lost):
    ask = editor.context.ask
    editor.run("assets.move", paths=[path], folder=folder, name=name)
    assert f"break {PATH}, by changing the path to {lost}." in ask.asked[-1].text
    assert imported.file_of(path).exists()
    ask.answers["break_links"] = ask.asked[-1].options[0]
    editor.run("assets.move", paths=[path], folder=folder, name=name)
    assert not imported.file_of(path).exists()


def test_a_move_that_keeps_a_maps_paths_asks_nothing(editor, imported):
    imported.file_of("assets/world").mkdir()
    imported.refresh()
    editor.run("assets.move", paths=[PATH], folder="assets/maps", name="pit.tmx")
    editor.run("assets.move", paths=["assets/maps", "assets/art"], folder="assets/world")
    editor.run("prefab.instantiate", path="assets/world/maps/pit.tmx")
    assert ground(editor).get_tile((0, -1)) == "set_0" and not editor.context.ask.asked


def test_a_json_map_opens_in_tiled_and_other_json_as_text(editor, monkeypatch):
    assets, started = editor.context.project.assets, []
    assets.write("assets/cave.json", '{"tilewidth": 8, "layers": []}')
    assets.write("assets/prices.json", '{"gem": 8}')
    monkeypatch.setattr(QProcess, "startDetached", lambda *a: started.append(a[1]) or (True, 0))
    monkeypatch.setattr(shutil, "which", {"tiled": "/bin/tiled"}.get)
    editor.run("assets.open", path="assets/cave.json")
    assert "code" not in editor.context.panels
    editor.run("assets.open", path="assets/prices.json")
    assert started == [[str(assets.file_of("assets/cave.json"))]]
    assert editor.context.panels["code"].isVisible()
