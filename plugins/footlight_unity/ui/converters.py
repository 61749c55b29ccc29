"""Importing this registers the converters of all UI components."""

from footlight_unity.ui import canvases, controls, graphics, layouts, rects, text_mesh_pro

__all__ = ["canvases", "controls", "graphics", "layouts", "rects", "text_mesh_pro"]
