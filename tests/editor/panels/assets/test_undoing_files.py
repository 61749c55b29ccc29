"""What the Project panel does to files, Undo takes back."""

import os
import shutil

import pytest
import send2trash

from footlight.assets import Project
from footlight_editor.model.assets.asset_selection import AssetSelection


def tree(folder):
    return {f.relative_to(folder): f.is_file() and f.read_bytes() for f in folder.rglob("*")}


@pytest.mark.parametrize(
    ("selected", "action", "arguments"),
    [
        ("ship.png", "create_folder", {}),
        ("ship.png", "create_scene", {}),
        ("ship.png", "create_script", {"name": "Ship"}),
        ("ship.png", "delete", {}),
        ("art", "delete", {}),
        ("art", "duplicate", {}),
        ("ship.png", "move", {"paths": ["assets/ship.png"], "folder": "assets/art"}),
        ("art", "move", {"paths": ["assets/art"], "folder": "assets", "name": "props"}),
    ],
)
def test_undo_and_redo_give_the_same_files_and_ids(
    editor, assets, art, selected, action, arguments
):
    editor.context.ask.answers["delete_assets"] = "Move to Trash"
    editor.run("assets.reveal", path=f"assets/{selected}")
    before, listed = tree(art), assets.paths()
    editor.run(f"assets.{action}", **arguments)
    editor.context.tasks.wait()
    after = tree(art)
    assert after != before
    editor.run("edit.undo")
    assert (tree(art), assets.paths()) == (before, listed)
    editor.run("edit.redo")
    assert tree(art) == after
    assert not editor.document.dirty


def test_a_deleted_sprite_shows_again_after_undo(editor, assets):
    sprite = assets.load("ship.png")
    editor.context.ask.answers["delete_assets"] = "Move to Trash"
    editor.run("assets.reveal", path="assets/ship.png")
    editor.run("assets.delete")
    assert sprite.missing
    editor.run("edit.undo")
    assert not sprite.missing


def test_undo_overwrites_nothing(editor, art, console):
    editor.context.ask.answers["delete_assets"] = "Move to Trash"
    editor.run("assets.reveal", path="assets/ship.png")
    editor.run("assets.delete")
    (art / "ship.png").write_bytes(b"newer")
    editor.run("edit.undo")
    assert (art / "ship.png").read_bytes() == b"newer"
    assert "assets/ship.png: A file of this name is in the way." in console(editor)


def test_undoing_a_new_file_that_was_written_in_keeps_it_in_the_trash(editor, art, trash):
    editor.run("assets.create_script", "Ship")
    editor.run("assets.create_script", "Untouched")
    (art / "ship.py").write_text("# An hour's work")
    editor.run("edit.undo")
    editor.run("edit.undo")
    editor.close()
    assert [file.read_text() for file in trash.iterdir()] == ["# An hour's work"]
    assert not list((art.parent / ".footlight/undo").iterdir())


def test_undoing_an_import_brings_back_what_it_replaced(
    editor, assets, art, save_image, tmp_path, trash
):
    sprite, before = assets.load("ship.png"), tree(art)
    files = [save_image(tmp_path / name, size=(20, 20)) for name in ("ship.png", "new.png")]
    editor.context.ask.answers["import_clash"] = "Replace"
    editor.run("assets.import", files=files, folder="assets")
    editor.context.tasks.wait()
    after, size = tree(art), sprite.size
    editor.run("edit.undo")
    assert tree(art) == before
    assert sprite.size != size
    editor.run("edit.redo")
    assert (tree(art), sprite.size) == (after, size)

    repainted = save_image(art / "ship.png", size=(30, 30)).read_bytes()
    editor.run("edit.undo")
    assert (tree(art), (trash / "ship.png").read_bytes()) == (before, repainted)


def test_a_script_made_by_add_component_goes_with_its_component(editor, art):
    before, camera = tree(art), editor.document.find("Main Camera")
    editor.run("component.new_script", "Ship", [camera])
    editor.run("edit.undo")
    assert (tree(art), editor.document.dirty) == (before, False)
    editor.run("edit.redo")
    assert "Ship" in editor.document.scripts.components()
    assert camera.get_components()[-1].type_name == "Ship"


def test_undoing_a_prefab_that_was_worked_on_keeps_it_in_the_trash(editor, trash):
    editor.run("object.create_square")
    (path,) = editor.run("prefab.create")
    editor.run("prefab.open", path)
    editor.run("object.rename", "An hour's work", [editor.run("object.create_child")])
    editor.run("file.save")
    editor.run("prefab.back")
    editor.run("edit.undo")
    editor.close()
    assert "An hour's work" in (trash / "Square.prefab").read_text()


def test_a_scene_is_unsaved_while_it_holds_a_step_that_was_skipped(editor, monkeypatch):
    def no_trash(path):
        raise OSError("There is no trash")

    camera = editor.document.find("Main Camera")
    editor.document.set(camera, "name", "Eye")
    path = editor.run("component.new_script", "Ship", [camera])
    (editor.context.root / path).write_text("# An hour's work")
    monkeypatch.setattr("send2trash.send2trash", no_trash)
    editor.context.ask.answers["failed_step"] = "Skip"
    editor.run("edit.undo")
    editor.run("edit.undo")
    assert (camera.name, camera.get_components()[-1].type_name) == ("Main Camera", "Ship")
    assert editor.document.dirty and '"Ship"' in editor.document.text()


