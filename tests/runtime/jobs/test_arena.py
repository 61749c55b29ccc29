"""The frame arena reuses its memory, and never under an array that is still held."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import footlight as fl
from footlight.jobs import Arena


def test_arrays_are_aligned_and_follow_each_other():
    arena = Arena()
    first, second = arena.empty(3, np.uint8), arena.zeros((5, 2), np.float32)
    assert first.ctypes.data % 64 == 0 and second.ctypes.data == first.ctypes.data + 64
    assert (second.shape, second.dtype, second.any()) == ((5, 2), np.float32, False)
    assert arena.used == 128 and arena.empty(0).size == 0


def test_releasing_to_a_marker_reuses_what_came_after_it():
    arena = Arena()
    kept = arena.empty(10)
    marker = arena.mark()
    address = arena.empty(100).ctypes.data
    arena.release(marker)
    assert arena.empty(7).ctypes.data == address > kept.ctypes.data


def test_a_loop_of_scopes_does_not_grow_though_its_variable_outlives_each():
    arena = Arena()
    for _ in range(1000):
        with arena.scope():
            scratch = arena.empty(1000)
    assert len(scratch) and arena.reset() == 2 * 8000


STEPS = st.one_of(
    st.tuples(st.just("take"), st.sampled_from([0, 1, 100, 5000, 150_000])),
    st.tuples(st.sampled_from(["mark", "release", "reset", "drop"]), st.integers(0, 9)),
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(STEPS, min_size=20, max_size=60))
def test_no_view_that_is_held_is_ever_overwritten(steps):
    arena, views, markers = Arena(), [], [0]
    for serial, (step, number) in enumerate(steps):
        if step == "take":
            array = arena.empty(number, np.int64)
            array[:] = serial
            views.append((array[::2].reshape(-1, 1).T, serial))
            del array
        elif step == "mark":
            markers.append(arena.mark())
        elif step == "release":
            arena.release(markers[number % len(markers)])
        elif step == "reset":
            arena.reset()
        elif views:
            del views[number % len(views)]
        assert all((view == value).all() for view, value in views)


def test_hoarded_arrays_keep_their_values_and_a_spike_is_given_back():
    arena, hoard = Arena(), []
    arena.empty(5_000_000)
    for frame in range(1200):
        if frame % 2:
            arena.zeros(10)
        elif frame > 1000:
            hoard.append(arena.empty(10))
            hoard[-1][:] = frame
        arena.reset()
    assert [array[0] for array in hoard] == list(range(1002, 1200, 2))
    assert arena.capacity < 2_000_000


def test_each_frame_resets_it_and_counts_it(running_game):
    addresses = set()

    class Scribbler(fl.Behaviour):
        def update(self):
            addresses.add(fl.FrameArena.zeros(1000).ctypes.data)

    fl.GameObject().add_component(Scribbler)
    running_game.step()
    addresses.clear()
    running_game.profiler.enabled = True
    running_game.step(5)
    assert len(addresses) == 1 and fl.FrameArena.used == 0
    assert running_game.profiler.frames[-1].counters["Arena bytes"] >= 8000


def test_bad_requests_are_refused():
    arena = Arena()
    with pytest.raises(TypeError, match="not Python objects"):
        arena.empty(3, object)
    with pytest.raises(ValueError, match="shape"):
        arena.empty((-2, -2))
    with pytest.raises(ValueError, match="not a marker"):
        arena.release(3)
    assert arena.used == 0
