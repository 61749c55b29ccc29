"""Gizmos and debug lines. At 40 pixels a unit, a line at y = 2.4875 fills one row of pixels."""

from textwrap import dedent

from PySide6.QtCore import QPoint

import footlight as fl
from footlight_editor.model.assets.asset_drags import assets_drag
from footlight_editor.panels.scene import gizmos

RED, GREEN, WHITE = "#ff0000", "#00ff00", "#ffffff"
RANGE = """
reach: float = 1.0

def on_draw_gizmos(self):
    fl.Gizmos.color = (1, 0, 0, 1)
    fl.Gizmos.draw_ray(self.transform.position, (-self.reach, 0))

def on_draw_gizmos_selected(self):
    fl.Gizmos.draw_sphere(self.transform.position + (-2.5, -1), 0.25)
"""


def test_a_gizmo_follows_fields_and_moves_and_picks_its_object(
    editor, script, colour, mouse, selected
):
    actor = script(RANGE, (-2, 2.4875))
    assert colour((-2.5, 2.5)) == RED != colour((-4.5, 2.5))
    editor.document.set(actor.get_component("Actor"), "reach", 3)
    assert colour((-4.5, 2.5)) == RED
    mouse.drag((-4.5, 2.5), (-4.5, -1.5))
    assert selected() == ["Actor"]
    assert colour((-4.5, -1.5)) == RED != colour((-4.5, 2.5))
    editor.document.selection.clear()
    mouse.drag((-1, -3), (-3, -1))
    assert selected() == ["Actor"]


def test_the_selected_gizmo_shows_for_an_object_or_its_parent(editor, script, add, colour):
    parent = add("Parent", (5, -3))
    actor = script(RANGE, (-2, 2.4875), parent)
    for chosen, shown in (([], False), ([actor], True), ([parent], True)):
        editor.document.selection.set(chosen)
        assert (colour((-4.5, 1.5)) == WHITE) == shown


def test_the_selected_gizmo_goes_and_comes_back_with_its_component(editor, script, colour):
    editor.document.selection.set([actor := script(RANGE, (-2, 2.4875))])
    assert colour((-4.5, 1.5)) == WHITE
    editor.run("component.remove", components=[actor.get_component("Actor")])
    assert colour((-4.5, 1.5)) != WHITE
    editor.run("edit.undo")
    assert colour((-4.5, 1.5)) == WHITE


def test_hiding_deactivating_or_the_switch_takes_gizmos_away(editor, script, colour):
    editor.document.selection.set([script(RANGE, (-2, 2.4875))])
    for action in ("object.hide", "object.toggle_active", "scene.gizmos"):
        editor.run(action)
        assert colour((-2.5, 2.5)) != RED
        editor.run(action)
        assert colour((-2.5, 2.5)) == RED


def test_a_label_is_drawn_above_its_point(view, mouse, script):
    script("def on_draw_gizmos(self): fl.Gizmos.draw_label((3, 2), '<b>MMMM</b>')")
    picture, at = view.grab().toImage(), mouse.pixel((3, 2))
    points = (at + QPoint(x, y) for x in range(-50, 50) for y in range(-16, 0))
    lit = [point.x() for point in points if picture.pixelColor(point).red() > 200]
    assert max(lit) - min(lit) > 70  # As markup it would be half as wide.


def test_drawing_gizmos_cannot_change_the_scene(editor, script, view):
    actor = script("def on_draw_gizmos(self): self.transform.x += 1; fl.GameObject()")
    editor.run("file.save")
    view.grab()
    assert actor.transform.position == (0, 0) and editor.document.world.object_count == 2
    assert not editor.document.dirty


def test_a_gizmo_that_raises_is_told_once_and_tried_again_when_edited(
    editor, script, colour, mouse
):
    body = """
    target: fl.Transform | None = None
    def on_draw_gizmos(self):
        fl.Gizmos.draw_line(self.target.position + (1, 2.4875), (4, 2.4875))
    """
    editor.context.log.listeners.append((told := []).append)
    actor = script(body, (-3, -3))
    editor.document.selection.set([actor])
    mouse.drag((-3, -3), (-2, -3), (-1, -3))
    assert [str(entry).split(" ")[0] for entry in told] == ["assets/actor.py:5:"]
    target = editor.document.find("Main Camera").transform
    editor.document.set(actor.get_component("Actor"), "target", target)
    assert colour((2.5, 2.5)) == WHITE


def test_of_too_many_gizmos_the_nearest_are_drawn(editor, script, view, colour, monkeypatch):
    monkeypatch.setattr(gizmos, "MOST_GIZMOS", 1)
    script(RANGE, (-2, 2.4875))
    script(RANGE, (6, 2.4875))
    assert colour((-2.5, 2.5)) == RED != colour((5.5, 2.5))
    assert "1 farther" in view.footnote()
    view.viewpoint.look(fl.Vec2(4, 0), 4.5)
    assert colour((5.5, 2.5)) == RED != colour((-2.5, 2.5))


def test_in_play_gizmos_see_the_live_script_and_debug_lines_show(editor, script, colour):
    body = """
    def update(self):
        self.reach = fl.Time.frame_count
        if self.reach == 1:
            fl.Debug.draw_line((1, 2.4875), (4, 2.4875), (0, 1, 0, 1))
    """
    script(RANGE + dedent(body), (-2, 2.4875))
    editor.run("play.step")
    editor.show_panel("scene")
    assert colour((2.5, 2.5)) == GREEN and colour((-3.5, 2.5)) != RED
    editor.run("play.step")
    assert colour((2.5, 2.5)) != GREEN and colour((-3.5, 2.5)) == RED


def test_a_script_dropped_on_an_object_is_added_to_it(script, add, mouse, rows):
    script(RANGE, (-5, -3))
    box, other = add("Box", (3, 2)), add("Other", (5, -3))
    mime = assets_drag([{"path": "assets/actor.py"}])
    assert mouse.drop(mime, (3, 2)) and rows.drop(mime, "Other")
    assert not mouse.drop(mime, (-3, 3))
    assert box.get_component("Actor") and other.get_component("Actor")
