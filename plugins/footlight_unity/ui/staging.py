"""Setting a file's UI up so that it is seen as in a game. Each step tells what it assumed."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import footlight as fl
from footlight.sdk import ScreenSize, World
from footlight.ui.analysis import OffPlane, listed
from footlight_unity.ui.rects import DEPTH

LARGEST_SCREEN = 8192
_SLIGHT = 1e-3
_FITS = "horizontal_fit", "vertical_fit"
_LIKELY_SIZE = 400, 100


def put_on_a_canvas(top: fl.GameObject, screen: ScreenSize) -> Iterator[str]:
    """Give a prefab that is made to lie on a canvas one of the screen's size."""
    rect, own = top.get_component(fl.ui.RectTransform), top.get_component(fl.ui.Canvas)
    if not _needs_a_canvas(top):
        return
    rect = rect or top.add_component(fl.ui.RectTransform)
    host = fl.GameObject(top.name if own is None else "Canvas")
    host.add_component(fl.ui.Canvas)
    position = rect.anchored_position
    top.set_parent(host, world_position_stays=False)
    rect.anchored_position = position
    yield "The prefab is put on an empty Canvas with no scaling. In a scene it shares batches."
    fl.ui.force_update_canvases()
    for axis, side in enumerate(("width", "height")):
        if rect.rect.size[axis] <= 0 and not _stretches(rect, axis):
            yield f"Its {side} is saved as 0, for a layout to set. It is given {_size(rect, axis)}."
    fl.ui.force_update_canvases()
    corners = np.array(list(map(tuple, rect.get_world_corners())))
    low, high, room = corners.min(axis=0), corners.max(axis=0), (screen.width, screen.height)
    if not _stretches(rect):
        needed = np.nan_to_num(np.ceil(high - low)).clip(room, LARGEST_SCREEN)
        screen.width, screen.height = needed.astype(int).tolist()
        middle = top.transform.position - rect.transform.transform_point(rect.rect.center)
        fl.ui.force_update_canvases()
        top.transform.position = fl.Vec2(screen.width, screen.height) / 2 + middle


def _needs_a_canvas(top: fl.GameObject) -> bool:
    """A canvas with no scaler, within a rectangle or stretched in the world, is a nested one."""
    rect, own = top.get_component(fl.ui.RectTransform), top.get_component(fl.ui.Canvas)
    if own:
        return own.render_mode == "world_space" and _stretches(own.rect_transform)
    homes = (each.canvas for each in top.get_components_in_children(fl.ui.Graphic, True))
    return any(not home or (rect and not _is_scaled(home)) for home in homes)


def _is_scaled(canvas: fl.ui.Canvas) -> bool:
    return canvas.root_canvas.get_component(fl.ui.CanvasScaler) is not None


def _stretches(rect: fl.ui.RectTransform, *axes: int) -> bool:
    return any(rect.anchor_min[axis] != rect.anchor_max[axis] for axis in axes or (0, 1))


def _size(rect: fl.ui.RectTransform, axis: int) -> str:
    """Give it the size that it asks for, or else a likely one."""
    owner = rect.game_object
    fitter = owner.get_component(fl.ui.ContentSizeFitter)
    fitter, fit = fitter or owner.add_component(fl.ui.ContentSizeFitter), _FITS[axis]
    setattr(fitter, fit, "preferred_size")
    fl.ui.force_update_canvases()
    if rect.rect.size[axis] >= _LIKELY_SIZE[axis] / 4:
        return "its preferred one"
    setattr(fitter, fit, "unconstrained")
    rect.set_size_with_current_anchors("vertical" if axis else "horizontal", _LIKELY_SIZE[axis])
    return str(_LIKELY_SIZE[axis])


def mark_depth(world: World) -> Iterator[str]:
    """Have the batcher know the graphics that a z or a tilt takes out of their canvas's plane."""
    waiting, names = [(top, 0.0, False) for top in world.roots()[::-1]], []
    while waiting:
        owner, z, tilted = waiting.pop()
        saved: Any = owner.get_component(DEPTH)
        if saved:
            z, tilted = z + saved.z, tilted or saved.tilted
            fl.destroy_immediate(saved)
        if owner.get_component(fl.ui.Canvas):
            z, tilted = 0.0, False
        if (tilted or abs(z) > _SLIGHT) and owner.get_component(fl.ui.Graphic) is not None:
            owner.add_component(OffPlane)
            names.append(owner.name)
        waiting += [(child, z, tilted) for child in owner.children[::-1]]
    if names:
        yield f"These have a z or a tilt, which is batched as such but drawn flat: {listed(names)}."


def add_camera(world: World, background: fl.Color) -> Iterator[str]:
    """One that gives the pictures a background, and frames the canvases that are in the world."""
    apart = [
        c for c in fl.ui.canvases(world) if c.is_root_canvas and c.render_mode == "world_space"
    ]
    camera = fl.GameObject("Camera").add_component(fl.Camera, background=background)
    if not apart:
        return
    rects = (each.rect_transform for c in apart for each in (c, *_graphics(c)))
    points = np.array([tuple(point) for rect in rects for point in rect.get_world_corners()])
    low, high, screen = points.min(axis=0), points.max(axis=0), world.service(ScreenSize)
    size = 0.55 * max(high[1] - low[1], (high[0] - low[0]) * screen.height / screen.width)
    if math.isfinite(size) and size > 0:
        camera.transform.position, camera.orthographic_size = fl.Vec2(*(low + high) / 2), size
    names = listed([each.name for each in apart])
    yield f"These canvases are in the world, and are counted as being in view: {names}."


def _graphics(canvas: fl.ui.Canvas) -> list[fl.ui.Graphic]:
    return canvas.get_components_in_children(fl.ui.Graphic)
