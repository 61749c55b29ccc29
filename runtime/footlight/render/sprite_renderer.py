"""The component that draws a sprite."""

from typing import Literal

from footlight.assets import Sprite
from footlight.fields import field
from footlight.maths import Color
from footlight.render.bounds import Bounds
from footlight.render.layers import SORTING_LAYER, SORTING_ORDER
from footlight.render.material import Material
from footlight.world import ColumnComponent


class SpriteRenderer(ColumnComponent, type_name="fl.SpriteRenderer"):
    """Draws a sprite with its pivot at the object's position.

    Sprites are drawn by sorting layer, then by sorting order, then in the order they were made.
    """

    sprite: Sprite | None = None
    color: Color = field(Color(1, 1, 1, 1), tooltip="Multiplies the sprite's colours and alpha")
    flip_x: bool = field(False, tooltip="Mirror left and right about the pivot")
    flip_y: bool = field(False, tooltip="Mirror up and down about the pivot")
    sorting_layer: str = SORTING_LAYER
    sorting_order: int = SORTING_ORDER
    blend: Literal["alpha", "additive"] = field("alpha", tooltip="Additive suits light and fire")
    material: Material | None = field(None, tooltip="Effects, and a blend mode that goes first")

    @property
    def bounds(self) -> Bounds:
        """The upright rectangle of the world that holds it. With no sprite it is a point."""
        sprite, pose = self.sprite, self.transform
        left, bottom, right, top = (0.0,) * 4 if sprite is None else sprite.region[-4:]
        xs = (-left, -right) if self.flip_x else (left, right)
        ys = (-bottom, -top) if self.flip_y else (bottom, top)
        return Bounds.around(pose.transform_point((x, y)) for x in xs for y in ys)
