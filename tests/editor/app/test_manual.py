import re
from pathlib import Path

from PySide6.QtCore import QPoint, QUrl

from footlight_editor.panels.manual.window import ManualWindow

MANUAL = Path(__file__).parents[3] / "docs/editor-scripting.md"
[SCRIPT] = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)


def test_the_manuals_script_edits_saves_and_plays(project_dir):
    exec(SCRIPT, {"project_dir": project_dir})
    assert '"orthographic_size": 8.0' in (project_dir / "assets/main.scene").read_text()


def test_help_shows_the_pages_follows_their_links_and_searches_them(editor, qtbot):
    manual = editor.run("help.first_game")
    assert "class Player(fl.Behaviour):\n    speed" in manual.reader.toPlainText()
    manual.reader.anchorClicked.emit(QUrl("scripting.md#callbacks"))
    assert manual.titles.currentItem().text() == "Scripting"
    assert manual.reader.cursorForPosition(QPoint(30, 8)).block().text() == "Callbacks"
    qtbot.keyClicks(manual.search, "HingeJoint")
    items = map(manual.titles.item, range(manual.titles.count()))
    shown = [item.text() for item in items if not item.isHidden()]
    assert "Physics" in shown and "Sound" not in shown
    assert "HingeJoint" in manual.reader.toPlainText()


def test_the_manual_stays_open_in_the_next_project(editor, qtbot, tmp_path):
    editor.run("help.first_game")
    editor.run("file.new_project", tmp_path / "Next")
    qtbot.waitUntil(lambda: editor.context.project.settings.name == "Next")
    manual = editor.context.service(ManualWindow)
    qtbot.waitUntil(manual.isVisible)
    assert manual.page == "first-game.md"
