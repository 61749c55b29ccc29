import gc
import sys
import time
import weakref

import pytest

import footlight as fl

SCRIPT = """
log = []

class Noter(fl.Behaviour):
    friend: fl.GameObject | None = None

    def awake(self):
        log.append(f"{self.name} awake")
        self.found = fl.GameObject.find("B")
    def on_enable(self): log.append(f"{self.name} enable")
    def start(self):
        log.append(f"{self.name} start")
        while True:
            self.ticked = fl.Time.frame_count
            yield
    def on_disable(self): log.append(f"{self.name} disable")
    def on_destroy(self): log.append(f"{self.name} destroy")
"""


def noter(name, **keys):
    component = {"$type": "Noter", **keys.pop("fields", {})}
    return {"id": name, "name": name, "components": [component], **keys}


@pytest.fixture
def game(folder):
    folder.script("noter.py", SCRIPT)
    folder.scene(noter("Old"))
    level = noter("A", fields={"friend": {"object": "B"}}), noter("B")
    asleep = noter("Off", parent="A", active=False), noter("Below", parent="Off")
    folder.scene(*level, *asleep, name="levels/cave.scene")
    with fl.Game(folder.root) as game:
        game.step()
        game.notes = __import__("noter").log
        game.notes.clear()
        yield game
    assert not game.errors


def names(game):
    return [each.name for each in game.world.roots()]


def step_until(game, condition):
    for frames in range(5000):
        if condition():
            return frames
        game.step()
        time.sleep(0.0005)  # Lets the reading thread run.
    raise AssertionError("It never happened.")


def test_a_single_load_waits_for_the_next_frame_then_replaces_the_scene_in_order(game):
    fl.SceneManager.scene_loaded += lambda scene, mode: game.notes.append(f"{scene.name} {mode}")
    fl.SceneManager.scene_unloaded.subscribe(lambda scene: game.notes.append(f"{scene.name} gone"))
    old, new = fl.SceneManager.get_active_scene(), fl.SceneManager.load_scene("cave")
    assert names(game) == ["Old"] and not new.is_loaded
    game.step()
    assert ", ".join(game.notes) == (
        "Old disable, Old destroy, main gone, A awake, A enable, B awake, B enable, "
        "cave single, A start, B start"
    )
    assert names(game) == ["A", "B"] and not old.is_loaded
    assert fl.SceneManager.scenes == [new] == [fl.SceneManager.get_active_scene()]
    first, second = new.get_root_game_objects()
    assert first.get_component("Noter").found is second is first.get_component("Noter").friend
    assert [each.active_in_hierarchy for each in game.world.objects()] == [True, False, False, True]
    assert first.id == "A"


def test_the_first_scene_is_announced_too(folder):
    folder.script(
        "watcher.py",
        """
        class Watcher(fl.Behaviour):
            def on_enable(self): fl.SceneManager.scene_loaded += self.loaded
            def loaded(self, scene, mode): self.name = scene.path
        """,
    )
    folder.actor("Watcher")
    with fl.Game(folder.root) as game:
        assert names(game) == ["assets/main.scene"]
        fl.SceneManager.load_scene("main")
        game.step()
        assert len(fl.SceneManager.scene_loaded) == 1 and not game.errors


def test_a_scene_can_be_added_many_times_each_with_its_own_references(game):
    main = fl.SceneManager.get_active_scene()
    added = [fl.SceneManager.load_scene("cave", fl.LoadSceneMode.ADDITIVE) for _ in range(2)]
    game.step()
    assert names(game) == ["Old", "A", "B", "A", "B"]
    for scene in added:
        first, second = scene.get_root_game_objects()
        assert first.get_component("Noter").friend is second
        assert fl.SceneManager.scene_of(first.children[0]) is scene
    assert fl.SceneManager.scene_of(fl.GameObject()) is main
    fl.SceneManager.set_active_scene(added[1])
    assert fl.SceneManager.scene_of(fl.instantiate(main.get_root_game_objects()[0])) is added[1]


