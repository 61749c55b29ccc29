"""What draws or takes the pointer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from footlight.errors import FootlightError
from footlight.fields import field
from footlight.maths import Color
from footlight.render import Material
from footlight.ui import nodes as bits
from footlight.ui.canvas import Canvas
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.nodes import Nodes
from footlight.ui.rect import NO_PADDING, Padding, Rect
from footlight.ui.rect_transform import RectTransform
from footlight.world import GameObject

if TYPE_CHECKING:
    from footlight.ui.meshes import Recipe

_OUTWARD = "Left, bottom, right, top. Negative values make the area larger"


class Graphic(UIComponent, requires=RectTransform):
    """The base of Image, RawImage and Text. An object has one at most."""

    color: Color = Color(1, 1, 1, 1)
    material: Material | None = None
    raycast_target: bool = field(True, tooltip="Whether it takes the pointer")
    raycast_padding: Padding = field(NO_PADDING, tooltip=_OUTWARD)
    maskable: bool = field(True, tooltip="Whether masks above it apply")
    cull_transparent_mesh: bool = field(True, tooltip="Skip it while its alpha is 0")
    #: What a control multiplies the colour by.
    _tint: Color = Color(1, 1, 1, 1)

    _fl_ranks: ClassVar[dict[str, int]] = {
        **dict.fromkeys(("sprite", "texture", "text"), -1),
        **dict.fromkeys(("material", "raycast_target", "raycast_padding"), 1),
        "alpha_hit_test_minimum_threshold": 1,
        **dict.fromkeys(("maskable", "cull_transparent_mesh"), 2),
    }
    _dirties: ClassVar[dict[str, Dirty]] = {
        "color": Dirty.VERTICES,
        "material": Dirty.MATERIAL,
        "raycast_target": Dirty.NOTHING,
        "raycast_padding": Dirty.NOTHING,
        "maskable": Dirty.MATERIAL,
        "cull_transparent_mesh": Dirty.BATCH,
        "enabled": Dirty.ALL,
        "added": Dirty.ALL,
        "removed": Dirty.BATCH | Dirty.LAYOUT,
    }
    _dirties_else = Dirty.VERTICES | Dirty.LAYOUT
    _layout_rank: ClassVar[int | None] = 0
    #: Whether it draws though its rectangle is empty.
    _spills: ClassVar[bool] = False

    @property
    def canvas(self) -> Canvas | None:
        """The nearest canvas on its object or above."""
        return self.get_component_in_parent(Canvas, include_inactive=True)

    def _changed(self, name: str, before: Any) -> None:
        if name == "enabled" and before:
            self._ui.touch(self, name, self._dirties["removed"])
        else:
            super()._changed(name, before)

    def _set_tint(self, tint: Color, by: UIComponent, name: str) -> None:
        by._held[self] = None
        if tint != self._tint:
            self._tint = tint
            self._ui.touch(self, name, Dirty.BATCH, by)

    def _release(self, control: UIComponent) -> None:
        """Show its own fields again, because a control has let it go."""
        self._tint = Color.white
        self._begin()
        self._ui.touch(self, "state", Dirty.ALL, control)

    def _publish(self, nodes: Nodes) -> None:
        entity, (r, g, b, a), tint = self._entity, self.color, self._tint
        flags = bits.DRAWS | bits.MASKABLE * self.maskable | bits.TAKES_RAYS * self.raycast_target
        nodes.flag(entity, flags | bits.CULLS_CLEAR * self.cull_transparent_mesh)
        nodes.arrays.color[entity] = r * tint.r, g * tint.g, b * tint.b, a * tint.a
        nodes.arrays.ray_padding[entity] = self.raycast_padding
        nodes.cells["material"][entity] = self._ui.material_number(self.material)

    def _recipe(self, rect: Rect, scale: float, reference: float) -> Recipe:
        """How to make its mesh, given the canvas's scale factor and reference pixels per unit."""
        raise NotImplementedError

    def _takes(self, point: tuple[float, float]) -> bool:
        """Whether a point of its rectangle counts as a hit."""
        return True

    @classmethod
    def _fl_create(cls, game_object: GameObject, values: Mapping[str, Any]) -> Self:
        if other := game_object.get_component(Graphic):
            raise FootlightError(
                f"{game_object.name} has a graphic already, its {type(other).__name__}. "
                f"Put the {cls.__name__} on a child object."
            )
        return super()._fl_create(game_object, values)


Graphic._fl_family = Graphic


class RaycastTarget(UIComponent, type_name="fl.ui.RaycastTarget", requires=RectTransform):
    """Takes the pointer in its rectangle and draws nothing, unlike a clear Image."""

    raycast_padding: Padding = field(NO_PADDING, tooltip=_OUTWARD)

    _dirties_else = Dirty.NOTHING

    def _publish(self, nodes: Nodes) -> None:
        nodes.arrays.ray_padding[self._entity] = self.raycast_padding
        nodes.flag(self._entity, bits.TAKES_RAYS | bits.MASKABLE)
