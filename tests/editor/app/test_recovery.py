import json
import subprocess
import sys
import time

import pytest

PROLOGUE = """
import itertools, sys
from PySide6.QtWidgets import QApplication
from footlight_editor import Editor

editor = Editor(sys.argv[1])
def set_speed(speed):
    editor.document.set(editor.document.find("Actor").get_component("Actor"), "speed", speed)
"""
DOINGS = {
    "edits": """
set_speed(7.0)
while not list(editor.context.root.glob(".footlight/recovery/*/assets/main.scene")):
    QApplication.processEvents()
print("now", flush=True)
while True:
    editor.run("object.create_empty")
    QApplication.processEvents()
""",
    "play": """
set_speed(7.0)
editor.run("play.start")
print("now", flush=True)
QApplication.exec()
""",
    "saves": """
for speed in itertools.count(7.0):
    set_speed(speed)
    editor.run("file.save")
    if speed == 9:
        print("now", flush=True)
""",
}


def start(folder, program):
    command = [sys.executable, "-c", PROLOGUE + program, str(folder)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def speed(editor):
    return editor.document.find("Actor").get_component("Actor").speed


def copies(folder):
    return list(folder.glob(".footlight/recovery/*/assets/[!.]*"))


@pytest.fixture
def left_unsaved(open_editor, with_actor):
    """A project whose last editor ended with an unsaved speed of 7."""
    editor = open_editor(with_actor())
    editor.document.set(editor.document.find("Actor").get_component("Actor"), "speed", 7.0)
    editor.close()
    return editor.context.root


@pytest.mark.parametrize("doing", DOINGS)
def test_a_killed_editor_damages_no_file_and_its_edits_come_back(
    open_editor, with_actor, console, doing
):
    folder = with_actor(count=20)
    scene = folder / "assets/main.scene"
    original = scene.read_bytes()
    with start(folder, DOINGS[doing]) as process:
        try:
            assert process.stdout.readline() == "now\n"
            time.sleep(0.05)
        finally:
            process.kill()
    assert len(json.loads(scene.read_bytes())["objects"]) == 21
    editor = open_editor(folder, answers={"recover": "Recover"})
    assert speed(editor) >= 7 and not console(editor)
    if doing != "saves":
        assert editor.document.dirty and scene.read_bytes() == original


def test_a_project_that_crashed_while_loading_opens_with_scripts_off_and_names_the_culprit(
    open_editor, with_actor, console
):
    folder = with_actor(top="import helper")
    (folder / "assets/helper.py").write_text("import os\nos._exit(9)")
    with start(folder, "") as process:
        assert process.wait() == 9
    editor = open_editor(folder)
    assert console(editor, "error")[0].startswith("assets/helper.py: Scripts are off")
    assert editor.document.find("Actor") is not None
    (folder / "assets/helper.py").write_text("")
    editor.run("scripts.turn_on")
    assert speed(editor) == 1.0


def test_an_offer_that_is_not_answered_stays_until_it_is(open_editor, left_unsaved, console):
    editor = open_editor(left_unsaved)
    assert speed(editor) == 1.0 and "Recover Unsaved Work" in console(editor)[0]
    editor.close()
    editor = open_editor(left_unsaved)
    editor.context.ask.answers["recover"] = "Recover"
    editor.run("file.recover")
    assert speed(editor) == 7.0 and len(copies(left_unsaved)) == 1
    editor.run("file.save")
    editor.close()
    assert not copies(left_unsaved)


def test_a_big_scene_is_copied_once_editing_pauses_or_has_gone_on_for_long(
    qtbot, open_editor, with_actor, monkeypatch
):
    monkeypatch.setattr("footlight_editor.model.saving.recovery._MILLISECONDS_PER_WAIT", 20)
    folder = with_actor(count=600)
    editor = open_editor(folder)
    script = editor.document.find("Actor").get_component("Actor")

    def edit_until_copied():
        editor.document.set(script, "speed", script.speed + 1)
        assert copies(folder)

    qtbot.waitUntil(edit_until_copied)
    editor.document.set(script, "speed", -7.0)
    qtbot.waitUntil(lambda: '"speed": -7.0' in copies(folder)[0].read_text())


def test_a_discarded_copy_is_gone(open_editor, left_unsaved):
    assert speed(open_editor(left_unsaved, answers={"recover": "Discard"})) == 1.0
    assert not copies(left_unsaved)


def test_closing_without_saving_on_purpose_leaves_no_copy(open_editor, left_unsaved):
    editor = open_editor(left_unsaved, answers={"recover": "Recover", "unsaved": "Don't Save"})
    assert editor.window.close()
    editor.close()
    assert not copies(left_unsaved)


def test_a_scene_that_was_never_saved_is_recovered_too(open_editor, project_dir):
    editor = open_editor(project_dir)
    editor.run("file.new_scene")
    editor.run("object.create_empty")
    text = editor.document.text()
    editor.close()
    document = open_editor(project_dir, answers={"recover": "Recover"}).document
    assert (document.path, document.text()) == (None, text)


def test_unsaved_code_is_recovered_too(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor())
    editor.context.open_source("assets/actor.py", 2)
    qtbot.keyClicks(editor.context.panels["code"].current, "# typed")
    editor.close()
    editor = open_editor(editor.context.root, answers={"recover": "Recover"})
    file = editor.context.panels["code"].current
    assert "# typed" in file.text() and "# typed" not in file.path.read_text()


def test_a_project_that_takes_no_copies_says_so_once_and_still_plays(
    open_editor, with_actor, console, monkeypatch
):
    folder = with_actor()
    (folder / ".footlight").write_text("in the way")
    monkeypatch.setenv("FOOTLIGHT_CONFIG_DIR", str(folder / ".footlight"))
    editor = open_editor(folder)
    editor.run("console.clear_on_play")
    for value in (2.0, 3.0):
        editor.document.set(editor.document.find("Actor").get_component("Actor"), "speed", value)
        editor.run("play.step")
        assert speed(editor) == value
        editor.run("play.stop")
    assert [line[:16] for line in console(editor)] == ["No recovery copy"]
