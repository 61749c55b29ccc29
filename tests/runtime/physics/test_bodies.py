"""Bodies meet none of the solver's traps, and follow what is done to their objects."""

import gc
import math
import random
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import footlight as fl

SHAPES = [fl.BoxCollider, fl.CircleCollider, fl.CapsuleCollider]


@pytest.mark.parametrize("shape", SHAPES[:2])
@pytest.mark.parametrize("speed", [3, 10, 45])
def test_a_body_driven_by_its_velocity_stops_at_the_wall(stage, shape, speed):
    stage.solid((3.53, 0), (1, 9))
    body = stage.body((0, 0), shape, gravity_scale=0)
    for _ in range(70):
        body.velocity = (speed, 0)
        stage.step()
        assert body.position.x < 2.53 + 0.021
    assert body.position.x == approx(2.53, abs=0.006)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_bullet_never_passes_a_thin_wall(stage, shape):
    fl.GameObject(position=(10, 0)).add_component(fl.EdgeCollider, points=[(0, -999), (0, 999)])
    draw, bullets = random.Random(1), []
    fl.Physics.ignore_layer_collision(1, 1)
    for _ in range(60):
        velocity = fl.Vec2.from_angle(draw.uniform(-60, 60)) * 80
        bullet = stage.body((draw.uniform(0, 9), 0), shape, velocity=velocity)
        bullet.transform.local_scale = fl.Vec2.one * draw.uniform(0.05, 0.5)
        bullet.transform.rotation, bullet.game_object.layer = draw.uniform(0, 90), 1
        bullets.append(bullet)
    stage.step(40)
    assert max(bullet.position.x for bullet in bullets) < 10


def test_a_continuous_bullet_meets_thin_triggers_and_moving_bodies(stage):
    gate = stage.solid((5.5, 0), (0.05, 4), is_trigger=True)
    thin = {"size": (0.05, 4)}
    target = stage.body((10.3, 0), collider=thin, gravity_scale=0, velocity=(-5, 0))
    options = {"gravity_scale": 0, "velocity": (80, 0), "collision_detection": "continuous"}
    bullet = stage.body((0, 0), fl.CircleCollider, {"radius": 0.05}, **options)
    ear = stage.ear(gate)
    stage.step(10)
    assert ear.heard == ["trigger_enter", "trigger_exit"]
    assert bullet.position.x < target.position.x


def test_a_fall_does_not_sink_and_a_bounce_gains_no_height(stage):
    stage.floor()
    stage.body((0, 0.5))
    box = stage.body((0, 12))
    ball = stage.body((5, 3.5), fl.CircleCollider, material=fl.PhysicsMaterial(bounciness=1))
    heights = [stage.step() or (box.position.y, ball.position.y) for _ in range(400)]
    assert min(y for y, _ in heights) > 1.5 - 0.06
    assert max(y for _, y in heights[300:]) == approx(3.5, abs=0.2)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("ground", ["boxes", "chunks"])
def test_no_snag_and_no_bump_along_100_tiles(stage, shape, ground):
    chunks = fl.GameObject().add_component(fl.ChunkedCollider)
    for x in range(100):
        if ground == "boxes":
            stage.solid((x + 0.5, -0.5))
        else:
            chunks.set_chunk(x, [fl.Chain([(x, 0), (x + 1, 0), (x + 1, -1), (x, -1)], True)])
    body = stage.body((1, 0.6), shape, freeze_rotation=True)
    stage.step(20)
    height = body.position.y
    for _ in range(480):
        before, body.velocity = body.position.x, (10.07, body.velocity.y)
        stage.step()
        assert body.position.x - before > 0.195
        assert body.position.y == approx(height, abs=0.004)


def test_one_way_platforms_hold_from_above_only(stage):
    for x in range(8):
        stage.solid((x, 2), (1, 0.4), one_way=True)
    body = stage.body((0, 0), velocity=(0, 9), freeze_rotation=True)
    stage.step(100)
    for _ in range(50):
        body.velocity = (5, body.velocity.y)
        stage.step()
    assert tuple(body.position) == approx((4.92, 2.7), abs=0.02)