def test_unloading_takes_one_scene_and_never_the_last(game):
    with pytest.raises(fl.FootlightError, match="only scene"):
        fl.SceneManager.unload_scene("main")
    cave = fl.SceneManager.load_scene("cave", "additive")
    game.step()
    fl.SceneManager.move_game_object_to_scene(fl.GameObject("Moved"), cave)
    operation = fl.SceneManager.unload_scene("main")
    game.step()
    assert operation.is_done and names(game) == ["A", "B", "Moved"]
    assert fl.SceneManager.get_active_scene() is cave
    with pytest.raises(fl.FootlightError, match="not a loaded scene"):
        fl.SceneManager.unload_scene("main")


def test_a_survivor_keeps_its_children_and_coroutines_and_is_not_woken_again(game):
    old = fl.GameObject.find("Old")
    child = fl.GameObject("Child", parent=old)
    fl.dont_destroy_on_load(old.get_component("Noter"))
    fl.SceneManager.load_scene("cave")
    game.step(2)
    assert child and old.get_component("Noter").ticked == 3
    assert not [note for note in game.notes if "Old" in note]
    assert fl.SceneManager.scene_of(child).name == "DontDestroyOnLoad"
    fl.SceneManager.load_scene("main")
    game.step()
    assert names(game) == ["Old", "Old"]


def test_keeping_a_child_only_warns(game, capsys):
    child = fl.GameObject("Child", parent=fl.GameObject.find("Old"))
    fl.dont_destroy_on_load(child)
    fl.SceneManager.load_scene("cave")
    game.step()
    assert not child and "Child has a parent" in capsys.readouterr().err


def test_what_on_destroy_makes_does_not_reach_the_next_scene(game):
    class Litterer(fl.Behaviour):
        def on_destroy(self):
            fl.GameObject("Explosion")

    fl.GameObject().add_component(Litterer)
    fl.instantiate_many(fl.GameObject("Crowd"), 10)
    fl.SceneManager.load_scene("cave")
    game.step()
    assert names(game) == ["A", "B"] and game.world.object_count == 4


def test_a_scene_is_named_by_name_path_asset_or_scene(game):
    path = "assets/levels/cave.scene"
    for source in ("cave", "levels/cave", path, fl.load(path), None):
        scene = fl.SceneManager.load_scene(source or fl.SceneManager.get_active_scene())
        game.step()
        assert (scene.path, scene.is_loaded, names(game)) == (path, True, ["A", "B"])


def test_a_scene_that_cannot_load_raises_at_the_call_and_the_game_goes_on(game, folder):
    folder.write("broken.scene", '{"format": 1,\n"objects": [}')
    folder.scene(name="other/cave.scene")
    game.world.assets.refresh()
    for source, message in [
        ("mian", "no scene 'mian'. Did you mean main"),
        ("broken", "broken.scene:2"),
        ("cave", "Give its path"),
        ("assets/absent.scene", "absent.scene"),
    ]:
        with pytest.raises(fl.FootlightError, match=message):
            fl.SceneManager.load_scene(source)
    with pytest.raises(ValueError, match="additive"):
        fl.SceneManager.load_scene("main", "add")
    with pytest.raises(TypeError, match="inspector"):
        fl.SceneManager.load_scene(None)
    failing = fl.SceneManager.load_scene_async("broken")
    step_until(game, failing.done)
    assert "broken.scene:2" in game.errors.pop() and failing.exception()
    assert names(game) == ["Old"]


def test_a_background_load_is_spread_over_frames_and_shows_all_at_once(game):
    def routine():
        game.notes.append((yield operation).name)

    operation = fl.SceneManager.load_scene_async("cave", "additive", budget_ms=1e-6)
    fl.GameObject.find("Old").get_component("Noter").start_coroutine(routine())
    progress = []

    def loaded():
        progress.append(operation.progress)
        if not operation.is_done:
            assert names(game) == ["Old"] and fl.GameObject.find("B") is None
            assert len(fl.find_objects_of_type(fl.Behaviour, include_inactive=True)) == 1
        return operation.is_done

    assert step_until(game, loaded) > 8
    assert progress == sorted(progress) and progress[-1] == 1 and len(set(progress)) > 5
    assert names(game) == ["Old", "A", "B"] and game.notes[-1] == "cave"
    assert fl.GameObject("Next").transform.get_sibling_index() == 3


