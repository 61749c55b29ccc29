"""A varied set of behaviours gives the same state compiled and interpreted, to the last bit."""

import enum
import math
from typing import ClassVar, Literal

import numpy as np

import footlight as fl
from footlight import Mathf, Vec2


def crowd_of(*classes, count=40, parent=None, **values):
    original = fl.GameObject("Original")
    original.add_component(fl.SpriteRenderer)
    for cls in classes:
        original.add_component(cls, **values)
    places = np.random.default_rng(1).uniform(-5, 5, (count, 2))
    crowd = fl.instantiate_many(original, count, places, parent)
    fl.destroy_immediate(original)
    return crowd


class Mood(enum.Enum):
    IDLE = "idle"
    CHASE = "chase"
    FLEE = "flee"


class Hurt(enum.Flag):
    BURNT = 1
    FROZEN = 2


SPEEDS = {Mood.IDLE: 0.5, Mood.CHASE: 4, Mood.FLEE: 6.0}
ROUTE = [Vec2(0, 0), Vec2(3, 1), Vec2(-2, 4)]


def eased(t, power=2):
    if t <= 0:
        return 0
    return min(t, 1.0) ** power


class Walker(fl.Behaviour):
    steps: int = 0

    def update(self):
        self.steps += 1


@fl.compiled
class Hunter(Walker):
    SIGHT = 4.0
    pause: ClassVar[float] = 0.05
    target: fl.Transform | None = None
    mood: Mood = Mood.IDLE
    hurt: Hurt = Hurt(0)
    gait: Literal["walk", "run"] = "walk"
    velocity: Vec2 = Vec2(0, 0)
    glow: float = fl.field(0.0, dtype=np.float32)
    notes: list[str] = ["stays in Python"]  # noqa: RUF012
    _stop: int = 0
    _since: float = 0.0

    @property
    def rested(self):
        return fl.Time.time - self._since > self.pause

    def turn_to(self, mood):
        self.mood, self._since = mood, fl.Time.time
        self.gait = "walk" if mood is Mood.IDLE else "run"

    def update(self):
        super().update()
        here = self.transform.position
        gap = self.target.position - here if self.target else Vec2.zero
        match self.mood:
            case Mood.IDLE if self.rested and gap.magnitude < self.SIGHT:
                self.turn_to(Mood.CHASE)
            case Mood.CHASE | Mood.FLEE if fl.Random.value < 0.05:
                self.turn_to(fl.Random.choice((Mood.IDLE, Mood.FLEE)))
                self.hurt ^= Hurt.BURNT
        if self.mood in {Mood("idle")}:
            gap = ROUTE[self._stop] - here
            self._stop = (self._stop + fl.Random.range(0, 2)) % len(ROUTE)
        wanted = gap.normalized * SPEEDS[self.mood] * (-1 if self.mood in (Mood.FLEE,) else 1)
        self.velocity = self.velocity.move_towards(wanted + fl.Random.inside_unit_circle, 0.5)
        self.transform.position += self.velocity * fl.Time.delta_time
        self.transform.right = self.velocity
        self.glow = eased(Mathf.ping_pong(self.steps / 9, 1.5))
        if sprite := self.get_component(fl.SpriteRenderer):
            sprite.color = fl.Color.red.lerp(fl.Color.white, self.glow)
            sprite.flip_x = self.gait == "run" and Hurt.BURNT in self.hurt
            sprite.sorting_order = -round(here.y * 10)


def test_a_state_machine_with_a_target_random_numbers_and_a_sprite(both_ways):
    def scene(game):
        player = fl.GameObject("Player", position=(1, 1))
        crowd_of(Hunter, target=player.transform)
        fl.destroy(player, delay=0.7)

    outcome = both_ways(scene, frames=60)
    assert not outcome.errors
    assert set(outcome.state["Hunter.mood"]) == {0, 1, 2}
    assert outcome.wrappers < 3, "Python took over for some objects."


HEAT = np.zeros((8, 8))
WEIGHTS = np.array([0.25, 0.5, 0.25], np.float32)


def around(centre, size):
    for offset in range(-1, 2):
        if 0 <= centre + offset < size:
            yield offset + 1, centre + offset


def first_factor(number):
    for outer in range(2, number):
        inner = outer
        while inner * outer <= number:
            if inner * outer == number:
                return outer
            inner += 1
    return number


