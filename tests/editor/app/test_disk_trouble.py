"""A project that is read-only, on a full disk, or gone: clear messages, and nothing lost."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from footlight.errors import FootlightError
from footlight_editor.model.saving.recovery import Recovery


def actor(editor):
    return editor.document.find("Actor").get_component("Actor")


@pytest.fixture
def edited(open_editor, with_actor):
    editor = open_editor(with_actor())
    editor.document.set(actor(editor), "speed", 7.0)
    return editor


@pytest.fixture
def fill_disk(monkeypatch):
    """`fill_disk(folder)` makes every write below it fail. It returns what undoes that."""
    full, replace = [], os.replace

    def refuse(source, target):
        if any(map(Path(target).is_relative_to, full)):
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse)
    return lambda folder: full.append(folder) or full.clear


def files(root):
    return {path: path.read_bytes() for path in (root / "assets").rglob("*") if path.is_file()}


def save_elsewhere(qtbot, editor, folder):
    editor.context.ask.answers["unsaved"] = None  # Being asked would cancel it.
    editor.run("file.save_project_as", folder)
    qtbot.waitUntil(lambda: editor.context.root == folder)


def test_a_full_disk_names_the_way_out_and_the_project_is_saved_elsewhere(
    qtbot, edited, fill_disk, tmp_path
):
    before = files(root := edited.context.root)
    edited.run("code.open", path=root / "assets/actor.py")
    qtbot.keyClicks(edited.context.panels["code"].current, "# typed ")
    fill_disk(root)
    edited.context.run("file.save")
    told = edited.context.ask.asked[-1].text
    assert "No space left" in told and "Save Project As" in told
    save_elsewhere(qtbot, edited, copy := tmp_path / "copy")
    assert files(root) == before and not edited.context.service(Recovery).left_behind()
    assert "# typed" in (copy / "assets/actor.py").read_text()
    assert '"speed": 7.0' in (copy / "assets/main.scene").read_text()


def test_edits_to_a_project_that_takes_no_writes_are_recovered(
    edited, open_editor, fill_disk, console
):
    fill_disk(root := edited.context.root)
    edited.close()
    editor = open_editor(root, answers={"recover": "Recover"})
    assert actor(editor).speed == 7 and editor.document.dirty and not console(editor)


def test_a_copy_that_failed_is_made_once_there_is_room(edited, fill_disk, monkeypatch, console):
    monkeypatch.setattr("footlight_editor.model.saving.recovery._RETRY_SECONDS", 0)
    root, recovery = edited.context.root, edited.context.service(Recovery)
    make_room = fill_disk(root.anchor)
    recovery.flush()
    recovery.flush()
    assert [line[:16] for line in console(edited)] == ["No recovery copy"]
    make_room()
    recovery.flush()
    (copy,) = root.glob(".footlight/recovery/*/assets/main.scene")
    shutil.rmtree(root / ".footlight/recovery")  # As `git clean -x` does.
    recovery.flush()
    assert '"speed": 7.0' in copy.read_text()


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a folder that is in use")
def test_a_renamed_project_is_not_made_again_and_its_edits_follow_it(qtbot, edited, open_editor):
    root, asked = edited.context.root, edited.context.ask.asked
    moved = root.rename(root.with_name("moved"))
    qtbot.waitUntil(lambda: [each.key for each in asked] == ["project_gone"])
    edited.document.set(actor(edited), "speed", 8.0)
    with pytest.raises(FootlightError, match="moved, renamed or deleted"):
        edited.run("file.save")
    edited.close()
    assert not root.exists()
    assert actor(open_editor(moved, answers={"recover": "Recover"})).speed == 8


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a folder that is in use")
def test_what_is_open_of_a_deleted_project_can_be_saved(qtbot, edited, tmp_path):
    name = edited.context.project.settings.name
    shutil.rmtree(edited.context.root)
    edited.context.project.assets.refresh()
    save_elsewhere(qtbot, edited, copy := tmp_path / "rescued")
    assert edited.context.project.settings.name == name and edited.document.find("Actor")
    assert '"speed": 7.0' in (copy / "assets/main.scene").read_text()


def test_a_damaged_recovery_copy_is_blamed_and_litter_is_not_offered(
    open_editor, project_dir, console
):
    (run := project_dir / ".footlight/recovery/earlier/assets").mkdir(parents=True)
    (run / ".DS_Store").write_bytes(b"\0\xff")
    (run / "main.scene").write_text('{"format": 1, "obj')
    editor = open_editor(project_dir, answers={"recover": "Recover"})
    (error,) = console(editor, "error")
    assert "recovery/earlier/assets/main.scene:1" in error and (run / "main.scene").exists()
    assert editor.document.find("Main Camera") and not editor.document.dirty


def test_a_copy_that_runs_out_of_room_leaves_nothing_in_the_way(edited, monkeypatch, tmp_path):
    def fail_midway(source, target):
        Path(target).touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fail_midway)
    with pytest.raises(FootlightError, match="No space left"):
        edited.run("file.save_project_as", tmp_path / "copy")
    assert not list((tmp_path / "copy").iterdir()) and edited.document.dirty