def test_a_held_load_stays_at_nine_tenths_and_blocks_later_ones(game):
    held = fl.SceneManager.load_scene_async("cave")
    held.allow_scene_activation = False
    later = fl.SceneManager.load_scene_async("main", "additive")
    step_until(game, lambda: held.progress >= 0.9)
    game.step(10)
    assert (held.progress, held.is_done, later.progress, game.notes) == (0.9, False, 0, [])
    with pytest.raises(fl.FootlightError, match="Yield this"):
        held.result()
    held.allow_scene_activation = True
    step_until(game, later.done)
    assert names(game) == ["A", "B", "Old"]


def test_a_plain_load_hurries_those_before_it(game):
    held = fl.SceneManager.load_scene_async("cave")
    held.allow_scene_activation = False
    fl.SceneManager.load_scene("main", "additive")
    game.step()
    assert held.is_done and names(game) == ["A", "B", "Old"]


def test_a_cancelled_load_leaves_nothing(game):
    operation = fl.SceneManager.load_scene_async("cave", budget_ms=1e-6)
    step_until(game, lambda: game.world.object_count > 3)
    assert operation.cancel()
    assert step_until(game, lambda: game.world.object_count == 1) > 1
    assert (names(game), game.notes) == (["Old"], [])


def test_a_cancelled_tree_is_never_found_while_it_is_cleared_away(game, folder):
    below = (noter(f"n{number}", parent=f"n{number // 4}") for number in range(1, 300))
    folder.scene(noter("n0"), *below, name="forest.scene")
    game.world.assets.refresh()
    operation = fl.SceneManager.load_scene_async("forest", "additive", budget_ms=1e-6)
    step_until(game, lambda: game.world.object_count > 250)
    operation.cancel()
    while game.world.object_count > 1:
        game.step()
        assert len(fl.find_objects_of_type(fl.Behaviour, include_inactive=True)) == 1
    assert not game.notes


def test_a_game_can_end_in_the_middle_of_a_load(game):
    operation = fl.SceneManager.load_scene_async("cave", budget_ms=1e-6)
    step_until(game, lambda: game.world.object_count > 3)
    game.close()
    assert operation.cancelled() and game.notes == ["Old disable", "Old destroy"]


def test_unloading_in_the_background_takes_a_few_objects_a_frame(game):
    cave = fl.SceneManager.load_scene("cave", "additive")
    game.step()
    operation = fl.SceneManager.unload_scene_async(cave, budget_ms=1e-6)
    game.step()
    assert names(game) == ["Old", "B"]
    step_until(game, operation.done)
    assert names(game) == ["Old"] and not cave.is_loaded


@pytest.fixture
def forest(game, folder):
    """A tree of 300 scripts, and its unloading, which takes one step a frame."""
    below = (noter(f"n{number}", parent=f"n{number // 4}") for number in range(1, 300))
    folder.scene(noter("n0"), *below, name="forest.scene")
    game.world.assets.refresh()
    scene = fl.SceneManager.load_scene("forest", "additive")
    game.step()
    game.notes.clear()
    return fl.GameObject.find("n0"), fl.SceneManager.unload_scene_async(scene, budget_ms=1e-6)


def told(game, what):
    return [note.split()[0] for note in game.notes if note.endswith(what)]


def test_a_large_tree_is_unloaded_over_frames_and_is_whole_for_each_on_destroy(game, forest):
    class Counter(fl.Behaviour):
        def on_destroy(self):
            counts.append(len(top.get_components_in_children(fl.Transform)))

    (top, operation), counts, busiest = forest, [], 0
    order = [each.name for each in top.get_components_in_children(fl.Transform)]
    for owner in (top, fl.GameObject.find(order[-1])):
        owner.add_component(Counter)
    while not operation.done():
        before = len(game.notes) - game.world.object_count
        game.step()
        busiest = max(busiest, len(game.notes) - game.world.object_count - before)
    assert busiest < 150 and counts == [300, 300] and game.world.object_count == 1
    assert game.notes[:300] == [f"{name} disable" for name in reversed(order)]
    assert told(game, "destroy") == order


def test_a_script_that_is_not_disabled_yet_can_still_start_a_coroutine(game, forest):
    def routine():
        try:
            yield fl.WaitForSeconds(100)
        finally:
            game.notes.append("stopped")

    top, operation = forest
    game.step()
    assert told(game, "disable") and top.get_component("Noter").start_coroutine(routine())
    step_until(game, operation.done)
    assert game.notes.index("stopped") + 1 == game.notes.index("n0 disable")


