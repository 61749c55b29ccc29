"""What profiling costs: recording, counting allocations, a marker, and the open panel."""

import gc
import shutil
import tempfile
import time
import tracemalloc
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

import numpy as np
import workloads
from harness import Row, interleave, timed
from PySide6.QtCore import QEventLoop, QTimer

import footlight as fl
from footlight import jobs
from footlight.profiling import Profiler
from footlight.profiling.frames import HISTORY_FRAMES
from footlight.render import Renderer
from footlight_editor import Editor
from footlight_editor.panels.profiler.series import CHARTS, SHOWN_AT_FIRST

LAB = Path(__file__).parents[2] / "projects" / "profiler_lab"


def run(options):
    jobs.warm_up()
    for case in (recording, counting, markers, idle, panel):
        if options.wants(case.__name__):
            yield from case(options.rounds)


def drawing(game):
    target = np.empty((workloads.HEIGHT, workloads.WIDTH), np.uint32)
    return partial(game.tick, workloads.STEP, partial(game.world.service(Renderer).draw, target))


@contextmanager
def recorded_frame(profiler):
    profiler.enabled = True
    profiler.begin_frame()
    yield
    profiler.end_frame()
    profiler.enabled = False


def recording(rounds):
    for name, vectors in (("10,000 scripts", False), ("10,000 scripts with Vec2", True)):
        with fl.Game() as game:
            workloads.scripts(workloads.Stage(), 10_000, vectors=vectors)
            frame = drawing(game)

            def frames(enabled, game=game, frame=frame):
                game.profiler.enabled = enabled
                frame()
                return timed(frame, 15)

            frames(False)
            times = interleave({"on": partial(frames, True), "off": partial(frames, False)}, rounds)
            script = "VectorBouncer" if vectors else "Bouncer"
            assert game.profiler.frames[-1].marker(f"{script}.update").calls == 10_000
        target = None if vectors else 1.05
        yield Row(f"A recorded frame of {name}", times["on"], "not recorded", times["off"], target)


def allocate():
    for number in range(1000, 21_000):
        [str(number), {"key": number + 1}, bytes(40), (number, [number])]


@contextmanager
def traced():
    tracemalloc.start()
    yield
    tracemalloc.stop()


def counting(rounds):
    profiler = Profiler()

    def under(context):
        with context():
            return timed(allocate, 5)

    contexts = {"plain": nullcontext, "ours": partial(recorded_frame, profiler), "theirs": traced}
    times = interleave({name: partial(under, each) for name, each in contexts.items()}, rounds)
    assert profiler.frames[-1].allocations > 5 * 20_000 * 4
    ours, theirs = (
        np.subtract(times[name], times["plain"]).tolist() for name in ("ours", "theirs")
    )
    yield Row("Allocation-heavy code, counted", times["ours"], "not counted", times["plain"])
    yield Row("What counting adds to it", ours, "what tracemalloc adds", theirs, 0.25)


def markers(rounds):
    profiler, count = Profiler(), 10_000

    def mark():
        for _ in range(count):
            with fl.profile("Marker"):
                pass

    def recorded():
        with recorded_frame(profiler):
            return timed(mark) * 1000 / count

    times = interleave({"on": recorded, "off": lambda: timed(mark) * 1000 / count}, rounds)
    assert profiler.frames[-1].marker("Marker").calls == count
    yield Row("`with fl.profile(...)`, recorded", times["on"], target=1, unit="µs")
    yield Row("`with fl.profile(...)`, not recorded", times["off"], unit="µs")


def idle(rounds):
    with fl.Game() as game:
        stage = workloads.Stage()
        for x, y, _, _ in workloads.start_states(100):
            stage.dot(x, y)
        game.profiler.enabled = True
        frame = drawing(game)
        frame()
        while gc.collect():  # What earlier cases left can take more than one pass.
            pass
        timed(frame, 1000)
        found = gc.collect() + sum(each.freed_objects for each in game.profiler.frames[-1000:])
    yield Row("Cyclic garbage of 1,000 idle frames", [found], target=0, unit="objects")


def busy_share(seconds=1.0):
    """The percentage of the time for which the main thread works."""
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    began, worked = time.perf_counter(), time.thread_time()
    loop.exec()
    return 100 * (time.thread_time() - worked) / (time.perf_counter() - began)


def panel(rounds):
    with (
        tempfile.TemporaryDirectory() as folder,
        Editor(shutil.copytree(LAB, Path(folder, "lab"))) as editor,
    ):
        editor.window.resize(1366, 768)
        editor.run("file.open_scene", path="assets/cycles.scene")
        profiler = editor.show_panel("profiler")
        editor.run("play.start")

        def with_panel(name):
            editor.show_panel(name)
            busy_share(0.2)
            before = editor.game.profiler.frames.end
            share = busy_share()
            assert editor.game.profiler.frames.end - before > 45, "The game fell behind 60 FPS."
            return share

        def added():
            shares = interleave(
                {n: partial(with_panel, n) for n in ("profiler", "console")}, rounds
            )
            return np.subtract(shares["profiler"], shares["console"]).tolist()

        profiler.charts.choose(SHOWN_AT_FIRST)
        yield Row("The open panel's share of a 60 FPS second", added(), target=10, unit="%")
        editor.game.step(HISTORY_FRAMES)
        profiler.charts.choose(list(CHARTS))
        profiler.session.zoom(1000, 0)
        what = f"The same with every chart, over {len(profiler.session.view):,} frames"
        yield Row(what, added(), target=10, unit="%")
