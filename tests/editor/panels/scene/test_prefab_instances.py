"""Prefabs in the Scene view and the Hierarchy."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from footlight_editor.model import prefabs
from footlight_editor.model.assets.asset_drags import assets_drag
from footlight_editor.panels.hierarchy.rows import PREFAB_BLUE, look_of

PATH = "assets/Ship.prefab"


@pytest.fixture
def ship(editor, add, view):
    """An instance at (-4, 2), whose "Gun" is at (-2, 2)."""
    top = add("Ship", (-4, 2))
    add("Gun", (-2, 2), top)
    editor.run("prefab.create", ids=[top.id], folder="assets")
    editor.document.selection.clear()
    return editor.document.find("Ship")


def test_a_dropped_prefab_becomes_an_instance(editor, ship, mouse, rows):
    mime = assets_drag([editor.context.project.assets.reference_to(PATH)])
    assert mouse.drop(mime, (3, -1))
    placed = editor.document.selection.active
    assert prefabs.link_of(placed).path == PATH and placed.transform.position == (3, -1)
    assert rows.drop(mime, ("Main Camera", "above"))
    assert prefabs.link_of(editor.document.world.roots()[0]).path == PATH
    editor.run("edit.undo")
    assert len(editor.document.world.roots()) == 3


def test_the_mouse_takes_the_whole_instance_first_and_then_the_part(editor, ship, mouse, selected):
    mouse.drag((-2, 2), (-2, 0))
    assert selected() == ["Ship"] and ship.transform.position == (-4, 0)
    mouse.click((-2, 0))
    assert selected() == ["Gun"]
    mouse.drag((-1, -1), (-2, 0))
    assert selected() == ["Ship"]


def test_instances_are_tinted(ship, tree):
    def blue_pixels(number):
        picture, layout = tree.viewport().grab().toImage(), tree.rows_in_sight()
        area = layout.part(layout.rows[number], "name")
        inks = [picture.pixelColor(x, area.center().y()) for x in range(area.left(), 100)]
        return sum(ink.blue() > 200 and ink.red() < 150 for ink in inks)

    assert blue_pixels(1) > blue_pixels(0)
    assert look_of(ship) == ("cube", PREFAB_BLUE)


def test_the_context_menu_opens_the_prefab_and_a_button_leads_back(
    editor, ship, mouse, choose, listed, colour
):
    panel, behind = editor.context.panels["hierarchy"], colour((3.5, -2.5))
    assert not panel.back_button.isVisible()
    mouse.click((-4, 2), button=Qt.MouseButton.RightButton)
    choose("prefab.open")
    assert listed() == ["Ship", " Gun"] and panel.back_button.text() == "main"
    QTest.mouseClick(panel.back_button, Qt.MouseButton.LeftButton)
    assert listed() == ["Main Camera", "Ship"] and not panel.back_button.isVisible()
    assert colour((3.5, -2.5)) == behind


def test_a_pasted_instance_keeps_its_link_and_overrides(editor, ship):
    editor.document.set(editor.document.find("Gun").transform, "local_rotation", 30)
    editor.document.selection.set([ship])
    editor.run("edit.copy")
    (copy,) = editor.run("edit.paste")
    assert prefabs.link_of(copy).path == PATH and copy.name == "Ship (1)"
    assert prefabs.overridden(copy.children[0].transform) == {"local_rotation"}


def test_a_part_of_an_instance_cannot_be_dragged_out(editor, ship, rows, dragged, console):
    rows.click(("Ship", "arrow"))
    rows.drag("Gun", "Main Camera")
    rows.drop(dragged[0], "Main Camera")
    assert editor.document.find("Gun").parent is ship
    assert "unpack Ship" in console(editor, "error")[0]
