"""At the default settings, what would stand stands still and sleeps, and what would fall falls."""

import random

import pytest
from pytest import approx

import footlight as fl


def column(count, base=0, gap=0.0, stray=0.0):
    chance = random.Random(count)
    return [(chance.uniform(-stray, stray), base + 0.5 + y * (1 + gap)) for y in range(count)]


def pyramid(rows, pitch):
    return [((x + y / 2) * pitch, 0.5 + y) for y in range(rows) for x in range(rows - y)]


def build(stage, places, **values):
    return [stage.body(place, **values) for place in places]


STANDING = {
    **{f"{count} boxes": column(count) for count in (5, 6, 15, 25, 50)},
    "built from the top": column(25)[::-1],
    "placed by hand": column(25, gap=0.1, stray=0.1),
    "dropped": column(25, base=2),
    "overlapping": column(25, gap=-0.03),
    "on two boxes": [(-0.5, 0.5), (0.5, 0.5), *column(20, base=1)],
    "wall": [(x, y) for _, y in column(20) for x in range(5)],
    "pyramid": pyramid(20, 1),
    "pyramid with gaps": pyramid(25, 1.1),
}


@pytest.mark.parametrize("places", STANDING.values(), ids=STANDING)
def test_a_stack_stands_and_sleeps(stage, places):
    stage.floor()
    boxes = build(stage, places)
    stage.step(200)
    assert [box.position.x for box in boxes] == approx([x for x, _ in places], abs=0.1)
    assert max(abs(box.rotation) for box in boxes) < 1
    assert all(box.is_sleeping() for box in boxes)
    assert boxes[0].get_component(fl.Collider).is_sleeping()


@pytest.mark.parametrize("frozen", [False, True])
def test_a_tower_on_a_seam_stays_still_without_sleep(stage, frozen):
    for x in (-0.5, 0.5):
        stage.solid((x, -0.5))
    top = build(stage, column(25), sleep_mode="never_sleep", freeze_rotation=frozen)[-1]
    stage.step(500)
    assert tuple(top.position) == approx((0, 24.5), abs=0.07)
    assert tuple(top.velocity) == approx((0, 0), abs=1e-6)


def test_a_tower_stands_under_any_gravity(stage):
    fl.Physics.gravity = (30, 0)
    stage.solid((0.5, 0), (1, 10))
    top = build(stage, [(-y, x) for x, y in column(25, stray=0.05)])[-1]
    stage.step(200)
    assert top.is_sleeping() and tuple(top.position) == approx((-24.5, 0), abs=0.15)


def test_a_tower_rides_a_lift(stage):
    stage.body((0, -0.5), body_type="kinematic", velocity=(0, 1))
    top = build(stage, column(20))[-1]
    stage.step(200)
    assert tuple(top.position) == approx((0, 23.5), abs=0.1)


@pytest.mark.parametrize(("shift", "stands"), [(0.045, True), (0.055, False)])
def test_a_tower_falls_when_its_weight_is_past_the_edge(stage, shift, stands):
    # The middle of the upper nineteen lies ten shifts from that of the lowest.
    stage.floor()
    top = build(stage, [(shift * y, 0.5 + y) for y in range(20)])[-1]
    stage.step(400)
    assert (top.position.y > 19) == stands


def test_the_floor_bears_the_whole_weight(stage):
    ear = stage.ear(stage.floor())
    build(stage, column(25), mass=2)
    stage.step(20)
    borne = sum(contact.normal_impulse for contact in ear.details[-1].contacts)
    assert borne == approx(25 * 2 * 9.81 * 0.02)


def test_a_tower_that_is_struck_falls_alike_each_time(stage):
    def heap():
        with fl.Game() as game:
            own = type(stage)(game)
            own.floor()
            boxes = build(own, column(20))
            own.step(50)
            own.body((-5, 6), fl.CircleCollider, mass=10, velocity=(20, 0))
            own.step(400)
            return [tuple(box.position) for box in boxes]

    first = heap()
    assert max(y for _, y in first) < 10 and heap() == first
