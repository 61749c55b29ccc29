"""Systems."""

import threading

import numpy as np
import pytest

import footlight as fl
from footlight import jobs
from footlight.compiler.loop import Loop
from footlight.hot_reload import ScriptReloader


class Velocity(fl.Data):
    value: fl.Vec2 = fl.Vec2(6, 0)


class Life(fl.Data):
    left: int = 3
    share: float = 0.0


class Stunned(fl.Tag):
    pass


@fl.system(without=Stunned)
def move(transform: fl.Transform, velocity: Velocity):
    transform.local_position += velocity.value * fl.Time.delta_time


@fl.system
def age(owner: fl.GameObject, life: Life):
    life.left -= 1
    life.share = 1 / (life.left + 50)
    if life.left == 0:
        fl.destroy(owner)
    elif life.left == 1:
        fl.defer(owner.add_component, Stunned)


def spawn(count, *kinds):
    original = fl.GameObject("Original")
    for kind in kinds:
        original.add_component(kind)
    crowd = fl.instantiate_many(original, count)
    fl.destroy_immediate(original)
    return crowd


@pytest.mark.parametrize("compiled", [True, False])
def test_systems_run_for_what_fits_and_change_structure_afterwards(running_game, compiled):
    fl.Compiler.enabled = compiled
    mortal, immortal = spawn(4, Velocity, Life), spawn(2, Velocity)
    mortal.set(Life, left=[1, 2, 3, 9])
    immortal[1].set_active(False)
    running_game.profiler.enabled = True
    running_game.step(2, delta_time=0.25)
    assert [bool(each) for each in mortal] == [False, False, True, True]
    assert [each.transform.x for each in (*mortal[2:], *immortal)] == [3, 3, 3, 0]
    assert list(fl.query(Stunned).crowd()) == [mortal[2]]
    assert running_game.profiler.frames[-1].marker("move").calls == 3
    assert fl.Compiler.status(age) == ("compiled" if compiled else "interpreted")


def test_systems_that_share_nothing_run_side_by_side_with_the_same_result(monkeypatch):
    def play(threads):
        monkeypatch.setattr(jobs, "thread_count", lambda: threads)
        with fl.Game() as game:
            crowd = spawn(40_000, Velocity, Life)
            crowd.set(Life, left=np.where(np.arange(40_000) == 9, -49, 50))
            game.step(1)
            columns = [
                (t.local_x.copy(), life.share.copy()) for t, life in fl.query(fl.Transform, Life)
            ]
            return np.array(columns), [str(error) for error in game.errors]

    alone, errors = play(1)
    met, run_ahead = threading.Barrier(2), Loop.run_ahead

    def meet_and_run(loop, spans):
        met.wait(30)  # Breaks unless the two systems are under way at once.
        return run_ahead(loop, spans)

    monkeypatch.setattr(Loop, "run_ahead", meet_and_run)
    together, same_errors = play(2)
    np.testing.assert_array_equal(together, alone)
    assert same_errors == errors
    assert ["ZeroDivisionError" in error for error in errors] == [True]


def test_systems_that_share_a_column_keep_their_order(running_game):
    class Count(fl.Data):
        value: int = 1

    @fl.system(order=1)
    def double(count: "Count"):
        count.value *= 2

    @fl.system
    def add(count: Count):
        count.value += 1

    spawn(40_000, Count)
    running_game.step(2)
    assert [set(count.value.tolist()) for count in fl.query(Count)] == [{10}]


SCRIPT = """
class Count(fl.Data):
    value: int = 0

@fl.system(phase="late_update")
def add(count: Count, sprite: fl.SpriteRenderer):
    count.value += 1
"""


def test_a_projects_systems_follow_reloads(folder):
    folder.script("count.py", SCRIPT)
    folder.actor("Count")
    with fl.Game(folder.root) as game:
        fl.Compiler.enabled = False
        actor = fl.GameObject.find("Actor")
        game.step()
        actor.add_component(fl.SpriteRenderer)
        totals = []
        more = SCRIPT.replace("= 1", "= 10").replace("= 0", "= 0\n    other: float = 2.0")
        for text in (SCRIPT, more, more.replace("@fl.", "# "), more, more.partition("@")[0]):
            folder.script("count.py", text)
            game.world.service(ScriptReloader).reload()
            game.step()
            totals.append(actor.get_component("Count").value)
        assert (totals, game.errors) == ([1, 11, 11, 21, 21], [])


@pytest.mark.parametrize(
    ("parameters", "advice"),
    [
        ("count: Count, dt", "fl.Time.delta_time"),
        ("count: Count, dt: float", "float has no columns"),
        ("transform: fl.Transform", "needs an fl.Data"),
        ("count: Cuont", "Cuont"),
    ],
)
def test_a_system_that_cannot_run_says_why(folder, parameters, advice):
    folder.script("count.py", SCRIPT.replace("count: Count, sprite: fl.SpriteRenderer", parameters))
    with fl.Game(folder.root) as game:
        game.step(2)
    (error,) = game.errors
    assert (error.path, error.line, advice in error) == ("assets/count.py", 5, True)


class Spark(fl.Data):
    heat: float = fl.field(0.0, dtype=np.float32)
    drift: fl.Vec2 = fl.field(fl.Vec2(0.1, 0.7), dtype=np.float32)
    exact: float = 0.0


@fl.system
def cool(spark: Spark):
    spark.drift += spark.drift * fl.Time.delta_time
    level = fl.Mathf.clamp(spark.heat * 1.1, 0.1, 7)
    spark.exact += level / 3 + (1 - min(spark.heat, 0.3)) * 0.7 + 1 / (spark.heat - 5)
    spark.heat = level


def test_float32_gives_the_same_bits_interpreted_compiled_and_on_any_threads(monkeypatch):
    def play(compiled, threads):
        monkeypatch.setattr(jobs, "thread_count", lambda: threads)
        with fl.Game() as game:
            fl.Compiler.enabled = compiled
            spawn(2001, Spark).set(Spark, heat=np.linspace(0, 10, 2001).round(3))
            game.step()
            next(iter(fl.query(Spark).crowd()[900:])).get_component(Spark).heat = 5
            game.step(2)
            (found,) = [
                (s.heat.tolist(), s.drift.tolist(), s.exact.tolist()) for s in fl.query(Spark)
            ]
            return found, game.errors

    monkeypatch.setattr("footlight.compiler.loop.FEWEST_SECONDS_FOR_THREADS", 0)
    interpreted = play(False, 1)
    assert interpreted[1] and all("ZeroDivisionError" in error for error in interpreted[1])
    assert play(True, 1) == play(True, 3) == interpreted
    drift = np.float32([0.1, 0.7])
    for _ in range(3):
        drift += drift * (1 / 60)
    assert interpreted[0][1][0] == drift.tolist()
