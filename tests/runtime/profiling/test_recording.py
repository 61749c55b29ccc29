import gc
import subprocess
import sys
import threading
import time
import tracemalloc

import numpy as np
import pytest

import footlight as fl
from footlight.profiling import History, marker, native
from footlight.profiling.analysis import Spans, walk
from footlight.profiling.frames import MAX_COUNTERS, SPAN


class Allocator(fl.Behaviour):
    def update(self):
        bytes(100_000)


class Idler(fl.Behaviour):
    def update(self):
        pass


class Sleeper(fl.Behaviour):
    def update(self):
        time.sleep(0.02)


class Cycler(fl.Behaviour):
    def update(self):
        for _ in range(300):
            ring = []
            ring.append(ring)


def paths(profiler):
    tree = Spans(profiler.frames, profiler.frames.numbers[-1:]).tree()
    return {"/".join(m.name for m in (*above, node.marker)) for node, above in walk(tree)}


def on_a_thread(work, name="Worker"):
    thread = threading.Thread(target=work, name=name)
    thread.start()
    thread.join()


def test_bytes_freed_within_the_frame_are_charged_to_their_script_alone(game):
    for kind in (Idler, Allocator):
        fl.GameObject().add_component(kind)
    game.step(20)
    for frame in game.profiler.frames[2:]:
        assert frame.marker("Allocator.update").allocated_bytes == pytest.approx(100_000, rel=0.01)
        assert frame.marker("Idler.update").allocated_bytes < 100
        assert frame.allocated_bytes == pytest.approx(100_000, rel=0.05)


def test_a_delay_is_charged_to_its_marker(game):
    fl.GameObject().add_component(Sleeper)
    for _ in range(3):
        fl.GameObject().add_component(Idler)
    game.step(3)
    frames = game.profiler.frames
    assert all(frame.time_ms >= frame.marker("Sleeper.update").time_ms >= 19 for frame in frames)
    assert min(frame.marker("Idler.update").time_ms for frame in frames) < 2
    assert frames[-1].marker("Idler.update").calls == 3
    assert frames[-1].categories["Scripts"] >= 19
    assert frames[-1].marker("Never.ran").calls == 0


def test_collections_agree_with_the_collectors_own_statistics(game):
    fl.GameObject().add_component(Cycler)
    game.step()
    game.profiler.frames.clear()
    before = gc.get_stats()
    game.step(200)
    after = gc.get_stats()
    counted = np.sum([frame.collections for frame in game.profiler.frames], axis=0).tolist()
    assert counted == [
        b["collections"] - a["collections"] for a, b in zip(before, after, strict=True)
    ]
    assert sum(counted) > 10
    freed = sum(b["collected"] - a["collected"] for a, b in zip(before, after, strict=True))
    assert sum(frame.freed_objects for frame in game.profiler.frames) == freed


def test_a_collection_is_shown_inside_the_code_that_caused_it(profiler, frame):
    with frame(), fl.profile("Tidy"):
        gc.collect(0)
    assert "Frame/Tidy/Collect generation 0" in paths(profiler)
    assert profiler.frames[-1].collections == (1, 0, 0)
    assert profiler.frames[-1].pause_ms > 0


@pytest.mark.parametrize("make", [np.empty, np.zeros, lambda n: np.empty(1).resize(n)])
def test_numpys_buffers_are_counted(profiler, frame, make):
    with frame(), fl.profile("Arrays"):
        make(50_000)
    assert profiler.frames[-1].marker("Arrays").allocated_bytes == pytest.approx(400_000, rel=0.01)


def test_a_marker_allocates_nothing(profiler, frame):
    def mark():
        with fl.profile("Outer"), fl.profile("Inner"):
            pass

    for _ in range(2):
        with frame():
            mark()
    assert profiler.frames[-1].marker("Outer").allocations == 0


def test_another_threads_allocations_stay_in_its_own_lane(profiler, frame):
    def work():
        with fl.profile("Load"):
            bytes(1_000_000), np.empty(125_000)

    with frame():
        on_a_thread(work, "Loader")
        on_a_thread(lambda: bytes(5_000_000))
    recorded = profiler.frames[-1]
    assert recorded.marker("Load").allocated_bytes == pytest.approx(2_000_000, rel=0.01)
    assert recorded.allocated_bytes < 100_000
    assert "Loader/Load" in paths(profiler)


