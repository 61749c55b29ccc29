"""Editing scenes and prefabs."""

import math

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import footlight as fl
from footlight.scenes.data_assets import data_text
from footlight.tilemap import layer_of
from footlight_editor.model.objects.tiles import Brush
from wide import inputs
from wide.desk import Desk
from wide.inputs import SCENE
from wide.trial import case

CALLBACKS = """
    def on_validate(self):
        self.speed = min(self.speed, 5)

    def on_draw_gizmos(self):
        fl.Gizmos.draw_wire_sphere(self.transform.position, 1)
"""


def _open_save_and_play(trial, records, files=None):
    root = inputs.project(trial, records, files)
    desk, reading, writing = (
        Desk(trial, root),
        inputs.parsing(root / SCENE),
        inputs.writing(root / SCENE),
    )
    count = desk.count
    desk.do("file.new_scene")
    desk.do("file.open_scene", reading, path=SCENE)
    desk.document.set(desk.document.world.by_id["camera"], "name", "Renamed")
    desk.do("file.save", writing)
    assert "Renamed" in (root / SCENE).read_text()
    desk.do("play.step", reading, label="Play")
    assert desk.count == count and not desk.editor.game.errors
    desk.do("play.stop")
    return desk


def _edit_selection(desk, size):
    desk.do("edit.copy")
    for action in ("edit.paste", "edit.duplicate", "edit.delete", "object.create_parent"):
        desk.do_and_undo(action)
    assert desk.count == size


@case(50)
def select_all(trial, size):
    desk = _open_save_and_play(trial, inputs.units(size))
    desk.do("edit.select_all")
    assert len(desk.selection.ids) == size + 1
    desk.do_and_undo("object.toggle_active")
    desk.do_and_undo("component.add", name="fl.BoxCollider")
    _edit_selection(desk, size)


@case(500)
def big_selection(trial, size):
    desk = Desk(trial, inputs.project(trial, inputs.units(size)))
    inspector = desk.panel("inspector")
    for _ in range(2):
        with desk.step("select all, until the Inspector shows them"):
            desk.run("edit.select_all")
            while inspector.busy:
                desk.settle()
        assert len(inspector.objects.objects) == size + 1
        desk.do("scene.frame")
        desk.do("object.hide")
        desk.do("object.show_all")
        desk.do("edit.deselect")
        desk.do("object.create_empty", flat=True)
        desk.do("edit.undo", flat=True)


@case(20)
def deep_editing(trial, size):
    desk = _open_save_and_play(trial, inputs.chain(size))
    with desk.step("select the deepest"):
        desk.selection.set_ids([f"u{size - 1}"])
    desk.do("edit.select_all")
    desk.do_and_undo("object.toggle_active")
    desk.selection.set_ids(["u0"])
    _edit_selection(desk, size)


@case(10)
def ui_editing(trial, size):
    desk = _open_save_and_play(trial, inputs.menu(size))
    desk.selection.set_ids(f"e{n}" for n in range(0, size, 2))
    _edit_selection(desk, size + 1)


@case(30)
def prefab_editing(trial, size):
    desk = Desk(trial, inputs.project(trial, inputs.tree(size)))
    document = desk.document
    desk.do("prefab.create", ids=["u0"], folder="assets")
    top = document.find("Unit 0")
    desk.selection.set([top])
    for n in range(2):
        with desk.step("change one field of the instance", flat=True):
            document.set(top.get_component(fl.SpriteRenderer), "sorting_order", n + 1)
    with desk.step("override a field of each object"), document.edit("Change") as edit:
        for look in top.get_components_in_children(fl.SpriteRenderer):
            edit.set(look, "sorting_order", 5)
    desk.do_and_undo("prefab.revert_all")
    desk.do("prefab.apply_all")
    desk.do("file.save")
    desk.do("prefab.open")
    assert document.find("Unit 3").get_component(fl.SpriteRenderer).sorting_order == 5
    desk.do("prefab.back")
    desk.do_and_undo("prefab.unpack")


@case(10)
def many_instances(trial, size):
    placed = [inputs.instance(f"i{n}", "unit.prefab") for n in range(size)]
    desk = _open_save_and_play(trial, placed, {"unit.prefab": inputs.text_of(inputs.tree(4))})
    world = desk.document.world
    desk.selection.set_ids(["i0"])
    desk.document.set(world.by_id["i0/u3"].get_component("Unit"), "speed", 9.0)
    desk.do("prefab.apply_all")
    assert world.by_id[f"i{size - 1}/u3"].get_component("Unit").speed == 9
    camera = world.by_id["camera"]
    desk.document.set(camera, "name", "First")
    desk.do("edit.undo", label="undo the first edit after that", flat=True)
    desk.document.set(camera, "name", "Second")
    desk.selection.set_ids(each["id"] for each in placed)
    _edit_selection(desk, 4 * size)


