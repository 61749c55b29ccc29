"""The components that hold, scale and fade whole trees of UI."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Literal

import numpy as np

from footlight.fields import field
from footlight.maths import Vec2
from footlight.render.layers import DEFAULT_SORTING_LAYER
from footlight.ui import nodes as bits
from footlight.ui.component import Modes, UIComponent
from footlight.ui.nodes import Nodes
from footlight.ui.rect_transform import RectTransform

REFERENCE_PIXELS_PER_UNIT = 100.0
_UNITS_AN_INCH = {"centimeters": 2.54, "millimeters": 25.4, "inches": 1, "points": 72, "picas": 6}
_SMALLEST_FACTOR = 0.01


class Canvas(UIComponent, type_name="fl.ui.Canvas", requires=RectTransform):
    """Draws the UI below it, in hierarchy order. Each canvas is batched by itself.

    Nesting one keeps its changes from rebatching the rest. Disabling one hides it at no cost.
    """

    __slots__ = ("_own_pose",)

    render_mode: Literal["screen_space_overlay", "world_space"] = field(
        "screen_space_overlay", tooltip="A nested canvas follows its root's"
    )
    override_sorting: bool = field(False, tooltip="Nested: sort by itself, and escape all masks")
    sorting_layer: str = field(
        DEFAULT_SORTING_LAYER, choices="sorting_layers", tooltip="In the world, among the sprites"
    )
    sorting_order: int = field(0, dtype=np.int32, tooltip="Higher is in front")
    receives_events: bool = field(True, tooltip="Whether its own graphics take the pointer")

    #: The rotation and scale that it had before it took the screen's.
    _own_pose: tuple[float, Vec2] | None

    def _begin(self) -> None:
        self._own_pose = None

    @property
    def root_canvas(self) -> Canvas:
        """The outermost canvas above it, or itself."""
        world = self.game_object._world
        *_, top = (each for each in world.entities.ancestry(self._entity) if each in self._table)
        return world.object(top).get_component(Canvas) or self

    @property
    def is_root_canvas(self) -> bool:
        """Whether no canvas lies above it."""
        return self.root_canvas is self

    @property
    def scale_factor(self) -> float:
        """The screen pixels to a unit of the canvas; in the world, the pixels of its text."""
        root, screen = self.root_canvas, self._ui.screen
        scaler = root._scaler()
        if scaler is None:
            return 1.0
        if root.render_mode == "world_space":
            factor = scaler.dynamic_pixels_per_unit
        else:
            factor = scaler.factor_for(screen.width, screen.height)
        return max(factor, _SMALLEST_FACTOR) if math.isfinite(factor) else 1.0

    @property
    def reference_pixels_per_unit(self) -> float:
        """A sprite with this many pixels per unit shows at one pixel to a unit of the canvas."""
        scaler = self.root_canvas._scaler()
        return scaler.reference_pixels_per_unit if scaler else REFERENCE_PIXELS_PER_UNIT

    def _scaler(self) -> CanvasScaler | None:
        scaler = self.get_component(CanvasScaler)
        return scaler if scaler and scaler.enabled else None

    @property
    def fills_screen(self) -> bool:
        """Whether it is a root canvas on the screen."""
        on_top = self.is_root_canvas and not self._ui.stand_in
        return on_top and self.render_mode == "screen_space_overlay"

    def _fit(self) -> None:
        """On the screen, take its size and a pose in which the world's units are its pixels."""
        pose, screen = self.transform, self._ui.screen
        if not self.fills_screen:
            self._leave_screen()
        elif rect := self.get_component(RectTransform):
            rect._follow_transform()
            self._own_pose = self._own_pose or (pose.local_rotation, pose.local_scale)
            factor, size = self.scale_factor, Vec2(screen.width, screen.height)
            above = pose.parent.lossy_scale if pose.parent else Vec2.one
            pose.rotation, pose.position = 0.0, size / 2
            pose.local_scale = Vec2(factor / (above.x or 1), factor / (above.y or 1))
            rect._placed = position = pose.local_position
            for axis in (0, 1):
                values = {"anchor_min": 0.0, "anchor_max": 0.0, "pivot": 0.5}
                values |= {"size_delta": size[axis] / factor, "anchored_position": position[axis]}
                rect._drive(self, axis, values.items())

    def _leave_screen(self) -> None:
        if self._own_pose:
            self.transform.local_rotation, self.transform.local_scale = self._own_pose
            self._own_pose = None
            for rect in filter(None, list(self._held)):
                rect._release(self, restore=True)
                rect._place()

    def _changed(self, name: str, before: Any) -> None:
        if name == "removed" or (name == "render_mode" and not self.fills_screen):
            self._leave_screen()
        elif name == "added":
            self._fit()
        self._ui.touch_canvas(self, name)

    def _publish(self, nodes: Nodes) -> None:
        if not self.override_sorting:
            nodes.flag(self._entity, bits.SPLITS)

    def _fl_driven_pose(self) -> tuple[str, ...]:
        return ("local_rotation", "local_scale") if self._own_pose or self.fills_screen else ()


