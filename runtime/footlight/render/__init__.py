"""Cameras and sprites, the draw list that they make, and the back end that draws it."""

from footlight.render.backend import Backend
from footlight.render.bounds import Bounds
from footlight.render.camera import Camera
from footlight.render.draw_list import Batch, BatchReason, DrawList
from footlight.render.gizmos import Gizmos
from footlight.render.material import Material
from footlight.render.pixels import to_rgba
from footlight.render.renderer import Renderer, Stats, register_source
from footlight.render.screen import ScreenSize
from footlight.render.sorting import SortingGroup
from footlight.render.sprite_renderer import SpriteRenderer
from footlight.render.sprite_source import SpriteSource
from footlight.render.view import Sight, View

register_source(SpriteSource)

__all__ = [
    "Backend",
    "Batch",
    "BatchReason",
    "Bounds",
    "Camera",
    "DrawList",
    "Gizmos",
    "Material",
    "Renderer",
    "ScreenSize",
    "Sight",
    "SortingGroup",
    "SpriteRenderer",
    "Stats",
    "View",
    "register_source",
    "to_rgba",
]
