"""Unity's rules for 2D physics."""

import math

import pytest
from pytest import approx

import footlight as fl


def test_a_collider_is_static_alone_and_else_joins_the_nearest_body(stage):
    alone, outer = stage.solid((9, 0)), stage.body((0, 0), gravity_scale=0, velocity=(1, 0))
    near = stage.solid((0, 3), parent=outer.game_object)
    stage.step(50)
    assert (alone.attached_rigidbody, alone.transform.position) == (None, (9, 0))
    assert near.attached_rigidbody is outer
    assert fl.Physics.overlap_point((1.4, 3)) is near
    inner = near.game_object.add_component(fl.Rigidbody, gravity_scale=0)
    stage.step(50)
    assert near.attached_rigidbody is inner
    assert tuple(near.transform.position) == approx((1, 3))


@pytest.mark.parametrize("trigger", [False, True])
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("pair", ["dd", "dk", "ds", "kk", "ks", "ss"])
def test_messages_by_pair(stage, pair, full, trigger):
    kinds = [{"d": "dynamic", "k": "kinematic", "s": "static"}[letter] for letter in pair]
    options = {"gravity_scale": 0, "use_full_kinematic_contacts": full}
    one = stage.body((0, 0), body_type=kinds[0], collider={"is_trigger": trigger}, **options)
    other = stage.body((0.8, 0), body_type=kinds[1], **options)
    ears = stage.ear(one), stage.ear(other)
    stage.step()
    told = pair != "ss" and (trigger or full or "d" in pair)
    expected = ["trigger_enter" if trigger else "collision_enter"] * told
    assert [ear.heard for ear in ears] == [expected, expected]
    assert (one.position.x != 0) == ("d" in pair and not trigger)


def test_who_hears_of_a_trigger(stage):
    tops = [stage.body((x, 9), gravity_scale=0) for x in (-5, 5)]
    sensor = stage.solid((0, 0), parent=tops[0].game_object, is_trigger=True)
    visitor = stage.solid((0, 0), parent=tops[1].game_object)
    ears = [stage.ear(each) for each in (sensor, tops[0], visitor, tops[1])]
    stage.step()
    assert [ear.details for ear in ears] == [[visitor], [visitor], [], [sensor]]


def test_disabled_scripts_hear_and_inactive_objects_do_not(stage):
    floor, body = stage.floor(), stage.body((0, 0.499))
    ear, other = stage.ear(body), stage.ear(floor)
    ear.enabled = False
    stage.step()
    body.game_object.set_active(False)
    assert (ear.heard, other.heard) == (["collision_enter"], ["collision_enter", "collision_exit"])


def test_enter_stay_and_exit_come_after_the_solved_step(stage):
    floor, body = stage.floor(), stage.body((0, 0.499), velocity=(0, -3))
    ear = stage.ear(body)
    stage.step()
    hit = ear.details[0]
    assert (hit.collider, hit.other_collider.name, hit.normal) == (floor, "Body", (0, 1))
    assert tuple(hit.relative_velocity) == approx((0, 3))
    assert sum(point.normal_impulse for point in hit.contacts) == approx(3.1962, abs=0.01)
    stage.step(2)
    body.position = (0, 5)
    stage.step(2)
    assert ear.heard == ["collision_enter", "collision_stay", "collision_stay", "collision_exit"]


def test_sleep_stops_stay_and_sends_no_exit(stage):
    stage.floor()
    stage.solid((0, 1), is_trigger=True)
    body = stage.body((0, 0.499))
    ear = stage.ear(body)
    stage.step(40)
    assert body.is_sleeping()
    assert not [name for name in ear.take() if name.endswith("exit")]
    stage.step(5)
    assert ear.take() == []
    body.wake_up()
    stage.step()
    assert ear.take() == ["collision_stay", "trigger_stay"]
    stage.step(40)
    ear.take()
    body.transform.x = 900
    stage.step()
    assert ear.take() == ["collision_exit", "trigger_exit"]


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize(
    "leave",
    [
        lambda floor: setattr(floor, "enabled", False),
        lambda floor: floor.game_object.set_active(False),
        lambda floor: fl.destroy(floor.game_object),
        fl.destroy_immediate,
    ],
)
def test_leaving_sends_exit_at_once_and_wakes_what_rested_on_it(stage, leave, told):
    fl.Physics.callbacks_on_disable = told
    floor, body = stage.floor(), stage.body((0, 0.499))
    ear = stage.ear(body)
    stage.step(40)
    ear.take()
    leave(floor)
    assert ear.take() == ["collision_exit"] * told
    stage.step(20)
    assert body.position.y < 0


