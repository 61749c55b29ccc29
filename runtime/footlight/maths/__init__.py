"""Value types and scalar helpers."""

from footlight.maths.color import Color, ColorLike, to_color
from footlight.maths.vec2 import Vec2, Vec2Like, to_vec2

__all__ = ["Color", "ColorLike", "Vec2", "Vec2Like", "to_color", "to_vec2"]
