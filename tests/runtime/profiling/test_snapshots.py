import gc
import linecache
import tracemalloc
import weakref

import numpy as np
import pytest

import footlight as fl
from footlight.profiling.snapshots import (
    GarbageWatch,
    Holding,
    take_snapshot,
    tracing_sites,
    why_alive,
)


class Receipt:
    __slots__ = ("__weakref__", "a", "b", "c", "d", "e", "f")


class Knot:
    def __init__(self):
        self.me = self

    def __sizeof__(self):
        raise RuntimeError("planted")

    def __getattr__(self, name):
        raise RuntimeError("planted")


class Till(fl.Behaviour):
    def awake(self):
        self.receipts, self.buffers = {"today": []}, []

    def update(self):
        for _ in range(20):
            self.receipts["today"].append(Receipt())
        self.scratch = bytes(50_000)


class Tangler(fl.Behaviour):
    def update(self):
        for _ in range(25):
            Knot()


def test_a_planted_leak_tops_the_comparison_by_type_holder_and_site(game):
    fl.GameObject().add_component(Till)
    with tracing_sites():
        game.step(2)
        before = take_snapshot(game.world)
        game.step(50)
        growth = take_snapshot(game.world, end_tracing=tracemalloc.stop).since(before)
        assert not tracemalloc.is_tracing()
    assert next(iter(growth.by_type)) == "Receipt"
    assert growth.by_type["Receipt"].objects == 1000
    assert next(iter(growth.by_holder)) == Holding("Receipt", "Till.receipts")
    assert "append(Receipt())" in linecache.getline(*next(iter(growth.by_site)))
    assert "bytes" not in growth.by_type


def test_arrays_count_with_their_buffers_even_when_frozen(game):
    till = fl.GameObject().add_component(Till)
    before = take_snapshot(game.world)
    till.buffers.append(np.ones(100_000)[:1])
    gc.freeze()
    try:
        growth = take_snapshot(game.world).since(before)
    finally:
        gc.unfreeze()
    assert growth.by_holder["ndarray", "Till.buffers"].size == pytest.approx(800_000, rel=0.01)


def test_it_says_what_keeps_an_object_alive_and_keeps_nothing_itself(game):
    till = fl.GameObject().add_component(Till)
    till.knot = Knot()
    till.knot.receipt = receipt = Receipt()
    assert why_alive(game.world, receipt)[-2:] == ["Till.knot", "Knot.receipt"]
    snapshot = take_snapshot(game.world)
    assert snapshot.chains["Knot.receipt"][0] == "World"
    del till.knot.receipt
    assert why_alive(game.world, receipt) is None
    receipt = weakref.ref(receipt)
    assert receipt() is None


def test_destroyed_objects_that_are_still_held_are_listed_with_their_holder(game):
    till = fl.GameObject().add_component(Till)
    till.buffers = [fl.GameObject() for _ in range(3)]
    till.tangler = fl.GameObject().add_component(Tangler)
    assert not take_snapshot(game.world).destroyed
    for doomed in (*till.buffers[:2], till.tangler, fl.GameObject("Forgotten")):
        fl.destroy(doomed)
    game.step()
    destroyed = take_snapshot(game.world).destroyed
    assert destroyed["GameObject", "Till.buffers"].objects == 2
    assert destroyed["Tangler", "Till.tangler"].objects == 1
    assert all(holder.startswith(("Till.", "Tangler.")) for _, holder in destroyed)


def test_the_cyclic_garbage_of_one_frame_is_listed_by_type(game):
    fl.GameObject().add_component(Tangler)
    game.step(3)
    watch = GarbageWatch(game.profiler)
    game.step(3)
    assert watch.by_type["Knot"].objects == 25
    assert (gc.get_debug(), gc.garbage) == (0, [])


def test_a_projects_globals_closures_and_coroutines_are_holders(tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "footlight.toml").write_text("format = 1")
    (tmp_path / "assets" / "hoards.py").write_text(
        "import footlight as fl\n"
        "cache = {'key': bytearray(1000)}\n"
        "class Shelf:\n"
        "    everything = [bytearray(2000)]\n"
        "def remembering(thing):\n"
        "    return lambda: thing\n"
        "recall = remembering(bytearray(3000))\n"
        "def routine(thing):\n"
        "    yield\n"
        "waiting = routine(bytearray(4000))\n"
    )
    with fl.Game(tmp_path) as game:
        held = take_snapshot(game.world).by_holder
    assert {
        h: amount.size // 1000 for (kind, h), amount in held.items() if kind == "bytearray"
    } == {
        "hoards.cache": 1,
        "Shelf.everything": 2,
        "remembering.<locals>.<lambda>: thing": 3,
        "routine: local variables": 4,
    }
