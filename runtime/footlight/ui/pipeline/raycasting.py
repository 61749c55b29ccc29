"""What lies under a point of the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from footlight.maths import Vec2
from footlight.ui.graphic import Graphic
from footlight.ui.pipeline import affine, placing
from footlight.ui.pipeline.canvas_state import CanvasState
from footlight.ui.pipeline.emitting import sorting_key
from footlight.world import GameObject

if TYPE_CHECKING:
    from footlight.ui.pipeline.system import UISystem


def _to_world(state: CanvasState, point: Vec2) -> tuple[float, Vec2] | None:
    """The depth of the front camera that shows a canvas, and the world point that it has there."""
    if state.on_screen:
        return np.inf, point
    camera = state.camera()
    return (camera.depth, camera.screen_to_world_point(point)) if camera else None


def raycast(ui: UISystem, point: Vec2) -> list[GameObject]:
    """The raycast targets at a screen point, front first."""
    own, found = ui.nodes.arrays, []
    # For each canvas: which of its nodes' masks hold the point, and its place in the drawing.
    seen: dict[CanvasState, tuple[np.ndarray, tuple[int, ...]]] = {}
    for number, state in enumerate(ui.canvases):
        if not state.visible or (state.parent and state.parent not in seen):
            continue
        if (view := _to_world(state, point)) is None:
            continue
        inside, hits = np.ones(len(state.placed), np.uint8), np.empty_like(state.nodes)
        place: tuple[int, ...] = (sorting_key(state), number)
        if state.parent and not state.sorts_itself:
            above, place = seen[state.parent]
            inside[-1], place = above[state.place_in_parent], (*place, state.place_in_parent)
        seen[state] = inside, place
        x, y = affine.apply(affine.invert(state.world_matrix()), *view[1])
        arrays = state.nodes, state.tree[1], state.placed, own.flags, own.rect, own.ray_padding
        count = placing.find_hits(x, y, *arrays, inside, hits)
        for node in hits[:count].tolist() if state.canvas.receives_events else ():
            owner = ui.world.object(state.nodes[node])
            local = affine.apply(affine.invert(tuple(state.placed[node, :6].tolist())), x, y)
            graphic = owner.get_component(Graphic)
            if graphic is None or not graphic.enabled or graphic._takes(local):
                found.append(((view[0], *place, node), owner))
    return [owner for _, owner in sorted(found, key=lambda hit: hit[0], reverse=True)]
