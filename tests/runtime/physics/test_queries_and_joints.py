"""Queries, fitting, joints, and their life in files."""

import inspect
import math

import numpy as np
import pytest
from pytest import approx

import footlight as fl
from footlight.render import Bounds


def test_casts_stop_where_the_shapes_meet(stage):
    disc = fl.GameObject(position=(5, 0)).add_component(fl.CircleCollider, radius=1)
    hit = fl.Physics.raycast((0, 0.6), (2, 0))
    assert (hit.collider, *hit.point, *hit.normal) == (disc, *map(approx, (4.2, 0.6, -0.8, 0.6)))
    assert fl.Physics.raycast((0, 0), (1, 0), 3.9) is None
    assert fl.Physics.linecast((0, 1.01), (9, 1.01)) is None
    assert fl.Physics.circle_cast((0, 0), 0.5, (1, 0)).distance == approx(3.5)
    assert fl.Physics.box_cast((0, 0), (1, 1), 45, (1, 0)).distance == approx(4 - math.sqrt(0.5))
    assert fl.Physics.capsule_cast((0, 0), (3, 1), 0, (1, 0), 9).distance == approx(2.5)
    assert fl.Physics.overlap_circle((3, 0), 1.01) is disc
    assert fl.Physics.overlap_box_all((3.6, 1.4), (1, 1)) == []
    disc.game_object.layer = 4
    fl.Physics.sync_transforms()
    assert fl.Physics.raycast((0, 0), (1, 0), layer_mask=~fl.LayerMask.get_mask(4)) is None


def test_ignored_pairs_and_replaced_chunks_let_bodies_through(stage):
    ground = fl.GameObject().add_component(fl.ChunkedCollider)
    for x in (0, 4, 8):
        ground.set_chunk(x, [fl.Chain([(x - 2, 0), (x + 2, 0)])])
    bodies = [stage.body((x, 0.6)) for x in (0, 4, 8)]
    stage.step(60)
    assert bodies[0].is_touching(ground)
    ground.set_chunk(4, [])
    fl.Physics.ignore_collision(bodies[2].get_component(fl.Collider), ground)
    stage.step(40)
    assert [body.position.y > 0 for body in bodies] == [True, False, False]


@pytest.mark.parametrize(("rotation", "scale"), [(0, (1, 1)), (90, (-2, 0.5)), (200, (3, 3))])
def test_a_chunked_collider_outlines_the_chunks_that_are_in_an_area(stage, rotation, scale):
    ground = fl.GameObject(position=(5, -7)).add_component(fl.ChunkedCollider, offset=(0, 30))
    ground.transform.rotation, ground.transform.local_scale = rotation, scale
    for x in range(0, 100, 10):
        ground.set_chunk(x, [fl.Chain([(x, 0), (x + 2, 1)])])
    for line in ground.outlines():
        middle = fl.Vec2(*np.mean(line, axis=0))
        assert list(ground.outlines(Bounds(middle, middle + fl.Vec2.one / 10))) == [line]


def test_colliders_fit_the_sprite(stage):
    pixels = np.full((20, 40, 4), 255, np.uint8)
    pixels[:10, 10:] = 0
    sprite = fl.Sprite(fl.Texture.from_array(pixels), pixels_per_unit=10, pivot=(0, 0))
    owner = fl.GameObject()
    owner.add_component(fl.SpriteRenderer, sprite=sprite)
    box = owner.add_component(fl.BoxCollider)
    assert (box.size, box.offset) == ((4, 2), (2, 1))
    corners = {(0, 0), (4, 0), (4, 1), (1, 1), (1, 2), (0, 2)}
    assert set(map(tuple, owner.add_component(fl.PolygonCollider).points)) == corners


def test_a_hinge_turns_by_its_motor_to_its_limit(stage):
    arm = stage.body((1, 0))
    options = {"use_motor": True, "motor_speed": 90, "max_motor_torque": 50, "use_limits": True}
    hinge = arm.game_object.add_component(fl.HingeJoint, anchor=(-1, 0), **options)
    stage.step(15)
    assert hinge.joint_angle == approx(27, abs=2)
    stage.step(60)
    assert (hinge.joint_angle, arm.position.magnitude) == approx((45, 1), rel=0.05)