def test_forces_impulses_and_frozen_axes(stage):
    fl.Physics.gravity = (0, 0)
    body, paddle = stage.body((0, 0), mass=2), stage.body((0, 9), freeze_position_x=True)
    body.add_force((100, 0))
    body.add_force_at_position((0, 2), (1, 0), "impulse")
    assert body.angular_velocity == approx(math.degrees(6))
    bouncy = fl.PhysicsMaterial(bounciness=1)
    ball = stage.body((-2, 9), fl.CircleCollider, velocity=(5, 0), material=bouncy)
    stage.step(30)
    assert tuple(body.velocity) == approx((1, 1))
    assert (paddle.position.x, ball.velocity.x) == approx((0, -5), abs=0.05)


def test_a_kinematic_body_is_steered_and_carries_its_load(stage):
    lift, load = stage.body((0, 0), body_type="kinematic"), stage.body((0, 1))
    for step in range(1, 51):
        lift.move_position((0, step / 25))
        stage.step()
    assert (lift.position.y, lift.velocity) == (approx(2), (0, 0))
    assert load.position.y == approx(3, abs=0.02)


def test_a_concave_polygon_holds_a_ball_under_a_scaled_and_mirrored_parent(stage):
    parent = fl.GameObject(position=(5, 0))
    cup = [(-2, 0), (2, 0), (2, 2), (1, 2), (1, 0.5), (-1, 0.5), (-1, 2), (-2, 2)]
    fl.GameObject(parent=parent).add_component(fl.PolygonCollider, points=cup)
    parent.transform.local_scale = (-1, 2)
    ball = stage.body((5, 6), fl.CircleCollider)
    ball.transform.parent = parent.transform
    stage.step(100)
    assert tuple(ball.transform.position) == approx((5, 1.5), abs=0.01)


def test_destroying_in_a_callback_tells_both_sides_once(stage):
    class Shot(fl.Behaviour):
        def on_trigger_enter(self, other):
            fl.destroy(self.game_object)

    shot = stage.body((0, 0), collider={"is_trigger": True})
    shot.game_object.add_component(Shot)
    ears = [stage.ear(stage.solid((x, 0))) for x in (-0.6, 0.6)]
    stage.step(3)
    assert sorted(ear.heard for ear in ears) == [[], ["trigger_enter", "trigger_exit"]]


def test_a_pooled_body_starts_again_from_rest(stage):
    template = stage.body((0, 0)).game_object
    template.set_active(False)
    pool = fl.GameObject().add_component(fl.GameObjectPool, template=template)
    first = pool.get((0, 0))
    stage.step(20)
    pool.release(first)
    body = pool.get((7, 7)).get_component(fl.Rigidbody)
    assert (body.game_object, body.position, body.velocity) == (first, (7, 7), (0, 0))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda body: setattr(body, "velocity", (math.nan, 0)),
        lambda body: setattr(body, "mass", 0),
        lambda body: body.add_force((0, math.inf)),
        lambda body: body.game_object.add_component(fl.BoxCollider, size=(0, 1)),
        lambda body: body.game_object.add_component(fl.EdgeCollider, points=[(0, 0)]),
        lambda body: body.game_object.add_component(
            fl.PolygonCollider, points=[(0, 0), (2, 2), (2, 0), (0, 1)]
        ),
        lambda body: body.game_object.add_component(fl.HingeJoint, connected_body=body),
        lambda body: fl.Physics.raycast((0, 0), (math.nan, 1)),
        lambda body: setattr(fl.Physics, "velocity_iterations", 0),
        lambda body: fl.PhysicsMaterial(friction=-1),
    ],
)
def test_bad_values_raise_and_change_nothing(stage, mistake):
    body = stage.body((0, 0))
    with pytest.raises(ValueError):
        mistake(body)
    stage.step()
    assert body.position.y == approx(-0.003924)


def test_a_transform_that_is_not_a_number_is_reported_and_put_back(stage):
    body = stage.body((3, 0), gravity_scale=0)
    stage.step()
    body.transform.x = math.nan
    stage.step(3)
    assert "Body is not a number" in stage.game.errors.pop().text
    assert body.transform.position == (3, 0)


