"""The rules of coroutines, in Unity's order of telling them."""

from concurrent.futures import Future

import pytest

import footlight as fl
from footlight.scripting import Scheduler


class Host(fl.Behaviour):
    pass


@pytest.fixture
def game(running_game):
    return running_game


@pytest.fixture
def host(game):
    return fl.GameObject("Host").add_component(Host)


def noting(log, *waits):
    """Notes the frame after each wait."""
    for wait in waits:
        yield wait
        log.append(fl.Time.frame_count)


def forever(log):
    try:
        while True:
            yield
            log.append("tick")
    finally:
        log.append("finally")


def test_the_body_runs_at_once_up_to_its_first_yield(host):
    log = []

    def routine():
        log.append("before")
        yield
        log.append("after")

    handle = host.start_coroutine(routine())
    assert log == ["before"]
    assert isinstance(handle, fl.Coroutine) and not handle.done


@pytest.mark.parametrize("yielded", [None, 7, "anything"])
def test_a_bare_yield_in_start_resumes_next_frame_between_update_and_late_update(game, yielded):
    log = []

    class Script(fl.Behaviour):
        def start(self):
            yield yielded
            log.append("resumed")

        def update(self):
            log.append("update")

        def late_update(self):
            log.append("late")

    fl.GameObject().add_component(Script)
    game.step(2)
    assert log == ["update", "late", "update", "resumed", "late"]


@pytest.mark.parametrize(("seconds", "frame"), [(0.5, 30), (0.51, 31), (0, 1), (-1, 1)])
def test_wait_for_seconds_ends_on_the_first_frame_by_which_it_has_passed(
    game, host, seconds, frame
):
    log = []
    host.start_coroutine(noting(log, fl.WaitForSeconds(seconds)))
    game.step(40)
    assert log == [frame]


def test_waits_in_a_row_keep_time_and_a_zero_wait_costs_a_frame(game, host):
    log = []
    host.start_coroutine(noting(log, *[fl.WaitForSeconds(0.15)] * 3, fl.WaitForSeconds(0)))
    game.step(40)
    assert log == [9, 18, 27, 28]


def test_a_long_frame_does_not_use_up_a_wait_that_began_in_it(game, host):
    log = []
    host.start_coroutine(noting(log, None, fl.WaitForSeconds(0.2)))
    game.step(1, 0.05)
    game.step(1, 0.3)  # The frame that yielded turns out to have been long.
    game.step(5, 0.05)
    assert log == [1, 5]


def test_time_scale_governs_scaled_waits_only(game, host):
    scaled, real, frames, reused = [], [], [], fl.WaitForSecondsRealtime(0.1)
    host.start_coroutine(noting(scaled, fl.WaitForSeconds(0.1)))
    host.start_coroutine(noting(real, reused, reused))
    host.start_coroutine(noting(frames, None))
    fl.Time.time_scale = 0
    game.step(20)
    assert (scaled, real, frames) == ([], [6, 12], [1])
    fl.Time.time_scale = 0.5
    game.step(20)
    assert scaled == [32]


def test_wait_for_fixed_update_resumes_after_the_next_step_even_in_the_same_frame(game):
    log = []

    class Script(fl.Behaviour):
        def start(self):
            for _ in range(3):
                yield fl.WaitForFixedUpdate()
                log.append(f"resumed {fl.Time.frame_count}")

        def fixed_update(self):
            log.append("fixed")

        def update(self):
            log.append("update")

    fl.GameObject().add_component(Script)
    game.step(1, 0.04)
    game.step(1, 0.01)
    game.step(1, 0.01)
    first = ["fixed", "resumed 1", "fixed", "resumed 1", "update"]
    assert log == [*first, "update", "fixed", "resumed 3", "update"]


def test_end_of_frame_comes_after_drawing_and_once_a_frame(game, host):
    log = []
    host.start_coroutine(noting(log, None, fl.WaitForEndOfFrame(), fl.WaitForEndOfFrame()))
    game.tick(0.01, draw=lambda: log.append("draw"))
    game.step()
    assert log == [1, "draw", 1, 2]