class CanvasScaler(UIComponent, type_name="fl.ui.CanvasScaler", requires=Canvas):
    """Scales a root canvas with the screen."""

    ui_scale_mode: Literal[
        "constant_pixel_size", "scale_with_screen_size", "constant_physical_size"
    ] = "constant_pixel_size"
    scale_factor: float = field(1.0, min=_SMALLEST_FACTOR)
    reference_resolution: Vec2 = Vec2(800, 600)
    screen_match_mode: Literal["match_width_or_height", "expand", "shrink"] = field(
        "match_width_or_height", tooltip="Expand never crops the reference; shrink never adds to it"
    )
    match_width_or_height: float = field(0.0, min=0, max=1, tooltip="0 is width, 1 is height")
    physical_unit: Literal["centimeters", "millimeters", "inches", "points", "picas"] = "points"
    fallback_screen_dpi: float = field(96.0, min=1, tooltip="Used where the screen's is unknown")
    dynamic_pixels_per_unit: float = field(
        1.0, min=_SMALLEST_FACTOR, tooltip="In the world: how sharp text is"
    )
    reference_pixels_per_unit: float = field(REFERENCE_PIXELS_PER_UNIT, min=0.001)

    _fl_modes: ClassVar[Modes] = {
        ("ui_scale_mode", "constant_pixel_size"): ("scale_factor",),
        ("ui_scale_mode", "constant_physical_size"): ("physical_unit", "fallback_screen_dpi"),
        ("ui_scale_mode", "scale_with_screen_size"): (
            "reference_resolution",
            "screen_match_mode",
            "match_width_or_height",
        ),
    }

    def factor_for(self, width: float, height: float) -> float:
        """The scale factor on a screen of this many pixels."""
        if self.ui_scale_mode == "constant_pixel_size":
            return self.scale_factor
        if self.ui_scale_mode == "constant_physical_size":
            dpi = self._ui.screen.dpi or self.fallback_screen_dpi
            return dpi / _UNITS_AN_INCH[self.physical_unit]
        reference, match = self.reference_resolution, min(max(self.match_width_or_height, 0), 1)
        across, up = width / max(reference.x, 1), height / max(reference.y, 1)
        if self.screen_match_mode == "match_width_or_height":
            return across ** (1 - match) * up**match
        return min(across, up) if self.screen_match_mode == "expand" else max(across, up)

    def _changed(self, name: str, before: Any) -> None:
        self._ui.touch_canvas(self, name)


class CanvasGroup(UIComponent, type_name="fl.ui.CanvasGroup", requires=RectTransform):
    """Fades, locks or lets the pointer through its object and all below it."""

    alpha: float = field(1.0, min=0, max=1, tooltip="At 0 nothing draws, but clicks are taken")
    interactable: bool = field(True, tooltip="Whether its controls respond")
    blocks_raycasts: bool = field(True, tooltip="Whether its graphics take the pointer")
    ignore_parent_groups: bool = False

    def _changed(self, name: str, before: Any) -> None:
        super()._changed(name, before)
        if name not in ("alpha", "blocks_raycasts"):
            self._ui.republish_below(self._entity)

    def _publish(self, nodes: Nodes) -> None:
        nodes.cells["alpha"][self._entity] = min(max(0.0, self.alpha), 1.0)
        nodes.flag(self._entity, bits.GROUPS | bits.IGNORES_GROUPS * self.ignore_parent_groups)
        nodes.flag(self._entity, 0 if self.blocks_raycasts else bits.LETS_RAYS_PASS)