def test_fixed_slider_and_distance_joints_hold(stage):
    fixed, slider, bob = (stage.body((x, 0)) for x in (0, 10, 22))
    fixed.game_object.add_component(fl.FixedJoint, anchor=(-1, 0))
    slider.game_object.add_component(fl.SliderJoint, angle=45, use_limits=True)
    bob.game_object.add_component(fl.DistanceJoint, connected_anchor=(20, 0))
    stage.step(100)
    assert (*fixed.position, fixed.rotation / 90) == approx((0, 0, 0), abs=0.02)
    assert tuple(slider.position) == approx((10 - 0.707, -0.707), abs=0.02)
    assert bob.position.distance((20, 0)) == approx(2, abs=0.02)


@pytest.mark.parametrize("frequency", [1, 1000])
def test_a_spring_settles_at_any_frequency(stage, frequency):
    bob = stage.body((0, -2))
    bob.game_object.add_component(fl.SpringJoint, frequency=frequency, damping_ratio=0.7)
    stage.step(200)
    assert bob.position.y == approx(-2 - 9.81 / (math.tau * frequency) ** 2, abs=0.01)


def test_a_joint_breaks_and_says_so(stage):
    broken = []

    class Listener(fl.Behaviour):
        def on_joint_break(self, joint):
            broken.append(joint.break_force)

    for limit in (9, 11):
        owner = stage.body((limit * 2, 0)).game_object
        owner.add_component(fl.HingeJoint, break_force=limit)
        owner.add_component(Listener)
    stage.step(10)
    assert broken == [9]


def test_a_prefab_joins_its_own_bodies(folder):
    body, joint = {"$type": "fl.Rigidbody"}, {"$type": "fl.FixedJoint"}
    folder.scene(
        {"id": "a", "name": "Post", "components": [body | {"body_type": "static"}]},
        {
            "id": "b",
            "parent": "a",
            "components": [body, joint | {"connected_body": {"object": "a"}}],
        },
        name="sign.prefab",
    )
    with fl.Game(folder.root) as game:
        posts = [fl.instantiate(fl.load("assets/sign.prefab"), (x, 3)) for x in (0, 5)]
        game.step(30)
        for post in posts:
            joint = post.get_component_in_children(fl.FixedJoint)
            assert joint.connected_body.game_object is post
            assert joint.transform.y == approx(3, abs=0.01)
        assert not game.errors


def test_every_query_shows_and_takes_its_arguments_by_name(stage):
    wall = stage.solid((5, 0))
    values = {"origin": (0, 0), "point": (5, 0), "radius": 0.5, "size": (1, 1), "angle": 0}
    values |= {"direction": (1, 0), "distance": 9, "layer_mask": 1, "triggers": False}
    for name in (name for name in dir(fl.Physics) if name.endswith("_all")):
        every, first = getattr(fl.Physics, name), getattr(fl.Physics, name.removesuffix("_all"))
        given = {key: values[key] for key in inspect.signature(every).parameters}
        found = [first(**given), *every(**given)]
        assert [getattr(each, "collider", each) for each in found] == [wall, wall], name
        assert first(**given | {"layer_mask": 2}) is None


def test_a_ray_finds_each_of_a_long_row_of_bodies(stage):
    row = [stage.body((2 * n, 0)).game_object for n in range(1100)]
    hits = [fl.Physics.raycast((2 * n, 5), (0, -1)) for n in range(1100)]
    assert [hit.collider.game_object for hit in hits] == row


def test_many_colliders_of_one_object_follow_its_later_body_and_script(stage):
    stage.floor()
    raft = fl.GameObject(position=(0, 1))
    logs = [raft.add_component(fl.BoxCollider, offset=(n - 20, 0)) for n in range(41)]
    stage.step()
    body = raft.add_component(fl.Rigidbody)
    ear = stage.ear(body)
    stage.step(40)
    assert all(log.attached_rigidbody is body for log in logs)
    assert raft.transform.y == approx(0.5, abs=0.03) and "collision_enter" in ear.heard