class FromFrame(fl.CustomYieldInstruction):
    def __init__(self, frame):
        self.frame, self.polls = frame, 0

    @property
    def keep_waiting(self):
        self.polls += 1
        return fl.Time.frame_count < self.frame


def test_conditions_are_polled_at_the_yield_and_then_once_a_frame(game, host):
    log, custom = [], FromFrame(9)
    until = fl.WaitUntil(lambda: fl.Time.frame_count >= 3)
    during = fl.WaitWhile(lambda: fl.Time.frame_count < 5)
    host.start_coroutine(noting(log, fl.WaitUntil(lambda: True), until, during, until, custom))
    assert log == [0]
    game.step(12)
    assert log == [0, 3, 5, 5, 9]
    assert custom.polls == 5


@pytest.mark.parametrize("by_handle", [False, True])
@pytest.mark.parametrize(
    ("waits", "frame"), [((), 0), ((None, None), 2), ((fl.WaitForEndOfFrame(),), 1)]
)
def test_a_parent_goes_on_with_the_result_as_its_child_ends(game, host, by_handle, waits, frame):
    log = []

    def child():
        log.append("child")
        yield from waits
        return 42

    def parent():
        result = yield host.start_coroutine(child()) if by_handle else child()
        log.append((result, fl.Time.frame_count))
        return "done"

    handle = host.start_coroutine(parent())
    assert log[0] == "child"
    game.step(3)
    assert log == ["child", (42, frame)]
    assert (handle.done, handle.result) == (True, "done")


def test_a_long_chain_of_waiting_coroutines_ends_in_one_frame(game, host):
    log, last = [], None
    for _ in range(3000):
        last = host.start_coroutine(noting(log, last))
    game.step()
    assert log == [1] * 3000


def test_a_future_gives_its_result_or_raises(game, host):
    good, bad, log = Future(), Future(), []

    def routine():
        log.append((yield good))
        try:
            yield bad
        except KeyError as error:
            log.append(error.args)

    host.start_coroutine(routine())
    game.step(2)
    assert log == []
    good.set_result("level")
    bad.set_exception(KeyError("k"))
    game.step()
    assert log == ["level", ("k",)]


def test_disabling_the_script_does_not_stop_or_refuse_coroutines(game, host):
    log = []
    host.start_coroutine(noting(log, None))
    host.enabled = False
    host.start_coroutine(noting(log, None))
    game.step()
    assert log == [1, 1]


@pytest.mark.parametrize("enabled", [True, False])
@pytest.mark.parametrize("how", ["object off", "parent off", "script gone", "object gone"])
def test_deactivating_or_destroying_stops_them_for_good(game, host, how, enabled):
    log, parent = [], fl.GameObject()
    host.game_object.set_parent(parent)
    handle = host.start_coroutine(forever(log))
    host.enabled = enabled
    target = {"parent off": parent, "script gone": host}.get(how, host.game_object)
    if how.endswith("off"):
        target.set_active(False)
        target.set_active(True)
    else:
        fl.destroy(target)
    assert log == ["finally"] and handle.done
    game.step(2)
    assert log == ["finally"]


def test_a_coroutine_belongs_to_the_script_that_started_it(game, host):
    class Other(fl.Behaviour):
        def routine(self):
            yield from forever([])

    other = fl.GameObject().add_component(Other)
    mine, theirs = host.start_coroutine(other.routine()), other.start_coroutine("routine")
    other.game_object.set_active(False)
    assert (mine.done, theirs.done) == (False, True)


def test_starting_on_an_inactive_object_logs_its_name_and_starts_nothing(game, host):
    log = []
    host.game_object.set_active(False)
    assert host.start_coroutine(forever(log)) is None
    game.step()
    error = game.errors.pop()
    assert "forever cannot be started: Host is inactive" in error and error.path == __file__
    assert log == []