@case(30)
def undo_history(trial, size):
    desk = Desk(trial, inputs.project(trial, inputs.units(10)))
    desk.panel("history")
    desk.selection.set_ids(["u0"])
    pose, stack = desk.selection.active.transform, desk.document.undo_stack
    with desk.step("make steps"):
        for n in range(size):
            desk.document.set(pose, "x", n + 1)
    for _ in range(2):
        with desk.step("one more", flat=True):
            desk.document.set(pose, "y", 1)
        desk.do("edit.undo", flat=True)
    with desk.step("go back to the first"):
        stack.setIndex(0)
    assert pose.position == (0, 0)


@case(2000)
def tile_strokes(trial, size):
    tiles = {name: {"sprites": [{"path": "builtin/square"}], "collider": "solid"} for name in "ab"}
    look = {"$type": "fl.Tilemap", "tile_set": {"path": "assets/tiles.asset"}}
    level = {"id": "map", "components": [look, {"$type": "fl.TilemapCollider"}]}
    files = {"tiles.asset": data_text("fl.TileSet", {"tiles": tiles})}
    desk, side = Desk(trial, inputs.project(trial, [level], files)), math.isqrt(size)
    desk.selection.set_ids(["map"])
    brush = desk.editor.context.service(Brush)
    tilemap = brush.tilemap

    def paint(first, last, name, stroke):
        brush.paint(
            tilemap, [layer_of(tilemap).boxed(first, last, layer_of(tilemap).code_of(name))], stroke
        )

    with desk.step("paint a rectangle"):
        paint((0, 0), (side - 1, side - 1), "a", "box")
    for n in range(side):
        paint((n, n), (n, n), "b", "stroke")
    for n in range(3):
        with desk.step("one more cell of a long stroke", flat=True):
            paint((n + 1, 0), (n + 1, 0), "b", "stroke")
    desk.do("file.save")
    desk.do("play.step", label="Play")
    desk.do("play.stop")
    desk.do("edit.undo")
    assert tilemap.get_tile((1, 1)) == "a"


@case(3)
def linked_editing(trial, size):
    """Buttons, each of which refers to its image and has a saved call to the one before."""
    records = inputs.menu(2 * size)
    for n in range(0, 2 * size, 2):
        call = {"target": {"object": f"e{max(n - 2, 0)}"}, "method": "set_active"}
        button = {
            "$type": "fl.ui.Button",
            "target_graphic": {"object": f"e{n}"},
            "on_click": [call],
        }
        records[n + 1]["components"].append(button)
    desk = _open_save_and_play(trial, records)
    desk.selection.set_ids(f"e{n}" for n in range(0, 2 * size, 4))
    _edit_selection(desk, 2 * size + 1)
    objects = desk.document.world.by_id
    assert objects["e2"].get_component(fl.ui.Button).on_click[0].target is objects["e0"]


@case(10)
def physics_editing(trial, size):
    """A chain of hinged bodies."""
    records = inputs.units(size)
    for n, record in enumerate(records):
        hinge = {"$type": "fl.HingeJoint", "connected_body": {"object": f"u{n - 1}"} if n else None}
        record["components"] += [{"$type": "fl.Rigidbody"}, {"$type": "fl.BoxCollider"}, hinge]
        record["components"][0]["local_position"] = [0.2 * n, 0.0]
    desk = _open_save_and_play(trial, records)
    desk.selection.set_ids(f"u{n}" for n in range(0, size, 2))
    _edit_selection(desk, size)


@case(10)
def editor_callbacks(trial, size):
    source = inputs.UNIT + CALLBACKS
    desk = _open_save_and_play(trial, inputs.units(4 * size), {"unit.py": source})
    desk.selection.set_ids(f"u{n}" for n in range(3, 4 * size, 4))
    inspector = desk.panel("inspector")
    while inspector.busy:
        desk.settle()
    box = inspector.objects.section("Unit").rows["speed"].editor.box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "9")
    with desk.step("enter a value that on_validate limits in each"):
        QTest.keyClick(box, Qt.Key.Key_Return)
    assert desk.selection.active.get_component("Unit").speed == 5
    trial.repeat("draw their gizmos", desk.panel("scene").view.repaint)