def _chaos(seed):
    draw, parts = random.Random(seed), []
    joints = [fl.HingeJoint, fl.FixedJoint, fl.SliderJoint, fl.SpringJoint, fl.DistanceJoint]

    class Listener(fl.Behaviour):
        def on_collision_enter(self, _):
            if draw.random() < 0.05:
                self.game_object.set_active(False)

    def reparent(body, other):
        if not other.transform.is_child_of(body.transform):
            body.transform.set_parent(other.transform, False)

    def join(body, other):
        other = None if other is body else other
        body.game_object.add_component(draw.choice(joints), connected_body=other, break_force=500)

    changes = [
        reparent,
        join,
        lambda body, _: fl.destroy(body.game_object),
        lambda body, _: body.game_object.set_active(draw.random() < 0.7),
        lambda body, _: setattr(body, "body_type", draw.choice(["dynamic", "kinematic", "static"])),
        lambda body, _: setattr(body, "simulated", draw.random() < 0.7),
        lambda body, _: setattr(body, draw.choice(["freeze_rotation", "freeze_position_x"]), True),
        lambda body, _: setattr(body.transform, "local_scale", (draw.choice([0, -1, 1]), 1)),
        lambda body, _: body.sleep(),
    ]
    with fl.Game() as game:
        fl.GameObject().add_component(fl.BoxCollider, size=(99, 1))
        for _ in range(400):
            owner = fl.GameObject(position=(draw.uniform(-9, 9), draw.uniform(1, 4)))
            owner.add_component(draw.choice([*SHAPES, fl.PolygonCollider, fl.EdgeCollider]))
            owner.add_component(Listener)
            parts = [*filter(None, parts), owner.add_component(fl.Rigidbody)]
            for _ in range(3):
                draw.choice(changes)(draw.choice(parts), draw.choice(parts))
            game.step(1, 0.02)
        assert not game.errors
        return [(*each.transform.position, each.transform.rotation) for each in parts if each]


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_changes_is_safe_and_repeats_exactly(seed):
    state = _chaos(seed)
    assert state == _chaos(seed)
    assert all(math.isfinite(sum(pose)) for pose in state)


def test_a_game_without_physics_does_not_import_the_solver():
    code = "import sys, footlight as fl\nwith fl.Game() as g: g.step(3)\n"
    subprocess.run([sys.executable, "-c", f"{code}assert 'pymunk' not in sys.modules"], check=True)


def test_sleeping_bodies_cost_no_python_calls(stage):
    def calls_with(more):
        for x in more:
            stage.ear(stage.body((2 * x, 0.5)))
        stage.step(50)
        events = []
        gc.collect(0)  # Or the frame may look for spare time to collect in.
        sys.setprofile(lambda _, event, __: events.append(event))
        stage.step()
        sys.setprofile(None)
        return len(events)

    stage.floor()
    assert calls_with(range(2)) == calls_with(range(2, 90))


def test_a_late_listener_hears_and_may_be_a_coroutine(stage):
    class Fuse(fl.Behaviour):
        def on_collision_enter(self, collision):
            yield fl.WaitForSeconds(0.1)
            fl.destroy(self.game_object)

    stage.floor()
    body = stage.body((0, 2))
    stage.step(2)
    body.game_object.add_component(Fuse)
    stage.step(50)
    assert not body


def test_a_capsule_lies_along_the_sprite_that_it_was_last_fitted_to(stage):
    renderer = fl.GameObject().add_component(fl.SpriteRenderer)
    capsule = renderer.game_object.add_component(fl.CapsuleCollider)
    for rows, columns in ((100, 300), (300, 100)):
        pixels = np.full((rows, columns, 4), 255, np.uint8)
        renderer.sprite = fl.Sprite(fl.Texture.from_array(pixels), pixels_per_unit=100)
        capsule.fit_to_sprite()
        assert tuple(capsule.bounds.size) == approx((columns / 100, rows / 100))
