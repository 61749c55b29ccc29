"""Instances of prefabs in the Inspector."""

import pytest
from PySide6.QtWidgets import QApplication


@pytest.fixture
def user(inspect, project_dir):
    user = inspect("speed: float = 1.0\nlives: int = 3")
    assert not user.panel.objects.header.prefab.isVisible()
    user.editor.run("prefab.create")
    user.select("actor0")
    user.prefab = lambda: (project_dir / "assets/Actor.prefab").read_text(encoding="utf-8")
    user.bar = user.panel.objects.header.prefab
    return user


def marked(user):
    return [name for name, row in user.section().rows.items() if row.label.marked]


def test_an_override_is_marked_and_can_be_applied_or_reverted(user):
    assert marked(user) == [] and "Revert" not in user.offered(user.row("speed").label)
    user.enter(user.field("speed").box, "7")
    user.enter(user.field("lives").box, "9")
    assert marked(user) == ["speed", "lives"]
    user.menu(user.row("speed").label, "Apply to Prefab 'Actor'")
    assert marked(user) == ["lives"] and '"speed": 7.0' in user.prefab()
    user.menu(user.row("lives").label, "Revert")
    assert marked(user) == [] and user.field("lives").box.text() == "3"


def test_an_added_component_is_marked_and_listed(user):
    user.editor.run("component.add", name="fl.Camera")
    assert user.section("Camera").header.added and not user.section().header.added
    user.click(user.bar.overrides)
    (item,) = QApplication.activePopupWidget().actions()
    assert item.text() == "Actor: added Camera"
    user.key("Down")
    user.key("Right")
    user.pick("Revert")
    assert user.sections == ["Transform", "Actor"]


def test_the_headers_buttons(user):
    user.enter(user.field("speed").box, "7")
    user.click(user.bar.buttons["Revert All"])
    assert user.data("speed") == 1.0
    user.enter(user.field("speed").box, "5")
    user.click(user.bar.buttons["Apply All"])
    assert marked(user) == [] and '"speed": 5.0' in user.prefab()
    user.click(user.bar.buttons["Open"])
    assert user.document.prefab_path == "assets/Actor.prefab"
    assert user.field("speed").box.text() == "5"
    user.editor.run("prefab.back")
    user.click(user.bar.buttons["Unpack"])
    assert not user.bar.isVisible() and ".prefab" not in user.document.text()
