"""Colliders and joints in the editor."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import footlight as fl


@pytest.fixture
def make(editor):
    def make(name, *kinds, position=(0, 0)):
        with editor.document.edit("Set up") as edit:
            owner = edit.create(name, None, position)
            parts = [edit.add_component(owner, kind) for kind in kinds]
        editor.document.selection.set([owner])
        return parts[-1]

    return make


def test_a_collider_fits_the_sprite_when_added_and_by_its_button(editor, make):
    renderer = make("Crate", "SpriteRenderer")
    wide = fl.Sprite.square()
    editor.document.set(renderer, "sprite", wide)
    (capsule,) = editor.run("component.add", "fl.CapsuleCollider")
    assert capsule.size == (1, 1)
    editor.document.set(capsule, "size", (5, 5))
    editor.show_panel("inspector").objects.section("CapsuleCollider")._press("fit_to_sprite", "Fit")
    assert capsule.size == (1, 1)
    editor.run("edit.undo")
    assert capsule.size == (5, 5)


def test_dragging_a_side_is_one_undo_step(editor, make, mouse):
    box = make("Crate", "BoxCollider")
    editor.run("tool.collider")
    mouse.drag((0.5, 0), (1, 0), (2.5, 0))
    assert (box.size, box.offset) == ((3, 1), (1, 0))
    editor.run("edit.undo")
    assert (box.size, box.offset) == ((1, 1), (0, 0))


def test_points_are_added_moved_and_removed(editor, make, mouse):
    edge = make("Ground", "EdgeCollider")
    editor.run("tool.collider")
    mouse.drag((0, 0), (0, 1), (0, 2))
    mouse.drag((0.5, 0), (2, 0), (3, 0))
    mouse.click((-0.5, 0), Qt.KeyboardModifier.ControlModifier)
    assert edge.points == ((0, 2), (3, 0))


def test_a_joint_is_anchored_by_mouse_and_its_link_survives_deleting(editor, make, mouse):
    post, joint = make("Post", "Rigidbody", position=(3, 0)), make("Door", "HingeJoint")
    document = editor.document
    document.set(joint, "connected_body", post)
    editor.run("tool.collider")
    mouse.drag((0, 0), (1, 0), (1, 1))
    assert joint.anchor == (1, 1)
    text = document.text()
    for name in ("Post", "Door"):
        document.selection.set([document.find(name)])
        editor.run("edit.delete")
    editor.run("edit.undo")
    editor.run("edit.undo")
    assert document.find("Door").get_component(fl.HingeJoint).connected_body.name == "Post"
    assert document.text() == text


def test_colliders_are_drawn_while_editing_and_playing(editor, make, view, mouse):
    def green(point):
        image, at = view.grab().toImage(), mouse.pixel(point)
        near = (image.pixelColor(at + QPoint(x, 0)) for x in (-1, 0, 1))
        return any(each.green() > each.red() + 20 for each in near)

    make("Wall", "BoxCollider", position=(-3, 2))
    assert green((-3.5, 2.2))
    editor.document.selection.clear()
    assert not green((-3.5, 2.2))
    editor.run("scene.all_colliders")
    editor.run("play.start")
    editor.game.world.roots()[-1].transform.x = -5
    editor.game.step()
    editor.show_panel("scene")
    editor.document.changed.emit()
    assert green((-5.5, 2.2))


def test_gravity_the_layer_matrix_and_materials_reach_the_game(editor, make, qtbot):
    context, panel = editor.context, editor.show_panel("settings")
    context.project.settings.layers = ["Default", "Ghost"]
    titles = list(panel.pages)
    panel.titles.setCurrentRow(titles.index("Physics"))
    gravity = next(iter(panel.pages["Physics"].fields.values()))
    for text, refused in (("1", True), ("0, -30", False)):
        context.project.settings.layers = ["Default", "Ghost"]
        gravity.selectAll()
        QTest.keyClicks(gravity, text)
        QTest.keyClick(gravity, Qt.Key.Key_Return)
        assert panel.problem.isVisible() == refused
    panel.titles.setCurrentRow(titles.index("Layer Collisions"))
    qtbot.wait(1)
    grid = panel.pages["Layer Collisions"].grid
    cell = grid.visualItemRect(grid.item(1, 0))
    QTest.mouseClick(
        grid.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(cell.left() + 9, cell.center().y())
    )
    path = editor.run("assets.create_physics_material")
    data = json.loads((context.root / path).read_text())
    data["fields"]["bounciness"] = 0.5
    context.project.assets.write(path, json.dumps(data))
    with editor.document.edit("Set up") as edit:
        edit.set_data(make("Ball", "CircleCollider"), "material", {"path": path})
    editor.run("play.start")
    assert (fl.Physics.gravity, fl.Physics.get_ignore_layer_collision("Ghost", 0)) == (
        (0, -30),
        True,
    )
    assert fl.find_object_of_type(fl.CircleCollider).bounciness == 0.5