def test_background_work_that_spans_frames_is_reported_when_it_ends(profiler, frame):
    entered, finish = threading.Event(), threading.Event()

    def work():
        with fl.profile("Long job"):
            entered.set()
            finish.wait()

    thread = threading.Thread(target=work)
    with frame():
        thread.start()
        entered.wait()
    finish.set()
    thread.join()
    with frame():
        pass
    assert [f.marker("Long job").calls for f in profiler.frames] == [0, 1]


def test_busy_threads_lose_no_marker(profiler, frame):
    def work():
        for _ in range(3000):
            with fl.profile("Job"):
                bytes(100)

    threads = [threading.Thread(target=work) for _ in range(4)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with frame():
            for thread in threads:
                thread.start()
        for _ in range(200):
            with frame():
                pass
        with frame():
            for thread in threads:
                thread.join()
    finally:
        sys.setswitchinterval(interval)
    jobs = [f.marker("Job") for f in profiler.frames]
    assert sum(job.calls for job in jobs) == 12_000
    assert sum(job.allocated_bytes for job in jobs) == pytest.approx(12_000 * 133, rel=0.001)


def test_short_lived_threads_reuse_lanes(profiler, frame):
    def work():
        with fl.profile("Job"):
            pass

    for _ in range(200):
        with frame():
            on_a_thread(work)
    assert len(profiler.frames.threads) < 100
    assert "Worker/Job" in paths(profiler)


def test_the_editors_work_is_never_the_games(profiler, frame, span):
    with frame():
        pass
    profiler.add_editor_time(7)
    with fl.profile("Between frames"):
        bytes(1_000_000)
    with frame(), span("Ship.update", "Scripts"), span("Console", "Editor"), span("Hidden"):
        bytes(1_000_000)
        time.sleep(0.05)
    recorded = profiler.frames[-1]
    assert recorded.editor_ms >= 56
    assert recorded.marker("Ship.update").time_ms <= recorded.time_ms < 40
    assert recorded.allocated_bytes < 10_000
    assert {"Between frames", "Hidden"}.isdisjoint(recorded.markers)


def test_an_exception_through_open_markers_leaves_the_frame_whole(profiler, frame, span):
    with frame():
        with pytest.raises(ZeroDivisionError), fl.profile("Outer"), span("Never ended"):
            _ = 1 / 0
        with span("After"):
            pass
        profiler.end()  # One too many.
        profiler.begin(marker("Left open", "Engine"))
    assert paths(profiler) == {
        "Frame",
        "Frame/Outer",
        "Frame/Outer/Never ended",
        "Frame/After",
        "Frame/Left open",
    }


def test_a_frame_that_never_ended_is_closed_by_the_next(profiler):
    profiler.begin_frame()
    profiler.begin_frame()
    profiler.end_frame()
    assert [frame.marker("Frame").calls for frame in profiler.frames] == [1, 1]


def test_a_with_block_around_a_yield_does_not_swallow_the_frame(profiler, frame, span):
    def routine():
        with fl.profile("Waiting"):
            yield

    running = routine()
    for _ in range(2):
        with frame():
            with span("Coroutines"):
                next(running, None)
            with span("Later"):
                pass
        assert {"Frame/Coroutines", "Frame/Later"} <= paths(profiler)


def test_profile_decorates_functions_and_coroutines(profiler, frame):
    @fl.profile
    def plain(x):
        return x + 1

    @fl.profile("Named")
    def routine():
        try:
            yield (yield "first")
        except KeyError:
            return "caught"

    running = routine()
    with frame():
        assert plain(1) == 2
        assert (next(running), running.send("echo")) == ("first", "echo")
        with pytest.raises(StopIteration, match="caught"):
            running.throw(KeyError())
    assert profiler.frames[-1].marker(plain.__qualname__).calls == 1
    assert profiler.frames[-1].marker("Named").calls == 3
    with pytest.raises(TypeError, match="takes a name"):
        fl.profile(3)


def test_recursion_is_counted_once_however_deep(profiler, frame):
    @fl.profile("Dive")
    def dive(depth):
        return dive(depth - 1) if depth else len(bytes(1_000_000))

    with frame():
        dive(99)
    recorded = profiler.frames[-1]
    assert recorded.marker("Dive").allocated_bytes == pytest.approx(1_000_000, rel=0.05)
    assert recorded.marker("Dive").calls + recorded.dropped == 100
    assert recorded.dropped == 100 - (native.MAX_DEPTH - 1)


def test_a_flood_of_markers_is_counted_and_pushes_out_nothing_around_it(profiler, frame, span):
    with frame():
        with span("Flood"):
            for _ in range(50_000):
                with fl.profile("Drop"):
                    pass
        with span("After"):
            pass
    recorded = profiler.frames[-1]
    assert recorded.dropped > 0
    assert recorded.marker("Drop").calls + recorded.dropped == 50_000
    assert paths(profiler) == {"Frame", "Frame/Flood", "Frame/Flood/Drop", "Frame/After"}


def test_counters_add_up_within_a_frame_and_are_bounded(profiler, frame):
    with frame():
        fl.profile_count("Hits")
        fl.profile_count("Hits", 2)
    with frame():
        for number in range(MAX_COUNTERS + 5):
            fl.profile_count(f"Counter {number}")
    assert [f.counters["Hits"] for f in profiler.frames] == [3, 0]
    assert profiler.frames[-1].counters["Process bytes"] > 1e6
    assert profiler.frames[-1].dropped == 7


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 1e300])
def test_a_counter_refuses_what_cannot_be_charted(profiler, frame, value):
    with frame(), pytest.raises(ValueError, match="Speed"):
        fl.profile_count("Speed", value)


