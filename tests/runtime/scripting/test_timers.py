import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import footlight as fl


class Alarm(fl.Behaviour):
    def awake(self):
        self.rang = []

    def ring(self):
        self.rang.append(fl.Time.frame_count)

    def other(self):
        self.rang.append("other")

    def ring_later(self):
        return fl.Timers.after(0.1, lambda: self.ring())


@pytest.fixture
def game(running_game):
    return running_game


@pytest.fixture
def alarm(game):
    return fl.GameObject().add_component(Alarm)


def test_invoke_calls_once_by_method_or_name(game, alarm):
    timer = alarm.invoke(alarm.ring, 0.1)
    alarm.invoke("ring", 0.2)
    game.step(3)
    assert timer.remaining == pytest.approx(0.05) and alarm.is_invoking("ring")
    game.step(20)
    assert alarm.rang == [6, 12]
    assert timer.done and not alarm.is_invoking()


def test_invokes_go_on_while_disabled_or_inactive_but_not_while_paused(game, alarm):
    alarm.invoke_repeating(alarm.ring, 0.05, 0.1)
    alarm.enabled = False
    alarm.game_object.set_active(False)
    game.step(10)
    fl.Time.time_scale = 0
    game.step(30)
    assert alarm.rang == [3, 9]


def test_cancel_invoke_takes_one_method_or_all_of_one_script(game, alarm):
    neighbour = alarm.game_object.add_component(Alarm)
    for method in (alarm.ring, alarm.ring, alarm.other):
        alarm.invoke(method, 0.1)
    neighbour.invoke("ring", 0.1)
    alarm.cancel_invoke("ring")
    assert (alarm.is_invoking(alarm.ring), alarm.is_invoking(alarm.other)) == (False, True)
    alarm.cancel_invoke()
    game.step(10)
    assert (alarm.rang, neighbour.rang) == ([], [6])


def test_a_scripts_timers_end_when_it_is_destroyed(game, alarm):
    unowned = []
    timers = [alarm.invoke("ring", 0), fl.Timers.every(0.01, alarm.ring), alarm.ring_later()]
    fl.Timers.after(0, lambda: unowned.append("owned"), owner=alarm)
    fl.Timers.after(0, lambda: unowned.append("free"))
    fl.destroy(alarm.game_object)
    game.step(10)
    assert alarm.rang == [] and unowned == ["free"]
    assert all(timer.done for timer in timers)
    with pytest.raises(fl.DestroyedError):
        alarm.invoke("ring", 1)


def test_a_timer_that_is_due_does_not_call_a_script_destroyed_in_that_frame(game, alarm):
    fl.Timers.after(0.001, lambda: fl.destroy(alarm.game_object))
    alarm.invoke("ring", 0.002)
    game.step()
    assert alarm.rang == []


def test_a_repeating_timer_does_not_drift_and_makes_up_for_long_frames(game, alarm):
    fl.Timers.every(0.1, alarm.ring)
    game.step(3000, 0.07)
    assert len(alarm.rang) == 2100
    game.step(1, 0.3)
    assert alarm.rang[-3:] == [3001] * 3


def test_catching_up_has_a_limit_and_keeps_the_beat(game, alarm):
    timer = fl.Timers.every(0.25, alarm.ring, unscaled=True)
    game.step(1, 86400.125)
    assert len(alarm.rang) == 1000 and timer.remaining == 0.125


def test_an_unscaled_timer_runs_while_paused(game, alarm):
    fl.Time.time_scale = 0
    fl.Timers.every(0.1, alarm.ring, delay=0, unscaled=True)
    game.step(13)
    assert alarm.rang == [1, 6, 12]


