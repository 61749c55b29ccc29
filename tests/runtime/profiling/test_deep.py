import sys
import time

import pytest

import footlight as fl
from footlight.profiling.deep import DeepProfile
from footlight.profiling.report import source_line


def nothing():
    pass


def wait():
    time.sleep(0.01)


def dive(depth):
    return dive(depth - 1) if depth else bytes(30_000)


class Worker(fl.Behaviour):
    def update(self):
        bytes(100_000)
        wait()
        for _ in range(100):
            nothing()
        self.transform.x += 1
        dive(5)

    def late_update(self):
        bytes(70_000)
        with fl.profile("Block"):
            bytes(20_000)
        bytes(70_000)


class Failing(fl.Behaviour):
    def update(self):
        bytes(10_000)
        raise RuntimeError("planted")


def trace(game, kind, name):
    fl.GameObject().add_component(kind)
    game.step()
    tracer = sys.gettrace()
    with DeepProfile(game.profiler, name) as deep:
        game.step(4)
        assert sys.gettrace() is tracer
    game.step()
    assert deep.frames == 4
    lines = {source_line(c): c for function in deep.functions for c in function.lines.values()}
    return {function.function: function for function in deep.functions}, lines


def test_bytes_and_time_are_charged_to_their_lines(game):
    functions, lines = trace(game, Worker, "Worker.update")
    assert set(functions) == {"Worker.update", "wait", "nothing", "dive"}
    assert lines["bytes(100_000)"].allocated_bytes == pytest.approx(400_000, rel=0.01)
    assert lines["wait()"].time_ms >= lines["time.sleep(0.01)"].self_ms >= 38
    assert lines["wait()"].self_ms < lines["wait()"].time_ms / 2
    assert lines["nothing()"].hits == functions["nothing"].hits == 400
    assert functions["dive"].allocated_bytes == pytest.approx(120_000, rel=0.02)


def test_tracing_charges_none_of_its_own_allocations(game):
    _, lines = trace(game, Worker, "Worker.update")
    assert abs(lines["nothing()"].allocated_bytes) < 400
    untraced, traced = (game.profiler.frames[n].marker("Worker.update") for n in (-1, -2))
    assert traced.allocated_bytes == pytest.approx(untraced.allocated_bytes, abs=1500)


def test_a_with_block_is_traced_without_the_code_around_it(game):
    _, lines = trace(game, Worker, "Block")
    assert lines["bytes(20_000)"].allocated_bytes == pytest.approx(80_000, rel=0.01)
    assert "bytes(70_000)" not in lines


def test_a_script_that_raises_is_still_broken_down(game):
    functions, lines = trace(game, Failing, "Failing.update")
    assert functions["Failing.update"].hits == 4
    assert lines["bytes(10_000)"].allocated_bytes == pytest.approx(40_000, rel=0.02)
    assert len(game.errors) == 6


class Patient(fl.Behaviour):
    def start(self):
        self.start_coroutine(self.routine())

    def routine(self):
        while True:
            bytes(40_000)
            yield


def test_a_coroutine_has_a_marker_and_can_be_traced(game):
    _, lines = trace(game, Patient, "Patient.routine")
    assert lines["bytes(40_000)"].allocated_bytes == pytest.approx(160_000, rel=0.01)
    last = game.profiler.frames[-1]
    assert last.marker("Patient.routine").allocated_bytes == pytest.approx(40_000, rel=0.05)
    assert last.counters["Coroutines"] == 1
