"""Particles, trails and lines: quads that kernels move and add to the draw list."""

from footlight.particles.line_renderer import LineRenderer
from footlight.particles.particle_source import ParticleSource
from footlight.particles.particle_system import Burst, ParticleSystem
from footlight.particles.ramps import ColorKey, Curve, CurveKey, Gradient
from footlight.particles.ribbon_source import RibbonSource
from footlight.particles.trail_renderer import TrailRenderer
from footlight.render import register_source

register_source(RibbonSource)
register_source(ParticleSource)

__all__ = [
    "Burst",
    "ColorKey",
    "Curve",
    "CurveKey",
    "Gradient",
    "LineRenderer",
    "ParticleSystem",
    "TrailRenderer",
]