def test_history_is_bounded_and_old_frames_keep_their_figures(profiler, frame):
    assert profiler.frames.capacity >= 10_000
    profiler.frames = History(capacity=50, span_room=10 * SPAN.itemsize)
    for _ in range(120):
        with frame():
            bytes(10_000)
    frames = profiler.frames
    assert [f.number for f in frames] == list(range(70, 120))
    assert [f.dropped for f in frames] == [1] * 40 + [0] * 10
    assert all(f.allocated_bytes > 10_000 for f in frames)


def test_nothing_is_recorded_while_disabled(game):
    game.step(2)
    game.profiler.enabled = False
    game.step(5)
    game.profiler.enabled = True
    game.step()
    assert len(game.profiler.frames) == 3


def test_two_games_record_their_own_frames(game):
    fl.GameObject().add_component(Allocator)
    with fl.Game() as other:
        other.profiler.enabled = True
        for _ in range(3):
            game.step()
            other.step()
    assert [f.marker("Allocator.update").calls for f in game.profiler.frames] == [1] * 3
    assert [f.marker("Allocator.update").calls for f in other.profiler.frames] == [0] * 3


@pytest.mark.parametrize("steps", ["T+t+", "+T+t+", "+T-+t+", "+T-t+", "T+-t+", "T+tT+t-+"])
def test_counting_survives_tracemalloc_coming_and_going(profiler, frame, steps):
    try:
        for step in steps:
            if step in "Tt":
                (tracemalloc.start if step == "T" else tracemalloc.stop)()
                continue
            profiler.enabled = step == "+"
            with frame():
                bytes(100_000), [None] * 12_500
            if step == "+":
                assert profiler.frames[-1].allocated_bytes == pytest.approx(200_000, rel=0.02)
    finally:
        tracemalloc.stop()


def test_a_process_exits_cleanly_in_mid_frame_with_threads_and_tracemalloc():
    script = """
import sys, threading, tracemalloc
import footlight.profiling as profiling
assert not {"numba", "PySide6", "psutil"} & set(sys.modules)
import numpy as np
profiler = profiling.Profiler()
profiler.enabled = True
profiler.begin_frame()
kept = np.ones(100_000)
tracemalloc.start()
def churn():
    while True:
        with profiling.profile("Churn"):
            [np.zeros(10) for _ in range(10)]
threading.Thread(target=churn, daemon=True).start()
profiler.end_frame()
profiler.begin_frame()
"""
    done = subprocess.run(
        [sys.executable, "-X", "dev", "-c", script], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
