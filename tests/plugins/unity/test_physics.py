import io
import wave

import pytest

import footlight as fl
from footlight.assets import Project

find = fl.GameObject.find
BALL = ("Rigidbody2D", {}), ("CircleCollider2D", {"m_Radius": 0.5})


def test_gravity_the_collision_matrix_and_materials_decide_what_bounces(unity):
    masks = [0xFFFFFFFF] * 32
    masks[0], masks[8] = 0xFFFFFEFF, 0xFFFFFFFE
    matrix = b"".join(mask.to_bytes(4, "little") for mask in masks).hex()
    unity.settings("Physics2DSettings", m_Gravity=(0, -20), m_LayerCollisionMatrix=matrix)
    unity.settings("TagManager", tags=["Ghost"], layers=["Default", *["''"] * 7, "Ghosts"])
    ticks = {"m_Count": 1411200, "m_Rate": {"m_Denominator": 1, "m_Numerator": 141120000}}
    unity.settings("TimeManager", **{"Fixed Timestep": ticks})
    unity.asset("Rubber.physicsMaterial2D", unity.doc("PhysicsMaterial2D", 6200000, bounciness=1))
    rubber = unity.ref(6200000, "Rubber.physicsMaterial2D")
    unity.asset(
        "Level.unity",
        unity.thing(10, "Floor", ("BoxCollider2D", {"m_Size": (20, 1), "m_Material": rubber})),
        unity.thing(20, "Ball", *BALL, m_LocalPosition=(0, 2, 0)),
        unity.thing(30, "Ghost", *BALL, m_LocalPosition=(3, 2, 0), own={"m_Layer": 8}),
    )
    unity.run()
    settings = Project.open(unity.project).settings
    assert (settings.layers[8], settings.time.fixed_delta_time) == ("Ghosts", 0.01)
    assert "Ghost" in settings.tags
    with unity.play() as game:
        game.step(frames=30, delta_time=1 / 60)
        assert find("Ball").get_component(fl.Rigidbody).velocity.y > 1
        assert find("Ghost").get_component(fl.Rigidbody).velocity.y == pytest.approx(-10, abs=0.3)


def test_parts_of_a_composite_take_its_settings(unity):
    composite = "CompositeCollider2D", {"m_UsedByEffector": 1}
    body = "Rigidbody2D", {"m_BodyType": 2}
    unity.asset(
        "Level.unity",
        unity.thing(10, "Ledge", body, composite, ("PlatformEffector2D", {"m_UseOneWay": 1})),
        unity.thing(20, "Part", ("BoxCollider2D", {"m_UsedByComposite": 1}), father=11),
        unity.thing(30, "Apart", ("BoxCollider2D", {}), father=11),
    )
    assert not unity.run().notes
    with unity.play():
        assert [find(n).get_component(fl.Collider).one_way for n in ("Part", "Apart")] == [
            True,
            False,
        ]


def test_polygons_that_cannot_be_filled_are_outlined(unity):
    def square(x, half):
        return [(x - half, -half), (x + half, -half), (x + half, half), (x - half, half)]

    paths = [square(0, 3), square(0, 1), square(9, 1), [(20, 0), (22, 2), (22, 0), (20, 3)]]
    collider = "PolygonCollider2D", {"m_Points": {"m_Paths": paths}}
    unity.asset("Level.unity", unity.thing(10, "Rocks", collider))
    unity.run()
    assert "has a hole" in unity.notes("lost") and "crosses itself" in unity.notes("lost")
    with unity.play():
        assert fl.Physics.overlap_point((9, 0)) and not fl.Physics.overlap_point((0, 0))
        assert fl.Physics.raycast((0, 0), (1, 0)).distance == pytest.approx(1, abs=0.05)


def test_a_hinges_motor_turns_clockwise_as_far_as_its_limit(unity):
    hinge = {
        "m_UseMotor": 1,
        "m_Motor": {"m_MotorSpeed": 180},
        "m_UseLimits": 1,
        "m_AngleLimits": {"m_LowerAngle": 0, "m_UpperAngle": 40},
        "m_BreakForce": "Infinity",
        "m_BreakTorque": "Infinity",
    }
    unity.asset("Level.unity", unity.thing(10, "Flipper", *BALL, ("HingeJoint2D", hinge)))
    assert not unity.run().notes
    with unity.play() as game:
        game.step(frames=60, delta_time=1 / 60)
        assert find("Flipper").transform.rotation == pytest.approx(-40, abs=5)


def test_an_audio_source_brings_its_clip(unity):
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))
    unity.file("Hum.WAV", content.getvalue())
    fields = {
        "m_Resource": unity.ref(8300000, "Hum.WAV"),
        "m_Volume": 0.5,
        "Loop": 1,
        "m_PlayOnAwake": 0,
    }
    unity.asset("Level.unity", unity.thing(10, "Radio", ("AudioSource", fields)))
    assert not unity.run("Level.unity").notes
    with unity.play():
        source = find("Radio").get_component(fl.AudioSource)
        assert (source.clip.length, source.volume, source.loop) == (0.5, 0.5, True)