def test_cancelling_and_clearing_from_a_callback(game, alarm):
    own = fl.Timers.every(0.01, lambda: (alarm.ring(), own.cancel()))
    game.step(2, 0.1)
    assert alarm.rang == [1]
    fl.Timers.after(0.01, lambda: (fl.Timers.clear(), fl.Timers.after(0, alarm.ring)))
    fl.Timers.after(0.02, alarm.other)
    alarm.invoke_repeating("other", 0.03, 0.01)
    game.step(3, 0.1)
    assert alarm.rang == [1, 4]


def test_a_failing_callback_is_logged_and_stops_nothing(game, alarm):
    fl.Timers.every(1 / 60, lambda: 1 / 0)
    alarm.invoke("ring", 1 / 60)
    game.step(2)
    assert alarm.rang == [1] and len(game.errors) == 2
    assert "ZeroDivisionError" in game.errors[0] and game.errors[0].path == __file__
    game.errors.clear()


def test_mistakes_are_refused_where_they_are_made(alarm):
    def routine():
        yield

    with pytest.raises(fl.FootlightError, match="Did you mean ring"):
        alarm.invoke("rign", 1)
    with pytest.raises(TypeError, match="without brackets"):
        alarm.invoke(alarm.ring(), 1)
    with pytest.raises(TypeError, match="is a coroutine"):
        alarm.invoke(routine, 1)
    with pytest.raises(ValueError, match="repeats after"):
        alarm.invoke_repeating("ring", 1, 0)
    assert not alarm.is_invoking()


# Times are whole numbers of 1/64 s, so that the model's arithmetic is exact.
TICK = 1 / 64
ticks = st.integers(0, 12)
commands = st.one_of(
    st.tuples(st.sampled_from(["after", "every", "sleep", "frames"]), ticks, st.booleans()),
    st.tuples(st.sampled_from(["cancel", "step", "step", "scale"]), ticks, st.just(False)),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(commands, max_size=40))
def test_the_scheduler_agrees_with_a_list_that_is_scanned_each_frame(script):
    def sleeper(key, waits):
        yield from waits
        fired.append(key)

    with fl.Game() as game:
        host, fired, handles = fl.GameObject().add_component(Alarm), [], []
        model, clocks, scale = {}, {"scaled": 0, "unscaled": 0, "frames": 0}, 1
        for command, amount, unscaled in script:
            key, seconds = len(handles), amount * TICK
            clock = "frames" if command == "frames" else "unscaled" if unscaled else "scaled"
            note = lambda key=key: fired.append(key)  # noqa: E731
            if command == "after":
                handles.append(fl.Timers.after(seconds, note, unscaled=unscaled))
                model[key] = [clock, clocks[clock] + amount, None]
            elif command == "every":
                handles.append(fl.Timers.every(seconds + TICK, note, unscaled=unscaled))
                model[key] = [clock, clocks[clock] + amount + 1, amount + 1]
            elif command in ("sleep", "frames"):
                wait = fl.WaitForSecondsRealtime if unscaled else fl.WaitForSeconds
                waits = [wait(seconds)] if command == "sleep" else [None] * max(1, amount)
                handles.append(host.start_coroutine(sleeper(key, waits)))
                model[key] = [clock, clocks[clock] + amount, None]
            elif command == "cancel" and handles:
                handles[amount % len(handles)].cancel()
                model.pop(amount % len(handles), None)
            elif command == "scale":
                fl.Time.time_scale = scale = amount % 3
            elif command == "step":
                game.step(1, seconds)
                clocks["scaled"] += amount * scale
                clocks["unscaled"] += amount
                clocks["frames"] += 1
                expected = []
                for key, entry in list(model.items()):
                    while key in model and entry[1] <= clocks[entry[0]]:
                        order = 0 if entry[0] == "frames" else entry[1]
                        expected.append((list(clocks).index(entry[0]), order, key))
                        entry[1] += entry[2] or 0
                        if entry[2] is None:
                            del model[key]
                assert fired == [key for *_, key in sorted(expected)]
                fired.clear()
            assert [key for key, handle in enumerate(handles) if not handle.done] == list(model)
        assert not game.errors
