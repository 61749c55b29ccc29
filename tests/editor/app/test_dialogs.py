"""The interactive editor's real dialogs, answered with the mouse and the keyboard."""

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QPushButton

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def editor(open_editor, with_actor):
    return open_editor(with_actor("speed: float = 1.0\nsize: int = 1"), interactive=True)


@pytest.fixture
def answer(qtbot):
    """`answer(button, fill)` deals with the next dialog, once that is up."""

    def soon(title, fill=lambda _: None):
        def act():
            dialog = QApplication.activeModalWidget()
            try:
                fill(dialog)
                [button] = [b for b in dialog.findChildren(QPushButton) if b.text() == title]
                qtbot.mouseClick(button, LEFT)
            finally:
                dialog.close()

        QTimer.singleShot(0, act)

    return soon


def script(editor):
    return editor.document.find("Actor").get_component("Actor")


@pytest.mark.parametrize(("button", "closes"), [("Save", 1), ("Don't Save", 1), ("Cancel", 0)])
def test_closing_with_unsaved_edits_asks(editor, answer, button, closes):
    editor.document.set(script(editor), "speed", 7.0)
    answer(button)
    assert editor.window.close() == closes
    assert ("7.0" in editor.document.path.read_text()) == (button == "Save")


def test_stop_lists_the_edits_and_keeps_the_ticked_one(qtbot, editor, answer):
    def untick_the_first(dialog):
        view = dialog.findChild(QListWidget)
        row = view.visualItemRect(view.item(0))
        qtbot.mouseClick(view.viewport(), LEFT, pos=QPoint(row.left() + 10, row.center().y()))

    editor.run("play.step")
    editor.document.set(script(editor), "speed", 7.0)
    editor.document.set(script(editor), "size", 3)
    answer("Keep Ticked", untick_the_first)
    editor.run("play.stop")
    assert (script(editor).speed, script(editor).size) == (1.0, 3)


def test_a_project_is_made_from_the_dialog(qtbot, editor, answer, tmp_path):
    def fill(dialog):
        dialog.findChild(QLineEdit, "place").setText(str(tmp_path))
        qtbot.keyClicks(dialog.findChild(QLineEdit, "name"), "Rocks")

    answer("Create", fill)
    editor.run("file.new_project")
    qtbot.waitUntil(lambda: editor.context.project.settings.name == "Rocks")
    assert editor.document.find("Main Camera") is not None


def test_a_users_text_is_never_taken_for_markup(editor, answer):
    formats = []
    answer("OK", lambda dialog: formats.append(dialog.message.textFormat()))
    editor.context.run("file.open_scene", path="assets/<b>x.scene")
    assert formats == [Qt.TextFormat.PlainText]
