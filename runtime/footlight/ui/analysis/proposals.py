"""Changes that may lower the number of batches. Whether they do is found by trying them."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from footlight.assets import Atlas, Sprite
from footlight.errors import counted
from footlight.maths import Vec2
from footlight.render import ScreenSize
from footlight.ui.analysis.explaining import every_canvas
from footlight.ui.analysis.steps import Add, Move, Pack, Remove, Set, Step
from footlight.ui.analysis.targets import boxes_of, overlapping, raycast_targets
from footlight.ui.batches import Analysis, Element
from footlight.ui.batching import Reason
from footlight.ui.controls.selectable import Selectable
from footlight.ui.graphic import Graphic, RaycastTarget
from footlight.ui.image import Image
from footlight.ui.masks import Mask, RectMask2D
from footlight.ui.pipeline import affine
from footlight.world import GameObject

FEW_PIXELS = 4.0
LARGEST_PACKED = 1024
_NEARLY_RECTANGULAR = 0.9
_FAINT = 1.5 / 255


class Proposal(NamedTuple):
    """Those with the same `like` are one mistake made several times, and are tried together.

    In `title` and `detail`, {0}, {1} and so on stand for `names`, and {who} for the objects.
    """

    kind: str
    like: Hashable
    title: str
    detail: str
    objects: tuple[GameObject, ...]
    steps: tuple[Step, ...]
    names: tuple[str, ...] = ()
    #: Why it is not safe, whatever the picture does.
    caution: str = ""
    can_apply: bool = True


def stem(owner: GameObject | None) -> str:
    """A name without the number that tells copies apart."""
    return re.sub(r"[\d\s()_]+$", "", owner.name[:200]) if owner else ""


def atlases(analysis: Analysis) -> Iterator[Proposal]:
    """Hidden images count too, since they will be drawn at some time."""
    images = analysis.canvas.game_object.get_components_in_children(Image, include_inactive=True)
    users: dict[Sprite, list[GameObject]] = {}
    for image in images:
        for sprite in filter(None, (image.sprite, image._swapped)):
            if not sprite.missing and max(sprite.rect[2:]) <= LARGEST_PACKED:
                users.setdefault(sprite, []).append(image.game_object)
    homes = {sprite: _atlas_of(sprite) for sprite in users}
    atlas = next((each for each, _ in Counter(homes.values()).most_common() if each), None)
    loose = [sprite for sprite, home in homes.items() if home is None]
    filed = [sprite for sprite in loose if sprite.origin and sprite.origin.database]
    if sprites := filed or [sprite for sprite in loose if sprite.origin is None]:
        yield Proposal(
            "atlas",
            None,
            "Pack {0} into {1}",
            "Sprites on one texture can share a batch. No reference to them changes."
            + ("" if filed else " These are made in code: cut them from one Texture."),
            tuple(dict.fromkeys(owner for sprite in sprites for owner in users[sprite])),
            (Pack(tuple(sprites), atlas),),
            (counted(len(sprites), "sprite"), f"{atlas.name}.atlas" if atlas else "an atlas"),
            can_apply=bool(filed),
        )


def rect_masks(analysis: Analysis) -> Iterator[Proposal]:
    for element in _elements(analysis):
        image, owner = element.graphic, element.game_object
        if not (element.role.endswith("push") and isinstance(image, Image)):
            continue
        mask, cover = owner.get_component(Mask), _cover(image)
        if mask is None or cover < _NEARLY_RECTANGULAR or owner.transform.rotation % 90:
            continue
        steps: list[Step] = [Remove(mask)]
        clip = owner.get_component(RectMask2D)
        steps.append(Set(clip, "enabled", True) if clip else Add(owner, RectMask2D))
        yield Proposal(
            "rect_mask",
            (stem(owner), cover == 1),
            "The Mask of {who} can be a RectMask2D",
            "A Mask draws twice more, and draws what is out of sight. A RectMask2D does neither.",
            (owner,),
            (*steps, *(() if mask.show_mask_graphic else _stop_drawing(image))),
            caution="" if cover == 1 else "The mask's corners will be square.",
        )


def invisible_images(analysis: Analysis) -> Iterator[Proposal]:
    covers: dict[Sprite | None, float] = {None: 1.0}
    for element in _elements(analysis):
        graphic = element.graphic
        if element.role not in ("ordinary", "masked"):
            continue
        sprite = getattr(graphic, "_swapped", None) or getattr(graphic, "sprite", None)
        if sprite not in covers:
            covers[sprite] = _ink(sprite)
        steps: tuple[Step, ...]
        if not graphic.cull_transparent_mesh and graphic.color.a * graphic._tint.a < _FAINT / 3:
            how, caution = "Cull Transparent Mesh skips it for as long as it is clear.", ""
            steps = (Set(graphic, "cull_transparent_mesh", True),)
        elif not covers[sprite] or graphic.color.a < _FAINT:
            how = "The fix disables it, and lets a RaycastTarget take its clicks."
            steps = _stop_drawing(graphic)
            caution = "A script that shows it will have to enable it."
        else:
            continue
        yield Proposal(
            "invisible",
            how,
            "{who} cannot be seen, but is drawn",
            f"It fills its pixels, and keeps what is above it from what is below. {how}",
            (element.game_object,),
            steps,
            caution=caution,
        )


def slight_overlaps(analysis: Analysis) -> Iterator[Proposal]:
    for part in every_canvas(analysis):
        for lower, upper in _blocked(part):
            low, high = lower.bounds, upper.bounds
            # How far the upper one must go right, up, left or down to be clear of the lower.
            ways = low[2] - high[0], low[3] - high[1], high[2] - low[0], high[3] - low[1]
            way = ways.index(min(ways))
            if not 0 < ways[way] <= FEW_PIXELS:
                continue
            distance = math.ceil(ways[way] - 1e-6)
            push = (Vec2.right, Vec2.up, Vec2.left, Vec2.down)[way] * distance
            # The smaller of the two is the less likely to be missed from its place.
            movers = sorted(((upper, push), (lower, -push)), key=lambda pair: _area(pair[0]))
            for element, offset in movers:
                if step := _nudge(element.game_object, offset, part):
                    other = (lower if element is upper else upper).game_object
                    yield Proposal(
                        "overlap",
                        (stem(element.game_object), stem(other), way),
                        "{who} overlaps {0} by {1}",
                        "So slight an overlap is seldom meant, and it forces an order of drawing. "
                        "The fix moves it clear.",
                        (element.game_object,),
                        (step,),
                        (other.name, counted(distance, "pixel")),
                        "Its area for clicks moves too." * element.graphic.raycast_target,
                    )
                    break


def reorderings(analysis: Analysis) -> Iterator[Proposal]:
    """A nested canvas or a clip may leave the middle, and two that overlap may change places."""
    moves: dict[Move, None] = {}
    for part in every_canvas(analysis):
        top = part.canvas.game_object
        for batch in part.own_batches:
            splitter = batch.culprit if batch.reason is Reason.CANVAS_INJECTION_INDEX else None
            if batch.elements[0].clip:
                splitter = splitter or batch.elements[0].game_object
            for owner in _way_up(splitter, top):
                moves |= dict.fromkeys((Move(owner, None), Move(owner, _first_sibling(owner))))
        for lower, upper in _blocked(part):
            below, above = (_way_up(each.game_object, top)[::-1] for each in (lower, upper))
            parting = (pair for pair in zip(below, above, strict=False) if pair[0] is not pair[1])
            if pair := next(parting, None):
                moves[Move(pair[1], pair[0])] = None
    for move in moves:
        target, before = move.target, move.before
        if before is not target:
            yield Proposal(
                "reorder",
                (stem(target), stem(target.parent), before and stem(before)),
                "Move {who} before {0}" if before else "Move {who} after its siblings",
                "In this order, elements that can share a batch are drawn one after another.",
                (target,),
                (move,),
                (before.name if before else "",),
            )


def hazard_of(move: Move, analysis: Analysis) -> str:
    """What a new order may change that the picture does not show now."""
    assert move.target.parent is not None
    siblings = move.target.parent.children
    here, there = (siblings.index(e) if e else len(siblings) for e in (move.target, move.before))
    passed = siblings[here + 1 : there] if here < there else siblings[there:here]
    if hidden := next((each for each in passed if not each.active_self), None):
        return f"It passes {hidden.name}, which is hidden now."
    controls = [each.get_component_in_children(Selectable) for each in (move.target, *passed)]
    if controls[0] and any(controls[1:]):
        return "Tab will go through the controls in another order."
    if _overlap_unseen(move.target, passed, analysis):
        return "It overlaps what it passes, at a place that is masked or off the screen now."
    entities, targets = move.target._world.entities, raycast_targets(analysis.canvas)
    rows = [target.game_object._entity for target in targets]
    own, others = (
        boxes_of(targets)[np.isin(rows, [e for top in tops for e in entities.subtree(top._entity)])]
        for tops in ([move.target], passed)
    )
    clash = any(overlapping(others, box).any() for box in own)
    return "Where they overlap, a click will reach another object." if clash else ""


def _overlap_unseen(target: GameObject, passed: list[GameObject], analysis: Analysis) -> bool:
    entities, screen = target._world.entities, target._world.service(ScreenSize)
    own, others = (
        {entity for top in tops for entity in entities.subtree(top._entity)}
        for tops in ([target], passed)
    )
    placed = [
        (each, affine.box_around(part.matrix, *each.bounds))
        for part in every_canvas(analysis)
        for each in part.elements
        if each.graphic._entity in own or each.graphic._entity in others
    ]
    boxes = np.array([box for _, box in placed]).reshape(-1, 4)
    is_own = np.array([each.graphic._entity in own for each, _ in placed], bool)
    unseen = np.array([bool(each.masks or each.clip) for each, _ in placed], bool)
    if analysis.canvas.root_canvas.fills_screen:
        unseen |= ((boxes[:, :2] < -1) | (boxes[:, 2:] - 1 > (screen.width, screen.height))).any(1)
    return any(overlapping(boxes[unseen & ~is_own], box).any() for box in boxes[unseen & is_own])


def _elements(analysis: Analysis) -> Iterator[Element]:
    return (element for part in every_canvas(analysis) for element in part.elements)


def _blocked(analysis: Analysis) -> Iterator[tuple[Element, Element]]:
    """Pairs of which the first pushes the second, of another object, to a greater depth."""
    blockers = analysis.batching.blocker.tolist() if analysis.batching else []
    for element, blocker in zip(analysis.elements, blockers, strict=True):
        if blocker >= 0 and analysis.elements[blocker].graphic is not element.graphic:
            yield analysis.elements[blocker], element


def _way_up(owner: GameObject | None, top: GameObject) -> list[GameObject]:
    way = []
    while owner is not None and owner is not top:
        way.append(owner)
        owner = owner.parent
    return way


def _first_sibling(owner: GameObject) -> GameObject:
    entities = owner._world.entities
    return owner._world.object(entities.first_child[entities.parent[owner._entity]])


def _area(element: Element) -> float:
    left, bottom, right, top = element.bounds
    return (right - left) * (top - bottom)


def _nudge(owner: GameObject, offset: Vec2, analysis: Analysis) -> Step | None:
    """Move by an offset of the canvas's space, unless something else places the object."""
    rect, parent = owner.rect_transform, owner.parent
    if parent is None or rect.driven_by("anchored_position"):
        return None
    start, end = (
        parent.transform.inverse_transform_point(affine.apply(analysis.matrix, *point))
        for point in (Vec2.zero, offset)
    )
    moved = rect.anchored_position + end - start
    return Set(rect, "anchored_position", Vec2(round(moved.x, 6), round(moved.y, 6)))


def _atlas_of(sprite: Sprite) -> Atlas | None:
    database = sprite.origin.database if sprite.origin else None
    return database.atlases.atlas_of(sprite) if database else None


def _ink(sprite: Sprite | None) -> float:
    """The share of a sprite's texels that are not clear."""
    if sprite is None:
        return 1.0
    texture, x, y, width, height, *_ = sprite.region
    inked = np.count_nonzero(texture.pixels[y : y + height, x : x + width])
    return float(inked / (width * height))


def _cover(image: Image) -> float:
    """Roughly the share of its rectangle that an image lets a Mask show."""
    hollow = image.type in ("sliced", "tiled") and not image.fill_center
    if hollow or image.type == "filled" or image.preserve_aspect:
        return 0.0
    return 0.0 if image.sprite and image.sprite.frame.trim else _ink(image.sprite)


def _stop_drawing(graphic: Graphic) -> tuple[Step, ...]:
    owner, disable = graphic.game_object, Set(graphic, "enabled", False)
    if graphic.raycast_target and not owner.get_component(RaycastTarget):
        return disable, Add(owner, RaycastTarget, {"raycast_padding": graphic.raycast_padding})
    return (disable,)