def test_many_are_stopped_by_generator_but_only_by_their_own_script(game, host):
    other = fl.GameObject().add_component(type(host))
    generators = [noting([], None) for _ in range(4)]
    handles = [host.start_coroutine(each) for each in generators[:3]]
    host.stop_coroutine(generators[1])
    other.stop_coroutine(generators[0])
    handles.append(host.start_coroutine(generators[3]))
    for each in (generators[3], generators[1], generators[2]):
        host.stop_coroutine(each)
    assert [each.done for each in handles] == [False, True, True, True]


def test_stopping_by_handle_generator_name_or_all(game, host):
    neighbour = host.game_object.add_component(Host)
    generator, log = noting([], None), []
    handles = [host.start_coroutine(each) for each in (noting([], None), generator)]
    handles += [host.start_coroutine(each) for each in (forever(log), forever(log))]
    handles += [owner.start_coroutine(noting([], None)) for owner in (host, neighbour)]
    ended = []
    for target in (handles[0], handles[0], generator, "forever"):
        host.stop_coroutine(target)
        ended.append(sum(handle.done for handle in handles))
    host.stop_all_coroutines()
    assert ended == [1, 1, 2, 4] and log == ["finally"] * 2
    assert [handle.done for handle in handles] == [True] * 5 + [False]
    with pytest.raises(TypeError, match="not None"):
        host.stop_coroutine(None)


def test_stopping_a_parent_stops_a_bare_child_and_not_a_started_one(game, host):
    bare, started = [], []
    host.start_coroutine(noting(bare, forever(bare))).cancel()
    host.start_coroutine(noting(started, host.start_coroutine(forever(started)))).cancel()
    game.step()
    assert (bare, started) == (["finally"], ["tick"])


def test_a_parent_resumes_when_its_child_is_stopped(game, host):
    log = []
    child = host.start_coroutine(forever([]))
    host.start_coroutine(noting(log, child))
    host.stop_coroutine(child)
    game.step(2)
    assert log == [1]


def test_a_parent_on_a_deactivated_object_is_not_resumed_by_its_childs_end(game, host):
    log = []
    host.start_coroutine(noting(log, host.start_coroutine(forever([]))))
    host.game_object.set_active(False)
    game.step(2)
    assert log == []


def failing():
    yield
    raise ValueError("boom")


def test_an_exception_is_logged_at_its_line_and_ends_only_that_coroutine(game, host):
    log = []
    handle = host.start_coroutine(failing())
    host.start_coroutine(noting(log, None))
    game.step(2)
    error = game.errors.pop()
    assert (error.text, error.line) == ("ValueError: boom (in failing)", failing_line())
    assert log == [1] and isinstance(handle.error, ValueError)


def failing_line():
    return failing.__code__.co_firstlineno + 2


@pytest.mark.parametrize("by_handle", [False, True])
def test_a_childs_exception_is_raised_in_its_parent_and_logged_once(game, host, by_handle):
    def child():
        return host.start_coroutine(failing()) if by_handle else failing()

    def catching():
        with pytest.raises(ValueError, match="boom"):
            yield child()
        return "caught"

    caught, uncaught = host.start_coroutine(catching()), host.start_coroutine(noting([], child()))
    game.step(2)
    assert caught.result == "caught" and uncaught.done
    assert game.errors.pop().line == failing_line()


@pytest.mark.parametrize("stop", ["stop", "deactivate", "destroy_immediate"])
@pytest.mark.parametrize("waits_first", [False, True])
def test_one_that_stops_itself_runs_on_to_its_next_yield(game, host, stop, waits_first):
    log = []

    def routine():
        try:
            if waits_first:
                yield
            {
                "stop": host.stop_all_coroutines,
                "deactivate": lambda: host.game_object.set_active(False),
                "destroy_immediate": lambda: fl.destroy_immediate(host.game_object),
            }[stop]()
            log.append("ran on")
            yield
            log.append("too far")
        finally:
            log.append("finally")

    host.start_coroutine(noting(log, routine()))
    game.step()
    assert log == ["ran on", "finally"]
    game.step()
    assert log == ["ran on", "finally"]


