"""Does what the numbered steps of docs/first-game.md say, with the page's own code."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

import footlight as fl
from footlight_editor.model.assets.asset_drags import OBJECTS_MIME
from footlight_editor.model.preferences import BUILT_IN_EDITOR, CODE_EDITOR
from footlight_editor.widgets.fields.boxes import DropDown, TextBox, TickBox

PAGE = (Path(__file__).parents[4] / "docs/first-game.md").read_text("utf-8")
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Student:
    """Each step's docstring is the sentence that it follows, with _ for a name or a value."""

    def __init__(self, editor, user_of, qtbot):
        self.editor, self.user_of, self.qtbot = editor, user_of, qtbot
        self.user = user_of(editor)
        self.scripts = iter(re.findall(r"```python\n(.*?)```", PAGE, re.S))

    def follow(self, sentence):
        shape = re.sub(r"\*\*.*?\*\*|`.*?`", "_", sentence)
        [step] = [each for each in vars(Student).values() if each.__doc__ == shape]
        step(self, *(a or b for a, b in re.findall(r"\*\*(.*?)\*\*|`(.*?)`", sentence)))
        QApplication.processEvents()

    def row(self, title):
        rows = (row for each in self.user.panel.objects.sections for row in each.rows.values())
        return next(row for row in rows if row.label.text == title)

    def choose(self, path):
        """Choose _."""
        menu = self.editor.window.menuBar()
        *above, last = path.split(" > ")
        for title in above:
            menu = next(m for m in menu.findChildren(QMenu) if m.title().lstrip("&") == title)
            menu.aboutToShow.emit()
        [item] = [each for each in menu.actions() if re.sub(r"…|\t.*", "", each.text()) == last]
        assert item.isEnabled()
        item.trigger()
        QApplication.processEvents()

    def answer(self, path, title):
        """Choose _ and click _."""

        def click():
            dialog = QApplication.activeModalWidget()
            if dialog is None:
                return QTimer.singleShot(1, click)
            try:
                next(b for b in dialog.findChildren(QPushButton) if b.text() == title).click()
            finally:
                dialog.close()

        QTimer.singleShot(0, click)
        before = self.editor.context
        self.choose(path)
        self.qtbot.waitUntil(lambda: self.editor.context is not before)
        self.editor.context.preferences.set(CODE_EDITOR, BUILT_IN_EDITOR)
        self.user = self.user_of(self.editor)

    def type(self, text):
        """Type _ and press Enter."""
        self.user.type(text)
        self.user.key("Return")

    def set(self, title, value):
        """Set _ to _."""
        if drop_down := self.row(title).findChild(DropDown):
            self.user.choose(drop_down, value)
        else:
            self.user.click(self.row(title).findChild(TextBox))
            self.type(value)

    def set_pair(self, title, *values):
        """Set _ to _ and _."""
        for box, value in zip(self.row(title).findChildren(TextBox), values, strict=True):
            self.user.click(box)
            self.type(value)

    def tick(self, title):
        """Tick _."""
        self.user.click(self.row(title).findChild(TickBox))

    def add_component(self, title, name):
        """Click _, type _ and press Enter."""
        assert self.user.panel.objects.add_button.text() == title
        self.user.click(self.user.panel.objects.add_button)
        self.type(name)

    def write_script(self):
        """Replace the new script with this, and press Ctrl+S:"""
        QApplication.clipboard().setText(next(self.scripts))
        for key in "AVS":
            self.user.command(key)
        self.editor.context.project.assets.refresh()  # Spares the wait for the watcher.

    def make_prefab(self, name):
        """Drag _ from the Hierarchy into the Project panel."""
        mime, grid = QMimeData(), self.editor.show_panel("project").grid.viewport()
        mime.setData(OBJECTS_MIME, f'["{self.editor.document.find(name).id}"]'.encode())
        at, rest = (
            grid.rect().bottomRight() - QPoint(5, 5),
            (Qt.DropAction.CopyAction, mime, LEFT, PLAIN),
        )
        QApplication.sendEvent(grid, QDragEnterEvent(at, *rest))
        QApplication.sendEvent(grid, QDropEvent(QPointF(at), *rest))

    def select(self, name):
        """Click _ in the Hierarchy."""
        self.editor.show_panel("hierarchy").tree.setFocus()
        self.user.select(self.editor.document.find(name).id)

    def delete(self, name):
        """Click _ in the Hierarchy and press Delete."""
        self.select(name)
        self.user.key("Delete")
        assert self.editor.document.find(name) is None

    def fill(self, name, title):
        """Drag _ from the Project panel onto _ in the Inspector."""
        assert self.user.drop(self.row(title).editor, assets=[f"assets/{name}"])


@pytest.fixture
def student(open_editor, project_dir, user_of, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "footlight_editor.app.project_actions.user_documents_path", lambda: tmp_path
    )
    return Student(open_editor(project_dir, interactive=True), user_of, qtbot)


def test_the_steps_make_a_game_that_can_be_won_and_lost(student, console):
    for step in re.findall(r"^\d\. (.*)", PAGE, re.M):
        for sentence in re.split(r"(?<=\.) ", step):
            student.follow(sentence)
    editor = student.editor
    assert next(student.scripts, None) is None
    assert not editor.document.dirty
    assert console(editor, "warning", "error") == []
    root = editor.context.root
    editor.close()

    with fl.Game(root) as game:
        fl.Random.init_state(1)
        game.input.press("d")
        game.step(frames=10)
        game.input.release("d")
        player, label = fl.GameObject.find("Player"), fl.find_object_of_type(fl.ui.Text)
        assert player.transform.x == pytest.approx(1, abs=0.15)
        assert label.text == "Score 0"

        target = fl.GameObject.find("Enemy(Clone)").transform.position
        game.input.move_mouse(*fl.Camera.main.world_to_screen_point(target))
        game.input.press("mouse 0")
        game.step(frames=50)
        assert label.text == "Score 10"
        assert fl.GameObject.find("Boom(Clone)")

        game.step(frames=200, delta_time=1 / 30)
        assert not player
        assert fl.find_object_of_type(fl.ui.Text).text == "Score 0"
        assert not game.errors
