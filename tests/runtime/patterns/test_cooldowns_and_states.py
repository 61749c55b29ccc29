from typing import ClassVar

import pytest

import footlight as fl


def test_a_cooldown_runs_from_its_use(running_game):
    cooldown = fl.Cooldown(0.5)
    assert (cooldown.ready, cooldown.remaining, cooldown.progress) == (True, 0, 1)
    assert cooldown.try_use() and not cooldown.try_use() and cooldown.progress == 0
    running_game.step(6)
    assert (cooldown.remaining, cooldown.progress) == pytest.approx((0.4, 0.2))
    running_game.step(23)
    assert not cooldown.try_use()
    running_game.step()
    assert cooldown.progress == 1 and cooldown.try_use()
    cooldown.cancel()
    assert cooldown.ready


def test_a_cooldown_goes_by_any_clock(running_game):
    turns = [0]
    cooldowns = [fl.Cooldown(1), fl.Cooldown(1, True), fl.Cooldown(2, clock=lambda: turns[0])]
    for each in cooldowns:
        each.start()
    fl.Time.time_scale = 0
    running_game.step(60)
    assert [each.ready for each in cooldowns] == [False, True, False]
    turns[0] = 2
    assert cooldowns[2].try_use()
    cooldowns[2].start(10)
    turns[0] = 7
    assert cooldowns[2].progress == 0.5


class Kit(fl.Behaviour):
    reload: fl.Cooldown = fl.Cooldown(2)
    dash = fl.Cooldown(3)
    bag: fl.Inventory = fl.Inventory(4)
    brain = fl.StateMachine()
    volley: ClassVar = fl.Cooldown(1)


def test_fields_are_not_shared_between_instances_or_clones(running_game):
    first = fl.GameObject().add_component(Kit)
    first.bag.add("gem", 2)
    first.reload.start()
    clone, other = fl.instantiate(first), fl.GameObject().add_component(Kit)
    first.dash.start()
    first.bag.add("gem")
    first.brain.add_state("idle").start("idle")
    assert [(kit.reload.ready, kit.dash.ready) for kit in (clone, other)] == [(True, True)] * 2
    assert [kit.bag.count("gem") for kit in (first, clone, other)] == [3, 2, 0]
    assert clone.brain.state is other.brain.state is None
    assert clone.volley is other.volley


def test_a_scene_sets_a_cooldowns_duration_and_cannot_take_its_clock(folder):
    folder.script(
        "gun.py",
        """
        class Gun(fl.Behaviour):
            reload: fl.Cooldown = fl.Cooldown(2)
            turns: fl.Cooldown = fl.Cooldown(2, clock=lambda: 5)
        """,
    )
    folder.actor("Gun", reload={"duration": 0.25}, turns={"duration": 9})
    with fl.Game(folder.root) as game:
        gun = fl.GameObject.find("Actor").get_component("Gun")
        assert (gun.reload.duration, gun.turns.clock(), game.errors) == (0.25, 5, [])


def noting_machine(log, *states):
    machine = fl.StateMachine()
    for state in states:
        hooks = {
            name: lambda *given, text=f"{name} {state}": log.append(" ".join([text, *given]))
            for name in ("enter", "tick", "exit")
        }
        machine.add_state(state, **hooks)
    return machine


def test_a_transition_calls_exit_then_its_action_then_enter():
    log = []
    machine = noting_machine(log, "idle", "chase")
    machine.add_transition("idle", "seen", "chase", action=log.append)
    assert not machine.fire("seen", "too early")
    machine.start("idle")
    machine.tick("now")
    assert machine.fire("seen", "player") and not machine.fire("seen", "again")
    assert (machine.state, machine.previous) == ("chase", "idle")
    machine.stop()
    machine.tick()
    assert ", ".join(log) == "enter idle, tick idle now, exit idle, player, enter chase, exit chase"
    assert machine.history[1][1:] == ("idle", "chase", "seen")


def test_guards_any_state_and_transitions_that_stay():
    log = []
    machine = noting_machine(log, "alive", "dead")
    machine.add_transition("alive", "hit", None, log.append, guard=lambda damage: damage < 5)
    machine.add_transition(machine.ANY, "hit", "dead")
    machine.start("alive")
    machine.fire("hit", 1)
    machine.fire("hit", 9)
    assert log == ["enter alive", 1, "exit alive", "enter dead"]


def test_changes_asked_for_during_a_change_follow_it_in_order():
    log = []
    machine = noting_machine(log, "b", "c", "d")
    machine.add_state("a", exit=lambda: (machine.change("c"), machine.fire("on"), log.append("a")))
    machine.add_transition("c", "on", "d")
    machine.start("a")
    machine.change("b")
    assert log == ["a", "enter b", "exit b", "enter c", "exit c", "enter d"]


def test_a_hook_that_raises_leaves_the_machine_whole():
    log = []
    machine = noting_machine(log, "b", "c")
    machine.add_state("a", exit=lambda: (machine.change("c"), 1 / 0))
    machine.start("a")
    with pytest.raises(ZeroDivisionError):
        machine.change("b")
    machine.stop()
    assert log == ["enter b", "exit b"]


def test_mistakes_in_a_machine_are_named():
    machine = fl.StateMachine()
    machine.add_state("ping", enter=lambda: machine.change("ping"))
    machine.add_transition("ping", "go", "ping")
    with pytest.raises(fl.FootlightError, match="Did you mean ping"):
        machine.add_transition("ping", "go", "pong")
    with pytest.raises(fl.FootlightError, match="already"):
        machine.add_transition("ping", "go", "ping")
    with pytest.raises(fl.FootlightError, match="in a circle"):
        machine.start("ping")


def test_a_clones_machine_drives_the_clone(running_game):
    class Tired(fl.State):
        def __init__(self, guard):
            self.guard = guard

        def enter(self):
            self.guard.log.append("state")

    class Guard(fl.Behaviour):
        brain: fl.StateMachine | None = None

        def __init__(self):
            self.log = []

        def wake_up(self):
            self.log.append("method")

        def teach(self):
            self.brain = fl.StateMachine().add_state("tired", Tired(self))
            self.brain.add_state("up", enter=self.wake_up, exit=lambda: self.log.append("lambda"))

    original = fl.GameObject().add_component(Guard)
    original.teach()
    clone = fl.instantiate(original)
    clone.brain.start("up")
    running_game.step(30)
    assert clone.brain.time_in_state == pytest.approx(0.5)
    clone.brain.change("tired")
    assert (original.log, clone.log) == ([], ["method", "lambda", "state"])
    assert clone.brain.owner is clone
