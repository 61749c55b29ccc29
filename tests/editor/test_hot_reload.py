"""A script saved in another program changes the editor, playing or not."""

from PySide6.QtCore import Qt

BODY = """
speed: float = 1.0

def start(self):
    while True:
        self.speed = 2.0
        yield
"""


def resave(project_dir, old, new):
    file = project_dir / "assets/actor.py"
    file.write_text(file.read_text().replace(old, new))


def actor(editor):
    return editor.document.find("Actor").get_component("Actor")


def test_a_new_field_appears_while_editing(qtbot, open_editor, with_actor):
    editor = open_editor(project_dir := with_actor(BODY))
    resave(project_dir, "speed: float", "lives: int = 3\n    speed: float")
    qtbot.waitUntil(lambda: getattr(actor(editor), "lives", 0) == 3, timeout=20_000)
    assert not editor.document.dirty


def test_the_console_names_a_changed_coroutine_and_offers_to_restart_it(
    qtbot, open_editor, with_actor, console
):
    editor = open_editor(project_dir := with_actor(BODY))
    button = editor.show_panel("console").restart
    editor.run("play.start")
    qtbot.waitUntil(lambda: actor(editor).speed == 2)
    assert not button.isVisible()
    resave(project_dir, "2.0", "30.0")
    qtbot.waitUntil(button.isVisible, timeout=20_000)
    assert "Actor.start has changed" in console(editor, "warning")[0]
    assert actor(editor).speed == 2
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    assert actor(editor).speed == 30 and not button.isVisible()
