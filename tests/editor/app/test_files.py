import errno

import pytest
from PySide6.QtCore import Qt

from footlight.assets import Project
from footlight.errors import FootlightError
from footlight_editor.model.projects import create_project


@pytest.fixture
def edited(open_editor, with_actor):
    """An editor whose scene has an unsaved speed of 7."""
    editor = open_editor(with_actor())
    editor.run("file.save")
    editor.document.set(script(editor), "speed", 7.0)
    return editor


def script(editor):
    return editor.document.find("Actor").get_component("Actor")


def on_disk(editor):
    return (editor.context.root / "assets/main.scene").read_text(encoding="utf-8")


def change_on_disk(editor, old, new):
    path = editor.context.root / "assets/main.scene"
    path.write_text(on_disk(editor).replace(old, new), encoding="utf-8")


def set_aside(editor):
    copies = editor.context.root.glob(".footlight/replaced/*/assets/main.scene")
    return [copy.read_text(encoding="utf-8") for copy in copies]


def test_keys_save_undo_and_redo_and_the_title_follows(qtbot, edited):
    def press(key):
        qtbot.keyClick(edited.window, key, Qt.KeyboardModifier.ControlModifier)

    assert edited.window.windowTitle().startswith("main.scene* - my game")
    press(Qt.Key.Key_S)
    assert '"speed": 7.0' in on_disk(edited) and "*" not in edited.window.windowTitle()
    press(Qt.Key.Key_Z)
    assert script(edited).speed == 1.0 and "*" in edited.window.windowTitle()
    press(Qt.Key.Key_Y)
    assert script(edited).speed == 7.0 and "*" not in edited.window.windowTitle()


@pytest.mark.parametrize("answer", ["Save", "Don't Save", None])
def test_leaving_an_edited_scene_asks(edited, answer):
    edited.context.ask.answers["unsaved"] = answer
    edited.run("file.new_scene")
    assert (edited.document.path is None) == (answer is not None)
    assert ('"speed": 7.0' in on_disk(edited)) == (answer == "Save")


def test_a_new_scene_is_given_a_name_when_saved_and_opens_again(editor):
    editor.run("file.new_scene")
    editor.run("file.save")
    assert editor.document.path is None  # Nobody answered.
    path = editor.context.root / "assets/关卡 2.scene"
    editor.context.ask.answers["save_scene"] = path
    editor.run("file.save")
    editor.run("file.open_scene", path="assets/main.scene")
    editor.context.ask.answers["open_scene"] = path
    editor.run("file.open_scene")
    assert editor.document.path == path


def test_a_scene_is_never_saved_over_another_kind_of_file(edited):
    with pytest.raises(FootlightError, match=r"must end in \.scene"):
        edited.run("file.save_as", path="assets/actor.py")


def test_a_full_disk_leaves_the_file_whole_the_scene_unsaved_and_the_window_open(
    edited, console, monkeypatch
):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = on_disk(edited)
    edited.context.ask.answers["unsaved"] = "Save"
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert not edited.window.close()
    assert on_disk(edited) == before and edited.document.dirty
    assert "No space left" in console(edited, "error")[0]
    assert "No space left" in edited.context.ask.asked[-1].text


def test_a_project_whose_start_scene_is_broken_opens_and_leaves_it_alone(
    open_editor, project_dir, console
):
    (project_dir / "assets/main.scene").write_text('{"format": 1,\n<<<<<<< ours\n')
    editor = open_editor(project_dir)
    assert console(editor, "error")[0].startswith("assets/main.scene:2: A merge conflict")
    editor.run("file.save")
    assert "<<<<<<<" in on_disk(editor)


def test_a_clean_scene_follows_its_file(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor())
    change_on_disk(editor, "Main Camera", "Their Camera")
    qtbot.waitUntil(lambda: editor.document.find("Their Camera") is not None)
    assert not editor.document.dirty and not editor.context.ask.asked


