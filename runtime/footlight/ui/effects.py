"""Copies of a graphic's mesh, drawn behind it in another colour. They cost vertices, no batch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from footlight.maths import Color, Vec2
from footlight.ui import nodes as bits
from footlight.ui.changes import Dirty
from footlight.ui.component import UIComponent
from footlight.ui.meshes import OWN_COLOR, Mesh, Recipe
from footlight.ui.nodes import Nodes
from footlight.ui.rect_transform import RectTransform

#: A mesh with more quads than this gets no more copies.
MOST_QUADS = 200_000


class Effect(UIComponent, requires=RectTransform):
    """The base of Shadow and Outline. It fades with the graphic."""

    effect_color: Color = Color(0, 0, 0, 0.5)
    effect_distance: Vec2 = Vec2(1, -1)

    _dirties_else = Dirty.VERTICES

    def _offsets(self) -> tuple[Vec2, ...]:
        raise NotImplementedError

    def _modified(self, recipe: Recipe) -> Recipe:
        return _with_copies, self._offsets(), self.effect_color, *recipe

    def _publish(self, nodes: Nodes) -> None:
        nodes.flag(self._entity, bits.HAS_EFFECTS)


class Shadow(Effect, type_name="fl.ui.Shadow"):
    """Draws its object's graphic once more, shifted and behind."""

    def _offsets(self) -> tuple[Vec2, ...]:
        return (self.effect_distance,)


class Outline(Effect, type_name="fl.ui.Outline"):
    """Draws its object's graphic four times more, shifted to each corner and behind."""

    def _offsets(self) -> tuple[Vec2, ...]:
        x, y = self.effect_distance
        return Vec2(x, y), Vec2(x, -y), Vec2(-x, y), Vec2(-x, -y)


def _with_copies(
    offsets: tuple[Vec2, ...], color: Color, make: Callable[..., Mesh], *arguments: Any
) -> Mesh:
    mesh = make(*arguments)
    count, shifts = len(mesh.quads), np.array([*map(tuple, offsets), (0.0, 0.0)])
    if not 0 < count <= MOST_QUADS:
        return mesh
    quads = np.tile(np.asarray(mesh.quads, float), (len(shifts), 1, 1))
    quads[:, :, :2] += shifts[:, None]
    colors = np.empty((len(shifts), count, 4))
    colors[:] = OWN_COLOR if mesh.colors is None else mesh.colors
    colors[:-1, :, :3] = color[:3]
    colors[:-1, :, 3] *= color.a
    bounds = np.add(mesh.bounds, (*shifts.min(axis=0), *shifts.max(axis=0)))
    return Mesh(
        np.vstack(list(quads)), tuple(bounds), mesh.texture, mesh.kind, colors.reshape(-1, 4)
    )
