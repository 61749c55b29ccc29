"""Sprites and prefabs that are dropped on UI, and UI prefabs that are open by themselves."""

import json

import numpy as np
import pytest
from PySide6.QtGui import QImage

import footlight as fl
from footlight import ui
from footlight.render import Renderer
from footlight_editor.model.assets.asset_drags import assets_drag
from footlight_editor.model.editing.ui_rects import Placement
from footlight_editor.model.objects import ui_fixes
from footlight_editor.model.objects.placing import drop_action

FRAME = {"path": "assets/frame.png"}


@pytest.fixture(autouse=True)
def frame(project_dir):
    image = QImage(32, 24, QImage.Format.Format_ARGB32)
    image.fill(0xFFFF0000)
    image.save(str(project_dir / FRAME["path"]))
    meta = {"format": 1, "id": "f1", "border": [4, 4, 4, 4]}
    (project_dir / "assets/frame.png.meta").write_text(json.dumps(meta))


def open_as_prefab(editor, made):
    editor.document.selection.set([made])
    path = f"assets/{made.name}.prefab"
    editor.run("prefab.create")
    editor.run("prefab.open", path=path)
    return editor.document.world.roots()[0]


def drawn_at(editor, x, y):
    world = editor.document.world
    return [world.object(row).name for row in world.service(Renderer).pick(fl.Vec2(x, y))]


def test_a_sprite_dropped_on_ui_is_an_image_unless_the_view_is_at_the_worlds_scale(editor):
    panel, viewpoint = editor.run("object.create_panel"), editor.show_panel("scene").view.viewpoint

    def drop():
        drop_action(editor.context, assets_drag([FRAME]), panel, position=fl.Vec2(100.2, 200))()
        return editor.document.selection.active

    made = drop()
    assert made.parent is panel and made.get_component(ui.Image).type == "sliced"
    assert made.rect_transform.rect.size == (32, 24) and made.transform.position == (100, 200)
    viewpoint.look(fl.Vec2(100, 200), 6)
    assert drop().get_component(fl.SpriteRenderer)


def test_choosing_a_sprite_with_a_border_slices_the_image_in_the_same_step(user):
    image = user.menu("object.create_image").get_component(ui.Image)
    user.pick(user.section("Image").rows["sprite"].editor, "frame")
    assert image.type == "sliced"
    user.editor.run("edit.undo")
    assert (image.sprite, image.type) == (None, "simple")


def test_a_ui_prefab_is_placed_on_a_canvas(editor):
    canvas = editor.run("object.create_button").parent
    editor.run("prefab.create")
    editor.document.selection.clear()
    (made,) = editor.run("object.place", [{"path": "assets/Button.prefab"}], position=(50, 60))
    assert made.parent is canvas and made.transform.position == (50, 60)


@pytest.mark.parametrize("kind", ["panel", "scroll_view", "input_field"])
def test_a_ui_prefab_is_drawn_by_itself_and_its_file_does_not_change(editor, kind):
    top = open_as_prefab(editor, editor.run(f"object.create_{kind}"))
    assert top.name in drawn_at(editor, 0, 0) and not drawn_at(editor, 0, 400)
    assert editor.document.text() == editor.document.path.read_text(encoding="utf-8")
    editor.run("prefab.back")
    assert drawn_at(editor, 640, 360) and not drawn_at(editor, 0, 0)


def test_an_open_ui_prefab_is_edited_as_on_a_canvas_of_the_windows_size(editor):
    top = open_as_prefab(editor, editor.run("object.create_panel"))
    assert top.rect_transform.rect.size == (1200, 640)
    editor.run("ui.anchor", "left", "top")
    with editor.document.edit("Grow") as edit:
        edit.place(Placement.of(top.rect_transform).grown(0, 1, 20))
    corners = np.array([tuple(each) for each in top.rect_transform.get_world_corners()])
    assert corners[::2].tolist() == [[-600, -320], [620, 320]]
    editor.document.selection.clear()
    image = editor.run("object.create_image")
    with editor.document.edit("Nest") as edit:
        edit.add_component(image, ui.Canvas)
    assert image.parent is top and drawn_at(editor, 10, 0) == ["Image", "Panel"]
    with editor.document.edit("Own Canvas") as edit:
        edit.add_component(top, ui.Canvas)
    assert "Panel" in drawn_at(editor, 1270, 710)
    editor.run("edit.undo")
    assert not drawn_at(editor, 1270, 710) and "Panel" in drawn_at(editor, -590, 0)


def test_the_analyzer_lists_shows_and_advises_an_open_ui_prefab(user):
    editor = user.editor
    top = open_as_prefab(editor, editor.run("object.create_button"))
    label = top.children[0].get_component(ui.Text)
    with editor.document.edit("Waste") as edit:
        edit.set(label, "raycast_target", True)
    panel = editor.show_panel("ui_analyzer")
    panel.refresh()
    assert [(each.canvas.name, len(each.batches)) for each in panel.analyses] == [("Button", 2)]
    image = panel.pictures.view.image
    x, y = image.width() // 2, image.height() // 2
    assert image.pixelColor(x, y) != image.pixelColor(0, 0)
    panel.pictures.view.clicked.emit(x, y)
    assert panel.batches.chosen is not None
    assert [advice.kind for advice in ui_fixes.apply_safe_fixes(editor.context)] == ["raycast"]
    assert not label.raycast_target and "Canvas" not in editor.document.text()
