"""3,000 stacked boxes against bare pymunk and Arcade, and the cost of sleeping ones."""

import subprocess
import sys
from functools import partial
from statistics import median
from time import thread_time

from harness import Row, interleave, timed

COLUMNS, HEIGHT, STEP = 600, 5, 0.02
SETTLE, STEPS, TURNS = 40, 40, 24
PLACES = [(1.5 * x, 0.5 + y) for x in range(COLUMNS) for y in range(HEIGHT)]
SLOP, BIAS, ITERATIONS = 0.005, (0.8**3) ** (1 / STEP), 8
SKIN = 0.75 * SLOP


def _measure(worlds, turns):
    """Each world's median step, in ms of this thread's time. A world is (step, height of top).

    They take short turns, since the difference is smaller than a machine's drift.
    """

    def turn(step):
        step()
        start = thread_time()
        for _ in range(4):
            step()
        return (thread_time() - start) * 250

    for step, _ in worlds.values():
        for _ in range(SETTLE):
            step()
    times = interleave({name: partial(turn, world[0]) for name, world in worlds.items()}, turns)
    for name, (_, top) in worlds.items():
        if abs(top() - PLACES[-1][1]) > 0.1:
            raise AssertionError(f"The top of {name}'s last stack is at {top()}.")
    return {name: median(each) for name, each in times.items()}


def _stacks(fl, places, **options):
    fl.GameObject(position=(0, -0.5)).add_component(fl.BoxCollider, size=(4 * COLUMNS, 1))
    owners = [fl.GameObject(position=place) for place in places]
    for owner in owners:
        owner.add_component(fl.BoxCollider)
        owner.add_component(fl.Rigidbody, **options)
    return owners


def _ours_and_bare():
    import footlight as fl

    with fl.Game() as game:
        last = _stacks(fl, PLACES, sleep_mode="never_sleep")[-1]
        ours = lambda: game.step(1, STEP), lambda: last.transform.y
        return _measure({"ours": ours, "bare pymunk": _bare()}, TURNS)


def _bare():
    import pymunk

    space = pymunk.Space()
    space.gravity, space.iterations = (0, -9.81), ITERATIONS
    space.collision_slop, space.collision_bias = SLOP, BIAS
    space.sleep_time_threshold = 1e9  # Sleeping is on, as ours is, and nothing falls asleep.
    space.static_body.position = (0, -0.5)
    shapes = [pymunk.Poly.create_box(space.static_body, (4 * COLUMNS, 1), SKIN)]
    for place in PLACES:
        body = pymunk.Body(1, 1 / 6)
        body.position = place
        space.add(body)
        shapes.append(pymunk.Poly.create_box(body, (1, 1), SKIN))
    for shape in shapes:
        shape.friction = 0.4**0.5
        space.add(shape)
    return lambda: space.step(STEP), lambda: body.position.y


def _arcade_here():
    import arcade

    engine = arcade.PymunkPhysicsEngine(gravity=(0, -9.81))
    space = engine.space
    space.iterations, space.collision_slop, space.collision_bias = ITERATIONS, SLOP, BIAS
    floor = arcade.SpriteSolidColor(4 * COLUMNS, 1, 0, -0.5)
    engine.add_sprite(floor, friction=0.4**0.5, body_type=engine.STATIC)
    for place in PLACES:
        box = arcade.SpriteSolidColor(1, 1, *place)
        engine.add_sprite(box, friction=0.4**0.5, radius=SKIN)
    return _measure({"Arcade": (lambda: engine.step(STEP), lambda: box.center_y)}, 8)["Arcade"]


def _asleep(count):
    """A step's time, and the Python calls that it makes."""
    import footlight as fl

    class Listener(fl.Behaviour):
        def on_collision_stay(self, collision):
            pass

    with fl.Game() as game:
        owners = _stacks(fl, [(1.5 * x - 1100, 0.5 + y) for x in range(count // 2) for y in (0, 1)])
        for owner in owners:
            owner.add_component(Listener)
        game.step(60, STEP)
        if not all(owner.get_component(fl.Rigidbody).is_sleeping() for owner in owners):
            raise AssertionError("Not every box is asleep.")
        events = []
        sys.setprofile(lambda _, event, __: events.append(event))
        game.step(1, STEP)
        sys.setprofile(None)
        return timed(lambda: game.step(1, STEP), STEPS), events.count("call")


def run(options):
    def arcade():
        done = subprocess.run([options.peers_python, __file__], capture_output=True, check=True)
        return float(done.stdout)

    if options.wants("boxes"):
        rounds = [_ours_and_bare() for _ in range(options.rounds)]
        times = {name: [each[name] for each in rounds] for name in rounds[0]}
        if options.peers_python != sys.executable:
            times["Arcade"] = [arcade() for _ in rounds]
        for name, target in (("bare pymunk", 1.2), ("Arcade", 1.0)):
            if name in times:
                yield Row("3,000 stacked boxes, a step", times["ours"], name, times[name], target)
    if options.wants("sleeping"):
        (time, calls), (_, few) = _asleep(3000), _asleep(30)
        yield Row("3,000 sleeping boxes, a step", [time])
        yield Row("Python calls in that step", [calls], "30 boxes", [few], 1.0, "calls")


if __name__ == "__main__":
    print(_arcade_here())
