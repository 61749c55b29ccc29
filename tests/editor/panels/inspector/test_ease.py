"""What a newcomer needs of the Inspector: whole labels, the new thing in sight, and hints."""

from PySide6.QtCore import QPoint

from footlight_editor.widgets.fields.labels import MARGIN


def test_no_built_in_label_is_cut_short_on_a_small_screen(inspect, qtbot):
    user = inspect()
    user.editor.window.resize(1366, 768)
    for name in ("Rigidbody", "ParticleSystem"):
        user.editor.run("component.add", f"fl.{name}")
        user.point(user.section(name).header)
        for label in (row.label for row in user.section(name).rows.values() if row.isVisible()):
            assert " ".join(label.lines) == label.text
            assert (
                max(map(label.fontMetrics().horizontalAdvance, label.lines))
                <= label.width() - MARGIN
            )
            assert label.height() >= len(label.lines) * label.fontMetrics().height()


def test_an_added_component_comes_into_sight_and_another_object_shows_its_top(inspect, qtbot):
    user = inspect()
    sight = user.panel.area.viewport()
    for name in ("ParticleSystem", "Rigidbody"):
        user.editor.run("component.add", f"fl.{name}")
    last = user.section("Rigidbody").rows["freeze_rotation"]
    qtbot.waitUntil(lambda: sight.height() / 2 < last.mapTo(sight, QPoint()).y() < sight.height())
    user.editor.run("object.create_particles")
    qtbot.wait(1)
    assert user.panel.area.verticalScrollBar().value() == 0


def test_a_script_with_no_typed_attribute_says_how_to_get_a_field(inspect):
    assert "speed: int = 5" in inspect("speed = 5").section().body.notice.text.text()


def test_a_script_with_fields_may_have_plain_attributes_in_peace(inspect):
    assert inspect("speed: float = 5.0\nscore = 0").section().body.notice.entry is None


def test_add_component_finds_a_family(inspect):
    user = inspect()
    user.click(user.panel.objects.add_button)
    user.type("physics")
    user.key("Return")
    assert user.sections[-1] == "Box Collider"
