import gc
import sys
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

MOVER = """
speed: float = 1.0
size: int = 1

def update(self):
    self.transform.x += self.speed
"""


def click(qtbot, editor, action_id):
    qtbot.mouseClick(editor.window.findChild(QToolButton, action_id), Qt.MouseButton.LeftButton)


def actor(editor):
    return editor.document.find("Actor")


def test_the_toolbar_plays_pauses_steps_and_stops_leaving_the_scene_untouched(
    qtbot, open_editor, with_actor
):
    editor = open_editor(with_actor(MOVER))
    before = editor.document.text()
    click(qtbot, editor, "play.toggle")
    qtbot.waitUntil(lambda: actor(editor).transform.x >= 2)
    click(qtbot, editor, "play.pause")
    paused_at = actor(editor).transform.x
    qtbot.wait(50)
    assert actor(editor).transform.x == paused_at
    click(qtbot, editor, "play.step")
    assert actor(editor).transform.x == paused_at + 1
    click(qtbot, editor, "play.pause")
    qtbot.waitUntil(lambda: actor(editor).transform.x > paused_at + 1)
    click(qtbot, editor, "play.toggle")
    assert editor.game is None
    assert editor.document.text() == before and not editor.document.dirty
    assert not editor.context.ask.asked


def test_the_toolbar_is_tinted_only_while_playing(editor):
    def colour():
        bar = editor.window.findChild(QToolButton, "play.toggle").parent().parent()
        return bar.grab().toImage().pixelColor(2, 4)

    plain = colour()
    editor.run("play.start")
    assert colour().red() > plain.red() + 30
    editor.run("play.stop")
    assert colour() == plain


def test_ticked_edits_of_a_play_are_kept_as_one_undo_step(open_editor, with_actor):
    editor = open_editor(with_actor(MOVER + "name_tag: str = ''"))
    before = editor.document.text()
    editor.run("play.step")
    script = actor(editor).get_component("Actor")
    for field, value in (("speed", 7.0), ("size", 3), ("name_tag", "kept")):
        editor.document.set(script, field, value)
    editor.context.ask.answers["keep_edits"] = [0, 2]
    editor.run("play.stop")
    labels = editor.context.ask.asked[-1].options
    assert len(labels) == 3 and "speed" in labels[0].lower()
    script = actor(editor).get_component("Actor")
    assert (script.speed, script.size, script.name_tag) == (7.0, 1, "kept")
    assert actor(editor).transform.x == 0
    editor.run("edit.undo")
    assert editor.document.text() == before


def test_edits_that_were_not_kept_at_stop_can_be_kept_later(open_editor, with_actor):
    editor = open_editor(with_actor(MOVER))
    editor.run("play.step")
    editor.document.set(actor(editor).get_component("Actor"), "speed", 7.0)
    editor.run("play.stop")
    assert actor(editor).get_component("Actor").speed == 1.0
    editor.context.ask.answers["keep_edits"] = [0]
    editor.run("play.keep_edits")
    assert actor(editor).get_component("Actor").speed == 7.0


def test_the_edits_of_a_play_are_not_offered_to_another_scene(editor):
    editor.run("play.start")
    editor.run("object.create_square")
    editor.run("play.stop")
    editor.run("file.new_scene")
    editor.context.ask.answers["keep_edits"] = [0]
    editor.run("play.keep_edits")
    assert editor.document.find("Square") is None


def test_saving_during_play_writes_the_scene_as_it_was_before(open_editor, with_actor):
    editor = open_editor(with_actor(MOVER))
    editor.document.set(actor(editor).get_component("Actor"), "speed", 2.0)
    before = editor.document.text()
    editor.run("play.step")
    editor.run("file.save")
    assert editor.document.path.read_text(encoding="utf-8") == before


@pytest.mark.parametrize("callback", ["awake", "update", "on_destroy"])
def test_sys_exit_stops_play_only(qtbot, open_editor, with_actor, console, callback):
    editor = open_editor(with_actor(f"def {callback}(self): sys.exit(3)", top="import sys"))
    for _ in range(2):
        editor.run("play.step")
        if callback == "on_destroy":
            editor.run("play.stop")
        assert editor.game is None and not editor.document.world.playing
        assert not console(editor, "error")


def test_pause_on_error_holds_the_frame_that_raised(qtbot, open_editor, with_actor):
    body = "def update(self):\n    self.transform.x += 1\n    assert self.transform.x < 3"
    editor = open_editor(with_actor(body))
    editor.run("play.pause_on_error")
    editor.run("play.start")
    qtbot.waitUntil(lambda: editor.context.play.paused)
    assert actor(editor).transform.x == 3


def test_each_play_imports_the_scripts_afresh(open_editor, with_actor, console):
    editor = open_editor(
        with_actor("def start(self):\n    SEEN.append(1); print(SEEN)", "SEEN = []")
    )
    for _ in range(2):
        editor.run("play.step")
        editor.run("play.stop")
        assert console(editor) == ["assets/actor.py:5: [1]"]


def test_two_hundred_rounds_of_play_and_stop_leave_memory_level(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor(MOVER, count=5))
    worlds = []

    def blocks_after(rounds):
        for _ in range(rounds):
            editor.run("play.step")
            worlds[:] = [weakref.ref(editor.game.world)]
            editor.run("play.stop")
            qtbot.wait(0)
        gc.collect()
        return sys.getallocatedblocks()

    level = blocks_after(20)
    growth = blocks_after(180) - level
    assert worlds[0]() is None
    assert growth < 180 * 5