def test_a_branch_can_be_saved_from_a_tree_that_is_being_unloaded(game, forest):
    game.step()
    branch = fl.GameObject.find("n3")
    branch.set_parent(fl.GameObject.find("Old"))
    saved = branch.get_components_in_children("Noter")
    step_until(game, forest[1].done)
    assert all(each.is_active_and_enabled for each in saved) and len(saved) == 21 + 64
    assert len(told(game, "destroy")) == 300 - len(saved) == 301 - game.world.object_count


@pytest.mark.parametrize("frames", [1, 4, 7])
@pytest.mark.parametrize("end", ["close", "destroy"])
def test_each_script_is_told_once_if_the_unloading_is_overtaken(game, forest, frames, end):
    game.step(frames)
    if end == "destroy":
        fl.destroy_immediate(forest[0])
        step_until(game, forest[1].done)
    game.close()
    for what in ("disable", "destroy"):
        assert len(told(game, what)) == len(set(told(game, what))) == 301


@pytest.mark.parametrize("destroy", [fl.destroy, fl.destroy_immediate])
def test_destroying_a_tree_that_is_being_unloaded_disables_it_at_once(game, folder, destroy):
    body = {"id": "Body", "name": "Body", "components": [{"$type": "fl.Rigidbody"}]}
    folder.scene(body, *(noter(f"n{n}", parent="Body") for n in range(300)), name="raft.scene")
    game.world.assets.refresh()
    scene = fl.SceneManager.load_scene("raft", "additive")
    game.step()
    operation = fl.SceneManager.unload_scene_async(scene, budget_ms=1e-6)
    game.step()
    assert 0 < len(told(game, "disable")) < 300
    destroy(fl.GameObject.find("Body"))
    assert len(told(game, "disable")) == 300
    step_until(game, operation.done)
    assert len(told(game, "destroy")) == 300 and names(game) == ["Old"]


def test_a_load_asked_for_in_awake_waits_a_frame(folder):
    folder.script(
        "again.py",
        "class Again(fl.Behaviour):\n def awake(self): fl.SceneManager.load_scene('main')",
    )
    folder.actor("Again")
    with fl.Game(folder.root) as game:
        loads = []
        fl.SceneManager.scene_loaded += lambda *_: loads.append(fl.Time.frame_count)
        game.step(3)
    assert loads == [1, 2, 3]


def test_prefab_instances_are_built_and_sprites_are_drawn_only_once_shown(game, folder):
    sprite = {"$type": "fl.SpriteRenderer", "sprite": {"path": "builtin/square"}}
    folder.scene({"id": "r", "name": "Rock", "components": [sprite]}, name="rock.prefab")
    folder.scene({"id": "i", "prefab": {"path": "assets/rock.prefab"}}, name="rocks.scene")
    game.world.assets.refresh()
    fl.GameObject().add_component(fl.Camera, background=(0, 0, 0, 1))
    operation = fl.SceneManager.load_scene_async("rocks", "additive")
    operation.allow_scene_activation = False
    step_until(game, lambda: operation.progress >= 0.9)
    assert game.render(32, 32)[16, 16, 0] == 0
    operation.allow_scene_activation = True
    step_until(game, operation.done)
    assert game.render(32, 32)[16, 16, 0] == 255


def test_what_background_loads_freeze_is_freed_by_a_later_one(game, folder, monkeypatch):
    def stream():
        loading = fl.SceneManager.load_scene_async("big", "additive", budget_ms=1)
        step_until(game, loading.done)

    class Knot:
        pass

    monkeypatch.setattr("footlight.profiling.collector._LOADED_OBJECTS_PER_FREEZE", 100)
    monkeypatch.setattr("footlight.profiling.collector._LOADED_OBJECTS_PER_SWEEP", 200)
    folder.scene(*({"id": f"n{number}"} for number in range(500)), name="big.scene")
    game.world.assets.refresh(["assets/big.scene"])
    knot, interval = Knot(), sys.getswitchinterval()
    knot.itself, alive = knot, weakref.ref(knot)
    stream()
    del knot
    gc.collect()
    assert alive() and sys.getswitchinterval() == pytest.approx(interval, abs=1e-5)
    stream()
    assert not alive()
