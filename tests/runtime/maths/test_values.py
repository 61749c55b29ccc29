import numpy as np
import pytest

from footlight import Color, Mathf, Vec2


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (Vec2(1, 2) + (3, 4), (4, 6)),  # noqa: RUF005
        ((3, 4) - Vec2(1, 1), (2, 3)),
        (np.float64(2) * Vec2(1, 2), (2, 4)),
        (Vec2(1, 2) * (2, 3) / 2, (1, 3)),
        (Vec2(3, 4).normalized, (0.6, 0.8)),
        (Vec2.zero.normalized, (0, 0)),
        (Vec2.right.rotated(90), (0, 1)),
        (Vec2.lerp((0, 0), (2, 2), 7), (2, 2)),
        (Vec2.zero.move_towards((0, 5), 2), (0, 2)),
        (Vec2(6, 8).clamp_magnitude(5), (3, 4)),
        (Vec2(1, -1).reflect(Vec2.up), (1, 1)),
    ],
)
def test_vector_arithmetic(got, expected):
    assert type(got) is Vec2 and got == expected and hash(got) == hash(expected)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (Vec2.distance((0, 0), (3, 4)), 5),
        (Vec2.up.signed_angle(Vec2.right), -90),
        (Vec2.from_angle(135).heading, 135),
        (Mathf.clamp(5, 0, 2), 2),
        (Mathf.remap(5, 0, 10, 100, 200), 150),
        (Mathf.smooth_step(0, 1, 0.25), 0.15625),
        (Mathf.move_towards(1, 0, 5), 0),
        (Mathf.ping_pong(7, 5), 3),
        (Mathf.repeat(-1, 5), 4),
        (Mathf.delta_angle(350, 10), 20),
        (Mathf.lerp_angle(350, 10, 0.5), 360),
        (Mathf.move_towards_angle(10, 350, 5), 5),
    ],
)
def test_scalars(got, expected):
    assert got == pytest.approx(expected)


def test_smooth_damp_is_the_same_at_any_frame_rate():
    def follow(frames):
        value = velocity = 0.0
        for _ in range(frames):
            value, velocity = Mathf.smooth_damp(value, 10, velocity, 0.5, 1 / frames)
        return value

    assert 9 < follow(10) == pytest.approx(follow(240))


def test_colours_are_immutable_and_run_from_0_to_1():
    assert Color.from_hex("#ff000080") == Color.from_bytes(255, 0, 0, 128)
    assert Color.lerp((0, 0, 0), Color.white, 0.5) == Color.gray
    assert Color.white.with_alpha(-0.1) == (1, 1, 1, 0)
    with pytest.raises(ValueError, match="divide by 255"):
        Color(255, 0, 0)
    with pytest.raises(AttributeError, match="with_alpha"):
        Color.red.a = 0
