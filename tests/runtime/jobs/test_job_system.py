"""Scripts' jobs: order, errors, balance, lanes, and the same result on any number of threads."""

import hashlib
import math
import threading
import time

import numpy as np
import pytest

import footlight as fl
from footlight.hot_reload import ScriptReloader
from footlight.jobs import threads
from footlight.jobs.interrupts import interrupt
from footlight.world import job_system

pytestmark = pytest.mark.usefixtures("running_game")
PATIENCE = 10


@fl.job
def wave(x):
    return math.sin(x) * x


@fl.job
def smooth(start, stop, source, result):
    for i in range(start, stop):
        result[i] = wave(source[i]) + source[i - 1]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def fail(message="broken"):
    raise ValueError(message)


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_job_runs_with_nobody_waiting_and_gives_its_result(count):
    with fl.Jobs.use_threads(count):
        handle = fl.Jobs.schedule(pow, 2, 10)
        until(lambda: handle.is_completed)
    assert handle.complete() == handle.complete() == 1024


def test_with_one_thread_a_job_runs_on_the_callers():
    with fl.Jobs.use_threads(1):
        handle = fl.Jobs.schedule(threading.current_thread)
        assert handle.is_completed and handle.complete() is threading.current_thread()


def test_a_job_is_not_lost_to_a_worker_that_is_leaving(monkeypatch):
    monkeypatch.setattr(threads, "_IDLE_SECONDS", 0.001)
    for _ in range(100):
        handle = fl.Jobs.schedule(int)
        until(lambda: handle.is_completed)  # noqa: B023


@pytest.mark.parametrize("count", [1, 2, 5])
def test_any_graph_runs_each_job_once_after_those_it_needs(count):
    random, order, handles, needs = np.random.default_rng(count), [], [], []
    with fl.Jobs.use_threads(count):
        for number in range(300):
            needs.append(random.integers(0, number, 3).tolist() if number > 5 else [])
            after = [handles[each] for each in needs[-1]]
            handles.append(fl.Jobs.schedule(order.append, number, after=after))
        fl.Jobs.combine(*handles).complete()
    assert sorted(order) == list(range(300))
    assert all(order.index(a) < order.index(b) for b in range(300) for a in needs[b])


def test_a_long_chain_needs_no_recursion():
    gate = threading.Event()
    handle = fl.Jobs.schedule(lambda: gate.wait(PATIENCE) and fail())
    for _ in range(3000):
        handle = fl.Jobs.schedule(int, after=handle)
    gate.set()
    with pytest.raises(ValueError, match="broken"):
        handle.complete()


def test_independent_jobs_run_side_by_side():
    meeting = threading.Barrier(2, timeout=PATIENCE)
    with fl.Jobs.use_threads(2):
        first, second = fl.Jobs.schedule(meeting.wait), fl.Jobs.schedule(meeting.wait)
        assert {second.complete(), first.complete()} == {0, 1}


def test_waiting_for_several_works_on_whichever_is_free():
    meeting = threading.Barrier(2, timeout=PATIENCE)
    with fl.Jobs.use_threads(2):
        first = fl.Jobs.schedule(meeting.wait)
        until(lambda: meeting.n_waiting)
        fl.Jobs.combine(first, fl.Jobs.schedule(meeting.wait)).complete()


def test_a_job_can_wait_for_jobs_of_its_own():
    cells = np.zeros(100)

    def fill(start, stop):
        cells[start:stop] += 1

    with fl.Jobs.use_threads(2):
        handle = fl.Jobs.schedule(lambda: fl.Jobs.schedule_for(fill, 100).complete())
        until(lambda: handle.is_completed)
    assert (cells == 1).all()


def test_an_error_reaches_the_caller_and_stops_the_jobs_after_it(running_game):
    ran = []
    later = fl.Jobs.schedule(ran.append, 1, after=fl.Jobs.schedule(fail))
    until(lambda: later.is_completed)
    running_game.step(2)
    with pytest.raises(ValueError, match="broken"):
        later.complete()
    assert not ran


def test_an_error_that_nobody_can_ask_for_is_logged_once_at_its_line(running_game):
    first = fl.Jobs.schedule(fail)
    fl.Jobs.schedule(int, after=first)
    fl.Jobs.schedule(int, after=first)
    del first
    until(lambda: running_game.step() or running_game.errors)
    running_game.step(3)
    error = running_game.errors.pop()
    assert "broken (in Job fail)" in error and error.line == fail.__code__.co_firstlineno + 1


