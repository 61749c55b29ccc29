"""Instances in the open scene: their file, their undo, and prefabs that change or go missing."""

import difflib
import json
import random

import pytest
from PySide6.QtGui import QImage

import footlight as fl
from footlight_editor.model import prefabs
from footlight_editor.model.assets import asset_files


def changed_lines(before, after):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line[0] for line in lines if line[0] in "+-"]


def test_one_field_changes_one_line(bench):
    assert bench.content() == bench.original["main.scene"]
    for target, name, value, expected in [
        (bench.script("A"), "speed", 7, ["+"]),
        (bench.script("A"), "speed", 8, ["-", "+"]),
        (bench.script("B/Gun"), "power", 8, ["+"]),
        (bench.find("B").transform, "x", 8, ["-", "+"]),
        (bench.find("B"), "active", False, ["+"]),
        (bench.find("B"), "name", "C", ["-", "+"]),
    ]:
        before = bench.content()
        bench.set(target, name, value)
        assert changed_lines(before, bench.content()) == expected


def test_other_spellings_of_the_prefabs_values_are_no_overrides(bench, prefab_project):
    QImage(4, 4, QImage.Format.Format_RGB32).save(str(prefab_project / "assets/a.png"))
    bench.assets.refresh()
    spelt = '"color": [1, 0, 0], "sprite": {"path": "a.png"}, "enabled": true'
    bench.change("enemy.prefab", '"color": [1.0, 0.0, 0.0, 1.0]', spelt)
    bench.change("enemy.prefab", '"armour": {"front": 1, "back": 1}, ', "")
    asset_files.move(bench.assets, {"assets/enemy.prefab": "assets/foe.prefab"})
    assert bench.content() == bench.original["main.scene"].replace("enemy.prefab", "foe.prefab")


def test_making_a_prefab_keeps_references_both_ways_and_is_one_step(bench):
    with bench.document.edit("Set up") as edit:
        child = edit.create("Child", bench.find("Boss"))
        edit.move(bench.find("B"), child)
        edit.set(bench.script("A"), "target", child)
        edit.set(bench.find("Boss"), "name", "Big/Boss?")
    before, steps = bench.content(), bench.document.undo_stack.index()
    (path,) = bench.run("prefab.create", ids=["boss", child.id], folder="assets")
    made = bench.content()
    assert path == "assets/Big Boss.prefab" and bench.document.undo_stack.index() == steps + 1
    assert bench.script("A").target is bench.find("Child")
    assert bench.labels("Child") == ["Big/Boss?: Enemy.target = an object"]
    assert prefabs.link_of(bench.find("Child/B")).path == "assets/enemy.prefab"
    assert bench.script("Child/B").lives == 9 and "a/arm/tip" not in bench.read(path)
    bench.run("edit.undo")
    assert bench.content() == before and not bench.assets.file_of(path).exists()
    bench.run("edit.redo")
    assert bench.content() == made
    bench.assert_saves_what_it_shows()


@pytest.mark.parametrize("actions", [["edit.duplicate"], ["edit.copy", "edit.paste"]])
def test_a_copy_keeps_the_link_and_the_overrides(bench, actions):
    with bench.document.edit("Add") as edit:
        edit.create("Hat", bench.find("B/Gun/Tip"))
    for original in ("B", "B/Gun"):
        for action in actions:
            bench.on(original, action)
    bench.reopen()
    bench.change("gun.prefab", "[0.0, 0.0]", "[2.0, 2.0]")
    assert bench.labels("B (1)") == ["B (1): Enemy.lives = 9", "Tip: added child Hat"]
    assert bench.script("B (1)").target is bench.find("B (1)/Eye")
    assert bench.labels("Gun (1)")[0] == "Gun (1): Gun.power = 2"
    assert bench.script("B (1)/Gun").spread == bench.script("Gun (1)").spread == (2, 2)


def test_the_order_of_children_and_components_is_kept(bench):
    with bench.document.edit("Reorder") as edit:
        edit.duplicate([bench.find("A/Eye")])
        edit.move_component(edit.add_component(bench.find("A"), "Gun"), 0)
    bench.reopen()
    assert [each.name for each in bench.find("A").children] == ["Eye", "Eye (1)", "Gun"]
    bench.on("A", "prefab.apply_all")
    assert bench.labels("A") == []
    assert [each.name for each in bench.find("B").children] == ["Eye", "Eye (1)", "Gun"]
    assert bench.find("B").get_components()[1].type_name == "Gun"


