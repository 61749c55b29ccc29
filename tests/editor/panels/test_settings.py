import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

import footlight as fl
from footlight.assets import Project
from footlight.profiling import CollectorSettings

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(editor):
    return editor.run("edit.project_settings")


@pytest.fixture
def page(qtbot, panel):
    def turn_to(title):
        [item] = panel.titles.findItems(title, Qt.MatchFlag.MatchExactly)
        place = panel.titles.visualItemRect(item).center()
        qtbot.mouseClick(panel.titles.viewport(), LEFT, pos=place)
        return panel.pages[title]

    qtbot.wait(1)
    return turn_to


@pytest.fixture
def enter(qtbot):
    def type_over(field, text):
        field.setFocus()
        field.selectAll()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        qtbot.wait(1)

    return type_over


def saved(editor):
    return Project.open(editor.context.root).settings


def test_a_value_is_written_at_once_and_reaches_play(editor, page, enter):
    enter(page("Time").findChild(QLineEdit, "time.fixed_delta_time"), "1/100")
    assert saved(editor).time.fixed_delta_time == 0.01
    editor.run("play.step")
    assert fl.Time.fixed_delta_time == 0.01


@pytest.mark.parametrize(("text", "reason"), [("wide", "not a whole number"), ("0", ">= 1")])
def test_a_bad_value_is_explained_and_changes_nothing(editor, panel, page, enter, text, reason):
    enter(page("General").findChild(QLineEdit, "window.width"), text)
    assert reason in panel.problem.text()
    assert editor.context.project.settings.window.width == saved(editor).window.width == 1280


def test_a_value_that_is_being_typed_reaches_play(qtbot, editor, page):
    field = page("General").findChild(QLineEdit, "name")
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "Comet")
    editor.run("play.start")
    assert editor.game.world.project.settings.name == saved(editor).name == "Comet"


def test_sorting_layers_are_added_moved_and_removed(qtbot, editor, panel, page, enter):
    table = page("Sorting Layers")
    for name in ("Sky", "Sky"):
        qtbot.mouseClick(table.buttons["add"], LEFT)
        enter(QApplication.focusWidget(), name)
    assert "twice" in panel.problem.text()
    qtbot.mouseClick(table.buttons["remove"], LEFT)
    table.grid.setCurrentCell(1, 0)
    qtbot.mouseClick(table.buttons["up"], LEFT)
    assert saved(editor).sorting_layers == ["Sky", "Default"]


def test_removing_a_layer_renumbers_no_other(qtbot, editor, page, enter):
    table = page("Layers")
    for name in ("Ships", "Bullets"):
        qtbot.mouseClick(table.buttons["add"], LEFT)
        enter(QApplication.focusWidget(), name)
    table.grid.setCurrentCell(1, 0)
    qtbot.mouseClick(table.buttons["remove"], LEFT)
    assert saved(editor).layers == ["Default", "", "Bullets"]


def test_a_button_is_bound_and_a_misspelt_key_refused(qtbot, editor, panel, page, enter):
    table = page("Input Buttons")
    qtbot.mouseClick(table.buttons["add"], LEFT)
    enter(QApplication.focusWidget(), "Dash")
    table.grid.setCurrentCell(table.grid.rowCount() - 1, 1)
    for keys, problem in (("q, left shfit", "left shift"), ("q, left shift", "")):
        qtbot.keyClick(table.grid, Qt.Key.Key_F2)
        enter(QApplication.focusWidget(), keys)
        assert problem in panel.problem.text()
    assert "Jump" not in (editor.context.root / "footlight.toml").read_text(encoding="utf-8")
    editor.run("play.step")
    editor.game.input.press("q")
    editor.run("play.step")
    assert fl.Input.get_button("Dash")


def test_the_collectors_table_is_edited(qtbot, editor, page, enter):
    form = page("Garbage Collector")
    enter(form.findChild(QLineEdit, "thresholds"), "5000, 20")
    qtbot.keyClick(form.findChild(QComboBox, "spare_time"), Qt.Key.Key_Down)
    settings = Project.open(editor.context.root).table("collector", CollectorSettings)
    assert settings == CollectorSettings((5000, 20), spare_time=False)


def test_a_change_to_the_file_shows_in_the_panel(qtbot, editor, page):
    table = page("Tags")
    with (editor.context.root / "footlight.toml").open("a") as file:
        file.write('tags = ["Boss"]\n')
    qtbot.waitUntil(lambda: table.rows == [["Boss"]])


def test_undo_takes_a_setting_back_and_keeps_what_others_changed(qtbot, editor, page, enter):
    field = page("General").findChild(QLineEdit, "window.width")
    enter(field, "640")
    file = editor.context.root / "footlight.toml"
    file.write_text('tags = ["Boss"]  # Mine\n' + file.read_text("utf-8"), "utf-8")
    qtbot.keyClick(editor.window.windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (saved(editor).window.width, field.text()) == (1280, "1280")
    assert 'tags = ["Boss"]  # Mine' in file.read_text("utf-8")
    editor.run("edit.redo")
    assert editor.context.project.settings.window.width == saved(editor).window.width == 640
    assert not editor.document.dirty


def test_undo_takes_back_a_features_table(editor, page, enter):
    field = page("Physics").findChild(QLineEdit, "gravity")
    usual = field.text()
    enter(field, "0, 0")
    enter(field, "0, -30")
    editor.run("edit.undo")
    assert field.text() == "0, 0"
    editor.run("edit.undo")
    assert field.text() == usual


def test_pixel_art_is_one_choice_and_one_step(qtbot, editor, page, enter):
    form = page("General")
    style = form.findChild(QComboBox, "art_style")
    assert style.text == "Smooth"
    style.activated.emit(style.findText("Pixel art, 16 px tiles"))
    assert (saved(editor).assets.filter, saved(editor).assets.pixels_per_unit) == ("nearest", 16)
    camera = editor.document.find("Main Camera").get_component("fl.Camera")
    assert camera.pixel_height / 2 / camera.view.half_height % 16 == pytest.approx(0)
    enter(form.findChild(QLineEdit, "assets.pixels_per_unit"), "20")
    assert style.text == "Custom"
    editor.run("edit.undo")
    editor.run("edit.undo")
    assert style.text == "Smooth"


@pytest.mark.parametrize("command", ["file.save", "play.start", "close"])
def test_a_cell_that_is_being_typed_is_entered_by_a_command(qtbot, editor, page, command):
    qtbot.mouseClick(page("Tags").buttons["add"], LEFT)
    qtbot.keyClicks(QApplication.focusWidget(), "Boss")
    editor.close() if command == "close" else editor.run(command)
    assert "Boss" in saved(editor).tags
    if command == "play.start":
        assert "Boss" in editor.game.world.project.settings.tags
