"""The character mover."""

import pytest
from pytest import approx

import footlight as fl


class Walker(fl.Behaviour):
    speed: float = 0.0
    rise: float = 0.0

    def awake(self):
        self.mover = self.get_component(fl.CharacterController)

    def update(self):
        self.rise = self.mover.move_and_slide((self.speed, self.rise - 30 * fl.Time.delta_time)).y


@pytest.fixture(params=["box", "capsule"])
def walker(stage, request):
    owner = fl.GameObject("Hero", position=(0, 0.6))
    owner.add_component(fl.CharacterController, size=(0.6, 1), shape=request.param)
    return owner.add_component(Walker)


def test_it_crosses_tiles_at_full_speed_and_stops_at_a_wall(stage, walker):
    for x in range(-1, 30):
        stage.solid((x, -0.5))
    stage.solid((20.5, 0.5))
    stage.step(10)
    walker.speed = 7
    for step in range(1, 100):
        stage.step()
        assert walker.mover.is_grounded
        assert tuple(walker.transform.position) == approx((step * 0.14, 0.51), abs=1e-4)
    stage.step(60)
    assert (walker.transform.x, walker.mover.wall_normal) == (approx(19.69, abs=0.006), (-1, 0))


def test_it_walks_up_and_down_slopes_and_stands_on_them(stage, walker):
    hill = [(-2, 0), (1, 0), (4, 3), (5, 3), (8, 0), (11, 0), (12, 4)]
    fl.GameObject().add_component(fl.EdgeCollider, points=hill)
    stage.step(10)
    for speed, steps in ((5, 25), (0, 25), (5, 130)):
        walker.speed = speed
        for _ in range(steps):
            stage.step()
            assert walker.mover.is_grounded
        if not speed:
            assert walker.transform.x == approx(2.5, abs=0.02)
    assert tuple(walker.transform.position) == approx((10.73, 0.51), abs=0.06)


def test_it_falls_freely_while_pressing_on_a_wall_of_tiles(stage, walker):
    for y in range(-30, 3):
        stage.solid((0.9, y))
    walker.speed = 5
    stage.step(50)
    assert (walker.rise, walker.transform.y) == approx((-30, 0.6 - 15.3), abs=0.01)


def test_it_jumps_through_a_one_way_platform_and_drops_back(stage, walker):
    floor, shelf = stage.floor(), stage.solid((0, 2), (4, 0.3), one_way=True)
    stage.solid((0, 4.5))
    walker.rise = 16
    stage.step(60)
    assert (walker.mover.ground, walker.transform.y) == (shelf, approx(2.66))
    assert walker.mover.drop_through()
    stage.step(40)
    assert (walker.mover.ground, walker.mover.drop_through()) == (floor, False)


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("velocity", [(3, 0), (2, 6), (-2, -9)])
def test_it_rides_a_moving_platform(stage, walker, velocity, one_way):
    lift = stage.body((0, -0.5), collider={"one_way": one_way}, body_type="kinematic")
    stage.step(10)
    lift.velocity = velocity
    for _ in range(60):
        stage.game.step()
        assert walker.mover.is_grounded
        assert tuple(walker.transform.position - lift.position) == approx((0, 1.01), abs=0.006)


def test_it_climbs_low_steps_and_enters_triggers(stage, walker):
    stage.floor()
    stage.solid((3, 0), (2, 0.4))
    stage.solid((5, 0), (2, 1.6))
    stage.solid((1, 0.5), (0.2, 0.2), is_trigger=True)
    ear = stage.ear(walker)
    walker.mover.step_offset, walker.speed = 0.25, 3
    stage.step(100)
    assert tuple(walker.transform.position) == approx((3.69, 0.71), abs=0.01)
    assert (ear.heard[0], ear.heard[-1]) == ("trigger_enter", "trigger_exit")


def test_its_own_colliders_go_with_it_and_destroyed_ground_lets_it_fall(stage, walker):
    floor, shield = stage.floor(), stage.solid((0.5, 0.8), parent=walker.game_object)
    walker.speed = 5
    stage.step(50)
    assert fl.Physics.overlap_point((5.9, 0.8)) is shield
    fl.destroy(floor.game_object)
    stage.step(20)
    assert (walker.mover.is_grounded, walker.transform.y < 0) == (False, True)


def test_it_is_not_carried_after_a_jump_to_another_place(stage, walker):
    stage.body((0, -0.5), body_type="kinematic", velocity=(1, 0))
    stage.step(10)
    walker.transform.position = (50, 50)
    stage.step()
    assert (walker.transform.x, walker.mover.is_grounded) == (50, False)
