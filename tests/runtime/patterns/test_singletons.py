import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import footlight as fl


class Score(fl.Singleton):
    def __init__(self):
        self.log = []

    def awake(self):
        self.log.append("awake")

    def on_destroy(self):
        self.log.append("destroy")


def test_a_duplicate_is_destroyed_before_it_or_its_neighbours_wake(running_game):
    class Neighbour(fl.Behaviour):
        def awake(self):
            first.log.append("neighbour")

    first, holder = fl.GameObject().add_component(Score), fl.GameObject(active=False)
    holder.add_component(Neighbour)
    second, on_the_same_object = holder.add_component(Score), first.game_object.add_component(Score)
    holder.set_active(True)
    running_game.step()
    assert Score.instance is first and first.log == ["awake"]
    assert not holder and not on_the_same_object and second.log == []


def test_another_can_follow_one_that_is_being_destroyed(running_game):
    first = fl.GameObject().add_component(Score)
    fl.destroy(first.game_object)
    second = fl.GameObject().add_component(Score)
    running_game.step()
    assert Score.instance is second and first.log == ["awake", "destroy"]


def test_it_is_awake_for_a_script_that_wakes_before_it(running_game):
    class Early(fl.Behaviour, execution_order=-500):
        def awake(self):
            self.saw = list(Score.instance.log)

    holder = fl.GameObject(active=False)
    early, score = holder.add_component(Early), holder.add_component(Score)
    holder.set_active(True)
    assert early.saw == score.log == ["awake"]


def test_each_class_has_its_own_and_a_base_finds_a_subclass(running_game):
    class HighScore(Score):
        pass

    high = fl.GameObject().add_component(HighScore)
    assert Score.instance is high
    plain = fl.GameObject().add_component(Score)
    assert (Score.instance, HighScore.instance) == (plain, high)


def test_a_persistent_one_outlives_scenes_and_its_reloaded_twin_goes(folder):
    folder.script("music.py", "class Music(fl.Singleton, persistent=True):\n    plays: int = 0")
    music = {"id": "m", "name": "Music", "parent": "group", "components": [{"$type": "Music"}]}
    folder.scene({"id": "group"}, music)
    with fl.Game(folder.root) as game:
        first = fl.find_object_of_type(fl.Singleton)
        fl.SceneManager.load_scene("main")
        game.step()
        assert fl.find_objects_of_type(fl.Singleton, True) == [first] == [type(first).instance]
        assert not game.errors


class Settings(fl.LazySingleton):
    def __init__(self):
        time.sleep(0.01)


def test_both_kinds_start_fresh_in_each_game():
    with fl.Game():
        fl.GameObject().add_component(Score)
        before = Settings.instance
    with fl.Game():
        assert Score.instance_or_none is None and Settings.instance is not before
        with pytest.raises(fl.FootlightError, match="There is no Score"):
            _ = Score.instance


def test_threads_that_race_get_one_lazy_instance(running_game):
    together = threading.Barrier(8)

    def ask(_):
        together.wait()
        return Settings.instance

    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(ask, range(8)))) == 1


def test_a_lazy_one_that_fails_is_tried_again_and_a_circle_is_an_error(running_game):
    tries = []

    class Flaky(fl.LazySingleton):
        def __init__(self):
            tries.append(self)
            if len(tries) == 1:
                _ = Flaky.instance

    with pytest.raises(fl.FootlightError, match="while it is being made"):
        _ = Flaky.instance
    assert Flaky.instance is tries[1]


def test_patterns_survive_a_hot_reload_and_call_the_new_code(folder):
    text = """
        class Boss(fl.Singleton, persistent=True):
            dash = fl.Cooldown(5)
            def awake(self):
                self.log = []
                self.dash.start()
                self.invoke_repeating(self.note, 0, 1)
                fl.Events.subscribe(int, self.note)
                self.brain = fl.StateMachine().add_state("on", tick=self.note)
                self.brain.start("on")
            def note(self, *_): self.log.append("old")
        """
    folder.script("boss.py", text)
    folder.actor("Boss")
    with fl.Game(folder.root) as game:
        boss = fl.find_object_of_type(fl.Singleton)
        folder.script("boss.py", text.replace('"old"', '"newer"'))
        game.world.assets.refresh()
        game.step()
        fl.Events.publish(1)
        boss.brain.tick()
        assert boss.log == ["newer"] * 3 and not boss.dash.ready
        assert type(boss).instance is boss and not game.errors
