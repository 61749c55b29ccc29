"""The outlines by which the Scene view shows an emitter's shape."""

from footlight.maths import Vec2

_SIDES = 48


def outlines(
    shape: str, angle: float, radius: float, thickness: float, box: Vec2
) -> list[list[Vec2]]:
    """Strips of points in the emitter's own space: where particles begin, and where they head."""
    if shape == "circle":
        rim = [Vec2(radius, 0).rotated(360 * side / _SIDES) for side in range(_SIDES + 1)]
        return [rim, [point * (1 - thickness) for point in rim]] if 0 < thickness < 1 else [rim]
    x, y = radius if shape == "cone" else box.x / 2, box.y / 2 if shape == "box" else 0.0
    left, right, up = Vec2(-x, y), Vec2(x, y), Vec2(0, 1)
    strips = [[left + up.rotated(angle), left, right, right + up.rotated(-angle)]]
    return [*strips, [left, Vec2(-x, -y), Vec2(x, -y), right]] if y else strips
