"""What each tab of the Runtime panel lists, and the text of its rows."""

from __future__ import annotations

import enum
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from footlight.patterns import EventBus, ObjectPool, Singleton, StateMachine
from footlight.patterns.census import Census
from footlight.patterns.singletons import Singletons
from footlight.places import source_of
from footlight.scenes.director import Director
from footlight.scripting import Behaviour, Coroutine, Scheduler, Subscription, Timer, waits
from footlight.scripting.belongings import Belongings, name_of
from footlight.world import World

Source = tuple[str, int] | None


class Row(NamedTuple):
    """`cells` are the columns between the object's name and the source line."""

    owner: Any
    cells: tuple[str, ...]
    source: Source = None
    tip: str = ""


class Section(NamedTuple):
    title: str
    #: The heading and the width of each.
    columns: dict[str, int]
    things: Callable[[World], list[Any]]
    describe: Callable[[Any], Row]
    #: What to do to get a row here.
    hint: str
    #: The heading of the column of source lines, if it has one.
    source_column: str = ""


def _coroutine(coroutine: Coroutine) -> Row:
    inside = " > ".join(each.__name__ for each in coroutine.generators[1:])
    name = f"{_short(coroutine.name)} > {inside}" if inside else _short(coroutine.name)
    return Row(coroutine.owner, (name, _wait_text(coroutine.waiting_for)), coroutine.location)


def _wait_text(wait: object) -> str:
    if wait is None:
        return "The next frame"
    if isinstance(wait, Coroutine):
        return f"The end of {_short(wait.name)}"
    if isinstance(wait, waits.WaitForSeconds):
        return f"{type(wait).__name__}({round(wait.seconds, 3):g})"
    progress = getattr(wait, "progress", None) if isinstance(wait, Future) else None
    return type(wait).__name__ + (f", {progress:.0%}" if isinstance(progress, float) else "")


def _timer(timer: Timer) -> Row:
    repeats = "Once" if timer.interval is None else f"Every {timer.interval:g} s"
    clock = "Unscaled" if timer.unscaled else "Scaled"
    cells = _short(timer.name), f"{timer.remaining:.2f} s", repeats, clock
    return Row(timer.owner, cells, source_of(timer.callback) if type(timer) is Timer else None)


def _pool(pool: ObjectPool[Any]) -> Row:
    counts = pool.count_active, pool.count_inactive, pool.peak, pool.hits, pool.misses
    return Row(pool.owner, (_short(pool.name), *(f"{count:,}" for count in counts)))


def _singletons(world: World) -> list[Any]:
    instances = list(world.service(Singletons).instances.values())
    return [each for each in instances if not isinstance(each, Behaviour) or each]


def _singleton(instance: object) -> Row:
    if not isinstance(instance, Singleton):
        return Row(None, (type(instance).__name__, "The game (a plain class)"))
    director = instance.game_object._world.service(Director)
    scene = director.scene_of(instance.game_object)
    lasts = "The game" if scene is director.persistent else f"The scene {scene.name}"
    return Row(instance, (type(instance).__name__, lasts))


def _subscriptions(world: World) -> list[Subscription]:
    director = world.service(Director)
    found = [*director.loaded.subscriptions, *director.unloaded.subscriptions]
    for bus in world.service(Census).every(EventBus):
        found += [each for alike in bus.listeners().values() for each in alike]
    found += world.service(Belongings).every(Subscription)
    return sorted(dict.fromkeys(found), key=lambda each: each.event_name)


def _subscription(subscription: Subscription) -> Row:
    callback = subscription.callback
    cells = subscription.event_name or "An Event with no name", _short(name_of(callback))
    return Row(subscription.owner, cells, source_of(callback))


def _machine(machine: StateMachine[Any]) -> Row:
    changes = [
        (change.time, f"{_label(change.source)} → {_label(change.target)}", change.event)
        for change in reversed(machine.history)
    ]
    texts = [step if event is None else f"{step} on {_label(event)}" for _, step, event in changes]
    tip = "\n".join(f"{at:.2f} s   {text}" for (at, *_), text in zip(changes, texts, strict=True))
    name = machine.name or (type(machine.owner).__name__ if machine.owner else "StateMachine")
    cells = name, _label(machine.state), f"{machine.time_in_state:.1f} s", ",   ".join(texts[:4])
    return Row(machine.owner, cells, tip=tip)


def _label(value: object) -> str:
    """A state or an event in a word. No script's `__str__` is run, since it could fail."""
    if isinstance(value, enum.Enum | type):
        return str(value.name) if isinstance(value, enum.Enum) else value.__name__
    if value is None:
        return "stopped"
    return str(value)[:80] if type(value) in (str, int, float, bool) else type(value).__name__


def _short(name: str) -> str:
    return name.replace(".<locals>", "")


SECTIONS = (
    Section(
        "Coroutines",
        {"Coroutine": 240, "Waits for": 200},
        lambda world: world.service(Scheduler).coroutines(),
        _coroutine,
        "No coroutine is running. Start one with self.start_coroutine.",
        "Waits at",
    ),
    Section(
        "Timers",
        {"Calls": 220, "In": 70, "Repeats": 100, "Time": 80},
        lambda world: world.service(Scheduler).timers(),
        _timer,
        "No timer is set. Set one with self.invoke or fl.Timers.",
        "Source",
    ),
    Section(
        "Pools",
        {"Pool": 200, "Out": 70, "Idle": 70, "Peak": 70, "Hits": 90, "Misses": 70},
        lambda world: world.service(Census).every(ObjectPool),
        _pool,
        "There is no pool. Add a Game Object Pool to an object, or make an fl.ObjectPool.",
    ),
    Section(
        "Singletons",
        {"Class": 200, "Lasts as long as": 200},
        _singletons,
        _singleton,
        "There is no singleton. Derive a script from fl.Singleton.",
    ),
    Section(
        "Listeners",
        {"Event": 180, "Listener": 240},
        _subscriptions,
        _subscription,
        "Nothing listens. Subscribe with fl.Events.subscribe.",
        "Source",
    ),
    Section(
        "State machines",
        {"Machine": 130, "State": 110, "For": 70, "Recent changes, latest first": 220},
        lambda world: world.service(Census).every(StateMachine),
        _machine,
        "No state machine has been started. Make one with fl.StateMachine.",
    ),
)