def test_undo_across_a_changed_prefab_shows_its_new_values(bench):
    bench.set(bench.script("A"), "speed", 7)
    with bench.document.edit("Delete") as edit:
        edit.delete([bench.find("B")])
    bench.change("enemy.prefab", '"speed": 5.0', '"speed": 6.0')
    bench.change("gun.prefab", '"tip", "name": "Tip"', '"end", "name": "End"')
    assert (bench.script("A").speed, bench.document.undo_stack.count()) == (7, 2)
    bench.document.undo_stack.setIndex(0)
    assert bench.script("A").speed == bench.script("B").speed == 6
    assert bench.find("B/Gun/End") and not bench.find("Tip")
    assert (bench.content(), bench.document.dirty) == (bench.original["main.scene"], False)
    bench.document.undo_stack.setIndex(2)
    assert bench.script("A").speed == 7 and not bench.find("B")


@pytest.mark.parametrize("earlier", [False, True])
def test_undoing_an_edit_made_after_a_prefab_changed_touches_nothing_else(bench, earlier):
    if earlier:
        bench.set(bench.find("B/Gun/Tip"), "name", "Point")
    bench.change("gun.prefab", '"tip", "name": "Tip"', '"end", "name": "End"')
    end, applied = bench.find("B/Gun/End"), []
    bench.set(end, "name", "Last")
    bench.document.edited.connect(applied.extend)
    bench.run("edit.undo")
    assert (end.name, len(applied)) == ("End", 1)
    bench.document.undo_stack.setIndex(0)
    assert bench.content() == bench.original["main.scene"]
    bench.change("gun.prefab", '"end", "name": "End"', '"tip", "name": "Tip"')
    bench.document.undo_stack.setIndex(1 + earlier)
    assert bench.find("B/Gun/Point" if earlier else "B/Gun/Tip")
    bench.assert_saves_what_it_shows()


def test_undoing_an_apply_keeps_what_was_changed_in_the_prefab_since(bench):
    bench.set(bench.script("A"), "speed", 7)
    bench.on("A", "prefab.apply_all")
    bench.change("enemy.prefab", '"lives": 3', '"lives": 4')
    bench.run("edit.undo")
    expected = bench.original["enemy.prefab"].replace('"lives": 3', '"lives": 4')
    assert bench.read("enemy.prefab") == expected
    assert (bench.script("A").speed, bench.script("B").speed) == (7, 5)


def test_a_prefab_that_cannot_be_written_leaves_the_overrides(bench, monkeypatch):
    def no_space(_):
        raise OSError(28, "No space left on device")

    bench.set(bench.script("A"), "speed", 7)
    before = bench.content()
    with monkeypatch.context() as patch, pytest.raises(fl.FootlightError, match="No space"):
        patch.setattr("os.fsync", no_space)
        bench.on("A", "prefab.apply_all")
    assert (bench.content(), bench.document.undo_stack.count()) == (before, 1)


@pytest.mark.parametrize("fate", ["deleted", "broken", "a circle"])
def test_a_prefab_that_cannot_be_used_loses_nothing(bench, open_editor, console, fate):
    with bench.document.edit("Override") as edit:
        edit.create("Hat", bench.find("B/Gun/Tip"))
        edit.create("Cape", bench.find("B"))
        edit.move(bench.find("Cape"), bench.find("B"), bench.find("B/Eye"))
        edit.delete([bench.find("B/Eye")])
        edit.add_component(bench.find("B/Gun"), "Enemy")
    bench.document.save()
    saved, shown, file = bench.content(), bench.meaning(), bench.assets.file_of("enemy.prefab")
    file.unlink()
    bench.assets.refresh()
    assert (bench.content(), bench.find("B/Gun")) == (saved, None)
    bench.editor.close()
    circle = bench.original["enemy.prefab"].replace('"gun", "path"', '"enemy", "path"')
    if fate != "deleted":
        file.write_text("{" if fate == "broken" else circle)
    bench = type(bench)(open_editor(file.parent.parent))
    assert any("main.scene:2: A is a placeholder" in each for each in console(bench.editor))
    assert "enemy.prefab" in prefabs.link_of(bench.find("B")).problem
    assert bench.find("B").transform.x == 3 and bench.find("B/Hat")
    assert bench.content() == saved
    for action in ("prefab.unpack", "prefab.remove_unused", "prefab.revert_all"):
        with pytest.raises(fl.FootlightError, match="missing or broken"):
            bench.on("B", action)
    file.write_text(bench.original["enemy.prefab"])
    bench.assets.refresh()
    assert (bench.meaning(), bench.content()) == (shown, saved)


def test_a_broken_script_loses_no_override(bench):
    bench.change("enemy.prefab", ', "armour": {"front": 1, "back": 1}', "")
    armour = bench.script("A").armour
    armour.back = 5
    bench.set(bench.script("A"), "armour", armour)
    saved = bench.content()
    bench.document.save()
    bench.change("enemy.py", "class Gun", "class Gun Gun")
    bench.document.open(bench.document.path)
    assert bench.content() == saved
    bench.change("enemy.py", "class Gun Gun", "class Gun")
    assert (bench.script("A").armour.back, bench.content()) == (5, saved)


