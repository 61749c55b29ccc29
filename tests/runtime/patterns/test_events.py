from dataclasses import dataclass

import pytest

import footlight as fl


@dataclass
class Hit:
    damage: int = 1


class CriticalHit(Hit):
    pass


class Listener(fl.Behaviour):
    def awake(self):
        self.heard = []
        fl.Events.subscribe(Hit, self.on_hit)
        fl.Events.subscribe(Hit, lambda hit: self.heard.append("lambda"))

    def on_hit(self, hit):
        self.heard.append(hit.damage)


def test_an_event_reaches_listeners_of_its_class_then_of_its_bases():
    bus, log = fl.EventBus(), []
    bus.subscribe(Hit, lambda hit: log.append("any"))
    bus.subscribe(CriticalHit, lambda hit: log.append("critical"))
    bus.subscribe(str, log.append)
    bus.publish(Hit())
    bus.publish(CriticalHit())
    assert log == ["any", "critical", "any"]
    with pytest.raises(TypeError, match=r"publish\(Hit\(\)\)"):
        bus.publish(Hit)


def test_subscribing_twice_counts_once_and_leaving_twice_is_harmless():
    bus, log, once = fl.EventBus(), [], []
    bus.subscribe(int, log.append)
    bus.subscribe(int, log.append)
    bus.subscribe(int, once.append, once=True)
    bus.publish(1)
    bus.publish(2)
    bus.unsubscribe(int, log.append)
    bus.unsubscribe(int, log.append)
    bus.publish(3)
    assert (log, once, bus.listeners()) == ([1, 2], [1], {})


def test_subscribing_and_leaving_during_a_dispatch():
    bus, log = fl.EventBus(), []

    def first(number):
        own.cancel()
        second.cancel()
        bus.subscribe(int, lambda number: log.append(("new", number)))

    own = bus.subscribe(int, first)
    second = bus.subscribe(int, lambda number: log.append("second"))
    bus.subscribe(int, lambda number: log.append(("third", number)))
    bus.publish(1)
    bus.publish(2)
    assert log == [("third", 1), ("third", 2), ("new", 2)]


def test_a_failing_listener_is_logged_and_stops_no_other(running_game):
    fl.Events.subscribe(Hit, lambda hit: 1 / 0)
    listener = fl.GameObject().add_component(Listener)
    fl.Events.publish(Hit(5))
    assert listener.heard == [5, "lambda"]
    assert running_game.errors.pop().path == __file__


def test_a_scripts_subscriptions_end_as_it_is_destroyed_and_not_before(running_game):
    listener = fl.GameObject().add_component(Listener)
    listener.game_object.set_active(False)
    fl.Events.publish(Hit(1))
    fl.destroy(listener.game_object)
    fl.Events.publish(Hit(2))
    running_game.step()
    assert listener.heard == [1, "lambda"] and fl.Events.listeners() == {}


def test_each_game_has_a_fresh_bus():
    with fl.Game():
        fl.Events.subscribe(Hit, print)
    with fl.Game():
        assert fl.Events.listeners() == {}


def test_listeners_that_send_their_event_for_ever_end_in_one_error(running_game):
    calls = []
    for _ in range(3):
        fl.Events.subscribe(Hit, lambda hit: (calls.append(hit), fl.Events.publish(hit)))
    fl.Events.publish(Hit())
    assert "send it again" in running_game.errors.pop() and len(calls) == 50
    fl.Events.clear()
    fl.Events.subscribe(Hit, calls.append)
    fl.Events.publish(Hit())
    assert len(calls) == 51


def test_an_event_on_a_script_is_each_instances_own(running_game):
    class Health(fl.Behaviour):
        died = fl.Event()

    first, second = (fl.GameObject().add_component(Health) for _ in range(2))
    log = []
    first.died += log.append
    for each in (first, second, fl.instantiate(first)):
        each.died.emit(each)
    first.died -= log.append
    first.died.emit("again")
    assert log == [first]


def test_listeners_show_in_the_profiler(running_game):
    fl.GameObject().add_component(Listener)
    fl.Timers.after(0, lambda: fl.Events.publish(Hit()))
    running_game.profiler.enabled = True
    running_game.step()
    assert running_game.profiler.frames[-1].marker("Listener.on_hit").calls == 1


def test_a_script_keeps_no_subscription_to_an_event_that_is_gone(running_game):
    listener, event = fl.GameObject().add_component(Listener), fl.Event()
    subscription = event.subscribe(listener.on_hit)
    del event
    assert subscription.done


def test_a_callback_that_takes_the_wrong_arguments_is_reported_at_its_line(folder):
    folder.script(
        "wrong.py", "fl.Events.subscribe(int, lambda: 0)\nfl.Timers.after(0, lambda x: 0)"
    )
    with fl.Game(folder.root) as game:
        fl.Events.publish(1)
        game.step(2)
    places = [(error.path, error.line) for error in game.errors]
    assert places == [("assets/wrong.py", 2), ("assets/wrong.py", 3)]
