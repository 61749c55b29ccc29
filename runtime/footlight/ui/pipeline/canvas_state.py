"""What is kept of one active canvas between frames."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from footlight.jobs.arrays import I32
from footlight.render.camera import Camera, enabled_cameras
from footlight.ui import meshes
from footlight.ui import nodes as bits
from footlight.ui.batching import Elements, batch, in_order_of_use
from footlight.ui.canvas import Canvas
from footlight.ui.changes import Change
from footlight.ui.effects import Effect
from footlight.ui.graphic import Graphic
from footlight.ui.pipeline import affine, placing
from footlight.ui.pipeline.placing import CLIP, CLIP_OWNER, PLACED_WIDTH
from footlight.ui.rect import Rect
from footlight.ui.rect_transform import RectTransform, rect_of
from footlight.world import GameObject
from footlight.world.matrices import IDENTITY, Matrix, matrix_of

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem

_UNCLIPPED = (-math.inf, -math.inf, math.inf, math.inf)
_EVERYWHERE = (-1e6, -1e6, 1e6, 1e6)
_CLIP_DECIMALS = 6


def front_camera(owner: GameObject) -> Camera | None:
    """The front camera that shows an object's layer."""
    cameras = [c for c in enabled_cameras(owner._world) if c.culling_mask >> owner.layer & 1]
    return max(reversed(cameras), key=lambda each: each.depth, default=None)