def test_the_end_of_the_game_runs_finally_blocks():
    log = []
    with fl.Game():
        fl.GameObject().add_component(Host).start_coroutine(forever(log))
    assert log == ["finally"]


def test_mistakes_say_what_to_write(game, host):
    async def awaited():
        pass

    for wrong, advice in [(failing, "Call it"), (None, "has `yield`"), (awaited(), "async def")]:
        with pytest.raises(TypeError, match=advice):
            host.start_coroutine(wrong)
    with pytest.raises(TypeError, match="lambda"):
        fl.WaitUntil(True)
    with pytest.raises(TypeError, match="number of seconds"):
        fl.WaitForSeconds("1")
    with pytest.raises(ValueError, match="nan"):
        fl.WaitForSeconds(float("nan"))
    for uncalled in (fl.WaitForFixedUpdate, noting):
        host.start_coroutine(noting([], uncalled))
        assert "with its brackets" in game.errors.pop()


def test_endless_nesting_and_circles_of_waiting_are_errors(game, host):
    def deeper():
        yield deeper()

    def waiting_for(handles, index):
        yield
        yield handles[index]

    host.start_coroutine(deeper())
    assert "nest over" in game.errors.pop()
    handles = []
    handles += [host.start_coroutine(waiting_for(handles, index)) for index in (1, 0)]
    game.step()
    assert "its own end" in game.errors.pop()
    assert all(handle.done for handle in handles)


def test_a_frame_runs_no_code_for_a_sleeper(game, host):
    def calls_in_a_frame():
        import gc
        import sys

        events = []
        game.step(2, 0.02)
        gc.collect(0)  # Or the frame may collect in its spare time.
        sys.setprofile(lambda *_: events.append(0))
        game.step(1, 0.02)
        sys.setprofile(None)
        return len(events)

    host.start_coroutine(noting([], fl.WaitForSeconds(100)))
    alone = calls_in_a_frame()
    for _ in range(500):
        host.start_coroutine(noting([], fl.WaitForSeconds(100)))
        host.invoke(print, 100)
    assert calls_in_a_frame() == alone


def test_stopped_sleepers_do_not_pile_up(game, host):
    import gc

    for _ in range(100):
        for _ in range(20):
            host.start_coroutine(noting([], fl.WaitForSeconds(1e6)))
        game.step()
        host.stop_all_coroutines()
    assert sum(type(each) is fl.Coroutine and each.owner is host for each in gc.get_objects()) < 200


def test_the_profiler_shows_resumes_by_name_and_counts_coroutines(game, host):
    for _ in range(3):
        host.start_coroutine(forever([]))
    host.start_coroutine(noting([], fl.WaitForSeconds(0), fl.WaitForSeconds(9)))
    game.profiler.enabled = True
    game.step()
    frame = game.profiler.frames[-1]
    assert (frame.marker("forever").calls, frame.marker("noting").calls) == (3, 1)
    assert frame.counters["Coroutines"] == 4


class Counter(fl.Behaviour):
    def count(self, log, first, *, step=1):
        try:
            while True:
                log.append(first)
                first += step
                yield self.pause()
        finally:
            log.append("finally")

    def pause(self):
        yield fl.WaitForSeconds(0.05)


def test_tools_can_see_where_one_waits_and_restart_it_with_its_first_arguments(game):
    def nested():
        yield fl.WaitUntil(lambda: False)

    log, script = [], fl.GameObject().add_component(Counter)
    handle = script.start_coroutine(script.count(log, 10, step=5))
    local = script.start_coroutine(nested())
    scheduler = game.world.service(Scheduler)
    game.step(4)
    assert scheduler.coroutines() == [handle, local]
    assert [each.__name__ for each in handle.generators] == ["count", "pause"]
    assert handle.location == (__file__, Counter.pause.__code__.co_firstlineno + 1)
    assert isinstance(local.waiting_for, fl.WaitUntil)
    assert scheduler.restart([handle, local]) == [local]
    game.step(3)
    assert log == [10, 15, "finally", 10, 15]
    script.stop_coroutine(handle)
    assert scheduler.coroutines() == [local]
