"""Where a canvas takes the pointer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footlight.ui import nodes as bits
from footlight.ui.canvas import Canvas
from footlight.ui.events.data import handles_pointer
from footlight.ui.graphic import Graphic
from footlight.ui.masks import Mask, RectMask2D
from footlight.ui.pipeline import affine, placing
from footlight.ui.pipeline.canvas_state import CanvasState
from footlight.world import GameObject

_SLACK = 1e-6
_AROUND = ((0, 0), (0, 1), (1, 1), (1, 0))


class Target(NamedTuple):
    """An object that takes the pointer, and the world corners of its area before any mask."""

    game_object: GameObject
    corners: NDArray[np.float64]


def raycast_targets(canvas: Canvas) -> list[Target]:
    """Those of a canvas and of the canvases in it, in hierarchy order."""
    canvas._ui.update()
    state = canvas._ui.by_entity.get(canvas._entity)
    return list(_targets(state)) if state else []


def _targets(state: CanvasState) -> Iterator[Target]:
    ui, to_world, own = state.ui, state.world_matrix(), state.ui.nodes.arrays
    nested = {child.entity: child for child in state.children}
    listens, rows = state.canvas.receives_events, state.placed.tolist()
    for entity, row in zip(state.nodes.tolist() if state.visible else (), rows, strict=False):
        reached = listens and row[placing.TAKES_RAYS] and not row[placing.CULLED]
        if entity in nested:
            yield from _targets(nested[entity])
        elif reached and own.flags[entity] & bits.TAKES_RAYS:
            (x, y, width, height), pad = own.rect[entity].tolist(), own.ray_padding[entity].tolist()
            xs, ys = (x + pad[0], x + width - pad[2]), (y + pad[1], y + height - pad[3])
            matrix = affine.multiply(to_world, (row[0], row[1], row[2], row[3], row[4], row[5]))
            corners = [affine.apply(matrix, xs[i], ys[j]) for i, j in _AROUND]
            yield Target(ui.world.object(entity), np.array(corners))


def boxes_of(targets: list[Target]) -> NDArray[np.float64]:
    """Left, bottom, right and top of each."""
    corners = np.array([target.corners for target in targets]).reshape(-1, 4, 2)
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def overlapping(boxes: NDArray[np.float64], box: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which of some boxes share more than an edge with another."""
    across, up = ((boxes[:, :2] < box[2:] - _SLACK) & (boxes[:, 2:] > box[:2] + _SLACK)).T
    return across & up


def unused_targets(canvas: Canvas) -> list[Graphic]:
    """The graphics without which every click would still reach the same script or control.

    Each lies wholly on an ancestor that takes the pointer, with no handler on the way up to it,
    and shields nothing else. A script that is not loaded counts as a handler.
    """
    targets = raycast_targets(canvas)
    boxes, places = boxes_of(targets), {t.game_object: n for n, t in enumerate(targets)}
    handlers: dict[GameObject | None, int] = {None: 0}
    handling: dict[tuple[type | None, ...], bool] = {}

    def handler(owner: GameObject | None) -> int:
        """The entity of the nearest object, from this one up, that may handle events."""
        if owner is not None and owner not in handlers:
            classes = tuple(each._fl_class() for each in owner._components)
            if classes not in handling:
                handling[classes] = None in classes or handles_pointer(owner)
            handlers[owner] = owner._entity if handling[classes] else handler(owner.parent)
        return handlers[owner]

    takers = np.array([handler(target.game_object) for target in targets])
    unused = []
    for place, (owner, _) in enumerate(targets):
        graphic, box = owner.get_component(Graphic), boxes[place]
        if graphic is None or not graphic.raycast_target:
            continue
        while not _escapes(owner) and (above := owner.parent) and handler(above) == takers[place]:
            owner, at = above, places.get(above)
            if at is not None and _catches(targets[at], boxes[at], box, graphic):
                between = slice(at + 1, place)
                if not (overlapping(boxes[between], box) & (takers[between] != takers[at])).any():
                    unused.append(graphic)
                break
    return unused


def _escapes(owner: GameObject) -> bool:
    canvas = owner.get_component(Canvas)
    return bool(canvas and canvas.override_sorting)


def _catches(
    target: Target, outer: NDArray[np.float64], inner: NDArray[np.float64], graphic: Graphic
) -> bool:
    """Whether a target takes every click that a graphic below it does."""
    owner = target.game_object
    if getattr(owner.get_component(Graphic), "alpha_hit_test_minimum_threshold", 0) > 0:
        return False
    masks = (owner.get_component(Mask), owner.get_component(RectMask2D))
    if graphic.maskable and any(mask and mask.enabled for mask in masks):
        return not any(getattr(owner.get_component(Graphic), "raycast_padding", ()))
    upright = np.abs(target.corners[1] - target.corners[0]).min() < _SLACK
    inside = (outer[:2] <= inner[:2] + _SLACK).all() and (outer[2:] >= inner[2:] - _SLACK).all()
    return bool(upright and inside)