class CanvasState:
    """A canvas's nodes, where they are, and its batches. All is in the canvas's own space."""

    def __init__(self, ui: UISystem, canvas: Canvas) -> None:
        self.ui, self.canvas, self.entity = ui, canvas, int(canvas._entity)
        #: The canvas that it is nested in, and its place among that one's nodes.
        self.parent: CanvasState | None = None
        self.place_in_parent = 0
        self.children: list[CanvasState] = []
        #: Rows: the nodes, each one's parent, and its elder sibling. See `placing.walk`.
        self.tree = np.zeros((3, 0), np.int32)
        self.handles = np.zeros(0, np.int64)
        self.placed = np.zeros((0, PLACED_WIDTH))
        #: From its space to the parent canvas's.
        self.local: Matrix = IDENTITY
        #: The root's scale factor and reference pixels per unit.
        self.scaling = (0.0, 0.0)
        self.needs_placing = self.needs_batching = True
        #: Why it is to be batched again.
        self.changes: list[Change] = []
        self._inherited: tuple[float, ...] = ()
        self._lists = np.zeros((3, 0), np.int32)
        self._totals = np.zeros(placing.TOTAL_COUNT, np.int64)
        self._warned_of = 0
        self.facts = np.zeros((placing.FACT_COUNT, 0), np.int32)
        self.elements = Elements(np.zeros((0, 4)), *self.facts[:4])
        #: The same as the batcher saw them, where one outside the plane overlaps all.
        self.batched = self.elements
        self.batching = batch(self.elements)
        self.quad_count = 0
        self._extent: tuple[float, ...] | None = None
        #: The first batch of each section, and then the number of batches.
        self.sections = [0, 0]

    @property
    def nodes(self) -> I32:
        return self.tree[0]

    @property
    def root(self) -> CanvasState:
        return self.parent.root if self.parent else self

    @property
    def on_screen(self) -> bool:
        """Whether its root is a screen canvas."""
        return self.root.canvas.render_mode == "screen_space_overlay"

    @property
    def visible(self) -> bool:
        """Whether it and the canvases above it are enabled."""
        return self.canvas.enabled and (self.parent is None or self.parent.visible)

    @property
    def sorts_itself(self) -> bool:
        """Whether it is drawn apart from any canvas above it."""
        return self.parent is None or self.canvas.override_sorting

    def camera(self) -> Camera | None:
        """The front camera that shows it, if it is in the world."""
        return None if self.on_screen else front_camera(self.canvas.game_object)

    def world_matrix(self) -> Matrix:
        """From its space to the world, which for a screen canvas is the screen's pixels."""
        if self.parent:
            return affine.multiply(self.parent.world_matrix(), self.local)
        if self.on_screen:
            factor, screen = self.scaling[0], self.ui.screen
            return factor, 0.0, 0.0, factor, screen.width / 2, screen.height / 2
        return matrix_of(self.canvas.transform)

    def extent(self) -> tuple[float, ...]:
        """The box around its elements, of which it must have some."""
        if self._extent is None:
            low, high = self.elements.bounds[:, :2].min(0), self.elements.bounds[:, 2:].max(0)
            self._extent = (*low.tolist(), *high.tolist())
        return self._extent

    def inherit(self) -> bool:
        """Follow the parent canvas, and say whether that changes anything within this one."""
        owner, parent = self.canvas.game_object, self.parent
        alpha, takes_rays, clip_owner, level, clip = 1.0, 1.0, -1.0, 0.0, _UNCLIPPED
        if rect := owner.get_component(RectTransform):
            rect._follow_transform()
            rect._place()
        poses, arrays = self.ui.world.entities.poses, self.ui.nodes.arrays
        arrays.pose[self.entity] = poses[self.entity]
        if parent is None:
            above = self.ui.world.entities.parent[self.entity]
            arrays.rect[above] = rect_of(owner.parent) if above else self.ui.frame
        else:
            row = parent.placed[parent.tree[1, self.place_in_parent]].tolist()
            own = affine.local_matrix(*poses[self.entity].tolist())
            self.local, alpha = affine.multiply(tuple(row[:6]), own), row[placing.ALPHA]
            if not self.canvas.override_sorting:
                takes_rays, level = row[placing.TAKES_RAYS], row[placing.LEVEL]
                if row[CLIP_OWNER] >= 0:
                    clip_owner, clip = float(len(self.nodes)), (0.0, 0.0, 0.0, 0.0)
                    if row[CLIP] < row[CLIP + 2] and row[CLIP + 1] < row[CLIP + 3]:
                        clip = affine.box_around(affine.invert(self.local), *row[CLIP:])
        before = self._inherited
        context = (*IDENTITY, alpha, takes_rays, 0.0, clip_owner, level, *clip)
        self._inherited = (*context, *rect_of(owner))
        return before != self._inherited

    def place(self) -> I32:
        """Work out where the nodes are, after `inherit`. Returns the entities that were resized."""
        world, own, count = self.ui.world, self.ui.nodes.arrays, len(self.nodes)
        if len(self.placed) != count + 1:
            self.placed = np.empty((count + 1, PLACED_WIDTH))
            self._lists = np.empty((3, count), np.int32)
        self.placed[count], self._totals[:] = self._inherited[:PLACED_WIDTH], 0
        table = world.table(RectTransform)
        rects = table.arrays
        arguments: tuple[Any, ...] = (
            *(self.nodes, self.tree[1], table.rows, rects.anchored_position, rects.size_delta),
            *(rects.anchor_min, rects.anchor_max, rects.pivot, rects._placed),
            *(world.entities.arrays.parent, world.entities.poses, own.pose, own.rect, own.flags),
            *(own.alpha, own.clip_padding, own.mesh, self.placed, self._lists, self._totals),
        )
        placing.place(*arguments)
        too_deep = int(self._totals[placing.TOO_DEEP])
        if too_deep and too_deep != self._warned_of:
            name, most = world.entities.names[too_deep], placing.MOST_MASKS
            world.log.warning(f"The Mask of {name} masks nothing: it lies within {most} others.")
        self._warned_of, self.needs_placing, self.needs_batching = too_deep, False, True
        return self._listed(placing.RESIZED)

    @property
    def unbuilt(self) -> I32:
        """What the last `place` found in sight with a stale mesh."""
        return self._listed(placing.UNBUILT)

    def rebuild(self) -> int:
        """Make the stale meshes of the graphics in sight, and count them."""
        ui, scaling = self.ui, self.scaling
        stale, numbers = self.unbuilt, ui.nodes.cells["mesh"]
        flags = ui.nodes.cells["flags"]
        for entity, rect in zip(stale.tolist(), ui.nodes.arrays.rect[stale].tolist(), strict=True):
            graphic = ui.world.object(entity).get_component(Graphic)
            # Text may spill out of an empty rectangle, but an image has nothing to fill.
            if graphic and (graphic._spills or (rect[2] > 0 and rect[3] > 0)):
                recipe = graphic._recipe(Rect(*rect), *scaling)
                if flags[entity] & bits.HAS_EFFECTS:
                    for effect in graphic.get_components(Effect):
                        recipe = effect._modified(recipe) if effect.enabled else recipe
                numbers[entity] = ui.meshes.number(recipe)
            else:
                numbers[entity] = 0
        return len(stale)

    def rebatch(self) -> None:
        """List the elements and batch them."""
        own, pool, room = self.ui.nodes.arrays, self.ui.meshes.meshes.arrays, 2 * len(self.nodes)
        facts, bounds = np.empty((placing.FACT_COUNT, room), np.int32), np.empty((room, 4))
        count = placing.gather(
            *(self.nodes, self.tree[1], self.placed, own.flags, own.color, own.material, own.mesh),
            *(pool.facts, pool.bounds, np.empty(placing.MOST_MASKS, np.int32), facts, bounds),
        )
        self.facts, used = facts, facts[:, :count]
        materials, textures = (
            in_order_of_use(used[n]) for n in (placing.MATERIAL, placing.TEXTURE)
        )
        clips, sections = self._clip_ids().take(used[placing.OWNER]), used[placing.SECTION]
        self.elements = Elements(bounds[:count], materials, textures, clips, sections)
        self.batched = self.elements
        if self.ui.has_depth:
            apart = own.flags[self.nodes[used[placing.NODE]], None] & bits.OFF_PLANE
            self.batched = self.elements._replace(
                bounds=np.where(apart, _EVERYWHERE, bounds[:count])
            )
        self.batching = batching = batch(self.batched)
        shapes = own.mesh.take(self.nodes.take(used[placing.NODE]))
        self.quad_count = int(pool.facts[:, meshes.COUNT].take(shapes).sum())
        begins = np.arange(len(self.splitting_children()) + 2)
        self.sections = sections[batching.order[batching.starts[:-1]]].searchsorted(begins).tolist()
        self.needs_batching, self._extent = False, None

    def splitting_children(self) -> list[CanvasState]:
        """The nested canvases that are drawn between its sections."""
        flags = self.ui.nodes.cells["flags"]
        return [child for child in self.children if flags[child.entity] & bits.SPLITS]

    def _listed(self, which: int) -> I32:
        return self._lists[which, : self._totals[which]]

    def _clip_ids(self) -> I32:
        """By row of `placed`, with a last entry of 0 for the unclipped."""
        rows = [*self._listed(placing.CLIPPERS).tolist(), len(self.nodes)]
        ids = np.zeros(len(self.placed) + 1, np.int32)
        known: dict[tuple[float, ...], int] = {}
        boxes = self.placed[rows, CLIP:].round(_CLIP_DECIMALS).tolist()
        ids[rows] = [known.setdefault(tuple(box), len(known) + 1) for box in boxes]
        return ids
