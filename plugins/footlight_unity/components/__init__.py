"""The converters of Unity's own components, but for the UI's. Importing them registers them."""

from footlight_unity.components import animation, audio, joints, physics, rendering, tilemaps

__all__ = ["animation", "audio", "joints", "physics", "rendering", "tilemaps"]