@pytest.fixture
def lock(monkeypatch, trash):
    """`lock(*names)` keeps only the files of these names from being changed, even by root."""
    locked = set()

    def guard(module, name, changed=slice(None)):
        real = getattr(module, name)

        def guarded(*paths, **options):
            if locked & set(map(os.path.basename, paths[changed])):
                raise PermissionError(13, "Permission denied")
            return real(*paths, **options)

        monkeypatch.setattr(module, name, guarded)

    for module, name in ((os, "rename"), (os, "unlink"), (send2trash, "send2trash")):
        guard(module, name)
    guard(shutil, "copyfile", slice(1, 2))

    def only(*names):
        locked.clear()
        locked.update(names)

    return only


@pytest.mark.parametrize("action", ["import", "replace", "move", "delete"])
def test_an_undo_or_redo_that_fails_half_way_can_be_tried_again(
    editor, art, save_image, tmp_path, trash, lock, action
):
    names = ["a.png", "b.png"]
    paths = [f"assets/{name}" for name in names]
    files = [save_image(tmp_path / name, size=(20, 20)) for name in names]
    for name in names if action != "import" else ():
        save_image(art / name, size=(10, 10))
    editor.context.project.assets.refresh()
    editor.context.ask.answers |= {"delete_assets": "Move to Trash", "import_clash": "Replace"}
    before = tree(art)
    if action == "move":
        editor.run("assets.move", paths=paths, folder="assets/art")
    elif action == "delete":
        editor.context.service(AssetSelection).select(paths)
        editor.run("assets.delete")
    else:
        editor.run("assets.import", files=files, folder="assets")
        editor.context.tasks.wait()
    after, stack = tree(art), editor.document.undo_stack
    for turn, wanted in (("edit.undo", before), ("edit.redo", after)):
        index = stack.index()
        lock("b.png")
        editor.run(turn)
        lock()
        assert stack.index() == index and "b.png" in editor.context.ask.asked.pop().text
        editor.run(turn)
        assert (tree(art), stack.count()) == (wanted, 1)


@pytest.mark.parametrize("locked", ["b", "abc"])
def test_undoing_a_new_folder_in_two_tries_loses_none_of_it(editor, art, lock, tmp_path, locked):
    (source := tmp_path / "notes").mkdir()
    for name in "abc":
        (source / f"{name}.txt").write_text(name)
    before = tree(art)
    editor.run("assets.import", files=[source], folder="assets")
    editor.context.tasks.wait()
    after = tree(art)
    lock("notes", *(f"{name}.txt" for name in locked))
    editor.run("edit.undo")
    lock()
    assert editor.document.undo_stack.canUndo()
    editor.run("edit.undo")
    assert tree(art) == before
    editor.run("edit.redo")
    assert tree(art) == after


def test_try_again_undoes_a_step_once_the_user_has_mended_the_cause(editor, art, lock):
    def mend(question):
        lock()
        return question.options[0]

    editor.run("assets.create_script", "Ship")
    lock("ship.py")
    editor.context.ask.present = mend
    editor.run("edit.undo")
    assert [question.key for question in editor.context.ask.asked] == ["failed_step"]
    assert not (art / "ship.py").exists() and editor.document.undo_stack.canRedo()


def test_the_history_stops_at_a_step_that_fails_and_the_scene_stays_whole(editor, art, lock):
    document, camera = editor.document, editor.document.find("Main Camera")
    saved = document.text()
    document.set(camera, "name", "Eye")
    editor.run("component.new_script", "Ship", [camera])
    with_script = document.text()
    document.set(camera, "name", "Lens")
    view = editor.show_panel("history")
    lock("ship.py")
    view.setCurrentIndex(view.model().index(0, 0))
    assert (view.currentIndex().row(), document.text()) == (2, with_script)
    lock()
    view.setCurrentIndex(view.model().index(0, 0))
    assert (document.text(), document.dirty, (art / "ship.py").exists()) == (saved, False, False)


def test_the_start_scene_follows_an_undone_rename(editor, art):
    editor.run("assets.move", paths=["assets/main.scene"], folder="assets", name="one.scene")
    editor.run("edit.undo")
    assert Project.open(art.parent).settings.start_scene == "assets/main.scene"
    assert editor.document.path == art / "main.scene"


def test_the_inspector_edits_what_a_failed_undo_has_put_back(editor, art, lock):
    camera, panel = editor.document.find("Main Camera"), editor.show_panel("inspector")
    editor.document.selection.set([camera])
    editor.run("component.new_script", "Ship", [camera])
    lock("ship.py")
    editor.run("edit.undo")
    panel.objects.section("Ship").header.box.click()
    assert '"enabled": false' in editor.document.text()


@pytest.mark.parametrize("answer", ["Try Again", "Skip"])
def test_the_answer_to_a_failed_undo_leaves_a_later_step_alone(editor, art, lock, answer):
    def import_ends_meanwhile(question):
        editor.run("assets.create_script", "Rock")
        return answer

    editor.run("assets.create_script", "Ship")
    lock("ship.py")
    editor.context.ask.present = import_ends_meanwhile
    editor.run("edit.undo")
    assert (art / "rock.py").exists()
