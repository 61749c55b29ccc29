import gc
import threading
import time
import weakref

import numpy as np
import pytest

import footlight as fl
from footlight.assets import Project
from footlight.profiling import Collector, CollectorSettings
from footlight.profiling.analysis import Spans, walk
from footlight.profiling.collector import (
    collect_if_due,
    confine_to_main_thread,
    release_main_thread,
)


class Ring:
    alive = 0

    def __init__(self):
        self.me = self
        Ring.alive += 1

    def __del__(self):
        Ring.alive -= 1


class Litterer(fl.Behaviour):
    rings: int = 100

    def update(self):
        for _ in range(self.rings):
            Ring()


class Hoarder(fl.Behaviour):
    """Its rings live long enough to reach the oldest generation."""

    def start(self):
        self.batches = []

    def update(self):
        self.batches = [*self.batches[-40:], [Ring() for _ in range(500)]]


class Mover(fl.Behaviour):
    def update(self):
        self.transform.position += fl.Vec2(fl.Time.delta_time, 0)


@pytest.fixture
def confined():
    confine_to_main_thread()
    yield
    release_main_thread()


def collections():
    return [generation["collections"] for generation in gc.get_stats()]


def collectors_of(game):
    nodes = walk(Spans(game.profiler.frames).tree())
    return {above[-1].name for node, above in nodes if node.marker.name.startswith("Collect gen")}


def with_settings(**settings):
    project = Project()
    project.set_table("collector", settings)
    return fl.Game(project)


def test_an_idle_game_causes_no_collection_and_no_cyclic_garbage(game):
    mover = fl.GameObject()
    camera = fl.GameObject("Camera").add_component(fl.Camera)
    camera.game_object.add_component(fl.CameraFollow, target=mover.transform, limited=True)
    fl.GameObject("Hills").add_component(fl.Parallax, repeat=(4, 0))
    mover.add_component(fl.SpriteRenderer, sprite=fl.Sprite.square())
    mover.add_component(Mover)

    def draw():
        game.render(16, 16)

    game.tick(1 / 60, draw)
    gc.collect()
    before = collections()
    for _ in range(1000):
        game.tick(1 / 60, draw)
    assert collections() == before
    assert gc.collect() == 0


def test_garbage_is_collected_in_spare_time_unless_that_is_off():
    for spare_time, collector in ((True, "Collect in spare time"), (False, "Litterer.update")):
        with with_settings(spare_time=spare_time) as game:
            fl.GameObject().add_component(Litterer)
            game.profiler.enabled = True
            game.step(60)
            assert collector in collectors_of(game)
            assert spare_time or "Collect in spare time" not in collectors_of(game)


def test_one_slow_collection_does_not_end_those_in_spare_time():
    def hold_up(*_):
        gc.callbacks.remove(hold_up)
        time.sleep(0.05)

    with with_settings(spare_time=True) as game:
        fl.GameObject().add_component(Litterer, rings=10)
        game.profiler.enabled = True
        game.step()
        gc.collect()
        game.profiler.frames.clear()
        gc.callbacks.append(hold_up)
        game.step(250)
        assert "Collect in spare time" in collectors_of(game)
        assert "Litterer.update" not in collectors_of(game)


def test_thresholds_apply_for_the_length_of_the_game():
    before = gc.get_threshold()
    with with_settings(thresholds=[5000]):
        assert gc.get_threshold() == (5000, *before[1:])
    assert gc.get_threshold() == before


def test_a_threshold_that_would_stop_collection_is_refused():
    with pytest.raises(fl.FootlightError, match=r"footlight\.toml: collector.*thresholds"):
        with_settings(thresholds=[0])


@pytest.mark.parametrize("freeze", [True, False])
def test_what_a_load_froze_is_thawed_at_the_end(profiler, freeze):
    ring = weakref.ref(held := Ring())
    collector = Collector(profiler, CollectorSettings(freeze_after_load=freeze))
    collector.scene_loaded()
    del held
    gc.collect()
    assert (ring() is not None) == freeze
    collector.close()
    gc.collect()
    assert ring() is None


def test_loading_another_scene_frees_the_frozen_garbage_of_the_last(profiler):
    ring = weakref.ref(held := Ring())
    collector = Collector(profiler)
    collector.scene_loaded()
    del held
    collector.scene_loaded()
    collector.close()
    assert ring() is None


def test_confined_collections_happen_inside_the_script_and_on_the_main_thread(confined):
    threads = set()

    def note(phase, details):
        threads.add(threading.current_thread())

    class Spawner(fl.Behaviour):
        def update(self):
            worker = threading.Thread(target=lambda: [Ring() and None for _ in range(5000)])
            worker.start()
            worker.join()

    with fl.Game() as game:
        game.profiler.enabled = True
        game.step()
        fl.GameObject().add_component(Litterer, rings=5000)
        fl.GameObject().add_component(Spawner)
        gc.callbacks.append(note)
        before = collections()
        game.step(5)
        counted = np.subtract(collections(), before).tolist()
        gc.callbacks.remove(note)
        assert "Litterer.update" in collectors_of(game)
        assert np.sum([f.collections for f in game.profiler.frames], axis=0).tolist() == counted
    assert threads == {threading.main_thread()}


@pytest.mark.parametrize("recording", [True, False])
def test_confined_garbage_stays_bounded_even_when_it_is_old(confined, recording):
    with with_settings(thresholds=[700]) as game:
        game.profiler.enabled = recording
        fl.GameObject().add_component(Hoarder)
        before = Ring.alive
        game.step(600)
        assert Ring.alive - before < 600 * 500 / 2


def test_the_editors_heap_is_not_in_the_games_collections(confined):
    before_play = [[] for _ in range(50_000)]
    with fl.Game() as game:
        game.profiler.enabled = True
        game.step()
        during_play = [[] for _ in range(50_000)]
        game.step(2)
        assert len(gc.get_objects()) < 5000 < len(before_play) + len(during_play)
        assert not any(sum(frame.collections) for frame in game.profiler.frames)
    assert len(gc.get_objects()) > 100_000


def test_a_confined_process_collects_when_asked_and_is_released_afterwards():
    confine_to_main_thread()
    try:
        before = Ring.alive
        for _ in range(5000):
            Ring()
        assert Ring.alive == before + 5000
        collect_if_due()
        assert Ring.alive <= before
    finally:
        release_main_thread()
    assert gc.isenabled()