def test_a_prefab_saved_by_another_program_shows_in_the_scene_and_in_play(bench, qtbot):
    file = bench.assets.file_of("enemy.prefab")
    file.write_text(bench.original["enemy.prefab"].replace("5.0", "6.0"))
    qtbot.waitUntil(lambda: bench.script("A").speed == 6)
    bench.set(bench.script("B"), "speed", 1)
    bench.run("play.start")
    file.write_text(bench.original["enemy.prefab"].replace("5.0", "7.0"))
    qtbot.waitUntil(lambda: bench.script("A").speed == 7)
    assert bench.script("B").speed == 1
    bench.run("play.stop")
    assert (bench.script("A").speed, bench.script("B").speed) == (7, 1)


REFUSALS = ("child of", "only one", "comes from", "contain itself", "outside", "has to stay")


def random_edit(bench, rng):
    document = bench.document
    objects = document.world.objects()
    paths = sorted(bench.files())
    if len(objects) < 3 or rng.random() < 0.1:
        bench.run("prefab.instantiate", rng.choice(paths), rng.choice([None, *objects]))
        return
    owner, other = rng.choice(objects), rng.choice(objects)
    components = owner.get_components()[1:]
    enemy, gun = owner.get_component("Enemy"), owner.get_component("Gun")
    document.selection.set([owner])
    link = prefabs.link_of(owner)
    if link and prefabs.link_of(link.root).problem:
        return
    listed = prefabs.overrides(owner)
    if listed and rng.random() < 0.3:
        entries = prefabs.choices(bench.context, rng.choice(listed))
        rng.choice(entries)[1]()
    elif rng.random() < 0.25 and len(objects) < 60:
        names = ["create", "apply_all", "apply_all", "revert_all", "unpack", "remove_unused"]
        bench.run(f"prefab.{rng.choice(names)}")
    else:
        with document.edit("Random") as edit:
            choices = [
                lambda: edit.create("New", owner),
                lambda: edit.delete([owner]),
                lambda: len(objects) < 60 and edit.duplicate([owner]),
                lambda: edit.move(owner, other),
                lambda: edit.move(owner, owner.parent, None),
                lambda: edit.set(owner, *rng.choice([("name", "x"), ("active", False)])),
                lambda: edit.set(owner.transform, "local_x", rng.randrange(3)),
                lambda: edit.add_component(owner, rng.choice(["Enemy", "Gun", "SpriteRenderer"])),
                lambda: components and edit.remove_component(rng.choice(components)),
                lambda: components and edit.move_component(rng.choice(components), 0),
                lambda: components and edit.set(rng.choice(components), "enabled", False),
                lambda: enemy and edit.set(enemy, "target", other),
                lambda: gun and edit.set(gun, "spread", (rng.randrange(2), rng.randrange(2))),
            ]
            rng.choice(choices)()


def random_edits(bench, rng, count):
    for _ in range(count):
        try:
            random_edit(bench, rng)
        except fl.FootlightError as error:
            assert any(word in str(error) for word in REFUSALS), error
        if rng.random() < 0.1:
            bench.run("edit.undo")
        bench.assert_saves_what_it_shows()


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_are_saved_as_shown_and_undone_restore_every_file(bench, seed):
    rng, stack, files = random.Random(seed), bench.document.undo_stack, bench.files()
    random_edits(bench, rng, 60)
    edited, edited_files, steps = json.loads(bench.content()), bench.files(), stack.index()
    assert steps > 10
    stack.setIndex(0)
    assert (bench.content(), bench.files()) == (bench.original["main.scene"], files)
    stack.setIndex(steps)
    assert (json.loads(bench.content()), bench.files()) == (edited, edited_files)


@pytest.mark.parametrize("seed", range(4))
def test_the_history_holds_while_the_prefabs_are_edited_in_between(bench, seed):
    rng, stack = random.Random(seed), bench.document.undo_stack
    bench.context.ask.answers["unsaved"] = "Save"
    for _ in range(4):
        random_edits(bench, rng, 10)
        bench.run("open.prefab", path=rng.choice(["assets/gun.prefab", "assets/enemy.prefab"]))
        random_edits(bench, rng, 5)
        bench.run("prefab.back")
        bench.assert_saves_what_it_shows()
    stack.setIndex(0)
    assert bench.content() == bench.original["main.scene"]
    bench.assert_saves_what_it_shows()
    stack.setIndex(stack.count())
    bench.assert_saves_what_it_shows()
