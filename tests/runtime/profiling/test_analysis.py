import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import footlight as fl
from footlight.profiling import Profiler
from footlight.profiling.analysis import Spans, Statistics, compare, flatten, spikes, walk
from footlight.profiling.budgets import Budgets, MarkerBudget, check_budgets

NAMES = st.sampled_from("ABC")
CALLS = st.recursive(st.just([]), lambda inner: st.lists(st.tuples(NAMES, inner), max_size=3))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(CALLS, min_size=1, max_size=3))
def test_any_nesting_gives_the_right_tree_and_its_parts_add_up(frames):
    expected = {}

    def run(calls, path):
        for name, inner in calls:
            expected[*path, name] = expected.get((*path, name), 0) + 1
            with fl.profile(name):
                bytes(1000)
                run(inner, (*path, name))

    profiler = Profiler()
    profiler.enabled = True
    for calls in frames:
        profiler.begin_frame()
        run(calls, ("Frame",))
        profiler.end_frame()
    profiler.close()
    tree = Spans(profiler.frames).tree()
    found = {
        (*(m.name for m in above), node.marker.name): round(node.calls * len(frames))
        for node, above in walk(tree)
        if node.marker.name in "ABC"
    }
    assert found == expected
    flat = flatten(tree)
    history = profiler.frames
    assert sum(n.self_ms for n in flat) == pytest.approx(history.figure("time_ms").mean())
    assert sum(n.self_bytes for n in flat) == pytest.approx(
        history.figure("allocated_bytes").mean()
    )
    for node in flat:
        sizes = [frame.marker(node.marker.name).allocated_bytes for frame in history]
        assert node.allocated_bytes == pytest.approx(np.mean(sizes))


def test_phases_are_the_markers_directly_inside_the_frame(profiler, frame, span):
    for _ in range(2):
        with frame(), span("Update"), span("Ship.update"):
            time.sleep(0.002)
    phases = Spans(profiler.frames).phases()
    assert list(phases) == ["Update"]
    assert phases["Update"].tolist() == [f.marker("Update").time_ms for f in profiler.frames]


def test_percentiles():
    found = Statistics.of(np.arange(101.0))
    assert (found.median, found.p95, found.p99, found.worst) == (50, 95, 99, 100)


def test_a_slow_frame_is_a_spike(profiler, frame):
    for number in range(20):
        with frame():
            if number == 13:
                time.sleep(0.02)
    assert 13 in spikes(profiler.frames)
    assert len(spikes(profiler.frames)) < 5


def test_a_comparison_puts_the_greatest_change_first(profiler, frame, span):
    with frame(), span("Old"):
        pass
    with frame(), span("New"):
        time.sleep(0.05)
    (before, after), *rest = compare(*(Spans(profiler.frames, range(n, n + 1)) for n in (0, 1)))
    assert (after.marker.name, before.calls, after.calls) == ("New", 0, 1)
    assert {pair[0].marker.name for pair in rest} == {"Old", "Frame"}


def test_budgets_skip_the_warm_up_and_name_what_never_ran(profiler, frame, span):
    for number in range(30):
        with frame(), span("Ship.update", calls=4):
            bytes(5_000_000 if number < 10 else 50_000)
            fl.profile_count("Enemies", 12)
    budgets = Budgets(
        allocated_bytes=60_000,
        allocations=0,
        collections=0,
        markers={
            "Ship.update": MarkerBudget(allocated_bytes=40_000, calls=4),
            "Ship.updat": MarkerBudget(time_ms=1),
        },
        counters={"Enemies": 11},
    )
    verdicts = {verdict.name: verdict for verdict in check_budgets(profiler.frames, budgets)}
    assert {name: verdict.broken for name, verdict in verdicts.items()} == {
        "allocated_bytes": False,
        "allocations": True,
        "collections": False,
        "Ship.update allocated_bytes": True,
        "Ship.update calls": False,
        "Ship.updat time_ms": True,
        "Enemies": True,
    }
    assert "Did you mean Ship.update?" in verdicts["Ship.updat time_ms"].text