@pytest.mark.parametrize("count", [1, 3])
def test_the_earliest_piece_that_fails_is_the_one_reported(count):
    def work(start, stop):
        time.sleep(0.02 if start == 5 else 0.001)
        if start >= 5:
            fail(f"piece {start}")

    with fl.Jobs.use_threads(count), pytest.raises(ValueError, match="piece 5"):
        fl.Jobs.parallel_for(work, 50, batch=1)


@pytest.mark.parametrize(("count", "batch"), [(0, None), (1, None), (65, None), (10, 3), (5, 99)])
def test_pieces_cover_the_range_once(count, batch):
    pieces = []
    fl.Jobs.parallel_for(lambda *piece: pieces.append(piece), count, batch=batch)
    assert [i for piece in sorted(pieces) for i in range(*piece)] == list(range(count))
    assert all(0 < stop - start <= (batch or 2) for start, stop in pieces)


def test_a_slow_piece_leaves_all_the_rest_to_the_other_thread():
    done = []

    def work(start, stop):
        time.sleep(0.001)
        if start == 1:
            until(lambda: len(done) == 39)
        done.append(start)

    with fl.Jobs.use_threads(2):
        fl.Jobs.parallel_for(work, 40, batch=1)
    assert done[-1] == 1


def test_small_work_stays_on_the_calling_thread(monkeypatch):
    monkeypatch.setattr("footlight.jobs.graph.perf_counter", lambda: 0.0)
    threads.stop_workers()
    before = threading.active_count()
    with fl.Jobs.use_threads(4):
        fl.Jobs.parallel_for(lambda start, stop: None, 1000)
    assert threading.active_count() == before


def test_a_native_job_matches_python_and_checks_its_indexes():
    source, result, expected = np.arange(1000.0), np.zeros(1000), np.zeros(1000)
    fl.Jobs.parallel_for(smooth, 1000, source, result)
    smooth.__wrapped__(0, 1000, source, expected)
    assert np.allclose(result, expected) and wave(1.0) == pytest.approx(math.sin(1))
    assert wave(np.float32(1)) != wave(1.0) == wave(1)
    with pytest.raises(IndexError, match="in the job smooth"):
        fl.Jobs.parallel_for(smooth, 1001, source, result)


def test_what_cannot_be_compiled_names_its_line():
    @fl.job
    def peek(count):
        total = count + 1
        return total + fl.GameObject.find("Ship").transform.x

    with pytest.raises(fl.FootlightError, match="The job peek cannot be compiled") as caught:
        fl.Jobs.schedule(peek, 1).complete()
    assert caught.value.line == peek.__wrapped__.__code__.co_firstlineno + 3
    assert len(str(caught.value)) < 500
    with pytest.raises(fl.FootlightError, match="numbers and numpy arrays"):
        wave(fl.GameObject())


