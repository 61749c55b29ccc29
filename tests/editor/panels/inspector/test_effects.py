"""Effects are made, edited and previewed without playing."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import footlight as fl
from footlight_editor.model.objects.effects import EffectPreview

SECTION = "ParticleSystem"


@pytest.fixture
def user(inspect):
    user = inspect("speed: float = 1.0")
    user.editor.show_panel("scene")
    user.owner = user.editor.run("object.create_particles", position=(2, 0))
    user.system = user.owner.get_component(fl.ParticleSystem)
    user.preview = user.editor.context.service(EffectPreview)
    return user


def test_the_selected_system_plays_in_the_scene_view_and_changes_nothing(user, qtbot):
    view, text, steps = user.editor.show_panel("scene").view, user.document.text(), user.steps
    user.editor.run("effects.restart")
    before = view.grab().toImage()
    qtbot.waitUntil(lambda: user.system.particle_count > 8)
    assert view.grab().toImage() != before and "particles" in view.footnote()
    assert (user.document.text(), user.steps) == (text, steps)
    user.editor.run("effects.restart")
    assert user.system.particle_count == 0
    user.preview.advance(0.5)
    user.select()
    assert user.system.particle_count == 0 and not user.preview.running
    QTest.mouseClick(
        view, Qt.MouseButton.LeftButton, pos=view.viewpoint.to_screen(fl.Vec2(2, 0)).toPoint()
    )
    assert user.document.selection.active is user.owner and user.preview.running


def test_it_rests_while_switched_off_hidden_or_playing(user):
    editor = user.editor
    for stop, resume in (
        ("effects.preview", "effects.preview"),
        ("window.game", "window.scene"),
        ("edit.delete", "edit.undo"),
        ("play.start", "play.stop"),
    ):
        user.preview.advance(0.2)
        assert user.preview.particle_count
        editor.run(stop)
        assert not user.preview.running
        editor.run(resume)
        editor.show_panel("scene")
        user.document.selection.set([user.document.find("Particles")])


def test_a_one_shot_repeats_and_never_takes_its_stop_action(user):
    for name, value in {"loop": False, "start_lifetime": 0.2, "stop_action": "destroy"}.items():
        user.document.set(user.system, name, value)
    user.editor.run("effects.restart")  # Or particles with the old lifetime would live on.
    counts = []
    for _ in range(25):
        user.preview.advance(0.1)
        counts.append(user.system.particle_count)
    assert counts[5] and 0 in counts[11:16] and counts[-1] and user.owner.active_self


def test_typing_a_rate_shows_at_once(user):
    user.enter(user.field("rate_over_time", SECTION).box, "1000")
    user.editor.run("effects.restart")
    user.preview.advance(0.1)
    assert user.system.particle_count == 100


def test_dragging_a_trails_object_previews_it(user):
    owner = user.editor.run("object.create_trail", position=(0, 0))
    for x in (1, 2, 3):
        user.document.set(owner.transform, "local_position", (x, 0))
        user.preview.advance(0.05)
    assert owner.get_component(fl.TrailRenderer).get_positions()[0].tolist() == [3, 0]


def test_a_gradients_keys_are_dragged_added_recoloured_and_removed(user):
    editor, steps = user.field("color_over_lifetime", SECTION), user.steps
    picture, original = editor.picture, user.system.color_over_lifetime
    user.point(picture)
    middle = picture.place_of(original.keys[1]).toPoint()
    user.drag(picture, (10, 0), (picture.width() // 4, 0), at=middle)
    assert user.system.color_over_lifetime.keys[1].time == pytest.approx(0.76, abs=0.02)
    assert user.steps == steps + 1
    user.double_click(picture)
    user.enter(editor.rows["color"].editor.box, "#ff0000")
    assert user.system.color_over_lifetime.keys[3].color == (1, 0, 0, 1)
    user.click(picture, middle)
    user.key("Delete")
    assert len(user.system.color_over_lifetime.keys) == 3 and user.owner
    for _ in range(4):
        user.editor.run("edit.undo")
    assert user.system.color_over_lifetime == original


def test_a_curves_key_is_dragged_and_escape_puts_it_back(user):
    picture, original = (
        user.field("size_over_lifetime", SECTION).picture,
        user.system.size_over_lifetime,
    )
    user.point(picture)
    start = picture.place_of(original.keys[0]).toPoint()
    user.drag(picture, (0, 24), at=start, release=False)
    assert user.system.size_over_lifetime.keys[0] == fl.CurveKey(0, 0.5)
    user.key("Escape")
    user.release()
    assert user.system.size_over_lifetime == original


def test_differing_gradients_are_left_alone(user):
    user.document.set(user.system, "color_over_lifetime", fl.Gradient(["#ff0000"]))
    other = user.editor.run("object.create_particles")
    user.document.selection.set([user.owner, other])
    editor, steps = user.field("color_over_lifetime", SECTION), user.steps
    user.double_click(editor.picture)
    user.key("Delete")
    assert editor.ramp is None and user.steps == steps
