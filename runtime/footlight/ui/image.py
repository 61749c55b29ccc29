"""The graphic that shows a sprite."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from footlight.assets import Sprite
from footlight.fields import field
from footlight.maths import Vec2
from footlight.ui import image_meshes
from footlight.ui.canvas import REFERENCE_PIXELS_PER_UNIT
from footlight.ui.changes import Dirty
from footlight.ui.component import Modes, UIComponent
from footlight.ui.graphic import Graphic
from footlight.ui.meshes import CUTS, SOURCE, Recipe
from footlight.ui.rect import Rect

if TYPE_CHECKING:
    from footlight.ui.layout.passes import LayoutPass, Sizes

Origin = Literal[
    "bottom", "left", "top", "right", "bottom_left", "top_left", "top_right", "bottom_right"
]
_SHAPING = ("preserve_aspect", "fill_center", "fill_method", "fill_origin", "fill_amount")


class Image(Graphic, type_name="fl.ui.Image"):
    """Fills its rectangle with a sprite or, with none, with its colour."""

    __slots__ = ("_fill_preview", "_swapped")

    sprite: Sprite | None = None
    type: Literal["simple", "sliced", "tiled", "filled"] = field(
        "simple", tooltip="Sliced and tiled keep the sprite's border"
    )
    preserve_aspect: bool = False
    fill_center: bool = True
    pixels_per_unit_multiplier: float = field(1.0, min=0.01, tooltip="Shrinks borders and tiles")
    fill_method: Literal["horizontal", "vertical", "radial_90", "radial_180", "radial_360"] = (
        "radial_360"
    )
    fill_origin: Origin = field("bottom", tooltip="A side; for radial_90 a corner")
    fill_amount: float = field(1.0, min=0, max=1)
    fill_clockwise: bool = True
    alpha_hit_test_minimum_threshold: float = field(
        0.0, min=0, max=1, tooltip="Fainter pixels let the pointer through"
    )

    #: What a control shows in place of `sprite`.
    _swapped: Sprite | None
    #: In the editor, what a Slider shows in place of `fill_amount`.
    _fill_preview: float | None
    _dirties: ClassVar[dict[str, Dirty]] = {
        **Graphic._dirties,
        **dict.fromkeys((*_SHAPING, "fill_clockwise"), Dirty.VERTICES),
        "alpha_hit_test_minimum_threshold": Dirty.NOTHING,
    }
    _fl_modes: ClassVar[Modes] = {
        ("type", "simple", "filled"): ("preserve_aspect",),
        ("type", "sliced", "tiled"): ("fill_center", "pixels_per_unit_multiplier"),
        ("type", "filled"): ("fill_method", "fill_origin", "fill_amount", "fill_clockwise"),
    }

    def set_native_size(self) -> None:
        """Take the sprite's own size."""
        if sprite := self.sprite:
            rect = self.rect_transform
            rect.anchor_max = rect.anchor_min
            rect.size_delta = Vec2(*sprite.size) * self._reference()

    def _begin(self) -> None:
        self._swapped = self._fill_preview = None

    def _show_fill(self, amount: float, by: UIComponent) -> None:
        if self.game_object._world.playing:
            self.fill_amount = amount
        elif amount != self._fill_preview:
            self._fill_preview, by._held[self] = amount, None
            self._ui.touch(self, "value", Dirty.VERTICES, by)

    def _reference(self) -> float:
        canvas = self.canvas
        return canvas.reference_pixels_per_unit if canvas else REFERENCE_PIXELS_PER_UNIT

    def _changed(self, name: str, before: Any) -> None:
        if name != "sprite":
            return super()._changed(name, before)
        sprite, dirty = self.sprite, Dirty.ALL
        if before is not None and sprite is not None:
            if before.region.texture is sprite.region.texture:
                dirty &= ~Dirty.MATERIAL
            if (before.size, before.border) == (sprite.size, sprite.border):
                dirty &= ~Dirty.LAYOUT
        return self._ui.touch(self, name, dirty)

    def _recipe(self, rect: Rect, scale: float, reference: float) -> Recipe:
        sprite, kind = self._swapped or self.sprite, self.type
        if sprite is not None:
            if kind == "tiled" or (kind == "sliced" and any(sprite.border)):
                density = sprite.pixels_per_unit * max(0.01, self.pixels_per_unit_multiplier)
                unit = max(1e-9, max(0.001, reference) / density)
                return image_meshes.bordered, sprite, rect, unit, kind == "tiled", self.fill_center
            if self.preserve_aspect:
                rect = image_meshes.keeping_aspect(sprite, rect)
        if kind == "filled":
            amount = self.fill_amount if self._fill_preview is None else self._fill_preview
            fill = self.fill_method, self.fill_origin, amount, self.fill_clockwise
            return image_meshes.filled, sprite, rect, *fill
        return image_meshes.simple, sprite, rect

    def _measure(self, axis: int, layout: LayoutPass) -> Sizes:
        sprite = self.sprite
        if sprite is None:
            return 0, 0, -1
        pixels = sprite.pixel_size[axis]
        if self.type in ("sliced", "tiled"):
            pixels = sum(sprite.border[axis::2])
        return 0, pixels * self._reference() / sprite.pixels_per_unit, -1

    def _takes(self, point: tuple[float, float]) -> bool:
        threshold = self.alpha_hit_test_minimum_threshold
        if not threshold > 0:
            return True
        make, *arguments = self._recipe(self.rect_transform.rect, 1.0, self._reference())
        mesh = make(*arguments)
        for quad in mesh.quads:
            x, y, across_x, across_y, down_x, down_y = quad[:SOURCE]
            x, y, area = point[0] - x, point[1] - y, across_x * down_y - across_y * down_x
            u, v = (x * down_y - y * down_x) / area, (y * across_x - x * across_y) / area
            cuts = quad[CUTS : CUTS + 3], quad[CUTS + 3 :]
            if 0 <= u < 1 and 0 <= v < 1 and all(a * u + b * v + c >= 0 for a, b, c in cuts):
                left, top, width, height = quad[SOURCE:CUTS]
                texel = mesh.texture.pixels[int(top + v * height), int(left + u * width)]
                return int(texel >> 24) >= 255 * threshold
        return False