@fl.compiled
class Mathematician(fl.Behaviour):
    seed: int = 1
    whole: int = 0
    real: float = 0.0
    odd: bool = False

    def fixed_update(self):
        self.seed = (self.seed * 1103515245 + 12345) & 0x7FFFFFFF
        n, x = self.seed % 201 - 100, self.transform.x
        a, b = 0, 1
        for turn, divisor in enumerate((3, -7, 2.5), 1):
            quotient, rest = divmod(n, divisor)
            a, b = b, a + quotient * turn - rest
        total = 0
        for i, row in around(int(x) % 8, len(HEAT)):
            for j, column in around(self.seed >> 8 & 7, HEAT.shape[1]):
                if i == j == 1:
                    continue
                if HEAT[row, column] > 3:
                    break
                HEAT[row, column] += float(WEIGHTS[i]) * float(WEIGHTS[j - 3])
                total += HEAT[row][column]
            else:
                total -= 1
        self.whole = first_factor(abs(n)) + (n // 7 << 2) - math.floor(x) + n**2 + (x > 0)
        self.real = b + total + math.atan2(x, n) + x % -1.5 + max(n, x, 0) + math.exp(-abs(x))
        self.odd = not self.whole % 2 or all(each > 0 for each in (x, n))


def test_arithmetic_loops_generators_and_shared_arrays(both_ways):
    def scene(game):
        HEAT[:] = 0
        crowd_of(Mathematician).set(Mathematician, seed=np.arange(40))
        return HEAT.tolist

    outcome = both_ways(scene)
    assert not outcome.errors
    assert np.sum(outcome.result) > 100
    assert outcome.wrappers < 3, "Python took over for some objects."


@fl.compiled
class Rider(fl.Behaviour):
    leader: "Rider | None" = None
    speed: float = 1.0

    def late_update(self):
        transform = self.transform
        transform.x += fl.Input.get_axis("Horizontal") * self.speed * fl.Time.delta_time
        transform.rotation += 3
        transform.translate((0, 0.1))
        if self.leader is not None:
            self.speed = self.leader.speed * 1.01
            self.leader.transform.local_scale *= 1.001
        if transform.parent and fl.Input.get_key("right"):
            transform.parent.rotate(0.01)


def test_parents_input_and_other_objects(both_ways):
    def scene(game):
        cart = fl.GameObject("Cart", position=(2, 1), rotation=30)
        seat = fl.GameObject("Seat", parent=cart, position=(3, 3))
        cart.transform.local_scale = (2, -1.5)
        crowd = crowd_of(Rider, count=5, parent=seat)
        for leader, follower in zip(crowd, [*crowd[1:], crowd[0]], strict=True):
            follower.get_component(Rider).leader = leader.get_component(Rider)
        game.input.press("right")
        # Python has cached the seat's axes by now, and must not go on using them.
        return lambda: [round(each, 6) for each in crowd[2].transform.position]

    assert not both_ways(scene, tolerance=1e-9).errors


EVENTS = []


@fl.compiled
class Fuse(fl.Behaviour):
    left: int = 3
    label: str = "fuse"

    def bang(self, where, mood, loud=False):
        EVENTS.append((self.label, self.left, where, mood, loud, bool(self.game_object)))
        fl.instantiate(self.game_object).get_component(Fuse).left = 2

    def update(self):
        self.left -= 1
        roll = fl.Random.range(0, 12)
        if self.left == 0:
            fl.defer(self.bang, self.transform.position, Mood.FLEE, loud=roll > 5)
            fl.destroy(self.game_object)
            self.left = -100
        elif roll == 0:
            self.game_object.set_active(False)
        elif roll == 1:
            self.enabled = False
        elif roll == 2:
            fl.destroy(self.game_object, 0.02)
        fl.defer(EVENTS.append, (roll, self.enabled, self.game_object.active_self))


def test_deferred_calls_come_after_the_loop_in_order(both_ways):
    def scene(game):
        EVENTS.clear()
        crowd_of(Fuse, count=30, label="lit")
        return EVENTS.copy

    outcome = both_ways(scene, frames=8)
    assert not outcome.errors
    bangs = [event for event in outcome.result if event[0] == "lit"]
    assert len(bangs) > 20
    assert {(left, mood) for _, left, _, mood, _, _ in bangs} == {(-100, Mood.FLEE)}
    assert {event[1:] for event in outcome.result if event[0] != "lit"} == {(True, True)}


def test_more_deferred_calls_than_the_queue_holds(both_ways):
    def scene(game):
        EVENTS.clear()
        crowd_of(Fuse, count=9000)
        return EVENTS.copy

    assert len(both_ways(scene, frames=1).result) == 9000


TABLE = np.arange(4)


@fl.compiled
class Blunderer(fl.Behaviour):
    case: int = 0
    before: int = 0
    after: int = 0
    small: int = fl.field(0, dtype=np.int8)
    other: fl.GameObject | None = None

    def update(self):
        self.before += 1
        self.transform.y += fl.Random.value
        TABLE[0] += 1
        fl.defer(EVENTS.append, self.case)
        case = self.case
        if case == 1:
            self.after = 1 // (case - 1)
        elif case == 2:
            self.after = TABLE[case * 2]
        elif case == 3:
            self.after = int(math.sqrt(-case))
        elif case == 4:
            self.transform.x = self.other.transform.x
        elif case == 5:
            raise RuntimeError(f"Case {case} is bad.")
        elif case == 6:
            self.small = case * 100
        elif case == 7:
            self.after = case / 2
        elif case == 8:
            self.get_component(fl.SpriteRenderer).color = (255, case, 0)
        elif case == 9:
            self.transform.position.x = 1
        elif case == 10:
            self.after = not_defined  # noqa: F821
        elif case == 11:
            self.after = case**30 * case // case**30
        while case == 12:
            self.after += 1
        self.after += 1000


def blunderers(cases):
    def scene(game):
        EVENTS.clear()
        TABLE[0] = 0
        crowd_of(Blunderer, count=len(cases)).set(Blunderer, case=cases)
        return lambda: (EVENTS.copy(), int(TABLE[0]))

    return scene


def test_errors_are_pythons_own_and_spare_the_other_objects(both_ways):
    outcome = both_ways(blunderers([*range(12), 0]), frames=1)
    expected = [
        "ZeroDivisionError",
        "IndexError",
        "ValueError",
        "'NoneType' object has no attribute 'transform'",
        "Case 5 is bad",
        "Blunderer.small must be from -128 to 127",
        "Blunderer.after: Expected a whole number",
        "Colours run from 0 to 1",
        "A Vec2 cannot be changed",
        "NameError",
    ]
    assert len(outcome.errors) == len(expected)
    for error, text in zip(outcome.errors, expected, strict=True):
        assert text in error
        assert error.path.endswith("test_same_meaning.py")
    assert len({error.line for error in outcome.errors}) == len(expected)
    assert outcome.result == ([*range(12), 0], 13)
    assert sorted(outcome.state["Blunderer.after"])[-3:] == [1000, 1000, 1011]


def test_an_endless_loop_is_one_error(both_ways):
    outcome = both_ways(blunderers([0, 12, 12, 0]), frames=5)
    assert len(outcome.errors) == 1
    assert "This loop does not end" in outcome.errors[0]
    assert outcome.result == ([0, 12], 2)


def test_an_error_in_every_object_of_a_crowd_is_cut_short(both_ways):
    outcome = both_ways(blunderers([1] * 5000), frames=1)
    assert len(outcome.errors) == 101
    assert "failed for 100 objects" in outcome.errors[-1]


SIZES = [2.5, 3]
COUNTS = np.array([4, 9], np.int64)


@fl.compiled
class Everyday(fl.Behaviour):
    reach = 2.5
    total: float = 0.0

    def update(self):
        self.total += any(fl.Random.value < 0.5 for _ in (1, 2, 3))
        self.total += sum(point.x for point in ROUTE if point.y > 0)
        for step in reversed(range(1, 6, 2)):
            self.total = self.total / 2 + (step in SIZES) + fl.Random.range(0, SIZES[step % 2])
        self.total += fl.Random.range(0, self.reach) + fl.Random.range(0, max(3, self.transform.x))
        self.total += fl.Random.range(COUNTS[0], COUNTS[1]) + fl.Random.range(
            0, COUNTS[fl.Time.frame_count % 2]
        )
        self.transform.position += fl.Camera.main.screen_to_world_point(fl.Input.mouse_position)
        if fl.Time.frame_count == 2:
            fl.defer(self.start_coroutine, self.add_later([1, 2]))

    def add_later(self, amounts):
        yield
        self.total += amounts.pop()


def test_generators_lists_the_camera_and_ints_among_floats(both_ways):
    def scene(game):
        fl.GameObject("Camera").add_component(fl.Camera)
        crowd_of(Everyday, count=8)

    assert not both_ways(scene, frames=5).errors


def test_an_instance_that_hides_a_class_attribute_is_not_given_the_shared_value(running_game):
    @fl.compiled
    class Mover(fl.Behaviour):
        speed = 1

        def update(self):
            self.transform.x += self.speed

    slow, fast = (fl.GameObject().add_component(Mover) for _ in range(2))
    running_game.step()
    assert fl.Compiler.status(Mover) == "compiled"
    fast.speed = 10
    running_game.step()
    assert (slow.transform.x, fast.transform.x) == (2, 11)
    assert "Declare it in the class" in running_game.errors.pop().text
