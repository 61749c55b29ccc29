"""GameObject > UI, and the anchor presets."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from footlight import ui
from footlight.assets import Sprite
from footlight.errors import FootlightError
from footlight.maths import Vec2, Vec2Like, to_vec2
from footlight.ui import builders
from footlight.ui.rect_transform import rect_of
from footlight.world import GameObject
from footlight_editor.model.context import Context
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.editing.ui_rects import Placement, each_axis, holds_ui, rect_corners
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.model.registry import Action, Registry

#: The two anchors of each preset, on one axis.
ACROSS = {"left": (0.0, 0.0), "center": (0.5, 0.5), "right": (1.0, 1.0), "stretch": (0.0, 1.0)}
UP = {"top": (1.0, 1.0), "middle": (0.5, 0.5), "bottom": (0.0, 0.0), "stretch": (0.0, 1.0)}

_GROUPS = {"canvas": 23, "panel": 21, "image": 21, "text": 21}


def register(registry: Registry) -> None:
    for kind in builders.KINDS:
        registry.add(
            Action(
                f"object.create_{kind}",
                kind.replace("_", " ").title(),
                partial(_create, kind),
                menu="GameObject/UI",
                group=_GROUPS.get(kind, 22),
            )
        )
    registry.add(Action("ui.anchor", "Set Anchors", _anchor, listed=False))


def _create(
    kind: str, context: Context, parent: GameObject | None = None, position: Vec2Like | None = None
) -> GameObject:
    """It goes below the selected element, or else on the first canvas, which is made if need be."""
    document = context.document
    with document.edit(f"Create {kind.replace('_', ' ').title()}") as edit:
        if kind != "canvas":
            parent = holder_for_ui(context, edit, parent)
        made = _insert(edit, kind, parent)
        rect = made.rect_transform
        if parent and position is not None and rect.anchor_min == rect.anchor_max:
            start, point = Placement.of(rect), parent.transform.inverse_transform_point(position)
            if rect_of(parent).contains(point):
                edit.place(replace(start, position=Vec2(round(point.x), round(point.y))))
    document.selection.set([made])
    _bring_into_view(context, made)
    return made


def holder_for_ui(context: Context, edit: Edit, parent: GameObject | None) -> GameObject:
    """What a new element goes below. A canvas is made if there is none."""
    return _holder(context, parent) or _insert(edit, "canvas", parent)


def add_image(edit: Edit, owner: GameObject, sprite: Sprite) -> None:
    """Show a sprite on a new element, at its own size."""
    edit.add_component(owner, ui.Image, sprite=sprite)
    image = owner.get_component(ui.Image)
    assert image is not None
    rect = owner.rect_transform
    edit.set(rect, "anchored_position", each_axis(lambda i: round(rect.anchored_position[i])))
    edit.set(rect, "size_delta", Vec2(*sprite.size) * image._reference())
    fit_to_sprite(edit, image)


def fit_to_sprite(edit: Edit, image: ui.Image) -> None:
    """A sprite with a border is meant to be sliced."""
    if image.type == "simple" and image.sprite and any(image.sprite.border):
        edit.set(image, "type", "sliced")


def _insert(edit: Edit, kind: str, parent: GameObject | None) -> GameObject:
    top, *rest = builders.records(kind)
    return edit.insert([top | {"name": edit.free_name(top["name"])}, *rest], parent)[0]


def _holder(context: Context, parent: GameObject | None) -> GameObject | None:
    document = context.document
    chosen = parent or document.selection.active
    if chosen and not parent and chosen.get_component(ui.Text):
        chosen = chosen.parent  # A label is seldom meant to hold anything.
    if holds_ui(chosen):
        return chosen
    if not parent and document.prefab_path and holds_ui(top := document.world.roots()[0]):
        return top
    screens = (each.game_object for each in ui.canvases(document.world) if each.fills_screen)
    return None if parent else next(screens, None)


def _bring_into_view(context: Context, made: GameObject) -> None:
    """A screen canvas is a unit to a pixel, so it is far larger than the usual view."""
    viewpoint, world = context.service(Viewpoint), context.document.world
    points = viewpoint.to_pixels(rect_corners(world, np.array([made._entity])))
    canvas = made.get_component_in_parent(ui.Canvas, include_inactive=True)
    if canvas and not ((points >= 0) & (points <= (viewpoint.width, viewpoint.height))).all():
        whole = rect_corners(world, np.array([canvas.root_canvas._entity]))
        viewpoint.frame([whole.reshape(-1, 2)])


def _anchor(
    context: Context, across: str, up: str, *, pivot: bool = False, position: bool = False
) -> None:
    """Give the selection a preset. The rectangles stay, unless `position` takes them there too."""
    if across not in ACROSS or up not in UP:
        raise FootlightError(f"A preset is one of {', '.join(ACROSS)} and one of {', '.join(UP)}.")
    low, high = map(to_vec2, zip(ACROSS[across], UP[up], strict=True))
    rects = (each.get_component(ui.RectTransform) for each in context.document.selection.objects)
    with context.document.edit("Set Anchors") as edit:
        for rect in filter(None, rects):
            placed = replace(Placement.of(rect), anchor_min=low, anchor_max=high)
            placed = placed.with_pivot((low + high) / 2) if pivot else placed
            edit.place(_on_anchors(placed) if position else placed)


def _on_anchors(placed: Placement) -> Placement:
    parent, low, high = placed.rect.parent_rect, placed.anchor_min, placed.anchor_max
    size = each_axis(lambda i: placed.size[i] if low[i] == high[i] else parent.size[i])
    corner = each_axis(lambda i: parent.min[i] + (parent.size[i] - size[i]) * low[i])
    pivot = each_axis(lambda i: corner[i] + size[i] * placed.pivot[i])
    return replace(placed, size=size, position=pivot)
