"""Where UI elements lie, and what places them whatever their anchors are."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from footlight.maths import Vec2
from footlight.render import Renderer
from footlight.ui import (
    Canvas,
    Graphic,
    Mask,
    RectMask2D,
    RectTransform,
    Text,
    force_update_canvases,
)
from footlight.ui.component import ui_system
from footlight.ui.rect_transform import rect_of
from footlight.world import GameObject, World
from footlight.world.bulk import world_matrices

_AROUND = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
_DECIMALS = 6
_MOSTLY = 0.75


def is_ui(world: World, rows: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which of some entities have a RectTransform."""
    table = world.tables.get(RectTransform)
    return np.zeros(len(rows), bool) if table is None else np.isin(rows, table.arrays.entity[1:])


def has_screen_canvas(world: World) -> bool:
    """Whether an active canvas fills the screen."""
    if Canvas not in world.tables:
        return False
    active = np.flatnonzero(world.entities.arrays.active)
    rows = np.intersect1d(active, world.table(Canvas).arrays.entity).tolist()
    canvases = filter(None, (world.object(row).get_component(Canvas) for row in rows))
    return any(each.fills_screen for each in canvases)


def is_mostly_screen_ui(world: World) -> bool:
    """Whether it is a menu or the like, of which the usual view shows only a corner."""
    active = np.flatnonzero(world.entities.arrays.active)
    return has_screen_canvas(world) and is_ui(world, active).mean() >= _MOSTLY


def show_loose_ui(world: World, shown: bool) -> None:
    """Whether UI draws with no canvas, as it must in a prefab that is open by itself."""
    if RectTransform in world.tables:
        ui_system(world).show_loose("editor" if shown else None)


def holds_ui(owner: GameObject | None) -> bool:
    """Whether UI that is put below an object is drawn."""
    if not owner or RectTransform not in owner._world.tables:
        return False
    on_canvas = owner.get_component_in_parent(Canvas, include_inactive=True)
    return bool(on_canvas or ui_system(owner._world).find_stand_in())


def rect_corners(world: World, rows: NDArray[np.integer]) -> NDArray[np.float64]:
    """The world corners of those entities that are UI, as [rectangle, corner, xy]."""
    rows = rows[is_ui(world, rows) & (rows != 0)].astype(np.int32)
    if not len(rows):
        return np.empty((0, 4, 2))
    ui = ui_system(world)
    ui.update()
    rects = ui.nodes.arrays.rect[rows]
    for place in np.flatnonzero(ui.nodes.arrays.canvas[rows] == 0):  # No canvas has placed these.
        rects[place] = rect_of(world.object(int(rows[place])))
    matrices, local = world_matrices(world, rows), rects[:, None, :2] + rects[:, None, 2:] * _AROUND
    corners = local @ matrices[:, :4].reshape(-1, 2, 2) + matrices[:, None, 4:]
    return corners[np.isfinite(corners).all(axis=(1, 2))]


def outlines(world: World, rows: NDArray[np.integer]) -> NDArray[np.float64]:
    """As `Renderer.outlines`, but a UI element is its rectangle and not its many quads."""
    plain = rows[~is_ui(world, rows)]
    quads = world.service(Renderer).outlines(plain) if len(plain) else np.empty((0, 4, 2))
    return np.concatenate([quads, rect_corners(world, rows)])


def canvas_rows(world: World) -> NDArray[np.int32]:
    """The entities of the active root canvases."""
    states = ui_system(world).canvases if Canvas in world.tables else []
    return np.array([state.entity for state in states if state.parent is None], np.int32)


def pick(world: World, point: Vec2, reach: float) -> list[int]:
    """As `Renderer.pick`, but text is hit within `reach` of a glyph, and masked UI is not hit."""
    renderer = world.service(Renderer)
    drawn = renderer.pick(point)
    if Canvas not in world.tables:
        return drawn
    near = renderer.pick_rect(point - (reach, reach), point + Vec2(reach, reach))
    texts = world.table(Text)
    hit = (row for row in near if row in drawn or row in texts)
    return [row for row in hit if not _is_masked(world.object(row), point)]


def _is_masked(owner: GameObject, point: Vec2) -> bool:
    graphic, above = owner.get_component(Graphic), owner.parent
    while graphic and graphic.maskable and above:
        masks = (above.get_component(Mask), above.get_component(RectMask2D))
        local = above.transform.inverse_transform_point(point)
        if any(mask and mask.enabled for mask in masks) and not rect_of(above).contains(local):
            return True
        above = above.parent
    return False


@dataclass(frozen=True)
class Placement:
    """A rectangle by where its pivot is in the parent and its real size, so anchors can change."""

    rect: RectTransform
    position: Vec2
    size: Vec2
    anchor_min: Vec2
    anchor_max: Vec2
    pivot: Vec2

    @classmethod
    def of(cls, rect: RectTransform) -> Placement:
        force_update_canvases(rect.game_object._world)
        position = rect.transform.local_position
        return cls(rect, position, rect.rect.size, rect.anchor_min, rect.anchor_max, rect.pivot)

    def in_parent(self, offset: Vec2) -> Vec2:
        """An offset of its own space in the parent's."""
        pose = self.rect.transform
        return each_axis(lambda i: offset[i] * pose.local_scale[i]).rotated(pose.local_rotation)

    def with_pivot(self, pivot: Vec2) -> Placement:
        """The same rectangle about another pivot."""
        offset = each_axis(lambda i: (pivot[i] - self.pivot[i]) * self.size[i])
        return replace(self, pivot=pivot, position=self.position + self.in_parent(offset))

    def grown(self, axis: int, far: int, amount: float) -> Placement:
        """With its near (0) or far (1) edge further out, as before rotation and scale."""
        growth = each_axis(lambda i: amount * (i == axis))
        shift = growth * (self.pivot[axis] - (1 - far))
        return replace(self, size=self.size + growth, position=self.position + shift)

    def fields(self) -> dict[str, Vec2]:
        """The rectangle's fields that give it. What a layout drives stays as it is."""
        rect, parent = self.rect, self.rect.parent_rect
        span = each_axis(lambda i: parent.size[i] * (self.anchor_max[i] - self.anchor_min[i]))
        low = each_axis(lambda i: parent.min[i] + parent.size[i] * self.anchor_min[i])
        values = {
            "anchor_min": self.anchor_min,
            "anchor_max": self.anchor_max,
            "pivot": self.pivot,
            "size_delta": self.size - span,
            "anchored_position": self.position - low - each_axis(lambda i: span[i] * self.pivot[i]),
        }
        return {name: _free_part(rect, name, value) for name, value in values.items()}


def each_axis(value: Callable[[int], float]) -> Vec2:
    return Vec2(value(0), value(1))


def _free_part(rect: RectTransform, name: str, value: Vec2) -> Vec2:
    own = rect._fl_saved(name)

    def part(axis: int) -> float:
        stays = (name, axis) in rect.driven_fields or abs(value[axis] - own[axis]) < 10**-_DECIMALS
        return own[axis] if stays else round(value[axis], _DECIMALS) + 0.0

    return each_axis(part)