def test_not_simulated_takes_out_body_colliders_and_joints(stage):
    top, hanging = stage.body((0, 0), velocity=(1, 0)), stage.body((0, -2))
    hanging.game_object.add_component(fl.FixedJoint, connected_body=top)
    top.simulated = False
    stage.step(25)
    assert (top.transform.position, fl.Physics.overlap_point((0, 0))) == ((0, 0), None)
    assert hanging.position.y < -3
    top.simulated = True
    assert (top.velocity, fl.Physics.overlap_point((0, 0)).name) == ((1, 0), "Body")


def test_transform_edits_reach_physics_before_the_next_step(stage):
    box = stage.solid((0, 0))
    stage.step()
    box.transform.x = 5
    assert (fl.Physics.overlap_point((0, 0)), fl.Physics.overlap_point((5, 0))) == (box, None)
    stage.step()
    assert fl.Physics.overlap_point((5, 0)) is box
    box.transform.local_scale = (4, 1)
    fl.Physics.sync_transforms()
    assert fl.Physics.overlap_point((6.9, 0)) is box


def test_world_defaults(stage):
    physics = fl.Physics
    assert (physics.gravity, physics.contact_offset) == ((0, -9.81), 0.01)
    assert (physics.velocity_iterations, physics.position_iterations) == (8, 3)
    assert not physics.get_ignore_layer_collision(3, 31)
    stage.floor(material=fl.PhysicsMaterial(bounciness=1))
    speeds = {0: (0, -0.9), 5: (0, -1.1), 10: (0, 500)}
    slow, quick, rocket = (
        stage.body((x, 0.499), fl.CircleCollider, gravity_scale=0, velocity=speeds[x])
        for x in speeds
    )
    stage.step()
    assert [each.velocity.y for each in (slow, quick, rocket)] == approx([0, 1.1, 100], abs=1e-6)


def test_when_bodies_sleep(stage):
    motions = [((0.009, 0), 1.9), ((0.011, 0), 0), ((0, 0), 2.2)]
    bodies = [
        stage.body((3 * place, 0), gravity_scale=0, velocity=velocity, angular_velocity=spin)
        for place, (velocity, spin) in enumerate(motions)
    ]
    stage.step(24)
    assert not bodies[0].is_sleeping()
    stage.step(2)
    assert [body.is_sleeping() for body in bodies] == [True, False, False]


def test_queries_hit_triggers_and_what_they_start_in(stage):
    around, trigger = stage.solid((0, 0)), stage.solid((3, 0), is_trigger=True)
    hits = fl.Physics.raycast_all((0, 0), (1, 0))
    assert [(hit.collider, hit.distance) for hit in hits] == [(around, 0), (trigger, 2.5)]
    fl.Physics.queries_start_in_colliders = False
    assert fl.Physics.raycast((0, 0), (1, 0)).collider is trigger
    assert fl.Physics.raycast((0, 0), (1, 0), triggers=False) is None


def test_body_defaults(stage):
    body = stage.body((0, 0))
    values = body.mass, body.gravity_scale, body.linear_damping, body.angular_damping
    assert values == (1, 1, 0, 0.05)
    assert (body.collision_detection, body.interpolation) == ("discrete", "none")
    box = body.get_component(fl.BoxCollider)
    assert (box.friction, box.bounciness, body.inertia) == (0.4, 0, approx(1 / 6))


def test_materials_are_looked_up_and_combined(stage):
    fl.Physics.friction = 0.9
    stage.floor()
    shared, own = fl.PhysicsMaterial(friction=0.1), fl.PhysicsMaterial(friction=0.4)
    materials = [(None, None), (shared, None), (shared, own)]
    sliders = [
        stage.body((20 * x, 0.499), collider={"material": mine}, material=ours, velocity=(9, 0))
        for x, (ours, mine) in enumerate(materials)
    ]
    stage.step(25)
    losses = [9 - each.velocity.x for each in sliders]
    assert losses == approx([math.sqrt(0.9 * f) * 9.81 / 2 for f in (0.9, 0.1, 0.4)], rel=0.03)
    shared.friction = 0
    stage.step(10)
    assert 9 - sliders[1].velocity.x == approx(losses[1], abs=0.01)


@pytest.mark.parametrize(
    ("mode", "shown"), [("none", 1), ("interpolate", 0.5), ("extrapolate", 1.5)]
)
def test_interpolation_moves_the_transform_before_update_and_not_the_body(stage, mode, shown):
    seen = []

    class Watcher(fl.Behaviour):
        def update(self):
            seen.append(self.transform.x)

    body = stage.body((0, 0), gravity_scale=0, velocity=(50, 0), interpolation=mode)
    body.game_object.add_component(Watcher)
    stage.game.step(1, 0.03)
    assert (seen, body.position.x) == ([approx(shown)], 1)
    stage.game.step(1, 0.01)
    assert body.position.x == 2


def test_a_step_updates_velocity_and_then_position(stage):
    body = stage.body((0, 0))
    stage.step()
    assert (body.velocity.y, body.transform.y) == approx((-0.1962, -0.003924))