def test_a_change_on_disk_waits_for_the_end_of_play(qtbot, open_editor, with_actor):
    editor = open_editor(with_actor())
    editor.run("play.start")
    change_on_disk(editor, "Main Camera", "Their Camera")
    qtbot.wait(400)
    assert editor.game is not None
    editor.run("play.stop")
    qtbot.waitUntil(lambda: editor.document.find("Their Camera") is not None)


@pytest.mark.parametrize("answer", ["Keep Mine", "Load from Disk", None])
def test_neither_version_of_a_scene_changed_on_both_sides_is_lost(qtbot, edited, answer):
    edited.context.ask.answers["changed_on_disk"] = answer
    change_on_disk(edited, "Main Camera", "Their Camera")
    mine, theirs = edited.document.text(), on_disk(edited)
    qtbot.waitUntil(lambda: bool(set_aside(edited)))
    edited.run("file.save")
    chosen, other = (theirs, mine) if answer == "Load from Disk" else (mine, theirs)
    assert (on_disk(edited), set_aside(edited)) == (chosen, [other])


def test_a_change_on_disk_just_before_saving_is_not_overwritten_unseen(edited):
    change_on_disk(edited, "Main Camera", "Their Camera")
    edited.run("file.save")
    assert "Their Camera" in set_aside(edited)[0]


def test_the_open_scene_follows_its_file_to_a_new_name(qtbot, edited):
    assets = edited.context.root / "assets"
    for ending in (".scene", ".scene.meta"):
        (assets / f"main{ending}").rename(assets / f"level{ending}")
    qtbot.waitUntil(lambda: edited.document.path.name == "level.scene")
    edited.run("file.save")
    assert [path.name for path in assets.glob("*.scene")] == ["level.scene"]
    assert Project.open(assets.parent).settings.start_scene == "assets/level.scene"
    assert not set_aside(edited)


def test_a_second_editor_on_a_project_is_warned(open_editor, project_dir, console):
    first, second = open_editor(project_dir), open_editor(project_dir)
    assert not console(first)
    assert "Another editor" in second.context.ask.asked[0].text
    second.close()
    first.close()
    assert not console(open_editor(project_dir))


@pytest.fixture
def stranger(tmp_path):
    """Someone else's project, whose script leaves a trace if it runs."""
    root = create_project(tmp_path / "stranger")
    (root / "assets/trace.py").write_text(f"open({str(root / 'ran')!r}, 'w').close()")
    return root


def switch(qtbot, editor, action_id, root, *args):
    editor.run(action_id, root, *args)
    qtbot.waitUntil(lambda: editor.context.root == root)


def test_an_unfamiliar_projects_scripts_run_only_once_it_is_trusted(qtbot, editor, stranger):
    home, answers = editor.context.root, editor.context.ask.answers
    editor.run("file.open_project", stranger)
    qtbot.wait(10)
    assert editor.context.root == home
    answers["trust"] = "Open without Scripts"
    switch(qtbot, editor, "file.open_project", stranger)
    editor.run("play.start")
    assert editor.game is None and not (stranger / "ran").exists()
    answers["turn_on"] = "Turn Scripts On"
    editor.run("play.start")
    assert editor.game is not None and (stranger / "ran").exists()
    editor.context.ask.asked.clear()
    switch(qtbot, editor, "file.open_recent", home)
    switch(qtbot, editor, "file.open_recent", stranger)
    assert not editor.context.ask.asked


def test_a_new_project_opens_and_the_old_one_is_listed_as_recent(qtbot, editor, tmp_path):
    home = editor.context.root
    switch(qtbot, editor, "file.new_project", tmp_path.resolve() / "second", "empty")
    assert editor.window.windowTitle() == "main.scene - second - Footlight"
    recent = editor.context.registry.action("file.open_recent").choices(editor.context)
    assert [root for _, root in recent] == [home]
