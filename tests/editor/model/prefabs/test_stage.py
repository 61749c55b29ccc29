"""Editing a prefab by itself, and coming back."""

import pytest

import footlight as fl
from footlight.scenes.prefabs import sources
from footlight_editor.model.saving.recovery import Recovery


def names(bench):
    return [each.name for each in bench.document.world.roots()]


@pytest.fixture
def inside(bench):
    """The scene has an unsaved edit, and the enemy prefab is open with one of its own."""
    bench.set(bench.script("A"), "lives", 7)
    bench.on("A", "prefab.open")
    bench.set(bench.script("Enemy"), "speed", 6)
    return bench


def test_the_way_back_keeps_unsaved_edits_the_selection_and_the_history(inside):
    assert (names(inside), inside.document.undo_stack.count()) == (["Enemy"], 1)
    inside.run("prefab.back")
    assert names(inside) == ["Enemy"], "With no answer, the unsaved prefab stays open."
    inside.context.ask.answers["unsaved"] = "Save"
    inside.run("prefab.back")
    assert inside.read("enemy.prefab") == inside.original["enemy.prefab"].replace("5.0", "6.0")
    assert inside.read("main.scene") == inside.original["main.scene"]
    assert (inside.script("A").speed, inside.script("A").lives) == (6, 7)
    assert inside.document.dirty and inside.document.selection.ids == ["a"]
    inside.run("edit.undo")
    assert (inside.script("A").speed, inside.script("A").lives) == (6, 3)
    assert not inside.document.dirty


def test_the_waiting_scene_is_recovered_and_saved_like_the_prefab(inside):
    inside.context.service(Recovery).flush()
    (copy,) = inside.context.root.glob(".footlight/recovery/*/assets/main.scene")
    assert '"value": 7' in copy.read_text()
    inside.run("file.save")
    assert inside.read("main.scene") == copy.read_text()
    inside.run("prefab.back")
    assert (inside.document.dirty, inside.document.undo_stack.count()) == (False, 1)


def test_a_new_scene_asks_about_both(inside):
    inside.context.ask.answers["unsaved"] = "Save"
    inside.run("file.new_scene")
    assert '"value": 7' in inside.read("main.scene") and "6.0" in inside.read("enemy.prefab")
    assert not inside.document.parked


def test_play_goes_back_to_the_scene(inside):
    inside.context.ask.answers["unsaved"] = "Save"
    inside.run("play.start")
    assert (inside.script("A").speed, inside.script("A").lives) == (6, 7)


def test_a_scene_that_changed_on_disk_meanwhile_is_noticed(bench, qtbot):
    bench.run("open.prefab", path="assets/gun.prefab")
    bench.change("main.scene", '"Boss"', '"Chief"')
    bench.run("prefab.back")
    qtbot.waitUntil(lambda: bench.find("Chief") is not None)


def test_a_nested_prefab_opens_above_its_user_and_another_in_its_place(bench):
    for name, waiting in [("enemy", 1), ("gun", 2), ("enemy", 1), ("enemy", 1)]:
        bench.run("open.prefab", path=f"assets/{name}.prefab")
        assert (names(bench), len(bench.document.parked)) == ([name.title()], waiting)


def test_a_prefab_keeps_one_top_object(inside):
    with inside.document.edit("Add") as edit:
        edit.create("Hat")
        edit.move(edit.create("Feather", inside.find("Hat")), None)
        edit.duplicate([inside.find("Enemy")])
    assert names(inside) == ["Enemy"] and inside.find("Enemy/Feather")
    with pytest.raises(fl.FootlightError, match="top of this prefab"):
        inside.on("Enemy", "edit.delete")


def test_an_unreadable_prefab_leaves_the_scene_open(bench):
    bench.change("gun.prefab", '"objects"', "objects")
    with pytest.raises(fl.FootlightError, match=r"gun\.prefab:1: This is not valid JSON"):
        bench.run("open.prefab", path="assets/gun.prefab")
    assert (names(bench), bench.document.parked) == (["A", "B", "Boss"], [])


def test_overrides_outlive_the_first_save_of_a_prefab_written_without_ids(bench):
    bench.change("gun.prefab", '"$id": "gs", ', "")
    bench.set(bench.script("A/Gun"), "spread", (4, 0))
    bench.run("open.prefab", path="assets/gun.prefab")
    bench.set(bench.script("Gun"), "spread", (1, 1))
    bench.run("file.save")
    bench.run("prefab.back")
    assert bench.script("A/Gun").spread == (4, 1)


@pytest.mark.parametrize("limit", [("DEEPEST_NESTING", 2), ("MOST_OBJECTS_IN_PREFAB", 5)])
def test_a_prefab_is_not_saved_past_a_limit(bench, monkeypatch, limit):
    bench.assets.write("assets/box.prefab", text := '{"format": 1, "objects": [{"id": "box"}]}')
    bench.run("prefab.open", path="assets/box.prefab")
    for _ in range(2):
        bench.run("prefab.instantiate", path="assets/enemy.prefab")
    monkeypatch.setattr(sources, *limit)
    with pytest.raises(fl.FootlightError, match=r"box\.prefab.*limit"):
        bench.run("file.save")
    assert bench.document.dirty and bench.read("box.prefab") == text