def played_state(thread_count):
    """A hash of jobs' results, every pose and the picture, after some frames of a busy game."""

    class Stirrer(fl.Behaviour):
        def update(self):
            def add_up(start, stop):
                sums[start // 500] = result[start:stop].sum()

            first = fl.Jobs.schedule_for(smooth, len(values), values, result)
            fl.Jobs.parallel_for(add_up, len(values), batch=500, after=first)
            values[:] = result % 7 + sums.sum() % 1
            crowd.set(fl.Transform, local_position=values.reshape(-1, 2) - 4)

    values, result, sums = np.linspace(0, 9, 80_000), np.zeros(80_000), np.zeros(160)
    with fl.Jobs.use_threads(thread_count), fl.Game() as game:
        fl.GameObject("Camera").add_component(fl.Camera)
        dot = fl.GameObject("Dot")
        dot.transform.local_scale = (0.05, 0.05)
        dot.add_component(fl.SpriteRenderer, sprite=fl.Sprite.circle(), color=(1, 0.5, 0, 0.3))
        crowd = fl.instantiate_many(dot, 40_000)
        fl.GameObject("Sparks").add_component(fl.ParticleSystem, seed=1, rate_over_time=5000)
        fl.GameObject("Stirrer").add_component(Stirrer)
        game.step(5)
        picture, entities = game.render(640, 480), game.world.entities
        assert not game.errors and len(np.unique(picture)) > 50
        parts = values, entities.poses[: entities.count], picture
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()


def test_the_state_is_the_same_at_any_thread_count():
    assert len({played_state(count) for count in (1, 2, 3, 8)}) == 1


def test_workers_have_lanes_in_the_timeline(running_game):
    meeting = threading.Barrier(2, timeout=PATIENCE)

    def meet(start, stop):
        meeting.wait()

    class Caller(fl.Behaviour):
        def update(self):
            fl.Jobs.parallel_for(meet, 2)

    fl.GameObject().add_component(Caller)
    running_game.profiler.enabled = True
    with fl.Jobs.use_threads(2):
        running_game.step()
    frames = running_game.profiler.frames
    lanes = {frames.threads[lane] for lane in frames[-1].spans["thread"].tolist()}
    assert lanes == {"MainThread", "footlight-job-1"}


def test_the_end_of_a_game_drops_waiting_jobs_and_breaks_a_stuck_one(monkeypatch):
    monkeypatch.setattr(job_system, "GRACE_SECONDS", 0.05)
    ran, said = [], []

    def forever():
        ran.append(threading.current_thread())
        while True:
            time.sleep(0.001)

    with fl.Game() as game:
        game.log.listeners.append(said.append)
        fl.Jobs.schedule(ran.append, "later", after=fl.Jobs.schedule(forever))
        until(lambda: ran)
    assert len(ran) == 1 and not ran[0].is_alive()
    assert "forever was still running" in said[-1]


@fl.job
def spin(state):
    state[0] = 1
    while state[1] >= 0:
        state[1] = (state[1] + 1) % 7


@fl.job
def spin_within(start, stop, state):
    spin(state)


def test_the_end_of_a_game_breaks_a_native_loop_that_never_ends(monkeypatch):
    monkeypatch.setattr(job_system, "GRACE_SECONDS", 0.05)
    state = np.zeros(2, np.int64)
    with fl.Jobs.use_threads(2), fl.Game():
        handle = fl.Jobs.schedule(spin_within, 0, 1, state)
        until(lambda: state[0])
        interrupt()  # With nothing pending, it goes on.
        time.sleep(0.02)
        assert not handle.is_completed
    assert not any(each.name.startswith("footlight-job") for each in threading.enumerate())


def test_a_failure_that_is_still_held_is_logged_when_the_game_ends():
    with fl.Game() as game:
        handle = fl.Jobs.schedule(fail)
        until(lambda: handle.is_completed)
        game.step()
        assert not game.errors
    assert "broken" in game.errors[0]


def test_a_job_follows_its_script_and_is_cached_by_content(folder, monkeypatch):
    script = """
        import numpy as np
        FACTOR = {}
        @fl.job
        def scale(start, stop, values):
            for i in range(start, stop):
                values[i] = np.empty(FACTOR).size
        class Actor(fl.Behaviour):
            def update(self):
                self.values = np.zeros(10)
                fl.Jobs.parallel_for(scale, 10, self.values)
    """
    folder.actor("Actor")

    def result():
        game.step()
        assert not game.errors
        return set(fl.GameObject.find("Actor").get_component("Actor").values)

    folder.script("actor.py", script.format(2))
    with fl.Game(folder.root) as game:
        assert result() == {2}
        folder.script("actor.py", script.format(30))
        game.world.service(ScriptReloader).reload()
        assert result() == {30}
    monkeypatch.setattr("numba.core.compiler.compile_extra", None)
    with fl.Game(folder.root) as game:
        assert result() == {30}


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: fl.Jobs.schedule(None), "Leave out the brackets"),
        (lambda: fl.Jobs.schedule(int, after=int), "after handles"),
        (lambda: fl.Jobs.parallel_for(print, np.zeros(3)), "comes a count"),
        (lambda: fl.Jobs.parallel_for(print, 3, batch=0), "1 or more"),
        (lambda: fl.Jobs.use_threads(0).__enter__(), "from 1 to 8"),
        (lambda: fl.job(fl.Behaviour), "on a function"),
    ],
)
def test_mistakes_are_explained(work, message):
    with pytest.raises((TypeError, ValueError), match=message):
        work()


def test_a_job_refuses_a_list_whose_changes_would_be_lost():
    @fl.job
    def fill(start, stop, items):
        for i in range(start, stop):
            items[i] = 1

    with pytest.raises(fl.FootlightError, match=r"given a list\. Give it np\.array"):
        fl.Jobs.parallel_for(fill, 3, [0, 0, 0])


def test_a_job_changes_numbas_tables_only_under_its_lock(monkeypatch):
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.cpu import CPUContext

    refresh, locked = CPUContext.refresh, []

    def watched(context):
        locked.append(global_compiler_lock.is_locked())
        refresh(context)

    @fl.job
    def twice(number):
        return 2 * number

    monkeypatch.setattr(CPUContext, "refresh", watched)
    assert twice(4) == 8
    assert locked and all(locked)
